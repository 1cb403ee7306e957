#include "fbx/animated.h"

// What one more drive or track counts for among the visits that a file may cause.
enum { DRIVE_COST = 32 };

static uint64_t key_of(const rr_fbx_reader *reader, const rr_fbx_object *object, int32_t name_id) {
  return (uint64_t)(object - reader->graph.objects.items) << 32 | (uint32_t)name_id;
}

static rr_fbx_animated *find_own(rr_fbx_reader *reader, const rr_fbx_object *object, rr_text name) {
  int32_t name_id = object->animated ? rr_map_get_text(&reader->name_ids, name) : -1;
  int32_t position = name_id >= 0 ? rr_map_get(&reader->animated_by_key, key_of(reader, object, name_id)) : -1;
  return position >= 0 ? reader->animated.items[position] : NULL;
}

rr_fbx_animated *rr_fbx_find_animated(rr_fbx_reader *reader, const rr_fbx_object *object, rr_text name) {
  rr_fbx_animated *animated = find_own(reader, object, name);
  return animated || !object->model ? animated : find_own(reader, object->model, name);
}

static rr_fbx_animated *find_or_add(rr_fbx_reader *reader, rr_fbx_object *object, rr_text name) {
  int32_t *name_id = rr_map_slot_text(reader->arena, &reader->name_ids, name);
  if (!name_id) return NULL;
  if (*name_id < 0) *name_id = (int32_t)reader->name_ids.count;
  int32_t *position = rr_map_slot(reader->arena, &reader->animated_by_key, key_of(reader, object, *name_id));
  if (!position) return NULL;
  if (*position >= 0) return reader->animated.items[*position];

  rr_fbx_animated *animated = RR_TAKE(reader->arena, rr_fbx_animated, 1);
  rr_fbx_animated **entry = animated ? RR_PUSH(reader->arena, &reader->animated) : NULL;
  if (!entry) return NULL;
  *animated = (rr_fbx_animated){
      .object = object, .name = name, .next = object->animated, .target = {RR_TARGET_UNKNOWN, -1, -1}};
  *position = (int32_t)reader->animated.count - 1;
  return *entry = object->animated = animated;
}

bool rr_fbx_add_drive(rr_fbx_reader *reader, rr_fbx_object *object, rr_text name, const rr_fbx_drive *drive) {
  RR_TRY(rr_fbx_visit(&reader->tree, DRIVE_COST + name.size));
  rr_fbx_animated *animated = find_or_add(reader, object, name);
  rr_fbx_drive *copy = RR_TAKE(reader->arena, rr_fbx_drive, 1);
  RR_TRY(animated && copy);
  *copy = *drive;
  // Of several curve nodes in one layer, the first decides.
  copy->is_silent = drive->layer->is_muted || (animated->last && animated->last->layer == drive->layer);
  *(animated->last ? &animated->last->next : &animated->first) = copy;
  animated->last = copy;
  return true;
}

bool rr_fbx_add_clip(rr_fbx_reader *reader, rr_text name, const int64_t *start_and_stop) {
  rr_clip *clip = RR_PUSH(reader->arena, &reader->builder->clips);
  RR_TRY(clip);
  clip->name = name;
  clip->declared = start_and_stop && start_and_stop[1] >= start_and_stop[0];
  if (!clip->declared) return true;
  clip->start = (double)start_and_stop[0] / reader->ticks_per_second;
  clip->duration = (double)((uint64_t)start_and_stop[1] - (uint64_t)start_and_stop[0]) / reader->ticks_per_second;
  return true;
}

enum { UNSEEN, ON_PATH, SETTLED, LOOPS };

// Points every property on the chain at the chain's end, or at nothing if there is no end.
static void settle_chain(rr_fbx_animated *start) {
  rr_fbx_animated *end = start;
  for (; end->visit == UNSEEN && end->leader; end = end->leader) end->visit = ON_PATH;
  bool loops = end->visit == ON_PATH || end->visit == LOOPS;
  if (end->leader) end = end->leader;
  for (rr_fbx_animated *at = start, *next = NULL; at && at->visit == ON_PATH; at = next) {
    next = at->leader;
    at->visit = loops ? LOOPS : SETTLED;
    at->leader = loops ? NULL : end;
  }
}

