// zlib's inflater refers to this, but calls it only for the zlib wrapper, and src/archive gives it raw streams.
#include <zlib.h>

uLong adler32(uLong adler, const Bytef *bytes, uInt size) {
  (void)adler, (void)bytes, (void)size;
  __builtin_trap();
}
