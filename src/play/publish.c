#include "play/publish.h"

#include "play/hierarchy.h"

void rr_publish_transforms(const rr_scene *scene, rr_pose *pose) {
  const rr_transform4 *local = rr_local_pose(scene, pose);
  float *translations = RR_IN(pose, float, scene->pose.host_translations);
  float *rotations = RR_IN(pose, float, scene->pose.host_rotations);
  float *scales = RR_IN(pose, float, scene->pose.host_scales);
  for (size_t group = 0, count = scene->group_count; group < count; group++) {
    rr_store_vec3x4(translations + group * 12, local[group].translation);
    rr_store_vec4x4(rotations + group * 16, local[group].rotation);
    rr_store_vec3x4(scales + group * 12, local[group].scale);
  }
  pose->is_published = true;
}

// Marks each node that differs in pose.moved.
static bool take_group(const rr_scene *scene, rr_pose *pose, size_t group) {
  const rr_transform4 edited = {rr_load_vec3x4(RR_AT(pose, float, scene->pose.host_translations) + group * 12),
                                rr_load_vec4x4(RR_AT(pose, float, scene->pose.host_rotations) + group * 16),
                                rr_load_vec3x4(RR_AT(pose, float, scene->pose.host_scales) + group * 12)};
  rr_transform4 *own = rr_local_pose(scene, pose) + group;
  rr_u32x4 differences = {0};
  for (size_t i = 0; i < sizeof edited / sizeof differences; i++)
    differences |= ((const rr_u32x4 *)&edited)[i] ^ ((const rr_u32x4 *)own)[i];
  uint8_t *moved = RR_IN(pose, uint8_t, scene->pose.moved) + group * RR_LANES;
  for (int lane = 0; lane < RR_LANES; lane++) moved[lane] = differences[lane] != 0;
  if (!rr_any(differences)) return false;
  *own = edited;
  rr_compute_local_matrices(scene, pose, &(uint32_t){group}, 1);
  return true;
}

bool rr_take_edits(const rr_scene *scene, rr_pose *pose) {
  bool edited = false;
  for (uint32_t group = 0; pose->is_published && group < scene->group_count; group++)
    edited |= take_group(scene, pose, group);
  if (edited) rr_compute_moved_worlds(scene, pose, 0);
  float *weights = RR_IN(pose, float, scene->pose.morphs);
  const float *copies = RR_AT(pose, float, scene->pose.host_morphs);
  if (!rr_same_bytes(weights, copies, scene->morph_count * sizeof(float))) {
    memcpy(weights, copies, scene->morph_count * sizeof(float));
    edited = true;
  }
  if (edited) rr_pose_forget(pose);
  return edited;
}

RR_COLD rr_transform rr_published_transform(const rr_scene *scene, const rr_pose *pose, uint32_t node) {
  if (!pose->is_published) return rr_get_transform(rr_local_pose(scene, pose), node);
  return (rr_transform){rr_vec3_load(RR_AT(pose, float, scene->pose.host_translations) + (size_t)node * 3),
                        rr_quat_load(RR_AT(pose, float, scene->pose.host_rotations) + (size_t)node * 4),
                        rr_vec3_load(RR_AT(pose, float, scene->pose.host_scales) + (size_t)node * 3)};
}
