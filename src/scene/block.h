// The finished scene: one immutable block that holds offsets, never pointers, so that it can be copied anywhere.
// A pose is a second block, laid out as `rr_scene.pose` says. Both are aligned to 16.
#ifndef RR_SCENE_BLOCK_H
#define RR_SCENE_BLOCK_H

#include "base/math.h"
#include "base/simd.h"
#include "scene/animation.h"
#include "scene/fields.h"

typedef struct {
  uint32_t offset, count;
} rr_range;

#define RR_AT(scene, type, offset) ((const type *)((const uint8_t *)(scene) + (offset)))
#define RR_ITEMS(scene, type, range) RR_AT(scene, type, (range).offset)

// Nodes are worked on in groups of four neighbours, one in each lane of a vector.
enum {
  RR_LANES = 4,
  // A group's inputs are its transform fields, and then the w of rotations that are quaternions.
  RR_INPUT_W = RR_NODE_TRANSFORM_COUNT,
  RR_INPUT_VECTORS,
  RR_MATRIX_VECTORS = 12,
  RR_PIVOT_FLOATS = RR_NODE_PARENT - RR_NODE_PRE_ROTATION,
};

// The local transforms of one group.
typedef struct __attribute__((may_alias)) {
  rr_vec3x4 translation;
  rr_vec4x4 rotation;
  rr_vec3x4 scale;
} rr_transform4;

// Neighbouring parts of a pose that are copied or cleared as one.
typedef struct {
  uint32_t offset, size;
} rr_region;

// Where each part of a pose begins, in bytes, in this order.
typedef struct {
  // The local pose.
  uint32_t transforms;  // An rr_transform4 per group.
  uint32_t morphs;      // A weight per morph.
  // Switches: a column for each node field that cannot be blended. The parent here may be part of a cycle.
  uint32_t integers, flags;
  // Fixtures: the numbers that belong to no node.
  uint32_t variables;
  uint32_t overrides;  // A row per animated material; NaN where no track has begun.
  uint32_t lights, cameras, buttons, environment;
  // What curves give, from which the local transforms follow.
  uint32_t inputs;  // RR_INPUT_VECTORS per group.
  uint32_t pivots;  // RR_PIVOT_FLOATS per node whose pivots are animated.
  uint32_t rigids;  // An rr_rigid_result per node that can move as one rigid motion.

  // Results.
  uint32_t local_matrices;    // RR_MATRIX_VECTORS per group: the top three rows of each column.
  uint32_t identity, worlds;  // The identity is world matrix -1.
  uint32_t unscaled;          // An rr_unscaled per node that keeps one.
  uint32_t parents, removed, drawn;
  uint32_t order;  // The live nodes, parents first as they are now.
  uint32_t materials, material_bases;
  // The local pose again, node by node, for the host to read and edit.
  uint32_t host_translations, host_rotations, host_scales, host_morphs;
  uint32_t host_parents;  // A copy, since C follows `parents` without a check.

  // For mixing. See play/mix/scope.h and play/mix/mix.h.
  uint32_t scope_groups, scope_products, rest_local_pose, weight_sums, heaviest_weights;

  // Caches and scratch, on which no result depends.
  uint32_t dirty;   // A byte per group, then per animated material, then per rr_dirty.
  uint32_t moved;   // A byte per node, after a vector of zeros for node -1.
  uint32_t uneven;  // A byte per group, set while its scales make a special inherit mode matter.
  uint32_t marks, stack, dirty_groups;
  uint32_t steady, cursors;  // Per track of a clip.
  uint32_t rigid_spans;
  uint32_t size;

  rr_region local_pose, switches, fixtures, curve_values;
  rr_region sources;  // All that tracks can write, from the morph weights on. The block holds it at rest.
  rr_region change_marks, track_caches;
} rr_pose_layout;

enum { RR_POSE_HEADER_BYTES = 48 };

