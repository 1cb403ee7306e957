// Models from surveys and site plans have map coordinates, and often a node that moves them back to the origin. In 32
// bits the two large numbers do not cancel. So a node whose origin is far away, while what it holds is near, gets an
// origin beside what it holds, and the difference is worked out here in 64 bits.
#include "fbx/animation/animated.h"
#include "fbx/name_list.h"
#include "fbx/nodes/nodes.h"

typedef struct {
  rr_affine world;  // As the file has it.
  rr_vec3 origin;   // In world space, where it is to be.
  bool is_pinned, is_moved, has_children;
} placement;

static bool is_far(const rr_fbx_reader *reader, rr_vec3 point) { return rr_fbx_is_far(reader, rr_length(point)); }

static const rr_fbx_shown_mesh *mesh_of(const rr_fbx_reader *reader, const rr_node *node) {
  return node->mesh >= 0 ? &reader->meshes.items[node->mesh] : NULL;
}

static bool has_far_numbers(const rr_fbx_reader *reader, const rr_node *node) {
  const rr_pivots *pivots = node->pivots;
  return is_far(reader, rr_vec3_load(node->translation)) || (node->mesh >= 0 && mesh_of(reader, node)->is_far) ||
         (node->mesh_transform && is_far(reader, node->mesh_transform->origin)) ||
         (pivots && (is_far(reader, rr_vec3_load(pivots->rotation_pivot)) ||
                     is_far(reader, rr_vec3_load(pivots->scaling_pivot))));
}

// Whether a clip touches any of the transform's fields from `first` up to `end`.
static bool is_animated(rr_fbx_reader *reader, uint32_t node, int first, int end) {
  for (int field = first; field < end; field += 3) {
    if (rr_fbx_find_animated(reader, reader->node_objects.items[node], rr_text_of(rr_fbx_transform_names[field / 3])))
      return true;
  }
  return false;
}

static bool is_bound_to_skin(const rr_fbx_object *node) {
  for (const rr_fbx_connection *to = node->destinations; to; to = to->next_destination) {
    if (to->destination->kind == RR_FBX_DEFORMER) return true;
  }
  return false;
}

// An origin stays where something depends on it: keys, a skin, a camera, a light, or the keys of a child's place.
static void pin(rr_fbx_reader *reader, uint32_t index, placement *placements) {
  const rr_node *node = &reader->builder->nodes.items[index];
  rr_affine inverse;
  bool moves = is_animated(reader, index, RR_NODE_TRANSLATION, RR_NODE_ORDER);
  placements[index].is_pinned |= moves || (node->kind != RR_KIND_EMPTY && node->kind != RR_KIND_MESH) ||
                                 (node->mesh >= 0 && mesh_of(reader, node)->is_skinned) ||
                                 is_bound_to_skin(reader->node_objects.items[index]) ||
                                 !rr_affine_invert(placements[index].world, &inverse);
  if (node->parent < 0) return;
  placements[node->parent].has_children = true;
  placements[node->parent].is_pinned |=
      node->pivots ? moves : is_animated(reader, index, RR_NODE_TRANSLATION, RR_NODE_ROTATION);
}

// From the mesh's points as they were read to the node's space as the file has it.
static rr_affine mesh_transform_of(rr_fbx_reader *reader, uint32_t index) {
  const rr_fbx_shown_mesh *mesh = mesh_of(reader, &reader->builder->nodes.items[index]);
  rr_affine transform = rr_fbx_geometric_transform(reader, (int32_t)index);
  if (mesh) transform.origin = rr_affine_point(transform, mesh->offset);
  return transform;
}

// If what the node shows is near the world's origin, the far origins from the node upwards come to it.
static void draw_origins_near(rr_fbx_reader *reader, uint32_t index, placement *placements) {
  const rr_node *nodes = reader->builder->nodes.items;
  rr_vec3 point = rr_affine_point(placements[index].world, mesh_transform_of(reader, index).origin);
  if (is_far(reader, point)) return;
  int32_t at = is_far(reader, placements[index].origin) ? (int32_t)index : nodes[index].parent;
  for (; at >= 0 && !placements[at].is_pinned && is_far(reader, placements[at].origin); at = nodes[at].parent) {
    placements[at].origin = point;
    placements[at].is_moved = true;
  }
}

