#include "fbx/materials/shaders.h"

#define PHONG_MAPS                                                                                         \
  {"DiffuseColor", "Diffuse"}, {"NormalMap"}, {"TransparentColor", "TransparencyFactor", "Transparent"}, { \
    "EmissiveColor", "Emissive", "EmissiveFactor"                                                          \
  }
#define PHONG_NUMBERS                                                                                  \
  .prefix = "", .color = "DiffuseColor", .color_factor = "DiffuseFactor", .emission = "EmissiveColor", \
  .emission_factors = {"EmissiveFactor"}, .normal_strength = "BumpFactor"

const rr_fbx_shader rr_fbx_phong_shader = {PHONG_NUMBERS, .maps = {PHONG_MAPS}};

const rr_fbx_shader rr_fbx_blender_shader = {
    PHONG_NUMBERS,
    .metalness = "ReflectionFactor",
    .maps = {PHONG_MAPS, {"ShininessExponent", "Shininess"}, {"ReflectionFactor"}},
};

static const rr_fbx_shader maya_standard_surface = {
    .prefix = "Maya|",
    .color = "baseColor",
    .color_factor = "base",
    .metalness = "metalness",
    .roughness = "specularRoughness",
    .emission = "emissionColor",
    .emission_factors = {"emission"},
    .opacity_color = "opacity",
    .maps = {{"baseColor"}, {"normalCamera"}, {"opacity"}, {"emissionColor"}, {"specularRoughness"}, {"metalness"}},
};

static const rr_fbx_shader maya_stingray = {
    .prefix = "Maya|",
    .color = "base_color",
    .metalness = "metallic",
    .roughness = "roughness",
    .emission = "emissive",
    .emission_factors = {"emissive_intensity"},
    .maps = {{"TEX_color_map"},
             {"TEX_normal_map"},
             {NULL},
             {"TEX_emissive_map"},
             {"TEX_roughness_map"},
             {"TEX_metallic_map"}},
    .map_switches = {"use_color_map", "use_normal_map", NULL, "use_emissive_map", "use_roughness_map",
                     "use_metallic_map"},
};

static const rr_fbx_shader max_physical = {
    .prefix = "3dsMax|Parameters|",
    .color = "base_color",
    .color_factor = "base_weight",
    .metalness = "metalness",
    .roughness = "roughness",
    .emission = "emit_color",
    .emission_factors = {"emission"},
    .normal_strength = "bump_map_amt",
    .glossiness_switch = "roughness_inv",
    .maps = {{"base_color_map"},
             {"bump_map", "normalCamera"},
             {"cutout_map"},
             {"emit_color_map"},
             {"roughness_map"},
             {"metalness_map"}},
    .map_switch_suffix = "_on",
};

static const rr_fbx_shader max_open_pbr = {
    .prefix = "3dsMax|Parameters|",
    .color = "base_color",
    .color_factor = "base_weight",
    .metalness = "base_metalness",
    .roughness = "specular_roughness",
    .emission = "emission_color",
    .emission_factors = {"emission_weight", "emission_luminance"},
    .normal_strength = "bump_map_amt",
    .maps = {{"base_color_map"},
             {"geometry_normal_map", "bump_map"},
             {"geometry_opacity_map"},
             {"emission_color_map"},
             {"specular_roughness_map"},
             {"base_metalness_map"}},
    .map_switch_suffix = "_on",
};

#define MAX_PBR_NUMBERS                                                                                        \
  .prefix = "3dsMax|main|", .color = "baseColor", .emission = "emit_color", .normal_strength = "bump_map_amt", \
  .glossiness_switch = "useGlossiness"

static const rr_fbx_shader max_metal_rough = {
    MAX_PBR_NUMBERS,
    .metalness = "metalness",
    .roughness = "roughness",
    .maps = {{"base_color_map"},
             {"norm_map"},
             {"opacity_map"},
             {"emit_color_map"},
             {"Roughness_Map", "roughness_map"},
             {"metalness_map"}},
};

static const rr_fbx_shader max_specular_gloss = {
    MAX_PBR_NUMBERS,
    .roughness = "glossiness",
    .maps = {{"base_color_map"}, {"norm_map"}, {"opacity_map"}, {"emit_color_map"}, {"glossiness_map"}},
};

static const rr_fbx_shader max_gltf = {
    .prefix = "3dsMax|main|",
    .color = "baseColor",
    .metalness = "metalness",
    .roughness = "roughness",
    .emission = "emissionColor",
    .normal_strength = "normal",
    .maps = {{"baseColorMap"}, {"normalMap"}, {"AlphaMap"}, {"emissionMap"}, {"roughnessMap"}, {"metalnessMap"}},
};

static const struct {
  uint32_t a, b;
  const rr_fbx_shader *shader;
} max_classes[] = {
    {0x3d6b1cec, 0xdeadc001, &max_physical},    {0xf1551e33, 0x37fb1337, &max_open_pbr},
    {0xd00f1e00, 0xbe77e500, &max_metal_rough}, {0xd00f1e00, 0x01dbad33, &max_specular_gloss},
    {0x38420192, 0x45fe4e1b, &max_gltf},
};

const rr_fbx_shader *rr_fbx_shader_of(rr_fbx_reader *reader, rr_fbx_object *material) {
  rr_fbx_tree *tree = &reader->tree;
  for (const rr_fbx_connection *connection = material->destinations; connection;
       connection = connection->next_destination) {
    if (connection->destination->kind != RR_FBX_IMPLEMENTATION) continue;
    rr_text api = rr_fbx_property_of(tree, connection->destination, RR_TEXT("RenderAPI")).text;
    if (rr_text_is(api, "SFX_PBS_SHADER")) return &maya_stingray;
    // Arnold has other shaders too, which have only their Phong stand-in here.
    if ((rr_text_is(api, "OSL") || rr_text_is(api, "ARNOLD_SHADER_ID")) &&
        rr_fbx_property_of(tree, material, RR_TEXT("Maya|baseColor")).exists) {
      return &maya_standard_surface;
    }
  }
  uint32_t a = (uint32_t)rr_fbx_property_of(tree, material, RR_TEXT("3dsMax|ClassIDa")).integer;
  uint32_t b = (uint32_t)rr_fbx_property_of(tree, material, RR_TEXT("3dsMax|ClassIDb")).integer;
  for (size_t i = 0; i < RR_COUNT_OF(max_classes); i++) {
    if (max_classes[i].a == a && max_classes[i].b == b) return max_classes[i].shader;
  }
  return reader->is_blender_physical ? &rr_fbx_blender_shader : &rr_fbx_phong_shader;
}
