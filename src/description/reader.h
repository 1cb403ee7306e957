#ifndef RR_DESCRIPTION_READER_H
#define RR_DESCRIPTION_READER_H

#include "description/description.h"

// The description's lists, in the order in which they are read: an item may change or ask about earlier ones.
//  id  key  reader
#define RR_DESCRIPTION_LISTS(X)        \
  X(NODES, "nodes", node)              \
  X(TEXTURES, "textures", texture)     \
  X(STREAMS, "streamTextures", stream) \
  X(MATERIALS, "materials", material)  \
  X(TEXTS, "texts", text)              \
  X(LAYERS, "layers", layer)           \
  X(VIEWS, "views", view)              \
  X(CAMERAS, "cameras", camera)        \
  X(LIGHTS, "lights", light)           \
  X(MESHES, "meshes", mesh)            \
  X(CLIPS, "clips", clip)

#define RR_DESCRIPTION_LIST_ID(id, ...) RR_LIST_##id,
typedef enum { RR_DESCRIPTION_LISTS(RR_DESCRIPTION_LIST_ID) RR_LIST_COUNT } rr_description_list;

struct rr_description {
  rr_builder *builder;
  rr_js_value *root;
  rr_js_items lists[RR_LIST_COUNT];
  uint32_t list, position;         // The next item to read.
  RR_LIST(uint32_t) morph_counts;  // By mesh.
  // Key times as doubles, by the address of the host's array.
  RR_LIST(const double *) times;
  rr_map times_by_address;
};

// Each reads one item of its list. The caller ends the item.
#define RR_DESCRIPTION_LIST_READER(id, key, name) \
  RR_NODISCARD bool rr_description_read_##name(rr_description *reader, rr_js_value *item);
RR_DESCRIPTION_LISTS(RR_DESCRIPTION_LIST_READER)

// The member `key`, as a position in that list, or -1.
int32_t rr_description_reference(rr_description *reader, rr_js_value *item, const char *key, rr_description_list list);
// Gives a node the kind, unless it has one already or the description states it.
void rr_description_imply_kind(rr_description *reader, int32_t node, rr_node_kind kind);

// A row of floats that one of the tables in scene/fields.h lays out.
typedef struct {
  const char *const *names;
  uint32_t count;
} rr_row_layout;

extern const rr_row_layout rr_material_row, rr_light_row, rr_camera_row, rr_environment_row;

// How many floats the named field at that position takes.
uint32_t rr_row_width(const rr_row_layout *row, uint32_t field);
// The number of items that a field of the row chooses among, or -1 when it is a plain number.
int64_t rr_row_choices(const rr_description *reader, const rr_row_layout *row, uint32_t field);
// Leaves the fields that the item lacks as they are.
void rr_description_read_row(rr_description *reader, rr_js_value *item, const rr_row_layout *row, float *values);

rr_surface rr_description_surface(rr_builder *builder, rr_js_value *item, rr_surface fallback);

#endif
