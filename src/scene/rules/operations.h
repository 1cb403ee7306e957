// What formulas compute, both when the builder folds constants and while a clip plays.
#ifndef RR_SCENE_RULES_OPERATIONS_H
#define RR_SCENE_RULES_OPERATIONS_H

#include <math.h>

#include "scene/animation.h"

double rr_apply_op(rr_op op, double a, double b);

// A cubic between two keys of 1 can dip just below it.
static inline bool rr_is_set(double value) { return fabs(value) >= 1 - 1e-5; }

#endif
