#ifndef RR_BASE_ERROR_H
#define RR_BASE_ERROR_H

#include "base/base.h"

// The names are the public codes of RigreelError.
#define RR_ERRORS(X)         \
  X(EMPTY_FILE)              \
  X(UNKNOWN_FORMAT)          \
  X(TRUNCATED)               \
  X(LIMIT_EXCEEDED)          \
  X(OUT_OF_MEMORY)           \
  X(FBX_INVALID)             \
  X(FBX_VERSION_UNSUPPORTED) \
  X(ZIP_INVALID)             \
  X(ZIP_UNSUPPORTED)         \
  X(ZIP_ENCRYPTED)           \
  X(ZIP_CHECKSUM_MISMATCH)   \
  X(XML_INVALID)             \
  X(RAW3D_INVALID)           \
  X(RAW3D_TRACK_INVALID)     \
  X(DEMO3D_INVALID)          \
  X(BVH_INVALID)

#define RR_ERROR_ID(name) RR_ERROR_##name,
// The last two are for a host's wrong argument, which JS throws as a TypeError or a RangeError.
typedef enum { RR_ERROR_NONE, RR_ERRORS(RR_ERROR_ID) RR_ERROR_WRONG_TYPE, RR_ERROR_WRONG_VALUE } rr_error_code;

typedef struct {
  rr_error_code code;
  char message[512];
} rr_error;

// Keeps the first error only, which is the cause.
__attribute__((cold, format(printf, 3, 4))) void rr_error_set(rr_error *error, rr_error_code code, const char *format,
                                                              ...);
// The same as an expression that is false, for `return rr_fail(...)`.
#define rr_fail(...) (rr_error_set(__VA_ARGS__), false)

const char *rr_error_name(rr_error_code code);

#endif
