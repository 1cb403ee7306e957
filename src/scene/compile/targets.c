// Says where in a pose each number that a clip can drive lies.
#include "scene/compile.h"
#include "scene/space.h"

uint64_t rr_material_key(rr_parameter parameter) {
  return parameter.kind == RR_PARAMETER_SLOT ? ((uint64_t)parameter.part + 1) << 32 | parameter.index : parameter.index;
}

static rr_target node_target(const rr_compiler *compiler, uint32_t node, uint32_t field, float factor) {
  const rr_scene *scene = compiler->scene;
  if (field <= RR_NODE_ORDER) {
    uint32_t offset = field < RR_NODE_TRANSFORM_COUNT
                          ? rr_input_offset(scene, node, field)
                          : compiler->plans[node].pivots + (field - RR_NODE_PRE_ROTATION) * 4;
    factor *= rr_space_factor(&compiler->builder->space, field);
    bool is_quaternion = scene->has_quaternions && field == RR_NODE_ROTATION;
    return (rr_target){offset, scene->pose.dirty + node / RR_LANES, factor,
                       is_quaternion ? RR_STORE_QUATERNION : RR_STORE_FLOAT};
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

rr_target rr_target_of(const rr_compiler *compiler, rr_parameter parameter, float factor) {
  const rr_scene *scene = compiler->scene;
  const rr_pose_layout *pose = &scene->pose;
  uint32_t dirty = rr_dirty_offset(scene, RR_DIRTY_NOTHING), table = pose->environment, number = parameter.field;
  switch (parameter.kind) {
    case RR_PARAMETER_NODE:
      return node_target(compiler, (uint32_t)compiler->scene_nodes[parameter.index], parameter.field, factor);
    case RR_PARAMETER_MATERIAL:
    case RR_PARAMETER_SLOT: {
      uint32_t row = (uint32_t)rr_map_get(&compiler->animated_material_by_parameter, rr_material_key(parameter));
      dirty = pose->dirty + scene->group_count + row;
      table = pose->overrides;
      number += row * RR_MATERIAL_FIELD_COUNT;
      break;
    }
    case RR_PARAMETER_MORPH:
      table = pose->morphs;
      number = compiler->builder->state->meshes.items[parameter.index].morphs.offset + parameter.part;
      break;
    case RR_PARAMETER_LIGHT:
      table = pose->lights;
      number += parameter.index * RR_LIGHT_FIELD_COUNT;
      break;
    case RR_PARAMETER_CAMERA:
      table = pose->cameras;
      number += parameter.index * RR_CAMERA_FIELD_COUNT;
      break;
    case RR_PARAMETER_BUTTON:
      table = pose->buttons;
      number += parameter.index * RR_BUTTON_FIELD_COUNT;
      break;
    case RR_PARAMETER_VARIABLE:
      dirty = rr_dirty_offset(scene, RR_DIRTY_FORMULAS);
      table = pose->variables;
      number = parameter.index;
      break;
    default: break;
  }
  return (rr_target){table + number * 4, dirty, factor, RR_STORE_FLOAT};
}
