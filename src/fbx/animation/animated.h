// Which properties the clips animate. Stacks and takes record it here, and the code for each kind of object
// then says which parameters of the scene a property stands for.
#ifndef RR_FBX_ANIMATED_H
#define RR_FBX_ANIMATED_H

#include "fbx/reader.h"

typedef struct {
  uint32_t clip;
  rr_layer_mode mode;
  rr_source weight_percent;
  bool is_muted, blends_rotations, multiplies_scales;
} rr_fbx_animation_layer;

// One layer's value for one property: an AnimationCurveNode, or a Channel of a take.
typedef struct rr_fbx_curve_node rr_fbx_curve_node;
struct rr_fbx_curve_node {
  rr_fbx_curve_node *next;
  const rr_fbx_animation_layer *layer;
  rr_source values[3];
  bool is_scalar;
  bool is_ignored;  // Listed but not played.
};

typedef struct {
  rr_target_kind kind;
  int32_t index, slot;
} rr_fbx_target;

struct rr_fbx_animated {
  rr_fbx_object *object;
  rr_text name;
  rr_fbx_animated *next;  // Of the same object.
  rr_fbx_curve_node *first, *last;
  // The connected property whose value this one takes in every clip, or NULL.
  rr_fbx_animated *driver;
  uint8_t visit;
  rr_fbx_target target;
  uint32_t variable_count;
  rr_operand variables[3];
};

// Curve nodes come in the order of their clips, then of their layers.
RR_NODISCARD bool rr_fbx_add_curve_node(rr_fbx_reader *reader, rr_fbx_object *object, rr_text name,
                                        const rr_fbx_curve_node *curve_node);
RR_NODISCARD bool rr_fbx_add_clip(rr_fbx_reader *reader, rr_text name, int64_t id, const int64_t *start_and_stop);
// A Take's LocalTime, else its ReferenceTime.
bool rr_fbx_take_time_range(const rr_fbx_tree *tree, const rr_fbx_record *take, int64_t start_and_stop[2]);

// NULL when no clip touches the property.
rr_fbx_animated *rr_fbx_find_animated(rr_fbx_reader *reader, const rr_fbx_object *object, rr_text name);
// Whether some clip gives the first `count` components anything but their rest values.
bool rr_fbx_leaves_rest(const rr_fbx_animated *animated, const float *rest, uint32_t count);

// Adds the tracks by which the clips animate the parameters of `stacked`, of which the caller sets the parameters,
// `rest`, `factor` and `order`.
RR_NODISCARD bool rr_fbx_add_tracks(rr_fbx_reader *reader, rr_fbx_animated *animated, const rr_layer_stack *stacked);

#endif
