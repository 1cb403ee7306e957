// Meshes, with their skins and morphs. All of a mesh lies in the step's arena.
#include "description/reader.h"
#include "scene/names.h"

// Hosts keep a list by slot, so a stray number must not be one.
enum { MOST_SLOTS = 1 << 20 };

// Meshes can share one array, and each takes a copy. No other limit counts these.
RR_NODISCARD static bool spend_copy(rr_builder *builder, uint64_t number_count) {
  return rr_limits_spend(&builder->limits, RR_LIMIT_INFLATED_BYTES, number_count * sizeof(float));
}

// The host's numbers below `bound`, or else 0, 1, 2 and so on up to it.
RR_NODISCARD static uint32_t *read_vertex_list(rr_builder *builder, const rr_js_value *value, uint32_t count,
                                               uint32_t bound) {
  if (value) return (uint32_t *)rr_js_indices(builder, &builder->step, value, count, 0, bound);
  uint32_t *all = RR_TAKE(&builder->step, uint32_t, bound);
  for (uint32_t i = 0; all && i < bound; i++) all[i] = i;
  return all;
}

// As in a file, only positions need be finite.
static float *read_attribute(rr_builder *builder, const rr_js_value *value, const rr_mesh *mesh, uint32_t width) {
  return rr_js_any_floats(builder, &builder->step, value, (uint64_t)mesh->vertex_count * width);
}

RR_NODISCARD static bool read_vertices(rr_builder *builder, rr_js_value *item, rr_mesh *mesh) {
  rr_js_value *positions = rr_js_require(builder, item, "positions"), *uvs = rr_js_get(builder, item, "uvs");
  mesh->vertex_count = rr_js_length(builder, positions, 3) / 3;
  RR_TRY(rr_limits_spend(&builder->limits, RR_LIMIT_VERTICES, mesh->vertex_count));
  RR_TRY(mesh->positions = rr_js_floats(builder, &builder->step, positions, (uint64_t)mesh->vertex_count * 3));
  mesh->normals = read_attribute(builder, rr_js_get(builder, item, "normals"), mesh, 3);
  mesh->tangents = read_attribute(builder, rr_js_get(builder, item, "tangents"), mesh, 4);
  mesh->colors = read_attribute(builder, rr_js_get(builder, item, "colors"), mesh, 4);
  rr_js_items sets = rr_js_items_of(builder, uvs, RR_JS_LIST);
  rr_js_items names = rr_js_items_of(builder, rr_js_get(builder, item, "uvSetNames"), RR_JS_LIST);
  if (sets.count > RR_MOST_UV_SETS)
    return rr_js_fail(builder, RR_ERROR_WRONG_VALUE, uvs, -1, "must hold at most %d sets", RR_MOST_UV_SETS);
  mesh->uv_set_count = sets.count;
  for (uint32_t set = 0; set < sets.count; set++) {
    mesh->uvs[set] = read_attribute(builder, &sets.items[set], mesh, 2);
    mesh->uv_set_names[set] = rr_js_text(builder, set < names.count ? &names.items[set] : NULL);
  }
  return true;
}

// An integer from 0 to `most`.
static uint32_t read_whole(rr_builder *builder, const rr_js_value *value, uint32_t most) {
  rr_js_number(builder, value, 0);
  bool is_sound = value && value->kind == RR_JS_NUMBER && rr_js_check_index(builder, value, -1, 0, most + 1);
  return is_sound ? (uint32_t)rr_js_at(value, 0) : 0;
}

RR_NODISCARD static bool read_faces(rr_builder *builder, rr_js_value *item, rr_mesh *mesh) {
  static const uint8_t corner_counts[] = {[RR_TRIANGLES] = 3, [RR_LINES] = 2, [RR_POINTS] = 1};
  mesh->topology = rr_js_choice(builder, rr_js_get(builder, item, "topology"), rr_topology_names, RR_TRIANGLES);
  uint32_t corners = corner_counts[mesh->topology];
  rr_js_value *indices = rr_js_get(builder, item, "indices"), *given_parts = rr_js_get(builder, item, "parts");
  mesh->index_count = indices ? rr_js_length(builder, indices, corners)
                              : rr_js_length(builder, rr_js_get(builder, item, "positions"), corners * 3) / 3;
  RR_TRY(spend_copy(builder, mesh->index_count));
  RR_TRY(mesh->indices = read_vertex_list(builder, indices, mesh->index_count, mesh->vertex_count));

  rr_js_items items = rr_js_items_of(builder, given_parts, RR_JS_LIST);
  mesh->part_count = given_parts ? items.count : mesh->index_count > 0;
  rr_part *parts = RR_NEW(&builder->step, rr_part, (uint64_t)items.count + 1);
  RR_TRY(parts);
  mesh->parts = parts;
  parts[0].count = mesh->index_count;
  for (uint32_t i = 0; i < items.count; i++) {
    rr_js_value *part = &items.items[i];
    parts[i].start = read_whole(builder, rr_js_require(builder, part, "start"), mesh->index_count);
    parts[i].count = read_whole(builder, rr_js_require(builder, part, "count"), mesh->index_count - parts[i].start);
    parts[i].slot = read_whole(builder, rr_js_get(builder, part, "slot"), MOST_SLOTS);
    RR_TRY(rr_js_end(builder, part));
    if (parts[i].start % corners != 0 || parts[i].count % corners != 0) {
      return rr_js_fail(builder, RR_ERROR_WRONG_VALUE, part, -1, "must start and end at a multiple of %u", corners);
    }
  }
  return true;
}

