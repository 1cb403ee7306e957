// The elements that describe the scene at rest. Their attributes are rows of tables.
#include "raw3d/reader.h"

typedef enum {
  TEXT,
  STRING_ID,
  FLOAT,
  VECTOR,
  INT,
  BOOL,
  SWITCH,  // A bool that is kept as a float.
  REFERENCES,
} field_type;

typedef struct {
  const char *name;
  uint8_t type;
  uint16_t offset;
} field;

#define FIELD(record, name, type, member) \
  { name, type, offsetof(record, member) }

typedef struct {
  rr_node node;
  int32_t index;
  rr_references materials;
} node_record;

#define NODE(name, type, member) FIELD(node_record, name, type, node.member)
static const field node_fields[] = {
    FIELD(node_record, "Index", INT, index),
    FIELD(node_record, "Materials", REFERENCES, materials),
    NODE("Name", TEXT, name),
    NODE("Parent", INT, parent),
    NODE("Mesh", INT, mesh),
    NODE("Layer", INT, layer),
    NODE("Location", VECTOR, translation),
    NODE("Rotation", VECTOR, rotation),
    NODE("Scale", VECTOR, scale),
    NODE("Text", INT, text),
    NODE("Visible", BOOL, visible),
    NODE("CastsShadow", BOOL, casts_shadow),
    NODE("InteractionMode", INT, interaction_mode),
    NODE("Highlight", INT, highlight),
    NODE("HasBeenOptimized", BOOL, optimized),
    NODE("IsBillboard", BOOL, billboard),
    NODE("IsDecal", BOOL, decal),
    NODE("UserData", STRING_ID, user_data),
    NODE("ClientOwner", STRING_ID, client_owner),
    {0},
};

#define ENVIRONMENT(name, type, id) FIELD(rr_builder, name, type, environment[RR_ENVIRONMENT_##id])
static const field property_fields[] = {
    ENVIRONMENT("ShowDefaultFloor", SWITCH, FLOOR_VISIBLE),
    ENVIRONMENT("AllowTeleportOnDefaultFloor", SWITCH, FLOOR_TELEPORT),
    ENVIRONMENT("UseDefaultLighting", SWITCH, DEFAULT_LIGHTING),
    ENVIRONMENT("AmbientLightColor", VECTOR, RED),
    FIELD(rr_builder, "FloorOrigin", VECTOR, properties.floor_origin),
    FIELD(rr_builder, "FloorNormal", VECTOR, properties.floor_normal),
    FIELD(rr_builder, "Quality", INT, properties.quality),
    {0},
};

static const field view_fields[] = {
    FIELD(rr_view, "Name", TEXT, name),
    FIELD(rr_view, "Position", VECTOR, position),
    FIELD(rr_view, "Target", VECTOR, target),
    {0},
};

static const field layer_fields[] = {
    FIELD(rr_layer, "Name", TEXT, name), FIELD(rr_layer, "Material", INT, material), {0}};

#define MATERIAL(name, id) FIELD(rr_material, name, FLOAT, values[RR_MATERIAL_##id])
static const field material_fields[] = {
    MATERIAL("R", RED),
    MATERIAL("G", GREEN),
    MATERIAL("B", BLUE),
    MATERIAL("A", OPACITY),
    MATERIAL("U", U_OFFSET),
    MATERIAL("V", V_OFFSET),
    MATERIAL("SU", U_SCALE),
    MATERIAL("SV", V_SCALE),
    MATERIAL("Reflectivity", REFLECTIVITY),
    MATERIAL("Luminosity", LUMINOSITY),
    MATERIAL("NormalDepth", NORMAL_DEPTH),
    MATERIAL("NormalScale", NORMAL_SCALE),
    MATERIAL("PointSize", POINT_SIZE),
    {0},
};

static const field map_fields[] = {
    FIELD(raw3d_maps, "Texture", INT, texture),
    FIELD(raw3d_maps, "NormalTexture", INT, normal_texture),
    FIELD(raw3d_maps, "StreamableTexture", INT, stream),
    {0},
};

static const field texture_fields[] = {FIELD(rr_texture, "Path", TEXT, path), {0}};

static const field stream_fields[] = {
    FIELD(rr_stream, "Index", INT, index),
    FIELD(rr_stream, "Name", TEXT, name),
    FIELD(rr_stream, "Id", TEXT, id),
    FIELD(rr_stream, "Path", TEXT, path),
    FIELD(rr_stream, "Width", INT, width),
    FIELD(rr_stream, "Height", INT, height),
    {0},
};

