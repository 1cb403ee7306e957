#include "fbx/objects/objects.h"

rr_fbx_properties rr_fbx_properties_of(const rr_fbx_record *record) {
  RR_FBX_EACH_CHILD(child, record) {
    if (child->name == RR_FBX_PROPERTIES_70 || child->name == RR_FBX_PROPERTIES_60) {
      return (rr_fbx_properties){.block = child};
    }
  }
  return (rr_fbx_properties){0};
}

static uint32_t hash_of(rr_text name) { return (uint32_t)rr_hash(name.data, name.size); }

RR_INLINE uint32_t *find_slot(const rr_fbx_properties *properties, rr_text name, uint32_t hash) {
  for (uint32_t i = hash;; i++) {
    uint32_t *slot = &properties->slots[i & properties->slot_mask];
    if (*slot == 0 || rr_text_equal(properties->entries[*slot - 1].name, name)) return slot;
  }
}

void rr_fbx_index_properties(rr_fbx_tree *tree, rr_fbx_properties *properties) {
  if (!properties->block) return;
  const rr_fbx_record *block = properties->block;
  properties->block = NULL;
  uint32_t most = 0, slot_count = 4;
  RR_FBX_EACH_CHILD(record, block) most++;
  while (slot_count / 2 < most) slot_count *= 2;
  properties->entries = RR_TAKE(tree->arena, rr_fbx_named_record, most);
  properties->slots = RR_NEW(tree->arena, uint32_t, slot_count);
  properties->slot_mask = slot_count - 1;
  if (!properties->entries || !properties->slots) return;
  RR_FBX_EACH_CHILD(record, block) {
    rr_text name = rr_fbx_text(tree, record);
    if (!name.data || (record->name != RR_FBX_P && record->name != RR_FBX_PROPERTY)) continue;
    uint32_t *slot = find_slot(properties, name, hash_of(name));
    if (*slot == 0) *slot = ++properties->count;
    properties->entries[*slot - 1] = (rr_fbx_named_record){name, record};
  }
}

rr_fbx_property rr_fbx_read_property(const rr_fbx_tree *tree, const rr_fbx_record *record) {
  rr_fbx_property property = {.exists = record != NULL};
  if (!record) return property;
  rr_fbx_cursor cursor = rr_fbx_values(tree, record);
  rr_fbx_next_text(&cursor);
  property.type = rr_fbx_next_text(&cursor);
  if (record->name == RR_FBX_P) rr_fbx_next_text(&cursor);
  property.flags = rr_fbx_next_text(&cursor);
  rr_fbx_value value;
  while (property.number_count < RR_COUNT_OF(property.numbers) && rr_fbx_next(&cursor, &value)) {
    if (value.kind != RR_FBX_IS_NUMBER) {
      if (value.kind == RR_FBX_IS_TEXT) property.text = value.text;
      break;
    }
    if (property.number_count == 0) property.integer = value.integer;
    property.numbers[property.number_count++] = value.number;
  }
  return property;
}

static const rr_fbx_record *find_record(rr_fbx_tree *tree, rr_fbx_properties *properties, rr_text name, uint32_t hash) {
  rr_fbx_index_properties(tree, properties);
  uint32_t position = properties->count > 0 ? *find_slot(properties, name, hash) : 0;
  return position > 0 ? properties->entries[position - 1].record : NULL;
}

rr_fbx_property rr_fbx_own_property(rr_fbx_tree *tree, rr_fbx_properties *properties, rr_text name) {
  return rr_fbx_read_property(tree, find_record(tree, properties, name, hash_of(name)));
}

rr_fbx_property rr_fbx_property_of(rr_fbx_tree *tree, rr_fbx_object *object, rr_text name) {
  uint32_t hash = hash_of(name);
  const rr_fbx_record *record = find_record(tree, &object->properties, name, hash);
  if (!record && object->defaults) record = find_record(tree, object->defaults, name, hash);
  return rr_fbx_read_property(tree, record);
}

double rr_fbx_get_number(rr_fbx_tree *tree, rr_fbx_object *object, const char *name, double fallback) {
  rr_fbx_property property = rr_fbx_property_of(tree, object, rr_text_of(name));
  return property.exists ? property.numbers[0] : fallback;
}

int32_t rr_fbx_get_integer(rr_fbx_tree *tree, rr_fbx_object *object, const char *name, int32_t fallback) {
  return rr_truncate(rr_fbx_get_number(tree, object, name, fallback));
}
