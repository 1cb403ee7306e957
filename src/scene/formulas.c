#include "scene/rules/operations.h"
#include "scene/state.h"

rr_operand rr_builder_variable(rr_builder *builder, float rest) {
  float *variable = RR_PUSH(&builder->arena, &builder->state->variables);
  if (!variable) return rr_constant(rest);
  *variable = rest;
  return (rr_operand){(int32_t)builder->state->variables.count - 1, rest};
}

// A constant operand is a variable that nothing writes.
static uint32_t operand(rr_builder *builder, rr_operand value) {
  return (uint32_t)(value.variable >= 0 ? value : rr_builder_variable(builder, value.rest)).variable;
}

rr_operand rr_builder_op(rr_builder *builder, rr_op op, rr_operand a, rr_operand b) {
  float rest = (float)rr_apply_op(op, a.rest, b.rest);
  if (a.variable < 0 && b.variable < 0) return rr_constant(rest);
  rr_operand result = rr_builder_variable(builder, rest);
  rr_formula *formula = RR_PUSH(&builder->arena, &builder->state->formulas);
  if (formula) *formula = (rr_formula){op, operand(builder, a), operand(builder, b), (uint32_t)result.variable};
  return result;
}

void rr_builder_follow(rr_builder *builder, rr_parameter parameter, rr_operand value) {
  if (parameter.kind == RR_PARAMETER_MATERIAL)
    builder->materials.items[parameter.index].values[parameter.field] = value.rest;
  if (parameter.kind == RR_PARAMETER_LIGHT) builder->lights.items[parameter.index].values[parameter.field] = value.rest;
  if (parameter.kind == RR_PARAMETER_CAMERA)
    builder->cameras.items[parameter.index].values[parameter.field] = value.rest;
  if (value.variable < 0) return;
  rr_formula_result *binding = RR_PUSH(&builder->arena, &builder->state->bindings);
  if (binding) *binding = (rr_formula_result){parameter, (uint32_t)value.variable};
}
