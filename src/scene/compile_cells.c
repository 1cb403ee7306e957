// Finds out what clips can change, lays the pose out to match, and says where each cell lives in it.
#include "scene/compile.h"
#include "scene/space.h"

enum {
  MOVES_LIVE = RR_TRAIT_MOVES | RR_TRAIT_LIVE | RR_TRAIT_LIVE_BELOW,
  SWITCHES_ALL = RR_TRAIT_SWITCHES | RR_TRAIT_SWITCHES_BELOW | RR_TRAIT_LIVE | RR_TRAIT_LIVE_BELOW,
};

static uint64_t material_key(rr_cell cell) {
  return cell.kind == RR_CELL_SLOT ? ((uint64_t)cell.part + 1) << 32 | cell.index : cell.index;
}

RR_NODISCARD static bool note_material(rr_compiler *compiler, rr_cell cell) {
  int32_t *row = rr_map_slot(compiler->arena, &compiler->animated_material_by_cell, material_key(cell));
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
  return mode == RR_INTERPOLATION_DUAL_QUATERNION ? RR_TRAIT_CAN_BE_DUAL : 0;
}

// `track` is NULL for a mix or a formula, which always count as varying.
static uint16_t traits_of_cell(const rr_compiler *compiler, rr_cell cell, const rr_track *track) {
  const rr_node *node = &compiler->builder->nodes.items[cell.index];
  const rr_curve *curve = track ? &compiler->builder->curves.items[track->source.curve] : NULL;
  bool constant = curve && compiler->constant[track->source.curve] && curve->value_kind == RR_VALUES_FLOAT;
  float value = constant ? rr_load_f32(curve->values) * track->factor : 0;
  if (cell.field < RR_NODE_TRANSFORM_COUNT && constant) {
    const float *vectors[] = {node->translation, node->rotation, node->scale};
    return value == vectors[cell.field / 3][cell.field % 3] ? 0 : RR_TRAIT_MOVES;
  }
  if (cell.field < RR_NODE_TRANSFORM_COUNT) return RR_TRAIT_LOCAL_VARIES | MOVES_LIVE;
  if (cell.field <= RR_NODE_ORDER) return RR_TRAIT_ANIMATED_PIVOTS | RR_TRAIT_LOCAL_VARIES | MOVES_LIVE;
  if (cell.field == RR_NODE_PARENT) return MOVES_LIVE | SWITCHES_ALL;
  if (cell.field == RR_NODE_DELETED) return SWITCHES_ALL;
  if (cell.field == RR_NODE_VISIBLE && constant) return rr_is_set(value) == node->visible ? 0 : RR_TRAIT_SWITCHES;
  if (cell.field == RR_NODE_VISIBLE) return RR_TRAIT_SWITCHES | RR_TRAIT_LIVE;
  if (cell.field == RR_NODE_INTERPOLATION) return RR_TRAIT_CAN_STEP | RR_TRAIT_CAN_BE_DUAL;
  return cell.field == RR_NODE_USER_DATA || cell.field == RR_NODE_CLIENT_OWNER ? 0 : RR_TRAIT_SWITCHES;
}

RR_NODISCARD static bool note_cell(rr_compiler *compiler, rr_cell cell, const rr_track *track) {
  if (cell.kind == RR_CELL_MATERIAL || cell.kind == RR_CELL_SLOT) return note_material(compiler, cell);
  if (cell.kind != RR_CELL_NODE) return true;
  compiler->plans[compiler->scene_nodes[cell.index]].traits |= traits_of_cell(compiler, cell, track);
  compiler->scene->reparents |= cell.field == RR_NODE_PARENT;
  return true;
}

static void note_node(rr_compiler *compiler, uint32_t index) {
  const rr_node *node = rr_node_at(compiler, index);
  int32_t parent = compiler->parents[index];
  uint16_t traits = compiler->plans[index].traits | traits_of_mode(node->interpolation);
  if (!(traits & RR_TRAIT_LOCAL_VARIES)) traits &= ~RR_TRAIT_CAN_BE_DUAL;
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
      traits |= RR_TRAIT_FRAMED;
      compiler->plans[parent].traits |= RR_TRAIT_FRAMED;
    }
  }
  compiler->plans[index].traits = traits;
}

