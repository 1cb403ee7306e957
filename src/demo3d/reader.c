// The steps of reading a project.
#include "demo3d/reader.h"

// The share of the time that the document takes in a large project.
static const float document_share = 0.5F;

rr_demo3d *rr_demo3d_open(rr_package *package) {
  rr_builder *builder = package->builder;
  rr_demo3d *reader = RR_NEW(&builder->arena, rr_demo3d, 1);
  if (!reader) return NULL;
  reader->package = package;
  reader->builder = builder;
  if (demo3d_document_open(&reader->document, builder, package->document_name, package->document)) return reader;
  rr_demo3d_close(reader);
  return NULL;
}

// Asks for the files that the visuals cannot be read without.
RR_NODISCARD static bool finish_document(rr_demo3d *reader) {
  rr_package *package = reader->package;
  rr_xml_free(&reader->document.xml);
  rr_arena_free(&package->document_arena);
  if (!demo3d_section(reader, TAG_Visuals) && !demo3d_section(reader, TAG_C) && !demo3d_section(reader, TAG_Header)) {
    return rr_fail(reader->builder->error, RR_ERROR_UNKNOWN_FORMAT,
                   "%.*s is not a Demo3D project: it has neither a header nor visuals",
                   RR_SHOW(package->document_name));
  }
  rr_package_describe(package, "demo3d", RR_TEXT(""), demo3d_word(demo3d_section(reader, TAG_Header), TAG_Version));
  reader->builder->environment[RR_ENVIRONMENT_FLOOR_VISIBLE] = 1;
  reader->builder->properties.floor_normal[1] = 1;

  rr_text layer_path = demo3d_word(demo3d_section(reader, TAG_LayerLibrary), TAG_LayersFile);
  RR_TRY(rr_package_want(package, layer_path, &reader->layer_file));
  if (reader->builder->options.motion_only) return true;
  if (!package->zip) RR_TRY(rr_host_want(&reader->builder->host, RR_THUMBNAIL_PATH));
  const demo3d_element *meshes = demo3d_section(reader, TAG_MeshLibrary);
  return (meshes && meshes->items ? rr_package_want : rr_package_find)(package, RR_TEXT("meshes/map.xml"),
                                                                       &reader->cache.file);
}

RR_NODISCARD static bool read_views(rr_demo3d *reader) {
  rr_builder *builder = reader->builder;
  const demo3d_element *root = reader->document.root;
  rr_text opening = demo3d_word(root, TAG_DefaultCamera);
  for (const demo3d_element *item = demo3d_items(root, TAG_Cameras); item; item = item->next) {
    rr_view *view = RR_PUSH(&builder->arena, &builder->views);
    RR_TRY(view);
    view->name = demo3d_word(item, TAG_key);
    view->is_default = opening.data && rr_text_equal(view->name, opening);
    demo3d_numbers(builder, demo3d_get(item, TAG_val), TAG_Position, view->position, 3);
    demo3d_numbers(builder, demo3d_get(item, TAG_val), TAG_Target, view->target, 3);
  }
  return true;
}

RR_NODISCARD static bool prepare(rr_demo3d *reader) {
  return demo3d_index_libraries(reader) && demo3d_read_layers(reader) && demo3d_read_hierarchy(reader) &&
         read_views(reader) &&
         (reader->builder->options.motion_only ||
          (demo3d_open_cache(reader) && rr_package_keep_thumbnail(reader->package)));
}

RR_NODISCARD static bool read_some(rr_demo3d *reader, uint32_t count, bool (*read)(void *, uint32_t), float *share) {
  RR_TRY(rr_package_read_some(reader->package, &reader->next, count, read, reader));
  *share = reader->next == count ? 1 : fminf((float)reader->next / (float)count, 0.999F);
  return true;
}

// `share` comes in as 1, and stays so when the phase is over.
RR_NODISCARD static bool advance(rr_demo3d *reader, float *share) {
  rr_xml *xml = reader->phase == DEMO3D_PARSING ? &reader->document.xml : &reader->cache.xml;
  bool has_asked = false;
  switch (reader->phase) {
    case DEMO3D_PARSING:
    case DEMO3D_MAPPING:
      if (!xml->source.data) return true;
      RR_TRY(rr_xml_step(xml));
      if (!xml->done) *share = fminf((float)xml->position / (float)xml->source.size, 0.999F);
      return !xml->done || reader->phase == DEMO3D_MAPPING || finish_document(reader);
    case DEMO3D_PREPARING: return prepare(reader);
    case DEMO3D_DRESSING: return read_some(reader, reader->visuals.count, demo3d_dress_visual, share);
    case DEMO3D_FINDING_IMAGES:
      RR_TRY(demo3d_find_images(reader, reader->next++, &has_asked));
      *share = !has_asked;
      return true;
    case DEMO3D_IMAGING: return read_some(reader, reader->images.count, demo3d_read_image, share);
    default: return read_some(reader, reader->meshes.count, demo3d_read_mesh, share);
  }
}

bool rr_demo3d_step(rr_demo3d *reader, rr_progress *progress) {
  float share = 1;
  RR_TRY(advance(reader, &share));
  float later_share = ((float)reader->phase - DEMO3D_PREPARING + share) / (DEMO3D_DONE - DEMO3D_PREPARING);
  progress->fraction =
      reader->phase == DEMO3D_PARSING ? document_share * share : document_share + (1 - document_share) * later_share;
  if (share == 1) {
    bool is_last = reader->phase == DEMO3D_DRESSING && reader->builder->options.motion_only;
    reader->phase = is_last ? DEMO3D_DONE : reader->phase + 1;
    reader->next = 0;
  }
  progress->done = reader->phase == DEMO3D_DONE;
  return true;
}

void rr_demo3d_close(rr_demo3d *reader) {
  rr_xml_free(&reader->document.xml);
  rr_xml_free(&reader->cache.xml);
}
