// Lays a clip's plain transform curves out frame by frame on one timeline, so that a sample is one search and a run
// of vector arithmetic over adjacent memory.
#include "scene/compile.h"

// A bank may hold this many times as many keys as its curves, and more while the scene's allowance lasts.
enum { MOST_GROWTH = 6 };
// Tracks can share a curve, and a bank copies it for each. Past this many keys beyond the file's own, they play it
// where it lies.
enum { MOST_REPEATED_KEYS = 1 << 20 };

// One lane of the bank: a curve, or the value that it keeps.
typedef struct {
  const rr_curve *curve;
  float factor, constant;
} lane;

typedef struct {
  RR_LIST(rr_times) timelines;
  RR_LIST(uint32_t) targets;
  rr_map timeline_by_offset, vector_by_target;
  uint64_t key_count;
  bool cubic;
} survey;

static const rr_curve *curve_of(const rr_compiler *compiler, const rr_track_plan *plan) {
  return &compiler->builder->curves.items[plan->track->source.curve];
}

static uint32_t kind_of(const rr_curve *curve, uint32_t key) {
  return curve->spans ? curve->spans[key].kind : curve->span_kind;
}

static bool is_transform(const rr_track_plan *plan) {
  return plan->track->cell.kind == RR_CELL_NODE && plan->track->cell.field < RR_NODE_TRANSFORM_COUNT;
}

// Whether each span is a polynomial in time, and whether any is other than a line.
static bool is_plain(const rr_compiler *compiler, const rr_track_plan *plan, bool *cubic) {
  const rr_curve *curve = curve_of(compiler, plan);
  if (!is_transform(plan) || plan->play.interpolation) return false;
  if (compiler->plans[compiler->scene_nodes[plan->track->cell.index]].dual) return false;
  if (curve->before.mode != RR_OUTSIDE_HOLD || curve->after.mode != RR_OUTSIDE_HOLD) return false;
  uint32_t span_count = curve->spans ? curve->key_count - 1 : 1;
  for (uint32_t key = 0; key < span_count; key++) {
    uint32_t kind = kind_of(curve, key);
    if (kind != RR_SPAN_LINEAR && kind != RR_SPAN_CUBIC && kind != RR_SPAN_STEP) return false;
    *cubic |= kind != RR_SPAN_LINEAR;
  }
  return curve->value_kind == RR_VALUES_FLOAT;
}

static bool ascends_strictly(const rr_curve *curve) {
  for (uint32_t key = 1; key < curve->key_count; key++) {
    if (curve->times[key] == curve->times[key - 1]) return false;
  }
  return true;
}

static uint32_t vector_of(const rr_track_plan *plan) { return plan->play.target.offset & ~(uint32_t)15; }

RR_NODISCARD static bool take_track(rr_compiler *compiler, rr_track_plan *plan, survey *found) {
  bool cubic = false;
  const rr_curve *curve = curve_of(compiler, plan);
  if (plan->role != RR_ROLE_PLAYED) return true;
  compiler->banked_keys += curve->key_count;
  if (compiler->banked_keys > compiler->builder->limits.spent[RR_LIMIT_KEYS] + MOST_REPEATED_KEYS) return true;
  if (!is_plain(compiler, plan, &cubic)) return true;
  uint64_t timeline_key = (uint64_t)compiler->keys[plan->track->source.curve].times << 32 | curve->key_count;
  int32_t *usable = rr_map_slot(compiler->arena, &found->timeline_by_offset, timeline_key);
  RR_TRY(usable);
  if (*usable < 0) {
    *usable = ascends_strictly(curve);
    rr_times *times = RR_APPEND(compiler->arena, &found->timelines, *usable);
    RR_TRY(times);
    if (*usable) *times = (rr_times){curve->times, curve->key_count};
  }
  if (!*usable) return true;
  int32_t *vector = rr_map_slot(compiler->arena, &found->vector_by_target, vector_of(plan));
  RR_TRY(vector);
  if (*vector < 0) {
    *vector = (int32_t)found->targets.count;
    uint32_t *target = RR_PUSH(compiler->arena, &found->targets);
    RR_TRY(target);
    *target = vector_of(plan);
  }
  found->key_count += curve->key_count;
  found->cubic |= cubic;
  plan->role = RR_ROLE_BANKED;
  return true;
}

// The curve from `time` to `end`, which lie within one of its spans, as a cubic in 0 to 1. `key` only moves forwards.
static void restrict_curve(const rr_curve *curve, uint32_t *key, double time, double end, double terms[4]) {
  const float *values = curve->values;
  while (*key + 1 < curve->key_count && curve->times[*key + 1] <= time) ++*key;
  uint32_t k = *key;
  terms[0] = values[k];
  terms[1] = terms[2] = terms[3] = 0;
  if (time < curve->times[0] || k + 1 == curve->key_count || kind_of(curve, k) == RR_SPAN_STEP) return;
  double rise = (double)values[k + 1] - values[k], c1 = rise, c2 = 0, c3 = 0;
  if (kind_of(curve, k) == RR_SPAN_CUBIC) {
    double out = curve->spans[k].out_rise, in = curve->spans[k].in_rise;
    c1 = 3 * out;
    c2 = 3 * (rise - in - 2 * out);
    c3 = 3 * (out + in) - 2 * rise;
  }
  double x = 0, w = 1;
  if (time != curve->times[k] || end != curve->times[k + 1]) {
    double length = curve->times[k + 1] - curve->times[k];
    x = (time - curve->times[k]) / length;
    w = (end - time) / length;
  }
  terms[0] += ((c3 * x + c2) * x + c1) * x;
  terms[1] = ((3 * c3 * x + 2 * c2) * x + c1) * w;
  terms[2] = (3 * c3 * x + c2) * w * w;
  terms[3] = c3 * w * w * w;
}

