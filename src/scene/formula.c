#include "scene/state.h"

rr_term rr_builder_variable(rr_builder *builder, float rest) {
  float *variable = RR_PUSH(&builder->arena, &builder->state->variables);
  if (!variable) return rr_constant(rest);
  *variable = rest;
  return (rr_term){(int32_t)builder->state->variables.count - 1, rest};
}

// A constant operand is a variable that nothing writes.
static uint32_t operand(rr_builder *builder, rr_term term) {
  return (uint32_t)(term.variable >= 0 ? term : rr_builder_variable(builder, term.rest)).variable;
}

rr_term rr_builder_op(rr_builder *builder, rr_op op, rr_term a, rr_term b) {
  float rest = (float)rr_apply_op(op, a.rest, b.rest);
  if (a.variable < 0 && b.variable < 0) return rr_constant(rest);
  rr_term result = rr_builder_variable(builder, rest);
  rr_formula *formula = RR_PUSH(&builder->arena, &builder->state->formulas);
  if (formula) *formula = (rr_formula){op, operand(builder, a), operand(builder, b), (uint32_t)result.variable};
  return result;
}

void rr_builder_bind(rr_builder *builder, rr_cell cell, rr_term term) {
  if (cell.kind == RR_CELL_MATERIAL) builder->materials.items[cell.index].values[cell.field] = term.rest;
  if (cell.kind == RR_CELL_LIGHT) builder->lights.items[cell.index].values[cell.field] = term.rest;
  if (cell.kind == RR_CELL_CAMERA) builder->cameras.items[cell.index].values[cell.field] = term.rest;
  if (term.variable < 0) return;
  rr_binding *binding = RR_PUSH(&builder->arena, &builder->state->bindings);
  if (binding) *binding = (rr_binding){cell, (uint32_t)term.variable};
}
