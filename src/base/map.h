// Hash maps from a number or a text to a non-negative index. Zeroed, they are empty. Use each with one kind of key.
#ifndef RR_BASE_MAP_H
#define RR_BASE_MAP_H

#include "base/arena.h"

typedef struct rr_map_entry rr_map_entry;

typedef struct {
  rr_map_entry *entries;
  uint32_t count, capacity;
} rr_map;

// The host makes it random before its first import, so that no file can be written to collide. No result depends on it.
extern uint32_t rr_hash_seed;

uint64_t rr_hash(const void *bytes, size_t size);

// -1 when the key is absent.
int32_t rr_map_get(const rr_map *map, uint64_t key);
int32_t rr_map_get_text(const rr_map *map, rr_text key);

// The key's value, for the caller to read or write until the next call; -1 when the key is new, and NULL when memory
// has run out. A text key is borrowed and may hold any bytes.
RR_NODISCARD int32_t *rr_map_slot(rr_arena *arena, rr_map *map, uint64_t key);
RR_NODISCARD int32_t *rr_map_slot_text(rr_arena *arena, rr_map *map, rr_text key);

#endif
