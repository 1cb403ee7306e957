// A local pose is what the stages exchange: an rr_transform4 for each group of four nodes, and after them a weight for
// each morph. It holds no pointers, and takes scene->pose.local_pose.size bytes, aligned to 16.
#ifndef RR_PLAY_LOCAL_POSE_H
#define RR_PLAY_LOCAL_POSE_H

#include "scene/block.h"

typedef struct {
  rr_vec3 translation;
  rr_quat rotation;
  rr_vec3 scale;
} rr_transform;

static inline float *rr_morph_weights(const rr_scene *scene, const rr_transform4 *local) {
  return (float *)(local + scene->group_count);
}

// Where a node's numbers lie among the floats of a local pose, from the x of its translation on.
enum {
  RR_TRANSLATION_FLOAT = offsetof(rr_transform4, translation) / sizeof(float),
  RR_ROTATION_FLOAT = offsetof(rr_transform4, rotation) / sizeof(float),
  RR_SCALE_FLOAT = offsetof(rr_transform4, scale) / sizeof(float),
};

static inline float *rr_lane_of(const rr_transform4 *local, uint32_t node) {
  return (float *)(local + node / RR_LANES) + node % RR_LANES;
}

static inline rr_vec3 rr_lane_vec3(const float *x) { return (rr_vec3){x[0], x[RR_LANES], x[2 * (size_t)RR_LANES]}; }

static inline rr_quat rr_lane_quat(const float *x) {
  return (rr_quat){x[0], x[RR_LANES], x[2 * (size_t)RR_LANES], x[3 * (size_t)RR_LANES]};
}

static inline void rr_set_lane_vec3(float *x, rr_vec3 v) {
  x[0] = (float)v.x;
  x[RR_LANES] = (float)v.y;
  x[2 * (size_t)RR_LANES] = (float)v.z;
}

static inline void rr_set_lane_quat(float *x, rr_quat q) {
  rr_set_lane_vec3(x, (rr_vec3){q.x, q.y, q.z});
  x[3 * (size_t)RR_LANES] = (float)q.w;
}

rr_transform rr_get_transform(const rr_transform4 *local, uint32_t node);
void rr_set_transform(rr_transform4 *local, uint32_t node, const rr_transform *transform);

#endif
