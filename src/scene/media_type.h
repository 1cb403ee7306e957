#ifndef RR_SCENE_MEDIA_TYPE_H
#define RR_SCENE_MEDIA_TYPE_H

#include "base/base.h"

// The media type of an image, from its first bytes where they tell and else from its path; or NULL.
const char *rr_media_type(rr_bytes bytes, rr_text path);

#endif
