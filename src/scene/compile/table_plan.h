// What the two kinds of key table share: choosing the tracks, uniting their times, and keeping the size in bounds.
#ifndef RR_SCENE_COMPILE_TABLE_PLAN_H
#define RR_SCENE_COMPILE_TABLE_PLAN_H

#include "scene/compile.h"

typedef struct {
  RR_LIST(rr_times) timelines;
  RR_LIST(uint32_t) targets;  // The pose offset that each column writes to.
  RR_LIST(rr_track_plan *) tracks;
  rr_map timeline_by_offset, column_by_target;
  uint64_t key_count;
  // From rr_allocate_table() on.
  rr_times times;
  float *rows;
  size_t row_floats;
} rr_table_plan;

static inline const rr_curve *rr_curve_of(const rr_compiler *compiler, const rr_track_plan *track) {
  return &compiler->builder->curves.items[track->track->source.curve];
}

// Whether it is a transform track with values of that kind, which holds its ends and has no mode of its own.
bool rr_may_table(rr_compiler *compiler, const rr_track_plan *track, rr_value_kind kind);
// Makes the track RR_ROLE_TABLED, unless two of its keys share a time.
RR_NODISCARD bool rr_add_to_table(rr_compiler *compiler, rr_track_plan *track, rr_table_plan *plan);
// Leaves `rows` NULL, and the tracks to play by themselves, if there are none or the table would be too large.
RR_NODISCARD bool rr_allocate_table(rr_compiler *compiler, rr_table_plan *plan, rr_row_kind kind, rr_key_table *table);
// The column that writes to where the track does, or -1.
int32_t rr_table_column(const rr_table_plan *plan, const rr_track_plan *track);

#endif