bool rr_survey_cells(rr_compiler *compiler) {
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

// Every part is aligned for vectors.
static RR_NOINLINE uint32_t reserve(uint64_t *size, uint64_t count, size_t item_size) {
  uint32_t offset = (uint32_t)*size;
  *size += (count * item_size + 15) & ~(uint64_t)15;
  return offset;
}

static uint32_t count_trait(const rr_compiler *compiler, uint16_t trait) {
  uint32_t count = 0;
  for (uint32_t node = 0; node < compiler->scene->node_count; node++)
    count += (compiler->plans[node].traits & trait) != 0;
  return count;
}

static void lay_out_sources(rr_compiler *compiler, uint64_t *size) {
  const rr_builder *builder = compiler->builder;
  rr_scene *scene = compiler->scene;
  rr_pose_layout *pose = &scene->pose;
  uint64_t lanes = (uint64_t)scene->group_count * RR_LANES;
  pose->inputs = reserve(size, lanes * RR_INPUT_VECTORS, 4);
  pose->pivots = (uint32_t)*size;
  for (uint32_t node = 0; node < scene->node_count; node++) {
    rr_node_plan *plan = &compiler->plans[node];
    if (plan->traits & RR_TRAIT_ANIMATED_PIVOTS) plan->pivots = reserve(size, RR_PIVOT_FLOATS, 4);
  }
  pose->integers = reserve(size, lanes * RR_NODE_INTEGER_COUNT, 4);
  pose->flags = reserve(size, lanes * RR_NODE_FLAG_COUNT, 1);
  pose->morphs = reserve(size, builder->state->morph_weights.count, 4);
  pose->variables = reserve(size, builder->state->variables.count, 4);
  pose->overrides = reserve(size, scene->animated_materials.count, sizeof(float) * RR_MATERIAL_FIELD_COUNT);
  pose->lights = reserve(size, builder->lights.count, sizeof(float) * RR_LIGHT_FIELD_COUNT);
  pose->cameras = reserve(size, builder->cameras.count, sizeof(float) * RR_CAMERA_FIELD_COUNT);
  pose->buttons = reserve(size, builder->buttons.count, sizeof(float) * RR_BUTTON_FIELD_COUNT);
  pose->environment = reserve(size, RR_ENVIRONMENT_FIELD_COUNT, 4);
  pose->duals = (uint32_t)*size;
  for (uint32_t node = 0; node < scene->node_count; node++) {
    rr_node_plan *plan = &compiler->plans[node];
    if (plan->traits & RR_TRAIT_CAN_BE_DUAL) plan->dual = reserve(size, 1, sizeof(rr_dual_result));
  }
}

RR_NODISCARD static bool count_most_tracks(const rr_compiler *compiler, uint32_t *most) {
  const rr_builder *builder = compiler->builder;
  uint32_t *counts = RR_NEW(compiler->arena, uint32_t, builder->clips.count);
  RR_TRY(counts);
  for (uint32_t i = 0; i < builder->tracks.count; i++) {
    uint32_t count = ++counts[builder->tracks.items[i].clip];
    *most = RR_MAX(*most, count);
  }
  return true;
}

bool rr_lay_out_pose(rr_compiler *compiler) {
  rr_scene *scene = compiler->scene;
  rr_pose_layout *pose = &scene->pose;
  uint64_t size = RR_POSE_HEADER_BYTES, lanes = (uint64_t)scene->group_count * RR_LANES;
  uint32_t live_count = count_trait(compiler, RR_TRAIT_LIVE), material_count = scene->animated_materials.count;
  uint32_t track_count = 0;
  RR_TRY(count_most_tracks(compiler, &track_count));
  lay_out_sources(compiler, &size);
  pose->translations = reserve(&size, lanes, 12);
  pose->rotations = reserve(&size, lanes, 16);
  pose->scales = reserve(&size, lanes, 12);
  pose->locals = reserve(&size, lanes * RR_LOCAL_VECTORS, 4);
  pose->identity = reserve(&size, 1, 64);
  pose->worlds = reserve(&size, lanes, 64);
  pose->frames = reserve(&size, count_trait(compiler, RR_TRAIT_FRAMED), sizeof(rr_frame));
  pose->parents = reserve(&size, lanes, 4);
  pose->removed = reserve(&size, lanes, 1);
  pose->drawn = reserve(&size, lanes, 1);
  pose->order = reserve(&size, live_count, 4);
  pose->materials = reserve(&size, material_count, sizeof(float) * RR_MATERIAL_FIELD_COUNT);
  pose->material_bases = reserve(&size, material_count, 4);
  pose->shadow = reserve(&size, lanes * 10 + compiler->builder->state->morph_weights.count, 4);
  pose->dirty = reserve(&size, (uint64_t)scene->group_count + material_count + RR_DIRTY_COUNT, 1);
  pose->moved = reserve(&size, lanes + 16, 1) + 16;
  pose->marks = reserve(&size, lanes, 1);
  pose->stack = reserve(&size, live_count, 4);
  pose->dirty_groups = reserve(&size, scene->group_count, 4);
  pose->holds = reserve(&size, track_count, sizeof(rr_hold));
  pose->cursors = reserve(&size, track_count, 4);
  pose->dual_spans = reserve(&size, count_trait(compiler, RR_TRAIT_CAN_BE_DUAL), sizeof(rr_dual_span));
  pose->size = (uint32_t)size;
  if (size > INT32_MAX / 2) {
    return rr_fail(compiler->builder->error, RR_ERROR_OUT_OF_MEMORY, "one pose of the file takes more than 1 GiB");
  }
  compiler->rest = rr_block_new(compiler, pose->translations - pose->inputs, 1, &scene->rest);
  return compiler->rest != NULL;
}

static rr_target node_target(const rr_compiler *compiler, uint32_t node, uint32_t field, float factor) {
  const rr_scene *scene = compiler->scene;
  if (field <= RR_NODE_ORDER) {
    uint32_t offset = field < RR_NODE_TRANSFORM_COUNT
                          ? rr_input_offset(scene, node, field)
                          : compiler->plans[node].pivots + (field - RR_NODE_PRE_ROTATION) * 4;
    factor *= rr_space_factor(&compiler->builder->space, field);
    return (rr_target){offset, scene->pose.dirty + node / RR_LANES, factor, RR_STORE_FLOAT};
  }
  rr_dirty dirty = RR_DIRTY_NOTHING;
  if (field == RR_NODE_PARENT) dirty = RR_DIRTY_PARENTS;
  if (field == RR_NODE_LAYER) dirty = RR_DIRTY_LAYERS;
  if (field == RR_NODE_VISIBLE || field == RR_NODE_DELETED) dirty = RR_DIRTY_FLAGS;
  if (field < RR_NODE_VISIBLE) {
    return (rr_target){rr_integer_column(scene, field) + node * 4, rr_dirty_offset(scene, dirty), factor,
                       RR_STORE_INTEGER};
  }
  return (rr_target){rr_flag_column(scene, field) + node, rr_dirty_offset(scene, dirty), factor, RR_STORE_FLAG};
}

rr_target rr_target_of(const rr_compiler *compiler, rr_cell cell, float factor) {
  const rr_scene *scene = compiler->scene;
  const rr_pose_layout *pose = &scene->pose;
  uint32_t dirty = rr_dirty_offset(scene, RR_DIRTY_NOTHING), table = pose->environment, number = cell.field;
  switch (cell.kind) {
    case RR_CELL_NODE: return node_target(compiler, (uint32_t)compiler->scene_nodes[cell.index], cell.field, factor);
    case RR_CELL_MATERIAL:
    case RR_CELL_SLOT: {
      uint32_t row = (uint32_t)rr_map_get(&compiler->animated_material_by_cell, material_key(cell));
      dirty = pose->dirty + scene->group_count + row;
      table = pose->overrides;
      number += row * RR_MATERIAL_FIELD_COUNT;
      break;
    }
    case RR_CELL_MORPH:
      table = pose->morphs;
      number = compiler->builder->state->meshes.items[cell.index].morphs.offset + cell.part;
      break;
    case RR_CELL_LIGHT:
      table = pose->lights;
      number += cell.index * RR_LIGHT_FIELD_COUNT;
      break;
    case RR_CELL_CAMERA:
      table = pose->cameras;
      number += cell.index * RR_CAMERA_FIELD_COUNT;
      break;
    case RR_CELL_BUTTON:
      table = pose->buttons;
      number += cell.index * RR_BUTTON_FIELD_COUNT;
      break;
    case RR_CELL_VARIABLE:
      dirty = rr_dirty_offset(scene, RR_DIRTY_FORMULAS);
      table = pose->variables;
      number = cell.index;
      break;
    default: break;
  }
  return (rr_target){table + number * 4, dirty, factor, RR_STORE_FLOAT};
}