// A world-space step in the axes of a node that is not pinned.
static rr_vec3 in_axes_of(const placement *node, rr_vec3 step) {
  rr_affine inverse;
  return rr_affine_invert(node->world, &inverse) ? rr_affine_direction(inverse, step) : step;
}

RR_NODISCARD static bool rewrite(rr_fbx_reader *reader, uint32_t index, const placement *placements) {
  static const placement root = {.world = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}};
  rr_node *node = &reader->builder->nodes.items[index];
  const placement *own = &placements[index], *parent = node->parent >= 0 ? &placements[node->parent] : &root;
  if (node->mesh >= 0 && (own->is_moved || mesh_of(reader, node)->is_far)) {
    rr_affine *transform = RR_TAKE(reader->arena, rr_affine, 1);
    RR_TRY(node->mesh_transform = transform);
    *transform = mesh_transform_of(reader, index);
    transform->origin = rr_subtract(transform->origin, in_axes_of(own, rr_subtract(own->origin, own->world.origin)));
  }
  if (!own->is_moved && !parent->is_moved) return true;
  rr_vec3_store(node->translation, in_axes_of(parent, rr_subtract(own->origin, parent->origin)));
  if (!node->pivots) return true;
  // The translation now holds what the pivots and offsets added.
  rr_pivots *pivots = RR_NEW(reader->arena, rr_pivots, 1);
  RR_TRY(pivots);
  memcpy(pivots->pre_rotation, node->pivots->pre_rotation, sizeof pivots->pre_rotation);
  memcpy(pivots->post_rotation, node->pivots->post_rotation, sizeof pivots->post_rotation);
  node->pivots = pivots;
  return true;
}

static bool stays_far(const rr_fbx_reader *reader, const rr_node *node, const placement *own) {
  // A distant sun or camera is no loss.
  if ((node->kind == RR_KIND_LIGHT || node->kind == RR_KIND_CAMERA) && !own->has_children) return false;
  return is_far(reader, own->origin) || (node->mesh_transform && is_far(reader, node->mesh_transform->origin)) ||
         (node->mesh >= 0 && mesh_of(reader, node)->is_far && reader->builder->options.source_space);
}

static void warn(rr_fbx_reader *reader, const placement *placements) {
  rr_builder *builder = reader->builder;
  rr_fbx_name_list moved = {0}, far = {0};
  for (uint32_t i = 0; i < builder->nodes.count; i++) {
    const rr_node *node = &builder->nodes.items[i];
    if (placements[i].is_moved) rr_fbx_list_name(&moved, node->name, (rr_text){0});
    if (stays_far(reader, node, &placements[i])) rr_fbx_list_name(&far, node->name, (rr_text){0});
  }
  rr_fbx_warn_of_names(
      builder, &moved, RR_WARNING_FBX_FAR_FROM_ORIGIN,
      "to keep the precision of what they hold, these nodes' origins are moved to it from over 8 km away");
  rr_fbx_warn_of_names(builder, &far, RR_WARNING_FBX_FAR_FROM_ORIGIN,
                       "these nodes or their points are over 8 km from the origin, where the precision of 32 bits is 1 "
                       "mm, and 0.5 m at 5,000 km; move the model to the origin before exporting it");
}

bool rr_fbx_keep_far_digits(rr_fbx_reader *reader) {
  uint32_t count = reader->builder->nodes.count, first_far = 0;
  while (first_far < count && !has_far_numbers(reader, &reader->builder->nodes.items[first_far])) first_far++;
  if (first_far == count) return true;
  placement *placements = RR_NEW(&reader->scratch, placement, count);
  RR_TRY(placements);
  for (uint32_t i = 0; i < count; i++) {
    RR_TRY(rr_fbx_rest_world(reader, (int32_t)i, &placements[i].world));
    placements[i].origin = placements[i].world.origin;
    pin(reader, i, placements);
  }
  // The source space promises the file's own numbers.
  if (!reader->builder->options.source_space) {
    for (uint32_t i = 0; i < count; i++) draw_origins_near(reader, i, placements);
    for (uint32_t i = 0; i < count; i++) RR_TRY(rewrite(reader, i, placements));
  }
  warn(reader, placements);
  rr_arena_reset(&reader->scratch);
  return true;
}
