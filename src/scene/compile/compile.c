#include "scene/compile.h"

#include "scene/space.h"

enum {
  // Floats, so 16 MB: room for hand-keyed clips, whose curves share few times, yet little beside a large file.
  TABLE_ALLOWANCE = 4 << 20,
  // Up to here the extra copy stays in the processor's cache.
  MOST_JOINED_BYTES = 1 << 20,
};

bool rr_block_borrow(rr_compiler *compiler, const void *items, uint64_t count, size_t size, uint32_t *offset) {
  uint64_t byte_count = count * size;
  if (compiler->size + byte_count > INT32_MAX) {
    return rr_fail(compiler->builder->error, RR_ERROR_OUT_OF_MEMORY, "the file's animation takes more than 2 GiB");
  }
  *offset = (uint32_t)compiler->size;
  if (byte_count == 0) return true;
  rr_piece *piece = RR_PUSH(compiler->arena, &compiler->pieces);
  RR_TRY(piece);
  *piece = (rr_piece){items, (uint32_t)byte_count, *offset};
  compiler->size += (byte_count + 15) & ~(uint64_t)15;
  return true;
}

void *rr_block_new(rr_compiler *compiler, uint64_t count, size_t size, uint32_t *offset) {
  void *items = rr_arena_zeroed(compiler->arena, count, size);
  return items && rr_block_borrow(compiler, items, count, size, offset) ? items : NULL;
}

// JS takes longer over each piece than a small one takes to copy twice.
RR_NODISCARD static bool join_small_block(rr_compiler *compiler) {
  if (compiler->size > MOST_JOINED_BYTES) return true;
  uint8_t *block = RR_NEW(compiler->arena, uint8_t, compiler->size);
  RR_TRY(block);
  rr_piece *pieces = compiler->pieces.items;
  for (uint32_t i = 0; i < compiler->pieces.count; i++)
    memcpy(block + pieces[i].offset, pieces[i].data, pieces[i].size);
  pieces[0] = (rr_piece){block, (uint32_t)compiler->size, 0};
  compiler->pieces.count = 1;
  return true;
}

RR_NODISCARD static bool order_nodes(rr_compiler *compiler) {
  uint32_t count = compiler->builder->nodes.count;
  int32_t *parents = NULL, orphan = -1;
  RR_TRY(rr_builder_sort_nodes(compiler->builder, &compiler->builder_nodes, &parents, &orphan));
  compiler->scene_nodes = RR_TAKE(compiler->arena, int32_t, count);
  compiler->parents = RR_TAKE(compiler->arena, int32_t, count);
  compiler->plans = RR_NEW(compiler->arena, rr_node_plan, count);
  RR_TRY(compiler->scene_nodes && compiler->parents && compiler->plans);
  for (uint32_t node = 0; node < count; node++) {
    compiler->scene_nodes[compiler->builder_nodes[node]] = (int32_t)node;
    compiler->parents[node] = rr_scene_node(compiler, parents[compiler->builder_nodes[node]]);
  }
  compiler->scene->node_count = count;
  compiler->scene->group_count = (count + RR_LANES - 1) / RR_LANES;
  return true;
}

static void set_units(rr_scene *scene, const rr_file *file) {
  // Minimax polynomials on [-pi/2, pi/2], within 5e-9 of the sine and 6e-8 of the cosine.
  static const float sine[] = {-0.166666571F, 0.00833301727F, -0.000198066133F, 2.60005055e-06F};
  static const float cosine[] = {-0.499999323F, 0.0416639892F, -0.00138559251F, 2.31943361e-05F};
  scene->has_quaternions = file->quaternion_rotations;
  scene->ticks_per_second = file->ticks_per_second;
  scene->radians_per_unit = file->angles_in_degrees ? RR_RADIANS_PER_DEGREE : 1;
  // The high part of a turn has so few bits that whole turns come off an angle exactly.
  double turn = file->angles_in_degrees ? 360 : 2 * RR_PI, turn_high = file->angles_in_degrees ? 360 : 6.28125;
  rr_angle_constants *angles = &scene->angles;
  angles->turns_per_unit = rr_splat((float)(1 / turn));
  angles->rounder = rr_splat(0x1.8p23F);
  angles->turn_high = rr_splat((float)turn_high);
  angles->turn_low = rr_splat((float)(turn - turn_high));
  // Short enough of a half that no rounding makes a turn of it.
  angles->nearly_half_turn_squared = rr_splat((float)(0.499 * turn * 0.499 * turn));
  angles->half_radians_per_unit = rr_splat((float)(scene->radians_per_unit / 2));
  angles->one = rr_splat(1);
  for (int i = 0; i < 4; i++) {
    angles->sine[i] = rr_splat(sine[i]);
    angles->cosine[i] = rr_splat(cosine[i]);
  }
}

