// Plays a scene in every way that a host can, and checks that no result depends on what was played before.
#include "play/materials.h"
#include "play/mix/bake.h"
#include "play/mix/blend.h"
#include "play/mix/mix.h"
#include "play/mix/scope.h"
#include "play/publish.h"
#include "play/read/query.h"
#include "play/steer.h"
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
  require_same(a, b, at->local_pose.offset, at->local_pose.size / 4);
  require_same(a, b, at->switches.offset, at->switches.size / 4);
  require_same(a, b, at->fixtures.offset, at->fixtures.size / 4);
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
  rr_pose_init(scene, pose);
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

static float *new_mask(const rr_scene *scene) {
  float *mask = exercise_memory(scene->group_count * sizeof(rr_f32x4), 0);
  for (uint32_t node = 0; node < scene->node_count; node++) mask[node] = (float)(node % 3) / 2;
  return mask;
}

static rr_motion *new_motion(const rr_scene *scene, uint32_t clip) {
  rr_motion *motion = exercise_memory(sizeof *motion, 0xff);
  rr_motion_init(motion, (rr_rig){scene, exercise_memory(scene->pose.size, 0xff)}, (int32_t)clip,
                 exercise_memory(scene->pose.local_pose.size, 0xff));
  return motion;
}

static rr_pose *new_mixing_pose(const rr_scene *scene, uint32_t root, uint8_t fill) {
  rr_pose *pose = new_pose(scene, fill);
  uint8_t *nodes = exercise_memory(scene->node_count, 0);
  rr_own_scope(scene, nodes);
  nodes[root] |= RR_SCOPE_POSED | RR_SCOPE_PLACED;
  rr_set_scope(scene, pose, nodes);
  return pose;
}

static void mix_layers(const rr_scene *scene, rr_pose *pose, rr_motion *const motions[2], double seconds,
                       const float *mask) {
  rr_mix_add(scene, pose, rr_motion_play(motions[0], seconds), 0.25F, NULL);
  rr_mix_add(scene, pose, rr_motion_play(motions[1], seconds / 2), 0.5F, mask);
  const rr_transform4 *reference = rr_motion_reference(motions[0]);
  rr_mix_add_change(scene, pose, rr_local_pose(scene, rr_motion_play(motions[0], seconds / 3)), reference,
                    mask ? 1.5F : 0.5F, mask);
  rr_mix_end(scene, pose);
}

static void steer(const rr_scene *scene, rr_pose *pose, uint32_t node) {
  const rr_vec3 point = {1, 2, 3};
  int32_t parent = rr_parent(scene, pose, node);
  if (parent >= 0 && rr_parent(scene, pose, (uint32_t)parent) >= 0)
    rr_reach(scene, pose, node, point, &(rr_vec3){0, 0, 1}, 0.5);
  rr_aim(scene, pose, node, (rr_vec3){0, 1, 0}, point, 0.5, 1);
  rr_set_world_position(scene, pose, node / 2, point);
  rr_set_world_rotation(scene, pose, node / 3, rr_world_rotation(scene, pose, node));
}

// Playing only one node's tracks gives what the whole clip does.
static void bake_one_node(const rr_scene *scene, uint32_t clip, double seconds, uint32_t node) {
  float rotation[4], wanted[4];
  rr_bake(&(rr_bake_job){.motion = new_motion(scene, clip),
                         .time_count = 1,
                         .node_count = 1,
                         .channel_count = 1,
                         .times = &seconds,
                         .nodes = &node,
                         .channels = &(rr_bake_channel){RR_BAKE_ROTATION, 0, sizeof rotation, (uint8_t *)rotation},
                         .scratch = exercise_memory(rr_bake_scratch_size(scene, clip), 0xff)});
  rr_pose *pose = new_pose(scene, 0);
  rr_pose_sample(scene, pose, clip, seconds);
  rr_quat_store(wanted, rr_get_transform(rr_local_pose(scene, pose), node).rotation);
  for (int i = 0; i < 4; i++) REQUIRE(rotation[i] == wanted[i] || (isnan(rotation[i]) && isnan(wanted[i])));
}

static void mix_and_steer(const rr_scene *scene, uint32_t clip, double duration) {
  if (scene->node_count == 0) return;
  const uint32_t root = scene->node_count / 2, last = scene->node_count - 1;
  rr_motion *const motions[] = {new_motion(scene, clip), new_motion(scene, scene->clips.count - 1)};
  rr_motion_hold_in_place(motions[0], &(rr_root_motion){.node = (int32_t)root, .takes_turn = true, .up = {0, 1, 0}});
  if (clip > 0) rr_motion_keep_sway(motions[0], duration, 1);
  rr_pose *fresh = new_mixing_pose(scene, root, 0), *used = new_mixing_pose(scene, root, 0xff);
  const float *mask = new_mask(scene);
  mix_layers(scene, fresh, motions, duration * 0.4, mask);
  mix_layers(scene, used, motions, duration * 0.9, NULL);
  mix_layers(scene, used, motions, duration * 0.4, mask);
  require_same_pose(scene, fresh, used);
  steer(scene, used, last);
  bake_one_node(scene, clip, duration * 0.4, last);
}

void exercise_scene(const rr_scene *scene, const rr_deformable *meshes, const double *durations) {
  rr_pose *fresh = new_pose(scene, 0), *forwards = new_pose(scene, 0xff), *backwards = new_pose(scene, 0x7f);
  rr_publish_transforms(scene, backwards);
  REQUIRE(!rr_take_edits(scene, backwards));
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
      rr_pose_sample(scene, fresh, clip, seconds);
      rr_pose_sample(scene, played, clip, seconds);
      require_same_pose(scene, fresh, played);
      // The next sample undoes an edit.
      if (i % 7 == 3 && scene->node_count > 0) steer(scene, played, scene->node_count - 1);
    }
    rr_pose_sample(scene, forwards, clip, duration * 0.6);
    rr_pose_blend(scene, backwards, backwards, forwards, clip % 2 ? 0.3F : 0.7F, clip == 1 ? NULL : new_mask(scene));
    if (clip > 1) continue;
    query(scene, backwards, meshes);
    mix_and_steer(scene, clip, duration);
  }
}
