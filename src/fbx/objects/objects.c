#include "fbx/objects/objects.h"

// What the root's id maps to. The root has no object, so connections to it go nowhere.
enum { ROOT = INT32_MAX };

typedef struct {
  rr_text subtype;
  rr_fbx_properties properties;
} object_template;

static bool has_names_for_ids(const rr_fbx_tree *tree) { return tree->version < 7000; }

static rr_text without_prefix(rr_text subtype) {
  size_t size = rr_text_starts(subtype, "Fbx") ? 3 : rr_text_starts(subtype, "KFbx") ? 4 : 0;
  return size > 0 ? (rr_text){subtype.data + size, subtype.size - size} : subtype;
}

// A full name is "Class::Name" in ASCII and "Name\0\1Class" in binary.
static rr_text without_class(const rr_fbx_tree *tree, rr_text full) {
  for (size_t i = 0; i + 1 < full.size; i++) {
    const char *at = full.data + i;
    if (tree->is_ascii && at[0] == ':' && at[1] == ':') return (rr_text){at + 2, full.size - i - 2};
    if (!tree->is_ascii && at[0] == 0 && at[1] == 1) return (rr_text){full.data, i};
  }
  return full;
}

RR_NODISCARD static bool read_templates(rr_fbx_tree *tree, object_template *by_kind[RR_FBX_KEYWORD_COUNT]) {
  const rr_fbx_record *definitions = rr_fbx_child(&tree->root, RR_FBX_DEFINITIONS);
  RR_FBX_EACH_CHILD(type, definitions) {
    const rr_fbx_record *record = rr_fbx_child(type, RR_FBX_PROPERTY_TEMPLATE);
    rr_fbx_keyword kind = rr_fbx_keyword_of(&tree->dictionary, rr_fbx_text(tree, type));
    if (type->name != RR_FBX_OBJECT_TYPE || !record || by_kind[kind]) continue;
    RR_TRY(by_kind[kind] = RR_TAKE(tree->arena, object_template, 1));
    *by_kind[kind] = (object_template){without_prefix(rr_fbx_text(tree, record)), rr_fbx_properties_of(record)};
  }
  return true;
}

static bool template_applies(const object_template *candidate, rr_fbx_keyword kind, rr_text subtype) {
  return candidate && (kind == RR_FBX_MODEL || kind == RR_FBX_MATERIAL || kind == RR_FBX_ANIMATION_STACK ||
                       kind == RR_FBX_ANIMATION_LAYER || rr_text_equal(candidate->subtype, subtype));
}

// An id that is taken stays with its first owner, whose position this gives; -1 when memory has run out.
static int32_t claim(rr_fbx_tree *tree, rr_fbx_graph *graph, int64_t id, rr_text full_name, int32_t position) {
  int32_t *slot = has_names_for_ids(tree) ? rr_map_slot_text(tree->arena, &graph->by_id, full_name)
                                          : rr_map_slot(tree->arena, &graph->by_id, (uint64_t)id);
  if (slot && *slot < 0) *slot = position;
  return slot ? *slot : -1;
}

// Gives a 6100 Model's mesh, camera or light an object of its own, as later versions have.
RR_NODISCARD static bool split_model(rr_fbx_tree *tree, rr_fbx_graph *graph, rr_fbx_object *node, int32_t owner,
                                     bool has_subtype) {
  bool is_mesh = node->subtype == RR_FBX_MESH || (!has_subtype && rr_fbx_child(node->record, RR_FBX_VERTICES) &&
                                                  rr_fbx_child(node->record, RR_FBX_POLYGON_VERTEX_INDEX));
  if (owner == ROOT || (!is_mesh && node->subtype == RR_FBX_UNKNOWN)) return true;
  rr_fbx_index_properties(tree, &node->properties);
  rr_text second_id = rr_fbx_text(tree, rr_fbx_child(node->record, RR_FBX_NODE_ATTRIBUTE_NAME));
  if (second_id.data) RR_TRY(claim(tree, graph, 0, second_id, (int32_t)graph->objects.count) >= 0);
  rr_fbx_object *attribute = &graph->objects.items[graph->objects.count++];
  *attribute = *node;
  attribute->kind = is_mesh ? RR_FBX_GEOMETRY : RR_FBX_NODE_ATTRIBUTE;
  if (is_mesh) attribute->subtype = RR_FBX_MESH;
  attribute->model = &graph->objects.items[owner];
  rr_fbx_connection *connection = RR_PUSH(tree->arena, &graph->connections);
  RR_TRY(connection);
  *connection = (rr_fbx_connection){.source = attribute, .destination = attribute->model};
  return true;
}

