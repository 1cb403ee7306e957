// The state of a scene at one moment. The caller owns a pose's storage: scene->pose.size bytes, aligned to 16. It
// holds no pointers, so it can be copied, and nothing here allocates or fails: the builder has checked every index.
#ifndef RR_PLAY_POSE_H
#define RR_PLAY_POSE_H

#include "play/local_pose.h"

typedef struct {
  // The clip whose values the pose holds, which lets the next sample skip what has not changed; else -1.
  int32_t clip;
  uint32_t table_cursors[2];
  // How many groups are marked in pose.uneven, and whether the world matrices were computed as if some were.
  uint32_t uneven_count;
  bool uses_unscaled;
  bool is_published;  // The host has the local transforms, so they are kept up to date.

  // See play/mix/scope.h.
  bool scope_has_switches;
  uint32_t scope_group_count, scope_placed_count, scope_product_count;

  // While layers are added: see play/mix/mix.h.
  struct {
    uint32_t layer_count;
    float weight_sum, heaviest_weight;
    bool has_mask, is_settled;
  } mix;
} rr_pose;

_Static_assert(sizeof(rr_pose) <= RR_POSE_HEADER_BYTES, "the header fits before the first part");

typedef struct {
  const rr_scene *scene;
  rr_pose *pose;
} rr_rig;

#define RR_IN(pose, type, offset) ((type *)((uint8_t *)(pose) + (offset)))

// Makes a pose of any storage.
void rr_pose_init(const rr_scene *scene, rr_pose *pose);
void rr_pose_reset(const rr_scene *scene, rr_pose *pose);
// The fused path of one clip, from its curves to every result. `seconds` is finite.
void rr_pose_sample(const rr_scene *scene, rr_pose *pose, uint32_t clip, double seconds);
// The first stage alone: the local pose, the switches, the parents and the fixtures. It leaves the other results stale,
// so a pose that is used with it serves nothing else until it is reset.
void rr_sample_local_pose(const rr_scene *scene, rr_pose *pose, uint32_t clip, double seconds);
// Computes every result from the local pose, the switches and the fixtures, whatever wrote them.
void rr_pose_compute_results(const rr_scene *scene, rr_pose *pose);
// The next sample starts afresh.
static inline void rr_pose_forget(rr_pose *pose) { pose->clip = -1; }

static inline rr_transform4 *rr_local_pose(const rr_scene *scene, const rr_pose *pose) {
  return RR_IN(pose, rr_transform4, scene->pose.transforms);
}

static inline void rr_copy_region(rr_pose *to, const rr_pose *from, rr_region region) {
  if (to != from) memcpy(RR_IN(to, uint8_t, region.offset), RR_AT(from, uint8_t, region.offset), region.size);
}

// For a region of sources.
static inline void rr_restore_region(const rr_scene *scene, rr_pose *pose, rr_region region) {
  memcpy(RR_IN(pose, uint8_t, region.offset), rr_rest_of(scene, region.offset), region.size);
}

// The identity for node -1.
static inline const float *rr_world(const rr_scene *scene, const rr_pose *pose, int32_t node) {
  return RR_AT(pose, float, scene->pose.worlds) + (ptrdiff_t)node * 16;
}

static inline int32_t rr_parent(const rr_scene *scene, const rr_pose *pose, uint32_t node) {
  return RR_AT(pose, int32_t, scene->pose.parents)[node];
}

static inline int32_t rr_node_integer(const rr_scene *scene, const rr_pose *pose, uint32_t node, uint32_t field) {
  return RR_AT(pose, int32_t, rr_integer_column(scene, field))[node];
}

// Copies one node's integers and flags. With NULL for `from` they are those at rest.
void rr_copy_node_switches(const rr_scene *scene, rr_pose *to, const rr_pose *from, uint32_t node);

#endif
