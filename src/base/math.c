#include "base/math.h"

rr_vec3 rr_normalize(rr_vec3 v, rr_vec3 fallback) {
  double length = rr_length(v);
  return length > 0 && isfinite(length) ? rr_scale(v, 1 / length) : fallback;
}

rr_vec3 rr_perpendicular(rr_vec3 unit) {
  rr_vec3 other = fabs(unit.x) < 0.9 ? (rr_vec3){1, 0, 0} : (rr_vec3){0, 1, 0};
  return rr_normalize(rr_subtract(other, rr_scale(unit, rr_dot(unit, other))), other);
}

rr_quat rr_quat_multiply(rr_quat a, rr_quat b) {
  return (rr_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                   a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

rr_quat rr_quat_normalize(rr_quat q) {
  double length = sqrt(rr_quat_dot(q, q));
  if (!(length > 0)) return RR_QUAT_IDENTITY;
  double k = 1 / length;
  return (rr_quat){q.x * k, q.y * k, q.z * k, q.w * k};
}

rr_vec3 rr_quat_rotate(rr_quat q, rr_vec3 v) {
  rr_vec3 axis = {q.x, q.y, q.z};
  rr_vec3 twice = rr_scale(rr_cross(axis, v), 2);
  return rr_add(rr_add(v, rr_scale(twice, q.w)), rr_cross(axis, twice));
}

rr_quat rr_quat_slerp(rr_quat a, rr_quat b, double fraction) {
  double cosine = rr_quat_dot(a, b), sign = cosine < 0 ? -1 : 1;
  double from = 1 - fraction, to = fraction;
  if (fabs(cosine) < 1 - 1e-9) {
    double angle = atan2(sqrt(1 - cosine * cosine), fabs(cosine));
    from = sin(from * angle);
    to = sin(to * angle);
  }
  return rr_quat_normalize(rr_quat_sum(a, from, b, to * sign));
}

const int8_t *rr_order_signs(rr_order order) {
  static const int8_t signs[][4] = {{-1, 1, -1, 1}, {1, 1, -1, -1}, {-1, -1, 1, 1}, {-1, 1, 1, -1},
                                    {1, -1, -1, 1}, {1, -1, 1, -1}, {-1, 1, -1, 1}};
  return signs[order];
}

rr_quat rr_quat_from_euler(rr_vec3 radians, rr_order order) {
  if (order == RR_ORDER_NONE) return RR_QUAT_IDENTITY;
  double sx = sin(radians.x / 2), sy = sin(radians.y / 2), sz = sin(radians.z / 2);
  double cx = cos(radians.x / 2), cy = cos(radians.y / 2), cz = cos(radians.z / 2);
  const int8_t *sign = rr_order_signs(order);
  return (rr_quat){sx * cy * cz + sign[0] * cx * sy * sz, cx * sy * cz + sign[1] * sx * cy * sz,
                   cx * cy * sz + sign[2] * sx * sy * cz, cx * cy * cz + sign[3] * sx * sy * sz};
}

rr_vec3 rr_quat_to_euler(rr_quat q, rr_order order) {
  static const uint8_t axes[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}, {0, 1, 2}};
  int i = axes[order][0], j = axes[order][1], k = axes[order][2];
  double even = j == (i + 1) % 3 ? 1 : -1;
  rr_affine r = rr_affine_compose((rr_vec3){0, 0, 0}, rr_quat_normalize(q), (rr_vec3){1, 1, 1});
  const double m[3][3] = {{r.x.x, r.y.x, r.z.x}, {r.x.y, r.y.y, r.z.y}, {r.x.z, r.y.z, r.z.z}};
  double angles[3] = {0, 0, 0};
  angles[j] = atan2(-even * m[k][i], sqrt(m[k][j] * m[k][j] + m[k][k] * m[k][k]));
  if (fabs(m[k][i]) < 0.999999999) {
    angles[i] = atan2(even * m[k][j], m[k][k]);
    angles[k] = atan2(even * m[j][i], m[i][i]);
  } else {
    // The first and last axes coincide, so the last takes the whole turn.
    angles[k] = atan2(-even * m[i][j], m[j][j]);
  }
  return (rr_vec3){angles[0], angles[1], angles[2]};
}

rr_quat rr_dual_part(rr_quat rotation, rr_vec3 translation) {
  return rr_quat_multiply((rr_quat){translation.x / 2, translation.y / 2, translation.z / 2, 0}, rotation);
}

rr_vec3 rr_dual_translation(rr_quat real, rr_quat dual) {
  rr_quat product = rr_quat_multiply(dual, rr_quat_conjugate(real));
  double norm = rr_quat_dot(real, real);
  return rr_scale((rr_vec3){product.x, product.y, product.z}, norm > 0 ? 2 / norm : 0);
}

rr_affine rr_affine_load(const float *matrix) {
  return (rr_affine){rr_vec3_load(matrix), rr_vec3_load(matrix + 4), rr_vec3_load(matrix + 8),
                     rr_vec3_load(matrix + 12)};
}

void rr_affine_store(float *matrix, rr_affine m) {
  rr_vec3_store(matrix, m.x);
  rr_vec3_store(matrix + 4, m.y);
  rr_vec3_store(matrix + 8, m.z);
  rr_vec3_store(matrix + 12, m.origin);
  matrix[3] = matrix[7] = matrix[11] = 0;
  matrix[15] = 1;
}

rr_affine rr_affine_compose(rr_vec3 translation, rr_quat rotation, rr_vec3 scale) {
  double x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
  return (rr_affine){rr_scale((rr_vec3){1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)}, scale.x),
                     rr_scale((rr_vec3){2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)}, scale.y),
                     rr_scale((rr_vec3){2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}, scale.z),
                     translation};
}

