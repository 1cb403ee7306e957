// Finds out what clips can change.
#include "scene/compile.h"
#include "scene/rules/operations.h"

enum {
  MOVES_LIVE = RR_TRAIT_MOVES | RR_TRAIT_LIVE | RR_TRAIT_LIVE_BELOW,
  VARIES = RR_TRAIT_LOCAL_DIFFERS | RR_TRAIT_LOCAL_VARIES | MOVES_LIVE,
  SWITCHES_ALL = RR_TRAIT_SWITCHES | RR_TRAIT_SWITCHES_BELOW | RR_TRAIT_LIVE | RR_TRAIT_LIVE_BELOW,
};

RR_NODISCARD static bool note_material(rr_compiler *compiler, rr_parameter parameter) {
  int32_t *row = rr_map_slot(compiler->arena, &compiler->animated_material_by_parameter, rr_material_key(parameter));
  RR_TRY(row);
  if (*row >= 0) return true;
  *row = (int32_t)compiler->animated_materials.count;
  rr_animated_material *material = RR_PUSH(compiler->arena, &compiler->animated_materials);
  RR_TRY(material);
  *material = parameter.kind == RR_PARAMETER_SLOT
                  ? (rr_animated_material){compiler->scene_nodes[parameter.index], (int32_t)parameter.part, -1}
                  : (rr_animated_material){-1, -1, (int32_t)parameter.index};
  return true;
}

static uint16_t traits_of_mode(int32_t mode) {
  if (mode == RR_INTERPOLATION_NONE) return RR_TRAIT_CAN_STEP;
  return mode == RR_INTERPOLATION_DUAL_QUATERNION ? RR_TRAIT_CAN_BE_RIGID : 0;
}

// `track` is NULL for a layer stack or a formula, which always count as varying.
static uint16_t traits_of_parameter(const rr_compiler *compiler, rr_parameter parameter, const rr_track *track) {
  const rr_node *node = &compiler->builder->nodes.items[parameter.index];
  const rr_curve *curve = track ? &compiler->builder->curves.items[track->source.curve] : NULL;
  bool constant = curve && compiler->constant[track->source.curve] && curve->value_kind == RR_VALUES_FLOAT;
  float value = constant ? rr_load_f32(curve->values) * track->factor : 0;
  if (parameter.field < RR_NODE_TRANSFORM_COUNT && constant) {
    const float *vectors[] = {node->translation, node->rotation, node->scale};
    return value == vectors[parameter.field / 3][parameter.field % 3] ? 0 : RR_TRAIT_LOCAL_DIFFERS | RR_TRAIT_MOVES;
  }
  if (curve && curve->value_kind == RR_VALUES_QUATERNION && compiler->constant[track->source.curve]) {
    bool rests =
        rr_same_bytes(rr_quaternion_key(curve->values, curve->span_kind, 0), node->quaternion, sizeof node->quaternion);
    return rests ? 0 : RR_TRAIT_LOCAL_DIFFERS | RR_TRAIT_MOVES;
  }
  if (parameter.field < RR_NODE_TRANSFORM_COUNT) return VARIES;
  if (parameter.field <= RR_NODE_ORDER) return RR_TRAIT_ANIMATED_PIVOTS | VARIES;
  if (parameter.field == RR_NODE_PARENT) return MOVES_LIVE | SWITCHES_ALL;
  if (parameter.field == RR_NODE_DELETED) return SWITCHES_ALL;
  if (parameter.field == RR_NODE_VISIBLE && constant) return rr_is_set(value) == node->visible ? 0 : RR_TRAIT_SWITCHES;
  if (parameter.field == RR_NODE_VISIBLE) return RR_TRAIT_SWITCHES | RR_TRAIT_LIVE;
  if (parameter.field == RR_NODE_INTERPOLATION) return RR_TRAIT_CAN_STEP | RR_TRAIT_CAN_BE_RIGID;
  return parameter.field == RR_NODE_USER_DATA || parameter.field == RR_NODE_CLIENT_OWNER ? 0 : RR_TRAIT_SWITCHES;
}

