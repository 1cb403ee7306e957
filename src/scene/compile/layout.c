// Lays a pose out for what the scene holds and its clips can change.
#include "scene/compile.h"

// Every part is aligned for vectors.
static RR_NOINLINE uint32_t reserve(uint64_t *size, uint64_t count, size_t item_size) {
  uint32_t offset = (uint32_t)*size;
  *size += (count * item_size + 15) & ~(uint64_t)15;
  return offset;
}

static uint32_t count_trait(const rr_compiler *compiler, uint16_t trait) {
  uint32_t count = 0;
  for (uint32_t node = 0; node < compiler->scene->node_count; node++)
    count += (compiler->plans[node].traits & trait) != 0;
  return count;
}

static rr_region region_from(uint32_t offset, const uint64_t *size) {
  return (rr_region){offset, (uint32_t)*size - offset};
}

static void lay_out_sources(rr_compiler *compiler, uint64_t *size) {
  const rr_builder *builder = compiler->builder;
  rr_scene *scene = compiler->scene;
  rr_pose_layout *pose = &scene->pose;
  uint64_t lanes = (uint64_t)scene->group_count * RR_LANES;
  pose->transforms = reserve(size, scene->group_count, sizeof(rr_transform4));
  pose->morphs = reserve(size, scene->morph_count, 4);
  pose->local_pose = region_from(pose->transforms, size);

  pose->integers = reserve(size, lanes * RR_NODE_INTEGER_COUNT, 4);
  pose->flags = reserve(size, lanes * RR_NODE_FLAG_COUNT, 1);
  pose->switches = region_from(pose->integers, size);

  pose->variables = reserve(size, builder->state->variables.count, 4);
  pose->overrides = reserve(size, scene->animated_materials.count, sizeof(float) * RR_MATERIAL_FIELD_COUNT);
  pose->lights = reserve(size, builder->lights.count, sizeof(float) * RR_LIGHT_FIELD_COUNT);
  pose->cameras = reserve(size, builder->cameras.count, sizeof(float) * RR_CAMERA_FIELD_COUNT);
  pose->buttons = reserve(size, builder->buttons.count, sizeof(float) * RR_BUTTON_FIELD_COUNT);
  pose->environment = reserve(size, RR_ENVIRONMENT_FIELD_COUNT, 4);
  pose->fixtures = region_from(pose->variables, size);

  pose->inputs = reserve(size, lanes * RR_INPUT_VECTORS, 4);
  pose->pivots = (uint32_t)*size;
  for (uint32_t node = 0; node < scene->node_count; node++) {
    rr_node_plan *plan = &compiler->plans[node];
    if (plan->traits & RR_TRAIT_ANIMATED_PIVOTS) plan->pivots = reserve(size, RR_PIVOT_FLOATS, 4);
  }
  pose->rigids = (uint32_t)*size;
  for (uint32_t node = 0; node < scene->node_count; node++) {
    rr_node_plan *plan = &compiler->plans[node];
    if (plan->traits & RR_TRAIT_CAN_BE_RIGID) plan->rigid = reserve(size, 1, sizeof(rr_rigid_result));
  }
  pose->curve_values = region_from(pose->inputs, size);
  pose->sources = region_from(pose->morphs, size);
}

static void lay_out_results(rr_compiler *compiler, uint64_t *size) {
  rr_scene *scene = compiler->scene;
  rr_pose_layout *pose = &scene->pose;
  uint64_t lanes = (uint64_t)scene->group_count * RR_LANES;
  pose->local_matrices = reserve(size, lanes * RR_MATRIX_VECTORS, 4);
  pose->identity = reserve(size, 1, 64);
  pose->worlds = reserve(size, lanes, 64);
  pose->unscaled = reserve(size, count_trait(compiler, RR_TRAIT_KEEPS_UNSCALED), sizeof(rr_unscaled));
  pose->parents = reserve(size, lanes, 4);
  pose->removed = reserve(size, lanes, 1);
  pose->drawn = reserve(size, lanes, 1);
  pose->order = reserve(size, count_trait(compiler, RR_TRAIT_LIVE), 4);
  pose->materials = reserve(size, scene->animated_materials.count, sizeof(float) * RR_MATERIAL_FIELD_COUNT);
  pose->material_bases = reserve(size, scene->animated_materials.count, 4);
  pose->host_translations = reserve(size, lanes, 12);
  pose->host_rotations = reserve(size, lanes, 16);
  pose->host_scales = reserve(size, lanes, 12);
  pose->host_parents = reserve(size, lanes, 4);
  pose->host_morphs = reserve(size, scene->morph_count, 4);
}

static void lay_out_scratch(rr_compiler *compiler, uint32_t track_count, uint64_t *size) {
  rr_scene *scene = compiler->scene;
  rr_pose_layout *pose = &scene->pose;
  uint64_t lanes = (uint64_t)scene->group_count * RR_LANES;
  pose->scope_groups = reserve(size, scene->group_count, 4);
  pose->scope_products = reserve(size, scene->node_count, sizeof(rr_product));
  pose->rest_local_pose = reserve(size, pose->local_pose.size, 1);
  pose->weight_sums = reserve(size, lanes, 4);
  pose->heaviest_weights = reserve(size, lanes, 4);

  pose->dirty = reserve(size, (uint64_t)scene->group_count + scene->animated_materials.count + RR_DIRTY_COUNT, 1);
  pose->moved = reserve(size, lanes + 16, 1) + 16;
  pose->uneven = reserve(size, scene->group_count, 1);
  pose->marks = reserve(size, lanes, 1);
  pose->change_marks = region_from(pose->dirty, size);
  pose->stack = reserve(size, scene->node_count, 4);
  pose->dirty_groups = reserve(size, scene->group_count, 4);

  pose->steady = reserve(size, track_count, sizeof(rr_interval));
  pose->cursors = reserve(size, track_count, 4);
  pose->rigid_spans = reserve(size, count_trait(compiler, RR_TRAIT_CAN_BE_RIGID), sizeof(rr_rigid_span));
  pose->track_caches = region_from(pose->steady, size);
}

RR_NODISCARD static bool count_most_tracks(const rr_compiler *compiler, uint32_t *most) {
  const rr_builder *builder = compiler->builder;
  uint32_t *counts = RR_NEW(compiler->arena, uint32_t, builder->clips.count);
  RR_TRY(counts);
  for (uint32_t i = 0; i < builder->tracks.count; i++) {
    uint32_t count = ++counts[builder->tracks.items[i].clip];
    *most = RR_MAX(*most, count);
  }
  return true;
}

bool rr_lay_out_pose(rr_compiler *compiler) {
  rr_scene *scene = compiler->scene;
  uint64_t size = RR_POSE_HEADER_BYTES;
  uint32_t track_count = 0;
  RR_TRY(count_most_tracks(compiler, &track_count));
  scene->morph_count = compiler->builder->state->morph_weights.count;
  lay_out_sources(compiler, &size);
  lay_out_results(compiler, &size);
  lay_out_scratch(compiler, track_count, &size);
  scene->pose.size = (uint32_t)size;
  if (size > INT32_MAX / 2) {
    return rr_fail(compiler->builder->error, RR_ERROR_OUT_OF_MEMORY, "one pose of the file takes more than 1 GiB");
  }
  compiler->rest = rr_block_new(compiler, scene->pose.sources.size, 1, &scene->rest);
  return compiler->rest != NULL;
}
