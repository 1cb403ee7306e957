#include "import/import.h"

#include "import/foreign.h"
#include "scene/compile.h"

bool rr_import_init(rr_import *import) {
  memset(import, 0, sizeof *import);
  return rr_builder_init(&import->builder, &import->error);
}

void rr_import_free(rr_import *import) {
  if (import->reader_state && import->reader->close) import->reader->close(import->reader_state);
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
  if (!import->reader) import->reader = rr_find_reader(import->input);
  if (!import->reader) return rr_refuse_foreign(import->input, &import->error);
  import->reader_state = import->reader->open(&import->builder, import->input);
  return import->reader_state != NULL;
}

RR_NODISCARD static bool finish(rr_builder *builder) {
  for (uint32_t i = 0; builder->options.spans_keys && i < builder->clips.count; i++)
    builder->clips.items[i].declared = false;
  return rr_builder_finish(builder);
}

static void write_questions(rr_import *import) {
  const rr_host *host = &import->builder.host;
  rr_output *out = rr_import_output(import);
  for (; import->resources_asked < host->resources.count; import->resources_asked++) {
    // An archive may have answered already.
    if (host->resources.items[import->resources_asked].answer.data) continue;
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
  if (import->progress.done) return finish(builder);
  if (!import->reader_state) RR_TRY(open_reader(import));
  RR_TRY(import->reader->step(import->reader_state, &import->progress));
  write_questions(import);
  rr_out_number(rr_import_output(import), "progress", import->progress.fraction);
  return import->error.code == RR_ERROR_NONE;
}
