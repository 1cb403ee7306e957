// The stage that carries a clip over to the same skeleton in another scene, four nodes at a time.
#ifndef RR_PLAY_BIND_BINDING_H
#define RR_PLAY_BIND_BINDING_H

#include "play/bind/links.h"
#include "play/motion.h"

// The most that a plan takes.
size_t rr_binding_size(uint32_t node_count, uint32_t morph_pair_count);
// Writes a plan, which holds no pointers, to storage that is aligned to 16, and gives its size. `links` has an item per
// node of the target, whose pose is at rest. Each pair is a morph of the target, and then one of the source.
size_t rr_plan_binding(void *plan, rr_rig target, const rr_link *links, const uint32_t *morph_pairs,
                       uint32_t morph_pair_count);

rr_transfer rr_follow_binding;

#endif
