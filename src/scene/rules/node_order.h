// Puts parents before their children and breaks cycles, at rest and whenever a parent changes.
#ifndef RR_SCENE_RULES_NODE_ORDER_H
#define RR_SCENE_RULES_NODE_ORDER_H

#include "scene/block.h"

typedef struct {
  const uint32_t *nodes;  // NULL for 0, 1, 2 and so on. Ancestors that are not listed must already be in order.
  uint32_t count;
  const rr_node_info *infos;  // For file positions; NULL when they are the indices.
  int32_t *parents;           // Of a cycle, the member that is last in the file gets -1.
  uint8_t *marks;             // Scratch: a zero per node, before and after.
  uint32_t *stack;            // Scratch: `count` items.
} rr_family;

// Writes the nodes with parents first, and otherwise as listed. Gives a node that lost its parent, or -1.
int32_t rr_sort_parents_first(const rr_family *family, uint32_t *order);

#endif
