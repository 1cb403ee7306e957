// The formats that an import can read. A reader is one folder and one row in readers.c.
#ifndef RR_IMPORT_READERS_H
#define RR_IMPORT_READERS_H

#include "scene/builder.h"

typedef struct {
  bool (*detect)(rr_bytes input);
  // Gives the reader's state, or NULL on failure. The input and the builder outlive it.
  void *(*open)(rr_builder *builder, rr_bytes input);
  // Called until progress->done.
  bool (*step)(void *state, rr_progress *progress);
  // Called after the builder has finished or failed, since it borrows from the state. It may be NULL.
  void (*close)(void *state);
} rr_reader;

// For createScene(). Its input is the root of a tree of rr_js_value, which no file can be taken for.
extern const rr_reader rr_description_reader;

// The first that takes the input, or NULL.
const rr_reader *rr_find_reader(rr_bytes input);

#endif
