#include "play/bind/binding.h"

#include "play/lanes.h"

enum { DRIVES_TRANSFORM = RR_DRIVES_TRANSLATION | RR_DRIVES_ROTATION | RR_DRIVES_SCALE };

// A link is linear in each of the source's translation, rotation and scale, so it is kept as the image of each of their
// components.
typedef struct {
  rr_vec3x4 translation[3], offset;
  rr_vec4x4 rotation[4];
  rr_vec3x4 scale[3];
  rr_u32x4 drives_translation, drives_rotation, drives_scale;
  uint32_t source_floats[RR_LANES];  // Where each lane's source begins in its local pose.
  uint32_t group, drives;
  bool is_aligned;  // The sources are one group, in the same order.
  bool is_plain;    // The links change nothing, as between two exports of one rig.
} bound_group;

typedef struct {
  uint32_t target, source;
} pair;

// Then come the groups, the pairs of morphs, and the pairs of nodes whose visibility is carried.
typedef struct {
  _Alignas(16) uint32_t group_count;
  uint32_t morph_count, visible_count;
} binding;

static bound_group *groups_of(binding *plan) { return (bound_group *)(plan + 1); }
static pair *pairs_of(binding *plan) { return (pair *)(groups_of(plan) + plan->group_count); }

size_t rr_binding_size(uint32_t node_count, uint32_t morph_pair_count) {
  return sizeof(binding) + (node_count / RR_LANES + 1) * sizeof(bound_group) +
         ((size_t)node_count + morph_pair_count) * sizeof(pair);
}

// Links come from rest poses in floats, so one that changes nothing is only this near to it.
static bool is_near(double a, double b) { return fabs(a - b) < 2e-7; }

static bool is_unit_vector(rr_vec3 v, int axis) {
  return is_near(v.x, axis == 0) && is_near(v.y, axis == 1) && is_near(v.z, axis == 2);
}

static void plan_lane(bound_group *group, uint32_t lane, const rr_link *link) {
  rr_vec3 offset = rr_carry(link, &(rr_transform){0}).translation;
  rr_set_lane_vec3((float *)&group->offset + lane, offset);
  if (link->drives & RR_DRIVES_TRANSLATION) group->is_plain &= is_unit_vector(offset, -1);
  for (int axis = 0; axis < 4; axis++) {
    rr_vec3 unit = {axis == 0, axis == 1, axis == 2};
    rr_transform image = rr_carry(link, &(rr_transform){unit, {unit.x, unit.y, unit.z, axis == 3}, unit});
    rr_quat q = image.rotation;
    rr_set_lane_quat((float *)&group->rotation[axis] + lane, q);
    group->is_plain &= is_unit_vector((rr_vec3){q.x, q.y, q.z}, axis) && is_near(q.w, axis == 3);
    if (axis == 3) break;
    image.translation = rr_subtract(image.translation, offset);
    rr_set_lane_vec3((float *)&group->translation[axis] + lane, image.translation);
    rr_set_lane_vec3((float *)&group->scale[axis] + lane, image.scale);
    if (link->drives & RR_DRIVES_TRANSLATION) group->is_plain &= is_unit_vector(image.translation, axis);
    if (link->drives & RR_DRIVES_SCALE) group->is_plain &= is_unit_vector(image.scale, axis);
  }
  group->drives_translation[lane] = link->drives & RR_DRIVES_TRANSLATION ? UINT32_MAX : 0;
  group->drives_rotation[lane] = link->drives & RR_DRIVES_ROTATION ? UINT32_MAX : 0;
  group->drives_scale[lane] = link->drives & RR_DRIVES_SCALE ? UINT32_MAX : 0;
  group->drives |= link->drives;
}

static void plan_group(bound_group *group, uint32_t index, const rr_link *links, uint32_t lane_count) {
  *group = (bound_group){.group = index, .is_aligned = true, .is_plain = true};
  for (uint32_t lane = 0; lane < lane_count; lane++) {
    if (!(links[lane].drives & DRIVES_TRANSFORM)) continue;
    uint32_t source = (uint32_t)links[lane].source, first = source / RR_LANES * RR_GROUP_FLOATS;
    // Lanes that are not driven read the first source's neighbours, and ignore them.
    for (uint32_t other = 0; !group->drives && other < RR_LANES; other++) group->source_floats[other] = first + other;
    group->is_aligned &= group->source_floats[lane] == first + source % RR_LANES;
    group->source_floats[lane] = first + source % RR_LANES;
    plan_lane(group, lane, &links[lane]);
  }
}

