#include "import/import.h"

#include "archive/zip.h"
#include "import/foreign.h"
#include "scene/compile.h"

bool rr_import_init(rr_import *import) {
  memset(import, 0, sizeof *import);
  return rr_builder_init(&import->builder, &import->error);
}

void rr_import_free(rr_import *import) {
  if (import->fbx) rr_fbx_close(import->fbx);
  rr_project_close(import->project);
  rr_builder_free(&import->builder);
}

uint8_t *rr_import_reserve(rr_import *import, uint64_t size) {
  if (!rr_limits_check(&import->builder.limits, RR_LIMIT_INPUT_BYTES, size)) return NULL;
  uint8_t *bytes = RR_TAKE(&import->builder.arena, uint8_t, size);
  if (bytes) import->input = (rr_bytes){bytes, (size_t)size};
  return bytes;
}

rr_output *rr_import_output(rr_import *import) { return &import->builder.state->output; }

RR_NODISCARD static bool open_reader(rr_import *import) {
  if (rr_fbx_detect(import->input)) return (import->fbx = rr_fbx_open(&import->builder, import->input)) != NULL;
  if (rr_project_detect(import->input))
    return (import->project = rr_project_open(&import->builder, import->input)) != NULL;
  return rr_refuse_foreign(import->input, &import->error);
}

static void write_questions(rr_import *import) {
  const rr_host *host = &import->builder.host;
  rr_output *out = rr_import_output(import);
  for (; import->resources_asked < host->resources.count; import->resources_asked++) {
    rr_out_object(out, "resource");
    rr_out_number(out, "ticket", import->resources_asked);
    rr_out_text(out, "path", host->resources.items[import->resources_asked].path);
    rr_out_end(out);
  }
  for (; import->strings_asked < host->string_requests.count; import->strings_asked++) {
    const rr_string_request *request = &host->string_requests.items[import->strings_asked];
    rr_out_object(out, "strings");
    rr_out_number(out, "ticket", import->strings_asked);
    rr_out_number(out, "nodeId", request->node_id);
    rr_out_symbol(out, "property", request->is_owner ? "clientOwner" : "userData");
    rr_out_array(out, "times", RR_OUT_F64, request->times, request->key_count);
    rr_out_text(out, "encoded", request->encoded);
    rr_out_text(out, "xml", request->xml);
    rr_out_end(out);
  }
}

bool rr_import_step(rr_import *import) {
  rr_builder *builder = &import->builder;
  rr_import_output(import)->entries.count = 0;
  rr_arena_reset(&builder->step);
  if (import->progress.done) return rr_builder_finish(builder);
  if (!import->fbx && !import->project) RR_TRY(open_reader(import));
  RR_TRY(import->fbx ? rr_fbx_step(import->fbx, &import->progress)
                     : rr_project_step(import->project, &import->progress));
  write_questions(import);
  rr_out_number(rr_import_output(import), "progress", import->progress.fraction);
  return import->error.code == RR_ERROR_NONE;
}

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

bool rr_import_list_entries(rr_import *import) { return with_archive(import, NULL); }
bool rr_import_read_entry(rr_import *import, rr_text path) { return with_archive(import, &path); }
