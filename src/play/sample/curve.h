#ifndef RR_PLAY_SAMPLE_CURVE_H
#define RR_PLAY_SAMPLE_CURVE_H

#include "scene/block.h"

// The last key at or before `time`, which lies in [times[0], times[count - 1]). `hint` may be anything: the key that
// it names and the next are tried before a bisection.
RR_INLINE uint32_t rr_find_key(const double *times, uint32_t count, double time, uint32_t hint) {
  if (hint < count - 1 && times[hint] <= time) {
    if (time < times[hint + 1]) return hint;
    if (time < times[hint + 2]) return hint + 1;
  }
  uint32_t key = 0;
  for (uint32_t left = count - 1; left > 1; left -= left / 2) {
    // A product, so that no branch depends on the keys.
    key += (uint32_t)(times[key + left / 2] <= time) * (left / 2);
  }
  return key;
}

typedef struct {
  uint32_t cursor;     // A hint for the search, and then the key that was found.
  bool stepped;        // Holds each key, whatever the curve says.
  rr_interval steady;  // Afterwards, the times at which the curve surely has this same value; empty where it moves.
} rr_reading;

// Before its first key, a curve that has not begun gives its first value.
double rr_read_curve(const rr_scene *scene, const rr_keys *keys, double time, rr_reading *reading);

// For RR_VALUES_QUATERNION. It has unit length.
rr_quat rr_read_quaternion_curve(const rr_scene *scene, const rr_keys *keys, double time, rr_reading *reading);

#endif
