#include "play/deform.h"

#include "base/math.h"
#include "base/simd.h"

// The top three rows of an affine matrix, which blend with a quarter less work than its four columns.
typedef struct {
  rr_f32x4 x, y, z;
} rows;

typedef struct {
  rr_f32x4 real, dual, scale;
} screw;

_Static_assert(sizeof(rows) + sizeof(screw) == RR_DEFORM_SCRATCH_BYTES, "scratch holds both for each joint");

static rows rows_of(const float *matrix) {
  rr_vec4x4 transposed = rr_load_vec4x4(matrix);
  return (rows){transposed.x, transposed.y, transposed.z};
}

static rr_f32x4 vector_of(rr_quat q) { return (rr_f32x4){(float)q.x, (float)q.y, (float)q.z, (float)q.w}; }
static rr_quat quat_of(rr_f32x4 v) { return (rr_quat){v[0], v[1], v[2], v[3]}; }

static screw screw_of(const float *matrix) {
  rr_vec3 translation, scale;
  rr_quat rotation;
  rr_affine_decompose(rr_affine_load(matrix), &translation, &rotation, &scale);
  return (screw){vector_of(rotation), vector_of(rr_dual_part(rotation, translation)),
                 vector_of((rr_quat){scale.x, scale.y, scale.z, 0})};
}

RR_INLINE rows blend_linear(const rows *palette, const uint16_t *joints, const float *weights, uint32_t first,
                            uint32_t end) {
  const rows *joint = &palette[joints[first]];
  rr_f32x4 weight = rr_splat(weights[first]);
  rows sum = {joint->x * weight, joint->y * weight, joint->z * weight};
#pragma GCC unroll 1
  for (uint32_t i = first + 1; i < end; i++) {
    joint = &palette[joints[i]];
    weight = rr_splat(weights[i]);
    sum = (rows){sum.x + joint->x * weight, sum.y + joint->y * weight, sum.z + joint->z * weight};
  }
  return sum;
}

static RR_NOINLINE rows blend_any(const rr_deformable *mesh, const rows *palette, uint32_t vertex) {
  const screw *screws = (const screw *)(palette + mesh->joint_count);
  uint32_t first = mesh->offsets[vertex], end = mesh->offsets[vertex + 1];
  rows linear = blend_linear(palette, mesh->joints, mesh->weights, first, end);
  if (!mesh->dual_shares || mesh->dual_shares[vertex] == 0) return linear;
  screw sum = {rr_splat(0), rr_splat(0), rr_splat(0)};
  rr_f32x4 heaviest = screws[mesh->joints[first]].real;
  for (uint32_t i = first; i < end; i++) {
    const screw *joint = &screws[mesh->joints[i]];
    rr_f32x4 products = joint->real * heaviest, weight = rr_splat(mesh->weights[i]);
    rr_f32x4 signed_weight = products[0] + products[1] + products[2] + products[3] < 0 ? -weight : weight;
    sum = (screw){sum.real + joint->real * signed_weight, sum.dual + joint->dual * signed_weight,
                  sum.scale + joint->scale * weight};
  }
  float matrix[16];
  rr_affine_store(matrix, rr_affine_compose(rr_dual_translation(quat_of(sum.real), quat_of(sum.dual)),
                                            rr_quat_normalize(quat_of(sum.real)),
                                            (rr_vec3){sum.scale[0], sum.scale[1], sum.scale[2]}));
  rows dual = rows_of(matrix);
  rr_f32x4 share = rr_splat(mesh->dual_shares[vertex]), rest = 1 - share;
  return (rows){linear.x * rest + dual.x * share, linear.y * rest + dual.y * share, linear.z * rest + dual.z * share};
}

// Four matrices at once: `x` holds each one's first row, a component in each vector.
typedef struct {
  rr_vec3x4 x, y, z, origin;
} matrices;

RR_INLINE matrices gather(const rows each[4]) {
  rr_vec4x4 x = rr_transpose(each[0].x, each[1].x, each[2].x, each[3].x);
  rr_vec4x4 y = rr_transpose(each[0].y, each[1].y, each[2].y, each[3].y);
  rr_vec4x4 z = rr_transpose(each[0].z, each[1].z, each[2].z, each[3].z);
  return (matrices){{x.x, x.y, x.z}, {y.x, y.y, y.z}, {z.x, z.y, z.z}, {x.w, y.w, z.w}};
}

RR_INLINE rr_vec3x4 turn(rr_vec3x4 x, rr_vec3x4 y, rr_vec3x4 z, rr_vec3x4 v) {
  return (rr_vec3x4){rr_dot3x4(x, v), rr_dot3x4(y, v), rr_dot3x4(z, v)};
}

