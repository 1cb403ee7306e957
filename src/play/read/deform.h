// Morphs and skins a mesh. It needs no scene, only the mesh and a few matrices, so it can run in any memory.
#ifndef RR_PLAY_READ_DEFORM_H
#define RR_PLAY_READ_DEFORM_H

#include "base/base.h"

typedef struct {
  uint32_t vertex_count;
  const uint32_t *vertices;
  const float *position_offsets, *normal_offsets;  // The second may be NULL.
} rr_deform_shape;

// An output array has room for four floats more than its vertices. Absent ones are NULL.
typedef struct {
  float *positions, *normals, *tangents;
} rr_vertices;

typedef struct {
  uint32_t vertex_count;
  rr_vertices rest;
  // A mesh without a skin has no offsets and one joint.
  uint32_t joint_count;
  const uint32_t *offsets;
  const uint16_t *joints;
  const float *weights, *dual_shares;
  uint32_t shape_count;
  const rr_deform_shape *shapes;
} rr_deformable;

// For each joint, what rr_deform() works out once.
enum { RR_DEFORM_SCRATCH_BYTES = 112 };

// `palette` and `scratch` are aligned to 16. `out` has the arrays that the mesh has.
void rr_deform(const rr_deformable *mesh, const float *palette, const float *shape_weights, void *scratch,
               const rr_vertices *out);

#endif
