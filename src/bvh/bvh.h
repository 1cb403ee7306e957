// Reads a BVH motion capture into the scene builder: a skeleton, and one clip.
#ifndef RR_BVH_BVH_H
#define RR_BVH_BVH_H

#include "scene/builder.h"

typedef struct rr_bvh_reader rr_bvh_reader;

// True for text whose first word is HIERARCHY.
bool rr_bvh_detect(rr_bytes input);

// NULL on failure. The reader borrows `input` until the import ends.
RR_NODISCARD rr_bvh_reader *rr_bvh_open(rr_builder *builder, rr_bytes input);
// Call it until `progress->done`.
RR_NODISCARD bool rr_bvh_step(rr_bvh_reader *reader, rr_progress *progress);
void rr_bvh_close(rr_bvh_reader *reader);

#endif
