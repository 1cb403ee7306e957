// Numbers and base64 in text. Each parser reads a prefix of [at, end) and gives the position after it, or NULL if
// there is no number there. White space is the caller's business.
#ifndef RR_BASE_NUMBER_H
#define RR_BASE_NUMBER_H

#include "base/base.h"

// A decimal such as -1.5E+02, .25 or 1., correctly rounded. One too large gives infinity; "inf" and "nan" are not read.
const char *rr_parse_double(const char *at, const char *end, double *value);
// A signed decimal integer. NULL if it does not fit.
const char *rr_parse_int64(const char *at, const char *end, int64_t *value);

// `out` has room for text.size / 4 * 3 + 3 bytes. White space is skipped and padding is optional. False if it is not
// base64.
bool rr_decode_base64(rr_text text, uint8_t *out, size_t *byte_count);

#endif
