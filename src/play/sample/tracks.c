// Plays tracks one at a time. Most tracks of a long recording are idle at any moment, and cost one comparison.
#include "play/sample/curve.h"
#include "play/sample/stages.h"
#include "scene/rules/operations.h"

RR_INLINE void store_bits(rr_pose *pose, const rr_target *target, uint32_t bits) {
  uint8_t *at = RR_IN(pose, uint8_t, target->offset);
  if (target->store == RR_STORE_FLAG) {
    if (*at == bits) return;
    *at = (uint8_t)bits;
  } else {
    if (rr_load_u32(at) == bits) return;
    memcpy(at, &bits, sizeof bits);
  }
  *RR_IN(pose, uint8_t, target->dirty) = 1;
}

// Adding zero turns a negated zero back into a plain one.
RR_INLINE float scaled(const rr_target *target, double value) { return (float)value * target->factor + 0.0F; }

void rr_store_value(rr_pose *pose, const rr_target *target, double value) {
  float number = scaled(target, value);
  uint32_t bits = rr_load_u32(&number);
  if (target->store == RR_STORE_INTEGER) bits = (uint32_t)rr_truncate(value);
  if (target->store == RR_STORE_FLAG) bits = rr_is_set(value);
  store_bits(pose, target, bits);
}

static RR_NOINLINE void play_quaternion(const rr_scene *scene, rr_pose *pose, const rr_play_track *track, double time,
                                        rr_reading *reading) {
  rr_quat q = rr_read_quaternion_curve(scene, RR_AT(scene, rr_keys, track->keys), time, reading);
  float *x = RR_IN(pose, float, track->target.offset);
  rr_set_lane_vec3(x, (rr_vec3){scaled(&track->target, q.x), scaled(&track->target, q.y), q.z});
  x[(size_t)RR_X_TO_W * RR_LANES] = (float)q.w;
  *RR_IN(pose, uint8_t, track->target.dirty) = 1;
}

static uint32_t rest_bits(const rr_scene *scene, const rr_target *target) {
  const uint8_t *at = rr_rest_of(scene, target->offset);
  return target->store == RR_STORE_FLAG ? *at : rr_load_u32(at);
}

// The last track on the target that has begun, or NULL; and when the next one begins.
RR_INLINE const rr_play_track *deciding_track(const rr_scene *scene, const rr_play_track *track, double time,
                                              double *until) {
  for (;;) {
    const rr_keys *keys = RR_AT(scene, rr_keys, track->keys);
    if (time >= keys->first_time || keys->before.mode != RR_OUTSIDE_REST) return track;
    *until = RR_MIN(*until, keys->first_time);
    if (!track->earlier) return NULL;
    track = RR_AT(scene, rr_play_track, track->earlier);
  }
}

static RR_NOINLINE void play_track(const rr_scene *scene, rr_pose *pose, const rr_play_track *head, double time,
                                   rr_interval *steady, uint32_t *cursor) {
  double until = INFINITY;
  const rr_play_track *track = deciding_track(scene, head, time, &until);
  rr_reading reading = {.cursor = *cursor, .steady = {-INFINITY, INFINITY}};
  if (track) {
    const rr_keys *keys = RR_AT(scene, rr_keys, track->keys);
    reading.stepped = track->interpolation && *RR_IN(pose, int32_t, track->interpolation) == RR_INTERPOLATION_NONE;
    if (keys->value_kind == RR_VALUES_QUATERNION) {
      play_quaternion(scene, pose, track, time, &reading);
    } else {
      double value = rr_read_curve(scene, keys, time, &reading);
      if (keys->value_kind == RR_VALUES_ARGB) value = ((uint32_t)(int32_t)value >> track->argb_shift & 255) / 255.0;
      rr_store_value(pose, &track->target, value);
    }
  } else {
    store_bits(pose, &head->target, rest_bits(scene, &head->target));
  }
  *cursor = reading.cursor;
  *steady = (rr_interval){head->shares_vector ? INFINITY : reading.steady.from, RR_MIN(reading.steady.until, until)};
}

void rr_play_tracks(const rr_scene *scene, rr_pose *pose, const rr_play_clip *clip, double time) {
  const rr_play_track *tracks = RR_ITEMS(scene, rr_play_track, clip->tracks);
  rr_interval *steady = RR_IN(pose, rr_interval, scene->pose.steady);
  uint32_t *cursors = RR_IN(pose, uint32_t, scene->pose.cursors);
  for (uint32_t i = 0, count = clip->tracks.count; i < count; i++) {
    if (!(time >= steady[i].from && time < steady[i].until))
      play_track(scene, pose, &tracks[i], time, &steady[i], &cursors[i]);
  }
}

void rr_play_one_track(const rr_scene *scene, rr_pose *pose, const rr_play_clip *clip, uint32_t index, double time) {
  rr_interval *steady = RR_IN(pose, rr_interval, scene->pose.steady) + index;
  if (time >= steady->from && time < steady->until) return;
  play_track(scene, pose, RR_ITEMS(scene, rr_play_track, clip->tracks) + index, time, steady,
             RR_IN(pose, uint32_t, scene->pose.cursors) + index);
}

float rr_track_value(const rr_scene *scene, const rr_play_track *track, double time) {
  double until = INFINITY;
  const rr_play_track *deciding = deciding_track(scene, track, time, &until);
  if (!deciding) {
    uint32_t bits = rest_bits(scene, &track->target);
    return rr_load_f32(&bits);
  }
  rr_reading reading = {0};
  return scaled(&deciding->target, rr_read_curve(scene, RR_AT(scene, rr_keys, deciding->keys), time, &reading));
}

void rr_begin_clip(const rr_scene *scene, rr_pose *pose, const rr_play_clip *clip) {
  const rr_play_track *constants = RR_ITEMS(scene, rr_play_track, clip->constants);
  for (uint32_t i = 0; i < clip->constants.count; i++) {
    rr_interval steady;
    uint32_t cursor = 0;
    play_track(scene, pose, &constants[i], -INFINITY, &steady, &cursor);
  }
  // An interval from 0 until 0 is empty.
  memset(RR_IN(pose, uint8_t, scene->pose.track_caches.offset), 0, scene->pose.track_caches.size);
}
