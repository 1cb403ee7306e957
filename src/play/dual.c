// Moves a node between the times of its keys as one rigid motion, by dual-quaternion linear blending.
#include "play/curve.h"
#include "play/stages.h"

static void sample_end(const rr_scene *scene, const rr_play_dual *dual, double time, rr_quat *real, rr_quat *part) {
  float values[6];
  for (uint32_t field = 0; field < 6; field++) {
    uint32_t rest = scene->rest + (rr_input_offset(scene, dual->node, field) - scene->pose.inputs);
    values[field] = dual->tracks[field] ? rr_track_value(scene, RR_AT(scene, rr_play_track, dual->tracks[field]), time)
                                        : *RR_AT(scene, float, rest);
  }
  rr_order order = RR_AT(scene, rr_node_info, scene->nodes)[dual->node].order;
  *real = rr_quat_from_euler(rr_scale(rr_vec3_load(values + 3), scene->radians_per_unit), order);
  *part = rr_dual_part(*real, rr_vec3_load(values));
}

static void enter_span(const rr_scene *scene, const rr_play_dual *dual, double time, rr_dual_span *span) {
  const double *times = RR_ITEMS(scene, double, dual->times);
  uint32_t key = rr_find_key(times, dual->times.count, time, span->cursor);
  if (span->span.from < span->span.until && span->span.until == times[key]) {
    span->real[0] = span->real[1];
    span->dual[0] = span->dual[1];
  } else {
    sample_end(scene, dual, times[key], &span->real[0], &span->dual[0]);
  }
  sample_end(scene, dual, times[key + 1], &span->real[1], &span->dual[1]);
  span->span = (rr_hold){times[key], times[key + 1]};
  span->cursor = key;
}

static rr_dual_result blend(const rr_dual_span *span, double time) {
  double u = (time - span->span.from) / (span->span.until - span->span.from);
  double far = rr_quat_dot(span->real[0], span->real[1]) < 0 ? -u : u;
  rr_quat real = rr_quat_sum(span->real[0], 1 - u, span->real[1], far);
  rr_dual_result result = {.active = true};
  rr_vec3_store(result.translation, rr_dual_translation(real, rr_quat_sum(span->dual[0], 1 - u, span->dual[1], far)));
  rr_quat_store(result.rotation, rr_quat_normalize(real));
  return result;
}

void rr_play_duals(const rr_scene *scene, rr_pose *pose, const rr_play_clip *clip, double time) {
  const rr_play_dual *dual = RR_ITEMS(scene, rr_play_dual, clip->duals);
  rr_dual_span *span = RR_IN(pose, rr_dual_span, scene->pose.dual_spans);
  for (uint32_t i = 0; i < clip->duals.count; i++, dual++, span++) {
    rr_dual_result *result = RR_IN(pose, rr_dual_result, dual->result);
    bool active = rr_node_integer(scene, pose, dual->node, RR_NODE_INTERPOLATION) == RR_INTERPOLATION_DUAL_QUATERNION;
    if (active && !(time >= span->span.from && time < span->span.until)) {
      const double *times = RR_ITEMS(scene, double, dual->times);
      active = time >= times[0] && time < times[dual->times.count - 1];
      if (active) enter_span(scene, dual, time, span);
    }
    if (active || result->active) RR_IN(pose, uint8_t, scene->pose.dirty)[dual->node / RR_LANES] = 1;
    *result = active ? blend(span, time) : (rr_dual_result){0};
  }
}
