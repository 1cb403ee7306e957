// Turns what the curves gave into local transforms, four nodes at a time.
#include "play/lanes.h"
#include "play/local_matrices.h"
#include "play/sample/stages.h"
#include "scene/rules/pivots.h"

typedef struct {
  rr_f32x4 sine, cosine;
} sine_and_cosine;

// For radians within a quarter turn of 0.
RR_INLINE sine_and_cosine evaluate(const rr_angle_constants *k, rr_f32x4 x) {
  rr_f32x4 xx = x * x;
  rr_f32x4 sine = ((k->sine[3] * xx + k->sine[2]) * xx + k->sine[1]) * xx + k->sine[0];
  rr_f32x4 cosine = ((k->cosine[3] * xx + k->cosine[2]) * xx + k->cosine[1]) * xx + k->cosine[0];
  return (sine_and_cosine){x + x * xx * sine, k->one + xx * cosine};
}

// Each turn that is taken off flips the quaternion, and so the sign bit of `flip`.
RR_INLINE rr_f32x4 take_off_turns(const rr_angle_constants *k, rr_f32x4 angle, rr_u32x4 *flip) {
  // Adding the rounder leaves the nearest whole number of turns in the low bits.
  rr_f32x4 rounded = angle * k->turns_per_unit + k->rounder, turns = rounded - k->rounder;
  *flip ^= (rr_u32x4)rounded << 31;
  return angle - turns * k->turn_high - turns * k->turn_low;
}

// The sine and cosine of half the angle about X, and the four products of those about Y and Z.
typedef struct {
  rr_f32x4 sx, cx, cc, ss, sc, cs;
} half_products;

RR_INLINE half_products products_of(const rr_angle_constants *k, const rr_f32x4 *angles) {
  rr_f32x4 a = angles[0], b = angles[1], c = angles[2];
  rr_u32x4 flip = {0};
  // Few joints ever turn so far, and the result is the same to the bit.
  if (rr_any((rr_u32x4)(rr_max4(a * a, rr_max4(b * b, c * c)) > k->nearly_half_turn_squared))) {
    a = take_off_turns(k, a, &flip);
    b = take_off_turns(k, b, &flip);
    c = take_off_turns(k, c, &flip);
  }
  sine_and_cosine x = evaluate(k, a * k->half_radians_per_unit), y = evaluate(k, b * k->half_radians_per_unit),
                  z = evaluate(k, c * k->half_radians_per_unit);
  return (half_products){rr_xor4(x.sine, flip), rr_xor4(x.cosine, flip), y.cosine * z.cosine,
                         y.sine * z.sine,       y.sine * z.cosine,       y.cosine * z.sine};
}

RR_INLINE rr_vec4x4 quaternions_of(const half_products *products, const rr_group_form *form) {
  rr_f32x4 sx = products->sx, cx = products->cx, cc = products->cc, ss = products->ss, sc = products->sc,
           cs = products->cs;
  rr_vec4x4 q = {sx * cc + rr_xor4(cx * ss, form->signs[0]), cx * sc + rr_xor4(sx * cs, form->signs[1]),
                 cx * cs + rr_xor4(sx * sc, form->signs[2]), cx * cc + rr_xor4(sx * ss, form->signs[3])};
  return form->has_pre_rotation ? rr_quat4_multiply(form->pre_rotation, q) : q;
}

static void apply_pivots(rr_transform *local, const rr_folded_pivots *pivots) {
  local->rotation = rr_quat_multiply(local->rotation, rr_quat_load(pivots->inverse_post_rotation));
  rr_vec3 lever =
      rr_subtract(rr_vec3_load(pivots->lever), rr_multiply(local->scale, rr_vec3_load(pivots->scaling_pivot)));
  local->translation =
      rr_add(rr_add(local->translation, rr_vec3_load(pivots->offset)), rr_quat_rotate(local->rotation, lever));
}

static RR_COLD void apply_animated_pivots(const rr_scene *scene, const rr_pose *pose, const rr_special_node *special,
                                          rr_transform *local) {
  const float *pivots = RR_AT(pose, float, special->animated_pivots);
  const float *angles = RR_AT(pose, float, rr_input_offset(scene, special->node, RR_NODE_ROTATION));
  rr_vec3 radians = rr_scale(rr_lane_vec3(angles), scene->radians_per_unit);
  local->rotation =
      rr_quat_multiply(rr_quat_from_euler(rr_scale(rr_vec3_load(pivots), scene->radians_per_unit), RR_ORDER_XYZ),
                       rr_quat_from_euler(radians, rr_order_of(pivots[RR_PIVOT_FLOATS - 1])));
  rr_folded_pivots folded = rr_fold_pivots(pivots, scene->radians_per_unit);
  apply_pivots(local, &folded);
}

static void apply_bases(rr_transform *local, const rr_basis *above, const rr_basis *own) {
  const double scale[3] = {local->scale.x, local->scale.y, local->scale.z};
  local->translation = rr_affine_direction(above->inverse, local->translation);
  local->rotation =
      rr_quat_multiply(rr_quat_conjugate(above->rotation), rr_quat_multiply(local->rotation, own->rotation));
  local->scale = (rr_vec3){scale[own->axes[0]], scale[own->axes[1]], scale[own->axes[2]]};
}

