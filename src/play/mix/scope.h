// A scope is the part of a scene that some motions can change. Stages work on its groups and nodes alone, and all else
// stays at rest, so a mix costs no more than what can move.
#ifndef RR_PLAY_MIX_SCOPE_H
#define RR_PLAY_MIX_SCOPE_H

#include "play/pose.h"

// What a scope says of each node.
enum {
  // Its local transform can change; its translation or scale can; its switches can.
  RR_SCOPE_POSED = 1,     // Shared with JS.
  RR_SCOPE_PLACED = 2,    // Shared with JS.
  RR_SCOPE_SWITCHED = 4,  // Shared with JS.
};

// Writes a byte per node: what the scene's own clips can change.
void rr_own_scope(const rr_scene *scene, uint8_t *nodes);

// Puts the pose at rest, with `nodes` as its scope, which holds all that rr_own_scope() gives. It lasts until the pose
// is sampled, blended or reset, or a node outside it is edited. Each byte then says, as 0 or 1, whether the node's
// world matrix or switches can differ from rest.
void rr_set_scope(const rr_scene *scene, rr_pose *pose, uint8_t *nodes);

// The last stage, for the scope: from the local matrices and the switches to every result.
void rr_compute_scope_results(const rr_scene *scene, rr_pose *pose);

// The first pose->scope_placed_count have a placed node, and the others only turn.
static inline const uint32_t *rr_scope_groups(const rr_scene *scene, const rr_pose *pose) {
  return RR_AT(pose, uint32_t, scene->pose.scope_groups);
}

#endif
