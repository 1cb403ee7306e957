// Carries the motion of one scene's nodes over to their namesakes in another, whose units, axes and joint
// orientations may differ.
#ifndef RR_PLAY_BIND_LINKS_H
#define RR_PLAY_BIND_LINKS_H

#include "play/pose.h"

// The target's local transform is before * (the source's) * after.
typedef struct {
  int32_t source;  // Or -1.
  uint32_t drives;
  int32_t anchor;  // The nearest ancestor whose transform the clip drives, or -1.
  rr_transform before;
  rr_quat after;
  double after_scale;
} rr_link;

// `links` has an item per node of the target, and `sources` the source's node for each, or -1. Both poses are at rest.
void rr_link_rigs(rr_rig target, rr_rig source, uint32_t clip, const int32_t *sources, uint8_t *drives_scratch,
                  rr_link *links);
// The source's local transform as the target's. It is linear in each part, so the rotation need not be a unit one.
rr_transform rr_carry(const rr_link *link, const rr_transform *local);

#endif
