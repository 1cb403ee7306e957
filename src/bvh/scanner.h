// Reads the words and numbers of BVH text. Keywords may be in any case, and every failure names its line.
#ifndef RR_BVH_SCANNER_H
#define RR_BVH_SCANNER_H

#include "base/error.h"

typedef struct {
  const char *start, *at, *end;
  rr_error *error;
} rr_bvh_scanner;

static inline bool rr_bvh_is_line_end(char c) { return c == '\n' || c == '\r'; }
// Control characters count, since old programs end a file with one.
static inline bool rr_bvh_is_space(char c) { return (uint8_t)c <= ' '; }

// Each says whether anything follows: in the file, or in the line.
bool rr_bvh_skip_space(rr_bvh_scanner *scanner);
bool rr_bvh_skip_space_in_line(rr_bvh_scanner *scanner);

// Passes the next word if it is that one. A brace or a colon is a word by itself.
bool rr_bvh_accept(rr_bvh_scanner *scanner, const char *word);
RR_NODISCARD bool rr_bvh_expect(rr_bvh_scanner *scanner, const char *word);
// The rest of the line up to any opening brace, which may hold spaces.
rr_text rr_bvh_name(rr_bvh_scanner *scanner);
// A number that fits a float.
RR_NODISCARD bool rr_bvh_number(rr_bvh_scanner *scanner, double *value);
RR_NODISCARD bool rr_bvh_count(rr_bvh_scanner *scanner, int64_t *count);

// Counts from the start, so it is for messages only.
uint32_t rr_bvh_line(const rr_bvh_scanner *scanner);
// Fails because the next word is not what is `wanted`, or because the file ends.
bool rr_bvh_unexpected(rr_bvh_scanner *scanner, const char *wanted);

#endif
