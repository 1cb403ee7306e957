// A program that prints numbers in its user's locale can write 1.5 as 1,5, which is also the list of 1 and 5. Only the
// number of values tells the two apart.
#include <math.h>

#include "fbx/syntax/records.h"

enum { MATRIX_SIZE = 16 };

static bool blame_decimal_commas(const rr_fbx_tree *tree, const rr_fbx_record *record, rr_text name, uint32_t count,
                                 uint32_t expected) {
  return rr_fbx_invalid(tree, record,
                        "%.*s has %u numbers in place of %u: they seem to be written with decimal commas; export the "
                        "file as binary, or on a system that is set to decimal points",
                        RR_SHOW(rr_fbx_to_utf8(tree, name)), count, expected);
}

// How many numbers a property of that type holds, or 0 for a type that is not known here.
static uint32_t width_of(rr_text type) {
  static const struct {
    const char *type;
    uint32_t width;
  } widths[] = {{"Vector3D", 3},  {"Vector", 3},       {"Color", 3},       {"ColorRGB", 3},  {"ColorAndAlpha", 4},
                {"ColorRGBA", 4}, {"Vector2D", 2},     {"double", 1},      {"Number", 1},    {"float", 1},
                {"Real", 1},      {"Visibility", 1},   {"FieldOfView", 1}, {"Intensity", 1}, {"Weight", 1},
                {"Roll", 1},      {"FieldOfViewX", 1}, {"FieldOfViewY", 1}};
  if (rr_text_starts(type, "Lcl ")) return 3;
  for (size_t i = 0; i < RR_COUNT_OF(widths); i++) {
    if (rr_text_is_any_case(type, widths[i].type)) return widths[i].width;
  }
  return 0;
}

RR_NODISCARD static bool check_property(const rr_fbx_tree *tree, const rr_fbx_record *record) {
  uint32_t text_count = record->name == RR_FBX_P ? 4 : 3, count = 0;
  if (record->value_count <= text_count + 1) return true;
  rr_fbx_cursor cursor = rr_fbx_values(tree, record);
  rr_text name = rr_fbx_next_text(&cursor), type = rr_fbx_next_text(&cursor);
  bool has_point = false;
  for (rr_fbx_value value; rr_fbx_next(&cursor, &value);) {
    count += value.kind == RR_FBX_IS_NUMBER;
    has_point |= value.kind == RR_FBX_IS_NUMBER && value.number != trunc(value.number);
  }
  bool is_transform = rr_text_starts(name, "Lcl ");
  uint32_t width = is_transform ? 3 : width_of(type);
  if (width == 0 || count <= width) return true;
  // A single number may be followed by its least and greatest value, and a colour by an alpha.
  if ((width == 1 && count == 3) || (count == 4 && rr_text_starts(type, "Color"))) return true;
  // A surplus among numbers with decimal points is some exporter's addition, and harmless outside a transform.
  return (has_point && !is_transform) || blame_decimal_commas(tree, record, name, count, width);
}

bool rr_fbx_check_value_count(const rr_fbx_tree *tree, const rr_fbx_record *record) {
  uint32_t most = 0;
  switch (record->name) {
    case RR_FBX_P:
    case RR_FBX_PROPERTY: return check_property(tree, record);
    case RR_FBX_DEFAULT:
    case RR_FBX_DEFORM_PERCENT: most = 1; break;
    case RR_FBX_MATRIX:
    case RR_FBX_TRANSFORM:
    case RR_FBX_TRANSFORM_LINK: most = MATRIX_SIZE; break;
    default: return true;
  }
  rr_text name = {record->spelling, record->spelling_size};
  return record->value_count <= most || blame_decimal_commas(tree, record, name, record->value_count, most);
}

static bool holds_fractions(rr_fbx_keyword name) {
  static const uint8_t names[] = {
      RR_FBX_VERTICES,  RR_FBX_NORMALS,        RR_FBX_TANGENTS,        RR_FBX_BINORMALS,          RR_FBX_UV,
      RR_FBX_COLORS,    RR_FBX_WEIGHTS,        RR_FBX_BLEND_WEIGHTS,   RR_FBX_FULL_WEIGHTS,       RR_FBX_MATRIX,
      RR_FBX_TRANSFORM, RR_FBX_TRANSFORM_LINK, RR_FBX_KEY_VALUE_FLOAT, RR_FBX_KEY_ATTR_DATA_FLOAT};
  return memchr(names, (int)name, sizeof names) != NULL;
}

// People who edit a file by hand leave its counts behind, so any other mismatch is only noted.
bool rr_fbx_check_array_count(rr_fbx_tree *tree, const rr_fbx_array *array, uint32_t declared) {
  if (array->count == declared) return true;
  const rr_fbx_record *record = array->record;
  if (array->count > declared && array->count <= (uint64_t)declared * 2 && holds_fractions(record->name) &&
      !memchr(array->stored.data, '.', array->stored.size)) {
    return blame_decimal_commas(tree, record, (rr_text){record->spelling, record->spelling_size}, array->count,
                                declared);
  }
  if (!tree->miscounted.record) tree->miscounted = *array;
  return true;
}
