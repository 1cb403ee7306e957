#include "base/number.h"

#include "base/decimal.h"

enum { EXACT_POWER = 22 };
static const double powers[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                               1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

// a * b as a rounded product and its exact error (Dekker).
static double multiply_exactly(double a, double b, double *error) {
  const double splitter = 134217729.0;
  double a_high = a * splitter - (a * splitter - a), a_low = a - a_high;
  double b_high = b * splitter - (b * splitter - b), b_low = b - b_high;
  double product = a * b;
  *error = ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low;
  return product;
}

// Exporters print up to 17 digits, more than a double holds. A quotient in twice the precision decides the rounding
// unless it lies very near a tie, which is left to the slow path.
static bool divide_long_digits(uint64_t digits, int places, double *value) {
  double high = (double)(digits & ~(uint64_t)0x7ff), low = (double)(digits & 0x7ff);
  for (; places > 0; places -= EXACT_POWER) {
    double power = powers[RR_MIN(places, EXACT_POWER)], error = 0;
    double quotient = (high + low) / power;
    double product = multiply_exactly(quotient, power, &error);
    low = (((high - product) + low) - error) / power;
    high = quotient;
  }
  double doubt = high * 0x1p-90;
  *value = high + (low + doubt);
  return *value == high + (low - doubt);
}

static const char *parse_exponent(const char *at, const char *end, int64_t *exponent) {
  const char *p = at + 1;
  bool negative = p < end && *p == '-';
  if (p < end && (*p == '-' || *p == '+')) p++;
  if (p == end || !rr_is_digit(*p)) return at;
  int64_t value = 0;
  for (; p < end && rr_is_digit(*p); p++) value = RR_MIN(value * 10 + (*p - '0'), INT64_C(1) << 40);
  *exponent += negative ? -value : value;
  return p;
}

static size_t count_significant(const char *at, const char *end) {
  while (at < end && (*at == '0' || *at == '.')) at++;
  return (size_t)(end - at) - (memchr(at, '.', (size_t)(end - at)) != NULL);
}

const char *rr_parse_double(const char *at, const char *end, double *value) {
  if (at == end) return NULL;
  bool negative = *at == '-';
  at += negative || *at == '+';
  const char *first = at;
  uint64_t digits = 0;
  for (; at < end && rr_is_digit(*at); at++) digits = digits * 10 + (uint64_t)(*at - '0');
  size_t count = (size_t)(at - first);
  int64_t exponent = 0;
  if (at < end && *at == '.') {
    const char *fraction = ++at;
    for (; at < end && rr_is_digit(*at); at++) digits = digits * 10 + (uint64_t)(*at - '0');
    exponent = fraction - at;
    count += (size_t)(at - fraction);
  }
  if (count == 0) return NULL;
  const char *last = at;
  if (at < end && (*at | 0x20) == 'e') at = parse_exponent(at, end, &exponent);

  bool fits = count <= 19 || count_significant(first, last) <= 19;
  double result = 0;
  if (fits && digits <= UINT64_C(1) << 53 && exponent >= -EXACT_POWER && exponent <= EXACT_POWER) {
    // Both operands are exact, so the one operation rounds correctly.
    result = (double)(int64_t)digits;
    result = exponent <= 0 ? result / powers[-exponent] : result * powers[exponent];
  } else if (!fits || exponent > 0 || exponent < -4 * EXACT_POWER ||
             !divide_long_digits(digits, (int)-exponent, &result)) {
    result = rr_round_decimal(first, last, exponent);
  }
  *value = negative ? -result : result;
  return at;
}

const char *rr_parse_int64(const char *at, const char *end, int64_t *value) {
  if (at == end) return NULL;
  bool negative = *at == '-';
  at += negative || *at == '+';
  const char *first = at;
  uint64_t magnitude = 0;
  for (; at < end && rr_is_digit(*at); at++) {
    if (magnitude > INT64_MAX / 10) return NULL;
    magnitude = magnitude * 10 + (uint64_t)(*at - '0');
  }
  if (at == first || magnitude > (uint64_t)INT64_MAX + negative) return NULL;
  *value = (int64_t)(negative ? 0 - magnitude : magnitude);
  return at;
}

bool rr_decode_base64(rr_text text, uint8_t *out, size_t *byte_count) {
  static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  int16_t digits[256];
  memset(digits, -1, sizeof digits);
  for (int16_t digit = 0; digit < 64; digit++) digits[(uint8_t)alphabet[digit]] = digit;
  uint32_t bits = 0, bit_count = 0;
  size_t size = 0;
  bool padded = false;
  for (size_t i = 0; i < text.size; i++) {
    char c = text.data[i];
    int digit = digits[(uint8_t)c];
    if (digit < 0 || padded) {
      padded |= c == '=';
      if (c == '=' || c == ' ' || c == '\n' || c == '\r' || c == '\t') continue;
      return false;
    }
    bits = bits << 6 | (uint32_t)digit;
    bit_count += 6;
    if (bit_count >= 8) {
      bit_count -= 8;
      out[size++] = (uint8_t)(bits >> bit_count);
    }
  }
  *byte_count = size;
  return bit_count != 6;
}
