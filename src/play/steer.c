// All turns are worked out in the axes that a node's rotation acts in. They are then exact under any parent, even a
// stretched or mirrored one, in whose world space a rotation would not be one.
#include "play/steer.h"

#include "play/hierarchy.h"
#include "play/publish.h"

static const rr_vec3 zero = {0, 0, 0};

// A limb that bends by less than this sine, about half a degree, shows no side to which it bends.
static const double straight_sine = 0.01;
// Under a stretch the end's distance rises and falls a few times at most in half a turn, so this many steps find it.
// The halvings then bring one step down to what doubles hold.
enum { BEND_STEPS = 64, BEND_HALVINGS = 48 };
// Of the limb's length: what floats can hold.
static const double bend_tolerance = 2e-6;

static rr_vec3 position_of(rr_rig rig, uint32_t node) {
  return rr_vec3_load(rr_world(rig.scene, rig.pose, (int32_t)node) + 12);
}
static float *rotation_lane(rr_rig rig, uint32_t node) {
  return rr_lane_of(rr_local_pose(rig.scene, rig.pose), node) + RR_ROTATION_FLOAT;
}
static rr_quat rotation_of(rr_rig rig, uint32_t node) { return rr_lane_quat(rotation_lane(rig, node)); }
static rr_vec3 across(rr_vec3 v, rr_vec3 unit) { return rr_subtract(v, rr_scale(unit, rr_dot(v, unit))); }

bool rr_world_to_rotation_axes(const rr_scene *scene, const rr_pose *pose, uint32_t node, rr_affine *inverse) {
  const float *axes = (const float *)rr_rotation_axes(scene, pose, node);
  return rr_affine_invert((rr_affine){rr_vec3_load(axes), rr_vec3_load(axes + 4), rr_vec3_load(axes + 8), zero},
                          inverse);
}

rr_quat rr_turn_about(rr_vec3 unit_axis, double radians) {
  rr_vec3 v = rr_scale(unit_axis, sin(radians / 2));
  return (rr_quat){v.x, v.y, v.z, cos(radians / 2)};
}

// The identity if either has no direction.
static rr_quat shortest_turn(rr_vec3 from, rr_vec3 to) {
  from = rr_normalize(from, zero);
  to = rr_normalize(to, zero);
  rr_vec3 axis = rr_cross(from, to);
  double w = 1 + rr_dot(from, to);
  if (w < 1e-14) return rr_turn_about(rr_perpendicular(from), RR_PI);
  return rr_quat_normalize((rr_quat){axis.x, axis.y, axis.z, w});
}

// Takes note of a changed local transform, for the next recompute() and for the next sample.
static void mark_edited(rr_rig rig, uint32_t node) {
  rr_compute_local_matrices(rig.scene, rig.pose, &(uint32_t){node / RR_LANES}, 1);
  RR_IN(rig.pose, uint8_t, rig.scene->pose.moved)[node] = 1;
  if (RR_AT(rig.scene, rr_node_info, rig.scene->nodes)[node].changes & RR_CHANGE_VARIES) {
    RR_IN(rig.pose, uint8_t, rig.scene->pose.dirty)[node / RR_LANES] = 1;
  } else {
    rr_pose_forget(rig.pose);
  }
}

// Where parents change, a node below may come first in the scene; those are live nodes, which are all visited.
static void recompute(rr_rig rig, uint32_t top) {
  rr_compute_moved_worlds(rig.scene, rig.pose, rig.scene->reparents ? 0 : top);
}

static void set_rotation(rr_rig rig, uint32_t node, rr_quat rotation) {
  rr_set_lane_quat(rotation_lane(rig, node), rr_quat_normalize(rotation));
  mark_edited(rig, node);
}

static void finish(rr_rig rig, uint32_t top) {
  recompute(rig, top);
  rr_publish(rig.scene, rig.pose);
}

static rr_quat rotation_part(rr_affine matrix) {
  rr_transform parts;
  rr_affine_decompose(matrix, &parts.translation, &parts.rotation, &parts.scale);
  return parts.rotation;
}

rr_quat rr_world_rotation(const rr_scene *scene, const rr_pose *pose, uint32_t node) {
  rr_quat q = rotation_part(rr_affine_load(rr_world(scene, pose, (int32_t)node)));
  return rr_quat_sum(q, q.w < 0 ? -1 : 1, q, 0);
}

void rr_set_world_position(const rr_scene *scene, rr_pose *pose, uint32_t node, rr_vec3 position) {
  rr_affine to_parent;
  if (!rr_affine_invert(rr_affine_load(rr_world(scene, pose, rr_parent(scene, pose, node))), &to_parent)) return;
  rr_set_lane_vec3(rr_lane_of(rr_local_pose(scene, pose), node) + RR_TRANSLATION_FLOAT,
                   rr_affine_point(to_parent, position));
  mark_edited((rr_rig){scene, pose}, node);
  finish((rr_rig){scene, pose}, node);
}

