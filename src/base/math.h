// Vectors, quaternions and affine matrices in 64 bits, for import and for the sampler's rare cases.
#ifndef RR_BASE_MATH_H
#define RR_BASE_MATH_H

#include <math.h>

#include "base/base.h"

#define RR_PI 3.14159265358979323846
#define RR_RADIANS_PER_DEGREE (RR_PI / 180)

typedef struct {
  double x, y, z;
} rr_vec3;

typedef struct {
  double x, y, z, w;
} rr_quat;

// Its columns: three axes, then the origin.
typedef struct {
  rr_vec3 x, y, z, origin;
} rr_affine;

// The axes in the order in which they act, so XYZ is Rz * Ry * Rx. NONE gives no rotation at all.
typedef enum {
  RR_ORDER_XYZ,
  RR_ORDER_XZY,
  RR_ORDER_YZX,
  RR_ORDER_YXZ,
  RR_ORDER_ZXY,
  RR_ORDER_ZYX,
  RR_ORDER_NONE,
} rr_order;  // Shared with JS.

// Any number that names no order means XYZ.
static inline rr_order rr_order_of(double number) {
  return number >= 0 && number < RR_ORDER_NONE + 1 ? (rr_order)(int)number : RR_ORDER_XYZ;
}

#define RR_QUAT_IDENTITY ((rr_quat){0, 0, 0, 1})
#define RR_AFFINE_IDENTITY ((rr_affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})

static inline rr_vec3 rr_vec3_load(const float *v) { return (rr_vec3){v[0], v[1], v[2]}; }
static inline rr_vec3 rr_add(rr_vec3 a, rr_vec3 b) { return (rr_vec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline rr_vec3 rr_subtract(rr_vec3 a, rr_vec3 b) { return (rr_vec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline rr_vec3 rr_multiply(rr_vec3 a, rr_vec3 b) { return (rr_vec3){a.x * b.x, a.y * b.y, a.z * b.z}; }
static inline rr_vec3 rr_scale(rr_vec3 v, double k) { return (rr_vec3){v.x * k, v.y * k, v.z * k}; }
static inline double rr_dot(rr_vec3 a, rr_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double rr_length(rr_vec3 v) { return sqrt(rr_dot(v, v)); }

static inline rr_vec3 rr_cross(rr_vec3 a, rr_vec3 b) {
  return (rr_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline void rr_vec3_store(float *out, rr_vec3 v) {
  out[0] = (float)v.x;
  out[1] = (float)v.y;
  out[2] = (float)v.z;
}

// `fallback` when the vector has no finite direction.
rr_vec3 rr_normalize(rr_vec3 v, rr_vec3 fallback);
// Some unit vector at right angles to a unit vector.
rr_vec3 rr_perpendicular(rr_vec3 unit);

static inline rr_quat rr_quat_load(const float *q) { return (rr_quat){q[0], q[1], q[2], q[3]}; }
static inline rr_quat rr_quat_conjugate(rr_quat q) { return (rr_quat){-q.x, -q.y, -q.z, q.w}; }
static inline double rr_quat_dot(rr_quat a, rr_quat b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

static inline void rr_quat_store(float *out, rr_quat q) {
  rr_vec3_store(out, (rr_vec3){q.x, q.y, q.z});
  out[3] = (float)q.w;
}

// a * a_weight + b * b_weight.
static inline rr_quat rr_quat_sum(rr_quat a, double a_weight, rr_quat b, double b_weight) {
  return (rr_quat){a.x * a_weight + b.x * b_weight, a.y * a_weight + b.y * b_weight, a.z * a_weight + b.z * b_weight,
                   a.w * a_weight + b.w * b_weight};
}

rr_quat rr_quat_multiply(rr_quat a, rr_quat b);
rr_quat rr_quat_normalize(rr_quat q);
rr_vec3 rr_quat_rotate(rr_quat q, rr_vec3 v);
// Takes the shorter arc.
rr_quat rr_quat_slerp(rr_quat a, rr_quat b, double fraction);
// The angles are always about X, Y and Z, whatever the order.
rr_quat rr_quat_from_euler(rr_vec3 radians, rr_order order);
rr_vec3 rr_quat_to_euler(rr_quat q, rr_order order);
// For each of x, y, z and w, the sign of the second product in the quaternion of Euler angles.
const int8_t *rr_order_signs(rr_order order);

// The dual part of the dual quaternion of a rotation followed by a translation, and the way back. The pair need not
// have unit length on the way back.
rr_quat rr_dual_part(rr_quat rotation, rr_vec3 translation);
rr_vec3 rr_dual_translation(rr_quat real, rr_quat dual);

// 16 numbers, column-major.
rr_affine rr_affine_load(const float *matrix);
void rr_affine_store(float *matrix, rr_affine m);
rr_affine rr_affine_compose(rr_vec3 translation, rr_quat rotation, rr_vec3 scale);
// Shear is lost, and a mirror becomes a negative x scale.
void rr_affine_decompose(rr_affine m, rr_vec3 *translation, rr_quat *rotation, rr_vec3 *scale);
rr_affine rr_affine_multiply(rr_affine a, rr_affine b);
rr_vec3 rr_affine_direction(rr_affine m, rr_vec3 v);
rr_vec3 rr_affine_point(rr_affine m, rr_vec3 v);
double rr_affine_determinant(rr_affine m);
// False, with the identity in `inverse`, when the matrix is singular or not finite.
bool rr_affine_invert(rr_affine m, rr_affine *inverse);

#endif
