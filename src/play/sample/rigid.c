// Moves a node between the times of its keys as one rigid motion, by dual-quaternion linear blending.
#include "play/sample/curve.h"
#include "play/sample/stages.h"

static void sample_end(const rr_scene *scene, const rr_play_rigid *rigid, double time, rr_quat *real, rr_quat *part) {
  float values[6];
  for (uint32_t field = 0; field < 6; field++) {
    const float *rest = rr_rest_of(scene, rr_input_offset(scene, rigid->node, field));
    values[field] =
        rigid->tracks[field] ? rr_track_value(scene, RR_AT(scene, rr_play_track, rigid->tracks[field]), time) : *rest;
  }
  rr_order order = RR_AT(scene, rr_node_info, scene->nodes)[rigid->node].order;
  *real = rr_quat_from_euler(rr_scale(rr_vec3_load(values + 3), scene->radians_per_unit), order);
  *part = rr_dual_part(*real, rr_vec3_load(values));
}

static void enter_span(const rr_scene *scene, const rr_play_rigid *rigid, double time, rr_rigid_span *span) {
  const double *times = RR_ITEMS(scene, double, rigid->times);
  uint32_t key = rr_find_key(times, rigid->times.count, time, span->cursor);
  if (span->span.from < span->span.until && span->span.until == times[key]) {
    span->real[0] = span->real[1];
    span->dual[0] = span->dual[1];
  } else {
    sample_end(scene, rigid, times[key], &span->real[0], &span->dual[0]);
  }
  sample_end(scene, rigid, times[key + 1], &span->real[1], &span->dual[1]);
  span->span = (rr_interval){times[key], times[key + 1]};
  span->cursor = key;
}

static rr_rigid_result blend(const rr_rigid_span *span, double time) {
  double u = (time - span->span.from) / (span->span.until - span->span.from);
  double far = rr_quat_dot(span->real[0], span->real[1]) < 0 ? -u : u;
  rr_quat real = rr_quat_sum(span->real[0], 1 - u, span->real[1], far);
  rr_rigid_result result = {.active = true};
  rr_vec3_store(result.translation, rr_dual_translation(real, rr_quat_sum(span->dual[0], 1 - u, span->dual[1], far)));
  rr_quat_store(result.rotation, rr_quat_normalize(real));
  return result;
}

void rr_play_one_rigid_motion(const rr_scene *scene, rr_pose *pose, const rr_play_clip *clip, uint32_t index,
                              double time) {
  const rr_play_rigid *rigid = RR_ITEMS(scene, rr_play_rigid, clip->rigids) + index;
  rr_rigid_span *span = RR_IN(pose, rr_rigid_span, scene->pose.rigid_spans) + index;
  rr_rigid_result *result = RR_IN(pose, rr_rigid_result, rigid->result);
  bool active = rr_node_integer(scene, pose, rigid->node, RR_NODE_INTERPOLATION) == RR_INTERPOLATION_DUAL_QUATERNION;
  if (active && !(time >= span->span.from && time < span->span.until)) {
    const double *times = RR_ITEMS(scene, double, rigid->times);
    active = time >= times[0] && time < times[rigid->times.count - 1];
    if (active) enter_span(scene, rigid, time, span);
  }
  if (active || result->active) RR_IN(pose, uint8_t, scene->pose.dirty)[rigid->node / RR_LANES] = 1;
  *result = active ? blend(span, time) : (rr_rigid_result){0};
}

void rr_play_rigid_motions(const rr_scene *scene, rr_pose *pose, const rr_play_clip *clip, double time) {
  for (uint32_t i = 0; i < clip->rigids.count; i++) rr_play_one_rigid_motion(scene, pose, clip, i, time);
}
