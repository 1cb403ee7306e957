#include "fbx/animation/formulas.h"

void rr_fbx_get_floats(rr_fbx_reader *reader, rr_fbx_object *object, rr_text name, float fallback, uint32_t count,
                       float *out) {
  rr_fbx_property property = rr_fbx_property_of(&reader->tree, object, name);
  if (property.exists && property.number_count < count) {
    rr_warn(reader->builder, RR_WARNING_FBX_VALUE_REPAIRED,
            "%.*s of \"%.*s\" has %u of its %u numbers, so the rest are 0", RR_SHOW(name), RR_SHOW(object->name),
            property.number_count, count);
  }
  for (uint32_t i = 0; i < count; i++) {
    out[i] = property.exists ? (float)property.numbers[i] : fallback;
    if (isfinite(out[i])) continue;
    out[i] = fallback;
    rr_warn(reader->builder, RR_WARNING_FBX_VALUE_REPAIRED, "%.*s of \"%.*s\" is not finite, so its default is used",
            RR_SHOW(name), RR_SHOW(object->name));
  }
}

void rr_fbx_inputs(const rr_fbx_scope *scope, rr_text name, float fallback, uint32_t count, rr_operand *operands) {
  rr_fbx_reader *reader = scope->reader;
  rr_layer_stack stacked = {.parameter_count = count, .factor = 1, .order = {-1, RR_ORDER_XYZ}};
  rr_fbx_get_floats(reader, scope->object, name, fallback, count, stacked.rest);
  rr_fbx_animated *animated = rr_fbx_find_animated(reader, scope->object, name);
  if (animated && animated->target.kind == RR_TARGET_UNKNOWN) animated->target = scope->target;
  if (animated && animated->variable_count < count && rr_fbx_leaves_rest(animated, stacked.rest, count)) {
    for (uint32_t i = 0; i < count; i++) {
      animated->variables[i] = rr_builder_variable(reader->builder, stacked.rest[i]);
      stacked.parameters[i] =
          (rr_parameter){.kind = RR_PARAMETER_VARIABLE, .index = (uint32_t)animated->variables[i].variable};
    }
    if (rr_fbx_add_tracks(reader, animated, &stacked)) animated->variable_count = count;
  }
  for (uint32_t i = 0; i < count; i++) {
    operands[i] = animated && i < animated->variable_count ? animated->variables[i] : rr_constant(stacked.rest[i]);
  }
}

rr_operand rr_fbx_input(const rr_fbx_scope *scope, const char *name, float fallback) {
  rr_operand operand;
  rr_fbx_inputs(scope, rr_text_of(name), fallback, 1, &operand);
  return operand;
}

const char *rr_fbx_present_name(const rr_fbx_scope *scope, const char *name, const char *other) {
  // The object's own value under an older name outranks the template's under the newer.
  rr_fbx_tree *tree = &scope->reader->tree;
  rr_fbx_object *object = scope->object;
  if (rr_fbx_own_property(tree, &object->properties, rr_text_of(name)).exists) return name;
  if (rr_fbx_find_animated(scope->reader, object, rr_text_of(name))) return name;
  if (rr_fbx_own_property(tree, &object->properties, rr_text_of(other)).exists) return other;
  return rr_fbx_property_of(tree, object, rr_text_of(name)).exists ? name : other;
}

rr_operand rr_fbx_op(const rr_fbx_scope *scope, rr_op op, rr_operand a, rr_operand b) {
  return rr_builder_op(scope->reader->builder, op, a, b);
}

rr_operand rr_fbx_choose(const rr_fbx_scope *scope, rr_operand condition, rr_operand a, rr_operand b) {
  if (condition.variable < 0) return condition.rest != 0 ? a : b;
  rr_operand otherwise = rr_fbx_op(scope, RR_OP_SUBTRACT, rr_constant(1), condition);
  a = rr_fbx_op(scope, RR_OP_MULTIPLY, condition, a);
  return rr_fbx_op(scope, RR_OP_ADD, a, rr_fbx_op(scope, RR_OP_MULTIPLY, otherwise, b));
}

void rr_fbx_bind(const rr_fbx_scope *scope, int field, rr_operand operand) {
  rr_target_kind target = scope->target.kind;
  uint8_t kind = target == RR_TARGET_MATERIAL ? RR_PARAMETER_MATERIAL
                 : target == RR_TARGET_LIGHT  ? RR_PARAMETER_LIGHT
                                              : RR_PARAMETER_CAMERA;
  rr_builder_follow(scope->reader->builder, (rr_parameter){kind, (uint8_t)field, (uint32_t)scope->target.index, 0},
                    operand);
}

void rr_fbx_bind_color(const rr_fbx_scope *scope, int red_field, const rr_operand color[3]) {
  for (int i = 0; i < 3; i++) {
    bool is_linear = scope->reader->is_blender;
    rr_fbx_bind(scope, red_field + i, is_linear ? rr_fbx_op(scope, RR_OP_TO_SRGB, color[i], color[i]) : color[i]);
  }
}