RR_NODISCARD static bool read_object(rr_fbx_tree *tree, rr_fbx_graph *graph, const rr_fbx_record *record,
                                     object_template *candidate) {
  rr_fbx_cursor cursor = rr_fbx_values(tree, record);
  rr_fbx_value id = {0};
  if (!has_names_for_ids(tree) && !rr_fbx_next_number(&cursor, &id)) return true;
  rr_text full_name = rr_fbx_next_text(&cursor), subtype = without_prefix(rr_fbx_next_text(&cursor));
  if (!full_name.data || !subtype.data) return true;

  int32_t owner = claim(tree, graph, id.integer, full_name, (int32_t)graph->objects.count);
  RR_TRY(owner >= 0);
  rr_fbx_object *object = &graph->objects.items[graph->objects.count++];
  *object = (rr_fbx_object){
      .record = record,
      .name = rr_fbx_to_utf8(tree, without_class(tree, full_name)),
      .id = id.integer,
      .kind = record->name,
      .subtype = rr_fbx_keyword_of(&tree->dictionary, subtype),
      .index = -1,
      .properties = rr_fbx_properties_of(record),
      .defaults = template_applies(candidate, record->name, subtype) ? &candidate->properties : NULL,
  };
  RR_FBX_EACH_CHILD(child, record) object->size++;
  if (object->kind != RR_FBX_MODEL || !has_names_for_ids(tree)) return true;
  return split_model(tree, graph, object, owner, subtype.size > 0);
}

bool rr_fbx_read_objects(rr_fbx_tree *tree, rr_fbx_graph *graph) {
  object_template *templates[RR_FBX_KEYWORD_COUNT] = {0};
  RR_TRY(read_templates(tree, templates));
  const rr_fbx_record *document = rr_fbx_child(rr_fbx_child(&tree->root, RR_FBX_DOCUMENTS), RR_FBX_DOCUMENT);
  int64_t root_id = rr_fbx_integer(tree, rr_fbx_child(document, RR_FBX_ROOT_NODE), 0);
  RR_TRY(claim(tree, graph, root_id, tree->is_ascii ? RR_TEXT("Model::Scene") : RR_TEXT("Scene\0\1Model"), ROOT) >= 0);

  // Connections point at objects, so the list has room for them all from the start.
  const rr_fbx_record *objects = rr_fbx_child(&tree->root, RR_FBX_OBJECTS);
  uint32_t count = 0, model_count = 0;
  RR_FBX_EACH_CHILD(record, objects) {
    count += record->value_count >= 2;
    model_count += record->value_count >= 2 && record->name == RR_FBX_MODEL;
  }
  RR_TRY(rr_limits_check(tree->limits, RR_LIMIT_NODES, model_count));
  graph->objects.capacity = count + (has_names_for_ids(tree) ? model_count : 0);
  RR_TRY(graph->objects.items = RR_TAKE(tree->arena, rr_fbx_object, graph->objects.capacity));
  RR_FBX_EACH_CHILD(record, objects) RR_TRY(read_object(tree, graph, record, templates[record->name]));
  return true;
}

rr_fbx_object *rr_fbx_next_object(const rr_fbx_graph *graph, rr_fbx_cursor *cursor) {
  rr_fbx_value value;
  if (!rr_fbx_next(cursor, &value)) return NULL;
  int32_t position = -1;
  if (has_names_for_ids(cursor->tree)) {
    if (value.kind == RR_FBX_IS_TEXT) position = rr_map_get_text(&graph->by_id, value.text);
  } else if (value.kind == RR_FBX_IS_NUMBER) {
    position = rr_map_get(&graph->by_id, (uint64_t)value.integer);
  }
  return position >= 0 && position != ROOT ? &graph->objects.items[position] : NULL;
}

