// The description as a whole, and the walk through its lists.
#include "description/reader.h"

#include "scene/names.h"

// A step's worth: about a megabyte of meshes, and some milliseconds of anything else.
enum { STEP_VERTICES = 1 << 15, STEP_KEYS = 1 << 20, STEP_ITEMS = 1 << 13 };

#define LIST_ROW(id, key, name) {key, rr_description_read_##name},
static const struct {
  const char *key;
  bool (*read)(rr_description *reader, rr_js_value *item);
} lists[] = {RR_DESCRIPTION_LISTS(LIST_ROW)};

int32_t rr_description_reference(rr_description *reader, rr_js_value *item, const char *key, rr_description_list list) {
  return rr_js_index(reader->builder, rr_js_get(reader->builder, item, key), reader->lists[list].count);
}

RR_NODISCARD static bool read_file(rr_builder *builder, rr_js_value *root) {
  static const char *const formats[] = {"custom", "fbx", "raw3d", "demo3d", "bvh", "gltf", NULL};
  static const char *const greens[] = {"up", "down", NULL};
  static const char *const top[] = {"top", NULL}, *const right[] = {"right", NULL};
  rr_js_value *facts = rr_js_get(builder, root, "file"), *conventions = rr_js_get(builder, root, "conventions");
  const rr_surface surface = {.alpha_mode = RR_ALPHA_BLEND, .single_sided = true};
  rr_file file = {
      .format = formats[rr_js_choice(builder, rr_js_get(builder, root, "format"), formats, 0)],
      .exporter = rr_js_text(builder, rr_js_get(builder, facts, "exporter")),
      .version = rr_js_text(builder, rr_js_get(builder, facts, "version")),
      .frame_rate = rr_js_number(builder, rr_js_get(builder, facts, "frameRate"), 0),
      .meters_per_unit = 1,
      .right = 1,
      .up = 2,
      .front = 3,
      .quaternion_rotations = true,
      .light_direction = -3,
      .camera_direction = -3,
      .light_unit = rr_js_choice(builder, rr_js_get(builder, conventions, "lightUnit"), rr_light_unit_names,
                                 RR_LIGHT_UNIT_RELATIVE),
      .green_points_down = rr_js_choice(builder, rr_js_get(builder, conventions, "normalMapGreen"), greens, 0),
      .surface = rr_description_surface(builder, conventions, surface)};
  // A description is always in glTF's space, whatever the file that it came from.
  rr_js_choice(builder, rr_js_get(builder, conventions, "uvOrigin"), top, 0);
  rr_js_choice(builder, rr_js_get(builder, conventions, "handedness"), right, 0);
  rr_js_ignore(builder, facts, (const char *const[]){"metersPerUnit", "axes", NULL});
  rr_builder_describe(builder, &file);
  return rr_js_end(builder, facts) && rr_js_end(builder, conventions);
}

RR_NODISCARD static bool read_surroundings(rr_description *reader) {
  rr_builder *builder = reader->builder;
  rr_js_value *environment = rr_js_get(builder, reader->root, "environment");
  rr_description_read_row(reader, environment, &rr_environment_row, builder->environment);
  rr_js_value *properties = rr_js_get(builder, reader->root, "properties");
  rr_js_vector(builder, rr_js_get(builder, properties, "floorOrigin"), 3, builder->properties.floor_origin);
  rr_js_vector(builder, rr_js_get(builder, properties, "floorNormal"), 3, builder->properties.floor_normal);
  rr_js_value *quality = rr_js_get(builder, properties, "quality");
  builder->properties.has_quality = quality != NULL;
  builder->properties.quality = rr_truncate(rr_js_number(builder, quality, 0));
  builder->thumbnail = rr_js_bytes(builder, rr_js_get(builder, reader->root, "thumbnail"));
  return rr_js_end(builder, environment) && rr_js_end(builder, properties);
}

RR_NODISCARD static bool read_humanoid(rr_description *reader) {
  rr_builder *builder = reader->builder;
  rr_js_items bones = rr_js_items_of(builder, rr_js_get(builder, reader->root, "humanoid"), RR_JS_OBJECT);
  for (uint32_t i = 0; i < bones.count; i++) {
    int32_t node = rr_js_index(builder, &bones.items[i], reader->lists[RR_LIST_NODES].count);
    if (node < 0) continue;
    rr_human_bone *bone = RR_PUSH(&builder->arena, &builder->humanoid);
    RR_TRY(bone);
    *bone = (rr_human_bone){{bones.items[i].key, bones.items[i].key_size}, node};
  }
  return true;
}

rr_description *rr_description_open(rr_builder *builder, rr_js_value *root) {
  rr_description *reader = RR_NEW(&builder->arena, rr_description, 1);
  if (!reader) return NULL;
  reader->builder = builder;
  reader->root = root;
  rr_js_get(builder, root, "warnings");  // JS keeps them.
  for (int i = 0; i < RR_LIST_COUNT; i++)
    reader->lists[i] = rr_js_items_of(builder, rr_js_get(builder, root, lists[i].key), RR_JS_LIST);
  return read_file(builder, root) && read_surroundings(reader) && read_humanoid(reader) && rr_js_end(builder, root)
             ? reader
             : NULL;
}

RR_NODISCARD static bool refuse_cycle(rr_description *reader) {
  rr_builder *builder = reader->builder;
  int32_t node = -1;
  RR_TRY(rr_builder_find_cycle(builder, &node));
  if (node < 0) return true;
  rr_js_value *parent = rr_js_get(builder, &reader->lists[RR_LIST_NODES].items[node], "parent");
  return rr_js_fail(builder, RR_ERROR_WRONG_VALUE, parent, -1, "makes the node its own ancestor");
}

bool rr_description_step(rr_description *reader, rr_progress *progress) {
  const uint64_t *spent = reader->builder->limits.spent;
  uint64_t enough_vertices = spent[RR_LIMIT_VERTICES] + STEP_VERTICES, enough_keys = spent[RR_LIMIT_KEYS] + STEP_KEYS;
  for (int i = 0; i < STEP_ITEMS && spent[RR_LIMIT_VERTICES] < enough_vertices && spent[RR_LIMIT_KEYS] < enough_keys;
       i++) {
    while (reader->list < RR_LIST_COUNT && reader->position == reader->lists[reader->list].count) {
      reader->list++;
      reader->position = 0;
    }
    if (reader->list == RR_LIST_COUNT) {
      *progress = (rr_progress){.done = true, .fraction = 1};
      return refuse_cycle(reader);
    }
    rr_js_value *item = &reader->lists[reader->list].items[reader->position++];
    RR_TRY(lists[reader->list].read(reader, item) && rr_js_end(reader->builder, item));
  }
  float share = (float)reader->position / (float)reader->lists[reader->list].count;
  *progress = (rr_progress){.fraction = ((float)reader->list + share) / RR_LIST_COUNT};
  return true;
}
