// Reads a mesh's buffers and its skin.
#include "raw3d/reader.h"

// The mesh that is being read.
typedef struct {
  rr_raw3d *reader;
  rr_builder *builder;
  uint32_t position;
  const raw3d_mesh *record;
  bool lacks_buffer;
  const char *fault;
} source;

// Gives a size of -1, with a warning, when the buffer or its file does not exist.
RR_NODISCARD static bool measure(source *from, raw3d_element element, int32_t reference, int64_t *size) {
  rr_raw3d *reader = from->reader;
  *size = -1;
  if (reference < 0) {
    rr_warn(from->builder, RR_WARNING_RAW3D_REFERENCE_DANGLING, "the Mesh at position %u lacks a %s", from->position,
            raw3d_name_of(element));
  } else if (raw3d_follow(reader, RAW3D_MESH, from->position, element, reference) >= 0) {
    const rr_member *file = element == RAW3D_VERTEX_BUFFER ? &reader->buffers.vertices.items[reference].file
                                                           : &reader->buffers.indices.items[reference].file;
    RR_TRY(rr_package_size(reader->package, file, size));
    if (*size < 0) {
      rr_warn(from->builder,
              file->path.size > 0 ? RR_WARNING_RAW3D_RESOURCE_MISSING : RR_WARNING_RAW3D_REFERENCE_DANGLING,
              "the buffer \"%.*s\" of the Mesh at position %u is missing", RR_SHOW(file->path), from->position);
    }
  }
  from->lacks_buffer |= *size < 0;
  return true;
}

RR_NODISCARD static bool read_geometry(source *from, rr_mesh *mesh) {
  const raw3d_mesh *record = from->record;
  int64_t size = 0;
  RR_TRY(measure(from, RAW3D_VERTEX_BUFFER, record->vertex_buffer, &size));
  for (uint32_t i = 0; i < record->index_buffers.count && !from->lacks_buffer; i++) {
    int32_t reference = record->index_buffers.items[i];
    if (reference >= 0) RR_TRY(measure(from, RAW3D_INDEX_BUFFER, reference, &size));
  }
  if (record->topology < 0) from->fault = "has an unknown MeshType";
  return from->lacks_buffer || from->fault ||
         rr_buffers_read_mesh(&from->reader->buffers, from->reader->package, record->vertex_buffer,
                              record->index_buffers, mesh, &from->fault);
}

static bool refuse_bone(const source *from, uint32_t bone, const char *reason) {
  return rr_fail(from->builder->error, RR_ERROR_RAW3D_INVALID, "bone %u of the Mesh at position %u %s", bone,
                 from->position, reason);
}

