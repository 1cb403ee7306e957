#include "scene/media_type.h"

static const struct {
  const char *type, *extension, *magic;
  uint8_t magic_offset;
} types[] = {
    {"image/png", ".png", "\x89PNG", 0},
    {"image/jpeg", ".jpg", "\xff\xd8\xff", 0},
    {"image/jpeg", ".jpeg", NULL, 0},
    {"image/gif", ".gif", "GIF8", 0},
    {"image/webp", ".webp", "WEBP", 8},
    {"image/avif", ".avif", "ftypavif", 4},
    {"image/bmp", ".bmp", "BM", 0},
    {"image/tiff", ".tif", "II*", 0},
    {"image/tiff", ".tiff", NULL, 0},
    {"image/vnd-ms.dds", ".dds", "DDS ", 0},
    {"image/vnd.adobe.photoshop", ".psd", "8BPS", 0},
    {"image/x-exr", ".exr", "v/1\x01", 0},
    {"image/ktx2", ".ktx2", "\xabKTX 2", 0},
    {"image/vnd.radiance", ".hdr", "#?RAD", 0},
    {"image/x-tga", ".tga", NULL, 0},
};

const char *rr_media_type(rr_bytes bytes, rr_text path) {
  for (size_t i = 0; i < RR_COUNT_OF(types); i++) {
    size_t skip = types[i].magic_offset;
    if (!types[i].magic || bytes.size <= skip) continue;
    if (rr_text_starts((rr_text){(const char *)bytes.data + skip, bytes.size - skip}, types[i].magic))
      return types[i].type;
  }
  for (size_t i = 0; i < RR_COUNT_OF(types); i++) {
    size_t size = strlen(types[i].extension);
    if (path.size < size) continue;
    if (rr_text_is_any_case((rr_text){path.data + path.size - size, size}, types[i].extension)) return types[i].type;
  }
  return NULL;
}
