// The ways in which archivers spell a name that is not ASCII.
#ifndef RR_ARCHIVE_ZIP_NAMES_H
#define RR_ARCHIVE_ZIP_NAMES_H

#include "base/arena.h"

enum { RR_MOST_READINGS = 3, RR_MOST_DECOMPOSED_GROWTH = 3 };

// What a name may mean, in UTF-8, the likeliest first.
typedef struct {
  uint32_t count;
  rr_text names[RR_MOST_READINGS];
} rr_name_readings;

bool rr_is_ascii(rr_text text);

// For a name that does not say its encoding: UTF-8, Windows-1252 or code page 437.
RR_NODISCARD bool rr_read_name(rr_arena *arena, rr_text name, rr_name_readings *readings);

// Writes each accented letter as a letter and its accents, as macOS does. `out` has room for RR_MOST_DECOMPOSED_GROWTH
// times the text.
rr_text rr_decompose(rr_text text, char *out);

#endif
