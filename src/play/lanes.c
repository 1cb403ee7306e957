#include "play/lanes.h"

#include "play/local_pose.h"

// For 0 to 1, within 2e-8: formula 4.4.46 of Abramowitz and Stegun's Handbook of Mathematical Functions.
RR_INLINE rr_f32x4 arc_cosine(rr_f32x4 x, rr_f32x4 one) {
  static const float coefficients[] = {-0.0012624911F, 0.0066700901F, -0.0170881256F, 0.0308918810F,
                                       -0.0501743046F, 0.0889789874F, -0.2145988016F, 1.5707963050F};
  rr_f32x4 sum = rr_splat(coefficients[0]);
  for (size_t i = 1; i < RR_COUNT_OF(coefficients); i++) sum = sum * x + rr_splat(coefficients[i]);
  return rr_sqrt4(one - x) * sum;
}

void rr_quat4_slerp(const rr_angle_constants *k, const rr_vec4x4 *a, const rr_vec4x4 *b, rr_f32x4 fraction,
                    rr_vec4x4 *result) {
  // The polynomials hold only between the ends.
  if (rr_any((rr_u32x4)(fraction < 0) | (rr_u32x4)(fraction > k->one))) {
    for (int lane = 0; lane < RR_LANES; lane++) {
      rr_quat from = rr_lane_quat((const float *)a + lane), to = rr_lane_quat((const float *)b + lane);
      rr_set_lane_quat((float *)result + lane, rr_quat_slerp(from, to, fraction[lane]));
    }
    return;
  }
  rr_f32x4 cosine = rr_quat4_dot(*a, *b), angle = arc_cosine(rr_min4(k->one, rr_abs4(cosine)), k->one);
  rr_vec4x4 near = rr_quat4_scale(*b, rr_xor4(k->one, rr_sign4(cosine)));
  *result = rr_quat4_normalize(rr_quat4_on_arc(k, *a, near, angle, fraction), k->one);
}
