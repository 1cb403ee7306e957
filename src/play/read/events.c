#include "play/read/events.h"

#include "play/sample/curve.h"
#include "scene/rules/operations.h"

static const struct {
  uint32_t field;
  const char *name;
} switches[] = {{RR_NODE_PARENT, "parent"},      {RR_NODE_MESH, "mesh"},       {RR_NODE_LAYER, "layer"},
                {RR_NODE_USER_DATA, "userData"}, {RR_NODE_VISIBLE, "visible"}, {RR_NODE_DELETED, "deleted"}};

static const char *find_switch(const rr_scene *scene, const rr_target *target, rr_switch_reading *reading) {
  for (size_t i = 0; i < sizeof switches / sizeof *switches; i++) {
    bool is_flag = switches[i].field >= RR_NODE_VISIBLE;
    uint32_t column = is_flag ? rr_flag_column(scene, switches[i].field) : rr_integer_column(scene, switches[i].field);
    uint32_t node = (target->offset - column) / (is_flag ? 1 : (uint32_t)sizeof(int32_t));
    if (target->offset < column || node >= scene->node_count) continue;
    reading->node = node;
    return switches[i].name;
  }
  return NULL;
}

static void read_track(const rr_scene *scene, const rr_play_track *track, double time, rr_switch_reading *reading) {
  const rr_target *target = &track->target;
  bool is_flag = target->store == RR_STORE_FLAG;
  reading->until = INFINITY;
  // Of several tracks on one switch, the last that has begun decides.
  for (; track; track = track->earlier ? RR_AT(scene, rr_play_track, track->earlier) : NULL) {
    const rr_keys *keys = RR_AT(scene, rr_keys, track->keys);
    if (time < keys->first_time && keys->before.mode == RR_OUTSIDE_REST) {
      reading->until = RR_MIN(reading->until, keys->first_time);
      continue;
    }
    rr_reading curve = {0};
    double value = rr_read_curve(scene, keys, time, &curve);
    reading->value = is_flag ? rr_is_set(value) : rr_truncate(value);
    reading->until = curve.steady.until > time ? RR_MIN(reading->until, curve.steady.until) : NAN;
    return;
  }
  const uint8_t *rest = rr_rest_of(scene, target->offset);
  reading->value = is_flag ? *rest : (int32_t)rr_load_u32(rest);
}

uint32_t rr_driver_count(const rr_scene *scene, uint32_t clip) {
  const rr_play_clip *play = rr_clip_at(scene, clip);
  return play->constants.count + play->tracks.count + play->stacks.count;
}

const char *rr_read_switch(const rr_scene *scene, uint32_t clip, uint32_t driver, double time,
                           rr_switch_reading *reading) {
  const rr_play_clip *play = rr_clip_at(scene, clip);
  uint32_t track_count = play->constants.count + play->tracks.count;
  if (driver >= track_count) {
    reading->until = NAN;
    return find_switch(scene, RR_ITEMS(scene, rr_play_stack, play->stacks)[driver - track_count].targets, reading);
  }
  const rr_play_track *track = driver < play->constants.count
                                   ? RR_ITEMS(scene, rr_play_track, play->constants) + driver
                                   : RR_ITEMS(scene, rr_play_track, play->tracks) + (driver - play->constants.count);
  const char *name = find_switch(scene, &track->target, reading);
  if (name) read_track(scene, track, RR_MAX(time, play->earliest), reading);
  return name;
}

int32_t rr_declared_parent(const rr_scene *scene, uint32_t node) {
  return ((const int32_t *)rr_rest_of(scene, rr_integer_column(scene, RR_NODE_PARENT)))[node];
}