typedef enum {
  RR_DIRTY_PARENTS,
  RR_DIRTY_FLAGS,
  RR_DIRTY_LAYERS,
  RR_DIRTY_FORMULAS,
  RR_DIRTY_NOTHING,
  RR_DIRTY_COUNT
} rr_dirty;

// The times [from, until), such as those for which a track keeps the value that it last wrote.
typedef struct {
  double from, until;
} rr_interval;

// A node's world matrix without its own scale, and the scale that it took from above with and without its own.
typedef struct {
  rr_f32x4 axes[3], scale, inherited;
} rr_unscaled;

typedef struct {
  uint32_t active;
  float translation[3], rotation[4];
} rr_rigid_result;

typedef struct {
  rr_interval span;
  rr_quat real[2], dual[2];
  uint32_t cursor;
} rr_rigid_span;

// They are read from memory because engines rebuild a vector constant each time a loop uses it.
typedef struct {
  rr_f32x4 turns_per_unit, rounder, turn_high, turn_low, nearly_half_turn_squared, half_radians_per_unit, sine[4],
      cosine[4], one;
} rr_angle_constants;

// How a group turns Euler angles into quaternions, and which of its scales matter to a special inherit mode.
// Neighbouring groups that agree share one.
typedef struct {
  rr_u32x4 signs[4];
  rr_vec4x4 pre_rotation;
  // All bits set where a child inherits like a plain product only while this scale is uniform, or while it is 1.
  rr_u32x4 needs_uniform_scale, needs_unit_scale;
  uint32_t has_pre_rotation;
} rr_group_form;

// A change of axes that only swaps and flips them. New axis i lies along old axis `axes[i]`.
typedef struct {
  rr_affine inverse;
  rr_quat rotation;
  uint8_t axes[3];
} rr_basis;

typedef enum { RR_BASIS_NONE, RR_BASIS_WORLD, RR_BASIS_LIGHT, RR_BASIS_CAMERA, RR_BASIS_COUNT } rr_basis_id;

// Constant pivots, folded: translation += offset + Q * (lever - scale * scaling_pivot).
typedef struct {
  float inverse_post_rotation[4], offset[3], lever[3], scaling_pivot[3];
} rr_folded_pivots;

// A node whose local transform needs more than the vector kernel gives.
typedef struct {
  uint32_t node;
  uint32_t animated_pivots, rigid;  // Pose offsets, or 0.
  uint8_t has_pivots, basis, parent_basis;
  rr_folded_pivots pivots;
} rr_special_node;

// What the scene's own clips can do to a node.
enum {
  RR_CHANGE_LOCAL = 1,      // Its local transform can differ from rest.
  RR_CHANGE_PLACEMENT = 2,  // Its translation or scale can. Most joints only turn.
  RR_CHANGE_VARIES = 4,     // Its local transform can differ from one moment of a clip to the next.
  RR_CHANGE_MOVES = 8,      // nodes.moving
  RR_CHANGE_SWITCHES = 16,  // nodes.switching
};

typedef struct {
  int32_t unscaled;  // Or -1. Only nodes that inherit scale in a special way, and their parents, have one.
  int32_t mesh_transform;
  uint32_t file_position;
  rr_range materials;  // Here `offset` is a position in rr_scene.node_materials.
  uint8_t order, inherit, changes;
  uint8_t parent_axes[3];  // The parent's axis that scales each of this node's.
} rr_node_info;

// One plain step down the hierarchy, as pose offsets: world = parent * local.
typedef struct {
  uint32_t world, parent, local;
} rr_product;

typedef struct {
  double first_time, last_time;
  uint32_t key_count, times, values, spans;
  // For a long curve, where a search starts: entry b counts the keys that rr_bucket_of() puts before bucket b. Else 0.
  uint32_t buckets;
  float buckets_per_second;
  uint32_t last_value;  // A copy, which spares a finished track a visit to its keys.
  uint8_t span_kind, value_kind;
  rr_outside before, after;
} rr_keys;

// It never decreases with time, however it rounds.
static inline uint32_t rr_bucket_of(const rr_keys *keys, double time) {
  return (uint32_t)(int32_t)((time - keys->first_time) * keys->buckets_per_second);
}

