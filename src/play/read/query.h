// What hosts ask of a pose beyond its arrays. Nodes and meshes are in range.
#ifndef RR_PLAY_READ_QUERY_H
#define RR_PLAY_READ_QUERY_H

#include "play/pose.h"

// Mesh space to world space, 16 floats aligned to 16 for each joint of the mesh, or one matrix if it has no skin.
void rr_pose_palette(const rr_scene *scene, const rr_pose *pose, uint32_t node, uint32_t mesh, float *matrices);
// Writes a factor for each shape of each of the mesh's morphs, and gives their number.
uint32_t rr_pose_shape_weights(const rr_scene *scene, const rr_pose *pose, uint32_t mesh, float *weights);

// Writes three angles in radians and gives their order.
rr_order rr_pose_euler(const rr_scene *scene, const rr_pose *pose, uint32_t node, float *radians);
// Writes a world position, direction and up vector for a light or, counting on from the lights, a camera; gives its
// node.
int32_t rr_pose_placement(const rr_scene *scene, const rr_pose *pose, uint32_t index, float *vectors);
// The box round one node's mesh or, for node -1, round the drawn ones. Meshes with a skin or morphs are left out, as
// only deforming them tells. False if nothing is left.
bool rr_pose_rigid_bounds(const rr_scene *scene, const rr_pose *pose, int32_t node, float *bounds);

#endif
