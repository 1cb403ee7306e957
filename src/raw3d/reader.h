// What the parts of the RAW3D reader share. Sections come in any order, so references keep the file's numbers until the
// whole document has been read, and are then linked.
#ifndef RR_RAW3D_READER_H
#define RR_RAW3D_READER_H

#include "e3d/geometry.h"
#include "e3d/values.h"
#include "raw3d/raw3d.h"

// The elements that are read. One that is not, and all within it, is RAW3D_IGNORED.
typedef enum {
  RAW3D_IGNORED,
  RAW3D_DOCUMENT,
  RAW3D_SCENE,
  RAW3D_PROPERTIES,
  RAW3D_VIEWS,
  RAW3D_VIEW,
  RAW3D_NODES,
  RAW3D_NODE,
  RAW3D_LAYERS,
  RAW3D_LAYER,
  RAW3D_MATERIALS,
  RAW3D_MATERIAL,
  RAW3D_TEXTURES,
  RAW3D_TEXTURE,
  RAW3D_STREAMS,
  RAW3D_STREAM,
  RAW3D_MESHES,
  RAW3D_MESH,
  RAW3D_BONES,
  RAW3D_BONE,
  RAW3D_VERTEX_BUFFERS,
  RAW3D_VERTEX_BUFFER,
  RAW3D_ATTRIBUTE,
  RAW3D_INDEX_BUFFERS,
  RAW3D_INDEX_BUFFER,
  RAW3D_TEXTS,
  RAW3D_TEXT,
  RAW3D_LIGHTS,
  RAW3D_LIGHT,
  RAW3D_BUTTONS,
  RAW3D_BUTTON,
  RAW3D_UPDATES,
  RAW3D_TRACK,
  RAW3D_VALUES,
  RAW3D_VALUE,
  RAW3D_ELEMENT_COUNT,
} raw3d_element;

enum { RAW3D_DEEPEST = 5 };

// From an `Index` to a position. In most files the two are equal throughout, and the map stays empty.
typedef struct {
  uint32_t equal_count;
  rr_map others;
} raw3d_index;

typedef struct {
  int32_t texture, normal_texture, stream;
} raw3d_maps;

typedef struct {
  int32_t vertex_buffer, topology;  // The topology is -1 when it is unknown.
  rr_references index_buffers;
  uint32_t first_bone, bone_count;
} raw3d_mesh;

typedef struct {
  int32_t node, index_buffer, weight_buffer;
  float location[3], rotation[3];
} raw3d_bone;

typedef enum {
  RAW3D_KEY_FLOAT,
  RAW3D_KEY_ANGLE,
  RAW3D_KEY_BOOL,
  RAW3D_KEY_INT,
  RAW3D_KEY_MODE,
  RAW3D_KEY_LIGHT_TYPE,
  RAW3D_KEY_ARGB,
  RAW3D_KEY_STRING,
  RAW3D_KEY_REFERENCE,
} raw3d_key_type;

typedef struct {
  const char *name;
  uint8_t parameter_kind, field, key_type;
  uint8_t refers_to;  // The element that RAW3D_KEY_REFERENCE values name.
} raw3d_channel;

// Track i has curve i and listing i in the builder.
typedef struct {
  const raw3d_channel *channel;  // NULL when it is not played.
  rr_xml_tag tag;
  rr_text property;
  int8_t target_row;  // Which kind of thing its target is, or -1 for none.
  int32_t target;     // The target's `Index`.
} raw3d_track;

// A string track whose keys are all in one attribute.
typedef struct {
  uint32_t track;
  bool is_json;
  rr_text encoded, xml;
} raw3d_joined_strings;

typedef enum { RAW3D_PARSING, RAW3D_LINKING, RAW3D_PLAYING, RAW3D_IMAGING, RAW3D_MESHING } raw3d_phase;

struct rr_raw3d {
  rr_package *package;
  rr_builder *builder;
  raw3d_phase phase;
  uint32_t next;  // The image or mesh to read.

