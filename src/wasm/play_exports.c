// The exports that run in a memory of fixed size, which JS shares out from heapStart() on. None of them allocates.
#include "play/hierarchy.h"
#include "play/materials.h"
#include "play/mix/blend.h"
#include "play/publish.h"
#include "play/read/query.h"
#include "play/steer.h"
#include "wasm/export.h"

extern uint8_t __heap_base;  // NOLINT: the linker's name

RR_EXPORT(uint8_t *, heapStart)(void) { return &__heap_base; }

RR_EXPORT(void, poseInit)(const rr_scene *scene, rr_pose *pose) { rr_pose_init(scene, pose); }
RR_EXPORT(void, poseReset)(const rr_scene *scene, rr_pose *pose) { rr_pose_reset(scene, pose); }
RR_EXPORT(void, posePublish)(const rr_scene *scene, rr_pose *pose) { rr_publish_transforms(scene, pose); }
RR_EXPORT(bool, poseTakeEdits)(const rr_scene *scene, rr_pose *pose) { return rr_take_edits(scene, pose); }
RR_EXPORT(int32_t, poseParent)(const rr_scene *scene, const rr_pose *pose, uint32_t node) {
  return rr_parent(scene, pose, node);
}

RR_EXPORT(void, poseUpdate)(const rr_scene *scene, rr_pose *pose) {
  rr_take_edits(scene, pose);
  rr_compute_drawn(scene, pose, false);
  rr_pose_forget(pose);
}

RR_EXPORT(void, poseSample)(const rr_scene *scene, rr_pose *pose, uint32_t clip, double seconds) {
  rr_pose_sample(scene, pose, clip, seconds);
}

RR_EXPORT(void, poseBlend)
(const rr_scene *scene, rr_pose *pose, const rr_pose *a, const rr_pose *b, float weight, const float *mask) {
  rr_pose_blend(scene, pose, a, b, weight, mask);
}

RR_EXPORT(void, posePalette)
(const rr_scene *scene, const rr_pose *pose, uint32_t node, uint32_t mesh, float *matrices) {
  rr_pose_palette(scene, pose, node, mesh, matrices);
}

RR_EXPORT(void, poseShapeWeights)(const rr_scene *scene, const rr_pose *pose, uint32_t mesh, float *weights) {
  rr_pose_shape_weights(scene, pose, mesh, weights);
}

RR_EXPORT(int32_t, poseBaseMaterial)(const rr_scene *scene, const rr_pose *pose, uint32_t node, uint32_t slot) {
  return rr_pose_base_material(scene, pose, node, slot);
}

// Writes a translation, a rotation, a scale and Euler angles, and gives the order of those.
RR_EXPORT(uint32_t, poseTransform)(const rr_scene *scene, const rr_pose *pose, uint32_t node, float *numbers) {
  rr_transform local = rr_published_transform(scene, pose, node);
  rr_vec3_store(numbers, local.translation);
  rr_quat_store(numbers + 3, local.rotation);
  rr_vec3_store(numbers + 7, local.scale);
  return rr_pose_euler(scene, pose, node, numbers + 10);
}

RR_EXPORT(int32_t, posePlacement)(const rr_scene *scene, const rr_pose *pose, uint32_t index, float *vectors) {
  return rr_pose_placement(scene, pose, index, vectors);
}

RR_EXPORT(bool, poseRigidBounds)(const rr_scene *scene, const rr_pose *pose, int32_t node, float *bounds) {
  return rr_pose_rigid_bounds(scene, pose, node, bounds);
}

RR_EXPORT(void, poseWorldRotation)(const rr_scene *scene, const rr_pose *pose, uint32_t node, float *rotation) {
  rr_quat_store(rotation, rr_world_rotation(scene, pose, node));
}

RR_EXPORT(void, poseSetWorldPosition)
(const rr_scene *scene, rr_pose *pose, uint32_t node, double x, double y, double z) {
  rr_set_world_position(scene, pose, node, (rr_vec3){x, y, z});
}

RR_EXPORT(void, poseSetWorldRotation)
(const rr_scene *scene, rr_pose *pose, uint32_t node, double x, double y, double z, double w) {
  rr_set_world_rotation(scene, pose, node, (rr_quat){x, y, z, w});
}

RR_EXPORT(void, poseAim)
(const rr_scene *scene, rr_pose *pose, uint32_t node, const rr_vec3 *axis, const rr_vec3 *target, double weight,
 double most_radians) {
  rr_aim(scene, pose, node, *axis, *target, weight, most_radians);
}

RR_EXPORT(void, poseReach)
(const rr_scene *scene, rr_pose *pose, uint32_t end, const rr_vec3 *target, const rr_vec3 *pole, double weight) {
  rr_reach(scene, pose, end, *target, pole, weight);
}
