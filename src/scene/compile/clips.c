#include "scene/compile.h"

// The items of a list that belong to clip c are items[starts[c]] up to items[starts[c + 1]], in their first order.
typedef struct {
  uint32_t *starts, *items;
} by_clip;

_Static_assert(offsetof(rr_track, clip) == 0 && offsetof(rr_layer_stack, clip) == 0 && offsetof(rr_listing, clip) == 0,
               "sort_by_clip() reads an item's first field");

RR_NODISCARD static bool sort_by_clip(rr_compiler *compiler, const void *list, uint32_t count, size_t size,
                                      by_clip *sorted) {
  uint32_t clip_count = compiler->builder->clips.count;
  uint32_t *starts = sorted->starts = RR_NEW(compiler->arena, uint32_t, (uint64_t)clip_count + 2);
  sorted->items = RR_TAKE(compiler->arena, uint32_t, count);
  RR_TRY(starts && sorted->items);
  for (uint32_t i = 0; i < count; i++) starts[rr_load_u32((const uint8_t *)list + i * size) + 2]++;
  for (uint32_t clip = 0; clip < clip_count; clip++) starts[clip + 2] += starts[clip + 1];
  for (uint32_t i = 0; i < count; i++) sorted->items[starts[rr_load_u32((const uint8_t *)list + i * size) + 1]++] = i;
  return true;
}

static rr_track_plan plan_track(const rr_compiler *compiler, const rr_track *track) {
  rr_parameter parameter = track->parameter;
  rr_track_plan plan = {.track = track,
                        .play = {.target = rr_target_of(compiler, parameter, track->factor),
                                 .keys = rr_keys_offset(compiler, track->source.curve),
                                 .argb_shift = track->argb_shift},
                        .role = RR_ROLE_PLAYED,
                        .earlier = -1};
  if (parameter.kind == RR_PARAMETER_NODE && parameter.field == RR_NODE_INTERPOLATION) plan.role = RR_ROLE_MODE;
  if (compiler->constant[track->source.curve]) plan.role = RR_ROLE_CONSTANT;
  if (parameter.kind == RR_PARAMETER_SLOT ||
      (parameter.kind == RR_PARAMETER_NODE && parameter.field < RR_NODE_TRANSFORM_COUNT)) {
    uint32_t node = (uint32_t)compiler->scene_nodes[parameter.index];
    if (compiler->plans[node].traits & RR_TRAIT_CAN_STEP) {
      plan.play.interpolation = rr_integer_column(compiler->scene, RR_NODE_INTERPOLATION) + node * 4;
    }
  }
  return plan;
}

static uint32_t subject_of(const rr_compiler *compiler, rr_parameter parameter) {
  const rr_scene *scene = compiler->scene;
  if (parameter.kind == RR_PARAMETER_NODE) return (uint32_t)compiler->scene_nodes[parameter.index];
  if (parameter.kind != RR_PARAMETER_MATERIAL && parameter.kind != RR_PARAMETER_SLOT)
    return rr_formula_subject(scene) + (parameter.kind != RR_PARAMETER_VARIABLE);
  return scene->node_count +
         (uint32_t)rr_map_get(&compiler->animated_material_by_parameter, rr_material_key(parameter));
}

RR_NODISCARD static bool write_tracks(rr_compiler *compiler, rr_track_plan *plans, uint32_t count, rr_play_clip *clip) {
  uint32_t next[RR_ROLE_COUNT + 1] = {0}, offset = 0;
  for (uint32_t i = 0; i < count; i++) next[plans[i].role + 1]++;
  for (int role = 0; role < RR_ROLE_COUNT; role++) next[role + 1] += next[role];
  rr_play_track *tracks = RR_BLOCK_NEW(compiler, rr_play_track, next[RR_ROLE_TABLED], &offset);
  RR_TRY(tracks);
  const uint32_t size = sizeof *tracks;
  clip->constants = (rr_range){offset, next[RR_ROLE_MODE]};
  clip->tracks = (rr_range){offset + next[RR_ROLE_MODE] * size, next[RR_ROLE_EARLIER] - next[RR_ROLE_MODE]};
  uint32_t *subjects = RR_BLOCK_NEW(compiler, uint32_t, clip->tracks.count, &clip->track_subjects);
  RR_TRY(subjects);
  for (uint32_t i = 0; i < count; i++) {
    rr_track_plan *plan = &plans[i];
    if (plan->role == RR_ROLE_TABLED) continue;
    uint32_t position = next[plan->role]++;
    plan->offset = offset + position * size;
    tracks[position] = plan->play;
    if (plan->role == RR_ROLE_MODE || plan->role == RR_ROLE_PLAYED)
      subjects[position - clip->constants.count] = subject_of(compiler, plan->track->parameter);
    if (plan->earlier >= 0) tracks[position].earlier = plans[plan->earlier].offset;
  }
  return true;
}

typedef struct {
  rr_play_rigid play;
  RR_LIST(rr_times) lists;
} rigid_plan;

