// The mesh cache: meshes/map.xml and the buffers that it names.
#include "base/format.h"
#include "demo3d/reader.h"

enum { MESHES, VERTICES, INDICES, SUBSETS };
enum { SECTION_DEPTH = 2, ITEM_DEPTH, ATTRIBUTE_DEPTH };
enum { SECTION_BYTES = 8 };

RR_NODISCARD static bool add_mesh(demo3d_cache *cache, rr_arena *arena, rr_xml_attributes attributes) {
  demo3d_cached_mesh *mesh = RR_PUSH(arena, &cache->meshes);
  RR_TRY(mesh);
  *mesh = (demo3d_cached_mesh){.vertex_buffer = -1, .sections = -1};
  rr_text id = {0};
  bool is_valid = rr_read_int(rr_xml_value(attributes, "VertexBuffer"), &mesh->vertex_buffer);
  rr_read_int(rr_xml_value(attributes, "Sections"), &mesh->sections);
  RR_TRY(rr_read_references(arena, rr_xml_value(attributes, "IndexBuffers"), &mesh->index_buffers, &is_valid) &&
         rr_arena_copy_text(arena, rr_trim(rr_xml_value(attributes, "Id")), &id));
  if (!is_valid) mesh->vertex_buffer = -1;
  int32_t *slot = rr_map_slot_text(arena, &cache->mesh_by_id, id);
  RR_TRY(slot);
  if (*slot < 0) *slot = (int32_t)cache->meshes.count - 1;
  return true;
}

static bool on_open(void *context, const char *name, rr_xml_attributes attributes) {
  rr_demo3d *reader = context;
  demo3d_cache *cache = &reader->cache;
  rr_arena *arena = &reader->builder->arena;
  uint32_t depth = cache->xml.open_tags.count;
  if (depth == SECTION_DEPTH) cache->open_section = rr_find_name(rr_text_of(name), "Meshes Vertices Indices Subsets");
  if (depth == ATTRIBUTE_DEPTH && cache->is_item_open && cache->open_section == VERTICES &&
      strcmp(name, "Attribute") == 0) {
    rr_buffers_add_attribute(&cache->buffers, attributes);
  }
  if (depth != ITEM_DEPTH) return true;
  int32_t item = rr_find_name(rr_text_of(name), "Mesh VertexBuffer IndexBuffer int");
  cache->is_item_open = item == cache->open_section;
  switch (cache->is_item_open ? item : -1) {
    case MESHES: return add_mesh(cache, arena, attributes);
    case VERTICES: return rr_buffers_add_vertices(&cache->buffers, arena, attributes);
    case INDICES: return rr_buffers_add_indices(&cache->buffers, arena, attributes);
    case SUBSETS: rr_xml_keep_text(&cache->xml); return true;
    default: return true;
  }
}

static bool on_close(void *context) {
  rr_demo3d *reader = context;
  rr_text text = rr_xml_text(&reader->cache.xml);
  if (!text.data) return true;
  int32_t *subset = RR_PUSH(&reader->builder->arena, &reader->cache.subsets);
  RR_TRY(subset);
  if (!rr_read_int(text, subset)) *subset = -1;
  return true;
}

// A map that is missing leaves the cache empty, and each mesh that is wanted from it warns.
bool demo3d_open_cache(rr_demo3d *reader) {
  demo3d_cache *cache = &reader->cache;
  rr_bytes bytes = {0};
  RR_TRY(rr_package_keep(reader->package, &cache->file, &bytes));
  return !bytes.data || rr_xml_open(&cache->xml, &reader->builder->limits, cache->file.path, bytes,
                                    (rr_xml_handlers){reader, on_open, on_close});
}

// A path is relative to the map. Meshes share files, so one may have been completed before.
RR_NODISCARD static bool want_file(rr_demo3d *reader, rr_member *file) {
  rr_text path = file->path;
  if (file->is_entry || path.size == 0) return true;
  bool is_complete = rr_text_starts(path, "meshes/") || rr_text_starts(path, "meshes\\");
  return (is_complete || demo3d_join(reader, RR_TEXT("meshes/"), path, &path)) &&
         rr_package_want(reader->package, path, file);
}

