// How a reader describes animation: curves, the parameters of the scene that they drive, and formulas between
// parameters. Values are the file's own numbers. The builder changes the space of node transforms.
#ifndef RR_SCENE_ANIMATION_H
#define RR_SCENE_ANIMATION_H

#include "base/base.h"

typedef struct rr_builder rr_builder;

// What a curve does from one key to the next. At a key's own time it always has the last value given for that time.
typedef enum {
  RR_SPAN_STEP,
  RR_SPAN_STEP_NEXT,  // Holds the next key's value.
  RR_SPAN_LINEAR,
  RR_SPAN_SHORTEST,  // Linear between angles in radians, the short way round.
  RR_SPAN_CUBIC,     // A Bezier curve in value over even time.
  RR_SPAN_WEIGHTED,  // A Bezier curve in both value and time.
} rr_span_kind;

typedef struct {
  uint32_t kind;
  // The inner control values are (this key + out_rise) and (the next key - in_rise).
  float out_rise, in_rise;
  // The inner control times, as fractions of the span from either end.
  float out_weight, in_weight;
} rr_span;

typedef enum {
  RR_OUTSIDE_HOLD,
  RR_OUTSIDE_REST,  // Before the first key only: the track has not begun.
  RR_OUTSIDE_SLOPE,
  RR_OUTSIDE_REPEAT,
  RR_OUTSIDE_MIRROR,
  RR_OUTSIDE_ACCUMULATE,
} rr_outside_mode;

typedef struct {
  uint32_t mode;
  int32_t repetitions;  // Negative is endless.
  float slope;          // Per second.
} rr_outside;

typedef enum {
  RR_VALUES_FLOAT,
  RR_VALUES_INTEGER,
  RR_VALUES_NODE,    // Integers that are positions in builder->nodes, or -1.
  RR_VALUES_STRING,  // Integers that are string ids.
  RR_VALUES_ARGB,    // A track takes one byte of it, over 255.
  RR_VALUES_NONE,    // Only listed, never played.
  // x, y, z and w for each key, driven onto RR_NODE_ROTATION by one track. The curve has no `spans`, and holds its
  // ends. Its `span_kind` is STEP, LINEAR (at an even rate along the shorter arc) or CUBIC, which is glTF's cubic
  // spline: each key is then an in tangent, the value and an out tangent.
  RR_VALUES_QUATERNION,
} rr_value_kind;  // Shared with JS.

// Its arrays are borrowed until the builder has finished, and a reader may still correct the values until then.
// Curves that share one `times` pointer share it in the scene too.
typedef struct {
  uint32_t key_count;    // At least 1, if the curve is to be played.
  const double *times;   // The file's time in seconds: finite and never decreasing.
  const void *values;    // 32 bits each, unless they are quaternions.
  const rr_span *spans;  // key_count - 1 of them, or NULL when all are of `span_kind`, which is then not a Bezier kind.
  uint8_t span_kind;     // Only floats can do other than step.
  uint8_t value_kind;
  rr_outside before, after;
} rr_curve;

static inline size_t rr_floats_per_quaternion_key(uint32_t span_kind) { return span_kind == RR_SPAN_CUBIC ? 12 : 4; }

// The value of a key. In a cubic curve its tangents lie four floats before and after it.
static inline const float *rr_quaternion_key(const void *values, uint32_t span_kind, uint32_t key) {
  return (const float *)values + key * rr_floats_per_quaternion_key(span_kind) + (span_kind == RR_SPAN_CUBIC ? 4 : 0);
}

typedef enum {
  RR_PARAMETER_NODE,         // `field` is an RR_NODE_ constant.
  RR_PARAMETER_MATERIAL,     // RR_MATERIAL_, for every node that uses the material.
  RR_PARAMETER_SLOT,         // RR_MATERIAL_, for material slot `part` of node `index` alone.
  RR_PARAMETER_MORPH,        // The weight of morph `part` of mesh `index`.
  RR_PARAMETER_LIGHT,        // RR_LIGHT_
  RR_PARAMETER_CAMERA,       // RR_CAMERA_
  RR_PARAMETER_BUTTON,       // RR_BUTTON_
  RR_PARAMETER_ENVIRONMENT,  // RR_ENVIRONMENT_
  RR_PARAMETER_VARIABLE,     // An input of formulas.
} rr_parameter_kind;

