// The exports that list what a clip holds. Like those of a pose, none of them allocates.
#include "play/listing.h"
#include "wasm/export.h"

RR_EXPORT(uint32_t, clipDrivenCount)(const rr_scene *scene, uint32_t clip) {
  return rr_clip_at(scene, clip)->driven.count;
}

RR_EXPORT(const rr_driven *, clipDrivenList)(const rr_scene *scene, uint32_t clip) {
  return RR_ITEMS(scene, rr_driven, rr_clip_at(scene, clip)->driven);
}

// A node, or the complement of a morph's position among those of all meshes.
RR_EXPORT(int32_t, clipDriven)(const rr_scene *scene, uint32_t clip, uint32_t index) {
  rr_driven driven = RR_ITEMS(scene, rr_driven, rr_clip_at(scene, clip)->driven)[index];
  return driven.what == RR_DRIVES_MORPH ? ~(int32_t)driven.index : (int32_t)driven.index;
}

RR_EXPORT(bool, clipTrack)(const rr_scene *scene, uint32_t clip, uint32_t index, rr_listed_track *track) {
  return rr_list_track(scene, clip, index, track);
}
