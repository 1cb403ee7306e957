// Keeps the character on the floor. With the source's angles alone its feet would hover, sink and slide, since its
// legs, hips and feet have other proportions. Every correction is zero when the proportions are the same and the
// source's feet are on its floor. Lengths here are shares of a leg's length.
#include "play/retarget/body.h"

// A sole this low bears weight. At the greater height it is free, and keeps the source's angles.
static const float sole_low = 0.06f, sole_free = 0.35f;
// The same for a wrist, which is about a hand's length up when the fingertips touch.
static const float wrist_low = 0.15f, wrist_free = 0.45f;
// A planted foot gives way rather than pull the leg further than this, about 12 degrees, from the source's.
static const float most_pull = 0.2f;
// The hips sink no further than this for a foot that is out of reach.
static const float most_crouch = 0.12f;
// A leg may straighten by this share of what it has left. All of it would snap the knee.
static const float most_stretch = 0.7f;

// The sines of half the angles by which a bone may leave the source's direction. Past about 23 degrees in a leg, 12 in
// an arm or 30 in a hand, the pose reads as another one, which is worse than a foot that gives way.
static const float most_leg_turn = 0.2f, most_arm_turn = 0.105f, most_hand_turn = 0.26f, any_turn = 0.7f;

// For a hand on the floor the body sinks or rises no further than this, since a hand comes and goes quickly.
static const float most_hand_drop = 0.08f, most_hand_lift = 0.25f;

// Where an ankle should be.
typedef struct {
  rr_f32x4 goal;
  float hold;     // How much the goal counts against the source's angles, 0 to 1.
  float support;  // How much the body stands on it.
} foothold;

// The contacts around one moment, summed.
typedef struct {
  rr_f32x4 offset;  // Times the weight.
  float weight;
} grip;

static grip grip_at(const rr_contact *contacts, uint32_t count, float seconds) {
  uint32_t next = 0;
  for (uint32_t end = count; next < end;) {
    uint32_t middle = (next + end) / 2;
    if (contacts[middle].start <= seconds) {
      next = middle + 1;
    } else {
      end = middle;
    }
  }
  grip sum = {rr_splat(0), 0};
  if (next > 0) {
    const rr_contact *last = &contacts[next - 1];
    sum.weight = seconds <= last->end ? 1 : rr_ease(seconds, last->fade_out, last->end);
    sum.offset = last->offset * sum.weight;
  }
  if (next < count) {
    float weight = rr_ease(seconds, contacts[next].fade_in, contacts[next].start);
    sum = (grip){sum.offset + contacts[next].offset * weight, sum.weight + weight};
  }
  return sum;
}

static float lesser(float a, float b) { return a < b ? a : b; }

// A sole that dips into the floor belongs on it. One that is far below has gone down a stair, and stays there.
static float out_of_floor(const rr_body *body, float height) {
  return height > 0 ? height
                    : height * rr_ease(height, -sole_low * body->plan->leg_length, -sole_free * body->plan->leg_length);
}

static RR_NOINLINE foothold find_foothold(const rr_body *body, const rr_leg *leg, float seconds) {
  float size = body->plan->leg_length;
  rr_f32x4 turn = body->rotations[leg->thigh + 2], ankle = body->positions[leg->thigh + 2];
  rr_f32x4 source_ankle = rr_source_position(body, leg->source_foot);
  rr_f32x4 ball = rr_q_rotate(turn, leg->ball), source_ball = rr_q_rotate(turn, leg->source_ball);
  grip held = grip_at(RR_PLAN_AT(body->plan, rr_contact, leg->contacts), leg->contacts.count, seconds);

  // The lowest point of the sole is as high as the source's, so a longer foot lifts its ankle further.
  float sole = lesser(source_ball[1] - leg->source_ball_radius, rr_q_rotate(turn, leg->source_heel)[1]);
  sole = out_of_floor(body, source_ankle[1] + sole + held.offset[1]);
  float height = sole - lesser(ball[1] - leg->ball_radius, rr_q_rotate(turn, leg->heel)[1]);
  rr_f32x4 pull = rr_v_level(held.offset - (ankle + ball - source_ankle - source_ball) * held.weight);
  pull *= rr_clamp(most_pull * size / (rr_v_length(pull) + RR_TINY), 0, 1);

  foothold found = {.goal = ankle + pull};
  found.goal[1] = height;
  found.hold = rr_clamp(rr_ease(sole, sole_free * size, sole_low * size), held.weight, 1);
  // Someone who sits or lies on the floor has the feet there too, but does not stand on them.
  found.support = found.hold * rr_ease(rr_v_unit(body->positions[leg->thigh] - ankle)[1], 0.35f, 0.75f);
  return found;
}

