// A mesh as FBX holds it: polygons whose corners name control points, with layers of data over the corners.
// Everything here lives in the reader's scratch arena, except where an arena is given.
#ifndef RR_FBX_POLYGONS_H
#define RR_FBX_POLYGONS_H

#include "fbx/reader.h"

typedef struct {
  rr_fbx_object *object;
  rr_text name;
  uint32_t point_count, corner_count, polygon_count;
  const float *points;
  const uint32_t *corners;  // The control point of each.
  const uint32_t *starts;   // Polygon p has the corners from starts[p] up to starts[p + 1].
} rr_fbx_polygons;

// `values` is NULL when the layer is absent.
typedef struct {
  const float *values;
  uint32_t width;
  const uint32_t *entries;  // Which of the values each corner has, or each control point.
  bool is_by_point;
} rr_fbx_layer_element;

static inline const float *rr_fbx_corner_value(const rr_fbx_polygons *polygons, const rr_fbx_layer_element *layer,
                                               uint32_t corner) {
  return layer->values + (size_t)layer->entries[layer->is_by_point ? polygons->corners[corner] : corner] * layer->width;
}

// Infinity if any of the numbers is not finite.
float rr_fbx_largest_magnitude(const float *numbers, size_t count);
// Gives polygons that have their corners their points: finite, and near the origin where that keeps more digits.
RR_NODISCARD bool rr_fbx_read_points(rr_fbx_reader *reader, const rr_fbx_array *array, rr_fbx_polygons *polygons);

// RR_FBX_BY_VERTEX stands for both of its spellings.
rr_fbx_keyword rr_fbx_mapping_of(const rr_fbx_tree *tree, const rr_fbx_record *element);
RR_NODISCARD bool rr_fbx_read_element(rr_fbx_reader *reader, const rr_fbx_polygons *polygons,
                                      const rr_fbx_record *element, rr_fbx_layer_element *layer);
// A layer of one integer for each polygon, such as its material slot. Past `count`, the last applies.
RR_NODISCARD bool rr_fbx_read_polygon_numbers(rr_fbx_reader *reader, const rr_fbx_record *element, rr_fbx_keyword data,
                                              const int32_t **numbers, uint32_t *count);

// Twice the area, along the normal.
rr_vec3 rr_fbx_area_vector(const float *points, const uint32_t *corners, uint32_t count);
RR_NODISCARD bool rr_fbx_compute_normals(rr_fbx_reader *reader, const rr_fbx_polygons *polygons,
                                         rr_fbx_layer_element *normals);

// Cuts a polygon of five or more corners into count - 2 triangles of corner numbers, from 0. Uses `arena` freely.
RR_NODISCARD bool rr_fbx_clip_ears(rr_arena *arena, const float *points, const uint32_t *corners, uint32_t count,
                                   uint32_t *triangles);

// Vertex v is control point v, and the corners that differ from it get further vertices after those.
typedef struct {
  uint32_t vertex_count;
  const uint32_t *corner_vertices;
  const uint32_t *vertex_corners;  // RR_FBX_NO_CORNER for a point that no polygon uses.
} rr_fbx_welding;

#define RR_FBX_NO_CORNER UINT32_MAX
enum { RR_FBX_MOST_LAYERS = RR_MOST_UV_SETS + 3 };

RR_NODISCARD bool rr_fbx_weld(rr_arena *arena, const rr_fbx_polygons *polygons, const rr_fbx_layer_element *layers,
                              uint32_t layer_count, rr_fbx_welding *welding);

// Gives the mesh its indices and parts.
RR_NODISCARD bool rr_fbx_triangulate(rr_fbx_reader *reader, const rr_fbx_polygons *polygons,
                                     const uint32_t *corner_vertices, uint32_t material_count, rr_mesh *mesh);

// A mesh's deformers of one subtype, which in 6100 are connected to its Model.
RR_NODISCARD bool rr_fbx_find_deformers(rr_fbx_reader *reader, const rr_fbx_object *mesh, rr_fbx_keyword subtype,
                                        rr_fbx_object ***deformers, uint32_t *count);
RR_NODISCARD bool rr_fbx_read_skin(rr_fbx_reader *reader, const rr_fbx_polygons *polygons, rr_mesh *mesh);
RR_NODISCARD bool rr_fbx_read_morphs(rr_fbx_reader *reader, const rr_fbx_polygons *polygons, rr_mesh *mesh);

#endif
