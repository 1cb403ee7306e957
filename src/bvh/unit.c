// BVH has no unit, but nearly every file holds a human.
#include "bvh/reader.h"

// From an adult's toe to a fingertip, along the bones. Unlike a height, it does not depend on the pose or the up axis.
static const double human_reach_meters = 2.2;

#define FOOT_METERS 0.3048

static const struct {
  double meters;
  const char *name;
} units[] = {
    {0.01, "centimetres"},
    {1, "metres"},
    {0.001, "millimetres"},
    {0.0254, "inches"},
    {0.1, "decimetres"},
    {FOOT_METERS, "feet"},
    {0.0254 / 0.45, "the CMU library's 5.64 cm"},
};

// The longest way along the bones between two ends. It leaves out what lies above the topmost fork, which only places
// the figure, unless there is no fork.
RR_NODISCARD static bool measure_reach(rr_builder *builder, double *reach) {
  double *below = RR_NEW(&builder->step, double, builder->nodes.count), longest_chain = 0;
  RR_TRY(below);
  *reach = 0;
  for (uint32_t i = builder->nodes.count; i-- > 0;) {
    const rr_node *node = &builder->nodes.items[i];
    if (node->parent < 0) continue;
    double chain = below[i] + rr_length(rr_vec3_load(node->translation)), *sibling_chain = &below[node->parent];
    if (*sibling_chain > 0 && chain > 0) *reach = RR_MAX(*reach, *sibling_chain + chain);
    *sibling_chain = RR_MAX(*sibling_chain, chain);
    longest_chain = RR_MAX(longest_chain, chain);
  }
  if (*reach == 0) *reach = longest_chain;
  return true;
}

// Hardly any file is in feet, while a rig in metres whose IK targets hang from its root measures twice its size.
static double misfit(double reach, double unit) {
  double size = reach * unit / human_reach_meters;
  return RR_MAX(size, 1 / size) * (unit == FOOT_METERS ? 2 : 1);
}

bool rr_bvh_choose_unit(rr_builder *builder, double *meters_per_unit) {
  *meters_per_unit = builder->options.meters_per_unit;
  if (*meters_per_unit > 0) return true;
  double reach = 0;
  RR_TRY(measure_reach(builder, &reach));
  size_t best = 0;
  for (size_t i = 1; reach > 0 && i < RR_COUNT_OF(units); i++) {
    if (misfit(reach, units[i].meters) < misfit(reach, units[best].meters)) best = i;
  }
  *meters_per_unit = units[best].meters;
  rr_warn(builder, RR_WARNING_BVH_UNIT_GUESSED,
          "BVH has no unit, so it is taken to be %s, which %s; the option metersPerUnit sets another", units[best].name,
          reach > 0 ? "brings the skeleton nearest to a human's size" : "is the commonest");
  return true;
}
