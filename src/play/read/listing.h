// The entries of clip.tracks.
#ifndef RR_PLAY_READ_LISTING_H
#define RR_PLAY_READ_LISTING_H

#include "scene/block.h"

typedef struct {
  int32_t target_kind, index, slot;
  int32_t channel, property, xml;  // String ids, or -1.
  uint32_t key_count, value_count, value_kind;
  uint32_t times, values;  // Offsets in the block.
} rr_listed_track;         // Shared with JS.

// False past the last track.
bool rr_list_track(const rr_scene *scene, uint32_t clip, uint32_t index, rr_listed_track *track);

#endif
