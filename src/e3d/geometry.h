// Vertex and index buffers, which RAW3D recordings and Demo3D's mesh caches describe with the same XML.
#ifndef RR_E3D_GEOMETRY_H
#define RR_E3D_GEOMETRY_H

#include "archive/xml.h"
#include "e3d/package.h"
#include "e3d/values.h"

typedef struct {
  uint32_t offset;
  uint8_t type;  // 0 when the vertices lack it.
} rr_vertex_attribute;

// Zeroed, it has no attributes.
typedef struct {
  uint32_t stride, uv_set_count;
  bool has_unknown_type;
  rr_vertex_attribute position, normal, tangent, color, uvs[RR_MOST_UV_SETS];
} rr_layout;

typedef struct {
  rr_member file;
  rr_layout layout;
} rr_vertex_buffer;

typedef struct {
  rr_member file;
  uint32_t index_bytes;
  bool states_format;
} rr_index_buffer;

// The files are only named, for the reader to find when it knows that it needs them.
typedef struct {
  RR_LIST(rr_vertex_buffer) vertices;
  RR_LIST(rr_index_buffer) indices;
} rr_buffers;

// The elements VertexBuffer, Attribute (of the last vertex buffer) and IndexBuffer.
RR_NODISCARD bool rr_buffers_add_vertices(rr_buffers *buffers, rr_arena *arena, rr_xml_attributes attributes);
void rr_buffers_add_attribute(rr_buffers *buffers, rr_xml_attributes attributes);
RR_NODISCARD bool rr_buffers_add_indices(rr_buffers *buffers, rr_arena *arena, rr_xml_attributes attributes);

// Appends an attribute. An absent type is three floats.
void rr_layout_add(rr_layout *layout, rr_text usage, rr_text type);
// 2 or 4, by the name of an index format.
uint32_t rr_index_bytes(rr_text format);

// The calls below set `*fault` when the geometry cannot be used, in words that follow "the mesh". They give false only
// for an error, which ends the import.

// The buffers must exist and have their files. Index buffer k is the part of slot k, unless its reference is negative.
RR_NODISCARD bool rr_buffers_read_mesh(const rr_buffers *buffers, rr_package *package, int32_t vertex_buffer,
                                       rr_references index_buffers, rr_mesh *mesh, const char **fault);

RR_NODISCARD bool rr_decode_vertices(rr_builder *builder, const rr_layout *layout, rr_bytes bytes, rr_mesh *mesh,
                                     const char **fault);
// Gives the greatest, or 0.
uint32_t rr_widen_indices(rr_bytes bytes, uint32_t index_bytes, uint32_t *out);
// Appends whole primitives to the mesh's indices, which must have room for all in the buffer.
void rr_append_indices(rr_mesh *mesh, rr_bytes bytes, uint32_t index_bytes, const char **fault);
// Draws the vertices in order.
RR_NODISCARD bool rr_index_in_order(rr_builder *builder, rr_mesh *mesh);

// Spends RR_LIMIT_VERTICES for a buffer of that size.
RR_NODISCARD bool rr_spend_vertices(rr_builder *builder, const rr_layout *layout, uint64_t byte_count);

#endif