// `out` is the lane's place in the first row.
static void fill_lane(const lane *source, rr_times all, bool cubic, float *out, size_t row_floats) {
  const rr_curve *curve = source->curve;
  uint32_t key = 0;
  for (uint32_t row = 0; row < all.count; row++, out += row_floats) {
    if (!curve) {
      *out = source->constant;
    } else if (!cubic && curve->key_count == all.count) {
      *out = ((const float *)curve->values)[row] * source->factor;
    } else {
      double terms[4];
      restrict_curve(curve, &key, all.times[row], all.times[RR_MIN(row + 1, all.count - 1)], terms);
      *out = (float)(terms[0] * source->factor);
      if (!cubic) continue;
      out[RR_LANES] = (float)(terms[1] * source->factor);
      out[2 * RR_LANES] = (float)(terms[2] * source->factor);
      out[3 * RR_LANES] = (float)(terms[3] * source->factor);
    }
  }
  if (!cubic) *out = *(out - row_floats);
}

RR_NODISCARD static lane *assign_lanes(rr_compiler *compiler, rr_track_plan *plans, uint32_t count,
                                       const survey *found) {
  lane *lanes = RR_NEW(compiler->arena, lane, (uint64_t)found->targets.count * RR_LANES);
  if (!lanes) return NULL;
  for (size_t i = 0; i < (size_t)found->targets.count * RR_LANES; i++) {
    lanes[i].constant = ((const float *)rr_rest_at(compiler, found->targets.items[i / RR_LANES]))[i % RR_LANES];
  }
  for (uint32_t i = 0; i < count; i++) {
    rr_track_plan *plan = &plans[i];
    int32_t vector = is_transform(plan) ? rr_map_get(&found->vector_by_target, vector_of(plan)) : -1;
    if (vector < 0) continue;
    lane *own = &lanes[(size_t)vector * RR_LANES + plan->play.target.offset % 16 / 4];
    const rr_curve *curve = curve_of(compiler, plan);
    float factor = plan->play.target.factor;
    if (plan->role == RR_ROLE_BANKED) *own = (lane){curve, factor, 0};
    if (plan->role == RR_ROLE_CONSTANT) own->constant = rr_load_f32(curve->values) * factor;
    plan->play.shares_vector = true;
  }
  return lanes;
}

// Baked clips have even times, and then a multiplication finds the row or the one before.
static double even_rate(rr_times all) {
  double rate = (all.count - 1) / (all.times[all.count - 1] - all.times[0]);
  for (uint32_t i = 0; i < all.count; i++) {
    if (!(fabs((all.times[i] - all.times[0]) * rate - i) < 0.01)) return 0;
  }
  return rate;
}

bool rr_compile_bank(rr_compiler *compiler, rr_track_plan *plans, uint32_t count, rr_bank *bank) {
  survey found = {0};
  for (uint32_t i = 0; i < count; i++) RR_TRY(take_track(compiler, &plans[i], &found));
  if (found.timelines.count == 0) return true;
  rr_times all;
  RR_TRY(rr_unite_times(compiler->arena, found.timelines.items, found.timelines.count, &all));

  uint32_t terms = found.cubic ? 4 : 1;
  uint64_t row_floats = (uint64_t)found.targets.count * RR_LANES * terms;
  uint64_t floats = row_floats * (all.count + !found.cubic), share = found.key_count * MOST_GROWTH * terms;
  if (floats > share + compiler->bank_allowance) {
    for (uint32_t i = 0; i < count; i++) {
      if (plans[i].role == RR_ROLE_BANKED) plans[i].role = RR_ROLE_PLAYED;
    }
    return true;
  }
  if (floats > share) compiler->bank_allowance -= floats - share;

  lane *lanes = assign_lanes(compiler, plans, count, &found);
  float *rows = RR_BLOCK_NEW(compiler, float, floats, &bank->rows);
  RR_TRY(lanes && rows);
  for (size_t i = 0; i < (size_t)found.targets.count * RR_LANES; i++) {
    fill_lane(&lanes[i], all, found.cubic, rows + i / RR_LANES * RR_LANES * terms + i % RR_LANES, (size_t)row_floats);
  }
  bank->cubic = found.cubic;
  bank->keys_per_second = all.count > 1 ? even_rate(all) : 0;
  bank->times.count = all.count;
  bank->targets.count = found.targets.count;
  return rr_block_borrow(compiler, all.times, all.count, sizeof(double), &bank->times.offset) &&
         RR_BLOCK_LIST(compiler, found.targets, &bank->targets.offset);
}
