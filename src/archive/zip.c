#include "archive/zip.h"

#include "archive/zip_names.h"

enum {
  LOCAL_SIGNATURE = 0x04034b50,
  ENTRY_SIGNATURE = 0x02014b50,
  END_SIGNATURE = 0x06054b50,
  END64_SIGNATURE = 0x06064b50,
  LOCATOR_SIGNATURE = 0x07064b50,
  // The fixed parts of those records.
  LOCAL_BYTES = 30,
  ENTRY_BYTES = 46,
  END_BYTES = 22,
  END64_BYTES = 56,
  LOCATOR_BYTES = 20,
  LONGEST_COMMENT = 65535,
  ZIP64_FIELD = 1,
  UNICODE_PATH_FIELD = 0x7075,
  FLAG_ENCRYPTED = 1,
  FLAG_UTF8 = 1 << 11,
  STORED = 0,
  DEFLATED = 8,
};

typedef struct {
  uint64_t offset, size, entry_count;
  bool spans_disks;
} zip_directory;

bool rr_zip_detect(rr_bytes input) {
  // A local header, the end of an empty archive, or the mark of a split one.
  static const char starts[][5] = {"PK\3\4", "PK\5\6", "PK\7\10"};
  for (size_t i = 0; i < RR_COUNT_OF(starts); i++) {
    if (input.size >= 2 && memcmp(input.data, starts[i], RR_MIN(input.size, 4)) == 0) return true;
  }
  return false;
}

static bool holds(rr_bytes input, uint64_t offset, uint64_t size) {
  return offset <= input.size && size <= input.size - offset;
}

static bool holds_record(rr_bytes input, uint64_t offset, uint64_t size, uint32_t signature) {
  return holds(input, offset, size) && rr_load_u32(input.data + offset) == signature;
}

static bool damaged(const rr_zip *zip) {
  return rr_fail(zip->limits->error, RR_ERROR_ZIP_INVALID, "the ZIP archive's list of entries is damaged");
}

static zip_directory read_end(rr_bytes input, size_t offset) {
  const uint8_t *end = input.data + offset;
  if (offset >= LOCATOR_BYTES && rr_load_u32(end - LOCATOR_BYTES) == LOCATOR_SIGNATURE) {
    uint64_t offset64 = rr_load_u64(end - LOCATOR_BYTES + 8);
    if (holds_record(input, offset64, END64_BYTES, END64_SIGNATURE)) {
      end = input.data + offset64;
      return (zip_directory){rr_load_u64(end + 48), rr_load_u64(end + 40), rr_load_u64(end + 32),
                             rr_load_u64(end + 16) != 0};
    }
  }
  return (zip_directory){rr_load_u32(end + 16), rr_load_u32(end + 12), rr_load_u16(end + 10),
                         rr_load_u32(end + 4) != 0};
}

// The comment may hold the end record's signature too, so a record counts only if it points at a directory.
// Downloads and backups pad archives, so any amount may follow it.
RR_NODISCARD static bool find_directory(const rr_zip *zip, zip_directory *found) {
  rr_bytes input = zip->input;
  bool has_end = false, spans_disks = false;
  for (size_t after = END_BYTES; after <= input.size; after++) {
    size_t offset = input.size - after;
    if (rr_load_u32(input.data + offset) != END_SIGNATURE) continue;
    if (rr_load_u16(input.data + offset + 20) > after - END_BYTES) continue;
    *found = read_end(input, offset);
    // Further back, a record that points nowhere is likelier to be part of an entry.
    if (after <= END_BYTES + LONGEST_COMMENT) {
      has_end = true;
      spans_disks = found->spans_disks;
    }
    if (found->spans_disks) continue;
    if (found->size == 0 && offset <= END64_BYTES + LOCATOR_BYTES) return true;
    if (found->size >= ENTRY_BYTES && holds_record(input, found->offset, found->size, ENTRY_SIGNATURE)) return true;
  }
  if (spans_disks || (input.size > 2 && input.data[2] == 7)) {
    return rr_fail(zip->limits->error, RR_ERROR_ZIP_UNSUPPORTED,
                   "this is one part of a ZIP archive that is split over several files; join the parts first");
  }
  if (has_end) return damaged(zip);
  return rr_fail(zip->limits->error, RR_ERROR_TRUNCATED,
                 "the ZIP archive is cut short: it ends after %zu bytes, without its list of entries", input.size);
}

