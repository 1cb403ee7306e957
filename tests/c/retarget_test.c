// Runs the retargeting stage on a small hand-made plan, with sound poses and with numbers that are not.
#include "play/retarget/retarget.h"

#include "check.h"
#include "play/retarget/plan.h"

// Both figures' nodes and the plan's readings: the hips, then three for each leg and each arm. All are roots.
enum { NODES = 13, GROUPS = 4, LEFT_THIGH = 1, LEFT_ANKLE = 3, FIRST_ARM = 7 };

typedef struct {
  rr_retarget_plan plan;
  rr_reading_group readings[GROUPS];
  rr_follower_group followers[GROUPS];
  rr_placing placings[NODES];
  rr_bone bones[NODES];
  rr_leg legs[2];
  rr_arm arms[2];
  rr_contact contacts[2];
  rr_twist twist;
  rr_bulk bulk;
} whole_plan;

typedef struct {
  rr_transform4 local[GROUPS];
  rr_f32x4 worlds[NODES][4];
} whole_pose;

#define LIST(member, count) ((rr_plan_list){offsetof(whole_plan, member), count})

static const rr_f32x4 no_turn = {0, 0, 0, 1};

static uint32_t parent_of(uint32_t node) { return node % 3 == 1 ? 0 : node - 1; }

// In a T-pose whose legs are 1 long.
static rr_f32x4 offset_of(uint32_t node, float hip_width) {
  float side = (node - 1) / 3 % 2 ? -1 : 1;
  if (node < FIRST_ARM) return parent_of(node) ? (rr_f32x4){0, -0.5f, 0, 0} : (rr_f32x4){side * hip_width, 0, 0, 0};
  return (rr_f32x4){side * 0.3f, parent_of(node) ? 0 : 0.6f, 0, 0};
}

static void plan_node(whole_plan *whole, uint32_t lane_index) {
  uint32_t node = RR_MIN(lane_index, NODES - 1), lane = lane_index % RR_LANES, bone = RR_BONE_HIPS + node;
  rr_reading_group *reading = &whole->readings[lane_index / RR_LANES];
  rr_follower_group *follower = &whole->followers[lane_index / RR_LANES];
  reading->frame.w = reading->mirror = follower->before.w = follower->after.w = rr_splat(1);
  reading->nodes[lane] = (int32_t)node;
  reading->swings = lane_index < RR_LANES;
  follower->nodes[lane] = node;
  follower->bones[lane] = bone;
  whole->placings[node] = (rr_placing){.turn = no_turn, .scale = 1, .node = node, .bone = bone};
  if (node > 0)
    whole->bones[node] =
        (rr_bone){.offset = offset_of(node, 0.2f), .parent = RR_BONE_HIPS + parent_of(node), .reading = node};
}

// The character's hips are twice as wide as the source's, and its ankles 0.1 higher.
static void make_plan(whole_plan *whole) {
  whole->plan = (rr_retarget_plan){.source_turn = no_turn,
                                   .source_scale = 1,
                                   .height_scale = 1,
                                   .leg_length = 1,
                                   .plants_feet = 1,
                                   .source_thighs = {LEFT_THIGH, LEFT_THIGH + 3},
                                   .readings = LIST(readings, GROUPS),
                                   .bones = LIST(bones, NODES),
                                   .twists = LIST(twist, 1),
                                   .followers = LIST(followers, GROUPS),
                                   .placings = LIST(placings, NODES),
                                   .bulks = LIST(bulk, 1),
                                   .legs = LIST(legs, 2),
                                   .arms = LIST(arms, 2)};
  for (uint32_t i = 0; i < GROUPS * RR_LANES; i++) plan_node(whole, i);
  for (uint32_t side = 0; side < 2; side++) {
    whole->legs[side] = (rr_leg){.heel = {0, -0.1f, 0, 0},
                                 .ball = {0, -0.1f, 0, 0},
                                 .thigh = RR_BONE_HIPS + LEFT_THIGH + 3 * side,
                                 .source_foot = (int32_t)(LEFT_ANKLE + 3 * side),
                                 .contacts = LIST(contacts, side ? 0 : 2)};
    whole->arms[side] = (rr_arm){.tip = {side ? -0.2f : 0.2f, 0, 0, 0},
                                 .upper_arm = RR_BONE_HIPS + FIRST_ARM + 3 * side,
                                 .source_hand = (int32_t)(FIRST_ARM + 2 + 3 * side)};
  }
  whole->contacts[0] = (rr_contact){{0.15f, 0, 0, 0}, 0.8f, 1, 2, 2.2f};
  whole->contacts[1] = (rr_contact){{0.05f, 0, 0, 0}, 2.8f, 3, 4, 4.2f};
  whole->twist =
      (rr_twist){{1, 0, 0, 0}, no_turn, RR_BONE_HIPS + FIRST_ARM, RR_BONE_HIPS, RR_BONE_HIPS + FIRST_ARM, -0.5f};
  whole->bulk = (rr_bulk){.radii = {0.2f, 0.2f, 0.2f, 0}, .reach = 0.2f, .bone = RR_BONE_HIPS};
}

