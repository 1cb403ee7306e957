#include "scene/names.h"
#include "scene/rules/bounds.h"
#include "scene/space.h"
#include "scene/state.h"

static void change_space(const rr_space *space, rr_mesh *mesh) {
  size_t count = mesh->vertex_count;
  rr_space_vectors(space, mesh->positions, count, true);
  rr_space_vectors(space, mesh->normals, count, false);
  for (uint32_t set = 0; space->flip_v && set < mesh->uv_set_count; set++) {
    float *uvs = mesh->uvs[set];
    for (size_t i = 0; i < count; i++) uvs[i * 2 + 1] = 1 - uvs[i * 2 + 1];
  }
  if (!space->mirror) return;
  for (size_t i = 0; mesh->tangents && i < count; i++) {
    mesh->tangents[i * 4 + 2] = 0 - mesh->tangents[i * 4 + 2];
    mesh->tangents[i * 4 + 3] = 0 - mesh->tangents[i * 4 + 3];
  }
  uint32_t *indices = mesh->indices;
  for (size_t i = 0, end = mesh->topology == RR_TRIANGLES ? mesh->index_count : 0; i + 2 < end; i += 3) {
    uint32_t second = indices[i + 1];
    indices[i + 1] = indices[i + 2];
    indices[i + 2] = second;
  }
}

static void write_parts(rr_output *out, const rr_mesh *mesh) {
  rr_out_list(out, "parts");
  for (uint32_t i = 0; i < mesh->part_count; i++) {
    rr_out_object(out, NULL);
    rr_out_number(out, "start", mesh->parts[i].start);
    rr_out_number(out, "count", mesh->parts[i].count);
    rr_out_number(out, "slot", mesh->parts[i].slot);
    rr_out_end(out);
  }
  rr_out_end(out);
}

static void write_arrays(rr_output *out, const rr_mesh *mesh) {
  static const uint32_t nothing[1];
  size_t count = mesh->vertex_count;
  rr_out_text(out, "name", mesh->name);
  rr_out_symbol(out, "topology", rr_topology_names[mesh->topology]);
  rr_out_array(out, "positions", RR_OUT_F32, count > 0 ? mesh->positions : (const void *)nothing, count * 3);
  rr_out_array(out, "normals", RR_OUT_F32, mesh->normals, count * 3);
  rr_out_array(out, "tangents", RR_OUT_F32, mesh->tangents, count * 4);
  rr_out_array(out, "colors", RR_OUT_F32, mesh->colors, count * 4);
  rr_out_list(out, "uvs");
  for (uint32_t set = 0; set < mesh->uv_set_count; set++)
    rr_out_array(out, NULL, RR_OUT_F32, mesh->uvs[set], count * 2);
  rr_out_end(out);
  rr_out_list(out, "uvSetNames");
  for (uint32_t set = 0; set < mesh->uv_set_count; set++) rr_out_text(out, NULL, mesh->uv_set_names[set]);
  rr_out_end(out);
  rr_out_array(out, "indices", RR_OUT_U32, mesh->index_count > 0 ? mesh->indices : nothing, mesh->index_count);
  rr_out_array(out, "sourceVertices", RR_OUT_U32, mesh->source_vertices, count);
  write_parts(out, mesh);
}

bool rr_builder_add_mesh(rr_builder *builder, rr_mesh *mesh) {
  rr_output *out = &builder->state->output;
  rr_mesh_info *info = RR_PUSH(&builder->arena, &builder->state->meshes);
  RR_TRY(info);
  if (!mesh->source_vertices) mesh->point_count = mesh->vertex_count;
  if (mesh->topology == RR_TRIANGLES && mesh->vertex_count > 0) {
    if (mesh->repair) RR_TRY(rr_repair_mesh(&builder->step, mesh));
    if (mesh->compute_tangents && mesh->normals && !mesh->tangents && mesh->tangent_uv_set < mesh->uv_set_count) {
      RR_TRY(rr_compute_tangents(&builder->step, mesh, builder->file.uv_origin_at_bottom));
    }
  }
  change_space(&builder->space, mesh);
  info->has_bounds = rr_bound_points(mesh->positions, mesh->vertex_count, info->bounds);

  rr_out_object(out, "mesh");
  write_arrays(out, mesh);
  if (info->has_bounds) {
    rr_out_object(out, "bounds");
    rr_out_floats(out, "min", info->bounds, 3);
    rr_out_floats(out, "max", info->bounds + 3, 3);
    rr_out_end(out);
  }
  if (mesh->skin) RR_TRY(rr_finish_skin(builder, mesh, info));
  RR_TRY(rr_finish_morphs(builder, mesh, info));
  rr_out_end(out);
  return true;
}
