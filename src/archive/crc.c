#include "archive/crc.h"

#include "archive/bytes16.h"

// The CRC's polynomial divides x^300 + x^155 + x^117 + x^89 + 1, and so that polynomial's eighth power too. A byte can
// therefore be cleared by adding it to the bytes 145, 183, 211 and 300 places on, without changing the remainder. That
// is done 16 bytes at a time, and only the last 300 or so need the table.
enum { REACH = 300, LANES = 16, HISTORY = 304, BLOCK = 4096 };

void rr_crc_table_init(rr_crc_table *table) {
  for (uint32_t byte = 0; byte < 256; byte++) {
    uint32_t crc = byte;
    for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    table->of_byte[byte] = crc;
  }
}

static uint32_t by_table(const rr_crc_table *table, uint32_t state, const uint8_t *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) state = state >> 8 ^ table->of_byte[(state ^ bytes[i]) & 255];
  return state;
}

// What the bytes that were cleared before `at` add to the 16 there.
RR_INLINE rr_u8x16 carried_to(const uint8_t *at) {
  return *(const rr_u8x16 *)(at - 145) ^ *(const rr_u8x16 *)(at - 183) ^ *(const rr_u8x16 *)(at - 211) ^
         *(const rr_u8x16 *)(at - REACH);
}

uint32_t rr_crc32(const rr_crc_table *table, uint32_t crc, const uint8_t *bytes, size_t size) {
  uint32_t state = ~crc;
  if (size < REACH + 2 * LANES) return ~by_table(table, state, bytes, size);

  _Alignas(LANES) uint8_t window[HISTORY + BLOCK];
  uint8_t *cleared = window + HISTORY;
  memset(window, 0, HISTORY);
  // From here the state is carried to the first four bytes and to no others.
  memcpy(cleared - REACH, &state, sizeof state);
  while (size >= REACH + LANES) {
    size_t count = RR_MIN(BLOCK, (size - REACH) / LANES * LANES);
    for (size_t i = 0; i < count; i += LANES) {
      *(rr_u8x16 *)(cleared + i) = *(const rr_u8x16 *)(bytes + i) ^ carried_to(cleared + i);
    }
    memmove(window, window + count, HISTORY);
    bytes += count;
    size -= count;
  }

  uint8_t rest[HISTORY + LANES] = {0};
  memcpy(rest, bytes, size);
  memset(cleared, 0, sizeof rest);
  for (size_t i = 0; i < sizeof rest; i += LANES) *(rr_u8x16 *)(rest + i) ^= carried_to(cleared + i);
  return ~by_table(table, 0, rest, size);
}
