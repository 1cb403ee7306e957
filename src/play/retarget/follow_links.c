// Carries local transforms from node to node, four at a time.
#include "play/lanes.h"
#include "play/retarget/plan.h"
#include "play/retarget/retarget.h"

RR_INLINE rr_f32x4 gather(const rr_link_group *group, const float *source) {
  const uint32_t *at = group->source_floats;
  if (group->is_aligned) return *(const rr_f32x4 *)(source + at[0]);
  return (rr_f32x4){source[at[0]], source[at[1]], source[at[2]], source[at[3]]};
}

RR_INLINE rr_vec3x4 gather_vec3(const rr_link_group *group, const float *x) {
  return (rr_vec3x4){gather(group, x), gather(group, x + RR_LANES), gather(group, x + 2 * (size_t)RR_LANES)};
}

RR_INLINE rr_vec3x4 map_vec3(const rr_vec3x4 m[4], rr_vec3x4 v) {
  return (rr_vec3x4){m[0].x * v.x + m[1].x * v.y + m[2].x * v.z + m[3].x,
                     m[0].y * v.x + m[1].y * v.y + m[2].y * v.z + m[3].y,
                     m[0].z * v.x + m[1].z * v.y + m[2].z * v.z + m[3].z};
}

RR_INLINE rr_vec4x4 map_quat(const rr_vec4x4 m[4], rr_vec4x4 q) {
  return (rr_vec4x4){m[0].x * q.x + m[1].x * q.y + m[2].x * q.z + m[3].x * q.w,
                     m[0].y * q.x + m[1].y * q.y + m[2].y * q.z + m[3].y * q.w,
                     m[0].z * q.x + m[1].z * q.y + m[2].z * q.z + m[3].z * q.w,
                     m[0].w * q.x + m[1].w * q.y + m[2].w * q.z + m[3].w * q.w};
}

RR_INLINE void follow_group(const rr_link_group *group, const float *source, rr_transform4 *out) {
  if (group->is_copy) {
    // Member by member, since a copy of the whole struct becomes a call.
    const rr_transform4 *whole = (const rr_transform4 *)(source + group->source_floats[0]);
    rr_vec3x4 t = whole->translation, s = whole->scale;
    rr_vec4x4 q = whole->rotation;
    out->translation = (rr_vec3x4){t.x, t.y, t.z};
    out->rotation = (rr_vec4x4){q.x, q.y, q.z, q.w};
    out->scale = (rr_vec3x4){s.x, s.y, s.z};
    return;
  }
  if (group->drives & RR_DRIVES_TRANSLATION) {
    rr_vec3x4 t = gather_vec3(group, source + RR_TRANSLATION_FLOAT);
    if (group->changes & RR_DRIVES_TRANSLATION) t = map_vec3(group->translation, t);
    out->translation = rr_vec3x4_select(group->translated, t, out->translation);
  }
  if (group->drives & RR_DRIVES_ROTATION) {
    rr_vec3x4 v = gather_vec3(group, source + RR_ROTATION_FLOAT);
    rr_vec4x4 q = {v.x, v.y, v.z, gather(group, source + RR_ROTATION_FLOAT + 3 * (size_t)RR_LANES)};
    if (group->changes & RR_DRIVES_ROTATION) q = map_quat(group->rotation, q);
    out->rotation = rr_quat4_select(group->rotated, q, out->rotation);
  }
  if (group->drives & RR_DRIVES_SCALE) {
    rr_vec3x4 s = gather_vec3(group, source + RR_SCALE_FLOAT);
    if (group->changes & RR_DRIVES_SCALE) s = map_vec3(group->scale, s);
    out->scale = rr_vec3x4_select(group->scaled, s, out->scale);
  }
}

void rr_follow_links(void *bytes, rr_rig source, rr_rig target, double seconds) {
  (void)seconds;
  const rr_link_plan *plan = bytes;
  const rr_transform4 *from = rr_local_pose(source.scene, source.pose);
  rr_transform4 *to = rr_local_pose(target.scene, target.pose);
  const rr_link_group *group = RR_PLAN_ITEMS(plan, rr_link_group, groups);
  for (const rr_link_group *end = group + plan->groups.count; group < end; group++)
    follow_group(group, (const float *)from, to + group->group);

  const rr_index_pair *morphs = RR_PLAN_ITEMS(plan, rr_index_pair, morphs);
  for (uint32_t i = 0; i < plan->morphs.count; i++)
    rr_morph_weights(target.scene, to)[morphs[i].index] = rr_morph_weights(source.scene, from)[morphs[i].source];

  const rr_index_pair *nodes = RR_PLAN_ITEMS(plan, rr_index_pair, visibilities);
  const uint8_t *shown = RR_AT(source.pose, uint8_t, rr_flag_column(source.scene, RR_NODE_VISIBLE));
  uint8_t *visible = RR_IN(target.pose, uint8_t, rr_flag_column(target.scene, RR_NODE_VISIBLE));
  for (uint32_t i = 0; i < plan->visibilities.count; i++) visible[nodes[i].index] = shown[nodes[i].source];
}
