// The slopes on either side of each key, which most kinds of key do not store. No number here is tuned: each is what
// Autodesk's own evaluation uses, so changing one changes the curves.
#include "fbx/animation/curves.h"

// A key among its neighbours. A side that has no key at another time has duration 0 and chord 0.
typedef struct {
  double left_duration, right_duration;
  double left_chord, right_chord;
  double in_weight, out_weight;
  bool equals_neighbour;
} surroundings;

typedef struct {
  double in, out;
} slopes;

static double sign(double x) { return x < 0 ? -1 : 1; }

// Biases are percentages, and past 500 they add a slope of their own.
static double excess(double bias) {
  double over = fabs(bias) / 100 - 5;
  return over > 0 ? 40 * over * over : 0;
}

static double limit_overshoot(double slope, const surroundings *key) {
  if (key->in_weight <= 0 || key->out_weight <= 0) return 0;
  double z = sign(slope);
  double most = RR_MIN(z * key->left_chord / key->in_weight, z * key->right_chord / key->out_weight);
  return z * RR_MIN(fabs(slope), RR_MAX(0, most));
}

static double inner_slope(const surroundings *key, uint32_t flags, double bias) {
  double left = key->left_chord, right = key->right_chord;
  double share = key->left_duration / (key->left_duration + key->right_duration);
  double slope = share * left + (1 - share) * right;
  if (!(flags & RR_FBX_KEY_TIME_INDEPENDENT)) {
    slope = (slope + (1 - share) * left + share * right) / 2;
    if (fabs(bias) > 0.01) {
      double gap = (bias > 0 ? right : left) - slope;
      slope += gap * fabs(bias) / 100 + excess(bias) * sign(fabs(gap) > 0.00001 ? gap : bias);
    }
  }
  return flags & RR_FBX_KEY_PROGRESSIVE ? limit_overshoot(slope, key) : slope;
}

static slopes automatic_slopes(const surroundings *key, uint32_t flags, double in_bias, double out_bias) {
  bool has_left = key->left_duration > 0, has_right = key->right_duration > 0;
  if ((flags & RR_FBX_KEY_CLAMP) && key->equals_neighbour) return (slopes){0, 0};
  if (fabs(in_bias - out_bias) <= 0.0001) in_bias = out_bias;
  if (has_left && has_right) return (slopes){inner_slope(key, flags, in_bias), inner_slope(key, flags, out_bias)};
  if ((flags & RR_FBX_KEY_PROGRESSIVE) || (!has_left && !has_right)) return (slopes){0, 0};
  double slope = has_left ? key->left_chord : key->right_chord, bias = has_left ? in_bias : out_bias;
  if (!(flags & RR_FBX_KEY_TIME_INDEPENDENT)) slope += sign(bias) * excess(bias);
  return (slopes){slope, slope};
}

static slopes tcb_slopes(const surroundings *key, const float data[3]) {
  double tension = data[0], continuity = data[1], bias = data[2];
  double factor = (key->left_duration > 0 && key->right_duration > 0 ? 0.5 : 1) * (1 - tension);
  double left = factor * (1 + bias) * key->left_chord, right = factor * (1 - bias) * key->right_chord;
  return (slopes){(1 - continuity) * left + (1 + continuity) * right,
                  (1 + continuity) * left + (1 - continuity) * right};
}

// `passed` is the number that each key hands to the next.
static slopes slopes_of(const surroundings *key, const rr_fbx_key_attribute *attribute, rr_span_kind kind,
                        double *passed) {
  double received = *passed;
  if (kind != RR_SPAN_CUBIC) {
    *passed = kind == RR_SPAN_LINEAR ? key->right_chord : 0;
    return (slopes){received, *passed};
  }
  *passed = attribute->flags & RR_FBX_KEY_TCB ? 0 : attribute->data[1];
  if (attribute->flags & RR_FBX_KEY_TCB) return tcb_slopes(key, attribute->data);
  if (attribute->flags & RR_FBX_KEY_USER) return (slopes){received, attribute->data[0]};
  return automatic_slopes(key, attribute->flags, -received, attribute->data[0]);
}

static float finite_or_zero(double number) { return isfinite((float)number) ? (float)number : 0; }

// Settles the kind of a cubic span once both its ends are known. A flat one is a line, which plays faster.
static void finish_cubic(rr_span *span, double rise, bool is_level) {
  span->in_rise = finite_or_zero(rise);
  if (is_level && span->out_rise == 0 && span->in_rise == 0) {
    span->kind = RR_SPAN_LINEAR;
  } else if (span->out_weight != RR_FBX_DEFAULT_WEIGHT || span->in_weight != RR_FBX_DEFAULT_WEIGHT) {
    span->kind = RR_SPAN_WEIGHTED;
  }
}

void rr_fbx_make_spans(const rr_fbx_keys *keys, rr_span *spans, float *first_slope, float *last_slope) {
  const float *values = keys->values;
  const rr_fbx_key_attribute *attribute = keys->attributes;
  surroundings key = {.in_weight = RR_FBX_DEFAULT_WEIGHT};
  double passed = 0;
  for (uint32_t i = 0, served = 0; i < keys->count; i++, served++) {
    if (served == attribute->key_count) {
      attribute++;
      served = 0;
    }
    bool is_last = i + 1 == keys->count;
    key.right_duration = is_last ? 0 : keys->times[i + 1] - keys->times[i];
    key.right_chord = key.right_duration > 0 ? ((double)values[i + 1] - values[i]) / key.right_duration : 0;
    key.equals_neighbour =
        (key.left_duration > 0 && key.left_chord == 0) || (key.right_duration > 0 && key.right_chord == 0);
    key.out_weight = attribute->out_weight;
    rr_span_kind kind = rr_fbx_span_kind(attribute->flags);
    slopes slope = slopes_of(&key, attribute, kind, &passed);

    if (i == 0) *first_slope = finite_or_zero(slope.out);
    if (i > 0 && spans[i - 1].kind == RR_SPAN_CUBIC) {
      finish_cubic(&spans[i - 1], key.in_weight * key.left_duration * slope.in, values[i - 1] == values[i]);
    }
    if (is_last) {
      *last_slope = finite_or_zero(slope.in);
    } else {
      float rise = kind == RR_SPAN_CUBIC ? finite_or_zero(key.out_weight * key.right_duration * slope.out) : 0;
      spans[i] = (rr_span){kind, rise, 0, attribute->out_weight, attribute->next_in_weight};
    }
    key.left_duration = key.right_duration;
    key.left_chord = key.right_chord;
    key.in_weight = attribute->next_in_weight;
  }
}
