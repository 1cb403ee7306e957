#include "support.h"

enum { HEAD_BYTES = 256, MOST_PIECE_BYTES = 512 };

int fuzz_file(const uint8_t *data, size_t size, const char *sign) {
  bool is_own = false;
  for (size_t at = 0; at < RR_MIN(size, HEAD_BYTES); at++) {
    is_own |= rr_text_starts((rr_text){(const char *)data + at, size - at}, sign);
  }
  // Every byte belongs to the file, so their sum chooses the options. One run in eight reads only the motion.
  unsigned sum = 0;
  for (size_t i = 0; i < RR_MIN(size, HEAD_BYTES); i++) sum += data[i];
  sum += (unsigned)size;
  unsigned variant = (sum & ~(unsigned)EXERCISE_MOTION_ONLY) % EXERCISE_VARIANTS;
  if (sum / EXERCISE_VARIANTS % 8 == 0) variant |= EXERCISE_MOTION_ONLY;
  if (is_own) exercise_file((rr_bytes){data, size}, variant);
  return 0;
}

// Most changed bytes only break a text's syntax. So half of all mutations swap whole numbers, words and lines, or put
// a telling number in a binary file, and reach what lies behind the parser.

typedef struct {
  size_t start, end;
} span;

typedef bool (*byte_class)(uint8_t);

static bool in_number(uint8_t c) { return (c >= '0' && c <= '9') || c == '.' || c == '-'; }
static bool in_word(uint8_t c) { return rr_lower((char)c) >= 'a' && rr_lower((char)c) <= 'z'; }
static bool in_line(uint8_t c) { return c != '\n'; }

static size_t below(unsigned *seed, size_t bound) {
  *seed = *seed * 1664525 + 1013904223;
  return (*seed >> 8) % bound;
}

static span pick(rr_bytes bytes, byte_class belongs, unsigned *seed) {
  size_t start = below(seed, bytes.size);
  while (start < bytes.size && !belongs(bytes.data[start])) start++;
  size_t end = start;
  while (start > 0 && belongs(bytes.data[start - 1])) start--;
  while (end < bytes.size && belongs(bytes.data[end])) end++;
  return (span){start, end};
}

static size_t mutate_text(uint8_t *data, size_t size, size_t most, unsigned *seed) {
  static const char *const numbers[] = {"0",     "-0",         "1",           "-1",         "2",
                                        "3",     "0.5",        "180",         "1e-30",      "3e38",
                                        "-3e38", "1e300",      "65536",       "2147483647", "-2147483648",
                                        "nan",   "4294967295", "46186158000", "1e-320",     "9223372036854775807"};
  static const byte_class classes[] = {in_number, in_number, in_number, in_word, in_line};
  byte_class belongs = classes[below(seed, RR_COUNT_OF(classes))];
  span old = pick((rr_bytes){data, size}, belongs, seed), other = pick((rr_bytes){data, size}, belongs, seed);
  rr_text with = {(const char *)data + other.start, RR_MIN(other.end - other.start, MOST_PIECE_BYTES)};
  if (belongs == in_number && below(seed, 2)) with = rr_text_of(numbers[below(seed, RR_COUNT_OF(numbers))]);
  if (belongs == in_line && below(seed, 3) == 0) {
    with.size = 0;
  } else if (belongs == in_line) {
    old.end = old.start;
  }
  size_t changed = size - (old.end - old.start) + with.size;
  if (changed > most) return size;
  char piece[MOST_PIECE_BYTES];
  rr_copy(piece, with.data, with.size);
  memmove(data + old.start + with.size, data + old.end, size - old.end);
  rr_copy(data + old.start, piece, with.size);
  return changed;
}

static size_t mutate_binary(uint8_t *data, size_t size, unsigned *seed) {
  static const uint32_t words[] = {0,          1,          2,          0xffff,     0x7fffffff, 0x80000000,
                                   0xffffffff, 0x7f800000, 0x7f7fffff, 0x7ff00000, 0x7fe00000, 0x3ff00000};
  memcpy(data + below(seed, size - 3), &words[below(seed, RR_COUNT_OF(words))], sizeof *words);
  return size;
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
  if (size < 32 || size > most || below(&seed, 2)) return LLVMFuzzerMutate(data, size, most);
  return memchr(data, 0, 32) ? mutate_binary(data, size, &seed) : mutate_text(data, size, most, &seed);
}
