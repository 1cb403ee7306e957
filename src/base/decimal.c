// Long division of one big integer by another, a bit at a time.
#include "base/decimal.h"

enum {
  // A double is decided by its first 767 digits and by whether any later one is not zero.
  DECIDING_DIGITS = 770,
  // A number with more digits before the point is infinite, and one with more zeros after it is zero.
  MOST_PLACES = 330,
  MOST_LIMBS = (DECIDING_DIGITS + 1 + MOST_PLACES) * 10 / 3 / 32 + 3,
  FRACTION_BITS = 52,
  LEAST_EXPONENT = -1022,
  MOST_EXPONENT = 1023,
};

typedef struct {
  uint32_t count, limbs[MOST_LIMBS];
} big;

static void multiply_add(big *number, uint32_t factor, uint64_t carry) {
  for (uint32_t i = 0; i < number->count; i++, carry >>= 32) {
    carry += (uint64_t)number->limbs[i] * factor;
    number->limbs[i] = (uint32_t)carry;
  }
  if (carry > 0) number->limbs[number->count++] = (uint32_t)carry;
}

static bool is_less(const big *a, const big *b) {
  if (a->count != b->count) return a->count < b->count;
  uint32_t i = a->count;
  while (i > 0 && a->limbs[i - 1] == b->limbs[i - 1]) i--;
  return i > 0 && a->limbs[i - 1] < b->limbs[i - 1];
}

static void subtract(big *a, const big *b) {
  uint64_t borrow = 0;
  for (uint32_t i = 0; i < a->count; i++) {
    uint64_t difference = (uint64_t)a->limbs[i] - (i < b->count ? b->limbs[i] : 0) - borrow;
    a->limbs[i] = (uint32_t)difference;
    borrow = difference >> 63;
  }
  while (a->count > 0 && a->limbs[a->count - 1] == 0) a->count--;
}

// Brings the quotient into [1, 2) and gives the power of two that was taken out.
static int normalize(big *top, big *bottom) {
  int power = 0;
  for (; top->count > bottom->count + 1; power += 31) multiply_add(bottom, 1U << 31, 0);
  for (; bottom->count > top->count + 1; power -= 31) multiply_add(top, 1U << 31, 0);
  for (; !is_less(top, bottom); power++) multiply_add(bottom, 2, 0);
  for (; is_less(top, bottom); power--) multiply_add(top, 2, 0);
  return power;
}

double rr_round_decimal(const char *at, const char *end, int64_t exponent) {
  const uint64_t infinity = UINT64_C(0x7ff) << FRACTION_BITS;
  big top, bottom;
  top.count = bottom.count = 0;
  int64_t digit_count = 0;
  bool more = false;
  for (; at < end; at++) {
    if (*at == '.') continue;
    if (digit_count < DECIDING_DIGITS) {
      multiply_add(&top, 10, (uint64_t)(*at - '0'));
      digit_count += top.count > 0;
    } else {
      more |= *at != '0';
      exponent++;
    }
  }
  if (top.count == 0 || digit_count + exponent < -MOST_PLACES) return 0;
  if (digit_count + exponent > MOST_PLACES) return rr_load_f64(&infinity);
  multiply_add(&top, 10, more);
  multiply_add(&bottom, 1, 1);
  for (exponent--; exponent > 0; exponent--) multiply_add(&top, 10, 0);
  for (; exponent < 0; exponent++) multiply_add(&bottom, 10, 0);

  int power = normalize(&top, &bottom);
  if (power > MOST_EXPONENT) return rr_load_f64(&infinity);
  // Every bit of the result and one more, which is fewer below the normal range.
  uint64_t bits = 0;
  for (int i = RR_MAX(LEAST_EXPONENT - power, 0); i < FRACTION_BITS + 2; i++) {
    bits = bits * 2 + !is_less(&top, &bottom);
    if (bits & 1) subtract(&top, &bottom);
    multiply_add(&top, 2, 0);
  }
  // A tie goes to the even neighbour. The leading bit, or a carry out of it, adds to the exponent field.
  bits = (bits >> 1) + ((bits & 1) && (top.count > 0 || (bits & 2)));
  bits += (uint64_t)RR_MAX(power - LEAST_EXPONENT, 0) << FRACTION_BITS;
  return rr_load_f64(&bits);
}
