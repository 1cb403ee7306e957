// Reads the source's world matrices as anatomical rotations, four at a time.
#include "play/retarget/body.h"
#include "play/retarget/groups.h"

RR_INLINE rr_vec3x4 columns_of(const rr_body *body, const int32_t *nodes, ptrdiff_t column) {
  const rr_f32x4 *first = (const rr_f32x4 *)body->source_worlds + column;
  rr_vec4x4 rows = rr_transpose(first[(ptrdiff_t)nodes[0] * 4], first[(ptrdiff_t)nodes[1] * 4],
                                first[(ptrdiff_t)nodes[2] * 4], first[(ptrdiff_t)nodes[3] * 4]);
  return (rr_vec3x4){rows.x, rows.y, rows.z};
}

// The zero vector stays as it is.
RR_INLINE rr_vec3x4 with_length(rr_vec3x4 v, rr_f32x4 length) {
  rr_f32x4 factor = length / rr_sqrt4(rr_vec3x4_dot(v, v) + RR_TINY);
  return (rr_vec3x4){v.x * factor, v.y * factor, v.z * factor};
}

// Not yet of unit length. Each of the four ways works from a component that is large there, so none loses precision.
RR_INLINE rr_vec4x4 rotations_of(rr_vec3x4 x, rr_vec3x4 y, rr_vec3x4 z) {
  rr_f32x4 xy = x.y + y.x, yz = y.z + z.y, zx = z.x + x.z, xw = y.z - z.y, yw = z.x - x.z, zw = x.y - y.x;
  rr_f32x4 less = 1 - z.z, more = 1 + z.z, difference = x.x - y.y, sum = x.x + y.y;
  rr_vec4x4 from_x = {less + difference, xy, zx, xw}, from_y = {xy, less - difference, yz, yw};
  rr_vec4x4 from_z = {zx, yz, more - sum, zw}, from_w = {xw, yw, zw, more + sum};
  return rr_quat4_select((rr_u32x4)(z.z < 0), rr_quat4_select((rr_u32x4)(difference > 0), from_x, from_y),
                         rr_quat4_select((rr_u32x4)(sum < 0), from_z, from_w));
}

RR_INLINE rr_vec4x4 swing_to_joints(const rr_body *body, const rr_reading_group *group, rr_vec4x4 frames) {
  rr_vec3x4 from = columns_of(body, group->from, 3), to = columns_of(body, group->to, 3);
  rr_vec3x4 line = with_length((rr_vec3x4){to.x - from.x, to.y - from.y, to.z - from.z}, rr_splat(1));
  rr_vec3x4 axis = rr_quat4_rotate(frames, group->axis), about = rr_vec3x4_cross(axis, line);
  // As in rr_q_swing().
  rr_vec4x4 swing = {about.x, about.y, about.z, rr_vec3x4_dot(axis, line) + RR_JUST_OVER_ONE};
  return rr_quat4_multiply(rr_quat4_normalize(swing, rr_splat(1)), frames);
}

void rr_read_source(const rr_body *body, rr_f32x4 *rotations) {
  const rr_f32x4 turn = body->plan->source_turn;
  const rr_reading_group *group = RR_PLAN_ITEMS(body->plan, rr_reading_group, readings);
  for (const rr_reading_group *end = group + body->plan->readings.count; group < end; group++, rotations += RR_LANES) {
    rr_vec4x4 q = rotations_of(with_length(columns_of(body, group->nodes, 0), group->mirror),
                               with_length(columns_of(body, group->nodes, 1), group->mirror),
                               with_length(columns_of(body, group->nodes, 2), group->mirror));
    q = rr_quat4_normalize(rr_quat4_multiply(q, group->frame), rr_splat(1));
    if (group->swings) q = swing_to_joints(body, group, q);
    if (turn[3] != 1) q = rr_quat4_multiply(rr_transpose(turn, turn, turn, turn), q);
    rr_store_vec4x4((float *)rotations, q);
  }
}
