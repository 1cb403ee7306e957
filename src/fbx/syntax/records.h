// The tree of records that both encodings hold. A record's values stay in the binary encoding, little-endian, until
// they are asked for; the ASCII parser writes that encoding too.
#ifndef RR_FBX_RECORDS_H
#define RR_FBX_RECORDS_H

#include "archive/inflate.h"
#include "base/arena.h"
#include "base/limits.h"
#include "base/map.h"
#include "fbx/syntax/keywords.h"

typedef struct rr_fbx_record rr_fbx_record;
struct rr_fbx_record {
  const rr_fbx_record *next, *child;
  const char *spelling;  // The name within the input, which also tells the record's place.
  const uint8_t *values;
  uint32_t value_count, value_bytes;
  uint8_t name, spelling_size;
};

// A record whose children are being parsed.
typedef struct {
  rr_fbx_record *record;
  const rr_fbx_record **last_next;
  size_t end_offset;
} rr_fbx_level;

// A record's numbers in any of their forms, counted but not yet decoded.
typedef struct {
  const rr_fbx_record *record;
  uint32_t count;
  char type;  // 0 for a list of scalars.
  bool is_deflated;
  rr_text stored;
} rr_fbx_array;

// What arrays were turned into, by their stored bytes, so that equal ones are worked on once.
typedef struct {
  rr_fbx_array array;
  const void *result;
} rr_fbx_cached_array;

typedef struct {
  RR_LIST(rr_fbx_cached_array) list;
  rr_map by_bytes;
  uint32_t latest;
} rr_fbx_array_cache;

typedef struct {
  rr_error *error;
  rr_limits *limits;
  rr_arena *arena;
  rr_text input;
  rr_text given;  // The same, unless `input` is a copy in the other byte order.
  uint32_t version;
  bool is_ascii, is_big_endian, is_blender_ascii;
  rr_fbx_record root;
  rr_fbx_dictionary dictionary;

  // Parsing is over once no level is open.
  size_t offset;
  RR_LIST(rr_fbx_level) levels;
  RR_LIST(uint8_t) ascii_values;
  rr_fbx_record *spare_records;
  uint32_t spare_count;

  rr_inflater inflater;
  rr_arena buffer_arena;
  uint8_t *buffer;
  uint64_t buffer_size;
  rr_fbx_array_cache inflated;
  size_t kept_bytes;

  rr_fbx_array miscounted;  // The first ASCII array that holds another number of values than it declares.

  uint64_t work;  // Roughly the bytes handled in this step.
  uint64_t visited;
} rr_fbx_tree;

enum { RR_FBX_OLDEST_VERSION = 6100, RR_FBX_NEWEST_VERSION = 7700 };
// Two megabytes take a few milliseconds, so an abort is heard soon and a step's meshes are still in the cache. Work
// that does not follow from a size is counted, in each file's _WORK constants, as the bytes that take about as long.
enum { RR_FBX_STEP_WORK = 2 << 20 };

static inline bool rr_fbx_step_is_full(const rr_fbx_tree *tree) { return tree->work >= RR_FBX_STEP_WORK; }

// `begin` reads the header. `parse` goes on until the step is full or the file is over.
bool rr_fbx_is_binary(rr_text input);
RR_NODISCARD bool rr_fbx_begin_binary(rr_fbx_tree *tree);
RR_NODISCARD bool rr_fbx_parse_binary(rr_fbx_tree *tree);
bool rr_fbx_is_ascii(rr_text input);
RR_NODISCARD bool rr_fbx_begin_ascii(rr_fbx_tree *tree);
RR_NODISCARD bool rr_fbx_parse_ascii(rr_fbx_tree *tree);

// After an error in a binary file, puts the real cause in its place if the file has been handled as text.
void rr_fbx_blame_text_conversion(const rr_fbx_tree *tree);

// Both refuse ASCII numbers that were written with decimal commas, which read as twice as many.
RR_NODISCARD bool rr_fbx_check_value_count(const rr_fbx_tree *tree, const rr_fbx_record *record);
RR_NODISCARD bool rr_fbx_check_array_count(rr_fbx_tree *tree, const rr_fbx_array *array, uint32_t declared);

// For the parsers: the next child of the innermost open record, and a new innermost one.
RR_NODISCARD rr_fbx_record *rr_fbx_add_record(rr_fbx_tree *tree, rr_text name);
RR_NODISCARD bool rr_fbx_open_level(rr_fbx_tree *tree, rr_fbx_record *record, size_t end_offset);
RR_NODISCARD bool rr_fbx_check_version(rr_fbx_tree *tree);
// A file cut between two top-level blocks can be well formed. This names the block that should have followed, if any.
const char *rr_fbx_missing_block(const rr_fbx_tree *tree);