RR_NODISCARD static bool note_parameter(rr_compiler *compiler, rr_parameter parameter, const rr_track *track) {
  compiler->scene->drives_fixtures |= parameter.kind != RR_PARAMETER_NODE && parameter.kind != RR_PARAMETER_MORPH;
  if (parameter.kind == RR_PARAMETER_MATERIAL || parameter.kind == RR_PARAMETER_SLOT)
    return note_material(compiler, parameter);
  if (parameter.kind != RR_PARAMETER_NODE) return true;
  uint16_t traits = traits_of_parameter(compiler, parameter, track);
  if (traits & RR_TRAIT_LOCAL_DIFFERS && parameter.field - parameter.field % 3 != RR_NODE_ROTATION)
    traits |= RR_TRAIT_PLACED;
  compiler->plans[compiler->scene_nodes[parameter.index]].traits |= traits;
  // Exporters key every node's visibility, mostly with the value that it has anyway.
  compiler->scene->drives_switches |=
      parameter.field > RR_NODE_ORDER && (parameter.field != RR_NODE_VISIBLE || traits != 0);
  compiler->scene->reparents |= parameter.field == RR_NODE_PARENT;
  return true;
}

static void note_node(rr_compiler *compiler, uint32_t index) {
  const rr_node *node = rr_node_at(compiler, index);
  int32_t parent = compiler->parents[index];
  uint16_t traits = compiler->plans[index].traits | traits_of_mode(node->interpolation);
  if (!(traits & RR_TRAIT_LOCAL_VARIES) || compiler->scene->has_quaternions) traits &= ~RR_TRAIT_CAN_BE_RIGID;
  // The scalar path reads the order from the pose, and it alone knows this one.
  if (node->order == RR_ORDER_NONE) traits |= RR_TRAIT_ANIMATED_PIVOTS;
  if (parent < 0 && node->parent >= 0) {
    // It closes a cycle at rest, and gets its parent back if a key opens the cycle elsewhere.
    traits |= MOVES_LIVE | SWITCHES_ALL;
    compiler->scene->reparents = true;
  }
  if (parent >= 0) {
    uint16_t above = compiler->plans[parent].traits;
    traits |= above & RR_TRAIT_MOVES;
    if (above & RR_TRAIT_LIVE_BELOW) traits |= RR_TRAIT_LIVE | RR_TRAIT_LIVE_BELOW;
    if (above & RR_TRAIT_SWITCHES_BELOW) traits |= SWITCHES_ALL;
    if (node->inherit != RR_INHERIT_MATRIX) {
      traits |= RR_TRAIT_KEEPS_UNSCALED;
      compiler->plans[parent].traits |=
          RR_TRAIT_KEEPS_UNSCALED |
          (node->inherit == RR_INHERIT_SKIP_PARENT ? RR_TRAIT_NEEDS_UNIT_SCALE : RR_TRAIT_NEEDS_UNIFORM_SCALE);
    }
  }
  compiler->plans[index].traits = traits;
}

bool rr_survey_changes(rr_compiler *compiler) {
  const rr_builder *builder = compiler->builder;
  for (uint32_t i = 0; i < builder->tracks.count; i++) {
    RR_TRY(note_parameter(compiler, builder->tracks.items[i].parameter, &builder->tracks.items[i]));
  }
  for (uint32_t i = 0; i < builder->layer_stacks.count; i++) {
    const rr_layer_stack *stack = &builder->layer_stacks.items[i];
    for (uint32_t k = 0; k < stack->parameter_count; k++) RR_TRY(note_parameter(compiler, stack->parameters[k], NULL));
  }
  for (uint32_t i = 0; i < builder->state->bindings.count; i++) {
    RR_TRY(note_parameter(compiler, builder->state->bindings.items[i].parameter, NULL));
  }
  for (uint32_t node = 0; node < builder->nodes.count; node++) note_node(compiler, node);
  compiler->scene->animated_materials.count = compiler->animated_materials.count;
  return true;
}
