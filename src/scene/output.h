// What an import tells the host: a flat list of entries that spell out nested objects and lists, which
// js/core/load/decode.ts turns into plain data. Values travel by name, so no struct layout is shared but the entry's.
// A failure is recorded in the arena's error, so that writers need no checks.
#ifndef RR_SCENE_OUTPUT_H
#define RR_SCENE_OUTPUT_H

#include "base/arena.h"

typedef enum {
  RR_OUT_OBJECT = '{',
  RR_OUT_LIST = '[',
  RR_OUT_END = '.',
  RR_OUT_NUMBER = 'n',
  RR_OUT_BIGINT = 'g',
  RR_OUT_BOOLEAN = 'b',
  RR_OUT_TEXT = 't',
  RR_OUT_SYMBOL = 's',
  RR_OUT_U8 = 'B',
  RR_OUT_U16 = 'H',
  RR_OUT_U32 = 'U',
  RR_OUT_I32 = 'I',
  RR_OUT_I64 = 'L',
  RR_OUT_F32 = 'F',
  RR_OUT_F64 = 'D',
} rr_entry_kind;  // Shared with JS.

typedef struct {
  uint32_t kind;
  const char *key;  // A string literal, or NULL inside a list.
  union {
    double number;
    int64_t bigint;
    struct {
      const void *data;  // Borrowed until the host has read the entries.
      uint32_t count;
    } items;
  } value;
} rr_entry;

typedef struct {
  rr_arena *arena;
  RR_LIST(rr_entry) entries;
  uint32_t object_count;  // In all steps together.
} rr_output;

void rr_out_object(rr_output *out, const char *key);
void rr_out_list(rr_output *out, const char *key);
void rr_out_end(rr_output *out);
void rr_out_number(rr_output *out, const char *key, double value);
void rr_out_bigint(rr_output *out, const char *key, int64_t value);
void rr_out_boolean(rr_output *out, const char *key, bool value);
void rr_out_text(rr_output *out, const char *key, rr_text text);
// A string literal; NULL gives undefined.
void rr_out_symbol(rr_output *out, const char *key, const char *symbol);
// A typed array; NULL data gives undefined.
void rr_out_array(rr_output *out, const char *key, rr_entry_kind kind, const void *data, size_t count);
// A plain list of numbers.
void rr_out_floats(rr_output *out, const char *key, const float *values, size_t count);

#endif
