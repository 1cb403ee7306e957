// What the parts of the Demo3D reader share. Only the meshes and images that some visual draws are read, since most
// projects also hold those of templates.
#ifndef RR_DEMO3D_READER_H
#define RR_DEMO3D_READER_H

#include "demo3d/demo3d.h"
#include "demo3d/shape.h"
#include "e3d/geometry.h"

// Elements by their GUID. `made` is for what the reader has made of one, and is -1 until then.
typedef struct {
  const demo3d_element *element;
  int32_t made;
} demo3d_entry;

typedef struct {
  RR_LIST(demo3d_entry) entries;
  rr_map by_id;
} demo3d_library;

// A mesh of meshes/map.xml.
typedef struct {
  int32_t vertex_buffer, sections;
  rr_references index_buffers;
  rr_member section_file;
} demo3d_cached_mesh;

typedef struct {
  rr_xml xml;
  rr_member file;
  int32_t open_section;
  bool is_item_open;
  rr_buffers buffers;
  RR_LIST(demo3d_cached_mesh) meshes;
  RR_LIST(int32_t) subsets;
  rr_map mesh_by_id;
} demo3d_cache;

// One of these is set.
typedef struct {
  const demo3d_element *inlined;
  demo3d_cached_mesh *cached;
  const demo3d_shape *shape;
  rr_text id;
} demo3d_mesh_source;

typedef struct {
  rr_text id;
  const demo3d_element *inlined;
  rr_member file;
} demo3d_image_source;

// A mesh with its materials, where a renderer aspect places it within a visual.
typedef struct {
  int32_t mesh;
  rr_references materials;
  float placement[6], scale[3];
  bool is_last;  // Of its aspect.
} demo3d_piece;

typedef enum {
  DEMO3D_PARSING,
  DEMO3D_PREPARING,
  DEMO3D_MAPPING,
  DEMO3D_DRESSING,
  DEMO3D_FINDING_IMAGES,
  DEMO3D_IMAGING,
  DEMO3D_MESHING,
  DEMO3D_DONE,
} demo3d_phase;

struct rr_demo3d {
  rr_package *package;
  rr_builder *builder;
  demo3d_phase phase;
  uint32_t next;  // Within the phase.

  demo3d_document document;
  demo3d_cache cache;
  rr_member layer_file;
  demo3d_library inline_meshes, textures, aspects;
  RR_LIST(const demo3d_element *) visuals;  // They are the first nodes.
  RR_LIST(demo3d_piece) pieces;
  RR_LIST(demo3d_mesh_source) meshes;
  RR_LIST(demo3d_image_source) images;  // By texture.
  rr_map layer_by_name, material_by_bytes, mesh_by_shape, undrawn_types;
};

// libraries.c
// Whether a reference is empty or the GUID of all zeroes.
bool demo3d_is_no_id(rr_text id);
// A library of the root, of its `Resources` or of its `Scene`.
const demo3d_element *demo3d_section(const rr_demo3d *reader, demo3d_tag tag);
RR_NODISCARD bool demo3d_index_libraries(rr_demo3d *reader);
// Adds an empty entry for an id that is new. It is valid until the next call.
RR_NODISCARD demo3d_entry *demo3d_entry_for(rr_demo3d *reader, demo3d_library *library, rr_text id);
// The two texts as one, for a path.
RR_NODISCARD bool demo3d_join(rr_demo3d *reader, rr_text first, rr_text second, rr_text *joined);
// The map's value for a record's bytes. If it is -1, the record is new, and `*copy` is a copy that lasts.
RR_NODISCARD int32_t *demo3d_slot_for(rr_demo3d *reader, rr_map *map, const void *record, size_t size,
                                      const void **copy);

// layers.c
RR_NODISCARD bool demo3d_read_layers(rr_demo3d *reader);
// A layer that is not listed is added, and shown.
RR_NODISCARD bool demo3d_layer_named(rr_demo3d *reader, rr_text name, int32_t *layer);

// hierarchy.c
RR_NODISCARD bool demo3d_read_hierarchy(rr_demo3d *reader);
void demo3d_read_placement(rr_builder *builder, const demo3d_element *placed, const demo3d_element *scaled,
                           demo3d_piece *piece);
void demo3d_place(rr_node *node, const demo3d_piece *piece);

// visuals.c. The context of this and the other readers of one item is the reader.
RR_NODISCARD bool demo3d_dress_visual(void *context, uint32_t position);

// materials.c
// -1 for no element, unless the material is to be unlit.
RR_NODISCARD bool demo3d_material(rr_demo3d *reader, const demo3d_element *element, rr_shading shading,
                                  int32_t *material);
RR_NODISCARD bool demo3d_plain_material(rr_demo3d *reader, const float rgba[4], int32_t *material);
// The model names no extensions, so each round asks the host about one more.
RR_NODISCARD bool demo3d_find_images(rr_demo3d *reader, uint32_t round, bool *has_asked);
RR_NODISCARD bool demo3d_read_image(void *context, uint32_t position);

// cache.c
RR_NODISCARD bool demo3d_open_cache(rr_demo3d *reader);
RR_NODISCARD bool demo3d_want_cached_mesh(rr_demo3d *reader, demo3d_cached_mesh *cached);
RR_NODISCARD bool demo3d_read_cached_mesh(rr_demo3d *reader, demo3d_cached_mesh *cached, rr_mesh *mesh,
                                          const char **fault);

// meshes.c
// Each gives a position in the scene's meshes. That of an id is -1 when the project lacks it.
RR_NODISCARD bool demo3d_mesh_of_id(rr_demo3d *reader, rr_text id, int32_t *mesh);
RR_NODISCARD bool demo3d_mesh_of_shape(rr_demo3d *reader, const demo3d_shape *shape, int32_t *mesh);
RR_NODISCARD bool demo3d_read_mesh(void *context, uint32_t position);
// The bytes are absent if the text is not base64.
RR_NODISCARD bool demo3d_decode(rr_arena *arena, rr_text base64, rr_bytes *bytes);

#endif
