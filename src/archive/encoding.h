// Turns the encodings that files use into UTF-8.
#ifndef RR_ARCHIVE_ENCODING_H
#define RR_ARCHIVE_ENCODING_H

#include "base/arena.h"

// Text as a row of code units, without its byte order mark.
typedef struct {
  const uint8_t *data;
  size_t count;
  bool is_wide, is_big_endian;
} rr_units;

// UTF-16 shows by its mark, or by the zero half of its first character.
rr_units rr_units_of(rr_bytes bytes);
// 0 past the end.
uint32_t rr_unit_at(const rr_units *units, size_t position);

// Single-byte text is borrowed as it is. A lone surrogate becomes three bytes that are not UTF-8.
RR_NODISCARD bool rr_decode_text(rr_arena *arena, rr_bytes bytes, rr_text *text);
RR_NODISCARD bool rr_decode_windows_1252(rr_arena *arena, rr_text encoded, rr_text *text);

// Whether it is well-formed UTF-8, which text in a code page almost never is.
bool rr_looks_like_utf8(rr_text text);
// Writes 1 to 4 bytes and gives the position after them.
char *rr_put_utf8(char *out, uint32_t code_point);
// The code point of a surrogate pair, or 0 if the two are not one.
uint32_t rr_join_surrogates(uint32_t high, uint32_t low);

#endif
