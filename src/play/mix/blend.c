#include "play/mix/blend.h"

#include "play/lanes.h"
#include "play/mix/mix.h"

static void select_transforms(rr_transform4 *out, rr_u32x4 mask, const rr_transform4 *set) {
  for (size_t i = 0; rr_any(mask) && i < sizeof *out / sizeof(rr_f32x4); i++)
    ((rr_f32x4 *)out)[i] = rr_select4(mask, ((const rr_f32x4 *)set)[i], ((rr_f32x4 *)out)[i]);
}

static void blend_group(const rr_angle_constants *k, rr_transform4 *out, const rr_transform4 *a, const rr_transform4 *b,
                        rr_f32x4 weight) {
  rr_transform4 mixed = {.translation = rr_vec3x4_lerp(a->translation, b->translation, weight),
                         .scale = rr_vec3x4_lerp(a->scale, b->scale, weight)};
  rr_quat4_slerp(k, &a->rotation, &b->rotation, weight, &mixed.rotation);
  // The ends are the poses themselves, bit for bit.
  select_transforms(&mixed, (rr_u32x4)(weight == 0), a);
  select_transforms(&mixed, (rr_u32x4)(weight == k->one), b);
  *out = mixed;
}

static void blend_local_poses(const rr_scene *scene, rr_transform4 *out, const rr_transform4 *a, const rr_transform4 *b,
                              float weight, const float *mask) {
  for (uint32_t group = 0; group < scene->group_count; group++) {
    rr_f32x4 weights = rr_splat(weight) * (mask ? ((const rr_f32x4 *)mask)[group] : scene->angles.one);
    blend_group(&scene->angles, out + group, a + group, b + group, weights);
  }
  const rr_mesh_info *mesh = RR_ITEMS(scene, rr_mesh_info, scene->meshes);
  for (uint32_t m = 0; m < scene->meshes.count; m++, mesh++) {
    float own = weight * rr_mesh_mask(mesh, mask);
    for (uint32_t i = mesh->morphs.offset; i < mesh->morphs.offset + mesh->morphs.count; i++)
      rr_morph_weights(scene, out)[i] = rr_morph_weights(scene, a)[i] * (1 - own) + rr_morph_weights(scene, b)[i] * own;
  }
}

void rr_pose_blend(const rr_scene *scene, rr_pose *pose, const rr_pose *a, const rr_pose *b, float weight,
                   const float *mask) {
  const rr_pose *nearer = weight < 0.5F ? a : b;
  blend_local_poses(scene, rr_local_pose(scene, pose), rr_local_pose(scene, a), rr_local_pose(scene, b), weight, mask);
  rr_copy_region(pose, nearer, scene->pose.fixtures);
  // With these, pose.node() still gives the file's own angles at either end.
  rr_copy_region(pose, nearer, scene->pose.curve_values);
  if (!mask) rr_copy_region(pose, nearer, scene->pose.switches);
  for (uint32_t node = 0; mask && node < scene->node_count; node++)
    rr_copy_node_switches(scene, pose, weight * mask[node] < 0.5F ? a : b, node);
  rr_pose_compute_results(scene, pose);
}
