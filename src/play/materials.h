// The values of animated materials, from their overrides and from what each slot starts from.
#ifndef RR_PLAY_MATERIALS_H
#define RR_PLAY_MATERIALS_H

#include "play/pose.h"

// In pose.material_bases, for a slot that has neither a material nor a track that has begun.
#define RR_NO_MATERIAL (-2)  // Shared with JS.

// The scene's material that the slot starts from now, or -1.
int32_t rr_pose_base_material(const rr_scene *scene, const rr_pose *pose, uint32_t node, uint32_t slot);
void rr_resolve_material_row(const rr_scene *scene, rr_pose *pose, size_t row);
// The dirty rows, or all.
void rr_resolve_materials(const rr_scene *scene, rr_pose *pose, bool all);

#endif
