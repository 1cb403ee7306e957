// The host's copy of the local pose, node by node. The host may write to it, so it is never what a stage reads: an
// edit counts once rr_take_edits() has found it, and is undone by the next rr_publish().
#ifndef RR_PLAY_PUBLISH_H
#define RR_PLAY_PUBLISH_H

#include "play/pose.h"

void rr_publish_transforms(const rr_scene *scene, rr_pose *pose);

// A host that reads only matrices never asks for the transforms, and does not pay for them.
RR_INLINE void rr_publish(const rr_scene *scene, rr_pose *pose) {
  if (pose->is_published) rr_publish_transforms(scene, pose);
  const rr_f32x4 *weights = RR_AT(pose, rr_f32x4, scene->pose.morphs);
  rr_f32x4 *copies = RR_IN(pose, rr_f32x4, scene->pose.host_morphs);
  for (uint32_t i = 0, count = (scene->morph_count + RR_LANES - 1) / RR_LANES; i < count; i++) copies[i] = weights[i];
}

// Takes what the host wrote into the local pose, and recomputes the nodes below it. False if it wrote nothing.
bool rr_take_edits(const rr_scene *scene, rr_pose *pose);

// As the host sees it, with edits that have not been taken.
rr_transform rr_published_transform(const rr_scene *scene, const rr_pose *pose, uint32_t node);

#endif
