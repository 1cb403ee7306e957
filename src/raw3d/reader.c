// The steps of reading a recording, and the outline of its document.
#include "raw3d/reader.h"

// The share of the time that the document takes in a large recording.
static const float document_share = 0.4F;

// An element without a name stands for every child of its parent.
static const struct {
  uint8_t parent;
  const char *name;
} outline[RAW3D_ELEMENT_COUNT] = {
    [RAW3D_SCENE] = {RAW3D_DOCUMENT, "Scene"},
    [RAW3D_PROPERTIES] = {RAW3D_SCENE, "SceneProperties"},
    [RAW3D_VIEWS] = {RAW3D_SCENE, "Views"},
    [RAW3D_VIEW] = {RAW3D_VIEWS, "View"},
    [RAW3D_NODES] = {RAW3D_SCENE, "Nodes"},
    [RAW3D_NODE] = {RAW3D_NODES, "Node"},
    [RAW3D_LAYERS] = {RAW3D_SCENE, "Layers"},
    [RAW3D_LAYER] = {RAW3D_LAYERS, "Layer"},
    [RAW3D_MATERIALS] = {RAW3D_SCENE, "Materials"},
    [RAW3D_MATERIAL] = {RAW3D_MATERIALS, "Material"},
    [RAW3D_TEXTURES] = {RAW3D_SCENE, "Textures"},
    [RAW3D_TEXTURE] = {RAW3D_TEXTURES, "Texture"},
    [RAW3D_STREAMS] = {RAW3D_SCENE, "StreamableTextures"},
    [RAW3D_STREAM] = {RAW3D_STREAMS, NULL},
    [RAW3D_MESHES] = {RAW3D_SCENE, "Meshes"},
    [RAW3D_MESH] = {RAW3D_MESHES, "Mesh"},
    [RAW3D_BONES] = {RAW3D_MESH, "Bones"},
    [RAW3D_BONE] = {RAW3D_BONES, "Bone"},
    [RAW3D_VERTEX_BUFFERS] = {RAW3D_SCENE, "VertexBuffers"},
    [RAW3D_VERTEX_BUFFER] = {RAW3D_VERTEX_BUFFERS, "VertexBuffer"},
    [RAW3D_ATTRIBUTE] = {RAW3D_VERTEX_BUFFER, "Attribute"},
    [RAW3D_INDEX_BUFFERS] = {RAW3D_SCENE, "IndexBuffers"},
    [RAW3D_INDEX_BUFFER] = {RAW3D_INDEX_BUFFERS, "IndexBuffer"},
    [RAW3D_TEXTS] = {RAW3D_SCENE, "TextObjects"},
    [RAW3D_TEXT] = {RAW3D_TEXTS, "Text"},
    [RAW3D_LIGHTS] = {RAW3D_SCENE, "Lights"},
    [RAW3D_LIGHT] = {RAW3D_LIGHTS, "Light"},
    [RAW3D_BUTTONS] = {RAW3D_SCENE, "Buttons"},
    [RAW3D_BUTTON] = {RAW3D_BUTTONS, "UIButton"},
    [RAW3D_UPDATES] = {RAW3D_SCENE, "Updates"},
    [RAW3D_TRACK] = {RAW3D_UPDATES, NULL},
    [RAW3D_VALUES] = {RAW3D_TRACK, "Values"},
    [RAW3D_VALUE] = {RAW3D_VALUES, "Value"},
};

const char *raw3d_name_of(raw3d_element element) {
  if (outline[element].name) return outline[element].name;
  return element == RAW3D_STREAM ? "StreamableTexture" : "track";
}

static raw3d_element element_at(const rr_raw3d *reader, uint32_t depth) {
  return depth <= RAW3D_DEEPEST ? reader->open_elements[depth] : RAW3D_IGNORED;
}

static raw3d_element child_of(raw3d_element parent, const char *name) {
  for (raw3d_element child = parent + 1; parent != RAW3D_IGNORED && child < RAW3D_ELEMENT_COUNT; child++) {
    if (outline[child].parent == parent && (!outline[child].name || strcmp(outline[child].name, name) == 0)) {
      return child;
    }
  }
  return RAW3D_IGNORED;
}

static bool on_open(void *context, const char *name, rr_xml_attributes attributes) {
  rr_raw3d *reader = context;
  uint32_t depth = reader->xml.open_tags.count;
  if (depth > RAW3D_DEEPEST) return true;
  raw3d_element element = reader->open_elements[depth] = child_of(element_at(reader, depth - 1), name);
  reader->counts[element]++;
  switch (element) {
    case RAW3D_TRACK: return raw3d_open_track(reader, name, attributes);
    case RAW3D_VALUES: reader->has_listed_strings = true; return true;
    case RAW3D_VALUE: rr_xml_keep_text(&reader->xml); return true;
    default: return raw3d_read_element(reader, element, attributes);
  }
}

