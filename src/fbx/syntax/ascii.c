// Parses the records of an ASCII file. Scalars are written out in the binary encoding; the text of an array is only
// located, and parsed if it is used.
#include <math.h>

#include "base/number.h"
#include "fbx/syntax/records.h"

// For a file that states none: the commonest, and what other readers assume.
enum { DEFAULT_VERSION = 7400 };

static bool starts_word(char c) { return (rr_lower(c) >= 'a' && rr_lower(c) <= 'z') || c == '_'; }
static const char *end_of(const rr_fbx_tree *tree) { return tree->input.data + tree->input.size; }
static rr_text between(const char *at, const char *end) { return (rr_text){at, (size_t)(end - at)}; }

static const char *skip_word(const char *at, const char *end) {
  while (at < end && (starts_word(*at) || rr_is_digit(*at) || *at == '-' || *at == '(' || *at == ')')) at++;
  return at;
}

static const char *skip_line(const char *at, const char *end) {
  while (at < end && *at != '\n' && *at != '\r') at++;
  return at;
}

static const char *skip_spaces(const char *at, const char *end) {
  while (at < end && (uint8_t)*at <= ' ') at++;
  return at;
}

const char *rr_fbx_skip_blanks(const char *at, const char *end) {
  at = skip_spaces(at, end);
  while (at < end && *at == ';') at = skip_spaces(skip_line(at, end), end);
  return at;
}

// The text after any byte order mark and white space.
static rr_text opening(rr_text input) {
  size_t mark_size = rr_text_starts(input, "\xef\xbb\xbf") ? 3 : 0;
  const char *end = input.data + input.size;
  return between(skip_spaces(input.data + mark_size, end), end);
}

// From a first comment such as "; FBX 7.5.0 project file", else 0.
static uint32_t version_in_comment(rr_text text) {
  if (!rr_text_starts(text, ";")) return 0;
  const char *end = text.data + text.size;
  text = between(skip_spaces(text.data + 1, end), end);
  if (!rr_text_starts(text, "FBX ") || text.size < 9) return 0;
  const char *v = text.data + 4;
  if (!rr_is_digit(v[0]) || v[1] != '.' || !rr_is_digit(v[2]) || v[3] != '.' || !rr_is_digit(v[4])) return 0;
  return (uint32_t)((v[0] - '0') * 1000 + (v[2] - '0') * 100 + (v[4] - '0') * 10);
}

bool rr_fbx_is_ascii(rr_text input) {
  static const char *const first_records[] = {"FBXHeaderExtension", "GlobalSettings", "Documents",
                                              "Definitions",        "Objects",        "Connections"};
  if (input.size == 0) return false;
  rr_text text = opening(input);
  if (rr_text_starts(text, "; FBX") || version_in_comment(text) > 0) return true;
  const char *end = text.data + text.size, *name = rr_fbx_skip_blanks(text.data, end), *name_end = skip_word(name, end);
  const char *colon = skip_spaces(name_end, end);
  if (colon == end || *colon != ':') return false;
  const char *brace = rr_fbx_skip_blanks(colon + 1, end);
  for (size_t i = 0; i < RR_COUNT_OF(first_records); i++) {
    if (rr_text_is(between(name, name_end), first_records[i])) return brace == end || *brace == '{';
  }
  return false;
}

bool rr_fbx_begin_ascii(rr_fbx_tree *tree) {
  rr_text text = opening(tree->input);
  const char *end = end_of(tree), *second_line = skip_spaces(skip_line(text.data, end), end);
  tree->is_ascii = true;
  tree->is_blender_ascii = rr_text_starts(between(second_line, end), "; Created by Blender");
  tree->offset = (size_t)(text.data - tree->input.data);
  tree->version = version_in_comment(text);
  return (tree->version == 0 || rr_fbx_check_version(tree)) && rr_fbx_open_level(tree, &tree->root, 0);
}

// "inf", "infinity", "nan" and "nan(...)", or after "1.#" the spellings of Microsoft's C library.
static const char *parse_non_finite(const char *at, const char *end, bool after_hash, double *number) {
  const char *word_end = skip_word(at, end);
  rr_text word = between(at, word_end), head = {at, RR_MIN(word.size, 3)};
  bool is_infinite = after_hash ? rr_text_is_any_case(head, "inf")
                                : rr_text_is_any_case(word, "inf") || rr_text_is_any_case(word, "infinity");
  bool is_nan = rr_text_is_any_case(head, "nan") && (after_hash || word.size == 3 || at[3] == '(');
  is_nan |= after_hash && (rr_text_is_any_case(head, "ind") || rr_text_is_any_case(head, "qna"));
  *number = is_infinite ? INFINITY : NAN;
  return is_infinite || is_nan ? word_end : NULL;
}

