// The checksums beside zlib's, and entries that are read in pieces.
#define ZLIB_CONST
#include <stdlib.h>
#include <zlib.h>

#include "archive/adler.h"
#include "archive/zip.h"
#include "check.h"

enum { SIZE = 20000, HEADER_BYTES = 30 };
static uint8_t data[SIZE];

static void check_sums(void) {
  rr_crc_table table;
  rr_crc_table_init(&table);
  CHECK(rr_crc32(&table, 0, (const uint8_t *)"123456789", 9) == 0xcbf43926, "the standard check value");
  for (size_t size = 1; size < SIZE; size += size < 5000 ? 1 : 61) {
    // Its own block, so that a read past either end is caught.
    uint8_t *bytes = malloc(size);
    memcpy(bytes, data + size % 7, size - size % 7);
    memset(bytes + size - size % 7, 0xff, size % 7);
    uint32_t before = size % 2 ? 0 : (uint32_t)size * 2654435761U;
    CHECK(rr_crc32(&table, before, bytes, size) == crc32(before, bytes, (uInt)size), "%zu bytes", size);
    CHECK(rr_adler32(bytes, size) == adler32(1, bytes, (uInt)size), "%zu bytes", size);
    memset(bytes, 0xff, size);
    CHECK(rr_adler32(bytes, size) == adler32(1, bytes, (uInt)size), "the largest sums of %zu bytes", size);
    free(bytes);
  }
}

// Gives the error of reading `data` as an entry with these claims.
static rr_error_code read_in_pieces(size_t piece_size, uint64_t size, uint32_t crc, size_t cut) {
  static uint8_t file[HEADER_BYTES + 2 * SIZE] = "PK\3\4";
  z_stream stream = {.next_in = data, .avail_in = SIZE, .next_out = file + HEADER_BYTES, .avail_out = 2 * SIZE};
  deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, 1, Z_DEFAULT_STRATEGY);
  deflate(&stream, Z_FINISH);
  rr_zip_entry entry = {.size = size, .stored_size = stream.total_out - cut, .crc = crc, .method = Z_DEFLATED};
  deflateEnd(&stream);

  rr_error error = {0};
  rr_limits limits = rr_limits_default(&error);
  rr_arena arena = {.error = &error};
  rr_zip zip = {.entry_count = 1, .entries = &entry, .input = {file, sizeof file}, .limits = &limits};
  rr_crc_table_init(&zip.crc_table);
  rr_zip_reading reading;
  bool is_read = rr_zip_begin(&zip, 0, &arena, &reading);
  while (is_read && reading.done < size) is_read = rr_zip_continue(&zip, &reading, piece_size);
  CHECK(is_read == (error.code == RR_ERROR_NONE), "a failure and its error come together");
  CHECK(!is_read || memcmp(reading.bytes.data, data, SIZE) == 0, "pieces of %zu", piece_size);
  rr_zip_close(&zip);
  rr_arena_free(&arena);
  return error.code;
}

int main(void) {
  uint64_t state = 3;
  for (size_t i = 0; i < SIZE; i++) data[i] = i > 50 && i % 97 < 60 ? data[i - 50] : (uint8_t)next_random(&state);
  check_sums();

  const uint32_t crc = (uint32_t)crc32(0, data, SIZE);
  const size_t piece_sizes[] = {1, 777, SIZE / 2, SIZE - 1, SIZE + 1};
  for (size_t i = 0; i < RR_COUNT_OF(piece_sizes); i++) {
    size_t piece = piece_sizes[i];
    CHECK(read_in_pieces(piece, SIZE, crc, 0) == RR_ERROR_NONE, "%zu", piece);
    CHECK(read_in_pieces(piece, SIZE, crc + 1, 0) == RR_ERROR_ZIP_CHECKSUM_MISMATCH, "%zu", piece);
    CHECK(read_in_pieces(piece, SIZE - 1, crc, 0) == RR_ERROR_ZIP_INVALID, "%zu", piece);
    CHECK(read_in_pieces(piece, SIZE + 1, crc, 0) == RR_ERROR_ZIP_INVALID, "%zu", piece);
    CHECK(read_in_pieces(piece, SIZE, crc, 100) == RR_ERROR_ZIP_INVALID, "%zu", piece);
  }
  return failure_count > 0;
}
