// The numbers that make up materials, lights, cameras and the environment. Each is a row of floats, and each table
// gives both the positions that C uses and the names that JS is told.
#ifndef RR_SCENE_FIELDS_H
#define RR_SCENE_FIELDS_H

#include <math.h>

// A component after the first has no name. NaN means "follows from the other fields": roughness from reflectivity,
// the emissive colour from colour times luminosity, and opacity is 1 - transparency once that is set.
//  id  name  default
#define RR_MATERIAL_FIELDS(X)                  \
  X(RED, "color", 1)                           \
  X(GREEN, NULL, 1)                            \
  X(BLUE, NULL, 1)                             \
  X(OPACITY, "opacity", 1)                     \
  X(TEXTURE, "texture", -1)                    \
  X(NORMAL_TEXTURE, "normalTexture", -1)       \
  X(OPACITY_TEXTURE, "opacityTexture", -1)     \
  X(EMISSIVE_TEXTURE, "emissiveTexture", -1)   \
  X(ROUGHNESS_TEXTURE, "roughnessTexture", -1) \
  X(METALNESS_TEXTURE, "metalnessTexture", -1) \
  X(STREAM_TEXTURE, "streamTexture", -1)       \
  X(U_OFFSET, "uvOffset", 0)                   \
  X(V_OFFSET, NULL, 0)                         \
  X(U_SCALE, "uvScale", 1)                     \
  X(V_SCALE, NULL, 1)                          \
  X(REFLECTIVITY, "reflectivity", 0)           \
  X(LUMINOSITY, "luminosity", 0)               \
  X(NORMAL_SCALE, "normalScale", 1)            \
  X(NORMAL_DEPTH, "normalDepth", 0)            \
  X(POINT_SIZE, "pointSize", 1)                \
  X(ROUGHNESS, "roughness", NAN)               \
  X(METALNESS, "metalness", 0)                 \
  X(EMISSIVE_RED, "emissive", NAN)             \
  X(EMISSIVE_GREEN, NULL, NAN)                 \
  X(EMISSIVE_BLUE, NULL, NAN)                  \
  X(TRANSPARENCY, NULL, NAN)

// Switches are 0 or 1, and angles are whole cones in radians.
#define RR_LIGHT_FIELDS(X)              \
  X(TYPE, "type", RR_LIGHT_DIRECTIONAL) \
  X(ENABLED, "enabled", 1)              \
  X(RED, "color", 1)                    \
  X(GREEN, NULL, 1)                     \
  X(BLUE, NULL, 1)                      \
  X(INTENSITY, "intensity", 1)          \
  X(RANGE, "range", 0)                  \
  X(CONSTANT, "attenuation", 1)         \
  X(LINEAR, NULL, 0)                    \
  X(QUADRATIC, NULL, 0)                 \
  X(INNER_ANGLE, "innerAngle", 0)       \
  X(OUTER_ANGLE, "outerAngle", 0)       \
  X(FALLOFF, "falloff", 0)              \
  X(CASTS_SHADOWS, "castsShadows", 0)

// The field of view is the whole vertical angle in radians; the height is that of an orthographic view.
#define RR_CAMERA_FIELDS(X)          \
  X(ORTHOGRAPHIC, "orthographic", 0) \
  X(FIELD_OF_VIEW, "fieldOfView", 1) \
  X(HEIGHT, "height", 1)             \
  X(ASPECT_RATIO, "aspectRatio", 1)  \
  X(NEAR, "near", 0)                 \
  X(FAR, "far", 0)

#define RR_BUTTON_FIELDS(X) \
  X(VISIBLE, "visible", 1)  \
  X(CHECKED, "checked", 0)

#define RR_ENVIRONMENT_FIELDS(X)            \
  X(RED, "ambient", 0)                      \
  X(GREEN, NULL, 0)                         \
  X(BLUE, NULL, 0)                          \
  X(DEFAULT_LIGHTING, "defaultLighting", 1) \
  X(FLOOR_VISIBLE, "floorVisible", 0)       \
  X(FLOOR_TELEPORT, "floorTeleport", 0)

