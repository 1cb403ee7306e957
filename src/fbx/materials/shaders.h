// Under which names each kind of material keeps the quantities that a viewer needs.
#ifndef RR_FBX_SHADERS_H
#define RR_FBX_SHADERS_H

#include "fbx/reader.h"

// In the order of the material's texture fields.
typedef enum {
  RR_FBX_COLOR_MAP,
  RR_FBX_NORMAL_MAP,
  RR_FBX_OPACITY_MAP,
  RR_FBX_EMISSIVE_MAP,
  RR_FBX_ROUGHNESS_MAP,
  RR_FBX_METALNESS_MAP,
  RR_FBX_MAP_COUNT,
} rr_fbx_map;

// Every name follows `prefix`, and is NULL where the shader has no such property.
typedef struct {
  const char *prefix;
  const char *color, *color_factor, *metalness, *roughness;
  const char *emission, *emission_factors[2];
  const char *opacity_color, *normal_strength;
  const char *glossiness_switch;  // When it is 1, `roughness` and its map hold the opposite.
  // The properties that take each map, the preferred one first.
  const char *maps[RR_FBX_MAP_COUNT][3];
  // A map counts unless its switch is off. The switch is named in full, or by a suffix to the map's property.
  const char *map_switches[RR_FBX_MAP_COUNT], *map_switch_suffix;
} rr_fbx_shader;

// Lambert and Phong, whose opacity and roughness are worked out from other properties. Blender adds two maps.
extern const rr_fbx_shader rr_fbx_phong_shader, rr_fbx_blender_shader;

const rr_fbx_shader *rr_fbx_shader_of(rr_fbx_reader *reader, rr_fbx_object *material);

#endif
