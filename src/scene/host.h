// Questions that a reader asks of the host. It asks any number in one step and reads the answers in a later one, so
// that the host can wait for them all at once.
#ifndef RR_SCENE_HOST_H
#define RR_SCENE_HOST_H

#include "base/map.h"

typedef struct {
  rr_text path;
  rr_bytes answer;
} rr_resource;

typedef struct {
  int32_t node_id;
  bool is_owner;  // Else it is user data.
  uint32_t key_count;
  const double *times;
  rr_text encoded, xml;
  // The answer. One that is not a list of strings has a count that is not key_count.
  bool answered;
  uint32_t string_count;
  rr_text *strings;
} rr_string_request;

typedef struct {
  rr_arena *arena;
  bool resolves_resources, resolves_strings;
  RR_LIST(rr_resource) resources;
  // The reader pushes requests itself when `resolves_strings` is set. What they point at lasts until the step ends.
  RR_LIST(rr_string_request) string_requests;
  rr_map resource_by_path;
} rr_host;

// Many items can name one path, and each looks it up. So a path that is longer than any file system's names no file.
static inline bool rr_is_path(rr_text text) { return text.size > 0 && text.size <= 4096; }

// Asks once for each path, however often it is wanted, and not at all when the host has no resolver.
RR_NODISCARD bool rr_host_want(rr_host *host, rr_text path);
// The answer to an earlier step's question, which lasts until the import ends. Its data is NULL when there is none.
rr_bytes rr_host_resource(const rr_host *host, rr_text path);

#endif
