#include "scene/compile/table_plan.h"

// A table may hold this many times as many keys as its curves, and more while the scene's allowance lasts. Four is what
// a curve that is alone in its vector needs, and the rest leaves room for curves whose times differ a little.
enum { MOST_GROWTH = 6 };
// Tracks can share a curve, and a table copies it for each. Past this many keys beyond the file's own, they play it
// where it lies, so that a small file cannot ask for much work.
enum { MOST_REPEATED_KEYS = 1 << 20 };

static bool is_transform(const rr_track_plan *track) {
  return track->track->parameter.kind == RR_PARAMETER_NODE && track->track->parameter.field < RR_NODE_TRANSFORM_COUNT;
}

static uint32_t vector_of(const rr_track_plan *track) { return track->play.target.offset & ~(uint32_t)15; }

int32_t rr_table_column(const rr_table_plan *plan, const rr_track_plan *track) {
  return is_transform(track) ? rr_map_get(&plan->column_by_target, vector_of(track)) : -1;
}

bool rr_may_table(rr_compiler *compiler, const rr_track_plan *track, rr_value_kind kind) {
  const rr_curve *curve = rr_curve_of(compiler, track);
  if (track->role != RR_ROLE_PLAYED || curve->value_kind != kind) return false;
  if (!is_transform(track) || track->play.interpolation) return false;
  if (compiler->plans[compiler->scene_nodes[track->track->parameter.index]].rigid) return false;
  if (curve->before.mode != RR_OUTSIDE_HOLD || curve->after.mode != RR_OUTSIDE_HOLD) return false;
  compiler->tabled_keys += curve->key_count;
  return compiler->tabled_keys <= compiler->builder->limits.spent[RR_LIMIT_KEYS] + MOST_REPEATED_KEYS;
}

static bool ascends_strictly(const rr_curve *curve) {
  for (uint32_t key = 1; key < curve->key_count; key++) {
    if (curve->times[key] == curve->times[key - 1]) return false;
  }
  return true;
}

bool rr_add_to_table(rr_compiler *compiler, rr_track_plan *track, rr_table_plan *plan) {
  const rr_curve *curve = rr_curve_of(compiler, track);
  uint64_t timeline_key = (uint64_t)compiler->keys[track->track->source.curve].times << 32 | curve->key_count;
  int32_t *usable = rr_map_slot(compiler->arena, &plan->timeline_by_offset, timeline_key);
  RR_TRY(usable);
  if (*usable < 0) {
    *usable = ascends_strictly(curve);
    rr_times *times = RR_APPEND(compiler->arena, &plan->timelines, *usable);
    RR_TRY(times);
    if (*usable) *times = (rr_times){curve->times, curve->key_count};
  }
  if (!*usable) return true;
  int32_t *column = rr_map_slot(compiler->arena, &plan->column_by_target, vector_of(track));
  rr_track_plan **listed = RR_PUSH(compiler->arena, &plan->tracks);
  RR_TRY(column && listed);
  if (*column < 0) {
    *column = (int32_t)plan->targets.count;
    uint32_t *target = RR_PUSH(compiler->arena, &plan->targets);
    RR_TRY(target);
    *target = vector_of(track);
  }
  *listed = track;
  plan->key_count += curve->key_count;
  track->role = RR_ROLE_TABLED;
  return true;
}

// Baked clips have even times, and then a multiplication finds the row or the one before.
static double even_rate(rr_times all) {
  double rate = (all.count - 1) / (all.times[all.count - 1] - all.times[0]);
  for (uint32_t i = 0; i < all.count; i++) {
    if (!(fabs((all.times[i] - all.times[0]) * rate - i) < RR_EVEN_TIME_SLACK)) return 0;
  }
  return rate;
}

bool rr_allocate_table(rr_compiler *compiler, rr_table_plan *plan, rr_row_kind kind, rr_key_table *table) {
  static const uint8_t vectors_per_column[] = {
      [RR_ROWS_LINEAR] = 1, [RR_ROWS_CUBIC] = 4, [RR_ROWS_ARCS] = sizeof(rr_arc4) / sizeof(rr_f32x4)};
  if (plan->timelines.count == 0) return true;
  RR_TRY(rr_unite_times(compiler->arena, plan->timelines.items, plan->timelines.count, &plan->times));
  uint64_t row_floats = (uint64_t)plan->targets.count * RR_LANES * vectors_per_column[kind];
  uint64_t floats = row_floats * (plan->times.count + (kind != RR_ROWS_CUBIC));
  uint64_t share = plan->key_count * MOST_GROWTH * vectors_per_column[kind];
  if (floats > share + compiler->table_allowance) {
    for (uint32_t i = 0; i < plan->tracks.count; i++) plan->tracks.items[i]->role = RR_ROLE_PLAYED;
    return true;
  }
  if (floats > share) compiler->table_allowance -= floats - share;

  RR_TRY(plan->rows = RR_BLOCK_NEW(compiler, float, floats, &table->rows));
  plan->row_floats = (size_t)row_floats;
  table->kind = kind;
  table->keys_per_second = plan->times.count > 1 ? even_rate(plan->times) : 0;
  table->times.count = plan->times.count;
  table->targets.count = plan->targets.count;
  return rr_block_borrow(compiler, plan->times.times, plan->times.count, sizeof(double), &table->times.offset) &&
         RR_BLOCK_LIST(compiler, plan->targets, &table->targets.offset);
}
