// The CRC-32 of ZIP archives. WebAssembly has no carry-less multiplication, so the libraries fall back on tables there,
// which take a third as long as inflating does.
#ifndef RR_ARCHIVE_CRC_H
#define RR_ARCHIVE_CRC_H

#include "base/base.h"

typedef struct {
  uint32_t of_byte[256];
} rr_crc_table;

void rr_crc_table_init(rr_crc_table *table);
// `crc` is that of the bytes before these, or 0.
uint32_t rr_crc32(const rr_crc_table *table, uint32_t crc, const uint8_t *bytes, size_t size);

#endif
