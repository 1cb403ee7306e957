// Makes a node of each visual, with its parent, its place and its layer.
#include "demo3d/reader.h"

enum { LAYER_INHERITED = -2 };

void demo3d_read_placement(rr_builder *builder, const demo3d_element *placed, const demo3d_element *scaled,
                           demo3d_piece *piece) {
  *piece = (demo3d_piece){.mesh = -1, .scale = {1, 1, 1}};
  demo3d_numbers(builder, placed, TAG_LR, piece->placement, 6);
  demo3d_numbers(builder, scaled, TAG_Scale, piece->scale, 3);
}

void demo3d_place(rr_node *node, const demo3d_piece *piece) {
  memcpy(node->translation, piece->placement, sizeof node->translation);
  memcpy(node->rotation, piece->placement + 3, sizeof node->rotation);
  memcpy(node->scale, piece->scale, sizeof node->scale);
}

RR_NODISCARD static bool add_visual(rr_demo3d *reader, const demo3d_element *visual, int32_t parent) {
  rr_builder *builder = reader->builder;
  rr_node *node = rr_package_add_node(reader->package);
  const demo3d_element **kept = node ? RR_PUSH(&builder->arena, &reader->visuals) : NULL;
  RR_TRY(kept);
  *kept = visual;
  const demo3d_element *properties = demo3d_get(visual, TAG_P);
  demo3d_piece placement;
  demo3d_read_placement(builder, visual, properties, &placement);
  demo3d_place(node, &placement);
  node->name = visual->name.data ? visual->name : demo3d_text(visual, TAG_N);
  node->parent = parent;
  node->visible = demo3d_switch(builder, properties, TAG_Visible, true);
  node->casts_shadow = demo3d_switch(builder, properties, TAG_CastsShadow, true);
  node->layer = LAYER_INHERITED;
  rr_text layer = demo3d_word(properties, TAG_Layer);
  return layer.size == 0 || demo3d_layer_named(reader, layer, &node->layer);
}

RR_NODISCARD static bool read_nested(rr_demo3d *reader, const demo3d_element *visual) {
  int32_t parent = -1;
  while (visual) {
    RR_TRY(add_visual(reader, visual, parent));
    const demo3d_element *next = demo3d_items(visual, TAG_C);
    if (next) parent = (int32_t)reader->visuals.count - 1;
    if (!next) next = visual->next;
    for (; !next && parent >= 0; parent = reader->builder->nodes.items[parent].parent) {
      next = reader->visuals.items[parent]->next;
    }
    visual = next;
  }
  return true;
}

RR_NODISCARD static bool read_flat(rr_demo3d *reader, const demo3d_element *visual) {
  rr_builder *builder = reader->builder;
  rr_map node_by_id = {0};
  for (; visual; visual = visual->next) {
    int32_t *slot = rr_map_slot_text(&builder->step, &node_by_id, demo3d_word(visual, TAG_Id));
    RR_TRY(slot && add_visual(reader, visual, -1));
    if (*slot < 0) *slot = (int32_t)reader->visuals.count - 1;
  }
  for (uint32_t i = 0; i < reader->visuals.count; i++) {
    rr_node *node = &builder->nodes.items[i];
    rr_text parent = rr_trim(reader->visuals.items[i]->key);
    if (parent.size == 0 || (node->parent = rr_map_get_text(&node_by_id, parent)) >= 0) continue;
    rr_warn(builder, RR_WARNING_DEMO3D_PROPERTY_INVALID, "the Parent \"%.*s\" of \"%.*s\" does not exist",
            RR_SHOW(parent), RR_SHOW(node->name));
  }
  int32_t member = -1;
  RR_TRY(rr_builder_find_cycle(builder, &member));
  return member < 0 || rr_fail(builder->error, RR_ERROR_DEMO3D_INVALID, "the visual \"%.*s\" is its own ancestor",
                               RR_SHOW(builder->nodes.items[member].name));
}

// Parents may come in any order, so each walk settles all the nodes that it passes.
static void inherit_layers(rr_builder *builder) {
  rr_node *nodes = builder->nodes.items;
  for (int32_t i = 0; i < (int32_t)builder->nodes.count; i++) {
    int32_t giver = i;
    while (giver >= 0 && nodes[giver].layer == LAYER_INHERITED) giver = nodes[giver].parent;
    int32_t layer = giver < 0 ? -1 : nodes[giver].layer;
    for (int32_t heir = i; heir != giver; heir = nodes[heir].parent) nodes[heir].layer = layer;
    if (layer >= 0 && builder->layers.items[layer].hidden && !builder->options.include_hidden_layers) {
      nodes[i].visible = false;
    }
  }
}

bool demo3d_read_hierarchy(rr_demo3d *reader) {
  const demo3d_element *flat = demo3d_items(reader->document.root, TAG_Visuals);
  const demo3d_element *nested = demo3d_section(reader, TAG_C);
  RR_TRY(flat ? read_flat(reader, flat) : read_nested(reader, nested ? nested->items : NULL));
  inherit_layers(reader->builder);
  return true;
}
