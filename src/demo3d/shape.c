// Builds the meshes of primitives and belts.
#include "demo3d/shape.h"

#include "demo3d/surface.h"

// Files give neither. The counts make steps of about 11 degrees, and the rail is in metres from the belt's surface.
enum { CORNER_STEPS = 8, SPHERE_SLICES = 32, SPHERE_STACKS = 16 };
static const double rail_width = 0.03, rail_bottom = -0.06, rail_top = 0.05;

typedef struct {
  double low_x, high_x, low_z, high_z;
} rectangle;

// A point of an outline that is swept about the Y axis.
typedef struct {
  double radius, y;
} profile_point;

static const float square_corners[4] = {0};

static bool draws(demo3d_surface *surface, const demo3d_shape *shape, uint32_t slot) {
  surface->slot = slot;
  return shape->drawn_slots >> slot & 1;
}

static rectangle floor_of(const demo3d_shape *shape, double ratio) {
  return (rectangle){shape->low[0] * ratio, shape->high[0] * ratio, shape->low[2] * ratio, shape->high[2] * ratio};
}

// The ring lies `inset` inside the rounded rectangle, and has as many points whatever the inset.
static void outline(demo3d_ring *ring, rectangle area, const float radii[4], double inset, double y) {
  inset = RR_MIN(inset, RR_MIN(area.high_x - area.low_x, area.high_z - area.low_z) / 2);
  ring->count = 0;
  ring->is_open = false;
  for (int corner = 0; corner < 4; corner++) {
    double radius = RR_MAX(radii[corner] - inset, 0), margin = inset + radius;
    double x = corner < 2 ? area.high_x - margin : area.low_x + margin;
    double z = corner % 3 == 0 ? area.high_z - margin : area.low_z + margin;
    for (int step = 0; step <= (radii[corner] > 0 ? CORNER_STEPS : 0); step++) {
      double angle = (corner + (double)step / CORNER_STEPS) * RR_PI / 2;
      // In 32 bits, the ends of two arcs that meet are one point.
      ring->points[ring->count++] = (rr_vec3){(float)(x + radius * sin(angle)), y, (float)(z + radius * cos(angle))};
    }
  }
}

// Turns a ring so that its "up" is +Z and its +Z is down.
static void stand_up(demo3d_ring *ring) {
  for (rr_vec3 *point = ring->points; point < ring->points + ring->count; point++) {
    *point = (rr_vec3){point->x, -point->z, point->y};
  }
}

static void close_prism(demo3d_surface *surface, const demo3d_ring *bottom, const demo3d_ring *top) {
  demo3d_cap(surface, bottom, false);
  demo3d_cap(surface, top, true);
}

static void add_box(demo3d_surface *surface, rectangle area, double low_y, double high_y, bool is_wedge) {
  demo3d_ring bottom, top;
  outline(&bottom, area, square_corners, 0, low_y);
  outline(&top, area, square_corners, 0, high_y);
  if (is_wedge) top.points[0].y = top.points[3].y = low_y;
  demo3d_band(surface, &bottom, &top);
  close_prism(surface, &bottom, &top);
}

// Joins the outer bottom, the outer top, the inner top and the inner bottom.
static void add_walls(demo3d_surface *surface, const demo3d_ring rings[4]) {
  for (int i = 0; i < 3; i++) demo3d_band(surface, &rings[i], &rings[i + 1]);
}

static void add_container(demo3d_surface *surface, const demo3d_shape *shape) {
  demo3d_ring rings[4];
  double floor_y = RR_MIN(shape->low[1] + shape->thickness, shape->high[1]);
  const double heights[] = {shape->low[1], shape->high[1], shape->high[1], floor_y};
  for (int i = 0; i < 4; i++) {
    outline(&rings[i], floor_of(shape, i % 3 == 0 ? shape->bottom_ratio : 1), square_corners,
            i < 2 ? 0 : shape->thickness, heights[i]);
  }
  add_walls(surface, rings);
  close_prism(surface, &rings[0], &rings[3]);
}

