#include "play/motion.h"

#include "play/query.h"

void rr_motion_init(rr_motion *motion, rr_rig rig, uint32_t clip) {
  *motion = (rr_motion){.rig = rig, .clip = clip, .root = -1};
  rr_pose_reset(rig.scene, rig.pose);
}

size_t rr_motion_link_size(uint32_t node_count, uint32_t source_node_count) {
  return node_count * sizeof(rr_link) + source_node_count;
}

void rr_motion_bind(rr_motion *motion, rr_rig source, const int32_t *sources, void *storage) {
  rr_link *links = storage;
  rr_pose_reset(source.scene, source.pose);
  rr_link_rigs(motion->rig, source, motion->clip, sources, (uint8_t *)(links + motion->rig.scene->node_count), links);
  motion->source = source;
  motion->links = links;
}

static float *root_translation(const rr_motion *motion) {
  return RR_IN(motion->rig.pose, float, motion->rig.scene->pose.translations) + (size_t)motion->root * 3;
}

static rr_vec3 root_position(const rr_motion *motion) {
  return rr_vec3_load(rr_world(motion->rig.scene, motion->rig.pose, motion->root) + 12);
}

static void play_bound(rr_motion *motion, double seconds) {
  rr_rig rig = motion->rig, source = motion->source;
  rr_pose_sample(source.scene, source.pose, motion->clip, seconds, false);
  // The links write only what the clip drives, which need not include what holding the root changed.
  if (motion->root >= 0) rr_vec3_store(root_translation(motion), motion->root_translation);
  rr_follow_links(rig, source, motion->links);
  for (const uint32_t *pair = motion->morph_pairs, *end = pair ? pair + (size_t)motion->morph_pair_count * 2 : NULL;
       pair != end; pair += 2) {
    RR_IN(rig.pose, float, rig.scene->pose.morphs)
    [pair[0]] = RR_AT(source.pose, float, source.scene->pose.morphs)[pair[1]];
  }
  rr_pose_update(rig.scene, rig.pose);
}

static void play_freely(rr_motion *motion, double seconds) {
  if (motion->links) {
    play_bound(motion, seconds);
  } else if (motion->clip != RR_NO_CLIP) {
    rr_pose_sample(motion->rig.scene, motion->rig.pose, motion->clip, seconds, false);
  }
}

void rr_motion_hold(rr_motion *motion, uint32_t root, int32_t free_axis) {
  motion->root = (int32_t)root;
  motion->root_translation = rr_vec3_load(root_translation(motion));
  motion->held_axes = (rr_vec3){free_axis != 0, free_axis != 1, free_axis != 2};
  play_freely(motion, 0);
  motion->origin = root_position(motion);
}

void rr_motion_play(rr_motion *motion, double seconds) {
  play_freely(motion, seconds);
  if (motion->root < 0) return;
  rr_rig rig = motion->rig;
  int32_t parent = RR_AT(rig.pose, int32_t, rig.scene->pose.parents)[motion->root];
  rr_affine to_parent;
  rr_affine_invert(rr_affine_load(rr_world(rig.scene, rig.pose, parent)), &to_parent);
  motion->travel = rr_multiply(rr_subtract(root_position(motion), motion->origin), motion->held_axes);
  float *translation = root_translation(motion);
  rr_vec3_store(translation, rr_subtract(rr_vec3_load(translation), rr_affine_direction(to_parent, motion->travel)));
  rr_pose_update(rig.scene, rig.pose);
}

void rr_motion_crowd(rr_motion *const *motions, const uint32_t *choices, const double *times, uint32_t count,
                     uint32_t node, uint32_t mesh, float *matrices) {
  for (uint32_t i = 0; i < count; i++) {
    rr_motion *motion = motions[choices[i]];
    rr_motion_play(motion, times[i]);
    rr_pose_palette(motion->rig.scene, motion->rig.pose, node, mesh, matrices);
    matrices += (size_t)RR_ITEMS(motion->rig.scene, rr_mesh_info, motion->rig.scene->meshes)[mesh].joints.count * 16;
  }
}

static void bake_world_part(const float *world, rr_bake_kind kind, float *out) {
  if (kind == RR_BAKE_TRANSLATION) {
    memcpy(out, world + 12, 3 * sizeof(float));
    return;
  }
  rr_transform parts;
  rr_affine_decompose(rr_affine_load(world), &parts.translation, &parts.rotation, &parts.scale);
  if (kind == RR_BAKE_SCALE) rr_vec3_store(out, parts.scale);
  if (kind == RR_BAKE_ROTATION)
    rr_quat_store(out, rr_quat_sum(parts.rotation, parts.rotation.w < 0 ? -1 : 1, parts.rotation, 0));
}

void rr_motion_bake(rr_motion *motion, const double *times, uint32_t time_count, const uint32_t *nodes,
                    uint32_t node_count, const rr_bake_channel *channels, uint32_t channel_count) {
  rr_rig rig = motion->rig;
  for (size_t frame = 0; frame < time_count; frame++) {
    rr_motion_play(motion, times[frame]);
    for (const rr_bake_channel *channel = channels; channel < channels + channel_count; channel++) {
      size_t size = channel->item_size;
      uint8_t *out = channel->out + frame * node_count * size;
      for (uint32_t i = 0; i < node_count; i++, out += size) {
        const uint8_t *item = RR_AT(rig.pose, uint8_t, channel->offset) + nodes[i] * size;
        if (channel->kind != RR_BAKE_COPY) {
          bake_world_part(rr_world(rig.scene, rig.pose, (int32_t)nodes[i]), channel->kind, (float *)out);
        } else if (size == 1) {
          *out = *item;
        } else {
          for (size_t k = 0; k < size; k += 4) memcpy(out + k, item + k, 4);
        }
      }
    }
  }
}
