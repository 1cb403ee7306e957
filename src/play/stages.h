// The stages of a sample, in order. Each marks in pose.dirty what the next must redo.
#ifndef RR_PLAY_STAGES_H
#define RR_PLAY_STAGES_H

#include "play/pose.h"

// Curves to sources. `time` is the file's.
void rr_begin_clip(const rr_scene *scene, rr_pose *pose, const rr_play_clip *clip);
void rr_play_bank(const rr_scene *scene, rr_pose *pose, const rr_bank *bank, double time);
void rr_play_tracks(const rr_scene *scene, rr_pose *pose, const rr_play_clip *clip, double time);
void rr_play_mixes(const rr_scene *scene, rr_pose *pose, const rr_play_clip *clip, double time);
void rr_play_duals(const rr_scene *scene, rr_pose *pose, const rr_play_clip *clip, double time);
void rr_play_formulas(const rr_scene *scene, rr_pose *pose);

// Sources to local transforms and matrices. `groups` lists exactly those that are dirty.
void rr_compute_locals(const rr_scene *scene, rr_pose *pose, const uint32_t *groups, uint32_t count);
// Local transforms to local matrices, for every node.
void rr_recompute_local_matrices(const rr_scene *scene, rr_pose *pose);

// Breaks cycles among the live nodes and puts them in order.
void rr_order_live_nodes(const rr_scene *scene, rr_pose *pose);
void rr_compute_all_worlds(const rr_scene *scene, rr_pose *pose);
// With `only_dirty`, skips nodes whose group is clean and whose parent did not move.
void rr_compute_live_worlds(const rr_scene *scene, rr_pose *pose, bool only_dirty);
void rr_compute_drawn(const rr_scene *scene, rr_pose *pose, bool only_live);
// Applies overrides to each slot's present base, for the dirty animated materials or for all.
void rr_resolve_materials(const rr_scene *scene, rr_pose *pose, bool all);

// Converts the value for its target, and marks the target dirty if that changes it.
void rr_store_value(rr_pose *pose, const rr_target *target, double value);
// What a float track gives at `time`, always blending, with the rest value for before it begins.
float rr_track_value(const rr_scene *scene, const rr_play_track *track, double time);

#endif
