// From a Geometry's polygons and layers to the builder's vertices.
#include "fbx/meshes/polygons.h"

// A corner becomes about 16 bytes for the host to copy, and a mesh's dozen arrays cost it as much as 4 kB more.
enum { MESH_WORK = 4096, CORNER_WORK = 16 };
enum { NORMALS, TANGENTS, COLORS, FIRST_UV_SET };

RR_NODISCARD static bool read_polygons(rr_fbx_reader *reader, rr_fbx_polygons *polygons) {
  rr_fbx_tree *tree = &reader->tree;
  rr_fbx_array points, indices;
  RR_TRY(rr_fbx_array_of(tree, rr_fbx_child(polygons->object->record, RR_FBX_VERTICES), &points));
  RR_TRY(rr_fbx_array_of(tree, rr_fbx_child(polygons->object->record, RR_FBX_POLYGON_VERTEX_INDEX), &indices));
  if (points.count % 3 != 0) {
    return rr_fbx_invalid(tree, points.record,
                          "the mesh \"%.*s\" has %u coordinates, which is not three for each point",
                          RR_SHOW(polygons->name), points.count);
  }
  polygons->point_count = points.count / 3;
  polygons->corner_count = indices.count;
  RR_TRY(rr_limits_spend(tree->limits, RR_LIMIT_VERTICES, polygons->point_count));
  // Corners take memory too, and real meshes have no more than about six to a vertex, so 16 refuses none.
  RR_TRY(rr_limits_check(tree->limits, RR_LIMIT_VERTICES, indices.count / 16));
  uint32_t *corners = rr_fbx_decode(tree, &reader->scratch, &indices, 'i');
  RR_TRY(corners);

  uint32_t count = 0, largest = 0;
  for (uint32_t c = 0; c < indices.count; c++) count += corners[c] >> 31;
  uint32_t *starts = RR_TAKE(&reader->scratch, uint32_t, (uint64_t)count + 2);
  RR_TRY(starts);
  starts[count = 0] = 0;
  for (uint32_t c = 0; c < indices.count; c++) {
    uint32_t closes = corners[c] >> 31;
    corners[c] ^= 0 - closes;
    largest = RR_MAX(largest, corners[c]);
    starts[count + 1] = c + 1;
    count += closes;
  }
  if (indices.count > 0 && largest >= polygons->point_count) {
    return rr_fbx_invalid(tree, indices.record, "a polygon of the mesh \"%.*s\" uses point %u, but there are only %u",
                          RR_SHOW(polygons->name), largest, polygons->point_count);
  }
  polygons->polygon_count = count + (starts[count] < indices.count);
  polygons->corners = corners;
  polygons->starts = starts;
  return rr_fbx_read_points(reader, &points, polygons);
}

// The elements of one name with the lowest set numbers, in order.
typedef struct {
  const rr_fbx_record *records[RR_MOST_UV_SETS];
  int64_t numbers[RR_MOST_UV_SETS];
  uint32_t count, total;
} element_sets;

static element_sets find_sets(const rr_fbx_tree *tree, const rr_fbx_record *geometry, rr_fbx_keyword name) {
  element_sets sets = {0};
  RR_FBX_EACH_CHILD(record, geometry) {
    if (record->name != name) continue;
    int64_t number = rr_fbx_integer(tree, record, 0);
    sets.total++;
    if (sets.count == RR_MOST_UV_SETS && number >= sets.numbers[sets.count - 1]) continue;
    sets.count += sets.count < RR_MOST_UV_SETS;
    uint32_t at = sets.count - 1;
    for (; at > 0 && sets.numbers[at - 1] > number; at--) {
      sets.records[at] = sets.records[at - 1];
      sets.numbers[at] = sets.numbers[at - 1];
    }
    sets.records[at] = record;
    sets.numbers[at] = number;
  }
  return sets;
}

