#include "base/base.h"

// The last load overlaps those before it, so that no size needs a loop over single bytes.
bool rr_same_bytes(const void *a, const void *b, size_t size) {
  const uint8_t *x = a, *y = b;
  if (size < 4) return size == 0 || (x[0] == y[0] && x[size / 2] == y[size / 2] && x[size - 1] == y[size - 1]);
  if (size < 8) return rr_load_u32(x) == rr_load_u32(y) && rr_load_u32(x + size - 4) == rr_load_u32(y + size - 4);
  for (size_t i = 0; i + 8 < size; i += 8) RR_TRY(rr_load_u64(x + i) == rr_load_u64(y + i));
  return rr_load_u64(x + size - 8) == rr_load_u64(y + size - 8);
}

bool rr_matches(const char *data, size_t size, const char *string, rr_match how) {
  size_t i = 0;
  for (; string[i]; i++) {
    RR_TRY(i < size);
    RR_TRY(data[i] == string[i] || (how == RR_MATCH_ANY_CASE && rr_lower(data[i]) == rr_lower(string[i])));
  }
  return i == size || how == RR_MATCH_START;
}
