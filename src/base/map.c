#include "base/map.h"

struct rr_map_entry {
  uint64_t hash;  // For a number, a one-to-one mix of it, so equal hashes are equal keys.
  const char *text;
  uint32_t size;
  int32_t value;
};

uint32_t rr_hash_seed;

RR_INLINE uint64_t mix(uint64_t x) {
  x += rr_hash_seed * 0xd6e8feb86659fd93U;
  x = (x ^ (x >> 32)) * 0x9e3779b97f4a7c15U;
  x = (x ^ (x >> 29)) * 0xd6e8feb86659fd93U;
  return x ^ (x >> 32);
}

uint64_t rr_hash(const void *bytes, size_t size) {
  const uint8_t *at = bytes;
  uint64_t hash = size, tail = 0;
  // Mixing a word does not wait for the one before, and leaves no difference that the next word could be sure to undo.
  for (size_t i = 0; i + 8 < size; i += 8) hash = (hash ^ mix(rr_load_u64(at + i))) * 0x9e3779b97f4a7c15U;
  if (size >= 8) {
    tail = rr_load_u64(at + size - 8);
  } else if (size >= 4) {
    tail = (uint64_t)rr_load_u32(at) << 32 | rr_load_u32(at + size - 4);
  } else if (size > 0) {
    tail = (uint32_t)(at[0] << 8 | at[size / 2] << 16) | (uint32_t)at[size - 1] << 24;
  }
  return mix(hash ^ tail);
}

// A used entry always has a text pointer, if only to nothing.
RR_INLINE rr_map_entry *find(const rr_map *map, uint64_t hash, rr_text key) {
  for (uint32_t i = (uint32_t)hash;; i++) {
    rr_map_entry *entry = &map->entries[i & (map->capacity - 1)];
    if (!entry->text || (entry->hash == hash && rr_text_equal((rr_text){entry->text, entry->size}, key))) return entry;
  }
}

static int32_t get(const rr_map *map, uint64_t hash, rr_text key) {
  const rr_map_entry *entry = map->count > 0 ? find(map, hash, key) : NULL;
  return entry && entry->text ? entry->value : -1;
}

RR_NODISCARD static bool grow(rr_arena *arena, rr_map *map) {
  rr_map larger = {.count = map->count, .capacity = RR_MAX(16, map->capacity * 4)};
  RR_TRY(larger.entries = RR_NEW(arena, rr_map_entry, larger.capacity));
  for (uint32_t i = 0; i < map->capacity; i++) {
    const rr_map_entry *entry = &map->entries[i];
    if (entry->text) *find(&larger, entry->hash, (rr_text){entry->text, entry->size}) = *entry;
  }
  *map = larger;
  return true;
}

static int32_t *slot(rr_arena *arena, rr_map *map, uint64_t hash, rr_text key) {
  if (map->count >= map->capacity / 4 * 3 && !grow(arena, map)) return NULL;
  rr_map_entry *entry = find(map, hash, key);
  if (!entry->text) {
    *entry = (rr_map_entry){hash, key.data ? key.data : "", (uint32_t)key.size, -1};
    map->count++;
  }
  return &entry->value;
}

int32_t rr_map_get(const rr_map *map, uint64_t key) { return get(map, mix(key), (rr_text){0}); }
int32_t rr_map_get_text(const rr_map *map, rr_text key) { return get(map, rr_hash(key.data, key.size), key); }
int32_t *rr_map_slot(rr_arena *arena, rr_map *map, uint64_t key) { return slot(arena, map, mix(key), (rr_text){0}); }

int32_t *rr_map_slot_text(rr_arena *arena, rr_map *map, rr_text key) {
  return slot(arena, map, rr_hash(key.data, key.size), key);
}
