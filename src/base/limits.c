#include "base/limits.h"

#define RR_LIMIT_ROW(id, ...) {__VA_ARGS__},
static const struct {
  const char *name, *unit;
  uint64_t most;
} rows[RR_LIMIT_COUNT] = {RR_LIMITS(RR_LIMIT_ROW)};

rr_limits rr_limits_default(rr_error *error) {
  rr_limits limits = {.error = error};
  for (int i = 0; i < RR_LIMIT_COUNT; i++) limits.most[i] = rows[i].most;
  return limits;
}

const char *rr_limit_name(rr_limit limit) { return rows[limit].name; }

bool rr_limits_check(const rr_limits *limits, rr_limit limit, uint64_t amount) {
  if (amount <= limits->most[limit]) return true;
  return rr_fail(limits->error, RR_ERROR_LIMIT_EXCEEDED, "the file has more than %llu %s, which is the limit \"%s\"",
                 (unsigned long long)limits->most[limit], rows[limit].unit, rows[limit].name);
}

bool rr_limits_spend(rr_limits *limits, rr_limit limit, uint64_t amount) {
  RR_TRY(rr_limits_check(limits, limit, amount));
  limits->spent[limit] += amount;
  return rr_limits_check(limits, limit, limits->spent[limit]);
}
