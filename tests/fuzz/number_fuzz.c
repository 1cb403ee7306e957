// The number parsers, against the C library's.
#include <errno.h>

#include "base/number.h"
#include "e3d/values.h"
#include "support.h"

static char *terminated(const char *start, const char *end) {
  char *copy = calloc((size_t)(end - start) + 1, 1);
  REQUIRE(copy);
  rr_copy(copy, start, (size_t)(end - start));
  return copy;
}

static void check_double(rr_text text) {
  double value = 0;
  const char *end = rr_parse_double(text.data, text.data + text.size, &value);
  if (!end) return;
  char *copy = terminated(text.data, end), *rest = NULL;
  double expected = strtod(copy, &rest);
  REQUIRE(*rest == 0 && rr_load_u64(&value) == rr_load_u64(&expected));
  free(copy);
}

static void check_integer(rr_text text) {
  int64_t value = 0;
  const char *end = rr_parse_int64(text.data, text.data + text.size, &value);
  if (!end) return;
  char *copy = terminated(text.data, end), *rest = NULL;
  errno = 0;
  REQUIRE(strtoll(copy, &rest, 10) == value && *rest == 0 && errno == 0);
  free(copy);
}

static void check_base64(rr_text text) {
  size_t room = text.size / 4 * 3 + 3, size = 0;
  uint8_t *bytes = malloc(room);
  REQUIRE(bytes);
  if (rr_decode_base64(text, bytes, &size)) REQUIRE(size <= room);
  free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  rr_text text = {(const char *)data, size};
  check_double(text);
  check_integer(text);
  check_base64(text);
  float single = 0;
  if (rr_read_float(text, &single)) REQUIRE(isfinite(single));
  rr_read_int(text, &(int32_t){0});
  rr_read_hex(text, &(uint32_t){0});
  rr_read_bool(text, &(bool){false});
  return 0;
}
