#include "base/math.h"

#include "check.h"

static double random_between(uint64_t *state, double low, double high) {
  return low + (high - low) * (double)(next_random(state) >> 11) * 0x1p-53;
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
  test_euler_angles_come_back();
  return failure_count > 0;
}
