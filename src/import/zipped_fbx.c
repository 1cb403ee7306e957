#include "import/zipped_fbx.h"

#include "fbx/fbx.h"
#include "scene/media_type.h"

struct rr_zipped_fbx {
  rr_builder *builder;
  rr_zip *zip;
  rr_fbx_reader *fbx;
  rr_text folder;
  rr_map entry_by_name, image_by_stem;
  rr_bytes *kept;  // By entry, so that textures of one image share it.
  uint32_t answered;
};

rr_text rr_folder_of(rr_text path) {
  while (path.size > 0 && path.data[path.size - 1] != '/') path.size--;
  return path;
}

rr_text rr_file_name_of(rr_text path) {
  size_t folder_size = rr_folder_of(path).size;
  rr_text name = {path.data + folder_size, path.size - folder_size};
  return rr_text_starts(name, "._") ? RR_TEXT("") : name;
}

static rr_text stem_of(rr_text name) {
  for (size_t size = name.size; size > 1; size--) {
    if (name.data[size - 1] == '.') return (rr_text){name.data, size - 1};
  }
  return name;
}

RR_NODISCARD static bool keep_first(rr_arena *arena, rr_map *map, rr_text key, uint32_t entry) {
  int32_t *slot = rr_map_slot_text(arena, map, key);
  if (slot && *slot < 0) *slot = (int32_t)entry;
  return slot != NULL;
}

RR_NODISCARD static bool index_entries(rr_zipped_fbx *reader) {
  rr_arena *arena = &reader->builder->arena;
  for (uint32_t i = 0; i < reader->zip->entry_count; i++) {
    rr_text name = rr_file_name_of(reader->zip->entries[i].path);
    if (name.size == 0) continue;
    RR_TRY(keep_first(arena, &reader->entry_by_name, name, i));
    if (rr_media_type((rr_bytes){0}, name)) RR_TRY(keep_first(arena, &reader->image_by_stem, stem_of(name), i));
  }
  return (reader->kept = RR_NEW(arena, rr_bytes, reader->zip->entry_count)) != NULL;
}

// Exporters write the paths of their own machine. So after the path itself, the name will do in any folder, and then
// the name with another image's extension.
RR_NODISCARD static bool find_image(rr_zipped_fbx *reader, rr_text path, int32_t *entry) {
  rr_text folder = reader->folder;
  while (rr_text_starts(path, "./") || rr_text_starts(path, "../")) {
    size_t size = path.data[1] == '.' ? 3 : 2;
    if (size == 3 && folder.size > 0) folder = rr_folder_of((rr_text){folder.data, folder.size - 1});
    path = (rr_text){path.data + size, path.size - size};
  }
  char *joined = RR_TAKE(&reader->builder->step, char, (uint64_t)folder.size + path.size);
  RR_TRY(joined);
  rr_copy(joined, folder.data, folder.size);
  for (size_t i = 0; i < path.size; i++) joined[folder.size + i] = rr_lower(path.data[i]);
  rr_text whole = {joined, folder.size + path.size}, name = rr_file_name_of(whole);
  *entry = rr_zip_find(reader->zip, whole);
  if (*entry < 0) *entry = rr_map_get_text(&reader->entry_by_name, name);
  if (*entry < 0) *entry = rr_map_get_text(&reader->image_by_stem, stem_of(name));
  return true;
}

rr_zipped_fbx *rr_zipped_fbx_open(rr_builder *builder, rr_zip *zip, int32_t entry) {
  rr_zipped_fbx *reader = RR_NEW(&builder->arena, rr_zipped_fbx, 1);
  if (!reader) return NULL;
  *reader = (rr_zipped_fbx){.builder = builder, .zip = zip, .folder = rr_folder_of(zip->entries[entry].path)};
  rr_bytes file;
  if (!index_entries(reader) || !rr_zip_read(zip, entry, &builder->arena, &file)) return NULL;
  if (!rr_fbx_detect(file)) {
    rr_error_set(builder->error, RR_ERROR_UNKNOWN_FORMAT,
                 "this ZIP archive holds something other than FBX as \"%.*s\"; unzip it and open that file",
                 RR_SHOW(zip->entries[entry].name));
    return NULL;
  }
  builder->host.resolves_resources = true;
  reader->fbx = rr_fbx_open(builder, file);
  return reader->fbx ? reader : NULL;
}

bool rr_zipped_fbx_step(rr_zipped_fbx *reader, rr_progress *progress) {
  RR_TRY(rr_fbx_step(reader->fbx, progress));
  rr_host *host = &reader->builder->host;
  for (; reader->answered < host->resources.count; reader->answered++) {
    rr_resource *resource = &host->resources.items[reader->answered];
    int32_t entry = -1;
    RR_TRY(find_image(reader, resource->path, &entry));
    if (entry < 0) continue;
    if (!reader->kept[entry].data)
      RR_TRY(rr_zip_read(reader->zip, entry, &reader->builder->arena, &reader->kept[entry]));
    resource->answer = reader->kept[entry];
  }
  return true;
}

void rr_zipped_fbx_close(rr_zipped_fbx *reader) { rr_fbx_close(reader->fbx); }
