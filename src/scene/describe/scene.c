// Tells the host what the scene holds. js/core/load/imported.ts has the matching types.
#include "scene/describe/describe.h"
#include "scene/media_type.h"
#include "scene/names.h"
#include "scene/rules/material_values.h"
#include "scene/space.h"

static rr_output *output_of(const rr_compiler *compiler) { return &compiler->builder->state->output; }

static void write_file(rr_output *out, const rr_builder *builder) {
  static const char *const axes[] = {"-z", "-y", "-x", NULL, "+x", "+y", "+z"};
  const rr_file *file = &builder->file;
  rr_out_symbol(out, "format", file->format);
  rr_out_symbol(out, "space", builder->options.source_space ? "source" : "gltf");
  rr_out_object(out, "file");
  rr_out_text(out, "exporter", file->exporter);
  rr_out_text(out, "version", file->version);
  if (file->frame_rate > 0 && isfinite(file->frame_rate)) {
    rr_out_number(out, "frameRate", file->frame_rate);
  } else {
    rr_out_symbol(out, "frameRate", NULL);
  }
  rr_out_number(out, "metersPerUnit", file->meters_per_unit);
  rr_out_object(out, "axes");
  rr_out_symbol(out, "right", axes[file->right + 3]);
  rr_out_symbol(out, "up", axes[file->up + 3]);
  rr_out_symbol(out, "front", axes[file->front + 3]);
  rr_out_end(out);
  rr_out_end(out);
}

static void write_surface(rr_output *out, rr_surface surface) {
  rr_out_boolean(out, "doubleSided", !surface.single_sided);
  rr_out_symbol(out, "alphaMode", rr_alpha_mode_names[surface.alpha_mode]);
}

static void write_conventions(rr_output *out, const rr_builder *builder) {
  const rr_file *file = &builder->file;
  bool is_as_in_file = builder->options.source_space;
  rr_out_object(out, "conventions");
  rr_out_symbol(out, "uvOrigin", is_as_in_file && file->uv_origin_at_bottom ? "bottom" : "top");
  rr_out_symbol(out, "handedness", is_as_in_file && rr_space_of(file).mirror ? "left" : "right");
  rr_out_symbol(out, "normalMapGreen", file->green_points_down ? "down" : "up");
  rr_out_symbol(out, "lightUnit", rr_light_unit_names[file->light_unit]);
  write_surface(out, file->surface);
  rr_out_end(out);
}

static void write_humanoid(const rr_compiler *compiler) {
  rr_output *out = output_of(compiler);
  rr_out_list(out, "humanoid");
  for (uint32_t i = 0; i < compiler->builder->humanoid.count; i++) {
    const rr_human_bone *bone = &compiler->builder->humanoid.items[i];
    rr_out_object(out, NULL);
    rr_out_text(out, "bone", bone->bone);
    rr_out_number(out, "node", rr_scene_node(compiler, bone->node));
    rr_out_end(out);
  }
  rr_out_end(out);
}

// An empty list has no pointer, and must still give an empty array.
static void write_list(rr_output *out, const char *key, rr_entry_kind kind, const void *items, size_t count) {
  rr_out_array(out, key, kind, items ? items : "", count);
}

static void write_strings(rr_output *out, const char *key, const rr_strings *strings) {
  rr_out_object(out, key);
  write_list(out, "bytes", RR_OUT_U8, strings->bytes.items, strings->bytes.count);
  write_list(out, "ends", RR_OUT_U32, strings->ends.items, strings->ends.count);
  rr_out_end(out);
}