static bool is_consistent(const demo3d_cache *cache, const demo3d_cached_mesh *cached) {
  for (uint32_t i = 0; i < cached->index_buffers.count; i++) {
    RR_TRY((uint32_t)cached->index_buffers.items[i] < cache->buffers.indices.count);
  }
  return (uint32_t)cached->vertex_buffer < cache->buffers.vertices.count &&
         cached->sections < (int32_t)cache->subsets.count;
}

static uint32_t file_count(const demo3d_cached_mesh *cached) {
  return 1 + cached->index_buffers.count + (cached->sections >= 0);
}

// Its vertices, each of its index buffers, then its sections.
static rr_member *file_of(demo3d_cache *cache, demo3d_cached_mesh *cached, uint32_t position) {
  if (position-- == 0) return &cache->buffers.vertices.items[cached->vertex_buffer].file;
  rr_references indices = cached->index_buffers;
  return position < indices.count ? &cache->buffers.indices.items[indices.items[position]].file : &cached->section_file;
}

bool demo3d_want_cached_mesh(rr_demo3d *reader, demo3d_cached_mesh *cached) {
  demo3d_cache *cache = &reader->cache;
  if (!is_consistent(cache, cached)) return true;
  if (cached->sections >= 0) {
    char name[24];
    rr_format(name, sizeof name, "s%d.dat", cache->subsets.items[cached->sections]);
    RR_TRY(rr_arena_copy_text(&reader->builder->arena, rr_text_of(name), &cached->section_file.path));
  }
  for (uint32_t i = 0; i < file_count(cached); i++) RR_TRY(want_file(reader, file_of(cache, cached, i)));
  return true;
}

// A section is its first index and the index after its last.
RR_NODISCARD static bool read_sections(rr_demo3d *reader, const rr_member *file, rr_mesh *mesh, const char **fault) {
  rr_bytes bytes = {0};
  RR_TRY(rr_package_read(reader->package, file, &bytes));
  if (bytes.size == 0) return true;
  uint32_t count = (uint32_t)(bytes.size / SECTION_BYTES), unclaimed = mesh->index_count;
  rr_part *parts = RR_TAKE(&reader->builder->step, rr_part, count);
  RR_TRY(parts);
  bool is_sound = bytes.size % SECTION_BYTES == 0;
  mesh->parts = parts;
  mesh->part_count = 0;
  for (uint32_t slot = 0; slot < count && is_sound; slot++) {
    const uint8_t *pair = bytes.data + (size_t)slot * SECTION_BYTES;
    uint32_t start = rr_load_u32(pair), end = rr_load_u32(pair + 4);
    is_sound = start <= end && end <= mesh->index_count && start % 3 == 0 && end % 3 == 0 && end - start <= unclaimed;
    unclaimed -= end - start;
    if (end > start) parts[mesh->part_count++] = (rr_part){start, end - start, slot};
  }
  if (!is_sound) *fault = "has sections that do not fit its triangles";
  return true;
}

bool demo3d_read_cached_mesh(rr_demo3d *reader, demo3d_cached_mesh *cached, rr_mesh *mesh, const char **fault) {
  demo3d_cache *cache = &reader->cache;
  if (!is_consistent(cache, cached)) {
    *fault = "refers to a buffer that meshes/map.xml does not list";
    return true;
  }
  int64_t vertex_bytes = 0, size = 0;
  for (uint32_t i = 0; i < file_count(cached); i++) {
    const rr_member *file = file_of(cache, cached, i);
    RR_TRY(rr_package_size(reader->package, file, &size));
    if (i == 0) vertex_bytes = size;
    if (size >= 0) continue;
    rr_warn(reader->builder, RR_WARNING_DEMO3D_RESOURCE_MISSING, "the buffer \"%.*s\" is missing", RR_SHOW(file->path));
    return true;
  }
  int64_t stride = cache->buffers.vertices.items[cached->vertex_buffer].layout.stride;
  for (uint32_t i = 0; i < cached->index_buffers.count; i++) {
    rr_index_buffer *buffer = &cache->buffers.indices.items[cached->index_buffers.items[i]];
    if (!buffer->states_format) buffer->index_bytes = vertex_bytes > UINT16_MAX * stride ? 4 : 2;
  }
  RR_TRY(rr_buffers_read_mesh(&cache->buffers, reader->package, cached->vertex_buffer, cached->index_buffers, mesh,
                              fault));
  return *fault || cached->sections < 0 || read_sections(reader, &cached->section_file, mesh, fault);
}
