// The editable, format-blind scene that a reader fills in the file's own space and order. A reader pushes onto the
// lists with RR_PUSH(&builder->arena, ...), except where an rr_builder_add_ function sets defaults. Every reference is
// a position in one of these lists, or -1, and must be in range by the time the builder finishes. Texts and arrays
// are borrowed until then.
#ifndef RR_SCENE_BUILDER_H
#define RR_SCENE_BUILDER_H

#include "base/limits.h"
#include "scene/animation.h"
#include "scene/fields.h"
#include "scene/host.h"
#include "scene/mesh.h"
#include "scene/warning.h"

typedef struct {
  bool source_space, motion_only, include_hidden_layers;
  bool spans_keys;         // Clips run from their first key to their last, whatever they declare.
  double meters_per_unit;  // For a format that has no unit, or 0.
} rr_options;

// A signed axis: 1, 2 and 3 are +X, +Y and +Z, and their negatives point the other way.
typedef int8_t rr_axis;

// js/core/types.ts says what each means. In these three types, zero is for a format that does not say.
typedef enum { RR_ALPHA_AUTO, RR_ALPHA_OPAQUE, RR_ALPHA_MASK, RR_ALPHA_BLEND } rr_alpha_mode;
typedef enum { RR_LIGHT_UNIT_UNKNOWN, RR_LIGHT_UNIT_RELATIVE, RR_LIGHT_UNIT_PHOTOMETRIC } rr_light_unit;

typedef struct {
  rr_alpha_mode alpha_mode;
  bool single_sided;
} rr_surface;

// Set it with rr_builder_describe() before the first mesh or material.
typedef struct {
  const char *format;
  rr_text exporter, version;
  double frame_rate;  // 0 when there is none.
  double meters_per_unit;
  rr_axis right, up, front;  // Three different axes; `front` points towards the viewer.
  bool uv_origin_at_bottom;
  bool angles_in_degrees;  // Of node rotations and pivots.
  // Every node turns by its `quaternion` and by quaternion curves, not by Euler angles.
  bool quaternion_rotations;
  double ticks_per_second;  // The unit that key times are whole numbers of, or 0.
  // The way that lights shine and cameras look in their node's frame. A camera's up is +Y.
  rr_axis light_direction, camera_direction;
  rr_light_unit light_unit;
  bool green_points_down;  // In a normal map's image.
  rr_surface surface;      // Of a mesh with no material, and of each new material.
} rr_file;

typedef enum {
  RR_KIND_EMPTY,
  RR_KIND_JOINT,
  RR_KIND_MESH,
  RR_KIND_CAMERA,
  RR_KIND_LIGHT
} rr_node_kind;  // Shared with JS.

// With these, a node's rotation is Q = XYZ(pre) * order(rotation) * XYZ(post)^-1, and its translation gains
// rotation_offset + rotation_pivot + Q * (scaling_offset + scaling_pivot - scale * scaling_pivot - rotation_pivot).
typedef struct {
  float pre_rotation[3], post_rotation[3];
  float rotation_offset[3], rotation_pivot[3], scaling_offset[3], scaling_pivot[3];
} rr_pivots;

typedef struct {
  rr_text name;
  int64_t id;
  // In any order. Of a cycle, the member that is last in this list has no parent while the cycle lasts.
  int32_t parent;
  int32_t mesh, layer, text;
  float translation[3], rotation[3], scale[3];
  float quaternion[4];  // x, y, z, w: finite and not zero. See rr_file.quaternion_rotations.
  uint8_t kind, order, inherit, interpolation;
  bool visible, deleted, casts_shadow, optimized, billboard, decal;
  int32_t interaction_mode, highlight;
  int32_t user_data, client_owner;  // String ids.
  const rr_pivots *pivots;          // NULL when all are zero.
  const rr_affine *mesh_transform;  // NULL for the identity. It also turns and moves the node's light or camera.
  // One per slot. Slots past the end take the first, and with none at all the node takes its layer's material.
  uint32_t material_count;
  const int32_t *materials;
} rr_node;

typedef enum { RR_ATTRIBUTE_STRING, RR_ATTRIBUTE_NUMBER, RR_ATTRIBUTE_BOOLEAN } rr_attribute_kind;  // Shared with JS.

typedef struct {
  uint32_t node;
  int32_t name, string;  // String ids.
  uint8_t kind, number_count;
  double numbers[4];
  // For each number, the variable that clips animate it through, or -1.
  int32_t variables[4];
} rr_attribute;

typedef enum { RR_SHADING_LIT, RR_SHADING_POINTS, RR_SHADING_UNLIT } rr_shading;

// The builder leaves these three alone, so their lengths and UV offsets must be in the scene's space already: see
// builder->space.
typedef struct {
  rr_text name;
  rr_shading shading;
  rr_surface surface;
  float alpha_cutoff;
  float values[RR_MATERIAL_FIELD_COUNT];
} rr_material;

typedef struct {
  int32_t node;
  float values[RR_LIGHT_FIELD_COUNT];
} rr_light;

