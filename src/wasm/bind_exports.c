// The exports behind scene.bindClip(). Like those of a pose, none of them allocates.
#include "play/bind/binding.h"
#include "wasm/export.h"

RR_EXPORT(size_t, bindingSize)(uint32_t node_count, uint32_t morph_pair_count) {
  return rr_binding_size(node_count, morph_pair_count);
}

RR_EXPORT(size_t, linkScratchSize)(uint32_t node_count, uint32_t source_node_count) {
  return node_count * sizeof(rr_link) + source_node_count;
}

// The motion has a target, and has not played yet. Leaves what the clip drives of each node in `sources`.
RR_EXPORT(size_t, planBinding)
(const rr_motion *motion, int32_t *sources, const uint32_t *morph_pairs, uint32_t morph_pair_count, rr_link *scratch,
 void *plan) {
  uint32_t node_count = motion->target.scene->node_count;
  rr_link_rigs(motion->target, motion->source, (uint32_t)motion->clip, sources, (uint8_t *)(scratch + node_count),
               scratch);
  for (uint32_t node = 0; node < node_count; node++) sources[node] = (int32_t)scratch[node].drives;
  return rr_plan_binding(plan, motion->target, scratch, morph_pairs, morph_pair_count);
}

RR_EXPORT(void, motionBind)(rr_motion *motion, void *plan) {
  rr_motion_set_transfer(motion, rr_follow_binding, plan, false);
}
