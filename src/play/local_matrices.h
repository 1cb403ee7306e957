// Turns local transforms into matrices, four nodes at a time.
#ifndef RR_PLAY_LOCAL_MATRICES_H
#define RR_PLAY_LOCAL_MATRICES_H

#include "play/pose.h"

// 0, 1, 2 and so on, in the pose's scratch.
const uint32_t *rr_list_all_groups(const rr_scene *scene, rr_pose *pose);
void rr_compute_local_matrices(const rr_scene *scene, rr_pose *pose, const uint32_t *groups, uint32_t count);

// The rest is the same in two parts, for a stage that makes the matrices while it has the rotations at hand.

static inline rr_f32x4 *rr_local_matrices(const rr_scene *scene, rr_pose *pose) {
  return RR_IN(pose, rr_f32x4, scene->pose.local_matrices);
}

// `q` is the group's rotation.
RR_INLINE void rr_write_local_matrices(rr_f32x4 *out, const rr_transform4 *group, rr_vec4x4 q, rr_f32x4 one) {
  rr_vec3x4 s = group->scale;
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
  out[9] = group->translation.x;
  out[10] = group->translation.y;
  out[11] = group->translation.z;
}

void rr_mark_uneven_scales(const rr_scene *scene, rr_pose *pose, const uint32_t *groups, uint32_t count);

// For the groups whose scales may have changed.
static inline void rr_check_scales(const rr_scene *scene, rr_pose *pose, const uint32_t *groups, uint32_t count) {
  if (scene->has_special_inherit) rr_mark_uneven_scales(scene, pose, groups, count);
}

#endif