RR_NODISCARD static bool write_nodes(const rr_compiler *compiler) {
  rr_output *out = output_of(compiler);
  size_t count = compiler->scene->node_count;
  rr_strings names = {0};
  int64_t *ids = RR_TAKE(compiler->arena, int64_t, count);
  int32_t *texts = RR_TAKE(compiler->arena, int32_t, count * 3);
  uint8_t *kinds = RR_TAKE(compiler->arena, uint8_t, count * 5);
  RR_TRY(ids && texts && kinds);
  int32_t *transforms = texts + count, *material_ends = transforms + count;
  uint8_t *shadows = kinds + count, *moving = shadows + count, *switching = moving + count,
          *inherit_modes = switching + count;
  for (uint32_t i = 0; i < count; i++) {
    const rr_node *node = rr_node_at(compiler, i);
    RR_TRY(rr_strings_add(compiler->arena, &names, node->name));
    ids[i] = node->id;
    texts[i] = node->text;
    transforms[i] = compiler->infos[i].mesh_transform;
    material_ends[i] = (int32_t)(compiler->infos[i].materials.offset + node->material_count);
    kinds[i] = node->kind;
    inherit_modes[i] = node->inherit;
    shadows[i] = node->casts_shadow;
    moving[i] = (compiler->plans[i].traits & RR_TRAIT_MOVES) != 0;
    switching[i] = (compiler->plans[i].traits & RR_TRAIT_SWITCHES) != 0;
  }
  rr_out_object(out, "nodes");
  write_strings(out, "names", &names);
  rr_out_array(out, "ids", RR_OUT_I64, ids, count);
  rr_out_array(out, "parents", RR_OUT_I32, compiler->parents, count);
  rr_out_array(out, "meshes", RR_OUT_I32, rr_rest_at(compiler, rr_integer_column(compiler->scene, RR_NODE_MESH)),
               count);
  rr_out_array(out, "texts", RR_OUT_I32, texts, count);
  rr_out_array(out, "kinds", RR_OUT_U8, kinds, count);
  rr_out_array(out, "inheritModes", RR_OUT_U8, inherit_modes, count);
  rr_out_array(out, "castsShadow", RR_OUT_U8, shadows, count);
  rr_out_array(out, "moving", RR_OUT_U8, moving, count);
  rr_out_array(out, "switching", RR_OUT_U8, switching, count);
  rr_out_array(out, "meshTransformIndices", RR_OUT_I32, transforms, count);
  write_list(out, "meshTransforms", RR_OUT_F32, compiler->mesh_transforms.items,
             (size_t)compiler->mesh_transforms.count * 16);
  rr_out_array(out, "materialEnds", RR_OUT_I32, material_ends, count);
  write_list(out, "materials", RR_OUT_I32, compiler->node_materials.items, compiler->node_materials.count);
  rr_out_end(out);
  return true;
}

// A column for each field, as there can be several for each of 200,000 nodes.
RR_NODISCARD static bool write_attributes(const rr_compiler *compiler) {
  static const char *const columns[] = {"nodes", "names", "strings", "kinds", "numberEnds"};
  const rr_builder *builder = compiler->builder;
  size_t count = builder->attributes.count, number_count = 0;
  for (size_t i = 0; i < count; i++) number_count += builder->attributes.items[i].number_count;
  int32_t *table = RR_TAKE(compiler->arena, int32_t, (uint64_t)count * RR_COUNT_OF(columns));
  double *numbers = RR_TAKE(compiler->arena, double, number_count);
  int32_t *variables = RR_TAKE(compiler->arena, int32_t, number_count);
  RR_TRY(table && numbers && variables);
  int32_t end = 0;
  for (size_t i = 0; i < count; i++) {
    const rr_attribute *attribute = &builder->attributes.items[i];
    for (int k = 0; k < attribute->number_count; k++, end++) {
      numbers[end] = attribute->numbers[k];
      variables[end] = attribute->variables[k];
    }
    const int32_t row[] = {compiler->scene_nodes[attribute->node], attribute->name, attribute->string, attribute->kind,
                           end};
    for (size_t column = 0; column < RR_COUNT_OF(columns); column++) table[column * count + i] = row[column];
  }
  rr_output *out = output_of(compiler);
  rr_out_object(out, "attributes");
  for (size_t column = 0; column < RR_COUNT_OF(columns); column++) {
    rr_out_array(out, columns[column], RR_OUT_I32, table + column * count, count);
  }
  rr_out_array(out, "numbers", RR_OUT_F64, numbers, number_count);
  rr_out_array(out, "variables", RR_OUT_I32, variables, number_count);
  rr_out_end(out);
  return true;
}

RR_NODISCARD static bool write_materials(const rr_compiler *compiler) {
  const rr_builder *builder = compiler->builder;
  rr_output *out = output_of(compiler);
  size_t count = builder->materials.count;
  float *values = RR_TAKE(compiler->arena, float, (uint64_t)count *RR_MATERIAL_FIELD_COUNT);
  RR_TRY(values);
  rr_out_list(out, "materials");
  for (size_t i = 0; i < count; i++) {
    const rr_material *material = &builder->materials.items[i];
    rr_resolve_material(material->values, NULL, values + i * RR_MATERIAL_FIELD_COUNT);
    rr_out_object(out, NULL);
    rr_out_text(out, "name", material->name);
    rr_out_symbol(out, "shading", rr_shading_names[material->shading]);
    write_surface(out, material->surface);
    rr_out_number(out, "alphaCutoff", material->alpha_cutoff);
    rr_out_end(out);
  }
  rr_out_end(out);
  rr_out_array(out, "materialValues", RR_OUT_F32, values, count * RR_MATERIAL_FIELD_COUNT);
  rr_out_list(out, "animatedMaterials");
  for (uint32_t i = 0; i < compiler->animated_materials.count; i++) {
    const rr_animated_material *animated = &compiler->animated_materials.items[i];
    rr_out_object(out, NULL);
    rr_out_number(out, "node", animated->node);
    rr_out_number(out, "slot", animated->slot);
    rr_out_number(out, "material", animated->material);
    rr_out_end(out);
  }
  rr_out_end(out);
  return true;
}