static void add_tube(demo3d_surface *surface, const demo3d_shape *shape) {
  demo3d_ring rings[4];
  rectangle area = floor_of(shape, 1);
  for (int i = 0; i < 4; i++) {
    outline(&rings[i], area, shape->corner_radii, i < 2 ? 0 : shape->thickness,
            i % 3 == 0 ? shape->low[1] : shape->high[1]);
  }
  add_walls(surface, rings);
  demo3d_band(surface, &rings[3], &rings[0]);
  // A lid sits within the walls, flush with their end.
  for (uint32_t lid = 0; lid < 2; lid++) {
    if (!draws(surface, shape, DEMO3D_TOP_LID + lid)) continue;
    double thickness = shape->lid_thickness[lid], bottom = lid == 0 ? shape->high[1] - thickness : shape->low[1];
    for (int i = 0; i < 2; i++) outline(&rings[i], area, shape->corner_radii, shape->thickness, bottom + i * thickness);
    demo3d_band(surface, &rings[0], &rings[1]);
    close_prism(surface, &rings[0], &rings[1]);
  }
}

static void add_picture(demo3d_surface *surface, const demo3d_shape *shape) {
  demo3d_ring ring;
  outline(&ring, (rectangle){shape->low[0], shape->high[0], shape->low[1], shape->high[1]}, square_corners, 0, 0);
  stand_up(&ring);
  demo3d_cap(surface, &ring, false);
}

static void sweep(demo3d_ring *ring, const demo3d_shape *arc, profile_point point) {
  ring->is_open = arc->angle < 360;
  ring->count = arc->steps + ring->is_open;
  for (uint32_t i = 0; i < ring->count; i++) {
    double angle = (arc->start_angle + (double)arc->angle * i / arc->steps) * RR_RADIANS_PER_DEGREE;
    ring->points[i] = (rr_vec3){point.radius * sin(angle), point.y, point.radius * cos(angle)};
  }
}

// The corners are the outer bottom, the outer top, the inner top and the inner bottom.
static void add_swept_solid(demo3d_surface *surface, const demo3d_shape *arc, const profile_point corners[4],
                            uint32_t wall_slot) {
  demo3d_ring rings[4], end = {.count = 4};
  for (int i = 0; i < 4; i++) sweep(&rings[i], arc, corners[i]);
  if (corners[2].radius == 0 && corners[3].radius == 0 && !rings[0].is_open) {
    close_prism(surface, &rings[0], &rings[1]);
  } else {
    demo3d_band(surface, &rings[1], &rings[2]);
    demo3d_band(surface, &rings[3], &rings[0]);
  }
  for (uint32_t is_last = 0; rings[0].is_open && is_last < 2; is_last++) {
    for (int i = 0; i < 4; i++) end.points[i] = rings[i].points[is_last * arc->steps];
    demo3d_cap(surface, &end, !is_last);
  }
  surface->slot = wall_slot;
  demo3d_band(surface, &rings[0], &rings[1]);
  demo3d_band(surface, &rings[2], &rings[3]);
}

static void add_cylinder(demo3d_surface *surface, const demo3d_shape *shape) {
  profile_point corners[4];
  for (int i = 0; i < 4; i++) {
    double radius = i < 2 ? shape->radius : shape->inner_radius;
    corners[i] = i % 3 == 0 ? (profile_point){radius * shape->bottom_ratio, shape->low[1]}
                            : (profile_point){radius * shape->top_ratio, shape->high[1]};
  }
  add_swept_solid(surface, shape, corners, 0);
}

static void add_sphere(demo3d_surface *surface, const demo3d_shape *shape) {
  const demo3d_shape arc = {.angle = 360, .steps = SPHERE_SLICES};
  demo3d_ring rings[2];
  for (int stack = 0; stack <= SPHERE_STACKS; stack++) {
    double angle = RR_PI * stack / SPHERE_STACKS, across = stack < SPHERE_STACKS ? sin(angle) : 0;
    sweep(&rings[stack % 2], &arc, (profile_point){shape->radius * across, -shape->radius * cos(angle)});
    if (stack > 0) demo3d_band(surface, &rings[(stack + 1) % 2], &rings[stack % 2]);
  }
  // Its bands are one curve, under one image.
  for (size_t i = 0; i < surface->uvs.count / 2 && !surface->builder->error->code; i++) {
    rr_vec3 normal = rr_normalize(rr_vec3_load(surface->positions.items + 3 * i), (rr_vec3){0, 1, 0});
    rr_vec3_store(surface->normals.items + 3 * i, normal);
    surface->uvs.items[2 * i + 1] = (float)(atan2(rr_length((rr_vec3){normal.x, 0, normal.z}), normal.y) / RR_PI);
  }
}

