#include "scene/compile.h"
#include "scene/rules/pivots.h"
#include "scene/space.h"

// In the default space a node with a light or camera is turned so that it faces along -Z, and its children are turned
// back. Top-level nodes take the file's axes as their parent's basis.
static void aim(rr_compiler *compiler, int32_t builder_node, rr_basis_id basis) {
  const rr_basis *axes = &compiler->scene->bases[basis];
  if (builder_node >= 0 && axes->inverse.z.z != 1) compiler->plans[compiler->scene_nodes[builder_node]].basis = basis;
}

static void choose_bases(rr_compiler *compiler) {
  const rr_builder *builder = compiler->builder;
  rr_basis *bases = compiler->scene->bases;
  for (int i = 0; i < RR_BASIS_COUNT; i++) bases[i] = rr_basis_of(RR_AFFINE_IDENTITY);
  if (builder->options.source_space) return;
  rr_affine world;
  rr_affine_invert(builder->space.turn, &world);
  bases[RR_BASIS_WORLD] = rr_basis_of(world);
  const rr_axis facings[] = {builder->file.light_direction, builder->file.camera_direction};
  for (int i = 0; i < 2; i++) {
    rr_vec3 direction = rr_space_direction(&builder->space, rr_axis_vector(facings[i]));
    if (facings[i] != 0) bases[RR_BASIS_LIGHT + i] = rr_basis_of(rr_axes_facing(direction));
  }
  for (uint32_t i = 0; i < builder->lights.count; i++) aim(compiler, builder->lights.items[i].node, RR_BASIS_LIGHT);
  for (uint32_t i = 0; i < builder->cameras.count; i++) aim(compiler, builder->cameras.items[i].node, RR_BASIS_CAMERA);
}

static uint8_t parent_basis(const rr_compiler *compiler, uint32_t node) {
  if (compiler->parents[node] >= 0) return compiler->plans[compiler->parents[node]].basis;
  return compiler->builder->space.turns ? RR_BASIS_WORLD : RR_BASIS_NONE;
}

// Adding zero turns a negated zero back into a plain one.
static float converted(const rr_compiler *compiler, float value, uint32_t field) {
  return value * rr_space_factor(&compiler->builder->space, field) + 0.0F;
}

static void write_rest(const rr_compiler *compiler, uint32_t index, const float factors[RR_NODE_TRANSFORM_COUNT]) {
  const rr_scene *scene = compiler->scene;
  const rr_node *node = rr_node_at(compiler, index);
  const float *vectors[] = {node->translation, node->rotation, node->scale};
  float *inputs = rr_rest_at(compiler, rr_input_offset(scene, index, 0));
  for (size_t field = 0; field < RR_NODE_TRANSFORM_COUNT; field++) {
    inputs[field * RR_LANES] = vectors[field / 3][field % 3] * factors[field] + 0.0F;
  }
  if (scene->has_quaternions) {
    for (size_t axis = 0; axis < 3; axis++) {
      inputs[(RR_NODE_ROTATION + axis) * RR_LANES] = node->quaternion[axis] * factors[RR_NODE_ROTATION + axis] + 0.0F;
    }
    inputs[(size_t)RR_INPUT_W * RR_LANES] = node->quaternion[3];
  }
  const int32_t integers[RR_NODE_INTEGER_COUNT] = {rr_scene_node(compiler, node->parent),
                                                   node->mesh,
                                                   node->layer,
                                                   node->interpolation,
                                                   node->interaction_mode,
                                                   node->highlight,
                                                   node->user_data,
                                                   node->client_owner};
  for (uint32_t i = 0; i < RR_NODE_INTEGER_COUNT; i++) {
    ((int32_t *)rr_rest_at(compiler, rr_integer_column(scene, RR_NODE_PARENT + i)))[index] = integers[i];
  }
  const bool flags[RR_NODE_FLAG_COUNT] = {node->visible, node->deleted, node->optimized, node->billboard, node->decal};
  for (uint32_t i = 0; i < RR_NODE_FLAG_COUNT; i++) {
    ((uint8_t *)rr_rest_at(compiler, rr_flag_column(scene, RR_NODE_VISIBLE + i)))[index] = flags[i];
  }
}

