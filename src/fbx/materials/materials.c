// Materials of every kind, reduced to colour, opacity, emission, roughness, metalness and their maps.
#include "fbx/animation/formulas.h"
#include "fbx/materials/shaders.h"
#include "fbx/name_list.h"

_Static_assert(RR_MATERIAL_TEXTURE + RR_FBX_METALNESS_MAP == RR_MATERIAL_METALNESS_TEXTURE, "maps are in field order");

typedef struct {
  rr_fbx_scope scope;
  const rr_fbx_shader *shader;
  bool is_phong, is_glossiness;
  const rr_fbx_object *maps[RR_FBX_MAP_COUNT];
  char name[96];
} material;

// Valid until the next call. The parts come from the shader tables, so they fit.
static rr_text full_name(material *m, const char *name, const char *suffix) {
  const char *parts[] = {m->shader->prefix, name, suffix};
  size_t size = 0;
  for (size_t i = 0; i < RR_COUNT_OF(parts); i++) {
    for (const char *c = parts[i]; *c; c++) m->name[size++] = *c;
  }
  return (rr_text){m->name, size};
}

static rr_operand number_of(material *m, const char *name, float fallback) {
  rr_operand operand = rr_constant(fallback);
  if (name) rr_fbx_inputs(&m->scope, full_name(m, name, ""), fallback, 1, &operand);
  return operand;
}

static rr_operand op(const material *m, rr_op kind, rr_operand a, rr_operand b) {
  return rr_fbx_op(&m->scope, kind, a, b);
}
static rr_operand opposite(const material *m, rr_operand a) { return op(m, RR_OP_SUBTRACT, rr_constant(1), a); }

static rr_operand clamped(const material *m, rr_operand a) {
  return op(m, RR_OP_MIN, op(m, RR_OP_MAX, a, rr_constant(0)), rr_constant(1));
}

static rr_operand mean_of(material *m, const char *name, float fallback) {
  rr_operand color[3];
  rr_fbx_inputs(&m->scope, full_name(m, name, ""), fallback, 3, color);
  return op(m, RR_OP_DIVIDE, op(m, RR_OP_ADD, op(m, RR_OP_ADD, color[0], color[1]), color[2]), rr_constant(3));
}

// 0 for the property that a map prefers, more for the others that take it, and -1 for any other.
static int rank_of(material *m, rr_fbx_map map, rr_text property) {
  const char *const *names = m->shader->maps[map];
  for (int i = 0; i < (int)RR_COUNT_OF(m->shader->maps[map]) && names[i]; i++) {
    if (rr_text_equal(full_name(m, names[i], ""), property)) return i;
  }
  return -1;
}

static bool is_switched_off(material *m, rr_fbx_map map, int rank) {
  const rr_fbx_shader *shader = m->shader;
  if (!shader->map_switches[map] && !shader->map_switch_suffix) return false;
  rr_text name = shader->map_switch_suffix ? full_name(m, shader->maps[map][rank], shader->map_switch_suffix)
                                           : full_name(m, shader->map_switches[map], "");
  rr_fbx_property property = rr_fbx_property_of(&m->scope.reader->tree, m->scope.object, name);
  return property.exists && property.numbers[0] == 0;
}

// Gives `connection` to the map that its property stands for. False if there is none, or if that shows only part of it.
static bool take_map(material *m, const rr_fbx_connection *connection, const rr_fbx_object *image,
                     int ranks[RR_FBX_MAP_COUNT]) {
  for (rr_fbx_map map = 0; map < RR_FBX_MAP_COUNT; map++) {
    int rank = rank_of(m, map, connection->destination_property);
    if (rank < 0) continue;
    if (is_switched_off(m, map, rank) || m->maps[map] == image) return true;
    if ((map == RR_FBX_ROUGHNESS_MAP && m->is_glossiness) || (m->maps[map] && rank >= ranks[map])) return false;
    m->maps[map] = image;
    ranks[map] = rank;
    rr_fbx_bind(&m->scope, RR_MATERIAL_TEXTURE + (int)map, rr_constant(image->index));
    const rr_fbx_connection *layers =
        connection->source->kind == RR_FBX_LAYERED_TEXTURE ? connection->source->sources : NULL;
    return !layers || !layers->next_source;
  }
  return false;
}

static void read_maps(material *m, rr_fbx_name_list *unshown) {
  rr_fbx_object *object = m->scope.object;
  int ranks[RR_FBX_MAP_COUNT] = {0};
  for (const rr_fbx_connection *connection = object->property_sources; connection;
       connection = connection->next_source) {
    const rr_fbx_object *image = rr_fbx_image_behind(m->scope.reader, connection->source);
    if (!image || take_map(m, connection, image, ranks)) continue;
    // Maps are often connected twice: to a shader's own property, and to its Phong stand-in.
    rr_text property = connection->destination_property;
    if (m->is_phong ? rr_text_starts(property, "3dsMax|") : !memchr(property.data, '|', property.size)) continue;
    rr_fbx_list_name(unshown, object->name, connection->destination_property);
  }
}

// In the scene a map multiplies its colour. In most exporters it replaces it, and nobody means to blacken a map.
static void bind_color(material *m, int field, rr_fbx_map map, const char *name, float fallback, rr_operand factor) {
  rr_operand color[3];
  rr_fbx_inputs(&m->scope, full_name(m, name, ""), fallback, 3, color);
  bool is_black = color[0].rest == 0 && color[1].rest == 0 && color[2].rest == 0 && color[0].variable < 0;
  bool is_replaced = m->maps[map] && (is_black || !m->is_phong || m->scope.reader->maps_replace_colors);
  for (int i = 0; i < 3; i++) color[i] = is_replaced ? factor : op(m, RR_OP_MULTIPLY, color[i], factor);
  rr_fbx_bind_color(&m->scope, field, color);
}

