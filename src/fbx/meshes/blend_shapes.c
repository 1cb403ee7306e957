// Blend shapes: a morph for each channel.
#include "fbx/animation/animated.h"
#include "fbx/meshes/polygons.h"

// What a channel or a shape counts for among the visits that a file may cause: about its size in bytes.
enum { SHAPE_COST = 64 };
typedef RR_LIST(rr_morph) morph_list;

static bool is_complete(const rr_fbx_record *shape) {
  return rr_fbx_child(shape, RR_FBX_INDEXES) && rr_fbx_child(shape, RR_FBX_VERTICES);
}

static bool is_finite(const float *vector) { return isfinite(vector[0] + vector[1] + vector[2]); }

// Blender's `percents` scale the offsets when there is one for each.
RR_NODISCARD static bool read_shape(rr_fbx_reader *reader, const rr_fbx_polygons *polygons, const rr_fbx_record *record,
                                    const float *percents, uint32_t percent_count, rr_shape *shape) {
  rr_fbx_tree *tree = &reader->tree;
  rr_arena *arena = &reader->scratch;
  uint32_t count = 0, offset_count = 0, normal_count = 0, kept = 0;
  uint32_t *points = rr_fbx_read_array(tree, arena, rr_fbx_child(record, RR_FBX_INDEXES), 'i', &count);
  float *offsets = rr_fbx_read_array(tree, arena, rr_fbx_child(record, RR_FBX_VERTICES), 'f', &offset_count);
  float *normals = rr_fbx_read_array(tree, arena, rr_fbx_child(record, RR_FBX_NORMALS), 'f', &normal_count);
  RR_TRY(points && offsets && normals);
  if (offset_count / 3 != count) {
    return rr_fbx_invalid(tree, record, "a blend shape of \"%.*s\" has %u points but %u offsets",
                          RR_SHOW(polygons->name), count, offset_count / 3);
  }
  bool has_normals = normal_count == offset_count, turns_normals = false, all_finite = true;
  for (size_t i = 0; i < count; i++) {
    if (points[i] >= polygons->point_count) continue;
    float factor = percents && percent_count == count ? percents[i] / 100 : 1, *offset = &offsets[(size_t)kept * 3];
    bool has_normal = has_normals && is_finite(&normals[i * 3]);
    for (size_t axis = 0; axis < 3; axis++) {
      offset[axis] = offsets[i * 3 + axis] * factor;
      float turn = has_normal ? normals[i * 3 + axis] : 0;
      if (has_normals) normals[(size_t)kept * 3 + axis] = turn;
      turns_normals |= turn != 0;
    }
    points[kept] = points[i];
    all_finite &= is_finite(offset);
    kept += is_finite(offset);
  }
  if (!all_finite) {
    rr_warn(reader->builder, RR_WARNING_FBX_VALUE_REPAIRED,
            "a blend shape of \"%.*s\" has offsets that are not finite; they are left out", RR_SHOW(polygons->name));
  }
  *shape = (rr_shape){1, kept, points, offsets, turns_normals ? normals : NULL};
  return true;
}

// Adds a morph whose weight is a percentage in a property of `owner`.
static rr_morph *add_morph(rr_fbx_reader *reader, const rr_fbx_polygons *polygons, morph_list *morphs,
                           rr_fbx_object *owner, rr_text property, float default_percent) {
  rr_layer_stack stacked = {.parameter_count = 1, .factor = 0.01F, .order = {-1, 0}};
  stacked.parameters[0] =
      (rr_parameter){.kind = RR_PARAMETER_MORPH, .index = (uint32_t)polygons->object->index, .part = morphs->count};
  rr_fbx_get_floats(reader, owner, property, default_percent, 1, stacked.rest);
  rr_fbx_animated *animated = rr_fbx_find_animated(reader, owner, property);
  if (animated) {
    animated->target = (rr_fbx_target){RR_TARGET_MESH, polygons->object->index, (int32_t)morphs->count};
    if (!rr_fbx_add_tracks(reader, animated, &stacked)) return NULL;
  }
  rr_morph *morph = RR_PUSH(&reader->scratch, morphs);
  if (morph) morph->rest_weight = stacked.rest[0] / 100;
  return morph;
}

