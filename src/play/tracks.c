// Plays tracks one at a time. Most tracks of a long recording are idle at any moment, and cost one comparison.
#include "play/curve.h"
#include "play/stages.h"
#include "scene/rules.h"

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

static uint32_t rest_bits(const rr_scene *scene, const rr_target *target) {
  const uint8_t *at = RR_AT(scene, uint8_t, scene->rest + (target->offset - scene->pose.inputs));
  return target->store == RR_STORE_FLAG ? *at : rr_load_u32(at);
}

// The last track on the cell that has begun, or NULL; and when the next one begins.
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
                                   rr_hold *hold, uint32_t *cursor) {
  double until = INFINITY;
  const rr_play_track *track = deciding_track(scene, head, time, &until);
  rr_reading reading = {.cursor = *cursor, .hold = {-INFINITY, INFINITY}};
  if (track) {
    const rr_keys *keys = RR_AT(scene, rr_keys, track->keys);
    reading.stepped = track->interpolation && *RR_IN(pose, int32_t, track->interpolation) == RR_INTERPOLATION_NONE;
    double value = rr_read_curve(scene, keys, time, &reading);
    if (keys->value_kind == RR_VALUES_ARGB) value = ((uint32_t)(int32_t)value >> track->argb_shift & 255) / 255.0;
    rr_store_value(pose, &track->target, value);
  } else {
    store_bits(pose, &head->target, rest_bits(scene, &head->target));
  }
  *cursor = reading.cursor;
  *hold = (rr_hold){head->shares_vector ? INFINITY : reading.hold.from, RR_MIN(reading.hold.until, until)};
}

void rr_play_tracks(const rr_scene *scene, rr_pose *pose, const rr_play_clip *clip, double time) {
  const rr_play_track *tracks = RR_ITEMS(scene, rr_play_track, clip->tracks);
  rr_hold *holds = RR_IN(pose, rr_hold, scene->pose.holds);
  uint32_t *cursors = RR_IN(pose, uint32_t, scene->pose.cursors);
  for (uint32_t i = 0, count = clip->tracks.count; i < count; i++) {
    if (!(time >= holds[i].from && time < holds[i].until))
      play_track(scene, pose, &tracks[i], time, &holds[i], &cursors[i]);
  }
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
    rr_hold hold;
    uint32_t cursor = 0;
    play_track(scene, pose, &constants[i], -INFINITY, &hold, &cursor);
  }
  // A hold from 0 until 0 is empty.
  memset(RR_IN(pose, uint8_t, scene->pose.holds), 0, scene->pose.size - scene->pose.holds);
}

void rr_play_formulas(const rr_scene *scene, rr_pose *pose) {
  float *variables = RR_IN(pose, float, scene->pose.variables);
  const rr_formula *formulas = RR_ITEMS(scene, rr_formula, scene->formulas);
  for (uint32_t i = 0; i < scene->formulas.count; i++) {
    variables[formulas[i].result] =
        (float)rr_apply_op(formulas[i].op, variables[formulas[i].a], variables[formulas[i].b]);
  }
  const rr_play_binding *bindings = RR_ITEMS(scene, rr_play_binding, scene->bindings);
  for (uint32_t i = 0; i < scene->bindings.count; i++)
    rr_store_value(pose, &bindings[i].target, variables[bindings[i].variable]);
}
