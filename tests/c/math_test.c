// The C library's functions are the independent source of expected values.
#include "base/math.h"

#include "check.h"

static double random_between(uint64_t *state, double low, double high) {
  return low + (high - low) * (double)(next_random(state) >> 11) * 0x1p-53;
}

static void test_elementary_functions(void) {
  uint64_t state = 1;
  for (int i = 0; i < 100000; i++) {
    double angle = random_between(&state, -1, 1) * (i % 2 ? 7 : 1e6);
    CHECK(fabs(rr_sin(angle) - sin(angle)) < 1e-14 && fabs(rr_cos(angle) - cos(angle)) < 1e-14, "%a", angle);
    double y = random_between(&state, -1, 1) * (i % 3 ? 1 : 1e-9), x = random_between(&state, -1, 1);
    CHECK(fabs(rr_atan2(y, x) / atan2(y, x) - 1) < 1e-14, "%a over %a", y, x);
    double value = exp(random_between(&state, -30, 30)), exponent = random_between(&state, 0, 1);
    CHECK(fabs(rr_log(value) - log(value)) < 1e-9, "%a", value);
    CHECK(fabs(rr_power(value, exponent) / pow(value, exponent) - 1) < 1e-9, "%a to the %a", value, exponent);
  }
  CHECK(rr_power(3, 1) == 3 && rr_power(9, 0.5) == 3 && rr_power(0, 0.5) == 0, "exact powers");
  CHECK(rr_atan2(0, 0) == 0 && rr_atan2(0, -2) == RR_PI && rr_atan2(-2, 0) == -RR_PI / 2, "angles on the axes");
  CHECK(rr_atan2(INFINITY, 1) == RR_PI / 2 && isnan(rr_atan2(NAN, 1)) && isnan(rr_atan2(1, NAN)), "extreme slopes");
  CHECK(fabs(rr_sin(1e300)) <= 1 && isnan(rr_sin(NAN)), "extreme angles");
}

static void test_euler_angles_come_back(void) {
  uint64_t state = 2;
  for (int i = 0; i < 6000; i++) {
    rr_order order = (rr_order)(i % 6);
    // Whole right angles reach the poles, where the angles are not unique but the rotation is.
    double angles[3];
    for (int k = 0; k < 3; k++) {
      angles[k] =
          next_random(&state) % 3 == 0 ? (double)(next_random(&state) % 4) * RR_PI / 2 : random_between(&state, -4, 4);
    }
    rr_quat q = rr_quat_from_euler((rr_vec3){angles[0], angles[1], angles[2]}, order);
    CHECK(fabs(rr_quat_dot(q, rr_quat_from_euler(rr_quat_to_euler(q, order), order))) > 1 - 1e-9, "order %d", order);
  }
}

int main(void) {
  test_elementary_functions();
  test_euler_angles_come_back();
  return failure_count > 0;
}