// Starts from the largest component, which is the well-conditioned one.
static rr_quat quat_from_axes(rr_vec3 x, rr_vec3 y, rr_vec3 z) {
  rr_quat q;
  if (x.x + y.y + z.z > 0) {
    q = (rr_quat){y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z};
  } else if (x.x > y.y && x.x > z.z) {
    q = (rr_quat){1 + x.x - y.y - z.z, y.x + x.y, z.x + x.z, y.z - z.y};
  } else if (y.y > z.z) {
    q = (rr_quat){y.x + x.y, 1 + y.y - x.x - z.z, z.y + y.z, z.x - x.z};
  } else {
    q = (rr_quat){z.x + x.z, z.y + y.z, 1 + z.z - x.x - y.y, x.y - y.x};
  }
  return rr_quat_normalize(q);
}

void rr_affine_decompose(rr_affine m, rr_vec3 *translation, rr_quat *rotation, rr_vec3 *scale) {
  *translation = m.origin;
  *scale = (rr_vec3){rr_length(m.x), rr_length(m.y), rr_length(m.z)};
  if (rr_affine_determinant(m) < 0) scale->x = -scale->x;
  // A collapsed axis is rebuilt from the other two.
  rr_vec3 x = scale->x != 0 ? rr_scale(m.x, 1 / scale->x) : rr_normalize(rr_cross(m.y, m.z), (rr_vec3){1, 0, 0});
  rr_vec3 y = scale->y != 0 ? rr_scale(m.y, 1 / scale->y) : rr_normalize(rr_cross(m.z, x), rr_perpendicular(x));
  rr_vec3 z = scale->z != 0 ? rr_scale(m.z, 1 / scale->z) : rr_cross(x, y);
  *rotation = quat_from_axes(x, y, z);
}

rr_vec3 rr_affine_direction(rr_affine m, rr_vec3 v) {
  return rr_add(rr_add(rr_scale(m.x, v.x), rr_scale(m.y, v.y)), rr_scale(m.z, v.z));
}

rr_vec3 rr_affine_point(rr_affine m, rr_vec3 v) { return rr_add(rr_affine_direction(m, v), m.origin); }

rr_affine rr_affine_multiply(rr_affine a, rr_affine b) {
  return (rr_affine){rr_affine_direction(a, b.x), rr_affine_direction(a, b.y), rr_affine_direction(a, b.z),
                     rr_affine_point(a, b.origin)};
}

double rr_affine_determinant(rr_affine m) { return rr_dot(m.x, rr_cross(m.y, m.z)); }

bool rr_affine_invert(rr_affine m, rr_affine *inverse) {
  double determinant = rr_affine_determinant(m);
  *inverse = RR_AFFINE_IDENTITY;
  // Relative to the axes' lengths, so that a small scale is not taken for a flat one.
  double volume = rr_length(m.x) * rr_length(m.y) * rr_length(m.z);
  if (!(fabs(determinant) > 1e-12 * volume) || !isfinite(volume + rr_length(m.origin))) return false;
  rr_vec3 a = rr_scale(rr_cross(m.y, m.z), 1 / determinant), b = rr_scale(rr_cross(m.z, m.x), 1 / determinant);
  rr_vec3 c = rr_scale(rr_cross(m.x, m.y), 1 / determinant);
  *inverse = (rr_affine){{a.x, b.x, c.x},
                         {a.y, b.y, c.y},
                         {a.z, b.z, c.z},
                         {-rr_dot(a, m.origin), -rr_dot(b, m.origin), -rr_dot(c, m.origin)}};
  return true;
}
