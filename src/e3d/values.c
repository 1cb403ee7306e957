#include "e3d/values.h"

#include <math.h>

#include "archive/bytes16.h"
#include "base/number.h"

rr_text rr_trim(rr_text text) {
  while (text.size > 0 && rr_is_space(text.data[text.size - 1])) text.size--;
  while (text.size > 0 && rr_is_space(*text.data)) text = (rr_text){text.data + 1, text.size - 1};
  return text;
}

rr_text rr_next_word(rr_text *rest) {
  if (rest->size == 0) return *rest;
  const char *at = rest->data, *end = at + rest->size;
  while (at < end && rr_is_space(*at)) at++;
  const char *start = at;
  while (at < end && !rr_is_space(*at)) at++;
  *rest = (rr_text){at, (size_t)(end - at)};
  return (rr_text){start, (size_t)(at - start)};
}

size_t rr_count_words(rr_text text) {
  if (text.size == 0) return 0;
  size_t count = !rr_is_space(*text.data);
  size_t i = 1;
  for (; text.size - i >= sizeof(rr_u8x16); i += sizeof(rr_u8x16)) {
    rr_u8x16 before = *(const rr_u8x16 *)(text.data + i - 1), bytes = *(const rr_u8x16 *)(text.data + i);
    rr_u64x2 starts = (rr_u64x2)((before <= ' ') & (bytes > ' ') & 1);
    count += (size_t)((starts[0] + starts[1]) * 0x0101010101010101 >> 56);
  }
  for (; i < text.size; i++) count += rr_is_space(text.data[i - 1]) > rr_is_space(text.data[i]);
  return count;
}

rr_text rr_next_field(rr_text *rest, char separator) {
  rr_text field = *rest;
  const char *found = field.size > 0 ? memchr(field.data, separator, field.size) : NULL;
  if (found) field.size = (size_t)(found - field.data);
  *rest = found ? (rr_text){found + 1, rest->size - field.size - 1} : (rr_text){0};
  return field;
}

int32_t rr_find_name(rr_text text, const char *names) {
  text = rr_trim(text);
  for (int32_t position = 0; *names; position++) {
    size_t same = 0;
    while (same < text.size && !rr_is_space(names[same]) && rr_lower(names[same]) == rr_lower(text.data[same])) same++;
    if (same == text.size && rr_is_space(names[same])) return position;
    while (*names && *names++ != ' ') continue;
  }
  return -1;
}

bool rr_read_double(rr_text text, double *value) {
  text = rr_trim(text);
  double number = 0;
  RR_TRY(text.size > 0 && rr_parse_double(text.data, text.data + text.size, &number) == text.data + text.size);
  RR_TRY(isfinite(number));
  *value = number;
  return true;
}

bool rr_read_float(rr_text text, float *value) {
  double number = 0;
  RR_TRY(rr_read_double(text, &number) && isfinite((float)number));
  *value = (float)number;
  return true;
}

bool rr_read_int(rr_text text, int32_t *value) {
  text = rr_trim(text);
  int64_t number = 0;
  RR_TRY(text.size > 0 && rr_parse_int64(text.data, text.data + text.size, &number) == text.data + text.size);
  RR_TRY(number >= INT32_MIN && number <= INT32_MAX);
  *value = (int32_t)number;
  return true;
}

bool rr_read_bool(rr_text text, bool *value) {
  int32_t position = rr_find_name(text, "false true 0 1");
  RR_TRY(position >= 0);
  *value = position % 2;
  return true;
}

bool rr_read_hex(rr_text text, uint32_t *value) {
  text = rr_trim(text);
  size_t start = text.size > 2 && text.data[0] == '0' && rr_lower(text.data[1]) == 'x' ? 2 : 0;
  RR_TRY(text.size > start && text.size - start <= 8);
  uint32_t number = 0;
  for (size_t i = start; i < text.size; i++) {
    char c = rr_lower(text.data[i]);
    RR_TRY(rr_is_digit(c) || (c >= 'a' && c <= 'f'));
    number = number << 4 | (uint32_t)(c <= '9' ? c - '0' : c - 'a' + 10);
  }
  *value = number;
  return true;
}

bool rr_read_references(rr_arena *arena, rr_text text, rr_references *list, bool *is_valid) {
  list->count = (uint32_t)rr_count_words(text);
  RR_TRY(list->items = RR_TAKE(arena, int32_t, list->count));
  for (uint32_t i = 0; i < list->count; i++) {
    list->items[i] = -1;
    if (!rr_read_int(rr_next_word(&text), &list->items[i])) *is_valid = false;
  }
  return true;
}

void rr_unpack_argb(uint32_t argb, float rgba[4]) {
  static const uint8_t shifts[4] = {16, 8, 0, 24};
  for (int i = 0; i < 4; i++) rgba[i] = (float)(argb >> shifts[i] & 255) / 255;
}
