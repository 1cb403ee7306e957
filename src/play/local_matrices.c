#include "play/local_matrices.h"

#include "play/lanes.h"

// Exporters write a scale of 1 a few roundings off. This is eight of them, and a micrometre in a metre.
static const float scale_tolerance = 1e-6F;

const uint32_t *rr_list_all_groups(const rr_scene *scene, rr_pose *pose) {
  uint32_t *groups = RR_IN(pose, uint32_t, scene->pose.dirty_groups);
  for (uint32_t group = 0; group < scene->group_count; group++) groups[group] = group;
  return groups;
}

// A special inherit mode gives what a plain product does for as long as the parent's scale is uniform, or is 1. Mixamo
// sets one on every joint, and never scales.
void rr_mark_uneven_scales(const rr_scene *scene, rr_pose *pose, const uint32_t *groups, uint32_t count) {
  const uint32_t *forms = RR_AT(scene, uint32_t, scene->group_forms);
  const rr_transform4 *local = rr_local_pose(scene, pose);
  uint8_t *uneven = RR_IN(pose, uint8_t, scene->pose.uneven);
  const rr_f32x4 one = scene->angles.one, tolerance = rr_splat(scale_tolerance);
  uint32_t uneven_count = pose->uneven_count;
  for (uint32_t i = 0; i < count; i++) {
    const rr_group_form *form = RR_AT(scene, rr_group_form, forms[groups[i]]);
    rr_vec3x4 s = local[groups[i]].scale;
    rr_f32x4 wanted = rr_select4(form->needs_unit_scale, one, s.x);
    rr_f32x4 miss = rr_max4(rr_abs4(s.x - wanted), rr_max4(rr_abs4(s.y - wanted), rr_abs4(s.z - wanted)));
    bool is_uneven =
        rr_any((rr_u32x4)(miss > rr_abs4(wanted) * tolerance) & (form->needs_uniform_scale | form->needs_unit_scale));
    uneven_count += (uint32_t)is_uneven - uneven[groups[i]];
    uneven[groups[i]] = is_uneven;
  }
  pose->uneven_count = uneven_count;
}

void rr_compute_local_matrices(const rr_scene *scene, rr_pose *pose, const uint32_t *groups, uint32_t count) {
  const rr_transform4 *local = rr_local_pose(scene, pose);
  for (uint32_t i = 0; i < count; i++) {
    const rr_transform4 *group = local + groups[i];
    rr_write_local_matrices(rr_local_matrices(scene, pose) + (size_t)groups[i] * RR_MATRIX_VECTORS, group,
                            group->rotation, scene->angles.one);
  }
  rr_check_scales(scene, pose, groups, count);
}
