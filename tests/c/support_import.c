// The host's side of an import, as js/core/load/import.ts plays it.
#include "import/import.h"
#include "scene/compile.h"
#include "support_exercise.h"

// Low enough that no input is slow merely because it is allowed to be large.
static const uint64_t small_limits[RR_LIMIT_COUNT] = {
    [RR_LIMIT_INPUT_BYTES] = 1 << 24, [RR_LIMIT_INFLATED_BYTES] = 1 << 24,
    [RR_LIMIT_NESTING] = 1024,        [RR_LIMIT_NODES] = 5000,
    [RR_LIMIT_KEYS] = 500000,         [RR_LIMIT_VERTICES] = 200000};
enum { MOST_STEPS = 100000, VERTEX_PADDING = 48, MOST_ENTRIES_READ = 4 };

typedef struct allocation {
  _Alignas(16) struct allocation *previous;
} allocation;

static allocation *last_allocation;

void *exercise_memory(size_t size, uint8_t fill) {
  allocation *made = malloc(sizeof *made + size);
  REQUIRE(made);
  made->previous = last_allocation;
  last_allocation = made;
  return memset(made + 1, fill, size);
}

static void free_memory(void) {
  while (last_allocation) {
    allocation *previous = last_allocation->previous;
    free(last_allocation);
    last_allocation = previous;
  }
}

static void *copy_of(const void *data, size_t size, size_t padding) {
  void *copy = exercise_memory(size + padding, 0xff);
  rr_copy(copy, data, size);
  return copy;
}

static size_t find(rr_bytes bytes, size_t from, const char *text) {
  size_t size = strlen(text);
  for (size_t at = from; at + size <= bytes.size; at++) {
    if (bytes.data[at] == (uint8_t)*text && memcmp(bytes.data + at, text, size) == 0) return at;
  }
  return bytes.size;
}

static const char separator[] = "\n--file ";

static rr_bytes member_of(rr_bytes bundle, rr_text path) {
  for (size_t at = find(bundle, 0, separator), end = 0; at < bundle.size; at = end) {
    size_t name = at + strlen(separator), name_end = find(bundle, name, "\n"),
           start = RR_MIN(name_end + 1, bundle.size);
    end = find(bundle, start, separator);
    if (rr_text_equal(path, (rr_text){(const char *)bundle.data + name, name_end - name})) {
      return (rr_bytes){copy_of(bundle.data + start, end - start, 0), end - start};
    }
  }
  return (rr_bytes){0};
}

static bool opens(const rr_entry *entry) { return entry->kind == RR_OUT_OBJECT || entry->kind == RR_OUT_LIST; }

static const rr_entry *after(const rr_entry *entry) {
  int depth = 0;
  do {
    depth += opens(entry) - (entry->kind == RR_OUT_END);
    entry++;
  } while (depth > 0);
  return entry;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): `item` is a name to declare.
#define EACH(item, parent) for (const rr_entry *item = (parent) + 1; item->kind != RR_OUT_END; item = after(item))

static const rr_entry *field(const rr_entry *object, const char *key) {
  EACH(item, object) {
    if (strcmp(item->key, key) == 0) return item;
  }
  return NULL;
}

static uint32_t whole(const rr_entry *object, const char *key) { return (uint32_t)field(object, key)->value.number; }

static size_t byte_count_of(const rr_entry *entry) {
  static const char kinds[] = "tBHUIFLD";
  static const uint8_t widths[] = {1, 1, 2, 4, 4, 4, 8, 8};
  const char *kind = strchr(kinds, (int)entry->kind);
  return kind && entry->value.items.data ? (size_t)entry->value.items.count * widths[kind - kinds] : 0;
}

static void *array_of(const rr_entry *object, const char *key, size_t padding) {
  const rr_entry *entry = field(object, key);
  if (!entry || entry->kind == RR_OUT_SYMBOL || !entry->value.items.data) return NULL;
  return copy_of(entry->value.items.data, byte_count_of(entry), padding);
}

static void require_below(const rr_entry *indices, uint32_t bound) {
  const uint32_t *items = indices->value.items.data;
  for (uint32_t i = 0; i < indices->value.items.count; i++) REQUIRE(items[i] < bound);
}

static rr_deformable read_mesh(const rr_entry *mesh) {
  rr_deformable made = {.vertex_count = field(mesh, "positions")->value.items.count / 3,
                        .rest = {array_of(mesh, "positions", VERTEX_PADDING), array_of(mesh, "normals", VERTEX_PADDING),
                                 array_of(mesh, "tangents", VERTEX_PADDING)},
                        .joint_count = 1};
  const rr_entry *indices = field(mesh, "indices"), *skin = field(mesh, "skin");
  require_below(indices, made.vertex_count);
  EACH(part, field(mesh, "parts")) {
    REQUIRE((uint64_t)whole(part, "start") + whole(part, "count") <= indices->value.items.count);
  }
  if (skin) {
    const rr_entry *influences = field(skin, "influences");
    made.joint_count = whole(skin, "jointCount");
    made.offsets = array_of(influences, "offsets", VERTEX_PADDING);
    made.joints = array_of(influences, "joints", 0);
    made.weights = array_of(influences, "weights", 0);
    made.dual_shares = array_of(skin, "dualQuaternionWeights", VERTEX_PADDING);
  }
  EACH(morph, field(mesh, "morphs")) { EACH(shape, field(morph, "shapes")) made.shape_count++; }
  rr_deform_shape *next = exercise_memory(made.shape_count * sizeof *next, 0);
  made.shapes = next;
  EACH(morph, field(mesh, "morphs")) {
    EACH(shape, field(morph, "shapes")) {
      require_below(field(shape, "vertices"), made.vertex_count);
      *next++ = (rr_deform_shape){field(shape, "vertices")->value.items.count, array_of(shape, "vertices", 0),
                                  array_of(shape, "positionOffsets", VERTEX_PADDING),
                                  array_of(shape, "normalOffsets", VERTEX_PADDING)};
    }
  }
  return made;
}