static const field mesh_fields[] = {
    FIELD(raw3d_mesh, "VertexBuffer", INT, vertex_buffer),
    FIELD(raw3d_mesh, "IndexBuffers", REFERENCES, index_buffers),
    {0},
};

static const field bone_fields[] = {
    FIELD(raw3d_bone, "Parent", INT, node),
    FIELD(raw3d_bone, "SkinIndexBuffer", INT, index_buffer),
    FIELD(raw3d_bone, "SkinWeightsVertexBuffer", INT, weight_buffer),
    FIELD(raw3d_bone, "Location", VECTOR, location),
    FIELD(raw3d_bone, "Rotation", VECTOR, rotation),
    {0},
};

static const field text_fields[] = {
    FIELD(rr_label, "Value", TEXT, value),       FIELD(rr_label, "FontFamily", TEXT, font_family),
    FIELD(rr_label, "Size", FLOAT, size),        FIELD(rr_label, "VerticalAlign", INT, vertical_align),
    FIELD(rr_label, "Material", INT, material),  FIELD(rr_label, "StartPosition", VECTOR, start),
    FIELD(rr_label, "EndPosition", VECTOR, end), {0},
};

typedef struct {
  rr_light light;
  int32_t index, material;
} light_record;

#define LIGHT(name, type, id) FIELD(light_record, name, type, light.values[RR_LIGHT_##id])
static const field light_fields[] = {
    FIELD(light_record, "Index", INT, index),
    FIELD(light_record, "Material", INT, material),
    FIELD(light_record, "Node", INT, light.node),
    LIGHT("Enabled", SWITCH, ENABLED),
    LIGHT("CastsShadows", SWITCH, CASTS_SHADOWS),
    LIGHT("AttenuationRange", FLOAT, RANGE),
    LIGHT("AttenuationConstant", FLOAT, CONSTANT),
    LIGHT("AttenuationLinear", FLOAT, LINEAR),
    LIGHT("AttenuationQuadratic", FLOAT, QUADRATIC),
    LIGHT("SpotlightInnerAngle", FLOAT, INNER_ANGLE),
    LIGHT("SpotlightOuterAngle", FLOAT, OUTER_ANGLE),
    LIGHT("SpotlightFalloff", FLOAT, FALLOFF),
    {0},
};

static const field button_fields[] = {
    FIELD(rr_button, "Index", INT, index),
    FIELD(rr_button, "Name", TEXT, name),
    FIELD(rr_button, "Id", TEXT, id),
    FIELD(rr_button, "IsVisible", SWITCH, values[RR_BUTTON_VISIBLE]),
    FIELD(rr_button, "IsChecked", SWITCH, values[RR_BUTTON_CHECKED]),
    {0},
};

// The element that is being read.
typedef struct {
  rr_raw3d *reader;
  rr_builder *builder;
  raw3d_element element;
  int32_t position;
  rr_xml_attributes attributes;
} source;

// An element is read in one step, which nothing can interrupt. This many items of a list take a tenth of a second.
enum { MOST_ITEMS = 1000000 };

RR_NODISCARD static bool check_item_count(const source *from, const char *name, size_t count) {
  if (count <= MOST_ITEMS) return true;
  return rr_fail(from->builder->error, RR_ERROR_LIMIT_EXCEEDED, "the %s at position %d has more than %d %s",
                 raw3d_name_of(from->element), from->position, MOST_ITEMS, name);
}

static void warn_invalid(const source *from, const char *name, rr_text value) {
  rr_warn(from->builder, RR_WARNING_RAW3D_ATTRIBUTE_INVALID, "the %s at position %d has the invalid %s \"%.*s\"",
          raw3d_name_of(from->element), from->position, name, RR_SHOW(value));
}

static bool read_vector(rr_text text, float *vector) {
  bool is_valid = true;
  for (int i = 0; i < 3; i++) {
    rr_text word = rr_next_word(&text);
    if (word.size > 0 && !rr_read_float(word, &vector[i])) is_valid = false;
  }
  return is_valid;
}

RR_NODISCARD static bool read_field(const source *from, const field *row, rr_text text, void *out) {
  rr_arena *arena = &from->builder->arena;
  bool is_valid = true, is_on = false;
  switch ((field_type)row->type) {
    case TEXT: return rr_arena_copy_text(arena, text, out);
    case STRING_ID: return rr_builder_string(from->builder, text, out);
    case FLOAT: is_valid = rr_read_float(text, out); break;
    case VECTOR: is_valid = read_vector(text, out); break;
    case INT: is_valid = rr_read_int(text, out); break;
    case BOOL: is_valid = rr_read_bool(text, out); break;
    case SWITCH:
      is_valid = rr_read_bool(text, &is_on);
      if (is_valid) *(float *)out = is_on;
      break;
    case REFERENCES:
      RR_TRY(text.size <= MOST_ITEMS || check_item_count(from, row->name, rr_count_words(text)));
      RR_TRY(rr_read_references(arena, text, out, &is_valid));
  }
  if (!is_valid) warn_invalid(from, row->name, text);
  return true;
}

