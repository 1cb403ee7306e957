// The exports that set motions up, and mix, bake and crowd them. Like those of a pose, none of them allocates.
#include "play/mix/bake.h"
#include "play/mix/crowd.h"
#include "play/mix/mix.h"
#include "play/mix/scope.h"
#include "wasm/export.h"

RR_EXPORT(void, motionInit)
(rr_motion *motion, const rr_scene *scene, rr_pose *pose, int32_t clip, rr_transform4 *reference) {
  rr_motion_init(motion, (rr_rig){scene, pose}, clip, reference);
}

RR_EXPORT(void, motionTrim)(rr_motion *motion, double from, double to) { rr_motion_trim(motion, from, to); }

RR_EXPORT(void, motionSetTarget)(rr_motion *motion, const rr_scene *scene, rr_pose *pose) {
  rr_motion_set_target(motion, (rr_rig){scene, pose});
}

RR_EXPORT(void, motionHoldInPlace)
(rr_motion *motion, int32_t node, double up_x, double up_y, double up_z, bool takes_rise, bool takes_turn) {
  rr_motion_hold_in_place(
      motion,
      &(rr_root_motion){.node = node, .takes_rise = takes_rise, .takes_turn = takes_turn, .up = {up_x, up_y, up_z}});
}

RR_EXPORT(void, motionKeepSway)(rr_motion *motion, double duration, double whole_turn) {
  rr_motion_keep_sway(motion, duration, whole_turn);
}
RR_EXPORT(const rr_pose *, motionPlay)(rr_motion *motion, double seconds) { return rr_motion_play(motion, seconds); }
RR_EXPORT(const rr_transform4 *, motionReference)(rr_motion *motion) { return rr_motion_reference(motion); }

RR_EXPORT(const rr_root_step *, motionRootStep)(rr_motion *motion, double seconds) {
  rr_motion_play(motion, seconds);
  return &motion->root.taken;
}

RR_EXPORT(void, ownScope)(const rr_scene *scene, uint8_t *nodes) { rr_own_scope(scene, nodes); }
RR_EXPORT(void, poseSetScope)(const rr_scene *scene, rr_pose *pose, uint8_t *nodes) {
  rr_set_scope(scene, pose, nodes);
}

// Plays the motion and adds it, which spares a crossing.
RR_EXPORT(void, mixMotion)
(const rr_scene *scene, rr_pose *pose, rr_motion *motion, double seconds, float weight, const float *mask) {
  rr_mix_add(scene, pose, rr_motion_play(motion, seconds), weight, mask);
}

RR_EXPORT(void, mixLayer)(const rr_scene *scene, rr_pose *pose, const rr_pose *layer, float weight, const float *mask) {
  rr_mix_add(scene, pose, layer, weight, mask);
}

RR_EXPORT(void, mixChange)
(const rr_scene *scene, rr_pose *pose, const rr_pose *layer, const rr_transform4 *reference, float weight,
 const float *mask) {
  rr_mix_add_change(scene, pose, rr_local_pose(scene, layer), reference, weight, mask);
}

RR_EXPORT(void, mixEnd)(const rr_scene *scene, rr_pose *pose) { rr_mix_end(scene, pose); }

RR_EXPORT(void, crowdSample)(const rr_crowd *crowd) { rr_crowd_sample(crowd); }
RR_EXPORT(size_t, bakeScratchSize)(const rr_scene *scene, uint32_t clip) { return rr_bake_scratch_size(scene, clip); }
RR_EXPORT(void, bake)(const rr_bake_job *job) { rr_bake(job); }