// One number of the scene's state. `index` is a position in the builder's list of that kind, valid by the time the
// builder finishes.
typedef struct {
  uint8_t kind, field;
  uint32_t index, part;
} rr_parameter;

// A curve, or a constant when `curve` is -1.
typedef struct {
  int32_t curve;
  float constant;
} rr_source;

// The parameter takes source * factor. Of several tracks on one parameter, the last added that has begun decides.
typedef struct {
  uint32_t clip;
  rr_parameter parameter;
  rr_source source;
  float factor;
  uint8_t argb_shift;  // For RR_VALUES_ARGB: 24 alpha, 16 red, 8 green, 0 blue.
} rr_track;

typedef enum { RR_LAYER_ADD, RR_LAYER_REPLACE, RR_LAYER_BLEND } rr_layer_mode;
typedef enum { RR_LAYER_NUMBERS, RR_LAYER_SCALES, RR_LAYER_ROTATIONS } rr_layer_kind;

typedef struct {
  rr_source values[3];
  rr_source weight_percent;
  uint8_t mode, kind;
} rr_stacked_layer;

// A property that several animation layers drive. It starts from `rest` and takes each layer in turn. The parameters
// take the result * factor, and no track of the clip may drive them too.
typedef struct {
  uint32_t clip;
  uint32_t parameter_count;  // 1 to 3.
  rr_parameter parameters[3];
  float rest[3];
  float factor;
  rr_source order;  // The rr_order of the degrees that RR_LAYER_ROTATIONS layers blend.
  uint32_t layer_count;
  const rr_stacked_layer *layers;  // Borrowed.
} rr_layer_stack;

typedef enum {
  RR_TARGET_NODE,
  RR_TARGET_MATERIAL,
  RR_TARGET_MESH,
  RR_TARGET_LIGHT,
  RR_TARGET_CAMERA,
  RR_TARGET_BUTTON,
  RR_TARGET_SCENE,
  RR_TARGET_UNKNOWN,
} rr_target_kind;  // Shared with JS.

// One entry of clip.tracks. Playing and listing are apart, since one track of a file can drive several parameters or
// none. Listed curves count towards the clip's key range.
typedef struct {
  uint32_t clip, curve;
  uint32_t target_kind;
  int32_t index, slot;
  int32_t channel, property, xml;  // String ids, or -1.
} rr_listing;

typedef struct {
  rr_text name;
  int64_t id;  // The file's own identifier, or 0.
  // In the file's time. When `declared` is false the span of the keys is taken instead.
  double start, duration;
  bool declared;
  // The clip runs from 0 to its last key, and earlier times count as 0.
  bool is_recording;
} rr_clip;

// A number in a formula: a constant, or one that clips change. `rest` is its value outside any clip.
typedef struct {
  int32_t variable;  // A parameter's index, or -1 for a constant.
  float rest;
} rr_operand;

typedef enum {
  RR_OP_ADD,
  RR_OP_SUBTRACT,
  RR_OP_MULTIPLY,
  RR_OP_DIVIDE,  // 0 when b is 0.
  RR_OP_MIN,
  RR_OP_MAX,
  RR_OP_LESS,  // 1 when a < b, else 0.
  // These ignore b.
  RR_OP_SQRT,  // 0 when a is negative.
  RR_OP_TAN,
  RR_OP_ATAN,
  RR_OP_TRUNCATE,
  RR_OP_TO_SRGB,  // Encodes linear light, and goes on past 1.
  RR_OP_FLAG,     // 1 from a magnitude of 1 - 1e-5, else 0.
} rr_op;

// The curve's position in builder->curves, or -1 on failure. The reader spends RR_LIMIT_KEYS, before it takes memory.
RR_NODISCARD int32_t rr_builder_add_curve(rr_builder *builder, const rr_curve *curve);

// Formulas fold constants, so a reader writes each once and it costs nothing unless a clip animates an input.
// Running out of memory is recorded in the builder's error, and fails the import when the step ends.
static inline rr_operand rr_constant(double value) { return (rr_operand){-1, (float)value}; }
rr_operand rr_builder_variable(rr_builder *builder, float rest);
rr_operand rr_builder_op(rr_builder *builder, rr_op op, rr_operand a, rr_operand b);
// Makes a field of an existing material, light or camera follow the value, at rest and in every clip.
void rr_builder_follow(rr_builder *builder, rr_parameter parameter, rr_operand value);

#endif
