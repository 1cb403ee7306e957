#include "support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  exercise_entries((rr_bytes){data, size});
  // With no sign to look for, this target also meets the files that are refused as foreign.
  return fuzz_file(data, size, "");
}
