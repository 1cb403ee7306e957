// Four floats at a time. The types compile to WebAssembly SIMD, or to whatever a native target has, so that the
// sanitizers run the shipped kernels. Intrinsics appear only here.
#ifndef RR_BASE_SIMD_H
#define RR_BASE_SIMD_H

#include <math.h>

#include "base/base.h"

typedef float rr_f32x4 __attribute__((vector_size(16), may_alias));
typedef uint32_t rr_u32x4 __attribute__((vector_size(16), may_alias));

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
// The intrinsic stops the compiler from merging cheap shuffles into one that engines run slowly.
#define RR_SHUFFLE(a, b, i, j, k, l) ((rr_f32x4)wasm_i32x4_shuffle((v128_t)(a), (v128_t)(b), i, j, k, l))
RR_INLINE rr_f32x4 rr_sqrt4(rr_f32x4 v) { return (rr_f32x4)wasm_f32x4_sqrt((v128_t)v); }
RR_INLINE bool rr_any(rr_u32x4 v) { return wasm_v128_any_true((v128_t)v); }
#else
#define RR_SHUFFLE(a, b, i, j, k, l) __builtin_shufflevector(a, b, i, j, k, l)
RR_INLINE rr_f32x4 rr_sqrt4(rr_f32x4 v) { return (rr_f32x4){sqrtf(v[0]), sqrtf(v[1]), sqrtf(v[2]), sqrtf(v[3])}; }
RR_INLINE bool rr_any(rr_u32x4 v) { return (v[0] | v[1] | v[2] | v[3]) != 0; }
#endif

// Three or four vectors that hold one component each of four items.
typedef struct {
  rr_f32x4 x, y, z;
} rr_vec3x4;

typedef struct {
  rr_f32x4 x, y, z, w;
} rr_vec4x4;

RR_INLINE rr_f32x4 rr_splat(float value) { return (rr_f32x4){value, value, value, value}; }
RR_INLINE rr_f32x4 rr_xor4(rr_f32x4 v, rr_u32x4 bits) { return (rr_f32x4)((rr_u32x4)v ^ bits); }

RR_INLINE rr_f32x4 rr_select4(rr_u32x4 mask, rr_f32x4 set, rr_f32x4 clear) {
  return (rr_f32x4)(((rr_u32x4)set & mask) | ((rr_u32x4)clear & ~mask));
}

// Each gives `a` where `b` is NaN.
RR_INLINE rr_f32x4 rr_min4(rr_f32x4 a, rr_f32x4 b) { return rr_select4((rr_u32x4)(b < a), b, a); }
RR_INLINE rr_f32x4 rr_max4(rr_f32x4 a, rr_f32x4 b) { return rr_select4((rr_u32x4)(a < b), b, a); }

// Neither needs alignment.
RR_INLINE rr_f32x4 rr_load4(const float *at) {
  rr_f32x4 v;
  memcpy(&v, at, sizeof v);
  return v;
}

RR_INLINE void rr_store4(float *at, rr_f32x4 v) { memcpy(at, &v, sizeof v); }

// From four doubles.
RR_INLINE rr_f32x4 rr_narrow4(const void *at) {
  double __attribute__((vector_size(32))) wide;
  memcpy(&wide, at, sizeof wide);
  return __builtin_convertvector(wide, rr_f32x4);
}

RR_INLINE rr_vec4x4 rr_transpose(rr_f32x4 a, rr_f32x4 b, rr_f32x4 c, rr_f32x4 d) {
  rr_f32x4 ab_low = RR_SHUFFLE(a, b, 0, 4, 1, 5), ab_high = RR_SHUFFLE(a, b, 2, 6, 3, 7);
  rr_f32x4 cd_low = RR_SHUFFLE(c, d, 0, 4, 1, 5), cd_high = RR_SHUFFLE(c, d, 2, 6, 3, 7);
  return (rr_vec4x4){RR_SHUFFLE(ab_low, cd_low, 0, 1, 4, 5), RR_SHUFFLE(ab_low, cd_low, 2, 3, 6, 7),
                     RR_SHUFFLE(ab_high, cd_high, 0, 1, 4, 5), RR_SHUFFLE(ab_high, cd_high, 2, 3, 6, 7)};
}

// Twelve floats, as x, y, z for each of four items. Neither touches a thirteenth.
RR_INLINE rr_vec3x4 rr_load_vec3x4(const float *at) {
  rr_f32x4 last = rr_load4(at + 8);
  rr_vec4x4 v = rr_transpose(rr_load4(at), rr_load4(at + 3), rr_load4(at + 6), RR_SHUFFLE(last, last, 1, 2, 3, 0));
  return (rr_vec3x4){v.x, v.y, v.z};
}

RR_INLINE void rr_store_vec3x4(float *at, rr_vec3x4 v) {
  // The fourth lane holds the z before, so that the last item can be stored one float early.
  rr_vec4x4 items = rr_transpose(v.x, v.y, v.z, RR_SHUFFLE(v.z, v.z, 0, 0, 2, 2));
  rr_store4(at, items.x);
  rr_store4(at + 3, items.y);
  rr_store4(at + 6, items.z);
  rr_store4(at + 8, RR_SHUFFLE(items.w, items.w, 3, 0, 1, 2));
}

RR_INLINE rr_vec4x4 rr_load_vec4x4(const float *at) {
  return rr_transpose(rr_load4(at), rr_load4(at + 4), rr_load4(at + 8), rr_load4(at + 12));
}

RR_INLINE void rr_store_vec4x4(float *at, rr_vec4x4 v) {
  rr_vec4x4 items = rr_transpose(v.x, v.y, v.z, v.w);
  rr_store4(at, items.x);
  rr_store4(at + 4, items.y);
  rr_store4(at + 8, items.z);
  rr_store4(at + 12, items.w);
}

// The columns of an affine matrix times a direction whose numbers lie `stride` floats apart.
RR_INLINE rr_f32x4 rr_combine(const rr_f32x4 columns[3], const float *numbers, size_t stride) {
  return columns[0] * rr_splat(numbers[0]) + columns[1] * rr_splat(numbers[stride]) +
         columns[2] * rr_splat(numbers[2 * stride]);
}

// out = a * b for affine matrices. Row r of b's column c is b[c * column_stride + r * row_stride].
RR_INLINE void rr_multiply_columns(rr_f32x4 out[4], const rr_f32x4 a[4], const float *b, size_t column_stride,
                                   size_t row_stride) {
  const rr_f32x4 columns[4] = {a[0], a[1], a[2], a[3]};
  out[0] = rr_combine(columns, b, row_stride);
  out[1] = rr_combine(columns, b + column_stride, row_stride);
  out[2] = rr_combine(columns, b + 2 * column_stride, row_stride);
  out[3] = rr_combine(columns, b + 3 * column_stride, row_stride) + columns[3];
}

#endif
