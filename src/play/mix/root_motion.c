#include "play/mix/root_motion.h"

#include "play/hierarchy.h"
#include "play/steer.h"

static rr_transform4 *group_of(const rr_root_motion *root, rr_rig rig) {
  return rr_local_pose(rig.scene, rig.pose) + root->node / RR_LANES;
}

static float *lane_of(const rr_root_motion *root, rr_rig rig) {
  return rr_lane_of(rr_local_pose(rig.scene, rig.pose), (uint32_t)root->node);
}

// Also brings `to_parent` up to date.
static rr_vec3 find_position(rr_root_motion *root, rr_rig rig) {
  rr_compute_ancestor_worlds(rig.scene, rig.pose, (uint32_t)root->node);
  const rr_f32x4 *parent =
      (const rr_f32x4 *)rr_world(rig.scene, rig.pose, rr_parent(rig.scene, rig.pose, (uint32_t)root->node));
  rr_u32x4 changed = {0};
  for (int axis = 0; axis < 3; axis++) {
    changed |= (rr_u32x4)parent[axis] ^ (rr_u32x4)root->parent_axes[axis];
    root->parent_axes[axis] = parent[axis];
  }
  if (rr_any(changed)) {
    rr_affine axes = rr_affine_load((const float *)parent);
    axes.origin = (rr_vec3){0, 0, 0};
    rr_affine_invert(axes, &root->to_parent);
  }
  rr_f32x4 position = rr_combine(parent, lane_of(root, rig) + RR_TRANSLATION_FLOAT, RR_LANES) + parent[3];
  return (rr_vec3){position[0], position[1], position[2]};
}

// After find_position().
static RR_COLD rr_quat find_rotation(const rr_root_motion *root, rr_rig rig) {
  rr_affine parent =
      rr_affine_load(rr_world(rig.scene, rig.pose, rr_parent(rig.scene, rig.pose, (uint32_t)root->node)));
  rr_transform parts = {.rotation = rr_lane_quat(lane_of(root, rig) + RR_ROTATION_FLOAT), .scale = {1, 1, 1}};
  rr_affine world = rr_affine_multiply(parent, rr_affine_compose(parts.translation, parts.rotation, parts.scale));
  rr_affine_decompose(world, &parts.translation, &parts.rotation, &parts.scale);
  return parts.rotation;
}

// The twist about the up axis since the start, within half a turn.
static RR_COLD double find_turn(const rr_root_motion *root, rr_rig rig) {
  rr_quat change = rr_quat_multiply(find_rotation(root, rig), rr_quat_conjugate(root->start_rotation));
  double sine = rr_dot((rr_vec3){change.x, change.y, change.z}, root->up);
  return 2 * atan2(change.w < 0 ? -sine : sine, fabs(change.w));
}

RR_INLINE rr_vec3 rise_of(const rr_root_motion *root, rr_vec3 v) { return rr_scale(root->up, rr_dot(v, root->up)); }

RR_INLINE rr_vec3 travel_to(const rr_root_motion *root, rr_vec3 position) {
  rr_vec3 travel = rr_subtract(position, root->start_position);
  return root->takes_rise ? travel : rr_subtract(travel, rise_of(root, travel));
}

RR_COLD void rr_root_motion_begin(rr_root_motion *root, rr_rig rig) {
  root->to_parent = RR_AFFINE_IDENTITY;
  root->start_position = find_position(root, rig);
  root->start_rotation = find_rotation(root, rig);
  root->before = *group_of(root, rig);
}

RR_COLD void rr_root_motion_make_steady(rr_root_motion *root, rr_rig rig, double duration, double whole_turn) {
  root->is_steady = true;
  root->duration = duration;
  root->whole_turn = whole_turn;
  root->whole_travel = travel_to(root, find_position(root, rig));
  root->before = *group_of(root, rig);
}

// An even speed with an even rate of turning is an arc of a circle. Near a whole circle its two ends no longer tell its
// size, and it could be any: the limit keeps its radius within 2.5 times the distance between them.
static rr_vec3 steady_travel(const rr_root_motion *root, double share) {
  double half = root->whole_turn / 2, sine = half == 0 ? 0 : sin(half);
  if (sine == 0 || (fabs(half) > RR_PI / 2 && fabs(sine) < 0.2)) return rr_scale(root->whole_travel, share);
  rr_vec3 rise = rise_of(root, root->whole_travel), chord = rr_subtract(root->whole_travel, rise);
  chord = rr_quat_rotate(rr_turn_about(root->up, (share - 1) * half), rr_scale(chord, sin(share * half) / sine));
  return rr_add(chord, rr_scale(rise, share));
}

// Turns the node back about the upright through its starting point, and gives how far that moves it.
static RR_COLD RR_NOINLINE rr_vec3 take_turn_out(rr_root_motion *root, rr_rig rig, rr_vec3 position, rr_vec3 *travel) {
  rr_quat turn = rr_turn_about(root->up, root->taken.turn);
  rr_vec3 sway = rr_subtract(rr_subtract(position, *travel), root->start_position);
  // The figure turns about the world's origin, which swings the starting point away.
  *travel = rr_add(*travel, rr_subtract(root->start_position, rr_quat_rotate(turn, root->start_position)));
  // A mirror reverses the sense of a turn.
  double radians = rr_affine_determinant(root->to_parent) < 0 ? root->taken.turn : -root->taken.turn;
  rr_quat back = rr_turn_about(rr_normalize(rr_affine_direction(root->to_parent, root->up), root->up), radians);
  float *rotation = lane_of(root, rig) + RR_ROTATION_FLOAT;
  rr_set_lane_quat(rotation, rr_quat_multiply(back, rr_lane_quat(rotation)));
  return rr_subtract(rr_quat_rotate(rr_quat_conjugate(turn), sway), sway);
}

// A copy of the whole struct would be a call out of WebAssembly.
RR_INLINE void copy_placement(rr_transform4 *to, const rr_transform4 *from) {
  for (size_t i = 0; i < RR_SCALE_FLOAT / RR_LANES; i++) ((rr_f32x4 *)to)[i] = ((const rr_f32x4 *)from)[i];
}

void rr_root_motion_take_out(rr_root_motion *root, rr_rig rig, double seconds) {
  copy_placement(&root->before, group_of(root, rig));
  rr_vec3 position = find_position(root, rig), travel = travel_to(root, position);
  if (root->is_steady) {
    // A clip holds its ends.
    double share = root->duration > 0 ? RR_MAX(0, RR_MIN((seconds - root->start_time) / root->duration, 1)) : 0;
    travel = steady_travel(root, share);
    root->taken.turn = root->whole_turn * share;
  } else if (root->takes_turn) {
    root->taken.turn = find_turn(root, rig);
  }
  rr_vec3 shift = rr_scale(travel, -1);
  if (root->takes_turn) shift = rr_add(shift, take_turn_out(root, rig, position, &travel));
  const rr_affine *m = &root->to_parent;
  float *translation = lane_of(root, rig) + RR_TRANSLATION_FLOAT;
  rr_vec3 own_shift = rr_add(rr_add(rr_scale(m->x, shift.x), rr_scale(m->y, shift.y)), rr_scale(m->z, shift.z));
  rr_set_lane_vec3(translation, rr_add(rr_lane_vec3(translation), own_shift));
  root->taken = (rr_root_step){travel.x, travel.y, travel.z, root->taken.turn};
}

void rr_root_motion_put_back(const rr_root_motion *root, rr_rig rig) {
  copy_placement(group_of(root, rig), &root->before);
}
