// Properties as the inputs of formulas, for what the scene does not hold in the file's own terms.
#include "fbx/animated.h"

void rr_fbx_get_floats(rr_fbx_reader *reader, rr_fbx_object *object, rr_text name, float fallback, uint32_t count,
                       float *out) {
  rr_fbx_property property = rr_fbx_property_of(&reader->tree, object, name);
  for (uint32_t i = 0; i < count; i++) {
    out[i] = property.exists ? (float)property.numbers[i] : fallback;
    if (isfinite(out[i])) continue;
    out[i] = fallback;
    rr_warn(reader->builder, RR_WARNING_FBX_VALUE_REPAIRED, "%.*s of \"%.*s\" is not finite, so its default is used",
            RR_SHOW(name), RR_SHOW(object->name));
  }
}

void rr_fbx_terms(const rr_fbx_subject *subject, rr_text name, float fallback, uint32_t count, rr_term *terms) {
  rr_fbx_reader *reader = subject->reader;
  rr_mix mix = {.cell_count = count, .factor = 1, .order = {-1, RR_ORDER_XYZ}};
  rr_fbx_get_floats(reader, subject->object, name, fallback, count, mix.rest);
  rr_fbx_animated *animated = rr_fbx_find_animated(reader, subject->object, name);
  if (animated && animated->target.kind == RR_TARGET_UNKNOWN) animated->target = subject->target;
  if (animated && animated->variable_count < count && rr_fbx_departs(animated, mix.rest, count)) {
    for (uint32_t i = 0; i < count; i++) {
      animated->variables[i] = rr_builder_variable(reader->builder, mix.rest[i]);
      mix.cells[i] = (rr_cell){.kind = RR_CELL_VARIABLE, .index = (uint32_t)animated->variables[i].variable};
    }
    if (rr_fbx_play(reader, animated, &mix)) animated->variable_count = count;
  }
  for (uint32_t i = 0; i < count; i++) {
    terms[i] = animated && i < animated->variable_count ? animated->variables[i] : rr_constant(mix.rest[i]);
  }
}

rr_term rr_fbx_term(const rr_fbx_subject *subject, const char *name, float fallback) {
  rr_term term;
  rr_fbx_terms(subject, rr_text_of(name), fallback, 1, &term);
  return term;
}

const char *rr_fbx_either(const rr_fbx_subject *subject, const char *name, const char *other) {
  // The object's own value under an older name outranks the template's under the newer.
  rr_fbx_tree *tree = &subject->reader->tree;
  rr_fbx_object *object = subject->object;
  if (rr_fbx_own_property(tree, &object->properties, rr_text_of(name)).exists) return name;
  if (rr_fbx_find_animated(subject->reader, object, rr_text_of(name))) return name;
  if (rr_fbx_own_property(tree, &object->properties, rr_text_of(other)).exists) return other;
  return rr_fbx_property_of(tree, object, rr_text_of(name)).exists ? name : other;
}

rr_term rr_fbx_op(const rr_fbx_subject *subject, rr_op op, rr_term a, rr_term b) {
  return rr_builder_op(subject->reader->builder, op, a, b);
}

rr_term rr_fbx_choose(const rr_fbx_subject *subject, rr_term condition, rr_term a, rr_term b) {
  if (condition.variable < 0) return condition.rest != 0 ? a : b;
  rr_term otherwise = rr_fbx_op(subject, RR_OP_SUBTRACT, rr_constant(1), condition);
  a = rr_fbx_op(subject, RR_OP_MULTIPLY, condition, a);
  return rr_fbx_op(subject, RR_OP_ADD, a, rr_fbx_op(subject, RR_OP_MULTIPLY, otherwise, b));
}

void rr_fbx_bind(const rr_fbx_subject *subject, int field, rr_term term) {
  rr_target_kind target = subject->target.kind;
  uint8_t kind = target == RR_TARGET_MATERIAL ? RR_CELL_MATERIAL
                 : target == RR_TARGET_LIGHT  ? RR_CELL_LIGHT
                                              : RR_CELL_CAMERA;
  rr_builder_bind(subject->reader->builder, (rr_cell){kind, (uint8_t)field, (uint32_t)subject->target.index, 0}, term);
}
