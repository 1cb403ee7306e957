#include "play/mix/bake.h"

#include "play/materials.h"
#include "play/mix/mix.h"
#include "play/sample/stages.h"
#include "play/steer.h"

// The part of a clip that some nodes' local transforms and some materials depend on. A converter asks for a few of a
// recording's nodes at a time, each at its own key times, and must not pay for the thousands of others.
typedef struct {
  uint32_t *tracks, *rigids, *groups;
  uint32_t track_count, rigid_count, group_count;
} clip_part;

// A byte for each group, and one for each subject of tracks.
static size_t mark_count(const rr_scene *scene) { return (size_t)scene->group_count + rr_formula_subject(scene) + 2; }

size_t rr_bake_scratch_size(const rr_scene *scene, uint32_t clip) {
  const rr_play_clip *play = rr_clip_at(scene, clip);
  return (play->tracks.count + play->rigids.count + scene->group_count) * sizeof(uint32_t) + mark_count(scene);
}

static clip_part select_part(const rr_bake_job *job, const rr_scene *scene, const rr_play_clip *clip) {
  clip_part part = {.tracks = job->scratch, .rigids = job->scratch + clip->tracks.count};
  part.groups = part.rigids + clip->rigids.count;
  uint8_t *has_group = (uint8_t *)(part.groups + scene->group_count), *wanted = has_group + scene->group_count;
  memset(has_group, 0, mark_count(scene));
  for (uint32_t i = 0; i < job->node_count; i++) {
    uint32_t group = job->nodes[i] / RR_LANES;
    if (!has_group[group]) part.groups[part.group_count++] = group;
    wanted[job->nodes[i]] = has_group[group] = 1;
  }
  for (uint32_t i = 0; i < job->row_count; i++) {
    // A slot's node has the layer that it falls back on, and the mode that makes it step.
    int32_t node = RR_ITEMS(scene, rr_animated_material, scene->animated_materials)[job->rows[i]].node;
    if (node >= 0) wanted[node] = 1;
    wanted[scene->node_count + job->rows[i]] = wanted[rr_formula_subject(scene)] = 1;
  }
  const uint32_t *subjects = RR_AT(scene, uint32_t, clip->track_subjects);
  for (uint32_t i = 0, count = clip->tracks.count; i < count; i++) {
    if (wanted[subjects[i]]) part.tracks[part.track_count++] = i;
  }
  for (uint32_t i = 0; i < clip->rigids.count; i++) {
    if (wanted[RR_ITEMS(scene, rr_play_rigid, clip->rigids)[i].node]) part.rigids[part.rigid_count++] = i;
  }
  return part;
}

// Whatever it changes stays marked as dirty, so a later sample of the whole pose is still right.
static void play_part(const rr_bake_job *job, const clip_part *part, const rr_play_clip *clip, double seconds) {
  const rr_scene *scene = job->motion->source.scene;
  rr_pose *pose = job->motion->source.pose;
  double time = rr_file_time(scene, clip, seconds);
  if (clip->key_table.times.count > 0) rr_play_key_table(scene, pose, &clip->key_table, time);
  if (clip->rotation_table.times.count > 0) rr_play_rotation_table(scene, pose, &clip->rotation_table, time);
  for (uint32_t i = 0; i < part->track_count; i++) rr_play_one_track(scene, pose, clip, part->tracks[i], time);
  rr_play_layer_stacks(scene, pose, clip, time);
  for (uint32_t i = 0; i < part->rigid_count; i++) rr_play_one_rigid_motion(scene, pose, clip, part->rigids[i], time);
  if (job->row_count > 0) rr_play_formulas(scene, pose);
  rr_compute_locals(scene, pose, part->groups, part->group_count, part->group_count, false);
  for (uint32_t i = 0; i < job->row_count; i++) rr_resolve_material_row(scene, pose, job->rows[i]);
}

static void write_item(const rr_scene *scene, const rr_pose *pose, const rr_bake_channel *channel, uint32_t item,
                       uint8_t *out) {
  static const uint8_t first_floats[] = {RR_TRANSLATION_FLOAT, RR_ROTATION_FLOAT, RR_SCALE_FLOAT};
  const size_t size = channel->item_size;
  if (channel->kind <= RR_BAKE_SCALE) {
    const float *lane = rr_lane_of(rr_local_pose(scene, pose), item) + first_floats[channel->kind];
    for (size_t k = 0; k < size / 4; k++) ((float *)out)[k] = lane[k * RR_LANES];
  } else if (channel->kind == RR_BAKE_WORLD_TRANSLATION) {
    memcpy(out, rr_world(scene, pose, (int32_t)item) + 12, 3 * sizeof(float));
  } else if (channel->kind == RR_BAKE_WORLD_ROTATION) {
    rr_quat_store((float *)out, rr_world_rotation(scene, pose, item));
  } else if (channel->kind == RR_BAKE_WORLD_SCALE) {
    rr_transform parts;
    rr_affine_decompose(rr_affine_load(rr_world(scene, pose, (int32_t)item)), &parts.translation, &parts.rotation,
                        &parts.scale);
    rr_vec3_store((float *)out, parts.scale);
  } else if (size == 1) {
    *out = RR_AT(pose, uint8_t, channel->offset)[item];
  } else {
    for (size_t k = 0; k < size; k += 4) memcpy(out + k, RR_AT(pose, uint8_t, channel->offset) + item * size + k, 4);
  }
}

static void write_frame(const rr_bake_job *job, const rr_scene *scene, const rr_pose *pose, size_t frame) {
  for (const rr_bake_channel *channel = job->channels; channel < job->channels + job->channel_count; channel++) {
    bool is_material = channel->kind == RR_BAKE_MATERIAL;
    const uint32_t *items = is_material ? job->rows : job->nodes,
                   count = is_material ? job->row_count : job->node_count;
    uint8_t *out = channel->out + frame * count * channel->item_size;
    for (uint32_t i = 0; i < count; i++, out += channel->item_size) write_item(scene, pose, channel, items[i], out);
  }
}

static bool needs_whole_pose(const rr_bake_job *job) {
  for (uint32_t i = 0; i < job->channel_count; i++) {
    if (job->channels[i].kind > RR_BAKE_MATERIAL) return true;
  }
  return false;
}

void rr_bake(const rr_bake_job *job) {
  rr_motion *motion = job->motion;
  const rr_scene *scene = motion->target.scene;
  rr_pose *pose = job->pose ? job->pose : motion->source.pose;
  bool plays_own_clip = !job->pose && motion->clip >= 0, plays_part = plays_own_clip && !needs_whole_pose(job);
  clip_part part = {0};
  if (plays_part) {
    if (pose->clip != motion->clip) rr_pose_sample(scene, pose, (uint32_t)motion->clip, 0);
    part = select_part(job, scene, rr_clip_at(scene, (uint32_t)motion->clip));
  }
  for (size_t frame = 0; frame < job->time_count; frame++) {
    double seconds = job->times[frame];
    if (plays_part) {
      play_part(job, &part, rr_clip_at(scene, (uint32_t)motion->clip), rr_motion_time(motion, seconds));
    } else if (plays_own_clip) {
      rr_pose_sample(scene, pose, (uint32_t)motion->clip, rr_motion_time(motion, seconds));
    } else if (job->pose) {
      rr_mix_add(scene, pose, rr_motion_play(motion, seconds), 1, NULL);
      rr_mix_end(scene, pose);
    }
    write_frame(job, scene, pose, frame);
  }
}