static bool read_connection(const rr_fbx_tree *tree, const rr_fbx_graph *graph, const rr_fbx_record *record,
                            rr_fbx_connection *connection) {
  rr_fbx_cursor cursor = rr_fbx_values(tree, record);
  rr_text type = rr_fbx_next_text(&cursor);
  *connection = (rr_fbx_connection){0};
  RR_TRY(type.size == 2 && (record->name == RR_FBX_C || record->name == RR_FBX_CONNECT));
  connection->source = rr_fbx_next_object(graph, &cursor);
  if (type.data[0] != 'O')
    RR_TRY(type.data[0] == 'P' && (connection->source_property = rr_fbx_next_text(&cursor)).data);
  connection->destination = rr_fbx_next_object(graph, &cursor);
  if (type.data[1] != 'O')
    RR_TRY(type.data[1] == 'P' && (connection->destination_property = rr_fbx_next_text(&cursor)).data);
  // Nothing that is shown depends on a connection from a property to an object.
  return connection->source && connection->destination &&
         (!connection->source_property.data || connection->destination_property.data);
}

// A material may fill several slots; any other repeated connection counts once.
static void drop_repeats(rr_fbx_object *object) {
  for (rr_fbx_connection **at = &object->sources; *at;) {
    rr_fbx_connection *connection = *at;
    if (connection->source->mark == object && connection->source->kind != RR_FBX_MATERIAL) {
      connection->source = NULL;
      *at = connection->next_source;
    } else {
      connection->source->mark = object;
      at = &connection->next_source;
    }
  }
}

bool rr_fbx_read_connections(rr_fbx_tree *tree, rr_fbx_graph *graph) {
  const rr_fbx_record *block = rr_fbx_child(&tree->root, RR_FBX_CONNECTIONS);
  uint32_t most = 0, count = graph->connections.count;
  RR_FBX_EACH_CHILD(record, block) most += record->value_count >= 3;
  RR_TRY(RR_APPEND(tree->arena, &graph->connections, most));
  rr_fbx_connection *connections = graph->connections.items;
  RR_FBX_EACH_CHILD(record, block) {
    if (record->value_count >= 3) count += read_connection(tree, graph, record, &connections[count]);
  }
  graph->connections.count = count;

  // Going backwards and prepending leaves each list in file order.
  for (uint32_t i = count; i-- > 0;) {
    rr_fbx_object *object = connections[i].destination;
    rr_fbx_connection **list = connections[i].destination_property.data ? &object->property_sources : &object->sources;
    connections[i].next_source = *list;
    *list = &connections[i];
    object->size++;
  }
  for (uint32_t i = 0; i < graph->objects.count; i++) drop_repeats(&graph->objects.items[i]);
  for (uint32_t i = count; i-- > 0;) {
    rr_fbx_object *object = connections[i].source;
    if (!object || connections[i].source_property.data) continue;
    connections[i].next_destination = object->destinations;
    object->destinations = &connections[i];
    object->mark = NULL;
  }
  return true;
}

rr_fbx_object *rr_fbx_next_of_kind(const rr_fbx_graph *graph, const rr_fbx_object *previous, rr_fbx_keyword kind) {
  for (uint32_t i = previous ? (uint32_t)(previous - graph->objects.items) + 1 : 0; i < graph->objects.count; i++) {
    if (graph->objects.items[i].kind == kind) return &graph->objects.items[i];
  }
  return NULL;
}

const rr_fbx_connection *rr_fbx_find_source(const rr_fbx_connection *connection, rr_fbx_keyword kind,
                                            rr_fbx_keyword subtype) {
  for (; connection; connection = connection->next_source) {
    if (connection->source->kind == kind && (subtype == RR_FBX_UNKNOWN || connection->source->subtype == subtype))
      return connection;
  }
  return NULL;
}

uint32_t rr_fbx_count_sources(const rr_fbx_connection *list, rr_fbx_keyword kind, rr_fbx_keyword subtype) {
  uint32_t count = 0;
  RR_FBX_EACH_SOURCE(connection, list, kind, subtype) count++;
  return count;
}
