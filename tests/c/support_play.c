// Plays a scene in every way that a host can, and checks that no result depends on what was played before.
#include "play/motion.h"
#include "play/query.h"
#include "support_exercise.h"

// So that the work stays in proportion to the file.
enum { MOST_CLIPS = 16, MOST_DEFORMED = 32 };

// Shares of a clip's duration: close neighbours, jumps, both ends and far outside.
static const double moments[] = {-2.3, 0, 0.01, 0.25, 0.26, 0.5, 0.77, 1, 1.6, 1e12};

static void require_same(const rr_pose *a, const rr_pose *b, uint32_t offset, size_t word_count) {
  const uint32_t *left = RR_AT(a, uint32_t, offset), *right = RR_AT(b, uint32_t, offset);
  if (memcmp(left, right, word_count * 4) == 0) return;
  // WebAssembly does not promise the bits of a NaN.
  for (size_t i = 0; i < word_count; i++) {
    if (left[i] == right[i] || (isnan(rr_load_f32(left + i)) && isnan(rr_load_f32(right + i)))) continue;
    (void)fprintf(stderr, "word %zu of the part at %u is %a or %a\n", i, offset, rr_load_f32(left + i),
                  rr_load_f32(right + i));
    REQUIRE(!"a pose is a pure function of time");
  }
}

static void require_same_pose(const rr_scene *scene, const rr_pose *a, const rr_pose *b) {
  const rr_pose_layout *at = &scene->pose;
  size_t count = scene->node_count, animated = scene->animated_materials.count;
  require_same(a, b, at->integers, (at->duals - at->integers) / 4);
  require_same(a, b, at->translations, count * 3);
  require_same(a, b, at->rotations, count * 4);
  require_same(a, b, at->scales, count * 3);
  require_same(a, b, at->parents, count);
  require_same(a, b, at->worlds, count * 16);
  require_same(a, b, at->materials, animated * RR_MATERIAL_FIELD_COUNT);
  require_same(a, b, at->material_bases, animated);
  REQUIRE(memcmp(RR_AT(a, uint8_t, at->drawn), RR_AT(b, uint8_t, at->drawn), count) == 0);
  REQUIRE(memcmp(RR_AT(a, uint8_t, at->removed), RR_AT(b, uint8_t, at->removed), count) == 0);
}

// A host's storage holds whatever was there before.
static rr_pose *new_pose(const rr_scene *scene, uint8_t fill) {
  rr_pose *pose = exercise_memory(scene->pose.size, fill);
  rr_pose_reset(scene, pose);
  return pose;
}

static float *room_like(const float *array, const rr_deformable *mesh, size_t width) {
  return array ? exercise_memory((mesh->vertex_count * width + 4) * sizeof(float), 0) : NULL;
}

static void deform(const rr_scene *scene, const rr_pose *pose, uint32_t node, uint32_t index,
                   const rr_deformable *mesh) {
  float *palette = exercise_memory((size_t)mesh->joint_count * 64, 0);
  float *weights = exercise_memory(mesh->shape_count * sizeof(float), 0);
  rr_pose_palette(scene, pose, node, index, palette);
  rr_pose_shape_weights(scene, pose, index, weights);
  rr_vertices out = {room_like(mesh->rest.positions, mesh, 3), room_like(mesh->rest.normals, mesh, 3),
                     room_like(mesh->rest.tangents, mesh, 4)};
  rr_deform(mesh, palette, weights, exercise_memory((size_t)mesh->joint_count * RR_DEFORM_SCRATCH_BYTES, 0xff), &out);
}

static void query(const rr_scene *scene, const rr_pose *pose, const rr_deformable *meshes) {
  float numbers[9];
  for (uint32_t node = 0, deformed = 0; node < scene->node_count; node++) {
    int32_t mesh = rr_node_integer(scene, pose, node, RR_NODE_MESH);
    int32_t parent = RR_AT(pose, int32_t, scene->pose.parents)[node];
    REQUIRE(mesh >= -1 && mesh < (int32_t)scene->meshes.count);
    REQUIRE(parent >= -1 && parent < (int32_t)scene->node_count);
    rr_pose_euler(scene, pose, node, numbers);
    REQUIRE(rr_pose_base_material(scene, pose, node, node % 3) >= -1);
    if (mesh >= 0 && deformed++ < MOST_DEFORMED) deform(scene, pose, node, (uint32_t)mesh, &meshes[mesh]);
  }
  for (uint32_t i = 0; i < scene->placements.count; i++) rr_pose_placement(scene, pose, i, numbers);
  rr_pose_rigid_bounds(scene, pose, -1, numbers);
}

static void retarget(const rr_scene *scene, uint32_t clip, double seconds) {
  uint32_t count = scene->node_count;
  if (count == 0) return;
  int32_t *sources = exercise_memory(count * sizeof *sources, 0);
  for (uint32_t i = 0; i < count; i++) sources[i] = i % 5 == 4 ? -1 : (int32_t)i;
  rr_motion motion;
  rr_motion_init(&motion, (rr_rig){scene, new_pose(scene, 0xff)}, clip);
  rr_motion_bind(&motion, (rr_rig){scene, new_pose(scene, 0)}, sources,
                 exercise_memory(rr_motion_link_size(count, count), 0xff));
  rr_motion_hold(&motion, count / 2, 1);
  float rotation[4];
  rr_motion_bake(&motion, &seconds, 1, &(uint32_t){count - 1}, 1,
                 &(rr_bake_channel){RR_BAKE_ROTATION, 0, sizeof rotation, (uint8_t *)rotation}, 1);
}

void exercise_scene(const rr_scene *scene, const rr_deformable *meshes, const double *durations) {
  rr_pose *fresh = new_pose(scene, 0), *forwards = new_pose(scene, 0xff), *backwards = new_pose(scene, 0x7f);
  require_same_pose(scene, fresh, forwards);
  if (scene->clips.count == 0) query(scene, fresh, meshes);
  const size_t count = RR_COUNT_OF(moments);
  for (uint32_t clip = 0; clip < RR_MIN(scene->clips.count, MOST_CLIPS); clip++) {
    double duration = RR_MIN(RR_MAX(durations[clip], 1e-3), 1e200);
    for (size_t i = 0; i < 2 * count; i++) {
      bool is_forwards = i < count;
      rr_pose *played = is_forwards ? forwards : backwards;
      double seconds = moments[is_forwards ? i : 2 * count - 1 - i] * duration;
      rr_pose_forget(fresh);
      rr_pose_sample(scene, fresh, clip, seconds, false);
      rr_pose_sample(scene, played, clip, seconds, !is_forwards);
      require_same_pose(scene, fresh, played);
    }
    rr_pose_sample(scene, forwards, clip, duration * 0.6, false);
    rr_pose_blend(scene, backwards, backwards, forwards, clip % 2 ? 0.3F : 0.7F, NULL);
    if (clip > 1) continue;
    query(scene, backwards, meshes);
    retarget(scene, clip, duration * 0.4);
  }
}