// How far the body rises so that what it stands on needs least bending. The hands count when the feet do not.
static float find_lift(const rr_body *body, const foothold *holds) {
  const rr_retarget_plan *plan = body->plan;
  float lift = 0, weight = 0, free = (1 - holds[0].support) * (1 - holds[1].support);
  for (int side = 0; side < 2; side++) {
    const rr_arm *arm = &RR_PLAN_ITEMS(plan, rr_arm, arms)[side];
    float ankle = body->positions[RR_PLAN_ITEMS(plan, rr_leg, legs)[side].thigh + 2][1];
    lift += holds[side].support * (holds[side].goal[1] - ankle);
    weight += holds[side].support;
    if (free == 0) continue;
    float wanted = rr_source_position(body, arm->source_hand)[1], wrist = body->positions[arm->upper_arm + 2][1];
    float on_floor = rr_ease(fabsf(wanted), wrist_free * plan->leg_length, wrist_low * plan->leg_length);
    float is_under = rr_ease(body->positions[arm->upper_arm][1] - wrist, 0, 0.3f * plan->leg_length);
    float gap = rr_clamp(wanted - wrist, -most_hand_drop * plan->leg_length, most_hand_lift * plan->leg_length);
    lift += free * on_floor * is_under * gap;
    weight += free * on_floor * is_under;
  }
  return weight > 1 ? lift / weight : lift;
}

// How far the hips must sink, after `lift`, for the leg to reach its foothold.
static RR_NOINLINE float find_crouch(const rr_body *body, uint32_t thigh, foothold hold, float lift) {
  float full = body->plan->leg_length, now = rr_v_length(body->positions[thigh + 2] - body->positions[thigh]);
  float own = rr_v_length(rr_body_bone(body, thigh + 1)->offset) + rr_v_length(rr_body_bone(body, thigh + 2)->offset);
  float allowed = now + most_stretch * (own - now);
  rr_f32x4 line = body->positions[thigh] - hold.goal, level = rr_v_level(line);
  float height = sqrtf(rr_clamp(allowed * allowed - rr_v_dot(level, level), 0, own * own));
  return hold.support * rr_clamp(line[1] + lift - height, 0, most_crouch * full);
}

// The rise, or more if the body would then lie, sit or kneel within the floor.
static float clear_of_floor(const rr_body *body, float rise) {
  const rr_bulk *bulk = RR_PLAN_ITEMS(body->plan, rr_bulk, bulks);
  for (const rr_bulk *end = bulk + body->plan->bulks.count; bulk < end; bulk++) {
    float height = body->positions[bulk->bone][1];
    if (height + rise > bulk->reach) continue;
    rr_f32x4 up = rr_q_rotate(rr_q_inverse(body->rotations[bulk->bone]), (rr_f32x4){0, 1, 0, 0});
    float depth = rr_v_length(up * bulk->radii) - rr_v_dot(up, bulk->centre) - height;
    // A joint that is well below the floor has gone down a stair or into water.
    depth = rise + (depth - rise) *
                       rr_ease(height, -2 * sole_free * body->plan->leg_length, -sole_low * body->plan->leg_length);
    if (depth > rise) rise = depth;
  }
  return rise;
}

