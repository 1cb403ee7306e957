// The little that a C test needs: checks that count failures, and a seeded source of numbers.
#ifndef RR_TESTS_CHECK_H
#define RR_TESTS_CHECK_H

#include <stdint.h>
#include <stdio.h>

static int failure_count;

#define CHECK(condition, ...)                                         \
  do {                                                                \
    if (!(condition) && failure_count++ < 20) {                       \
      printf("%s:%d: %s is false: ", __FILE__, __LINE__, #condition); \
      printf(__VA_ARGS__);                                            \
      printf("\n");                                                   \
    }                                                                 \
  } while (0)

static inline uint64_t next_random(uint64_t *state) {
  *state ^= *state << 13;
  *state ^= *state >> 7;
  *state ^= *state << 17;
  return *state;
}

#endif
