#include "play/read/deform.h"

#include "base/math.h"
#include "base/simd.h"

// The columns of an affine matrix.
typedef struct __attribute__((may_alias)) {
  rr_f32x4 x, y, z, origin;
} columns;

typedef struct {
  rr_f32x4 real, dual, scale;
} screw;

_Static_assert(sizeof(columns) + sizeof(screw) == RR_DEFORM_SCRATCH_BYTES, "scratch holds both for each joint");

typedef struct {
  const columns *points;
  // What turns normals. The origin's first lane is -1 for a mirror, and else 1.
  const columns *normals;
  const screw *screws;
} joint_tables;

// A morphed array lies this many floats into its output, so that the four-float stores stay behind the reads.
enum { MORPH_SHIFT = 4 };

// The inverse transpose, scaled to the size of a rotation so that joints blend by their weights alone.
static RR_NOINLINE columns normal_matrix(const columns *matrix) {
  rr_affine m = rr_affine_load((const float *)matrix);
  rr_affine n = {rr_cross(m.y, m.z), rr_cross(m.z, m.x), rr_cross(m.x, m.y), {0, 0, 0}};
  double size = sqrt((rr_dot(n.x, n.x) + rr_dot(n.y, n.y) + rr_dot(n.z, n.z)) / 3),
         sign = rr_dot(m.x, n.x) < 0 ? -1 : 1;
  double factor = size > 0 ? sign / size : 0;
  columns result;
  rr_affine_store((float *)&result,
                  (rr_affine){rr_scale(n.x, factor), rr_scale(n.y, factor), rr_scale(n.z, factor), {sign, 0, 0}});
  return result;
}

// Whether every matrix only turns, and scales by one same amount. Each then turns normals as it does points.
static bool keeps_angles(const columns *matrices, uint32_t count) {
  rr_f32x4 squares = matrices->x * matrices->x, size = rr_splat(squares[0] + squares[1] + squares[2]),
           worst = rr_splat(0);
  for (uint32_t j = 0; j < count; j++) {
    const columns *m = &matrices[j];
    rr_vec4x4 lengths = rr_transpose(m->x * m->x, m->y * m->y, m->z * m->z, m->z * m->z);
    rr_vec4x4 angles = rr_transpose(m->x * m->y, m->x * m->z, m->y * m->z, m->y * m->z);
    rr_f32x4 a = lengths.x + lengths.y + lengths.z - size, b = angles.x + angles.y + angles.z;
    worst += a * a + b * b;
  }
  return worst[0] + worst[1] + worst[2] + worst[3] < 1e-7F * size[0] * size[0];
}

static rr_f32x4 vector_of(rr_quat q) { return (rr_f32x4){(float)q.x, (float)q.y, (float)q.z, (float)q.w}; }
static rr_quat quat_of(rr_f32x4 v) { return (rr_quat){v[0], v[1], v[2], v[3]}; }

static screw screw_of(const columns *matrix) {
  rr_vec3 translation, scale;
  rr_quat rotation;
  rr_affine_decompose(rr_affine_load((const float *)matrix), &translation, &rotation, &scale);
  return (screw){vector_of(rotation), vector_of(rr_dual_part(rotation, translation)),
                 vector_of((rr_quat){scale.x, scale.y, scale.z, 0})};
}

RR_INLINE columns scaled(const columns *m, float factor) {
  rr_f32x4 k = rr_splat(factor);
  return (columns){m->x * k, m->y * k, m->z * k, m->origin * k};
}

RR_INLINE columns sum_of(columns a, columns b) {
  return (columns){a.x + b.x, a.y + b.y, a.z + b.z, a.origin + b.origin};
}

RR_INLINE columns blend_linear(const columns *table, const uint16_t *joints, const float *weights, uint32_t first,
                               uint32_t end) {
  columns sum = scaled(&table[joints[first]], weights[first]);
#pragma GCC unroll 1
  for (uint32_t i = first + 1; i < end; i++) sum = sum_of(sum, scaled(&table[joints[i]], weights[i]));
  return sum;
}

