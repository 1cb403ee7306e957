// Lays a clip's stepped and spherical quaternion curves out frame by frame, so that four rotations turn at a time.
#include "scene/compile/table_plan.h"

static rr_quat key_rotation(const rr_curve *curve, uint32_t key) {
  return rr_quat_normalize(rr_quat_load(rr_quaternion_key(curve->values, curve->span_kind, key)));
}

// `key` only moves forwards.
static rr_quat rotation_at(const rr_curve *curve, uint32_t *key, double time) {
  while (*key + 1 < curve->key_count && curve->times[*key + 1] <= time) ++*key;
  uint32_t k = *key;
  if (time <= curve->times[k] || k + 1 == curve->key_count || curve->span_kind == RR_SPAN_STEP)
    return key_rotation(curve, k);
  double fraction = (time - curve->times[k]) / (curve->times[k + 1] - curve->times[k]);
  return rr_quat_slerp(key_rotation(curve, k), key_rotation(curve, k + 1), fraction);
}

static void set_lane(rr_arc4 *arc, uint32_t lane, rr_quat q, float mirror) {
  arc->rotation.x[lane] = (float)q.x * mirror;
  arc->rotation.y[lane] = (float)q.y * mirror;
  arc->rotation.z[lane] = (float)q.z;
  arc->rotation.w[lane] = (float)q.w;
}

// `arc` is the column's place in the first row. The rows are one more than the times.
static void fill_lane(const rr_table_plan *plan, const rr_curve *curve, float mirror, rr_arc4 *arc, uint32_t lane) {
  uint32_t key = 0;
  rr_quat q = rotation_at(curve, &key, plan->times.times[0]);
  for (uint32_t row = 0; row <= plan->times.count; row++, arc += plan->targets.count) {
    set_lane(arc, lane, q, mirror);
    rr_quat next = row + 1 < plan->times.count ? rotation_at(curve, &key, plan->times.times[row + 1]) : q;
    // The sign that lies nearer makes the arc the shorter one.
    if (rr_quat_dot(q, next) < 0) next = rr_quat_sum(next, -1, next, 0);
    rr_quat chord = rr_quat_sum(next, 1, q, -1);
    arc->angle[lane] = curve->span_kind == RR_SPAN_STEP ? -1 : (float)(2 * asin(sqrt(rr_quat_dot(chord, chord)) / 2));
    q = next;
  }
}

// The table writes whole vectors, so a lane without a curve of its own repeats the rotation that it keeps.
static void keep_lane(const rr_table_plan *plan, rr_quat q, float mirror, rr_arc4 *arc, uint32_t lane) {
  for (uint32_t row = 0; row <= plan->times.count; row++, arc += plan->targets.count) {
    set_lane(arc, lane, q, mirror);
    arc->angle[lane] = -1;
  }
}

bool rr_compile_rotation_table(rr_compiler *compiler, rr_track_plan *plans, uint32_t count, rr_key_table *table) {
  rr_table_plan plan = {0};
  for (uint32_t i = 0; i < count; i++) {
    if (rr_curve_of(compiler, &plans[i])->span_kind == RR_SPAN_CUBIC) continue;
    if (rr_may_table(compiler, &plans[i], RR_VALUES_QUATERNION)) RR_TRY(rr_add_to_table(compiler, &plans[i], &plan));
  }
  RR_TRY(rr_allocate_table(compiler, &plan, RR_ROWS_ARCS, table));
  if (!plan.rows) return true;
  rr_arc4 *first_row = (rr_arc4 *)plan.rows;
  for (uint32_t column = 0; column < plan.targets.count; column++) {
    const float *rest = rr_rest_at(compiler, plan.targets.items[column]);
    for (uint32_t lane = 0; lane < RR_LANES; lane++)
      keep_lane(&plan, rr_load_input_quaternion(rest + lane), 1, first_row + column, lane);
  }
  for (uint32_t i = 0; i < count; i++) {
    int32_t column = rr_table_column(&plan, &plans[i]);
    if (column < 0) continue;
    const rr_curve *curve = rr_curve_of(compiler, &plans[i]);
    const rr_target *target = &plans[i].play.target;
    uint32_t lane = target->offset % sizeof(rr_f32x4) / sizeof(float);
    if (plans[i].role == RR_ROLE_TABLED) fill_lane(&plan, curve, target->factor, first_row + column, lane);
    if (plans[i].role == RR_ROLE_CONSTANT)
      keep_lane(&plan, key_rotation(curve, 0), target->factor, first_row + column, lane);
    plans[i].play.shares_vector = true;
  }
  return true;
}
