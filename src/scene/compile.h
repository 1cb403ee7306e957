// Turns a filled builder into the block, and sorts nodes and tracks into kinds on the way, so that common kinds run
// in tight loops and rare ones cost only themselves.
#ifndef RR_SCENE_COMPILE_H
#define RR_SCENE_COMPILE_H

#include "scene/state.h"

// The block is the pieces, each copied to its offset. That spares a copy of every key.
typedef struct {
  const void *data;
  uint32_t size, offset;
} rr_piece;

enum {
  RR_TRAIT_LOCAL_VARIES = 1 << 0,  // Its local transform can change while a clip plays.
  RR_TRAIT_LIVE = 1 << 1,          // Its world matrix or `drawn` can.
  RR_TRAIT_LIVE_BELOW = 1 << 2,    // So can those of all below it.
  RR_TRAIT_MOVES = 1 << 3,         // nodes.moving
  RR_TRAIT_SWITCHES = 1 << 4,      // nodes.switching
  RR_TRAIT_SWITCHES_BELOW = 1 << 5,
  RR_TRAIT_ANIMATED_PIVOTS = 1 << 6,
  RR_TRAIT_CAN_STEP = 1 << 7,
  RR_TRAIT_CAN_BE_RIGID = 1 << 8,
  RR_TRAIT_KEEPS_UNSCALED = 1 << 9,
  RR_TRAIT_LOCAL_DIFFERS = 1 << 10,        // Some clip makes its local transform differ from rest.
  RR_TRAIT_NEEDS_UNIFORM_SCALE = 1 << 11,  // See rr_group_form.
  RR_TRAIT_NEEDS_UNIT_SCALE = 1 << 12,
  RR_TRAIT_PLACED = 1 << 13,  // A clip drives its translation or scale.
};

typedef struct {
  uint16_t traits;
  uint8_t basis;
  uint32_t pivots, rigid;  // Pose offsets, or 0.
} rr_node_plan;

typedef struct {
  rr_builder *builder;
  rr_arena *arena;
  RR_LIST(rr_piece) pieces;
  uint64_t size;

  rr_scene *scene;
  uint8_t *rest;  // The sources at rest.

  // Nodes go by their place in the scene, except in the builder's own lists.
  uint32_t *builder_nodes;
  int32_t *scene_nodes, *parents;
  rr_node_plan *plans;
  rr_node_info *infos;
  RR_LIST(int32_t) node_materials;
  RR_LIST(rr_matrix) mesh_transforms;

  RR_LIST(rr_animated_material) animated_materials;
  rr_map animated_material_by_parameter;
  rr_keys *keys;             // One per curve.
  uint8_t *constant;         // One per curve.
  double (*key_ranges)[2];   // One per clip, in the file's time.
  uint64_t table_allowance;  // Floats that key tables may still take beyond their share.
  uint64_t tabled_keys;      // That key tables have looked at, a shared curve's each time.
} rr_compiler;

// Writes the scene to the builder's output as the object "scene", whose "block" lists the pieces.
RR_NODISCARD bool rr_builder_finish(rr_builder *builder);

// Zeroed items in the block, or NULL.
RR_NODISCARD void *rr_block_new(rr_compiler *compiler, uint64_t count, size_t size, uint32_t *offset);
#define RR_BLOCK_NEW(compiler, type, count, offset) ((type *)rr_block_new(compiler, count, sizeof(type), offset))
// Items that stay where they are until the host copies them.
RR_NODISCARD bool rr_block_borrow(rr_compiler *compiler, const void *items, uint64_t count, size_t size,
                                  uint32_t *offset);
#define RR_BLOCK_LIST(compiler, list, offset) \
  rr_block_borrow(compiler, (list).items, (list).count, sizeof *(list).items, offset)

static inline void *rr_rest_at(const rr_compiler *compiler, uint32_t pose_offset) {
  return compiler->rest + (pose_offset - compiler->scene->pose.sources.offset);
}

static inline const rr_node *rr_node_at(const rr_compiler *compiler, uint32_t node) {
  return &compiler->builder->nodes.items[compiler->builder_nodes[node]];
}

static inline int32_t rr_scene_node(const rr_compiler *compiler, int32_t builder_node) {
  return builder_node < 0 ? -1 : compiler->scene_nodes[builder_node];
}

static inline uint32_t rr_keys_offset(const rr_compiler *compiler, int32_t curve) {
  return compiler->scene->curves.offset + (uint32_t)curve * (uint32_t)sizeof(rr_keys);
}

// The stages, in order.
RR_NODISCARD bool rr_compile_curves(rr_compiler *compiler);
RR_NODISCARD bool rr_survey_changes(rr_compiler *compiler);
RR_NODISCARD bool rr_lay_out_pose(rr_compiler *compiler);
RR_NODISCARD bool rr_compile_nodes(rr_compiler *compiler);
RR_NODISCARD bool rr_compile_clips(rr_compiler *compiler);
RR_NODISCARD bool rr_describe_scene(rr_compiler *compiler);
void rr_describe_layout(const rr_compiler *compiler);

// Identifies a material, or a slot of a node, in animated_material_by_parameter.
uint64_t rr_material_key(rr_parameter parameter);
// Once the pose is laid out. The factor includes the change of space.
rr_target rr_target_of(const rr_compiler *compiler, rr_parameter parameter, float factor);

typedef struct {
  const double *times;
  uint32_t count;
} rr_times;

// The union of ascending lists, which may be one of them. It overwrites `lists`.
RR_NODISCARD bool rr_unite_times(rr_arena *arena, rr_times *lists, uint32_t list_count, rr_times *all);

// One track of the clip that is being compiled.
typedef enum {
  RR_ROLE_CONSTANT,
  RR_ROLE_MODE,
  RR_ROLE_PLAYED,
  RR_ROLE_EARLIER,  // Decides only until a later track on its parameter begins.
  RR_ROLE_TABLED,
  RR_ROLE_COUNT,
} rr_role;

typedef struct {
  const rr_track *track;
  rr_play_track play;
  rr_role role;
  int32_t earlier;  // A position among the clip's tracks, or -1.
  uint32_t offset;  // Of its record in the block.
} rr_track_plan;

// Each moves what it can of the played tracks into a table: the first scalar curves, the second quaternion curves.
RR_NODISCARD bool rr_compile_key_table(rr_compiler *compiler, rr_track_plan *plans, uint32_t count,
                                       rr_key_table *table);
RR_NODISCARD bool rr_compile_rotation_table(rr_compiler *compiler, rr_track_plan *plans, uint32_t count,
                                            rr_key_table *table);

#endif
