// The objects of a file, their properties, and the connections between them.
#ifndef RR_FBX_OBJECTS_H
#define RR_FBX_OBJECTS_H

#include "base/map.h"
#include "fbx/syntax/records.h"

typedef struct rr_fbx_object rr_fbx_object;
typedef struct rr_fbx_connection rr_fbx_connection;
typedef struct rr_fbx_animated rr_fbx_animated;

typedef struct {
  rr_text name;
  const rr_fbx_record *record;
} rr_fbx_named_record;

// A Properties70 or Properties60 block, which is indexed when it is first asked.
typedef struct {
  const rr_fbx_record *block;
  rr_fbx_named_record *entries;  // In file order, with the last record of each name.
  uint32_t *slots;               // A hash table of positions in `entries`, plus 1.
  uint32_t count, slot_mask;
} rr_fbx_properties;

// Zeroed when it is absent.
typedef struct {
  bool exists;
  rr_text type, flags, text;
  uint32_t number_count;
  double numbers[4];
  int64_t integer;  // The first number, exactly.
} rr_fbx_property;

// A property name's data is NULL where the connection joins the object itself.
struct rr_fbx_connection {
  rr_fbx_object *source, *destination;
  rr_text source_property, destination_property;
  rr_fbx_connection *next_source, *next_destination;
};

struct rr_fbx_object {
  const rr_fbx_record *record;
  rr_text name;
  int64_t id;
  uint8_t kind, subtype;  // Keywords.
  int32_t index;          // Its position in the builder's list of its kind, or -1.
  uint32_t size;          // Its child records and connections, which is what one visit to it costs.
  rr_fbx_properties properties, *defaults;
  // In file order: connections to the object, connections to its properties, and connections from the object to either.
  rr_fbx_connection *sources, *property_sources, *destinations;
  rr_fbx_animated *animated;
  // A 6100 Model becomes a node and an attribute. On the attribute, this is the node, which takes its connections and
  // keys.
  rr_fbx_object *model;
  // A node's mesh, or a mesh's first instance.
  rr_fbx_object *mesh, *first_instance;
  const void *mark;  // For one pass at a time.
};

typedef struct {
  RR_LIST(rr_fbx_object) objects;
  RR_LIST(rr_fbx_connection) connections;
  rr_map by_id;
} rr_fbx_graph;

RR_NODISCARD bool rr_fbx_read_objects(rr_fbx_tree *tree, rr_fbx_graph *graph);
RR_NODISCARD bool rr_fbx_read_connections(rr_fbx_tree *tree, rr_fbx_graph *graph);
// The object that the cursor's next value refers to, or NULL.
rr_fbx_object *rr_fbx_next_object(const rr_fbx_graph *graph, rr_fbx_cursor *cursor);

#define RR_FBX_EACH_OBJECT(object, graph, of_kind)                                     \
  for (rr_fbx_object * (object) = rr_fbx_next_of_kind(graph, NULL, of_kind); (object); \
       (object) = rr_fbx_next_of_kind(graph, object, of_kind))
rr_fbx_object *rr_fbx_next_of_kind(const rr_fbx_graph *graph, const rr_fbx_object *previous, rr_fbx_keyword kind);

// The connections of a list whose source has that kind, and that subtype unless it is RR_FBX_UNKNOWN.
#define RR_FBX_EACH_SOURCE(connection, list, kind, subtype)                                           \
  for (const rr_fbx_connection *(connection) = rr_fbx_find_source(list, kind, subtype); (connection); \
       (connection) = rr_fbx_find_source((connection)->next_source, kind, subtype))
const rr_fbx_connection *rr_fbx_find_source(const rr_fbx_connection *connection, rr_fbx_keyword kind,
                                            rr_fbx_keyword subtype);
uint32_t rr_fbx_count_sources(const rr_fbx_connection *list, rr_fbx_keyword kind, rr_fbx_keyword subtype);

// Running out of memory in these is recorded, and fails the import when the step ends.
rr_fbx_properties rr_fbx_properties_of(const rr_fbx_record *record);
void rr_fbx_index_properties(rr_fbx_tree *tree, rr_fbx_properties *properties);
rr_fbx_property rr_fbx_read_property(const rr_fbx_tree *tree, const rr_fbx_record *record);
rr_fbx_property rr_fbx_own_property(rr_fbx_tree *tree, rr_fbx_properties *properties, rr_text name);
// From the object, else from its template.
rr_fbx_property rr_fbx_property_of(rr_fbx_tree *tree, rr_fbx_object *object, rr_text name);
double rr_fbx_get_number(rr_fbx_tree *tree, rr_fbx_object *object, const char *name, double fallback);
int32_t rr_fbx_get_integer(rr_fbx_tree *tree, rr_fbx_object *object, const char *name, int32_t fallback);

#endif