// The knee's offset from the line of the leg, once it is `wanted` long. A further bend goes to the front.
static rr_f32x4 resize_bend(rr_f32x4 bend, rr_f32x4 front, float wanted) {
  float size = rr_v_length(bend), growth = wanted * wanted - size * size, ahead = rr_v_dot(bend, front);
  if (growth <= 0) return bend * (wanted / (size + RR_TINY));
  // A knee that is locked backwards passes through straight rather than jump.
  float haste = ahead < 0 ? rr_clamp(growth / (4 * ahead * ahead + RR_TINY), 0, 1) : 1;
  return bend + front * ((sqrtf(ahead * ahead + growth) - ahead) * haste);
}

// The sine of half its angle.
static float size_of_turn(rr_f32x4 turn) { return rr_v_length(turn * (rr_f32x4){1, 1, 1, 0}); }

static rr_f32x4 lessen_turn(rr_f32x4 turn, float factor) {
  if (factor >= 1) return turn;
  rr_f32x4 part = turn * (rr_f32x4){factor, factor, factor, 0};
  part[3] = sqrtf(1 - rr_v_dot(part, part));
  return part;
}

static RR_NOINLINE void turn_bone(rr_body *body, uint32_t bone, rr_f32x4 turn) {
  body->rotations[bone] = rr_q_multiply(turn, body->rotations[bone]);
}

// Two-bone IK that starts from the source's own bend. The foot keeps its rotation.
static RR_NOINLINE void reach(rr_body *body, uint32_t thigh, rr_f32x4 goal) {
  rr_f32x4 hip = body->positions[thigh];
  rr_f32x4 upper = body->positions[thigh + 1] - hip, lower = body->positions[thigh + 2] - body->positions[thigh + 1];
  rr_f32x4 line = rr_v_unit(upper + lower), new_line = rr_v_unit(goal - hip);
  float upper_squared = rr_v_dot(upper, upper), span = rr_v_length(goal - hip) + RR_TINY;
  float along = (upper_squared - rr_v_dot(lower, lower) + span * span) / (2 * span);
  float aside = sqrtf(rr_clamp(upper_squared - along * along, 0, upper_squared));
  rr_f32x4 front = rr_v_unit(rr_v_cross(line, rr_q_rotate(body->rotations[thigh], (rr_f32x4){1, 0, 0, 0})));
  rr_f32x4 bend = rr_q_rotate(rr_q_swing(line, new_line), resize_bend(rr_v_across(upper, line), front, aside));
  rr_f32x4 knee = new_line * along + bend;
  rr_f32x4 turns[2] = {rr_q_swing(rr_v_unit(upper), rr_v_unit(knee)),
                       rr_q_swing(rr_v_unit(lower), rr_v_unit(goal - hip - knee))};
  float factor = most_leg_turn / (rr_clamp(size_of_turn(turns[0]), size_of_turn(turns[1]), 1) + RR_TINY);
  for (uint32_t i = 0; i < 2; i++) {
    turn_bone(body, thigh + i, lessen_turn(turns[i], factor));
    rr_body_attach(body, thigh + i + 1);
  }
}

// The turn, of at most `most`, that raises the far end of `line` by `rise` and no higher than level. A line that points
// straight down has no way of its own to go, so it goes towards `lean`.
static RR_NOINLINE rr_f32x4 tilt_up(rr_f32x4 line, float rise, rr_f32x4 lean, float most) {
  rr_f32x4 ahead = rr_v_unit(line), heading = rr_v_level(ahead + lean);
  float height = rr_clamp((line[1] + rise) / (rr_v_length(line) + RR_TINY), -1, 0);
  if (height <= ahead[1]) return (rr_f32x4){0, 0, 0, 1};
  rr_f32x4 tilted = rr_v_unit(heading) * sqrtf(1 - height * height);
  tilted[1] = height;
  rr_f32x4 turn = rr_q_swing(ahead, tilted);
  // The lean alone must not turn it: no turn is needed that is much more than the change of slope.
  float limit = rr_clamp(2 * (height - ahead[1]), 0, most) * rr_ease(rr_v_length(heading), 0, 0.25f);
  return lessen_turn(turn, limit / (size_of_turn(turn) + RR_TINY));
}

