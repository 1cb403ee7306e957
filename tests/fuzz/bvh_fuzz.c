#include "support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { return fuzz_file(data, size, "HIERARCHY"); }
