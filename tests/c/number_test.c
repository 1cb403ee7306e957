// The C library's strtod and snprintf are the independent source of expected values.
#include "base/number.h"

#include <math.h>
#include <stdlib.h>

#include "base/format.h"
#include "check.h"

static void check_double(const char *text) {
  char *wanted_end = NULL;
  double wanted = strtod(text, &wanted_end), got = 0;
  const char *end = rr_parse_double(text, text + strlen(text), &got);
  CHECK(end == wanted_end && rr_load_u64(&got) == rr_load_u64(&wanted), "%.60s gave %a, not %a", text, got, wanted);
}

static void test_known_hard_doubles(void) {
  const char *texts[] = {"0",
                         "-0",
                         ".25",
                         "1.",
                         "1e",
                         "1e+",
                         "1E-05",
                         "-1.5E+02",
                         "0.30000000000000004",
                         "9007199254740993",
                         "9007199254740992.5",
                         "1e23",
                         "8.5e-324",
                         "2.4703282292062327e-324",
                         "2.4703282292062328e-324",
                         "2.2250738585072011e-308",
                         "1.7976931348623158e308",
                         "1.7976931348623159e308",
                         "1e400",
                         "1e-400",
                         "0e999999999999",
                         "1e-99999999999999999999",
                         "0.00000000000000000000000000000001234567890123456789"};
  for (size_t i = 0; i < RR_COUNT_OF(texts); i++) check_double(texts[i]);
  double value = 0;
  const char *refused[] = {"", "-", ".", "e5", "inf", "nan", " 1"};
  for (size_t i = 0; i < RR_COUNT_OF(refused); i++) {
    CHECK(!rr_parse_double(refused[i], refused[i] + strlen(refused[i]), &value), "\"%s\"", refused[i]);
  }
}

static void test_random_doubles(void) {
  uint64_t state = 1;
  char text[1200];
  for (int i = 0; i < 200000; i++) {
    double value = ldexp((double)(next_random(&state) >> 11), (int)(next_random(&state) % 200) - 170);
    (void)snprintf(text, sizeof text, "%.*g", (int)(next_random(&state) % 21) + 1, value);
    check_double(text);
  }
  // Exactly half way between two doubles, and the least bit more, over the whole range.
  for (int i = 0; i < 3000; i++) {
    uint64_t bits = next_random(&state) % (UINT64_C(0x7fe) << 52) >> (i % 8 == 0 ? 11 : 0);
    double low = rr_load_f64(&bits);
    (void)snprintf(text, sizeof text, "%.1000Le", ((long double)low + nextafter(low, INFINITY)) / 2);
    check_double(text);
    text[1000] = '1';
    check_double(text);
  }
}

static void test_integers(void) {
  const struct {
    const char *text;
    bool fits;
    int64_t value;
  } cases[] = {{"9223372036854775807", true, INT64_MAX},
               {"-9223372036854775808", true, INT64_MIN},
               {"+007", true, 7},
               {"9223372036854775808", false, 0},
               {"-9223372036854775809", false, 0},
               {"18446744073709551617", false, 0},
               {"-", false, 0}};
  for (size_t i = 0; i < RR_COUNT_OF(cases); i++) {
    int64_t value = 0;
    const char *text = cases[i].text, *end = text + strlen(text);
    CHECK(rr_parse_int64(text, end, &value) == (cases[i].fits ? end : NULL) && value == cases[i].value, "%s", text);
  }
}

static void test_base64(void) {
  uint8_t out[16];
  size_t size = 0;
  CHECK(rr_decode_base64(RR_TEXT("cmln\r\ncmVlbA=="), out, &size) && size == 7 && memcmp(out, "rigreel", 7) == 0, "%zu",
        size);
  CHECK(!rr_decode_base64(RR_TEXT("cmlnc"), out, &size), "a lone digit is not a byte");
  CHECK(!rr_decode_base64(RR_TEXT("cg==cg=="), out, &size), "nothing follows padding");
}

static void test_format(void) {
#define EVERY_FORM                                                                                          \
  "%s|%.*s|%c|%d|%u|%02x|%zu|%llu|%lld|%%", "one", 2, "three", 'c', -5, 4000000000U, 10, (size_t)77, ~0ULL, \
      -9000000000LL
  char got[100], wanted[100];
  int size = snprintf(wanted, sizeof wanted, EVERY_FORM);
  CHECK(rr_format(got, sizeof got, EVERY_FORM) == (size_t)size && strcmp(got, wanted) == 0, "%s", got);
  char name[150] = {0}, message[200];
  memset(name, 'n', sizeof name - 1);
  CHECK(rr_format(message, sizeof message, "%.*s!", RR_SHOW(rr_text_of(name))) == 101 && message[100] == '!', "long");
  CHECK(rr_format(got, 4, "%s", "longer") == 3 && strcmp(got, "lon") == 0, "%s", got);
}

int main(void) {
  test_known_hard_doubles();
  test_random_doubles();
  test_integers();
  test_base64();
  test_format();
  return failure_count > 0;
}