// Vertex v owns entries offsets[v] up to offsets[v + 1].
typedef struct {
  const uint32_t *offsets, *joints;
  const float *weights;
  bool is_padded;  // Weights of 0 only fill the room.
} influences;

RR_NODISCARD static bool read_influences(rr_builder *builder, rr_js_value *item, uint32_t vertex_count,
                                         uint32_t joint_count, influences *out) {
  rr_js_value *joints = rr_js_require(builder, item, "joints"), *offsets = rr_js_get(builder, item, "offsets");
  uint32_t count = rr_js_length(builder, joints, offsets ? 1 : RR_MAX(vertex_count, 1));
  RR_TRY(spend_copy(builder, count));
  out->joints = (uint32_t *)rr_js_indices(builder, &builder->step, joints, count, 0, joint_count);
  out->weights = rr_js_floats(builder, &builder->step, rr_js_require(builder, item, "weights"), count);
  out->is_padded = !offsets;
  uint32_t *starts = offsets ? read_vertex_list(builder, offsets, vertex_count + 1, count + 1)
                             : RR_NEW(&builder->step, uint32_t, (uint64_t)vertex_count + 1);
  RR_TRY(rr_js_end(builder, item) && starts && out->joints && out->weights);
  out->offsets = starts;
  for (uint32_t v = 0; v < vertex_count; v++) {
    if (!offsets) starts[v + 1] = starts[v] + count / vertex_count;
    if (starts[v + 1] < starts[v])
      return rr_js_fail(builder, RR_ERROR_WRONG_VALUE, offsets, v + 1, "must not be less than the one before");
  }
  return true;
}

// The builder takes weights as files hold them, listed by joint.
RR_NODISCARD static bool list_by_joint(rr_arena *arena, const influences *in, uint32_t vertex_count, rr_joint *joints,
                                       uint32_t joint_count) {
  uint32_t total = in->offsets[vertex_count];
  uint32_t *starts = RR_NEW(arena, uint32_t, (uint64_t)joint_count + 1), *points = RR_TAKE(arena, uint32_t, total);
  float *weights = RR_TAKE(arena, float, total);
  RR_TRY(starts && points && weights);
  for (uint32_t i = 0; i < total; i++) starts[in->joints[i] + 1]++;
  for (uint32_t j = 0; j < joint_count; j++) {
    starts[j + 1] += starts[j];
    joints[j].points = points + starts[j];
    joints[j].weights = weights + starts[j];
  }
  for (uint32_t v = 0; v < vertex_count; v++) {
    for (uint32_t i = in->offsets[v]; i < in->offsets[v + 1]; i++) {
      if (in->is_padded && in->weights[i] == 0) continue;
      uint32_t at = starts[in->joints[i]] + joints[in->joints[i]].weight_count++;
      points[at] = v;
      weights[at] = in->weights[i];
    }
  }
  return true;
}

