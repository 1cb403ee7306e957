// Reads the source's body as anatomical rotations, builds the character's from them, and writes its nodes.
#include "base/math.h"
#include "play/retarget/body.h"
#include "play/retarget/groups.h"

static const float degree = (float)RR_RADIANS_PER_DEGREE;

// Sines. A limb that is within 20 degrees of straight shows no plane, and one past 40 shows it well.
static const float nearly_straight = 0.34f, well_bent = 0.64f;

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

static rr_f32x4 roll_about(rr_f32x4 axis, double radians) {
  return axis * (float)sin(radians / 2) + (rr_f32x4){0, 0, 0, (float)cos(radians / 2)};
}

// `along` and `aside` are the parts of the lower bone's direction that lie the natural way of the bend, and across it.
static RR_NOINLINE void face_the_bend(rr_body *body, uint32_t upper, rr_f32x4 axis, float along, float aside,
                                      float slack) {
  float angle = (float)atan2((double)aside, (double)along), excess = rr_clamp(fabsf(angle) - slack, 0, 180 * degree);
  excess *= rr_ease(sqrtf(along * along + aside * aside), nearly_straight, well_bent);
  // A joint that is bent right backwards could roll either way, so it is left as it is.
  excess *= rr_ease(fabsf(angle), 180 * degree, 130 * degree);
  body->rotations[upper] = rr_q_multiply(body->rotations[upper], roll_about(axis, copysignf(excess, angle)));
}

// A knee or an elbow bends one way. Where a source bends it well to the side, as solvers and hand-made keys do, the
// upper bone rolls to face the bend. No joint moves.
static void mend_hinges(rr_body *body) {
  const rr_leg *legs = RR_PLAN_ITEMS(body->plan, rr_leg, legs);
  const rr_arm *arms = RR_PLAN_ITEMS(body->plan, rr_arm, arms);
  const uint32_t uppers[RR_LANES] = {legs[0].thigh, legs[1].thigh, arms[0].upper_arm, arms[1].upper_arm};
  // Legs point down and bend to the back, and arms point outwards and bend to the front.
  const rr_vec3x4 axes = {{0, 0, 1, -1}, {-1, -1, 0, 0}, {0, 0, 0, 0}};
  const rr_f32x4 natural_z = {-1, -1, 1, 1};
  // Rigs agree on where a kneecap is to within a few degrees, and less well on an elbow.
  const rr_f32x4 slacks = (rr_f32x4){25, 25, 35, 35} * degree;
  rr_vec4x4 joints = rr_quat4_multiply(rr_quat4_conjugate(rr_gather4(body->rotations, uppers)),
                                       rr_gather4(body->rotations + 1, uppers));
  rr_vec3x4 lower = rr_quat4_rotate(joints, axes);
  rr_f32x4 along = lower.z * natural_z, aside = (axes.y * lower.x - axes.x * lower.y) * natural_z;
  // An angle is less than its tangent, so this passes only what is within the slack.
  rr_u32x4 is_fine = (rr_u32x4)(rr_abs4(aside) < along * slacks) |
                     (rr_u32x4)(along * along + aside * aside < nearly_straight * nearly_straight);
  for (int limb = 0; limb < RR_LANES; limb++) {
    if (is_fine[limb]) continue;
    face_the_bend(body, uppers[limb], (rr_f32x4){axes.x[limb], axes.y[limb], 0, 0}, along[limb], aside[limb],
                  slacks[limb]);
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

// The first three of a node's numbers.
RR_INLINE void set_lane(float *lane, rr_f32x4 numbers) {
  lane[0] = numbers[0];
  lane[RR_LANES] = numbers[1];
  lane[2 * (size_t)RR_LANES] = numbers[2];
}

static void turn_nodes(const rr_body *body, rr_transform4 *local) {
  const rr_follower_group *group = RR_PLAN_ITEMS(body->plan, rr_follower_group, followers);
  for (const rr_follower_group *end = group + body->plan->followers.count; group < end; group++) {
    rr_vec4x4 to_parent =
        rr_quat4_multiply(group->before, rr_quat4_conjugate(rr_gather4(body->rotations, group->carriers)));
    rr_vec4x4 q =
        rr_quat4_multiply(to_parent, rr_quat4_multiply(rr_gather4(body->rotations, group->bones), group->after));
    for (int i = 0; i < RR_LANES; i++) {
      float *lane = rr_lane_of(local, group->nodes[i]) + RR_ROTATION_FLOAT;
      set_lane(lane, (rr_f32x4){q.x[i], q.y[i], q.z[i], 0});
      lane[3 * (size_t)RR_LANES] = q.w[i];
    }
  }
}

static void place_nodes(const rr_body *body, rr_transform4 *local) {
  const rr_placing *item = RR_PLAN_ITEMS(body->plan, rr_placing, placings);
  for (const rr_placing *end = item + body->plan->placings.count; item < end; item++) {
    rr_f32x4 place = body->positions[item->bone] + rr_q_rotate(body->rotations[item->bone], item->offset);
    rr_f32x4 to_parent = rr_q_multiply(item->turn, rr_q_inverse(body->rotations[item->carrier]));
    place = rr_q_rotate(to_parent, place - body->positions[item->carrier]);
    set_lane(rr_lane_of(local, item->node) + RR_TRANSLATION_FLOAT, item->origin + place * item->scale);
  }
}

void rr_retarget(void *plan, rr_rig source, rr_rig target, double seconds) {
  rr_body body;
  rr_f32x4 readings[RR_MOST_BONES];
  body.plan = plan;
  body.source_worlds = rr_world(source.scene, source.pose, 0);
  rr_read_source(&body, readings);
  turn_bones(&body, readings);
  mend_hinges(&body);
  place_bones(&body);
  if (body.plan->plants_feet) rr_plant_feet(&body, (float)seconds);
  spread_twists(&body);
  turn_nodes(&body, rr_local_pose(target.scene, target.pose));
  place_nodes(&body, rr_local_pose(target.scene, target.pose));
  rr_follow_links(plan, source, target, seconds);
}