typedef enum {
  RR_LIGHT_AMBIENT,
  RR_LIGHT_POINT,
  RR_LIGHT_SPOT,
  RR_LIGHT_DIRECTIONAL
} rr_light_type;  // Shared with JS.

#define RR_FIELD_DEFAULT(id, name, value) value,
#define RR_MATERIAL_ID(id, ...) RR_MATERIAL_##id,
#define RR_LIGHT_ID(id, ...) RR_LIGHT_##id,
#define RR_CAMERA_ID(id, ...) RR_CAMERA_##id,
#define RR_BUTTON_ID(id, ...) RR_BUTTON_##id,
#define RR_ENVIRONMENT_ID(id, ...) RR_ENVIRONMENT_##id,
enum { RR_MATERIAL_FIELDS(RR_MATERIAL_ID) RR_MATERIAL_FIELD_COUNT };
enum { RR_LIGHT_FIELDS(RR_LIGHT_ID) RR_LIGHT_FIELD_COUNT };
enum { RR_CAMERA_FIELDS(RR_CAMERA_ID) RR_CAMERA_FIELD_COUNT };
enum { RR_BUTTON_FIELDS(RR_BUTTON_ID) RR_BUTTON_FIELD_COUNT };
enum { RR_ENVIRONMENT_FIELDS(RR_ENVIRONMENT_ID) RR_ENVIRONMENT_FIELD_COUNT };

// What a clip can change on a node. Vectors take three fields in a row, for x, y and z.
enum {
  // Floats that every node has.
  RR_NODE_TRANSLATION = 0,
  RR_NODE_ROTATION = 3,
  RR_NODE_SCALE = 6,
  RR_NODE_TRANSFORM_COUNT = 9,
  // Floats that few nodes have: rr_pivots, in its order.
  RR_NODE_PRE_ROTATION = RR_NODE_TRANSFORM_COUNT,
  RR_NODE_POST_ROTATION = 12,
  RR_NODE_ROTATION_OFFSET = 15,
  RR_NODE_ROTATION_PIVOT = 18,
  RR_NODE_SCALING_OFFSET = 21,
  RR_NODE_SCALING_PIVOT = 24,
  RR_NODE_ORDER = 27,
  // Integers. The last two are string ids.
  RR_NODE_PARENT,
  RR_NODE_MESH,
  RR_NODE_LAYER,
  RR_NODE_INTERPOLATION,
  RR_NODE_INTERACTION_MODE,
  RR_NODE_HIGHLIGHT,
  RR_NODE_USER_DATA,
  RR_NODE_CLIENT_OWNER,
  // Flags. A float counts as set from a magnitude of 1 - 1e-5.
  RR_NODE_VISIBLE,
  RR_NODE_DELETED,
  RR_NODE_OPTIMIZED,
  RR_NODE_BILLBOARD,
  RR_NODE_DECAL,
  RR_NODE_FIELD_COUNT,
  RR_NODE_INTEGER_COUNT = RR_NODE_VISIBLE - RR_NODE_PARENT,
  RR_NODE_FLAG_COUNT = RR_NODE_FIELD_COUNT - RR_NODE_VISIBLE,
};

// NONE makes the node's transform and material slot tracks step.
typedef enum {
  RR_INTERPOLATION_DEFAULT,
  RR_INTERPOLATION_NONE,
  RR_INTERPOLATION_LINEAR,
  RR_INTERPOLATION_DUAL_QUATERNION,
} rr_interpolation;  // Shared with JS.

// How a node takes its parent's scale.
typedef enum {
  RR_INHERIT_MATRIX,          // A plain product of matrices, which can shear.
  RR_INHERIT_ALONG_OWN_AXES,  // The parent's scale acts along the node's axes.
  RR_INHERIT_SKIP_PARENT,     // The parent's own scale moves the node but does not scale it.
} rr_inherit;                 // Shared with JS.

#endif