const char *rr_fbx_parse_number(const char *at, const char *end, bool wants_integer, rr_fbx_value *value) {
  bool negative = at < end && *at == '-';
  const char *after = wants_integer ? rr_parse_int64(at, end, &value->integer) : NULL;
  value->type = 'L';
  if (after && (after == end || (*after != '.' && rr_lower(*after) != 'e')) && (value->integer != 0 || !negative)) {
    value->number = (double)value->integer;
    return after;
  }
  value->type = 'D';
  after = rr_parse_double(at, end, &value->number);
  if (!after || (after < end && *after == '#')) {
    const char *word = after ? after + 1 : at + (negative || (at < end && *at == '+'));
    after = parse_non_finite(word, end, after != NULL, &value->number);
    if (negative) value->number = -value->number;
  }
  if (after && wants_integer) value->integer = rr_fbx_to_integer(value->number);
  return after;
}

static bool cut_short(const rr_fbx_tree *tree) {
  const rr_fbx_record *block = tree->levels.count > 1 ? tree->levels.items[1].record : NULL;
  rr_text place = block ? (rr_text){block->spelling, block->spelling_size} : RR_TEXT("a record");
  return rr_fbx_fail_at(tree, RR_ERROR_TRUNCATED, end_of(tree), "the file is cut short: it ends inside %.*s",
                        RR_SHOW(place));
}

// A token that the end of the file interrupts is no mistake of the writer's.
static bool unexpected(const rr_fbx_tree *tree, const char *at, const char *wanted) {
  const char *token_end = at, *end = end_of(tree);
  while (token_end < end && (uint8_t)*token_end > ' ') token_end++;
  if (skip_spaces(token_end, end) == end && (at == end || *at != '}')) return cut_short(tree);
  return rr_fbx_fail_at(tree, RR_ERROR_FBX_INVALID, at, "expected %s but found \"%.*s\"", wanted,
                        (int)RR_MIN(token_end - at, 20), at);
}

RR_NODISCARD static bool add_value(rr_fbx_tree *tree, char type, const void *payload, size_t size) {
  uint8_t *out = RR_APPEND(tree->arena, &tree->ascii_values, 1 + size);
  RR_TRY(out);
  *out = (uint8_t)type;
  memcpy(out + 1, payload, size);
  return true;
}

RR_NODISCARD static bool add_string(rr_fbx_tree *tree, rr_text text) {
  static const struct {
    rr_text spelling;
    char character;
  } escapes[] = {{{"&quot;", 6}, '"'}, {{"&cr;", 4}, '\r'}, {{"&lf;", 4}, '\n'}};
  uint8_t *header = RR_APPEND(tree->arena, &tree->ascii_values, 5 + (uint64_t)text.size);
  RR_TRY(header);
  uint32_t size = 0;
  for (const char *at = text.data, *end = at + text.size; at < end; at++) {
    char character = *at;
    for (size_t i = 0; character == '&' && i < RR_COUNT_OF(escapes); i++) {
      if (!rr_text_starts(between(at, end), escapes[i].spelling.data)) continue;
      character = escapes[i].character;
      at += escapes[i].spelling.size - 1;
    }
    header[5 + size++] = (uint8_t)character;
  }
  *header = 'S';
  memcpy(header + 1, &size, sizeof size);
  tree->ascii_values.count -= (uint32_t)text.size - size;
  return true;
}

// `*count { a: ... }`. The count is checked if the array is used, and never sizes anything.
RR_NODISCARD static bool add_array(rr_fbx_tree *tree, const char **cursor) {
  const char *end = end_of(tree), *at = rr_fbx_skip_blanks(*cursor + 1, end);
  uint64_t count = 0;
  for (; at < end && rr_is_digit(*at); at++) count = RR_MIN(count * 10 + (uint64_t)(*at - '0'), UINT32_MAX);
  at = rr_fbx_skip_blanks(at, end);
  if (at == end || *at != '{') return unexpected(tree, at, "\"{\" after an array's count");
  at = rr_fbx_skip_blanks(at + 1, end);
  if (at < end && *at == 'a') {
    at = rr_fbx_skip_blanks(at + 1, end);
    if (at == end || *at++ != ':') return unexpected(tree, at, "\"a:\" in an array");
  }
  const char *close = memchr(at, '}', (size_t)(end - at));
  if (close && memchr(at, ';', (size_t)(close - at))) {
    for (close = at; close < end && *close != '}';) close = *close == ';' ? skip_line(close, end) : close + 1;
  }
  if (!close || close == end) return cut_short(tree);
  *cursor = close + 1;
  uint32_t fields[3] = {(uint32_t)(at - tree->input.data), (uint32_t)(close - at), (uint32_t)count};
  return add_value(tree, RR_FBX_TEXT_ARRAY, fields, sizeof fields);
}