RR_NODISCARD static bool write_rigid_motions(rr_compiler *compiler, const rr_track_plan *plans, uint32_t count,
                                             rr_play_clip *clip) {
  RR_LIST(rigid_plan) rigids = {0};
  rr_map rigid_by_node = {0};
  for (uint32_t i = 0; i < count; i++) {
    const rr_track *track = plans[i].track;
    if (track->parameter.kind != RR_PARAMETER_NODE || track->parameter.field >= RR_NODE_SCALE) continue;
    uint32_t node = (uint32_t)compiler->scene_nodes[track->parameter.index];
    if (!compiler->plans[node].rigid) continue;
    int32_t *position = rr_map_slot(compiler->arena, &rigid_by_node, node);
    RR_TRY(position);
    RR_TRY(RR_APPEND(compiler->arena, &rigids, *position < 0) && rigids.items);
    if (*position < 0) *position = (int32_t)rigids.count - 1;
    rigid_plan *rigid = &rigids.items[*position];
    rigid->play.node = node;
    rigid->play.result = compiler->plans[node].rigid;
    rigid->play.tracks[track->parameter.field] = plans[i].offset;
    const rr_curve *curve = &compiler->builder->curves.items[track->source.curve];
    rr_times *times = RR_PUSH(compiler->arena, &rigid->lists);
    RR_TRY(times);
    *times = (rr_times){curve->times, curve->key_count};
  }
  clip->rigids.count = rigids.count;
  rr_play_rigid *written = RR_BLOCK_NEW(compiler, rr_play_rigid, rigids.count, &clip->rigids.offset);
  RR_TRY(written);
  for (uint32_t i = 0; i < rigids.count; i++) {
    rr_times all;
    RR_TRY(rr_unite_times(compiler->arena, rigids.items[i].lists.items, rigids.items[i].lists.count, &all));
    written[i] = rigids.items[i].play;
    written[i].times.count = all.count;
    RR_TRY(rr_block_borrow(compiler, all.times, all.count, sizeof(double), &written[i].times.offset));
  }
  return true;
}

// Turning or scaling such a node moves its origin.
static bool has_lever(const rr_pivots *pivots) {
  for (size_t at = offsetof(rr_pivots, rotation_pivot); pivots && at < sizeof *pivots; at += sizeof(float)) {
    if (rr_load_f32((const uint8_t *)pivots + at) != 0) return true;
  }
  return false;
}

// What bindClip() carries over to another scene. An index can come up more than once.
static rr_driven driven_by(const rr_compiler *compiler, rr_parameter parameter) {
  if (parameter.kind == RR_PARAMETER_MORPH) {
    return (rr_driven){compiler->builder->state->meshes.items[parameter.index].morphs.offset + parameter.part,
                       RR_DRIVES_MORPH};
  }
  if (parameter.kind != RR_PARAMETER_NODE) return (rr_driven){0};
  uint32_t node = (uint32_t)compiler->scene_nodes[parameter.index];
  if (parameter.field < RR_NODE_TRANSFORM_COUNT) {
    uint32_t also = has_lever(rr_node_at(compiler, node)->pivots) ? RR_DRIVES_TRANSLATION : 0;
    return (rr_driven){node, 1U << (parameter.field / 3) | also};
  }
  if (parameter.field <= RR_NODE_ORDER) return (rr_driven){node, RR_DRIVES_TRANSLATION | RR_DRIVES_ROTATION};
  return (rr_driven){node, parameter.field == RR_NODE_VISIBLE ? RR_DRIVES_VISIBLE : 0};
}

static void add_driven(const rr_compiler *compiler, rr_parameter parameter, rr_driven *list, uint32_t *count) {
  rr_driven driven = driven_by(compiler, parameter);
  rr_driven *last = *count > 0 ? &list[*count - 1] : NULL;
  if (last && last->index == driven.index && !((last->what | driven.what) & RR_DRIVES_MORPH)) {
    last->what |= driven.what;
  } else if (driven.what) {
    list[(*count)++] = driven;
  }
}

RR_NODISCARD static bool compile_tracks(rr_compiler *compiler, const uint32_t *items, uint32_t count,
                                        rr_play_clip *clip, rr_driven *driven) {
  rr_track_plan *plans = RR_TAKE(compiler->arena, rr_track_plan, count);
  RR_TRY(plans);
  rr_map track_by_target = {0};
  for (uint32_t i = 0; i < count; i++) {
    const rr_track *track = &compiler->builder->tracks.items[items[i]];
    plans[i] = plan_track(compiler, track);
    add_driven(compiler, track->parameter, driven, &clip->driven.count);
    int32_t *latest = rr_map_slot(compiler->arena, &track_by_target, plans[i].play.target.offset);
    RR_TRY(latest);
    if (*latest >= 0) plans[*latest].role = RR_ROLE_EARLIER;
    plans[i].earlier = *latest;
    *latest = (int32_t)i;
  }
  return rr_compile_key_table(compiler, plans, count, &clip->key_table) &&
         rr_compile_rotation_table(compiler, plans, count, &clip->rotation_table) &&
         write_tracks(compiler, plans, count, clip) && write_rigid_motions(compiler, plans, count, clip);
}