typedef struct {
  RR_LIST(rr_bytes) list;
  rr_map by_address;
} image_set;

// Writes the image's position in "images", or -1, with the path and media type.
RR_NODISCARD static bool write_image(const rr_compiler *compiler, image_set *images, rr_bytes bytes, rr_text path) {
  int32_t none = -1, *position = &none;
  if (bytes.data) RR_TRY(position = rr_map_slot(compiler->arena, &images->by_address, (uintptr_t)bytes.data));
  if (bytes.data && (*position < 0 || images->list.items[*position].size != bytes.size)) {
    *position = (int32_t)images->list.count;
    rr_bytes *added = RR_PUSH(compiler->arena, &images->list);
    RR_TRY(added);
    *added = bytes;
  }
  rr_output *out = output_of(compiler);
  rr_out_text(out, "path", path);
  rr_out_number(out, "image", *position);
  rr_out_symbol(out, "mediaType", rr_media_type(bytes, path));
  return true;
}

static void write_uv_transform(rr_output *out, const rr_texture *texture, bool flip_v) {
  const float *m = texture->uv_transform;
  // The flip v -> 1 - v, on both sides of the matrix.
  const float flipped[6] = {m[0], 0 - m[1], 0 - m[2], m[3], m[4] + m[2], 1 - m[3] - m[5]};
  if (texture->has_uv_transform) {
    rr_out_floats(out, "uvTransform", flip_v ? flipped : m, 6);
  } else {
    rr_out_symbol(out, "uvTransform", NULL);
  }
}

RR_NODISCARD static bool write_images(const rr_compiler *compiler) {
  const rr_builder *builder = compiler->builder;
  rr_output *out = output_of(compiler);
  image_set images = {0};
  rr_out_list(out, "textures");
  for (uint32_t i = 0; i < builder->textures.count; i++) {
    const rr_texture *texture = &builder->textures.items[i];
    rr_out_object(out, NULL);
    rr_out_text(out, "name", texture->name);
    RR_TRY(write_image(compiler, &images, texture->bytes, texture->path));
    rr_out_symbol(out, "wrapU", texture->clamp_u ? "clamp" : "repeat");
    rr_out_symbol(out, "wrapV", texture->clamp_v ? "clamp" : "repeat");
    rr_out_text(out, "uvSet", texture->uv_set);
    write_uv_transform(out, texture, builder->space.flip_v);
    rr_out_end(out);
  }
  rr_out_end(out);
  rr_out_list(out, "streamTextures");
  for (uint32_t i = 0; i < builder->streams.count; i++) {
    const rr_stream *stream = &builder->streams.items[i];
    rr_out_object(out, NULL);
    rr_out_number(out, "index", stream->index);
    rr_out_text(out, "id", stream->id);
    rr_out_text(out, "name", stream->name);
    rr_out_number(out, "width", stream->width);
    rr_out_number(out, "height", stream->height);
    RR_TRY(write_image(compiler, &images, stream->bytes, stream->path));
    rr_out_end(out);
  }
  rr_out_end(out);
  rr_out_list(out, "images");
  for (uint32_t i = 0; i < images.list.count; i++) {
    rr_out_array(out, NULL, RR_OUT_U8, images.list.items[i].data, images.list.items[i].size);
  }
  rr_out_end(out);
  rr_out_array(out, "thumbnail", RR_OUT_U8, builder->thumbnail.data, builder->thumbnail.size);
  return true;
}

static void write_world_vector(rr_output *out, const char *key, const rr_space *space, const float *vector,
                               bool is_length) {
  float changed[3] = {vector[0], vector[1], vector[2]};
  rr_space_world(space, changed, is_length);
  rr_out_floats(out, key, changed, 3);
}

