// How both of Emulate3D's formats spell numbers, switches and colours. Each reader takes a whole text, allows white
// space around it, and leaves `value` alone when it gives false.
#ifndef RR_E3D_VALUES_H
#define RR_E3D_VALUES_H

#include "base/arena.h"

// XML has no other characters below the space than white ones.
static inline bool rr_is_space(char c) { return (uint8_t)c <= ' '; }

rr_text rr_trim(rr_text text);
// Takes the next run of characters that are not white off `rest`. It is empty when there is none.
rr_text rr_next_word(rr_text *rest);
size_t rr_count_words(rr_text text);
// Takes what comes before the next separator, which may be empty, off `rest`. After the last field `rest` is absent.
rr_text rr_next_field(rr_text *rest, char separator);

// The position of the text among names joined by spaces, in any case, or -1.
int32_t rr_find_name(rr_text text, const char *names);

// Only finite numbers are read.
bool rr_read_double(rr_text text, double *value);
bool rr_read_float(rr_text text, float *value);
bool rr_read_int(rr_text text, int32_t *value);
// "true", "false", "1" or "0", in any case.
bool rr_read_bool(rr_text text, bool *value);
// Up to eight hex digits, after an optional "0x".
bool rr_read_hex(rr_text text, uint32_t *value);

typedef struct {
  uint32_t count;
  int32_t *items;
} rr_references;

// Integers joined by white space. A word that is not one gives -1 and clears `*is_valid`.
RR_NODISCARD bool rr_read_references(rr_arena *arena, rr_text text, rr_references *list, bool *is_valid);

// Red, green, blue and alpha, from 0 to 1.
void rr_unpack_argb(uint32_t argb, float rgba[4]);

#endif
