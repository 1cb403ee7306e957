#include "bvh/scanner.h"

#include <float.h>
#include <math.h>

#include "base/number.h"

static bool is_punctuation(char c) { return c == '{' || c == '}' || c == ':'; }

static bool ends_word(const rr_bvh_scanner *scanner, const char *at) {
  return at == scanner->end || rr_bvh_is_space(*at) || is_punctuation(*at);
}

bool rr_bvh_skip_space(rr_bvh_scanner *scanner) {
  while (scanner->at < scanner->end && rr_bvh_is_space(*scanner->at)) scanner->at++;
  return scanner->at < scanner->end;
}

bool rr_bvh_skip_space_in_line(rr_bvh_scanner *scanner) {
  for (; scanner->at < scanner->end && !rr_bvh_is_line_end(*scanner->at); scanner->at++) {
    if (!rr_bvh_is_space(*scanner->at)) return true;
  }
  return false;
}

// Leaves the scanner at the word's start.
static rr_text peek(rr_bvh_scanner *scanner) {
  if (!rr_bvh_skip_space(scanner)) return RR_TEXT("");
  const char *end = scanner->at + 1;
  while (!is_punctuation(*scanner->at) && !ends_word(scanner, end)) end++;
  return (rr_text){scanner->at, (size_t)(end - scanner->at)};
}

bool rr_bvh_accept(rr_bvh_scanner *scanner, const char *word) {
  rr_text next = peek(scanner);
  RR_TRY(rr_text_is_any_case(next, word));
  scanner->at += next.size;
  return true;
}

bool rr_bvh_expect(rr_bvh_scanner *scanner, const char *word) {
  return rr_bvh_accept(scanner, word) || rr_bvh_unexpected(scanner, word);
}

rr_text rr_bvh_name(rr_bvh_scanner *scanner) {
  rr_bvh_skip_space_in_line(scanner);
  const char *start = scanner->at, *end = start;
  for (; scanner->at < scanner->end && !rr_bvh_is_line_end(*scanner->at); scanner->at++) {
    // A brace with more of a word straight after it is part of the name.
    if (*scanner->at == '{' && ends_word(scanner, scanner->at + 1)) break;
    if (!rr_bvh_is_space(*scanner->at)) end = scanner->at + 1;
  }
  return (rr_text){start, (size_t)(end - start)};
}

bool rr_bvh_number(rr_bvh_scanner *scanner, double *value) {
  rr_bvh_skip_space(scanner);
  const char *after = rr_parse_double(scanner->at, scanner->end, value);
  if (!after || !ends_word(scanner, after) || fabs(*value) > FLT_MAX) {
    bool has_comma = after && after < scanner->end && *after == ',';
    return rr_bvh_unexpected(scanner, has_comma ? "a number with a decimal point, not a comma," : "a finite number");
  }
  scanner->at = after;
  return true;
}

bool rr_bvh_count(rr_bvh_scanner *scanner, int64_t *count) {
  rr_bvh_skip_space(scanner);
  const char *after = rr_parse_int64(scanner->at, scanner->end, count);
  if (!after || !ends_word(scanner, after) || *count < 0) return rr_bvh_unexpected(scanner, "a count");
  scanner->at = after;
  return true;
}

uint32_t rr_bvh_line(const rr_bvh_scanner *scanner) {
  uint32_t line = 1;
  for (const char *at = scanner->start; at < scanner->at; at++) {
    line += *at == '\r' || (*at == '\n' && (at == scanner->start || at[-1] != '\r'));
  }
  return line;
}

bool rr_bvh_unexpected(rr_bvh_scanner *scanner, const char *wanted) {
  rr_text found = peek(scanner);
  if (scanner->at + found.size == scanner->end) {
    return rr_fail(scanner->error, RR_ERROR_TRUNCATED,
                   "the BVH file is cut short: it ends at line %u, where %s should come", rr_bvh_line(scanner), wanted);
  }
  return rr_fail(scanner->error, RR_ERROR_BVH_INVALID, "line %u of the BVH file has \"%.*s\" where %s should come",
                 rr_bvh_line(scanner), RR_SHOW(found), wanted);
}
