#include "scene/rules/operations.h"

double rr_apply_op(rr_op op, double a, double b) {
  switch (op) {
    case RR_OP_ADD: return a + b;
    case RR_OP_SUBTRACT: return a - b;
    case RR_OP_MULTIPLY: return a * b;
    case RR_OP_DIVIDE: return b == 0 ? 0 : a / b;
    case RR_OP_MIN: return RR_MIN(a, b);
    case RR_OP_MAX: return RR_MAX(a, b);
    case RR_OP_LESS: return a < b;
    case RR_OP_SQRT: return a > 0 ? sqrt(a) : 0;
    case RR_OP_TAN: return tan(a);
    case RR_OP_ATAN: return atan(a);
    case RR_OP_TRUNCATE: return trunc(a);
    case RR_OP_TO_SRGB: return a <= 0.0031308 ? 12.92 * a : 1.055 * pow(a, 1 / 2.4) - 0.055;
    case RR_OP_FLAG: return rr_is_set(a);
  }
  return 0;
}
