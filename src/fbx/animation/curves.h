// From an FBX curve's keys and their attributes to the builder's spans.
#ifndef RR_FBX_CURVES_H
#define RR_FBX_CURVES_H

#include "fbx/reader.h"

enum {
  RR_FBX_KEY_CONSTANT = 0x2,
  RR_FBX_KEY_LINEAR = 0x4,
  RR_FBX_KEY_CUBIC = 0x8,
  RR_FBX_KEY_HOLDS_NEXT = 0x100,
  RR_FBX_KEY_TCB = 0x200,
  RR_FBX_KEY_USER = 0x400,
  RR_FBX_KEY_CLAMP = 0x1000,
  RR_FBX_KEY_TIME_INDEPENDENT = 0x2000,
  RR_FBX_KEY_PROGRESSIVE = 0x4000,
  RR_FBX_KEY_OUT_WEIGHT = 0x1000000,
  RR_FBX_KEY_NEXT_IN_WEIGHT = 0x2000000,
};

// Autodesk's own constant: six digits, not a third.
#define RR_FBX_DEFAULT_WEIGHT 0.333333F

// FBX's KeyAttr: it describes the span that leaves each of the next `key_count` keys.
typedef struct {
  uint32_t key_count, flags;
  float data[3];  // Slopes for a user key, biases for an automatic one, or tension, continuity and bias.
  float out_weight, next_in_weight;
} rr_fbx_key_attribute;

typedef struct {
  uint32_t count;
  const double *times;
  const float *values;
  const rr_fbx_key_attribute *attributes;  // They serve exactly `count` keys, and none is empty.
} rr_fbx_keys;

// Fills `spans`, one fewer than the keys, and gives the first key's out-slope and the last key's in-slope.
void rr_fbx_make_spans(const rr_fbx_keys *keys, rr_span *spans, float *first_slope, float *last_slope);

RR_INLINE rr_span_kind rr_fbx_span_kind(uint32_t flags) {
  if (flags & RR_FBX_KEY_CONSTANT) return flags & RR_FBX_KEY_HOLDS_NEXT ? RR_SPAN_STEP_NEXT : RR_SPAN_STEP;
  return flags & RR_FBX_KEY_CUBIC ? RR_SPAN_CUBIC : RR_SPAN_LINEAR;
}

// These two turn what the file holds into what the builder accepts, and warn if they must change anything.
RR_NODISCARD const double *rr_fbx_seconds(rr_fbx_reader *reader, const int64_t *ticks, uint32_t count, rr_text owner);
void rr_fbx_repair_values(rr_fbx_reader *reader, float *values, uint32_t count, rr_text owner);

// `record` holds the curve's extrapolation. There is at least one key.
RR_NODISCARD bool rr_fbx_add_curve(rr_fbx_reader *reader, const rr_fbx_record *record, const rr_fbx_keys *keys,
                                   int32_t *curve);

#endif
