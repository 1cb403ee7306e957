// Turns Euler angles, translations and scales into local transforms and matrices, four nodes at a time.
#include "play/stages.h"
#include "scene/rules.h"

typedef struct {
  rr_f32x4 sine, cosine;
  rr_u32x4 turns;  // The lowest bit tells whether both have the opposite sign.
} half_angle;

RR_INLINE half_angle halve(const rr_angle_constants *k, rr_f32x4 angle) {
  // Adding the rounder leaves the nearest whole number of turns in the low bits.
  rr_f32x4 rounded = angle * k->turns_per_unit + k->rounder, turns = rounded - k->rounder;
  rr_f32x4 x = (angle - turns * k->turn_high - turns * k->turn_low) * k->half_radians_per_unit, xx = x * x;
  rr_f32x4 sine = ((k->sine[3] * xx + k->sine[2]) * xx + k->sine[1]) * xx + k->sine[0];
  rr_f32x4 cosine = ((k->cosine[3] * xx + k->cosine[2]) * xx + k->cosine[1]) * xx + k->cosine[0];
  return (half_angle){x + x * xx * sine, k->one + xx * cosine, (rr_u32x4)rounded};
}

// The sine and cosine of half the angle about X, and the four products of those about Y and Z.
typedef struct __attribute__((may_alias)) {
  rr_f32x4 sx, cx, cc, ss, sc, cs;
} half_products;

_Static_assert(sizeof(half_products) <= RR_LOCAL_VECTORS * sizeof(rr_f32x4), "they wait in the group's matrices");

RR_INLINE half_products products_of(const rr_angle_constants *k, const rr_f32x4 *angles) {
  half_angle x = halve(k, angles[0]), y = halve(k, angles[1]), z = halve(k, angles[2]);
  rr_u32x4 flip = (x.turns ^ y.turns ^ z.turns) << 31;
  return (half_products){rr_xor4(x.sine, flip), rr_xor4(x.cosine, flip), y.cosine * z.cosine,
                         y.sine * z.sine,       y.sine * z.cosine,       y.cosine * z.sine};
}

RR_INLINE rr_vec4x4 quaternions_of(const rr_f32x4 *products, const rr_group_form *form) {
  rr_f32x4 sx = products[0], cx = products[1], cc = products[2], ss = products[3], sc = products[4], cs = products[5];
  rr_vec4x4 q = {sx * cc + rr_xor4(cx * ss, form->signs[0]), cx * sc + rr_xor4(sx * cs, form->signs[1]),
                 cx * cs + rr_xor4(sx * sc, form->signs[2]), cx * cc + rr_xor4(sx * ss, form->signs[3])};
  if (!form->has_pre_rotation) return q;
  rr_vec4x4 p = form->pre_rotation;
  return (rr_vec4x4){p.w * q.x + p.x * q.w + p.y * q.z - p.z * q.y, p.w * q.y - p.x * q.z + p.y * q.w + p.z * q.x,
                     p.w * q.z + p.x * q.y - p.y * q.x + p.z * q.w, p.w * q.w - p.x * q.x - p.y * q.y - p.z * q.z};
}

RR_INLINE void write_matrices(rr_f32x4 *restrict out, rr_vec3x4 t, rr_vec4x4 q, rr_vec3x4 s, rr_f32x4 one) {
  rr_f32x4 x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
  rr_f32x4 xx = q.x * x2, yy = q.y * y2, zz = q.z * z2, xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;
  rr_f32x4 wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
  out[0] = (one - (yy + zz)) * s.x;
  out[1] = (xy + wz) * s.x;
  out[2] = (xz - wy) * s.x;
  out[3] = (xy - wz) * s.y;
  out[4] = (one - (xx + zz)) * s.y;
  out[5] = (yz + wx) * s.y;
  out[6] = (xz + wy) * s.z;
  out[7] = (yz - wx) * s.z;
  out[8] = (one - (xx + yy)) * s.z;
  out[9] = t.x;
  out[10] = t.y;
  out[11] = t.z;
}

static RR_NOINLINE void recompute_matrices(const rr_scene *scene, rr_pose *pose, size_t group) {
  const rr_pose_layout *layout = &scene->pose;
  write_matrices(RR_IN(pose, rr_f32x4, layout->locals) + group * RR_LOCAL_VECTORS,
                 rr_load_vec3x4(RR_IN(pose, float, layout->translations) + group * 12),
                 rr_load_vec4x4(RR_IN(pose, float, layout->rotations) + group * 16),
                 rr_load_vec3x4(RR_IN(pose, float, layout->scales) + group * 12), scene->angles.one);
}

