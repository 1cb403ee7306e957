// Turns shapes that move the file's points into shapes that move vertices.
#include "scene/space.h"
#include "scene/state.h"

// Point p became vertices[offsets[p]] up to vertices[offsets[p + 1]].
typedef struct {
  uint32_t *offsets, *vertices;
} point_vertices;

RR_NODISCARD static bool index_points(rr_arena *arena, const rr_mesh *mesh, point_vertices *points) {
  const uint32_t *sources = mesh->source_vertices;
  uint32_t *offsets = points->offsets = RR_NEW(arena, uint32_t, (uint64_t)mesh->point_count + 2);
  points->vertices = RR_TAKE(arena, uint32_t, mesh->vertex_count);
  RR_TRY(offsets && points->vertices);
  for (uint32_t v = 0; v < mesh->vertex_count; v++) offsets[(sources ? sources[v] : v) + 2]++;
  for (uint32_t p = 0; p < mesh->point_count; p++) offsets[p + 2] += offsets[p + 1];
  for (uint32_t v = 0; v < mesh->vertex_count; v++) points->vertices[offsets[(sources ? sources[v] : v) + 1]++] = v;
  return true;
}

static bool any_nonzero(const float *numbers, size_t count) {
  for (size_t i = 0; numbers && i < count; i++) {
    if (numbers[i] != 0) return true;
  }
  return false;
}

RR_NODISCARD static bool write_shape(rr_builder *builder, const rr_shape *shape, const point_vertices *points) {
  const uint32_t *offsets = points->offsets;
  uint64_t total = 0;
  for (uint32_t i = 0; i < shape->point_count; i++) total += offsets[shape->points[i] + 1] - offsets[shape->points[i]];
  RR_TRY(rr_limits_spend(&builder->limits, RR_LIMIT_VERTICES, total));
  bool has_normals = any_nonzero(shape->normal_offsets, (size_t)shape->point_count * 3);
  uint32_t *vertices = RR_TAKE(&builder->step, uint32_t, total);
  float *positions = RR_TAKE(&builder->step, float, total * 3), *normals = NULL;
  if (has_normals) RR_TRY(normals = RR_TAKE(&builder->step, float, total * 3));
  RR_TRY(vertices && positions);
  size_t count = 0;
  for (size_t i = 0; i < shape->point_count; i++) {
    for (uint32_t k = offsets[shape->points[i]]; k < offsets[shape->points[i] + 1]; k++, count++) {
      vertices[count] = points->vertices[k];
      memcpy(positions + count * 3, shape->position_offsets + i * 3, 3 * sizeof(float));
      if (normals) memcpy(normals + count * 3, shape->normal_offsets + i * 3, 3 * sizeof(float));
    }
  }
  rr_space_vectors(&builder->space, positions, count, true);
  rr_space_vectors(&builder->space, normals, count, false);

  rr_output *out = &builder->state->output;
  rr_out_object(out, NULL);
  rr_out_number(out, "fullWeight", shape->full_weight);
  rr_out_array(out, "vertices", RR_OUT_U32, vertices, count);
  rr_out_array(out, "positionOffsets", RR_OUT_F32, positions, count * 3);
  if (normals) rr_out_array(out, "normalOffsets", RR_OUT_F32, normals, count * 3);
  rr_out_end(out);
  return true;
}

RR_NODISCARD static bool write_morph(rr_builder *builder, const rr_morph *morph, const point_vertices *points) {
  rr_builder_state *state = builder->state;
  float *rest_weight = RR_PUSH(&builder->arena, &state->morph_weights);
  rr_range *shapes = RR_PUSH(&builder->arena, &state->morph_shapes);
  float *full_weights = RR_APPEND(&builder->arena, &state->full_weights, morph->shape_count);
  RR_TRY(rest_weight && shapes && full_weights);
  *rest_weight = morph->rest_weight;
  *shapes = (rr_range){state->full_weights.count - morph->shape_count, morph->shape_count};
  rr_out_object(&state->output, NULL);
  rr_out_text(&state->output, "name", morph->name);
  rr_out_list(&state->output, "shapes");
  for (uint32_t i = 0; i < morph->shape_count; i++) {
    full_weights[i] = morph->shapes[i].full_weight;
    RR_TRY(write_shape(builder, &morph->shapes[i], points));
  }
  rr_out_end(&state->output);
  rr_out_end(&state->output);
  return true;
}

bool rr_finish_morphs(rr_builder *builder, const rr_mesh *mesh, rr_mesh_info *info) {
  point_vertices points = {0};
  if (mesh->morph_count > 0) RR_TRY(index_points(&builder->step, mesh, &points));
  info->morphs = (rr_range){builder->state->morph_weights.count, mesh->morph_count};
  rr_out_list(&builder->state->output, "morphs");
  for (uint32_t i = 0; i < mesh->morph_count; i++) RR_TRY(write_morph(builder, &mesh->morphs[i], &points));
  rr_out_end(&builder->state->output);
  return true;
}
