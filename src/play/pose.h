// The state of a scene at one moment. The caller owns a pose's storage: scene->pose.size bytes, aligned to 16. It
// holds no pointers, so it can be copied, and nothing here allocates or fails: the builder has checked every index.
#ifndef RR_PLAY_POSE_H
#define RR_PLAY_POSE_H

#include "scene/block.h"

typedef struct {
  // The clip whose values the pose holds, which lets the next sample skip what has not changed; else -1.
  int32_t clip;
  uint32_t has_shadow, bank_cursor;
} rr_pose;

_Static_assert(sizeof(rr_pose) <= RR_POSE_HEADER_BYTES, "the header fits before the first part");

#define RR_IN(pose, type, offset) ((type *)((uint8_t *)(pose) + (offset)))

// Makes a pose of any storage.
void rr_pose_reset(const rr_scene *scene, rr_pose *pose);
// `seconds` is finite. `restore` says that the host may have written to the local transforms or morph weights.
void rr_pose_sample(const rr_scene *scene, rr_pose *pose, uint32_t clip, double seconds, bool restore);
// Recomputes what follows from the local transforms. Also call it, or rr_pose_forget(), on a copy of a pose's state.
void rr_pose_update(const rr_scene *scene, rr_pose *pose);
static inline void rr_pose_forget(rr_pose *pose) { pose->clip = -1; }
// Only the state of `a` and `b` is read, which is the bytes before scene->pose.shadow. Either may be `pose` itself.
// `mask` is NULL or has a weight per node.
void rr_pose_blend(const rr_scene *scene, rr_pose *pose, const rr_pose *a, const rr_pose *b, float weight,
                   const float *mask);

// The identity for node -1.
static inline const float *rr_world(const rr_scene *scene, const rr_pose *pose, int32_t node) {
  return RR_AT(pose, float, scene->pose.worlds) + (ptrdiff_t)node * 16;
}

static inline int32_t rr_node_integer(const rr_scene *scene, const rr_pose *pose, uint32_t node, uint32_t field) {
  return RR_AT(pose, int32_t, rr_integer_column(scene, field))[node];
}

typedef struct {
  rr_vec3 translation;
  rr_quat rotation;
  rr_vec3 scale;
} rr_transform;

rr_transform rr_pose_local(const rr_scene *scene, const rr_pose *pose, uint32_t node);
// Needs rr_pose_update() afterwards.
void rr_pose_set_local(const rr_scene *scene, rr_pose *pose, uint32_t node, const rr_transform *local);

// In pose.material_bases, for a slot that has neither a material nor a track that has begun.
enum { RR_NO_MATERIAL = -2 };
// The scene's material that the slot starts from now, or -1.
int32_t rr_pose_base_material(const rr_scene *scene, const rr_pose *pose, uint32_t node, uint32_t slot);

#endif
