#include "play/local_pose.h"

rr_transform rr_get_transform(const rr_transform4 *local, uint32_t node) {
  const float *lane = rr_lane_of(local, node);
  return (rr_transform){rr_lane_vec3(lane + RR_TRANSLATION_FLOAT), rr_lane_quat(lane + RR_ROTATION_FLOAT),
                        rr_lane_vec3(lane + RR_SCALE_FLOAT)};
}

void rr_set_transform(rr_transform4 *local, uint32_t node, const rr_transform *transform) {
  float *lane = rr_lane_of(local, node);
  rr_set_lane_vec3(lane + RR_TRANSLATION_FLOAT, transform->translation);
  rr_set_lane_quat(lane + RR_ROTATION_FLOAT, transform->rotation);
  rr_set_lane_vec3(lane + RR_SCALE_FLOAT, transform->scale);
}