static columns blend_dual(const rr_deformable *mesh, const screw *screws, uint32_t first, uint32_t end) {
  screw sum = {rr_splat(0), rr_splat(0), rr_splat(0)};
  rr_f32x4 heaviest = screws[mesh->joints[first]].real;
  for (uint32_t i = first; i < end; i++) {
    const screw *joint = &screws[mesh->joints[i]];
    rr_f32x4 products = joint->real * heaviest, weight = rr_splat(mesh->weights[i]);
    rr_f32x4 signed_weight = products[0] + products[1] + products[2] + products[3] < 0 ? -weight : weight;
    sum = (screw){sum.real + joint->real * signed_weight, sum.dual + joint->dual * signed_weight,
                  sum.scale + joint->scale * weight};
  }
  columns matrix;
  rr_affine_store((float *)&matrix, rr_affine_compose(rr_dual_translation(quat_of(sum.real), quat_of(sum.dual)),
                                                      rr_quat_normalize(quat_of(sum.real)),
                                                      (rr_vec3){sum.scale[0], sum.scale[1], sum.scale[2]}));
  return matrix;
}

RR_INLINE rr_f32x4 turn(const columns *m, const float *v) {
  return m->x * rr_splat(v[0]) + m->y * rr_splat(v[1]) + m->z * rr_splat(v[2]);
}

// `count` is a multiple of four. The smallest normal float under the root keeps a zero vector zero.
static RR_NOINLINE void normalise(float *vectors, size_t count) {
  // Through memory, because engines rebuild a vector constant each time a loop uses it.
  static const volatile float constants[] = {0x1p-126F, 1};
  const rr_f32x4 tiny = rr_splat(constants[0]), one = rr_splat(constants[1]);
  for (float *at = vectors, *end = at + count * 3; at < end; at += 12) {
    rr_vec3x4 v = rr_load_vec3x4(at);
    rr_f32x4 k = one / rr_sqrt4(v.x * v.x + v.y * v.y + (v.z * v.z + tiny));
    rr_f32x4 first = rr_load4(at), second = rr_load4(at + 4), third = rr_load4(at + 8);
    rr_store4(at, first * RR_SHUFFLE(k, k, 0, 0, 0, 1));
    rr_store4(at + 4, second * RR_SHUFFLE(k, k, 1, 1, 2, 2));
    rr_store4(at + 8, third * RR_SHUFFLE(k, k, 2, 3, 3, 3));
  }
}

RR_INLINE void store_direction(float *out, rr_f32x4 v) {
  rr_f32x4 squares = v * v;
  rr_store4(out, v / rr_splat(sqrtf(squares[0] + squares[1] + squares[2] + 0x1p-126F)));
}

RR_INLINE void store_tangent(const rr_vertices *in, const rr_vertices *out, size_t vertex, const columns *m,
                             bool mirrors) {
  const float *tangent = in->tangents + vertex * 4;
  store_direction(out->tangents + vertex * 4, turn(m, tangent));
  out->tangents[vertex * 4 + 3] = mirrors ? -tangent[3] : tangent[3];
}

// Any one vertex.
static RR_NOINLINE void deform_vertex(const rr_deformable *mesh, const joint_tables *tables, const rr_vertices *in,
                                      const rr_vertices *out, size_t vertex) {
  columns m = *tables->points, n = *tables->normals;
  if (mesh->offsets) {
    uint32_t first = mesh->offsets[vertex], end = mesh->offsets[vertex + 1];
    m = blend_linear(tables->points, mesh->joints, mesh->weights, first, end);
    n = blend_linear(tables->normals, mesh->joints, mesh->weights, first, end);
    float share = mesh->dual_shares ? mesh->dual_shares[vertex] : 0;
    if (share > 0) {
      columns dual = blend_dual(mesh, tables->screws, first, end), dual_normal = normal_matrix(&dual);
      m = sum_of(scaled(&m, 1 - share), scaled(&dual, share));
      n = sum_of(scaled(&n, 1 - share), scaled(&dual_normal, share));
    }
  }
  rr_store4(out->positions + vertex * 3, turn(&m, in->positions + vertex * 3) + m.origin);
  if (in->normals) store_direction(out->normals + vertex * 3, turn(&n, in->normals + vertex * 3));
  if (in->tangents) store_tangent(in, out, vertex, &m, n.origin[0] < 0);
}