static bool on_close(void *context) {
  rr_raw3d *reader = context;
  switch (element_at(reader, reader->xml.open_tags.count)) {
    case RAW3D_TRACK: return raw3d_close_track(reader);
    case RAW3D_VALUE: return raw3d_list_string(reader, rr_xml_text(&reader->xml));
    default: return true;
  }
}

rr_raw3d *rr_raw3d_open(rr_package *package) {
  rr_builder *builder = package->builder;
  rr_raw3d *reader = RR_NEW(&builder->arena, rr_raw3d, 1);
  rr_clip *clip = reader ? RR_PUSH(&builder->arena, &builder->clips) : NULL;
  if (!clip) return NULL;
  *clip = (rr_clip){.name = RR_TEXT("Recording"), .is_recording = true};
  *reader = (rr_raw3d){.package = package, .builder = builder, .open_elements = {RAW3D_DOCUMENT}};
  rr_xml_handlers handlers = {reader, on_open, on_close};
  if (rr_xml_open(&reader->xml, &builder->limits, package->document_name, package->document, handlers)) return reader;
  rr_raw3d_close(reader);
  return NULL;
}

static uint32_t image_count(const rr_raw3d *reader) {
  return reader->builder->textures.count + reader->builder->streams.count;
}

RR_NODISCARD static bool want_files(rr_raw3d *reader) {
  rr_builder *builder = reader->builder;
  RR_TRY(reader->images = RR_NEW(&builder->arena, rr_member, image_count(reader)));
  for (uint32_t i = 0; i < image_count(reader); i++) {
    uint32_t textures = builder->textures.count;
    rr_text path = i < textures ? builder->textures.items[i].path : builder->streams.items[i - textures].path;
    RR_TRY(rr_package_want(reader->package, path, &reader->images[i]));
  }
  for (uint32_t i = 0; i < reader->buffers.vertices.count; i++) {
    rr_member *file = &reader->buffers.vertices.items[i].file;
    RR_TRY(rr_package_want(reader->package, file->path, file));
  }
  for (uint32_t i = 0; i < reader->buffers.indices.count; i++) {
    rr_member *file = &reader->buffers.indices.items[i].file;
    RR_TRY(rr_package_want(reader->package, file->path, file));
  }
  return true;
}

RR_NODISCARD static bool read_image(void *context, uint32_t position) {
  rr_raw3d *reader = context;
  rr_builder *builder = reader->builder;
  uint32_t textures = builder->textures.count;
  const rr_member *file = &reader->images[position];
  rr_bytes *bytes = position < textures ? &builder->textures.items[position].bytes
                                        : &builder->streams.items[position - textures].bytes;
  RR_TRY(rr_package_keep(reader->package, file, bytes));
  if (!bytes->data && file->path.size > 0) {
    rr_warn(builder, RR_WARNING_RAW3D_RESOURCE_MISSING, "the image \"%.*s\" is missing", RR_SHOW(file->path));
  }
  return true;
}

bool rr_raw3d_step(rr_raw3d *reader, rr_progress *progress) {
  bool motion_only = reader->builder->options.motion_only;
  float share = motion_only ? 1 : document_share;
  *progress = (rr_progress){.fraction = share};
  switch (reader->phase) {
    case RAW3D_PARSING:
      RR_TRY(rr_xml_step(&reader->xml));
      progress->fraction *= (float)reader->xml.position / (float)reader->xml.source.size;
      if (reader->xml.done) reader->phase = RAW3D_LINKING;
      return true;
    case RAW3D_LINKING:
      reader->phase = RAW3D_PLAYING;
      return raw3d_link_scene(reader) && raw3d_link_tracks(reader) && raw3d_ask_for_strings(reader) &&
             (motion_only || want_files(reader));
    case RAW3D_PLAYING:
      RR_TRY(raw3d_split_strings(reader) && raw3d_play_tracks(reader));
      rr_xml_free(&reader->xml);
      rr_arena_free(&reader->package->document_arena);
      reader->phase = RAW3D_IMAGING;
      progress->done = motion_only;
      return motion_only || rr_package_keep_thumbnail(reader->package);
    case RAW3D_IMAGING:
      RR_TRY(rr_package_read_some(reader->package, &reader->next, image_count(reader), read_image, reader));
      if (reader->next < image_count(reader)) return true;
      reader->phase = RAW3D_MESHING;
      reader->next = 0;
      return true;
    default:
      RR_TRY(rr_package_read_some(reader->package, &reader->next, reader->meshes.count, raw3d_read_mesh, reader));
      progress->done = reader->next == reader->meshes.count;
      progress->fraction = progress->done ? 1 : share + (1 - share) * (float)reader->next / (float)reader->meshes.count;
      return true;
  }
}

void rr_raw3d_close(rr_raw3d *reader) { rr_xml_free(&reader->xml); }
