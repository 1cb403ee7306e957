#include "scene/rules/material_values.h"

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
