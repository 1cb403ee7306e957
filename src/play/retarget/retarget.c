// Reads the source's body as anatomical rotations, builds the character's from them, and writes its nodes.
#include "base/math.h"
#include "play/retarget/body.h"

static const float degree = (float)RR_RADIANS_PER_DEGREE;

static void read_source(const rr_body *body, rr_f32x4 *rotations) {
  const rr_retarget_plan *plan = body->plan;
  const rr_reading *readings = RR_PLAN_ITEMS(plan, rr_reading, readings);
  for (uint32_t i = 0; i < plan->readings.count; i++) {
    const rr_reading *reading = &readings[i];
    rr_f32x4 world = rr_q_multiply(rr_q_of_matrix(body->source_worlds + (ptrdiff_t)reading->node * 16), reading->frame);
    if (reading->from != reading->to) {
      rr_f32x4 line = rr_source_origin(body, reading->to) - rr_source_origin(body, reading->from);
      world = rr_q_multiply(rr_q_swing(rr_q_rotate(world, reading->axis), rr_v_unit(line)), world);
    }
    rotations[i] = rr_q_multiply(plan->source_turn, world);
  }
}

static void turn_bones(rr_body *body, const rr_f32x4 *readings) {
  const rr_bone *bones = RR_PLAN_ITEMS(body->plan, rr_bone, bones);
  body->rotations[RR_BONE_GROUND] = body->rotations[RR_BONE_TRAVEL] = (rr_f32x4){0, 0, 0, 1};
  for (uint32_t i = 0; i < body->plan->bones.count; i++) {
    const rr_bone *bone = &bones[i];
    rr_f32x4 rotation = readings[bone->reading];
    if (bone->blend > 0) rotation = rr_q_blend(rotation, readings[bone->next_reading], bone->blend);
    body->rotations[RR_BONE_HIPS + i] = rotation;
  }
}

static rr_f32x4 roll_about(rr_f32x4 axis, float radians) {
  return axis * sinf(radians / 2) + (rr_f32x4){0, 0, 0, cosf(radians / 2)};
}

// A knee or an elbow bends one way. Where a source bends it sideways by more than `slack`, as solvers and hand-made
// keys do, the upper bone rolls to face the bend. No joint moves.
static void face_the_bend(rr_body *body, uint32_t upper, rr_f32x4 axis, rr_f32x4 natural, float slack) {
  rr_f32x4 joint = rr_q_multiply(rr_q_inverse(body->rotations[upper]), body->rotations[upper + 1]);
  rr_f32x4 bend = rr_v_across(rr_q_rotate(joint, axis), axis);
  float along = rr_v_dot(bend, natural), aside = rr_v_dot(bend, rr_v_cross(axis, natural));
  // A limb that is within 20 degrees of straight shows no plane, and one past 40 shows it well.
  float clarity = rr_ease(rr_v_length(bend), 0.34f, 0.64f);
  // The tangent of an angle is more than the angle, so this passes only what is within the slack.
  if (clarity == 0 || fabsf(aside) < along * slack) return;
  float angle = atan2f(aside, along), excess = fmaxf(fabsf(angle) - slack, 0);
  // A joint that is bent right backwards could roll either way, so it is left as it is.
  excess *= clarity * rr_ease(fabsf(angle), 180 * degree, 130 * degree);
  body->rotations[upper] = rr_q_multiply(body->rotations[upper], roll_about(axis, copysignf(excess, angle)));
}

static void mend_hinges(rr_body *body) {
  const rr_f32x4 left = {1, 0, 0, 0}, down = {0, -1, 0, 0}, front = {0, 0, 1, 0};
  for (int side = 0; side < 2; side++) {
    // Rigs agree on where a kneecap is to within a few degrees, and less well on an elbow.
    face_the_bend(body, RR_PLAN_ITEMS(body->plan, rr_leg, legs)[side].thigh, down, -front, 25 * degree);
    face_the_bend(body, RR_PLAN_ITEMS(body->plan, rr_arm, arms)[side].upper_arm, side ? -left : left, front,
                  35 * degree);
  }
}

