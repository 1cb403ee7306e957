// Finds out what clips can change.
#include "scene/compile.h"

enum {
  MOVES_LIVE = RR_TRAIT_MOVES | RR_TRAIT_LIVE | RR_TRAIT_LIVE_BELOW,
  VARIES = RR_TRAIT_LOCAL_DIFFERS | RR_TRAIT_LOCAL_VARIES | MOVES_LIVE,
  SWITCHES_ALL = RR_TRAIT_SWITCHES | RR_TRAIT_SWITCHES_BELOW | RR_TRAIT_LIVE | RR_TRAIT_LIVE_BELOW,
};

RR_NODISCARD static bool note_material(rr_compiler *compiler, rr_cell cell) {
  int32_t *row = rr_map_slot(compiler->arena, &compiler->animated_material_by_property, rr_material_key(cell));
  RR_TRY(row);
  if (*row >= 0) return true;
  *row = (int32_t)compiler->animated_materials.count;
  rr_animated_material *material = RR_PUSH(compiler->arena, &compiler->animated_materials);
  RR_TRY(material);
  *material = cell.kind == RR_CELL_SLOT
                  ? (rr_animated_material){compiler->scene_nodes[cell.index], (int32_t)cell.part, -1}
                  : (rr_animated_material){-1, -1, (int32_t)cell.index};
  return true;
}

static uint16_t traits_of_mode(int32_t mode) {
  if (mode == RR_INTERPOLATION_NONE) return RR_TRAIT_CAN_STEP;
  return mode == RR_INTERPOLATION_DUAL_QUATERNION ? RR_TRAIT_CAN_BE_RIGID : 0;
}

// `track` is NULL for a layer stack or a formula, which always count as varying.
static uint16_t traits_of_cell(const rr_compiler *compiler, rr_cell cell, const rr_track *track) {
  const rr_node *node = &compiler->builder->nodes.items[cell.index];
  const rr_curve *curve = track ? &compiler->builder->curves.items[track->source.curve] : NULL;
  bool constant = curve && compiler->constant[track->source.curve] && curve->value_kind == RR_VALUES_FLOAT;
  float value = constant ? rr_load_f32(curve->values) * track->factor : 0;
  if (cell.field < RR_NODE_TRANSFORM_COUNT && constant) {
    const float *vectors[] = {node->translation, node->rotation, node->scale};
    return value == vectors[cell.field / 3][cell.field % 3] ? 0 : RR_TRAIT_LOCAL_DIFFERS | RR_TRAIT_MOVES;
  }
  if (curve && curve->value_kind == RR_VALUES_QUATERNION && compiler->constant[track->source.curve]) {
    bool rests =
        rr_same_bytes(rr_quaternion_key(curve->values, curve->span_kind, 0), node->quaternion, sizeof node->quaternion);
    return rests ? 0 : RR_TRAIT_LOCAL_DIFFERS | RR_TRAIT_MOVES;
  }
  if (cell.field < RR_NODE_TRANSFORM_COUNT) return VARIES;
  if (cell.field <= RR_NODE_ORDER) return RR_TRAIT_ANIMATED_PIVOTS | VARIES;
  if (cell.field == RR_NODE_PARENT) return MOVES_LIVE | SWITCHES_ALL;
  if (cell.field == RR_NODE_DELETED) return SWITCHES_ALL;
  if (cell.field == RR_NODE_VISIBLE && constant) return rr_is_set(value) == node->visible ? 0 : RR_TRAIT_SWITCHES;
  if (cell.field == RR_NODE_VISIBLE) return RR_TRAIT_SWITCHES | RR_TRAIT_LIVE;
  if (cell.field == RR_NODE_INTERPOLATION) return RR_TRAIT_CAN_STEP | RR_TRAIT_CAN_BE_RIGID;
  return cell.field == RR_NODE_USER_DATA || cell.field == RR_NODE_CLIENT_OWNER ? 0 : RR_TRAIT_SWITCHES;
}

RR_NODISCARD static bool note_cell(rr_compiler *compiler, rr_cell cell, const rr_track *track) {
  compiler->scene->drives_fixtures |= cell.kind != RR_CELL_NODE && cell.kind != RR_CELL_MORPH;
  if (cell.kind == RR_CELL_MATERIAL || cell.kind == RR_CELL_SLOT) return note_material(compiler, cell);
  if (cell.kind != RR_CELL_NODE) return true;
  uint16_t traits = traits_of_cell(compiler, cell, track);
  compiler->plans[compiler->scene_nodes[cell.index]].traits |= traits;
  // Exporters key every node's visibility, mostly with the value that it has anyway.
  compiler->scene->drives_switches |= cell.field > RR_NODE_ORDER && (cell.field != RR_NODE_VISIBLE || traits != 0);
  compiler->scene->reparents |= cell.field == RR_NODE_PARENT;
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
    RR_TRY(note_cell(compiler, builder->tracks.items[i].cell, &builder->tracks.items[i]));
  }
  for (uint32_t i = 0; i < builder->mixes.count; i++) {
    const rr_mix *mix = &builder->mixes.items[i];
    for (uint32_t k = 0; k < mix->cell_count; k++) RR_TRY(note_cell(compiler, mix->cells[k], NULL));
  }
  for (uint32_t i = 0; i < builder->state->bindings.count; i++) {
    RR_TRY(note_cell(compiler, builder->state->bindings.items[i].cell, NULL));
  }
  for (uint32_t node = 0; node < builder->nodes.count; node++) note_node(compiler, node);
  compiler->scene->animated_materials.count = compiler->animated_materials.count;
  return true;
}
