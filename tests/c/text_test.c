// Comparing and hashing read several bytes at a time. Each text has an allocation of its own size, so ASan sees any
// read past it.
#include <stdlib.h>

#include "base/map.h"
#include "check.h"

static void test_every_byte_counts(void) {
  for (size_t size = 1; size < 40; size++) {
    char *a = malloc(size), *b = malloc(size);
    if (!a || !b) abort();
    for (size_t i = 0; i < size; i++) a[i] = b[i] = (char)(i * 37);
    CHECK(rr_same_bytes(a, b, size) && rr_hash(a, size) == rr_hash(b, size), "%zu equal bytes", size);
    for (size_t i = 0; i < size; i++) {
      b[i] ^= 1;
      CHECK(!rr_same_bytes(a, b, size) && rr_hash(a, size) != rr_hash(b, size), "byte %zu of %zu", i, size);
      b[i] ^= 1;
    }
    free(a);
    free(b);
  }
}

static void test_matching(void) {
  const rr_text word = {"Nodes", 4}, absent = {0};
  CHECK(rr_text_is(word, "Node") && !rr_text_is(word, "Nodes") && !rr_text_is(word, "Nod"), "the whole");
  CHECK(rr_text_starts(word, "No") && rr_text_starts(word, "Node") && !rr_text_starts(word, "Nodes"), "the start");
  CHECK(rr_text_is_any_case(word, "nODE") && !rr_text_is(word, "node") && !rr_text_is_any_case(word, "n"), "case");
  CHECK(rr_text_is(absent, "") && !rr_text_starts(absent, "N") && rr_text_equal(absent, RR_TEXT("")), "no text");
  CHECK(!rr_text_is(RR_TEXT("a\0"), "a"), "a zero is a character like any other");
}

int main(void) {
  test_every_byte_counts();
  test_matching();
  return failure_count > 0;
}
