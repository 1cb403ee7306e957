#include "play/layers.h"

#include "play/mix.h"

void rr_mix_layers(const rr_scene *scene, rr_pose *pose, const rr_layer_entry *layers, uint32_t count) {
  for (const rr_layer_entry *layer = layers; layer < layers + count; layer++) {
    const rr_pose *played = layer->motion ? rr_motion_play(layer->motion, layer->seconds) : layer->played;
    if (layer->reference) {
      rr_mix_add_change(scene, pose, rr_local_pose(scene, played), layer->reference, layer->weight, layer->mask);
    } else {
      rr_mix_add(scene, pose, played, layer->weight, layer->mask);
    }
  }
}
