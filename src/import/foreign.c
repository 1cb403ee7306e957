#include "import/foreign.h"

#include "archive/encoding.h"
#include "scene/media_type.h"

#define GLTF "a glTF model: open it with loadGltf() from \"rigreel/gltf\""
#define EMULATE3D "an Emulate3D document, which " RR_NEEDS_FULL_MODULE
#define UTF16 "UTF-16 text: save an ASCII FBX file as UTF-8"
#define WEB_PAGE "an HTML page: the server probably answered with an error or a login page, so check the address"
#define OBJ "a Wavefront OBJ model, which rigreel does not read"

// The first row whose text is found, in any case, names the file.
static const struct {
  const char *text;
  enum { AT_START, AT_LINE_START, ANYWHERE } where;
  const char *description;
} signs[] = {
#ifdef RR_FBX_ONLY
    {"PK", AT_START, "a ZIP archive, such as a RAW3D recording or a Demo3D project, which " RR_NEEDS_FULL_MODULE},
    {"<Scene", ANYWHERE, EMULATE3D},
    {"<Model", ANYWHERE, EMULATE3D},
    {":Model", ANYWHERE, EMULATE3D},
    {"Demo3DProject", ANYWHERE, EMULATE3D},
    {"HIERARCHY", AT_START, "a BVH motion file, which " RR_NEEDS_FULL_MODULE},
#endif
    {"version https://git-lfs", AT_START, "a Git LFS pointer, not the file itself: run \"git lfs pull\""},
    {"glTF", AT_START, GLTF},
    {"BLENDER", AT_START, "a Blender project: export it as FBX"},
    {"\x1f\x8b", AT_START, "compressed with gzip, twice or in an unknown way: unpack it first"},
    {"7z\xbc\xaf", AT_START, "a 7-Zip archive: unpack it first"},
    {"Rar!", AT_START, "a RAR archive: unpack it first"},
    {"%PDF", AT_START, "a PDF document"},
    {"\xff\xfe", AT_START, UTF16},
    {"\xfe\xff", AT_START, UTF16},
    {"<!doctype html", ANYWHERE, WEB_PAGE},
    {"<html", ANYWHERE, WEB_PAGE},
    {"<COLLADA", ANYWHERE, "a COLLADA model, which rigreel does not read"},
    {"<Error>", ANYWHERE, "a server's error message, so check the address"},
    {"\"asset\"", ANYWHERE, GLTF},
    {"\"accessors\"", ANYWHERE, GLTF},
    {"mtllib ", AT_LINE_START, OBJ},
    {"v ", AT_LINE_START, OBJ},
    {"{", AT_START, "JSON text"},
    {"<", AT_START, "an XML or HTML document of another kind"},
};

static bool is_space(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

static const char *describe(rr_text head) {
  for (size_t i = 0; i < RR_COUNT_OF(signs); i++) {
    size_t size = strlen(signs[i].text);
    for (size_t at = 0; at + size <= head.size && (at == 0 || signs[i].where != AT_START); at++) {
      if (signs[i].where == AT_LINE_START && at > 0 && head.data[at - 1] != '\n') continue;
      if (rr_text_is_any_case((rr_text){head.data + at, size}, signs[i].text)) return signs[i].description;
    }
  }
  return NULL;
}

// With no byte-order mark, it shows as a few plain characters of two bytes each.
static bool is_utf16(rr_bytes input) {
  rr_units units = rr_units_of(input);
  for (size_t i = 0; i < 8; i++) RR_TRY(units.is_wide && rr_unit_at(&units, i) >= '\t' && rr_unit_at(&units, i) < 0x7f);
  return true;
}

bool rr_refuse_foreign(rr_bytes input, rr_error *error) {
  rr_text head = {(const char *)input.data, input.size};
  if (rr_text_starts(head, "\xef\xbb\xbf")) head = (rr_text){head.data + 3, head.size - 3};
  while (head.size > 0 && is_space(*head.data)) head = (rr_text){head.data + 1, head.size - 1};
  if (head.size == 0) return rr_fail(error, RR_ERROR_EMPTY_FILE, "the file is empty");
  head.size = RR_MIN(head.size, 4096);
  const char *image = rr_media_type(input, (rr_text){0}), *description = is_utf16(input) ? UTF16 : describe(head);
  if (image) return rr_fail(error, RR_ERROR_UNKNOWN_FORMAT, "the file is an image (%s), not a 3D scene", image);
  if (description) return rr_fail(error, RR_ERROR_UNKNOWN_FORMAT, "the file is %s", description);
#ifdef RR_FBX_ONLY
  return rr_fail(error, RR_ERROR_UNKNOWN_FORMAT, "the file is not FBX, and any other format " RR_NEEDS_FULL_MODULE);
#else
  return rr_fail(error, RR_ERROR_UNKNOWN_FORMAT, "the file is not FBX, RAW3D, Demo3D or BVH");
#endif
}
