// The small items that no clip changes: images, texts, layers and views.
#include "description/reader.h"
#include "scene/names.h"

static rr_text text_of(rr_builder *builder, rr_js_value *item, const char *key) {
  return rr_js_text(builder, rr_js_get(builder, item, key));
}

static int32_t integer_of(rr_builder *builder, rr_js_value *item, const char *key) {
  return rr_truncate(rr_js_number(builder, rr_js_get(builder, item, key), 0));
}

static rr_bytes image_of(rr_builder *builder, rr_js_value *item) {
  rr_js_get(builder, item, "mediaType");  // The bytes tell.
  rr_bytes bytes = rr_js_bytes(builder, rr_js_get(builder, item, "bytes"));
  return builder->options.motion_only ? (rr_bytes){0} : bytes;
}

bool rr_description_read_texture(rr_description *reader, rr_js_value *item) {
  static const char *const wraps[] = {"repeat", "clamp", NULL};
  rr_builder *builder = reader->builder;
  rr_texture *texture = RR_PUSH(&builder->arena, &builder->textures);
  RR_TRY(texture);
  rr_js_value *transform = rr_js_get(builder, item, "uvTransform");
  *texture = (rr_texture){.name = text_of(builder, item, "name"),
                          .path = text_of(builder, item, "path"),
                          .uv_set = text_of(builder, item, "uvSet"),
                          .bytes = image_of(builder, item),
                          .clamp_u = rr_js_choice(builder, rr_js_get(builder, item, "wrapU"), wraps, 0),
                          .clamp_v = rr_js_choice(builder, rr_js_get(builder, item, "wrapV"), wraps, 0),
                          .has_uv_transform = transform != NULL};
  rr_js_vector(builder, transform, 6, texture->uv_transform);
  return true;
}

bool rr_description_read_stream(rr_description *reader, rr_js_value *item) {
  rr_builder *builder = reader->builder;
  rr_stream *stream = RR_PUSH(&builder->arena, &builder->streams);
  RR_TRY(stream);
  *stream = (rr_stream){.index = integer_of(builder, item, "index"),
                        .width = integer_of(builder, item, "width"),
                        .height = integer_of(builder, item, "height"),
                        .id = text_of(builder, item, "id"),
                        .name = text_of(builder, item, "name"),
                        .path = text_of(builder, item, "path"),
                        .bytes = image_of(builder, item)};
  return true;
}

bool rr_description_read_text(rr_description *reader, rr_js_value *item) {
  rr_builder *builder = reader->builder;
  rr_label *label = RR_PUSH(&builder->arena, &builder->labels);
  RR_TRY(label);
  *label =
      (rr_label){.value = text_of(builder, item, "value"),
                 .font_family = text_of(builder, item, "fontFamily"),
                 .size = (float)rr_js_number(builder, rr_js_get(builder, item, "size"), 0.1),
                 .vertical_align = integer_of(builder, item, "verticalAlign"),
                 .material = rr_description_reference(reader, item, "material", RR_LIST_MATERIALS),
                 .anchor = rr_js_choice(builder, rr_js_get(builder, item, "anchor"), rr_anchor_names, RR_ANCHOR_MIDDLE),
                 .billboard = rr_js_boolean(builder, rr_js_get(builder, item, "billboard"), false)};
  rr_js_vector(builder, rr_js_get(builder, item, "startPosition"), 3, label->start);
  rr_js_vector(builder, rr_js_get(builder, item, "endPosition"), 3, label->end);
  return true;
}

bool rr_description_read_layer(rr_description *reader, rr_js_value *item) {
  rr_builder *builder = reader->builder;
  rr_layer *layer = RR_PUSH(&builder->arena, &builder->layers);
  RR_TRY(layer);
  *layer = (rr_layer){.name = text_of(builder, item, "name"),
                      .material = rr_description_reference(reader, item, "material", RR_LIST_MATERIALS),
                      .hidden = !rr_js_boolean(builder, rr_js_get(builder, item, "visible"), true)};
  return true;
}

bool rr_description_read_view(rr_description *reader, rr_js_value *item) {
  rr_builder *builder = reader->builder;
  rr_view *view = RR_PUSH(&builder->arena, &builder->views);
  RR_TRY(view);
  view->name = text_of(builder, item, "name");
  view->is_default = rr_js_boolean(builder, rr_js_get(builder, item, "isDefault"), false);
  rr_js_vector(builder, rr_js_get(builder, item, "position"), 3, view->position);
  rr_js_vector(builder, rr_js_get(builder, item, "target"), 3, view->target);
  return true;
}