bool rr_fbx_follow_properties(rr_fbx_reader *reader) {
  if (reader->builder->clips.count == 0) return true;
  for (uint32_t i = 0; i < reader->graph.links.count; i++) {
    const rr_fbx_link *link = &reader->graph.links.items[i];
    if (!link->source_property.data) continue;
    rr_fbx_animated *leader = find_or_add(reader, link->source, link->source_property);
    rr_fbx_animated *follower = find_or_add(reader, link->destination, link->destination_property);
    RR_TRY(leader && follower);
    if (!follower->leader) follower->leader = leader;
  }
  for (uint32_t i = 0; i < reader->animated.count; i++) settle_chain(reader->animated.items[i]);
  return true;
}

static bool is_rest(rr_source source, float rest) { return source.curve < 0 && source.constant == rest; }

bool rr_fbx_departs(const rr_fbx_animated *animated, const float *rest, uint32_t count) {
  if (!animated || animated->leader) return animated != NULL;
  for (const rr_fbx_drive *drive = animated->first; drive; drive = drive->next) {
    for (uint32_t i = 0; i < count && !drive->is_silent; i++) {
      if (!is_rest(drive->values[i], drive->layer->mode == RR_MIX_ADD ? 0 : rest[i])) return true;
    }
  }
  return false;
}

RR_NODISCARD static bool add_tracks(rr_fbx_reader *reader, const rr_mix *mix, const rr_source *values,
                                    const float *cell_rest) {
  for (uint32_t i = 0; i < RR_MIN(mix->cell_count, RR_COUNT_OF(mix->cells)); i++) {
    if (is_rest(values[i], cell_rest[i])) continue;
    rr_track *track = RR_PUSH(reader->arena, &reader->builder->tracks);
    RR_TRY(track);
    *track = (rr_track){.clip = mix->clip, .cell = mix->cells[i], .source = values[i], .factor = mix->factor};
  }
  return true;
}

static rr_mix_kind mix_kind(rr_text name, const rr_fbx_layer *layer) {
  if (layer->blends_rotations && rr_text_is(name, "Lcl Rotation")) return RR_MIX_ROTATIONS;
  return layer->multiplies_scales && rr_text_is(name, "Lcl Scaling") ? RR_MIX_SCALES : RR_MIX_NUMBERS;
}

// Takes the drives of mix->clip from the cursor. A layer that replaces the value makes those before it irrelevant.
RR_NODISCARD static bool play_clip(rr_fbx_reader *reader, rr_text name, const rr_fbx_drive **cursor, rr_mix mix,
                                   const float *cell_rest) {
  const rr_fbx_drive *first = NULL, *drive = *cursor;
  for (; drive && drive->layer->clip == mix.clip; drive = drive->next) {
    RR_TRY(rr_fbx_visit(&reader->tree, DRIVE_COST));
    if (drive->is_silent) continue;
    if (!first || drive->layer->mode == RR_MIX_REPLACE) {
      first = drive;
      mix.layer_count = 0;
    }
    mix.layer_count++;
  }
  *cursor = drive;
  if (!first) {
    const rr_source rest[3] = {{-1, mix.rest[0]}, {-1, mix.rest[1]}, {-1, mix.rest[2]}};
    return rr_fbx_visit(&reader->tree, DRIVE_COST) && add_tracks(reader, &mix, rest, cell_rest);
  }
  if (mix.layer_count == 1 && first->layer->mode == RR_MIX_REPLACE) {
    return add_tracks(reader, &mix, first->values, cell_rest);
  }
  rr_mix_layer *layer = RR_TAKE(reader->arena, rr_mix_layer, mix.layer_count);
  rr_mix *added = RR_PUSH(reader->arena, &reader->builder->mixes);
  RR_TRY(layer && added);
  mix.layers = layer;
  *added = mix;
  for (drive = first; drive != *cursor; drive = drive->next) {
    if (drive->is_silent) continue;
    *layer++ = (rr_mix_layer){{drive->values[0], drive->values[1], drive->values[2]},
                              drive->layer->weight_percent,
                              drive->layer->mode,
                              mix_kind(name, drive->layer)};
  }
  return true;
}

