#include "fbx/syntax/keywords.h"

#define RR_FBX_KEYWORD_ROW(id, spelling) {spelling, sizeof(spelling) - 1},
static const rr_text spellings[RR_FBX_KEYWORD_COUNT] = {{"", 0}, RR_FBX_KEYWORDS(RR_FBX_KEYWORD_ROW)};
_Static_assert(RR_FBX_KEYWORD_COUNT <= 256, "a slot holds a keyword in one byte");

// The slot that holds the text, or the empty one where it would go.
static uint32_t find_slot(const rr_fbx_dictionary *dictionary, rr_text text) {
  const uint8_t *bytes = (const uint8_t *)text.data;
  uint32_t sample = bytes[0] | bytes[text.size / 2] << 8 | bytes[text.size - 1] << 16 | (uint32_t)text.size << 24;
  // Fibonacci hashing, to the ten bits of a slot's number.
  for (uint32_t slot = sample * 0x9e3779b1U >> 22;; slot = (slot + 1) % RR_COUNT_OF(dictionary->slots)) {
    uint8_t keyword = dictionary->slots[slot];
    if (keyword == RR_FBX_UNKNOWN || rr_text_equal(spellings[keyword], text)) return slot;
  }
}

void rr_fbx_dictionary_init(rr_fbx_dictionary *dictionary) {
  for (int keyword = 1; keyword < RR_FBX_KEYWORD_COUNT; keyword++) {
    dictionary->slots[find_slot(dictionary, spellings[keyword])] = (uint8_t)keyword;
  }
}

rr_fbx_keyword rr_fbx_keyword_of(const rr_fbx_dictionary *dictionary, rr_text text) {
  return text.size == 0 ? RR_FBX_UNKNOWN : dictionary->slots[find_slot(dictionary, text)];
}
