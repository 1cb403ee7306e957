// The exports that run in a memory of fixed size, which JS shares out from heapStart() on. None of them allocates.
#include "play/deform.h"
#include "play/motion.h"
#include "play/query.h"
#include "scene/rules.h"
#include "wasm/export.h"

extern uint8_t __heap_base;  // NOLINT: the linker's name

RR_EXPORT(uint8_t *, heapStart)(void) { return &__heap_base; }

RR_EXPORT(void, poseReset)(const rr_scene *scene, rr_pose *pose) { rr_pose_reset(scene, pose); }
RR_EXPORT(void, poseUpdate)(const rr_scene *scene, rr_pose *pose) { rr_pose_update(scene, pose); }
RR_EXPORT(void, poseForget)(rr_pose *pose) { rr_pose_forget(pose); }

RR_EXPORT(void, poseSample)(const rr_scene *scene, rr_pose *pose, uint32_t clip, double seconds, bool restore) {
  rr_pose_sample(scene, pose, clip, seconds, restore);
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

RR_EXPORT(uint32_t, poseEuler)(const rr_scene *scene, const rr_pose *pose, uint32_t node, float *radians) {
  return rr_pose_euler(scene, pose, node, radians);
}

RR_EXPORT(int32_t, posePlacement)(const rr_scene *scene, const rr_pose *pose, uint32_t index, float *vectors) {
  return rr_pose_placement(scene, pose, index, vectors);
}

RR_EXPORT(bool, poseRigidBounds)(const rr_scene *scene, const rr_pose *pose, int32_t node, float *bounds) {
  return rr_pose_rigid_bounds(scene, pose, node, bounds);
}

RR_EXPORT(bool, boundPoints)(const float *points, uint32_t count, float *bounds) {
  return rr_bound_points(points, count, bounds);
}

// A deformable is followed by its shapes.
RR_EXPORT(size_t, deformableSize)(uint32_t shape_count) {
  return sizeof(rr_deformable) + shape_count * sizeof(rr_deform_shape);
}
RR_EXPORT(size_t, deformScratchSize)(uint32_t joint_count) { return (size_t)joint_count * RR_DEFORM_SCRATCH_BYTES; }

RR_EXPORT(void, deformableInit)
(rr_deformable *mesh, uint32_t vertex_count, uint32_t joint_count, uint32_t shape_count, float *positions,
 float *normals, float *tangents, const uint32_t *offsets, const uint16_t *joints, const float *weights,
 const float *dual_shares) {
  *mesh = (rr_deformable){
      vertex_count, {positions, normals, tangents},     joint_count, offsets, joints, weights, dual_shares,
      shape_count,  (const rr_deform_shape *)(mesh + 1)};
}

RR_EXPORT(void, deformableSetShape)
(rr_deformable *mesh, uint32_t shape, uint32_t vertex_count, const uint32_t *vertices, const float *position_offsets,
 const float *normal_offsets) {
  ((rr_deform_shape *)(mesh + 1))[shape] = (rr_deform_shape){vertex_count, vertices, position_offsets, normal_offsets};
}

RR_EXPORT(void, deform)
(const rr_deformable *mesh, const float *palette, const float *shape_weights, void *scratch, float *positions,
 float *normals, float *tangents) {
  rr_deform(mesh, palette, shape_weights, scratch, &(rr_vertices){positions, normals, tangents});
}

RR_EXPORT(size_t, motionSize)(void) { return sizeof(rr_motion); }
RR_EXPORT(size_t, motionLinkSize)(uint32_t node_count, uint32_t source_node_count) {
  return rr_motion_link_size(node_count, source_node_count);
}

RR_EXPORT(void, motionInit)(rr_motion *motion, const rr_scene *scene, rr_pose *pose, uint32_t clip) {
  rr_motion_init(motion, (rr_rig){scene, pose}, clip);
}

RR_EXPORT(void, motionBind)
(rr_motion *motion, const rr_scene *source, rr_pose *source_pose, const int32_t *sources, void *storage,
 const uint32_t *morph_pairs, uint32_t morph_pair_count) {
  rr_motion_bind(motion, (rr_rig){source, source_pose}, sources, storage);
  motion->morph_pairs = morph_pairs;
  motion->morph_pair_count = morph_pair_count;
}

RR_EXPORT(void, motionHold)(rr_motion *motion, uint32_t root, int32_t free_axis) {
  rr_motion_hold(motion, root, free_axis);
}

// Gives the travel that was taken out.
RR_EXPORT(const rr_vec3 *, motionPlay)(rr_motion *motion, double seconds) {
  rr_motion_play(motion, seconds);
  return &motion->travel;
}

RR_EXPORT(void, motionCrowd)
(rr_motion *const *motions, const uint32_t *choices, const double *times, uint32_t count, uint32_t node, uint32_t mesh,
 float *matrices) {
  rr_motion_crowd(motions, choices, times, count, node, mesh, matrices);
}

RR_EXPORT(size_t, bakeChannelSize)(void) { return sizeof(rr_bake_channel); }

RR_EXPORT(void, bakeSetChannel)
(rr_bake_channel *channels, uint32_t index, uint32_t kind, uint32_t offset, uint32_t item_size, uint8_t *out) {
  channels[index] = (rr_bake_channel){kind, offset, item_size, out};
}

RR_EXPORT(void, motionBake)
(rr_motion *motion, const double *times, uint32_t time_count, const uint32_t *nodes, uint32_t node_count,
 const rr_bake_channel *channels, uint32_t channel_count) {
  rr_motion_bake(motion, times, time_count, nodes, node_count, channels, channel_count);
}

static const rr_play_clip *clip_of(const rr_scene *scene, uint32_t clip) {
  return RR_ITEMS(scene, rr_play_clip, scene->clips) + clip;
}

RR_EXPORT(uint32_t, clipDrivenCount)(const rr_scene *scene, uint32_t clip) {
  return clip_of(scene, clip)->driven.count;
}

// A node, or the complement of a morph's position among those of all meshes.
RR_EXPORT(int32_t, clipDriven)(const rr_scene *scene, uint32_t clip, uint32_t index) {
  rr_driven driven = RR_ITEMS(scene, rr_driven, clip_of(scene, clip)->driven)[index];
  return driven.what == RR_DRIVES_MORPH ? ~(int32_t)driven.index : (int32_t)driven.index;
}

// Writes ten words in the order that js/core/tracks.ts names them. False past the last track.
RR_EXPORT(bool, clipTrack)(const rr_scene *scene, uint32_t clip, uint32_t index, int32_t *words) {
  rr_range listings = clip_of(scene, clip)->listings;
  if (index >= listings.count) return false;
  const rr_listing *track = RR_ITEMS(scene, rr_listing, listings) + index;
  const rr_keys *keys = RR_ITEMS(scene, rr_keys, scene->curves) + track->curve;
  const int32_t fields[] = {(int32_t)track->target_kind,
                            track->index,
                            track->slot,
                            track->channel,
                            track->property,
                            track->xml,
                            (int32_t)keys->key_count,
                            (int32_t)keys->times,
                            (int32_t)keys->values,
                            keys->value_kind};
  memcpy(words, fields, sizeof fields);
  return true;
}
