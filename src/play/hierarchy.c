// World matrices and drawn flags. Parents come first, so each is one loop.
#include "play/stages.h"
#include "scene/rules.h"

enum { LOCAL_COLUMN_FLOATS = 3 * RR_LANES };

// Keeps a node's axes apart from its scale, as the children that inherit scale in a special way need them. Nothing is
// divided, so a zero scale is safe.
static RR_NOINLINE void compute_framed(const rr_scene *scene, rr_pose *pose, uint32_t node, int32_t parent) {
  const rr_node_info *infos = RR_AT(scene, rr_node_info, scene->nodes), *info = &infos[node];
  rr_frame *frames = RR_IN(pose, rr_frame, scene->pose.frames), *frame = &frames[info->frame];
  const rr_f32x4 *above = (const rr_f32x4 *)rr_world(scene, pose, parent), *axes = above;
  rr_f32x4 inherited = scene->angles.one;
  if (info->inherit != RR_INHERIT_MATRIX && parent >= 0 && infos[parent].frame >= 0) {
    const rr_frame *from = &frames[infos[parent].frame];
    const float *scale = (const float *)(info->inherit == RR_INHERIT_ALONG_OWN_AXES ? &from->scale : &from->inherited);
    inherited = (rr_f32x4){scale[info->parent_axes[0]], scale[info->parent_axes[1]], scale[info->parent_axes[2]], 1};
    axes = from->axes;
  }
  const float *q = RR_IN(pose, float, scene->pose.rotations) + (size_t)node * 4;
  float x = q[0], y = q[1], z = q[2], w = q[3], x2 = x + x, y2 = y + y, z2 = z + z;
  const float rotation[3][3] = {{1 - (y * y2 + z * z2), x * y2 + w * z2, x * z2 - w * y2},
                                {x * y2 - w * z2, 1 - (x * x2 + z * z2), y * z2 + w * x2},
                                {x * z2 + w * y2, y * z2 - w * x2, 1 - (x * x2 + y * y2)}};
  rr_f32x4 scale = inherited * rr_load4(RR_IN(pose, float, scene->pose.scales) + (size_t)node * 3);
  rr_f32x4 *world = RR_IN(pose, rr_f32x4, scene->pose.worlds) + (size_t)node * 4;
  for (int axis = 0; axis < 3; axis++) {
    frame->axes[axis] = rr_combine(axes, rotation[axis], 1);
    world[axis] = frame->axes[axis] * rr_splat(scale[axis]);
  }
  world[3] = rr_combine(above, RR_IN(pose, float, scene->pose.translations) + (size_t)node * 3, 1) + above[3];
  frame->scale = scale;
  frame->inherited = inherited;
}

// `nodes` is NULL for all of them.
static RR_NOINLINE void compute_worlds(const rr_scene *scene, rr_pose *pose, const uint32_t *nodes, uint32_t count,
                                       bool only_dirty) {
  const bool has_frames = scene->has_frames;
  const rr_node_info *infos = RR_AT(scene, rr_node_info, scene->nodes);
  const int32_t *parents = RR_IN(pose, int32_t, scene->pose.parents);
  const uint8_t *dirty = RR_IN(pose, uint8_t, scene->pose.dirty);
  uint8_t *moved = RR_IN(pose, uint8_t, scene->pose.moved);
  rr_f32x4 *worlds = RR_IN(pose, rr_f32x4, scene->pose.worlds);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t node = nodes ? nodes[i] : i;
    int32_t parent = parents[node];
    if (only_dirty && !(moved[node] = dirty[node / RR_LANES] | moved[parent])) continue;
    if (has_frames && infos[node].frame >= 0) {
      compute_framed(scene, pose, node, parent);
    } else {
      rr_multiply_columns(worlds + (size_t)node * 4, worlds + (ptrdiff_t)parent * 4,
                          RR_IN(pose, float, rr_local_offset(scene, node)), LOCAL_COLUMN_FLOATS, RR_LANES);
    }
  }
}

static const uint32_t *live_order(const rr_scene *scene, const rr_pose *pose) {
  return scene->reparents ? RR_AT(pose, uint32_t, scene->pose.order) : RR_ITEMS(scene, uint32_t, scene->live_nodes);
}

void rr_compute_live_worlds(const rr_scene *scene, rr_pose *pose, bool only_dirty) {
  if (only_dirty || !scene->live_products) {
    compute_worlds(scene, pose, live_order(scene, pose), scene->live_nodes.count, only_dirty);
    return;
  }
  // V8 keeps a register for each constant offset of a splat, so the loop spills unless this is hidden from the
  // compiler.
  static const volatile size_t hidden_stride = LOCAL_COLUMN_FLOATS;
  const size_t stride = hidden_stride;
  const rr_product *step = RR_AT(scene, rr_product, scene->live_products);
  for (const rr_product *end = step + scene->live_nodes.count; step < end; step++) {
    rr_multiply_columns(RR_IN(pose, rr_f32x4, step->world), RR_IN(pose, rr_f32x4, step->parent),
                        RR_IN(pose, float, step->local), stride, RR_LANES);
  }
}

// A node that is not live has only such ancestors, so the first pass settles it. Live nodes may have a later parent.
void rr_compute_all_worlds(const rr_scene *scene, rr_pose *pose) {
  compute_worlds(scene, pose, NULL, scene->node_count, false);
  if (scene->reparents) rr_compute_live_worlds(scene, pose, false);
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
