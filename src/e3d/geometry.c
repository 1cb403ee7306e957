#include "e3d/geometry.h"

typedef enum { FLOAT32, ARGB, UINT8, INT16, NORMALIZED16, FLOAT16 } component_kind;

//  name  component  count
#define VERTEX_TYPES(X)                \
  X(Vector3, FLOAT32, 3)               \
  X(Vector2, FLOAT32, 2)               \
  X(Vector4, FLOAT32, 4)               \
  X(Single, FLOAT32, 1)                \
  X(Float, FLOAT32, 1)                 \
  X(Color, ARGB, 4)                    \
  X(Byte4, UINT8, 4)                   \
  X(Short2, INT16, 2)                  \
  X(Short4, INT16, 4)                  \
  X(NormalizedShort2, NORMALIZED16, 2) \
  X(NormalizedShort4, NORMALIZED16, 4) \
  X(HalfVector2, FLOAT16, 2)           \
  X(HalfVector4, FLOAT16, 4)

#define TYPE_NAME(name, kind, count) #name " "
#define TYPE_ROW(name, kind, count) {kind, count},
// An attribute's type counts from 1.
static const struct { uint8_t kind, count; } types[] = {{0}, VERTEX_TYPES(TYPE_ROW)};
static const uint8_t component_bytes[] = {
    [FLOAT32] = 4, [ARGB] = 1, [UINT8] = 1, [INT16] = 2, [NORMALIZED16] = 2, [FLOAT16] = 2};

void rr_layout_add(rr_layout *layout, rr_text usage, rr_text type_name) {
  int32_t type = 1 + (type_name.data ? rr_find_name(type_name, VERTEX_TYPES(TYPE_NAME)) : 0);
  layout->has_unknown_type |= type == 0;
  rr_vertex_attribute *singles[] = {&layout->position, &layout->normal, &layout->tangent, &layout->color};
  rr_vertex_attribute attribute = {layout->stride, (uint8_t)type};
  int32_t use = rr_find_name(usage, "Texture Position Normal Tangent Color");
  if (use == 0 && layout->uv_set_count < RR_MOST_UV_SETS) layout->uvs[layout->uv_set_count++] = attribute;
  if (use > 0 && singles[use - 1]->type == 0) *singles[use - 1] = attribute;
  layout->stride += types[type].count * component_bytes[types[type].kind];
}

uint32_t rr_index_bytes(rr_text format) {
  for (size_t i = 1; i < format.size; i++) {
    if (format.data[i - 1] == '3' && format.data[i] == '2') return 4;
  }
  return 2;
}

bool rr_buffers_add_vertices(rr_buffers *buffers, rr_arena *arena, rr_xml_attributes attributes) {
  rr_vertex_buffer *buffer = RR_PUSH(arena, &buffers->vertices);
  return buffer && rr_arena_copy_text(arena, rr_xml_value(attributes, "Path"), &buffer->file.path);
}

void rr_buffers_add_attribute(rr_buffers *buffers, rr_xml_attributes attributes) {
  rr_layout_add(&buffers->vertices.items[buffers->vertices.count - 1].layout, rr_xml_value(attributes, "Usage"),
                rr_xml_value(attributes, "Type"));
}

bool rr_buffers_add_indices(rr_buffers *buffers, rr_arena *arena, rr_xml_attributes attributes) {
  rr_index_buffer *buffer = RR_PUSH(arena, &buffers->indices);
  RR_TRY(buffer);
  rr_text format = rr_xml_value(attributes, "Format");
  buffer->index_bytes = rr_index_bytes(format);
  buffer->states_format = format.data != NULL;
  return rr_arena_copy_text(arena, rr_xml_value(attributes, "Path"), &buffer->file.path);
}

static float from_float16(uint16_t bits) {
  // In a float's places its bits are the same number over 2^112, subnormal ones included.
  uint32_t wide = (uint32_t)(bits & 0x8000) << 16 | (uint32_t)(bits & 0x7fff) << 13;
  if ((bits & 0x7c00) == 0x7c00) wide |= 0x7f800000;
  return rr_load_f32(&wide) * 0x1p112F;
}

