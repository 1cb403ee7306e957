#include "archive/zip_names.h"

#include "archive/decompositions.h"
#include "archive/encoding.h"

bool rr_is_ascii(rr_text text) {
  for (size_t i = 0; i < text.size; i++) RR_TRY((uint8_t)text.data[i] < 0x80);
  return true;
}

RR_NODISCARD static bool decode_code_page_437(rr_arena *arena, rr_text encoded, rr_text *text) {
  static const uint16_t from_0x80[128] = {
      0xc7,   0xfc,   0xe9,   0xe2,   0xe4,   0xe0,   0xe5,   0xe7,   0xea,   0xeb,   0xe8,   0xef,   0xee,
      0xec,   0xc4,   0xc5,   0xc9,   0xe6,   0xc6,   0xf4,   0xf6,   0xf2,   0xfb,   0xf9,   0xff,   0xd6,
      0xdc,   0xa2,   0xa3,   0xa5,   0x20a7, 0x192,  0xe1,   0xed,   0xf3,   0xfa,   0xf1,   0xd1,   0xaa,
      0xba,   0xbf,   0x2310, 0xac,   0xbd,   0xbc,   0xa1,   0xab,   0xbb,   0x2591, 0x2592, 0x2593, 0x2502,
      0x2524, 0x2561, 0x2562, 0x2556, 0x2555, 0x2563, 0x2551, 0x2557, 0x255d, 0x255c, 0x255b, 0x2510, 0x2514,
      0x2534, 0x252c, 0x251c, 0x2500, 0x253c, 0x255e, 0x255f, 0x255a, 0x2554, 0x2569, 0x2566, 0x2560, 0x2550,
      0x256c, 0x2567, 0x2568, 0x2564, 0x2565, 0x2559, 0x2558, 0x2552, 0x2553, 0x256b, 0x256a, 0x2518, 0x250c,
      0x2588, 0x2584, 0x258c, 0x2590, 0x2580, 0x3b1,  0xdf,   0x393,  0x3c0,  0x3a3,  0x3c3,  0xb5,   0x3c4,
      0x3a6,  0x398,  0x3a9,  0x3b4,  0x221e, 0x3c6,  0x3b5,  0x2229, 0x2261, 0xb1,   0x2265, 0x2264, 0x2320,
      0x2321, 0xf7,   0x2248, 0xb0,   0x2219, 0xb7,   0x221a, 0x207f, 0xb2,   0x25a0, 0xa0};
  char *start = rr_arena_take(arena, encoded.size, 3), *out = start;
  RR_TRY(start);
  for (size_t i = 0; i < encoded.size; i++) {
    uint8_t byte = (uint8_t)encoded.data[i];
    out = rr_put_utf8(out, byte < 0x80 ? byte : from_0x80[byte - 0x80]);
  }
  *text = (rr_text){start, (size_t)(out - start)};
  return true;
}

// Each code page has its letters where the other has signs that names seldom hold.
static bool looks_like_code_page_437(rr_text name) {
  bool has_letter = false;
  for (size_t i = 0; i < name.size; i++) {
    uint8_t byte = (uint8_t)name.data[i];
    // 0xe1 is a common letter in both. The other three are the apostrophes and the dash of Windows-1252.
    if (byte == 0xe1 || byte == 0x91 || byte == 0x92 || byte == 0x96) continue;
    if (byte >= 0xc0) return false;
    has_letter |= byte > 0x80 && byte <= 0xa5;
  }
  return has_letter;
}

bool rr_read_name(rr_arena *arena, rr_text name, rr_name_readings *readings) {
  *readings = (rr_name_readings){0};
  if (rr_looks_like_utf8(name)) readings->names[readings->count++] = name;
  rr_text *pages = readings->names + readings->count;
  readings->count += 2;
  bool is_437 = looks_like_code_page_437(name);
  return decode_code_page_437(arena, name, &pages[!is_437]) && rr_decode_windows_1252(arena, name, &pages[is_437]);
}

// A syllable is numbered by its leading consonant, its vowel and its trailing consonant, which may be none.
enum { FIRST_SYLLABLE = 0xac00, LEADS = 19, VOWELS = 21, TRAILS = 28 };

static char *put_decomposed(char *out, uint32_t code_point) {  // NOLINT(misc-no-recursion): at most four deep
  uint32_t syllable = code_point - FIRST_SYLLABLE;
  if (syllable < LEADS * VOWELS * TRAILS) {
    out = rr_put_utf8(out, 0x1100 + syllable / (VOWELS * TRAILS));
    out = rr_put_utf8(out, 0x1161 + syllable / TRAILS % VOWELS);
    return syllable % TRAILS ? rr_put_utf8(out, 0x11a7 + syllable % TRAILS) : out;
  }
  size_t low = 0;
  for (size_t high = RR_COUNT_OF(rr_decompositions); high - low > 1;) {
    size_t middle = (low + high) / 2;
    if (rr_decompositions[middle].composed <= code_point) {
      low = middle;
    } else {
      high = middle;
    }
  }
  if (rr_decompositions[low].composed != code_point) return rr_put_utf8(out, code_point);
  return rr_put_utf8(put_decomposed(out, rr_decompositions[low].base), rr_decompositions[low].mark);
}

rr_text rr_decompose(rr_text text, char *out) {
  char *start = out;
  for (size_t i = 0; i < text.size;) {
    const uint8_t *at = (const uint8_t *)text.data + i;
    // All that decomposes has two bytes or three.
    size_t size = *at >> 5 == 6 ? 2 : *at >> 4 == 14 ? 3 : 1;
    if (size == 1 || size > text.size - i || !rr_looks_like_utf8((rr_text){text.data + i, size})) {
      *out++ = text.data[i++];
      continue;
    }
    uint32_t code_point = (*at & 0x1f) << 6 | (at[1] & 0x3f);
    out = put_decomposed(out, size == 2 ? code_point : code_point << 6 | (at[2] & 0x3f));
    i += size;
  }
  return (rr_text){start, (size_t)(out - start)};
}
