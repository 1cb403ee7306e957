// Indexes the records of a binary file where they lie.
#include "archive/encoding.h"
#include "fbx/syntax/records.h"

static const char magic[] = "Kaydara FBX Binary  \0\x1a";
enum { MAGIC_WORDS_SIZE = 18, MAGIC_SIZE = 22, HEADER_SIZE = 27 };
// From this version, the sizes in a record's header have 64 bits.
enum { WIDE_VERSION = 7500 };
// Indexing a record reads only its header, which is about this long.
enum { RECORD_WORK = 16 };

// Also after a byte order mark or as UTF-16, so that such damage can be named.
bool rr_fbx_is_binary(rr_text input) {
  rr_units units = rr_units_of((rr_bytes){(const uint8_t *)input.data, input.size});
  for (size_t i = 0; i < RR_MIN(units.count, MAGIC_WORDS_SIZE); i++) {
    if (rr_unit_at(&units, i) != (uint8_t)magic[i]) return false;
  }
  return units.count > 0;
}

bool rr_fbx_begin_binary(rr_fbx_tree *tree) {
  if (tree->input.size < HEADER_SIZE) {
    return rr_fail(tree->error, RR_ERROR_TRUNCATED, "the file is cut short: it ends inside the FBX header, at byte %zu",
                   tree->input.size);
  }
  if (memcmp(tree->input.data, magic, MAGIC_SIZE) != 0) {
    return rr_fail(
        tree->error, RR_ERROR_FBX_INVALID,
        "the binary FBX header is damaged, as happens in a text conversion, when a file is saved or sent as text");
  }
  tree->is_big_endian = tree->input.data[MAGIC_SIZE] != 0;
  tree->version = rr_load_u32(tree->input.data + MAGIC_SIZE + 1);
  if (tree->is_big_endian) {
    // A copy is turned little-endian record by record, so that only arrays need know the byte order later.
    tree->version = __builtin_bswap32(tree->version);
    RR_TRY(rr_arena_copy_text(tree->arena, tree->input, &tree->input));
  }
  tree->offset = HEADER_SIZE;
  return rr_fbx_check_version(tree) && rr_fbx_open_level(tree, &tree->root, tree->input.size);
}

// Stops at a malformed value, which is reported if it is ever read.
static void swap_values(uint8_t *at, size_t size) {
  for (const uint8_t *end = at + size; at < end;) {
    char type = (char)*at++;
    size_t number_size = rr_fbx_number_size(type), room = (size_t)(end - at);
    bool is_scalar = number_size > 0 && type < 'a';
    size_t field_size = is_scalar ? number_size : 4, field_count = number_size > 0 && !is_scalar ? 3 : 1;
    if (field_size * field_count > room) return;
    rr_fbx_swap_bytes(at, field_count, field_size);
    at += field_size * field_count;
    size_t payload = is_scalar ? 0 : rr_load_u32(at - 4);
    if (payload > (size_t)(end - at)) return;
    at += payload;
  }
}

static bool does_not_fit(const rr_fbx_tree *tree, rr_text name) {
  const char *at = tree->input.data + tree->offset;
  if (tree->levels.count > 1) {
    const rr_fbx_record *parent = tree->levels.items[tree->levels.count - 1].record;
    return rr_fbx_fail_at(tree, RR_ERROR_FBX_INVALID, at, "a record runs past the end of %.*s, which holds it",
                          RR_FBX_SHOW_NAME(parent));
  }
  return rr_fail(tree->error, RR_ERROR_TRUNCATED, "the file is cut short: it ends at byte %zu, %s%.*s",
                 tree->input.size, name.size > 0 ? "inside " : "before its last record", RR_SHOW(name));
}

RR_INLINE uint64_t load_word(const char *at, size_t word_size) {
  return word_size == 8 ? rr_load_u64(at) : rr_load_u32(at);
}

static bool is_all_zeros(const char *at, const char *end) {
  while (at < end && *at == 0) at++;
  return at == end;
}

static void close_level(rr_fbx_tree *tree) { tree->offset = tree->levels.items[--tree->levels.count].end_offset; }

RR_NODISCARD static bool parse_record(rr_fbx_tree *tree, size_t word_size) {
  size_t limit = tree->levels.items[tree->levels.count - 1].end_offset, header_size = 3 * word_size + 1;
  if (tree->offset == limit && tree->levels.count > 1) {
    close_level(tree);
    return true;
  }
  if (header_size > limit - tree->offset) return does_not_fit(tree, (rr_text){0});
  const char *header = tree->input.data + tree->offset;
  if (tree->is_big_endian) rr_fbx_swap_bytes((uint8_t *)header, 3, word_size);
  uint64_t end = load_word(header, word_size), value_count = load_word(header + word_size, word_size);
  uint64_t value_bytes = load_word(header + 2 * word_size, word_size);
  rr_text name = {header + header_size, (uint8_t)header[header_size - 1]};
  if (end == 0 && name.size == 0) {
    // A download that was given its full size but never finished reads as lists that end too soon.
    bool is_early = tree->levels.count > 1 ? tree->offset + header_size < limit : rr_fbx_missing_block(tree) != NULL;
    if (is_early && is_all_zeros(header, tree->input.data + tree->input.size)) {
      return rr_fbx_fail_at(tree, RR_ERROR_TRUNCATED, header, "the file is cut short: the rest of it is only zeros");
    }
    if (tree->levels.count == 1 && !rr_fbx_child(&tree->root, RR_FBX_OBJECTS)) {
      return rr_fbx_fail_at(tree, RR_ERROR_FBX_INVALID, header, "the records end before any Objects");
    }
    close_level(tree);
    return true;
  }

  if (name.size > limit - tree->offset - header_size) return does_not_fit(tree, (rr_text){0});
  size_t values_offset = tree->offset + header_size + name.size;
  if (value_bytes > limit - values_offset || end > limit) return does_not_fit(tree, name);
  size_t values_end = values_offset + (size_t)value_bytes;
  if ((end != 0 && end < values_end) || value_count > value_bytes) {
    return rr_fbx_fail_at(tree, RR_ERROR_FBX_INVALID, header, "the sizes in a record's header disagree");
  }

  rr_fbx_record *record = rr_fbx_add_record(tree, name);
  RR_TRY(record);
  record->values = (const uint8_t *)tree->input.data + values_offset;
  record->value_count = (uint32_t)value_count;
  record->value_bytes = (uint32_t)value_bytes;
  if (tree->is_big_endian) swap_values((uint8_t *)record->values, record->value_bytes);
  tree->offset = values_end;
  return end <= values_end || rr_fbx_open_level(tree, record, (size_t)end);
}

bool rr_fbx_parse_binary(rr_fbx_tree *tree) {
  size_t word_size = tree->version >= WIDE_VERSION ? 8 : 4;
  for (; tree->levels.count > 0 && !rr_fbx_step_is_full(tree); tree->work += RECORD_WORK) {
    RR_TRY(parse_record(tree, word_size));
  }
  return true;
}
