// World matrices and drawn flags. Parents come first, so each is one loop.
#include "play/hierarchy.h"

#include "scene/rules/node_order.h"

enum { LOCAL_COLUMN_FLOATS = 3 * RR_LANES };

static const rr_node_info *info_of(const rr_scene *scene, uint32_t node) {
  return RR_AT(scene, rr_node_info, scene->nodes) + node;
}

// NULL for a node that inherits by a plain product.
static const rr_unscaled *special_parent(const rr_scene *scene, const rr_pose *pose, uint32_t node) {
  int32_t parent = rr_parent(scene, pose, node);
  if (info_of(scene, node)->inherit == RR_INHERIT_MATRIX || parent < 0) return NULL;
  int32_t position = info_of(scene, (uint32_t)parent)->unscaled;
  return position < 0 ? NULL : RR_AT(pose, rr_unscaled, scene->pose.unscaled) + position;
}

// Works from the local pose, and keeps the node's axes apart from its scale, as the children that inherit scale in a
// special way need them. Nothing is divided, so a zero scale is safe.
static RR_NOINLINE void compose_world(const rr_scene *scene, rr_pose *pose, uint32_t node) {
  const rr_node_info *info = info_of(scene, node);
  const rr_f32x4 *above = (const rr_f32x4 *)rr_world(scene, pose, rr_parent(scene, pose, node)), *axes = above;
  rr_unscaled own = {.inherited = scene->angles.one};
  const rr_unscaled *from = special_parent(scene, pose, node);
  if (from) {
    const float *scale = (const float *)(info->inherit == RR_INHERIT_ALONG_OWN_AXES ? &from->scale : &from->inherited);
    own.inherited =
        (rr_f32x4){scale[info->parent_axes[0]], scale[info->parent_axes[1]], scale[info->parent_axes[2]], 1};
    axes = from->axes;
  }
  const float *lane = rr_lane_of(rr_local_pose(scene, pose), node), *q = lane + RR_ROTATION_FLOAT,
              *s = lane + RR_SCALE_FLOAT;
  const size_t next = RR_LANES;
  float x = q[0], y = q[next], z = q[2 * next], w = q[3 * next], x2 = x + x, y2 = y + y, z2 = z + z;
  const float rotation[3][3] = {{1 - (y * y2 + z * z2), x * y2 + w * z2, x * z2 - w * y2},
                                {x * y2 - w * z2, 1 - (x * x2 + z * z2), y * z2 + w * x2},
                                {x * z2 + w * y2, y * z2 - w * x2, 1 - (x * x2 + y * y2)}};
  own.scale = own.inherited * (rr_f32x4){s[0], s[next], s[2 * next], 1};
  rr_f32x4 *world = RR_IN(pose, rr_f32x4, scene->pose.worlds) + (size_t)node * 4;
  for (int axis = 0; axis < 3; axis++) {
    own.axes[axis] = rr_combine(axes, rotation[axis], 1);
    world[axis] = own.axes[axis] * rr_splat(own.scale[axis]);
  }
  world[3] = rr_combine(above, lane + RR_TRANSLATION_FLOAT, next) + above[3];
  if (info->unscaled >= 0) RR_IN(pose, rr_unscaled, scene->pose.unscaled)[info->unscaled] = own;
}

RR_INLINE void compute_world(const rr_scene *scene, rr_pose *pose, uint32_t node, int32_t parent) {
  if (pose->uses_unscaled && info_of(scene, node)->unscaled >= 0) {
    compose_world(scene, pose, node);
    return;
  }
  rr_f32x4 *worlds = RR_IN(pose, rr_f32x4, scene->pose.worlds);
  rr_multiply_columns(worlds + (size_t)node * 4, worlds + (ptrdiff_t)parent * 4,
                      RR_IN(pose, float, rr_local_matrix_offset(scene, node)), LOCAL_COLUMN_FLOATS, RR_LANES);
}

