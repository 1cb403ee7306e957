// Materials and their images. Each visual spells its materials out, so equal ones are made one.
#include "demo3d/reader.h"

typedef struct {
  float rgba[4], reflectivity, luminosity;
  int32_t texture, normal_texture, shading;
} look;

RR_NODISCARD static bool material_of(rr_demo3d *reader, const look *wanted, int32_t *position) {
  const void *copy = NULL;
  int32_t *slot = demo3d_slot_for(reader, &reader->material_by_bytes, wanted, sizeof *wanted, &copy);
  RR_TRY(slot);
  if (*slot < 0) {
    rr_material *material = rr_package_add_material(reader->package, (rr_shading)wanted->shading);
    RR_TRY(material);
    memcpy(material->values + RR_MATERIAL_RED, wanted->rgba, sizeof wanted->rgba);
    material->values[RR_MATERIAL_REFLECTIVITY] = wanted->reflectivity;
    material->values[RR_MATERIAL_LUMINOSITY] = wanted->luminosity;
    material->values[RR_MATERIAL_TEXTURE] = (float)wanted->texture;
    material->values[RR_MATERIAL_NORMAL_TEXTURE] = (float)wanted->normal_texture;
    *slot = (int32_t)reader->builder->materials.count - 1;
  }
  *position = *slot;
  return true;
}

bool demo3d_plain_material(rr_demo3d *reader, const float rgba[4], int32_t *material) {
  look plain = {.texture = -1, .normal_texture = -1};
  memcpy(plain.rgba, rgba, sizeof plain.rgba);
  return material_of(reader, &plain, material);
}

RR_NODISCARD static bool texture_of(rr_demo3d *reader, const demo3d_element *reference, int32_t *position) {
  rr_builder *builder = reader->builder;
  rr_text id = demo3d_word(reference, TAG_Id);
  *position = -1;
  if (demo3d_is_no_id(id)) return true;
  demo3d_entry *entry = demo3d_entry_for(reader, &reader->textures, id);
  RR_TRY(entry);
  if (entry->made < 0) {
    rr_texture *texture = RR_PUSH(&builder->arena, &builder->textures);
    demo3d_image_source *image = RR_PUSH(&builder->arena, &reader->images);
    RR_TRY(texture && image);
    const demo3d_element *element = entry->element;
    texture->name = element && element->name.data ? element->name : demo3d_text(element, TAG_Name);
    *image = (demo3d_image_source){.id = id, .inlined = demo3d_get(element, TAG_Image)};
    entry->made = (int32_t)builder->textures.count - 1;
  }
  *position = entry->made;
  return true;
}

bool demo3d_material(rr_demo3d *reader, const demo3d_element *element, rr_shading shading, int32_t *material) {
  rr_builder *builder = reader->builder;
  *material = -1;
  if (!element && shading == RR_SHADING_LIT) return true;
  look wanted = {.reflectivity = demo3d_number(builder, element, TAG_Reflectivity, 0),
                 .luminosity = demo3d_number(builder, element, TAG_Luminosity, 0),
                 .shading = (int32_t)shading};
  demo3d_color(builder, element, TAG_Diffuse, wanted.rgba);
  float transparency = demo3d_number(builder, element, TAG_Transparency, 0);
  wanted.rgba[3] *= 1 - RR_MIN(RR_MAX(transparency, 0), 1);
  return texture_of(reader, demo3d_either(element, TAG_Texture, TAG_TextureReference), &wanted.texture) &&
         texture_of(reader, demo3d_either(element, TAG_NormalTexture, TAG_NormalTextureReference),
                    &wanted.normal_texture) &&
         material_of(reader, &wanted, material);
}

// Pairs each image with the archive's entry in textures/ whose stem is its id.
RR_NODISCARD static bool match_entries(rr_demo3d *reader) {
  rr_arena *step = &reader->builder->step;
  const rr_zip *zip = reader->package->zip;
  rr_text folder = {0};
  rr_map entry_by_stem = {0};
  RR_TRY(demo3d_join(reader, reader->package->folder, RR_TEXT("textures/"), &folder));
  for (uint32_t i = 0; i < zip->entry_count; i++) {
    rr_text path = zip->entries[i].path;
    if (path.size <= folder.size || memcmp(path.data, folder.data, folder.size) != 0) continue;
    rr_text name = {path.data + folder.size, path.size - folder.size};
    int32_t *slot = rr_map_slot_text(step, &entry_by_stem, rr_next_field(&name, '.'));
    RR_TRY(slot);
    if (*slot < 0) *slot = (int32_t)i;
  }
  for (demo3d_image_source *image = reader->images.items; image < reader->images.items + reader->images.count;
       image++) {
    char *stem = RR_TAKE(step, char, image->id.size);
    RR_TRY(stem);
    for (size_t i = 0; i < image->id.size; i++) stem[i] = rr_lower(image->id.data[i]);
    int32_t entry = rr_map_get_text(&entry_by_stem, (rr_text){stem, image->id.size});
    if (entry >= 0 && !image->inlined) image->file = (rr_member){zip->entries[entry].name, true, entry};
  }
  return true;
}

RR_NODISCARD static bool name_file(rr_demo3d *reader, rr_text id, const char *extension, rr_text *path) {
  return demo3d_join(reader, RR_TEXT("textures/"), id, path) && demo3d_join(reader, *path, rr_text_of(extension), path);
}

bool demo3d_find_images(rr_demo3d *reader, uint32_t round, bool *has_asked) {
  // The last round asks nothing, and names an image that is still missing as the vendor would.
  static const char *const extensions[] = {".jpg", ".png", ".jpeg", ".gif", ".bmp", ".jpg"};
  rr_host *host = &reader->builder->host;
  if (round == 0 && reader->package->zip && reader->images.count > 0) RR_TRY(match_entries(reader));
  for (uint32_t i = 0; i < reader->images.count; i++) {
    demo3d_image_source *image = &reader->images.items[i];
    if (image->inlined || image->file.is_entry || rr_host_resource(host, image->file.path).data) continue;
    RR_TRY(name_file(reader, image->id, extensions[round], &image->file.path) && rr_host_want(host, image->file.path));
    *has_asked = host->resolves_resources && round + 1 < RR_COUNT_OF(extensions);
  }
  return true;
}

bool demo3d_read_image(void *context, uint32_t position) {
  rr_demo3d *reader = context;
  rr_builder *builder = reader->builder;
  const demo3d_image_source *image = &reader->images.items[position];
  rr_texture *texture = &builder->textures.items[position];
  texture->path = image->file.path;
  RR_TRY(image->inlined ? demo3d_decode(&builder->arena, demo3d_text(image->inlined, TAG_bytes), &texture->bytes)
                        : rr_package_keep(reader->package, &image->file, &texture->bytes));
  if (texture->bytes.size > 0) return true;
  texture->bytes = (rr_bytes){0};
  rr_warn(builder, RR_WARNING_DEMO3D_RESOURCE_MISSING, "the image \"%.*s\" is missing",
          RR_SHOW((image->inlined ? image->id : texture->path)));
  return true;
}
