#include "fbx/syntax/records.h"

#include <stdarg.h>

#include "archive/encoding.h"
#include "base/format.h"

// Enough that taking memory costs nothing per record, and few enough that a small file wastes under 12 kB.
enum { RECORDS_PER_BLOCK = 512 };
// A file that uses each object once makes about one visit per byte. The factor leaves room for heavy instancing, and
// the free visits, some milliseconds of work, do the same for a tiny file.
enum { VISITS_PER_BYTE = 16, FREE_VISITS = 1 << 22 };

rr_fbx_record *rr_fbx_add_record(rr_fbx_tree *tree, rr_text name) {
  if (tree->spare_count == 0) {
    tree->spare_records = RR_TAKE(tree->arena, rr_fbx_record, RECORDS_PER_BLOCK);
    if (!tree->spare_records) return NULL;
    tree->spare_count = RECORDS_PER_BLOCK;
  }
  tree->spare_count--;
  rr_fbx_record *record = tree->spare_records++;
  *record = (rr_fbx_record){.spelling = name.data,
                            .spelling_size = (uint8_t)RR_MIN(name.size, UINT8_MAX),
                            .name = rr_fbx_keyword_of(&tree->dictionary, name)};
  rr_fbx_level *level = &tree->levels.items[tree->levels.count - 1];
  *level->last_next = record;
  level->last_next = &record->next;
  return record;
}

bool rr_fbx_open_level(rr_fbx_tree *tree, rr_fbx_record *record, size_t end_offset) {
  RR_TRY(rr_limits_check(tree->limits, RR_LIMIT_NESTING, tree->levels.count));
  rr_fbx_level *level = RR_PUSH(tree->arena, &tree->levels);
  RR_TRY(level);
  *level = (rr_fbx_level){record, &record->child, end_offset};
  return true;
}

bool rr_fbx_check_version(rr_fbx_tree *tree) {
  if (tree->version >= RR_FBX_OLDEST_VERSION) return true;
  return rr_fail(tree->error, RR_ERROR_FBX_VERSION_UNSUPPORTED,
                 "this is FBX version %u, and the oldest that can be read is 6100; export it again, or convert it "
                 "with Autodesk's FBX Converter",
                 tree->version);
}

size_t rr_fbx_place_of(const rr_fbx_tree *tree, const char *at) {
  if (!tree->is_ascii) return (size_t)(at - tree->input.data);
  size_t line = 1;
  const char *end = tree->input.data + tree->input.size;
  for (const char *c = tree->input.data; c < at; c++)
    line += *c == '\n' || (*c == '\r' && (c + 1 == end || c[1] != '\n'));
  return line;
}

void rr_fbx_error_at(const rr_fbx_tree *tree, rr_error_code code, const char *at, const char *format, ...) {
  if (tree->error->code != RR_ERROR_NONE) return;
  char cause[400];
  va_list arguments;
  va_start(arguments, format);
  rr_format_list(cause, sizeof cause, format, arguments);
  va_end(arguments);
  rr_error_set(tree->error, code, "%s (%s %zu)", cause, tree->is_ascii ? "line" : "byte", rr_fbx_place_of(tree, at));
}

bool rr_fbx_visit(rr_fbx_tree *tree, uint64_t amount) {
  tree->work += amount;
  tree->visited += amount;
  if (tree->visited <= (uint64_t)tree->input.size * VISITS_PER_BYTE + FREE_VISITS) return true;
  return rr_fail(tree->error, RR_ERROR_LIMIT_EXCEEDED,
                 "the file's connections reuse its objects so often that they stand for over %d times its size",
                 VISITS_PER_BYTE);
}

const rr_fbx_record *rr_fbx_child(const rr_fbx_record *parent, rr_fbx_keyword name) {
  RR_FBX_EACH_CHILD(record, parent) {
    if (record->name == name) return record;
  }
  return NULL;
}

// Exporters write Definitions and every later block. A minimal file without it need only have what it uses.
const char *rr_fbx_missing_block(const rr_fbx_tree *tree) {
  const rr_fbx_record *root = &tree->root, *objects = rr_fbx_child(root, RR_FBX_OBJECTS);
  if (rr_fbx_child(root, RR_FBX_TAKES) || rr_fbx_child(root, RR_FBX_VERSION_5)) return NULL;
  bool is_exported = rr_fbx_child(root, RR_FBX_DEFINITIONS) != NULL;
  if (!objects) return "Objects";
  bool needs_connections = is_exported || rr_fbx_child(objects, RR_FBX_ANIMATION_STACK);
  if (needs_connections && !rr_fbx_child(root, RR_FBX_CONNECTIONS)) return "Connections";
  return is_exported && tree->version < 7000 ? "Takes" : NULL;
}

rr_text rr_fbx_to_utf8(const rr_fbx_tree *tree, rr_text text) {
  rr_text decoded;
  return !rr_looks_like_utf8(text) && rr_decode_windows_1252(tree->arena, text, &decoded) ? decoded : text;
}

int64_t rr_fbx_to_integer(double number) {
  if (number >= 0x1p63) return INT64_MAX;
  if (number <= -0x1p63) return INT64_MIN;
  return __builtin_isnan(number) ? 0 : (int64_t)number;
}

uint32_t rr_fbx_number_size(char type) {
  static const uint8_t sizes[128] = {['B'] = 1, ['C'] = 1, ['Z'] = 1, ['Y'] = 2, ['I'] = 4, ['F'] = 4, ['L'] = 8,
                                     ['D'] = 8, ['b'] = 1, ['c'] = 1, ['i'] = 4, ['f'] = 4, ['l'] = 8, ['d'] = 8};
  return (uint8_t)type < sizeof sizes ? sizes[(uint8_t)type] : 0;
}

