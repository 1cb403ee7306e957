#include "play/read/listing.h"

bool rr_list_track(const rr_scene *scene, uint32_t clip, uint32_t index, rr_listed_track *track) {
  rr_range listings = rr_clip_at(scene, clip)->listings;
  if (index >= listings.count) return false;
  const rr_listing *listing = RR_ITEMS(scene, rr_listing, listings) + index;
  const rr_keys *keys = RR_ITEMS(scene, rr_keys, scene->curves) + listing->curve;
  size_t width = keys->value_kind == RR_VALUES_QUATERNION ? rr_floats_per_quaternion_key(keys->span_kind) : 1;
  *track = (rr_listed_track){.target_kind = (int32_t)listing->target_kind,
                             .index = listing->index,
                             .slot = listing->slot,
                             .channel = listing->channel,
                             .property = listing->property,
                             .xml = listing->xml,
                             .key_count = keys->key_count,
                             .value_count = (uint32_t)(keys->key_count * width),
                             .value_kind = keys->value_kind,
                             .times = keys->times,
                             .values = keys->values};
  return true;
}
