#include "fbx/animation/animated.h"

// What one more curve node or track counts for among the visits that a file may cause: about its size in bytes.
enum { CURVE_NODE_COST = 32 };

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

bool rr_fbx_add_curve_node(rr_fbx_reader *reader, rr_fbx_object *object, rr_text name,
                           const rr_fbx_curve_node *curve_node) {
  RR_TRY(rr_fbx_visit(&reader->tree, CURVE_NODE_COST + name.size));
  rr_fbx_animated *animated = find_or_add(reader, object, name);
  rr_fbx_curve_node *copy = RR_TAKE(reader->arena, rr_fbx_curve_node, 1);
  RR_TRY(animated && copy);
  *copy = *curve_node;
  // Of several curve nodes in one layer, the first decides.
  copy->is_ignored = curve_node->layer->is_muted || (animated->last && animated->last->layer == curve_node->layer);
  *(animated->last ? &animated->last->next : &animated->first) = copy;
  animated->last = copy;
  return true;
}

bool rr_fbx_add_clip(rr_fbx_reader *reader, rr_text name, int64_t id, const int64_t *start_and_stop) {
  rr_clip *clip = RR_PUSH(reader->arena, &reader->builder->clips);
  RR_TRY(clip);
  clip->name = rr_fbx_to_utf8(&reader->tree, name);
  clip->id = id;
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
  for (; end->visit == UNSEEN && end->driver; end = end->driver) end->visit = ON_PATH;
  bool loops = end->visit == ON_PATH || end->visit == LOOPS;
  if (end->driver) end = end->driver;
  for (rr_fbx_animated *at = start, *next = NULL; at && at->visit == ON_PATH; at = next) {
    next = at->driver;
    at->visit = loops ? LOOPS : SETTLED;
    at->driver = loops ? NULL : end;
  }
}

bool rr_fbx_connect_properties(rr_fbx_reader *reader) {
  if (reader->builder->clips.count == 0) return true;
  for (uint32_t i = 0; i < reader->graph.connections.count; i++) {
    const rr_fbx_connection *connection = &reader->graph.connections.items[i];
    if (!connection->source_property.data) continue;
    rr_fbx_animated *driver = find_or_add(reader, connection->source, connection->source_property);
    rr_fbx_animated *driven = find_or_add(reader, connection->destination, connection->destination_property);
    RR_TRY(driver && driven);
    if (!driven->driver) driven->driver = driver;
  }
  for (uint32_t i = 0; i < reader->animated.count; i++) settle_chain(reader->animated.items[i]);
  return true;
}

static bool is_rest(rr_source source, float rest) { return source.curve < 0 && source.constant == rest; }

bool rr_fbx_leaves_rest(const rr_fbx_animated *animated, const float *rest, uint32_t count) {
  if (!animated || animated->driver) return animated != NULL;
  for (const rr_fbx_curve_node *curve_node = animated->first; curve_node; curve_node = curve_node->next) {
    for (uint32_t i = 0; i < count && !curve_node->is_ignored; i++) {
      if (!is_rest(curve_node->values[i], curve_node->layer->mode == RR_LAYER_ADD ? 0 : rest[i])) return true;
    }
  }
  return false;
}

RR_NODISCARD static bool add_tracks(rr_fbx_reader *reader, const rr_layer_stack *stacked, const rr_source *values,
                                    const float *parameter_rest) {
  for (uint32_t i = 0; i < RR_MIN(stacked->parameter_count, RR_COUNT_OF(stacked->parameters)); i++) {
    if (is_rest(values[i], parameter_rest[i])) continue;
    rr_track *track = RR_PUSH(reader->arena, &reader->builder->tracks);
    RR_TRY(track);
    *track = (rr_track){
        .clip = stacked->clip, .parameter = stacked->parameters[i], .source = values[i], .factor = stacked->factor};
  }
  return true;
}

static rr_layer_kind mix_kind(rr_text name, const rr_fbx_animation_layer *layer) {
  if (layer->blends_rotations && rr_text_is(name, "Lcl Rotation")) return RR_LAYER_ROTATIONS;
  return layer->multiplies_scales && rr_text_is(name, "Lcl Scaling") ? RR_LAYER_SCALES : RR_LAYER_NUMBERS;
}

