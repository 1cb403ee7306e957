// The stages that put another scene's motion on this one. Each writes the same nodes and morphs of the target's local
// pose every time, from the source's pose and the time alone. plan.h describes their plans.
#ifndef RR_PLAY_RETARGET_RETARGET_H
#define RR_PLAY_RETARGET_RETARGET_H

#include "play/mix/motion.h"

// For one skeleton in two files. It takes an rr_link_plan, and reads only the source's local pose.
rr_transfer rr_follow_links;

// For two human figures. It takes an rr_retarget_plan, and reads the source's world matrices too.
rr_transfer rr_retarget;

#endif
