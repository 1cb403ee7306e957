// Polygons into triangles, grouped by material slot.
#include "fbx/meshes/polygons.h"

// The corner from which the quad's diagonal runs: the first, unless that would fold one triangle over the other.
static uint32_t diagonal_start(const float *points, const uint32_t *corners) {
  rr_vec3 at[4];
  for (int i = 0; i < 4; i++) at[i] = rr_vec3_load(&points[(size_t)corners[i] * 3]);
  rr_vec3 diagonal = rr_subtract(at[2], at[0]);
  double agreement =
      rr_dot(rr_cross(rr_subtract(at[1], at[0]), diagonal), rr_cross(diagonal, rr_subtract(at[3], at[0])));
  if (agreement > 0) return 0;
  diagonal = rr_subtract(at[3], at[1]);
  return rr_dot(rr_cross(rr_subtract(at[2], at[1]), diagonal), rr_cross(diagonal, rr_subtract(at[0], at[1]))) >
         agreement;
}

RR_NODISCARD static bool cut_polygon(rr_arena *ear_arena, const float *points, const uint32_t *corners,
                                     const uint32_t *vertices, uint32_t count, uint32_t *out) {
  if (count == 3) {
    memcpy(out, vertices, 3 * sizeof *out);
  } else if (count == 4) {
    uint32_t start = diagonal_start(points, corners);
    out[0] = out[3] = vertices[start];
    out[1] = vertices[start + 1];
    out[2] = out[4] = vertices[start + 2];
    out[5] = vertices[(start + 3) % 4];
  } else {
    RR_TRY(rr_fbx_clip_ears(ear_arena, points, corners, count, out));
    rr_arena_reset(ear_arena);
    for (uint32_t i = 0; i < (count - 2) * 3; i++) out[i] = vertices[out[i]];
  }
  return true;
}

typedef struct {
  const int32_t *slots;
  uint32_t given_count, slot_count;
} slot_table;

static uint32_t slot_of(const slot_table *table, uint32_t polygon) {
  uint32_t slot = table->given_count > 0 ? (uint32_t)table->slots[RR_MIN(polygon, table->given_count - 1)] : 0;
  return slot < table->slot_count ? slot : 0;
}

// Turns each slot's count of indices into the position of its first.
RR_NODISCARD static bool lay_out_parts(rr_arena *arena, uint32_t *positions, uint32_t slot_count, rr_mesh *mesh) {
  rr_part *parts = RR_TAKE(arena, rr_part, slot_count);
  RR_TRY(parts);
  mesh->parts = parts;
  for (uint32_t slot = 0; slot < slot_count; slot++) {
    uint32_t count = positions[slot];
    if (count > 0) parts[mesh->part_count++] = (rr_part){mesh->index_count, count, slot};
    positions[slot] = mesh->index_count;
    mesh->index_count += count;
  }
  return (mesh->indices = RR_TAKE(arena, uint32_t, mesh->index_count)) != NULL;
}

bool rr_fbx_triangulate(rr_fbx_reader *reader, const rr_fbx_polygons *polygons, const uint32_t *corner_vertices,
                        uint32_t material_count, rr_mesh *mesh) {
  slot_table table = {.slot_count = RR_MAX(material_count, 1)};
  const rr_fbx_record *element = rr_fbx_child(polygons->object->record, RR_FBX_LAYER_ELEMENT_MATERIAL);
  if (material_count > 1) {
    RR_TRY(rr_fbx_read_polygon_numbers(reader, element, RR_FBX_MATERIALS, &table.slots, &table.given_count));
  }
  uint32_t *positions = RR_NEW(&reader->scratch, uint32_t, table.slot_count);
  RR_TRY(positions);
  for (uint32_t p = 0; p < polygons->polygon_count; p++) {
    uint32_t count = polygons->starts[p + 1] - polygons->starts[p];
    if (count >= 3) positions[slot_of(&table, p)] += (count - 2) * 3;
  }
  RR_TRY(lay_out_parts(&reader->builder->step, positions, table.slot_count, mesh));
  for (uint32_t p = 0; p < polygons->polygon_count; p++) {
    uint32_t start = polygons->starts[p], count = polygons->starts[p + 1] - start;
    if (count < 3) continue;
    uint32_t *position = &positions[slot_of(&table, p)];
    RR_TRY(cut_polygon(&reader->ear_scratch, polygons->points, &polygons->corners[start], &corner_vertices[start],
                       count, &mesh->indices[*position]));
    *position += (count - 2) * 3;
  }
  return true;
}