typedef enum { RR_STORE_FLOAT, RR_STORE_INTEGER, RR_STORE_FLAG, RR_STORE_QUATERNION } rr_store;

// Where a value goes. `offset` and `dirty` are pose offsets. Of a quaternion, the factor multiplies x and y.
typedef struct {
  uint32_t offset, dirty;
  float factor;
  uint8_t store;
} rr_target;

typedef struct {
  rr_target target;
  uint32_t keys;
  uint32_t earlier;        // The offset of the track that decides until this one begins, or 0.
  uint32_t interpolation;  // The pose offset of the mode that can make it step, or 0.
  uint8_t argb_shift;
  uint8_t shares_vector;  // The key table overwrites its value in every frame.
} rr_play_track;

typedef struct {
  uint32_t values[3], weight_percent;  // Offsets of rr_keys.
  uint8_t mode, kind;
} rr_play_layer;

typedef struct {
  rr_target targets[3];
  uint32_t target_count, order;
  float rest[3];
  rr_range layers;
} rr_play_stack;

typedef struct {
  uint32_t node, result;
  rr_range times;      // Of every key of its translation and rotation tracks.
  uint32_t tracks[6];  // Offsets, or 0.
} rr_play_rigid;

typedef enum {
  RR_ROWS_LINEAR,  // Each vector is the value.
  RR_ROWS_CUBIC,   // Each vector has four coefficients.
  RR_ROWS_ARCS,    // An rr_arc4 for each group.
} rr_row_kind;

// Four rotations at one time, and the angles between these quaternions and the next row's. A step has the angle -1.
typedef struct __attribute__((may_alias)) {
  rr_vec4x4 rotation;
  rr_f32x4 angle;
} rr_arc4;

// A clip's plain transform curves on one shared timeline, a row per time. A curve that has no key at one of the times
// is split there, which leaves it the same function.
typedef struct {
  rr_range times;
  rr_range targets;  // The pose offset of each vector in a row.
  uint32_t rows;
  uint32_t kind;           // Unless it is cubic, the last row is repeated.
  double keys_per_second;  // 0 unless the times are even enough to guess from.
} rr_key_table;

// Times count as even within this share of a frame, which is far more than rounding them to ticks or floats moves them.
#define RR_EVEN_TIME_SLACK 0.01

enum {
  RR_DRIVES_TRANSLATION = 1,  // Shared with JS.
  RR_DRIVES_ROTATION = 2,     // Shared with JS.
  RR_DRIVES_SCALE = 4,        // Shared with JS.
  RR_DRIVES_VISIBLE = 8,      // Shared with JS.
  // The index is then a morph's, among those of all meshes.
  RR_DRIVES_MORPH = 16,  // Shared with JS.
};

typedef struct {
  uint32_t index, what;
} rr_driven;  // Shared with JS.

typedef struct {
  double start, earliest;
  rr_key_table key_table, rotation_table;  // The second holds quaternion curves.
  rr_range constants, tracks;              // Both of rr_play_track. Interpolation modes come first.
  uint32_t track_subjects;                 // For each of `tracks`: see rr_formula_subject().
  rr_range stacks, rigids, driven, listings;
} rr_play_clip;

// Variables are positions in the pose's list of them.
typedef struct {
  uint32_t op, a, b, result;
} rr_formula;

typedef struct {
  uint32_t variable;
  rr_target target;
} rr_formula_output;

// Either `node` and `slot`, or `material`, are -1.
typedef struct {
  int32_t node, slot, material;
} rr_animated_material;

typedef struct {
  rr_range joints, morphs;  // Positions in the scene's lists.
  int32_t first_node;       // That draws it at rest, or -1.
  uint32_t has_bounds;
  float bounds[6];
} rr_mesh_info;

// Where a light or camera sits and faces in its node's frame.
typedef struct {
  int32_t node;
  float position[3], direction[3], up[3];
} rr_placement;

