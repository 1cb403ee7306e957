// Animation in version 6100: takes, whose channels hold their keys as one flat list of numbers and letters.
#include "fbx/animation/animated.h"
#include "fbx/animation/curves.h"

// For a channel without KeyVer: the last that 6100 has.
enum { DEFAULT_KEY_VERSION = 4005 };

typedef struct {
  rr_fbx_cursor cursor;
  int64_t version;
  rr_fbx_value value;  // The latest one read.
} key_list;

RR_NODISCARD static bool advance(key_list *list) {
  return rr_fbx_next_number(&list->cursor, &list->value) ||
         rr_fbx_invalid(list->cursor.tree, list->cursor.record, "a Key list ends before its KeyCount is reached");
}

RR_NODISCARD static bool read_floats(key_list *list, int count, float *out) {
  for (int i = 0; i < count; i++) {
    RR_TRY(advance(list));
    out[i] = (float)list->value.number;
  }
  return true;
}

static bool unknown_letter(const key_list *list, const char *what) {
  int64_t code = list->value.integer;
  return rr_fbx_invalid(list->cursor.tree, list->cursor.record, "a Key list has the unknown %s '%c'", what,
                        code > ' ' && code <= '~' ? (char)code : '?');
}

RR_NODISCARD static bool read_weights(key_list *list, rr_fbx_key_attribute *attribute) {
  RR_TRY(advance(list));
  int64_t letter = list->value.integer;
  if (letter == 'n' || letter == 'c') return true;
  if (letter != 'a' && letter != 'r' && letter != 'l') return unknown_letter(list, "weight mode");
  RR_TRY(read_floats(list, letter != 'l', &attribute->out_weight) &&
         read_floats(list, letter != 'r', &attribute->next_in_weight));
  return (isfinite(attribute->out_weight) && isfinite(attribute->next_in_weight)) ||
         rr_fbx_invalid(list->cursor.tree, list->cursor.record, "a Key list has a weight that is not finite");
}

RR_NODISCARD static bool read_tangent(key_list *list, rr_fbx_key_attribute *attribute) {
  RR_TRY(advance(list));
  int number_count = 0, weight_groups = 0;
  float ignored[3], *numbers = ignored;
  attribute->flags = RR_FBX_KEY_CUBIC | RR_FBX_KEY_TIME_INDEPENDENT | RR_FBX_KEY_PROGRESSIVE;
  switch (list->value.integer) {
    case 's':
    case 'b':
      attribute->flags = RR_FBX_KEY_CUBIC | RR_FBX_KEY_USER;
      numbers = attribute->data;
      number_count = 2;
      weight_groups = list->version != 4003;
      break;
    case 'a': weight_groups = list->version > 4004; break;
    case 'p':
    case 'q':
      number_count = 2;
      weight_groups = list->version > 4004 ? 2 : 1;
      break;
    case 't': number_count = 3; break;
    case 'd': number_count = weight_groups = 1; break;
    default: return unknown_letter(list, "tangent mode");
  }
  RR_TRY(read_floats(list, number_count, numbers));
  for (int i = 0; i < weight_groups; i++) RR_TRY(read_weights(list, attribute));
  return true;
}

RR_NODISCARD static bool read_mode(key_list *list, rr_fbx_key_attribute *attribute) {
  *attribute = (rr_fbx_key_attribute){1, RR_FBX_KEY_LINEAR, {0}, RR_FBX_DEFAULT_WEIGHT, RR_FBX_DEFAULT_WEIGHT};
  RR_TRY(advance(list));
  if (list->value.integer == 'L') return true;
  if (list->value.integer == 'U') return read_tangent(list, attribute);
  if (list->value.integer != 'C') return unknown_letter(list, "interpolation");
  if (list->version >= 4004) RR_TRY(advance(list));
  attribute->flags = RR_FBX_KEY_CONSTANT | (list->value.integer == 'n' ? RR_FBX_KEY_HOLDS_NEXT : 0);
  return true;
}

