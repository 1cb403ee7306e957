// Inflates data whose size is known beforehand: in one call by libdeflate, or more slowly, piece by piece, by zlib.
#ifndef RR_ARCHIVE_INFLATE_H
#define RR_ARCHIVE_INFLATE_H

#include "base/error.h"

// Deflate cannot do better than this, so a larger claim is false and no memory need be taken for it.
enum { RR_MOST_INFLATION = 1032 };

// Zeroed, it is ready. One serves any number of streams.
typedef struct {
  struct libdeflate_decompressor *decompressor;
  struct z_stream_s *stream;
} rr_inflater;

// True when the stream is sound and inflates to exactly `size` bytes. A bad stream records no error, since the caller
// knows better what to say; only running out of memory is recorded.
RR_NODISCARD bool rr_inflate_zlib(rr_inflater *inflater, rr_bytes stored, void *out, size_t size, rr_error *error);
// The same for a stream with no header and no checksum.
RR_NODISCARD bool rr_inflate_raw(rr_inflater *inflater, rr_bytes stored, void *out, size_t size, rr_error *error);
// Goes on with a raw stream from `*done`, which is 0 to begin one, and writes `most` more bytes or the rest.
RR_NODISCARD bool rr_inflate_piece(rr_inflater *inflater, rr_bytes stored, uint8_t *out, size_t size, size_t *done,
                                   size_t most, rr_error *error);

void rr_inflater_free(rr_inflater *inflater);

#endif