// The smallest normal float under the root keeps a zero vector zero.
RR_INLINE rr_vec3x4 normalize(rr_vec3x4 v, rr_u32x4 signs) {
  rr_f32x4 factor = rr_xor4(1 / rr_sqrt4(rr_dot3x4(v, v) + 0x1p-126F), signs);
  return (rr_vec3x4){v.x * factor, v.y * factor, v.z * factor};
}

RR_INLINE void transform_group(const matrices *m, const rr_vertices *in, const rr_vertices *out, size_t vertex) {
  rr_vec3x4 p = turn(m->x, m->y, m->z, rr_load_vec3x4(in->positions + vertex * 3));
  rr_store_vec3x4(out->positions + vertex * 3, (rr_vec3x4){p.x + m->origin.x, p.y + m->origin.y, p.z + m->origin.z});
  // The cofactors are the inverse transpose times the determinant, whose sign tells a mirror.
  rr_vec3x4 cofactors = rr_cross3x4(m->y, m->z);
  rr_u32x4 mirrored = (rr_u32x4)(rr_dot3x4(m->x, cofactors) < 0) << 31;
  if (in->normals) {
    rr_vec3x4 n =
        turn(cofactors, rr_cross3x4(m->z, m->x), rr_cross3x4(m->x, m->y), rr_load_vec3x4(in->normals + vertex * 3));
    rr_store_vec3x4(out->normals + vertex * 3, normalize(n, mirrored));
  }
  if (in->tangents) {
    rr_vec4x4 tangent = rr_load_vec4x4(in->tangents + vertex * 4);
    rr_vec3x4 t = normalize(turn(m->x, m->y, m->z, (rr_vec3x4){tangent.x, tangent.y, tangent.z}), (rr_u32x4){0});
    rr_store_vec4x4(out->tangents + vertex * 4, (rr_vec4x4){t.x, t.y, t.z, rr_xor4(tangent.w, mirrored)});
  }
}

static void add_offsets(float *vectors, const rr_deform_shape *shape, const float *offsets, float weight) {
  for (size_t i = 0; i < shape->vertex_count; i++) {
    for (size_t axis = 0; axis < 3; axis++)
      vectors[(size_t)shape->vertices[i] * 3 + axis] += offsets[i * 3 + axis] * weight;
  }
}

// Morphs into the output arrays, which are then skinned in place.
static void apply_shapes(const rr_deformable *mesh, const float *weights, rr_vertices *in, const rr_vertices *out) {
  size_t byte_count = (size_t)mesh->vertex_count * 3 * sizeof(float);
  for (uint32_t i = 0; i < mesh->shape_count; i++) {
    const rr_deform_shape *shape = &mesh->shapes[i];
    if (weights[i] == 0) continue;
    if (in->positions != out->positions) in->positions = memcpy(out->positions, in->positions, byte_count);
    add_offsets(in->positions, shape, shape->position_offsets, weights[i]);
    if (!in->normals || !shape->normal_offsets) continue;
    if (in->normals != out->normals) in->normals = memcpy(out->normals, in->normals, byte_count);
    add_offsets(in->normals, shape, shape->normal_offsets, weights[i]);
  }
}

void rr_deform(const rr_deformable *mesh, const float *palette, const float *shape_weights, void *scratch,
               const rr_vertices *out) {
  rows *joint_rows = scratch;
  for (size_t j = 0; j < mesh->joint_count; j++) {
    joint_rows[j] = rows_of(palette + j * 16);
    if (mesh->dual_shares) ((screw *)(joint_rows + mesh->joint_count))[j] = screw_of(palette + j * 16);
  }
  rr_vertices in = mesh->rest;
  const rr_vertices to = *out;
  apply_shapes(mesh, shape_weights, &in, &to);

  const uint32_t count = mesh->vertex_count, *offsets = mesh->offsets;
  const uint16_t *joints = mesh->joints;
  const float *weights = mesh->weights;
  const bool is_linear = offsets && !mesh->dual_shares;
  for (uint32_t vertex = 0; vertex < count; vertex += 4) {
    rows each[4];
    if (is_linear && vertex + 4 <= count) {
#pragma GCC unroll 4
      for (uint32_t k = 0; k < 4; k++)
        each[k] = blend_linear(joint_rows, joints, weights, offsets[vertex + k], offsets[vertex + k + 1]);
    } else {
#pragma GCC unroll 4
      for (uint32_t k = 0; k < 4; k++)
        each[k] = offsets ? blend_any(mesh, joint_rows, RR_MIN(vertex + k, count - 1)) : joint_rows[0];
    }
    matrices m = gather(each);
    transform_group(&m, &in, &to, vertex);
  }
}
