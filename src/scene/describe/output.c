#include "scene/output.h"

// Each becomes a JS object, and an engine whose heap is full does not throw: it ends the process.
enum { MOST_OBJECTS = 1000000 };

static RR_NOINLINE rr_entry *add(rr_output *out, const char *key, rr_entry_kind kind, const void *data, size_t count) {
  rr_entry *entry = RR_PUSH(out->arena, &out->entries);
  if (entry) *entry = (rr_entry){kind, key, {.items = {data, (uint32_t)count}}};
  return entry;
}

void rr_out_object(rr_output *out, const char *key) {
  if (++out->object_count > MOST_OBJECTS) {
    rr_error_set(out->arena->error, RR_ERROR_LIMIT_EXCEEDED,
                 "the file has more than %d meshes, materials and other items", MOST_OBJECTS);
  }
  add(out, key, RR_OUT_OBJECT, NULL, 0);
}

void rr_out_list(rr_output *out, const char *key) { add(out, key, RR_OUT_LIST, NULL, 0); }
void rr_out_end(rr_output *out) { add(out, NULL, RR_OUT_END, NULL, 0); }
void rr_out_boolean(rr_output *out, const char *key, bool value) { add(out, key, RR_OUT_BOOLEAN, NULL, value); }
void rr_out_text(rr_output *out, const char *key, rr_text text) { add(out, key, RR_OUT_TEXT, text.data, text.size); }
void rr_out_symbol(rr_output *out, const char *key, const char *symbol) { add(out, key, RR_OUT_SYMBOL, symbol, 0); }

void rr_out_number(rr_output *out, const char *key, double value) {
  rr_entry *entry = add(out, key, RR_OUT_NUMBER, NULL, 0);
  if (entry) entry->value.number = value;
}

void rr_out_bigint(rr_output *out, const char *key, int64_t value) {
  rr_entry *entry = add(out, key, RR_OUT_BIGINT, NULL, 0);
  if (entry) entry->value.bigint = value;
}

void rr_out_array(rr_output *out, const char *key, rr_entry_kind kind, const void *data, size_t count) {
  add(out, key, data ? kind : RR_OUT_SYMBOL, data, count);
}

void rr_out_floats(rr_output *out, const char *key, const float *values, size_t count) {
  rr_out_list(out, key);
  for (size_t i = 0; i < count; i++) rr_out_number(out, NULL, values[i]);
  rr_out_end(out);
}
