// Reads a ZIP archive that is wholly in memory: stored and deflated entries, ZIP64, and every entry's checksum.
#ifndef RR_ARCHIVE_ZIP_H
#define RR_ARCHIVE_ZIP_H

#include "archive/inflate.h"
#include "base/limits.h"
#include "base/map.h"

typedef struct {
  rr_text name;  // UTF-8, with the archive's own slashes and case.
  uint64_t size, stored_size, header_offset;
  uint32_t crc;
  uint16_t method, flags;
} rr_zip_entry;

typedef struct {
  uint32_t entry_count;
  rr_zip_entry *entries;

  rr_bytes input;
  rr_limits *limits;
  rr_map entry_by_path;
  char *path_buffer;
  size_t longest_path;
  rr_inflater inflater;
} rr_zip;

// Whether the bytes begin as an archive does.
bool rr_zip_detect(rr_bytes input);

// The archive borrows the input, the limits and memory of the arena. It needs rr_zip_close() even if this fails.
RR_NODISCARD bool rr_zip_open(rr_zip *zip, rr_arena *arena, rr_limits *limits, rr_bytes input);
void rr_zip_close(rr_zip *zip);

// The first entry of that path, or -1. Either slash will do, and leading slashes and ASCII case are ignored.
int32_t rr_zip_find(rr_zip *zip, rr_text path);

// Spends RR_LIMIT_INFLATED_BYTES. The bytes lie in the arena or, for a stored entry, in the input; they need not be
// aligned.
RR_NODISCARD bool rr_zip_read(rr_zip *zip, int32_t entry, rr_arena *arena, rr_bytes *out);

#endif
