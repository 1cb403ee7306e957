// Plays all of a clip's plain transform curves with one search, four at a time.
#include "play/curve.h"
#include "play/stages.h"

void rr_play_bank(const rr_scene *scene, rr_pose *pose, const rr_bank *bank, double time) {
  const double *times = RR_ITEMS(scene, double, bank->times);
  uint32_t last = bank->times.count - 1, row = time >= times[last] ? last : 0;
  float fraction = 0;
  if (time > times[0] && time < times[last]) {
    uint32_t hint = pose->bank_cursor;
    if (bank->keys_per_second > 0) hint = (uint32_t)(int32_t)((time - times[0]) * bank->keys_per_second - 0.01);
    row = pose->bank_cursor = rr_find_key(times, last + 1, time, hint);
    fraction = (float)((time - times[row]) / (times[row + 1] - times[row]));
  }
  const rr_f32x4 u = rr_splat(fraction);
  const uint32_t *targets = RR_ITEMS(scene, uint32_t, bank->targets);
  const size_t count = bank->targets.count;
  if (bank->cubic) {
    const rr_f32x4 *terms = RR_AT(scene, rr_f32x4, bank->rows) + row * count * 4;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++, terms += 4) {
      *RR_IN(pose, rr_f32x4, targets[i]) = ((terms[3] * u + terms[2]) * u + terms[1]) * u + terms[0];
    }
  } else {
    const rr_f32x4 *from = RR_AT(scene, rr_f32x4, bank->rows) + row * count, *to = from + count;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) *RR_IN(pose, rr_f32x4, targets[i]) = from[i] + (to[i] - from[i]) * u;
  }
}
