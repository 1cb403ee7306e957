#include "play/read/query.h"

#include "play/publish.h"
#include "scene/rules/bounds.h"

void rr_pose_palette(const rr_scene *scene, const rr_pose *pose, uint32_t node, uint32_t mesh, float *matrices) {
  rr_range joints = RR_ITEMS(scene, rr_mesh_info, scene->meshes)[mesh].joints;
  const rr_f32x4 *worlds = RR_AT(pose, rr_f32x4, scene->pose.worlds);
  rr_f32x4 *out = (rr_f32x4 *)matrices;
  if (joints.count == 0) {
    int32_t transform = RR_AT(scene, rr_node_info, scene->nodes)[node].mesh_transform;
    const float *inner = transform < 0 ? rr_world(scene, pose, -1)
                                       : RR_AT(scene, float, scene->mesh_transforms) + (size_t)transform * 16;
    rr_multiply_columns(out, worlds + (size_t)node * 4, inner, 4, 1);
  }
  const int32_t *nodes = RR_AT(scene, int32_t, scene->joint_nodes) + joints.offset;
  const float *inverse_binds = RR_AT(scene, float, scene->inverse_binds) + (size_t)joints.offset * 16;
  for (size_t j = 0; j < joints.count; j++) {
    size_t driver = nodes[j] < 0 ? node : (size_t)nodes[j];
    rr_multiply_columns(out + j * 4, worlds + driver * 4, inverse_binds + j * 16, 4, 1);
  }
}

// The shapes of a morph in order of full weight, with an empty one at 0 that comes first among equals. Index -1 is the
// empty shape.
typedef struct {
  const float *full_weights;
  int32_t count;
} shape_line;

enum { NO_SHAPE = -2 };

static float place_of(shape_line line, int32_t shape) { return shape < 0 ? 0 : line.full_weights[shape]; }

// The nearest shape on one side of a position, which is a weight and an index to break ties.
static int32_t neighbour(shape_line line, float weight, int32_t index, bool above) {
  int32_t best = NO_SHAPE;
  for (int32_t shape = -1; shape < line.count; shape++) {
    float place = place_of(line, shape);
    if (shape == index || (place > weight || (place == weight && shape > index)) != above) continue;
    if (best == NO_SHAPE || (above ? place < place_of(line, best) : place >= place_of(line, best))) best = shape;
  }
  return best;
}

static void weigh_shapes(shape_line line, float weight, float *factors) {
  for (int32_t shape = 0; shape < line.count; shape++) factors[shape] = 0;
  int32_t low = neighbour(line, weight, line.count, false), high = neighbour(line, weight, line.count, true);
  // Beyond the ends, the outermost two carry on.
  if (high == NO_SHAPE) {
    high = low;
    low = neighbour(line, place_of(line, high), high, false);
  } else if (low == NO_SHAPE) {
    low = high;
    high = neighbour(line, place_of(line, low), low, true);
  }
  if (low == NO_SHAPE || high == NO_SHAPE || place_of(line, low) == place_of(line, high)) return;
  float fraction = (weight - place_of(line, low)) / (place_of(line, high) - place_of(line, low));
  if (low >= 0) factors[low] = 1 - fraction;
  if (high >= 0) factors[high] = fraction;
}

uint32_t rr_pose_shape_weights(const rr_scene *scene, const rr_pose *pose, uint32_t mesh, float *weights) {
  uint32_t count = 0;
  rr_range morphs = RR_ITEMS(scene, rr_mesh_info, scene->meshes)[mesh].morphs;
  for (uint32_t morph = morphs.offset; morph < morphs.offset + morphs.count; morph++) {
    rr_range shapes = RR_AT(scene, rr_range, scene->morph_shapes)[morph];
    shape_line line = {RR_AT(scene, float, scene->full_weights) + shapes.offset, (int32_t)shapes.count};
    weigh_shapes(line, RR_AT(pose, float, scene->pose.host_morphs)[morph], weights + count);
    count += shapes.count;
  }
  return count;
}

RR_COLD rr_order rr_pose_euler(const rr_scene *scene, const rr_pose *pose, uint32_t node, float *radians) {
  rr_order order = RR_AT(scene, rr_node_info, scene->nodes)[node].order;
  if (order == RR_ORDER_NONE) order = RR_ORDER_XYZ;
  const float *inputs = RR_AT(pose, float, rr_input_offset(scene, node, RR_NODE_ROTATION));
  rr_vec3 angles = rr_scale(rr_lane_vec3(inputs), scene->radians_per_unit);
  // Fixed rotations, rigid blending and edits all make the rotation something other than the file's angles.
  rr_quat rotation = rr_published_transform(scene, pose, node).rotation, own = rr_quat_from_euler(angles, order);
  rr_quat apart = rr_quat_sum(rotation, 1, own, rr_quat_dot(rotation, own) < 0 ? 1 : -1);
  rr_vec3_store(radians, !scene->has_quaternions && rr_quat_dot(apart, apart) < 1e-12
                             ? angles
                             : rr_quat_to_euler(rotation, order));
  return order;
}

RR_COLD int32_t rr_pose_placement(const rr_scene *scene, const rr_pose *pose, uint32_t index, float *vectors) {
  const rr_placement *placement = RR_ITEMS(scene, rr_placement, scene->placements) + index;
  rr_affine world = rr_affine_load(rr_world(scene, pose, placement->node));
  rr_vec3 direction = rr_vec3_load(placement->direction), up = rr_vec3_load(placement->up);
  rr_vec3_store(vectors, rr_affine_point(world, rr_vec3_load(placement->position)));
  rr_vec3_store(vectors + 3, rr_normalize(rr_affine_direction(world, direction), direction));
  rr_vec3_store(vectors + 6, rr_normalize(rr_affine_direction(world, up), up));
  return placement->node;
}

bool rr_pose_rigid_bounds(const rr_scene *scene, const rr_pose *pose, int32_t only, float *bounds) {
  // The box so far is the first two of the points that each new box is taken round.
  float points[10 * 3] = {INFINITY, INFINITY, INFINITY, INFINITY, INFINITY, INFINITY};
  bool any = false;
  for (uint32_t node = (uint32_t)RR_MAX(only, 0); node < (only < 0 ? scene->node_count : (uint32_t)only + 1); node++) {
    int32_t mesh = rr_node_integer(scene, pose, node, RR_NODE_MESH);
    if ((uint32_t)mesh >= scene->meshes.count || (only < 0 && !RR_AT(pose, uint8_t, scene->pose.drawn)[node])) continue;
    const rr_mesh_info *info = RR_ITEMS(scene, rr_mesh_info, scene->meshes) + mesh;
    if (!info->has_bounds || info->joints.count > 0 || info->morphs.count > 0) continue;
    rr_f32x4 matrix[4];
    rr_pose_palette(scene, pose, node, (uint32_t)mesh, (float *)matrix);
    for (size_t corner = 0; corner < 8; corner++) {
      const float local[3] = {info->bounds[corner & 1 ? 3 : 0], info->bounds[corner & 2 ? 4 : 1],
                              info->bounds[corner & 4 ? 5 : 2]};
      rr_f32x4 point = rr_combine(matrix, local, 1) + matrix[3];
      memcpy(points + (2 + corner) * 3, &point, 3 * sizeof(float));
    }
    any = rr_bound_points(points, 10, bounds);
    memcpy(points, bounds, 6 * sizeof(float));
  }
  return any;
}
