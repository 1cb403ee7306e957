#include "archive/encoding.h"

rr_units rr_units_of(rr_bytes bytes) {
  const uint8_t *at = bytes.data;
  if (bytes.size >= 3 && memcmp(at, "\xef\xbb\xbf", 3) == 0) return (rr_units){at + 3, bytes.size - 3, false, false};
  uint16_t first = bytes.size >= 2 ? rr_load_u16(at) : 0;
  if (first == 0xfeff || first == 0xfffe) return (rr_units){at + 2, bytes.size / 2 - 1, true, first == 0xfffe};
  if (first != 0 && (at[0] == 0 || at[1] == 0)) return (rr_units){at, bytes.size / 2, true, at[0] == 0};
  return (rr_units){at, bytes.size, false, false};
}

uint32_t rr_unit_at(const rr_units *units, size_t position) {
  if (position >= units->count) return 0;
  if (!units->is_wide) return units->data[position];
  uint16_t unit = rr_load_u16(units->data + position * 2);
  return units->is_big_endian ? __builtin_bswap16(unit) : unit;
}

char *rr_put_utf8(char *out, uint32_t code_point) {
  static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
  int more = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
  *out++ = (char)(leads[more] | code_point >> (6 * more));
  while (more-- > 0) *out++ = (char)(0x80 | (code_point >> (6 * more) & 63));
  return out;
}

uint32_t rr_join_surrogates(uint32_t high, uint32_t low) {
  bool is_pair = (high & 0xfc00) == 0xd800 && (low & 0xfc00) == 0xdc00;
  return is_pair ? 0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff) : 0;
}

bool rr_decode_text(rr_arena *arena, rr_bytes bytes, rr_text *text) {
  rr_units units = rr_units_of(bytes);
  *text = (rr_text){(const char *)units.data, units.count};
  if (!units.is_wide) return true;
  uint64_t room = 0;
  for (size_t i = 0; i < units.count; i++) room += rr_unit_at(&units, i) < 0x80 ? 1 : 3;
  char *start = RR_TAKE(arena, char, room), *out = start;
  RR_TRY(start);
  for (size_t i = 0; i < units.count; i++) {
    uint32_t unit = rr_unit_at(&units, i), joined = rr_join_surrogates(unit, rr_unit_at(&units, i + 1));
    out = rr_put_utf8(out, joined ? joined : unit);
    i += joined != 0;
  }
  *text = (rr_text){start, (size_t)(out - start)};
  return true;
}

bool rr_decode_windows_1252(rr_arena *arena, rr_text encoded, rr_text *text) {
  // All other bytes are their own code points.
  static const uint16_t from_0x80[32] = {0x20ac, 0x81,   0x201a, 0x192,  0x201e, 0x2026, 0x2020, 0x2021,
                                         0x2c6,  0x2030, 0x160,  0x2039, 0x152,  0x8d,   0x17d,  0x8f,
                                         0x90,   0x2018, 0x2019, 0x201c, 0x201d, 0x2022, 0x2013, 0x2014,
                                         0x2dc,  0x2122, 0x161,  0x203a, 0x153,  0x9d,   0x17e,  0x178};
  char *start = rr_arena_take(arena, encoded.size, 3), *out = start;
  RR_TRY(start);
  for (size_t i = 0; i < encoded.size; i++) {
    uint8_t byte = (uint8_t)encoded.data[i];
    out = rr_put_utf8(out, byte >= 0x80 && byte < 0xa0 ? from_0x80[byte - 0x80] : byte);
  }
  *text = (rr_text){start, (size_t)(out - start)};
  return true;
}

bool rr_looks_like_utf8(rr_text text) {
  static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
  for (size_t i = 0; i < text.size;) {
    uint8_t lead = (uint8_t)text.data[i++];
    if (lead < 0x80) continue;
    size_t more = (lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0);
    RR_TRY(more > 0 && lead < 0xf8 && more <= text.size - i);
    uint32_t code_point = lead & 0x3f >> more;
    for (size_t end = i + more; i < end; i++) {
      RR_TRY((text.data[i] & 0xc0) == 0x80);
      code_point = code_point << 6 | (text.data[i] & 0x3f);
    }
    bool is_surrogate = code_point >= 0xd800 && code_point < 0xe000;
    RR_TRY(code_point >= least[more] && code_point <= 0x10ffff && !is_surrogate);
  }
  return true;
}
