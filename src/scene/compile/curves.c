#include "scene/compile.h"

// Four times are half a cache line, and under eight buckets a bisection touches no more lines than the table would.
enum { KEYS_PER_BUCKET = 4, FEWEST_BUCKETS = 8 };

// A constant becomes a curve of one key, so that later stages know one kind of source.
RR_NODISCARD static bool make_curve(rr_builder *builder, rr_source *source) {
  static const double zero = 0;
  if (source->curve >= 0) return true;
  rr_curve curve = {.key_count = 1, .times = &zero, .values = &source->constant, .value_kind = RR_VALUES_FLOAT};
  source->curve = rr_builder_add_curve(builder, &curve);
  return source->curve >= 0;
}

RR_NODISCARD static bool make_stack_curves(rr_builder *builder, rr_layer_stack *stack) {
  rr_stacked_layer *layers = RR_TAKE(&builder->step, rr_stacked_layer, stack->layer_count);
  RR_TRY(layers && make_curve(builder, &stack->order));
  for (uint32_t i = 0; i < stack->layer_count; i++) {
    layers[i] = stack->layers[i];
    RR_TRY(make_curve(builder, &layers[i].weight_percent));
    for (uint32_t k = 0; k < stack->parameter_count; k++) RR_TRY(make_curve(builder, &layers[i].values[k]));
  }
  stack->layers = layers;
  return true;
}

static bool is_still(rr_outside outside) {
  return outside.mode != RR_OUTSIDE_REST && (outside.mode != RR_OUTSIDE_SLOPE || outside.slope == 0);
}

static bool is_constant_quaternion(const rr_curve *curve) {
  const float *first = rr_quaternion_key(curve->values, curve->span_kind, 0);
  for (uint32_t key = 0; key < curve->key_count; key++) {
    const float *value = rr_quaternion_key(curve->values, curve->span_kind, key);
    for (int i = 0; i < 4; i++) {
      if (value[i] != first[i]) return false;
      if (curve->span_kind == RR_SPAN_CUBIC && (value[i - 4] != 0 || value[i + 4] != 0)) return false;
    }
  }
  return true;
}

static bool is_constant(const rr_curve *curve) {
  if (curve->value_kind == RR_VALUES_QUATERNION) return is_constant_quaternion(curve);
  if (curve->value_kind == RR_VALUES_NONE || !is_still(curve->before) || !is_still(curve->after)) return false;
  const uint8_t *values = curve->values;
  for (size_t i = 1; i < curve->key_count; i++) {
    if (rr_load_u32(values + i * 4) != rr_load_u32(values)) return false;
    const rr_span *span = curve->spans ? &curve->spans[i - 1] : NULL;
    if (span && span->kind >= RR_SPAN_CUBIC && (span->out_rise != 0 || span->in_rise != 0)) return false;
  }
  return true;
}

RR_NODISCARD static bool add_values(rr_compiler *compiler, const rr_curve *curve, rr_keys *keys) {
  if (curve->value_kind == RR_VALUES_NONE) return true;
  if (curve->value_kind == RR_VALUES_QUATERNION) {
    size_t key_size = rr_floats_per_quaternion_key(curve->span_kind) * sizeof(float);
    return rr_block_borrow(compiler, curve->values, curve->key_count, key_size, &keys->values);
  }
  keys->last_value = rr_load_u32((const uint32_t *)curve->values + curve->key_count - 1);
  if (curve->value_kind != RR_VALUES_NODE) {
    return rr_block_borrow(compiler, curve->values, curve->key_count, sizeof(float), &keys->values);
  }
  int32_t *nodes = RR_BLOCK_NEW(compiler, int32_t, curve->key_count, &keys->values);
  RR_TRY(nodes);
  for (uint32_t i = 0; i < curve->key_count; i++)
    nodes[i] = rr_scene_node(compiler, ((const int32_t *)curve->values)[i]);
  keys->last_value = (uint32_t)nodes[curve->key_count - 1];
  return true;
}

