// Reads what a host gives to createScene() into the scene builder. js/core/description/types.ts says what it may hold.
#ifndef RR_DESCRIPTION_DESCRIPTION_H
#define RR_DESCRIPTION_DESCRIPTION_H

#include "description/js_value.h"

typedef struct rr_description rr_description;

// NULL on failure. The root and all below it are borrowed until the import ends. The builder owns all else.
RR_NODISCARD rr_description *rr_description_open(rr_builder *builder, rr_js_value *root);
// Call it until `progress->done`.
RR_NODISCARD bool rr_description_step(rr_description *reader, rr_progress *progress);

#endif
