// The times and values of a track. They are most of a recording's text.
#include "base/number.h"
#include "raw3d/reader.h"

// Eight digits are one 64-bit word, and a double holds any fifteen exactly. A quick number reads three such words, with
// its sign, point and separator.
enum { CHUNK = 8, MOST_EXACT_DIGITS = 15, LOOKAHEAD = 3 * CHUNK + 4 };
static const uint64_t each_byte = 0x0101010101010101;
static const double powers_of_ten[MOST_EXACT_DIGITS + 1] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                            1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

// Appends the digits at `at`, up to eight, to `*digits`, and gives their count. It has no branch, because the lengths
// of numbers cannot be predicted.
RR_INLINE size_t append_digits(const char *at, uint64_t *digits) {
  static const uint32_t scales[CHUNK + 1] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
  uint64_t chunk = rr_load_u64(at) ^ each_byte * '0';
  uint64_t others = ((chunk + each_byte * (0x80 - 10)) | chunk) & each_byte * 0x80;
  size_t count = others ? (size_t)__builtin_ctzll(others) / 8 : CHUNK;
  chunk = chunk << 4 * (CHUNK - count) << 4 * (CHUNK - count);
  chunk = (chunk * 10 + (chunk >> 8)) & 0x00ff00ff00ff00ff;
  chunk = (chunk * 100 + (chunk >> 16)) & 0x0000ffff0000ffff;
  *digits = *digits * scales[count] + (uint32_t)(chunk * 10000 + (chunk >> 32));
  return count;
}

// A short decimal without an exponent, and the space after it; else NULL. It may read LOOKAHEAD bytes.
RR_INLINE const char *parse_usual_number(const char *at, double *value) {
  bool is_negative = *at == '-';
  at += is_negative;
  uint64_t digits = 0;
  size_t whole = append_digits(at, &digits), places = 0;
  at += whole;
  if (*at == '.') {
    places = append_digits(++at, &digits);
    if (at[places] != ' ') places += append_digits(at + places, &digits);
    at += places;
  }
  if (*at != ' ' || whole == 0 || whole + places > MOST_EXACT_DIGITS) return NULL;
  // Both operands are exact, so the division rounds correctly.
  *value = copysign((double)(int64_t)digits / powers_of_ten[places], -(int)is_negative);
  return at + 1;
}

static RR_NOINLINE const char *parse_any_number(const char *at, const char *end, double *value) {
  while (at < end && rr_is_space(*at)) at++;
  at = rr_parse_double(at, end, value);
  return at && (at == end || rr_is_space(*at)) ? at + (at < end) : NULL;
}

// Takes the next word of [*at, end) if it is a number.
RR_INLINE bool take_number(const char **at, const char *end, double *value) {
  const char *after = end - *at >= LOOKAHEAD ? parse_usual_number(*at, value) : NULL;
  if (!after) {
    double unusual = 0;
    RR_TRY(after = parse_any_number(*at, end, &unusual));
    *value = unusual;
  }
  *at = after;
  return true;
}

static bool refuse_word(rr_raw3d *reader, const char *noun, const char *at, const char *end, const char *reason) {
  rr_text word = rr_next_word(&(rr_text){at, (size_t)(end - at)});
  return raw3d_refuse_track(reader, reader->tracks.count - 1, "has the %s \"%.*s\", which is %s", noun, RR_SHOW(word),
                            reason);
}

RR_NODISCARD static bool parse_times(rr_raw3d *reader, rr_text text, double *times, uint32_t count) {
  const char *at = text.data, *end = at + text.size;
  double previous = 0;
  for (uint32_t i = 0; i < count; i++) {
    const char *start = at;
    double time = 0;
    if (!take_number(&at, end, &time) || !isfinite(time)) {
      return refuse_word(reader, "time", start, end, "not a finite number");
    }
    if (time < previous)
      return refuse_word(reader, "time", start, end, time < 0 ? "negative" : "less than the one before");
    // Adding zero turns -0 into 0.
    times[i] = previous = time + 0.0;
  }
  return true;
}

RR_NODISCARD static bool remember_times(rr_raw3d *reader, rr_text text) {
  reader->last_times = text;
  if ((uintptr_t)text.data - (uintptr_t)reader->xml.source.data < reader->xml.source.size) return true;
  reader->decoded_times.count = 0;
  char *copy = RR_APPEND(&reader->xml.arena, &reader->decoded_times, text.size);
  RR_TRY(copy);
  rr_copy(copy, text.data, text.size);
  reader->last_times.data = copy;
  return true;
}