// A bisection of a long curve waits for memory at every step, and this table leaves it only a few.
RR_NODISCARD static bool add_times(rr_compiler *compiler, const rr_curve *curve, rr_keys *keys) {
  RR_TRY(rr_block_borrow(compiler, curve->times, curve->key_count, sizeof(double), &keys->times));
  uint32_t wanted = curve->key_count / KEYS_PER_BUCKET;
  double rate = wanted / (keys->last_time - keys->first_time);
  if (wanted < FEWEST_BUCKETS || !(rate > 1e-30 && rate < 1e30)) return true;
  keys->buckets_per_second = (float)rate;
  uint32_t count = rr_bucket_of(keys, keys->last_time) + 2;
  uint32_t *buckets = RR_BLOCK_NEW(compiler, uint32_t, count, &keys->buckets);
  RR_TRY(buckets);
  for (uint32_t key = 0; key < curve->key_count; key++) buckets[rr_bucket_of(keys, curve->times[key]) + 1]++;
  for (uint32_t bucket = 1; bucket < count; bucket++) buckets[bucket] += buckets[bucket - 1];
  return true;
}

bool rr_compile_curves(rr_compiler *compiler) {
  rr_builder *builder = compiler->builder;
  for (uint32_t i = 0; i < builder->tracks.count; i++) RR_TRY(make_curve(builder, &builder->tracks.items[i].source));
  for (uint32_t i = 0; i < builder->layer_stacks.count; i++)
    RR_TRY(make_stack_curves(builder, &builder->layer_stacks.items[i]));

  uint32_t count = compiler->scene->curves.count = builder->curves.count;
  compiler->keys = RR_BLOCK_NEW(compiler, rr_keys, count, &compiler->scene->curves.offset);
  compiler->constant = RR_NEW(compiler->arena, uint8_t, count);
  RR_TRY(compiler->keys && compiler->constant);
  rr_map curve_by_times = {0};
  for (uint32_t i = 0; i < count; i++) {
    const rr_curve *curve = &builder->curves.items[i];
    rr_keys *keys = &compiler->keys[i];
    keys->value_kind = curve->value_kind;
    if (curve->key_count == 0) continue;
    *keys = (rr_keys){.first_time = curve->times[0],
                      .last_time = curve->times[curve->key_count - 1],
                      .key_count = curve->key_count,
                      .span_kind = curve->span_kind,
                      .value_kind = curve->value_kind,
                      .before = curve->before,
                      .after = curve->after};
    int32_t *sharer = rr_map_slot(compiler->arena, &curve_by_times, (uintptr_t)curve->times);
    RR_TRY(sharer && add_values(compiler, curve, keys));
    if (*sharer >= 0 && compiler->keys[*sharer].key_count == curve->key_count) {
      keys->times = compiler->keys[*sharer].times;
      keys->buckets = compiler->keys[*sharer].buckets;
      keys->buckets_per_second = compiler->keys[*sharer].buckets_per_second;
    } else {
      *sharer = (int32_t)i;
      RR_TRY(add_times(compiler, curve, keys));
    }
    if (curve->spans)
      RR_TRY(rr_block_borrow(compiler, curve->spans, curve->key_count - 1, sizeof(rr_span), &keys->spans));
    compiler->constant[i] = is_constant(curve);
  }
  return true;
}

bool rr_unite_times(rr_arena *arena, rr_times *lists, uint32_t list_count, rr_times *all) {
  // Merging in pairs keeps many lists from costing quadratic time.
  for (; list_count > 1; list_count = (list_count + 1) / 2) {
    for (uint32_t i = 0; i < list_count; i += 2) {
      rr_times a = lists[i], b = i + 1 < list_count ? lists[i + 1] : (rr_times){0};
      double *merged = RR_TAKE(arena, double, (uint64_t)a.count + b.count);
      RR_TRY(merged);
      uint32_t count = 0;
      for (uint32_t j = 0, k = 0; j < a.count || k < b.count;) {
        double time = k == b.count || (j < a.count && a.times[j] <= b.times[k]) ? a.times[j++] : b.times[k++];
        if (count == 0 || time != merged[count - 1]) merged[count++] = time;
      }
      lists[i / 2] = (rr_times){merged, count};
    }
  }
  *all = lists[0];
  return true;
}
