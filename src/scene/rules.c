#include "scene/rules.h"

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
    case RR_OP_TAN: return rr_sin(a) / rr_cos(a);
    case RR_OP_ATAN: return rr_atan2(a, 1);
    case RR_OP_TRUNCATE: return trunc(a);
    case RR_OP_TO_SRGB: return a <= 0.0031308 ? 12.92 * a : 1.055 * pow(a, 1 / 2.4) - 0.055;
    case RR_OP_FLAG: return rr_is_set(a);
  }
  return 0;
}

const float rr_default_material[RR_MATERIAL_FIELD_COUNT] = {RR_MATERIAL_FIELDS(RR_FIELD_DEFAULT)};

bool rr_resolve_material(const float *base, const float *overrides, float *values) {
  bool overridden = false;
  if (!base) base = rr_default_material;
  for (int i = 0; i < RR_MATERIAL_FIELD_COUNT; i++) {
    bool set = overrides && !isnan(overrides[i]);
    values[i] = set ? overrides[i] : base[i];
    overridden |= set;
  }
  if (!isnan(values[RR_MATERIAL_TRANSPARENCY])) values[RR_MATERIAL_OPACITY] = 1 - values[RR_MATERIAL_TRANSPARENCY];
  values[RR_MATERIAL_TRANSPARENCY] = 1 - values[RR_MATERIAL_OPACITY];
  if (isnan(values[RR_MATERIAL_ROUGHNESS])) {
    values[RR_MATERIAL_ROUGHNESS] = 0.9F - 0.75F * values[RR_MATERIAL_REFLECTIVITY];
  }
  for (int i = 0; i < 3; i++) {
    float *emissive = &values[RR_MATERIAL_EMISSIVE_RED + i];
    if (isnan(*emissive)) *emissive = values[RR_MATERIAL_RED + i] * values[RR_MATERIAL_LUMINOSITY];
  }
  return overridden;
}

static rr_vec3 pivot(const float *pivots, int field) { return rr_vec3_load(pivots + (field - RR_NODE_PRE_ROTATION)); }

rr_folded_pivots rr_fold_pivots(const float *pivots, double radians_per_unit) {
  rr_folded_pivots folded;
  rr_vec3 rotation_pivot = pivot(pivots, RR_NODE_ROTATION_PIVOT), scaling_pivot = pivot(pivots, RR_NODE_SCALING_PIVOT);
  rr_quat post = rr_quat_from_euler(rr_scale(pivot(pivots, RR_NODE_POST_ROTATION), radians_per_unit), RR_ORDER_XYZ);
  rr_quat_store(folded.inverse_post_rotation, rr_quat_conjugate(post));
  rr_vec3_store(folded.offset, rr_add(pivot(pivots, RR_NODE_ROTATION_OFFSET), rotation_pivot));
  rr_vec3_store(folded.lever,
                rr_subtract(rr_add(pivot(pivots, RR_NODE_SCALING_OFFSET), scaling_pivot), rotation_pivot));
  rr_vec3_store(folded.scaling_pivot, scaling_pivot);
  return folded;
}

enum { PLACED, WAITING, ON_PATH };

static uint32_t file_position(const rr_family *family, int32_t node) {
  return family->infos ? family->infos[node].file_position : (uint32_t)node;
}

static int32_t break_cycle(const rr_family *family, int32_t member) {
  int32_t last = member;
  for (int32_t node = family->parents[member]; node != member; node = family->parents[node]) {
    if (file_position(family, node) > file_position(family, last)) last = node;
  }
  family->parents[last] = -1;
  return last;
}

int32_t rr_sort_parents_first(const rr_family *family, uint32_t *order) {
  uint8_t *marks = family->marks;
  int32_t orphan = -1;
  for (uint32_t i = 0; i < family->count; i++) marks[family->nodes ? family->nodes[i] : i] = WAITING;
  for (uint32_t i = 0; i < family->count;) {
    uint32_t depth = 0;
    int32_t node = (int32_t)(family->nodes ? family->nodes[i] : i);
    for (; node >= 0 && marks[node] == WAITING; node = family->parents[node]) {
      marks[node] = ON_PATH;
      family->stack[depth++] = (uint32_t)node;
    }
    if (node >= 0 && marks[node] == ON_PATH) {
      // The same walk is made again, and now ends at a root.
      orphan = break_cycle(family, node);
      while (depth > 0) marks[family->stack[--depth]] = WAITING;
      continue;
    }
    while (depth > 0) {
      *order = family->stack[--depth];
      marks[*order++] = PLACED;
    }
    i++;
  }
  return orphan;
}

bool rr_bound_points(const float *points, size_t count, float bounds[6]) {
  rr_f32x4 low = rr_splat(INFINITY), high = rr_splat(-INFINITY);
  for (size_t i = 0; i < count; i++) {
    const float *at = points + i * 3;
    rr_f32x4 point = i + 1 < count ? rr_load4(at) : (rr_f32x4){at[0], at[1], at[2], 0};
    // An infinity becomes NaN, which no comparison picks.
    point += point * 0;
    low = rr_min4(low, point);
    high = rr_max4(high, point);
  }
  for (int axis = 0; axis < 3; axis++) {
    bounds[axis] = low[axis];
    bounds[3 + axis] = high[axis];
  }
  return low[0] <= high[0] && low[1] <= high[1] && low[2] <= high[2];
}