// Lays the node's Y axis along the wanted one, and its Z axis as near as a shear allows. X then follows, and points
// the other way under a mirror, as it does when a matrix is taken apart.
void rr_set_world_rotation(const rr_scene *scene, rr_pose *pose, uint32_t node, rr_quat rotation) {
  rr_rig rig = {scene, pose};
  rr_affine inverse, world = rr_affine_load(rr_world(scene, pose, (int32_t)node));
  if (!rr_world_to_rotation_axes(scene, pose, node, &inverse)) return;
  rr_affine wanted =
      rr_affine_multiply(inverse, rr_affine_compose(zero, rr_quat_normalize(rotation), (rr_vec3){1, 1, 1}));
  // The signs of the node's own scale, with any that it inherits.
  rr_affine own = rr_affine_multiply(inverse, world),
            now = rr_affine_compose(zero, rotation_of(rig, node), (rr_vec3){1, 1, 1});
  rr_vec3 y = rr_normalize(rr_scale(wanted.y, rr_dot(own.y, now.y) < 0 ? -1 : 1), now.y);
  rr_vec3 z = rr_normalize(across(rr_scale(wanted.z, rr_dot(own.z, now.z) < 0 ? -1 : 1), y), rr_perpendicular(y));
  set_rotation(rig, node, rotation_part((rr_affine){rr_cross(y, z), y, z, zero}));
  finish(rig, node);
}

void rr_aim(const rr_scene *scene, rr_pose *pose, uint32_t node, rr_vec3 axis, rr_vec3 target, double weight,
            double most_radians) {
  rr_rig rig = {scene, pose};
  rr_affine inverse, world = rr_affine_load(rr_world(scene, pose, (int32_t)node));
  if (!rr_world_to_rotation_axes(scene, pose, node, &inverse)) return;
  rr_quat turn = shortest_turn(rr_affine_direction(inverse, rr_affine_direction(world, axis)),
                               rr_affine_direction(inverse, rr_subtract(target, world.origin)));
  rr_vec3 hinge = {turn.x, turn.y, turn.z};
  double radians = 2 * atan2(rr_length(hinge), turn.w);
  turn = rr_turn_about(rr_normalize(hinge, zero), RR_MIN(radians, most_radians) * weight);
  set_rotation(rig, node, rr_quat_multiply(turn, rotation_of(rig, node)));
  finish(rig, node);
}

typedef struct {
  rr_rig rig;
  uint32_t upper, middle, end;
  rr_affine to_limb;  // From world space to the upper joint's rotation axes, with that joint at the origin.
} limb;

static rr_vec3 in_limb(const limb *l, rr_vec3 point) {
  return rr_affine_direction(l->to_limb, rr_subtract(point, position_of(l->rig, l->upper)));
}
static rr_vec3 joint_in_limb(const limb *l, uint32_t node) { return in_limb(l, position_of(l->rig, node)); }

// The unit vector, across the upper bone, towards which the lower bone folds: away from the pole on a straight limb.
static rr_vec3 fold_side(rr_vec3 along, rr_vec3 lower, const rr_vec3 *pole, rr_vec3 target) {
  rr_vec3 side = across(lower, along), any = rr_normalize(across(target, along), rr_perpendicular(along));
  if (rr_length(side) > straight_sine * rr_length(lower)) return rr_normalize(side, any);
  if (pole && rr_length(across(*pole, along)) > straight_sine * rr_length(*pole))
    return rr_normalize(rr_scale(across(*pole, along), -1), any);
  if (rr_length(side) > bend_tolerance * rr_length(lower)) return rr_normalize(side, any);
  return fabs(rr_dot(any, along)) < straight_sine ? any : rr_perpendicular(along);
}

// Where the end lies in the limb's space when it is bent by some angle: on a circle, or under a stretch on an ellipse.
typedef struct {
  rr_vec3 centre, straight, folded;
} orbit;

static double miss_at(const orbit *o, double radians, double distance) {
  return rr_length(rr_add(o->centre, rr_add(rr_scale(o->straight, cos(radians)), rr_scale(o->folded, sin(radians))))) -
         distance;
}

static double bisect_bend(const orbit *o, double low, double high, double distance) {
  bool low_overshoots = miss_at(o, low, distance) > 0;
  for (int i = 0; i < BEND_HALVINGS; i++) {
    double middle = (low + high) / 2;
    *((miss_at(o, middle, distance) > 0) == low_overshoots ? &low : &high) = middle;
  }
  return low;
}

