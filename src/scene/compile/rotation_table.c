// Lays a clip's stepped and spherical quaternion curves out frame by frame, so that four rotations turn at a time.
#include "scene/compile/table_plan.h"

static rr_quat key_rotation(const rr_curve *curve, uint32_t key) {
  return rr_quat_normalize(rr_quat_load(rr_quaternion_key(curve->values, curve->span_kind, key)));
}

static void set_lane(rr_arc4 *arc, uint32_t lane, rr_quat q, float mirror) {
  arc->rotation.x[lane] = (float)q.x * mirror;
  arc->rotation.y[lane] = (float)q.y * mirror;
  arc->rotation.z[lane] = (float)q.z;
  arc->rotation.w[lane] = (float)q.w;
}

// `arc` is the column's place in the first row. The rows are one more than the times, among which are all of the
// curve's. A span's angle is found once, however many rows other curves' times cut it into.
static void fill_lane(const rr_table_plan *plan, const rr_curve *curve, float mirror, rr_arc4 *arc, uint32_t lane) {
  const double *times = plan->times.times;
  rr_quat from = key_rotation(curve, 0);
  for (uint32_t key = 0, row = 0; key <= curve->key_count; key++) {
    // The span that ends at `key`. Before the first key and after the last it does not turn.
    bool is_last = key == curve->key_count;
    rr_quat to = is_last ? from : key_rotation(curve, key);
    // The sign that lies nearer makes the arc the shorter one.
    if (rr_quat_dot(from, to) < 0) to = rr_quat_sum(to, -1, to, 0);
    rr_quat chord = rr_quat_sum(to, 1, from, -1);
    double squared = rr_quat_dot(chord, chord), sine = sqrt(squared * (1 - squared / 4));
    bool turns = key > 0 && sine > 0 && curve->span_kind != RR_SPAN_STEP;
    double start = turns ? curve->times[key - 1] : 0;
    double speed = turns ? 2 * asin(sqrt(squared) / 2) / (curve->times[key] - start) : 0;
    // At right angles to `from`, towards `to`, and as long as the sine of the angle between them.
    rr_quat across = rr_quat_sum(chord, 1, from, squared / 2);
    for (; is_last ? row <= plan->times.count : times[row] < curve->times[key]; row++, arc += plan->targets.count) {
      double part = turns && times[row] > start ? sin(speed * (times[row] - start)) : 0;
      set_lane(arc, lane, part > 0 ? rr_quat_sum(from, sqrt(1 - part * part), across, part / sine) : from, mirror);
      arc->angle[lane] = turns                              ? (float)(speed * (times[row + 1] - times[row]))
                         : curve->span_kind == RR_SPAN_STEP ? -1
                                                            : 0;
    }
    from = to;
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
