// zlib's inflater refers to these, but calls them only for the zlib and gzip wrappers, and src/archive gives it raw
// streams. Defining them here keeps zlib's own, and their 8 kB of tables, out.
#include <zlib.h>

uLong crc32(uLong crc, const Bytef *bytes, uInt size) {
  (void)crc, (void)bytes, (void)size;
  __builtin_trap();
}

uLong adler32(uLong adler, const Bytef *bytes, uInt size) { return crc32(adler, bytes, size); }
