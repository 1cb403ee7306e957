// The exports that run in a growing memory, to import a file.
#define _DEFAULT_SOURCE  // NOLINT: for sbrk
#include <stdlib.h>
#include <unistd.h>

#include "import/import.h"
#include "scene/compile.h"
#include "wasm/export.h"

#ifdef __wasm32__
_Static_assert(sizeof(rr_entry) == 16 && offsetof(rr_entry, key) == 4 && offsetof(rr_entry, value) == 8 &&
                   offsetof(rr_entry, value.items.count) == 12,
               "js/core/load/decode.ts reads entries as 4 words");
_Static_assert(sizeof(rr_piece) == 12 && offsetof(rr_piece, size) == 4 && offsetof(rr_piece, offset) == 8,
               "js/core/load/import.ts reads pieces as 3 words");
#endif

RR_EXPORT(void, importSeed)(uint32_t seed) { rr_hash_seed = seed; }

RR_EXPORT(void, importClose)(rr_import *import) {
  rr_import_free(import);
  free(import);
}

RR_EXPORT(rr_import *, importOpen)
(bool source_space, bool motion_only, bool include_hidden_layers, bool spans_keys, double meters_per_unit,
 bool resolves_resources, bool resolves_strings) {
  rr_import *import = malloc(sizeof *import);
  if (!import) return NULL;
  if (!rr_import_init(import)) {
    rr_wasm_importClose(import);
    return NULL;
  }
  import->builder.options = (rr_options){source_space, motion_only, include_hidden_layers, spans_keys, meters_per_unit};
  import->builder.host.resolves_resources = resolves_resources;
  import->builder.host.resolves_strings = resolves_strings;
  return import;
}

// NULL past the last limit.
RR_EXPORT(const char *, limitName)(uint32_t limit) { return limit < RR_LIMIT_COUNT ? rr_limit_name(limit) : NULL; }

RR_EXPORT(void, importLowerLimit)(rr_import *import, uint32_t limit, double most) {
  if (most < (double)import->builder.limits.most[limit]) import->builder.limits.most[limit] = (uint64_t)most;
}

RR_EXPORT(uint8_t *, importReserve)(rr_import *import, double size) {
  return rr_import_reserve(import, (uint64_t)size);
}

// In place of a file, the import reads the description whose root is at that address.
RR_EXPORT(void, importDescribe)(rr_import *import, const uint8_t *root) {
  import->reader = &rr_description_reader;
  import->input = (rr_bytes){root, 0};
}

// Gives up that many addresses for good, and never touches them. See the limit memoryBytes in js/core/load/importer.ts.
RR_EXPORT(bool, importSetAside)(double size) {
  // The allocator wants the break aligned.
  return size < INT32_MAX - 16 && (intptr_t)sbrk(((intptr_t)size + 15) & ~(intptr_t)15) != -1;
}

RR_EXPORT(bool, importCheckLimit)(const rr_import *import, uint32_t limit, double amount) {
  return rr_limits_check(&import->builder.limits, limit, (uint64_t)amount);
}

// Room for an answer, which lasts as long as the import.
RR_EXPORT(uint8_t *, importAllocate)(rr_import *import, double size) {
  if (!rr_limits_check(&import->builder.limits, RR_LIMIT_INPUT_BYTES, (uint64_t)size)) return NULL;
  return RR_TAKE(&import->builder.arena, uint8_t, (uint64_t)size);
}

RR_EXPORT(bool, importStep)(rr_import *import) { return rr_import_step(import); }
RR_EXPORT(bool, importListEntries)(rr_import *import) { return rr_import_list_entries(import); }

RR_EXPORT(bool, importReadEntry)(rr_import *import, const char *path, size_t size) {
  return rr_import_read_entry(import, (rr_text){path, size});
}

RR_EXPORT(const rr_entry *, importOutput)(rr_import *import) { return rr_import_output(import)->entries.items; }
RR_EXPORT(uint32_t, importOutputCount)(rr_import *import) { return rr_import_output(import)->entries.count; }
RR_EXPORT(const char *, importErrorCode)(const rr_import *import) { return rr_error_name(import->error.code); }
RR_EXPORT(const char *, importErrorMessage)(const rr_import *import) { return import->error.message; }

RR_EXPORT(void, importAnswerResource)(rr_import *import, uint32_t ticket, const uint8_t *bytes, size_t size) {
  import->builder.host.resources.items[ticket].answer = (rr_bytes){bytes, size};
}

RR_EXPORT(bool, importAnswerStrings)(rr_import *import, uint32_t ticket, uint32_t count) {
  rr_string_request *request = &import->builder.host.string_requests.items[ticket];
  request->answered = true;
  request->string_count = count;
  request->strings = RR_NEW(&import->builder.arena, rr_text, count);
  return request->strings != NULL;
}

RR_EXPORT(void, importAnswerString)(rr_import *import, uint32_t ticket, uint32_t index, const char *text, size_t size) {
  import->builder.host.string_requests.items[ticket].strings[index] = (rr_text){text, size};
}