static void read_colors(material *m) {
  const rr_fbx_shader *shader = m->shader;
  const char *color = shader->color, *emission = shader->emission;
  // Before 2.8 Blender wrote 0.8 here, a setting of a renderer that it has since dropped, and its importer ignores it.
  bool is_old_blender = m->scope.reader->is_blender && !m->scope.reader->is_blender_physical;
  rr_operand color_factor = number_of(m, is_old_blender ? NULL : shader->color_factor, 1);
  rr_operand emission_factor =
      op(m, RR_OP_MULTIPLY, number_of(m, shader->emission_factors[0], 1), number_of(m, shader->emission_factors[1], 1));
  if (m->is_phong) {
    // The short names are older copies.
    color = rr_fbx_present_name(&m->scope, color, "Diffuse");
    emission = rr_fbx_present_name(&m->scope, emission, "Emissive");
  }
  // 0.8 is the grey of Autodesk's templates.
  bind_color(m, RR_MATERIAL_RED, RR_FBX_COLOR_MAP, color, 0.8F, color_factor);
  bind_color(m, RR_MATERIAL_EMISSIVE_RED, RR_FBX_EMISSIVE_MAP, emission, 0, emission_factor);
}

static bool has_own(const material *m, rr_text name) {
  return rr_fbx_own_property(&m->scope.reader->tree, &m->scope.object->properties, name).exists;
}

static rr_operand phong_opacity(material *m) {
  rr_fbx_reader *reader = m->scope.reader;
  const rr_text color = RR_TEXT("TransparentColor");
  rr_operand transparency = number_of(m, "TransparencyFactor", reader->is_blender_binary ? 0 : 1);
  // Some exporters give the amount as a factor with no colour. Maya's factor of 1 with no colour is opaque.
  bool has_color = has_own(m, color) || rr_fbx_find_animated(reader, m->scope.object, color);
  bool is_factor_alone = reader->is_blender_binary || (!has_color && transparency.rest < 1);
  if (!is_factor_alone) transparency = op(m, RR_OP_MULTIPLY, transparency, mean_of(m, color.data, 0));
  // The exporter's own result is the surest, but it does not follow animated inputs.
  return has_own(m, RR_TEXT("Opacity")) && transparency.variable < 0 ? number_of(m, "Opacity", 1)
                                                                     : opposite(m, transparency);
}

static rr_operand opacity_of(material *m) {
  if (m->maps[RR_FBX_OPACITY_MAP]) return rr_constant(1);
  if (m->is_phong) return phong_opacity(m);
  return m->shader->opacity_color ? mean_of(m, m->shader->opacity_color, 1) : rr_constant(1);
}

static rr_operand roughness_of(material *m) {
  if (m->maps[RR_FBX_ROUGHNESS_MAP]) return rr_constant(1);
  if (!m->is_phong) {
    rr_operand number = number_of(m, m->shader->roughness, 0.5F);
    return m->is_glossiness ? opposite(m, number) : number;
  }
  rr_text model = rr_fbx_text(&m->scope.reader->tree, rr_fbx_child(m->scope.object->record, RR_FBX_SHADING_MODEL));
  if (rr_text_is_any_case(model, "lambert")) return rr_constant(1);
  // 20 is Autodesk's default exponent. The formula is the inverse of what Blender's exporter does to roughness.
  rr_operand exponent = number_of(m, rr_fbx_present_name(&m->scope, "ShininessExponent", "Shininess"), 20);
  return opposite(m, op(m, RR_OP_DIVIDE, op(m, RR_OP_SQRT, exponent, exponent), rr_constant(10)));
}

bool rr_fbx_read_materials(rr_fbx_reader *reader) {
  rr_fbx_name_list unshown = {0};
  RR_FBX_EACH_OBJECT(object, &reader->graph, RR_FBX_MATERIAL) {
    object->index = (int32_t)reader->builder->materials.count;
    rr_material *added = rr_builder_add_material(reader->builder);
    RR_TRY(added);
    added->name = object->name;
    material m = {.scope = {reader, object, {RR_TARGET_MATERIAL, object->index, -1}},
                  .shader = rr_fbx_shader_of(reader, object)};
    const rr_fbx_scope *s = &m.scope;
    m.is_phong = m.shader == &rr_fbx_phong_shader || m.shader == &rr_fbx_blender_shader;
    m.is_glossiness = number_of(&m, m.shader->glossiness_switch, 0).rest == 1;
    read_maps(&m, &unshown);
    read_colors(&m);
    rr_fbx_bind(s, RR_MATERIAL_OPACITY, clamped(&m, opacity_of(&m)));
    rr_fbx_bind(s, RR_MATERIAL_ROUGHNESS, clamped(&m, roughness_of(&m)));
    rr_operand metalness = m.maps[RR_FBX_METALNESS_MAP] ? rr_constant(1) : number_of(&m, m.shader->metalness, 0);
    rr_fbx_bind(s, RR_MATERIAL_METALNESS, clamped(&m, metalness));
    if (m.maps[RR_FBX_NORMAL_MAP])
      rr_fbx_bind(s, RR_MATERIAL_NORMAL_SCALE, number_of(&m, m.shader->normal_strength, 1));
    rr_fbx_place_maps(reader, object->index);
  }
  if (!reader->builder->options.motion_only) {
    rr_fbx_warn_of_names(reader->builder, &unshown, RR_WARNING_FBX_MAP_UNSUPPORTED,
                         "these maps are not applied, or only their first layer is");
  }
  return true;
}
