// A motion is a clip with the stages that make it ready to mix: it is trimmed, sampled, carried over from another
// scene, and held in place, in that order. It plays in poses of its own, and borrows all that it points at.
#ifndef RR_PLAY_MIX_MOTION_H
#define RR_PLAY_MIX_MOTION_H

#include "play/mix/root_motion.h"

// Carries a local pose over to another scene. `source` holds its clip at `seconds`. `target` starts at rest and keeps
// what was written last time, so a transfer writes the same nodes, morphs and flags every time. `plan` is the motion's
// own.
typedef void rr_transfer(void *plan, rr_rig source, rr_rig target, double seconds);

typedef struct {
  rr_rig source;
  int32_t clip;  // -1 stays at rest.
  // The part of the clip that plays. Unless it is trimmed, it is all of time.
  double start, first, last;

  rr_rig target;  // The source, unless there is a transfer.
  rr_transfer *transfer;
  void *plan;
  bool transfer_needs_worlds;

  rr_root_motion root;
  // The local pose at time 0, from which an additive layer's change is measured.
  rr_transform4 *reference;
  bool has_reference;
} rr_motion;  // Shared with JS.

// These set a motion up, in this order, and all but the first are optional. They make poses of any storage. `reference`
// is room for a local pose of the target.
void rr_motion_init(rr_motion *motion, rr_rig source, int32_t clip, rr_transform4 *reference);
void rr_motion_trim(rr_motion *motion, double from, double to);
void rr_motion_set_target(rr_motion *motion, rr_rig target);
void rr_motion_set_transfer(rr_motion *motion, rr_transfer *transfer, void *plan, bool needs_worlds);
// `root` has its node, up axis and what it takes. The part that plays by then is the one that is held, and it may be
// trimmed again afterwards.
void rr_motion_hold_in_place(rr_motion *motion, const rr_root_motion *root);
void rr_motion_keep_sway(rr_motion *motion, double duration, double whole_turn);

// The time in the untrimmed clip.
static inline double rr_motion_time(const rr_motion *motion, double seconds) {
  return RR_MAX(motion->first, RR_MIN(motion->start + seconds, motion->last));
}

// Gives a pose that holds the local pose, the switches and the fixtures, until the motion plays again.
const rr_pose *rr_motion_play(rr_motion *motion, double seconds);
// The first call plays the motion.
const rr_transform4 *rr_motion_reference(rr_motion *motion);

#endif
