// Attributes and the two views of bytes that every other file uses.
#ifndef RR_BASE_BASE_H
#define RR_BASE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define RR_NODISCARD __attribute__((warn_unused_result))
#define RR_INLINE static inline __attribute__((always_inline))
#define RR_NOINLINE __attribute__((noinline))
// For what a kernel's file does once or seldom, which is then built for size.
#define RR_COLD __attribute__((cold))
#define RR_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define RR_MIN(a, b) ((a) < (b) ? (a) : (b))
#define RR_MAX(a, b) ((a) > (b) ? (a) : (b))

// Passes a failure up. The error is already recorded, and arenas own all memory, so nothing leaks.
#define RR_TRY(succeeded)           \
  do {                              \
    if (!(succeeded)) return false; \
  } while (0)

// Both borrow what they point at. `data` is NULL for "absent", which differs from empty. Text need not end in a zero.
typedef struct {
  const uint8_t *data;
  size_t size;
} rr_bytes;

typedef struct {
  const char *data;
  size_t size;
} rr_text;

#define RR_TEXT(literal) ((rr_text){literal, sizeof(literal) - 1})
// The arguments for "%.*s" in rr_format and in messages.
#define RR_SHOW(text) (int)(text).size, (text).data

static inline rr_text rr_text_of(const char *string) { return (rr_text){string, string ? strlen(string) : 0}; }

static inline char rr_lower(char c) { return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c); }
static inline bool rr_is_digit(char c) { return c >= '0' && c <= '9'; }

// Several bytes at a time, where the C library's memcmp goes one by one in WebAssembly. NULL will do for no bytes.
bool rr_same_bytes(const void *a, const void *b, size_t size);

// WebAssembly passes a struct through memory, so these common calls take theirs apart.
typedef enum { RR_MATCH_WHOLE, RR_MATCH_START, RR_MATCH_ANY_CASE } rr_match;
bool rr_matches(const char *data, size_t size, const char *string, rr_match how);

RR_INLINE bool rr_text_equal(rr_text a, rr_text b) { return a.size == b.size && rr_same_bytes(a.data, b.data, a.size); }

RR_INLINE bool rr_text_is(rr_text text, const char *string) {
  return rr_matches(text.data, text.size, string, RR_MATCH_WHOLE);
}

RR_INLINE bool rr_text_starts(rr_text text, const char *prefix) {
  return rr_matches(text.data, text.size, prefix, RR_MATCH_START);
}

RR_INLINE bool rr_text_is_any_case(rr_text text, const char *string) {
  return rr_matches(text.data, text.size, string, RR_MATCH_ANY_CASE);
}

// memcpy, except that either pointer may be NULL when there is nothing to copy.
static inline void rr_copy(void *to, const void *from, size_t byte_count) {
  if (byte_count > 0) memcpy(to, from, byte_count);
}

// Unaligned loads. Every target is little-endian.
#define RR_DEFINE_LOAD(name, type)          \
  static inline type name(const void *at) { \
    type value;                             \
    memcpy(&value, at, sizeof value);       \
    return value;                           \
  }
RR_DEFINE_LOAD(rr_load_u16, uint16_t)
RR_DEFINE_LOAD(rr_load_u32, uint32_t)
RR_DEFINE_LOAD(rr_load_u64, uint64_t)
RR_DEFINE_LOAD(rr_load_f32, float)
RR_DEFINE_LOAD(rr_load_f64, double)

// Truncates towards zero. Unlike a cast it is defined for every number: it saturates, and NaN gives 0.
static inline int32_t rr_truncate(double value) {
  if (value >= INT32_MAX) return INT32_MAX;
  if (value <= INT32_MIN) return INT32_MIN;
  return __builtin_isnan(value) ? 0 : (int32_t)value;
}

#endif