static void correct_node(const rr_scene *scene, rr_pose *pose, const rr_special_node *special) {
  rr_transform local = rr_get_transform(rr_local_pose(scene, pose), special->node);
  if (special->animated_pivots) {
    apply_animated_pivots(scene, pose, special, &local);
  } else if (special->has_pivots) {
    apply_pivots(&local, &special->pivots);
  }
  const rr_rigid_result *rigid = RR_IN(pose, rr_rigid_result, special->rigid);
  if (special->rigid && rigid->active) {
    local.translation = rr_vec3_load(rigid->translation);
    local.rotation = rr_quat_load(rigid->rotation);
  }
  if (special->basis || special->parent_basis) {
    apply_bases(&local, &scene->bases[special->parent_basis], &scene->bases[special->basis]);
  }
  rr_set_transform(rr_local_pose(scene, pose), special->node, &local);
}

static RR_NOINLINE void copy_placement(const rr_scene *scene, rr_pose *pose, const uint32_t *groups, uint32_t count) {
  const rr_f32x4 *inputs = RR_IN(pose, rr_f32x4, scene->pose.inputs);
  rr_transform4 *local = rr_local_pose(scene, pose);
  for (uint32_t i = 0; i < count; i++) {
    size_t group = groups[i];
    const rr_f32x4 *t = inputs + group * RR_INPUT_VECTORS + RR_NODE_TRANSLATION,
                   *s = inputs + group * RR_INPUT_VECTORS + RR_NODE_SCALE;
    local[group].translation = (rr_vec3x4){t[0], t[1], t[2]};
    local[group].scale = (rr_vec3x4){s[0], s[1], s[2]};
  }
}

static RR_NOINLINE void correct_special_nodes(const rr_scene *scene, rr_pose *pose, const uint32_t *groups,
                                              uint32_t count, uint32_t placed_count, bool with_matrices) {
  const rr_special_node *specials = RR_ITEMS(scene, rr_special_node, scene->special_nodes);
  const uint32_t *starts = RR_AT(scene, uint32_t, scene->special_starts);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t first = starts[groups[i]], end = starts[groups[i] + 1];
    if (first == end) continue;
    // A correction works in place, so it needs a fresh copy even where only the rotation has changed.
    if (i >= placed_count) copy_placement(scene, pose, groups + i, 1);
    for (uint32_t k = first; k < end; k++) correct_node(scene, pose, &specials[k]);
    if (with_matrices) rr_compute_local_matrices(scene, pose, groups + i, 1);
  }
}

// Enough for a figure with fingers and a face, in 3 kB of the stack.
enum { MOST_GROUPS_AT_ONCE = 32 };

RR_INLINE void convert_angles(const rr_scene *scene, rr_pose *pose, const uint32_t *groups, uint32_t count,
                              bool with_matrices) {
  const uint32_t *forms = RR_AT(scene, uint32_t, scene->group_forms);
  const rr_f32x4 *inputs = RR_IN(pose, rr_f32x4, scene->pose.inputs);
  rr_transform4 *local = rr_local_pose(scene, pose);
  rr_f32x4 *matrices = rr_local_matrices(scene, pose);
  // Two short loops overlap their long chains of arithmetic better than one long one.
  half_products products[MOST_GROUPS_AT_ONCE];
  for (uint32_t i = 0; i < count; i++)
    products[i] = products_of(&scene->angles, inputs + (size_t)groups[i] * RR_INPUT_VECTORS + RR_NODE_ROTATION);
  for (uint32_t i = 0; i < count; i++) {
    size_t group = groups[i];
    rr_vec4x4 q = quaternions_of(&products[i], RR_AT(scene, rr_group_form, forms[group]));
    local[group].rotation = q;
    if (with_matrices)
      rr_write_local_matrices(matrices + group * RR_MATRIX_VECTORS, local + group, q, scene->angles.one);
  }
}

static RR_NOINLINE void normalize_quaternions(const rr_scene *scene, rr_pose *pose, const uint32_t *groups,
                                              uint32_t count) {
  rr_transform4 *local = rr_local_pose(scene, pose);
  const rr_f32x4 one = scene->angles.one;
  for (uint32_t i = 0; i < count; i++) {
    const rr_f32x4 *inputs = RR_IN(pose, rr_f32x4, scene->pose.inputs) + (size_t)groups[i] * RR_INPUT_VECTORS;
    const rr_f32x4 *x = inputs + RR_NODE_ROTATION;
    rr_vec4x4 q = {x[0], x[1], x[2], x[RR_X_TO_W]};
    // The lanes past the last node are zero.
    q.w = rr_select4((rr_u32x4)(rr_quat4_dot(q, q) == 0), one, q.w);
    local[groups[i]].rotation = rr_quat4_normalize(q, one);
  }
}

void rr_compute_locals(const rr_scene *scene, rr_pose *pose, const uint32_t *groups, uint32_t count,
                       uint32_t placed_count, bool with_matrices) {
  copy_placement(scene, pose, groups, placed_count);
  if (scene->has_quaternions) {
    normalize_quaternions(scene, pose, groups, count);
    if (with_matrices) rr_compute_local_matrices(scene, pose, groups, count);
  } else {
    for (uint32_t first = 0; first < count; first += MOST_GROUPS_AT_ONCE)
      convert_angles(scene, pose, groups + first, RR_MIN(count - first, MOST_GROUPS_AT_ONCE), with_matrices);
  }
  if (scene->special_nodes.count > 0) correct_special_nodes(scene, pose, groups, count, placed_count, with_matrices);
}
