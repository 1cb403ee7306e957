#ifndef RR_BASE_LIMITS_H
#define RR_BASE_LIMITS_H

#include "base/error.h"

//  id              name in load()   what it counts     default
#define RR_LIMITS(X)                                               \
  X(INPUT_BYTES, "inputBytes", "bytes", 1073741824)                \
  X(INFLATED_BYTES, "inflatedBytes", "inflated bytes", 2147483648) \
  X(NESTING, "nesting", "levels of nesting", 1024)                 \
  X(NODES, "nodes", "nodes", 1000000)                              \
  X(KEYS, "keys", "keys", 50000000)                                \
  X(VERTICES, "vertices", "vertices", 50000000)

#define RR_LIMIT_ID(id, ...) RR_LIMIT_##id,
typedef enum { RR_LIMITS(RR_LIMIT_ID) RR_LIMIT_COUNT } rr_limit;  // Shared with JS.

typedef struct {
  uint64_t most[RR_LIMIT_COUNT];
  uint64_t spent[RR_LIMIT_COUNT];
  rr_error *error;
} rr_limits;

rr_limits rr_limits_default(rr_error *error);
const char *rr_limit_name(rr_limit limit);

// Fails if `amount` alone is past the limit: for sizes and depths.
RR_NODISCARD bool rr_limits_check(const rr_limits *limits, rr_limit limit, uint64_t amount);
// Adds `amount` to a running total and fails if that is past the limit. Call it before taking the memory.
RR_NODISCARD bool rr_limits_spend(rr_limits *limits, rr_limit limit, uint64_t amount);

#endif
