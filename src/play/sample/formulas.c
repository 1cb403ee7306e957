// Works out the values that follow from animated ones.
#include "play/sample/stages.h"
#include "scene/rules/operations.h"

void rr_play_formulas(const rr_scene *scene, rr_pose *pose) {
  float *variables = RR_IN(pose, float, scene->pose.variables);
  const rr_formula *formulas = RR_ITEMS(scene, rr_formula, scene->formulas);
  for (uint32_t i = 0; i < scene->formulas.count; i++) {
    variables[formulas[i].result] =
        (float)rr_apply_op(formulas[i].op, variables[formulas[i].a], variables[formulas[i].b]);
  }
  const rr_formula_output *outputs = RR_ITEMS(scene, rr_formula_output, scene->formula_outputs);
  for (uint32_t i = 0; i < scene->formula_outputs.count; i++)
    rr_store_value(pose, &outputs[i].target, variables[outputs[i].variable]);
}