static size_t record_size(const uint8_t *record) {
  return (size_t)ENTRY_BYTES + rr_load_u16(record + 28) + rr_load_u16(record + 30) + rr_load_u16(record + 32);
}

// The content of one of a record's extra fields, which is empty if there is none.
static rr_bytes extra_field(const uint8_t *record, uint16_t id) {
  rr_bytes extra = {record + ENTRY_BYTES + rr_load_u16(record + 28), rr_load_u16(record + 30)};
  for (size_t at = 0, end = 0; at + 4 <= extra.size; at = end) {
    end = RR_MIN(extra.size, at + 4 + rr_load_u16(extra.data + at + 2));
    if (rr_load_u16(extra.data + at) == id) return (rr_bytes){extra.data + at + 4, end - at - 4};
  }
  return (rr_bytes){0};
}

// The ZIP64 field holds, in this order, just those numbers that are saturated in the record.
static void widen(rr_zip_entry *entry, rr_bytes field) {
  uint64_t *numbers[] = {&entry->size, &entry->stored_size, &entry->header_offset};
  for (size_t i = 0, at = 0; i < RR_COUNT_OF(numbers) && at + 8 <= field.size; i++) {
    if (*numbers[i] != UINT32_MAX) continue;
    *numbers[i] = rr_load_u64(field.data + at);
    at += 8;
  }
}

rr_text rr_without_leading_slashes(rr_text name) {
  while (name.size > 0 && (*name.data == '/' || *name.data == '\\')) name = (rr_text){name.data + 1, name.size - 1};
  return name;
}

static rr_text normalize(rr_text name, char *out) {
  for (size_t i = 0; i < name.size; i++) out[i] = (char)(name.data[i] == '\\' ? '/' : rr_lower(name.data[i]));
  return (rr_text){out, name.size};
}

// Makes the entry that is being added answer to the path, unless an earlier one does.
RR_NODISCARD static bool add_path(rr_zip *zip, rr_arena *arena, rr_map *map, rr_text path) {
  int32_t *slot = rr_map_slot_text(arena, map, path);
  RR_TRY(slot);
  if (*slot < 0) *slot = (int32_t)zip->entry_count;
  zip->longest_path = RR_MAX(zip->longest_path, path.size);
  return true;
}

// `room` takes RR_MOST_DECOMPOSED_GROWTH times the name.
static rr_text loosen(rr_text name, char *room) { return normalize(rr_decompose(name, room), room); }

RR_NODISCARD static bool add_paths(rr_zip *zip, rr_arena *arena, rr_zip_entry *entry,
                                   const rr_name_readings *readings) {
  rr_text name = rr_without_leading_slashes(entry->name = readings->names[0]);
  char *room = RR_TAKE(arena, char, name.size);
  RR_TRY(room && add_path(zip, arena, &zip->entry_by_path, entry->path = normalize(name, room)));
  if (readings->count == 1 && rr_is_ascii(name)) return true;
  for (uint32_t i = 0; i < readings->count; i++) {
    name = rr_without_leading_slashes(readings->names[i]);
    RR_TRY(room = rr_arena_take(arena, name.size, RR_MOST_DECOMPOSED_GROWTH));
    RR_TRY(add_path(zip, arena, &zip->entry_by_loose_path, loosen(name, room)));
  }
  return true;
}