RR_NODISCARD static bool share_times(rr_fbx_reader *reader, const int64_t *ticks, rr_text owner, rr_fbx_keys *keys) {
  rr_fbx_array array = {
      .count = keys->count, .type = 'l', .stored = {(const char *)ticks, keys->count * sizeof *ticks}};
  keys->times = rr_fbx_cache_get(&reader->times, &array);
  if (keys->times) return true;
  RR_TRY(keys->times = rr_fbx_seconds(reader, ticks, keys->count, owner));
  return rr_arena_copy_text(reader->arena, array.stored, &array.stored) &&
         rr_fbx_cache_put(reader->arena, &reader->times, &array, keys->times);
}

RR_NODISCARD static bool read_component(rr_fbx_reader *reader, const rr_fbx_record *channel, rr_text owner,
                                        rr_source *source) {
  rr_fbx_tree *tree = &reader->tree;
  *source = (rr_source){-1, (float)rr_fbx_number(tree, rr_fbx_child(channel, RR_FBX_DEFAULT), 0)};
  rr_fbx_repair_values(reader, &source->constant, 1, owner);
  const rr_fbx_record *record = rr_fbx_child(channel, RR_FBX_KEY);
  if (!record) return true;
  int64_t count = rr_fbx_integer(tree, rr_fbx_child(channel, RR_FBX_KEY_COUNT), 0);
  if (count < 0 || count > record->value_count / 3) {
    return rr_fbx_invalid(tree, record, "a Key list of %u values cannot hold its KeyCount", record->value_count);
  }
  RR_TRY(rr_limits_spend(tree->limits, RR_LIMIT_KEYS, (uint64_t)count));
  int64_t *ticks = RR_TAKE(&reader->scratch, int64_t, (uint64_t)count);
  rr_fbx_key_attribute *attributes = RR_TAKE(&reader->scratch, rr_fbx_key_attribute, (uint64_t)count);
  float *values = RR_TAKE(reader->arena, float, (uint64_t)count);
  RR_TRY(ticks && attributes && values);
  key_list list = {.cursor = rr_fbx_values(tree, record),
                   .version = rr_fbx_integer(tree, rr_fbx_child(channel, RR_FBX_KEY_VER), DEFAULT_KEY_VERSION)};
  for (int64_t i = 0; i < count; i++) {
    RR_TRY(advance(&list));
    ticks[i] = list.value.integer;
    RR_TRY(read_floats(&list, 1, &values[i]) && read_mode(&list, &attributes[i]));
  }
  if (list.cursor.left > 0) return rr_fbx_invalid(tree, record, "a Key list goes on after its KeyCount is reached");
  if (count == 0) return true;
  tree->work += record->value_bytes;
  rr_fbx_keys keys = {.count = (uint32_t)count, .values = values, .attributes = attributes};
  rr_fbx_repair_values(reader, values, keys.count, owner);
  return share_times(reader, ticks, owner, &keys) && rr_fbx_add_curve(reader, channel, &keys, &source->curve);
}

static bool has_value(const rr_fbx_record *channel) {
  return rr_fbx_child(channel, RR_FBX_KEY) || rr_fbx_child(channel, RR_FBX_DEFAULT);
}

RR_NODISCARD static bool read_channel(rr_fbx_reader *reader, const rr_fbx_record *channel, rr_fbx_object *target,
                                      rr_text name, const rr_fbx_animation_layer *layer) {
  rr_fbx_curve_node curve_node = {
      .layer = layer, .values = {{-1, 0}, {-1, 0}, {-1, 0}}, .is_scalar = has_value(channel)};
  int count = 0;
  if (curve_node.is_scalar) RR_TRY(read_component(reader, channel, target->name, &curve_node.values[count++]));
  RR_FBX_EACH_CHILD(part, channel) {
    if (curve_node.is_scalar || count == 3 || part->name != RR_FBX_CHANNEL || !has_value(part)) continue;
    // An exporter may leave out X and still write Y.
    rr_text letter = rr_fbx_text(&reader->tree, part);
    if (letter.size == 1 && letter.data[0] >= 'X' + count && letter.data[0] <= 'Z') count = letter.data[0] - 'X';
    RR_TRY(read_component(reader, part, target->name, &curve_node.values[count++]));
  }
  return count == 0 || rr_fbx_add_curve_node(reader, target, name, &curve_node);
}

