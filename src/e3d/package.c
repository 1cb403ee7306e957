#include "e3d/package.h"

// A step makes little enough to stay in the processor's cache until the host has copied it.
enum { STEP_BYTES = 2 << 20, STEP_ITEMS = 2048, VERTEX_BYTES = 32 };

static const rr_surface surface = {.alpha_mode = RR_ALPHA_BLEND, .single_sided = true};

void rr_package_describe(rr_package *package, const char *format, rr_text exporter, rr_text version) {
  rr_builder_describe(package->builder, &(rr_file){.format = format,
                                                   .exporter = exporter,
                                                   .version = version,
                                                   .meters_per_unit = 1,
                                                   .right = 1,
                                                   .up = 2,
                                                   .front = -3,
                                                   .light_direction = 3,
                                                   .camera_direction = 3,
                                                   .light_unit = RR_LIGHT_UNIT_RELATIVE,
                                                   .green_points_down = true,
                                                   .surface = surface});
}

rr_material *rr_package_add_material(rr_package *package, rr_shading shading) {
  rr_material *material = rr_builder_add_material(package->builder);
  if (!material) return NULL;
  material->shading = shading;
  material->surface = surface;
  // Pictures and flat text are seen from behind too.
  material->surface.single_sided = shading != RR_SHADING_UNLIT;
  return material;
}

rr_node *rr_package_add_node(rr_package *package) {
  rr_node *node = rr_builder_add_node(package->builder);
  if (node) node->order = RR_ORDER_ZXY;
  return node;
}

bool rr_package_find(rr_package *package, rr_text path, rr_member *member) {
  *member = (rr_member){.path = path};
  if (!package->zip || !rr_is_path(path)) return true;
  rr_text folder = package->folder;
  if (folder.size > 0) {
    path = rr_without_leading_slashes(path);
    char *joined = RR_TAKE(&package->builder->step, char, (uint64_t)folder.size + path.size);
    RR_TRY(joined);
    memcpy(joined, folder.data, folder.size);
    memcpy(joined + folder.size, path.data, path.size);
    path = (rr_text){joined, folder.size + path.size};
  }
  member->entry = rr_zip_find(package->zip, path);
  member->is_entry = member->entry >= 0;
  return true;
}

bool rr_package_want(rr_package *package, rr_text path, rr_member *member) {
  return rr_package_find(package, path, member) && (member->is_entry || rr_host_want(&package->builder->host, path));
}

static rr_bytes answer_for(const rr_package *package, const rr_member *member) {
  return rr_host_resource(&package->builder->host, member->path);
}

bool rr_package_size(rr_package *package, const rr_member *member, int64_t *size) {
  if (!member->is_entry) {
    rr_bytes answer = answer_for(package, member);
    *size = answer.data ? (int64_t)answer.size : -1;
    return true;
  }
  RR_TRY(rr_zip_check(package->zip, member->entry));
  *size = (int64_t)package->zip->entries[member->entry].size;
  return rr_limits_check(&package->builder->limits, RR_LIMIT_INFLATED_BYTES, (uint64_t)*size);
}

bool rr_package_read(rr_package *package, const rr_member *member, rr_bytes *bytes) {
  if (member->is_entry) return rr_zip_read(package->zip, member->entry, &package->builder->step, bytes);
  *bytes = answer_for(package, member);
  return rr_limits_spend(&package->builder->limits, RR_LIMIT_INFLATED_BYTES, bytes->size);
}

bool rr_package_keep(rr_package *package, const rr_member *member, rr_bytes *bytes) {
  if (!member->is_entry) {
    *bytes = answer_for(package, member);
    return true;
  }
  rr_arena *arena = &package->builder->arena;
  if (!package->kept) RR_TRY(package->kept = RR_NEW(arena, rr_bytes, package->zip->entry_count));
  rr_bytes *kept = &package->kept[member->entry];
  if (!kept->data) RR_TRY(rr_zip_read(package->zip, member->entry, arena, kept));
  *bytes = *kept;
  return true;
}

bool rr_package_keep_thumbnail(rr_package *package) {
  rr_member member;
  return rr_package_find(package, RR_THUMBNAIL_PATH, &member) &&
         rr_package_keep(package, &member, &package->builder->thumbnail);
}

static uint64_t bytes_made(const rr_package *package) {
  const uint64_t *spent = package->builder->limits.spent;
  return spent[RR_LIMIT_INFLATED_BYTES] + spent[RR_LIMIT_VERTICES] * VERTEX_BYTES;
}

bool rr_package_read_some(rr_package *package, uint32_t *next, uint32_t count, bool (*read)(void *, uint32_t),
                          void *context) {
  uint64_t enough = bytes_made(package) + STEP_BYTES;
  uint32_t end = RR_MIN(count, *next + STEP_ITEMS);
  while (*next < end && bytes_made(package) < enough) RR_TRY(read(context, (*next)++));
  return true;
}
