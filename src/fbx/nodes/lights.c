#include "fbx/animation/formulas.h"

enum { TYPE_POINT, TYPE_DIRECTIONAL, TYPE_SPOT };
enum { DECAY_QUADRATIC = 2 };

static void bind_scaled(const rr_fbx_scope *light, int field, const char *name, float fallback, double factor) {
  rr_fbx_bind(light, field, rr_fbx_op(light, RR_OP_MULTIPLY, rr_fbx_input(light, name, fallback), rr_constant(factor)));
}

static void bind_switch(const rr_fbx_scope *light, int field, const char *name, float fallback) {
  rr_operand operand = rr_fbx_input(light, name, fallback);
  rr_fbx_bind(light, field, rr_fbx_op(light, RR_OP_FLAG, operand, operand));
}

bool rr_fbx_read_light(rr_fbx_reader *reader, rr_fbx_object *object, int32_t node) {
  rr_builder *builder = reader->builder;
  const rr_fbx_scope scope = {reader, object, {RR_TARGET_LIGHT, (int32_t)builder->lights.count, -1}}, *s = &scope;
  rr_light *light = rr_builder_add_light(builder);
  RR_TRY(light);
  light->node = node;
  int32_t type = rr_fbx_get_integer(&reader->tree, object, "LightType", TYPE_POINT);
  int32_t decay = type == TYPE_DIRECTIONAL ? 0 : rr_fbx_get_integer(&reader->tree, object, "DecayType", 0);
  rr_text name = builder->nodes.items[node].name;
  if (type < TYPE_POINT || type > TYPE_SPOT) {
    rr_warn(builder, RR_WARNING_FBX_LIGHT_APPROXIMATED, "the area or volume light \"%.*s\" is given as a point light",
            RR_SHOW(name));
  }
  if (decay > DECAY_QUADRATIC) {
    rr_warn(builder, RR_WARNING_FBX_LIGHT_APPROXIMATED, "the cubic decay of the light \"%.*s\" is given as quadratic",
            RR_SHOW(name));
  }
  light->values[RR_LIGHT_TYPE] = type == TYPE_DIRECTIONAL ? RR_LIGHT_DIRECTIONAL
                                 : type == TYPE_SPOT      ? RR_LIGHT_SPOT
                                                          : RR_LIGHT_POINT;
  light->values[RR_LIGHT_CONSTANT] = decay <= 0;
  light->values[RR_LIGHT_LINEAR] = decay == 1;
  light->values[RR_LIGHT_QUADRATIC] = decay >= DECAY_QUADRATIC;

  rr_operand color[3];
  rr_fbx_inputs(s, RR_TEXT("Color"), 1, 3, color);
  rr_fbx_bind_color(s, RR_LIGHT_RED, color);
  rr_fbx_bind(s, RR_LIGHT_INTENSITY, rr_fbx_op(s, RR_OP_DIVIDE, rr_fbx_input(s, "Intensity", 100), rr_constant(100)));
  bind_switch(s, RR_LIGHT_ENABLED, "CastLight", 1);
  bind_switch(s, RR_LIGHT_CASTS_SHADOWS, "CastShadows", 0);
  if (rr_fbx_get_integer(&reader->tree, object, "EnableFarAttenuation", 0) != 0) {
    bind_scaled(s, RR_LIGHT_RANGE, "FarAttenuationEnd", 0, builder->space.length_scale);
  }
  if (type != TYPE_SPOT) return true;
  const char *outer = rr_fbx_present_name(s, "OuterAngle", rr_fbx_present_name(s, "ConeAngle", "Cone angle"));
  bind_scaled(s, RR_LIGHT_INNER_ANGLE, rr_fbx_present_name(s, "InnerAngle", "HotSpot"), 0, RR_RADIANS_PER_DEGREE);
  bind_scaled(s, RR_LIGHT_OUTER_ANGLE, outer, 45, RR_RADIANS_PER_DEGREE);
  rr_fbx_bind(s, RR_LIGHT_FALLOFF, rr_constant(1));
  return true;
}
