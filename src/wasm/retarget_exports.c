// The exports behind scene.bindClip() and scene.retarget(). Each gives a motion a plan that JS has prepared.
#include "play/retarget/retarget.h"
#include "wasm/export.h"

RR_EXPORT(void, motionBind)(rr_motion *motion, void *plan) {
  rr_motion_set_transfer(motion, rr_follow_links, plan, false);
}

RR_EXPORT(void, motionRetarget)(rr_motion *motion, void *plan) {
  rr_motion_set_transfer(motion, rr_retarget, plan, true);
}

// The x of the rotation that a node has when its angles are zero, which Maya calls its joint orient. The y, z and w
// follow, RR_LANES floats apart.
RR_EXPORT(const float *, nodeJointOrient)(const rr_scene *scene, uint32_t node) {
  const rr_group_form *form = RR_AT(scene, rr_group_form, RR_AT(scene, uint32_t, scene->group_forms)[node / RR_LANES]);
  return (const float *)&form->pre_rotation + node % RR_LANES;
}