RR_NODISCARD static bool compile_materials(rr_compiler *compiler) {
  const rr_builder *builder = compiler->builder;
  rr_scene *scene = compiler->scene;
  scene->layer_count = builder->layers.count;
  const size_t row = sizeof(float) * RR_MATERIAL_FIELD_COUNT;
  uint8_t *rows = rr_block_new(compiler, builder->materials.count, row, &scene->materials);
  int32_t *layers = RR_BLOCK_NEW(compiler, int32_t, builder->layers.count, &scene->layer_materials);
  RR_TRY(rows && layers && RR_BLOCK_LIST(compiler, compiler->animated_materials, &scene->animated_materials.offset));
  for (uint32_t i = 0; i < builder->materials.count; i++)
    memcpy(rows + i * row, builder->materials.items[i].values, row);
  for (uint32_t i = 0; i < builder->layers.count; i++) layers[i] = builder->layers.items[i].material;
  float *overrides = rr_rest_at(compiler, scene->pose.overrides);
  for (size_t i = 0; i < (size_t)scene->animated_materials.count * RR_MATERIAL_FIELD_COUNT; i++) overrides[i] = NAN;
  return true;
}

RR_NODISCARD static bool compile_meshes(rr_compiler *compiler) {
  rr_builder_state *state = compiler->builder->state;
  rr_scene *scene = compiler->scene;
  for (uint32_t i = 0; i < state->joint_nodes.count; i++) {
    int32_t node = state->joint_nodes.items[i] = rr_scene_node(compiler, state->joint_nodes.items[i]);
    if (node < 0 || compiler->plans[node].basis == RR_BASIS_NONE) continue;
    float *matrix = state->inverse_binds.items[i].numbers;
    rr_affine_store(matrix,
                    rr_affine_multiply(scene->bases[compiler->plans[node].basis].inverse, rr_affine_load(matrix)));
  }
  scene->meshes.count = state->meshes.count;
  for (uint32_t i = 0; i < state->meshes.count; i++) state->meshes.items[i].first_node = -1;
  for (uint32_t node = scene->node_count; node-- > 0;) {
    int32_t mesh = rr_node_at(compiler, node)->mesh;
    if (mesh >= 0) state->meshes.items[mesh].first_node = (int32_t)node;
  }
  rr_copy(rr_rest_at(compiler, scene->pose.morphs), state->morph_weights.items,
          state->morph_weights.count * sizeof(float));
  return RR_BLOCK_LIST(compiler, state->meshes, &scene->meshes.offset) &&
         RR_BLOCK_LIST(compiler, state->joint_nodes, &scene->joint_nodes) &&
         RR_BLOCK_LIST(compiler, state->inverse_binds, &scene->inverse_binds) &&
         RR_BLOCK_LIST(compiler, state->morph_shapes, &scene->morph_shapes) &&
         RR_BLOCK_LIST(compiler, state->full_weights, &scene->full_weights);
}