// The angle, from 0 to half a turn, at which the end is `distance` from the upper joint, or is as near to that as it
// gets.
static double find_bend(const orbit *o, double distance) {
  double upper = rr_length(o->centre), lower = rr_length(o->straight);
  double stretch = fabs(rr_length(o->folded) - lower) + fabs(rr_dot(o->folded, o->straight)) / lower;
  if (stretch <= bend_tolerance * lower) {
    double cosine = (distance * distance - upper * upper - lower * lower) / (2 * upper * lower);
    cosine = RR_MAX(-1, RR_MIN(cosine, 1));
    return atan2(sqrt(1 - cosine * cosine), cosine);
  }
  // From the folded end, which keeps to one branch as the target moves.
  const double step = RR_PI / BEND_STEPS;
  double best = RR_PI, before = miss_at(o, best, distance);
  for (int i = BEND_STEPS - 1; i >= 0; i--) {
    double miss = miss_at(o, i * step, distance);
    if ((miss > 0) != (before > 0)) return bisect_bend(o, i * step, (i + 1) * step, distance);
    if (fabs(miss) < fabs(miss_at(o, best, distance))) best = i * step;
    before = miss;
  }
  return best;
}

static void bend(const limb *l, rr_vec3 target, const rr_vec3 *pole) {
  rr_affine to_middle, to_world, to_limb;
  rr_vec3 middle = joint_in_limb(l, l->middle), along = rr_normalize(middle, zero);
  rr_vec3 lower = rr_subtract(joint_in_limb(l, l->end), middle);
  if (!(rr_length(middle) > 0 && rr_length(lower) > 0)) return;
  if (!rr_world_to_rotation_axes(l->rig.scene, l->rig.pose, l->middle, &to_middle)) return;
  rr_affine_invert(l->to_limb, &to_world);
  to_middle = rr_affine_multiply(to_middle, to_world);
  rr_affine_invert(to_middle, &to_limb);
  // In the middle joint's own rotation axes the lower bone keeps its length.
  rr_vec3 own_lower = rr_affine_direction(to_middle, lower),
          straight = rr_normalize(rr_affine_direction(to_middle, along), zero);
  rr_vec3 side = rr_affine_direction(to_middle, fold_side(along, lower, pole, target));
  rr_vec3 folded = rr_normalize(across(side, straight), zero);
  double length = rr_length(own_lower);
  orbit o = {middle, rr_affine_direction(to_limb, rr_scale(straight, length)),
             rr_affine_direction(to_limb, rr_scale(folded, length))};
  double radians = find_bend(&o, rr_length(target));
  rr_quat turn = shortest_turn(own_lower, rr_add(rr_scale(straight, cos(radians)), rr_scale(folded, sin(radians))));
  set_rotation(l->rig, l->middle, rr_quat_multiply(turn, rotation_of(l->rig, l->middle)));
  recompute(l->rig, l->middle);
}

// Lays the end on the line to the target, and then rolls the limb about that line until the middle faces the pole.
static rr_quat swing(const limb *l, rr_vec3 target, const rr_vec3 *pole) {
  rr_quat turn = shortest_turn(joint_in_limb(l, l->end), target);
  rr_vec3 line = rr_normalize(target, zero), middle = rr_quat_rotate(turn, joint_in_limb(l, l->middle));
  if (!pole) return turn;
  rr_vec3 from = across(middle, line), to = across(*pole, line);
  // A limb that is stretched straight, or a pole on the line, leaves the roll open.
  if (!(rr_length(from) > 1e-4 * rr_length(middle) && rr_length(to) > 1e-6 * rr_length(*pole))) return turn;
  return rr_quat_multiply(rr_turn_about(line, atan2(rr_dot(rr_cross(from, to), line), rr_dot(from, to))), turn);
}

void rr_reach(const rr_scene *scene, rr_pose *pose, uint32_t end, rr_vec3 target, const rr_vec3 *pole, double weight) {
  limb l = {.rig = {scene, pose}, .middle = (uint32_t)rr_parent(scene, pose, end), .end = end};
  l.upper = (uint32_t)rr_parent(scene, pose, l.middle);
  if (!rr_world_to_rotation_axes(scene, pose, l.upper, &l.to_limb)) return;
  rr_quat upper_before = rotation_of(l.rig, l.upper), middle_before = rotation_of(l.rig, l.middle);
  rr_vec3 own_target = in_limb(&l, target), own_pole = pole ? in_limb(&l, *pole) : zero;
  bend(&l, own_target, pole ? &own_pole : NULL);
  rr_quat upper = rr_quat_multiply(swing(&l, own_target, pole ? &own_pole : NULL), upper_before);
  if (weight < 1) {
    upper = rr_quat_slerp(upper_before, upper, weight);
    set_rotation(l.rig, l.middle, rr_quat_slerp(middle_before, rotation_of(l.rig, l.middle), weight));
  }
  set_rotation(l.rig, l.upper, upper);
  finish(l.rig, l.upper);
}
