// Turns local transforms into matrices, four nodes at a time.
#include "play/hierarchy.h"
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
static RR_NOINLINE void mark_uneven_scales(const rr_scene *scene, rr_pose *pose, const uint32_t *groups,
                                           uint32_t count) {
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
  rr_f32x4 *matrices = RR_IN(pose, rr_f32x4, scene->pose.local_matrices);
  const rr_f32x4 one = scene->angles.one;
  for (uint32_t i = 0; i < count; i++) {
    size_t group = groups[i];
    rr_f32x4 *out = matrices + group * RR_MATRIX_VECTORS;
    rr_vec4x4 q = local[group].rotation;
    rr_vec3x4 s = local[group].scale;
    rr_f32x4 x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
    rr_f32x4 xx = q.x * x2, yy = q.y * y2, zz = q.z * z2, xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;
    rr_f32x4 wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
    out[0] = (one - (yy + zz)) * s.x;
    out[1] = (xy + wz) * s.x;
    out[2] = (xz - wy) * s.x;
    out[3] = (xy - wz) * s.y;
    out[4] = (one - (xx + zz)) * s.y;
    out[5] = (yz + wx) * s.y;
    out[6] = (xz + wy) * s.z;
    out[7] = (yz - wx) * s.z;
    out[8] = (one - (xx + yy)) * s.z;
    out[9] = local[group].translation.x;
    out[10] = local[group].translation.y;
    out[11] = local[group].translation.z;
  }
  if (scene->has_special_inherit) mark_uneven_scales(scene, pose, groups, count);
}
