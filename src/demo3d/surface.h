// Makes a mesh by stretching faces between rings of points. A ring runs the way that turns +Z towards +X, seen along
// its own "up". A band from a ring to a higher one then faces outwards, and one to a narrower ring faces up.
#ifndef RR_DEMO3D_SURFACE_H
#define RR_DEMO3D_SURFACE_H

#include "scene/builder.h"

// Under three degrees a step round a circle, whatever a file asks for.
enum { DEMO3D_MOST_STEPS = 128 };

typedef struct {
  uint32_t count;
  bool is_open;  // Else the last point joins the first.
  rr_vec3 points[DEMO3D_MOST_STEPS + 1];
} demo3d_ring;

// Zeroed but for `builder`, it is empty. A failure is recorded in the builder's error, for demo3d_finish_surface().
typedef struct {
  rr_builder *builder;
  uint32_t slot;  // Of the faces to come.
  RR_LIST(float) positions;
  RR_LIST(float) normals;
  RR_LIST(float) uvs;
  RR_LIST(uint32_t) indices;
  RR_LIST(rr_part) parts;
} demo3d_surface;

// The rings have as many points. Faces that meet at a slight angle are shaded as one curve.
void demo3d_band(demo3d_surface *surface, const demo3d_ring *from, const demo3d_ring *to);
// Fills a flat, convex ring.
void demo3d_cap(demo3d_surface *surface, const demo3d_ring *ring, bool faces_up);

RR_NODISCARD bool demo3d_finish_surface(demo3d_surface *surface, rr_mesh *mesh);

#endif
