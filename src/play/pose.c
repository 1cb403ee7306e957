#include "play/stages.h"
#include "scene/rules.h"

rr_transform rr_pose_local(const rr_scene *scene, const rr_pose *pose, uint32_t node) {
  return (rr_transform){rr_vec3_load(RR_AT(pose, float, scene->pose.translations) + (size_t)node * 3),
                        rr_quat_load(RR_AT(pose, float, scene->pose.rotations) + (size_t)node * 4),
                        rr_vec3_load(RR_AT(pose, float, scene->pose.scales) + (size_t)node * 3)};
}

void rr_pose_set_local(const rr_scene *scene, rr_pose *pose, uint32_t node, const rr_transform *local) {
  rr_vec3_store(RR_IN(pose, float, scene->pose.translations) + (size_t)node * 3, local->translation);
  rr_quat_store(RR_IN(pose, float, scene->pose.rotations) + (size_t)node * 4, local->rotation);
  rr_vec3_store(RR_IN(pose, float, scene->pose.scales) + (size_t)node * 3, local->scale);
}

int32_t rr_pose_base_material(const rr_scene *scene, const rr_pose *pose, uint32_t node, uint32_t slot) {
  rr_range own = RR_AT(scene, rr_node_info, scene->nodes)[node].materials;
  if (own.count > 0) return RR_AT(scene, int32_t, scene->node_materials)[own.offset + (slot < own.count ? slot : 0)];
  int32_t layer = rr_node_integer(scene, pose, node, RR_NODE_LAYER);
  return layer < 0 ? -1 : RR_AT(scene, int32_t, scene->layer_materials)[layer];
}

void rr_resolve_materials(const rr_scene *scene, rr_pose *pose, bool all) {
  const rr_animated_material *animated = RR_ITEMS(scene, rr_animated_material, scene->animated_materials);
  uint8_t *dirty = RR_IN(pose, uint8_t, scene->pose.dirty) + scene->group_count;
  for (size_t i = 0; i < scene->animated_materials.count; i++) {
    if (!all && !dirty[i]) continue;
    dirty[i] = 0;
    int32_t base = animated[i].material;
    if (base < 0) base = rr_pose_base_material(scene, pose, (uint32_t)animated[i].node, (uint32_t)animated[i].slot);
    const float *values =
        base < 0 ? NULL : RR_AT(scene, float, scene->materials) + (size_t)base * RR_MATERIAL_FIELD_COUNT;
    bool overridden =
        rr_resolve_material(values, RR_IN(pose, float, scene->pose.overrides) + i * RR_MATERIAL_FIELD_COUNT,
                            RR_IN(pose, float, scene->pose.materials) + i * RR_MATERIAL_FIELD_COUNT);
    RR_IN(pose, int32_t, scene->pose.material_bases)[i] = base < 0 && !overridden ? RR_NO_MATERIAL : base;
  }
}

static void restore_sources(const rr_scene *scene, rr_pose *pose) {
  const rr_pose_layout *layout = &scene->pose;
  memcpy(RR_IN(pose, uint8_t, layout->inputs), RR_AT(scene, uint8_t, scene->rest),
         layout->translations - layout->inputs);
}

static RR_NOINLINE void compute_everything(const rr_scene *scene, rr_pose *pose) {
  const rr_pose_layout *layout = &scene->pose;
  uint8_t *dirty = RR_IN(pose, uint8_t, layout->dirty);
  rr_play_formulas(scene, pose);
  memset(dirty, 1, scene->group_count);
  uint32_t *groups = RR_IN(pose, uint32_t, layout->dirty_groups);
  for (uint32_t group = 0; group < scene->group_count; group++) groups[group] = group;
  rr_compute_locals(scene, pose, groups, scene->group_count);
  memcpy(RR_IN(pose, int32_t, layout->parents), RR_IN(pose, int32_t, rr_integer_column(scene, RR_NODE_PARENT)),
         scene->node_count * sizeof(int32_t));
  if (scene->reparents) rr_order_live_nodes(scene, pose);
  rr_compute_all_worlds(scene, pose);
  rr_compute_drawn(scene, pose, false);
  rr_resolve_materials(scene, pose, true);
  memset(dirty, 0, rr_dirty_offset(scene, RR_DIRTY_COUNT) - layout->dirty);
}

static void mark_live_groups(const rr_scene *scene, rr_pose *pose, uint8_t is_dirty) {
  const uint32_t *groups = RR_ITEMS(scene, uint32_t, scene->live_groups);
  uint8_t *dirty = RR_IN(pose, uint8_t, scene->pose.dirty);
  for (uint32_t i = 0, count = scene->live_groups.count; i < count; i++) dirty[groups[i]] = is_dirty;
}

static RR_NOINLINE void compute_dirty_locals(const rr_scene *scene, rr_pose *pose) {
  const uint32_t *live = RR_ITEMS(scene, uint32_t, scene->live_groups);
  const uint8_t *dirty = RR_IN(pose, uint8_t, scene->pose.dirty);
  uint32_t *groups = RR_IN(pose, uint32_t, scene->pose.dirty_groups), count = 0;
  for (uint32_t i = 0, live_count = scene->live_groups.count; i < live_count; i++) {
    groups[count] = live[i];
    count += dirty[live[i]];
  }
  rr_compute_locals(scene, pose, groups, count);
}

