// What each kind of track drives.
#include "raw3d/reader.h"

#define ROW(name, parameter, field, type) \
  { name, RR_PARAMETER_##parameter, field, RAW3D_KEY_##type, RAW3D_IGNORED }
#define REFERENCE(name, parameter, field, element) \
  { name, RR_PARAMETER_##parameter, field, RAW3D_KEY_REFERENCE, RAW3D_##element }

// The commonest come first.
static const raw3d_channel channels[] = {
    ROW("X", NODE, RR_NODE_TRANSLATION, FLOAT),
    ROW("Y", NODE, RR_NODE_TRANSLATION + 1, FLOAT),
    ROW("Z", NODE, RR_NODE_TRANSLATION + 2, FLOAT),
    ROW("RX", NODE, RR_NODE_ROTATION, ANGLE),
    ROW("RY", NODE, RR_NODE_ROTATION + 1, ANGLE),
    ROW("RZ", NODE, RR_NODE_ROTATION + 2, ANGLE),
    ROW("SX", NODE, RR_NODE_SCALE, FLOAT),
    ROW("SY", NODE, RR_NODE_SCALE + 1, FLOAT),
    ROW("SZ", NODE, RR_NODE_SCALE + 2, FLOAT),
    ROW("Visible", NODE, RR_NODE_VISIBLE, BOOL),
    ROW("Delete", NODE, RR_NODE_DELETED, BOOL),
    REFERENCE("Parent", NODE, RR_NODE_PARENT, NODE),
    REFERENCE("Mesh", NODE, RR_NODE_MESH, MESH),
    REFERENCE("Layer", NODE, RR_NODE_LAYER, LAYER),
    ROW("InterpolationMode", NODE, RR_NODE_INTERPOLATION, MODE),
    ROW("InteractionMode", NODE, RR_NODE_INTERACTION_MODE, INT),
    ROW("H", NODE, RR_NODE_HIGHLIGHT, INT),
    ROW("Highlight", NODE, RR_NODE_HIGHLIGHT, INT),
    ROW("Optimized", NODE, RR_NODE_OPTIMIZED, BOOL),
    ROW("HasBeenOptimized", NODE, RR_NODE_OPTIMIZED, BOOL),
    ROW("IsBillboard", NODE, RR_NODE_BILLBOARD, BOOL),
    ROW("IsDecal", NODE, RR_NODE_DECAL, BOOL),
    ROW("UserData", NODE, RR_NODE_USER_DATA, STRING),
    ROW("ClientOwner", NODE, RR_NODE_CLIENT_OWNER, STRING),
    ROW("LightType", LIGHT, RR_LIGHT_TYPE, LIGHT_TYPE),
    ROW("LightEnabled", LIGHT, RR_LIGHT_ENABLED, BOOL),
    ROW("LightCS", LIGHT, RR_LIGHT_CASTS_SHADOWS, BOOL),
    ROW("LightAR", LIGHT, RR_LIGHT_RANGE, FLOAT),
    ROW("LightAC", LIGHT, RR_LIGHT_CONSTANT, FLOAT),
    ROW("LightAL", LIGHT, RR_LIGHT_LINEAR, FLOAT),
    ROW("LightAQ", LIGHT, RR_LIGHT_QUADRATIC, FLOAT),
    ROW("LightSF", LIGHT, RR_LIGHT_FALLOFF, FLOAT),
    ROW("LightSIA", LIGHT, RR_LIGHT_INNER_ANGLE, FLOAT),
    ROW("LightSOA", LIGHT, RR_LIGHT_OUTER_ANGLE, FLOAT),
    ROW("SceneShowDefaultFloor", ENVIRONMENT, RR_ENVIRONMENT_FLOOR_VISIBLE, BOOL),
    ROW("SceneAllowTeleportOnDefaultFloor", ENVIRONMENT, RR_ENVIRONMENT_FLOOR_TELEPORT, BOOL),
    ROW("SceneUseDefaultLighting", ENVIRONMENT, RR_ENVIRONMENT_DEFAULT_LIGHTING, BOOL),
    ROW("ALR", ENVIRONMENT, RR_ENVIRONMENT_RED, FLOAT),
    ROW("ALG", ENVIRONMENT, RR_ENVIRONMENT_GREEN, FLOAT),
    ROW("ALB", ENVIRONMENT, RR_ENVIRONMENT_BLUE, FLOAT),
    ROW("UpdateUIVisible", BUTTON, RR_BUTTON_VISIBLE, BOOL),
    ROW("UIVisible", BUTTON, RR_BUTTON_VISIBLE, BOOL),
    ROW("UpdateUIChecked", BUTTON, RR_BUTTON_CHECKED, BOOL),
    ROW("UIChecked", BUTTON, RR_BUTTON_CHECKED, BOOL),
    {0},
};

static const raw3d_channel material_properties[] = {
    ROW("Diffuse", SLOT, RR_MATERIAL_RED, ARGB),
    ROW("Transparency", SLOT, RR_MATERIAL_TRANSPARENCY, FLOAT),
    ROW("U", SLOT, RR_MATERIAL_U_OFFSET, FLOAT),
    ROW("V", SLOT, RR_MATERIAL_V_OFFSET, FLOAT),
    ROW("ScaleU", SLOT, RR_MATERIAL_U_SCALE, FLOAT),
    ROW("ScaleV", SLOT, RR_MATERIAL_V_SCALE, FLOAT),
    ROW("Reflectivity", SLOT, RR_MATERIAL_REFLECTIVITY, FLOAT),
    ROW("Luminosity", SLOT, RR_MATERIAL_LUMINOSITY, FLOAT),
    ROW("NormalScale", SLOT, RR_MATERIAL_NORMAL_SCALE, FLOAT),
    ROW("NormalDepth", SLOT, RR_MATERIAL_NORMAL_DEPTH, FLOAT),
    ROW("PointSize", SLOT, RR_MATERIAL_POINT_SIZE, FLOAT),
    REFERENCE("Texture", SLOT, RR_MATERIAL_TEXTURE, TEXTURE),
    REFERENCE("NormalMap", SLOT, RR_MATERIAL_NORMAL_TEXTURE, TEXTURE),
    REFERENCE("NormalTexture", SLOT, RR_MATERIAL_NORMAL_TEXTURE, TEXTURE),
    REFERENCE("StreamableTexture", SLOT, RR_MATERIAL_STREAM_TEXTURE, STREAM),
    {0},
};

static const raw3d_channel light_properties[] = {ROW("Diffuse", LIGHT, RR_LIGHT_RED, ARGB), {0}};

const raw3d_channel *raw3d_find_channel(const char *name, rr_text *property) {
  const raw3d_channel *row = channels;
  rr_text wanted = rr_text_of(name);
  if (rr_text_is(wanted, "Material")) row = material_properties;
  if (rr_text_is(wanted, "LightMaterial")) row = light_properties;
  if (row == channels) {
    *property = (rr_text){0};
  } else {
    wanted = *property = property->data ? *property : RR_TEXT("Diffuse");
  }
  while (row->name && !rr_text_is(wanted, row->name)) row++;
  return row->name ? row : NULL;
}
