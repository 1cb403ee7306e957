// The last stage: from a local pose to world matrices, and from each node's flags to what is drawn.
#ifndef RR_PLAY_HIERARCHY_H
#define RR_PLAY_HIERARCHY_H

#include "play/local_matrices.h"

// These need the local matrices, and differ in the nodes that they visit.
void rr_compute_all_worlds(const rr_scene *scene, rr_pose *pose);
// With `only_dirty`, skips nodes whose group is clean and whose parent did not move.
void rr_compute_live_worlds(const rr_scene *scene, rr_pose *pose, bool only_dirty);
// The nodes of the pose's scope.
void rr_compute_scope_worlds(const rr_scene *scene, rr_pose *pose);
// The nodes that pose.moved marks, and all below them. None before `first` is marked.
void rr_compute_moved_worlds(const rr_scene *scene, rr_pose *pose, uint32_t first);

// The world matrices of a node's ancestors alone, straight from the local pose.
void rr_compute_ancestor_worlds(const rr_scene *scene, rr_pose *pose, uint32_t node);
// The three world axes about which a node's local rotation turns: its parent's, unless it inherits scale in a special
// way.
const rr_f32x4 *rr_rotation_axes(const rr_scene *scene, const rr_pose *pose, uint32_t node);

// Breaks cycles among the live nodes and puts them in order.
void rr_order_live_nodes(const rr_scene *scene, rr_pose *pose);
void rr_compute_drawn(const rr_scene *scene, rr_pose *pose, bool only_live);

#endif
