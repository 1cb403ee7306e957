// Poses many instances of one figure in a single call, each with its own clips, times and fade.
#ifndef RR_PLAY_MIX_CROWD_H
#define RR_PLAY_MIX_CROWD_H

#include "play/mix/motion.h"

// It borrows all that it points at, and every index and number in it has been checked.
typedef struct {
  const rr_scene *scene;
  rr_pose *pose;  // With a scope that holds every motion's.
  rr_motion *const *motions;

  uint32_t joint_count;
  const uint32_t *joint_nodes;
  const float *inverse_binds;
  uint32_t mesh_count;
  const uint32_t *meshes;  // Those whose shape weights are wanted.

  // One each per instance. A fade of 0 is the first clip alone, and 1 the next alone.
  uint32_t count;
  const uint32_t *clips, *next_clips;
  const double *times, *next_times;
  const float *fades;

  float *skin_matrices, *shape_weights;
} rr_crowd;  // Shared with JS.

void rr_crowd_sample(const rr_crowd *crowd);

#endif
