// Turns a record's numbers, whether plain, deflated, text or a list of scalars, into an array of the type wanted.
#include "base/simd.h"
#include "fbx/syntax/records.h"

// Past 16 kB the inflater's set-up no longer counts, and a megabyte of kept arrays still fits in the cache.
enum { MOST_KEPT_ARRAY_BYTES = 16 << 10, MOST_KEPT_BYTES = 1 << 20 };

static bool is_separator(char c) { return (uint8_t)c <= ' ' || c == ','; }

static uint32_t count_numbers(rr_text text) {
  const char *at = text.data, *end = at + text.size;
  uint32_t count = 0;
  while ((at = rr_fbx_skip_blanks(at, end)) < end) {
    const char *comment = memchr(at, ';', (size_t)(end - at)), *stop = comment ? comment : end;
    count += !is_separator(*at);
    for (at++; at < stop; at++) count += is_separator(at[-1]) > is_separator(*at);
  }
  return count;
}

bool rr_fbx_array_of(rr_fbx_tree *tree, const rr_fbx_record *record, rr_fbx_array *array) {
  *array = (rr_fbx_array){.record = record};
  rr_fbx_cursor cursor = rr_fbx_values(tree, record);
  rr_fbx_value value;
  if (!rr_fbx_next(&cursor, &value)) return tree->error->code == RR_ERROR_NONE;
  if (value.kind != RR_FBX_IS_ARRAY) {
    array->count = record->value_count;
    array->stored = (rr_text){(const char *)record->values, record->value_bytes};
    return rr_fbx_visit(tree, array->count);
  }
  *array = (rr_fbx_array){record, value.count, value.type, value.encoding == 1, value.text};
  RR_TRY(rr_fbx_visit(tree, value.text.size));
  if (value.type == RR_FBX_TEXT_ARRAY) {
    array->count = count_numbers(value.text);
    return rr_fbx_check_array_count(tree, array, value.count);
  }
  if (value.encoding > 1) {
    return rr_fbx_invalid(tree, record, "the array %.*s has the unknown encoding %u", RR_FBX_SHOW_NAME(record),
                          value.encoding);
  }
  uint64_t size = (uint64_t)value.count * rr_fbx_number_size(value.type);
  if (array->is_deflated ? size <= (uint64_t)value.text.size * RR_MOST_INFLATION : size == value.text.size) return true;
  return rr_fbx_invalid(tree, record, "the array %.*s claims %u numbers, which its %zu bytes do not hold",
                        RR_FBX_SHOW_NAME(record), value.count, value.text.size);
}

RR_INLINE void store(void *out, uint32_t i, char type, const rr_fbx_value *value) {
  switch (type) {
    case 'f': ((float *)out)[i] = (float)value->number; break;
    case 'd': ((double *)out)[i] = value->number; break;
    case 'l': ((int64_t *)out)[i] = value->integer; break;
    default: ((int32_t *)out)[i] = (int32_t)RR_MAX(RR_MIN(value->integer, INT32_MAX), INT32_MIN);
  }
}

RR_NODISCARD static bool decode_text(rr_fbx_tree *tree, const rr_fbx_array *array, char type, void *out) {
  const char *at = array->stored.data, *end = at + array->stored.size;
  rr_fbx_value value = {0};
  for (uint32_t i = 0; i < array->count; i++) {
    bool has_comma = at < end && *at == ',';
    if (!has_comma) {
      at = rr_fbx_skip_blanks(at, end);
      has_comma = at < end && *at == ',';
    }
    at += has_comma;
    if (at < end && ((uint8_t)*at <= ' ' || *at == ';')) at = rr_fbx_skip_blanks(at, end);
    const char *after = has_comma || i == 0 ? rr_fbx_parse_number(at, end, type == 'i' || type == 'l', &value) : NULL;
    if (!after || (after < end && !is_separator(*after) && *after != ';')) {
      return rr_fbx_fail_at(tree, RR_ERROR_FBX_INVALID, at, "the array %.*s is not a list of numbers and commas",
                            RR_FBX_SHOW_NAME(array->record));
    }
    store(out, i, type, &value);
    at = after;
  }
  return true;
}

RR_NODISCARD static bool decode_scalars(rr_fbx_tree *tree, const rr_fbx_array *array, char type, void *out) {
  rr_fbx_cursor cursor = rr_fbx_values(tree, array->record);
  rr_fbx_value value;
  for (uint32_t i = 0; i < array->count; i++) {
    if (!rr_fbx_next_number(&cursor, &value)) {
      return rr_fbx_invalid(tree, array->record, "%.*s holds something other than numbers",
                            RR_FBX_SHOW_NAME(array->record));
    }
    store(out, i, type, &value);
  }
  return true;
}