static void stand(whole_pose *pose) {
  for (uint32_t node = 0; node < NODES; node++) {
    rr_f32x4 origin = {0, 1, 0, 1};
    if (node > 0) origin = pose->worlds[parent_of(node)][3] + offset_of(node, 0.1f);
    memcpy(pose->worlds[node], (rr_f32x4[]){{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, origin},
           sizeof pose->worlds[node]);
  }
}

static void play(whole_plan *plan, whole_pose *source, whole_pose *target, double seconds) {
  rr_scene scene = {.node_count = NODES, .group_count = GROUPS};
  scene.pose.worlds = offsetof(whole_pose, worlds);
  rr_retarget(plan, (rr_rig){&scene, (rr_pose *)source}, (rr_rig){&scene, (rr_pose *)target}, seconds);
}

static double random_number(void) {
  static uint64_t state = 88172645463325252U;
  return (double)(next_random(&state) % 2000001) / 1e6 - 1;
}

static bool is_near(double a, double b) { return fabs(a - b) < 1e-3; }

static void check_contacts(whole_plan *plan, whole_pose *source, whole_pose *target) {
  // Before, within, half way out of, and within the next contact.
  const double times[] = {-5, 1.5, 2.1, 3.5}, places[] = {0.2, 0.25, 0.225, 0.15};
  stand(source);
  for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
    play(plan, source, target, times[i]);
    rr_vec3 ankle = rr_get_transform(target->local, LEFT_ANKLE).translation;
    CHECK(is_near(ankle.x, places[i]) && is_near(ankle.y, 0.1), "the ankle is at %g, %g at %g s", ankle.x, ankle.y,
          times[i]);
  }
}

static void check_any_pose(whole_plan *plan, whole_pose *source, whole_pose *target) {
  for (uint32_t node = 0; node < NODES; node++) {
    rr_quat turn = rr_quat_normalize((rr_quat){random_number(), random_number(), random_number(), random_number()});
    rr_vec3 place = {random_number(), random_number(), random_number()};
    rr_affine_store((float *)source->worlds[node], rr_affine_compose(place, turn, (rr_vec3){3, 0.5, 100}));
  }
  play(plan, source, target, 2.5 + 2 * random_number());
  for (uint32_t node = 1; node < NODES; node++) {
    rr_transform own = rr_get_transform(target->local, node), above = rr_get_transform(target->local, parent_of(node));
    CHECK(is_near(rr_quat_dot(own.rotation, own.rotation), 1), "node %u", node);
    if (parent_of(node))
      CHECK(is_near(rr_length(rr_subtract(own.translation, above.translation)), node < FIRST_ARM ? 0.5 : 0.3),
            "node %u", node);
  }
  // Nothing corrects the hips' rotation, so it is the source's own.
  rr_transform hips;
  rr_affine_decompose(rr_affine_load((float *)source->worlds[0]), &hips.translation, &hips.rotation, &hips.scale);
  CHECK(is_near(fabs(rr_quat_dot(hips.rotation, rr_get_transform(target->local, 0).rotation)), 1), "the hips");
}

int main(void) {
  static whole_plan plan;
  static whole_pose source, target;
  make_plan(&plan);
  for (int round = 0; round < 5000; round++) check_any_pose(&plan, &source, &target);
  // The sanitizers judge these, and the check after them shows that they leave nothing behind.
  const float strange[] = {0, NAN, INFINITY, 3e38f};
  for (size_t i = 0; i < sizeof strange / sizeof *strange; i++) {
    for (size_t k = 0; k < sizeof source.worlds / sizeof(float); k++) ((float *)source.worlds)[k] = strange[i];
    play(&plan, &source, &target, 1e12);
  }
  check_contacts(&plan, &source, &target);
  return failure_count > 0;
}
