// The checksum of every deflated FBX array. It replaces libdeflate's own, which has no WebAssembly SIMD version.
#include <libdeflate.h>
#include <wasm_simd128.h>

// The longest run after which the sums still fit in 32 bits.
enum { MODULUS = 65521, MOST_RUN = 5552, LANES = 16 };

static uint32_t sum_of_lanes(v128_t v) {
  return wasm_u32x4_extract_lane(v, 0) + wasm_u32x4_extract_lane(v, 1) + wasm_u32x4_extract_lane(v, 2) +
         wasm_u32x4_extract_lane(v, 3);
}

uint32_t libdeflate_adler32(uint32_t adler, const void *buffer, size_t size) {
  const v128_t first_weights = wasm_i16x8_make(16, 15, 14, 13, 12, 11, 10, 9);
  const v128_t last_weights = wasm_i16x8_make(8, 7, 6, 5, 4, 3, 2, 1);
  const uint8_t *at = buffer;
  uint32_t low = adler & 0xffff, high = adler >> 16;
  while (size >= LANES) {
    uint32_t run = (size < MOST_RUN ? size : MOST_RUN) / LANES * LANES;
    v128_t sums = wasm_i32x4_splat(0), earlier_sums = sums, weighted = sums;
    for (const uint8_t *end = at + run; at < end; at += LANES) {
      v128_t first = wasm_u16x8_load8x8(at), last = wasm_u16x8_load8x8(at + 8);
      earlier_sums = wasm_i32x4_add(earlier_sums, sums);
      sums = wasm_i32x4_add(sums, wasm_u32x4_extadd_pairwise_u16x8(wasm_i16x8_add(first, last)));
      weighted = wasm_i32x4_add(weighted, wasm_i32x4_add(wasm_i32x4_dot_i16x8(first, first_weights),
                                                         wasm_i32x4_dot_i16x8(last, last_weights)));
    }
    high = (high + low * run + LANES * sum_of_lanes(earlier_sums) + sum_of_lanes(weighted)) % MODULUS;
    low = (low + sum_of_lanes(sums)) % MODULUS;
    size -= run;
  }
#pragma clang loop unroll(disable)
  for (; size > 0; size--) high += low += *at++;
  return (high % MODULUS) << 16 | low % MODULUS;
}
