// Does with a file all that a host would, for the sweep and the fuzzers. A broken promise aborts.
#ifndef RR_TESTS_SUPPORT_EXERCISE_H
#define RR_TESTS_SUPPORT_EXERCISE_H

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "play/read/deform.h"
#include "scene/block.h"

#define REQUIRE(condition)                                                           \
  do {                                                                               \
    if (!(condition)) {                                                              \
      (void)fprintf(stderr, "%s:%d: %s is false\n", __FILE__, __LINE__, #condition); \
      abort();                                                                       \
    }                                                                                \
  } while (0)

enum { EXERCISE_SOURCE_SPACE = 1, EXERCISE_MOTION_ONLY = 2, EXERCISE_ANSWER_STRINGS = 4, EXERCISE_VARIANTS = 8 };

// `bundle` is a file, then any number of "\n--file PATH\n" and the bytes that the host gives for that path. So a
// document reaches its buffers with no checksum in the way.
rr_error_code exercise_file(rr_bytes bundle, unsigned variant);
// The size of the file at the start of a bundle.
size_t exercise_file_size(rr_bytes bundle);
// Lists an archive and reads its first entries.
void exercise_entries(rr_bytes archive);

// Samples, blends, deforms and retargets. `meshes` has one for each of the scene's.
void exercise_scene(const rr_scene *scene, const rr_deformable *meshes, const double *durations);

// Memory of exactly that size, filled with `fill`, which lasts until exercise_file() returns.
void *exercise_memory(size_t size, uint8_t fill);

#endif
