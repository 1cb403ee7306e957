// The record names and subtypes that the reader knows, so that it compares numbers and not strings.
#ifndef RR_FBX_KEYWORDS_H
#define RR_FBX_KEYWORDS_H

#include "base/base.h"

#define RR_FBX_KEYWORDS(X)                              \
  X(FBX_HEADER_EXTENSION, "FBXHeaderExtension")         \
  X(FBX_HEADER_VERSION, "FBXHeaderVersion")             \
  X(FBX_VERSION, "FBXVersion")                          \
  X(CREATOR, "Creator")                                 \
  X(OTHER_FLAGS, "OtherFlags")                          \
  X(TC_DEFINITION, "TCDefinition")                      \
  X(SCENE_INFO, "SceneInfo")                            \
  X(GLOBAL_SETTINGS, "GlobalSettings")                  \
  X(DOCUMENTS, "Documents")                             \
  X(DOCUMENT, "Document")                               \
  X(ROOT_NODE, "RootNode")                              \
  X(DEFINITIONS, "Definitions")                         \
  X(OBJECT_TYPE, "ObjectType")                          \
  X(PROPERTY_TEMPLATE, "PropertyTemplate")              \
  X(OBJECTS, "Objects")                                 \
  X(CONNECTIONS, "Connections")                         \
  X(TAKES, "Takes")                                     \
  X(VERSION_5, "Version5")                              \
  X(SETTINGS, "Settings")                               \
  X(FRAME_RATE, "FrameRate")                            \
  X(PROPERTIES_70, "Properties70")                      \
  X(PROPERTIES_60, "Properties60")                      \
  X(P, "P")                                             \
  X(PROPERTY, "Property")                               \
  X(C, "C")                                             \
  X(CONNECT, "Connect")                                 \
  X(MODEL, "Model")                                     \
  X(GEOMETRY, "Geometry")                               \
  X(NODE_ATTRIBUTE, "NodeAttribute")                    \
  X(NODE_ATTRIBUTE_NAME, "NodeAttributeName")           \
  X(DEFORMER, "Deformer")                               \
  X(POSE, "Pose")                                       \
  X(MATERIAL, "Material")                               \
  X(TEXTURE, "Texture")                                 \
  X(LAYERED_TEXTURE, "LayeredTexture")                  \
  X(VIDEO, "Video")                                     \
  X(IMPLEMENTATION, "Implementation")                   \
  X(ANIMATION_STACK, "AnimationStack")                  \
  X(ANIMATION_LAYER, "AnimationLayer")                  \
  X(ANIMATION_CURVE_NODE, "AnimationCurveNode")         \
  X(ANIMATION_CURVE, "AnimationCurve")                  \
  X(CONSTRAINT, "Constraint")                           \
  X(AUDIO, "Audio")                                     \
  X(MESH, "Mesh")                                       \
  X(SHAPE, "Shape")                                     \
  X(LINE, "Line")                                       \
  X(NURB, "Nurb")                                       \
  X(NURBS, "Nurbs")                                     \
  X(NURBS_CURVE, "NurbsCurve")                          \
  X(NURBS_SURFACE, "NurbsSurface")                      \
  X(TRIM_NURBS_SURFACE, "TrimNurbsSurface")             \
  X(PATCH, "Patch")                                     \
  X(CAMERA, "Camera")                                   \
  X(LIGHT, "Light")                                     \
  X(LIMB_NODE, "LimbNode")                              \
  X(LIMB, "Limb")                                       \
  X(ROOT, "Root")                                       \
  X(LOD_GROUP, "LodGroup")                              \
  X(SKIN, "Skin")                                       \
  X(CLUSTER, "Cluster")                                 \
  X(BLEND_SHAPE, "BlendShape")                          \
  X(BLEND_SHAPE_CHANNEL, "BlendShapeChannel")           \
  X(VERTEX_CACHE_DEFORMER, "VertexCacheDeformer")       \
  X(BIND_POSE, "BindPose")                              \
  X(VERTICES, "Vertices")                               \
  X(POLYGON_VERTEX_INDEX, "PolygonVertexIndex")         \
  X(EDGES, "Edges")                                     \
  X(LAYER, "Layer")                                     \
  X(LAYER_ELEMENT, "LayerElement")                      \
  X(TYPE, "Type")                                       \
  X(TYPED_INDEX, "TypedIndex")                          \
  X(NAME, "Name")                                       \
  X(MAPPING_INFORMATION_TYPE, "MappingInformationType") \
  X(LAYER_ELEMENT_NORMAL, "LayerElementNormal")         \
  X(LAYER_ELEMENT_TANGENT, "LayerElementTangent")       \
  X(LAYER_ELEMENT_BINORMAL, "LayerElementBinormal")     \
  X(LAYER_ELEMENT_UV, "LayerElementUV")                 \
  X(LAYER_ELEMENT_COLOR, "LayerElementColor")           \
  X(LAYER_ELEMENT_MATERIAL, "LayerElementMaterial")     \
  X(LAYER_ELEMENT_SMOOTHING, "LayerElementSmoothing")   \
  X(LAYER_ELEMENT_TEXTURE, "LayerElementTexture")       \
  X(NORMALS, "Normals")                                 \
  X(NORMALS_INDEX, "NormalsIndex")                      \
  X(TANGENTS, "Tangents")                               \
  X(TANGENTS_INDEX, "TangentsIndex")                    \
  X(BINORMALS, "Binormals")                             \
  X(BINORMALS_INDEX, "BinormalsIndex")                  \
  X(UV, "UV")                                           \
  X(UV_INDEX, "UVIndex")                                \
  X(COLORS, "Colors")                                   \
  X(COLOR_INDEX, "ColorIndex")                          \
  X(MATERIALS, "Materials")                             \
  X(SMOOTHING, "Smoothing")                             \
  X(TEXTURE_ID, "TextureId")                            \
  X(BY_POLYGON_VERTEX, "ByPolygonVertex")               \
  X(BY_VERTICE, "ByVertice")                            \
  X(BY_VERTEX, "ByVertex")                              \
  X(BY_POLYGON, "ByPolygon")                            \
  X(BY_EDGE, "ByEdge")                                  \
  X(ALL_SAME, "AllSame")                                \
  X(INDEXES, "Indexes")                                 \
  X(WEIGHTS, "Weights")                                 \
  X(BLEND_WEIGHTS, "BlendWeights")                      \
  X(SKINNING_TYPE, "SkinningType")                      \
  X(TRANSFORM, "Transform")                             \
  X(TRANSFORM_LINK, "TransformLink")                    \
  X(POSE_NODE, "PoseNode")                              \
  X(NODE, "Node")                                       \
  X(MATRIX, "Matrix")                                   \
  X(DEFORM_PERCENT, "DeformPercent")                    \
  X(FULL_WEIGHTS, "FullWeights")                        \
  X(KEY_TIME, "KeyTime")                                \
  X(KEY_VALUE_FLOAT, "KeyValueFloat")                   \
  X(KEY_ATTR_FLAGS, "KeyAttrFlags")                     \
  X(KEY_ATTR_DATA_FLOAT, "KeyAttrDataFloat")            \
  X(KEY_ATTR_REF_COUNT, "KeyAttrRefCount")              \
  X(PRE_EXTRAPOLATION, "Pre-Extrapolation")             \
  X(POST_EXTRAPOLATION, "Post-Extrapolation")           \
  X(REPETITION, "Repetition")                           \
  X(TAKE, "Take")                                       \
  X(LOCAL_TIME, "LocalTime")                            \
  X(REFERENCE_TIME, "ReferenceTime")                    \
  X(CHANNEL, "Channel")                                 \
  X(DEFAULT, "Default")                                 \
  X(KEY_VER, "KeyVer")                                  \
  X(KEY_COUNT, "KeyCount")                              \
  X(KEY, "Key")                                         \
  X(SHADING_MODEL, "ShadingModel")                      \
  X(FILE_NAME, "FileName")                              \
  X(FILENAME, "Filename")                               \
  X(RELATIVE_FILE_NAME, "RelativeFileName")             \
  X(RELATIVE_FILENAME, "RelativeFilename")              \
  X(CONTENT, "Content")

#define RR_FBX_KEYWORD_ID(id, spelling) RR_FBX_##id,
typedef enum { RR_FBX_UNKNOWN, RR_FBX_KEYWORDS(RR_FBX_KEYWORD_ID) RR_FBX_KEYWORD_COUNT } rr_fbx_keyword;

typedef struct {
  uint8_t slots[1024];  // Seven for each keyword, so that most searches end at the first.
} rr_fbx_dictionary;

// `dictionary` starts zeroed.
void rr_fbx_dictionary_init(rr_fbx_dictionary *dictionary);
rr_fbx_keyword rr_fbx_keyword_of(const rr_fbx_dictionary *dictionary, rr_text text);

#endif