// `nodes` is NULL for all of them.
static RR_NOINLINE void compute_worlds(const rr_scene *scene, rr_pose *pose, const uint32_t *nodes, uint32_t count,
                                       bool only_dirty) {
  const int32_t *parents = RR_IN(pose, int32_t, scene->pose.parents);
  const uint8_t *dirty = RR_IN(pose, uint8_t, scene->pose.dirty);
  uint8_t *moved = RR_IN(pose, uint8_t, scene->pose.moved);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t node = nodes ? nodes[i] : i;
    if (only_dirty && !(moved[node] = dirty[node / RR_LANES] | moved[parents[node]])) continue;
    compute_world(scene, pose, node, parents[node]);
  }
}

static RR_NOINLINE void multiply_products(rr_pose *pose, const rr_product *step, uint32_t count) {
  // V8 keeps a register for each constant offset of a splat, so the loop spills unless this is hidden from the
  // compiler.
  static const volatile size_t hidden_stride = LOCAL_COLUMN_FLOATS;
  const size_t stride = hidden_stride;
  for (const rr_product *end = step + count; step < end; step++) {
    rr_multiply_columns(RR_IN(pose, rr_f32x4, step->world), RR_IN(pose, rr_f32x4, step->parent),
                        RR_IN(pose, float, step->local), stride, RR_LANES);
  }
}

static const uint32_t *live_order(const rr_scene *scene, const rr_pose *pose) {
  return scene->reparents ? RR_AT(pose, uint32_t, scene->pose.order) : RR_ITEMS(scene, uint32_t, scene->live_nodes);
}

// The scales were surveyed under the parents at rest, so they tell nothing where parents change.
static bool needs_unscaled(const rr_scene *scene, const rr_pose *pose) {
  return scene->has_special_inherit && (pose->uneven_count > 0 || scene->reparents);
}

// A node that is not live has only such ancestors, so the first pass settles it. Live nodes may have a later parent.
void rr_compute_all_worlds(const rr_scene *scene, rr_pose *pose) {
  pose->uses_unscaled = needs_unscaled(scene, pose);
  compute_worlds(scene, pose, NULL, scene->node_count, false);
  if (scene->reparents) compute_worlds(scene, pose, live_order(scene, pose), scene->live_nodes.count, false);
}

// The two ways of inheriting round differently, so all nodes change over together, or a result would show the past.
RR_INLINE bool changed_over(const rr_scene *scene, rr_pose *pose) {
  if (pose->uses_unscaled == needs_unscaled(scene, pose)) return false;
  rr_compute_all_worlds(scene, pose);
  return true;
}

void rr_compute_live_worlds(const rr_scene *scene, rr_pose *pose, bool only_dirty) {
  if (changed_over(scene, pose)) return;
  if (only_dirty || pose->uses_unscaled || scene->reparents) {
    compute_worlds(scene, pose, live_order(scene, pose), scene->live_nodes.count, only_dirty);
  } else {
    multiply_products(pose, RR_AT(scene, rr_product, scene->live_products), scene->live_nodes.count);
  }
}

void rr_compute_scope_worlds(const rr_scene *scene, rr_pose *pose) {
  if (changed_over(scene, pose)) return;
  const rr_product *products = RR_AT(pose, rr_product, scene->pose.scope_products);
  if (pose->uses_unscaled) {
    for (uint32_t i = 0; i < pose->scope_product_count; i++) {
      uint32_t node = (products[i].world - scene->pose.worlds) / (16 * (uint32_t)sizeof(float));
      compute_world(scene, pose, node, rr_parent(scene, pose, node));
    }
  } else {
    multiply_products(pose, products, pose->scope_product_count);
  }
  if (scene->reparents) compute_worlds(scene, pose, live_order(scene, pose), scene->live_nodes.count, false);
}

