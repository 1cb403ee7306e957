#include "description/reader.h"
#include "scene/names.h"

static void read_attribute_value(rr_builder *builder, const rr_js_value *value, rr_attribute *attribute) {
  bool is_list = value->kind >= RR_JS_U8 && value->count <= RR_COUNT_OF(attribute->numbers);
  if (!is_list && value->kind != RR_JS_NUMBER && value->kind != RR_JS_BOOLEAN) {
    rr_js_fail(builder, RR_ERROR_WRONG_TYPE, value, -1, "must be a string, a boolean, a number or at most 4 numbers");
    return;
  }
  attribute->kind = value->kind == RR_JS_BOOLEAN ? RR_ATTRIBUTE_BOOLEAN : RR_ATTRIBUTE_NUMBER;
  attribute->number_count = (uint8_t)value->count;
  for (uint32_t i = 0; i < value->count; i++) attribute->numbers[i] = rr_js_at(value, i);
}

RR_NODISCARD static bool read_attributes(rr_builder *builder, const rr_js_value *object) {
  rr_js_items members = rr_js_items_of(builder, object, RR_JS_OBJECT);
  for (uint32_t i = 0; i < members.count; i++) {
    const rr_js_value *value = &members.items[i];
    rr_attribute *attribute = RR_PUSH(&builder->arena, &builder->attributes);
    RR_TRY(attribute);
    *attribute = (rr_attribute){
        .node = builder->nodes.count - 1, .string = -1, .kind = RR_ATTRIBUTE_STRING, .variables = {-1, -1, -1, -1}};
    RR_TRY(rr_builder_name(builder, (rr_text){value->key, value->key_size}, &attribute->name));
    if (value->kind == RR_JS_TEXT) {
      RR_TRY(rr_builder_string(builder, rr_js_text(builder, value), &attribute->string));
    } else {
      read_attribute_value(builder, value, attribute);
    }
  }
  return true;
}

static int64_t read_id(rr_builder *builder, const rr_js_value *value, int64_t fallback) {
  if (!value) return fallback;
  if (value->kind == RR_JS_BIGINT) return *(const int64_t *)value->items;
  double number = rr_js_number(builder, value, 0);
  if (number == trunc(number) && fabs(number) < 0x1p63) return (int64_t)number;
  rr_js_fail(builder, RR_ERROR_WRONG_VALUE, value, -1, "must be a 64-bit integer");
  return fallback;
}

RR_NODISCARD static bool read_transforms(rr_builder *builder, rr_js_value *item, rr_node *node) {
  rr_js_value *rotation = rr_js_get(builder, item, "rotation"), *inner = rr_js_get(builder, item, "meshTransform");
  rr_js_vector(builder, rr_js_get(builder, item, "translation"), 3, node->translation);
  rr_js_vector(builder, rr_js_get(builder, item, "scale"), 3, node->scale);
  rr_js_vector(builder, rotation, 4, node->quaternion);
  rr_quat quaternion = rr_quat_load(node->quaternion);
  if (rr_quat_dot(quaternion, quaternion) == 0)
    return rr_js_fail(builder, RR_ERROR_WRONG_VALUE, rotation, -1, "must not be zero");
  if (!inner) return true;
  float *numbers = rr_js_floats(builder, &builder->step, inner, 16);
  rr_affine *matrix = RR_TAKE(&builder->arena, rr_affine, 1);
  RR_TRY(numbers && matrix);
  *matrix = rr_affine_load(numbers);
  node->mesh_transform = matrix;
  return true;
}

bool rr_description_read_node(rr_description *reader, rr_js_value *item) {
  rr_builder *builder = reader->builder;
  rr_node *node = rr_builder_add_node(builder);
  RR_TRY(node);
  node->name = rr_js_text(builder, rr_js_get(builder, item, "name"));
  node->id = read_id(builder, rr_js_get(builder, item, "id"), node->id);
  node->parent = rr_description_reference(reader, item, "parent", RR_LIST_NODES);
  node->text = rr_description_reference(reader, item, "text", RR_LIST_TEXTS);
  node->layer = rr_description_reference(reader, item, "layer", RR_LIST_LAYERS);
  int32_t mesh = rr_description_reference(reader, item, "mesh", RR_LIST_MESHES);
  if (!builder->options.motion_only) node->mesh = mesh;
  node->kind = (uint8_t)rr_js_choice(builder, rr_js_get(builder, item, "kind"), rr_kind_names,
                                     mesh < 0 ? RR_KIND_EMPTY : RR_KIND_MESH);
  node->inherit =
      (uint8_t)rr_js_choice(builder, rr_js_get(builder, item, "inheritMode"), rr_inherit_names, RR_INHERIT_MATRIX);
  node->visible = rr_js_boolean(builder, rr_js_get(builder, item, "visible"), true);
  node->deleted = rr_js_boolean(builder, rr_js_get(builder, item, "deleted"), false);
  node->casts_shadow = rr_js_boolean(builder, rr_js_get(builder, item, "castsShadow"), true);
  node->billboard = rr_js_boolean(builder, rr_js_get(builder, item, "billboard"), false);
  node->decal = rr_js_boolean(builder, rr_js_get(builder, item, "decal"), false);
  rr_js_value *materials = rr_js_get(builder, item, "materials");
  node->material_count = rr_js_length(builder, materials, 1);
  node->materials = rr_js_indices(builder, &builder->arena, materials, node->material_count, -1,
                                  reader->lists[RR_LIST_MATERIALS].count);
  return read_transforms(builder, item, node) && read_attributes(builder, rr_js_get(builder, item, "attributes"));
}

void rr_description_imply_kind(rr_description *reader, int32_t node, rr_node_kind kind) {
  if (node < 0 || rr_js_get(reader->builder, &reader->lists[RR_LIST_NODES].items[node], "kind")) return;
  uint8_t *own = &reader->builder->nodes.items[node].kind;
  if (*own == RR_KIND_EMPTY) *own = (uint8_t)kind;
}
