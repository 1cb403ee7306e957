// Arithmetic on four joints side by side, beyond that of play/lanes.h.
#ifndef RR_PLAY_RETARGET_GROUPS_H
#define RR_PLAY_RETARGET_GROUPS_H

#include "play/lanes.h"

RR_INLINE rr_vec4x4 rr_gather4(const rr_f32x4 *items, const uint32_t *indices) {
  return rr_transpose(items[indices[0]], items[indices[1]], items[indices[2]], items[indices[3]]);
}

RR_INLINE rr_f32x4 rr_vec3x4_dot(rr_vec3x4 a, rr_vec3x4 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

RR_INLINE rr_vec3x4 rr_vec3x4_cross(rr_vec3x4 a, rr_vec3x4 b) {
  return (rr_vec3x4){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

RR_INLINE rr_vec3x4 rr_quat4_rotate(rr_vec4x4 q, rr_vec3x4 v) {
  rr_vec3x4 axis = {q.x, q.y, q.z}, half = rr_vec3x4_cross(axis, v);
  rr_vec3x4 twice = {half.x + half.x, half.y + half.y, half.z + half.z}, more = rr_vec3x4_cross(axis, twice);
  return (rr_vec3x4){v.x + q.w * twice.x + more.x, v.y + q.w * twice.y + more.y, v.z + q.w * twice.z + more.z};
}

#endif
