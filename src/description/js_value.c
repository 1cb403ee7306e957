#include "description/js_value.h"

#include "base/format.h"

// The encoder bounds the depth.
static size_t write_path(char *out, size_t size, const rr_js_value *value) {  // NOLINT(misc-no-recursion)
  if (!value->parent) return rr_format(out, size, "description");
  size_t at = write_path(out, size, value->parent);
  if (value->key) return at + rr_format(out + at, size - at, ".%.*s", (int)value->key_size, value->key);
  return at + rr_format(out + at, size - at, "[%d]", (int)(value - (const rr_js_value *)value->parent->items));
}

bool rr_js_fail(rr_builder *builder, rr_error_code code, const rr_js_value *value, int64_t index, const char *format,
                ...) {
  char path[200], problem[300];
  size_t at = write_path(path, sizeof path, value);
  if (index >= 0) rr_format(path + at, sizeof path - at, "[%u]", (unsigned)index);
  va_list arguments;
  va_start(arguments, format);
  rr_format_list(problem, sizeof problem, format, arguments);
  va_end(arguments);
  return rr_fail(builder->error, code, "%s %s", path, problem);
}

static bool is_kind(rr_builder *builder, const rr_js_value *value, rr_js_kind kind) {
  static const char *const wanted[] = {
      [RR_JS_OBJECT] = "a plain object", [RR_JS_LIST] = "an array",     [RR_JS_TEXT] = "a string",
      [RR_JS_NUMBER] = "a number",       [RR_JS_BOOLEAN] = "a boolean", [RR_JS_U8] = "a Uint8Array"};
  return value &&
         (value->kind == kind || rr_js_fail(builder, RR_ERROR_WRONG_TYPE, value, -1, "must be %s", wanted[kind]));
}

rr_js_items rr_js_items_of(rr_builder *builder, const rr_js_value *value, rr_js_kind kind) {
  // The encoder takes an empty array for one of numbers.
  bool is_empty_list = value && kind == RR_JS_LIST && value->kind == RR_JS_F64 && value->count == 0;
  return !is_empty_list && is_kind(builder, value, kind) ? (rr_js_items){value->items, value->count} : (rr_js_items){0};
}

rr_js_value *rr_js_get(rr_builder *builder, rr_js_value *object, const char *key) {
  rr_js_items members = rr_js_items_of(builder, object, RR_JS_OBJECT);
  for (uint32_t i = 0; i < members.count; i++) {
    rr_js_value *member = &members.items[i];
    if (!rr_matches(member->key, member->key_size, key, RR_MATCH_WHOLE)) continue;
    member->was_read = true;
    return member;
  }
  return NULL;
}

rr_js_value *rr_js_require(rr_builder *builder, rr_js_value *object, const char *key) {
  rr_js_value *member = rr_js_get(builder, object, key);
  if (object && !member) rr_js_fail(builder, RR_ERROR_WRONG_TYPE, object, -1, "must have \"%s\"", key);
  return member;
}

void rr_js_ignore(rr_builder *builder, rr_js_value *object, const char *const *keys) {
  for (; *keys; keys++) rr_js_get(builder, object, *keys);
}

bool rr_js_end(rr_builder *builder, const rr_js_value *object) {
  rr_js_items members = rr_js_items_of(builder, object, RR_JS_OBJECT);
  for (uint32_t i = 0; i < members.count; i++) {
    if (!members.items[i].was_read)
      return rr_js_fail(builder, RR_ERROR_WRONG_TYPE, &members.items[i], -1, "is not a known field");
  }
  return builder->error->code == RR_ERROR_NONE;
}

rr_text rr_js_text(rr_builder *builder, const rr_js_value *value) {
  return is_kind(builder, value, RR_JS_TEXT) ? (rr_text){value->items, value->count} : RR_TEXT("");
}

rr_bytes rr_js_bytes(rr_builder *builder, const rr_js_value *value) {
  return is_kind(builder, value, RR_JS_U8) ? (rr_bytes){value->items, value->count} : (rr_bytes){0};
}

double rr_js_at(const rr_js_value *numbers, size_t index) {
  switch (numbers->kind) {
    case RR_JS_F32: return ((const float *)numbers->items)[index];
    case RR_JS_U32: return ((const uint32_t *)numbers->items)[index];
    case RR_JS_U8: return ((const uint8_t *)numbers->items)[index];
    default: return ((const double *)numbers->items)[index];
  }
}

bool rr_js_boolean(rr_builder *builder, const rr_js_value *value, bool fallback) {
  return is_kind(builder, value, RR_JS_BOOLEAN) ? rr_js_at(value, 0) != 0 : fallback;
}

static bool check_finite(rr_builder *builder, const rr_js_value *value, int64_t index, float number) {
  return isfinite(number) ||
         rr_js_fail(builder, RR_ERROR_WRONG_VALUE, value, index, "must be finite as a 32-bit float");
}

