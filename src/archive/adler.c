#include "archive/adler.h"

#include "archive/bytes16.h"

typedef uint16_t u16x8 __attribute__((vector_size(16)));
typedef uint32_t u32x4 __attribute__((vector_size(16)));

// A block is rows of 16 bytes. With 23 rows, a column's sum of running sums still fits in 16 bits: 255 * 22 * 23 / 2.
enum { MODULUS = 65521, ROW_BYTES = 16, ROWS = 23, BLOCK_BYTES = ROWS * ROW_BYTES };

// Adds up the neighbouring lanes of `lanes * weights`, which have 32 bits.
RR_INLINE u32x4 weigh(u16x8 lanes, u32x4 even_weights, u32x4 odd_weights) {
  return ((u32x4)lanes & 0xffff) * even_weights + ((u32x4)lanes >> 16) * odd_weights;
}

RR_INLINE uint32_t total(u32x4 lanes) { return lanes[0] + lanes[1] + lanes[2] + lanes[3]; }

uint32_t rr_adler32(const uint8_t *bytes, size_t size) {
  const u32x4 ones = {1, 1, 1, 1}, weights = {16, 12, 8, 4};
  uint32_t low = 1, high = 0;
  for (; size >= BLOCK_BYTES; size -= BLOCK_BYTES) {
    u16x8 even = {0}, odd = {0}, even_before = {0}, odd_before = {0};
    for (int row = 0; row < ROWS; row++, bytes += ROW_BYTES) {
      u16x8 pairs = (u16x8) * (const rr_u8x16 *)bytes;
      even_before += even;
      odd_before += odd;
      even += pairs & 0xff;
      odd += pairs >> 8;
    }
    // A byte counts once for itself and each later byte of its row, and 16 times for each later row.
    u32x4 in_rows = weigh(even, weights, weights - 2) + weigh(odd, weights - 1, weights - 3);
    u32x4 later_rows = weigh(even_before, ones, ones) + weigh(odd_before, ones, ones);
    high = (high + low * BLOCK_BYTES + total(in_rows + later_rows * ROW_BYTES)) % MODULUS;
    low = (low + total(weigh(even + odd, ones, ones))) % MODULUS;
  }
  for (; size > 0; size--) high += low += *bytes++;
  return (high % MODULUS) << 16 | low % MODULUS;
}
