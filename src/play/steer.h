// Places and turns single nodes in world space, in a pose whose results are up to date. Each edit recomputes only the
// nodes below it. A node under a parent that is scaled to nothing cannot be steered, and stays as it is.
#ifndef RR_PLAY_STEER_H
#define RR_PLAY_STEER_H

#include "play/pose.h"

// As rr_affine_decompose() takes the world matrix apart, with w not below 0.
rr_quat rr_world_rotation(const rr_scene *scene, const rr_pose *pose, uint32_t node);
void rr_set_world_position(const rr_scene *scene, rr_pose *pose, uint32_t node, rr_vec3 position);
void rr_set_world_rotation(const rr_scene *scene, rr_pose *pose, uint32_t node, rr_quat rotation);

// Turns the node the shortest way until its own `axis` points at `target`, but by no more than `most_radians`. `weight`
// is the share of that turn which is made.
void rr_aim(const rr_scene *scene, rr_pose *pose, uint32_t node, rr_vec3 axis, rr_vec3 target, double weight,
            double most_radians);

// Two-bone IK: turns the parent and the grandparent of `end`, which has both. The middle joint bends towards `pole`, or
// with NULL stays in the plane that it bends in now. `weight` blends both joints' rotations from what they were.
void rr_reach(const rr_scene *scene, rr_pose *pose, uint32_t end, rr_vec3 target, const rr_vec3 *pole, double weight);

// The inverse of rr_rotation_axes(). False if there is none.
bool rr_world_to_rotation_axes(const rr_scene *scene, const rr_pose *pose, uint32_t node, rr_affine *inverse);
rr_quat rr_turn_about(rr_vec3 unit_axis, double radians);

#endif