// Toes bend at the floor, though the source's may be shorter or not there at all.
static RR_NOINLINE void bend_toes(rr_body *body, const rr_leg *leg) {
  rr_f32x4 toes = rr_q_rotate(body->rotations[leg->toes], (rr_f32x4){0, 0, leg->toe_reach, 0});
  uint32_t foot = leg->thigh + 2;
  float ball = (body->positions[foot] + rr_q_rotate(body->rotations[foot], leg->ball))[1] - leg->ball_radius;
  float depth = -toes[1] - fabsf(out_of_floor(body, ball));
  if (depth <= 0) return;
  rr_f32x4 instep = rr_q_rotate(body->rotations[leg->toes], (rr_f32x4){0, 1, 0, 0});
  turn_bone(body, leg->toes, tilt_up(toes, depth, instep, any_turn));
}

// Longer arms and larger hands than the source's would dip into the floor. The wrist bends back, and then the arm
// swings.
static RR_NOINLINE void keep_hand_up(rr_body *body, const rr_arm *arm) {
  uint32_t hand = arm->upper_arm + 2;
  if (body->positions[hand][1] >= fabsf(arm->tip[0]) + arm->clearance) return;
  float source_tip =
      (rr_source_position(body, arm->source_hand) + rr_q_rotate(body->rotations[hand], arm->source_tip))[1];
  float floor = (source_tip < 0 ? source_tip : 0) + arm->clearance;
  rr_f32x4 fingers = rr_q_rotate(body->rotations[hand], arm->tip);
  rr_f32x4 back = rr_q_rotate(body->rotations[hand], (rr_f32x4){0, 0.5f, 0, 0});
  // A source with no fingers does not show how its hand meets the floor.
  float most = arm->source_tip[0] == 0 ? any_turn : most_hand_turn;
  turn_bone(body, hand, tilt_up(fingers, floor - (body->positions[hand] + fingers)[1], back, most));

  float depth = floor - body->positions[hand][1] - lesser(rr_q_rotate(body->rotations[hand], arm->tip)[1], 0);
  rr_f32x4 turn = tilt_up(body->positions[hand] - body->positions[arm->upper_arm], depth, rr_splat(0), most_arm_turn);
  for (uint32_t bone = arm->upper_arm; bone < hand; bone++) {
    turn_bone(body, bone, turn);
    rr_body_attach(body, bone + 1);
  }
}

void rr_plant_feet(rr_body *body, float seconds) {
  const rr_leg *legs = RR_PLAN_ITEMS(body->plan, rr_leg, legs);
  foothold holds[2] = {find_foothold(body, &legs[0], seconds), find_foothold(body, &legs[1], seconds)};
  float lift = find_lift(body, holds);
  float crouch[2] = {find_crouch(body, legs[0].thigh, holds[0], lift),
                     find_crouch(body, legs[1].thigh, holds[1], lift)};
  rr_f32x4 rise = {0, clear_of_floor(body, lift - (crouch[0] > crouch[1] ? crouch[0] : crouch[1])), 0, 0};
  for (uint32_t i = 0; i < body->plan->bones.count; i++) body->positions[RR_BONE_HIPS + i] += rise;

  for (int side = 0; side < 2; side++) {
    const rr_leg *leg = &legs[side];
    keep_hand_up(body, &RR_PLAN_ITEMS(body->plan, rr_arm, arms)[side]);
    if (holds[side].hold == 0) continue;
    rr_f32x4 goal = holds[side].goal;
    float height = body->positions[leg->thigh + 2][1];
    goal[1] = height + (goal[1] - height) * holds[side].hold;
    reach(body, leg->thigh, goal);
    if (leg->toes) bend_toes(body, leg);
  }
}
