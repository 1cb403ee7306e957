// The builder's own part, which readers do not see.
#ifndef RR_SCENE_STATE_H
#define RR_SCENE_STATE_H

#include "scene/block.h"
#include "scene/builder.h"
#include "scene/output.h"

// String i is bytes[ends[i - 1]] up to bytes[ends[i]].
typedef struct {
  RR_LIST(char) bytes;
  RR_LIST(uint32_t) ends;
} rr_strings;

typedef struct {
  rr_warning_code code;
  rr_text message;
} rr_warning;

typedef struct {
  rr_parameter parameter;
  uint32_t variable;
} rr_formula_result;

typedef struct {
  float numbers[16];
} rr_matrix;

struct rr_builder_state {
  rr_output output;  // Emptied before each step.
  rr_strings strings;
  rr_map string_by_name;
  RR_LIST(rr_warning) warnings;
  uint32_t warning_counts[RR_WARNING_COUNT];

  RR_LIST(float) variables;
  RR_LIST(rr_formula) formulas;
  RR_LIST(rr_formula_result) bindings;

  // What the sampler needs of meshes that have already gone to the host.
  RR_LIST(rr_mesh_info) meshes;
  RR_LIST(int32_t) joint_nodes;
  RR_LIST(rr_matrix) inverse_binds;
  RR_LIST(float) morph_weights;
  RR_LIST(rr_range) morph_shapes;
  RR_LIST(float) full_weights;
};

RR_NODISCARD bool rr_strings_add(rr_arena *arena, rr_strings *strings, rr_text text);

// The builder's nodes with parents first, and their parents with cycles broken. See rr_sort_parents_first().
RR_NODISCARD bool rr_builder_sort_nodes(rr_builder *builder, uint32_t **order, int32_t **parents, int32_t *orphan);

// Each writes its part of the mesh's open object. See mesh.h.
RR_NODISCARD bool rr_finish_skin(rr_builder *builder, const rr_mesh *mesh, rr_mesh_info *info);
RR_NODISCARD bool rr_finish_morphs(rr_builder *builder, const rr_mesh *mesh, rr_mesh_info *info);
RR_NODISCARD bool rr_repair_mesh(rr_arena *arena, rr_mesh *mesh);
RR_NODISCARD bool rr_compute_tangents(rr_arena *arena, rr_mesh *mesh, bool uv_origin_at_bottom);

#endif
