// The box round some points.
#ifndef RR_SCENE_RULES_BOUNDS_H
#define RR_SCENE_RULES_BOUNDS_H

#include "base/simd.h"

// Writes the least and then the greatest x, y and z among the finite numbers. False if an axis has none.
bool rr_bound_points(const float *points, size_t count, float bounds[6]);

#endif
