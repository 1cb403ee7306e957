#include "archive/inflate.h"

#define ZLIB_CONST
#include <libdeflate.h>
#include <stdlib.h>
#include <zlib.h>

#include "archive/adler.h"

static bool out_of_memory(rr_error *error) {
  return rr_fail(error, RR_ERROR_OUT_OF_MEMORY, "there is not enough memory to inflate this file");
}

RR_NODISCARD static bool prepare(rr_inflater *inflater, rr_error *error) {
  if (!inflater->decompressor) inflater->decompressor = libdeflate_alloc_decompressor();
  return inflater->decompressor || out_of_memory(error);
}

// Deflate with a window of at most 32 kB and no preset dictionary, under a check sum.
static bool is_zlib_header(const uint8_t *bytes) {
  return (bytes[0] & 0x8f) == Z_DEFLATED && !(bytes[1] & 0x20) && (bytes[0] << 8 | bytes[1]) % 31 == 0;
}

bool rr_inflate_zlib(rr_inflater *inflater, rr_bytes stored, void *out, size_t size, rr_error *error) {
  enum { HEADER_BYTES = 2, CHECKSUM_BYTES = 4 };
  RR_TRY(stored.size >= HEADER_BYTES + CHECKSUM_BYTES && is_zlib_header(stored.data) && prepare(inflater, error));
  const uint8_t *stream = stored.data + HEADER_BYTES;
  size_t stream_size = stored.size - HEADER_BYTES - CHECKSUM_BYTES;
  return libdeflate_deflate_decompress_ex(inflater->decompressor, stream, stream_size, out, size, &stream_size, NULL) ==
             LIBDEFLATE_SUCCESS &&
         rr_adler32(out, size) == __builtin_bswap32(rr_load_u32(stream + stream_size));
}

bool rr_inflate_raw(rr_inflater *inflater, rr_bytes stored, void *out, size_t size, rr_error *error) {
  return prepare(inflater, error) && libdeflate_deflate_decompress(inflater->decompressor, stored.data, stored.size,
                                                                   out, size, NULL) == LIBDEFLATE_SUCCESS;
}

static void end_stream(rr_inflater *inflater) {
  if (inflater->stream) inflateEnd(inflater->stream);
  free(inflater->stream);
  inflater->stream = NULL;
}

bool rr_inflate_piece(rr_inflater *inflater, rr_bytes stored, uint8_t *out, size_t size, size_t *done, size_t most,
                      rr_error *error) {
  if (*done == 0) {
    end_stream(inflater);
    inflater->stream = calloc(1, sizeof(z_stream));
    if (!inflater->stream || inflateInit2(inflater->stream, -MAX_WBITS) != Z_OK) return out_of_memory(error);
    inflater->stream->next_in = stored.data;
    inflater->stream->avail_in = (uInt)stored.size;
  }
  z_stream *stream = inflater->stream;
  size_t piece = RR_MIN(most, size - *done);
  stream->next_out = out + *done;
  stream->avail_out = (uInt)piece;
  *done += piece;
  int status = inflate(stream, Z_NO_FLUSH);
  if (status == Z_MEM_ERROR) return out_of_memory(error);
  return stream->avail_out == 0 && status == (*done == size ? Z_STREAM_END : Z_OK);
}

void rr_inflater_free(rr_inflater *inflater) {
  end_stream(inflater);
  if (inflater->decompressor) libdeflate_free_decompressor(inflater->decompressor);
  inflater->decompressor = NULL;
}
