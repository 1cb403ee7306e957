#include "archive/inflate.h"

#include <libdeflate.h>

RR_NODISCARD static bool prepare(rr_inflater *inflater, rr_error *error) {
  if (!inflater->decompressor) inflater->decompressor = libdeflate_alloc_decompressor();
  return inflater->decompressor || rr_fail(error, RR_ERROR_OUT_OF_MEMORY, "there is not enough memory to inflate");
}

bool rr_inflate_zlib(rr_inflater *inflater, rr_bytes stored, void *out, size_t size, rr_error *error) {
  return prepare(inflater, error) && libdeflate_zlib_decompress(inflater->decompressor, stored.data, stored.size, out,
                                                                size, NULL) == LIBDEFLATE_SUCCESS;
}

bool rr_inflate_raw(rr_inflater *inflater, rr_bytes stored, void *out, size_t size, rr_error *error) {
  return prepare(inflater, error) && libdeflate_deflate_decompress(inflater->decompressor, stored.data, stored.size,
                                                                   out, size, NULL) == LIBDEFLATE_SUCCESS;
}

void rr_inflater_free(rr_inflater *inflater) {
  if (inflater->decompressor) libdeflate_free_decompressor(inflater->decompressor);
  inflater->decompressor = NULL;
}