static void convert(const uint8_t *restrict from, char from_type, void *restrict out, char type, uint32_t count) {
  if (from_type == 'd' && type == 'f') {
    size_t i = 0;
    for (; i + 4 <= count; i += 4) rr_store4((float *)out + i, rr_narrow4(from + i * 8));
    for (; i < count; i++) ((float *)out)[i] = (float)rr_load_f64(from + i * 8);
    return;
  }
  rr_fbx_value value;
  for (uint32_t i = 0, size = rr_fbx_number_size(from_type); i < count; i++, from += size) {
    if (from_type == 'd' || from_type == 'f') {
      value.number = size == 8 ? rr_load_f64(from) : rr_load_f32(from);
      value.integer = rr_fbx_to_integer(value.number);
    } else {
      value.integer = size == 8 ? (int64_t)rr_load_u64(from) : size == 4 ? (int32_t)rr_load_u32(from) : *from;
      value.number = (double)value.integer;
    }
    store(out, i, type, &value);
  }
}

// One buffer serves every array that must be inflated before it is converted.
static uint8_t *buffer_of(rr_fbx_tree *tree, uint64_t size) {
  if (!tree->buffer || size > tree->buffer_size) {
    rr_arena_reset(&tree->buffer_arena);
    tree->buffer_size = size;
    tree->buffer = RR_TAKE(&tree->buffer_arena, uint8_t, size);
  }
  return tree->buffer;
}

// Gives the array's numbers at `plain`, little-endian.
RR_NODISCARD static bool unpack(rr_fbx_tree *tree, const rr_fbx_array *array, uint8_t *plain, size_t size) {
  rr_bytes stored = {(const uint8_t *)array->stored.data, array->stored.size};
  if (!array->is_deflated) {
    memcpy(plain, stored.data, stored.size);
  } else if (!rr_inflate_zlib(&tree->inflater, stored, plain, size, tree->error)) {
    return rr_fbx_invalid(tree, array->record,
                          "the compressed array %.*s is damaged, or is not of the %u numbers claimed",
                          RR_FBX_SHOW_NAME(array->record), array->count);
  }
  if (tree->is_big_endian) rr_fbx_swap_bytes(plain, array->count, rr_fbx_number_size(array->type));
  return true;
}

// Copies of one small mesh repeat its arrays, and a small array is the dearest to inflate, byte for byte.
static const uint8_t *unpack_once(rr_fbx_tree *tree, const rr_fbx_array *array, size_t size) {
  const uint8_t *known = rr_fbx_cache_get(&tree->inflated, array);
  if (known) return known;
  uint8_t *plain = RR_TAKE(tree->arena, uint8_t, size);
  tree->kept_bytes += size + sizeof(rr_fbx_cached_array);
  bool is_kept =
      plain && unpack(tree, array, plain, size) && rr_fbx_cache_put(tree->arena, &tree->inflated, array, plain);
  return is_kept ? plain : NULL;
}

RR_NODISCARD static bool decode_binary(rr_fbx_tree *tree, const rr_fbx_array *array, char type, void *out) {
  uint64_t size = (uint64_t)array->count * rr_fbx_number_size(array->type);
  const uint8_t *plain = (const uint8_t *)array->stored.data;
  // Keys have the other types, and curves.c shares those.
  if (array->is_deflated && (array->type == 'd' || array->type == 'i') && size <= MOST_KEPT_ARRAY_BYTES &&
      tree->kept_bytes < MOST_KEPT_BYTES) {
    RR_TRY(plain = unpack_once(tree, array, (size_t)size));
  } else if (array->is_deflated || tree->is_big_endian) {
    uint8_t *room = array->type == type ? out : buffer_of(tree, size);
    RR_TRY(room && unpack(tree, array, room, (size_t)size));
    plain = room;
  }
  if (array->type != type) {
    convert(plain, array->type, out, type, array->count);
  } else if (plain != out) {
    memcpy(out, plain, (size_t)size);
  }
  return true;
}

void *rr_fbx_decode(rr_fbx_tree *tree, rr_arena *arena, const rr_fbx_array *array, char type) {
  uint64_t inflated = array->is_deflated ? (uint64_t)array->count * rr_fbx_number_size(array->type) : 0;
  if (inflated > 0 && !rr_limits_spend(tree->limits, RR_LIMIT_INFLATED_BYTES, inflated)) return NULL;
  tree->work += inflated;
  void *out = rr_arena_take(arena, array->count, rr_fbx_number_size(type));
  if (!out || array->count == 0) return out;
  if (array->type == RR_FBX_TEXT_ARRAY) return decode_text(tree, array, type, out) ? out : NULL;
  return (array->type ? decode_binary : decode_scalars)(tree, array, type, out) ? out : NULL;
}

void *rr_fbx_read_array(rr_fbx_tree *tree, rr_arena *arena, const rr_fbx_record *record, char type, uint32_t *count) {
  rr_fbx_array array;
  if (!rr_fbx_array_of(tree, record, &array)) return NULL;
  *count = array.count;
  return rr_fbx_decode(tree, arena, &array, type);
}
