// Model objects: their transforms, their parents, and what each one shows.
#include "fbx/nodes/nodes.h"

#include "fbx/animation/animated.h"
#include "scene/rules/operations.h"

// A node looks up some twenty properties of about 50 bytes.
enum { NODE_WORK = 1024 };

const char *const rr_fbx_transform_names[] = {"Lcl Translation", "Lcl Rotation",  "Lcl Scaling",
                                              "PreRotation",     "PostRotation",  "RotationOffset",
                                              "RotationPivot",   "ScalingOffset", "ScalingPivot"};
const char *const rr_fbx_geometric_names[] = {"GeometricTranslation", "GeometricRotation", "GeometricScaling"};
enum { VECTOR_FIELD_COUNT = RR_NODE_ORDER, SCALING = 2 };
_Static_assert(sizeof(rr_pivots) == (VECTOR_FIELD_COUNT - RR_NODE_PRE_ROTATION) * sizeof(float), "pivots are a row");

RR_NODISCARD static bool animate(rr_fbx_reader *reader, rr_fbx_animated *animated, int field, uint32_t count,
                                 const float *rest, rr_order order) {
  rr_layer_stack stacked = {.parameter_count = count, .factor = 1, .order = {-1, (float)order}};
  for (uint32_t i = 0; i < count; i++) {
    stacked.parameters[i] =
        (rr_parameter){RR_PARAMETER_NODE, (uint8_t)(field + (int)i), (uint32_t)animated->object->index, 0};
    stacked.rest[i] = rest[i];
  }
  return rr_fbx_add_tracks(reader, animated, &stacked);
}

static void warn_if_animated(rr_fbx_reader *reader, rr_fbx_object *object, const char *name, const float *rest,
                             uint32_t count) {
  if (!rr_fbx_leaves_rest(rr_fbx_find_animated(reader, object, rr_text_of(name)), rest, count)) return;
  rr_warn(reader->builder, RR_WARNING_FBX_ANIMATION_IGNORED, "%s of \"%.*s\" is animated, but keeps its rest value",
          name, RR_SHOW(object->name));
}

RR_NODISCARD static bool read_transform(rr_fbx_reader *reader, rr_fbx_object *object, rr_node *node) {
  rr_fbx_tree *tree = &reader->tree;
  bool is_active = rr_fbx_get_integer(tree, object, "RotationActive", 1) != 0 &&
                   rr_fbx_get_integer(tree, object, "RotationSpaceForLimitOnly", 0) == 0;
  int32_t order = rr_fbx_get_integer(tree, object, "RotationOrder", 0);
  if (order < 0 || order > RR_ORDER_NONE) order = RR_ORDER_XYZ;
  int32_t inherit = rr_fbx_get_integer(tree, object, "InheritType", 1);
  node->order = (uint8_t)(is_active ? order : RR_ORDER_XYZ);
  node->inherit = inherit == 0 ? RR_INHERIT_ALONG_OWN_AXES : inherit == 2 ? RR_INHERIT_SKIP_PARENT : RR_INHERIT_MATRIX;

  float fields[VECTOR_FIELD_COUNT] = {0};
  bool has_pivots = false;
  for (int field = 0; field < VECTOR_FIELD_COUNT; field += 3) {
    if (!is_active && (field == RR_NODE_PRE_ROTATION || field == RR_NODE_POST_ROTATION)) continue;
    rr_text name = rr_text_of(rr_fbx_transform_names[field / 3]);
    float *rest = &fields[field];
    rr_fbx_get_floats(reader, object, name, field == RR_NODE_SCALE, 3, rest);
    rr_fbx_animated *animated = rr_fbx_find_animated(reader, object, name);
    if (field >= RR_NODE_TRANSFORM_COUNT) {
      if (!rr_fbx_leaves_rest(animated, rest, 3)) animated = NULL;
      has_pivots |= animated || rest[0] != 0 || rest[1] != 0 || rest[2] != 0;
    }
    if (animated) RR_TRY(animate(reader, animated, field, 3, rest, order));
  }
  float rest_order = (float)order;
  rr_fbx_animated *animated = is_active ? rr_fbx_find_animated(reader, object, RR_TEXT("RotationOrder")) : NULL;
  if (rr_fbx_leaves_rest(animated, &rest_order, 1))
    RR_TRY(animate(reader, animated, RR_NODE_ORDER, 1, &rest_order, order));

  memcpy(node->translation, &fields[RR_NODE_TRANSLATION], sizeof node->translation);
  memcpy(node->rotation, &fields[RR_NODE_ROTATION], sizeof node->rotation);
  memcpy(node->scale, &fields[RR_NODE_SCALE], sizeof node->scale);
  if (!has_pivots) return true;
  rr_pivots *pivots = RR_TAKE(reader->arena, rr_pivots, 1);
  RR_TRY(pivots);
  node->pivots = memcpy(pivots, &fields[RR_NODE_PRE_ROTATION], sizeof *pivots);
  return true;
}