static rr_placement place(const rr_compiler *compiler, int32_t builder_node, rr_axis facing) {
  const rr_space *space = &compiler->builder->space;
  rr_placement placement = {.node = rr_scene_node(compiler, builder_node)};
  rr_affine axes = RR_AFFINE_IDENTITY;
  if (placement.node >= 0 && compiler->infos[placement.node].mesh_transform >= 0) {
    axes = rr_affine_load(compiler->mesh_transforms.items[compiler->infos[placement.node].mesh_transform].numbers);
  } else if (placement.node >= 0) {
    axes = compiler->scene->bases[compiler->plans[placement.node].basis].inverse;
  }
  rr_vec3_store(placement.position, axes.origin);
  rr_vec3_store(placement.direction, rr_affine_direction(axes, rr_space_direction(space, rr_axis_vector(facing))));
  rr_vec3_store(placement.up, axes.y);
  return placement;
}

// Lights, cameras, buttons and the environment.
RR_NODISCARD static bool compile_fixtures(rr_compiler *compiler) {
  const rr_builder *builder = compiler->builder;
  rr_scene *scene = compiler->scene;
  scene->placements.count = builder->lights.count + builder->cameras.count;
  rr_placement *placement = RR_BLOCK_NEW(compiler, rr_placement, scene->placements.count, &scene->placements.offset);
  RR_TRY(placement);
  float *row = rr_rest_at(compiler, scene->pose.lights);
  for (uint32_t i = 0; i < builder->lights.count; i++, row += RR_LIGHT_FIELD_COUNT) {
    *placement++ = place(compiler, builder->lights.items[i].node, builder->file.light_direction);
    memcpy(row, builder->lights.items[i].values, sizeof(float) * RR_LIGHT_FIELD_COUNT);
  }
  row = rr_rest_at(compiler, scene->pose.cameras);
  for (uint32_t i = 0; i < builder->cameras.count; i++, row += RR_CAMERA_FIELD_COUNT) {
    *placement++ = place(compiler, builder->cameras.items[i].node, builder->file.camera_direction);
    memcpy(row, builder->cameras.items[i].values, sizeof(float) * RR_CAMERA_FIELD_COUNT);
  }
  row = rr_rest_at(compiler, scene->pose.buttons);
  for (uint32_t i = 0; i < builder->buttons.count; i++, row += RR_BUTTON_FIELD_COUNT) {
    memcpy(row, builder->buttons.items[i].values, sizeof(float) * RR_BUTTON_FIELD_COUNT);
  }
  memcpy(rr_rest_at(compiler, scene->pose.environment), builder->environment, sizeof builder->environment);
  return true;
}

RR_NODISCARD static bool compile_formulas(rr_compiler *compiler) {
  const rr_builder_state *state = compiler->builder->state;
  rr_scene *scene = compiler->scene;
  scene->formulas.count = state->formulas.count;
  scene->formula_outputs.count = state->bindings.count;
  rr_formula_output *outputs =
      RR_BLOCK_NEW(compiler, rr_formula_output, state->bindings.count, &scene->formula_outputs.offset);
  RR_TRY(outputs && RR_BLOCK_LIST(compiler, state->formulas, &scene->formulas.offset));
  for (uint32_t i = 0; i < state->bindings.count; i++) {
    const rr_formula_result *binding = &state->bindings.items[i];
    outputs[i] = (rr_formula_output){binding->variable, rr_target_of(compiler, binding->parameter, 1)};
  }
  rr_copy(rr_rest_at(compiler, scene->pose.variables), state->variables.items, state->variables.count * sizeof(float));
  return true;
}

bool rr_builder_finish(rr_builder *builder) {
  rr_compiler compiler = {.builder = builder, .arena = &builder->step, .table_allowance = TABLE_ALLOWANCE};
  uint32_t start = 0;
  RR_TRY(compiler.scene = RR_BLOCK_NEW(&compiler, rr_scene, 1, &start));
  set_units(compiler.scene, &builder->file);
  return order_nodes(&compiler) && rr_compile_curves(&compiler) && rr_survey_changes(&compiler) &&
         rr_lay_out_pose(&compiler) && rr_compile_nodes(&compiler) && compile_materials(&compiler) &&
         compile_meshes(&compiler) && compile_fixtures(&compiler) && compile_formulas(&compiler) &&
         rr_compile_clips(&compiler) && join_small_block(&compiler) && rr_describe_scene(&compiler) &&
         builder->error->code == RR_ERROR_NONE;
}
