#include "play/mix/crowd.h"

#include "play/mix/mix.h"
#include "play/read/query.h"

static void add_layer(const rr_crowd *crowd, uint32_t clip, double seconds, float weight) {
  if (weight > 0) rr_mix_add(crowd->scene, crowd->pose, rr_motion_play(crowd->motions[clip], seconds), weight, NULL);
}

void rr_crowd_sample(const rr_crowd *crowd) {
  const rr_scene *scene = crowd->scene;
  const rr_f32x4 *worlds = RR_AT(crowd->pose, rr_f32x4, scene->pose.worlds);
  rr_f32x4 *matrices = (rr_f32x4 *)crowd->skin_matrices;
  float *shape_weights = crowd->shape_weights;
  for (uint32_t i = 0; i < crowd->count; i++) {
    add_layer(crowd, crowd->clips[i], crowd->times[i], 1 - crowd->fades[i]);
    add_layer(crowd, crowd->next_clips[i], crowd->next_times[i], crowd->fades[i]);
    rr_mix_end(scene, crowd->pose);
    for (size_t j = 0, count = crowd->joint_count; j < count; j++, matrices += 4)
      rr_multiply_columns(matrices, worlds + (size_t)crowd->joint_nodes[j] * 4, crowd->inverse_binds + j * 16, 4, 1);
    for (uint32_t m = 0; m < crowd->mesh_count; m++)
      shape_weights += rr_pose_shape_weights(scene, crowd->pose, crowd->meshes[m], shape_weights);
  }
}
