// AnimationCurve objects, and what they have in common with the curves of 6100 takes.
#include "fbx/animation/curves.h"

// Values that deflate to no more than this are mostly one number repeated, which many curves share.
enum { MOST_SHARED_VALUE_BYTES = 256 };
// About the bytes of a curve's records, less its keys.
enum { CURVE_WORK = 256 };

const double *rr_fbx_seconds(rr_fbx_reader *reader, const int64_t *ticks, uint32_t count, rr_text owner) {
  double *seconds = RR_TAKE(reader->arena, double, count);
  if (!seconds) return NULL;
  int64_t latest = INT64_MIN;
  bool is_sorted = true;
  for (uint32_t i = 0; i < count; i++) {
    is_sorted &= ticks[i] >= latest;
    latest = RR_MAX(latest, ticks[i]);
    seconds[i] = (double)latest / reader->ticks_per_second;
  }
  if (!is_sorted) {
    rr_warn(reader->builder, RR_WARNING_FBX_VALUE_REPAIRED,
            "a curve of \"%.*s\" has keys out of order; each early key is moved to the time of the one before",
            RR_SHOW(owner));
  }
  return seconds;
}

void rr_fbx_repair_values(rr_fbx_reader *reader, float *values, uint32_t count, rr_text owner) {
  uint32_t bad_count = 0, first = 0;
  for (uint32_t i = 0; i < count; i++) bad_count += !(fabsf(values[i]) < INFINITY);
  if (bad_count == 0) return;
  while (first < count && !isfinite(values[first])) first++;
  float held = first < count ? values[first] : 0;
  for (uint32_t i = 0; i < count; i++) held = values[i] = isfinite(values[i]) ? values[i] : held;
  rr_warn(reader->builder, RR_WARNING_FBX_VALUE_REPAIRED,
          "a curve of \"%.*s\" has keys that are not finite; each takes its neighbour's value", RR_SHOW(owner));
}

static rr_outside read_extrapolation(const rr_fbx_tree *tree, const rr_fbx_record *record) {
  rr_outside outside = {RR_OUTSIDE_HOLD, -1, 0};
  if (!record) return outside;
  const rr_fbx_record *type = rr_fbx_child(record, RR_FBX_TYPE);
  rr_text text = rr_fbx_text(tree, type);
  switch (text.size > 0 ? text.data[0] : rr_fbx_integer(tree, type, 'C')) {
    case 'K': outside.mode = RR_OUTSIDE_SLOPE; break;
    case 'R': outside.mode = RR_OUTSIDE_REPEAT; break;
    case 'M': outside.mode = RR_OUTSIDE_MIRROR; break;
    case 'A': outside.mode = RR_OUTSIDE_ACCUMULATE; break;
    default: break;
  }
  outside.repetitions = rr_truncate(rr_fbx_number(tree, rr_fbx_child(record, RR_FBX_REPETITION), -1));
  return outside;
}

// The last key's own kind does not matter, since no span leaves it.
static bool spans_are_alike(const rr_fbx_keys *keys, rr_span_kind kind) {
  const rr_fbx_key_attribute *attribute = keys->attributes;
  for (uint32_t served = 0; served + 1 < keys->count; served += attribute++->key_count) {
    if (rr_fbx_span_kind(attribute->flags) != kind) return false;
  }
  return true;
}

RR_NODISCARD static bool add_spans(rr_fbx_reader *reader, const rr_fbx_keys *keys, rr_curve *curve) {
  uint32_t count = keys->count - 1;
  rr_span *spans = RR_TAKE(&reader->scratch, rr_span, count);
  RR_TRY(spans);
  rr_fbx_make_spans(keys, spans, &curve->before.slope, &curve->after.slope);
  uint32_t kind = count > 0 ? spans[0].kind : RR_SPAN_LINEAR, alike = 0;
  while (alike < count && spans[alike].kind == kind) alike++;
  bool needs_spans = alike < count || kind == RR_SPAN_CUBIC || kind == RR_SPAN_WEIGHTED;
  curve->span_kind = (uint8_t)(needs_spans ? RR_SPAN_LINEAR : kind);
  if (!needs_spans) return true;
  rr_span *kept = RR_TAKE(reader->arena, rr_span, count);
  RR_TRY(kept);
  curve->spans = memcpy(kept, spans, count * sizeof *spans);
  return true;
}

