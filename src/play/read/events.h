// Reads the tracks that switch a node's state, one at a time and without a pose, so that the cost of listing a clip's
// events follows their number and not the size of the scene.
#ifndef RR_PLAY_READ_EVENTS_H
#define RR_PLAY_READ_EVENTS_H

#include "scene/block.h"

typedef struct {
  double node, value;
  // The file's time at which the value may next change. NaN where that takes more than a look at the keys: on a
  // curve that slides or repeats, and under several animation layers.
  double until;
} rr_switch_reading;  // Shared with JS.

// How many of the clip's drivers there are to ask about. Most drive something other than a switch.
uint32_t rr_driver_count(const rr_scene *scene, uint32_t clip);

// Reads a driver at the file's time `time`. Gives the name of the switch that it drives, or NULL for none.
const char *rr_read_switch(const rr_scene *scene, uint32_t clip, uint32_t driver, double time,
                           rr_switch_reading *reading);

// The parent that the file gives the node at rest, even where that closes a cycle.
int32_t rr_declared_parent(const rr_scene *scene, uint32_t node);

#endif