// Leaves the cursor where it is when no value stands there.
RR_NODISCARD static bool parse_value(rr_fbx_tree *tree, const char **cursor) {
  const char *at = *cursor, *end = end_of(tree);
  if (at == end || *at == '{' || *at == '}') return true;
  if (*at == '*') return add_array(tree, cursor);
  if (*at == '"') {
    const char *close = memchr(at + 1, '"', (size_t)(end - at - 1));
    if (!close) return cut_short(tree);
    if (close + 1 < end && close[1] == ':') return true;
    *cursor = close + 1;
    return add_string(tree, between(at + 1, close));
  }
  const char *word_end = starts_word(*at) ? skip_word(at, end) : NULL;
  if (word_end) {
    const char *next = skip_spaces(word_end, end);
    if (next < end && *next == ':') return true;
  }
  rr_fbx_value value;
  const char *number_end = rr_fbx_parse_number(at, end, true, &value);
  if (!number_end && !word_end) return unexpected(tree, at, "a value");
  *cursor = number_end ? number_end : word_end;
  if (!number_end) return add_value(tree, 'C', at, 1);
  return add_value(tree, value.type, value.type == 'L' ? (void *)&value.integer : (void *)&value.number, 8);
}

RR_NODISCARD static bool parse_values(rr_fbx_tree *tree, rr_fbx_record *record, const char **cursor) {
  const char *end = end_of(tree), *at = rr_fbx_skip_blanks(*cursor, end);
  tree->ascii_values.count = 0;
  do {
    if (at < end && *at == ',') at = rr_fbx_skip_blanks(at + 1, end);
    const char *start = at;
    RR_TRY(parse_value(tree, &at));
    record->value_count += at != start;
    at = rr_fbx_skip_blanks(at, end);
  } while (at < end && *at == ',');
  *cursor = at;
  uint8_t *values = RR_TAKE(tree->arena, uint8_t, tree->ascii_values.count);
  RR_TRY(values);
  rr_copy(values, tree->ascii_values.items, tree->ascii_values.count);
  record->values = values;
  record->value_bytes = tree->ascii_values.count;
  return true;
}

RR_NODISCARD static bool parse_record(rr_fbx_tree *tree, const char **cursor) {
  const char *at = *cursor, *end = end_of(tree);
  rr_text name;
  if (*at == '"') {
    const char *close = memchr(at + 1, '"', (size_t)(end - at - 1));
    if (!close) return cut_short(tree);
    name = between(at + 1, close);
    at = close + 1;
  } else {
    if (!starts_word(*at)) return unexpected(tree, at, "a record's name");
    name = between(at, skip_word(at, end));
    at = skip_spaces(at + name.size, end);
  }
  if (at == end || *at++ != ':') return unexpected(tree, *cursor, "a record's name and \":\"");
  rr_fbx_record *record = rr_fbx_add_record(tree, name);
  RR_TRY(record && parse_values(tree, record, &at) && rr_fbx_check_value_count(tree, record));
  if (at == end && record->value_count == 0) return cut_short(tree);
  bool has_block = at < end && *at == '{';
  *cursor = at + has_block;
  return !has_block || rr_fbx_open_level(tree, record, 0);
}

RR_NODISCARD static bool finish(rr_fbx_tree *tree, const char *last_record_end) {
  if (tree->levels.count > 1) return cut_short(tree);
  tree->levels.count = 0;
  if (tree->version == 0) {
    const rr_fbx_record *header = rr_fbx_child(&tree->root, RR_FBX_FBX_HEADER_EXTENSION);
    int64_t version = rr_fbx_integer(tree, rr_fbx_child(header, RR_FBX_FBX_VERSION), DEFAULT_VERSION);
    tree->version = (uint32_t)RR_MAX(0, RR_MIN(version, INT32_MAX));
    RR_TRY(rr_fbx_check_version(tree));
  }
  const char *end = end_of(tree), *missing = rr_fbx_missing_block(tree);
  // Autodesk's exporters announce each block in a comment.
  if (!missing && rr_text_starts(between(skip_spaces(last_record_end, end), end), ";Takes")) missing = "Takes";
  return !missing ||
         rr_fbx_fail_at(tree, RR_ERROR_TRUNCATED, end, "the file is cut short: it ends before its %s", missing);
}

bool rr_fbx_parse_ascii(rr_fbx_tree *tree) {
  const char *end = end_of(tree);
  while (!rr_fbx_step_is_full(tree)) {
    const char *start = tree->input.data + tree->offset, *at = rr_fbx_skip_blanks(start, end);
    if (at == end) return finish(tree, start);
    if (*at == '}' && tree->levels.count > 1) {
      tree->levels.count--;
      at++;
    } else {
      RR_TRY(parse_record(tree, &at));
    }
    tree->offset += (size_t)(at - start);
    tree->work += (size_t)(at - start);
  }
  return true;
}
