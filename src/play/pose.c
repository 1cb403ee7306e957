#include "play/pose.h"

#include "play/hierarchy.h"
#include "play/materials.h"
#include "play/publish.h"
#include "play/sample/stages.h"

void rr_copy_node_switches(const rr_scene *scene, rr_pose *to, const rr_pose *from, uint32_t node) {
  for (uint32_t field = RR_NODE_PARENT; field < RR_NODE_FIELD_COUNT; field++) {
    uint32_t size = field < RR_NODE_VISIBLE ? sizeof(int32_t) : 1;
    uint32_t at = (size == 1 ? rr_flag_column(scene, field) : rr_integer_column(scene, field)) + node * size;
    memmove(RR_IN(to, uint8_t, at), from ? RR_AT(from, uint8_t, at) : rr_rest_of(scene, at), size);
  }
}

void rr_pose_compute_results(const rr_scene *scene, rr_pose *pose) {
  const rr_pose_layout *layout = &scene->pose;
  rr_pose_forget(pose);
  const int32_t *wanted = RR_IN(pose, int32_t, rr_integer_column(scene, RR_NODE_PARENT));
  memcpy(RR_IN(pose, int32_t, layout->parents), wanted, scene->node_count * sizeof *wanted);
  memcpy(RR_IN(pose, int32_t, layout->host_parents), wanted, scene->node_count * sizeof *wanted);
  if (scene->reparents) rr_order_live_nodes(scene, pose);
  rr_compute_local_matrices(scene, pose, rr_list_all_groups(scene, pose), scene->group_count);
  rr_compute_all_worlds(scene, pose);
  rr_compute_drawn(scene, pose, false);
  rr_resolve_materials(scene, pose, true);
  memset(RR_IN(pose, uint8_t, layout->dirty), 0, rr_dirty_offset(scene, RR_DIRTY_COUNT) - layout->dirty);
  rr_publish(scene, pose);
}

static void compute_everything(const rr_scene *scene, rr_pose *pose) {
  rr_play_formulas(scene, pose);
  rr_compute_locals(scene, pose, rr_list_all_groups(scene, pose), scene->group_count, scene->group_count, false);
  rr_pose_compute_results(scene, pose);
}

RR_COLD void rr_pose_init(const rr_scene *scene, rr_pose *pose) {
  *pose = (rr_pose){.clip = -1};
  memset(RR_IN(pose, uint8_t, scene->pose.change_marks.offset), 0, scene->pose.change_marks.size);
  rr_affine_store(RR_IN(pose, float, scene->pose.identity), RR_AFFINE_IDENTITY);
  rr_pose_reset(scene, pose);
}

void rr_pose_reset(const rr_scene *scene, rr_pose *pose) {
  rr_restore_region(scene, pose, scene->pose.sources);
  compute_everything(scene, pose);
}

RR_INLINE void play_curves(const rr_scene *scene, rr_pose *pose, const rr_play_clip *clip, double seconds) {
  double time = rr_file_time(scene, clip, seconds);
  if (clip->key_table.times.count > 0) rr_play_key_table(scene, pose, &clip->key_table, time);
  if (clip->rotation_table.times.count > 0) rr_play_rotation_table(scene, pose, &clip->rotation_table, time);
  if (clip->tracks.count > 0) rr_play_tracks(scene, pose, clip, time);
  if (clip->stacks.count > 0) rr_play_layer_stacks(scene, pose, clip, time);
  if (clip->rigids.count > 0) rr_play_rigid_motions(scene, pose, clip, time);
}

static RR_NOINLINE void sample_afresh(const rr_scene *scene, rr_pose *pose, uint32_t index, double seconds) {
  const rr_play_clip *clip = rr_clip_at(scene, index);
  rr_restore_region(scene, pose, scene->pose.sources);
  rr_begin_clip(scene, pose, clip);
  play_curves(scene, pose, clip, seconds);
  compute_everything(scene, pose);
  pose->clip = (int32_t)index;
}

