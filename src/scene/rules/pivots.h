// Folds FBX's pivots and offsets into the few numbers that a frame needs.
#ifndef RR_SCENE_RULES_PIVOTS_H
#define RR_SCENE_RULES_PIVOTS_H

#include "scene/block.h"

// `pivots` holds the fields from RR_NODE_PRE_ROTATION on.
rr_folded_pivots rr_fold_pivots(const float *pivots, double radians_per_unit);

#endif