double rr_js_number(rr_builder *builder, const rr_js_value *value, double fallback) {
  bool is_sound = is_kind(builder, value, RR_JS_NUMBER) && check_finite(builder, value, -1, (float)rr_js_at(value, 0));
  return is_sound ? rr_js_at(value, 0) : fallback;
}

static bool is_index(double number, int32_t least, uint32_t bound) {
  return number >= least && number < bound && number == trunc(number);
}

bool rr_js_check_index(rr_builder *builder, const rr_js_value *value, int64_t index, int32_t least, uint32_t bound) {
  if (is_index(rr_js_at(value, (size_t)RR_MAX(index, 0)), least, bound)) return true;
  if (bound == 0) return rr_js_fail(builder, RR_ERROR_WRONG_VALUE, value, index, "refers to a list that is empty");
  return rr_js_fail(builder, RR_ERROR_WRONG_VALUE, value, index, "must be an integer from %d to %u", least, bound - 1);
}

int32_t rr_js_index(rr_builder *builder, const rr_js_value *value, uint32_t bound) {
  bool is_sound = is_kind(builder, value, RR_JS_NUMBER) && rr_js_check_index(builder, value, -1, -1, bound);
  return is_sound ? (int32_t)rr_js_at(value, 0) : -1;
}

uint32_t rr_js_choice(rr_builder *builder, const rr_js_value *value, const char *const *names, uint32_t fallback) {
  if (!is_kind(builder, value, RR_JS_TEXT)) return fallback;
  for (uint32_t i = 0; names[i]; i++) {
    if (rr_matches(value->items, value->count, names[i], RR_MATCH_WHOLE)) return i;
  }
  char choices[200];
  size_t at = 0;
  for (uint32_t i = 0; names[i]; i++)
    at += rr_format(choices + at, sizeof choices - at, "%s\"%s\"", i > 0 ? ", " : "", names[i]);
  rr_js_fail(builder, RR_ERROR_WRONG_VALUE, value, -1, "must be one of %s", choices);
  return fallback;
}

static bool is_numbers(rr_builder *builder, const rr_js_value *value) {
  return value && (value->kind >= RR_JS_U8 ||
                   rr_js_fail(builder, RR_ERROR_WRONG_TYPE, value, -1, "must be an array of numbers"));
}

uint32_t rr_js_length(rr_builder *builder, const rr_js_value *value, uint32_t width) {
  if (!is_numbers(builder, value)) return 0;
  if (value->count % width == 0) return value->count;
  rr_js_fail(builder, RR_ERROR_WRONG_VALUE, value, -1, "must hold a multiple of %u numbers, not %u", width,
             value->count);
  return 0;
}

bool rr_js_has_length(rr_builder *builder, const rr_js_value *value, uint64_t count) {
  RR_TRY(is_numbers(builder, value));
  return value->count == count || rr_js_fail(builder, RR_ERROR_WRONG_VALUE, value, -1, "must hold %llu numbers, not %u",
                                             (unsigned long long)count, value->count);
}

static void copy_floats(const rr_js_value *value, float *out) {
  if (value->kind == RR_JS_F32) {
    rr_copy(out, value->items, value->count * sizeof(float));
    return;
  }
  for (uint32_t i = 0; i < value->count; i++) out[i] = (float)rr_js_at(value, i);
}

static bool check_all_finite(rr_builder *builder, const rr_js_value *value, const float *floats) {
  for (uint32_t i = 0; i < value->count; i++) {
    if (!isfinite(floats[i])) return check_finite(builder, value, i, floats[i]);
  }
  return true;
}

void rr_js_vector(rr_builder *builder, const rr_js_value *value, uint32_t count, float *out) {
  if (!rr_js_has_length(builder, value, count)) return;
  copy_floats(value, out);
  check_all_finite(builder, value, out);
}

float *rr_js_any_floats(rr_builder *builder, rr_arena *arena, const rr_js_value *value, uint64_t count) {
  float *floats = rr_js_has_length(builder, value, count) ? RR_TAKE(arena, float, count) : NULL;
  if (floats) copy_floats(value, floats);
  return floats;
}

float *rr_js_floats(rr_builder *builder, rr_arena *arena, const rr_js_value *value, uint64_t count) {
  float *floats = rr_js_any_floats(builder, arena, value, count);
  return floats && check_all_finite(builder, value, floats) ? floats : NULL;
}

int32_t *rr_js_indices(rr_builder *builder, rr_arena *arena, const rr_js_value *value, uint32_t count, int32_t least,
                       uint32_t bound) {
  int32_t *indices = rr_js_has_length(builder, value, count) ? RR_TAKE(arena, int32_t, count) : NULL;
  for (uint32_t i = 0; indices && i < count; i++) {
    double number = rr_js_at(value, i);
    if (!is_index(number, least, bound) && !rr_js_check_index(builder, value, i, least, bound)) return NULL;
    indices[i] = (int32_t)number;
  }
  return indices;
}