// The set number of the element of that name in a Layer, or -1.
static int64_t set_in_layer(const rr_fbx_tree *tree, const rr_fbx_record *layer, rr_fbx_keyword name) {
  RR_FBX_EACH_CHILD(entry, layer) {
    if (rr_fbx_keyword_of(&tree->dictionary, rr_fbx_text(tree, rr_fbx_child(entry, RR_FBX_TYPE))) != name) continue;
    return rr_fbx_integer(tree, rr_fbx_child(entry, RR_FBX_TYPED_INDEX), -1);
  }
  return -1;
}

// The tangent or binormal element that shares a Layer with the UV set; without such a Layer, the one of its number.
static const rr_fbx_record *partner_of(const rr_fbx_tree *tree, const rr_fbx_record *geometry, int64_t uv_set,
                                       rr_fbx_keyword name) {
  int64_t number = uv_set;
  RR_FBX_EACH_CHILD(layer, geometry) {
    if (layer->name != RR_FBX_LAYER || set_in_layer(tree, layer, RR_FBX_LAYER_ELEMENT_UV) != uv_set) continue;
    number = set_in_layer(tree, layer, name);
    break;
  }
  RR_FBX_EACH_CHILD(record, geometry) {
    if (record->name == name && rr_fbx_integer(tree, record, 0) == number) return record;
  }
  return NULL;
}

// Without binormals the handedness is unknown, so the builder computes the tangents instead.
RR_NODISCARD static bool read_tangents(rr_fbx_reader *reader, const rr_fbx_polygons *polygons, int64_t uv_set,
                                       rr_fbx_layer_element *layers, rr_mesh *mesh) {
  const rr_fbx_record *geometry = polygons->object->record;
  if (!rr_fbx_child(geometry, RR_FBX_LAYER_ELEMENT_TANGENT)) return true;
  const rr_fbx_record *tangent_record = partner_of(&reader->tree, geometry, uv_set, RR_FBX_LAYER_ELEMENT_TANGENT);
  const rr_fbx_record *binormal_record = partner_of(&reader->tree, geometry, uv_set, RR_FBX_LAYER_ELEMENT_BINORMAL);
  rr_fbx_layer_element tangents = {0}, binormals = {0};
  if (tangent_record && binormal_record) {
    RR_TRY(rr_fbx_read_element(reader, polygons, tangent_record, &tangents));
    RR_TRY(rr_fbx_read_element(reader, polygons, binormal_record, &binormals));
  }
  mesh->compute_tangents = !tangents.values || !binormals.values;
  if (mesh->compute_tangents) return true;
  float *values = RR_TAKE(&reader->scratch, float, (uint64_t)polygons->corner_count * 4);
  uint32_t *entries = RR_TAKE(&reader->scratch, uint32_t, polygons->corner_count);
  RR_TRY(values && entries);
  for (uint32_t c = 0; c < polygons->corner_count; c++) {
    rr_vec3 normal = rr_vec3_load(rr_fbx_corner_value(polygons, &layers[NORMALS], c));
    rr_vec3 tangent = rr_normalize(rr_vec3_load(rr_fbx_corner_value(polygons, &tangents, c)), (rr_vec3){0, 0, 0});
    if (rr_dot(tangent, tangent) == 0) tangent = rr_perpendicular(rr_normalize(normal, (rr_vec3){0, 1, 0}));
    rr_vec3 binormal = rr_vec3_load(rr_fbx_corner_value(polygons, &binormals, c));
    rr_vec3_store(&values[(size_t)c * 4], tangent);
    values[(size_t)c * 4 + 3] = rr_dot(rr_cross(normal, tangent), binormal) < 0 ? -1 : 1;
    entries[c] = c;
  }
  layers[TANGENTS] = (rr_fbx_layer_element){values, 4, entries, false};
  return true;
}