static rr_text transform_property(rr_text channel) {
  if (rr_text_is(channel, "T")) return RR_TEXT("Lcl Translation");
  if (rr_text_is(channel, "R")) return RR_TEXT("Lcl Rotation");
  return rr_text_is(channel, "S") ? RR_TEXT("Lcl Scaling") : channel;
}

RR_NODISCARD static bool read_model(rr_fbx_reader *reader, const rr_fbx_record *model) {
  rr_fbx_tree *tree = &reader->tree;
  rr_fbx_cursor cursor = rr_fbx_values(tree, model);
  rr_fbx_object *target = rr_fbx_next_object(&reader->graph, &cursor);
  if (!target) return true;
  rr_fbx_animation_layer *layer = RR_TAKE(reader->arena, rr_fbx_animation_layer, 1);
  RR_TRY(layer);
  *layer = (rr_fbx_animation_layer){
      .clip = reader->builder->clips.count - 1, .mode = RR_LAYER_REPLACE, .weight_percent = {-1, 100}};
  RR_FBX_EACH_CHILD(channel, model) {
    rr_text name = rr_fbx_text(tree, channel);
    if (channel->name != RR_FBX_CHANNEL || !name.data) continue;
    if (!rr_text_is(name, "Transform")) {
      RR_TRY(read_channel(reader, channel, target, name, layer));
      continue;
    }
    RR_FBX_EACH_CHILD(part, channel) {
      name = transform_property(rr_fbx_text(tree, part));
      if (part->name == RR_FBX_CHANNEL && name.data) RR_TRY(read_channel(reader, part, target, name, layer));
    }
  }
  return true;
}

static bool read_pair(const rr_fbx_tree *tree, const rr_fbx_record *record, int64_t pair[2]) {
  rr_fbx_cursor cursor = rr_fbx_values(tree, record);
  rr_fbx_value value;
  for (int i = 0; i < 2; i++) {
    RR_TRY(rr_fbx_next_number(&cursor, &value));
    pair[i] = value.integer;
  }
  return true;
}

bool rr_fbx_take_time_range(const rr_fbx_tree *tree, const rr_fbx_record *take, int64_t start_and_stop[2]) {
  return read_pair(tree, rr_fbx_child(take, RR_FBX_LOCAL_TIME), start_and_stop) ||
         read_pair(tree, rr_fbx_child(take, RR_FBX_REFERENCE_TIME), start_and_stop);
}

// `reader->take` is the next take to begin, and `reader->take_model` the next record of the one in hand.
bool rr_fbx_read_takes(rr_fbx_reader *reader) {
  rr_fbx_tree *tree = &reader->tree;
  if (reader->position++ == 0) {
    const rr_fbx_record *takes = tree->version < 7000 ? rr_fbx_child(&tree->root, RR_FBX_TAKES) : NULL;
    reader->take = takes ? takes->child : NULL;
  }
  while ((reader->take_model || reader->take) && !rr_fbx_step_is_full(tree)) {
    const rr_fbx_record *model = reader->take_model, *take = reader->take;
    if (model) {
      reader->take_model = model->next;
      if (model->name == RR_FBX_MODEL) RR_TRY(read_model(reader, model));
      continue;
    }
    reader->take = take->next;
    if (take->name != RR_FBX_TAKE) continue;
    int64_t range[2];
    RR_TRY(
        rr_fbx_add_clip(reader, rr_fbx_text(tree, take), 0, rr_fbx_take_time_range(tree, take, range) ? range : NULL));
    reader->take_model = take->child;
  }
  reader->unfinished = reader->take_model || reader->take;
  return true;
}
