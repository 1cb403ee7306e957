// Tells the host where things lie in a pose, so that JS holds no offset of its own.
#include "scene/compile.h"

#define RR_FIELD_NAME(id, name, value) name,

static void write_table(rr_output *out, const char *key, const char *const *names, uint32_t stride) {
  rr_out_object(out, key);
  rr_out_number(out, "stride", stride);
  rr_out_object(out, "offsets");
  for (uint32_t i = 0; i < stride; i++) {
    if (names[i]) rr_out_number(out, names[i], i);
  }
  rr_out_end(out);
  rr_out_end(out);
}

static void write_tables(rr_output *out) {
  static const char *const material[] = {RR_MATERIAL_FIELDS(RR_FIELD_NAME)};
  static const char *const light[] = {RR_LIGHT_FIELDS(RR_FIELD_NAME)};
  static const char *const camera[] = {RR_CAMERA_FIELDS(RR_FIELD_NAME)};
  static const char *const button[] = {RR_BUTTON_FIELDS(RR_FIELD_NAME)};
  static const char *const environment[] = {RR_ENVIRONMENT_FIELDS(RR_FIELD_NAME)};
  rr_out_object(out, "tables");
  write_table(out, "material", material, RR_MATERIAL_FIELD_COUNT);
  write_table(out, "light", light, RR_LIGHT_FIELD_COUNT);
  write_table(out, "camera", camera, RR_CAMERA_FIELD_COUNT);
  write_table(out, "button", button, RR_BUTTON_FIELD_COUNT);
  write_table(out, "environment", environment, RR_ENVIRONMENT_FIELD_COUNT);
  rr_out_end(out);
}

void rr_describe_layout(const rr_compiler *compiler) {
#define RR_PART(name, field) \
  { name, offsetof(rr_pose_layout, field) }
  static const struct {
    const char *name;
    size_t field;
  } parts[] = {
      RR_PART("size", size),
      RR_PART("localPose", local_pose.offset),
      RR_PART("layerSize", inputs),
      RR_PART("localPoseSize", local_pose.size),
      RR_PART("stateSize", local_matrices),
      RR_PART("translations", host_translations),
      RR_PART("rotations", host_rotations),
      RR_PART("scales", host_scales),
      RR_PART("worldMatrices", worlds),
      RR_PART("parents", host_parents),
      RR_PART("removed", removed),
      RR_PART("drawn", drawn),
      RR_PART("morphs", host_morphs),
      RR_PART("variables", variables),
      RR_PART("materials", materials),
      RR_PART("materialBases", material_bases),
      RR_PART("lights", lights),
      RR_PART("cameras", cameras),
      RR_PART("buttons", buttons),
      RR_PART("environment", environment),
  };
  static const char *const columns[RR_NODE_FIELD_COUNT - RR_NODE_MESH] = {
      "meshes",       "layers",  "interpolations", "interactionModes", "highlights", "userData",
      "clientOwners", "visible", "deleted",        "optimized",        "billboards", "decals"};
  const rr_scene *scene = compiler->scene;
  rr_output *out = &compiler->builder->state->output;
  write_tables(out);
  rr_out_number(out, "lightCount", compiler->builder->lights.count);
  rr_out_number(out, "cameraCount", compiler->builder->cameras.count);
  rr_out_object(out, "pose");
  for (size_t i = 0; i < RR_COUNT_OF(parts); i++) {
    rr_out_number(out, parts[i].name, rr_load_u32((const uint8_t *)&scene->pose + parts[i].field));
  }
  for (uint32_t field = RR_NODE_MESH; field < RR_NODE_FIELD_COUNT; field++) {
    uint32_t offset = field < RR_NODE_VISIBLE ? rr_integer_column(scene, field) : rr_flag_column(scene, field);
    rr_out_number(out, columns[field - RR_NODE_MESH], offset);
  }
  rr_out_end(out);
}
