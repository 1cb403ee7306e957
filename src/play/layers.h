// A list of layers as JS writes it. Numbers that cross as arguments are boxed by some engines, and these are not.
#ifndef RR_PLAY_LAYERS_H
#define RR_PLAY_LAYERS_H

#include "play/motion.h"

typedef struct {
  double seconds;
  float weight;
  const float *mask;
  // Either a motion to play, or a copy of what one in another memory gave.
  rr_motion *motion;
  const rr_pose *played;
  const rr_transform4 *reference;  // NULL unless the layer is additive.
} rr_layer_entry;                  // Shared with JS.

// Adds them in turn, as play/mix.h says.
void rr_mix_layers(const rr_scene *scene, rr_pose *pose, const rr_layer_entry *layers, uint32_t count);

#endif