// The line of `at` in an ASCII file, and its offset in a binary one.
size_t rr_fbx_place_of(const rr_fbx_tree *tree, const char *at);
// Records an error with the line or byte offset of `at`, which lies in the input.
__attribute__((cold, format(printf, 4, 5))) void rr_fbx_error_at(const rr_fbx_tree *tree, rr_error_code code,
                                                                 const char *at, const char *format, ...);
#define rr_fbx_fail_at(...) (rr_fbx_error_at(__VA_ARGS__), false)
#define rr_fbx_invalid(tree, record, ...) rr_fbx_fail_at(tree, RR_ERROR_FBX_INVALID, (record)->spelling, __VA_ARGS__)
#define RR_FBX_SHOW_NAME(record) (int)(record)->spelling_size, (record)->spelling

// Counts what is read through connections, which can lead to one object any number of times, and fails when that is out
// of all proportion to the file's size.
RR_NODISCARD bool rr_fbx_visit(rr_fbx_tree *tree, uint64_t amount);

// Every function that reads a record takes NULL for an absent one.
#define RR_FBX_EACH_CHILD(item, parent) \
  for (const rr_fbx_record *(item) = (parent) ? (parent)->child : NULL; (item); (item) = (item)->next)
const rr_fbx_record *rr_fbx_child(const rr_fbx_record *parent, rr_fbx_keyword name);

typedef enum { RR_FBX_IS_NUMBER, RR_FBX_IS_TEXT, RR_FBX_IS_ARRAY } rr_fbx_value_kind;

// An ASCII array has this type byte, then the offset and size of its text, and the count that it declares.
enum { RR_FBX_TEXT_ARRAY = 't' };

typedef struct {
  rr_fbx_value_kind kind;
  char type;
  double number;
  int64_t integer;
  rr_text text;  // Also an array's stored bytes.
  uint32_t count, encoding;
} rr_fbx_value;

typedef struct {
  const rr_fbx_tree *tree;
  const rr_fbx_record *record;
  const uint8_t *at, *end;
  uint32_t left;
} rr_fbx_cursor;

static inline rr_fbx_cursor rr_fbx_values(const rr_fbx_tree *tree, const rr_fbx_record *record) {
  if (!record || record->value_bytes == 0) return (rr_fbx_cursor){tree, record, NULL, NULL, 0};
  return (rr_fbx_cursor){tree, record, record->values, record->values + record->value_bytes, record->value_count};
}

// False after the last value. A malformed one also records an error, which fails the import when the step ends.
bool rr_fbx_next(rr_fbx_cursor *cursor, rr_fbx_value *value);
// Its data is NULL when the next value is not a string.
rr_text rr_fbx_next_text(rr_fbx_cursor *cursor);
bool rr_fbx_next_number(rr_fbx_cursor *cursor, rr_fbx_value *value);

// A record's first value.
rr_text rr_fbx_text(const rr_fbx_tree *tree, const rr_fbx_record *record);
double rr_fbx_number(const rr_fbx_tree *tree, const rr_fbx_record *record, double fallback);
int64_t rr_fbx_integer(const rr_fbx_tree *tree, const rr_fbx_record *record, int64_t fallback);

// For text that leaves the reader. Old exporters write the system's code page, so what is not UTF-8 is read as
// Windows-1252. Running out of memory is recorded, and fails the import when the step ends.
rr_text rr_fbx_to_utf8(const rr_fbx_tree *tree, rr_text text);

// Truncates and saturates; NaN gives 0.
int64_t rr_fbx_to_integer(double number);
// The size of a number of that type, in either case, or 0.
uint32_t rr_fbx_number_size(char type);
void rr_fbx_swap_bytes(uint8_t *numbers, size_t count, size_t size);

// For the text of ASCII arrays. Both give the position after what they read; the second gives NULL for no number.
const char *rr_fbx_skip_blanks(const char *at, const char *end);
const char *rr_fbx_parse_number(const char *at, const char *end, bool wants_integer, rr_fbx_value *value);

RR_NODISCARD bool rr_fbx_array_of(rr_fbx_tree *tree, const rr_fbx_record *record, rr_fbx_array *array);
// A new array of `type`: 'i' int32_t, 'l' int64_t, 'f' float or 'd' double. NULL on failure.
RR_NODISCARD void *rr_fbx_decode(rr_fbx_tree *tree, rr_arena *arena, const rr_fbx_array *array, char type);
// Both of the above.
RR_NODISCARD void *rr_fbx_read_array(rr_fbx_tree *tree, rr_arena *arena, const rr_fbx_record *record, char type,
                                     uint32_t *count);

// NULL unless an array with the same stored bytes has been remembered.
const void *rr_fbx_cache_get(rr_fbx_array_cache *cache, const rr_fbx_array *array);
RR_NODISCARD bool rr_fbx_cache_put(rr_arena *arena, rr_fbx_array_cache *cache, const rr_fbx_array *array,
                                   const void *result);

#endif
