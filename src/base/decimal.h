#ifndef RR_BASE_DECIMAL_H
#define RR_BASE_DECIMAL_H

#include "base/base.h"

// The double nearest to the digits of [at, end), read as one integer past any point, times 10^exponent. It is exact
// for any input, and slow.
double rr_round_decimal(const char *at, const char *end, int64_t exponent);

#endif
