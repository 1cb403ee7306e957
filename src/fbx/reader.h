// The reader's state, and the phases in which it fills the builder. Each folder has one subject:
//
//   syntax     The bytes of either encoding, as a tree of records
//   objects    The records as objects, with their properties and connections
//   animation  Curves, and which properties the clips animate
//   nodes      Transforms and parents, and the cameras, lights and meshes that nodes show
//   materials  Materials, textures and images
//   meshes     Polygons, skins and blend shapes
#ifndef RR_FBX_READER_H
#define RR_FBX_READER_H

#include "fbx/fbx.h"
#include "fbx/objects/objects.h"

// What a Texture object has beyond the builder's texture of the same position.
typedef struct {
  rr_fbx_object *object;
  rr_text absolute_path;
  bool is_upright;  // Neither turned nor swapped, so that an offset and a scale can place it.
  bool moves;       // Clips slide or scale it, through the materials that have it as their colour map.
} rr_fbx_image;

// A mesh that some node shows.
typedef struct {
  rr_fbx_object *object;
  // The materials that its slots stand for, unless a node has its own.
  const int32_t *materials;
  uint32_t material_count;
  int32_t normal_map;  // The first among the materials of its nodes, or -1.
  bool is_skinned;
  // Whether its points lie far from its origin, and what has been taken off each of them for that reason.
  bool is_far;
  rr_vec3 offset;
} rr_fbx_shown_mesh;

typedef struct rr_fbx_rest_transform rr_fbx_rest_transform;

struct rr_fbx_reader {
  rr_builder *builder;
  rr_arena *arena;       // The builder's, which lasts until the import ends.
  rr_arena scratch;      // Reset after each mesh and each curve.
  rr_arena ear_scratch;  // Reset after each polygon.
  rr_fbx_tree tree;
  rr_fbx_graph graph;

  uint32_t phase;
  uint32_t position;  // How far a phase that takes several steps has come. It sets `unfinished` to be called again.
  bool unfinished;

  double ticks_per_second;
  // Any file from Blender; one from its binary exporter; and one from 2.8 or later, with physically based materials.
  bool is_blender, is_blender_binary, is_blender_physical;
  bool maps_replace_colors;

  rr_fbx_array_cache times, values;
  const rr_fbx_record *take, *take_model;
  rr_map name_ids, animated_by_key;
  RR_LIST(rr_fbx_animated *) animated;

  RR_LIST(rr_fbx_shown_mesh) meshes;
  rr_vec3 latest_offset;  // Of any far mesh.
  RR_LIST(rr_fbx_image) images;
  RR_LIST(rr_fbx_object *) node_objects;
  // By node, made when first needed, which few files do.
  rr_fbx_rest_transform *rest_transforms;
  const rr_fbx_record **bind_poses;
};

RR_NODISCARD bool rr_fbx_read_settings(rr_fbx_reader *reader);
RR_NODISCARD bool rr_fbx_warn_of_unsupported(rr_fbx_reader *reader);
RR_NODISCARD bool rr_fbx_read_curves(rr_fbx_reader *reader);
RR_NODISCARD bool rr_fbx_read_stacks(rr_fbx_reader *reader);
RR_NODISCARD bool rr_fbx_read_takes(rr_fbx_reader *reader);
RR_NODISCARD bool rr_fbx_connect_properties(rr_fbx_reader *reader);
RR_NODISCARD bool rr_fbx_read_nodes(rr_fbx_reader *reader);
RR_NODISCARD bool rr_fbx_read_textures(rr_fbx_reader *reader);
RR_NODISCARD bool rr_fbx_connect_legacy_textures(rr_fbx_reader *reader);
RR_NODISCARD bool rr_fbx_read_materials(rr_fbx_reader *reader);
RR_NODISCARD bool rr_fbx_assign_meshes(rr_fbx_reader *reader);
RR_NODISCARD bool rr_fbx_read_meshes(rr_fbx_reader *reader);
RR_NODISCARD bool rr_fbx_keep_far_digits(rr_fbx_reader *reader);
RR_NODISCARD bool rr_fbx_resolve_images(rr_fbx_reader *reader);
RR_NODISCARD bool rr_fbx_list_curves(rr_fbx_reader *reader);

// Parts of the phases above.
RR_NODISCARD bool rr_fbx_read_camera(rr_fbx_reader *reader, rr_fbx_object *camera, int32_t node);
RR_NODISCARD bool rr_fbx_read_light(rr_fbx_reader *reader, rr_fbx_object *light, int32_t node);
RR_NODISCARD bool rr_fbx_read_user_properties(rr_fbx_reader *reader, rr_fbx_object *node);
// The Texture with an image that a texture, a layered texture or a shader node leads to, or NULL.
rr_fbx_object *rr_fbx_image_behind(rr_fbx_reader *reader, rr_fbx_object *texture);
// Gives the material the offset and scale of its colour map.
void rr_fbx_place_maps(rr_fbx_reader *reader, int32_t material);
void rr_fbx_read_placement(rr_fbx_reader *reader, rr_fbx_image *image, rr_texture *texture);

// From 8,192 m, neighbouring 32-bit numbers are a millimetre or more apart.
static inline bool rr_fbx_is_far(const rr_fbx_reader *reader, double length) {
  return length * reader->builder->file.meters_per_unit >= 8192;
}

// A node's world matrix at rest.
RR_NODISCARD bool rr_fbx_rest_world(rr_fbx_reader *reader, int32_t node, rr_affine *world);

// Up to three numbers of a property, each `fallback` when it is absent. One that is not finite is warned of and
// replaced.
void rr_fbx_get_floats(rr_fbx_reader *reader, rr_fbx_object *object, rr_text name, float fallback, uint32_t count,
                       float *out);

#endif
