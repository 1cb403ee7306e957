// How textures lie on a surface, and how they reach materials.
#include "fbx/animation/formulas.h"
#include "fbx/meshes/polygons.h"

// Real shader graphs reach an image within a few nodes. The bound ends cycles, and keeps the search's stack small.
enum { MOST_SHADER_NODES = 64 };

static rr_vec3 vector_of(rr_fbx_reader *reader, rr_fbx_object *texture, const char *name, float fallback) {
  float numbers[3];
  rr_fbx_get_floats(reader, texture, rr_text_of(name), fallback, 3, numbers);
  return rr_vec3_load(numbers);
}

static bool is_animated(rr_fbx_reader *reader, const rr_fbx_object *texture, const char *name, rr_vec3 rest) {
  float numbers[3];
  rr_vec3_store(numbers, rest);
  return rr_fbx_leaves_rest(rr_fbx_find_animated(reader, texture, rr_text_of(name)), numbers, 3);
}

void rr_fbx_read_placement(rr_fbx_reader *reader, rr_fbx_image *image, rr_texture *texture) {
  rr_fbx_tree *tree = &reader->tree;
  rr_fbx_object *object = image->object;
  texture->uv_set = rr_fbx_to_utf8(tree, rr_fbx_property_of(tree, object, RR_TEXT("UVSet")).text);
  if (rr_text_is(texture->uv_set, "default")) texture->uv_set.size = 0;
  texture->clamp_u = rr_fbx_get_integer(tree, object, "WrapModeU", 0) == 1;
  texture->clamp_v = rr_fbx_get_integer(tree, object, "WrapModeV", 0) == 1;

  rr_vec3 translation = vector_of(reader, object, "Translation", 0), degrees = vector_of(reader, object, "Rotation", 0);
  rr_vec3 scale = vector_of(reader, object, "Scaling", 1), pivot = vector_of(reader, object, "TextureRotationPivot", 0);
  rr_vec3 scaling_pivot = vector_of(reader, object, "TextureScalingPivot", 0);
  rr_quat rotation = rr_quat_from_euler(rr_scale(degrees, RR_RADIANS_PER_DEGREE), RR_ORDER_XYZ);
  rr_vec3 shift = rr_subtract(rr_subtract(scaling_pivot, rr_multiply(scale, scaling_pivot)), pivot);
  rr_affine m = rr_affine_compose(rr_add(rr_add(translation, pivot), rr_quat_rotate(rotation, shift)), rotation, scale);
  bool swaps = rr_fbx_get_integer(tree, object, "UVSwap", 0) != 0;
  rr_vec3 u = swaps ? m.y : m.x, v = swaps ? m.x : m.y;
  const double columns[6] = {u.x, u.y, v.x, v.y, m.origin.x, m.origin.y}, identity[6] = {1, 0, 0, 1, 0, 0};
  for (int i = 0; i < 6; i++) {
    texture->uv_transform[i] = (float)columns[i];
    texture->has_uv_transform |= columns[i] != identity[i];
  }

  image->is_upright = !swaps && rr_dot(degrees, degrees) == 0;
  image->moves =
      is_animated(reader, object, "Translation", translation) || is_animated(reader, object, "Scaling", scale);
  if (is_animated(reader, object, "Rotation", degrees) || (image->moves && !image->is_upright)) {
    rr_warn(reader->builder, RR_WARNING_FBX_ANIMATION_IGNORED,
            "the texture \"%.*s\" turns, or moves while turned; that animation is not played", RR_SHOW(object->name));
  }
}

