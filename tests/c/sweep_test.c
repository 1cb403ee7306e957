// Cuts, changes and starves the fuzzers' seeds, and replays the inputs that once showed a fault.
#define _POSIX_C_SOURCE 200112L  // NOLINT: for glob and posix_memalign
#include <errno.h>
#include <glob.h>

#include "check.h"
#include "support_exercise.h"

enum { CUT_COUNT = 100, CHANGE_COUNT = 300 };

static long allocations_left = -1;

// Stands in for the C library's. Under the sanitizer each allocation in an arena comes here.
int posix_memalign(void **memory, size_t alignment, size_t size) {  // NOLINT: the library's own parameter names differ
  REQUIRE(alignment <= 16);
  if (allocations_left >= 0 && allocations_left-- == 0) return ENOMEM;
  *memory = malloc(size);
  return *memory ? 0 : ENOMEM;
}

static void cut_to(const char *path, rr_bytes file, size_t size, size_t needed_size) {
  rr_error_code code = exercise_file((rr_bytes){file.data, size}, size % EXERCISE_VARIANTS);
  CHECK(code != RR_ERROR_NONE || size >= needed_size, "%s loads when it is cut to %zu bytes", path, size);
}

static void cut(const char *path, rr_bytes file) {
  // A document's buffers follow it, and it loads without them. But it needs all of its root.
  size_t needed_size = file.size;
  if (*file.data == '<') {
    needed_size = exercise_file_size(file);
    while (file.data[needed_size - 1] != '>') needed_size--;
    for (size_t i = 0; i < CUT_COUNT; i++)
      cut_to(path, file, needed_size - 1 - needed_size * i / CUT_COUNT, needed_size);
  }
  // Nothing marks the end of a BVH file, which may therefore lose whole frames with no more than a warning.
  if (*file.data == 'H')
    needed_size = (size_t)(strstr((const char *)file.data, "Frame Time") - (const char *)file.data);
  for (size_t i = 0; i < CUT_COUNT; i++) cut_to(path, file, file.size * i / CUT_COUNT, needed_size);
}

static void change(rr_bytes file) {
  static const uint8_t telling[] = {0, 1, 0x7f, 0x80, 0xff, '0', '9', '-', 'e', ' '};
  uint8_t *bytes = (uint8_t *)file.data;
  uint64_t state = 1;
  for (unsigned i = 0; i < CHANGE_COUNT; i++) {
    size_t at = next_random(&state) % file.size;
    uint8_t before = bytes[at];
    bytes[at] = i % 3 ? telling[next_random(&state) % sizeof telling] : before ^ 1 << next_random(&state) % 8;
    exercise_file(file, next_random(&state) % EXERCISE_VARIANTS);
    bytes[at] = before;
  }
}

// Only the one allocation fails, so a failure that is overlooked shows as a load that succeeds.
static void starve(const char *path, rr_bytes file) {
  for (long allowed = 0;; allowed++) {
    allocations_left = allowed;
    rr_error_code code = exercise_file(file, EXERCISE_ANSWER_STRINGS);
    if (allocations_left >= 0) {
      allocations_left = -1;
      CHECK(allowed > 10, "%s takes only %ld allocations", path, allowed);
      return;
    }
    CHECK(code == RR_ERROR_OUT_OF_MEMORY, "%s gives \"%s\" when allocation %ld fails", path, rr_error_name(code),
          allowed);
  }
}

static void replay(const char *path, rr_bytes file) {
  (void)path;
  for (unsigned variant = 0; variant < EXERCISE_VARIANTS; variant++) exercise_file(file, variant);
  exercise_entries(file);
}

static void sweep(const char *path, rr_bytes file) {
  for (unsigned variant = 0; variant < EXERCISE_VARIANTS; variant++) {
    rr_error_code code = exercise_file(file, variant);
    CHECK(code == RR_ERROR_NONE, "%s gives %s", path, rr_error_name(code));
  }
  cut(path, file);
  change(file);
  starve(path, file);
}

// False if no file matches.
static bool for_each(const char *pattern, void (*visit)(const char *, rr_bytes)) {
  static uint8_t bytes[1 << 20];
  glob_t found = {0};
  RR_TRY(glob(pattern, 0, NULL, &found) == 0);
  for (size_t i = 0; i < found.gl_pathc; i++) {
    const char *path = found.gl_pathv[i];
    printf("%s\n", path);
    (void)fflush(stdout);
    FILE *file = fopen(path, "rb");
    REQUIRE(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    REQUIRE(fclose(file) == 0 && size > 0 && size < sizeof bytes);
    visit(path, (rr_bytes){bytes, size});
  }
  globfree(&found);
  return true;
}

int main(void) {
  static const char *const seeds[] = {"build/seeds/fbx_*/*", "build/seeds/*3d/*", "build/seeds/zip/*",
                                      "build/seeds/bvh/*"};
  for (size_t i = 0; i < RR_COUNT_OF(seeds); i++) {
    CHECK(for_each(seeds[i], sweep), "nothing matches %s; `npm run test:c` writes the seeds", seeds[i]);
  }
  for_each("tests/fuzz/cases/*/*", replay);
  return failure_count > 0;
}
