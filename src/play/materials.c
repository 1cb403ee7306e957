#include "play/materials.h"

#include "scene/rules/material_values.h"

int32_t rr_pose_base_material(const rr_scene *scene, const rr_pose *pose, uint32_t node, uint32_t slot) {
  rr_range own = RR_AT(scene, rr_node_info, scene->nodes)[node].materials;
  if (own.count > 0) return RR_AT(scene, int32_t, scene->node_materials)[own.offset + (slot < own.count ? slot : 0)];
  int32_t layer = rr_node_integer(scene, pose, node, RR_NODE_LAYER);
  // The host has a view of this column, and may have written to it.
  return (uint32_t)layer >= scene->layer_count ? -1 : RR_AT(scene, int32_t, scene->layer_materials)[layer];
}

void rr_resolve_material_row(const rr_scene *scene, rr_pose *pose, size_t row) {
  const rr_animated_material *animated = RR_ITEMS(scene, rr_animated_material, scene->animated_materials) + row;
  int32_t base = animated->material;
  if (base < 0) base = rr_pose_base_material(scene, pose, (uint32_t)animated->node, (uint32_t)animated->slot);
  const float *values =
      base < 0 ? NULL : RR_AT(scene, float, scene->materials) + (size_t)base * RR_MATERIAL_FIELD_COUNT;
  bool overridden =
      rr_resolve_material(values, RR_IN(pose, float, scene->pose.overrides) + row * RR_MATERIAL_FIELD_COUNT,
                          RR_IN(pose, float, scene->pose.materials) + row * RR_MATERIAL_FIELD_COUNT);
  RR_IN(pose, int32_t, scene->pose.material_bases)[row] = base < 0 && !overridden ? RR_NO_MATERIAL : base;
}

void rr_resolve_materials(const rr_scene *scene, rr_pose *pose, bool all) {
  uint8_t *dirty = RR_IN(pose, uint8_t, scene->pose.dirty) + scene->group_count;
  for (size_t row = 0, count = scene->animated_materials.count; row < count; row++) {
    if (!all && !dirty[row]) continue;
    dirty[row] = 0;
    rr_resolve_material_row(scene, pose, row);
  }
}
