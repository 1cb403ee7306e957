// World matrices at rest, from the file's own 64-bit numbers.
#include "fbx/nodes/nodes.h"

// A node's world matrix is `unscaled` times the product of its own scale and the one that it takes from above.
struct rr_fbx_rest_transform {
  rr_affine unscaled;
  rr_vec3 taken_scale, scale;
  int32_t waiting_child;
  bool is_known;
};

static rr_affine world_of(const rr_fbx_rest_transform *transform) {
  const rr_affine *m = &transform->unscaled;
  return (rr_affine){rr_scale(m->x, transform->scale.x), rr_scale(m->y, transform->scale.y),
                     rr_scale(m->z, transform->scale.z), m->origin};
}

static rr_vec3 vector_of(rr_fbx_reader *reader, int32_t node, const char *name, double fallback) {
  rr_fbx_property property = rr_fbx_property_of(&reader->tree, reader->node_objects.items[node], rr_text_of(name));
  double *numbers = property.numbers;
  for (int i = 0; i < 3; i++) numbers[i] = property.exists && isfinite((float)numbers[i]) ? numbers[i] : fallback;
  return (rr_vec3){numbers[0], numbers[1], numbers[2]};
}

static rr_vec3 field_of(rr_fbx_reader *reader, int32_t node, int field) {
  return vector_of(reader, node, rr_fbx_transform_names[field / 3], field == RR_NODE_SCALE);
}

rr_affine rr_fbx_geometric_transform(rr_fbx_reader *reader, int32_t node) {
  return rr_affine_compose(vector_of(reader, node, rr_fbx_geometric_names[0], 0),
                           rr_fbx_rotation(vector_of(reader, node, rr_fbx_geometric_names[1], 0), RR_ORDER_XYZ),
                           vector_of(reader, node, rr_fbx_geometric_names[2], 1));
}

// The node holds zeros where the file has switched the property off.
static rr_quat extra_rotation(rr_fbx_reader *reader, int32_t node, int field, const float *kept) {
  if (rr_length(rr_vec3_load(kept)) == 0) return RR_QUAT_IDENTITY;
  return rr_fbx_rotation(field_of(reader, node, field), RR_ORDER_XYZ);
}

static void place(rr_fbx_reader *reader, int32_t index) {
  const rr_vec3 one = {1, 1, 1};
  const rr_node *node = &reader->builder->nodes.items[index];
  const rr_fbx_rest_transform *parent = node->parent >= 0 ? &reader->rest_transforms[node->parent] : NULL;
  rr_fbx_rest_transform *transform = &reader->rest_transforms[index];
  rr_vec3 translation = field_of(reader, index, RR_NODE_TRANSLATION), scale = field_of(reader, index, RR_NODE_SCALE);
  rr_quat rotation = rr_fbx_rotation(field_of(reader, index, RR_NODE_ROTATION), node->order);
  if (node->pivots) {
    rr_quat pre = extra_rotation(reader, index, RR_NODE_PRE_ROTATION, node->pivots->pre_rotation);
    rr_quat post = extra_rotation(reader, index, RR_NODE_POST_ROTATION, node->pivots->post_rotation);
    rotation = rr_quat_multiply(rr_quat_multiply(pre, rotation), rr_quat_conjugate(post));
    rr_vec3 pivot = field_of(reader, index, RR_NODE_ROTATION_PIVOT);
    rr_vec3 shift = rr_multiply(rr_subtract(one, scale), field_of(reader, index, RR_NODE_SCALING_PIVOT));
    shift =
        rr_quat_rotate(rotation, rr_subtract(rr_add(shift, field_of(reader, index, RR_NODE_SCALING_OFFSET)), pivot));
    translation = rr_add(rr_add(translation, field_of(reader, index, RR_NODE_ROTATION_OFFSET)), rr_add(pivot, shift));
  }
  rr_affine above = parent ? world_of(parent) : RR_AFFINE_IDENTITY;
  transform->taken_scale = one;
  if (parent && node->inherit != RR_INHERIT_MATRIX) {
    above = parent->unscaled;
    translation = rr_multiply(parent->scale, translation);
    transform->taken_scale = node->inherit == RR_INHERIT_SKIP_PARENT ? parent->taken_scale : parent->scale;
  }
  transform->unscaled = rr_affine_multiply(above, rr_affine_compose(translation, rotation, one));
  transform->scale = rr_multiply(transform->taken_scale, scale);
  transform->is_known = true;
}

bool rr_fbx_rest_world(rr_fbx_reader *reader, int32_t node, rr_affine *world) {
  const rr_node *nodes = reader->builder->nodes.items;
  if (!reader->rest_transforms)
    RR_TRY(reader->rest_transforms = RR_NEW(reader->arena, rr_fbx_rest_transform, reader->builder->nodes.count));
  rr_fbx_rest_transform *transforms = reader->rest_transforms;
  // Climbs to the first known ancestor, leaving a trail to come back down by.
  int32_t below = -1;
  for (int32_t at = node; at >= 0 && !transforms[at].is_known; below = at, at = nodes[at].parent) {
    transforms[at].waiting_child = below;
  }
  for (int32_t at = below; at >= 0; at = transforms[at].waiting_child) {
    place(reader, at);
  }
  *world = world_of(&transforms[node]);
  return true;
}
