// Lays a clip's plain transform curves out frame by frame on one timeline, so that a sample is one search and a run
// of vector arithmetic over adjacent memory.
#include "scene/compile/table_plan.h"

// One lane of the key table: a curve, or the value that it keeps.
typedef struct {
  const rr_curve *curve;
  float factor, constant;
} lane;

static uint32_t kind_of(const rr_curve *curve, uint32_t key) {
  return curve->spans ? curve->spans[key].kind : curve->span_kind;
}

// Whether each span is a polynomial in time, and whether any is other than a line.
static bool is_polynomial(const rr_curve *curve, bool *cubic) {
  uint32_t span_count = curve->spans ? curve->key_count - 1 : 1;
  for (uint32_t key = 0; key < span_count; key++) {
    uint32_t kind = kind_of(curve, key);
    if (kind != RR_SPAN_LINEAR && kind != RR_SPAN_CUBIC && kind != RR_SPAN_STEP) return false;
    *cubic |= kind != RR_SPAN_LINEAR;
  }
  return true;
}

// The curve from `time` to `end`, which lie within one of its spans, as a cubic in 0 to 1. `key` only moves forwards.
static void restrict_curve(const rr_curve *curve, uint32_t *key, double time, double end, double coefficients[4]) {
  const float *values = curve->values;
  while (*key + 1 < curve->key_count && curve->times[*key + 1] <= time) ++*key;
  uint32_t k = *key;
  coefficients[0] = values[k];
  coefficients[1] = coefficients[2] = coefficients[3] = 0;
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
  coefficients[0] += ((c3 * x + c2) * x + c1) * x;
  coefficients[1] = ((3 * c3 * x + 2 * c2) * x + c1) * w;
  coefficients[2] = (3 * c3 * x + c2) * w * w;
  coefficients[3] = c3 * w * w * w;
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
      double coefficients[4];
      restrict_curve(curve, &key, all.times[row], all.times[RR_MIN(row + 1, all.count - 1)], coefficients);
      *out = (float)(coefficients[0] * source->factor);
      if (!cubic) continue;
      out[RR_LANES] = (float)(coefficients[1] * source->factor);
      out[2 * RR_LANES] = (float)(coefficients[2] * source->factor);
      out[3 * RR_LANES] = (float)(coefficients[3] * source->factor);
    }
  }
  if (!cubic) *out = *(out - row_floats);
}

RR_NODISCARD static lane *assign_lanes(rr_compiler *compiler, rr_track_plan *plans, uint32_t count,
                                       const rr_table_plan *found) {
  lane *lanes = RR_NEW(compiler->arena, lane, (uint64_t)found->targets.count * RR_LANES);
  if (!lanes) return NULL;
  for (size_t i = 0; i < (size_t)found->targets.count * RR_LANES; i++) {
    lanes[i].constant = ((const float *)rr_rest_at(compiler, found->targets.items[i / RR_LANES]))[i % RR_LANES];
  }
  for (uint32_t i = 0; i < count; i++) {
    rr_track_plan *plan = &plans[i];
    int32_t vector = rr_table_column(found, plan);
    if (vector < 0) continue;
    lane *own = &lanes[(size_t)vector * RR_LANES + plan->play.target.offset % 16 / 4];
    const rr_curve *curve = rr_curve_of(compiler, plan);
    float factor = plan->play.target.factor;
    if (plan->role == RR_ROLE_TABLED) *own = (lane){curve, factor, 0};
    if (plan->role == RR_ROLE_CONSTANT) own->constant = rr_load_f32(curve->values) * factor;
    plan->play.shares_vector = true;
  }
  return lanes;
}

bool rr_compile_key_table(rr_compiler *compiler, rr_track_plan *plans, uint32_t count, rr_key_table *table) {
  rr_table_plan found = {0};
  bool cubic = false;
  for (uint32_t i = 0; i < count; i++) {
    bool is_cubic = false;
    if (!rr_may_table(compiler, &plans[i], RR_VALUES_FLOAT) ||
        !is_polynomial(rr_curve_of(compiler, &plans[i]), &is_cubic))
      continue;
    RR_TRY(rr_add_to_table(compiler, &plans[i], &found));
    cubic |= is_cubic && plans[i].role == RR_ROLE_TABLED;
  }
  RR_TRY(rr_allocate_table(compiler, &found, cubic ? RR_ROWS_CUBIC : RR_ROWS_LINEAR, table));
  if (!found.rows) return true;
  lane *lanes = assign_lanes(compiler, plans, count, &found);
  RR_TRY(lanes);
  for (size_t i = 0; i < (size_t)found.targets.count * RR_LANES; i++) {
    float *first = found.rows + i / RR_LANES * RR_LANES * (cubic ? 4 : 1) + i % RR_LANES;
    fill_lane(&lanes[i], found.times, cubic, first, found.row_floats);
  }
  return true;
}