RR_NODISCARD static bool read_skin(rr_description *reader, rr_js_value *item, uint32_t vertex_count, rr_skin *skin) {
  rr_builder *builder = reader->builder;
  rr_js_value *given_joints = rr_js_require(builder, item, "joints");
  uint32_t count = rr_js_length(builder, given_joints, 1);
  if (count > RR_MOST_JOINTS)
    return rr_js_fail(builder, RR_ERROR_LIMIT_EXCEEDED, given_joints, -1, "holds more than %d joints", RR_MOST_JOINTS);
  const int32_t *nodes = rr_js_indices(builder, &builder->step, given_joints, count, -1, builder->nodes.count);
  const float *binds =
      rr_js_floats(builder, &builder->step, rr_js_get(builder, item, "inverseBindMatrices"), (uint64_t)count * 16);
  rr_joint *joints = RR_NEW(&builder->step, rr_joint, count);
  *skin = (rr_skin){.joint_count = count,
                    .joints = joints,
                    .unweighted = {.node = -1, .inverse_bind = RR_AFFINE_IDENTITY},
                    .dual_quaternion_shares = rr_js_floats(
                        builder, &builder->step, rr_js_get(builder, item, "dualQuaternionWeights"), vertex_count)};
  rr_js_get(builder, item, "maxInfluences");  // The builder counts them.
  influences given;
  RR_TRY(read_influences(builder, rr_js_require(builder, item, "influences"), vertex_count, count, &given));
  RR_TRY(rr_js_end(builder, item) && nodes && joints);
  for (uint32_t j = 0; j < count; j++) {
    joints[j].node = nodes[j];
    joints[j].inverse_bind = binds ? rr_affine_load(binds + (size_t)j * 16) : RR_AFFINE_IDENTITY;
    rr_description_imply_kind(reader, nodes[j], RR_KIND_JOINT);
  }
  return list_by_joint(&builder->step, &given, vertex_count, joints, count);
}

RR_NODISCARD static bool read_shape(rr_builder *builder, rr_js_value *item, uint32_t vertex_count, rr_shape *shape) {
  rr_js_value *vertices = rr_js_get(builder, item, "vertices");
  uint32_t count = vertices ? rr_js_length(builder, vertices, 1) : vertex_count;
  RR_TRY(spend_copy(builder, (uint64_t)count * 3));
  *shape = (rr_shape){
      .full_weight = (float)rr_js_number(builder, rr_js_get(builder, item, "fullWeight"), 1),
      .point_count = count,
      .points = read_vertex_list(builder, vertices, count, vertex_count),
      .position_offsets =
          rr_js_floats(builder, &builder->step, rr_js_require(builder, item, "positionOffsets"), (uint64_t)count * 3),
      .normal_offsets =
          rr_js_any_floats(builder, &builder->step, rr_js_get(builder, item, "normalOffsets"), (uint64_t)count * 3)};
  return rr_js_end(builder, item);
}

RR_NODISCARD static bool read_morphs(rr_builder *builder, rr_js_items items, rr_mesh *mesh) {
  rr_morph *morphs = RR_TAKE(&builder->step, rr_morph, items.count);
  RR_TRY(morphs);
  mesh->morphs = morphs;
  mesh->morph_count = items.count;
  for (uint32_t i = 0; i < items.count; i++) {
    rr_js_value *item = &items.items[i];
    rr_js_items given = rr_js_items_of(builder, rr_js_require(builder, item, "shapes"), RR_JS_LIST);
    rr_shape *shapes = RR_TAKE(&builder->step, rr_shape, given.count);
    morphs[i] = (rr_morph){.name = rr_js_text(builder, rr_js_get(builder, item, "name")),
                           .rest_weight = (float)rr_js_number(builder, rr_js_get(builder, item, "weight"), 0),
                           .shape_count = given.count,
                           .shapes = shapes};
    RR_TRY(shapes && rr_js_end(builder, item));
    for (uint32_t k = 0; k < given.count; k++)
      RR_TRY(read_shape(builder, &given.items[k], mesh->vertex_count, &shapes[k]));
  }
  return true;
}

bool rr_description_read_mesh(rr_description *reader, rr_js_value *item) {
  rr_builder *builder = reader->builder;
  rr_mesh mesh = {.name = rr_js_text(builder, rr_js_get(builder, item, "name"))};
  RR_TRY(read_vertices(builder, item, &mesh) && read_faces(builder, item, &mesh));
  rr_js_value *given_skin = rr_js_get(builder, item, "skin");
  rr_skin skin;
  if (given_skin) {
    RR_TRY(read_skin(reader, given_skin, mesh.vertex_count, &skin));
    mesh.skin = &skin;
  }
  RR_TRY(read_morphs(builder, rr_js_items_of(builder, rr_js_get(builder, item, "morphs"), RR_JS_LIST), &mesh));
  rr_js_ignore(builder, item, (const char *const[]){"bounds", "sourceVertices", NULL});
  uint32_t *morph_count = RR_PUSH(&builder->arena, &reader->morph_counts);
  RR_TRY(morph_count && rr_js_end(builder, item));
  *morph_count = mesh.morph_count;
  return builder->options.motion_only || rr_builder_add_mesh(builder, &mesh);
}
