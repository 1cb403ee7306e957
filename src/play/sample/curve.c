#include "play/sample/curve.h"

static const rr_interval never = {INFINITY, -INFINITY};

static double number_of(const rr_keys *keys, uint32_t bits) {
  return keys->value_kind == RR_VALUES_FLOAT ? rr_load_f32(&bits) : (double)(int32_t)bits;
}

static double key_value(const rr_scene *scene, const rr_keys *keys, uint32_t key) {
  return number_of(keys, RR_AT(scene, uint32_t, keys->values)[key]);
}

static double bezier(double p0, double p1, double p2, double p3, double u) {
  return p0 + u * (3 * (p1 - p0) + u * (3 * (p0 - 2 * p1 + p2) + u * (p3 - p0 + 3 * (p1 - p2))));
}

// Newton's method, kept inside a shrinking bracket for where the time curve is nearly flat.
static double solve_bezier_time(double p1, double p2, double x) {
  double low = 0, high = 1, u = x;
  for (int step = 0; step < 60; step++) {
    double error = bezier(0, p1, p2, 1, u) - x;
    if (fabs(error) < 1e-13) break;
    if (error < 0) low = u;
    if (error > 0) high = u;
    double slope = 3 * (p1 + u * (2 * (p2 - 2 * p1) + u * (1 + 3 * (p1 - p2))));
    u = slope > 0 ? u - error / slope : low;
    if (!(u > low && u < high)) u = (low + high) / 2;
  }
  return u;
}

static RR_NOINLINE double read_bezier(const rr_span *span, double from, double to, double x) {
  double u = span->kind == RR_SPAN_WEIGHTED ? solve_bezier_time(span->out_weight, 1.0 - span->in_weight, x) : x;
  return from + bezier(0, span->out_rise, to - from - span->in_rise, to - from, u);
}

static uint32_t find_key(const rr_scene *scene, const rr_keys *keys, double time, uint32_t hint) {
  const double *times = RR_AT(scene, double, keys->times);
  if (!keys->buckets) return rr_find_key(times, keys->key_count, time, hint);
  // The key is in this bucket or is the last one before it.
  const uint32_t *bucket = RR_AT(scene, uint32_t, keys->buckets) + rr_bucket_of(keys, time);
  uint32_t first = RR_MAX(bucket[0], 1) - 1, last = RR_MIN(bucket[1], keys->key_count - 1);
  return first + rr_find_key(times + first, last - first + 1, time, hint - first);
}

static double read_inside(const rr_scene *scene, const rr_keys *keys, double time, rr_reading *reading) {
  const double *times = RR_AT(scene, double, keys->times);
  uint32_t key = reading->cursor = find_key(scene, keys, time, reading->cursor);
  const rr_span *span = keys->spans ? RR_AT(scene, rr_span, keys->spans) + key : NULL;
  uint32_t kind = span ? span->kind : keys->span_kind;
  double from = key_value(scene, keys, key), to = key_value(scene, keys, key + 1);
  if (kind == RR_SPAN_STEP || keys->value_kind != RR_VALUES_FLOAT || (from == to && kind < RR_SPAN_CUBIC)) {
    reading->steady = (rr_interval){times[key], times[key + 1]};
    return from;
  }
  reading->steady = never;
  if (reading->stepped || time == times[key]) return from;
  if (kind == RR_SPAN_STEP_NEXT) return to;
  double x = (time - times[key]) / (times[key + 1] - times[key]), change = to - from;
  if (span && kind >= RR_SPAN_CUBIC) return read_bezier(span, from, to, x);
  if (kind == RR_SPAN_SHORTEST && fabs(change) > RR_PI) change -= 2 * RR_PI * nearbyint(change / (2 * RR_PI));
  return from + change * x;
}

// In whole ticks where the file has them, so that a repeat lands exactly on a stepped key.
static double to_ticks(double seconds, double rate) {
  double ticks = seconds * rate, whole = nearbyint(ticks);
  return rate > 1 && fabs(ticks - whole) < 0.25 ? whole : ticks;
}

