// Normals for a mesh that has none, from its smoothing.
#include "fbx/meshes/polygons.h"

rr_vec3 rr_fbx_area_vector(const float *points, const uint32_t *corners, uint32_t count) {
  rr_vec3 sum = {0, 0, 0};
  if (count < 3) return sum;
  // Measuring from a corner keeps the digits of a small polygon far from the origin.
  rr_vec3 origin = rr_vec3_load(&points[(size_t)corners[0] * 3]), previous = sum;
  for (uint32_t i = 1; i < count; i++) {
    rr_vec3 spoke = rr_subtract(rr_vec3_load(&points[(size_t)corners[i] * 3]), origin);
    sum = rr_add(sum, rr_cross(previous, spoke));
    previous = spoke;
  }
  return sum;
}

// An edge goes by the first corner that leaves along it, in either direction.
typedef struct {
  uint32_t *next_corners, *edges;
  bool *is_smooth;
} edge_table;

RR_NODISCARD static bool find_edges(rr_arena *arena, const rr_fbx_polygons *polygons, edge_table *table) {
  table->next_corners = RR_TAKE(arena, uint32_t, polygons->corner_count);
  table->edges = RR_TAKE(arena, uint32_t, polygons->corner_count);
  table->is_smooth = RR_NEW(arena, bool, polygons->corner_count);
  RR_TRY(table->next_corners && table->edges && table->is_smooth);
  rr_map by_ends = {0};
  for (uint32_t c = 0, p = 0; c < polygons->corner_count; c++) {
    table->next_corners[c] = c + 1 == polygons->starts[p + 1] ? polygons->starts[p++] : c + 1;
    uint64_t from = polygons->corners[c], to = polygons->corners[table->next_corners[c]];
    int32_t *first = rr_map_slot(arena, &by_ends, RR_MIN(from, to) << 32 | RR_MAX(from, to));
    RR_TRY(first);
    if (*first < 0) *first = (int32_t)c;
    table->edges[c] = (uint32_t)*first;
  }
  return true;
}

RR_NODISCARD static bool mark_smooth_edges(rr_fbx_reader *reader, const rr_fbx_polygons *polygons,
                                           const rr_fbx_record *element, const edge_table *table) {
  rr_fbx_tree *tree = &reader->tree;
  const int32_t *flags = NULL;
  uint32_t count = 0, edge_count = 0;
  if (rr_fbx_mapping_of(tree, element) != RR_FBX_BY_EDGE) {
    RR_TRY(rr_fbx_read_polygon_numbers(reader, element, RR_FBX_SMOOTHING, &flags, &count));
    for (uint32_t c = 0, p = 0; count > 0 && c < polygons->corner_count; c++) {
      p += c == polygons->starts[p + 1];
      table->is_smooth[table->edges[c]] |= flags[RR_MIN(p, count - 1)] != 0;
    }
    return true;
  }
  flags = rr_fbx_read_array(tree, &reader->scratch, rr_fbx_child(element, RR_FBX_SMOOTHING), 'i', &count);
  const uint32_t *corners =
      rr_fbx_read_array(tree, &reader->scratch, rr_fbx_child(polygons->object->record, RR_FBX_EDGES), 'i', &edge_count);
  RR_TRY(flags && corners);
  for (uint32_t i = 0; count > 0 && i < edge_count; i++) {
    if (corners[i] < polygons->corner_count)
      table->is_smooth[table->edges[corners[i]]] |= flags[RR_MIN(i, count - 1)] != 0;
  }
  return true;
}

static uint32_t group_of(uint32_t *groups, uint32_t corner) {
  while (groups[corner] != corner) corner = groups[corner] = groups[groups[corner]];
  return corner;
}

static void join(uint32_t *groups, uint32_t a, uint32_t b) {
  a = group_of(groups, a);
  b = group_of(groups, b);
  groups[RR_MAX(a, b)] = RR_MIN(a, b);
}

RR_NODISCARD static bool join_smooth_corners(rr_fbx_reader *reader, const rr_fbx_polygons *polygons,
                                             const rr_fbx_record *element, uint32_t *groups) {
  edge_table table;
  RR_TRY(find_edges(&reader->scratch, polygons, &table) && mark_smooth_edges(reader, polygons, element, &table));
  for (uint32_t c = 0; c < polygons->corner_count; c++) {
    uint32_t edge = table.edges[c], edge_end = table.next_corners[edge];
    if (!table.is_smooth[edge]) continue;
    bool runs_alike = polygons->corners[c] == polygons->corners[edge];
    join(groups, c, runs_alike ? edge : edge_end);
    join(groups, table.next_corners[c], runs_alike ? edge_end : edge);
  }
  return true;
}

bool rr_fbx_compute_normals(rr_fbx_reader *reader, const rr_fbx_polygons *polygons, rr_fbx_layer_element *normals) {
  uint32_t count = polygons->corner_count;
  uint32_t *groups = RR_TAKE(&reader->scratch, uint32_t, count);
  rr_vec3 *sums = RR_NEW(&reader->scratch, rr_vec3, count);
  float *values = RR_TAKE(&reader->scratch, float, (uint64_t)count * 3);
  RR_TRY(groups && sums && values);
  for (uint32_t c = 0; c < count; c++) groups[c] = c;
  const rr_fbx_record *element = rr_fbx_child(polygons->object->record, RR_FBX_LAYER_ELEMENT_SMOOTHING);
  if (element) RR_TRY(join_smooth_corners(reader, polygons, element, groups));

  for (uint32_t p = 0; p < polygons->polygon_count; p++) {
    uint32_t start = polygons->starts[p], end = polygons->starts[p + 1];
    rr_vec3 area = rr_fbx_area_vector(polygons->points, &polygons->corners[start], end - start);
    for (uint32_t c = start; c < end; c++) {
      groups[c] = group_of(groups, c);
      sums[groups[c]] = rr_add(sums[groups[c]], area);
    }
  }
  for (uint32_t c = 0; c < count; c++) {
    if (groups[c] == c) rr_vec3_store(&values[(size_t)c * 3], rr_normalize(sums[c], (rr_vec3){0, 1, 0}));
  }
  *normals = (rr_fbx_layer_element){values, 3, groups, false};
  return true;
}