static RR_NOINLINE void decode_one(const uint8_t *from, uint8_t type, bool is_color, float value[4]) {
  if (types[type].kind == ARGB) {
    rr_unpack_argb(rr_load_u32(from), value);
    return;
  }
  for (size_t i = 0; i < types[type].count; i++) {
    switch (types[type].kind) {
      case FLOAT32: value[i] = rr_load_f32(from + 4 * i); break;
      case UINT8: value[i] = (float)from[i] / (is_color ? 255.0F : 1.0F); break;
      case INT16: value[i] = (int16_t)rr_load_u16(from + 2 * i); break;
      case NORMALIZED16: value[i] = RR_MAX(-1, (float)(int16_t)rr_load_u16(from + 2 * i) / 32767); break;
      default: value[i] = from_float16(rr_load_u16(from + 2 * i));
    }
  }
}

RR_INLINE void gather(float *restrict out, const uint8_t *from, size_t stride, size_t count, size_t width) {
  for (size_t i = 0; i < count; i++) memcpy(out + i * width, from + i * stride, width * sizeof(float));
}

typedef struct {
  rr_arena *arena;
  const rr_layout *layout;
  const uint8_t *data;
  uint32_t count;
} vertex_source;

static RR_NOINLINE bool decode_attribute(const vertex_source *source, const rr_vertex_attribute *attribute,
                                         size_t width, float **array) {
  if (attribute->type == 0 || source->count == 0) return true;
  float *out = *array = RR_TAKE(source->arena, float, (uint64_t)source->count *width);
  RR_TRY(out);
  const uint8_t *from = source->data + attribute->offset;
  size_t stride = source->layout->stride;
  bool is_plain = types[attribute->type].kind == FLOAT32 && types[attribute->type].count >= width;
  if (is_plain && width == 3) {
    gather(out, from, stride, source->count, 3);
  } else if (is_plain && width == 2) {
    gather(out, from, stride, source->count, 2);
  } else {
    for (size_t i = 0; i < source->count; i++) {
      float value[4] = {0, 0, 0, 1};
      decode_one(from + i * stride, attribute->type, attribute == &source->layout->color, value);
      memcpy(out + i * width, value, width * sizeof(float));
    }
  }
  return true;
}

bool rr_spend_vertices(rr_builder *builder, const rr_layout *layout, uint64_t byte_count) {
  return layout->stride == 0 || rr_limits_spend(&builder->limits, RR_LIMIT_VERTICES, byte_count / layout->stride);
}

bool rr_decode_vertices(rr_builder *builder, const rr_layout *layout, rr_bytes bytes, rr_mesh *mesh,
                        const char **fault) {
  if (layout->has_unknown_type) {
    *fault = "has a vertex attribute of an unknown type";
  } else if (layout->position.type == 0) {
    *fault = "has no positions";
  } else if (bytes.size % layout->stride != 0) {
    *fault = "has a vertex buffer that is not a whole number of vertices";
  }
  if (*fault) return true;
  vertex_source source = {&builder->step, layout, bytes.data, (uint32_t)(bytes.size / layout->stride)};
  mesh->vertex_count = mesh->point_count = source.count;
  mesh->uv_set_count = source.count > 0 ? layout->uv_set_count : 0;
  for (uint32_t i = 0; i < mesh->uv_set_count; i++)
    RR_TRY(decode_attribute(&source, &layout->uvs[i], 2, &mesh->uvs[i]));
  return decode_attribute(&source, &layout->position, 3, &mesh->positions) &&
         decode_attribute(&source, &layout->normal, 3, &mesh->normals) &&
         decode_attribute(&source, &layout->tangent, 4, &mesh->tangents) &&
         decode_attribute(&source, &layout->color, 4, &mesh->colors);
}

RR_NOINLINE uint32_t rr_widen_indices(rr_bytes bytes, uint32_t index_bytes, uint32_t *restrict out) {
  uint32_t greatest = 0;
  size_t count = bytes.size / index_bytes;
  if (index_bytes == 4) {
    rr_copy(out, bytes.data, count * 4);
  } else {
    for (size_t i = 0; i < count; i++) out[i] = rr_load_u16(bytes.data + 2 * i);
  }
  for (size_t i = 0; i < count; i++) greatest = RR_MAX(greatest, out[i]);
  return greatest;
}