// Moves the cursor on to the clip, and gives what its topmost layer says.
static rr_source order_in_clip(const rr_fbx_drive **cursor, uint32_t clip, rr_source order) {
  for (; *cursor && (*cursor)->layer->clip <= clip; *cursor = (*cursor)->next) {
    const rr_fbx_layer *layer = (*cursor)->layer;
    if (layer->clip == clip && !(*cursor)->is_silent && layer->mode != RR_MIX_ADD) order = (*cursor)->values[0];
  }
  return order;
}

bool rr_fbx_play(rr_fbx_reader *reader, rr_fbx_animated *animated, const rr_mix *cells) {
  rr_mix mix = *cells;
  rr_fbx_animated *source = animated->leader ? animated->leader : animated;
  if (animated->leader) {
    float fallback = rr_text_is(source->name, "Lcl Scaling") || rr_text_is(source->name, "Visibility");
    rr_fbx_get_floats(reader, source->object, source->name, fallback, mix.cell_count, mix.rest);
  }
  const rr_fbx_animated *order = NULL;
  if (rr_text_is(source->name, "Lcl Rotation")) order = find_own(reader, source->object, RR_TEXT("RotationOrder"));
  const rr_fbx_drive *drive = source->first, *order_drive = order ? order->first : NULL;
  // A follower has its leader's value even in the clips that leave the leader at rest.
  for (mix.clip = 0; animated->leader ? mix.clip < reader->builder->clips.count : drive != NULL; mix.clip++) {
    if (!animated->leader) mix.clip = drive->layer->clip;
    mix.order = order_in_clip(&order_drive, mix.clip, cells->order);
    RR_TRY(play_clip(reader, source->name, &drive, mix, cells->rest));
  }
  return true;
}

bool rr_fbx_list_curves(rr_fbx_reader *reader) {
  static const char *const parts[] = {"X", "Y", "Z", ""};
  rr_builder *builder = reader->builder;
  int32_t part_ids[RR_COUNT_OF(parts)];
  for (size_t i = 0; i < RR_COUNT_OF(parts); i++) RR_TRY(rr_builder_name(builder, rr_text_of(parts[i]), &part_ids[i]));
  for (uint32_t i = 0; i < reader->animated.count; i++) {
    const rr_fbx_animated *animated = reader->animated.items[i];
    rr_fbx_target target = animated->target;
    rr_fbx_word kind = animated->object->kind;
    if (target.kind == RR_TARGET_UNKNOWN && (kind == RR_FBX_MODEL || kind == RR_FBX_MATERIAL)) {
      target = (rr_fbx_target){kind == RR_FBX_MODEL ? RR_TARGET_NODE : RR_TARGET_MATERIAL, animated->object->index, -1};
    }
    int32_t channel = -1;
    for (const rr_fbx_drive *drive = animated->first; drive; drive = drive->next) {
      for (int part = 0; part < 3; part++) {
        if (drive->values[part].curve < 0) continue;
        if (channel < 0) RR_TRY(rr_builder_name(builder, animated->name, &channel));
        rr_listing *listing = RR_PUSH(reader->arena, &builder->listings);
        RR_TRY(listing);
        *listing = (rr_listing){drive->layer->clip,
                                (uint32_t)drive->values[part].curve,
                                target.kind,
                                target.index,
                                target.slot,
                                channel,
                                part_ids[drive->is_scalar && part == 0 ? 3 : part],
                                -1};
      }
    }
  }
  return true;
}