// Takes the curve nodes of stacked->clip from the cursor. A layer that replaces the value makes those before it
// irrelevant.
RR_NODISCARD static bool add_clip_tracks(rr_fbx_reader *reader, rr_text name, const rr_fbx_curve_node **cursor,
                                         rr_layer_stack stacked, const float *parameter_rest) {
  const rr_fbx_curve_node *first = NULL, *curve_node = *cursor;
  for (; curve_node && curve_node->layer->clip == stacked.clip; curve_node = curve_node->next) {
    RR_TRY(rr_fbx_visit(&reader->tree, CURVE_NODE_COST));
    if (curve_node->is_ignored) continue;
    if (!first || curve_node->layer->mode == RR_LAYER_REPLACE) {
      first = curve_node;
      stacked.layer_count = 0;
    }
    stacked.layer_count++;
  }
  *cursor = curve_node;
  if (!first) {
    const rr_source rest[3] = {{-1, stacked.rest[0]}, {-1, stacked.rest[1]}, {-1, stacked.rest[2]}};
    return rr_fbx_visit(&reader->tree, CURVE_NODE_COST) && add_tracks(reader, &stacked, rest, parameter_rest);
  }
  if (stacked.layer_count == 1 && first->layer->mode == RR_LAYER_REPLACE) {
    return add_tracks(reader, &stacked, first->values, parameter_rest);
  }
  rr_stacked_layer *layer = RR_TAKE(reader->arena, rr_stacked_layer, stacked.layer_count);
  rr_layer_stack *added = RR_PUSH(reader->arena, &reader->builder->layer_stacks);
  RR_TRY(layer && added);
  stacked.layers = layer;
  *added = stacked;
  for (curve_node = first; curve_node != *cursor; curve_node = curve_node->next) {
    if (curve_node->is_ignored) continue;
    *layer++ = (rr_stacked_layer){{curve_node->values[0], curve_node->values[1], curve_node->values[2]},
                                  curve_node->layer->weight_percent,
                                  curve_node->layer->mode,
                                  mix_kind(name, curve_node->layer)};
  }
  return true;
}

// Moves the cursor on to the clip, and gives what its topmost layer says.
static rr_source order_in_clip(const rr_fbx_curve_node **cursor, uint32_t clip, rr_source order) {
  for (; *cursor && (*cursor)->layer->clip <= clip; *cursor = (*cursor)->next) {
    const rr_fbx_animation_layer *layer = (*cursor)->layer;
    if (layer->clip == clip && !(*cursor)->is_ignored && layer->mode != RR_LAYER_ADD) order = (*cursor)->values[0];
  }
  return order;
}

bool rr_fbx_add_tracks(rr_fbx_reader *reader, rr_fbx_animated *animated, const rr_layer_stack *parameters) {
  rr_layer_stack stacked = *parameters;
  rr_fbx_animated *source = animated->driver ? animated->driver : animated;
  if (animated->driver) {
    float fallback = rr_text_is(source->name, "Lcl Scaling") || rr_text_is(source->name, "Visibility");
    rr_fbx_get_floats(reader, source->object, source->name, fallback, stacked.parameter_count, stacked.rest);
  }
  const rr_fbx_animated *order = NULL;
  if (rr_text_is(source->name, "Lcl Rotation")) order = find_own(reader, source->object, RR_TEXT("RotationOrder"));
  const rr_fbx_curve_node *curve_node = source->first, *order_node = order ? order->first : NULL;
  // A driven property has its driver's value even in the clips that leave the driver at rest.
  for (stacked.clip = 0; animated->driver ? stacked.clip < reader->builder->clips.count : curve_node != NULL;
       stacked.clip++) {
    if (!animated->driver) stacked.clip = curve_node->layer->clip;
    stacked.order = order_in_clip(&order_node, stacked.clip, parameters->order);
    RR_TRY(add_clip_tracks(reader, source->name, &curve_node, stacked, parameters->rest));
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
    rr_fbx_keyword kind = animated->object->kind;
    if (target.kind == RR_TARGET_UNKNOWN && (kind == RR_FBX_MODEL || kind == RR_FBX_MATERIAL)) {
      target = (rr_fbx_target){kind == RR_FBX_MODEL ? RR_TARGET_NODE : RR_TARGET_MATERIAL, animated->object->index, -1};
    }
    int32_t channel = -1;
    for (const rr_fbx_curve_node *curve_node = animated->first; curve_node; curve_node = curve_node->next) {
      for (int part = 0; part < 3; part++) {
        if (curve_node->values[part].curve < 0) continue;
        if (channel < 0) RR_TRY(rr_builder_name(builder, rr_fbx_to_utf8(&reader->tree, animated->name), &channel));
        rr_listing *listing = RR_PUSH(reader->arena, &builder->listings);
        RR_TRY(listing);
        *listing = (rr_listing){curve_node->layer->clip,
                                (uint32_t)curve_node->values[part].curve,
                                target.kind,
                                target.index,
                                target.slot,
                                channel,
                                part_ids[curve_node->is_scalar && part == 0 ? 3 : part],
                                -1};
      }
    }
  }
  return true;
}
