// The pose always holds the weighted mean of the layers so far, so each new one is a single interpolation, and what
// all layers agree on comes out exactly.
#include "play/mix/mix.h"

#include "play/lanes.h"
#include "play/local_matrices.h"
#include "play/mix/scope.h"

static const rr_transform4 *rest_local_pose(const rr_scene *scene, const rr_pose *pose) {
  return RR_AT(pose, rr_transform4, scene->pose.rest_local_pose);
}

RR_INLINE void move_towards(rr_transform4 *mean, const rr_transform4 *layer, rr_f32x4 share, bool is_placed) {
  rr_vec4x4 from = mean->rotation, to = layer->rotation;
  rr_u32x4 sign = rr_sign4(rr_quat4_dot(from, to));
  mean->rotation =
      (rr_vec4x4){rr_lerp4(from.x, rr_xor4(to.x, sign), share), rr_lerp4(from.y, rr_xor4(to.y, sign), share),
                  rr_lerp4(from.z, rr_xor4(to.z, sign), share), rr_lerp4(from.w, rr_xor4(to.w, sign), share)};
  if (!is_placed) return;
  mean->translation = rr_vec3x4_lerp(mean->translation, layer->translation, share);
  mean->scale = rr_vec3x4_lerp(mean->scale, layer->scale, share);
}

// Part by part, since a copy of a whole struct becomes a call out of WebAssembly.
RR_INLINE void copy_group(rr_transform4 *to, const rr_transform4 *from, bool is_placed) {
  to->rotation = (rr_vec4x4){from->rotation.x, from->rotation.y, from->rotation.z, from->rotation.w};
  if (!is_placed) return;
  to->translation = (rr_vec3x4){from->translation.x, from->translation.y, from->translation.z};
  to->scale = (rr_vec3x4){from->scale.x, from->scale.y, from->scale.z};
}

static RR_NOINLINE void copy_transforms(const rr_scene *scene, rr_pose *pose, const rr_transform4 *from) {
  const uint32_t *groups = rr_scope_groups(scene, pose), placed_count = pose->scope_placed_count;
  rr_transform4 *local = rr_local_pose(scene, pose);
  for (uint32_t i = 0, count = pose->scope_group_count; i < count; i++)
    copy_group(local + groups[i], from + groups[i], i < placed_count);
}

// Without masks every node has the same weights.
static RR_NOINLINE void mix_evenly(const rr_scene *scene, rr_pose *pose, const rr_transform4 *layer, float share) {
  const uint32_t *groups = rr_scope_groups(scene, pose), placed_count = pose->scope_placed_count;
  rr_transform4 *local = rr_local_pose(scene, pose);
  for (uint32_t i = 0, count = pose->scope_group_count; i < count; i++)
    move_towards(local + groups[i], layer + groups[i], rr_splat(share), i < placed_count);
}

RR_INLINE void mix_morph_range(const rr_scene *scene, rr_pose *pose, const rr_transform4 *layer, rr_range morphs,
                               float share) {
  float *mean = rr_morph_weights(scene, rr_local_pose(scene, pose));
  const float *weights = rr_morph_weights(scene, layer);
  for (uint32_t i = morphs.offset; i < morphs.offset + morphs.count; i++)
    mean[i] = share == 1 ? weights[i] : mean[i] + (weights[i] - mean[i]) * share;
}

// From the first mask on, each node has weights of its own. The rest pose stands in until a layer reaches a node.
static void begin_masks(const rr_scene *scene, rr_pose *pose) {
  const rr_transform4 *rest = rest_local_pose(scene, pose);
  if (pose->mix.layer_count == 0) {
    copy_transforms(scene, pose, rest);
    mix_morph_range(scene, pose, rest, (rr_range){0, scene->morph_count}, 1);
  }
  for (uint32_t group = 0; group < scene->group_count; group++) {
    RR_IN(pose, rr_f32x4, scene->pose.weight_sums)[group] = rr_splat(pose->mix.weight_sum);
    RR_IN(pose, rr_f32x4, scene->pose.heaviest_weights)[group] = rr_splat(pose->mix.heaviest_weight);
  }
  pose->mix.has_mask = true;
}

// A layer's weight for each node. The rest pose comes last, with whatever the others leave of 1.
typedef struct {
  const rr_pose *pose;  // NULL for the rest pose.
  const rr_transform4 *local;
  float weight;
  const float *mask;
  float mean_weight;  // Over all nodes. It decides for what belongs to no node.
} weighted;

RR_INLINE float weight_at(const weighted *layer, int32_t node, float sum) {
  if (!layer->pose) return RR_MAX(1 - sum, 0);
  return layer->mask && node >= 0 ? layer->weight * layer->mask[node] : layer->mean_weight;
}

