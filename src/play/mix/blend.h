// Cross-fades two whole poses, whatever made them.
#ifndef RR_PLAY_MIX_BLEND_H
#define RR_PLAY_MIX_BLEND_H

#include "play/pose.h"

// Of `a` and `b` only the bytes before scene->pose.local_matrices are read, and either may be `pose` itself. The mask
// is as in play/mix/mix.h.
void rr_pose_blend(const rr_scene *scene, rr_pose *pose, const rr_pose *a, const rr_pose *b, float weight,
                   const float *mask);

#endif