static void add_straight_belt(demo3d_surface *surface, const demo3d_shape *shape) {
  rectangle area = floor_of(shape, 1);
  if (draws(surface, shape, DEMO3D_SURFACE)) {
    demo3d_ring sides[2];
    for (int i = 0; i < 2; i++) {
      outline(&sides[i], (rectangle){area.low_x, area.high_x, 0, -shape->low[1]}, shape->corner_radii, 0,
              i == 0 ? area.low_z + shape->right_padding : area.high_z - shape->left_padding);
      stand_up(&sides[i]);
    }
    demo3d_band(surface, &sides[0], &sides[1]);
    surface->slot = DEMO3D_SURFACE_SIDE;
    close_prism(surface, &sides[0], &sides[1]);
  }
  const rectangle rails[] = {
      {area.low_x, area.high_x, area.high_z, area.high_z + rail_width},
      {area.low_x, area.high_x, area.low_z - rail_width, area.low_z},
      {area.low_x - rail_width, area.low_x, area.low_z, area.high_z},
      {area.high_x, area.high_x + rail_width, area.low_z, area.high_z},
  };
  for (uint32_t i = 0; i < RR_COUNT_OF(rails); i++) {
    if (draws(surface, shape, DEMO3D_LEFT_RAIL + i)) add_box(surface, rails[i], rail_bottom, rail_top, false);
  }
}

static void add_curved_slab(demo3d_surface *surface, const demo3d_shape *arc, profile_point low, profile_point high,
                            uint32_t wall_slot) {
  add_swept_solid(surface, arc, (profile_point[]){{high.radius, low.y}, high, {low.radius, high.y}, low}, wall_slot);
}

static void add_curved_belt(demo3d_surface *surface, const demo3d_shape *shape) {
  if (draws(surface, shape, DEMO3D_SURFACE)) {
    add_curved_slab(surface, shape, (profile_point){shape->inner_radius, shape->low[1]},
                    (profile_point){shape->radius, 0}, DEMO3D_SURFACE_SIDE);
  }
  // An arc that ends on +x had a negative angle, and turns left.
  bool turns_left = shape->start_angle < 90;
  for (uint32_t slot = DEMO3D_LEFT_RAIL; slot <= DEMO3D_RIGHT_RAIL; slot++) {
    if (!draws(surface, shape, slot)) continue;
    double outer = (slot == DEMO3D_LEFT_RAIL) == turns_left ? shape->inner_radius : shape->radius + rail_width;
    add_curved_slab(surface, shape, (profile_point){RR_MAX(outer - rail_width, 0), rail_bottom},
                    (profile_point){outer, rail_top}, slot);
  }
}

bool demo3d_build_shape(rr_builder *builder, const demo3d_shape *shape, rr_mesh *mesh) {
  demo3d_surface surface = {.builder = builder};
  switch (shape->kind) {
    case DEMO3D_SPHERE: add_sphere(&surface, shape); break;
    case DEMO3D_CYLINDER: add_cylinder(&surface, shape); break;
    case DEMO3D_TUBE: add_tube(&surface, shape); break;
    case DEMO3D_CONTAINER: add_container(&surface, shape); break;
    case DEMO3D_PICTURE: add_picture(&surface, shape); break;
    case DEMO3D_STRAIGHT_BELT: add_straight_belt(&surface, shape); break;
    case DEMO3D_CURVED_BELT: add_curved_belt(&surface, shape); break;
    default: add_box(&surface, floor_of(shape, 1), shape->low[1], shape->high[1], shape->kind == DEMO3D_WEDGE);
  }
  return demo3d_finish_surface(&surface, mesh);
}
