// A mesh's control points, as 32-bit numbers that can be drawn.
#include "base/simd.h"
#include "fbx/meshes/polygons.h"

// Points are moved towards the origin only if most of them gain four bits or more.
enum { LEAST_GAIN = 16 };

float rr_fbx_largest_magnitude(const float *numbers, size_t count) {
  // Without its sign a float's bits are in the order of its magnitude, with NaN above infinity.
  rr_u32x4 lanes = {0};
  size_t i = 0;
  for (; i + 4 <= count; i += 4) {
    rr_u32x4 bits = (rr_u32x4)rr_load4(numbers + i) & INT32_MAX, is_larger = (rr_u32x4)(bits > lanes);
    lanes = (bits & is_larger) | (lanes & ~is_larger);
  }
  uint32_t largest = RR_MAX(RR_MAX(lanes[0], lanes[1]), RR_MAX(lanes[2], lanes[3]));
  for (; i < count; i++) largest = RR_MAX(largest, rr_load_u32(numbers + i) & INT32_MAX);
  float magnitude = rr_load_f32(&largest);
  return isfinite(magnitude) ? magnitude : INFINITY;
}

static bool is_finite(const float *point) { return isfinite(point[0]) && isfinite(point[1]) && isfinite(point[2]); }

// A point takes the place of a neighbour, so that its polygons shrink and no spike runs to the origin.
static void repair(rr_fbx_reader *reader, const rr_fbx_polygons *polygons, float *points) {
  static const float origin[3];
  const float *any = origin;
  uint32_t bad_count = 0;
  for (const float *point = points; point < points + (size_t)polygons->point_count * 3; point += 3) {
    bad_count += !is_finite(point);
    if (any == origin && is_finite(point)) any = point;
  }
  for (uint32_t p = 0; p < polygons->polygon_count; p++) {
    const float *neighbour = NULL;
    uint32_t start = polygons->starts[p], count = polygons->starts[p + 1] - start;
    // Twice round, since the first corners may be the bad ones.
    for (uint64_t c = 0; c < (uint64_t)count * 2; c++) {
      float *point = &points[(size_t)polygons->corners[start + c % count] * 3];
      if (neighbour && !is_finite(point)) memcpy(point, neighbour, sizeof origin);
      if (is_finite(point)) neighbour = point;
    }
  }
  for (float *point = points; point < points + (size_t)polygons->point_count * 3; point += 3) {
    if (!is_finite(point)) memcpy(point, any, sizeof origin);
  }
  rr_warn(reader->builder, RR_WARNING_FBX_VALUE_REPAIRED,
          "%u of the points of the mesh \"%.*s\" are not finite; each takes the place of a neighbour", bad_count,
          RR_SHOW(polygons->name));
}

// A majority decides, because survey data often has a stray point at the origin.
static bool lie_far_together(const rr_fbx_reader *reader, const float *points, uint32_t count, rr_vec3 sample) {
  double distance = rr_length(sample);
  if (!isfinite(distance) || !rr_fbx_is_far(reader, distance)) return false;
  uint32_t near_count = 0;
  for (size_t i = 0; i < count; i++) {
    near_count += rr_length(rr_subtract(rr_vec3_load(&points[i * 3]), sample)) < distance / LEAST_GAIN;
  }
  return near_count > count / 2;
}

// Neighbouring meshes share one offset, so that they stay together however a host rounds it.
RR_NODISCARD static bool take_off_offset(rr_fbx_reader *reader, const rr_fbx_array *array, rr_vec3 sample,
                                         float *points, rr_vec3 *offset) {
  const double *exact = rr_fbx_decode(&reader->tree, &reader->scratch, array, 'd');
  RR_TRY(exact);
  if (rr_fbx_is_far(reader, rr_length(rr_subtract(sample, reader->latest_offset)))) reader->latest_offset = sample;
  *offset = reader->latest_offset;
  for (size_t i = 0; i < array->count; i += 3) {
    rr_vec3_store(&points[i], rr_subtract((rr_vec3){exact[i], exact[i + 1], exact[i + 2]}, *offset));
  }
  return true;
}

bool rr_fbx_read_points(rr_fbx_reader *reader, const rr_fbx_array *array, rr_fbx_polygons *polygons) {
  float *points = rr_fbx_decode(&reader->tree, &reader->scratch, array, 'f');
  RR_TRY(polygons->points = points);
  if (polygons->point_count == 0) return true;
  rr_fbx_shown_mesh *mesh = &reader->meshes.items[polygons->object->index];
  rr_vec3 sample = rr_vec3_load(&points[(size_t)(polygons->point_count / 2) * 3]);
  mesh->is_far = lie_far_together(reader, points, polygons->point_count, sample);
  if (mesh->is_far && !reader->builder->options.source_space)
    RR_TRY(take_off_offset(reader, array, sample, points, &mesh->offset));
  if (isinf(rr_fbx_largest_magnitude(points, array->count))) repair(reader, polygons, points);
  return true;
}