RR_NODISCARD static bool read_geometric_transform(rr_fbx_reader *reader, rr_fbx_object *object, rr_node *node) {
  float parts[3][3];
  bool is_identity = true;
  for (int i = 0; i < 3; i++) {
    float neutral = i == SCALING;
    rr_fbx_get_floats(reader, object, rr_text_of(rr_fbx_geometric_names[i]), neutral, 3, parts[i]);
    warn_if_animated(reader, object, rr_fbx_geometric_names[i], parts[i], 3);
    is_identity &= parts[i][0] == neutral && parts[i][1] == neutral && parts[i][2] == neutral;
  }
  if (is_identity) return true;
  rr_affine *transform = RR_TAKE(reader->arena, rr_affine, 1);
  RR_TRY(transform);
  *transform = rr_affine_compose(rr_vec3_load(parts[0]), rr_fbx_rotation(rr_vec3_load(parts[1]), RR_ORDER_XYZ),
                                 rr_vec3_load(parts[2]));
  node->mesh_transform = transform;
  return true;
}

RR_NODISCARD static bool read_visibility(rr_fbx_reader *reader, rr_fbx_object *object, rr_node *node) {
  float visibility = 1;
  rr_fbx_get_floats(reader, object, RR_TEXT("Visibility"), 1, 1, &visibility);
  node->visible = rr_is_set(visibility);
  rr_fbx_animated *animated = rr_fbx_find_animated(reader, object, RR_TEXT("Visibility"));
  return !animated || animate(reader, animated, RR_NODE_VISIBLE, 1, &visibility, RR_ORDER_XYZ);
}

static bool is_joint(const rr_fbx_object *object) {
  return object->subtype == RR_FBX_LIMB_NODE || object->subtype == RR_FBX_LIMB || object->subtype == RR_FBX_ROOT;
}

// Of several attributes of one kind, the last wins.
RR_NODISCARD static bool read_attributes(rr_fbx_reader *reader, rr_fbx_object *object, rr_node *node) {
  rr_fbx_object *camera = NULL, *light = NULL;
  bool has_bone = is_joint(object);
  RR_FBX_EACH_SOURCE(connection, object->sources, RR_FBX_GEOMETRY, RR_FBX_MESH) object->mesh = connection->source;
  RR_FBX_EACH_SOURCE(connection, object->sources, RR_FBX_NODE_ATTRIBUTE, RR_FBX_UNKNOWN) {
    if (connection->source->subtype == RR_FBX_CAMERA) camera = connection->source;
    if (connection->source->subtype == RR_FBX_LIGHT) light = connection->source;
    has_bone |= is_joint(connection->source);
  }
  if (has_bone) node->kind = RR_KIND_JOINT;
  if (light) node->kind = RR_KIND_LIGHT;
  if (camera) node->kind = RR_KIND_CAMERA;
  if (object->mesh) {
    node->kind = RR_KIND_MESH;
    node->casts_shadow = rr_fbx_get_integer(&reader->tree, object->mesh, "Casts Shadows", 1) != 0;
  }
  return (!camera || rr_fbx_read_camera(reader, camera, object->index)) &&
         (!light || rr_fbx_read_light(reader, light, object->index));
}

RR_NODISCARD static bool read_node(rr_fbx_reader *reader, rr_fbx_object *object) {
  object->index = (int32_t)reader->builder->nodes.count;
  rr_node *node = rr_builder_add_node(reader->builder);
  rr_fbx_object **entry = RR_PUSH(reader->arena, &reader->node_objects);
  RR_TRY(node && entry);
  *entry = object;
  node->name = object->name;
  if (reader->tree.version >= 7000) node->id = object->id;
  reader->tree.work += NODE_WORK;
  return read_transform(reader, object, node) && read_geometric_transform(reader, object, node) &&
         read_visibility(reader, object, node) && read_attributes(reader, object, node) &&
         rr_fbx_read_user_properties(reader, object);
}

// Of several parents, the one that is last among the objects wins.
RR_NODISCARD static bool set_parents(rr_fbx_reader *reader) {
  rr_node *nodes = reader->builder->nodes.items;
  RR_FBX_EACH_OBJECT(parent, &reader->graph, RR_FBX_MODEL) {
    RR_FBX_EACH_SOURCE(connection, parent->sources, RR_FBX_MODEL, RR_FBX_UNKNOWN) {
      nodes[connection->source->index].parent = parent->index;
    }
  }
  int32_t member = -1;
  RR_TRY(rr_builder_find_cycle(reader->builder, &member));
  if (member < 0) return true;
  const rr_fbx_object *object = reader->node_objects.items[member];
  return rr_fbx_invalid(&reader->tree, object->record,
                        "the node \"%.*s\" is its own ancestor: its parents form a cycle", RR_SHOW(object->name));
}

bool rr_fbx_read_nodes(rr_fbx_reader *reader) {
  while (reader->position < reader->graph.objects.count && !rr_fbx_step_is_full(&reader->tree)) {
    rr_fbx_object *object = &reader->graph.objects.items[reader->position++];
    if (object->kind == RR_FBX_MODEL) RR_TRY(read_node(reader, object));
  }
  reader->unfinished = reader->position < reader->graph.objects.count;
  return reader->unfinished || set_parents(reader);
}