typedef struct {
  const uint32_t *groups;
  uint32_t count, placed_count;  // Those whose translations or scales may have changed come first.
  bool is_all_live;
} changed_groups;

static RR_NOINLINE uint32_t list_dirty_groups(const rr_scene *scene, rr_pose *pose) {
  const uint32_t *live = RR_ITEMS(scene, uint32_t, scene->live_groups);
  const uint8_t *dirty = RR_IN(pose, uint8_t, scene->pose.dirty);
  uint32_t *groups = RR_IN(pose, uint32_t, scene->pose.dirty_groups), count = 0;
  for (uint32_t i = 0, live_count = scene->live_groups.count; i < live_count; i++) {
    groups[count] = live[i];
    count += dirty[live[i]];
  }
  return count;
}

// Plays the clip that the pose already holds, and gives the groups whose local transforms must follow.
RR_INLINE changed_groups advance(const rr_scene *scene, rr_pose *pose, double seconds) {
  const rr_play_clip *clip = rr_clip_at(scene, (uint32_t)pose->clip);
  const uint8_t *changed = RR_IN(pose, uint8_t, rr_dirty_offset(scene, 0));
  play_curves(scene, pose, clip, seconds);
  if (changed[RR_DIRTY_FORMULAS]) rr_play_formulas(scene, pose);
  if (changed[RR_DIRTY_PARENTS]) rr_order_live_nodes(scene, pose);
  // A table writes to most live groups in every frame, and marks none.
  if (clip->key_table.times.count + clip->rotation_table.times.count > 0) {
    return (changed_groups){RR_ITEMS(scene, uint32_t, scene->live_groups), scene->live_groups.count,
                            scene->live_placed_count, true};
  }
  uint32_t count = list_dirty_groups(scene, pose);
  return (changed_groups){RR_IN(pose, uint32_t, scene->pose.dirty_groups), count, count, false};
}

RR_INLINE void clear_dirty(const rr_scene *scene, rr_pose *pose, changed_groups changes) {
  uint8_t *dirty = RR_IN(pose, uint8_t, scene->pose.dirty);
  for (uint32_t i = 0; !changes.is_all_live && i < changes.count; i++) dirty[changes.groups[i]] = 0;
  memset(RR_IN(pose, uint8_t, rr_dirty_offset(scene, 0)), 0, RR_DIRTY_COUNT);
}

void rr_sample_local_pose(const rr_scene *scene, rr_pose *pose, uint32_t clip, double seconds) {
  if (pose->clip != (int32_t)clip) {
    sample_afresh(scene, pose, clip, seconds);
    return;
  }
  changed_groups changes = advance(scene, pose, seconds);
  rr_compute_locals(scene, pose, changes.groups, changes.count, changes.placed_count, false);
  clear_dirty(scene, pose, changes);
}

void rr_pose_sample(const rr_scene *scene, rr_pose *pose, uint32_t clip, double seconds) {
  if (pose->clip != (int32_t)clip) {
    sample_afresh(scene, pose, clip, seconds);
    return;
  }
  changed_groups changes = advance(scene, pose, seconds);
  const uint8_t *changed = RR_IN(pose, uint8_t, rr_dirty_offset(scene, 0));
  rr_compute_locals(scene, pose, changes.groups, changes.count, changes.placed_count, true);
  rr_check_scales(scene, pose, changes.groups, changes.placed_count);
  rr_compute_live_worlds(scene, pose, !changes.is_all_live && !changed[RR_DIRTY_PARENTS]);
  if (changed[RR_DIRTY_PARENTS] | changed[RR_DIRTY_FLAGS]) rr_compute_drawn(scene, pose, true);
  if (scene->animated_materials.count > 0) rr_resolve_materials(scene, pose, changed[RR_DIRTY_LAYERS]);
  clear_dirty(scene, pose, changes);
  rr_publish(scene, pose);
}
