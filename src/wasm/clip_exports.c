// The exports that list what a clip holds. Like those of a pose, none of them allocates.
#include "play/read/listing.h"
#include "wasm/export.h"

RR_EXPORT(uint32_t, clipDrivenCount)(const rr_scene *scene, uint32_t clip) {
  return rr_clip_at(scene, clip)->driven.count;
}

RR_EXPORT(const rr_driven *, clipDrivenList)(const rr_scene *scene, uint32_t clip) {
  return RR_ITEMS(scene, rr_driven, rr_clip_at(scene, clip)->driven);
}

RR_EXPORT(bool, clipTrack)(const rr_scene *scene, uint32_t clip, uint32_t index, rr_listed_track *track) {
  return rr_list_track(scene, clip, index, track);
}
