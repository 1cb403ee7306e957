// Plays all of a clip's plain transform curves with one search, four at a time.
#include "play/lanes.h"
#include "play/sample/curve.h"
#include "play/sample/stages.h"

// Gives the row, and in `fraction` how far `time` lies towards the next.
RR_INLINE size_t find_row(const rr_scene *scene, const rr_key_table *table, double time, uint32_t *cursor,
                          float *fraction) {
  const double *times = RR_ITEMS(scene, double, table->times);
  uint32_t last = table->times.count - 1, hint = *cursor;
  *fraction = 0;
  if (!(time > times[0] && time < times[last])) return time >= times[last] ? last : 0;
  if (table->keys_per_second > 0)
    hint = (uint32_t)(int32_t)((time - times[0]) * table->keys_per_second - RR_EVEN_TIME_SLACK);
  uint32_t row = *cursor = rr_find_key(times, last + 1, time, hint);
  *fraction = (float)((time - times[row]) / (times[row + 1] - times[row]));
  return row;
}

void rr_play_rotation_table(const rr_scene *scene, rr_pose *pose, const rr_key_table *table, double time) {
  float fraction;
  const size_t row = find_row(scene, table, time, &pose->table_cursors[1], &fraction), count = table->targets.count;
  const uint32_t *targets = RR_ITEMS(scene, uint32_t, table->targets);
  const rr_arc4 *from = RR_AT(scene, rr_arc4, table->rows) + row * count, *to = from + count;
  for (size_t i = 0; i < count; i++) {
    rr_f32x4 u = (rr_f32x4)((rr_u32x4)rr_splat(fraction) & (rr_u32x4)(from[i].angle >= 0));
    rr_vec4x4 q = rr_quat4_on_arc(&scene->angles, from[i].rotation, to[i].rotation, from[i].angle, u);
    rr_f32x4 *x = RR_IN(pose, rr_f32x4, targets[i]);
    x[0] = q.x;
    x[1] = q.y;
    x[2] = q.z;
    x[RR_X_TO_W] = q.w;
  }
}

void rr_play_key_table(const rr_scene *scene, rr_pose *pose, const rr_key_table *table, double time) {
  float fraction;
  const size_t row = find_row(scene, table, time, &pose->table_cursors[0], &fraction), count = table->targets.count;
  const rr_f32x4 u = rr_splat(fraction);
  const uint32_t *targets = RR_ITEMS(scene, uint32_t, table->targets);
  if (table->kind == RR_ROWS_CUBIC) {
    const rr_f32x4 *coefficients = RR_AT(scene, rr_f32x4, table->rows) + row * count * 4;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++, coefficients += 4) {
      *RR_IN(pose, rr_f32x4, targets[i]) =
          ((coefficients[3] * u + coefficients[2]) * u + coefficients[1]) * u + coefficients[0];
    }
  } else {
    const rr_f32x4 *from = RR_AT(scene, rr_f32x4, table->rows) + row * count, *to = from + count;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) *RR_IN(pose, rr_f32x4, targets[i]) = from[i] + (to[i] - from[i]) * u;
  }
}
