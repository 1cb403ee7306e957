#include "demo3d/document.h"

#include "e3d/values.h"

#define TAG_NAME(name) #name " "
static const char tag_names[] = DEMO3D_TAGS(TAG_NAME);

static bool is_item(demo3d_tag parent, demo3d_tag tag) {
  return tag == TAG_e || tag == TAG_E || (parent == TAG_Visuals && tag == TAG_V) ||
         (parent == TAG_MeshLibrary && tag == TAG_Mesh) || (parent == TAG_TextureLibrary && tag == TAG_Texture);
}

RR_NODISCARD static bool read_attributes(rr_arena *arena, demo3d_element *item, rr_xml_attributes attributes) {
  for (; attributes->name; attributes++) {
    const char *name = rr_xml_local_name(attributes->name);
    rr_text value = attributes->value, unprefixed = value;
    rr_text *text = NULL;
    if (strcmp(name, "Name") == 0) text = &item->name;
    if (strcmp(name, "Key") == 0 || strcmp(name, "Parent") == 0) text = &item->key;
    if (strcmp(name, "type") == 0) {
      text = &item->type;
      rr_next_field(&unprefixed, ':');
      if (unprefixed.data) value = unprefixed;
    }
    if (text) RR_TRY(rr_arena_copy_text(arena, value, text));
  }
  return true;
}

static bool on_open(void *context, const char *name, rr_xml_attributes attributes) {
  demo3d_document *document = context;
  if (document->xml.open_tags.count != document->open_depth + 1) return true;
  demo3d_element *parent = document->open;
  int32_t tag = parent ? rr_map_get_text(&document->tag_by_name, rr_text_of(name)) : TAG_COUNT;
  if (tag < 0) return true;
  bool is_listed = parent && is_item(parent->tag, tag);
  if (!is_listed && demo3d_get(parent, tag)) return true;
  if (is_listed && (parent->tag == TAG_Visuals || parent->tag == TAG_C)) {
    RR_TRY(rr_limits_check(&document->builder->limits, RR_LIMIT_NODES, ++document->visual_count));
  }

  demo3d_element *element = RR_NEW(&document->builder->arena, demo3d_element, 1);
  RR_TRY(element);
  element->tag = (uint8_t)tag;
  element->parent = parent;
  if (is_listed) {
    *(parent->last_item ? &parent->last_item->next : &parent->items) = element;
    parent->last_item = element;
  } else if (parent) {
    element->next = parent->properties;
    parent->properties = element;
  } else {
    document->root = element;
  }
  document->open = element;
  document->open_depth++;
  rr_xml_keep_text(&document->xml);
  return !is_listed || read_attributes(&document->builder->arena, element, attributes);
}

static bool on_close(void *context) {
  demo3d_document *document = context;
  if (document->xml.open_tags.count != document->open_depth) return true;
  demo3d_element *element = document->open;
  document->open = element->parent;
  document->open_depth--;
  rr_text text = rr_xml_text(&document->xml);
  return !text.data || rr_arena_copy_text(&document->builder->arena, text, &element->text);
}

bool demo3d_document_open(demo3d_document *document, rr_builder *builder, rr_text name, rr_bytes bytes) {
  *document = (demo3d_document){.builder = builder};
  rr_text names = RR_TEXT(tag_names);
  for (int32_t tag = 0; tag < TAG_COUNT; tag++) {
    int32_t *slot = rr_map_slot_text(&builder->arena, &document->tag_by_name, rr_next_word(&names));
    RR_TRY(slot);
    *slot = tag;
  }
  return rr_xml_open(&document->xml, &builder->limits, name, bytes, (rr_xml_handlers){document, on_open, on_close});
}

const demo3d_element *demo3d_get(const demo3d_element *element, demo3d_tag tag) {
  const demo3d_element *property = element ? element->properties : NULL;
  while (property && property->tag != tag) property = property->next;
  return property;
}

const demo3d_element *demo3d_either(const demo3d_element *element, demo3d_tag tag, demo3d_tag otherwise) {
  const demo3d_element *property = demo3d_get(element, tag);
  return property ? property : demo3d_get(element, otherwise);
}

const demo3d_element *demo3d_items(const demo3d_element *element, demo3d_tag tag) {
  const demo3d_element *list = demo3d_get(element, tag);
  return list ? list->items : NULL;
}

rr_text demo3d_text(const demo3d_element *element, demo3d_tag tag) {
  const demo3d_element *property = demo3d_get(element, tag);
  if (!property) return (rr_text){0};
  // A value may be wrapped as an expression. It is never run, but it is often a plain number.
  return property->items ? property->items->text : property->text;
}

rr_text demo3d_word(const demo3d_element *element, demo3d_tag tag) { return rr_trim(demo3d_text(element, tag)); }

rr_text demo3d_reference(const demo3d_element *element, demo3d_tag tag) {
  return demo3d_word(demo3d_get(element, tag), TAG_Id);
}

static void warn_invalid(rr_builder *builder, const demo3d_element *element, demo3d_tag tag) {
  rr_text names = RR_TEXT(tag_names), name = {0}, value = demo3d_word(element, tag), owner = {0};
  for (demo3d_tag i = 0; i <= tag; i++) name = rr_next_word(&names);
  for (int level = 0; element && level < 8 && !owner.data; level++, element = element->parent) {
    owner = element->name.data ? element->name : demo3d_text(element, TAG_N);
  }
  rr_warn(builder, RR_WARNING_DEMO3D_PROPERTY_INVALID,
          owner.data ? "the %.*s \"%.*s\" of \"%.*s\" is invalid" : "the %.*s \"%.*s\" is invalid%.*s", RR_SHOW(name),
          RR_SHOW(value), RR_SHOW(owner));
}

void demo3d_numbers(rr_builder *builder, const demo3d_element *element, demo3d_tag tag, float *values, size_t count) {
  rr_text rest = demo3d_word(element, tag);
  bool is_valid = true;
  for (size_t i = 0; i < count; i++) {
    rr_text field = rr_trim(rr_next_field(&rest, '|'));
    if (field.size > 0 && !rr_read_float(field, &values[i])) is_valid = false;
  }
  if (!is_valid) warn_invalid(builder, element, tag);
}

float demo3d_number(rr_builder *builder, const demo3d_element *element, demo3d_tag tag, float otherwise) {
  demo3d_numbers(builder, element, tag, &otherwise, 1);
  return otherwise;
}

bool demo3d_switch(rr_builder *builder, const demo3d_element *element, demo3d_tag tag, bool otherwise) {
  rr_text text = demo3d_word(element, tag);
  if (text.size > 0 && !rr_read_bool(text, &otherwise)) warn_invalid(builder, element, tag);
  return otherwise;
}

void demo3d_color(rr_builder *builder, const demo3d_element *element, demo3d_tag tag, float rgba[4]) {
  rr_text text = demo3d_word(element, tag);
  double argb = -1;
  if (text.size > 0 && (!rr_read_double(text, &argb) || argb < INT32_MIN || argb > UINT32_MAX)) {
    warn_invalid(builder, element, tag);
    argb = -1;
  }
  rr_unpack_argb((uint32_t)(int64_t)argb, rgba);
}
