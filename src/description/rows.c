// Materials, lights, cameras and the environment: rows of numbers, under the names that scene/fields.h gives them.
#include "description/reader.h"
#include "scene/names.h"

#define FIELD_NAME(id, name, value) name,
const rr_row_layout rr_material_row = {(const char *const[]){RR_MATERIAL_FIELDS(FIELD_NAME)}, RR_MATERIAL_FIELD_COUNT};
const rr_row_layout rr_light_row = {(const char *const[]){RR_LIGHT_FIELDS(FIELD_NAME)}, RR_LIGHT_FIELD_COUNT};
const rr_row_layout rr_camera_row = {(const char *const[]){RR_CAMERA_FIELDS(FIELD_NAME)}, RR_CAMERA_FIELD_COUNT};
const rr_row_layout rr_environment_row = {(const char *const[]){RR_ENVIRONMENT_FIELDS(FIELD_NAME)},
                                          RR_ENVIRONMENT_FIELD_COUNT};

// A pose's lights and cameras have these, and their nodes decide them.
static const char *const placement[] = {"position", "direction", "up", NULL};

uint32_t rr_row_width(const rr_row_layout *row, uint32_t field) {
  uint32_t width = 1;
  while (width < 3 && field + width < row->count && !row->names[field + width]) width++;
  return width;
}

int64_t rr_row_choices(const rr_description *reader, const rr_row_layout *row, uint32_t field) {
  if (row == &rr_light_row && field == RR_LIGHT_TYPE) return RR_LIGHT_DIRECTIONAL + 1;
  if (row != &rr_material_row || field < RR_MATERIAL_TEXTURE || field > RR_MATERIAL_STREAM_TEXTURE) return -1;
  return reader->lists[field == RR_MATERIAL_STREAM_TEXTURE ? RR_LIST_STREAMS : RR_LIST_TEXTURES].count;
}

void rr_description_read_row(rr_description *reader, rr_js_value *item, const rr_row_layout *row, float *values) {
  rr_builder *builder = reader->builder;
  for (uint32_t field = 0; field < row->count; field++) {
    const rr_js_value *value = row->names[field] ? rr_js_get(builder, item, row->names[field]) : NULL;
    if (!value) continue;
    uint32_t width = rr_row_width(row, field);
    int64_t choices = rr_row_choices(reader, row, field);
    if (width > 1) {
      rr_js_vector(builder, value, width, values + field);
    } else if (choices >= 0 && row == &rr_light_row) {
      values[field] = (float)rr_js_choice(builder, value, rr_light_type_names, 0);
    } else if (choices >= 0) {
      values[field] = (float)rr_js_index(builder, value, (uint32_t)choices);
    } else {
      values[field] = (float)(value->kind == RR_JS_BOOLEAN ? rr_js_at(value, 0) : rr_js_number(builder, value, 0));
    }
  }
}

rr_surface rr_description_surface(rr_builder *builder, rr_js_value *item, rr_surface fallback) {
  return (rr_surface){
      .alpha_mode =
          rr_js_choice(builder, rr_js_get(builder, item, "alphaMode"), rr_alpha_mode_names, fallback.alpha_mode),
      .single_sided = !rr_js_boolean(builder, rr_js_get(builder, item, "doubleSided"), !fallback.single_sided)};
}

bool rr_description_read_material(rr_description *reader, rr_js_value *item) {
  rr_builder *builder = reader->builder;
  rr_material *material = rr_builder_add_material(builder);
  RR_TRY(material);
  material->name = rr_js_text(builder, rr_js_get(builder, item, "name"));
  material->shading = rr_js_choice(builder, rr_js_get(builder, item, "shading"), rr_shading_names, RR_SHADING_LIT);
  material->surface = rr_description_surface(builder, item, material->surface);
  material->alpha_cutoff =
      (float)rr_js_number(builder, rr_js_get(builder, item, "alphaCutoff"), material->alpha_cutoff);
  rr_description_read_row(reader, item, &rr_material_row, material->values);
  return true;
}

bool rr_description_read_light(rr_description *reader, rr_js_value *item) {
  rr_light *light = rr_builder_add_light(reader->builder);
  RR_TRY(light);
  light->node = rr_description_reference(reader, item, "node", RR_LIST_NODES);
  rr_description_imply_kind(reader, light->node, RR_KIND_LIGHT);
  rr_description_read_row(reader, item, &rr_light_row, light->values);
  rr_js_ignore(reader->builder, item, placement);
  return true;
}

bool rr_description_read_camera(rr_description *reader, rr_js_value *item) {
  static const char *const projections[] = {"perspective", "orthographic", NULL};
  rr_builder *builder = reader->builder;
  rr_camera *camera = rr_builder_add_camera(builder);
  RR_TRY(camera);
  camera->node = rr_description_reference(reader, item, "node", RR_LIST_NODES);
  rr_description_imply_kind(reader, camera->node, RR_KIND_CAMERA);
  camera->values[RR_CAMERA_ORTHOGRAPHIC] =
      (float)rr_js_choice(builder, rr_js_get(builder, item, "projection"), projections, 0);
  rr_description_read_row(reader, item, &rr_camera_row, camera->values);
  rr_js_ignore(builder, item, placement);
  return true;
}
