// The change from a file's space to glTF's. Lengths are scaled and Z is mirrored everywhere, but only top-level nodes
// are turned, so that joints keep the axes that their rigger gave them.
#ifndef RR_SCENE_SPACE_H
#define RR_SCENE_SPACE_H

#include "scene/block.h"
#include "scene/builder.h"

rr_space rr_space_of(const rr_file *file);
rr_vec3 rr_axis_vector(rr_axis axis);

// In a node's or a mesh's own frame.
rr_vec3 rr_space_direction(const rr_space *space, rr_vec3 direction);
rr_affine rr_space_matrix(const rr_space *space, rr_affine matrix);
// Changes `count` triples in place, as lengths or as directions.
void rr_space_vectors(const rr_space *space, float *vectors, size_t count, bool are_lengths);
// What a float field of a node is multiplied by.
float rr_space_factor(const rr_space *space, uint32_t node_field);

// In world space.
void rr_space_world(const rr_space *space, float vector[3], bool is_length);

// `axes` holds the new axes in terms of the old.
rr_basis rr_basis_of(rr_affine axes);
// Axes whose -Z is `direction`, which lies along an axis, and whose +Y is the old one where it can be.
rr_affine rr_axes_facing(rr_vec3 direction);

#endif
