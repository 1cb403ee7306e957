#include "base/format.h"
#include "scene/rules/material_values.h"
#include "scene/rules/node_order.h"
#include "scene/space.h"
#include "scene/state.h"

bool rr_builder_init(rr_builder *builder, rr_error *error) {
  *builder = (rr_builder){.error = error,
                          .limits = rr_limits_default(error),
                          .host = {.arena = &builder->arena},
                          .arena = {.error = error},
                          .step = {.error = error},
                          .space = {.length_scale = 1, .turn = RR_AFFINE_IDENTITY},
                          .environment = {RR_ENVIRONMENT_FIELDS(RR_FIELD_DEFAULT)},
                          .properties = {.floor_normal = {0, 1, 0}}};
  RR_TRY(builder->state = RR_NEW(&builder->arena, rr_builder_state, 1));
  builder->state->output.arena = &builder->arena;
  return true;
}

void rr_builder_free(rr_builder *builder) {
  rr_arena_free(&builder->arena);
  rr_arena_free(&builder->step);
}

void rr_builder_describe(rr_builder *builder, const rr_file *file) {
  builder->file = *file;
  if (!builder->options.source_space) builder->space = rr_space_of(file);
}

rr_node *rr_builder_add_node(rr_builder *builder) {
  if (!rr_limits_spend(&builder->limits, RR_LIMIT_NODES, 1)) return NULL;
  rr_node *node = RR_PUSH(&builder->arena, &builder->nodes);
  if (!node) return NULL;
  node->id = builder->nodes.count - 1;
  node->parent = node->mesh = node->layer = node->text = node->highlight = node->user_data = node->client_owner = -1;
  node->scale[0] = node->scale[1] = node->scale[2] = node->quaternion[3] = 1;
  node->visible = node->casts_shadow = true;
  return node;
}

rr_material *rr_builder_add_material(rr_builder *builder) {
  rr_material *material = RR_PUSH(&builder->arena, &builder->materials);
  if (!material) return NULL;
  material->surface = builder->file.surface;
  material->alpha_cutoff = 0.5F;  // glTF's default.
  memcpy(material->values, rr_default_material, sizeof material->values);
  return material;
}

rr_light *rr_builder_add_light(rr_builder *builder) {
  rr_light *light = RR_PUSH(&builder->arena, &builder->lights);
  if (light) *light = (rr_light){-1, {RR_LIGHT_FIELDS(RR_FIELD_DEFAULT)}};
  return light;
}

rr_camera *rr_builder_add_camera(rr_builder *builder) {
  rr_camera *camera = RR_PUSH(&builder->arena, &builder->cameras);
  if (camera) *camera = (rr_camera){-1, {RR_CAMERA_FIELDS(RR_FIELD_DEFAULT)}};
  return camera;
}

rr_button *rr_builder_add_button(rr_builder *builder) {
  rr_button *button = RR_PUSH(&builder->arena, &builder->buttons);
  if (button) {
    *button = (rr_button){.index = (int32_t)builder->buttons.count - 1, .values = {RR_BUTTON_FIELDS(RR_FIELD_DEFAULT)}};
  }
  return button;
}

int32_t rr_builder_add_curve(rr_builder *builder, const rr_curve *curve) {
  rr_curve *added = RR_PUSH(&builder->arena, &builder->curves);
  if (!added) return -1;
  *added = *curve;
  return (int32_t)builder->curves.count - 1;
}

bool rr_strings_add(rr_arena *arena, rr_strings *strings, rr_text text) {
  char *bytes = RR_APPEND(arena, &strings->bytes, text.size);
  uint32_t *end = RR_PUSH(arena, &strings->ends);
  RR_TRY(bytes && end);
  rr_copy(bytes, text.data, text.size);
  *end = strings->bytes.count;
  return true;
}

bool rr_builder_string(rr_builder *builder, rr_text text, int32_t *id) {
  *id = (int32_t)builder->state->strings.ends.count;
  return rr_strings_add(&builder->arena, &builder->state->strings, text);
}

bool rr_builder_name(rr_builder *builder, rr_text text, int32_t *id) {
  rr_map *names = &builder->state->string_by_name;
  *id = rr_map_get_text(names, text);
  if (*id >= 0) return true;
  rr_text key;
  RR_TRY(rr_arena_copy_text(&builder->arena, text, &key) && rr_builder_string(builder, text, id));
  int32_t *slot = rr_map_slot_text(&builder->arena, names, key);
  RR_TRY(slot);
  *slot = *id;
  return true;
}

bool rr_builder_sort_nodes(rr_builder *builder, uint32_t **order, int32_t **parents, int32_t *orphan) {
  rr_arena *arena = &builder->step;
  uint32_t count = builder->nodes.count;
  rr_family family = {.count = count,
                      .parents = RR_TAKE(arena, int32_t, count),
                      .marks = RR_NEW(arena, uint8_t, count),
                      .stack = RR_TAKE(arena, uint32_t, count)};
  *order = RR_TAKE(arena, uint32_t, count);
  RR_TRY(family.parents && family.marks && family.stack && *order);
  for (uint32_t i = 0; i < count; i++) family.parents[i] = builder->nodes.items[i].parent;
  *orphan = rr_sort_parents_first(&family, *order);
  *parents = family.parents;
  return true;
}

bool rr_builder_find_cycle(rr_builder *builder, int32_t *node) {
  uint32_t *order = NULL;
  int32_t *parents = NULL;
  return rr_builder_sort_nodes(builder, &order, &parents, node);
}

void rr_warn(rr_builder *builder, rr_warning_code code, const char *format, ...) {
#define RR_WARNING_MOST(name, most) most,
  static const uint32_t most[] = {RR_WARNINGS(RR_WARNING_MOST)};
  uint32_t earlier = builder->state->warning_counts[code]++;
  if (earlier > most[code]) return;
  char message[1024] = "there are more warnings of this kind, which are not listed";
  if (earlier < most[code]) {
    va_list arguments;
    va_start(arguments, format);
    rr_format_list(message, sizeof message, format, arguments);
    va_end(arguments);
  }
  rr_text copy;
  if (!rr_arena_copy_text(&builder->arena, rr_text_of(message), &copy)) return;
  rr_warning *warning = RR_PUSH(&builder->arena, &builder->state->warnings);
  if (warning) *warning = (rr_warning){code, copy};
}
