// Sixteen bytes at a time, from any address. The types compile to WebAssembly SIMD or to whatever a native target has.
#ifndef RR_ARCHIVE_BYTES16_H
#define RR_ARCHIVE_BYTES16_H

#include <stdint.h>

typedef uint8_t rr_u8x16 __attribute__((vector_size(16), aligned(1), may_alias));
typedef int8_t rr_i8x16 __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint64_t rr_u64x2 __attribute__((vector_size(16)));

#endif
