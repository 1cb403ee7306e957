// Samples many frames in a single call, into arrays of frames by nodes.
#ifndef RR_PLAY_MIX_BAKE_H
#define RR_PLAY_MIX_BAKE_H

#include "play/mix/motion.h"

typedef enum {
  // These need no more than the tracks of their own node or material.
  RR_BAKE_TRANSLATION,
  RR_BAKE_ROTATION,
  RR_BAKE_SCALE,
  RR_BAKE_MATERIAL,  // Its items are rows of animated materials, not nodes.
  // These need the whole pose.
  RR_BAKE_WORLD_TRANSLATION,
  RR_BAKE_WORLD_ROTATION,
  RR_BAKE_WORLD_SCALE,
  RR_BAKE_COPY,  // Of the pose's array at `offset`.
} rr_bake_kind;  // Shared with JS.

typedef struct {
  uint32_t kind, offset, item_size;
  uint8_t *out;
} rr_bake_channel;  // Shared with JS.

typedef struct {
  rr_motion *motion;
  // NULL for one of the scene's own clips, trimmed or not, which then plays in the motion's pose. Else it has a scope
  // that holds the motion's.
  rr_pose *pose;
  uint32_t time_count, node_count, row_count, channel_count;
  const double *times;
  const uint32_t *nodes, *rows;
  const rr_bake_channel *channels;
  uint32_t *scratch;  // Room for rr_bake_scratch_size() bytes.
} rr_bake_job;        // Shared with JS.

size_t rr_bake_scratch_size(const rr_scene *scene, uint32_t clip);
void rr_bake(const rr_bake_job *job);

#endif
