// Which properties the clips animate. Stacks and takes record it here, and each subject then says which cells of the
// scene a property stands for.
#ifndef RR_FBX_ANIMATED_H
#define RR_FBX_ANIMATED_H

#include "fbx/reader.h"

typedef struct {
  uint32_t clip;
  rr_mix_mode mode;
  rr_source weight_percent;
  bool is_muted, blends_rotations, multiplies_scales;
} rr_fbx_layer;

// One layer's value for one property.
typedef struct rr_fbx_drive rr_fbx_drive;
struct rr_fbx_drive {
  rr_fbx_drive *next;
  const rr_fbx_layer *layer;
  rr_source values[3];
  bool is_scalar;
  bool is_silent;  // Listed but not played.
};

typedef struct {
  rr_target_kind kind;
  int32_t index, slot;
} rr_fbx_target;

struct rr_fbx_animated {
  rr_fbx_object *object;
  rr_text name;
  rr_fbx_animated *next;  // Of the same object.
  rr_fbx_drive *first, *last;
  // The property whose value this one takes in every clip, or NULL.
  rr_fbx_animated *leader;
  uint8_t visit;
  rr_fbx_target target;
  uint32_t variable_count;
  rr_term variables[3];
};

// Drives come in the order of their clips, then of their layers.
RR_NODISCARD bool rr_fbx_add_drive(rr_fbx_reader *reader, rr_fbx_object *object, rr_text name,
                                   const rr_fbx_drive *drive);
RR_NODISCARD bool rr_fbx_add_clip(rr_fbx_reader *reader, rr_text name, const int64_t *start_and_stop);
// A Take's LocalTime, else its ReferenceTime.
bool rr_fbx_take_span(const rr_fbx_tree *tree, const rr_fbx_record *take, int64_t start_and_stop[2]);

// NULL when no clip touches the property.
rr_fbx_animated *rr_fbx_find_animated(rr_fbx_reader *reader, const rr_fbx_object *object, rr_text name);
// Whether some clip gives the first `count` components anything but their rest values.
bool rr_fbx_departs(const rr_fbx_animated *animated, const float *rest, uint32_t count);

// Makes the clips drive the cells of `mix`, of which the caller sets the cells, `rest`, `factor` and `order`.
RR_NODISCARD bool rr_fbx_play(rr_fbx_reader *reader, rr_fbx_animated *animated, const rr_mix *mix);

// For the formulas of one material, light or camera. A failure is recorded, and fails the import when the step ends.
typedef struct {
  rr_fbx_reader *reader;
  rr_fbx_object *object;
  rr_fbx_target target;
} rr_fbx_subject;

// A property's first `count` numbers, up to three: constants, unless some clip changes them.
void rr_fbx_terms(const rr_fbx_subject *subject, rr_text name, float fallback, uint32_t count, rr_term *terms);
rr_term rr_fbx_term(const rr_fbx_subject *subject, const char *name, float fallback);
// The first of two names that the object has or that a clip animates, else the second.
const char *rr_fbx_either(const rr_fbx_subject *subject, const char *name, const char *other);
rr_term rr_fbx_op(const rr_fbx_subject *subject, rr_op op, rr_term a, rr_term b);
// `a` where `condition` is 1, and `b` where it is 0.
rr_term rr_fbx_choose(const rr_fbx_subject *subject, rr_term condition, rr_term a, rr_term b);
// Sets a field of the subject's target.
void rr_fbx_bind(const rr_fbx_subject *subject, int field, rr_term term);

#endif
