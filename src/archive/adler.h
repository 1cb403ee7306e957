// The Adler-32 that ends every deflated FBX array. libdeflate's own goes a byte at a time in WebAssembly.
#ifndef RR_ARCHIVE_ADLER_H
#define RR_ARCHIVE_ADLER_H

#include "base/base.h"

uint32_t rr_adler32(const uint8_t *bytes, size_t size);

#endif
