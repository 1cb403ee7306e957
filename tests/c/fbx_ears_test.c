// A polygon's triangles all face its way and add up to its area, for huge and awkward outlines too.
#include <stdio.h>
#include <stdlib.h>

#include "fbx/meshes/polygons.h"

enum { HUGE_COUNT = 100000 };
static float points[HUGE_COUNT * 3];
static uint32_t corners[HUGE_COUNT], triangles[HUGE_COUNT * 3];
static uint32_t count;

static void add(double x, double y) {
  rr_vec3_store(&points[(size_t)count * 3], (rr_vec3){x, y, 0});
  corners[count] = count;
  count++;
}

static void add_polar(double radius, double angle) { add(radius * cos(angle), radius * sin(angle)); }

static double random_fraction(void) {
  static uint32_t state = 1;
  state = state * 1664525 + 1013904223;
  return state / 0x1p32;
}

// Cuts the outline that has been added, and starts the next.
static void check(const char *name, bool is_simple) {
  rr_error error = {0};
  rr_arena arena = {.error = &error};
  bool passed = rr_fbx_clip_ears(&arena, points, corners, count, triangles);
  rr_arena_free(&arena);
  double expected = 0, signed_area = 0, covered = 0;
  for (size_t i = 0; i < count; i++) {
    const float *a = &points[i * 3], *b = &points[(i + 1) % count * 3];
    expected += (double)a[0] * b[1] - (double)a[1] * b[0];
  }
  for (size_t i = 0; passed && i + 2 < count; i++) {
    double area = rr_fbx_area_vector(points, &triangles[i * 3], 3).z;
    signed_area += area;
    covered += fabs(area);
  }
  double tolerance = 1e-9 * covered;
  if (!passed || fabs(signed_area - expected) > tolerance || (is_simple && covered - fabs(expected) > tolerance)) {
    (void)fprintf(stderr, "%s of %u corners: covered %.12g of %.12g %s\n", name, count, covered, expected,
                  error.message);
    exit(1);
  }
  count = 0;
}

static void check_huge_outlines(void) {
  for (int i = 0; i < HUGE_COUNT; i++) add_polar(i % 2 ? 900 : 1000, 2 * RR_PI * i / HUGE_COUNT);
  check("a star", true);

  for (int i = 0; i < HUGE_COUNT; i++) add_polar(100 + 900 * random_fraction(), 2 * RR_PI * i / HUGE_COUNT);
  check("a star of uneven rays", true);

  // Its teeth are long and slanted, which is the worst case for boxes.
  for (int i = 0; i < HUGE_COUNT - 2; i++) add(i + i % 2 * 50000, i % 2 * 50000 + 1);
  add(HUGE_COUNT, 0);
  add(0, 0);
  check("a comb", true);

  // Only its two ends ever have an ear.
  for (int i = 0; i < HUGE_COUNT / 2; i++) add_polar(101 + i * 0.01, i * 0.01);
  for (int i = HUGE_COUNT / 2; i-- > 0;) add_polar(99 + i * 0.01, i * 0.01);
  check("a spiral", true);

  for (int i = 0; i < HUGE_COUNT - 1; i++) add(i, 0);
  add(0, 1);
  check("a triangle with a divided side", true);

  for (int i = 0; i < HUGE_COUNT; i++) add(1, 1);
  check("one point repeated", true);

  for (int i = 0; i < HUGE_COUNT; i++) add(random_fraction(), random_fraction());
  check("a scribble", false);
}

// Columns of random heights have many corners in line with each other, and some repeated.
static void check_skyline(int width) {
  add(width, 0);
  for (int x = width; x > 0; x--) {
    double height = 1 + floor(random_fraction() * 3);
    add(x, height);
    add(x - 1, height);
  }
  for (int x = 0; x < width; x++) add(x, 0);
  check("a skyline", true);
}

int main(void) {
  for (int round = 0; round < 2000; round++) {
    int size = 5 + round % 60;
    for (int i = 0; i < size; i++) add_polar(0.1 + random_fraction(), (round % 2 ? 2 : -2) * RR_PI * i / size);
    check("a random star", true);
    check_skyline(size);
  }
  check_huge_outlines();
  return 0;
}
