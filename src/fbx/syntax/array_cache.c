#include "fbx/syntax/records.h"

// A deflated array ends in a checksum of it all, so its last 16 bytes will do. Arrays that share a key only push each
// other out.
static uint64_t key_of(const rr_fbx_array *array) {
  size_t size = array->is_deflated ? RR_MIN(array->stored.size, 16) : array->stored.size;
  return rr_hash(array->stored.data + array->stored.size - size, size);
}

static bool holds(const rr_fbx_cached_array *shared, const rr_fbx_array *array) {
  return shared->array.count == array->count && shared->array.type == array->type &&
         shared->array.is_deflated == array->is_deflated && rr_text_equal(shared->array.stored, array->stored);
}

const void *rr_fbx_cache_get(rr_fbx_array_cache *cache, const rr_fbx_array *array) {
  if (cache->list.count == 0) return NULL;
  if (!holds(&cache->list.items[cache->latest], array)) {
    int32_t position = rr_map_get(&cache->by_bytes, key_of(array));
    if (position < 0 || !holds(&cache->list.items[position], array)) return NULL;
    cache->latest = (uint32_t)position;
  }
  return cache->list.items[cache->latest].result;
}

bool rr_fbx_cache_put(rr_arena *arena, rr_fbx_array_cache *cache, const rr_fbx_array *array, const void *result) {
  rr_fbx_cached_array *shared = RR_PUSH(arena, &cache->list);
  int32_t *slot = rr_map_slot(arena, &cache->by_bytes, key_of(array));
  RR_TRY(shared && slot);
  *shared = (rr_fbx_cached_array){*array, result};
  cache->latest = cache->list.count - 1;
  *slot = (int32_t)cache->latest;
  return true;
}