static void compute_marked(const rr_scene *scene, rr_pose *pose, const uint32_t *nodes, uint32_t first,
                           uint32_t count) {
  const int32_t *parents = RR_IN(pose, int32_t, scene->pose.parents);
  uint8_t *moved = RR_IN(pose, uint8_t, scene->pose.moved);
  for (uint32_t i = first; i < count; i++) {
    uint32_t node = nodes ? nodes[i] : i;
    moved[node] |= moved[parents[node]];
    if (moved[node]) compute_world(scene, pose, node, parents[node]);
  }
}

void rr_compute_moved_worlds(const rr_scene *scene, rr_pose *pose, uint32_t first) {
  if (!changed_over(scene, pose)) {
    compute_marked(scene, pose, NULL, first, scene->node_count);
    if (scene->reparents) compute_marked(scene, pose, live_order(scene, pose), 0, scene->live_nodes.count);
  }
  memset(RR_IN(pose, uint8_t, scene->pose.moved), 0, scene->node_count);
}

void rr_compute_ancestor_worlds(const rr_scene *scene, rr_pose *pose, uint32_t node) {
  uint32_t *path = RR_IN(pose, uint32_t, scene->pose.stack), depth = 0;
  for (int32_t above = rr_parent(scene, pose, node); above >= 0; above = rr_parent(scene, pose, (uint32_t)above))
    path[depth++] = (uint32_t)above;
  while (depth > 0) compose_world(scene, pose, path[--depth]);
}

const rr_f32x4 *rr_rotation_axes(const rr_scene *scene, const rr_pose *pose, uint32_t node) {
  const rr_unscaled *from = pose->uses_unscaled ? special_parent(scene, pose, node) : NULL;
  return from ? from->axes : (const rr_f32x4 *)rr_world(scene, pose, rr_parent(scene, pose, node));
}

void rr_order_live_nodes(const rr_scene *scene, rr_pose *pose) {
  rr_family family = {.nodes = RR_ITEMS(scene, uint32_t, scene->live_nodes),
                      .count = scene->live_nodes.count,
                      .infos = RR_AT(scene, rr_node_info, scene->nodes),
                      .parents = RR_IN(pose, int32_t, scene->pose.parents),
                      .marks = RR_IN(pose, uint8_t, scene->pose.marks),
                      .stack = RR_IN(pose, uint32_t, scene->pose.stack)};
  const int32_t *wanted = RR_IN(pose, int32_t, rr_integer_column(scene, RR_NODE_PARENT));
  for (uint32_t i = 0; i < family.count; i++) family.parents[family.nodes[i]] = wanted[family.nodes[i]];
  rr_sort_parents_first(&family, RR_IN(pose, uint32_t, scene->pose.order));
  int32_t *copies = RR_IN(pose, int32_t, scene->pose.host_parents);
  for (uint32_t i = 0; i < family.count; i++) copies[family.nodes[i]] = family.parents[family.nodes[i]];
}

static void compute_drawn(const rr_scene *scene, rr_pose *pose, const uint32_t *nodes, uint32_t count) {
  const int32_t *parents = RR_IN(pose, int32_t, scene->pose.parents);
  const uint8_t *visible = RR_IN(pose, uint8_t, rr_flag_column(scene, RR_NODE_VISIBLE));
  const uint8_t *deleted = RR_IN(pose, uint8_t, rr_flag_column(scene, RR_NODE_DELETED));
  uint8_t *removed = RR_IN(pose, uint8_t, scene->pose.removed), *drawn = RR_IN(pose, uint8_t, scene->pose.drawn);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t node = nodes ? nodes[i] : i;
    removed[node] = deleted[node] | (parents[node] >= 0 ? removed[parents[node]] : 0);
    drawn[node] = visible[node] & (removed[node] ^ 1);
  }
}

void rr_compute_drawn(const rr_scene *scene, rr_pose *pose, bool only_live) {
  if (!only_live) compute_drawn(scene, pose, NULL, scene->node_count);
  if (only_live || scene->reparents) compute_drawn(scene, pose, live_order(scene, pose), scene->live_nodes.count);
}
