// What the files of this folder share.
#ifndef RR_FBX_NODES_H
#define RR_FBX_NODES_H

#include "fbx/reader.h"

// The properties that make up a node's transform, in the order of the RR_NODE_ fields, three to each.
enum { RR_FBX_TRANSFORM_VECTOR_COUNT = RR_NODE_ORDER / 3 };
extern const char *const rr_fbx_transform_names[RR_FBX_TRANSFORM_VECTOR_COUNT];
// Translation, rotation and scaling.
extern const char *const rr_fbx_geometric_names[3];

static inline rr_quat rr_fbx_rotation(rr_vec3 degrees, rr_order order) {
  return rr_quat_from_euler(rr_scale(degrees, RR_RADIANS_PER_DEGREE), order);
}

// With all of the file's digits, as rr_fbx_rest_world() is.
rr_affine rr_fbx_geometric_transform(rr_fbx_reader *reader, int32_t node);

#endif
