// Ear clipping in the polygon's plane. The corners that could lie inside an ear are kept in a tree of boxes, and an
// ear is tried again only when a neighbour has gone, so that a huge polygon takes far less than quadratic time.
#include "fbx/meshes/polygons.h"

// Testing eight corners costs about as much as one more level of boxes.
enum { LEAF_SIZE = 8 };
// A simple polygon needs no second round. One that crosses itself gains little from more, and each visits every corner.
enum { MOST_RETRIES = 8 };
// A search of a sound polygon sees tens of boxes. A hundred times that means a tangle, whose cost would be quadratic.
enum { BOXES_PER_CORNER = 3000 };
#define NONE UINT32_MAX

typedef struct {
  double x, y;
} point;

typedef struct {
  point at;
  uint32_t previous, next;
  uint32_t leaf;            // The box that holds it while it is not convex, else NONE.
  uint32_t queue_position;  // The latest, when it is in the queue more than once.
  bool is_clipped;
} corner;

typedef struct {
  point low, high;
  uint32_t live_count;
} box;

typedef struct {
  corner *corners;
  uint32_t count, left, some_corner;
  // Box 1 is the root, box b holds boxes 2b and 2b + 1, and the leaves hold runs of `blockers`.
  box *boxes;
  uint64_t *blockers;  // A place along a space-filling curve, above the corner's number.
  uint32_t blocker_count, first_leaf;
  uint64_t boxes_seen;
  RR_LIST(uint32_t) queue, blocked;
  uint32_t queue_start;
  uint32_t *triangles;
} clipper;

static double turn(point a, point b, point c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }
static bool coincide(point a, point b) { return a.x == b.x && a.y == b.y; }

static double turn_at(const clipper *k, uint32_t i) {
  const corner *c = &k->corners[i];
  return turn(k->corners[c->previous].at, c->at, k->corners[c->next].at);
}

static void enclose(box *outer, point low, point high, uint32_t count) {
  if (count == 0) return;
  if (outer->live_count == 0) *outer = (box){low, high, 0};
  outer->low = (point){RR_MIN(outer->low.x, low.x), RR_MIN(outer->low.y, low.y)};
  outer->high = (point){RR_MAX(outer->high.x, high.x), RR_MAX(outer->high.y, high.y)};
  outer->live_count += count;
}

// Sixteen bits of a fraction, spread over the even bits.
static uint64_t spread(double fraction) {
  uint32_t bits = (uint32_t)rr_truncate(fraction * 0xffff) & 0xffff;
  bits = (bits | bits << 8) & 0x00ff00ff;
  bits = (bits | bits << 4) & 0x0f0f0f0f;
  bits = (bits | bits << 2) & 0x33333333;
  return (bits | bits << 1) & 0x55555555;
}

// By their upper halves, a byte at a time. Four passes leave them where they began.
RR_NODISCARD static bool sort_keys(rr_arena *arena, uint64_t *keys, uint32_t count) {
  uint64_t *other = RR_TAKE(arena, uint64_t, count);
  RR_TRY(other);
  for (int shift = 32; shift < 64; shift += 8) {
    uint32_t starts[257] = {0};
    for (uint32_t i = 0; i < count; i++) starts[(uint8_t)(keys[i] >> shift) + 1]++;
    for (int byte = 1; byte < 256; byte++) starts[byte] += starts[byte - 1];
    for (uint32_t i = 0; i < count; i++) other[starts[(uint8_t)(keys[i] >> shift)]++] = keys[i];
    uint64_t *sorted = other;
    other = keys;
    keys = sorted;
  }
  return true;
}

