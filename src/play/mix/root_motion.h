// Takes the travel, and perhaps the turning, of one node out of a local pose.
//
// What is taken out is a rigid motion of the whole figure: the clip is the held pose, turned by `turn` about the up
// axis through the world's origin, and then moved by `travel`.
#ifndef RR_PLAY_MIX_ROOT_MOTION_H
#define RR_PLAY_MIX_ROOT_MOTION_H

#include "play/pose.h"

typedef struct {
  double x, y, z, turn;
} rr_root_step;  // Shared with JS.

typedef struct {
  int32_t node;  // Or -1 for none.
  bool takes_rise, takes_turn, is_steady;
  rr_vec3 up;

  // The node in world space when the clip starts. Times here are those of the untrimmed clip.
  double start_time;
  rr_vec3 start_position;
  rr_quat start_rotation;
  // When steady: the node's own travel and turn over the whole clip.
  double duration, whole_turn;
  rr_vec3 whole_travel;

  rr_root_step taken;    // From the last pose.
  rr_transform4 before;  // The node's group as the clip gave it.
  // The inverse of the parent's axes, which seldom change.
  rr_f32x4 parent_axes[3];
  rr_affine to_parent;
} rr_root_motion;

// In these the rig holds the clip's local pose: at its start, at its end, and at `seconds`.
void rr_root_motion_begin(rr_root_motion *root, rr_rig rig);
// From now on, only an even share of the whole travel and turn is taken out, which leaves the sway in. `whole_turn`
// counts whole turns too.
void rr_root_motion_make_steady(rr_root_motion *root, rr_rig rig, double duration, double whole_turn);
void rr_root_motion_take_out(rr_root_motion *root, rr_rig rig, double seconds);
// Undoes that, since a sample rewrites only what has changed.
void rr_root_motion_put_back(const rr_root_motion *root, rr_rig rig);

#endif