static void write_labels(rr_output *out, rr_builder *builder) {
  rr_out_list(out, "texts");
  for (uint32_t i = 0; i < builder->labels.count; i++) {
    rr_label *label = &builder->labels.items[i];
    rr_space_vectors(&builder->space, label->start, 1, true);
    rr_space_vectors(&builder->space, label->end, 1, true);
    rr_out_object(out, NULL);
    rr_out_text(out, "value", label->value);
    rr_out_text(out, "fontFamily", label->font_family);
    rr_out_number(out, "size", label->size * builder->space.length_scale);
    rr_out_number(out, "verticalAlign", label->vertical_align);
    rr_out_symbol(out, "anchor", rr_anchor_names[label->anchor]);
    rr_out_number(out, "material", label->material);
    rr_out_floats(out, "startPosition", label->start, 3);
    rr_out_floats(out, "endPosition", label->end, 3);
    rr_out_boolean(out, "billboard", label->billboard);
    rr_out_end(out);
  }
  rr_out_end(out);
}

static void write_surroundings(rr_output *out, const rr_builder *builder) {
  rr_out_list(out, "layers");
  for (uint32_t i = 0; i < builder->layers.count; i++) {
    rr_out_object(out, NULL);
    rr_out_text(out, "name", builder->layers.items[i].name);
    rr_out_number(out, "material", builder->layers.items[i].material);
    rr_out_boolean(out, "visible", !builder->layers.items[i].hidden);
    rr_out_end(out);
  }
  rr_out_end(out);
  rr_out_list(out, "views");
  for (uint32_t i = 0; i < builder->views.count; i++) {
    rr_out_object(out, NULL);
    rr_out_text(out, "name", builder->views.items[i].name);
    write_world_vector(out, "position", &builder->space, builder->views.items[i].position, true);
    write_world_vector(out, "target", &builder->space, builder->views.items[i].target, true);
    rr_out_boolean(out, "isDefault", builder->views.items[i].is_default);
    rr_out_end(out);
  }
  rr_out_end(out);
  rr_out_list(out, "buttons");
  for (uint32_t i = 0; i < builder->buttons.count; i++) {
    rr_out_object(out, NULL);
    rr_out_number(out, "index", builder->buttons.items[i].index);
    rr_out_text(out, "id", builder->buttons.items[i].id);
    rr_out_text(out, "name", builder->buttons.items[i].name);
    rr_out_end(out);
  }
  rr_out_end(out);
  rr_out_object(out, "properties");
  write_world_vector(out, "floorOrigin", &builder->space, builder->properties.floor_origin, true);
  write_world_vector(out, "floorNormal", &builder->space, builder->properties.floor_normal, false);
  if (builder->properties.has_quality) {
    rr_out_number(out, "quality", builder->properties.quality);
  } else {
    rr_out_symbol(out, "quality", NULL);
  }
  rr_out_end(out);
}

static void write_warnings(rr_output *out, const rr_builder_state *state) {
#define RR_WARNING_NAME(name, most) #name,
  static const char *const codes[] = {RR_WARNINGS(RR_WARNING_NAME)};
  rr_out_list(out, "warnings");
  for (uint32_t i = 0; i < state->warnings.count; i++) {
    rr_out_object(out, NULL);
    rr_out_symbol(out, "code", codes[state->warnings.items[i].code]);
    rr_out_text(out, "message", state->warnings.items[i].message);
    rr_out_end(out);
  }
  rr_out_end(out);
}

bool rr_describe_scene(rr_compiler *compiler) {
  rr_builder *builder = compiler->builder;
  const rr_builder_state *state = builder->state;
  rr_output *out = output_of(compiler);
  rr_out_object(out, "scene");
  write_file(out, builder);
  write_conventions(out, builder);
  RR_TRY(write_nodes(compiler) && write_attributes(compiler) && write_materials(compiler) && write_images(compiler));
  write_labels(out, builder);
  write_surroundings(out, builder);
  write_humanoid(compiler);
  RR_TRY(rr_describe_clips(compiler));
  write_warnings(out, state);
  write_strings(out, "strings", &state->strings);
  write_list(out, "jointNodes", RR_OUT_I32, state->joint_nodes.items, state->joint_nodes.count);
  write_list(out, "inverseBindMatrices", RR_OUT_F32, state->inverse_binds.items,
             (size_t)state->inverse_binds.count * 16);
  rr_describe_layout(compiler);
  rr_out_end(out);

  rr_out_object(out, "block");
  rr_out_number(out, "size", (double)compiler->size);
  rr_out_array(out, "pieces", RR_OUT_U32, compiler->pieces.items, compiler->pieces.count * sizeof(rr_piece) / 4);
  rr_out_end(out);
  return true;
}