  rr_xml xml;
  uint8_t open_elements[RAW3D_DEEPEST + 1];  // By depth.
  uint32_t counts[RAW3D_ELEMENT_COUNT];
  raw3d_index node_index, light_index, button_index, stream_index;
  RR_LIST(raw3d_maps) material_maps;
  RR_LIST(int32_t) light_materials;
  RR_LIST(raw3d_mesh) meshes;
  RR_LIST(raw3d_bone) bones;
  rr_buffers buffers;
  rr_member *images;  // The textures', then the streams'.

  // These are in the XML reader's arena, and end with it.
  RR_LIST(raw3d_track) tracks;
  RR_LIST(raw3d_joined_strings) joined_strings;
  raw3d_joined_strings open_strings;
  bool has_listed_strings;
  RR_LIST(int32_t) listed_strings;
  rr_text last_times;  // The text of the last track's times.
  RR_LIST(char) decoded_times;
};

static inline rr_light_type raw3d_light_type(int32_t number) {
  return number >= 0 && number < RR_LIGHT_DIRECTIONAL ? (rr_light_type)number : RR_LIGHT_DIRECTIONAL;
}

// reader.c
const char *raw3d_name_of(raw3d_element element);

// elements.c
RR_NODISCARD bool raw3d_read_element(rr_raw3d *reader, raw3d_element element, rr_xml_attributes attributes);

// link.c
// Records the `Index` of the element that was opened last. `*is_new` is false if an earlier one has it.
RR_NODISCARD bool raw3d_add_index(rr_raw3d *reader, raw3d_element element, int32_t index, bool *is_new);
// The position that a reference names, or -1.
int32_t raw3d_find(rr_raw3d *reader, raw3d_element element, int32_t reference);
// The same, with a warning if the reference is not negative and names nothing. It is from the `owner` at that position.
int32_t raw3d_follow(rr_raw3d *reader, raw3d_element owner, uint32_t position, raw3d_element element,
                     int32_t reference);
RR_NODISCARD bool raw3d_link_scene(rr_raw3d *reader);

// channels.c
// NULL when it is not supported. `property` becomes the material property that the track means, if it means one.
const raw3d_channel *raw3d_find_channel(const char *name, rr_text *property);

// tracks.c
RR_NODISCARD bool raw3d_open_track(rr_raw3d *reader, const char *name, rr_xml_attributes attributes);
RR_NODISCARD bool raw3d_close_track(rr_raw3d *reader);
RR_NODISCARD bool raw3d_link_tracks(rr_raw3d *reader);
RR_NODISCARD bool raw3d_play_tracks(rr_raw3d *reader);
// Keeps the track listed with its XML, and says why.
RR_NODISCARD bool raw3d_set_track_aside(rr_raw3d *reader, uint32_t position, rr_text xml, rr_warning_code code,
                                        const char *reason);
// The reason follows "the X track of node 7". Always false.
__attribute__((cold, format(printf, 3, 4))) bool raw3d_refuse_track(rr_raw3d *reader, uint32_t position,
                                                                    const char *format, ...);

// keys.c, for the last track.
RR_NODISCARD bool raw3d_read_times(rr_raw3d *reader, rr_text text, rr_curve *curve);
RR_NODISCARD bool raw3d_read_values(rr_raw3d *reader, const raw3d_channel *channel, rr_text text, rr_curve *curve);

// strings.c
RR_NODISCARD bool raw3d_open_strings(rr_raw3d *reader, rr_xml_attributes attributes);
RR_NODISCARD bool raw3d_list_string(rr_raw3d *reader, rr_text text);
RR_NODISCARD bool raw3d_close_strings(rr_raw3d *reader);
RR_NODISCARD bool raw3d_ask_for_strings(rr_raw3d *reader);
RR_NODISCARD bool raw3d_split_strings(rr_raw3d *reader);

// meshes.c. The context is the reader.
RR_NODISCARD bool raw3d_read_mesh(void *context, uint32_t position);

#endif
