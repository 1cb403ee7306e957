// The exports behind pose.deform(). Like those of a pose, none of them allocates.
#include "play/read/deform.h"
#include "scene/rules/bounds.h"
#include "wasm/export.h"

RR_EXPORT(bool, boundPoints)(const float *points, uint32_t count, float *bounds) {
  return rr_bound_points(points, count, bounds);
}

// A deformable is followed by its shapes.
RR_EXPORT(size_t, deformableSize)(uint32_t shape_count) {
  return sizeof(rr_deformable) + shape_count * sizeof(rr_deform_shape);
}
RR_EXPORT(size_t, deformScratchSize)(uint32_t joint_count) { return (size_t)joint_count * RR_DEFORM_SCRATCH_BYTES; }

RR_EXPORT(void, deformableInit)
(rr_deformable *mesh, uint32_t vertex_count, uint32_t joint_count, uint32_t shape_count, float *positions,
 float *normals, float *tangents, const uint32_t *offsets, const uint16_t *joints, const float *weights,
 const float *dual_shares) {
  *mesh = (rr_deformable){
      vertex_count, {positions, normals, tangents},     joint_count, offsets, joints, weights, dual_shares,
      shape_count,  (const rr_deform_shape *)(mesh + 1)};
}

RR_EXPORT(void, deformableSetShape)
(rr_deformable *mesh, uint32_t shape, uint32_t vertex_count, const uint32_t *vertices, const float *position_offsets,
 const float *normal_offsets) {
  ((rr_deform_shape *)(mesh + 1))[shape] = (rr_deform_shape){vertex_count, vertices, position_offsets, normal_offsets};
}

RR_EXPORT(void, deform)
(const rr_deformable *mesh, const float *palette, const float *shape_weights, void *scratch, float *positions,
 float *normals, float *tangents) {
  rr_deform(mesh, palette, shape_weights, scratch, &(rr_vertices){positions, normals, tangents});
}
