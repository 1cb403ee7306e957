// Clips. A track of several numbers a key becomes one curve for each, except that a rotation stays whole.
#include "description/reader.h"

typedef enum { STEP, LINEAR, CUBIC } interpolation;

// What a track drives: `width` numbers in a row, from `parameter` on.
typedef struct {
  rr_parameter parameter;
  uint32_t width;
  rr_target_kind kind;
  rr_value_kind value_kind;
  int64_t choices;  // The values are positions in a list this long, or -1 for plain numbers.
  bool must_step, needs_meshes;
} target;

typedef struct {
  uint32_t count;
  const double *times;
  const float *values;  // Key after key: `width` numbers, or for a cubic key its in-tangents, values and out-tangents.
  interpolation interpolation;
  int32_t channel;  // A string id.
} keys;

// A position in a list, which -1 is not.
static uint32_t read_position(rr_builder *builder, const rr_js_value *value, uint32_t bound) {
  int32_t index = rr_js_index(builder, value, bound);
  if (index < 0 && value->kind == RR_JS_NUMBER) rr_js_check_index(builder, value, -1, 0, bound);
  return (uint32_t)RR_MAX(index, 0);
}

static void read_node_target(rr_description *reader, const rr_js_value *property, target *to) {
  static const char *const names[] = {"translation", "rotation", "scale", "visible", "deleted", "parent", "mesh", NULL};
  static const uint8_t fields[] = {RR_NODE_TRANSLATION, RR_NODE_ROTATION, RR_NODE_SCALE, RR_NODE_VISIBLE,
                                   RR_NODE_DELETED,     RR_NODE_PARENT,   RR_NODE_MESH};
  uint8_t field = to->parameter.field = fields[rr_js_choice(reader->builder, property, names, 0)];
  to->must_step = field >= RR_NODE_TRANSFORM_COUNT;
  to->width = to->must_step ? 1 : 3;
  if (field == RR_NODE_ROTATION) {
    to->width = 4;
    to->value_kind = RR_VALUES_QUATERNION;
  } else if (field == RR_NODE_PARENT || field == RR_NODE_MESH) {
    to->needs_meshes = field == RR_NODE_MESH;
    to->value_kind = to->needs_meshes ? RR_VALUES_INTEGER : RR_VALUES_NODE;
    to->choices = reader->lists[to->needs_meshes ? RR_LIST_MESHES : RR_LIST_NODES].count;
  }
}

RR_NODISCARD static bool read_morph_target(rr_description *reader, rr_js_value *item, const rr_js_value *property,
                                           target *to) {
  rr_builder *builder = reader->builder;
  rr_js_choice(builder, property, (const char *const[]){"weights", NULL}, 0);
  uint32_t morph_count = reader->morph_counts.items[to->parameter.index];
  if (morph_count == 0) return rr_js_fail(builder, RR_ERROR_WRONG_VALUE, item, -1, "weighs a mesh that has no morphs");
  rr_js_value *morph = rr_js_get(builder, item, "morph");
  to->parameter.part = morph ? read_position(builder, morph, morph_count) : 0;
  to->width = morph ? 1 : morph_count;
  to->needs_meshes = true;
  return true;
}

RR_NODISCARD static bool read_row_target(rr_description *reader, const rr_js_value *property, const rr_row_layout *row,
                                         target *to) {
  rr_text name = rr_js_text(reader->builder, property);
  for (uint32_t field = 0; field < row->count; field++) {
    if (!row->names[field] || !rr_text_is(name, row->names[field])) continue;
    to->parameter.field = (uint8_t)field;
    to->width = rr_row_width(row, field);
    to->choices = rr_row_choices(reader, row, field);
    to->must_step = to->choices >= 0;
    return true;
  }
  return rr_js_fail(reader->builder, RR_ERROR_WRONG_VALUE, property, -1, "is not a field that a clip can change");
}

RR_NODISCARD static bool read_target(rr_description *reader, rr_js_value *item, const rr_js_value *property,
                                     target *to) {
  static const struct {
    const char *key;
    const rr_row_layout *row;
    uint8_t list, parameter_kind, target_kind;
  } kinds[] = {
      {"node", NULL, RR_LIST_NODES, RR_PARAMETER_NODE, RR_TARGET_NODE},
      {"mesh", NULL, RR_LIST_MESHES, RR_PARAMETER_MORPH, RR_TARGET_MESH},
      {"material", &rr_material_row, RR_LIST_MATERIALS, RR_PARAMETER_MATERIAL, RR_TARGET_MATERIAL},
      {"light", &rr_light_row, RR_LIST_LIGHTS, RR_PARAMETER_LIGHT, RR_TARGET_LIGHT},
      {"camera", &rr_camera_row, RR_LIST_CAMERAS, RR_PARAMETER_CAMERA, RR_TARGET_CAMERA},
  };
  rr_builder *builder = reader->builder;
  for (size_t i = 0; i < RR_COUNT_OF(kinds); i++) {
    rr_js_value *index = rr_js_get(builder, item, kinds[i].key);
    if (!index) continue;
    *to = (target){.parameter = {.kind = kinds[i].parameter_kind,
                                 .index = read_position(builder, index, reader->lists[kinds[i].list].count)},
                   .kind = kinds[i].target_kind,
                   .value_kind = RR_VALUES_FLOAT,
                   .choices = -1};
    RR_TRY(builder->error->code == RR_ERROR_NONE);
    if (kinds[i].row) return read_row_target(reader, property, kinds[i].row, to);
    if (to->kind == RR_TARGET_MESH) return read_morph_target(reader, item, property, to);
    read_node_target(reader, property, to);
    return true;
  }
  return rr_js_fail(builder, RR_ERROR_WRONG_TYPE, item, -1, "must have a node, mesh, material, light or camera");
}