// The usual mesh: it has normals, and matrices that keep angles. Gives how many vertices it has done, a multiple of
// four. The flag is a constant at each call, which leaves the commonest case a loop without tests.
RR_INLINE uint32_t deform_usual(const rr_deformable *mesh, const columns *palette, const rr_vertices *in,
                                const rr_vertices *out, bool is_plain_skin) {
  const uint32_t count = in->normals ? mesh->vertex_count / 4 * 4 : 0, *offsets = mesh->offsets;
  const uint16_t *joints = mesh->joints;
  const float *weights = mesh->weights, *positions = in->positions, *normals = in->normals;
  float *out_positions = out->positions, *out_normals = out->normals;
  for (size_t vertex = 0; vertex < count; vertex++) {
    columns m = is_plain_skin || offsets ? blend_linear(palette, joints, weights, offsets[vertex], offsets[vertex + 1])
                                         : *palette;
    if (!is_plain_skin && in->tangents) store_tangent(in, out, vertex, &m, false);
    rr_store4(out_normals + vertex * 3, turn(&m, normals + vertex * 3));
    rr_store4(out_positions + vertex * 3, turn(&m, positions + vertex * 3) + m.origin);
  }
  if (count > 0) normalise(out_normals, count);
  return count;
}

// The first shape that applies copies the array into the output.
static void add_offsets(float **vectors, float *out, uint32_t count, const rr_deform_shape *shape, const float *offsets,
                        float weight) {
  if (*vectors != out + MORPH_SHIFT) *vectors = memcpy(out + MORPH_SHIFT, *vectors, (size_t)count * 3 * sizeof(float));
  float *morphed = *vectors;
  for (size_t i = 0; i < shape->vertex_count; i++) {
    for (size_t axis = 0; axis < 3; axis++)
      morphed[(size_t)shape->vertices[i] * 3 + axis] += offsets[i * 3 + axis] * weight;
  }
}

void rr_deform(const rr_deformable *mesh, const float *palette, const float *shape_weights, void *scratch,
               const rr_vertices *out) {
  rr_vertices in = mesh->rest;
  for (uint32_t i = 0; i < mesh->shape_count; i++) {
    const rr_deform_shape *shape = &mesh->shapes[i];
    if (shape_weights[i] == 0) continue;
    add_offsets(&in.positions, out->positions, mesh->vertex_count, shape, shape->position_offsets, shape_weights[i]);
    if (!in.normals || !shape->normal_offsets) continue;
    add_offsets(&in.normals, out->normals, mesh->vertex_count, shape, shape->normal_offsets, shape_weights[i]);
  }

  columns *normals = scratch;
  screw *screws = (screw *)(normals + mesh->joint_count);
  joint_tables tables = {(const columns *)palette, normals, screws};
  bool is_usual = !mesh->dual_shares && keeps_angles(tables.points, mesh->joint_count);
  uint32_t vertex = 0;
  if (is_usual && mesh->offsets && !in.tangents) {
    vertex = deform_usual(mesh, tables.points, &in, out, true);
    tables.normals = tables.points;
  } else {
    for (uint32_t j = 0; j < mesh->joint_count; j++) {
      normals[j] = normal_matrix(&tables.points[j]);
      is_usual &= normals[j].origin[0] > 0;
      if (mesh->dual_shares) screws[j] = screw_of(&tables.points[j]);
    }
    if (is_usual) vertex = deform_usual(mesh, tables.points, &in, out, false);
  }
  for (; vertex < mesh->vertex_count; vertex++) deform_vertex(mesh, &tables, &in, out, vertex);
}
