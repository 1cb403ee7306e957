// Which mesh each node shows, and with which materials.
#include "fbx/reader.h"

// The materials connected to `object`, then those of `base` for any further slots.
RR_NODISCARD static bool list_materials(rr_fbx_reader *reader, const rr_fbx_object *object,
                                        const rr_fbx_shown_mesh *base, const int32_t **materials, uint32_t *count) {
  uint32_t own_count = rr_fbx_count_sources(object->sources, RR_FBX_MATERIAL, RR_FBX_UNKNOWN), slot = 0;
  uint32_t total = RR_MAX(own_count, base->material_count);
  RR_TRY(rr_fbx_visit(&reader->tree, (uint64_t)object->size + total));
  int32_t *list = RR_TAKE(reader->arena, int32_t, total);
  RR_TRY(list);
  RR_FBX_EACH_SOURCE(connection, object->sources, RR_FBX_MATERIAL, RR_FBX_UNKNOWN)
  list[slot++] = connection->source->index;
  for (; slot < base->material_count; slot++) list[slot] = base->materials[slot];
  *materials = list;
  *count = total;
  return true;
}

RR_NODISCARD static bool add_mesh(rr_fbx_reader *reader, rr_fbx_object *object) {
  object->index = (int32_t)reader->meshes.count;
  for (const rr_fbx_connection *connection = object->destinations; !object->first_instance;
       connection = connection->next_destination) {
    if (connection->destination->kind == RR_FBX_MODEL && !connection->destination_property.data) {
      object->first_instance = connection->destination;
    }
  }
  rr_fbx_shown_mesh *mesh = RR_PUSH(reader->arena, &reader->meshes);
  RR_TRY(mesh);
  *mesh = (rr_fbx_shown_mesh){.object = object, .normal_map = -1};
  bool has_own = rr_fbx_find_source(object->sources, RR_FBX_MATERIAL, RR_FBX_UNKNOWN) != NULL;
  return list_materials(reader, has_own ? object : object->first_instance, mesh, &mesh->materials,
                        &mesh->material_count);
}

bool rr_fbx_assign_meshes(rr_fbx_reader *reader) {
  rr_builder *builder = reader->builder;
  if (builder->options.motion_only) return true;
  RR_FBX_EACH_OBJECT(object, &reader->graph, RR_FBX_MODEL) {
    if (!object->mesh) continue;
    if (object->mesh->index < 0) RR_TRY(add_mesh(reader, object->mesh));
    rr_node *node = &builder->nodes.items[object->index];
    rr_fbx_shown_mesh *mesh = &reader->meshes.items[node->mesh = object->mesh->index];
    RR_TRY(list_materials(reader, object, mesh, &node->materials, &node->material_count));
    for (uint32_t slot = 0; slot < node->material_count && mesh->normal_map < 0; slot++) {
      mesh->normal_map = (int32_t)builder->materials.items[node->materials[slot]].values[RR_MATERIAL_NORMAL_TEXTURE];
    }
  }
  return true;
}
