#include "scene/rules/bounds.h"

bool rr_bound_points(const float *points, size_t count, float bounds[6]) {
  rr_f32x4 low = rr_splat(INFINITY), high = rr_splat(-INFINITY);
  for (size_t i = 0; i < count; i++) {
    const float *at = points + i * 3;
    rr_f32x4 point = i + 1 < count ? rr_load4(at) : (rr_f32x4){at[0], at[1], at[2], 0};
    // An infinity becomes NaN, which no comparison picks.
    point += point * 0;
    low = rr_min4(low, point);
    high = rr_max4(high, point);
  }
  for (int axis = 0; axis < 3; axis++) {
    bounds[axis] = low[axis];
    bounds[3 + axis] = high[axis];
  }
  return low[0] <= high[0] && low[1] <= high[1] && low[2] <= high[2];
}