RR_NODISCARD static bool read_channel(rr_fbx_reader *reader, const rr_fbx_polygons *polygons, rr_fbx_object *channel,
                                      morph_list *morphs) {
  rr_fbx_tree *tree = &reader->tree;
  RR_TRY(rr_fbx_visit(tree, SHAPE_COST + channel->size + channel->name.size));
  rr_fbx_index_properties(tree, &channel->properties);
  float percent = 0;
  if (channel->properties.count == 0) {
    percent = (float)rr_fbx_number(tree, rr_fbx_child(channel->record, RR_FBX_DEFORM_PERCENT), 0);
  }
  rr_morph *morph =
      add_morph(reader, polygons, morphs, channel, RR_TEXT("DeformPercent"), isfinite(percent) ? percent : 0);
  uint32_t count = 0;
  const float *full =
      rr_fbx_read_array(tree, &reader->scratch, rr_fbx_child(channel->record, RR_FBX_FULL_WEIGHTS), 'f', &count);
  rr_shape *shapes = RR_TAKE(&reader->scratch, rr_shape, channel->size);
  RR_TRY(morph && full && shapes);
  morph->name = channel->name;
  morph->shapes = shapes;
  RR_FBX_EACH_SOURCE(connection, channel->sources, RR_FBX_GEOMETRY, RR_FBX_SHAPE) {
    RR_TRY(rr_fbx_visit(tree, SHAPE_COST + connection->source->size));
    if (!is_complete(connection->source->record)) continue;
    uint32_t i = morph->shape_count++;
    RR_TRY(read_shape(reader, polygons, connection->source->record, full, reader->is_blender_binary ? count : 0,
                      &shapes[i]));
    if (!reader->is_blender_binary && i < count && isfinite(full[i])) shapes[i].full_weight = full[i] / 100;
  }
  return true;
}

// Up to 7100 a shape lies within its mesh, and its weight is the mesh's property of the same name.
RR_NODISCARD static bool read_inner_shape(rr_fbx_reader *reader, const rr_fbx_polygons *polygons,
                                          const rr_fbx_record *record, morph_list *morphs) {
  rr_text name = rr_fbx_text(&reader->tree, record);
  if (!name.data || !is_complete(record)) return true;
  rr_morph *morph = add_morph(reader, polygons, morphs, polygons->object, name, 0);
  rr_shape *shape = RR_TAKE(&reader->scratch, rr_shape, 1);
  RR_TRY(morph && shape);
  morph->name = rr_fbx_to_utf8(&reader->tree, name);
  morph->shapes = shape;
  morph->shape_count = 1;
  return read_shape(reader, polygons, record, NULL, 0, shape);
}

bool rr_fbx_read_morphs(rr_fbx_reader *reader, const rr_fbx_polygons *polygons, rr_mesh *mesh) {
  morph_list morphs = {0};
  RR_FBX_EACH_CHILD(record, polygons->object->record) {
    if (record->name == RR_FBX_SHAPE) RR_TRY(read_inner_shape(reader, polygons, record, &morphs));
  }
  rr_fbx_object **deformers = NULL;
  uint32_t count = 0;
  RR_TRY(rr_fbx_find_deformers(reader, polygons->object, RR_FBX_BLEND_SHAPE, &deformers, &count));
  for (uint32_t i = 0; i < count; i++) {
    RR_FBX_EACH_SOURCE(connection, deformers[i]->sources, RR_FBX_DEFORMER, RR_FBX_BLEND_SHAPE_CHANNEL) {
      RR_TRY(read_channel(reader, polygons, connection->source, &morphs));
    }
  }
  mesh->morphs = morphs.items;
  mesh->morph_count = morphs.count;
  return true;
}
