// The steps of sampling, in order: from a clip's curves to the pose's sources, and from those to its local pose. Each
// marks in pose.dirty what the next must redo. `time` is always the file's.
#ifndef RR_PLAY_SAMPLE_STAGES_H
#define RR_PLAY_SAMPLE_STAGES_H

#include "play/pose.h"

// Adding the clip's start can miss a key by a rounding error, which would show on a stepped curve. The error grows with
// the start, and a timecode puts that hours from zero.
RR_INLINE double rr_file_time(const rr_scene *scene, const rr_play_clip *clip, double seconds) {
  double time = clip->start + seconds, ticks = time * scene->ticks_per_second, whole = nearbyint(ticks);
  double slack = 0.01 + fabs(ticks) * 0x1p-51;
  if (scene->ticks_per_second > 0 && fabs(ticks - whole) < slack) time = whole / scene->ticks_per_second;
  return RR_MAX(time, clip->earliest);
}

void rr_begin_clip(const rr_scene *scene, rr_pose *pose, const rr_play_clip *clip);
void rr_play_key_table(const rr_scene *scene, rr_pose *pose, const rr_key_table *table, double time);
void rr_play_rotation_table(const rr_scene *scene, rr_pose *pose, const rr_key_table *table, double time);
void rr_play_tracks(const rr_scene *scene, rr_pose *pose, const rr_play_clip *clip, double time);
void rr_play_layer_stacks(const rr_scene *scene, rr_pose *pose, const rr_play_clip *clip, double time);
void rr_play_rigid_motions(const rr_scene *scene, rr_pose *pose, const rr_play_clip *clip, double time);
void rr_play_formulas(const rr_scene *scene, rr_pose *pose);
// Past the first `placed_count` groups only rotations have changed. With the matrices, the caller still has to
// rr_check_scales().
void rr_compute_locals(const rr_scene *scene, rr_pose *pose, const uint32_t *groups, uint32_t count,
                       uint32_t placed_count, bool with_matrices);

// One of the clip's tracks or rigid motions, by its position.
void rr_play_one_track(const rr_scene *scene, rr_pose *pose, const rr_play_clip *clip, uint32_t index, double time);
void rr_play_one_rigid_motion(const rr_scene *scene, rr_pose *pose, const rr_play_clip *clip, uint32_t index,
                              double time);

// Converts the value for its target, and marks the target dirty if that changes it.
void rr_store_value(rr_pose *pose, const rr_target *target, double value);
// What a float track gives at `time`, always blending, with the rest value for before it begins.
float rr_track_value(const rr_scene *scene, const rr_play_track *track, double time);

#endif