RR_NODISCARD static bool read_layers(rr_fbx_reader *reader, const rr_fbx_polygons *polygons, int32_t normal_map,
                                     rr_fbx_layer_element *layers, rr_mesh *mesh) {
  const rr_fbx_record *geometry = polygons->object->record;
  RR_FBX_EACH_CHILD(record, geometry) {
    if (record->name != RR_FBX_LAYER_ELEMENT_NORMAL || layers[NORMALS].values) continue;
    RR_TRY(rr_fbx_read_element(reader, polygons, record, &layers[NORMALS]));
  }
  if (!layers[NORMALS].values) RR_TRY(rr_fbx_compute_normals(reader, polygons, &layers[NORMALS]));

  element_sets colors = find_sets(&reader->tree, geometry, RR_FBX_LAYER_ELEMENT_COLOR);
  uint32_t colors_read = 0;
  while (colors_read < colors.count && !layers[COLORS].values) {
    RR_TRY(rr_fbx_read_element(reader, polygons, colors.records[colors_read++], &layers[COLORS]));
  }
  element_sets uvs = find_sets(&reader->tree, geometry, RR_FBX_LAYER_ELEMENT_UV);
  if (colors.total > colors_read || uvs.total > uvs.count) {
    rr_warn(reader->builder, RR_WARNING_FBX_VERTEX_SET_IGNORED,
            "the mesh \"%.*s\" has %u colour sets and %u UV sets; one colour set and up to %d UV sets are kept",
            RR_SHOW(polygons->name), colors.total, uvs.total, RR_MOST_UV_SETS);
  }

  rr_text mapped_set = normal_map >= 0 ? reader->builder->textures.items[normal_map].uv_set : (rr_text){0};
  int64_t tangent_set = 0;
  for (uint32_t i = 0; i < uvs.count; i++) {
    rr_fbx_layer_element *layer = &layers[FIRST_UV_SET + mesh->uv_set_count];
    RR_TRY(rr_fbx_read_element(reader, polygons, uvs.records[i], layer));
    if (!layer->values) continue;
    rr_text name = rr_fbx_to_utf8(&reader->tree, rr_fbx_text(&reader->tree, rr_fbx_child(uvs.records[i], RR_FBX_NAME)));
    if (mesh->uv_set_count == 0 || (name.size > 0 && rr_text_equal(name, mapped_set))) {
      mesh->tangent_uv_set = mesh->uv_set_count;
      tangent_set = uvs.numbers[i];
    }
    mesh->uv_set_names[mesh->uv_set_count++] = name;
  }
  mesh->compute_tangents = normal_map >= 0;
  return read_tangents(reader, polygons, tangent_set, layers, mesh);
}

// `unused` is for the points that no polygon has.
RR_INLINE bool gather(rr_arena *arena, const rr_fbx_polygons *polygons, const rr_fbx_welding *welding,
                      const rr_fbx_layer_element *layer, size_t width, const float *unused, float **out) {
  if (!layer->values) return true;
  float *values = *out = RR_TAKE(arena, float, (uint64_t)welding->vertex_count *width);
  RR_TRY(values);
  for (uint32_t v = 0; v < welding->vertex_count; v++) {
    uint32_t corner = welding->vertex_corners[v];
    const float *value = corner == RR_FBX_NO_CORNER ? unused : rr_fbx_corner_value(polygons, layer, corner);
    memcpy(&values[v * width], value, width * sizeof *values);
  }
  return true;
}

// False if some have no direction at all. Normals printed with six digits pass as they are.
static bool normalise(float *normals, uint32_t count) {
  bool all_usable = true;
  for (float *n = normals; n < normals + (size_t)count * 3; n += 3) {
    if (fabsf(n[0] * n[0] + n[1] * n[1] + n[2] * n[2] - 1) < 1e-4F) continue;
    rr_vec3 unit = rr_normalize(rr_vec3_load(n), (rr_vec3){0, 0, 0});
    all_usable &= rr_dot(unit, unit) > 0;
    rr_vec3_store(n, unit);
  }
  return all_usable;
}

