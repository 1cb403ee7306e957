// The part of snprintf that messages use: %s, %.*s, %c, and %d, %u and %x with z or ll and a zero-padded width.
// The C library's own adds a tenth to the WebAssembly.
#ifndef RR_BASE_FORMAT_H
#define RR_BASE_FORMAT_H

#include <stdarg.h>

#include "base/base.h"

// "%.*s" shows no more than this, so that a huge name cannot crowd out the rest of a message. It takes NULL for
// nothing.
enum { RR_MOST_SHOWN_BYTES = 100 };

// Cuts the text to fit, ends it with a zero, and gives the size that was written before that. `size` is at least 1.
__attribute__((format(printf, 3, 4))) size_t rr_format(char *out, size_t size, const char *format, ...);
size_t rr_format_list(char *out, size_t size, const char *format, va_list arguments);

#endif