RR_NODISCARD static bool read_times(rr_description *reader, const rr_js_value *value, keys *out) {
  rr_builder *builder = reader->builder;
  out->count = rr_js_length(builder, value, 1);
  if (out->count == 0) return rr_js_fail(builder, RR_ERROR_WRONG_VALUE, value, -1, "must hold at least one time");
  int32_t *known = rr_map_slot(&builder->arena, &reader->times_by_address, (uintptr_t)value->items);
  RR_TRY(known);
  if (*known < 0) {
    double *times = RR_TAKE(&builder->arena, double, out->count);
    const double **kept = RR_PUSH(&builder->arena, &reader->times);
    RR_TRY(times && kept);
    for (uint32_t i = 0; i < out->count; i++) {
      times[i] = rr_js_at(value, i);
      if (isfinite((float)times[i]) && (i == 0 || times[i] >= times[i - 1])) continue;
      return rr_js_fail(builder, RR_ERROR_WRONG_VALUE, value, i, "must be finite, and not less than the one before");
    }
    *kept = times;
    *known = (int32_t)reader->times.count - 1;
  }
  out->times = reader->times.items[*known];
  return true;
}

RR_NODISCARD static bool check_values(rr_builder *builder, const rr_js_value *value, const target *to,
                                      const keys *from) {
  for (uint32_t i = 0; to->choices >= 0 && i < from->count; i++) {
    RR_TRY(rr_js_check_index(builder, value, i, to->kind == RR_TARGET_LIGHT ? 0 : -1, (uint32_t)to->choices));
  }
  for (size_t i = 0; to->value_kind == RR_VALUES_QUATERNION && i < from->count; i++) {
    size_t at = from->interpolation == CUBIC ? i * 12 + 4 : i * 4;
    rr_quat rotation = rr_quat_load(from->values + at);
    if (rr_quat_dot(rotation, rotation) == 0)
      return rr_js_fail(builder, RR_ERROR_WRONG_VALUE, value, (int64_t)at, "must not begin a rotation of zero");
  }
  return true;
}

// Takes one of each key's `width` numbers.
RR_NODISCARD static bool pick_component(rr_arena *arena, const keys *from, size_t width, size_t component,
                                        rr_curve *curve) {
  bool is_cubic = from->interpolation == CUBIC, is_float = curve->value_kind == RR_VALUES_FLOAT;
  size_t stride = is_cubic ? width * 3 : width;
  const float *first = from->values + component + (is_cubic ? width : 0);
  void *values = RR_TAKE(arena, float, from->count);
  rr_span *spans = is_cubic ? RR_TAKE(arena, rr_span, from->count - 1) : NULL;
  RR_TRY(values && (spans || !is_cubic));
  for (size_t i = 0; i < from->count; i++) {
    const float *key = first + i * stride;
    if (is_float)
      ((float *)values)[i] = *key;
    else
      ((int32_t *)values)[i] = rr_truncate(*key);
    if (!is_cubic || i + 1 == from->count) continue;
    // A Hermite tangent over a third of the span is a Bezier control point's rise.
    double third = (from->times[i + 1] - from->times[i]) / 3;
    spans[i] =
        (rr_span){RR_SPAN_CUBIC, (float)(key[width] * third), (float)(key[stride - width] * third), 1 / 3.0F, 1 / 3.0F};
  }
  curve->values = values;
  curve->spans = spans;
  if (is_cubic) curve->span_kind = RR_SPAN_LINEAR;
  return true;
}