static void place_bones(rr_body *body) {
  const rr_retarget_plan *plan = body->plan;
  rr_f32x4 thighs = rr_source_position(body, plan->source_thighs[0]) + rr_source_position(body, plan->source_thighs[1]);
  body->positions[RR_BONE_HIPS] = thighs * (rr_f32x4){0.5f, 0.5f * plan->height_scale, 0.5f, 0};
  body->positions[RR_BONE_TRAVEL] = rr_v_level(body->positions[RR_BONE_HIPS]);
  body->positions[RR_BONE_GROUND] = rr_splat(0);
  for (uint32_t i = 1; i < plan->bones.count; i++) rr_body_attach(body, RR_BONE_HIPS + i);
}

static void spread_twists(rr_body *body) {
  const rr_twist *twists = RR_PLAN_ITEMS(body->plan, rr_twist, twists);
  const rr_f32x4 none = {0, 0, 0, 1};
  for (uint32_t i = 0, bone = RR_BONE_HIPS + body->plan->bones.count; i < body->plan->twists.count; i++, bone++) {
    const rr_twist *twist = &twists[i];
    rr_f32x4 untwisted = rr_q_multiply(body->rotations[twist->outer], twist->neutral);
    rr_f32x4 joint = rr_q_multiply(rr_q_inverse(untwisted), body->rotations[twist->inner]);
    // What is left of a rotation without its swing is its part along the axis.
    rr_f32x4 whole = rr_v_unit(twist->axis * rr_v_dots(joint, twist->axis) + joint * none);
    rr_f32x4 roll = rr_q_blend(none, twist->share < 0 ? rr_q_inverse(whole) : whole, fabsf(twist->share));
    body->rotations[bone] = rr_q_multiply(body->rotations[twist->base], roll);
    body->positions[bone] = body->positions[twist->base];
  }
}

RR_INLINE void set_lane(float *lane, size_t count, rr_f32x4 numbers) {
  lane[0] = numbers[0];
  lane[RR_LANES] = numbers[1];
  lane[2 * (size_t)RR_LANES] = numbers[2];
  if (count == 4) lane[3 * (size_t)RR_LANES] = numbers[3];
}

static void write_nodes(const rr_body *body, rr_transform4 *local) {
  const rr_follower *followers = RR_PLAN_ITEMS(body->plan, rr_follower, followers);
  for (uint32_t i = 0; i < body->plan->followers.count; i++) {
    const rr_follower *follower = &followers[i];
    rr_f32x4 rotation = body->rotations[follower->bone];
    rr_f32x4 to_parent = rr_q_multiply(follower->before, rr_q_inverse(body->rotations[follower->carrier]));
    float *lane = rr_lane_of(local, follower->node);
    set_lane(lane + RR_ROTATION_FLOAT, 4, rr_q_multiply(to_parent, rr_q_multiply(rotation, follower->after)));
    if (follower->scale == 0) continue;
    rr_f32x4 place = body->positions[follower->bone] - body->positions[follower->carrier];
    place = rr_q_rotate(to_parent, place + rr_q_rotate(rotation, follower->offset));
    set_lane(lane + RR_TRANSLATION_FLOAT, 3, follower->origin + place * follower->scale);
  }
}

void rr_retarget(void *plan, rr_rig source, rr_rig target, double seconds) {
  rr_body body;
  rr_f32x4 readings[RR_MOST_BONES];
  body.plan = plan;
  body.source_worlds = rr_world(source.scene, source.pose, 0);
  read_source(&body, readings);
  turn_bones(&body, readings);
  mend_hinges(&body);
  place_bones(&body);
  if (body.plan->plants_feet) rr_plant_feet(&body, (float)seconds);
  spread_twists(&body);
  write_nodes(&body, rr_local_pose(target.scene, target.pose));
  rr_follow_links(plan, source, target, seconds);
}