void rr_fbx_swap_bytes(uint8_t *numbers, size_t count, size_t size) {
  for (; count > 0; count--, numbers += size) {
    for (size_t low = 0, high = size - 1; low < high; low++, high--) {
      uint8_t byte = numbers[low];
      numbers[low] = numbers[high];
      numbers[high] = byte;
    }
  }
}

static void load_number(const uint8_t *at, rr_fbx_value *value) {
  value->kind = RR_FBX_IS_NUMBER;
  if (value->type == 'D' || value->type == 'F') {
    value->number = value->type == 'D' ? rr_load_f64(at) : rr_load_f32(at);
    value->integer = rr_fbx_to_integer(value->number);
    return;
  }
  switch (value->type) {
    case 'L': value->integer = (int64_t)rr_load_u64(at); break;
    case 'I': value->integer = (int32_t)rr_load_u32(at); break;
    case 'Y': value->integer = (int16_t)rr_load_u16(at); break;
    default: value->integer = *at;
  }
  value->number = (double)value->integer;
}

// These two are out of line, so that reading a sound value needs no stack frame.
static RR_NOINLINE bool overruns(rr_fbx_cursor *cursor) {
  cursor->left = 0;
  return rr_fbx_invalid(cursor->tree, cursor->record, "a value of %.*s runs past the end of its record",
                        RR_FBX_SHOW_NAME(cursor->record));
}

static RR_NOINLINE bool has_unknown_type(rr_fbx_cursor *cursor, char type) {
  cursor->left = 0;
  return rr_fbx_invalid(cursor->tree, cursor->record, "a value of %.*s has the unknown type 0x%02x",
                        RR_FBX_SHOW_NAME(cursor->record), (uint8_t)type);
}

bool rr_fbx_next(rr_fbx_cursor *cursor, rr_fbx_value *value) {
  if (cursor->left == 0) return false;
  if (cursor->at == cursor->end) return overruns(cursor);
  cursor->left--;
  char type = value->type = (char)*cursor->at++;
  const uint8_t *at = cursor->at;
  size_t room = (size_t)(cursor->end - at), size = rr_fbx_number_size(type);
  if (size > 0 && type < 'a') {
    if (size > room) return overruns(cursor);
    load_number(at, value);
    cursor->at += size;
    return true;
  }
  if (type == RR_FBX_TEXT_ARRAY && cursor->tree->is_ascii) {
    value->kind = RR_FBX_IS_ARRAY;
    value->text = (rr_text){cursor->tree->input.data + rr_load_u32(at), rr_load_u32(at + 4)};
    value->count = rr_load_u32(at + 8);
    value->encoding = 0;
    cursor->at += 12;
    return true;
  }
  if (size == 0 && type != 'S' && type != 'R') return has_unknown_type(cursor, type);
  // Strings and arrays alike end their header with the size of what follows.
  size_t header = size > 0 ? 12 : 4;
  if (header > room || rr_load_u32(at + header - 4) > room - header) return overruns(cursor);
  value->kind = size > 0 ? RR_FBX_IS_ARRAY : RR_FBX_IS_TEXT;
  value->text = (rr_text){(const char *)at + header, rr_load_u32(at + header - 4)};
  value->count = rr_load_u32(at);
  value->encoding = size > 0 ? rr_load_u32(at + 4) : 0;
  cursor->at += header + value->text.size;
  return true;
}

static RR_NOINLINE rr_text next_odd_text(rr_fbx_cursor *cursor) {
  rr_fbx_value value;
  return rr_fbx_next(cursor, &value) && value.kind == RR_FBX_IS_TEXT ? value.text : (rr_text){0};
}

rr_text rr_fbx_next_text(rr_fbx_cursor *cursor) {
  // Well-formed strings are most of all values, so they go the short way.
  const uint8_t *at = cursor->at;
  if (cursor->left > 0 && cursor->end - at >= 5 && *at == 'S' &&
      rr_load_u32(at + 1) <= (size_t)(cursor->end - at - 5)) {
    rr_text text = {(const char *)at + 5, rr_load_u32(at + 1)};
    cursor->at += 5 + text.size;
    cursor->left--;
    return text;
  }
  return next_odd_text(cursor);
}

bool rr_fbx_next_number(rr_fbx_cursor *cursor, rr_fbx_value *value) {
  return rr_fbx_next(cursor, value) && value->kind == RR_FBX_IS_NUMBER;
}

rr_text rr_fbx_text(const rr_fbx_tree *tree, const rr_fbx_record *record) {
  rr_fbx_cursor cursor = rr_fbx_values(tree, record);
  return rr_fbx_next_text(&cursor);
}

double rr_fbx_number(const rr_fbx_tree *tree, const rr_fbx_record *record, double fallback) {
  rr_fbx_cursor cursor = rr_fbx_values(tree, record);
  rr_fbx_value value;
  return rr_fbx_next_number(&cursor, &value) ? value.number : fallback;
}

int64_t rr_fbx_integer(const rr_fbx_tree *tree, const rr_fbx_record *record, int64_t fallback) {
  rr_fbx_cursor cursor = rr_fbx_values(tree, record);
  rr_fbx_value value;
  return rr_fbx_next_number(&cursor, &value) ? value.integer : fallback;
}
