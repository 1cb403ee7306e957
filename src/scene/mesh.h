// How a reader hands over a mesh, in the file's own space.
#ifndef RR_SCENE_MESH_H
#define RR_SCENE_MESH_H

#include "base/math.h"

typedef struct rr_builder rr_builder;

// Twice Blender's limit of UV sets; and joints are numbered in 16 bits, with one kept for unweighted points.
enum { RR_MOST_UV_SETS = 16, RR_MOST_JOINTS = 65535 };

typedef enum { RR_TRIANGLES, RR_LINES, RR_POINTS } rr_topology;

typedef struct {
  uint32_t start, count, slot;
} rr_part;

typedef struct {
  int32_t node;  // A position in builder->nodes by the time the builder finishes; -1 is the node that draws the mesh.
  rr_affine inverse_bind;
  // The file's points that it moves, each below the mesh's point_count, with weights as the file has them.
  uint32_t weight_count;
  const uint32_t *points;
  const float *weights;
} rr_joint;

// The builder sorts and normalises the weights. Points whose weights sum to 0 or less go to one more joint,
// `unweighted`, which is added only when there are such points.
typedef struct {
  uint32_t joint_count;  // At most RR_MOST_JOINTS.
  const rr_joint *joints;
  rr_joint unweighted;
  const float *dual_quaternion_shares;  // One per point, or NULL when the skin is wholly linear.
} rr_skin;

typedef struct {
  float full_weight;
  // The file's points that move, each below point_count, with three numbers each. `normal_offsets` may be NULL.
  uint32_t point_count;
  const uint32_t *points;
  const float *position_offsets, *normal_offsets;
} rr_shape;

typedef struct {
  rr_text name;
  float rest_weight;
  uint32_t shape_count;
  const rr_shape *shapes;
} rr_morph;

// The arrays that are not const are changed in place and handed to the host, so they must last until the step ends
// (take them from builder->step) and must not be shared between meshes. Absent ones are NULL.
typedef struct {
  rr_text name;
  rr_topology topology;
  uint32_t vertex_count;
  float *positions, *normals, *tangents, *colors;  // 3, 3, 4 and 4 per vertex.
  uint32_t uv_set_count;
  float *uvs[RR_MOST_UV_SETS];
  rr_text uv_set_names[RR_MOST_UV_SETS];
  uint32_t index_count;
  uint32_t *indices;  // Each below vertex_count.
  uint32_t part_count;
  const rr_part *parts;
  // Skins and shapes speak of the file's points. When `source_vertices` is NULL those are the vertices themselves.
  uint32_t point_count;
  uint32_t *source_vertices;
  const rr_skin *skin;
  uint32_t morph_count;
  const rr_morph *morphs;
  // For triangles: computes smooth normals where they are absent, zero or not finite, and zeroes UVs that are not.
  bool repair;
  // For triangles with normals and no tangents: computes tangents from UV set `tangent_uv_set`, if there is one.
  bool compute_tangents;
  uint32_t tangent_uv_set;
} rr_mesh;

// Finishes the mesh, changes its space and sends it to the host as the next of scene.meshes. A zeroed mesh is an empty
// one. The reader spends RR_LIMIT_VERTICES, before it takes memory.
RR_NODISCARD bool rr_builder_add_mesh(rr_builder *builder, rr_mesh *mesh);

#endif
