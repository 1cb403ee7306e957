// Normals and tangents for meshes whose file has none, or broken ones.
#include "scene/state.h"

static rr_vec3 position_of(const rr_mesh *mesh, uint32_t vertex) {
  return rr_vec3_load(mesh->positions + (size_t)vertex * 3);
}

static void accumulate(rr_vec3 *sums, const uint32_t corners[3], rr_vec3 amount) {
  if (!isfinite(rr_dot(amount, amount))) return;
  for (int k = 0; k < 3; k++) sums[corners[k]] = rr_add(sums[corners[k]], amount);
}

static bool is_direction(const float *normal) {
  double length = rr_length(rr_vec3_load(normal));
  return length > 0 && isfinite(length);
}

bool rr_repair_mesh(rr_arena *arena, rr_mesh *mesh) {
  size_t count = mesh->vertex_count, first_bad = 0;
  for (uint32_t set = 0; set < mesh->uv_set_count; set++) {
    for (size_t i = 0; i < count * 2; i++) {
      if (!isfinite(mesh->uvs[set][i])) mesh->uvs[set][i] = 0;
    }
  }
  if (!mesh->normals) RR_TRY(mesh->normals = RR_NEW(arena, float, (uint64_t)count * 3));
  while (first_bad < count && is_direction(mesh->normals + first_bad * 3)) first_bad++;
  if (first_bad == count) return true;

  rr_vec3 *sums = RR_NEW(arena, rr_vec3, count);
  RR_TRY(sums);
  for (size_t i = 0; i + 2 < mesh->index_count; i += 3) {
    const uint32_t *corners = mesh->indices + i;
    rr_vec3 a = position_of(mesh, corners[0]);
    accumulate(sums, corners,
               rr_cross(rr_subtract(position_of(mesh, corners[1]), a), rr_subtract(position_of(mesh, corners[2]), a)));
  }
  for (size_t i = first_bad; i < count; i++) {
    float *normal = mesh->normals + i * 3;
    if (!is_direction(normal)) rr_vec3_store(normal, rr_normalize(sums[i], (rr_vec3){0, 1, 0}));
  }
  return true;
}

bool rr_compute_tangents(rr_arena *arena, rr_mesh *mesh, bool uv_origin_at_bottom) {
  size_t count = mesh->vertex_count;
  rr_vec3 *rights = RR_NEW(arena, rr_vec3, count), *ups = RR_NEW(arena, rr_vec3, count);
  mesh->tangents = RR_TAKE(arena, float, (uint64_t)count * 4);
  RR_TRY(rights && ups && mesh->tangents);
  const float *uvs = mesh->uvs[mesh->tangent_uv_set];
  for (size_t i = 0; i + 2 < mesh->index_count; i += 3) {
    const uint32_t *corners = mesh->indices + i;
    rr_vec3 edges[2];
    double du[2], dv[2];
    for (int k = 0; k < 2; k++) {
      const float *from = uvs + (size_t)corners[0] * 2, *to = uvs + (size_t)corners[k + 1] * 2;
      edges[k] = rr_subtract(position_of(mesh, corners[k + 1]), position_of(mesh, corners[0]));
      du[k] = (double)to[0] - from[0];
      dv[k] = ((double)to[1] - from[1]) * (uv_origin_at_bottom ? 1 : -1);
    }
    // Only the sign of the area divides, so that a sliver in UV space cannot outweigh its neighbours.
    double area = du[0] * dv[1] - du[1] * dv[0], sign = (area > 0) - (area < 0);
    accumulate(rights, corners, rr_subtract(rr_scale(edges[0], dv[1] * sign), rr_scale(edges[1], dv[0] * sign)));
    accumulate(ups, corners, rr_subtract(rr_scale(edges[1], du[0] * sign), rr_scale(edges[0], du[1] * sign)));
  }
  for (size_t i = 0; i < count; i++) {
    rr_vec3 normal = rr_normalize(rr_vec3_load(mesh->normals + i * 3), (rr_vec3){0, 1, 0});
    rr_vec3 flat = rr_subtract(rights[i], rr_scale(normal, rr_dot(normal, rights[i])));
    rr_vec3 tangent = rr_normalize(flat, rr_perpendicular(normal));
    rr_vec3_store(mesh->tangents + i * 4, tangent);
    mesh->tangents[i * 4 + 3] = rr_dot(rr_cross(normal, tangent), ups[i]) < 0 ? -1 : 1;
  }
  return true;
}
