// listEntries() and readEntry().
#include "archive/zip.h"
#include "import/foreign.h"
#include "import/import.h"

#ifdef RR_FBX_ONLY

RR_NODISCARD static bool with_archive(rr_import *import, const rr_text *path) {
  (void)path;
  return rr_fail(&import->error, RR_ERROR_UNKNOWN_FORMAT, "an archive " RR_NEEDS_FULL_MODULE);
}

#else

// With no path, lists the entries.
RR_NODISCARD static bool read_archive(rr_import *import, rr_zip *zip, const rr_text *path) {
  rr_builder *builder = &import->builder;
  rr_output *out = rr_import_output(import);
  if (!rr_zip_detect(import->input)) {
    return rr_fail(&import->error, RR_ERROR_UNKNOWN_FORMAT, "the file is not a ZIP archive, so it has no entries");
  }
  RR_TRY(rr_zip_open(zip, &builder->arena, &builder->limits, import->input));
  for (uint32_t i = 0; !path && i < zip->entry_count; i++) rr_out_text(out, "name", zip->entries[i].name);
  int32_t entry = path ? rr_zip_find(zip, *path) : -1;
  if (entry >= 0) {
    rr_bytes bytes;
    RR_TRY(rr_zip_read(zip, entry, &builder->arena, &bytes));
    rr_out_array(out, "entry", RR_OUT_U8, bytes.data, bytes.size);
  }
  return import->error.code == RR_ERROR_NONE;
}

RR_NODISCARD static bool with_archive(rr_import *import, const rr_text *path) {
  rr_zip zip = {0};
  bool succeeded = read_archive(import, &zip, path);
  rr_zip_close(&zip);
  return succeeded;
}

#endif

bool rr_import_list_entries(rr_import *import) { return with_archive(import, NULL); }
bool rr_import_read_entry(rr_import *import, rr_text path) { return with_archive(import, &path); }