static uint8_t changes_of(uint16_t traits) {
  return (traits & RR_TRAIT_LOCAL_DIFFERS ? RR_CHANGE_LOCAL : 0) |
         (traits & RR_TRAIT_LOCAL_VARIES ? RR_CHANGE_VARIES : 0) | (traits & RR_TRAIT_MOVES ? RR_CHANGE_MOVES : 0) |
         (traits & RR_TRAIT_SWITCHES ? RR_CHANGE_SWITCHES : 0);
}

RR_NODISCARD static bool write_info(rr_compiler *compiler, uint32_t index, int32_t *unscaled_count) {
  const rr_node *node = rr_node_at(compiler, index);
  const rr_node_plan *plan = &compiler->plans[index];
  const rr_basis *own = &compiler->scene->bases[plan->basis],
                 *above = &compiler->scene->bases[parent_basis(compiler, index)];
  rr_node_info *info = &compiler->infos[index];
  *info = (rr_node_info){.unscaled = plan->traits & RR_TRAIT_KEEPS_UNSCALED ? (*unscaled_count)++ : -1,
                         .mesh_transform = -1,
                         .file_position = compiler->builder_nodes[index],
                         .materials = {compiler->node_materials.count, node->material_count},
                         .order = node->order,
                         .changes = changes_of(plan->traits),
                         .inherit = compiler->parents[index] < 0 ? RR_INHERIT_MATRIX : node->inherit};
  for (int axis = 0; axis < 3; axis++) {
    while (above->axes[info->parent_axes[axis]] != own->axes[axis]) info->parent_axes[axis]++;
  }
  int32_t *materials = RR_APPEND(compiler->arena, &compiler->node_materials, node->material_count);
  RR_TRY(materials);
  rr_copy(materials, node->materials, node->material_count * sizeof(int32_t));
  if (!node->mesh_transform && (plan->basis == RR_BASIS_NONE || node->mesh < 0)) return true;

  info->mesh_transform = (int32_t)compiler->mesh_transforms.count;
  rr_matrix *matrix = RR_PUSH(compiler->arena, &compiler->mesh_transforms);
  RR_TRY(matrix);
  rr_affine transform = node->mesh_transform ? *node->mesh_transform : RR_AFFINE_IDENTITY;
  rr_affine_store(matrix->numbers,
                  rr_affine_multiply(own->inverse, rr_space_matrix(&compiler->builder->space, transform)));
  return true;
}

// Gives the node's pre-rotation, and whether it has constant pivots that the vector kernel does not apply.
static rr_quat write_pivots(const rr_compiler *compiler, uint32_t index, rr_special_node *special) {
  _Static_assert(sizeof(rr_pivots) == (RR_PIVOT_FLOATS - 1) * sizeof(float),
                 "rr_pivots is the fields before the order");
  const rr_node *node = rr_node_at(compiler, index);
  if (!node->pivots && !special->animated_pivots) return RR_QUAT_IDENTITY;
  float pivots[RR_PIVOT_FLOATS] = {0};
  if (node->pivots) memcpy(pivots, node->pivots, sizeof(rr_pivots));
  for (uint32_t i = 0; i + 1 < RR_PIVOT_FLOATS; i++) {
    pivots[i] = converted(compiler, pivots[i], RR_NODE_PRE_ROTATION + i);
    special->has_pivots |= i >= 3 && pivots[i] != 0;
  }
  pivots[RR_PIVOT_FLOATS - 1] = node->order;
  if (special->animated_pivots) memcpy(rr_rest_at(compiler, special->animated_pivots), pivots, sizeof pivots);
  if (special->has_pivots) special->pivots = rr_fold_pivots(pivots, compiler->scene->radians_per_unit);
  return rr_quat_from_euler(rr_scale(rr_vec3_load(pivots), compiler->scene->radians_per_unit), RR_ORDER_XYZ);
}

