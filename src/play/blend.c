#include "play/stages.h"

static void copy_part(rr_pose *pose, const rr_pose *from, uint32_t start, uint32_t end) {
  if (pose != from) memcpy(RR_IN(pose, uint8_t, start), RR_AT(from, uint8_t, start), end - start);
}

static rr_vec3 mix(rr_vec3 a, rr_vec3 b, double weight) { return rr_add(rr_scale(a, 1 - weight), rr_scale(b, weight)); }

static rr_transform blend_local(const rr_transform *a, const rr_transform *b, double weight) {
  if (weight == 0 || weight == 1) return weight == 0 ? *a : *b;
  return (rr_transform){mix(a->translation, b->translation, weight), rr_quat_slerp(a->rotation, b->rotation, weight),
                        mix(a->scale, b->scale, weight)};
}

// A mesh's morphs follow the first node that draws it.
static void blend_morphs(const rr_scene *scene, rr_pose *pose, const float *a, const float *b, float weight,
                         rr_range morphs) {
  float *weights = RR_IN(pose, float, scene->pose.morphs);
  for (uint32_t i = morphs.offset; i < morphs.offset + morphs.count; i++)
    weights[i] = a[i] * (1 - weight) + b[i] * weight;
}

static void copy_switches(const rr_scene *scene, rr_pose *pose, const rr_pose *from, uint32_t node) {
  for (uint32_t field = RR_NODE_PARENT; field < RR_NODE_VISIBLE; field++) {
    RR_IN(pose, int32_t, rr_integer_column(scene, field))[node] = rr_node_integer(scene, from, node, field);
  }
  for (uint32_t field = RR_NODE_VISIBLE; field < RR_NODE_FIELD_COUNT; field++) {
    uint32_t column = rr_flag_column(scene, field);
    RR_IN(pose, uint8_t, column)[node] = RR_AT(from, uint8_t, column)[node];
  }
}

void rr_pose_blend(const rr_scene *scene, rr_pose *pose, const rr_pose *a, const rr_pose *b, float weight,
                   const float *mask) {
  const rr_pose_layout *layout = &scene->pose;
  const rr_pose *nearer = weight < 0.5F ? a : b;
  // All but the parts that are mixed node by node, which may still have to be read from this very pose.
  copy_part(pose, nearer, layout->inputs, layout->integers);
  if (!mask) copy_part(pose, nearer, layout->integers, layout->morphs);
  copy_part(pose, nearer, layout->variables, layout->translations);
  copy_part(pose, nearer, layout->parents, layout->shadow);
  const rr_mesh_info *meshes = RR_ITEMS(scene, rr_mesh_info, scene->meshes);
  for (uint32_t node = 0; node < scene->node_count; node++) {
    float own = mask ? weight * mask[node] : weight;
    rr_transform from = rr_pose_local(scene, a, node), to = rr_pose_local(scene, b, node);
    rr_transform local = blend_local(&from, &to, own);
    rr_pose_set_local(scene, pose, node, &local);
    if (mask) copy_switches(scene, pose, own < 0.5F ? a : b, node);
  }
  for (uint32_t mesh = 0; mesh < scene->meshes.count; mesh++) {
    float own = mask && meshes[mesh].first_node >= 0 ? weight * mask[meshes[mesh].first_node] : weight;
    blend_morphs(scene, pose, RR_AT(a, float, layout->morphs), RR_AT(b, float, layout->morphs), own,
                 meshes[mesh].morphs);
  }
  if (mask && scene->reparents) rr_order_live_nodes(scene, pose);
  if (mask) rr_resolve_materials(scene, pose, true);
  rr_pose_update(scene, pose);
}
