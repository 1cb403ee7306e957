// Blends the animation layers that drive one property.
#include "play/sample/curve.h"
#include "play/sample/stages.h"

static double read(const rr_scene *scene, uint32_t keys, double time) {
  rr_reading reading = {0};
  return rr_read_curve(scene, RR_AT(scene, rr_keys, keys), time, &reading);
}

static double signed_power(double base, double exponent) {
  return exponent == 0 ? 1 : copysign(pow(fabs(base), exponent), base);
}

static rr_quat from_degrees(const double angles[3], rr_order order) {
  return rr_quat_from_euler(rr_scale((rr_vec3){angles[0], angles[1], angles[2]}, RR_RADIANS_PER_DEGREE), order);
}

// The result goes back to angles, since a later layer may add to them.
static void apply_to_rotation(double result[3], const double layer[3], double weight, rr_layer_mode mode,
                              rr_order order) {
  rr_quat a = from_degrees(result, order), b = from_degrees(layer, order);
  rr_quat q = mode == RR_LAYER_ADD ? rr_quat_multiply(a, rr_quat_slerp(RR_QUAT_IDENTITY, b, weight))
                                   : rr_quat_slerp(a, b, weight);
  rr_vec3 angles = rr_scale(rr_quat_to_euler(q, order), 1 / RR_RADIANS_PER_DEGREE);
  result[0] = angles.x;
  result[1] = angles.y;
  result[2] = angles.z;
}

static double apply_to_number(double a, double b, double weight, const rr_play_layer *layer) {
  if (layer->mode == RR_LAYER_REPLACE) return b;
  double kept = layer->mode == RR_LAYER_ADD ? 1 : 1 - weight;
  return layer->kind == RR_LAYER_SCALES ? signed_power(a, kept) * signed_power(b, weight) : a * kept + b * weight;
}

static void play_stack(const rr_scene *scene, rr_pose *pose, const rr_play_stack *stack, double time) {
  double result[3] = {stack->rest[0], stack->rest[1], stack->rest[2]};
  const rr_play_layer *layer = RR_ITEMS(scene, rr_play_layer, stack->layers);
  for (uint32_t i = 0; i < stack->layers.count; i++, layer++) {
    double values[3] = {0, 0, 0}, weight = read(scene, layer->weight_percent, time) / 100;
    weight = weight > 0.99999 ? 1 : RR_MAX(weight, 0);
    for (uint32_t k = 0; k < stack->target_count; k++) values[k] = read(scene, layer->values[k], time);
    if (layer->kind == RR_LAYER_ROTATIONS && layer->mode != RR_LAYER_REPLACE) {
      apply_to_rotation(result, values, weight, layer->mode, rr_order_of(read(scene, stack->order, time)));
    } else {
      for (int k = 0; k < 3; k++) result[k] = apply_to_number(result[k], values[k], weight, layer);
    }
  }
  for (uint32_t k = 0; k < 3 && k < stack->target_count; k++) rr_store_value(pose, &stack->targets[k], result[k]);
}

void rr_play_layer_stacks(const rr_scene *scene, rr_pose *pose, const rr_play_clip *clip, double time) {
  for (uint32_t i = 0; i < clip->stacks.count; i++)
    play_stack(scene, pose, RR_ITEMS(scene, rr_play_stack, clip->stacks) + i, time);
}
