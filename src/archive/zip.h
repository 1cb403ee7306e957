// Reads a ZIP archive that is wholly in memory: stored and deflated entries, ZIP64, and every entry's checksum.
#ifndef RR_ARCHIVE_ZIP_H
#define RR_ARCHIVE_ZIP_H

#include "archive/crc.h"
#include "archive/inflate.h"
#include "base/limits.h"
#include "base/map.h"

typedef struct {
  rr_text name;  // UTF-8, with the archive's own slashes and case.
  rr_text path;  // The name in ASCII lower case, with forward slashes and none at its start.
  uint64_t size, stored_size, header_offset;
  uint32_t crc;
  uint16_t method;
  bool is_encrypted;
} rr_zip_entry;

typedef struct {
  uint32_t entry_count;
  rr_zip_entry *entries;

  rr_bytes input;
  rr_limits *limits;
  rr_map entry_by_path;
  rr_map entry_by_loose_path;  // Every reading of the names that are not ASCII, decomposed.
  char *path_buffer;
  size_t longest_path;
  rr_inflater inflater;
  rr_crc_table crc_table;
} rr_zip;

// An entry that is being read. It is whole when `done` is `bytes.size`.
typedef struct {
  const rr_zip_entry *entry;
  rr_bytes stored, bytes;
  size_t done;
  uint32_t crc;
} rr_zip_reading;

// Whether the bytes begin as an archive does.
bool rr_zip_detect(rr_bytes input);

// The archive borrows the input, the limits and memory of the arena. It needs rr_zip_close() even if this fails.
RR_NODISCARD bool rr_zip_open(rr_zip *zip, rr_arena *arena, rr_limits *limits, rr_bytes input);
void rr_zip_close(rr_zip *zip);

// The first entry of that path, or -1. Either slash will do, and leading slashes and ASCII case are ignored.
// Failing that, it is one whose name may be that path in another code page, or with its accents written otherwise.
int32_t rr_zip_find(rr_zip *zip, rr_text path);
rr_text rr_without_leading_slashes(rr_text name);

// Fails if the entry is encrypted, is packed in an unknown way or claims a size that it cannot have.
RR_NODISCARD bool rr_zip_check(const rr_zip *zip, int32_t entry);

// Spends RR_LIMIT_INFLATED_BYTES. The bytes lie in the arena or, for a stored entry, in the input; they need not be
// aligned.
RR_NODISCARD bool rr_zip_read(rr_zip *zip, int32_t entry, rr_arena *arena, rr_bytes *out);

// The same in pieces of at most `most` bytes, for one entry at a time. A single piece is much the fastest.
RR_NODISCARD bool rr_zip_begin(rr_zip *zip, int32_t entry, rr_arena *arena, rr_zip_reading *reading);
RR_NODISCARD bool rr_zip_continue(rr_zip *zip, rr_zip_reading *reading, size_t most);

#endif