RR_NODISCARD static bool make_vertices(rr_arena *arena, const rr_fbx_polygons *polygons,
                                       const rr_fbx_layer_element *layers, const rr_fbx_welding *welding,
                                       rr_mesh *mesh) {
  static const float up[] = {0, 1, 0}, right[] = {1, 0, 0, 1}, white[] = {1, 1, 1, 1}, origin[] = {0, 0};
  mesh->vertex_count = welding->vertex_count;
  mesh->point_count = polygons->point_count;
  mesh->positions = RR_TAKE(arena, float, (uint64_t)mesh->vertex_count * 3);
  mesh->source_vertices = RR_TAKE(arena, uint32_t, mesh->vertex_count);
  RR_TRY(mesh->positions && mesh->source_vertices);
  for (uint32_t v = 0; v < mesh->vertex_count; v++) {
    uint32_t point = mesh->source_vertices[v] =
        v < mesh->point_count ? v : polygons->corners[welding->vertex_corners[v]];
    memcpy(&mesh->positions[(size_t)v * 3], &polygons->points[(size_t)point * 3], 3 * sizeof(float));
  }
  RR_TRY(gather(arena, polygons, welding, &layers[NORMALS], 3, up, &mesh->normals));
  RR_TRY(gather(arena, polygons, welding, &layers[TANGENTS], 4, right, &mesh->tangents));
  RR_TRY(gather(arena, polygons, welding, &layers[COLORS], 4, white, &mesh->colors));
  for (uint32_t set = 0; set < mesh->uv_set_count; set++) {
    RR_TRY(gather(arena, polygons, welding, &layers[FIRST_UV_SET + set], 2, origin, &mesh->uvs[set]));
  }
  mesh->repair = mesh->normals && !normalise(mesh->normals, mesh->vertex_count);
  return true;
}

RR_NODISCARD static bool read_mesh(rr_fbx_reader *reader, const rr_fbx_shown_mesh *shown) {
  rr_fbx_object *object = shown->object;
  rr_mesh mesh = {.name = object->name.size > 0 ? object->name : object->first_instance->name};
  rr_fbx_polygons polygons = {.object = object, .name = mesh.name};
  rr_fbx_layer_element layers[RR_FBX_MOST_LAYERS] = {0};
  rr_fbx_welding welding;
  RR_TRY(read_polygons(reader, &polygons) && read_layers(reader, &polygons, shown->normal_map, layers, &mesh));
  RR_TRY(rr_fbx_weld(&reader->scratch, &polygons, layers, FIRST_UV_SET + mesh.uv_set_count, &welding));
  RR_TRY(rr_limits_spend(reader->tree.limits, RR_LIMIT_VERTICES, welding.vertex_count - polygons.point_count));
  RR_TRY(make_vertices(&reader->builder->step, &polygons, layers, &welding, &mesh));
  RR_TRY(rr_fbx_triangulate(reader, &polygons, welding.corner_vertices, shown->material_count, &mesh));
  reader->tree.work += MESH_WORK + (uint64_t)polygons.corner_count * CORNER_WORK;

  // The deformers need only the count of points, so they can reuse the polygons' memory.
  rr_arena_reset(&reader->scratch);
  polygons = (rr_fbx_polygons){.object = object, .name = mesh.name, .point_count = mesh.point_count};
  RR_TRY(rr_fbx_read_skin(reader, &polygons, &mesh) && rr_fbx_read_morphs(reader, &polygons, &mesh));
  RR_TRY(rr_builder_add_mesh(reader->builder, &mesh));
  rr_arena_reset(&reader->scratch);
  return true;
}

bool rr_fbx_read_meshes(rr_fbx_reader *reader) {
  while (reader->position < reader->meshes.count && !rr_fbx_step_is_full(&reader->tree)) {
    RR_TRY(read_mesh(reader, &reader->meshes.items[reader->position++]));
  }
  reader->unfinished = reader->position < reader->meshes.count;
  return true;
}