static void mix_by_node(const rr_scene *scene, rr_pose *pose, const weighted *layer) {
  float *sums = RR_IN(pose, float, scene->pose.weight_sums),
        *heaviest = RR_IN(pose, float, scene->pose.heaviest_weights);
  const rr_mesh_info *meshes = RR_ITEMS(scene, rr_mesh_info, scene->meshes);
  for (uint32_t i = 0; scene->morph_count > 0 && i < scene->meshes.count; i++) {
    int32_t node = meshes[i].first_node;
    float sum = node < 0 ? pose->mix.weight_sum : sums[node], weight = weight_at(layer, node, sum);
    if (weight > 0) mix_morph_range(scene, pose, layer->local, meshes[i].morphs, weight / (sum + weight));
  }
  for (uint32_t node = 0; pose->scope_has_switches && node < scene->node_count; node++) {
    float weight = weight_at(layer, (int32_t)node, sums[node]);
    if (!(weight > heaviest[node])) continue;
    heaviest[node] = weight;
    rr_copy_node_switches(scene, pose, layer->pose, node);
  }

  const uint32_t *groups = rr_scope_groups(scene, pose);
  rr_transform4 *local = rr_local_pose(scene, pose);
  rr_f32x4 *sum_vectors = (rr_f32x4 *)sums;
  const rr_f32x4 one = scene->angles.one, *mask = (const rr_f32x4 *)layer->mask;
  for (uint32_t i = 0; i < pose->scope_group_count; i++) {
    uint32_t group = groups[i];
    rr_f32x4 sum = sum_vectors[group];
    rr_f32x4 weight = layer->pose ? rr_splat(layer->weight) * (mask ? mask[group] : one) : one - sum;
    rr_u32x4 counts = (rr_u32x4)(weight > 0);
    if (rr_any(counts))
      move_towards(local + group, layer->local + group, (rr_f32x4)((rr_u32x4)(weight / (sum + weight)) & counts),
                   i < pose->scope_placed_count);
  }
  for (uint32_t group = 0; layer->pose && group < scene->group_count; group++)
    sum_vectors[group] += rr_splat(layer->weight) * (mask ? mask[group] : one);
}

// A character's regions are a few vectors, which a loop copies before memcpy() has left WebAssembly.
static void take_region(const rr_scene *scene, rr_pose *pose, const weighted *layer, rr_region region) {
  const rr_f32x4 *from = layer->pose ? RR_AT(layer->pose, rr_f32x4, region.offset) : rr_rest_of(scene, region.offset);
  rr_f32x4 *to = RR_IN(pose, rr_f32x4, region.offset);
  for (size_t i = 0; i < region.size / sizeof *to; i++) to[i] = from[i];
}

RR_INLINE void add_layer(const rr_scene *scene, rr_pose *pose, const weighted *layer) {
  if (layer->mask && !pose->mix.has_mask) begin_masks(scene, pose);
  float weight = layer->mean_weight, sum = pose->mix.weight_sum + weight;
  if (pose->mix.has_mask) {
    mix_by_node(scene, pose, layer);
  } else if (pose->mix.layer_count == 0) {
    copy_transforms(scene, pose, layer->local);
    mix_morph_range(scene, pose, layer->local, (rr_range){0, scene->morph_count}, 1);
  } else {
    mix_evenly(scene, pose, layer->local, weight / sum);
    mix_morph_range(scene, pose, layer->local, (rr_range){0, scene->morph_count}, weight / sum);
  }
  if (weight > pose->mix.heaviest_weight) {
    pose->mix.heaviest_weight = weight;
    if (pose->scope_has_switches && !pose->mix.has_mask) take_region(scene, pose, layer, scene->pose.switches);
    if (scene->drives_fixtures) take_region(scene, pose, layer, scene->pose.fixtures);
  }
  pose->mix.weight_sum = sum;
  pose->mix.layer_count++;
}

static float mean_of(const rr_scene *scene, const float *mask) {
  rr_f32x4 sums = {0};
  for (uint32_t group = 0; group < scene->group_count; group++) sums += ((const rr_f32x4 *)mask)[group];
  return (sums[0] + sums[1] + sums[2] + sums[3]) / (float)RR_MAX(scene->node_count, 1);
}

void rr_mix_add(const rr_scene *scene, rr_pose *pose, const rr_pose *layer, float weight, const float *mask) {
  if (weight > 0)
    add_layer(
        scene, pose,
        &(weighted){layer, rr_local_pose(scene, layer), weight, mask, mask ? weight * mean_of(scene, mask) : weight});
}

