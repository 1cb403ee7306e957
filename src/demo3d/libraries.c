// Finds a project's resources by their GUIDs.
#include "demo3d/reader.h"

bool demo3d_is_no_id(rr_text id) { return id.size == 0 || rr_text_is(id, "00000000-0000-0000-0000-000000000000"); }

const demo3d_element *demo3d_section(const rr_demo3d *reader, demo3d_tag tag) {
  const demo3d_element *root = reader->document.root, *section = demo3d_get(root, tag);
  if (!section) section = demo3d_get(demo3d_get(root, TAG_Resources), tag);
  return section ? section : demo3d_get(demo3d_get(root, TAG_Scene), tag);
}

demo3d_entry *demo3d_entry_for(rr_demo3d *reader, demo3d_library *library, rr_text id) {
  rr_arena *arena = &reader->builder->arena;
  int32_t *slot = rr_map_slot_text(arena, &library->by_id, id);
  if (!slot) return NULL;
  if (*slot >= 0) return &library->entries.items[*slot];
  demo3d_entry *entry = RR_PUSH(arena, &library->entries);
  if (!entry) return NULL;
  *slot = (int32_t)library->entries.count - 1;
  entry->made = -1;
  return entry;
}

// An item is a pair of `key` and `val`, or has a `Key` attribute, or has an `Id`.
RR_NODISCARD static bool index_items(rr_demo3d *reader, demo3d_library *library, const demo3d_element *item) {
  for (; item; item = item->next) {
    const demo3d_element *value = demo3d_get(item, TAG_val);
    rr_text id = value ? demo3d_reference(item, TAG_key) : item->key.data ? item->key : demo3d_word(item, TAG_Id);
    demo3d_entry *entry = demo3d_entry_for(reader, library, id);
    RR_TRY(entry);
    if (!entry->element) entry->element = value ? value : item;
  }
  return true;
}

bool demo3d_index_libraries(rr_demo3d *reader) {
  const demo3d_element *textures = demo3d_section(reader, TAG_TextureLibrary);
  const demo3d_element *aspects = demo3d_section(reader, TAG_SerializedObjects);
  return index_items(reader, &reader->inline_meshes,
                     demo3d_items(demo3d_section(reader, TAG_MeshLibrary), TAG_Meshes)) &&
         index_items(reader, &reader->textures, demo3d_items(textures, TAG_Textures)) &&
         index_items(reader, &reader->textures, textures ? textures->items : NULL) &&
         index_items(reader, &reader->aspects, aspects ? aspects->items : NULL);
}

bool demo3d_join(rr_demo3d *reader, rr_text first, rr_text second, rr_text *joined) {
  char *text = RR_TAKE(&reader->builder->arena, char, (uint64_t)first.size + second.size);
  RR_TRY(text);
  rr_copy(text, first.data, first.size);
  rr_copy(text + first.size, second.data, second.size);
  *joined = (rr_text){text, first.size + second.size};
  return true;
}

int32_t *demo3d_slot_for(rr_demo3d *reader, rr_map *map, const void *record, size_t size, const void **copy) {
  rr_text key = {record, size};
  if (rr_map_get_text(map, key) < 0 && !rr_arena_copy_text(&reader->builder->arena, key, &key)) return NULL;
  *copy = key.data;
  return rr_map_slot_text(&reader->builder->arena, map, key);
}
