#include "archive/plain_tag.h"

#include "archive/bytes16.h"

static const char *skip_space(const char *at, const char *end) {
  while (at < end && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')) at++;
  return at;
}

static bool is_letter(char c) { return (uint8_t)((c | 0x20) - 'a') < 26; }

// Copies a name and gives the position after it, which is before `end`, or NULL.
static const char *take_name(const char *at, const char *end, char name[RR_PLAIN_NAME_SIZE]) {
  if (at == end || !is_letter(*at)) return NULL;
  for (size_t size = 0; size < RR_PLAIN_NAME_SIZE && at < end; size++, at++) {
    name[size] = *at;
    if (is_letter(*at) || (uint8_t)(*at - '0') < 10) continue;
    name[size] = 0;
    return at;
  }
  return NULL;
}

// The first byte that ends a value or would need decoding. As signed bytes, those that are not ASCII are below a space.
static const char *end_of_plain_value(const char *at, const char *end) {
  for (; end - at >= (ptrdiff_t)sizeof(rr_i8x16); at += sizeof(rr_i8x16)) {
    rr_i8x16 bytes = *(const rr_i8x16 *)at;
    rr_u64x2 found = (rr_u64x2)((bytes < ' ') | (bytes == '"') | (bytes == '&') | (bytes == '<'));
    if (found[0] | found[1]) return at + (found[0] ? __builtin_ctzll(found[0]) : 64 + __builtin_ctzll(found[1])) / 8;
  }
  return end;
}

static bool is_repeated(const rr_plain_tag *tag, size_t position) {
  const char *name = tag->attribute_names[position];
  for (size_t i = 0; i < position; i++) {
    if (*tag->attribute_names[i] == *name && strcmp(tag->attribute_names[i], name) == 0) return true;
  }
  return false;
}

bool rr_read_plain_tag(rr_text text, rr_plain_tag *tag) {
  const char *end = text.data + text.size, *at = tag->start = skip_space(text.data, end);
  RR_TRY(end - at > 2 && *at++ == '<');
  tag->opens = *at != '/';
  const char *name = at + !tag->opens;
  RR_TRY(at = take_name(name, end, tag->name));
  tag->name_size = (size_t)(at - name);

  size_t count = 0;
  for (const char *before = at; (at = skip_space(at, end)) > before && at < end && is_letter(*at); before = at) {
    RR_TRY(tag->opens && count < RR_MOST_PLAIN_ATTRIBUTES);
    RR_TRY(at = take_name(at, end, tag->attribute_names[count]));
    RR_TRY(end - at > 2 && at[0] == '=' && at[1] == '"' && !is_repeated(tag, count));
    const char *value = at + 2;
    at = end_of_plain_value(value, end);
    RR_TRY(at < end && *at == '"');
    tag->attributes[count] = (rr_xml_attribute){tag->attribute_names[count], {value, (size_t)(at++ - value)}};
    count++;
  }
  tag->attributes[count].name = NULL;
  bool is_empty = tag->opens && at < end && *at == '/';
  at += is_empty;
  RR_TRY(at < end && *at == '>');
  tag->closes = is_empty || !tag->opens;
  tag->end = at + 1;
  return true;
}
