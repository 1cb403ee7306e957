// A clip with a pose of its own to play it in, and what may be done to it on the way: it may come from another scene,
// and its root may be held in place. Baking and crowds run many samples of one in a single call.
#ifndef RR_PLAY_MOTION_H
#define RR_PLAY_MOTION_H

#include "play/retarget.h"

// In place of a clip, for a motion that stays at rest.
#define RR_NO_CLIP UINT32_MAX

// It borrows all that it points at.
typedef struct {
  rr_rig rig;
  uint32_t clip;

  // For a clip of another scene; else `links` is NULL.
  rr_rig source;
  const rr_link *links;
  const uint32_t *morph_pairs;  // Each is a morph of the rig, then one of the source.
  uint32_t morph_pair_count;

  int32_t root;  // The node that is held in place, or -1.
  rr_vec3 held_axes, origin, root_translation, travel;
} rr_motion;

// Both reset the poses that they are given.
void rr_motion_init(rr_motion *motion, rr_rig rig, uint32_t clip);
// `storage` is rr_motion_link_size() bytes, aligned to 8. See rr_link_rigs() for `sources`.
size_t rr_motion_link_size(uint32_t node_count, uint32_t source_node_count);
void rr_motion_bind(rr_motion *motion, rr_rig source, const int32_t *sources, void *storage);
// `free_axis` is the world axis along which the root may still move, or -1.
void rr_motion_hold(rr_motion *motion, uint32_t root, int32_t free_axis);

void rr_motion_play(rr_motion *motion, double seconds);

// For each time, the skin matrices of a node's mesh, played with the motion that `choices` names.
void rr_motion_crowd(rr_motion *const *motions, const uint32_t *choices, const double *times, uint32_t count,
                     uint32_t node, uint32_t mesh, float *matrices);

// An array of frames * nodes items. It is cut from the pose at `offset`, or is a part of the world matrices.
typedef enum { RR_BAKE_COPY, RR_BAKE_TRANSLATION, RR_BAKE_ROTATION, RR_BAKE_SCALE } rr_bake_kind;

typedef struct {
  uint32_t kind, offset, item_size;
  uint8_t *out;
} rr_bake_channel;

void rr_motion_bake(rr_motion *motion, const double *times, uint32_t time_count, const uint32_t *nodes,
                    uint32_t node_count, const rr_bake_channel *channels, uint32_t channel_count);

#endif
