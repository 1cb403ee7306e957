#include "import/readers.h"

#include "bvh/bvh.h"
#include "description/description.h"
#include "fbx/fbx.h"
#include "import/foreign.h"
#include "import/project.h"

// A reader NAME has rr_NAME_detect, rr_NAME_open, rr_NAME_step and rr_NAME_close. RR_FBX_ONLY makes rigreel-fbx.wasm.
#ifdef RR_FBX_ONLY
#define READERS(X) X(fbx)
#else
#define READERS(X) X(bvh) X(fbx) X(project)
#endif

// Each reader has its own type of state, and a call through a pointer of another function type is undefined.
#define ADAPTERS(name)                                                                                       \
  static void *open_##name(rr_builder *builder, rr_bytes input) { return rr_##name##_open(builder, input); } \
  static bool step_##name(void *state, rr_progress *progress) { return rr_##name##_step(state, progress); }  \
  static void close_##name(void *state) { rr_##name##_close(state); }
READERS(ADAPTERS)

#define ROW(name) {rr_##name##_detect, open_##name, step_##name, close_##name},
static const rr_reader readers[] = {READERS(ROW)};

#ifdef RR_FBX_ONLY
static void *open_description(rr_builder *builder, rr_bytes input) {
  (void)input;
  rr_error_set(builder->error, RR_ERROR_UNKNOWN_FORMAT, "a scene from arrays or from glTF " RR_NEEDS_FULL_MODULE);
  return NULL;
}
const rr_reader rr_description_reader = {.open = open_description};
#else
static void *open_description(rr_builder *builder, rr_bytes input) {
  return rr_description_open(builder, (rr_js_value *)input.data);
}
static bool step_description(void *state, rr_progress *progress) { return rr_description_step(state, progress); }
const rr_reader rr_description_reader = {.open = open_description, .step = step_description};
#endif

const rr_reader *rr_find_reader(rr_bytes input) {
  for (size_t i = 0; i < RR_COUNT_OF(readers); i++) {
    if (readers[i].detect(input)) return &readers[i];
  }
  return NULL;
}
