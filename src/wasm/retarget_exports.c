// The exports behind scene.bindClip() and scene.retarget(). Each gives a motion a plan that JS has prepared.
#include "play/retarget/retarget.h"
#include "wasm/export.h"

RR_EXPORT(void, motionBind)(rr_motion *motion, void *plan) {
  rr_motion_set_transfer(motion, rr_follow_links, plan, false);
}

RR_EXPORT(void, motionRetarget)(rr_motion *motion, void *plan) {
  rr_motion_set_transfer(motion, rr_retarget, plan, true);
}