static void bind_offset_and_scale(const rr_fbx_scope *s) {
  rr_operand offset[2], scale[2], pivot[2];
  rr_fbx_inputs(s, RR_TEXT("Translation"), 0, 2, offset);
  rr_fbx_inputs(s, RR_TEXT("Scaling"), 1, 2, scale);
  rr_fbx_inputs(s, RR_TEXT("TextureScalingPivot"), 0, 2, pivot);
  for (int axis = 0; axis < 2; axis++) {
    rr_operand shrinkage = rr_fbx_op(s, RR_OP_SUBTRACT, rr_constant(1), scale[axis]);
    rr_operand total = rr_fbx_op(s, RR_OP_ADD, offset[axis], rr_fbx_op(s, RR_OP_MULTIPLY, shrinkage, pivot[axis]));
    if (axis == 1 && s->reader->builder->space.flip_v) total = rr_fbx_op(s, RR_OP_SUBTRACT, shrinkage, total);
    rr_fbx_bind(s, RR_MATERIAL_U_OFFSET + axis, total);
    rr_fbx_bind(s, RR_MATERIAL_U_SCALE + axis, scale[axis]);
  }
}

void rr_fbx_place_maps(rr_fbx_reader *reader, int32_t material) {
  const float *values = reader->builder->materials.items[material].values;
  rr_texture *textures = reader->builder->textures.items;
  int32_t color_map = (int32_t)values[RR_MATERIAL_TEXTURE];
  rr_fbx_image color = color_map >= 0 ? reader->images.items[color_map] : (rr_fbx_image){0};
  bool places = color.is_upright && (color.moves || textures[color_map].has_uv_transform);
  if (places) bind_offset_and_scale(&(rr_fbx_scope){reader, color.object, {RR_TARGET_MATERIAL, material, -1}});
  for (int field = RR_MATERIAL_TEXTURE; field <= RR_MATERIAL_METALNESS_TEXTURE; field++) {
    int32_t map = (int32_t)values[field];
    if (map < 0) continue;
    // A map that moves follows the material. Any other must state its own transform, lest it follow too.
    bool moves = reader->images.items[map].moves && reader->images.items[map].is_upright;
    if (places) textures[map].has_uv_transform = !(moves && color.moves);
    if (moves && !(places && color.moves)) {
      rr_warn(reader->builder, RR_WARNING_FBX_ANIMATION_IGNORED,
              "the texture \"%.*s\" moves, but maps can only move with their material's colour map",
              RR_SHOW(textures[map].name));
    }
  }
}

static rr_fbx_object *search(rr_fbx_reader *reader, rr_fbx_object *texture, int *budget) {
  if (texture->kind != RR_FBX_TEXTURE && texture->kind != RR_FBX_LAYERED_TEXTURE) return NULL;
  if (texture->index >= 0) return texture;
  if ((*budget)-- <= 0 || !rr_fbx_visit(&reader->tree, texture->size)) return NULL;
  const rr_fbx_connection *lists[] = {texture->sources, texture->property_sources};
  for (size_t i = 0; i < RR_COUNT_OF(lists); i++) {
    for (const rr_fbx_connection *connection = lists[i]; connection; connection = connection->next_source) {
      rr_fbx_object *found = search(reader, connection->source, budget);
      if (found) return found;
    }
  }
  return NULL;
}

rr_fbx_object *rr_fbx_image_behind(rr_fbx_reader *reader, rr_fbx_object *texture) {
  int budget = MOST_SHADER_NODES;
  return search(reader, texture, &budget);
}

// The material property that "LayerElementTexture" or "LayerElement<Name>Textures" stands for, if it is one of those.
static rr_text legacy_property(const rr_fbx_record *element) {
  if (element->name == RR_FBX_LAYER_ELEMENT_TEXTURE) return RR_TEXT("DiffuseColor");
  const rr_text name = {element->spelling, element->spelling_size}, head = RR_TEXT("LayerElement"),
                tail = RR_TEXT("Textures");
  if (name.size <= head.size + tail.size || !rr_text_starts(name, head.data) ||
      memcmp(name.data + name.size - tail.size, tail.data, tail.size) != 0) {
    return (rr_text){0};
  }
  rr_text property = {name.data + head.size, name.size - head.size - tail.size};
  property.size -= property.data[property.size - 1] == '_';
  return property;
}

typedef struct {
  RR_LIST(rr_fbx_object *) textures, materials;
  const int32_t *slots;
  uint32_t slot_count;
} legacy_node;

