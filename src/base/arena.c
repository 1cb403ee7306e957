#define _POSIX_C_SOURCE 200112L  // NOLINT: for posix_memalign
#include "base/arena.h"

#include <stdlib.h>

// Under AddressSanitizer each allocation is its own, so that it sees overruns and a sweep can fail each one.
#if defined(__SANITIZE_ADDRESS__)
#define RR_SEPARATE_ALLOCATIONS 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define RR_SEPARATE_ALLOCATIONS 1
#endif
#endif
#ifndef RR_SEPARATE_ALLOCATIONS
#define RR_SEPARATE_ALLOCATIONS 0
#endif

// Vectors need that alignment. A chunk is large enough to make malloc() rare, and small beside any file that fills one.
enum { ALIGNMENT = 16, CHUNK_BYTES = 256 * 1024 };
static const uint64_t most_bytes = 0x7fff0000;

struct rr_chunk {
  _Alignas(ALIGNMENT) rr_chunk *previous;
  size_t size;
};

static void *out_of_memory(rr_arena *arena) {
  rr_error_set(arena->error, RR_ERROR_OUT_OF_MEMORY, "there is not enough memory to load this file");
  return NULL;
}

// A large allocation gets a chunk of its own and leaves the current one in use.
static RR_NOINLINE void *take_from_new_chunk(rr_arena *arena, size_t size) {
  bool alone = RR_SEPARATE_ALLOCATIONS || size > CHUNK_BYTES / 4;
  rr_chunk *chunk = alone ? NULL : arena->spare;
  if (chunk) {
    arena->spare = chunk->previous;
  } else {
    size_t capacity = alone ? size : CHUNK_BYTES;
    void *memory = NULL;
    if (posix_memalign(&memory, ALIGNMENT, sizeof(rr_chunk) + capacity) != 0) return out_of_memory(arena);
    chunk = memory;
    chunk->size = capacity;
  }
  chunk->previous = arena->chunks;
  arena->chunks = chunk;
  uint8_t *start = (uint8_t *)(chunk + 1);
  if (!alone) {
    arena->next = start + size;
    arena->end = start + chunk->size;
  }
  return start;
}

void *rr_arena_take(rr_arena *arena, uint64_t count, size_t size) {
  if (count > most_bytes || count * size > most_bytes) return out_of_memory(arena);
  size_t byte_count = (size_t)(count * size);
  if (RR_SEPARATE_ALLOCATIONS) return take_from_new_chunk(arena, byte_count);
  byte_count = (byte_count + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
  if (!arena->next || byte_count > (size_t)(arena->end - arena->next)) return take_from_new_chunk(arena, byte_count);
  void *start = arena->next;
  arena->next += byte_count;
  return start;
}

void *rr_arena_zeroed(rr_arena *arena, uint64_t count, size_t size) {
  void *start = rr_arena_take(arena, count, size);
  if (start) memset(start, 0, (size_t)(count * size));
  return start;
}

bool rr_arena_copy_text(rr_arena *arena, rr_text text, rr_text *copy) {
  char *data = RR_TAKE(arena, char, (uint64_t)text.size + 1);
  RR_TRY(data);
  rr_copy(data, text.data, text.size);
  data[text.size] = 0;
  *copy = (rr_text){data, text.size};
  return true;
}

void rr_arena_reset(rr_arena *arena) {
  while (arena->chunks) {
    rr_chunk *chunk = arena->chunks;
    arena->chunks = chunk->previous;
    if (chunk->size == CHUNK_BYTES) {
      chunk->previous = arena->spare;
      arena->spare = chunk;
    } else {
      free(chunk);
    }
  }
  arena->next = arena->end = NULL;
}

void rr_arena_free(rr_arena *arena) {
  rr_arena_reset(arena);
  while (arena->spare) {
    rr_chunk *chunk = arena->spare;
    arena->spare = chunk->previous;
    free(chunk);
  }
}

// Every RR_LIST has this layout.
typedef struct __attribute__((may_alias)) {
  uint8_t *items;
  uint32_t count, capacity;
} any_list;

void *rr_list_append(rr_arena *arena, void *list, size_t size, uint64_t added) {
  any_list *any = list;
  uint64_t needed = any->count + added;
  if (needed > any->capacity || !any->items) {
    uint64_t larger = RR_MAX(RR_MAX(needed, 8), (uint64_t)any->capacity * 2);
    uint8_t *moved = rr_arena_take(arena, larger, size);
    if (!moved) return NULL;
    if (any->items) memcpy(moved, any->items, any->count * size);
    any->items = moved;
    any->capacity = (uint32_t)larger;
  }
  uint8_t *first = any->items + any->count * size;
  any->count = (uint32_t)needed;
  return memset(first, 0, (size_t)added * size);
}

void *rr_list_push(rr_arena *arena, void *list, size_t size) { return rr_list_append(arena, list, size, 1); }
