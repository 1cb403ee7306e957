#include "scene/rules/node_order.h"

enum { PLACED, WAITING, ON_PATH };

static uint32_t file_position(const rr_family *family, int32_t node) {
  return family->infos ? family->infos[node].file_position : (uint32_t)node;
}

static int32_t break_cycle(const rr_family *family, int32_t member) {
  int32_t last = member;
  for (int32_t node = family->parents[member]; node != member; node = family->parents[node]) {
    if (file_position(family, node) > file_position(family, last)) last = node;
  }
  family->parents[last] = -1;
  return last;
}

int32_t rr_sort_parents_first(const rr_family *family, uint32_t *order) {
  uint8_t *marks = family->marks;
  int32_t orphan = -1;
  for (uint32_t i = 0; i < family->count; i++) marks[family->nodes ? family->nodes[i] : i] = WAITING;
  for (uint32_t i = 0; i < family->count;) {
    uint32_t depth = 0;
    int32_t node = (int32_t)(family->nodes ? family->nodes[i] : i);
    for (; node >= 0 && marks[node] == WAITING; node = family->parents[node]) {
      marks[node] = ON_PATH;
      family->stack[depth++] = (uint32_t)node;
    }
    if (node >= 0 && marks[node] == ON_PATH) {
      // The same walk is made again, and now ends at a root.
      orphan = break_cycle(family, node);
      while (depth > 0) marks[family->stack[--depth]] = WAITING;
      continue;
    }
    while (depth > 0) {
      *order = family->stack[--depth];
      marks[*order++] = PLACED;
    }
    i++;
  }
  return orphan;
}