static RR_COLD RR_NOINLINE double extrapolate(const rr_scene *scene, const rr_keys *keys, double time, bool after) {
  const rr_outside *outside = after ? &keys->after : &keys->before;
  double first_value = key_value(scene, keys, 0), last_value = key_value(scene, keys, keys->key_count - 1);
  double held = after ? last_value : first_value;
  if (outside->mode == RR_OUTSIDE_SLOPE)
    return held + outside->slope * (time - (after ? keys->last_time : keys->first_time));

  double rate = RR_MAX(scene->ticks_per_second, 1);
  double first = to_ticks(keys->first_time, rate), last = to_ticks(keys->last_time, rate), length = last - first;
  double distance = after ? to_ticks(time, rate) - last : first - to_ticks(time, rate);
  if (outside->repetitions == 0 || !(length > 0) || !(distance > 0) || isinf(distance)) return held;
  double laps = floor(distance / length), rest = distance - laps * length;
  if (outside->repetitions > 0 && laps >= outside->repetitions) {
    laps = outside->repetitions - 1;
    rest = length;
  }
  if (outside->mode == RR_OUTSIDE_MIRROR && floor(laps / 2) * 2 == laps) rest = length - rest;
  double inside = (after ? first + rest : last - rest) / rate, value = last_value;
  rr_reading reading = {0};
  if (inside < keys->last_time) value = read_inside(scene, keys, RR_MAX(inside, keys->first_time), &reading);
  if (outside->mode == RR_OUTSIDE_ACCUMULATE) value += (after ? 1 : -1) * (laps + 1) * (last_value - first_value);
  return value;
}

double rr_read_curve(const rr_scene *scene, const rr_keys *keys, double time, rr_reading *reading) {
  bool after = time >= keys->last_time;
  if (!after && time >= keys->first_time) return read_inside(scene, keys, time, reading);
  if ((after ? keys->after : keys->before).mode <= RR_OUTSIDE_REST || keys->key_count == 1) {
    reading->steady = after ? (rr_interval){keys->last_time, INFINITY} : (rr_interval){-INFINITY, keys->first_time};
    return after ? number_of(keys, keys->last_value) : key_value(scene, keys, 0);
  }
  reading->steady = never;
  return extrapolate(scene, keys, time, after);
}

// A Hermite spline through each component.
static rr_quat read_quaternion_spline(const float *from, const float *to, double length, double x) {
  double left = 1 - x, share = x * x * (3 - 2 * x);
  rr_quat values = rr_quat_sum(rr_quat_load(from), 1 - share, rr_quat_load(to), share);
  rr_quat tangents = rr_quat_sum(rr_quat_load(from + 4), left, rr_quat_load(to - 4), -x);
  return rr_quat_sum(values, 1, tangents, length * x * left);
}

rr_quat rr_read_quaternion_curve(const rr_scene *scene, const rr_keys *keys, double time, rr_reading *reading) {
  const float *values = RR_AT(scene, float, keys->values);
  bool after = time >= keys->last_time;
  if (after || time < keys->first_time) {
    reading->steady = after ? (rr_interval){keys->last_time, INFINITY} : (rr_interval){-INFINITY, keys->first_time};
    return rr_quat_normalize(rr_quat_load(rr_quaternion_key(values, keys->span_kind, after ? keys->key_count - 1 : 0)));
  }
  const double *times = RR_AT(scene, double, keys->times);
  uint32_t key = reading->cursor = find_key(scene, keys, time, reading->cursor);
  const float *from = rr_quaternion_key(values, keys->span_kind, key),
              *to = rr_quaternion_key(values, keys->span_kind, key + 1);
  double length = times[key + 1] - times[key], x = (time - times[key]) / length;
  reading->steady = keys->span_kind == RR_SPAN_STEP ? (rr_interval){times[key], times[key + 1]} : never;
  if (keys->span_kind == RR_SPAN_STEP || reading->stepped) return rr_quat_normalize(rr_quat_load(from));
  if (keys->span_kind == RR_SPAN_CUBIC) return rr_quat_normalize(read_quaternion_spline(from, to, length, x));
  return rr_quat_slerp(rr_quat_normalize(rr_quat_load(from)), rr_quat_normalize(rr_quat_load(to)), x);
}
