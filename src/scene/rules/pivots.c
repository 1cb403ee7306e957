#include "scene/rules/pivots.h"

static rr_vec3 pivot(const float *pivots, int field) { return rr_vec3_load(pivots + (field - RR_NODE_PRE_ROTATION)); }

rr_folded_pivots rr_fold_pivots(const float *pivots, double radians_per_unit) {
  rr_folded_pivots folded;
  rr_vec3 rotation_pivot = pivot(pivots, RR_NODE_ROTATION_PIVOT), scaling_pivot = pivot(pivots, RR_NODE_SCALING_PIVOT);
  rr_quat post = rr_quat_from_euler(rr_scale(pivot(pivots, RR_NODE_POST_ROTATION), radians_per_unit), RR_ORDER_XYZ);
  rr_quat_store(folded.inverse_post_rotation, rr_quat_conjugate(post));
  rr_vec3_store(folded.offset, rr_add(pivot(pivots, RR_NODE_ROTATION_OFFSET), rotation_pivot));
  rr_vec3_store(folded.lever,
                rr_subtract(rr_add(pivot(pivots, RR_NODE_SCALING_OFFSET), scaling_pivot), rotation_pivot));
  rr_vec3_store(folded.scaling_pivot, scaling_pivot);
  return folded;
}
