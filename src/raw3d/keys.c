// The times and values of a track. They are most of a recording's text.
#include "base/number.h"
#include "raw3d/reader.h"

// Takes the next word of [*at, end) if it is a number.
RR_INLINE bool take_number(const char **at, const char *end, double *value) {
  while (*at < end && rr_is_space(**at)) ++*at;
  const char *after = rr_parse_double(*at, end, value);
  RR_TRY(after && (after == end || rr_is_space(*after)));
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

bool raw3d_read_times(rr_raw3d *reader, rr_text text, rr_curve *curve) {
  rr_builder *builder = reader->builder;
  // A node's channels are usually recorded together.
  if (builder->curves.count > 0 && rr_text_equal(text, (rr_text){reader->last_times.items, reader->last_times.count})) {
    const rr_curve *last = &builder->curves.items[builder->curves.count - 1];
    curve->key_count = last->key_count;
    curve->times = last->times;
    return rr_limits_spend(&builder->limits, RR_LIMIT_KEYS, curve->key_count);
  }
  curve->key_count = (uint32_t)rr_count_words(text);
  RR_TRY(rr_limits_spend(&builder->limits, RR_LIMIT_KEYS, curve->key_count));
  double *times = RR_TAKE(&builder->arena, double, curve->key_count);
  reader->last_times.count = 0;
  char *copy = RR_APPEND(&reader->xml.arena, &reader->last_times, text.size);
  RR_TRY(times && copy);
  rr_copy(copy, text.data, text.size);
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