typedef struct {
  int32_t node;
  float values[RR_CAMERA_FIELD_COUNT];
} rr_camera;

typedef struct {
  int32_t index;
  rr_text id, name;
  float values[RR_BUTTON_FIELD_COUNT];
} rr_button;

// Textures whose `bytes` are one pointer share one array in JS.
typedef struct {
  rr_text name, path, uv_set;
  rr_bytes bytes;
  bool clamp_u, clamp_v, has_uv_transform;
  float uv_transform[6];  // The columns of a 2 by 3 matrix, for the file's UVs.
} rr_texture;

typedef struct {
  int32_t index, width, height;
  rr_text id, name, path;
  rr_bytes bytes;
} rr_stream;

typedef struct {
  rr_text name;
  int32_t material;
  bool hidden;
} rr_layer;

typedef enum { RR_ANCHOR_MIDDLE, RR_ANCHOR_TOP, RR_ANCHOR_BOTTOM } rr_anchor;

typedef struct {
  rr_text value, font_family;
  float size, start[3], end[3];
  int32_t vertical_align, material;
  rr_anchor anchor;
  bool billboard;
} rr_label;

typedef struct {
  rr_text name;
  float position[3], target[3];
  bool is_default;
} rr_view;

typedef struct {
  float floor_origin[3], floor_normal[3];
  bool has_quality;
  int32_t quality;
} rr_properties;

// The node that the file names for a part of a human body.
typedef struct {
  rr_text bone;
  int32_t node;
} rr_human_bone;

// The change from the file's space to the scene's: mirror Z if need be, scale, then turn the top-level nodes.
typedef struct {
  bool mirror, flip_v, turns;
  double length_scale;
  rr_affine turn;
} rr_space;

typedef struct rr_builder_state rr_builder_state;

struct rr_builder {
  rr_error *error;
  rr_options options;
  rr_limits limits;
  rr_host host;
  rr_arena arena;  // Lasts until the import ends.
  rr_arena step;   // Reset before each step of the reader.

  rr_file file;
  rr_space space;
  RR_LIST(rr_node) nodes;
  RR_LIST(rr_attribute) attributes;
  RR_LIST(rr_material) materials;
  RR_LIST(rr_texture) textures;
  RR_LIST(rr_stream) streams;
  RR_LIST(rr_layer) layers;
  RR_LIST(rr_label) labels;
  RR_LIST(rr_view) views;
  RR_LIST(rr_light) lights;
  RR_LIST(rr_camera) cameras;
  RR_LIST(rr_button) buttons;
  RR_LIST(rr_human_bone) humanoid;
  float environment[RR_ENVIRONMENT_FIELD_COUNT];
  rr_properties properties;
  rr_bytes thumbnail;

  RR_LIST(rr_clip) clips;
  RR_LIST(rr_curve) curves;
  RR_LIST(rr_track) tracks;
  RR_LIST(rr_layer_stack) layer_stacks;
  RR_LIST(rr_listing) listings;

  rr_builder_state *state;  // The builder's own.
};

// What a reader reports after each step. A step should take no more than some tens of milliseconds where the work can
// be cut, and hold about a megabyte of meshes, since the host copies them out and listens for an abort between steps.
typedef struct {
  bool done;
  float fraction;
} rr_progress;

// The builder must not move afterwards, and needs rr_builder_free() even if this fails.
RR_NODISCARD bool rr_builder_init(rr_builder *builder, rr_error *error);
void rr_builder_free(rr_builder *builder);

void rr_builder_describe(rr_builder *builder, const rr_file *file);

// Each gives a new item with its defaults, valid until the next of its kind, or NULL. A node has no parent and no
// references, scale 1, order XYZ and its position as its id; it is visible and casts a shadow. It spends
// RR_LIMIT_NODES.
RR_NODISCARD rr_node *rr_builder_add_node(rr_builder *builder);
RR_NODISCARD rr_material *rr_builder_add_material(rr_builder *builder);
RR_NODISCARD rr_light *rr_builder_add_light(rr_builder *builder);
RR_NODISCARD rr_camera *rr_builder_add_camera(rr_builder *builder);
RR_NODISCARD rr_button *rr_builder_add_button(rr_builder *builder);

// Copies the text and gives its string id. A name is for a text that recurs, such as a channel's: equal ones share an
// id.
RR_NODISCARD bool rr_builder_string(rr_builder *builder, rr_text text, int32_t *id);
RR_NODISCARD bool rr_builder_name(rr_builder *builder, rr_text text, int32_t *id);

// A member of some cycle of parents at rest in `node`, or -1. What a cycle means is the reader's decision.
RR_NODISCARD bool rr_builder_find_cycle(rr_builder *builder, int32_t *node);

// Running out of memory here is recorded in the builder's error, and fails the import when the step ends.
__attribute__((cold, format(printf, 3, 4))) void rr_warn(rr_builder *builder, rr_warning_code code, const char *format,
                                                         ...);

#endif
