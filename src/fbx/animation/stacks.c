// Animation from version 7000: stacks, their layers, and the curve nodes in each layer.
#include "fbx/animation/animated.h"

static int component_of(rr_text name) {
  if (name.size == 3 && name.data[0] == 'd' && name.data[1] == '|') name = (rr_text){name.data + 2, 1};
  if (name.size != 1) return -1;
  return name.data[0] >= 'X' && name.data[0] <= 'Z' ? name.data[0] - 'X' : -1;
}

// A curve node's own properties give the components that have no keys. A scalar's is named after its target.
static void name_defaults(rr_fbx_tree *tree, rr_fbx_object *object, rr_text names[3]) {
  rr_fbx_index_properties(tree, &object->properties);
  for (uint32_t i = 0; i < object->properties.count; i++) {
    rr_text name = object->properties.entries[i].name;
    int component = component_of(name);
    if (component < 0 && rr_text_starts(name, "d|")) component = 0;
    if (component >= 0 && !names[component].data) names[component] = name;
  }
}

RR_NODISCARD static bool read_curve_node(rr_fbx_reader *reader, rr_fbx_object *object, rr_fbx_curve_node *curve_node) {
  rr_text names[3] = {0};
  for (int i = 0; i < 3; i++) curve_node->values[i] = (rr_source){-1, 0};
  RR_FBX_EACH_SOURCE(connection, object->property_sources, RR_FBX_ANIMATION_CURVE, RR_FBX_UNKNOWN) {
    int component = RR_MAX(0, component_of(connection->destination_property));
    names[component] = connection->destination_property;
    curve_node->values[component].curve = connection->source->index;
  }
  curve_node->is_scalar = component_of(names[0]) < 0;
  if (curve_node->values[0].curve < 0 || curve_node->values[1].curve < 0 || curve_node->values[2].curve < 0) {
    name_defaults(&reader->tree, object, names);
  }
  for (int i = 0; i < 3; i++) {
    if (curve_node->values[i].curve >= 0 || !names[i].data) continue;
    rr_fbx_get_floats(reader, object, names[i], 0, 1, &curve_node->values[i].constant);
  }
  return rr_fbx_visit(&reader->tree, 1 + object->size + object->properties.count);
}

static rr_fbx_animation_layer describe_layer(rr_fbx_reader *reader, rr_fbx_object *object, bool is_first) {
  rr_fbx_tree *tree = &reader->tree;
  int32_t mode = is_first ? 1 : rr_fbx_get_integer(tree, object, "BlendMode", 0);
  rr_fbx_animation_layer layer = {
      .clip = reader->builder->clips.count - 1,
      .mode = mode == 0   ? RR_LAYER_ADD
              : mode == 2 ? RR_LAYER_BLEND
                          : RR_LAYER_REPLACE,
      .weight_percent = {-1, 0},
      .is_muted = rr_fbx_get_integer(tree, object, "Mute", 0) != 0,
      .blends_rotations = rr_fbx_get_integer(tree, object, "RotationAccumulationMode", 0) == 0,
      .multiplies_scales = rr_fbx_get_integer(tree, object, "ScaleAccumulationMode", 0) == 0,
  };
  rr_fbx_get_floats(reader, object, RR_TEXT("Weight"), 100, 1, &layer.weight_percent.constant);
  if (rr_fbx_get_integer(tree, object, "Solo", 0) != 0) {
    rr_warn(reader->builder, RR_WARNING_FBX_LAYER_SOLO_IGNORED,
            "the animation layer \"%.*s\" is soloed, but the other layers play too", RR_SHOW(object->name));
  }
  return layer;
}

