// Arithmetic on four vectors or quaternions at a time, one in each lane.
#ifndef RR_PLAY_LANES_H
#define RR_PLAY_LANES_H

#include "scene/block.h"

RR_INLINE rr_f32x4 rr_abs4(rr_f32x4 v) { return (rr_f32x4)((rr_u32x4)v & 0x7fffffffU); }
RR_INLINE rr_u32x4 rr_sign4(rr_f32x4 v) { return (rr_u32x4)v >> 31 << 31; }
RR_INLINE rr_f32x4 rr_lerp4(rr_f32x4 a, rr_f32x4 b, rr_f32x4 fraction) { return a + (b - a) * fraction; }

RR_INLINE rr_vec3x4 rr_vec3x4_lerp(rr_vec3x4 a, rr_vec3x4 b, rr_f32x4 fraction) {
  return (rr_vec3x4){rr_lerp4(a.x, b.x, fraction), rr_lerp4(a.y, b.y, fraction), rr_lerp4(a.z, b.z, fraction)};
}

RR_INLINE rr_vec3x4 rr_vec3x4_select(rr_u32x4 mask, rr_vec3x4 set, rr_vec3x4 clear) {
  return (rr_vec3x4){rr_select4(mask, set.x, clear.x), rr_select4(mask, set.y, clear.y),
                     rr_select4(mask, set.z, clear.z)};
}

RR_INLINE rr_vec4x4 rr_quat4_select(rr_u32x4 mask, rr_vec4x4 set, rr_vec4x4 clear) {
  return (rr_vec4x4){rr_select4(mask, set.x, clear.x), rr_select4(mask, set.y, clear.y),
                     rr_select4(mask, set.z, clear.z), rr_select4(mask, set.w, clear.w)};
}

RR_INLINE rr_f32x4 rr_quat4_dot(rr_vec4x4 a, rr_vec4x4 b) { return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w); }
RR_INLINE rr_vec4x4 rr_quat4_scale(rr_vec4x4 q, rr_f32x4 k) { return (rr_vec4x4){q.x * k, q.y * k, q.z * k, q.w * k}; }
RR_INLINE rr_vec4x4 rr_quat4_conjugate(rr_vec4x4 q) { return (rr_vec4x4){-q.x, -q.y, -q.z, q.w}; }

// a * a_weight + b * b_weight.
RR_INLINE rr_vec4x4 rr_quat4_sum(rr_vec4x4 a, rr_f32x4 a_weight, rr_vec4x4 b, rr_f32x4 b_weight) {
  return (rr_vec4x4){a.x * a_weight + b.x * b_weight, a.y * a_weight + b.y * b_weight, a.z * a_weight + b.z * b_weight,
                     a.w * a_weight + b.w * b_weight};
}

RR_INLINE rr_vec4x4 rr_quat4_multiply(rr_vec4x4 p, rr_vec4x4 q) {
  return (rr_vec4x4){p.w * q.x + p.x * q.w + p.y * q.z - p.z * q.y, p.w * q.y - p.x * q.z + p.y * q.w + p.z * q.x,
                     p.w * q.z + p.x * q.y - p.y * q.x + p.z * q.w, p.w * q.w - p.x * q.x - p.y * q.y - p.z * q.z};
}

// None may be zero.
RR_INLINE rr_vec4x4 rr_quat4_normalize(rr_vec4x4 q, rr_f32x4 one) {
  return rr_quat4_scale(q, one / rr_sqrt4(rr_quat4_dot(q, q)));
}

// sin(x) / x, for x within a quarter turn of 0.
RR_INLINE rr_f32x4 rr_sinc4(const rr_angle_constants *k, rr_f32x4 x) {
  rr_f32x4 xx = x * x;
  return k->one + xx * (((k->sine[3] * xx + k->sine[2]) * xx + k->sine[1]) * xx + k->sine[0]);
}

// The point at `fraction` (0 to 1) of the arc from `a` to `b`, which are `angle` apart, before it is normalised.
RR_INLINE rr_vec4x4 rr_quat4_on_arc(const rr_angle_constants *k, rr_vec4x4 a, rr_vec4x4 b, rr_f32x4 angle,
                                    rr_f32x4 fraction) {
  rr_f32x4 left = k->one - fraction;
  return rr_quat4_sum(a, left * rr_sinc4(k, left * angle), b, fraction * rr_sinc4(k, fraction * angle));
}

// At an even rate along the shorter arc, and on past its ends for a fraction outside 0 to 1.
void rr_quat4_slerp(const rr_angle_constants *k, const rr_vec4x4 *a, const rr_vec4x4 *b, rr_f32x4 fraction,
                    rr_vec4x4 *result);

#endif