RR_NODISCARD static bool compile_layer_stack(rr_compiler *compiler, const rr_layer_stack *stack, rr_play_stack *play) {
  rr_play_layer *layers = RR_BLOCK_NEW(compiler, rr_play_layer, stack->layer_count, &play->layers.offset);
  RR_TRY(layers);
  play->layers.count = stack->layer_count;
  play->target_count = stack->parameter_count;
  play->order = rr_keys_offset(compiler, stack->order.curve);
  for (uint32_t k = 0; k < stack->parameter_count; k++) {
    play->targets[k] = rr_target_of(compiler, stack->parameters[k], stack->factor);
    play->rest[k] = stack->rest[k];
  }
  for (uint32_t i = 0; i < stack->layer_count; i++) {
    const rr_stacked_layer *layer = &stack->layers[i];
    layers[i] = (rr_play_layer){{0}, rr_keys_offset(compiler, layer->weight_percent.curve), layer->mode, layer->kind};
    for (uint32_t k = 0; k < stack->parameter_count; k++)
      layers[i].values[k] = rr_keys_offset(compiler, layer->values[k].curve);
  }
  return true;
}

// Also settles the clip's span, which may come from the keys.
RR_NODISCARD static bool compile_listings(rr_compiler *compiler, uint32_t index, const uint32_t *items, uint32_t count,
                                          rr_play_clip *play) {
  rr_listing *listings = RR_BLOCK_NEW(compiler, rr_listing, count, &play->listings.offset);
  RR_TRY(listings);
  play->listings.count = count;
  double first = INFINITY, last = -INFINITY;
  for (uint32_t i = 0; i < count; i++) {
    rr_listing *listing = &listings[i];
    *listing = compiler->builder->listings.items[items[i]];
    if (listing->target_kind == RR_TARGET_NODE) listing->index = rr_scene_node(compiler, listing->index);
    const rr_keys *keys = &compiler->keys[listing->curve];
    if (keys->key_count == 0) continue;
    first = RR_MIN(first, keys->first_time);
    last = RR_MAX(last, keys->last_time);
  }
  rr_clip *clip = &compiler->builder->clips.items[index];
  if (first > last) first = last = clip->declared ? clip->start : 0;
  if (clip->is_recording || !clip->declared) {
    clip->start = clip->is_recording ? 0 : first;
    clip->duration = last - clip->start;
  }
  compiler->key_ranges[index][0] = first;
  compiler->key_ranges[index][1] = last;
  play->start = clip->start;
  play->earliest = clip->is_recording ? 0 : -INFINITY;
  return true;
}

bool rr_compile_clips(rr_compiler *compiler) {
  const rr_builder *builder = compiler->builder;
  uint32_t clip_count = compiler->scene->clips.count = builder->clips.count;
  rr_play_clip *clips = RR_BLOCK_NEW(compiler, rr_play_clip, clip_count, &compiler->scene->clips.offset);
  compiler->key_ranges = rr_arena_take(compiler->arena, clip_count, sizeof *compiler->key_ranges);
  by_clip tracks, layer_stacks, listings;
  RR_TRY(clips && compiler->key_ranges);
  RR_TRY(sort_by_clip(compiler, builder->tracks.items, builder->tracks.count, sizeof(rr_track), &tracks));
  RR_TRY(sort_by_clip(compiler, builder->layer_stacks.items, builder->layer_stacks.count, sizeof(rr_layer_stack),
                      &layer_stacks));
  RR_TRY(sort_by_clip(compiler, builder->listings.items, builder->listings.count, sizeof(rr_listing), &listings));
  for (uint32_t c = 0; c < clip_count; c++) {
    rr_play_clip *clip = &clips[c];
    uint32_t track_count = tracks.starts[c + 1] - tracks.starts[c];
    clip->stacks.count = layer_stacks.starts[c + 1] - layer_stacks.starts[c];
    rr_driven *driven = RR_TAKE(compiler->arena, rr_driven, (uint64_t)track_count + (uint64_t)clip->stacks.count * 3);
    rr_play_stack *played = RR_BLOCK_NEW(compiler, rr_play_stack, clip->stacks.count, &clip->stacks.offset);
    RR_TRY(driven && played && compile_tracks(compiler, tracks.items + tracks.starts[c], track_count, clip, driven));
    for (uint32_t i = 0; i < clip->stacks.count; i++) {
      const rr_layer_stack *stack = &builder->layer_stacks.items[layer_stacks.items[layer_stacks.starts[c] + i]];
      RR_TRY(compile_layer_stack(compiler, stack, &played[i]));
      for (uint32_t k = 0; k < stack->parameter_count; k++)
        add_driven(compiler, stack->parameters[k], driven, &clip->driven.count);
    }
    RR_TRY(rr_block_borrow(compiler, driven, clip->driven.count, sizeof *driven, &clip->driven.offset));
    uint32_t listing_count = listings.starts[c + 1] - listings.starts[c];
    RR_TRY(compile_listings(compiler, c, listings.items + listings.starts[c], listing_count, clip));
  }
  return true;
}