typedef struct {
  rr_angle_constants angles;
  rr_basis bases[RR_BASIS_COUNT];
  double radians_per_unit, ticks_per_second;
  uint32_t node_count, group_count, morph_count, layer_count;
  uint32_t reparents, has_special_inherit, has_quaternions;
  uint32_t drives_switches, drives_fixtures;  // Whether some clip can make them differ from rest.
  rr_pose_layout pose;
  uint32_t rest;  // The sources at rest.

  uint32_t nodes, group_forms;  // An rr_node_info per node, and the offset of a form per group.
  uint32_t nodes_by_depth;
  rr_range live_nodes, live_groups;  // Those that can change while a clip plays.
  uint32_t live_placed_count;        // The groups with RR_CHANGE_PLACEMENT come first, and are this many.
  uint32_t live_products;            // An rr_product per live node, or 0 if parents can change.
  rr_range special_nodes;
  uint32_t special_starts;  // For each group, and one more, the position of its first special node.
  uint32_t node_materials, mesh_transforms, layer_materials, materials;
  rr_range animated_materials;
  rr_range meshes;
  uint32_t joint_nodes, inverse_binds;
  uint32_t morph_shapes, full_weights;  // An rr_range of full weights per morph.
  rr_range placements;                  // Lights, then cameras.
  rr_range clips, formulas, formula_outputs;
  rr_range curves;
} rr_scene;

static inline const rr_play_clip *rr_clip_at(const rr_scene *scene, uint32_t clip) {
  return RR_ITEMS(scene, rr_play_clip, scene->clips) + clip;
}

// A track's subject is what it has a say in. Subjects are numbered: the nodes, the rows of animated materials, this one
// for all formulas, and the next for all else.
static inline uint32_t rr_formula_subject(const rr_scene *scene) {
  return scene->node_count + scene->animated_materials.count;
}

// A source at rest.
static inline const void *rr_rest_of(const rr_scene *scene, uint32_t pose_offset) {
  return RR_AT(scene, uint8_t, scene->rest + (pose_offset - scene->pose.sources.offset));
}

static inline uint32_t rr_input_offset(const rr_scene *scene, uint32_t node, uint32_t field) {
  return scene->pose.inputs + (((node / RR_LANES) * RR_INPUT_VECTORS + field) * RR_LANES + node % RR_LANES) * 4;
}

// From a rotation's x among the inputs to its w, in vectors.
enum { RR_X_TO_W = RR_INPUT_W - RR_NODE_ROTATION };

static inline rr_quat rr_load_input_quaternion(const float *x) {
  return (rr_quat){x[0], x[RR_LANES], x[2 * (size_t)RR_LANES], x[(size_t)RR_X_TO_W * RR_LANES]};
}

// Of the first number; the others follow a vector apart.
static inline uint32_t rr_local_matrix_offset(const rr_scene *scene, uint32_t node) {
  return scene->pose.local_matrices + ((node / RR_LANES) * RR_MATRIX_VECTORS * RR_LANES + node % RR_LANES) * 4;
}

static inline rr_product rr_product_of(const rr_scene *scene, uint32_t node, int32_t parent) {
  const uint32_t matrix_bytes = 16 * sizeof(float);
  return (rr_product){scene->pose.worlds + node * matrix_bytes,
                      scene->pose.identity + (uint32_t)(parent + 1) * matrix_bytes,
                      rr_local_matrix_offset(scene, node)};
}

static inline uint32_t rr_integer_column(const rr_scene *scene, uint32_t field) {
  return scene->pose.integers + (field - RR_NODE_PARENT) * scene->group_count * RR_LANES * 4;
}

static inline uint32_t rr_flag_column(const rr_scene *scene, uint32_t field) {
  return scene->pose.flags + (field - RR_NODE_VISIBLE) * scene->group_count * RR_LANES;
}

static inline uint32_t rr_dirty_offset(const rr_scene *scene, rr_dirty what) {
  return scene->pose.dirty + scene->group_count + scene->animated_materials.count + what;
}

#endif
