// The shapes that a project stores as dimensions alone.
#ifndef RR_DEMO3D_SHAPE_H
#define RR_DEMO3D_SHAPE_H

#include "demo3d/document.h"

typedef enum {
  DEMO3D_BOX,
  DEMO3D_SPHERE,
  DEMO3D_CYLINDER,
  DEMO3D_TUBE,
  DEMO3D_CONTAINER,
  DEMO3D_WEDGE,
  DEMO3D_PICTURE,
  DEMO3D_STRAIGHT_BELT,
  DEMO3D_CURVED_BELT,
} demo3d_shape_kind;

// The types of their visuals, in that order.
#define DEMO3D_SHAPE_TYPES                                                                               \
  "BoxVisual SphereVisual CylinderVisual BoxTubeVisual ContainerVisual WedgeVisual ImportedImageVisual " \
  "StraightBeltConveyor CurveBeltConveyor"

// The material slots of a tube and of a belt. Other shapes have one.
enum { DEMO3D_TUBE_WALL, DEMO3D_TOP_LID, DEMO3D_BOTTOM_LID, DEMO3D_TUBE_SLOTS };
enum {
  DEMO3D_SURFACE,
  DEMO3D_SURFACE_SIDE,
  DEMO3D_LEFT_RAIL,
  DEMO3D_RIGHT_RAIL,
  DEMO3D_START_STOP,
  DEMO3D_END_STOP,
  DEMO3D_MOST_SLOTS,
};

// In metres and degrees. It has no padding and zeroes in what its kind does not use, so equal shapes are equal bytes.
typedef struct {
  uint32_t kind;
  uint32_t drawn_slots;   // A bit for each.
  float low[3], high[3];  // The box that it fills, except for round kinds, which use only the y.
  float corner_radii[4];  // From (+x, +z) through (+x, -z); for a straight belt, y takes the place of z.
  float thickness, lid_thickness[2];
  float radius, inner_radius, top_ratio, bottom_ratio;
  float start_angle, angle;
  uint32_t steps;
  float left_padding, right_padding;
} demo3d_shape;

// `materials` gets the MeshMaterial element of each slot, or NULL. Gives the number of slots.
uint32_t demo3d_measure_shape(rr_builder *builder, demo3d_shape_kind kind, const demo3d_element *properties,
                              uint32_t default_slices, demo3d_shape *shape,
                              const demo3d_element *materials[DEMO3D_MOST_SLOTS]);

// The mesh's arrays are in builder->step.
RR_NODISCARD bool demo3d_build_shape(rr_builder *builder, const demo3d_shape *shape, rr_mesh *mesh);

#endif
