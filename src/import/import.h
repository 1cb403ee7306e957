// One import from start to end, in steps. Between steps the host reads the builder's output, answers its questions,
// reports progress and may give up.
#ifndef RR_IMPORT_IMPORT_H
#define RR_IMPORT_IMPORT_H

#include "import/readers.h"
#include "scene/output.h"

typedef struct {
  rr_error error;
  rr_builder builder;  // Set its options, limits and resolvers before the first step.
  rr_bytes input;
  const rr_reader *reader;  // Found from the input by the first step, unless the host has set it.
  void *reader_state;
  rr_progress progress;
  uint32_t resources_asked, strings_asked;
} rr_import;

// The import must not move, and needs rr_import_free() even if this fails.
RR_NODISCARD bool rr_import_init(rr_import *import);
void rr_import_free(rr_import *import);

// Room for the file, which the host fills. NULL if it is past the limit or does not fit.
RR_NODISCARD uint8_t *rr_import_reserve(rr_import *import, uint64_t size);

// Each writes the output anew. A step gives "progress" and any number of "mesh", "resource" and "strings"; the last
// gives "scene" and "block". A failure gives false and leaves the cause in `error`.
RR_NODISCARD bool rr_import_step(rr_import *import);
// In place of the steps, for an archive: every "name", or the "entry" at a path if there is one.
RR_NODISCARD bool rr_import_list_entries(rr_import *import);
RR_NODISCARD bool rr_import_read_entry(rr_import *import, rr_text path);

rr_output *rr_import_output(rr_import *import);

#endif