bool raw3d_read_times(rr_raw3d *reader, rr_text text, rr_curve *curve) {
  rr_builder *builder = reader->builder;
  // A node's channels are usually recorded together.
  if (builder->curves.count > 0 && rr_text_equal(text, reader->last_times)) {
    const rr_curve *last = &builder->curves.items[builder->curves.count - 1];
    curve->key_count = last->key_count;
    curve->times = last->times;
    return rr_limits_spend(&builder->limits, RR_LIMIT_KEYS, curve->key_count);
  }
  curve->key_count = (uint32_t)rr_count_words(text);
  RR_TRY(rr_limits_spend(&builder->limits, RR_LIMIT_KEYS, curve->key_count));
  double *times = RR_TAKE(&builder->arena, double, curve->key_count);
  RR_TRY(times && remember_times(reader, text));
  curve->times = times;
  return curve->key_count == 0 || parse_times(reader, text, times, curve->key_count);
}

// Each of these two gives the text that it has not read, and how many values it has.
static rr_text parse_floats(rr_text text, float *values, uint32_t most, uint32_t *count) {
  const char *at = text.data, *end = at + text.size;
  uint32_t i = 0;
  for (; i < most; i++) {
    const char *next = at;
    double value = 0;
    if (!take_number(&next, end, &value) || !isfinite((float)value)) break;
    values[i] = (float)value;
    at = next;
  }
  *count = i;
  return (rr_text){at, (size_t)(end - at)};
}

static bool read_integer(raw3d_key_type type, rr_text word, int32_t *value) {
  if (type == RAW3D_KEY_ARGB) return rr_read_hex(word, (uint32_t *)value);
  if (type == RAW3D_KEY_BOOL) {
    bool is_on = false;
    RR_TRY(rr_read_bool(word, &is_on));
    *value = is_on;
    return true;
  }
  RR_TRY(rr_read_int(word, value));
  if (type == RAW3D_KEY_LIGHT_TYPE) *value = (int32_t)raw3d_light_type(*value);
  return type != RAW3D_KEY_MODE || (*value >= 0 && *value <= RR_INTERPOLATION_DUAL_QUATERNION);
}

static rr_text parse_integers(raw3d_key_type type, rr_text text, int32_t *values, uint32_t most, uint32_t *count) {
  rr_text rest = text;
  for (*count = 0; *count < most && read_integer(type, rr_next_word(&rest), &values[*count]); ++*count) text = rest;
  return text;
}

static const char *objection_to(raw3d_key_type type) {
  switch (type) {
    case RAW3D_KEY_FLOAT:
    case RAW3D_KEY_ANGLE: return "not a finite number";
    case RAW3D_KEY_BOOL: return "neither True nor False";
    case RAW3D_KEY_MODE: return "not a mode from 0 to 3";
    case RAW3D_KEY_ARGB: return "not an ARGB colour";
    default: return "not a 32-bit integer";
  }
}

bool raw3d_read_values(rr_raw3d *reader, const raw3d_channel *channel, rr_text text, rr_curve *curve) {
  raw3d_key_type type = channel->key_type;
  void *values = RR_TAKE(&reader->builder->arena, int32_t, curve->key_count);
  RR_TRY(values);
  curve->values = values;
  if (!text.data) text = RR_TEXT("");
  uint32_t count = 0;
  if (type == RAW3D_KEY_FLOAT || type == RAW3D_KEY_ANGLE) {
    curve->value_kind = RR_VALUES_FLOAT;
    curve->span_kind = type == RAW3D_KEY_ANGLE ? RR_SPAN_SHORTEST : RR_SPAN_LINEAR;
    text = parse_floats(text, values, curve->key_count, &count);
  } else {
    curve->value_kind = type == RAW3D_KEY_ARGB ? RR_VALUES_ARGB : RR_VALUES_INTEGER;
    if (channel->refers_to == RAW3D_NODE) curve->value_kind = RR_VALUES_NODE;
    text = parse_integers(type, text, values, curve->key_count, &count);
  }
  size_t unread = rr_count_words(text);
  if (count + unread != curve->key_count) {
    return raw3d_refuse_track(reader, reader->tracks.count - 1, "has %zu values for %u times", count + unread,
                              curve->key_count);
  }
  return unread == 0 || refuse_word(reader, "value", text.data, text.data + text.size, objection_to(type));
}
