// The image of each texture: its path, and its bytes from the file or from the host.
#include "base/number.h"
#include "fbx/reader.h"

typedef struct {
  rr_text relative_path, absolute_path;
  rr_bytes bytes;
} video;

// With forward slashes, which every host understands.
RR_NODISCARD static bool read_path(rr_fbx_reader *reader, const rr_fbx_record *owner, rr_fbx_keyword name,
                                   rr_fbx_keyword other_spelling, rr_text *path) {
  rr_text text = rr_fbx_text(&reader->tree, rr_fbx_child(owner, name));
  if (text.size == 0) text = rr_fbx_text(&reader->tree, rr_fbx_child(owner, other_spelling));
  text = rr_fbx_to_utf8(&reader->tree, text);
  char *copy = RR_TAKE(reader->arena, char, text.size);
  RR_TRY(copy);
  for (size_t i = 0; i < text.size; i++) copy[i] = (char)(text.data[i] == '\\' ? '/' : text.data[i]);
  *path = (rr_text){copy, text.size};
  return true;
}

RR_NODISCARD static bool read_paths(rr_fbx_reader *reader, const rr_fbx_record *owner, video *out) {
  return read_path(reader, owner, RR_FBX_RELATIVE_FILENAME, RR_FBX_RELATIVE_FILE_NAME, &out->relative_path) &&
         read_path(reader, owner, RR_FBX_FILE_NAME, RR_FBX_FILENAME, &out->absolute_path);
}

// Content that is empty or not base64 counts as none.
RR_NODISCARD static bool read_content(rr_fbx_reader *reader, const rr_fbx_record *record, rr_bytes *bytes) {
  rr_fbx_tree *tree = &reader->tree;
  if (!record) return true;
  if (!tree->is_ascii && record->value_count == 1) {
    rr_text text = rr_fbx_text(tree, record);
    if (text.size > 0) *bytes = (rr_bytes){(const uint8_t *)text.data, text.size};
    return true;
  }
  // Each value's header leaves room for what decoding may write past its end.
  uint8_t *joined = RR_TAKE(reader->arena, uint8_t, record->value_bytes);
  RR_TRY(joined);
  size_t size = 0;
  rr_fbx_cursor cursor = rr_fbx_values(tree, record);
  for (rr_text text; (text = rr_fbx_next_text(&cursor)).data;) {
    size_t added = text.size;
    if (!tree->is_ascii) memcpy(joined + size, text.data, text.size);
    if (tree->is_ascii && !rr_decode_base64(text, joined + size, &added)) return true;
    size += added;
  }
  if (size > 0) *bytes = (rr_bytes){joined, size};
  return true;
}

typedef struct {
  RR_LIST(video) list;
  rr_map by_path;  // Of the videos that name one file, only one need hold it.
} video_table;

static rr_text sharing_key(const video *v) { return v->absolute_path.size > 0 ? v->absolute_path : v->relative_path; }

RR_NODISCARD static bool read_videos(rr_fbx_reader *reader, video_table *videos) {
  RR_FBX_EACH_OBJECT(object, &reader->graph, RR_FBX_VIDEO) {
    object->index = (int32_t)videos->list.count;
    video *v = RR_PUSH(&reader->scratch, &videos->list);
    RR_TRY(v && read_paths(reader, object->record, v));
    if (reader->builder->options.motion_only) continue;
    RR_TRY(read_content(reader, rr_fbx_child(object->record, RR_FBX_CONTENT), &v->bytes));
    if (!v->bytes.data || sharing_key(v).size == 0) continue;
    int32_t *slot = rr_map_slot_text(&reader->scratch, &videos->by_path, sharing_key(v));
    RR_TRY(slot);
    if (*slot < 0) *slot = object->index;
  }
  return true;
}

static rr_bytes bytes_of(const video_table *videos, const video *v) {
  int32_t holder = v->bytes.data || videos->list.count == 0 ? -1 : rr_map_get_text(&videos->by_path, sharing_key(v));
  return holder >= 0 ? videos->list.items[holder].bytes : v->bytes;
}

bool rr_fbx_read_textures(rr_fbx_reader *reader) {
  video_table videos = {0};
  RR_TRY(read_videos(reader, &videos));
  RR_FBX_EACH_OBJECT(object, &reader->graph, RR_FBX_TEXTURE) {
    video own = {0};
    RR_TRY(read_paths(reader, object->record, &own));
    const rr_fbx_connection *connection = rr_fbx_find_source(object->sources, RR_FBX_VIDEO, RR_FBX_UNKNOWN);
    const video *connected = connection && videos.list.items ? &videos.list.items[connection->source->index] : &own;
    RR_TRY(rr_fbx_visit(&reader->tree, connected->relative_path.size + connected->absolute_path.size));
    if (sharing_key(&own).size == 0) own = *connected;
    own.bytes = bytes_of(&videos, connected);
    rr_text path = own.relative_path.size > 0 ? own.relative_path : own.absolute_path;
    // A texture without an image is a node of some shader.
    if (path.size == 0 && !own.bytes.data) continue;

    object->index = (int32_t)reader->builder->textures.count;
    rr_texture *texture = RR_PUSH(reader->arena, &reader->builder->textures);
    rr_fbx_image *image = RR_PUSH(reader->arena, &reader->images);
    RR_TRY(texture && image);
    *texture = (rr_texture){.name = object->name, .path = path, .bytes = own.bytes};
    *image = (rr_fbx_image){.object = object, .absolute_path = own.absolute_path};
    rr_fbx_read_placement(reader, image, texture);
  }
  rr_arena_reset(&reader->scratch);
  return true;
}

static rr_text last_segment(rr_text path) {
  size_t start = path.size;
  while (start > 0 && path.data[start - 1] != '/') start--;
  return (rr_text){path.data + start, path.size - start};
}

enum { PLACE_COUNT = 3 };

static rr_text place_to_look(const rr_texture *texture, const rr_fbx_image *image, uint32_t round) {
  return round == 0 ? texture->path : last_segment(round == 1 ? texture->path : image->absolute_path);
}

// Each round takes the answers to the one before, and asks for what is still missing in the next place.
bool rr_fbx_resolve_images(rr_fbx_reader *reader) {
  rr_builder *builder = reader->builder;
  if (builder->options.motion_only) return true;
  uint32_t round = reader->position++;
  bool asks = builder->host.resolves_resources && round < PLACE_COUNT;
  rr_map reported = {0};
  for (uint32_t i = 0; i < reader->images.count; i++) {
    rr_texture *texture = &builder->textures.items[i];
    const rr_fbx_image *image = &reader->images.items[i];
    if (!texture->bytes.data && round > 0) {
      texture->bytes = rr_host_resource(&builder->host, place_to_look(texture, image, round - 1));
    }
    if (texture->bytes.data) continue;
    if (asks) {
      rr_text path = place_to_look(texture, image, round);
      if (path.size > 0) RR_TRY(rr_host_want(&builder->host, path));
      reader->unfinished = true;
      continue;
    }
    int32_t *seen = rr_map_slot_text(&builder->step, &reported, texture->path);
    RR_TRY(seen);
    if (*seen < 0) {
      // A path needs more room than a name is given: those of Windows reach 260 characters.
      rr_text path;
      RR_TRY(rr_arena_copy_text(&builder->step, (rr_text){texture->path.data, RR_MIN(texture->path.size, 300)}, &path));
      rr_warn(builder, RR_WARNING_FBX_RESOURCE_MISSING, "the image \"%s\" is not in the file and was not supplied",
              path.data);
    }
    *seen = 0;
  }
  return true;
}