RR_NODISCARD static bool read_weights(source *from, uint32_t position, uint32_t vertex_count, rr_joint *joint) {
  rr_raw3d *reader = from->reader;
  const raw3d_bone *bone = &reader->bones.items[from->record->first_bone + position];
  if (bone->index_buffer < 0 && bone->weight_buffer < 0) return true;
  if (bone->index_buffer < 0 || bone->weight_buffer < 0) {
    from->lacks_buffer = true;
    rr_warn(from->builder, RR_WARNING_RAW3D_REFERENCE_DANGLING, "bone %u of the Mesh at position %u lacks a %s",
            position, from->position, bone->index_buffer < 0 ? "SkinIndexBuffer" : "SkinWeightsVertexBuffer");
    return true;
  }
  int64_t index_size = 0, weight_size = 0;
  RR_TRY(measure(from, RAW3D_INDEX_BUFFER, bone->index_buffer, &index_size) &&
         measure(from, RAW3D_VERTEX_BUFFER, bone->weight_buffer, &weight_size));
  if (index_size < 0 || weight_size < 0) return true;

  // The weights are packed, or each is at the start of a vertex.
  const rr_index_buffer *indices = &reader->buffers.indices.items[bone->index_buffer];
  const rr_vertex_buffer *vertices = &reader->buffers.vertices.items[bone->weight_buffer];
  int64_t count = index_size / indices->index_bytes;
  uint32_t stride = weight_size == count * 4 ? 4 : RR_MAX(vertices->layout.stride, 4);
  if (index_size % indices->index_bytes != 0 || weight_size % stride != 0 || weight_size / stride != count) {
    return refuse_bone(from, position, "does not have one weight for each of its vertices");
  }
  rr_bytes index_bytes = {0}, weight_bytes = {0};
  RR_TRY(rr_package_read(reader->package, &indices->file, &index_bytes) &&
         rr_package_read(reader->package, &vertices->file, &weight_bytes));
  uint32_t *points = RR_TAKE(&from->builder->step, uint32_t, (uint64_t)count);
  float *weights = RR_TAKE(&from->builder->step, float, (uint64_t)count);
  RR_TRY(points && weights);
  if (count > 0 && rr_widen_indices(index_bytes, indices->index_bytes, points) >= vertex_count) {
    return refuse_bone(from, position, "names a vertex past the mesh's last");
  }
  for (size_t i = 0; i < (size_t)count; i++) {
    float weight = rr_load_f32(weight_bytes.data + i * stride);
    if (!isfinite(weight) || weight < 0) {
      return refuse_bone(from, position, "has a weight that is negative or not finite");
    }
    if (weight == 0) continue;
    points[joint->weight_count] = points[i];
    weights[joint->weight_count++] = weight;
  }
  joint->points = points;
  joint->weights = weights;
  return true;
}

// Leaves the mesh without a skin if a bone lacks its node or a buffer.
RR_NODISCARD static bool read_skin(source *from, rr_mesh *mesh) {
  uint32_t count = from->record->bone_count;
  if (count > RR_MOST_JOINTS) return refuse_bone(from, RR_MOST_JOINTS, "is one more than a skin can have");
  rr_skin *skin = RR_NEW(&from->builder->step, rr_skin, 1);
  rr_joint *joints = RR_NEW(&from->builder->step, rr_joint, count);
  RR_TRY(skin && joints);
  bool lacks_node = false;
  for (uint32_t i = 0; i < count; i++) {
    const raw3d_bone *bone = &from->reader->bones.items[from->record->first_bone + i];
    joints[i].node = raw3d_follow(from->reader, RAW3D_MESH, from->position, RAW3D_NODE, bone->node);
    lacks_node |= joints[i].node < 0 && bone->node >= 0;
    joints[i].inverse_bind =
        rr_affine_compose(rr_vec3_load(bone->location), rr_quat_from_euler(rr_vec3_load(bone->rotation), RR_ORDER_ZXY),
                          (rr_vec3){1, 1, 1});
    RR_TRY(read_weights(from, i, mesh->vertex_count, &joints[i]));
  }
  *skin =
      (rr_skin){.joint_count = count, .joints = joints, .unweighted = {.node = -1, .inverse_bind = RR_AFFINE_IDENTITY}};
  if (!lacks_node && !from->lacks_buffer && mesh->vertex_count > 0) mesh->skin = skin;
  return true;
}

bool raw3d_read_mesh(void *context, uint32_t position) {
  rr_raw3d *reader = context;
  source from = {reader, reader->builder, position, &reader->meshes.items[position], false, NULL};
  rr_topology topology = (rr_topology)RR_MAX(from.record->topology, 0);
  rr_mesh mesh = {.topology = topology};
  RR_TRY(read_geometry(&from, &mesh));
  if (from.fault) {
    rr_warn(from.builder, RR_WARNING_RAW3D_GEOMETRY_INVALID, "the Mesh at position %u %s", position, from.fault);
  }
  if (from.fault || from.lacks_buffer) {
    mesh = (rr_mesh){.topology = topology};
  } else if (from.record->bone_count > 0) {
    RR_TRY(read_skin(&from, &mesh));
  }
  return rr_builder_add_mesh(from.builder, &mesh);
}
