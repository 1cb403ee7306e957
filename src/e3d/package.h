// A model document and the files that go with it. They are entries of its archive or, failing that, the host's answers.
#ifndef RR_E3D_PACKAGE_H
#define RR_E3D_PACKAGE_H

#include "archive/zip.h"
#include "scene/builder.h"

typedef struct {
  rr_builder *builder;
  rr_zip *zip;     // NULL when the document came alone.
  rr_text folder;  // The document's, within the archive: empty, or with a slash at its end.
  rr_text document_name;
  rr_bytes document;
  rr_arena document_arena;  // A reader frees it as soon as it can.
  rr_bytes *kept;           // By entry.
} rr_package;

// Zeroed, it is a file that nobody has.
typedef struct {
  rr_text path;  // Borrowed.
  bool is_entry;
  int32_t entry;
} rr_member;

// Sets the description that both formats share: left-handed, Y up, in metres, with lights shining along +Z.
void rr_package_describe(rr_package *package, const char *format, rr_text exporter, rr_text version);
RR_NODISCARD rr_material *rr_package_add_material(rr_package *package, rr_shading shading);
// A node whose angles act as both formats say: Z, then X, then Y.
RR_NODISCARD rr_node *rr_package_add_node(rr_package *package);

// Looks in the archive alone.
RR_NODISCARD bool rr_package_find(rr_package *package, rr_text path, rr_member *member);
// Asks the host for what the archive lacks, so the member can be used from the next step on.
RR_NODISCARD bool rr_package_want(rr_package *package, rr_text path, rr_member *member);

// -1 when the file is missing. A size that is impossible or past the limit is an error.
RR_NODISCARD bool rr_package_size(rr_package *package, const rr_member *member, int64_t *size);
// The bytes are absent when the file is missing. These last until the step ends, and spend RR_LIMIT_INFLATED_BYTES each
// time.
RR_NODISCARD bool rr_package_read(rr_package *package, const rr_member *member, rr_bytes *bytes);
// These last until the import ends, and are the same bytes each time.
RR_NODISCARD bool rr_package_keep(rr_package *package, const rr_member *member, rr_bytes *bytes);

// Gives the builder the archive's thumbnail, or one that the host has supplied.
RR_NODISCARD bool rr_package_keep_thumbnail(rr_package *package);
#define RR_THUMBNAIL_PATH RR_TEXT("Thumbnail.png")

// Calls `read` for the items from `*next` on, until it has done all or a step's worth.
RR_NODISCARD bool rr_package_read_some(rr_package *package, uint32_t *next, uint32_t count,
                                       bool (*read)(void *context, uint32_t item), void *context);

#endif
