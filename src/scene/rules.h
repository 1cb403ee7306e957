// Rules that hold both at rest, where the builder applies them, and while a clip plays.
#ifndef RR_SCENE_RULES_H
#define RR_SCENE_RULES_H

#include "scene/block.h"

double rr_apply_op(rr_op op, double a, double b);

// A cubic between two keys of 1 can dip just below it.
static inline bool rr_is_set(double value) { return fabs(value) >= 1 - 1e-5; }

// Takes each override that is not NaN, then fills the fields that follow from others. `base` is NULL for the default
// material and `overrides` for none. True if any override was set.
bool rr_resolve_material(const float *base, const float *overrides, float *values);
extern const float rr_default_material[RR_MATERIAL_FIELD_COUNT];

// `pivots` holds the fields from RR_NODE_PRE_ROTATION on.
rr_folded_pivots rr_fold_pivots(const float *pivots, double radians_per_unit);

typedef struct {
  const uint32_t *nodes;  // NULL for 0, 1, 2 and so on. Ancestors that are not listed must already be in order.
  uint32_t count;
  const rr_node_info *infos;  // For file positions; NULL when they are the indices.
  int32_t *parents;           // Of a cycle, the member that is last in the file gets -1.
  uint8_t *marks;             // Scratch: a zero per node, before and after.
  uint32_t *stack;            // Scratch: `count` items.
} rr_family;

// Writes the nodes with parents first, and otherwise as listed. Gives a node that lost its parent, or -1.
int32_t rr_sort_parents_first(const rr_family *family, uint32_t *order);

// Writes the least and then the greatest x, y and z among the finite numbers. False if an axis has none.
bool rr_bound_points(const float *points, size_t count, float bounds[6]);

#endif
