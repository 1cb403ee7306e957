#include "support.h"

// Both roots, <Model> and <Demo3DProject>, declare this prefix.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { return fuzz_file(data, size, "xmlns:xsi"); }
