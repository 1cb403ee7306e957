#include "scene/host.h"

bool rr_host_want(rr_host *host, rr_text path) {
  if (!host->resolves_resources || !rr_is_path(path) || rr_map_get_text(&host->resource_by_path, path) >= 0)
    return true;
  rr_resource *resource = RR_PUSH(host->arena, &host->resources);
  RR_TRY(resource && rr_arena_copy_text(host->arena, path, &resource->path));
  int32_t *slot = rr_map_slot_text(host->arena, &host->resource_by_path, resource->path);
  RR_TRY(slot);
  *slot = (int32_t)host->resources.count - 1;
  return true;
}

rr_bytes rr_host_resource(const rr_host *host, rr_text path) {
  int32_t index = rr_is_path(path) ? rr_map_get_text(&host->resource_by_path, path) : -1;
  return index < 0 ? (rr_bytes){0} : host->resources.items[index].answer;
}