static RR_NOINLINE void fill_in_rest(const rr_scene *scene, rr_pose *pose) {
  float left = RR_MAX(1 - pose->mix.weight_sum, 0);
  add_layer(scene, pose, &(weighted){NULL, rest_local_pose(scene, pose), left, NULL, left});
}

// Ends the ordinary layers. True if the rotations are then means, which are short of unit length. Each lay on the same
// side as the mean before it, so none is zero.
static bool settle(const rr_scene *scene, rr_pose *pose) {
  if (pose->mix.is_settled) return false;
  pose->mix.is_settled = true;
  if (pose->mix.has_mask || pose->mix.weight_sum < 1) fill_in_rest(scene, pose);
  return pose->mix.layer_count > 1;
}

static void normalize_rotations(const rr_scene *scene, rr_pose *pose) {
  const uint32_t *groups = rr_scope_groups(scene, pose);
  rr_transform4 *local = rr_local_pose(scene, pose);
  for (uint32_t i = 0, count = pose->scope_group_count; i < count; i++)
    local[groups[i]].rotation = rr_quat4_normalize(local[groups[i]].rotation, scene->angles.one);
}

// A scale of zero has no ratio to another, and is left as it is.
RR_INLINE rr_f32x4 scale_change(rr_f32x4 now, rr_f32x4 reference, rr_f32x4 weight, rr_f32x4 one) {
  return rr_lerp4(one, rr_select4((rr_u32x4)(reference == 0), one, now / reference), weight);
}

static void add_change(const rr_angle_constants *k, rr_transform4 *base, const rr_transform4 *now,
                       const rr_transform4 *reference, rr_f32x4 weight, bool is_placed) {
  rr_vec4x4 turn = rr_quat4_multiply(rr_quat4_conjugate(reference->rotation), now->rotation);
  rr_quat4_slerp(k, &(rr_vec4x4){.w = k->one}, &turn, weight, &turn);
  base->rotation = rr_quat4_multiply(base->rotation, turn);
  if (!is_placed) return;
  base->translation.x += (now->translation.x - reference->translation.x) * weight;
  base->translation.y += (now->translation.y - reference->translation.y) * weight;
  base->translation.z += (now->translation.z - reference->translation.z) * weight;
  base->scale.x *= scale_change(now->scale.x, reference->scale.x, weight, k->one);
  base->scale.y *= scale_change(now->scale.y, reference->scale.y, weight, k->one);
  base->scale.z *= scale_change(now->scale.z, reference->scale.z, weight, k->one);
}

void rr_mix_add_change(const rr_scene *scene, rr_pose *pose, const rr_transform4 *local, const rr_transform4 *reference,
                       float weight, const float *mask) {
  if (settle(scene, pose)) normalize_rotations(scene, pose);
  const uint32_t *groups = rr_scope_groups(scene, pose);
  rr_transform4 *base = rr_local_pose(scene, pose);
  for (uint32_t i = 0; i < pose->scope_group_count; i++) {
    uint32_t group = groups[i];
    rr_f32x4 weights = rr_splat(weight) * (mask ? ((const rr_f32x4 *)mask)[group] : scene->angles.one);
    if (rr_any((rr_u32x4)(weights != 0)))
      add_change(&scene->angles, base + group, local + group, reference + group, weights, i < pose->scope_placed_count);
  }
  float *morphs = rr_morph_weights(scene, base);
  const float *now = rr_morph_weights(scene, local), *before = rr_morph_weights(scene, reference);
  const rr_mesh_info *mesh = RR_ITEMS(scene, rr_mesh_info, scene->meshes);
  for (uint32_t m = 0; scene->morph_count > 0 && m < scene->meshes.count; m++, mesh++) {
    for (uint32_t i = mesh->morphs.offset; i < mesh->morphs.offset + mesh->morphs.count; i++)
      morphs[i] += (now[i] - before[i]) * weight * rr_mesh_mask(mesh, mask);
  }
}

void rr_mix_end(const rr_scene *scene, rr_pose *pose) {
  const bool needs_normalizing = settle(scene, pose);
  const uint32_t *groups = rr_scope_groups(scene, pose);
  rr_transform4 *local = rr_local_pose(scene, pose);
  rr_f32x4 *matrices = rr_local_matrices(scene, pose);
  const rr_f32x4 one = scene->angles.one;
  for (uint32_t i = 0, count = pose->scope_group_count; i < count; i++) {
    rr_transform4 *group = local + groups[i];
    rr_vec4x4 q = group->rotation;
    if (needs_normalizing) group->rotation = q = rr_quat4_normalize(q, one);
    rr_write_local_matrices(matrices + (size_t)groups[i] * RR_MATRIX_VECTORS, group, q, one);
  }
  memset(&pose->mix, 0, sizeof pose->mix);
  rr_compute_scope_results(scene, pose);
}
