// Turns the references of the scene at rest into positions in the builder's lists.
#include "raw3d/reader.h"

// NULL for the elements that go by position.
static raw3d_index *index_of(rr_raw3d *reader, raw3d_element element) {
  switch (element) {
    case RAW3D_NODE: return &reader->node_index;
    case RAW3D_LIGHT: return &reader->light_index;
    case RAW3D_BUTTON: return &reader->button_index;
    case RAW3D_STREAM: return &reader->stream_index;
    default: return NULL;
  }
}

bool raw3d_add_index(rr_raw3d *reader, raw3d_element element, int32_t number, bool *is_new) {
  raw3d_index *index = index_of(reader, element);
  uint32_t position = reader->counts[element] - 1;
  *is_new = (uint32_t)number >= index->equal_count;
  if (!*is_new) return true;
  if ((uint32_t)number == position && position == index->equal_count) {
    index->equal_count++;
    return true;
  }
  int32_t *slot = rr_map_slot(&reader->builder->arena, &index->others, (uint32_t)number);
  RR_TRY(slot);
  *is_new = *slot < 0;
  if (*is_new) *slot = (int32_t)position;
  return true;
}

int32_t raw3d_find(rr_raw3d *reader, raw3d_element element, int32_t reference) {
  if (reference < 0) return -1;
  const raw3d_index *index = index_of(reader, element);
  if ((uint32_t)reference < (index ? index->equal_count : reader->counts[element])) return reference;
  return index ? rr_map_get(&index->others, (uint32_t)reference) : -1;
}

RR_NOINLINE int32_t raw3d_follow(rr_raw3d *reader, raw3d_element owner, uint32_t position, raw3d_element element,
                                 int32_t reference) {
  // Without meshes, no reference to one is followed.
  if (element == RAW3D_MESH && reader->builder->options.motion_only) return -1;
  int32_t found = raw3d_find(reader, element, reference);
  if (found < 0 && reference >= 0) {
    rr_warn(reader->builder, RR_WARNING_RAW3D_REFERENCE_DANGLING,
            "the %s at position %u refers to %s %d, which does not exist", raw3d_name_of(owner), position,
            raw3d_name_of(element), reference);
  }
  return found;
}

static void link_node(rr_raw3d *reader, uint32_t position) {
  rr_node *node = &reader->builder->nodes.items[position];
  if (raw3d_find(reader, RAW3D_MESH, node->mesh) >= 0) node->kind = RR_KIND_MESH;
  node->parent = raw3d_follow(reader, RAW3D_NODE, position, RAW3D_NODE, node->parent);
  node->mesh = raw3d_follow(reader, RAW3D_NODE, position, RAW3D_MESH, node->mesh);
  node->layer = raw3d_follow(reader, RAW3D_NODE, position, RAW3D_LAYER, node->layer);
  node->text = raw3d_follow(reader, RAW3D_NODE, position, RAW3D_TEXT, node->text);
  int32_t *materials = (int32_t *)node->materials;
  for (uint32_t i = 0; i < node->material_count; i++) {
    materials[i] = raw3d_follow(reader, RAW3D_NODE, position, RAW3D_MATERIAL, materials[i]);
  }
}

static void link_material(rr_raw3d *reader, uint32_t position) {
  float *values = reader->builder->materials.items[position].values;
  raw3d_maps maps = reader->material_maps.items[position];
  values[RR_MATERIAL_TEXTURE] = (float)raw3d_follow(reader, RAW3D_MATERIAL, position, RAW3D_TEXTURE, maps.texture);
  values[RR_MATERIAL_NORMAL_TEXTURE] =
      (float)raw3d_follow(reader, RAW3D_MATERIAL, position, RAW3D_TEXTURE, maps.normal_texture);
  values[RR_MATERIAL_STREAM_TEXTURE] = (float)raw3d_follow(reader, RAW3D_MATERIAL, position, RAW3D_STREAM, maps.stream);
}

static void give_kind(rr_builder *builder, int32_t node, rr_node_kind kind) {
  if (node >= 0 && builder->nodes.items[node].kind == RR_KIND_EMPTY) builder->nodes.items[node].kind = kind;
}

static void link_light(rr_raw3d *reader, uint32_t position) {
  rr_builder *builder = reader->builder;
  rr_light *light = &builder->lights.items[position];
  light->node = raw3d_follow(reader, RAW3D_LIGHT, position, RAW3D_NODE, light->node);
  give_kind(builder, light->node, RR_KIND_LIGHT);
  int32_t material =
      raw3d_follow(reader, RAW3D_LIGHT, position, RAW3D_MATERIAL, reader->light_materials.items[position]);
  if (material < 0) return;
  memcpy(light->values + RR_LIGHT_RED, builder->materials.items[material].values + RR_MATERIAL_RED, 3 * sizeof(float));
}

bool raw3d_link_scene(rr_raw3d *reader) {
  rr_builder *builder = reader->builder;
  for (uint32_t i = 0; i < builder->nodes.count; i++) link_node(reader, i);
  for (uint32_t i = 0; i < builder->materials.count; i++) link_material(reader, i);
  for (uint32_t i = 0; i < builder->lights.count; i++) link_light(reader, i);
  for (uint32_t i = 0; i < reader->bones.count; i++) {
    give_kind(builder, raw3d_find(reader, RAW3D_NODE, reader->bones.items[i].node), RR_KIND_JOINT);
  }
  for (uint32_t i = 0; i < builder->layers.count; i++) {
    rr_layer *layer = &builder->layers.items[i];
    layer->material = raw3d_follow(reader, RAW3D_LAYER, i, RAW3D_MATERIAL, layer->material);
  }
  for (uint32_t i = 0; i < builder->labels.count; i++) {
    rr_label *label = &builder->labels.items[i];
    label->material = raw3d_follow(reader, RAW3D_TEXT, i, RAW3D_MATERIAL, label->material);
  }

  int32_t member = -1;
  RR_TRY(rr_builder_find_cycle(builder, &member));
  if (member >= 0) {
    const rr_node *node = &builder->nodes.items[member];
    rr_warn(builder, RR_WARNING_RAW3D_PARENT_CYCLE,
            "node %d (\"%.*s\") is its own ancestor; the cycle's last node in the file has no parent", (int)node->id,
            RR_SHOW(node->name));
  }
  return true;
}
