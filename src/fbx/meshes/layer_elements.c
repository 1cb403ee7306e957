// Layer elements: which of their values belongs to which corner.
#include "fbx/meshes/polygons.h"

static const struct {
  rr_fbx_keyword element, data, index;
  uint32_t width;
  // What stands in for a number that is not finite. A direction is left as it is, and worked out later.
  float stand_in;
  const char *repair;
} layouts[] = {
    {RR_FBX_LAYER_ELEMENT_NORMAL, RR_FBX_NORMALS, RR_FBX_NORMALS_INDEX, 3, NAN, "they are worked out from the surface"},
    {RR_FBX_LAYER_ELEMENT_TANGENT, RR_FBX_TANGENTS, RR_FBX_TANGENTS_INDEX, 3, NAN,
     "they are worked out from the surface"},
    {RR_FBX_LAYER_ELEMENT_BINORMAL, RR_FBX_BINORMALS, RR_FBX_BINORMALS_INDEX, 3, NAN,
     "they are worked out from the surface"},
    {RR_FBX_LAYER_ELEMENT_UV, RR_FBX_UV, RR_FBX_UV_INDEX, 2, 0, "they are taken as 0"},
    {RR_FBX_LAYER_ELEMENT_COLOR, RR_FBX_COLORS, RR_FBX_COLOR_INDEX, 4, 1, "they are taken as 1"},
};

rr_fbx_keyword rr_fbx_mapping_of(const rr_fbx_tree *tree, const rr_fbx_record *element) {
  rr_text text = rr_fbx_text(tree, rr_fbx_child(element, RR_FBX_MAPPING_INFORMATION_TYPE));
  rr_fbx_keyword mapping = rr_fbx_keyword_of(&tree->dictionary, text);
  return mapping == RR_FBX_BY_VERTICE ? RR_FBX_BY_VERTEX : mapping;
}

// An entry for each of `count` positions. Whatever is out of range means the last value.
static uint32_t *resolve_entries(rr_fbx_reader *reader, const rr_fbx_array *index, uint32_t count, uint32_t last) {
  uint32_t *indices = index->record ? rr_fbx_decode(&reader->tree, &reader->scratch, index, 'i') : NULL;
  if (index->record && !indices) return NULL;
  uint32_t *entries = indices && index->count >= count ? indices : RR_TAKE(&reader->scratch, uint32_t, count);
  if (!entries) return NULL;
  uint32_t given = indices ? RR_MIN(index->count, count) : 0;
  if (entries != indices) rr_copy(entries, indices, given * sizeof *entries);
  for (uint32_t i = 0; i < given; i++) entries[i] = RR_MIN(entries[i], last);
  for (uint32_t i = given, least = indices ? last : 0; i < count; i++) entries[i] = RR_MIN(RR_MAX(i, least), last);
  return entries;
}

static uint32_t *spread_over_corners(rr_fbx_reader *reader, const rr_fbx_polygons *polygons,
                                     const uint32_t *by_polygon) {
  uint32_t *entries = by_polygon ? RR_TAKE(&reader->scratch, uint32_t, polygons->corner_count) : NULL;
  for (uint32_t p = 0; entries && p < polygons->polygon_count; p++) {
    for (uint32_t c = polygons->starts[p]; c < polygons->starts[p + 1]; c++) entries[c] = by_polygon[p];
  }
  return entries;
}

bool rr_fbx_read_element(rr_fbx_reader *reader, const rr_fbx_polygons *polygons, const rr_fbx_record *element,
                         rr_fbx_layer_element *layer) {
  rr_fbx_tree *tree = &reader->tree;
  size_t row = 0;
  while (row + 1 < RR_COUNT_OF(layouts) && layouts[row].element != element->name) row++;
  *layer = (rr_fbx_layer_element){.width = layouts[row].width};
  rr_fbx_array data, index;
  RR_TRY(rr_fbx_array_of(tree, rr_fbx_child(element, layouts[row].data), &data));
  RR_TRY(rr_fbx_array_of(tree, rr_fbx_child(element, layouts[row].index), &index));
  uint32_t value_count = data.count / layer->width, last = value_count - 1;
  if (value_count == 0) return true;

  rr_fbx_keyword mapping = rr_fbx_mapping_of(tree, element);
  if (mapping == RR_FBX_BY_POLYGON && (index.record ? index.count : value_count) == polygons->corner_count) {
    mapping = RR_FBX_BY_POLYGON_VERTEX;
  }
  layer->is_by_point = mapping == RR_FBX_BY_VERTEX || mapping == RR_FBX_ALL_SAME;
  switch (mapping) {
    case RR_FBX_BY_POLYGON_VERTEX:
      layer->entries = resolve_entries(reader, &index, polygons->corner_count, last);
      break;
    case RR_FBX_BY_VERTEX: layer->entries = resolve_entries(reader, &index, polygons->point_count, last); break;
    case RR_FBX_ALL_SAME: layer->entries = RR_NEW(&reader->scratch, uint32_t, polygons->point_count); break;
    case RR_FBX_BY_POLYGON:
      layer->entries =
          spread_over_corners(reader, polygons, resolve_entries(reader, &index, polygons->polygon_count, last));
      break;
    default:
      rr_warn(reader->builder, RR_WARNING_FBX_VERTEX_SET_IGNORED,
              "a %.*s of the mesh \"%.*s\" does not say how it maps to the polygons", RR_FBX_SHOW_NAME(element),
              RR_SHOW(polygons->name));
      return true;
  }
  float *values = layer->entries ? rr_fbx_decode(tree, &reader->scratch, &data, 'f') : NULL;
  RR_TRY(layer->values = values);
  if (!isinf(rr_fbx_largest_magnitude(values, data.count))) return true;
  for (uint32_t i = 0; i < data.count; i++) values[i] = isfinite(values[i]) ? values[i] : layouts[row].stand_in;
  rr_warn(reader->builder, RR_WARNING_FBX_VALUE_REPAIRED,
          "%.*s of the mesh \"%.*s\" has numbers that are not finite; %s", RR_FBX_SHOW_NAME(data.record),
          RR_SHOW(polygons->name), layouts[row].repair);
  return true;
}

bool rr_fbx_read_polygon_numbers(rr_fbx_reader *reader, const rr_fbx_record *element, rr_fbx_keyword data,
                                 const int32_t **numbers, uint32_t *count) {
  rr_fbx_keyword mapping = rr_fbx_mapping_of(&reader->tree, element);
  const rr_fbx_record *record =
      mapping == RR_FBX_BY_POLYGON || mapping == RR_FBX_ALL_SAME ? rr_fbx_child(element, data) : NULL;
  RR_TRY(*numbers = rr_fbx_read_array(&reader->tree, &reader->scratch, record, 'i', count));
  if (mapping == RR_FBX_ALL_SAME) *count = RR_MIN(*count, 1);
  return true;
}
