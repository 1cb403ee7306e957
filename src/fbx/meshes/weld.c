// Corners of one control point share a vertex when all their values are equal.
#include "fbx/meshes/polygons.h"

// A point's vertices are searched one by one up to this many, and by a hash of their values after that.
// Few points but the pole of a sphere have more corners than 12.
enum { LONGEST_CHAIN = 12 };
#define NONE UINT32_MAX

typedef struct {
  rr_fbx_layer_element layers[RR_FBX_MOST_LAYERS];  // Only those that can differ among a point's corners.
  uint32_t layer_count;
  uint32_t vertex_count, *vertex_corners, *next_vertices;
  rr_map crowded;
} welder;

RR_INLINE bool corners_match(const welder *w, uint32_t a, uint32_t b) {
  for (uint32_t i = 0; i < w->layer_count; i++) {
    const rr_fbx_layer_element *layer = &w->layers[i];
    size_t width = layer->width;
    const float *x = layer->values + layer->entries[a] * width, *y = layer->values + layer->entries[b] * width;
    // Two loads that may overlap cover a width of 2, 3 or 4.
    if ((rr_load_u64(x) ^ rr_load_u64(y)) | (rr_load_u64(x + width - 2) ^ rr_load_u64(y + width - 2))) return false;
  }
  return true;
}

static uint32_t add_vertex(welder *w, uint32_t corner) {
  w->vertex_corners[w->vertex_count] = corner;
  w->next_vertices[w->vertex_count] = NONE;
  return w->vertex_count++;
}

// NONE when memory has run out.
static RR_NOINLINE uint32_t crowded_vertex(rr_arena *arena, welder *w, const uint32_t *points, uint32_t corner) {
  uint64_t hash = points[corner];
  for (uint32_t i = 0; i < w->layer_count; i++) {
    const rr_fbx_layer_element *layer = &w->layers[i];
    const float *value = layer->values + (size_t)layer->entries[corner] * layer->width;
    hash = hash * 0x9e3779b97f4a7c15U + rr_hash(value, layer->width * sizeof *value);
  }
  int32_t *slot = rr_map_slot(arena, &w->crowded, hash);
  if (!slot) return NONE;
  uint32_t other = *slot >= 0 ? w->vertex_corners[*slot] : NONE;
  if (other == NONE || points[other] != points[corner] || !corners_match(w, other, corner)) {
    *slot = (int32_t)add_vertex(w, corner);
  }
  return (uint32_t)*slot;
}

bool rr_fbx_weld(rr_arena *arena, const rr_fbx_polygons *polygons, const rr_fbx_layer_element *layers,
                 uint32_t layer_count, rr_fbx_welding *welding) {
  uint64_t most = (uint64_t)polygons->point_count + polygons->corner_count;
  welder w = {.vertex_count = polygons->point_count,
              .vertex_corners = RR_TAKE(arena, uint32_t, most),
              .next_vertices = RR_TAKE(arena, uint32_t, most)};
  uint32_t *corner_vertices = RR_TAKE(arena, uint32_t, polygons->corner_count);
  RR_TRY(w.vertex_corners && w.next_vertices && corner_vertices);
  memset(w.vertex_corners, 0xff, polygons->point_count * sizeof(uint32_t));
  memset(w.next_vertices, 0xff, polygons->point_count * sizeof(uint32_t));
  for (uint32_t i = 0; i < layer_count; i++) {
    if (layers[i].values && !layers[i].is_by_point) w.layers[w.layer_count++] = layers[i];
  }

  for (uint32_t corner = 0; corner < polygons->corner_count; corner++) {
    uint32_t vertex = polygons->corners[corner];
    if (w.vertex_corners[vertex] == RR_FBX_NO_CORNER) {
      corner_vertices[w.vertex_corners[vertex] = corner] = vertex;
      continue;
    }
    for (uint32_t length = 1; !corners_match(&w, w.vertex_corners[vertex], corner); length++) {
      if (length == LONGEST_CHAIN) {
        RR_TRY((vertex = crowded_vertex(arena, &w, polygons->corners, corner)) != NONE);
        break;
      }
      if (w.next_vertices[vertex] == NONE) {
        vertex = w.next_vertices[vertex] = add_vertex(&w, corner);
        break;
      }
      vertex = w.next_vertices[vertex];
    }
    corner_vertices[corner] = vertex;
  }
  *welding = (rr_fbx_welding){w.vertex_count, corner_vertices, w.vertex_corners};
  return true;
}