RR_NODISCARD static bool read_name(const rr_zip *zip, rr_arena *arena, const uint8_t *record,
                                   rr_name_readings *readings) {
  rr_text name = {(const char *)record + ENTRY_BYTES, rr_load_u16(record + 28)};
  *readings = (rr_name_readings){1, {name}};
  // The field has a version, the CRC of the name that it translates, and the translation.
  rr_bytes field = extra_field(record, UNICODE_PATH_FIELD);
  if (field.size > 5 && field.data[0] == 1 &&
      rr_load_u32(field.data + 1) == rr_crc32(&zip->crc_table, 0, record + ENTRY_BYTES, name.size)) {
    *readings = (rr_name_readings){2, {{(const char *)field.data + 5, field.size - 5}, name}};
    return true;
  }
  return (rr_load_u16(record + 8) & FLAG_UTF8) || rr_is_ascii(name) || rr_read_name(arena, name, readings);
}

RR_NODISCARD static bool add_entry(rr_zip *zip, rr_arena *arena, const uint8_t *record) {
  rr_zip_entry *entry = &zip->entries[zip->entry_count];
  *entry = (rr_zip_entry){.is_encrypted = rr_load_u16(record + 8) & FLAG_ENCRYPTED,
                          .method = rr_load_u16(record + 10),
                          .crc = rr_load_u32(record + 16),
                          .stored_size = rr_load_u32(record + 20),
                          .size = rr_load_u32(record + 24),
                          .header_offset = rr_load_u32(record + 42)};
  widen(entry, extra_field(record, ZIP64_FIELD));
  rr_name_readings readings;
  RR_TRY(read_name(zip, arena, record, &readings) && add_paths(zip, arena, entry, &readings));
  zip->entry_count++;
  return true;
}

bool rr_zip_open(rr_zip *zip, rr_arena *arena, rr_limits *limits, rr_bytes input) {
  *zip = (rr_zip){.input = input, .limits = limits};
  rr_crc_table_init(&zip->crc_table);
  zip_directory directory = {0};
  RR_TRY(find_directory(zip, &directory));

  rr_bytes records = {input.data + (directory.size > 0 ? directory.offset : 0), (size_t)directory.size};
  uint32_t count = 0;
  for (size_t at = 0; holds_record(records, at, ENTRY_BYTES, ENTRY_SIGNATURE); count++) {
    at += record_size(records.data + at);
    if (at > records.size) return damaged(zip);
  }
  // Writers without ZIP64 let the count wrap or saturate.
  bool overflowed = count > UINT16_MAX && directory.entry_count <= UINT16_MAX;
  if (count != directory.entry_count && !overflowed) return damaged(zip);

  RR_TRY(zip->entries = RR_TAKE(arena, rr_zip_entry, count));
  for (const uint8_t *record = records.data; zip->entry_count < count; record += record_size(record)) {
    RR_TRY(add_entry(zip, arena, record));
  }
  return (zip->path_buffer = rr_arena_take(arena, zip->longest_path, RR_MOST_DECOMPOSED_GROWTH));
}

void rr_zip_close(rr_zip *zip) { rr_inflater_free(&zip->inflater); }

int32_t rr_zip_find(rr_zip *zip, rr_text path) {
  path = rr_without_leading_slashes(path);
  if (path.size == 0 || path.size > zip->longest_path) return -1;
  int32_t entry = rr_map_get_text(&zip->entry_by_path, normalize(path, zip->path_buffer));
  return entry >= 0 ? entry : rr_map_get_text(&zip->entry_by_loose_path, loosen(path, zip->path_buffer));
}

static bool refuse(const rr_zip *zip, const rr_zip_entry *entry, rr_error_code code, const char *reason) {
  return rr_fail(zip->limits->error, code, "the ZIP entry \"%.*s\" %s", RR_SHOW(entry->name), reason);
}

static const char *method_name(uint16_t method) {
  switch (method) {
    case 9: return "Deflate64, which Windows uses for large files";
    case 12: return "bzip2";
    case 14: return "LZMA";
    case 93: return "Zstandard";
    case 95: return "XZ";
    case 98: return "PPMd";
    default: return "unknown";
  }
}