RR_NODISCARD static bool build_boxes(rr_arena *arena, clipper *k) {
  box all = {0};
  RR_TRY(k->blockers = RR_TAKE(arena, uint64_t, k->count));
  for (uint32_t i = 0; i < k->count; i++) {
    if (turn_at(k, i) > 0) continue;
    k->blockers[k->blocker_count++] = i;
    enclose(&all, k->corners[i].at, k->corners[i].at, 1);
  }
  double size = RR_MAX(all.high.x - all.low.x, all.high.y - all.low.y);
  if (k->blocker_count > LEAF_SIZE && size > 0) {
    for (uint32_t i = 0; i < k->blocker_count; i++) {
      point at = k->corners[k->blockers[i]].at;
      k->blockers[i] |= (spread((at.x - all.low.x) / size) | spread((at.y - all.low.y) / size) << 1) << 32;
    }
    RR_TRY(sort_keys(arena, k->blockers, k->blocker_count));
  }
  for (k->first_leaf = 1; k->first_leaf * LEAF_SIZE < k->blocker_count;) k->first_leaf *= 2;
  RR_TRY(k->boxes = RR_NEW(arena, box, (uint64_t)k->first_leaf * 2));
  for (uint32_t i = 0; i < k->blocker_count; i++) {
    corner *c = &k->corners[(uint32_t)k->blockers[i]];
    c->leaf = k->first_leaf + i / LEAF_SIZE;
    enclose(&k->boxes[c->leaf], c->at, c->at, 1);
  }
  for (uint32_t b = k->first_leaf * 2 - 1; b > 1; b--) {
    enclose(&k->boxes[b / 2], k->boxes[b].low, k->boxes[b].high, k->boxes[b].live_count);
  }
  return true;
}

static void unblock(clipper *k, corner *c) {
  for (uint32_t b = c->leaf; b != NONE && b > 0; b /= 2) k->boxes[b].live_count--;
  c->leaf = NONE;
}

static bool may_touch(const box *b, const box *bounds, const point ear[3]) {
  if (b->live_count == 0 || b->low.x > bounds->high.x || b->high.x < bounds->low.x || b->low.y > bounds->high.y ||
      b->high.y < bounds->low.y) {
    return false;
  }
  for (int i = 0; i < 3; i++) {
    point from = ear[i], to = ear[(i + 1) % 3];
    point innermost = {to.y < from.y ? b->high.x : b->low.x, to.x > from.x ? b->high.y : b->low.y};
    if (turn(from, to, innermost) < 0) return false;
  }
  return true;
}

// A corner that only repeats one of the ear's, as on either side of a bridge to a hole, is not in its way.
static bool leaf_blocks(const clipper *k, uint32_t leaf, const point ear[3]) {
  uint32_t first = (leaf - k->first_leaf) * LEAF_SIZE;
  for (uint32_t i = first; i < RR_MIN(first + LEAF_SIZE, k->blocker_count); i++) {
    const corner *c = &k->corners[(uint32_t)k->blockers[i]];
    if (c->leaf != NONE && turn(ear[2], ear[0], c->at) >= 0 && turn(ear[0], ear[1], c->at) >= 0 &&
        turn(ear[1], ear[2], c->at) >= 0 && !coincide(c->at, ear[0]) && !coincide(c->at, ear[1]) &&
        !coincide(c->at, ear[2])) {
      return true;
    }
  }
  return false;
}

static bool is_blocked(clipper *k, const point ear[3]) {
  box bounds = {0};
  for (int i = 0; i < 3; i++) enclose(&bounds, ear[i], ear[i], 1);
  for (uint32_t b = 1; b > 0;) {
    k->boxes_seen++;
    bool touches = may_touch(&k->boxes[b], &bounds, ear);
    if (touches && b < k->first_leaf) {
      b *= 2;
      continue;
    }
    if (touches && leaf_blocks(k, b, ear)) return true;
    while (b % 2 == 1) b /= 2;
    b += b > 0;
  }
  return false;
}

RR_NODISCARD static bool enqueue(rr_arena *arena, clipper *k, uint32_t i) {
  k->corners[i].queue_position = k->queue.count;
  uint32_t *entry = RR_PUSH(arena, &k->queue);
  RR_TRY(entry);
  *entry = i;
  return true;
}

