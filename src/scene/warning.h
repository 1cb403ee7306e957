#ifndef RR_SCENE_WARNING_H
#define RR_SCENE_WARNING_H

// The names are the public codes of scene.warnings. Past `most` of one code, one last warning says that more follow.
//  name  most
#define RR_WARNINGS(X)                            \
  X(CLIP_SPAN_MISMATCH, 100)                      \
  X(FBX_VERSION_NEWER, 1)                         \
  X(FBX_NURBS_UNSUPPORTED, 1)                     \
  X(FBX_GEOMETRY_CACHE_UNSUPPORTED, 1)            \
  X(FBX_CONSTRAINT_UNSUPPORTED, 1)                \
  X(FBX_OBJECT_UNSUPPORTED, 10)                   \
  X(FBX_MAP_UNSUPPORTED, 1)                       \
  X(FBX_VERTEX_SET_IGNORED, 100)                  \
  X(FBX_ANIMATION_IGNORED, 100)                   \
  X(FBX_LIGHT_APPROXIMATED, 100)                  \
  X(FBX_VALUE_REPAIRED, 100)                      \
  X(FBX_FAR_FROM_ORIGIN, 10)                      \
  X(FBX_BIND_POSE_MISSING, 100)                   \
  X(FBX_SECOND_SKIN_IGNORED, 100)                 \
  X(FBX_BIND_MATRIX_SINGULAR, 100)                \
  X(FBX_LAYER_SOLO_IGNORED, 100)                  \
  X(FBX_RESOURCE_MISSING, 100)                    \
  X(RAW3D_ANIMATION_CHANNEL_UNSUPPORTED, 1000000) \
  X(RAW3D_STRING_KEYS_AMBIGUOUS, 1000000)         \
  X(RAW3D_REFERENCE_DANGLING, 100)                \
  X(RAW3D_RESOURCE_MISSING, 100)                  \
  X(RAW3D_GEOMETRY_INVALID, 100)                  \
  X(RAW3D_PARENT_CYCLE, 100)                      \
  X(RAW3D_ATTRIBUTE_INVALID, 100)                 \
  X(DEMO3D_VISUAL_UNSUPPORTED, 1000)              \
  X(DEMO3D_RESOURCE_MISSING, 100)                 \
  X(DEMO3D_PROPERTY_INVALID, 100)                 \
  X(DEMO3D_GEOMETRY_INVALID, 100)                 \
  X(BVH_UNIT_GUESSED, 1)                          \
  X(BVH_FRAME_COUNT_MISMATCH, 1)

#define RR_WARNING_ID(name, most) RR_WARNING_##name,
typedef enum { RR_WARNINGS(RR_WARNING_ID) RR_WARNING_COUNT } rr_warning_code;

#endif
