// Makes the clip: a curve for each position and scale channel, and one of quaternions for each node that turns.
#include "bvh/reader.h"

static float offset_of(const rr_bvh_reader *reader, const rr_bvh_channel *channel) {
  return reader->builder->nodes.items[channel->node].translation[channel->axis];
}

// Position channels take the place of a joint's offset in most files, and add to it in some. Those show in the first
// frame, where most of the skeleton's length would otherwise be gone. A root can be anywhere, so it tells nothing.
static bool positions_add_to_offsets(const rr_bvh_reader *reader) {
  // Even the hips of someone who lies down are at a tenth of their standing height.
  const double collapsed_share = 0.02;
  double length = 0, collapsed_length = 0;
  for (uint32_t i = 0; i < reader->channels.count; i++) {
    const rr_bvh_channel *channel = &reader->channels.items[i];
    if (channel->quantity != RR_BVH_POSITION || reader->builder->nodes.items[channel->node].parent < 0) continue;
    double offset = fabsf(offset_of(reader, channel));
    length += offset;
    if (fabsf(channel->keys[0]) < collapsed_share * offset) collapsed_length += offset;
  }
  return collapsed_length > length / 2;
}

static void add_offsets(rr_bvh_reader *reader) {
  for (uint32_t i = 0; i < reader->channels.count; i++) {
    const rr_bvh_channel *channel = &reader->channels.items[i];
    if (channel->quantity != RR_BVH_POSITION) continue;
    float offset = offset_of(reader, channel);
    for (uint32_t frame = 0; frame < reader->frame_count; frame++) channel->keys[frame] += offset;
  }
}

RR_NODISCARD static bool add_track(rr_bvh_reader *reader, const rr_bvh_channel *channel, const double *times) {
  rr_builder *builder = reader->builder;
  bool turns = channel->quantity == RR_BVH_ROTATION;
  int32_t curve =
      rr_builder_add_curve(builder, &(rr_curve){.key_count = reader->frame_count,
                                                .times = times,
                                                .values = channel->keys,
                                                .span_kind = RR_SPAN_LINEAR,
                                                .value_kind = turns ? RR_VALUES_QUATERNION : RR_VALUES_FLOAT});
  rr_track *track = RR_PUSH(&builder->arena, &builder->tracks);
  rr_listing *listing = RR_PUSH(&builder->arena, &builder->listings);
  RR_TRY(curve >= 0 && track && listing);
  uint8_t vector = channel->quantity == RR_BVH_POSITION ? RR_NODE_TRANSLATION : RR_NODE_SCALE;
  *track =
      (rr_track){.parameter = {RR_PARAMETER_NODE, turns ? RR_NODE_ROTATION : vector + channel->axis, channel->node, 0},
                 .source = {curve, 0},
                 .factor = 1};
  *listing = (rr_listing){.curve = (uint32_t)curve,
                          .target_kind = RR_TARGET_NODE,
                          .index = (int32_t)channel->node,
                          .slot = -1,
                          .property = -1,
                          .xml = -1};
  return rr_builder_name(builder, rr_text_of(turns ? "rotation" : rr_bvh_channel_name(channel)), &listing->channel);
}

bool rr_bvh_add_clip(rr_bvh_reader *reader) {
  rr_builder *builder = reader->builder;
  if (reader->frame_count != reader->declared_frame_count) {
    rr_warn(builder, RR_WARNING_BVH_FRAME_COUNT_MISMATCH,
            "the file declares %lld frames and holds %u, which are played%s", (long long)reader->declared_frame_count,
            reader->frame_count,
            reader->frame_count < reader->declared_frame_count ? "; it may have been cut short" : "");
  }
  if (reader->frame_count == 0) return true;

  double *times = RR_TAKE(&builder->arena, double, reader->frame_count);
  rr_clip *clip = RR_PUSH(&builder->arena, &builder->clips);
  RR_TRY(times && clip);
  for (uint32_t frame = 0; frame < reader->frame_count; frame++) times[frame] = frame * reader->frame_seconds;
  *clip = (rr_clip){.name = RR_TEXT("Motion"), .duration = times[reader->frame_count - 1], .declared = true};
  if (positions_add_to_offsets(reader)) add_offsets(reader);
  for (uint32_t i = 0; i < reader->channels.count; i++) {
    const rr_bvh_channel *channel = &reader->channels.items[i];
    if (channel->quantity != RR_BVH_ROTATION || channel->is_first_rotation) RR_TRY(add_track(reader, channel, times));
  }
  return true;
}
