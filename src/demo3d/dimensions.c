// Reads the dimensions of primitives and belts, with their defaults.
#include "demo3d/shape.h"
#include "demo3d/surface.h"

typedef struct {
  rr_builder *builder;
  const demo3d_element *properties;
  demo3d_shape *shape;
  const demo3d_element **materials;
} source;

static float number(const source *from, demo3d_tag tag, float otherwise) {
  return demo3d_number(from->builder, from->properties, tag, otherwise);
}

static float length(const source *from, demo3d_tag tag, float otherwise) { return fabsf(number(from, tag, otherwise)); }

static const demo3d_element *material_of(const demo3d_element *element, demo3d_tag tag) {
  return demo3d_get(demo3d_get(element, tag), TAG_MeshMaterial);
}

static void center(demo3d_shape *shape, float x, float y, float z) {
  const float sizes[] = {x, y, z};
  for (int i = 0; i < 3; i++) {
    shape->high[i] = sizes[i] / 2;
    shape->low[i] = -shape->high[i];
  }
}

static uint32_t steps_for(float count, float least) {
  return (uint32_t)RR_MIN(RR_MAX(ceilf(count), least), DEMO3D_MOST_STEPS);
}

// Keeps the angle positive and within a turn.
static void set_arc(demo3d_shape *shape, float start, float angle) {
  shape->angle = RR_MIN(fabsf(angle), 360);
  shape->start_angle = angle < 0 ? start - shape->angle : start;
}

static void measure_cylinder(const source *from, uint32_t default_slices) {
  demo3d_shape *shape = from->shape;
  center(shape, 0, length(from, TAG_Length, 1), 0);
  shape->radius = length(from, TAG_Radius, 0.5F);
  shape->inner_radius = fminf(length(from, TAG_InnerRadius, 0), shape->radius);
  shape->top_ratio = length(from, TAG_RadiusRatio, 1);
  shape->bottom_ratio = length(from, TAG_ConeRatio, 1);
  set_arc(shape, number(from, TAG_StartAngle, 0), number(from, TAG_Angle, 360));
  shape->steps = steps_for(length(from, TAG_Slices, (float)default_slices), 3);
}

static void measure_tube(const source *from) {
  demo3d_shape *shape = from->shape;
  center(shape, length(from, TAG_Width, 0.25F), length(from, TAG_Height, 1), length(from, TAG_Depth, 0.25F));
  float reach = RR_MIN(shape->high[0], shape->high[2]), thickness = length(from, TAG_Thickness, 0.015F);
  shape->thickness = RR_MIN(thickness, reach);
  for (int i = 0; i < 4; i++) {
    const demo3d_element *corner = demo3d_get(from->properties, TAG_CornerXmaxZmax + i);
    shape->corner_radii[i] = fminf(fabsf(demo3d_number(from->builder, corner, TAG_Radius, 0)), reach);
  }
  const demo3d_element *outer = material_of(from->properties, TAG_OuterMaterial);
  if (outer) from->materials[DEMO3D_TUBE_WALL] = outer;
  for (int i = 0; i < 2; i++) {
    const demo3d_element *lid = demo3d_get(from->properties, TAG_EndYmax + i), *own = material_of(lid, TAG_Material);
    if (!demo3d_switch(from->builder, lid, TAG_Visible, false)) continue;
    shape->drawn_slots |= 1U << (DEMO3D_TOP_LID + i);
    shape->lid_thickness[i] =
        fminf(fabsf(demo3d_number(from->builder, lid, TAG_Thickness, thickness)), 2 * shape->high[1]);
    from->materials[DEMO3D_TOP_LID + i] = own ? own : from->materials[DEMO3D_TUBE_WALL];
  }
}