size_t rr_plan_binding(void *storage, rr_rig target, const rr_link *links, const uint32_t *morph_pairs,
                       uint32_t morph_pair_count) {
  const uint32_t node_count = target.scene->node_count;
  binding *plan = storage;
  *plan = (binding){.morph_count = morph_pair_count};
  for (uint32_t first = 0; first < node_count; first += RR_LANES) {
    bound_group *group = groups_of(plan) + plan->group_count;
    plan_group(group, first / RR_LANES, links + first, RR_MIN(node_count - first, RR_LANES));
    plan->group_count += group->drives != 0;
  }
  rr_copy(pairs_of(plan), morph_pairs, morph_pair_count * sizeof(pair));
  pair *visible = pairs_of(plan) + morph_pair_count;
  for (uint32_t node = 0; node < node_count; node++) {
    if (links[node].drives & RR_DRIVES_VISIBLE)
      visible[plan->visible_count++] = (pair){node, (uint32_t)links[node].source};
  }
  return (size_t)((uint8_t *)(visible + plan->visible_count) - (uint8_t *)plan);
}

RR_INLINE rr_f32x4 gather(const bound_group *group, const float *source) {
  const uint32_t *at = group->source_floats;
  if (group->is_aligned) return *(const rr_f32x4 *)(source + at[0]);
  return (rr_f32x4){source[at[0]], source[at[1]], source[at[2]], source[at[3]]};
}

RR_INLINE rr_vec3x4 gather_vec3(const bound_group *group, const float *x) {
  return (rr_vec3x4){gather(group, x), gather(group, x + RR_LANES), gather(group, x + 2 * (size_t)RR_LANES)};
}

RR_INLINE rr_vec3x4 map_vec3(const rr_vec3x4 m[3], rr_vec3x4 v) {
  return (rr_vec3x4){m[0].x * v.x + m[1].x * v.y + m[2].x * v.z, m[0].y * v.x + m[1].y * v.y + m[2].y * v.z,
                     m[0].z * v.x + m[1].z * v.y + m[2].z * v.z};
}

RR_INLINE rr_vec4x4 map_quat(const rr_vec4x4 m[4], rr_vec4x4 q) {
  return (rr_vec4x4){m[0].x * q.x + m[1].x * q.y + m[2].x * q.z + m[3].x * q.w,
                     m[0].y * q.x + m[1].y * q.y + m[2].y * q.z + m[3].y * q.w,
                     m[0].z * q.x + m[1].z * q.y + m[2].z * q.z + m[3].z * q.w,
                     m[0].w * q.x + m[1].w * q.y + m[2].w * q.z + m[3].w * q.w};
}

RR_INLINE void follow_group(const bound_group *group, const float *source, rr_transform4 *out) {
  if (group->drives & RR_DRIVES_TRANSLATION) {
    rr_vec3x4 t = gather_vec3(group, source + RR_TRANSLATION_FLOAT);
    if (!group->is_plain) {
      t = map_vec3(group->translation, t);
      t = (rr_vec3x4){t.x + group->offset.x, t.y + group->offset.y, t.z + group->offset.z};
    }
    out->translation = rr_vec3x4_select(group->drives_translation, t, out->translation);
  }
  if (group->drives & RR_DRIVES_ROTATION) {
    rr_vec3x4 v = gather_vec3(group, source + RR_ROTATION_FLOAT);
    rr_vec4x4 q = {v.x, v.y, v.z, gather(group, source + RR_ROTATION_FLOAT + 3 * (size_t)RR_LANES)};
    out->rotation =
        rr_quat4_select(group->drives_rotation, group->is_plain ? q : map_quat(group->rotation, q), out->rotation);
  }
  if (group->drives & RR_DRIVES_SCALE) {
    rr_vec3x4 s = gather_vec3(group, source + RR_SCALE_FLOAT);
    out->scale = rr_vec3x4_select(group->drives_scale, group->is_plain ? s : map_vec3(group->scale, s), out->scale);
  }
}

void rr_follow_binding(void *storage, rr_rig source, rr_rig target, double seconds) {
  (void)seconds;
  binding *plan = storage;
  const rr_transform4 *from = rr_local_pose(source.scene, source.pose);
  rr_transform4 *to = rr_local_pose(target.scene, target.pose);
  for (const bound_group *group = groups_of(plan), *end = group + plan->group_count; group < end; group++)
    follow_group(group, (const float *)from, to + group->group);
  const pair *each = pairs_of(plan);
  for (uint32_t i = 0; i < plan->morph_count; i++, each++)
    rr_morph_weights(target.scene, to)[each->target] = rr_morph_weights(source.scene, from)[each->source];
  const uint8_t *shown = RR_AT(source.pose, uint8_t, rr_flag_column(source.scene, RR_NODE_VISIBLE));
  uint8_t *visible = RR_IN(target.pose, uint8_t, rr_flag_column(target.scene, RR_NODE_VISIBLE));
  for (uint32_t i = 0; i < plan->visible_count; i++, each++) visible[each->target] = shown[each->source];
}
