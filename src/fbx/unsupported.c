// One warning for each kind of object that is not shown, naming the objects.
#include "fbx/name_list.h"
#include "fbx/reader.h"

enum { NURBS, CACHES, CONSTRAINTS, LINES, LEVELS_OF_DETAIL, SOUNDS, SUPPORTED };

static const struct {
  rr_warning_code code;
  bool is_geometry;
  const char *cause;
} kinds[SUPPORTED] = {
    {RR_WARNING_FBX_NURBS_UNSUPPORTED, true, "NURBS and patches are not shown; convert them to polygons"},
    {RR_WARNING_FBX_GEOMETRY_CACHE_UNSUPPORTED, true, "geometry caches are not played"},
    {RR_WARNING_FBX_CONSTRAINT_UNSUPPORTED, false, "constraints are not applied; bake them into keys"},
    {RR_WARNING_FBX_OBJECT_UNSUPPORTED, true, "line geometry is not shown"},
    {RR_WARNING_FBX_OBJECT_UNSUPPORTED, true, "level-of-detail groups do not choose among their children"},
    {RR_WARNING_FBX_OBJECT_UNSUPPORTED, false, "sounds are not played"},
};

static int classify(const rr_fbx_object *object) {
  if (object->kind == RR_FBX_CONSTRAINT) return CONSTRAINTS;
  if (object->kind == RR_FBX_AUDIO) return SOUNDS;
  if (object->kind == RR_FBX_MODEL) return SUPPORTED;
  switch (object->subtype) {
    case RR_FBX_NURB:
    case RR_FBX_NURBS:
    case RR_FBX_NURBS_CURVE:
    case RR_FBX_NURBS_SURFACE:
    case RR_FBX_TRIM_NURBS_SURFACE:
    case RR_FBX_PATCH: return NURBS;
    case RR_FBX_VERTEX_CACHE_DEFORMER: return CACHES;
    case RR_FBX_LINE: return LINES;
    case RR_FBX_LOD_GROUP: return LEVELS_OF_DETAIL;
    default: return SUPPORTED;
  }
}

// People know geometry and deformers by the node that shows them, and Maya leaves their own names empty. The
// node is at most three connections away: from a deformer, to its geometry, to a trimmed surface, to the node.
static rr_text shown_name(const rr_fbx_object *object) {
  const rr_fbx_object *owner = object;
  for (int depth = 0; depth < 3 && owner->destinations && owner->kind != RR_FBX_MODEL; depth++) {
    owner = owner->destinations->destination;
  }
  return owner->kind == RR_FBX_MODEL ? owner->name : object->name;
}

bool rr_fbx_warn_of_unsupported(rr_fbx_reader *reader) {
  rr_fbx_name_list lists[SUPPORTED] = {0};
  for (uint32_t i = 0; i < reader->graph.objects.count; i++) {
    const rr_fbx_object *object = &reader->graph.objects.items[i];
    int kind = classify(object);
    if (kind == SUPPORTED || (kinds[kind].is_geometry && reader->builder->options.motion_only)) continue;
    rr_text name = kinds[kind].is_geometry ? shown_name(object) : object->name;
    rr_fbx_list_name(&lists[kind], name, rr_text_equal(name, object->name) ? (rr_text){0} : object->name);
  }
  for (int kind = 0; kind < SUPPORTED; kind++) {
    rr_fbx_warn_of_names(reader->builder, &lists[kind], kinds[kind].code, kinds[kind].cause);
  }
  return true;
}