// `connected` remembers each pair of a material and a property. A material that is its own mark has textures of its
// own.
RR_NODISCARD static bool connect_element(rr_fbx_reader *reader, const legacy_node *node, const rr_fbx_record *element,
                                         rr_text property, rr_map *connected) {
  const int32_t *ids = NULL;
  uint32_t id_count = 0;
  RR_TRY(rr_fbx_read_polygon_numbers(reader, element, RR_FBX_TEXTURE_ID, &ids, &id_count));
  uint32_t count = id_count > 0 ? RR_MAX(id_count, node->slot_count) : 0;
  uint64_t property_key = rr_hash(property.data, property.size);
  RR_TRY(rr_fbx_visit(&reader->tree, count));
  for (uint32_t p = 0; p < count; p++) {
    uint32_t id = (uint32_t)ids[RR_MIN(p, id_count - 1)];
    uint32_t slot = node->slot_count > 0 ? (uint32_t)node->slots[RR_MIN(p, node->slot_count - 1)] : 0;
    rr_fbx_object *material = node->materials.items[slot < node->materials.count ? slot : 0];
    if (id >= node->textures.count || material->mark == material) continue;
    int32_t *seen =
        rr_map_slot(reader->arena, connected, property_key + (uint64_t)(material - reader->graph.objects.items));
    RR_TRY(seen);
    if (*seen >= 0) continue;
    *seen = 0;
    rr_fbx_connection *connection = RR_TAKE(reader->arena, rr_fbx_connection, 1);
    RR_TRY(connection);
    *connection =
        (rr_fbx_connection){node->textures.items[id], material, {0}, property, material->property_sources, NULL};
    material->property_sources = connection;
  }
  return true;
}

RR_NODISCARD static bool connect_node(rr_fbx_reader *reader, const rr_fbx_object *object, rr_map *connected) {
  legacy_node node = {0};
  for (const rr_fbx_connection *connection = object->sources; connection; connection = connection->next_source) {
    rr_fbx_keyword kind = connection->source->kind;
    if (kind != RR_FBX_MATERIAL && kind != RR_FBX_TEXTURE && kind != RR_FBX_LAYERED_TEXTURE) continue;
    rr_fbx_object **entry = RR_PUSH(&reader->scratch, kind == RR_FBX_MATERIAL ? &node.materials : &node.textures);
    RR_TRY(entry);
    *entry = connection->source;
  }
  if (node.textures.count == 0 || node.materials.count == 0) return true;
  const rr_fbx_record *geometry = object->mesh->record;
  RR_TRY(rr_fbx_visit(&reader->tree, object->mesh->size));
  RR_TRY(rr_fbx_read_polygon_numbers(reader, rr_fbx_child(geometry, RR_FBX_LAYER_ELEMENT_MATERIAL), RR_FBX_MATERIALS,
                                     &node.slots, &node.slot_count));
  RR_FBX_EACH_CHILD(element, geometry) {
    rr_text property = legacy_property(element);
    if (property.size > 0) RR_TRY(connect_element(reader, &node, element, property, connected));
  }
  return true;
}

// In 6100 a texture may be connected to the node, and reach a material through the polygons that use both.
bool rr_fbx_connect_legacy_textures(rr_fbx_reader *reader) {
  if (reader->tree.version >= 7000) return true;
  RR_FBX_EACH_OBJECT(material, &reader->graph, RR_FBX_MATERIAL) {
    bool has_own = rr_fbx_find_source(material->property_sources, RR_FBX_TEXTURE, RR_FBX_UNKNOWN) ||
                   rr_fbx_find_source(material->property_sources, RR_FBX_LAYERED_TEXTURE, RR_FBX_UNKNOWN);
    material->mark = has_own ? material : NULL;
  }
  rr_map connected = {0};
  RR_FBX_EACH_OBJECT(node, &reader->graph, RR_FBX_MODEL) {
    if (node->mesh) RR_TRY(connect_node(reader, node, &connected));
    rr_arena_reset(&reader->scratch);
  }
  return true;
}
