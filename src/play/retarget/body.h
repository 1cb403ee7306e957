// The character's body at one moment, as the steps of retargeting pass it on. plan.h explains its space.
#ifndef RR_PLAY_RETARGET_BODY_H
#define RR_PLAY_RETARGET_BODY_H

#include "play/retarget/plan.h"
#include "play/retarget/retarget.h"
#include "play/retarget/vector.h"

typedef struct {
  const rr_retarget_plan *plan;
  const float *source_worlds;
  rr_f32x4 rotations[RR_MOST_BONES], positions[RR_MOST_BONES];
} rr_body;

RR_INLINE const rr_bone *rr_body_bone(const rr_body *body, uint32_t bone) {
  return RR_PLAN_ITEMS(body->plan, rr_bone, bones) + (bone - RR_BONE_HIPS);
}

// Puts a bone where its parent now carries it.
RR_INLINE void rr_body_attach(rr_body *body, uint32_t bone) {
  const rr_bone *item = rr_body_bone(body, bone);
  body->positions[bone] = body->positions[item->parent] + rr_q_rotate(body->rotations[item->parent], item->offset);
}

// In the source's world. Its last lane is 1.
RR_INLINE rr_f32x4 rr_source_origin(const rr_body *body, int32_t node) {
  return rr_load4(body->source_worlds + (ptrdiff_t)node * 16 + 12);
}

// In body space.
RR_INLINE rr_f32x4 rr_source_position(const rr_body *body, int32_t node) {
  const rr_retarget_plan *plan = body->plan;
  rr_f32x4 from_origin = (rr_source_origin(body, node) - plan->source_origin) * (rr_f32x4){1, 1, 1, 0};
  return (plan->source_turn[3] == 1 ? from_origin : rr_q_rotate(plan->source_turn, from_origin)) * plan->source_scale;
}

// Gives the anatomical rotation of each of the plan's readings.
void rr_read_source(const rr_body *body, rr_f32x4 *rotations);
// Raises or lowers the body and bends its legs, so that it meets the floor as the source does.
void rr_plant_feet(rr_body *body, float seconds);

#endif