RR_NODISCARD static bool read_layer(rr_fbx_reader *reader, rr_fbx_object *object, bool is_first) {
  rr_fbx_animation_layer *layer = RR_TAKE(reader->arena, rr_fbx_animation_layer, 1);
  RR_TRY(layer && rr_fbx_visit(&reader->tree, 1 + object->size));
  *layer = describe_layer(reader, object, is_first);
  bool has_weight = false;
  RR_FBX_EACH_SOURCE(member, object->sources, RR_FBX_ANIMATION_CURVE_NODE, RR_FBX_UNKNOWN) {
    rr_fbx_curve_node curve_node = {.layer = layer};
    RR_TRY(read_curve_node(reader, member->source, &curve_node));
    for (const rr_fbx_connection *connection = member->source->destinations; connection;
         connection = connection->next_destination) {
      RR_TRY(rr_fbx_visit(&reader->tree, 1));
      if (!connection->destination_property.data) continue;
      RR_TRY(rr_fbx_add_curve_node(reader, connection->destination, connection->destination_property, &curve_node));
      if (connection->destination != object || has_weight || !rr_text_is(connection->destination_property, "Weight"))
        continue;
      layer->weight_percent = curve_node.values[0];
      has_weight = true;
    }
  }
  return true;
}

static bool read_time_range(rr_fbx_tree *tree, rr_fbx_object *stack, rr_text start_name, rr_text stop_name,
                            int64_t range[2]) {
  rr_fbx_property start = rr_fbx_property_of(tree, stack, start_name),
                  stop = rr_fbx_property_of(tree, stack, stop_name);
  range[0] = start.integer;
  range[1] = stop.integer;
  // Exporters leave out an end that equals the template's, but a template's zeros alone declare nothing.
  return start.exists && stop.exists &&
         (range[0] != 0 || range[1] != 0 || rr_fbx_own_property(tree, &stack->properties, stop_name).exists);
}

typedef struct {
  int64_t ticks[2];
} time_range;

typedef struct {
  RR_LIST(time_range) ranges;
  rr_map by_name;
} take_index;

RR_NODISCARD static bool index_takes(rr_fbx_reader *reader, take_index *takes) {
  const rr_fbx_record *block = rr_fbx_child(&reader->tree.root, RR_FBX_TAKES);
  RR_FBX_EACH_CHILD(take, block) {
    time_range range;
    if (take->name != RR_FBX_TAKE || !rr_fbx_take_time_range(&reader->tree, take, range.ticks)) continue;
    rr_text name = rr_fbx_to_utf8(&reader->tree, rr_fbx_text(&reader->tree, take));
    int32_t *slot = rr_map_slot_text(&reader->scratch, &takes->by_name, name);
    time_range *entry = RR_PUSH(&reader->scratch, &takes->ranges);
    RR_TRY(slot && entry);
    *entry = range;
    if (*slot < 0) *slot = (int32_t)takes->ranges.count - 1;
  }
  return true;
}

static bool stack_time_range(rr_fbx_tree *tree, rr_fbx_object *stack, take_index *takes, int64_t range[2]) {
  rr_fbx_index_properties(tree, &stack->properties);
  if (stack->properties.count == 0) {
    int32_t take = rr_map_get_text(&takes->by_name, stack->name);
    RR_TRY(take >= 0 && takes->ranges.items);
    memcpy(range, &takes->ranges.items[take], sizeof(time_range));
    return true;
  }
  return read_time_range(tree, stack, RR_TEXT("LocalStart"), RR_TEXT("LocalStop"), range) ||
         read_time_range(tree, stack, RR_TEXT("ReferenceStart"), RR_TEXT("ReferenceStop"), range);
}

bool rr_fbx_read_stacks(rr_fbx_reader *reader) {
  take_index takes = {0};
  RR_TRY(index_takes(reader, &takes));
  RR_FBX_EACH_OBJECT(stack, &reader->graph, RR_FBX_ANIMATION_STACK) {
    int64_t range[2];
    RR_TRY(rr_fbx_add_clip(reader, stack->name, stack->id,
                           stack_time_range(&reader->tree, stack, &takes, range) ? range : NULL));
    bool is_first = true;
    RR_FBX_EACH_SOURCE(connection, stack->sources, RR_FBX_ANIMATION_LAYER, RR_FBX_UNKNOWN) {
      RR_TRY(read_layer(reader, connection->source, is_first));
      is_first = false;
    }
  }
  rr_arena_reset(&reader->scratch);
  return true;
}
