#include "play/mix/motion.h"

RR_COLD void rr_motion_init(rr_motion *motion, rr_rig source, int32_t clip, rr_transform4 *reference) {
  *motion = (rr_motion){.source = source,
                        .clip = clip,
                        .first = -INFINITY,
                        .last = INFINITY,
                        .target = source,
                        .root.node = -1,
                        .reference = reference};
  rr_pose_init(source.scene, source.pose);
}

void rr_motion_trim(rr_motion *motion, double from, double to) {
  motion->start = motion->first = from;
  motion->last = to;
}

RR_COLD void rr_motion_set_target(rr_motion *motion, rr_rig target) {
  motion->target = target;
  rr_pose_init(target.scene, target.pose);
}

void rr_motion_set_transfer(rr_motion *motion, rr_transfer *transfer, void *plan, bool needs_worlds) {
  motion->transfer = transfer;
  motion->plan = plan;
  motion->transfer_needs_worlds = needs_worlds;
}

RR_INLINE void play_freely(rr_motion *motion, double seconds) {
  if (motion->clip < 0) return;
  rr_rig source = motion->source;
  double time = rr_motion_time(motion, seconds);
  if (motion->transfer_needs_worlds) {
    rr_pose_sample(source.scene, source.pose, (uint32_t)motion->clip, time);
  } else {
    rr_sample_local_pose(source.scene, source.pose, (uint32_t)motion->clip, time);
  }
  if (motion->transfer) motion->transfer(motion->plan, source, motion->target, time);
}

RR_COLD void rr_motion_hold_in_place(rr_motion *motion, const rr_root_motion *root) {
  play_freely(motion, 0);
  motion->root = *root;
  motion->root.start_time = motion->start;
  rr_root_motion_begin(&motion->root, motion->target);
}

RR_COLD void rr_motion_keep_sway(rr_motion *motion, double duration, double whole_turn) {
  rr_root_motion_put_back(&motion->root, motion->target);
  play_freely(motion, duration);
  rr_root_motion_make_steady(&motion->root, motion->target, duration, whole_turn);
}

const rr_pose *rr_motion_play(rr_motion *motion, double seconds) {
  bool is_held = motion->root.node >= 0;
  if (is_held) rr_root_motion_put_back(&motion->root, motion->target);
  play_freely(motion, seconds);
  if (is_held) rr_root_motion_take_out(&motion->root, motion->target, rr_motion_time(motion, seconds));
  return motion->target.pose;
}

const rr_transform4 *rr_motion_reference(rr_motion *motion) {
  const rr_scene *scene = motion->target.scene;
  if (!motion->has_reference)
    memcpy(motion->reference, rr_local_pose(scene, rr_motion_play(motion, 0)), scene->pose.local_pose.size);
  motion->has_reference = true;
  return motion->reference;
}
