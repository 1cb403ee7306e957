// The scene's list of meshes, and the meshes that a document holds as base64.
#include "base/number.h"
#include "demo3d/reader.h"

enum { SLOT_COUNT = 256 };

RR_NODISCARD static bool add_source(rr_demo3d *reader, demo3d_mesh_source source, int32_t *made) {
  demo3d_mesh_source *added = RR_PUSH(&reader->builder->arena, &reader->meshes);
  RR_TRY(added);
  *added = source;
  *made = (int32_t)reader->meshes.count - 1;
  return !source.cached || demo3d_want_cached_mesh(reader, source.cached);
}

bool demo3d_mesh_of_id(rr_demo3d *reader, rr_text id, int32_t *mesh) {
  *mesh = -1;
  if (reader->builder->options.motion_only || demo3d_is_no_id(id)) return true;
  demo3d_entry *entry = demo3d_entry_for(reader, &reader->inline_meshes, id);
  RR_TRY(entry);
  int32_t cached = rr_map_get_text(&reader->cache.mesh_by_id, id);
  demo3d_mesh_source source = {.id = id, .inlined = entry->element};
  if (!source.inlined && cached >= 0) source.cached = &reader->cache.meshes.items[cached];
  if (entry->made < 0 && (source.inlined || source.cached)) RR_TRY(add_source(reader, source, &entry->made));
  *mesh = entry->made;
  return true;
}

bool demo3d_mesh_of_shape(rr_demo3d *reader, const demo3d_shape *shape, int32_t *mesh) {
  *mesh = -1;
  if (reader->builder->options.motion_only || shape->drawn_slots == 0) return true;
  const void *copy = NULL;
  int32_t *slot = demo3d_slot_for(reader, &reader->mesh_by_shape, shape, sizeof *shape, &copy);
  RR_TRY(slot && (*slot >= 0 || add_source(reader, (demo3d_mesh_source){.shape = copy}, slot)));
  *mesh = *slot;
  return true;
}

bool demo3d_decode(rr_arena *arena, rr_text base64, rr_bytes *bytes) {
  uint8_t *data = RR_TAKE(arena, uint8_t, base64.size / 4 * 3 + 3);
  RR_TRY(data);
  size_t size = 0;
  *bytes = rr_decode_base64(base64, data, &size) ? (rr_bytes){data, size} : (rr_bytes){0};
  return true;
}

// A layout's name is its attributes in order, such as PositionNormalTexture.
static rr_layout layout_named(rr_text name) {
  static const struct {
    const char *usage, *type;
  } attributes[] = {
      {"Position", NULL}, {"Normal", NULL}, {"Color", "Color"}, {"Texture", "Vector2"}, {"Tangent", "Vector4"}};
  rr_layout layout = {0};
  for (size_t i = 0; i < RR_COUNT_OF(attributes); i++) {
    if (!rr_text_starts(name, attributes[i].usage)) continue;
    rr_text usage = rr_text_of(attributes[i].usage);
    rr_layout_add(&layout, usage, rr_text_of(attributes[i].type));
    name = (rr_text){name.data + usage.size, name.size - usage.size};
  }
  layout.has_unknown_type = name.size > 0;
  return layout;
}

// Sorts the triangles by their material slots, one byte each, keeping their order within a slot.
RR_NODISCARD static bool make_parts(rr_arena *arena, rr_bytes slots, rr_mesh *mesh) {
  uint32_t triangle_count = mesh->index_count / 3, ends[SLOT_COUNT] = {0};
  bool has_slots = slots.size == triangle_count;
  for (uint32_t i = 0; i < triangle_count; i++) ends[has_slots ? slots.data[i] : 0] += 3;
  rr_part *parts = RR_TAKE(arena, rr_part, SLOT_COUNT);
  RR_TRY(parts);
  mesh->parts = parts;
  for (uint32_t slot = 0, start = 0; slot < SLOT_COUNT; slot++) {
    uint32_t count = ends[slot];
    if (count > 0) parts[mesh->part_count++] = (rr_part){start, count, slot};
    ends[slot] = start;
    start += count;
  }
  if (mesh->part_count < 2) return true;
  uint32_t *sorted = RR_TAKE(arena, uint32_t, mesh->index_count);
  RR_TRY(sorted);
  for (uint32_t i = 0; i < mesh->index_count; i++) sorted[ends[slots.data[i / 3]]++] = mesh->indices[i];
  mesh->indices = sorted;
  return true;
}

RR_NODISCARD static bool read_inline(rr_builder *builder, const demo3d_element *data, rr_mesh *mesh,
                                     const char **fault) {
  const demo3d_element *vertices = demo3d_get(data, TAG_V), *indices = demo3d_get(data, TAG_I);
  rr_layout layout = layout_named(demo3d_word(vertices, TAG_VF));
  rr_text topology = demo3d_word(data, TAG_MF);
  rr_bytes vertex_bytes = {0}, index_bytes = {0}, slots = {0};
  RR_TRY(demo3d_decode(&builder->step, demo3d_text(vertices, TAG_D), &vertex_bytes) &&
         demo3d_decode(&builder->step, demo3d_text(indices, TAG_D), &index_bytes) &&
         demo3d_decode(&builder->step, demo3d_text(data, TAG_A), &slots));
  if (!vertex_bytes.data || !index_bytes.data) *fault = "is not valid base64";
  if (topology.size > 0 && !rr_text_is(topology, "TriangleList")) *fault = "is not a TriangleList";
  RR_TRY(rr_spend_vertices(builder, &layout, vertex_bytes.size) &&
         (*fault || rr_decode_vertices(builder, &layout, vertex_bytes, mesh, fault)));
  if (*fault) return true;
  if (indices) {
    uint32_t width = rr_index_bytes(demo3d_word(indices, TAG_IF));
    RR_TRY(mesh->indices = RR_TAKE(&builder->step, uint32_t, index_bytes.size / width));
    rr_append_indices(mesh, index_bytes, width, fault);
  } else {
    RR_TRY(rr_index_in_order(builder, mesh));
  }
  return make_parts(&builder->step, slots, mesh);
}

bool demo3d_read_mesh(void *context, uint32_t position) {
  rr_demo3d *reader = context;
  rr_builder *builder = reader->builder;
  const demo3d_mesh_source *source = &reader->meshes.items[position];
  rr_mesh mesh = {0};
  const char *fault = NULL;
  if (source->shape) RR_TRY(demo3d_build_shape(builder, source->shape, &mesh));
  if (source->cached) RR_TRY(demo3d_read_cached_mesh(reader, source->cached, &mesh, &fault));
  if (source->inlined) RR_TRY(read_inline(builder, demo3d_get(source->inlined, TAG_MeshData), &mesh, &fault));
  if (fault) {
    rr_warn(builder, RR_WARNING_DEMO3D_GEOMETRY_INVALID, "the mesh %.*s %s", RR_SHOW(source->id), fault);
    mesh = (rr_mesh){0};
  }
  mesh.name = demo3d_text(source->inlined, TAG_Name);
  mesh.repair = !source->shape && mesh.vertex_count > 0;
  return rr_builder_add_mesh(builder, &mesh);
}
