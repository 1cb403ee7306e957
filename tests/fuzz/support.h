// What the libFuzzer targets share.
#ifndef RR_TESTS_FUZZ_SUPPORT_H
#define RR_TESTS_FUZZ_SUPPORT_H

#include "../c/support_exercise.h"

// Exercises the input if it holds `sign` near its start, which keeps a target on its own format.
int fuzz_file(const uint8_t *data, size_t size, const char *sign);

#endif
