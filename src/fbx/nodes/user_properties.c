// The properties that people add to nodes, which become the nodes' attributes.
#include "fbx/animation/formulas.h"

static void animate(rr_fbx_reader *reader, rr_fbx_object *node, rr_text name, rr_attribute *attribute) {
  rr_operand operands[3];
  uint32_t count = RR_MIN(attribute->number_count, RR_COUNT_OF(operands));
  if (count == 0 || !rr_fbx_find_animated(reader, node, name)) return;
  rr_fbx_scope scope = {reader, node, {RR_TARGET_UNKNOWN, -1, -1}};
  rr_fbx_inputs(&scope, name, 0, count, operands);
  for (uint32_t i = 0; i < count; i++) attribute->variables[i] = operands[i].variable;
}

// Between keys, a whole number is truncated towards zero.
static bool is_whole(rr_text type) {
  return rr_text_is_any_case(type, "int") || rr_text_is_any_case(type, "integer") ||
         rr_text_is_any_case(type, "enum") || rr_text_is_any_case(type, "short");
}

bool rr_fbx_read_user_properties(rr_fbx_reader *reader, rr_fbx_object *node) {
  rr_builder *builder = reader->builder;
  rr_fbx_index_properties(&reader->tree, &node->properties);
  for (uint32_t i = 0; i < node->properties.count; i++) {
    const rr_fbx_named_record *entry = &node->properties.entries[i];
    rr_fbx_property property = rr_fbx_read_property(&reader->tree, entry->record);
    if (property.flags.size == 0 || !memchr(property.flags.data, 'U', property.flags.size)) continue;
    if (property.number_count == 0 && !property.text.data) continue;

    rr_attribute *attribute = RR_PUSH(reader->arena, &builder->attributes);
    RR_TRY(attribute);
    *attribute = (rr_attribute){.node = (uint32_t)node->index,
                                .string = -1,
                                .kind = RR_ATTRIBUTE_NUMBER,
                                .number_count = (uint8_t)property.number_count,
                                .variables = {-1, -1, -1, -1}};
    memcpy(attribute->numbers, property.numbers, sizeof attribute->numbers);
    RR_TRY(rr_builder_name(builder, rr_fbx_to_utf8(&reader->tree, entry->name), &attribute->name));
    if (property.number_count == 0) {
      attribute->kind = RR_ATTRIBUTE_STRING;
      RR_TRY(rr_builder_string(builder, rr_fbx_to_utf8(&reader->tree, property.text), &attribute->string));
    } else if (property.number_count == 1 && rr_text_is_any_case(property.type, "bool")) {
      attribute->kind = RR_ATTRIBUTE_BOOLEAN;
    }
    animate(reader, node, entry->name, attribute);
    if (attribute->variables[0] < 0 || (attribute->kind != RR_ATTRIBUTE_BOOLEAN && !is_whole(property.type))) continue;
    rr_operand operand = {attribute->variables[0], (float)property.numbers[0]};
    rr_op op = attribute->kind == RR_ATTRIBUTE_BOOLEAN ? RR_OP_FLAG : RR_OP_TRUNCATE;
    attribute->variables[0] = rr_builder_op(builder, op, operand, operand).variable;
  }
  return true;
}