bool rr_fbx_add_curve(rr_fbx_reader *reader, const rr_fbx_record *record, const rr_fbx_keys *keys, int32_t *index) {
  rr_curve curve = {
      .key_count = keys->count,
      .times = keys->times,
      .values = keys->values,
      .span_kind = rr_fbx_span_kind(keys->attributes->flags),
      .value_kind = RR_VALUES_FLOAT,
      .before = read_extrapolation(&reader->tree, rr_fbx_child(record, RR_FBX_PRE_EXTRAPOLATION)),
      .after = read_extrapolation(&reader->tree, rr_fbx_child(record, RR_FBX_POST_EXTRAPOLATION)),
  };
  if (curve.span_kind == RR_SPAN_CUBIC || curve.before.mode == RR_OUTSIDE_SLOPE ||
      curve.after.mode == RR_OUTSIDE_SLOPE || !spans_are_alike(keys, curve.span_kind)) {
    RR_TRY(add_spans(reader, keys, &curve));
  }
  reader->tree.work += CURVE_WORK + (uint64_t)keys->count * sizeof(float);
  rr_arena_reset(&reader->scratch);
  *index = rr_builder_add_curve(reader->builder, &curve);
  return *index >= 0;
}

// The low 32 bits of integers, which an ASCII file may print with a sign or without.
static const uint32_t *read_bits(rr_fbx_reader *reader, const rr_fbx_array *array) {
  if (array->type == 'i') return rr_fbx_decode(&reader->tree, &reader->scratch, array, 'i');
  const int64_t *integers = rr_fbx_decode(&reader->tree, &reader->scratch, array, 'l');
  uint32_t *bits = integers ? RR_TAKE(&reader->scratch, uint32_t, array->count) : NULL;
  for (uint32_t i = 0; bits && i < array->count; i++) bits[i] = (uint32_t)integers[i];
  return bits;
}

// The four numbers of each attribute as bit patterns, which ASCII files print as integers from 7200.
static const uint32_t *read_attribute_data(rr_fbx_reader *reader, const rr_fbx_array *array) {
  bool has_integers = array->type == 'i' || (reader->tree.is_ascii && reader->tree.version >= 7200);
  return has_integers ? read_bits(reader, array) : rr_fbx_decode(&reader->tree, &reader->scratch, array, 'f');
}

static rr_fbx_key_attribute make_attribute(uint32_t key_count, uint32_t flags, const uint32_t *data) {
  rr_fbx_key_attribute attribute = {key_count, flags, {0}, RR_FBX_DEFAULT_WEIGHT, RR_FBX_DEFAULT_WEIGHT};
  if (rr_fbx_span_kind(flags) != RR_SPAN_CUBIC) return attribute;
  memcpy(attribute.data, data, sizeof attribute.data);
  // Two weights of 16 bits each, in ten-thousandths.
  uint32_t weights = rr_load_u32(&data[2]);
  if (flags & RR_FBX_KEY_OUT_WEIGHT) attribute.out_weight = (float)(weights & 0xffff) / 10000;
  if ((flags & RR_FBX_KEY_NEXT_IN_WEIGHT) && !(flags & RR_FBX_KEY_TCB)) {
    attribute.next_in_weight = (float)(weights >> 16) / 10000;
  }
  return attribute;
}

RR_NODISCARD static bool read_attributes(rr_fbx_reader *reader, const rr_fbx_record *record, rr_fbx_keys *keys) {
  rr_fbx_tree *tree = &reader->tree;
  rr_fbx_array flag_array, data_array, length_array;
  RR_TRY(rr_fbx_array_of(tree, rr_fbx_child(record, RR_FBX_KEY_ATTR_FLAGS), &flag_array));
  RR_TRY(rr_fbx_array_of(tree, rr_fbx_child(record, RR_FBX_KEY_ATTR_DATA_FLOAT), &data_array));
  RR_TRY(rr_fbx_array_of(tree, rr_fbx_child(record, RR_FBX_KEY_ATTR_REF_COUNT), &length_array));
  uint32_t count = flag_array.count;
  if (length_array.count != count || data_array.count != (uint64_t)count * 4) {
    return rr_fbx_invalid(tree, record, "a curve has %u KeyAttrFlags, but %u KeyAttrRefCount and %u KeyAttrDataFloat",
                          count, length_array.count, data_array.count);
  }
  RR_TRY(rr_limits_check(tree->limits, RR_LIMIT_KEYS, count));
  const uint32_t *flags = read_bits(reader, &flag_array);
  const int32_t *lengths = rr_fbx_decode(tree, &reader->scratch, &length_array, 'i');
  const uint32_t *data = read_attribute_data(reader, &data_array);
  rr_fbx_key_attribute *attribute = RR_TAKE(&reader->scratch, rr_fbx_key_attribute, count);
  RR_TRY(flags && lengths && data && attribute);
  keys->attributes = attribute;
  uint32_t left = keys->count;
  for (uint32_t i = 0; i < count && left > 0; i++) {
    if (lengths[i] <= 0) continue;
    *attribute = make_attribute(RR_MIN((uint32_t)lengths[i], left), flags[i], &data[i * 4]);
    left -= attribute++->key_count;
  }
  return left == 0 || rr_fbx_invalid(tree, record, "a curve's KeyAttrRefCount covers %u of its %u keys",
                                     keys->count - left, keys->count);
}