void rr_recompute_local_matrices(const rr_scene *scene, rr_pose *pose) {
  for (uint32_t group = 0; group < scene->group_count; group++) recompute_matrices(scene, pose, group);
}

static void apply_pivots(rr_transform *local, const rr_folded_pivots *pivots) {
  local->rotation = rr_quat_multiply(local->rotation, rr_quat_load(pivots->inverse_post_rotation));
  rr_vec3 lever =
      rr_subtract(rr_vec3_load(pivots->lever), rr_multiply(local->scale, rr_vec3_load(pivots->scaling_pivot)));
  local->translation =
      rr_add(rr_add(local->translation, rr_vec3_load(pivots->offset)), rr_quat_rotate(local->rotation, lever));
}

static void apply_animated_pivots(const rr_scene *scene, const rr_pose *pose, const rr_special_node *special,
                                  rr_transform *local) {
  const float *pivots = RR_AT(pose, float, special->animated_pivots);
  const float *angles = RR_AT(pose, float, rr_input_offset(scene, special->node, RR_NODE_ROTATION));
  rr_vec3 radians =
      rr_scale((rr_vec3){angles[0], angles[RR_LANES], angles[2 * (size_t)RR_LANES]}, scene->radians_per_unit);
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
  rr_transform local = rr_pose_local(scene, pose, special->node);
  if (special->animated_pivots) {
    apply_animated_pivots(scene, pose, special, &local);
  } else if (special->has_pivots) {
    apply_pivots(&local, &special->pivots);
  }
  const rr_dual_result *dual = RR_IN(pose, rr_dual_result, special->dual);
  if (special->dual && dual->active) {
    local.translation = rr_vec3_load(dual->translation);
    local.rotation = rr_quat_load(dual->rotation);
  }
  if (special->basis || special->parent_basis) {
    apply_bases(&local, &scene->bases[special->parent_basis], &scene->bases[special->basis]);
  }
  rr_pose_set_local(scene, pose, special->node, &local);
}

static RR_NOINLINE void correct_special_nodes(const rr_scene *scene, rr_pose *pose) {
  const rr_special_node *specials = RR_ITEMS(scene, rr_special_node, scene->special_nodes);
  const uint8_t *dirty = RR_IN(pose, uint8_t, scene->pose.dirty);
  for (uint32_t i = 0, count = scene->special_nodes.count; i < count; i++) {
    uint32_t group = specials[i].node / RR_LANES;
    if (!dirty[group]) continue;
    correct_node(scene, pose, &specials[i]);
    if (i + 1 == count || specials[i + 1].node / RR_LANES != group) recompute_matrices(scene, pose, group);
  }
}

void rr_compute_locals(const rr_scene *scene, rr_pose *pose, const uint32_t *groups, uint32_t count) {
  const rr_pose_layout *layout = &scene->pose;
  const uint32_t *forms = RR_AT(scene, uint32_t, scene->group_forms);
  const rr_f32x4 *all_inputs = RR_IN(pose, rr_f32x4, layout->inputs);
  rr_f32x4 *locals = RR_IN(pose, rr_f32x4, layout->locals);
  float *translations = RR_IN(pose, float, layout->translations), *rotations = RR_IN(pose, float, layout->rotations);
  float *scales = RR_IN(pose, float, layout->scales);
  // Two short loops overlap their long chains of arithmetic better than one long one.
  for (uint32_t i = 0; i < count; i++) {
    size_t group = groups[i];
    *(half_products *)(locals + group * RR_LOCAL_VECTORS) =
        products_of(&scene->angles, all_inputs + group * RR_INPUT_VECTORS + RR_NODE_ROTATION);
  }
  for (uint32_t i = 0; i < count; i++) {
    size_t group = groups[i];
    const rr_f32x4 *inputs = all_inputs + group * RR_INPUT_VECTORS;
    rr_vec4x4 q = quaternions_of(locals + group * RR_LOCAL_VECTORS, RR_AT(scene, rr_group_form, forms[group]));
    rr_vec3x4 t = {inputs[0], inputs[1], inputs[2]}, s = {inputs[6], inputs[7], inputs[8]};
    write_matrices(locals + group * RR_LOCAL_VECTORS, t, q, s, scene->angles.one);
    rr_store_vec3x4(translations + group * 12, t);
    rr_store_vec4x4(rotations + group * 16, q);
    rr_store_vec3x4(scales + group * 12, s);
  }
  if (scene->special_nodes.count > 0) correct_special_nodes(scene, pose);
}
