// The parts of rr_describe_scene(). Each writes members of the open object "scene".
#ifndef RR_SCENE_DESCRIBE_DESCRIBE_H
#define RR_SCENE_DESCRIBE_DESCRIBE_H

#include "scene/compile.h"

// It may add warnings, so it comes before they are written.
RR_NODISCARD bool rr_describe_clips(const rr_compiler *compiler);

#endif
