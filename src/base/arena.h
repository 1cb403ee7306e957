// Memory that is freed all at once. A failed allocation records OUT_OF_MEMORY and gives NULL, so that
// `RR_TRY(items = RR_NEW(arena, type, count))` is the whole check. Even a count of 0 gives a pointer.
#ifndef RR_BASE_ARENA_H
#define RR_BASE_ARENA_H

#include "base/error.h"

typedef struct rr_chunk rr_chunk;

// Zeroed but for `error`, it is empty and ready.
typedef struct {
  rr_error *error;
  rr_chunk *chunks, *spare;
  uint8_t *next, *end;
} rr_arena;

// Aligned to 16. The count is 64 bits wide so that a product of counts cannot wrap before it is checked.
RR_NODISCARD void *rr_arena_take(rr_arena *arena, uint64_t count, size_t size);
RR_NODISCARD void *rr_arena_zeroed(rr_arena *arena, uint64_t count, size_t size);
#define RR_TAKE(arena, type, count) ((type *)rr_arena_take(arena, count, sizeof(type)))
#define RR_NEW(arena, type, count) ((type *)rr_arena_zeroed(arena, count, sizeof(type)))

// The copy ends in a zero that its size does not count.
RR_NODISCARD bool rr_arena_copy_text(rr_arena *arena, rr_text text, rr_text *copy);

// Ends every allocation but keeps the memory for the next ones.
void rr_arena_reset(rr_arena *arena);
void rr_arena_free(rr_arena *arena);

// An array that grows in an arena; zeroed, it is empty. Growing moves the items.
#define RR_LIST(type)         \
  struct {                    \
    type *items;              \
    uint32_t count, capacity; \
  }

// Appends `added` zeroed items and gives the first, or NULL.
#define RR_APPEND(arena, list, added) \
  ((__typeof__((list)->items))rr_list_append(arena, list, sizeof *(list)->items, added))
#define RR_PUSH(arena, list) ((__typeof__((list)->items))rr_list_push(arena, list, sizeof *(list)->items))
RR_NODISCARD void *rr_list_append(rr_arena *arena, void *list, size_t size, uint64_t added);
RR_NODISCARD void *rr_list_push(rr_arena *arena, void *list, size_t size);

#endif