// What straight and curved belts share. Gives the width.
static float measure_belt(const source *from) {
  demo3d_shape *shape = from->shape;
  float thickness = length(from, TAG_CenterDiameter, length(from, TAG_BeltDiameter, 0.06F));
  if (demo3d_switch(from->builder, from->properties, TAG_UseBeltCenterHeight, false)) {
    thickness = length(from, TAG_BeltCenterHeight, thickness);
  }
  shape->low[1] = -thickness;
  bool has_slab = demo3d_switch(from->builder, from->properties, TAG_CenterVisible, true);
  shape->drawn_slots = has_slab ? 1U << DEMO3D_SURFACE | 1U << DEMO3D_SURFACE_SIDE : 0;
  const demo3d_element *surface = material_of(from->properties, TAG_SurfaceMaterial);
  const demo3d_element *side = material_of(from->properties, TAG_SurfaceSideMaterial);
  if (surface) from->materials[DEMO3D_SURFACE] = surface;
  from->materials[DEMO3D_SURFACE_SIDE] = side ? side : from->materials[DEMO3D_SURFACE];
  for (int i = 0; i < (shape->kind == DEMO3D_STRAIGHT_BELT ? 4 : 2); i++) {
    const demo3d_element *rail = demo3d_get(from->properties, TAG_LeftSide + i);
    if (!rail || !demo3d_switch(from->builder, rail, TAG_SideVisible, true)) continue;
    shape->drawn_slots |= 1U << (DEMO3D_LEFT_RAIL + i);
    from->materials[DEMO3D_LEFT_RAIL + i] = material_of(rail, TAG_Material);
  }
  return length(from, TAG_BeltWidth, length(from, TAG_Width, 0.5F));
}

static void measure_straight_belt(const source *from) {
  demo3d_shape *shape = from->shape;
  shape->high[2] = measure_belt(from) / 2;
  shape->low[2] = -shape->high[2];
  shape->left_padding = fminf(number(from, TAG_LeftPadding, 0), 2 * shape->high[2]);
  shape->right_padding = fminf(number(from, TAG_RightPadding, 0), 2 * shape->high[2] - shape->left_padding);
  shape->low[0] = number(from, TAG_StartPadding, 0);
  float unpadded = length(from, TAG_Length, 2) - shape->low[0] - number(from, TAG_EndPadding, 0);
  float belt_length = length(from, TAG_BeltLength, RR_MAX(unpadded, 0));
  shape->high[0] = shape->low[0] + belt_length;
  for (int i = 0; i < 4; i++) {
    rr_text cap = demo3d_word(from->properties, i < 2 ? TAG_BeltCapEnd : TAG_BeltCapStart);
    if (rr_text_is_any_case(cap, "Cylinder")) shape->corner_radii[i] = RR_MIN(-shape->low[1], belt_length) / 2;
  }
}

static void measure_curved_belt(const source *from) {
  demo3d_shape *shape = from->shape;
  shape->inner_radius = length(from, TAG_InnerRadius, 0.5F);
  shape->radius = shape->inner_radius + measure_belt(from);
  // It starts on +x, a quarter turn after a cylinder does.
  set_arc(shape, 90, number(from, TAG_Angle, 90));
  shape->steps = steps_for(shape->angle / fmaxf(length(from, TAG_StepAngle, 15), 1), 4);
}

uint32_t demo3d_measure_shape(rr_builder *builder, demo3d_shape_kind kind, const demo3d_element *properties,
                              uint32_t default_slices, demo3d_shape *shape,
                              const demo3d_element *materials[DEMO3D_MOST_SLOTS]) {
  const source *from = &(source){builder, properties, shape, materials};
  *shape = (demo3d_shape){.kind = kind, .drawn_slots = 1};
  for (int i = 0; i < DEMO3D_MOST_SLOTS; i++) materials[i] = NULL;
  materials[0] = material_of(properties, TAG_Material);
  switch (kind) {
    case DEMO3D_SPHERE: shape->radius = length(from, TAG_Radius, 0.5F); break;
    case DEMO3D_CYLINDER: measure_cylinder(from, default_slices); break;
    case DEMO3D_TUBE: measure_tube(from); break;
    case DEMO3D_PICTURE: center(shape, length(from, TAG_WidthScale, 1), length(from, TAG_HeightScale, 1), 0); break;
    case DEMO3D_STRAIGHT_BELT: measure_straight_belt(from); break;
    case DEMO3D_CURVED_BELT: measure_curved_belt(from); break;
    default:
      center(shape, length(from, TAG_Width, 1), length(from, TAG_Height, 1),
             length(from, kind == DEMO3D_WEDGE ? TAG_Length : TAG_Depth, 1));
  }
  if (kind == DEMO3D_CONTAINER) {
    shape->thickness = length(from, TAG_Thickness, 0.01F);
    shape->bottom_ratio = length(from, TAG_BaseRatio, 1);
  }
  uint32_t slot_count = 1;
  while (shape->drawn_slots >> slot_count) slot_count++;
  return slot_count;
}