RR_NODISCARD static bool read_times(rr_fbx_reader *reader, const rr_fbx_array *array, rr_text owner,
                                    rr_fbx_keys *keys) {
  keys->times = rr_fbx_cache_get(&reader->times, array);
  if (keys->times) return true;
  const int64_t *ticks = rr_fbx_decode(&reader->tree, &reader->scratch, array, 'l');
  RR_TRY(ticks && (keys->times = rr_fbx_seconds(reader, ticks, array->count, owner)));
  return rr_fbx_cache_put(reader->arena, &reader->times, array, keys->times);
}

RR_NODISCARD static bool read_values(rr_fbx_reader *reader, const rr_fbx_array *array, rr_text owner,
                                     rr_fbx_keys *keys) {
  bool is_shared = array->is_deflated && array->stored.size <= MOST_SHARED_VALUE_BYTES;
  keys->values = is_shared ? rr_fbx_cache_get(&reader->values, array) : NULL;
  if (keys->values) return true;
  float *values = rr_fbx_decode(&reader->tree, reader->arena, array, 'f');
  RR_TRY(values);
  rr_fbx_repair_values(reader, values, array->count, owner);
  keys->values = values;
  return !is_shared || rr_fbx_cache_put(reader->arena, &reader->values, array, values);
}

// Curves have no names of their own, so a warning names what the curve animates. A curve node is connected to a layer
// and a property, so four tries are plenty, and a file with thousands cannot make this slow.
static rr_text owner_name(const rr_fbx_object *curve) {
  const rr_fbx_connection *connection = curve->destinations->destination->destinations;
  for (int tries = 0; connection && tries < 4; tries++, connection = connection->next_destination) {
    if (connection->destination_property.data) return connection->destination->name;
  }
  return curve->name;
}

RR_NODISCARD static bool read_curve(rr_fbx_reader *reader, rr_fbx_object *curve) {
  rr_fbx_tree *tree = &reader->tree;
  rr_fbx_array times, values;
  RR_TRY(rr_fbx_array_of(tree, rr_fbx_child(curve->record, RR_FBX_KEY_TIME), &times));
  RR_TRY(rr_fbx_array_of(tree, rr_fbx_child(curve->record, RR_FBX_KEY_VALUE_FLOAT), &values));
  if (times.count != values.count) {
    return rr_fbx_invalid(tree, curve->record, "a curve has %u KeyTime but %u KeyValueFloat", times.count,
                          values.count);
  }
  if (times.count == 0) return true;
  RR_TRY(rr_limits_spend(tree->limits, RR_LIMIT_KEYS, times.count));
  rr_fbx_keys keys = {.count = times.count};
  rr_text owner = owner_name(curve);
  return read_times(reader, &times, owner, &keys) && read_values(reader, &values, owner, &keys) &&
         read_attributes(reader, curve->record, &keys) && rr_fbx_add_curve(reader, curve->record, &keys, &curve->index);
}

bool rr_fbx_read_curves(rr_fbx_reader *reader) {
  while (reader->position < reader->graph.objects.count && !rr_fbx_step_is_full(&reader->tree)) {
    rr_fbx_object *object = &reader->graph.objects.items[reader->position++];
    if (object->kind == RR_FBX_ANIMATION_CURVE && object->destinations) RR_TRY(read_curve(reader, object));
  }
  reader->unfinished = reader->position < reader->graph.objects.count;
  return true;
}