bool rr_zip_check(const rr_zip *zip, int32_t index) {
  const rr_zip_entry *entry = &zip->entries[index];
  if (entry->is_encrypted) {
    return refuse(zip, entry, RR_ERROR_ZIP_ENCRYPTED, "is encrypted; unzip it with its password first");
  }
  if (entry->method != STORED && entry->method != DEFLATED) {
    return rr_fail(zip->limits->error, RR_ERROR_ZIP_UNSUPPORTED,
                   "the ZIP entry \"%.*s\" uses compression method %d (%s); only stored and deflated entries can be "
                   "read, so unzip it and zip it again with Deflate",
                   RR_SHOW(entry->name), entry->method, method_name(entry->method));
  }
  bool is_possible = entry->stored_size <= zip->input.size &&
                     (entry->method == STORED ? entry->size == entry->stored_size
                                              : entry->size <= entry->stored_size * RR_MOST_INFLATION);
  return is_possible || refuse(zip, entry, RR_ERROR_ZIP_INVALID, "claims a size that it cannot have");
}

bool rr_zip_begin(rr_zip *zip, int32_t index, rr_arena *arena, rr_zip_reading *reading) {
  RR_TRY(rr_zip_check(zip, index));
  const rr_zip_entry *entry = &zip->entries[index];
  uint64_t offset = entry->header_offset;
  if (!holds_record(zip->input, offset, LOCAL_BYTES, LOCAL_SIGNATURE)) {
    return refuse(zip, entry, RR_ERROR_ZIP_INVALID, "is not where the archive says");
  }
  const uint8_t *header = zip->input.data + offset;
  offset += LOCAL_BYTES + rr_load_u16(header + 26) + rr_load_u16(header + 28);
  if (!holds(zip->input, offset, entry->stored_size)) {
    return refuse(zip, entry, RR_ERROR_ZIP_INVALID, "runs past the end of the archive");
  }
  // Many entries can point at the same stored bytes, so those count too where they are the more.
  RR_TRY(rr_limits_spend(zip->limits, RR_LIMIT_INFLATED_BYTES,
                         entry->stored_size > 2 * entry->size + 1024 ? entry->stored_size : entry->size));
  rr_bytes stored = {zip->input.data + offset, (size_t)entry->stored_size};
  const uint8_t *data = entry->method == STORED ? stored.data : RR_TAKE(arena, uint8_t, entry->size);
  *reading = (rr_zip_reading){.entry = entry, .stored = stored, .bytes = {data, (size_t)entry->size}};
  return data;
}

bool rr_zip_continue(rr_zip *zip, rr_zip_reading *reading, size_t most) {
  const rr_zip_entry *entry = reading->entry;
  uint8_t *out = (uint8_t *)reading->bytes.data;
  size_t size = reading->bytes.size, start = reading->done;
  rr_error *error = zip->limits->error;
  bool is_sound = true;
  if (entry->method == STORED || reading->stored.size == 0) {
    reading->done += RR_MIN(most, size - start);
  } else if (start == 0 && size <= most) {
    is_sound = rr_inflate_raw(&zip->inflater, reading->stored, out, size, error);
    reading->done = size;
  } else {
    is_sound = rr_inflate_piece(&zip->inflater, reading->stored, out, size, &reading->done, most, error);
  }
  if (!is_sound) return refuse(zip, entry, RR_ERROR_ZIP_INVALID, "is damaged: it does not inflate to its stated size");
  reading->crc = rr_crc32(&zip->crc_table, reading->crc, out + start, reading->done - start);
  if (reading->done < size || reading->crc == entry->crc) return true;
  return refuse(zip, entry, RR_ERROR_ZIP_CHECKSUM_MISMATCH, "is damaged: its CRC-32 is wrong");
}

bool rr_zip_read(rr_zip *zip, int32_t entry, rr_arena *arena, rr_bytes *out) {
  rr_zip_reading reading;
  RR_TRY(rr_zip_begin(zip, entry, arena, &reading) && rr_zip_continue(zip, &reading, SIZE_MAX));
  *out = reading.bytes;
  return true;
}