// False for a NULL record too, which is a failed allocation.
static RR_NOINLINE bool read_fields(const source *from, const field *fields, void *record) {
  RR_TRY(record);
  for (rr_xml_attributes at = from->attributes; at->name; at++) {
    const field *row = fields;
    while (row->name && (*row->name != *at->name || strcmp(row->name, at->name) != 0)) row++;
    if (row->name) RR_TRY(read_field(from, row, at->value, (uint8_t *)record + row->offset));
  }
  return true;
}

// An enum goes by its name or by its number. -1 when it is neither.
static int32_t enum_of(rr_text text, const char *names) {
  int32_t number = rr_find_name(text, names);
  if (number < 0 && rr_read_int(text, &number) && (size_t)number >= rr_count_words(rr_text_of(names))) return -1;
  return number;
}

// The first name is the default.
static int32_t read_enum(const source *from, const char *name, const char *names) {
  rr_text text = rr_xml_value(from->attributes, name);
  int32_t number = text.data ? enum_of(text, names) : 0;
  if (number < 0) warn_invalid(from, name, text);
  return RR_MAX(number, 0);
}

RR_NODISCARD static bool add_index(const source *from, int32_t index) {
  bool is_new = true;
  RR_TRY(raw3d_add_index(from->reader, from->element, index, &is_new));
  if (is_new) return true;
  const rr_xml *xml = &from->reader->xml;
  if (from->element == RAW3D_NODE) {
    return rr_fail(from->builder->error, RR_ERROR_RAW3D_INVALID, "%.*s, line %u: two nodes have the Index %d",
                   RR_SHOW(xml->name), rr_xml_line(xml, rr_xml_offset(xml)), index);
  }
  rr_warn(from->builder, RR_WARNING_RAW3D_ATTRIBUTE_INVALID,
          "the %s at position %d repeats the Index %d, which goes on meaning the earlier one",
          raw3d_name_of(from->element), from->position, index);
  return true;
}

RR_NODISCARD static bool read_scene(const source *from) {
  rr_builder *builder = from->builder;
  rr_text origin = {0}, version = {0};
  RR_TRY(rr_arena_copy_text(&builder->arena, rr_xml_value(from->attributes, "Origin"), &origin));
  // Such as "Demo3D, Version=18.3.0.53".
  for (rr_text rest = origin; rest.data;) {
    rr_text part = rr_trim(rr_next_field(&rest, ','));
    if (rr_text_is(rr_next_field(&part, '='), "Version")) version = part;
  }
  rr_package_describe(from->reader->package, "raw3d", origin, version);
  builder->environment[RR_ENVIRONMENT_FLOOR_VISIBLE] = builder->environment[RR_ENVIRONMENT_FLOOR_TELEPORT] = 1;
  builder->properties.floor_normal[1] = 1;
  return true;
}

// They are written "key|value|key|value|".
RR_NODISCARD static bool read_custom_attributes(const source *from) {
  rr_builder *builder = from->builder;
  size_t count = 0;
  for (rr_text rest = rr_xml_value(from->attributes, "CustomAttributes"); rest.size > 0;) {
    RR_TRY(check_item_count(from, "CustomAttributes", ++count));
    rr_attribute *attribute = RR_PUSH(&builder->arena, &builder->attributes);
    RR_TRY(attribute);
    *attribute =
        (rr_attribute){.node = (uint32_t)from->position, .kind = RR_ATTRIBUTE_STRING, .variables = {-1, -1, -1, -1}};
    RR_TRY(rr_builder_name(builder, rr_next_field(&rest, '|'), &attribute->name));
    RR_TRY(rr_builder_string(builder, rest.data ? rr_next_field(&rest, '|') : RR_TEXT(""), &attribute->string));
  }
  return true;
}

RR_NODISCARD static bool read_node(const source *from) {
  rr_node *node = rr_package_add_node(from->reader->package);
  RR_TRY(node);
  node_record record = {.node = *node, .index = from->position};
  RR_TRY(read_fields(from, node_fields, &record));
  *node = record.node;
  node->id = record.index;
  node->material_count = record.materials.count;
  node->materials = record.materials.items;
  node->interpolation = (uint8_t)read_enum(from, "InterpolationMode", "Default None Linear DualQuaternion");
  return add_index(from, record.index) && read_custom_attributes(from);
}