static void answer_strings(rr_string_request *request) {
  request->answered = true;
  request->string_count = request->key_count;
  request->strings = exercise_memory(request->key_count * sizeof(rr_text), 0);
  for (uint32_t i = 0; i < request->key_count; i++) request->strings[i] = RR_TEXT("an answer");
}

static void play(const rr_entry *scene, const rr_deformable *meshes, uint32_t mesh_count) {
  const rr_entry *block = after(scene), *list = field(block, "pieces");
  uint8_t *bytes = exercise_memory(whole(block, "size"), 0xff);
  const rr_piece *pieces = list->value.items.data;
  for (size_t i = 0; i < byte_count_of(list) / sizeof *pieces; i++) {
    memcpy(bytes + pieces[i].offset, pieces[i].data, pieces[i].size);
  }
  const rr_scene *compiled = (const rr_scene *)bytes;
  REQUIRE(compiled->meshes.count == mesh_count);
  double *durations = exercise_memory(compiled->clips.count * sizeof(double), 0), *next = durations;
  EACH(clip, field(scene, "clips")) {
    *next = field(clip, "duration")->value.number;
    REQUIRE(isfinite(*next) && *next >= 0);
    next++;
  }
  exercise_scene(compiled, meshes, durations);
}

// The sanitizer then sees any text or array that has been freed or is too short.
static void read_output(rr_import *import) {
  const rr_output *output = rr_import_output(import);
  for (uint32_t i = 0; i < output->entries.count; i++) {
    const rr_entry *entry = &output->entries.items[i];
    size_t size = byte_count_of(entry);
    if (size > 0) copy_of(entry->value.items.data, size, 0);
  }
}

static bool open_import(rr_import *import, rr_bytes file) {
  RR_TRY(rr_import_init(import));
  memcpy(import->builder.limits.most, small_limits, sizeof small_limits);
  uint8_t *room = rr_import_reserve(import, file.size);
  RR_TRY(room);
  rr_copy(room, file.data, file.size);
  return true;
}

static bool run_steps(rr_import *import, rr_bytes bundle) {
  rr_host *host = &import->builder.host;
  rr_deformable *meshes = NULL;
  uint32_t mesh_count = 0;
  for (int step = 0;; step++) {
    REQUIRE(step < MOST_STEPS);
    RR_TRY(rr_import_step(import));
    read_output(import);
    const rr_output *output = rr_import_output(import);
    const rr_entry *entry = output->entries.items, *end = entry + output->entries.count;
    if (strcmp(entry->key, "scene") == 0) {
      play(entry, meshes, mesh_count);
      return true;
    }
    for (; entry < end; entry = after(entry)) {
      if (strcmp(entry->key, "mesh") == 0) {
        // It doubles when the count is a power of two.
        if ((mesh_count & (mesh_count - 1)) == 0) {
          meshes = copy_of(meshes, mesh_count * sizeof *meshes, (mesh_count + 1) * sizeof *meshes);
        }
        meshes[mesh_count++] = read_mesh(entry);
      } else if (strcmp(entry->key, "resource") == 0) {
        rr_resource *resource = &host->resources.items[whole(entry, "ticket")];
        resource->answer = member_of(bundle, resource->path);
      } else if (strcmp(entry->key, "strings") == 0) {
        answer_strings(&host->string_requests.items[whole(entry, "ticket")]);
      }
    }
  }
}

static rr_error_code close_import(rr_import *import, bool succeeded) {
  rr_error_code code = import->error.code;
  REQUIRE(succeeded == (code == RR_ERROR_NONE));
  REQUIRE(succeeded || import->error.message[0] != 0);
  rr_import_free(import);
  free_memory();
  return code;
}

size_t exercise_file_size(rr_bytes bundle) { return find(bundle, 0, separator); }

rr_error_code exercise_file(rr_bytes bundle, unsigned variant) {
  rr_import import;
  bool is_open = open_import(&import, (rr_bytes){bundle.data, exercise_file_size(bundle)});
  import.builder.options.source_space = variant & EXERCISE_SOURCE_SPACE;
  import.builder.options.motion_only = variant & EXERCISE_MOTION_ONLY;
  import.builder.host.resolves_resources = true;
  import.builder.host.resolves_strings = variant & EXERCISE_ANSWER_STRINGS;
  return close_import(&import, is_open && run_steps(&import, bundle));
}

void exercise_entries(rr_bytes archive) {
  rr_import listing;
  bool is_listed = open_import(&listing, archive) && rr_import_list_entries(&listing);
  for (uint32_t i = 0; is_listed && i < RR_MIN(rr_import_output(&listing)->entries.count, MOST_ENTRIES_READ); i++) {
    const rr_entry *name = &rr_import_output(&listing)->entries.items[i];
    rr_import reading;
    bool is_read = open_import(&reading, archive) &&
                   rr_import_read_entry(&reading, (rr_text){name->value.items.data, name->value.items.count});
    if (is_read) read_output(&reading);
    close_import(&reading, is_read);
  }
  close_import(&listing, is_listed);
}