static void set_lane(rr_group_form *form, uint32_t lane, rr_order order, rr_quat pre_rotation) {
  for (int i = 0; i < 4; i++) form->signs[i][lane] = rr_order_signs(order)[i] < 0 ? 0x80000000U : 0;
  form->pre_rotation.x[lane] = (float)pre_rotation.x;
  form->pre_rotation.y[lane] = (float)pre_rotation.y;
  form->pre_rotation.z[lane] = (float)pre_rotation.z;
  form->pre_rotation.w[lane] = (float)pre_rotation.w;
  form->has_pre_rotation |= pre_rotation.x != 0 || pre_rotation.y != 0 || pre_rotation.z != 0;
}

RR_NODISCARD static bool compile_groups(rr_compiler *compiler) {
  rr_scene *scene = compiler->scene;
  RR_LIST(rr_special_node) specials = {0};
  uint32_t *form_offsets = RR_BLOCK_NEW(compiler, uint32_t, scene->group_count, &scene->group_forms);
  uint32_t *special_starts = RR_BLOCK_NEW(compiler, uint32_t, scene->group_count + 1, &scene->special_starts);
  RR_TRY(form_offsets && special_starts);
  rr_group_form *previous = NULL;
  for (uint32_t group = 0; group < scene->group_count; group++) {
    rr_group_form form;
    memset(&form, 0, sizeof form);
    for (uint32_t node = group * RR_LANES; node < RR_MIN((group + 1) * RR_LANES, scene->node_count); node++) {
      const rr_node_plan *plan = &compiler->plans[node];
      rr_special_node special = {.node = node,
                                 .animated_pivots = plan->pivots,
                                 .rigid = plan->rigid,
                                 .basis = plan->basis,
                                 .parent_basis = parent_basis(compiler, node)};
      set_lane(&form, node % RR_LANES, rr_node_at(compiler, node)->order, write_pivots(compiler, node, &special));
      // Turning about a pivot, or as one rigid motion, moves a node too.
      bool turning_moves = special.has_pivots || special.animated_pivots || special.rigid;
      if (plan->traits & RR_TRAIT_PLACED || (plan->traits & RR_TRAIT_LOCAL_DIFFERS && turning_moves))
        compiler->infos[node].changes |= RR_CHANGE_PLACEMENT;
      form.needs_uniform_scale[node % RR_LANES] = plan->traits & RR_TRAIT_NEEDS_UNIFORM_SCALE ? UINT32_MAX : 0;
      form.needs_unit_scale[node % RR_LANES] = plan->traits & RR_TRAIT_NEEDS_UNIT_SCALE ? UINT32_MAX : 0;
      if (!special.animated_pivots && !special.rigid && !special.has_pivots && !special.basis && !special.parent_basis)
        continue;
      rr_special_node *added = RR_PUSH(compiler->arena, &specials);
      RR_TRY(added);
      *added = special;
    }
    special_starts[group + 1] = specials.count;
    if (previous && memcmp((const char *)previous, (const char *)&form, sizeof form) == 0) {
      form_offsets[group] = form_offsets[group - 1];
    } else {
      RR_TRY(previous = RR_BLOCK_NEW(compiler, rr_group_form, 1, &form_offsets[group]));
      memcpy(previous, &form, sizeof form);
    }
  }
  scene->special_nodes.count = specials.count;
  return RR_BLOCK_LIST(compiler, specials, &scene->special_nodes.offset);
}

