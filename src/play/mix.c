// Blends the animation layers that drive one property.
#include "play/curve.h"
#include "play/stages.h"

static double read(const rr_scene *scene, uint32_t keys, double time) {
  rr_reading reading = {0};
  return rr_read_curve(scene, RR_AT(scene, rr_keys, keys), time, &reading);
}

static double signed_power(double base, double exponent) {
  return exponent == 0 ? 1 : copysign(rr_power(fabs(base), exponent), base);
}

static rr_quat from_degrees(const double angles[3], rr_order order) {
  return rr_quat_from_euler(rr_scale((rr_vec3){angles[0], angles[1], angles[2]}, RR_RADIANS_PER_DEGREE), order);
}

// The result goes back to angles, since a later layer may add to them.
static void mix_rotations(double mixed[3], const double layer[3], double weight, rr_mix_mode mode, rr_order order) {
  rr_quat a = from_degrees(mixed, order), b = from_degrees(layer, order);
  rr_quat q = mode == RR_MIX_ADD ? rr_quat_multiply(a, rr_quat_slerp(RR_QUAT_IDENTITY, b, weight))
                                 : rr_quat_slerp(a, b, weight);
  rr_vec3 angles = rr_scale(rr_quat_to_euler(q, order), 1 / RR_RADIANS_PER_DEGREE);
  mixed[0] = angles.x;
  mixed[1] = angles.y;
  mixed[2] = angles.z;
}

static double mix_numbers(double a, double b, double weight, const rr_play_layer *layer) {
  if (layer->mode == RR_MIX_REPLACE) return b;
  double kept = layer->mode == RR_MIX_ADD ? 1 : 1 - weight;
  return layer->kind == RR_MIX_SCALES ? signed_power(a, kept) * signed_power(b, weight) : a * kept + b * weight;
}

static void play_mix(const rr_scene *scene, rr_pose *pose, const rr_play_mix *mix, double time) {
  double mixed[3] = {mix->rest[0], mix->rest[1], mix->rest[2]};
  const rr_play_layer *layer = RR_ITEMS(scene, rr_play_layer, mix->layers);
  for (uint32_t i = 0; i < mix->layers.count; i++, layer++) {
    double values[3] = {0, 0, 0}, weight = read(scene, layer->weight_percent, time) / 100;
    weight = weight > 0.99999 ? 1 : RR_MAX(weight, 0);
    for (uint32_t k = 0; k < mix->target_count; k++) values[k] = read(scene, layer->values[k], time);
    if (layer->kind == RR_MIX_ROTATIONS && layer->mode != RR_MIX_REPLACE) {
      mix_rotations(mixed, values, weight, layer->mode, rr_order_of(read(scene, mix->order, time)));
    } else {
      for (int k = 0; k < 3; k++) mixed[k] = mix_numbers(mixed[k], values[k], weight, layer);
    }
  }
  for (uint32_t k = 0; k < 3 && k < mix->target_count; k++) rr_store_value(pose, &mix->targets[k], mixed[k]);
}

void rr_play_mixes(const rr_scene *scene, rr_pose *pose, const rr_play_clip *clip, double time) {
  for (uint32_t i = 0; i < clip->mixes.count; i++)
    play_mix(scene, pose, RR_ITEMS(scene, rr_play_mix, clip->mixes) + i, time);
}
