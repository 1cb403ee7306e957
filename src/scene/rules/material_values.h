// How the fields of a material follow from each other, at rest and while a clip plays.
#ifndef RR_SCENE_RULES_MATERIAL_VALUES_H
#define RR_SCENE_RULES_MATERIAL_VALUES_H

#include "scene/block.h"

// Takes each override that is not NaN, then fills the fields that follow from others. `base` is NULL for the default
// material and `overrides` for none. True if any override was set.
bool rr_resolve_material(const float *base, const float *overrides, float *values);
extern const float rr_default_material[RR_MATERIAL_FIELD_COUNT];

#endif
