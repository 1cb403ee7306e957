#include "play/mix/scope.h"

#include "play/hierarchy.h"
#include "play/materials.h"
#include "play/publish.h"

void rr_own_scope(const rr_scene *scene, uint8_t *nodes) {
  const rr_node_info *infos = RR_AT(scene, rr_node_info, scene->nodes);
  for (uint32_t node = 0; node < scene->node_count; node++) {
    nodes[node] = (infos[node].changes & RR_CHANGE_LOCAL ? RR_SCOPE_POSED : 0) |
                  (infos[node].changes & RR_CHANGE_PLACEMENT ? RR_SCOPE_PLACED : 0) |
                  (infos[node].changes & RR_CHANGE_SWITCHES ? RR_SCOPE_SWITCHED : 0);
  }
}

static void list_groups(const rr_scene *scene, rr_pose *pose, const uint8_t *nodes) {
  uint32_t *groups = RR_IN(pose, uint32_t, scene->pose.scope_groups), count = 0;
  pose->scope_has_switches = scene->drives_switches;
  for (int wants_placed = 1; wants_placed >= 0; wants_placed--) {
    for (uint32_t group = 0; group < scene->group_count; group++) {
      uint8_t flags = 0;
      for (uint32_t node = group * RR_LANES; node < RR_MIN((group + 1) * RR_LANES, scene->node_count); node++)
        flags |= nodes[node];
      if (flags & RR_SCOPE_SWITCHED) pose->scope_has_switches = true;
      if (flags & RR_SCOPE_POSED && ((flags & RR_SCOPE_PLACED) != 0) == wants_placed) groups[count++] = group;
    }
    if (wants_placed) pose->scope_placed_count = count;
  }
  pose->scope_group_count = count;
}

// Spreads RR_SCOPE_POSED to all whose world matrix follows.
static void list_products(const rr_scene *scene, rr_pose *pose, uint8_t *nodes) {
  const rr_node_info *infos = RR_AT(scene, rr_node_info, scene->nodes);
  const uint32_t *by_depth = RR_AT(scene, uint32_t, scene->nodes_by_depth);
  rr_product *products = RR_IN(pose, rr_product, scene->pose.scope_products);
  pose->scope_product_count = 0;
  for (uint32_t i = 0; i < scene->node_count; i++) {
    uint32_t node = by_depth[i];
    int32_t parent = rr_parent(scene, pose, node);
    if (infos[node].changes & RR_CHANGE_MOVES || (parent >= 0 && nodes[parent] & RR_SCOPE_POSED))
      nodes[node] |= RR_SCOPE_POSED;
    if (nodes[node] & RR_SCOPE_POSED) products[pose->scope_product_count++] = rr_product_of(scene, node, parent);
  }
}

void rr_set_scope(const rr_scene *scene, rr_pose *pose, uint8_t *nodes) {
  rr_pose_reset(scene, pose);
  memcpy(RR_IN(pose, uint8_t, scene->pose.rest_local_pose), rr_local_pose(scene, pose), scene->pose.local_pose.size);
  list_groups(scene, pose, nodes);
  list_products(scene, pose, nodes);
  for (uint32_t node = 0; node < scene->node_count; node++) nodes[node] = nodes[node] != 0;
}

void rr_compute_scope_results(const rr_scene *scene, rr_pose *pose) {
  if (scene->reparents) rr_order_live_nodes(scene, pose);
  rr_check_scales(scene, pose, rr_scope_groups(scene, pose), pose->scope_placed_count);
  rr_compute_scope_worlds(scene, pose);
  if (pose->scope_has_switches) rr_compute_drawn(scene, pose, false);
  if (scene->animated_materials.count > 0) rr_resolve_materials(scene, pose, true);
  rr_publish(scene, pose);
}