// Its neighbours go to the back of the queue, so that ears are cut all the way round and stay small.
RR_NODISCARD static bool clip(rr_arena *arena, clipper *k, uint32_t i) {
  corner *c = &k->corners[i];
  *k->triangles++ = c->previous;
  *k->triangles++ = i;
  *k->triangles++ = c->next;
  k->corners[c->previous].next = k->some_corner = c->next;
  k->corners[c->next].previous = c->previous;
  c->is_clipped = true;
  k->left--;
  unblock(k, c);
  if (turn_at(k, c->previous) > 0) unblock(k, &k->corners[c->previous]);
  if (turn_at(k, c->next) > 0) unblock(k, &k->corners[c->next]);
  return enqueue(arena, k, c->previous) && enqueue(arena, k, c->next);
}

RR_NODISCARD static bool try_corner(rr_arena *arena, clipper *k, uint32_t i) {
  const corner *c = &k->corners[i];
  const point ear[3] = {k->corners[c->previous].at, c->at, k->corners[c->next].at};
  double area = turn(ear[0], ear[1], ear[2]);
  // A repeated corner or a spike holds no area, but a corner along a straight side is needed as the base of an ear.
  double onward = (ear[1].x - ear[0].x) * (ear[2].x - ear[1].x) + (ear[1].y - ear[0].y) * (ear[2].y - ear[1].y);
  if (area == 0 && onward <= 0) return clip(arena, k, i);
  if (!(area > 0)) return true;
  if (!is_blocked(k, ear)) return clip(arena, k, i);
  uint32_t *entry = RR_PUSH(arena, &k->blocked);
  RR_TRY(entry);
  *entry = i;
  return true;
}

// A polygon that crosses itself can run out of ears, and must still lose a corner: a convex one if it has any.
static uint32_t least_bad_corner(clipper *k) {
  while (k->blocked.count > 0) {
    uint32_t i = k->blocked.items[--k->blocked.count];
    if (!k->corners[i].is_clipped && turn_at(k, i) > 0) return i;
  }
  return k->some_corner;
}

RR_NODISCARD static bool clip_all(rr_arena *arena, clipper *k) {
  for (uint32_t retries = 0, left_at_retry = NONE; k->left > 2;) {
    if (k->boxes_seen > (uint64_t)k->count * BOXES_PER_CORNER) {
      return rr_fail(arena->error, RR_ERROR_LIMIT_EXCEEDED,
                     "a polygon of %u corners is too tangled to cut into triangles; triangulate it before exporting",
                     k->count);
    }
    if (k->queue_start < k->queue.count) {
      uint32_t queue_position = k->queue_start++, i = k->queue.items[queue_position];
      if (!k->corners[i].is_clipped && k->corners[i].queue_position == queue_position) RR_TRY(try_corner(arena, k, i));
    } else if (k->left < left_at_retry && retries++ < MOST_RETRIES) {
      left_at_retry = k->left;
      for (uint32_t n = 0, i = k->some_corner; n < k->left; n++, i = k->corners[i].next) RR_TRY(enqueue(arena, k, i));
    } else {
      RR_TRY(clip(arena, k, least_bad_corner(k)));
    }
  }
  return true;
}

bool rr_fbx_clip_ears(rr_arena *arena, const float *points, const uint32_t *corners, uint32_t count,
                      uint32_t *triangles) {
  clipper k = {.corners = RR_TAKE(arena, corner, count), .count = count, .left = count, .triangles = triangles};
  RR_TRY(k.corners);
  rr_vec3 normal = rr_normalize(rr_fbx_area_vector(points, corners, count), (rr_vec3){0, 0, 1});
  rr_vec3 right = rr_perpendicular(normal), up = rr_cross(normal, right);
  rr_vec3 origin = rr_vec3_load(&points[(size_t)corners[0] * 3]);
  for (uint32_t i = 0; i < count; i++) {
    rr_vec3 offset = rr_subtract(rr_vec3_load(&points[(size_t)corners[i] * 3]), origin);
    point at = {rr_dot(offset, right), rr_dot(offset, up)};
    k.corners[i] = (corner){.at = isfinite(at.x + at.y) ? at : (point){0, 0},
                            .previous = (i + count - 1) % count,
                            .next = (i + 1) % count,
                            .leaf = NONE};
  }
  return build_boxes(arena, &k) && clip_all(arena, &k);
}
