#include "base/format.h"

typedef struct {
  char *next, *last;
} writer;

static void put(writer *w, char c) {
  if (w->next < w->last) *w->next++ = c;
}

static void put_number(writer *w, unsigned long long number, unsigned base, int width) {
  char digits[24];
  int count = 0;
  do {
    digits[count++] = "0123456789abcdef"[number % base];
    number /= base;
  } while (number > 0);
  for (; width > count; width--) put(w, '0');
  while (count > 0) put(w, digits[--count]);
}

size_t rr_format_list(char *out, size_t size, const char *format, va_list arguments) {
  writer w = {out, out + size - 1};
  for (; *format; format++) {
    if (*format != '%' || *++format == '%') {
      put(&w, *format);
      continue;
    }
    int width = 0, most = INT32_MAX;
    for (; rr_is_digit(*format); format++) width = width * 10 + (*format - '0');
    if (*format == '.') {
      unsigned given = va_arg(arguments, unsigned);
      most = (int)RR_MIN(given, RR_MOST_SHOWN_BYTES);
      format += 2;
    }
    if (*format == 's') {
      for (const char *text = va_arg(arguments, const char *); most > 0 && *text; most--) put(&w, *text++);
      continue;
    }
    long long number = 0;
    if (*format == 'z') {
      number = (long long)va_arg(arguments, size_t);
      format++;
    } else if (*format == 'l') {
      number = va_arg(arguments, long long);
      format += 2;
    } else {
      number = va_arg(arguments, int);
      if (*format != 'd') number = (unsigned)number;
    }
    bool negative = *format == 'd' && number < 0;
    if (negative) put(&w, '-');
    if (*format == 'c') {
      put(&w, (char)number);
    } else {
      put_number(&w, negative ? 0 - (unsigned long long)number : (unsigned long long)number, *format == 'x' ? 16 : 10,
                 width);
    }
  }
  *w.next = 0;
  return (size_t)(w.next - out);
}

size_t rr_format(char *out, size_t size, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t written = rr_format_list(out, size, format, arguments);
  va_end(arguments);
  return written;
}
