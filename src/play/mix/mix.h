// Mixes any number of layers into a pose that has a scope: ordinary ones first, then additive ones, then rr_mix_end().
//
// Of `layer`, only the local pose, the switches and the fixtures are read, so a copy of the bytes before
// scene->pose.curve_values will do. A mask is NULL, or has a weight per node, padded with zeros to whole groups and
// aligned to 16.
#ifndef RR_PLAY_MIX_MIX_H
#define RR_PLAY_MIX_MIX_H

#include "play/pose.h"

// Each node's weights, which are not negative, are normalised; below a sum of 1 the rest pose fills in. Rotations are
// summed by weight and normalised. What cannot be mixed comes from the heaviest layer, or the first of equals.
void rr_mix_add(const rr_scene *scene, rr_pose *pose, const rr_pose *layer, float weight, const float *mask);
// Adds the change from `reference` to `local`, in each node's own axes.
void rr_mix_add_change(const rr_scene *scene, rr_pose *pose, const rr_transform4 *local, const rr_transform4 *reference,
                       float weight, const float *mask);
// Computes the pose's results, and leaves it ready for the next mix.
void rr_mix_end(const rr_scene *scene, rr_pose *pose);

// A mesh's morphs follow the mask of the first node that draws it.
static inline float rr_mesh_mask(const rr_mesh_info *mesh, const float *mask) {
  return mask && mesh->first_node >= 0 ? mask[mesh->first_node] : 1;
}

#endif