RR_INLINE void compute_changes(const rr_scene *scene, rr_pose *pose, bool most_nodes_move) {
  uint8_t *changed = RR_IN(pose, uint8_t, rr_dirty_offset(scene, 0));
  if (changed[RR_DIRTY_FORMULAS]) rr_play_formulas(scene, pose);
  if (most_nodes_move) {
    rr_compute_locals(scene, pose, RR_ITEMS(scene, uint32_t, scene->live_groups), scene->live_groups.count);
  } else {
    compute_dirty_locals(scene, pose);
  }
  if (changed[RR_DIRTY_PARENTS]) rr_order_live_nodes(scene, pose);
  rr_compute_live_worlds(scene, pose, !most_nodes_move && !changed[RR_DIRTY_PARENTS]);
  if (changed[RR_DIRTY_PARENTS] | changed[RR_DIRTY_FLAGS]) rr_compute_drawn(scene, pose, true);
  if (scene->animated_materials.count > 0) rr_resolve_materials(scene, pose, changed[RR_DIRTY_LAYERS]);
  if (!most_nodes_move) mark_live_groups(scene, pose, 0);
  memset(changed, 0, RR_DIRTY_COUNT);
}

void rr_pose_reset(const rr_scene *scene, rr_pose *pose) {
  const rr_pose_layout *layout = &scene->pose;
  *pose = (rr_pose){.clip = -1};
  memset(RR_IN(pose, uint8_t, layout->dirty), 0, layout->stack - layout->dirty);
  rr_affine_store(RR_IN(pose, float, layout->identity), RR_AFFINE_IDENTITY);
  restore_sources(scene, pose);
  compute_everything(scene, pose);
}

// Adding the clip's start can miss a key by a rounding error, which would show on a stepped curve. The error grows with
// the start, and a timecode puts that hours from zero.
RR_INLINE double file_time(const rr_scene *scene, const rr_play_clip *clip, double seconds) {
  double time = clip->start + seconds, ticks = time * scene->ticks_per_second, whole = nearbyint(ticks);
  double slack = 0.01 + fabs(ticks) * 0x1p-51;
  if (scene->ticks_per_second > 0 && fabs(ticks - whole) < slack) time = whole / scene->ticks_per_second;
  return RR_MAX(time, clip->earliest);
}

// The shadow is right for the groups that never change, and the others are computed again.
static RR_NOINLINE void undo_edits(const rr_scene *scene, rr_pose *pose) {
  const rr_pose_layout *layout = &scene->pose;
  memcpy(RR_IN(pose, uint8_t, layout->translations), RR_IN(pose, uint8_t, layout->shadow),
         layout->locals - layout->translations);
  mark_live_groups(scene, pose, 1);
}

// Morph weights are both what tracks write and what a host may write, so their copy is renewed at each sample.
static RR_NOINLINE void copy_morphs(const rr_scene *scene, rr_pose *pose, bool keep) {
  const rr_pose_layout *layout = &scene->pose;
  uint32_t own = layout->morphs, copy = layout->shadow + (layout->locals - layout->translations);
  memcpy(RR_IN(pose, uint8_t, keep ? copy : own), RR_IN(pose, uint8_t, keep ? own : copy), layout->variables - own);
}

void rr_pose_sample(const rr_scene *scene, rr_pose *pose, uint32_t clip_index, double seconds, bool restore) {
  const rr_pose_layout *layout = &scene->pose;
  const rr_play_clip *clip = RR_ITEMS(scene, rr_play_clip, scene->clips) + clip_index;
  double time = file_time(scene, clip, seconds);
  bool afresh = pose->clip != (int32_t)clip_index || (restore && !pose->has_shadow);
  bool guards_morphs = restore && layout->variables > layout->morphs;
  if (guards_morphs) copy_morphs(scene, pose, false);
  if (afresh) {
    restore_sources(scene, pose);
    rr_begin_clip(scene, pose, clip);
  }
  if (clip->bank.times.count > 0) rr_play_bank(scene, pose, &clip->bank, time);
  if (clip->tracks.count > 0) rr_play_tracks(scene, pose, clip, time);
  if (clip->mixes.count > 0) rr_play_mixes(scene, pose, clip, time);
  if (clip->duals.count > 0) rr_play_duals(scene, pose, clip, time);
  if (guards_morphs) copy_morphs(scene, pose, true);
  if (!afresh) {
    if (restore) undo_edits(scene, pose);
    compute_changes(scene, pose, clip->bank.times.count > 0);
    return;
  }
  compute_everything(scene, pose);
  // A bank writes to most live groups in every frame, so their flags stay set for as long as the clip plays.
  if (clip->bank.times.count > 0) mark_live_groups(scene, pose, 1);
  if (restore) {
    memcpy(RR_IN(pose, uint8_t, layout->shadow), RR_IN(pose, uint8_t, layout->translations),
           layout->locals - layout->translations);
  }
  *pose = (rr_pose){.clip = (int32_t)clip_index, .has_shadow = restore};
}

void rr_pose_update(const rr_scene *scene, rr_pose *pose) {
  rr_pose_forget(pose);
  rr_recompute_local_matrices(scene, pose);
  rr_compute_all_worlds(scene, pose);
  rr_compute_drawn(scene, pose, false);
}
