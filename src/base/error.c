#include "base/error.h"

#include "base/format.h"

void rr_error_set(rr_error *error, rr_error_code code, const char *format, ...) {
  if (error->code != RR_ERROR_NONE) return;
  error->code = code;
  va_list arguments;
  va_start(arguments, format);
  rr_format_list(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
}

const char *rr_error_name(rr_error_code code) {
#define RR_ERROR_NAME(name) #name,
  static const char *const names[] = {"", RR_ERRORS(RR_ERROR_NAME) "TypeError", "RangeError"};
  return names[code];
}