RR_NODISCARD static bool add_component(rr_builder *builder, const target *to, const keys *from, uint32_t component) {
  static const uint8_t span_kinds[] = {[STEP] = RR_SPAN_STEP, [LINEAR] = RR_SPAN_LINEAR, [CUBIC] = RR_SPAN_CUBIC};
  bool is_whole = to->value_kind == RR_VALUES_QUATERNION, is_morph = to->kind == RR_TARGET_MESH;
  rr_curve curve = {.key_count = from->count,
                    .times = from->times,
                    .values = from->values,
                    .span_kind = span_kinds[from->interpolation],
                    .value_kind = to->value_kind};
  if (!is_whole) RR_TRY(pick_component(&builder->arena, from, to->width, component, &curve));
  int32_t index = rr_builder_add_curve(builder, &curve), part = -1;
  rr_track *track = RR_PUSH(&builder->arena, &builder->tracks);
  rr_listing *listing = RR_PUSH(&builder->arena, &builder->listings);
  RR_TRY(index >= 0 && track && listing);
  if (to->width > 1 && !is_whole && !is_morph) RR_TRY(rr_builder_name(builder, (rr_text){&"XYZ"[component], 1}, &part));
  rr_parameter parameter = to->parameter;
  if (is_morph)
    parameter.part += component;
  else
    parameter.field += component;
  uint32_t clip = builder->clips.count - 1;
  *track = (rr_track){.clip = clip, .parameter = parameter, .source = {.curve = index}, .factor = 1};
  *listing = (rr_listing){.clip = clip,
                          .curve = (uint32_t)index,
                          .target_kind = to->kind,
                          .index = (int32_t)parameter.index,
                          .slot = is_morph ? (int32_t)parameter.part : -1,
                          .channel = from->channel,
                          .property = part,
                          .xml = -1};
  return true;
}

// `driven` holds the parameters of the clip's earlier tracks.
RR_NODISCARD static bool claim(rr_builder *builder, const rr_js_value *item, const target *to, rr_map *driven) {
  for (uint32_t k = 0; k < (to->kind == RR_TARGET_MESH ? to->width : 1); k++) {
    const uint64_t place = to->kind == RR_TARGET_MESH ? to->parameter.part + k : to->parameter.field;
    int32_t *slot =
        rr_map_slot(&builder->step, driven, (uint64_t)to->parameter.index << 32 | place << 4 | to->parameter.kind);
    RR_TRY(slot);
    if (*slot >= 0)
      return rr_js_fail(builder, RR_ERROR_WRONG_VALUE, item, -1, "drives what an earlier track of its clip does");
    *slot = 0;
  }
  return true;
}

RR_NODISCARD static bool read_track(rr_description *reader, rr_js_value *item, rr_map *driven, double *last_time) {
  static const char *const interpolations[] = {[STEP] = "step", [LINEAR] = "linear", [CUBIC] = "cubic", NULL};
  rr_builder *builder = reader->builder;
  rr_js_value *property = rr_js_require(builder, item, "property"), *times = rr_js_require(builder, item, "times");
  rr_js_value *values = rr_js_require(builder, item, "values");
  target to;
  keys from = {.interpolation =
                   rr_js_choice(builder, rr_js_get(builder, item, "interpolation"), interpolations, LINEAR)};
  RR_TRY(property && times && values && read_target(reader, item, property, &to) && rr_js_end(builder, item));
  if (to.must_step) from.interpolation = STEP;
  RR_TRY(read_times(reader, times, &from) && claim(builder, item, &to, driven));
  bool is_whole = to.value_kind == RR_VALUES_QUATERNION;
  uint64_t number_count = (uint64_t)from.count * to.width;
  RR_TRY(rr_limits_spend(&builder->limits, RR_LIMIT_KEYS, number_count));
  from.values = rr_js_floats(builder, is_whole ? &builder->arena : &builder->step, values,
                             number_count * (from.interpolation == CUBIC ? 3 : 1));
  RR_TRY(from.values && check_values(builder, values, &to, &from) &&
         rr_builder_name(builder, rr_js_text(builder, property), &from.channel));
  *last_time = RR_MAX(*last_time, from.times[from.count - 1]);
  if (to.needs_meshes && builder->options.motion_only) return true;
  for (uint32_t k = 0; k < (is_whole ? 1 : to.width); k++) RR_TRY(add_component(builder, &to, &from, k));
  return true;
}

bool rr_description_read_clip(rr_description *reader, rr_js_value *item) {
  rr_builder *builder = reader->builder;
  rr_clip *clip = RR_PUSH(&builder->arena, &builder->clips);
  RR_TRY(clip);
  clip->name = rr_js_text(builder, rr_js_get(builder, item, "name"));
  clip->start = rr_js_number(builder, rr_js_get(builder, item, "start"), 0);
  clip->declared = true;
  rr_js_items tracks = rr_js_items_of(builder, rr_js_require(builder, item, "tracks"), RR_JS_LIST);
  rr_map driven = {0};
  double last_time = clip->start;
  for (uint32_t i = 0; i < tracks.count; i++) RR_TRY(read_track(reader, &tracks.items[i], &driven, &last_time));
  rr_js_value *duration = rr_js_get(builder, item, "duration");
  clip->duration = rr_js_number(builder, duration, last_time - clip->start);
  return clip->duration >= 0 || rr_js_fail(builder, RR_ERROR_WRONG_VALUE, duration, -1, "must not be negative");
}
