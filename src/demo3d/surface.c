#include "demo3d/surface.h"

// The cosine of about 35 degrees.
static const double least_smooth_cosine = 0.82;

// It is twice the area long, even where points coincide.
static rr_vec3 area_of(const rr_vec3 *points, uint32_t count) {
  rr_vec3 sum = {0};
  for (uint32_t i = 2; i < count; i++) {
    sum = rr_add(sum, rr_cross(rr_subtract(points[i - 1], points[0]), rr_subtract(points[i], points[0])));
  }
  return sum;
}

static rr_vec3 normal_of(const rr_vec3 *points, uint32_t count) {
  return rr_normalize(area_of(points, count), (rr_vec3){0});
}

static void add_vertex(demo3d_surface *surface, rr_vec3 point, rr_vec3 normal, double u, double v) {
  rr_builder *builder = surface->builder;
  if (builder->error->code || !rr_limits_spend(&builder->limits, RR_LIMIT_VERTICES, 1)) return;
  float *position = RR_APPEND(&builder->step, &surface->positions, 3);
  float *direction = RR_APPEND(&builder->step, &surface->normals, 3);
  float *uv = RR_APPEND(&builder->step, &surface->uvs, 2);
  if (!position || !direction || !uv) return;
  rr_vec3_store(position, point);
  rr_vec3_store(direction, normal);
  uv[0] = (float)u;
  uv[1] = (float)v;
}

// Joins the vertices that were added last, which lie at `points`, leaving out triangles without area.
static void add_fan(demo3d_surface *surface, const rr_vec3 *points, uint32_t count, bool is_reversed) {
  rr_arena *arena = &surface->builder->step;
  uint32_t first = surface->uvs.count / 2 - count;
  for (uint32_t i = 2; i < count && !surface->builder->error->code; i++) {
    if (rr_length(area_of((rr_vec3[]){points[0], points[i - 1], points[i]}, 3)) == 0) continue;
    rr_part *part = surface->parts.count > 0 ? &surface->parts.items[surface->parts.count - 1] : NULL;
    if (!part || part->slot != surface->slot) {
      part = RR_PUSH(arena, &surface->parts);
      if (part) *part = (rr_part){surface->indices.count, 0, surface->slot};
    }
    uint32_t *corners = RR_APPEND(arena, &surface->indices, 3);
    if (!part || !corners) return;
    corners[0] = first;
    corners[1 + is_reversed] = first + i - 1;
    corners[2 - is_reversed] = first + i;
    part->count += 3;
  }
}

// Gives the normal, which is zero if the face has no area or is past the end of an open band.
static rr_vec3 face_of(const demo3d_ring *from, const demo3d_ring *to, uint32_t face, rr_vec3 corners[4]) {
  uint32_t i = face % from->count, next = (i + 1) % from->count;
  corners[0] = from->points[i];
  corners[1] = from->points[next];
  corners[2] = to->points[next];
  corners[3] = to->points[i];
  return next == 0 && from->is_open ? (rr_vec3){0} : normal_of(corners, 4);
}

void demo3d_band(demo3d_surface *surface, const demo3d_ring *from, const demo3d_ring *to) {
  uint32_t face_count = from->count - from->is_open;
  for (uint32_t face = 0; face < face_count; face++) {
    rr_vec3 corners[4], other[4], normal = face_of(from, to, face, corners), edge_normals[2] = {normal, normal};
    if (rr_length(normal) == 0) continue;
    bool is_curved = false;
    for (uint32_t edge = 0; edge < 2; edge++) {
      rr_vec3 beside = face_of(from, to, face + from->count - 1 + 2 * edge, other);
      if (rr_dot(beside, normal) < least_smooth_cosine) continue;
      // Weighing by area keeps a long flat side flat beside a rounded corner.
      edge_normals[edge] = rr_normalize(rr_add(area_of(corners, 4), area_of(other, 4)), normal);
      is_curved = true;
    }
    // An image wraps once around a curved band, and fills each face of an angular one.
    for (uint32_t i = 0; i < 4; i++) {
      uint32_t edge = i == 1 || i == 2;
      add_vertex(surface, corners[i], edge_normals[edge], 1 - (is_curved ? (double)(face + edge) / face_count : edge),
                 i < 2);
    }
    add_fan(surface, corners, 4, false);
  }
}

void demo3d_cap(demo3d_surface *surface, const demo3d_ring *ring, bool faces_up) {
  rr_vec3 normal = rr_scale(normal_of(ring->points, ring->count), faces_up ? 1 : -1);
  if (rr_length(normal) == 0) return;
  // An image fills the cap, upright, or with +Z at its top where the cap is level.
  rr_vec3 right = rr_normalize(rr_cross(normal, (rr_vec3){0, 1, 0}), (rr_vec3){normal.y, 0, 0});
  const rr_vec3 axes[2] = {right, rr_cross(normal, right)};
  double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
  for (uint32_t i = 0; i < 2 * ring->count; i++) {
    double along = rr_dot(ring->points[i / 2], axes[i % 2]);
    low[i % 2] = RR_MIN(low[i % 2], along);
    high[i % 2] = RR_MAX(high[i % 2], along);
  }
  for (uint32_t i = 0; i < ring->count; i++) {
    rr_vec3 point = ring->points[i];
    add_vertex(surface, point, normal, (rr_dot(point, axes[0]) - low[0]) / (high[0] - low[0]),
               (rr_dot(point, axes[1]) - low[1]) / (high[1] - low[1]));
  }
  add_fan(surface, ring->points, ring->count, !faces_up);
}

bool demo3d_finish_surface(demo3d_surface *surface, rr_mesh *mesh) {
  uint32_t vertex_count = surface->uvs.count / 2;
  *mesh = (rr_mesh){.vertex_count = vertex_count,
                    .point_count = vertex_count,
                    .positions = surface->positions.items,
                    .normals = surface->normals.items,
                    .uv_set_count = vertex_count > 0,
                    .uvs = {surface->uvs.items},
                    .index_count = surface->indices.count,
                    .indices = surface->indices.items,
                    .part_count = surface->parts.count,
                    .parts = surface->parts.items};
  return !surface->builder->error->code;
}
