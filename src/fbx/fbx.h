// Reads FBX 6100 to 7700, binary or ASCII, into the scene builder.
#ifndef RR_FBX_FBX_H
#define RR_FBX_FBX_H

#include "scene/builder.h"

typedef struct rr_fbx_reader rr_fbx_reader;

// True for the binary magic, even when the input ends inside it, and for text that begins as ASCII FBX does.
bool rr_fbx_detect(rr_bytes input);

// NULL on failure. The reader borrows `input` until the import ends.
RR_NODISCARD rr_fbx_reader *rr_fbx_open(rr_builder *builder, rr_bytes input);
// Call it until `progress->done`.
RR_NODISCARD bool rr_fbx_step(rr_fbx_reader *reader, rr_progress *progress);
// Call it before rr_builder_free(). What the builder has borrowed stays valid. NULL is allowed.
void rr_fbx_close(rr_fbx_reader *reader);

#endif