RR_NODISCARD static bool list_live_nodes(rr_compiler *compiler, const uint32_t *by_depth) {
  rr_scene *scene = compiler->scene;
  uint32_t *nodes = RR_TAKE(compiler->arena, uint32_t, scene->node_count), count = 0;
  RR_TRY(nodes);
  for (uint32_t i = 0; i < scene->node_count; i++) {
    if (compiler->plans[by_depth[i]].traits & RR_TRAIT_LIVE) nodes[count++] = by_depth[i];
  }
  scene->live_nodes.count = count;
  RR_TRY(rr_block_borrow(compiler, nodes, count, sizeof *nodes, &scene->live_nodes.offset));
  if (scene->reparents) return true;
  rr_product *products = RR_BLOCK_NEW(compiler, rr_product, count, &scene->live_products);
  RR_TRY(products);
  for (uint32_t i = 0; i < count; i++) products[i] = rr_product_of(scene, nodes[i], compiler->parents[nodes[i]]);
  return true;
}

// By depth, so that neighbours in a list do not wait for each other's matrices.
RR_NODISCARD static bool list_nodes_by_depth(rr_compiler *compiler) {
  rr_scene *scene = compiler->scene;
  uint32_t *depths = RR_TAKE(compiler->arena, uint32_t, scene->node_count);
  uint32_t *starts = RR_NEW(compiler->arena, uint32_t, scene->node_count + 1);
  uint32_t *nodes = RR_BLOCK_NEW(compiler, uint32_t, scene->node_count, &scene->nodes_by_depth);
  RR_TRY(depths && starts && nodes);
  for (uint32_t node = 0; node < scene->node_count; node++) {
    depths[node] = compiler->parents[node] < 0 ? 0 : depths[compiler->parents[node]] + 1;
    starts[depths[node] + 1]++;
  }
  for (uint32_t depth = 0; depth < scene->node_count; depth++) starts[depth + 1] += starts[depth];
  for (uint32_t node = 0; node < scene->node_count; node++) nodes[starts[depths[node]]++] = node;
  return list_live_nodes(compiler, nodes);
}

RR_NODISCARD static bool list_live_groups(rr_compiler *compiler) {
  rr_scene *scene = compiler->scene;
  uint32_t *groups = RR_TAKE(compiler->arena, uint32_t, scene->group_count), count = 0;
  RR_TRY(groups);
  for (int wants_placed = 1; wants_placed >= 0; wants_placed--) {
    for (uint32_t group = 0; group < scene->group_count; group++) {
      uint8_t changes = 0;
      for (uint32_t node = group * RR_LANES; node < RR_MIN((group + 1) * RR_LANES, scene->node_count); node++)
        changes |= compiler->infos[node].changes;
      if (changes & RR_CHANGE_VARIES && ((changes & RR_CHANGE_PLACEMENT) != 0) == wants_placed) groups[count++] = group;
    }
    if (wants_placed) scene->live_placed_count = count;
  }
  scene->live_groups.count = count;
  return rr_block_borrow(compiler, groups, count, sizeof *groups, &scene->live_groups.offset);
}

bool rr_compile_nodes(rr_compiler *compiler) {
  rr_scene *scene = compiler->scene;
  choose_bases(compiler);
  RR_TRY(compiler->infos = RR_BLOCK_NEW(compiler, rr_node_info, scene->node_count, &scene->nodes));
  float factors[RR_NODE_TRANSFORM_COUNT];
  for (uint32_t field = 0; field < RR_NODE_TRANSFORM_COUNT; field++) factors[field] = converted(compiler, 1, field);
  int32_t unscaled_count = 0;
  for (uint32_t node = 0; node < scene->node_count; node++) {
    write_rest(compiler, node, factors);
    RR_TRY(write_info(compiler, node, &unscaled_count));
  }
  scene->has_special_inherit = unscaled_count > 0;
  return compile_groups(compiler) && list_nodes_by_depth(compiler) && list_live_groups(compiler) &&
         RR_BLOCK_LIST(compiler, compiler->node_materials, &scene->node_materials) &&
         RR_BLOCK_LIST(compiler, compiler->mesh_transforms, &scene->mesh_transforms);
}
