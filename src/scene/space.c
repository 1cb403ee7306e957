#include "scene/space.h"

rr_vec3 rr_axis_vector(rr_axis axis) {
  return (rr_vec3){(axis == 1) - (axis == -1), (axis == 2) - (axis == -2), (axis == 3) - (axis == -3)};
}

rr_space rr_space_of(const rr_file *file) {
  rr_space space = {.flip_v = file->uv_origin_at_bottom, .length_scale = file->meters_per_unit};
  rr_affine axes = {rr_axis_vector(file->right), rr_axis_vector(file->up), rr_axis_vector(file->front), {0, 0, 0}};
  rr_affine_invert(axes, &space.turn);
  space.mirror = rr_affine_determinant(space.turn) < 0;
  if (space.mirror) space.turn.z = rr_scale(space.turn.z, -1);
  space.turns = space.turn.x.x != 1 || space.turn.y.y != 1;
  return space;
}

rr_vec3 rr_space_direction(const rr_space *space, rr_vec3 direction) {
  // Subtracting from zero leaves no negative zero.
  if (space->mirror) direction.z = 0 - direction.z;
  return direction;
}

rr_affine rr_space_matrix(const rr_space *space, rr_affine matrix) {
  if (space->mirror) matrix.z = rr_subtract((rr_vec3){0, 0, 0}, matrix.z);
  return (rr_affine){rr_space_direction(space, matrix.x), rr_space_direction(space, matrix.y),
                     rr_space_direction(space, matrix.z),
                     rr_scale(rr_space_direction(space, matrix.origin), space->length_scale)};
}

void rr_space_vectors(const rr_space *space, float *vectors, size_t count, bool are_lengths) {
  if (!vectors) return;
  double scale = space->length_scale;
  if (are_lengths && scale != 1) {
    for (size_t i = 0; i < count * 3; i++) vectors[i] = (float)(vectors[i] * scale);
  }
  if (space->mirror) {
    for (size_t i = 0; i < count; i++) vectors[i * 3 + 2] = 0 - vectors[i * 3 + 2];
  }
}

float rr_space_factor(const rr_space *space, uint32_t node_field) {
  uint32_t axis = node_field % 3, vector = node_field - axis;
  if (vector == RR_NODE_SCALE || node_field >= RR_NODE_ORDER) return 1;
  if (vector == RR_NODE_ROTATION || vector == RR_NODE_PRE_ROTATION || vector == RR_NODE_POST_ROTATION) {
    return space->mirror && axis != 2 ? -1 : 1;
  }
  return (float)(space->mirror && axis == 2 ? -space->length_scale : space->length_scale);
}

void rr_space_world(const rr_space *space, float vector[3], bool is_length) {
  rr_space_vectors(space, vector, 1, is_length);
  if (space->turns) rr_vec3_store(vector, rr_affine_direction(space->turn, rr_vec3_load(vector)));
}

static uint8_t axis_of(rr_vec3 v) { return (uint8_t)((v.y != 0) + 2 * (v.z != 0)); }

rr_basis rr_basis_of(rr_affine axes) {
  rr_basis basis = {.axes = {axis_of(axes.x), axis_of(axes.y), axis_of(axes.z)}};
  rr_vec3 unused;
  rr_affine_decompose(axes, &unused, &basis.rotation, &unused);
  rr_affine_invert(axes, &basis.inverse);
  return basis;
}

rr_affine rr_axes_facing(rr_vec3 direction) {
  rr_vec3 z = rr_scale(direction, -1), y = direction.y == 0 ? (rr_vec3){0, 1, 0} : (rr_vec3){0, 0, direction.y};
  return (rr_affine){rr_cross(y, z), y, z, {0, 0, 0}};
}
