// zlib's inflater calls these. Sending them to libdeflate keeps zlib's second copy of each, and its tables, out.
#include <libdeflate.h>
#include <zlib.h>

uLong crc32(uLong crc, const Bytef *bytes, uInt size) { return libdeflate_crc32(crc, bytes, size); }

uLong adler32(uLong adler, const Bytef *bytes, uInt size) { return libdeflate_adler32(adler, bytes, size); }
