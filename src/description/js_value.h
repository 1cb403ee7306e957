// A tree of JS values, as js/core/description/encode.ts copies it in, and checked ways to read it.
//
// A value is NULL when the host left it out, and reading it then gives the fallback. A wrong one gives the fallback
// too, and records an error that names its path, such as "meshes[2].indices". So a reader reads all of an object, and
// checks once with rr_js_end().
#ifndef RR_DESCRIPTION_JS_VALUE_H
#define RR_DESCRIPTION_JS_VALUE_H

#include "scene/builder.h"

typedef enum {
  RR_JS_OTHER,
  RR_JS_OBJECT,
  RR_JS_LIST,
  RR_JS_TEXT,
  RR_JS_NUMBER,
  RR_JS_BOOLEAN,
  RR_JS_BIGINT,
  // Any array of numbers becomes one of these.
  RR_JS_U8,
  RR_JS_U32,
  RR_JS_F32,
  RR_JS_F64,
} rr_js_kind;  // Shared with JS.

typedef struct rr_js_value {
  uint32_t kind, was_read;
  struct rr_js_value *parent;
  const char *key;  // NULL in a list.
  uint32_t key_size;
  uint32_t count;
  void *items;  // Members, bytes or numbers. A number or boolean is one double, and a bigint one int64_t.
} rr_js_value;  // Shared with JS.

// Records "PATH[index] problem" as a TypeError or RangeError, and gives false. `index` is -1 for the value as a whole.
__attribute__((cold, format(printf, 5, 6))) bool rr_js_fail(rr_builder *builder, rr_error_code code,
                                                            const rr_js_value *value, int64_t index, const char *format,
                                                            ...);

// A member of an object, which may itself be NULL.
rr_js_value *rr_js_get(rr_builder *builder, rr_js_value *object, const char *key);
rr_js_value *rr_js_require(rr_builder *builder, rr_js_value *object, const char *key);
// Accepts members that loaded scenes have and a description does not need. The list ends in NULL.
void rr_js_ignore(rr_builder *builder, rr_js_value *object, const char *const *keys);
// Refuses a member that nothing has read, which is probably misspelt. False after any error.
RR_NODISCARD bool rr_js_end(rr_builder *builder, const rr_js_value *object);

typedef struct {
  rr_js_value *items;
  uint32_t count;
} rr_js_items;

// `kind` is RR_JS_LIST or RR_JS_OBJECT.
rr_js_items rr_js_items_of(rr_builder *builder, const rr_js_value *value, rr_js_kind kind);

rr_text rr_js_text(rr_builder *builder, const rr_js_value *value);
rr_bytes rr_js_bytes(rr_builder *builder, const rr_js_value *value);
bool rr_js_boolean(rr_builder *builder, const rr_js_value *value, bool fallback);
// Finite, even as a float.
double rr_js_number(rr_builder *builder, const rr_js_value *value, double fallback);
// An integer below `bound`, or -1.
int32_t rr_js_index(rr_builder *builder, const rr_js_value *value, uint32_t bound);
// A position in `names`, which ends in NULL.
uint32_t rr_js_choice(rr_builder *builder, const rr_js_value *value, const char *const *names, uint32_t fallback);

// The length of an array of numbers, which must be a multiple of `width`.
uint32_t rr_js_length(rr_builder *builder, const rr_js_value *value, uint32_t width);
// True when it is an array of exactly that many numbers.
bool rr_js_has_length(rr_builder *builder, const rr_js_value *value, uint64_t count);
double rr_js_at(const rr_js_value *numbers, size_t index);

// Each takes exactly `count` numbers. The first two want them finite.
void rr_js_vector(rr_builder *builder, const rr_js_value *value, uint32_t count, float *out);
// These give a copy in the arena, or NULL.
float *rr_js_floats(rr_builder *builder, rr_arena *arena, const rr_js_value *value, uint64_t count);
float *rr_js_any_floats(rr_builder *builder, rr_arena *arena, const rr_js_value *value, uint64_t count);
// Integers from `least` to below `bound`.
int32_t *rr_js_indices(rr_builder *builder, rr_arena *arena, const rr_js_value *value, uint32_t count, int32_t least,
                       uint32_t bound);
// The same check of one number, which is `value` or its item `index`.
bool rr_js_check_index(rr_builder *builder, const rr_js_value *value, int64_t index, int32_t least, uint32_t bound);

#endif