static uint32_t whole_primitives(const rr_mesh *mesh, size_t index_count) {
  static const uint8_t corners[] = {[RR_TRIANGLES] = 3, [RR_LINES] = 2, [RR_POINTS] = 1};
  return (uint32_t)(index_count - index_count % corners[mesh->topology]);
}

void rr_append_indices(rr_mesh *mesh, rr_bytes bytes, uint32_t index_bytes, const char **fault) {
  if (bytes.size % index_bytes != 0) *fault = "has an index buffer that is not a whole number of indices";
  uint32_t count = whole_primitives(mesh, bytes.size / index_bytes);
  bytes.size = (size_t)count * index_bytes;
  if (count > 0 && rr_widen_indices(bytes, index_bytes, mesh->indices + mesh->index_count) >= mesh->vertex_count) {
    *fault = "has an index past its last vertex";
  }
  mesh->index_count += count;
}

bool rr_index_in_order(rr_builder *builder, rr_mesh *mesh) {
  mesh->index_count = whole_primitives(mesh, mesh->vertex_count);
  RR_TRY(mesh->indices = RR_TAKE(&builder->step, uint32_t, mesh->index_count));
  for (uint32_t i = 0; i < mesh->index_count; i++) mesh->indices[i] = i;
  return true;
}

RR_NODISCARD static bool take_indices(const rr_buffers *buffers, rr_package *package, rr_references list,
                                      rr_mesh *mesh) {
  rr_builder *builder = package->builder;
  uint64_t count = 0, inflated = builder->limits.spent[RR_LIMIT_INFLATED_BYTES];
  for (uint32_t i = 0; i < list.count; i++) {
    if (list.items[i] < 0) continue;
    const rr_index_buffer *buffer = &buffers->indices.items[list.items[i]];
    int64_t size = 0;
    RR_TRY(rr_package_size(package, &buffer->file, &size));
    count += (uint64_t)size / buffer->index_bytes;
    inflated += (uint64_t)size;
    RR_TRY(rr_limits_check(&builder->limits, RR_LIMIT_INFLATED_BYTES, inflated));
  }
  return (mesh->indices = RR_TAKE(&builder->step, uint32_t, count));
}

bool rr_buffers_read_mesh(const rr_buffers *buffers, rr_package *package, int32_t vertex_buffer, rr_references list,
                          rr_mesh *mesh, const char **fault) {
  rr_builder *builder = package->builder;
  const rr_vertex_buffer *vertices = &buffers->vertices.items[vertex_buffer];
  int64_t size = 0;
  rr_bytes bytes = {0};
  RR_TRY(rr_package_size(package, &vertices->file, &size) &&
         rr_spend_vertices(builder, &vertices->layout, (uint64_t)size) &&
         rr_package_read(package, &vertices->file, &bytes) &&
         rr_decode_vertices(builder, &vertices->layout, bytes, mesh, fault));
  if (*fault) return true;

  rr_part *parts = RR_NEW(&builder->step, rr_part, RR_MAX(list.count, 1));
  RR_TRY(parts && take_indices(buffers, package, list, mesh));
  mesh->parts = parts;
  for (uint32_t slot = 0; slot < list.count && !*fault; slot++) {
    if (list.items[slot] < 0) continue;
    const rr_index_buffer *buffer = &buffers->indices.items[list.items[slot]];
    RR_TRY(rr_package_read(package, &buffer->file, &bytes));
    uint32_t start = mesh->index_count;
    rr_append_indices(mesh, bytes, buffer->index_bytes, fault);
    parts[mesh->part_count++] = (rr_part){start, mesh->index_count - start, slot};
  }
  if (mesh->part_count > 0) return true;
  RR_TRY(rr_index_in_order(builder, mesh));
  parts[mesh->part_count++].count = mesh->index_count;
  return true;
}
