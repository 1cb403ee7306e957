// One direction or one quaternion (x, y, z, w) in a vector. It serves the steps in which one joint depends on another,
// so that four cannot go side by side. A direction's last lane is 0.
#ifndef RR_PLAY_RETARGET_VECTOR_H
#define RR_PLAY_RETARGET_VECTOR_H

#include "base/simd.h"

#define RR_SWIZZLE(v, i, j, k, l) RR_SHUFFLE(v, v, i, j, k, l)

// Keeps a division by a length finite, and is far below the square of any length in a file.
#define RR_TINY 1e-30f

// Keeps the turn between opposite directions from being all zeros.
#define RR_JUST_OVER_ONE 1.000001f

// In every lane.
RR_INLINE rr_f32x4 rr_v_dots(rr_f32x4 a, rr_f32x4 b) {
  rr_f32x4 products = a * b, pairs = products + RR_SWIZZLE(products, 1, 0, 3, 2);
  return pairs + RR_SWIZZLE(pairs, 2, 3, 0, 1);
}

RR_INLINE float rr_v_dot(rr_f32x4 a, rr_f32x4 b) { return rr_v_dots(a, b)[0]; }
RR_INLINE float rr_v_length(rr_f32x4 v) { return sqrtf(rr_v_dot(v, v)); }
RR_INLINE rr_f32x4 rr_v_unit(rr_f32x4 v) { return v / rr_sqrt4(rr_v_dots(v, v) + RR_TINY); }
RR_INLINE rr_f32x4 rr_v_level(rr_f32x4 v) { return v * (rr_f32x4){1, 0, 1, 0}; }
// The part of `v` at right angles to a unit vector.
RR_INLINE rr_f32x4 rr_v_across(rr_f32x4 v, rr_f32x4 axis) { return v - axis * rr_v_dots(v, axis); }

RR_INLINE rr_f32x4 rr_v_cross(rr_f32x4 a, rr_f32x4 b) {
  rr_f32x4 turned = a * RR_SWIZZLE(b, 1, 2, 0, 3) - RR_SWIZZLE(a, 1, 2, 0, 3) * b;
  return RR_SWIZZLE(turned, 1, 2, 0, 3);
}

RR_INLINE rr_f32x4 rr_q_inverse(rr_f32x4 q) { return q * (rr_f32x4){-1, -1, -1, 1}; }

// `b` acts first.
RR_INLINE rr_f32x4 rr_q_multiply(rr_f32x4 a, rr_f32x4 b) {
  rr_f32x4 mixed = RR_SWIZZLE(a, 0, 1, 2, 0) * RR_SWIZZLE(b, 3, 3, 3, 0) +  //
                   RR_SWIZZLE(a, 1, 2, 0, 1) * RR_SWIZZLE(b, 2, 0, 1, 1);
  return RR_SWIZZLE(a, 3, 3, 3, 3) * b - RR_SWIZZLE(a, 2, 0, 1, 2) * RR_SWIZZLE(b, 1, 2, 0, 2) +
         mixed * (rr_f32x4){1, 1, 1, -1};
}

RR_INLINE rr_f32x4 rr_q_rotate(rr_f32x4 q, rr_f32x4 v) {
  rr_f32x4 half = rr_v_cross(q, v), twice = half + half;
  return v + RR_SWIZZLE(q, 3, 3, 3, 3) * twice + rr_v_cross(q, twice);
}

// The shortest turn from one unit vector to another. It is no turn when either is zero, or they are opposite.
RR_INLINE rr_f32x4 rr_q_swing(rr_f32x4 from, rr_f32x4 to) {
  return rr_v_unit(rr_v_cross(from, to) + (rr_v_dots(from, to) + RR_JUST_OVER_ONE) * (rr_f32x4){0, 0, 0, 1});
}

// Along the shorter arc.
RR_INLINE rr_f32x4 rr_q_blend(rr_f32x4 a, rr_f32x4 b, float fraction) {
  return rr_v_unit(a * (1 - fraction) + b * copysignf(fraction, rr_v_dot(a, b)));
}

RR_INLINE float rr_clamp(float value, float least, float most) {
  return value > least ? (value < most ? value : most) : least;
}

// 0 at `from` and 1 at `to`, with no jolt at either.
RR_INLINE float rr_ease(float value, float from, float to) {
  float t = rr_clamp((value - from) / (to - from), 0, 1);
  return t * t * (3 - 2 * t);
}

#endif