RR_NODISCARD static bool read_material(const source *from) {
  rr_shading shading = (rr_shading)read_enum(from, "Shader", "Default PointCloud FlatText");
  rr_material *material = rr_package_add_material(from->reader->package, shading);
  raw3d_maps *maps = RR_PUSH(&from->builder->arena, &from->reader->material_maps);
  RR_TRY(material && maps);
  *maps = (raw3d_maps){-1, -1, -1};
  for (int i = RR_MATERIAL_RED; i <= RR_MATERIAL_BLUE; i++) material->values[i] = 0;
  return read_fields(from, material_fields, material) && read_fields(from, map_fields, maps);
}

RR_NODISCARD static bool read_mesh(const source *from) {
  raw3d_mesh *mesh = RR_PUSH(&from->builder->arena, &from->reader->meshes);
  RR_TRY(mesh);
  rr_text type = rr_xml_value(from->attributes, "MeshType");
  *mesh = (raw3d_mesh){.vertex_buffer = -1,
                       .topology = type.data ? rr_find_name(type, "TriangleList LineList PointList") : RR_TRIANGLES,
                       .first_bone = from->reader->bones.count};
  return read_fields(from, mesh_fields, mesh);
}

RR_NODISCARD static bool read_light(const source *from) {
  rr_light *light = rr_builder_add_light(from->builder);
  int32_t *material = RR_PUSH(&from->builder->arena, &from->reader->light_materials);
  RR_TRY(light && material);
  light_record record = {.light = *light, .index = from->position, .material = -1};
  record.light.node = -1;
  RR_TRY(read_fields(from, light_fields, &record));
  *light = record.light;
  *material = record.material;
  light->values[RR_LIGHT_TYPE] =
      raw3d_light_type(enum_of(rr_xml_value(from->attributes, "Type"), "Ambient Point Spot"));
  return add_index(from, record.index);
}

bool raw3d_read_element(rr_raw3d *reader, raw3d_element element, rr_xml_attributes attributes) {
  rr_builder *builder = reader->builder;
  rr_arena *arena = &builder->arena;
  const source *from = &(source){reader, builder, element, (int32_t)reader->counts[element] - 1, attributes};
  switch (element) {
    case RAW3D_SCENE: return read_scene(from);
    case RAW3D_NODE: return read_node(from);
    case RAW3D_MATERIAL: return read_material(from);
    case RAW3D_MESH: return read_mesh(from);
    case RAW3D_LIGHT: return read_light(from);
    case RAW3D_VIEW: return read_fields(from, view_fields, RR_PUSH(arena, &builder->views));
    case RAW3D_TEXTURE: return read_fields(from, texture_fields, RR_PUSH(arena, &builder->textures));
    case RAW3D_VERTEX_BUFFER: return rr_buffers_add_vertices(&reader->buffers, arena, attributes);
    case RAW3D_ATTRIBUTE: rr_buffers_add_attribute(&reader->buffers, attributes); return true;
    case RAW3D_INDEX_BUFFER: return rr_buffers_add_indices(&reader->buffers, arena, attributes);
    case RAW3D_PROPERTIES:
      builder->properties.has_quality |= rr_read_int(rr_xml_value(attributes, "Quality"), &builder->properties.quality);
      return read_fields(from, property_fields, builder);
    case RAW3D_LAYER: {
      rr_layer *layer = RR_PUSH(arena, &builder->layers);
      if (layer) layer->material = -1;
      return read_fields(from, layer_fields, layer);
    }
    case RAW3D_STREAM: {
      rr_stream *stream = RR_PUSH(arena, &builder->streams);
      if (stream) stream->index = from->position;
      return stream && read_fields(from, stream_fields, stream) && add_index(from, stream->index);
    }
    case RAW3D_BUTTON: {
      rr_button *button = rr_builder_add_button(builder);
      if (button) button->index = from->position;
      return button && read_fields(from, button_fields, button) && add_index(from, button->index);
    }
    case RAW3D_BONE: {
      raw3d_bone *bone = RR_PUSH(arena, &reader->bones);
      if (bone) *bone = (raw3d_bone){.node = -1, .index_buffer = -1, .weight_buffer = -1};
      reader->meshes.items[reader->meshes.count - 1].bone_count++;
      return read_fields(from, bone_fields, bone);
    }
    case RAW3D_TEXT: {
      rr_label *label = RR_PUSH(arena, &builder->labels);
      if (label) *label = (rr_label){.font_family = RR_TEXT("Arial"), .size = 0.1F, .material = -1, .billboard = true};
      return read_fields(from, text_fields, label);
    }
    default: return true;
  }
}
