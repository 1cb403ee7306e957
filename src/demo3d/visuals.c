// What each visual draws: by its type, and by its renderer aspects.
#include "demo3d/reader.h"

enum { VISUAL_SLICES = 32, RENDERABLE_SLICES = 16, DRAWS_NOTHING = INT32_MAX };
typedef enum { GROUP, SCENE, LIGHT, TEXT, IMPORTED_MESH } visual_kind;
#define VISUAL_TYPES "Visual SceneVisual LightVisual TextVisual ImportedMeshVisual"

// An item is a material, or holds one.
RR_NODISCARD static bool read_material_list(rr_demo3d *reader, const demo3d_element *first, rr_references *list) {
  *list = (rr_references){0};
  for (const demo3d_element *item = first; item; item = item->next) list->count++;
  int32_t *material = list->items = RR_TAKE(&reader->builder->arena, int32_t, list->count);
  RR_TRY(material);
  for (const demo3d_element *item = first; item; item = item->next) {
    const demo3d_element *held = demo3d_get(item, TAG_MeshMaterial);
    RR_TRY(demo3d_material(reader, held ? held : item, RR_SHADING_LIT, material++));
  }
  return true;
}

// With no element at all the list is empty, so that the layer's material applies.
RR_NODISCARD static bool read_slots(rr_demo3d *reader, const demo3d_element *const *elements, uint32_t count,
                                    rr_shading shading, rr_references *list) {
  *list = (rr_references){0, RR_TAKE(&reader->builder->arena, int32_t, count)};
  RR_TRY(list->items);
  for (uint32_t i = 0; i < count; i++) {
    RR_TRY(demo3d_material(reader, elements[i], shading, &list->items[i]));
    if (list->items[i] >= 0) list->count = count;
  }
  return true;
}

RR_NODISCARD static bool read_own_materials(rr_demo3d *reader, const demo3d_element *properties, rr_references *list) {
  const demo3d_element *items = demo3d_items(demo3d_get(properties, TAG_Materials), TAG_MeshMaterials);
  const demo3d_element *single = demo3d_get(demo3d_get(properties, TAG_Material), TAG_MeshMaterial);
  return items ? read_material_list(reader, items, list) : read_slots(reader, &single, 1, RR_SHADING_LIT, list);
}

RR_NODISCARD static bool read_shape(rr_demo3d *reader, demo3d_shape_kind kind, const demo3d_element *properties,
                                    uint32_t slices, demo3d_piece *piece) {
  demo3d_shape shape;
  const demo3d_element *materials[DEMO3D_MOST_SLOTS];
  uint32_t slot_count = demo3d_measure_shape(reader->builder, kind, properties, slices, &shape, materials);
  rr_shading shading = kind == DEMO3D_PICTURE ? RR_SHADING_UNLIT : RR_SHADING_LIT;
  return demo3d_mesh_of_shape(reader, &shape, &piece->mesh) &&
         (piece->materials.count > 0 || read_slots(reader, materials, slot_count, shading, &piece->materials));
}

static void warn_of_missing_mesh(rr_demo3d *reader, rr_text id, const rr_node *node) {
  if (reader->builder->options.motion_only || demo3d_is_no_id(id)) return;
  rr_warn(reader->builder, RR_WARNING_DEMO3D_RESOURCE_MISSING, "the mesh %.*s of \"%.*s\" is not in the project",
          RR_SHOW(id), RR_SHOW(node->name));
}

RR_NODISCARD static bool read_renderable(rr_demo3d *reader, const demo3d_element *aspect,
                                         const demo3d_element *renderable, const rr_node *node, demo3d_piece *piece) {
  static const uint8_t shapes[] = {DEMO3D_BOX, DEMO3D_CONTAINER, DEMO3D_CYLINDER};
  demo3d_read_placement(reader->builder, renderable, renderable, piece);
  rr_text id = demo3d_reference(renderable, TAG_MeshReference);
  RR_TRY(read_material_list(reader, demo3d_items(renderable, TAG_MaterialProperties), &piece->materials) &&
         demo3d_mesh_of_id(reader, id, &piece->mesh));
  if (piece->mesh >= 0) return true;
  int32_t shape = rr_find_name(aspect->type, "BoxRendererAspect ContainerRendererAspect CylinderRendererAspect");
  if (shape >= 0) return read_shape(reader, shapes[shape], renderable, RENDERABLE_SLICES, piece);
  warn_of_missing_mesh(reader, id, node);
  return true;
}

// Gives the first of the aspect's pieces, which are read once however many visuals name it.
RR_NODISCARD static bool read_aspect(rr_demo3d *reader, rr_text id, const rr_node *node, int32_t *first) {
  demo3d_entry *entry = demo3d_entry_for(reader, &reader->aspects, id);
  RR_TRY(entry);
  if (entry->made < 0) {
    uint32_t start = reader->pieces.count;
    const demo3d_element *aspect = entry->element, *renderable = demo3d_items(aspect, TAG_Renderables);
    if (renderable && !demo3d_switch(reader->builder, aspect, TAG_IsEnabled, true)) renderable = NULL;
    for (; renderable; renderable = renderable->next) {
      demo3d_piece *piece = RR_PUSH(&reader->builder->arena, &reader->pieces);
      RR_TRY(piece && read_renderable(reader, aspect, renderable, node, piece));
      piece->is_last = !renderable->next;
    }
    entry->made = reader->pieces.count > start ? (int32_t)start : DRAWS_NOTHING;
  }
  *first = entry->made;
  return true;
}

static void draw(rr_node *node, int32_t mesh, rr_references materials) {
  node->kind = RR_KIND_MESH;
  node->mesh = mesh;
  node->material_count = materials.count;
  node->materials = materials.items;
}

static bool is_in_place(const demo3d_piece *piece) {
  for (int i = 0; i < 6; i++) RR_TRY(piece->placement[i] == 0 && piece->scale[i % 3] == 1);
  return true;
}

// A piece goes on the visual's own node if it can, and else on a new child.
RR_NODISCARD static bool add_piece(rr_demo3d *reader, uint32_t position, const demo3d_piece *piece,
                                   rr_references own_materials) {
  rr_node *node = &reader->builder->nodes.items[position];
  if (node->kind != RR_KIND_EMPTY || !is_in_place(piece)) {
    RR_TRY(node = rr_package_add_node(reader->package));
    const rr_node *visual = &reader->builder->nodes.items[position];
    demo3d_place(node, piece);
    node->name = RR_TEXT("Renderable");
    node->parent = (int32_t)position;
    node->visible = visual->visible;
    node->casts_shadow = visual->casts_shadow;
    node->layer = visual->layer;
  }
  draw(node, piece->mesh, piece->materials.count > 0 ? piece->materials : own_materials);
  // Any number of nodes can share the list here, but in the scene each has a copy.
  return rr_limits_spend(&reader->builder->limits, RR_LIMIT_INFLATED_BYTES, node->material_count * sizeof(int32_t));
}

RR_NODISCARD static bool add_aspects(rr_demo3d *reader, uint32_t position, bool *has_pieces) {
  const demo3d_element *visual = reader->visuals.items[position];
  rr_references own_materials = {0};
  for (const demo3d_element *item = demo3d_items(visual, TAG_AS); item; item = item->next) {
    int32_t first = DRAWS_NOTHING;
    RR_TRY(read_aspect(reader, rr_trim(item->text), &reader->builder->nodes.items[position], &first));
    if (first == DRAWS_NOTHING) continue;
    *has_pieces = true;
    for (const demo3d_piece *piece = &reader->pieces.items[first];; piece++) {
      if (piece->materials.count == 0 && !own_materials.items) {
        RR_TRY(read_own_materials(reader, demo3d_get(visual, TAG_P), &own_materials));
      }
      RR_TRY(add_piece(reader, position, piece, own_materials));
      if (piece->is_last) break;
    }
  }
  return true;
}

RR_NODISCARD static bool add_light(rr_builder *builder, const demo3d_element *properties, uint32_t position) {
  rr_light *light = rr_builder_add_light(builder);
  RR_TRY(light);
  builder->nodes.items[position].kind = RR_KIND_LIGHT;
  light->node = (int32_t)position;
  float rgba[4];
  demo3d_color(builder, properties, TAG_Diffuse, rgba);
  memcpy(light->values + RR_LIGHT_RED, rgba, 3 * sizeof(float));
  if (rr_text_is_any_case(demo3d_word(properties, TAG_LightType), "Point"))
    light->values[RR_LIGHT_TYPE] = RR_LIGHT_POINT;
  light->values[RR_LIGHT_INTENSITY] = demo3d_number(builder, properties, TAG_Intensity, 1);
  light->values[RR_LIGHT_CASTS_SHADOWS] = demo3d_switch(builder, properties, TAG_CastsShadows, false);
  return true;
}

RR_NODISCARD static bool add_text(rr_demo3d *reader, const demo3d_element *properties, rr_node *node) {
  rr_builder *builder = reader->builder;
  rr_label *label = RR_PUSH(&builder->arena, &builder->labels);
  RR_TRY(label);
  node->text = (int32_t)builder->labels.count - 1;
  rr_text font = demo3d_word(properties, TAG_FontFamily);
  // Projects that leave it out centre a label by moving it down half a line, so the default is Bottom.
  int32_t alignment = rr_find_name(demo3d_word(properties, TAG_VerticalAlign), "Top Center Bottom");
  if (alignment < 0) alignment = 2;
  static const rr_anchor anchors[] = {RR_ANCHOR_TOP, RR_ANCHOR_MIDDLE, RR_ANCHOR_BOTTOM};
  *label = (rr_label){.value = demo3d_text(properties, TAG_Text),
                      .font_family = font.size > 0 ? font : RR_TEXT("Arial"),
                      .size = demo3d_number(builder, properties, TAG_LineHeight, 0.05F),
                      .vertical_align = alignment,
                      .anchor = anchors[alignment]};
  return demo3d_material(reader, demo3d_get(demo3d_get(properties, TAG_Material), TAG_MeshMaterial), RR_SHADING_LIT,
                         &label->material);
}

RR_NODISCARD static bool warn_of_type(rr_demo3d *reader, rr_text type, const rr_node *node) {
  int32_t *slot = rr_map_slot_text(&reader->builder->arena, &reader->undrawn_types, type);
  RR_TRY(slot);
  if (*slot >= 0) return true;
  *slot = 0;
  rr_warn(reader->builder, RR_WARNING_DEMO3D_VISUAL_UNSUPPORTED,
          "visuals of the type %.*s, such as \"%.*s\", are not drawn, because only Emulate3D can make their shape; a "
          "RAW3D export will show them",
          RR_SHOW(type), RR_SHOW(node->name));
  return true;
}

bool demo3d_dress_visual(void *context, uint32_t position) {
  rr_demo3d *reader = context;
  const demo3d_element *visual = reader->visuals.items[position], *properties = demo3d_get(visual, TAG_P);
  rr_node *node = &reader->builder->nodes.items[position];
  int32_t kind = visual->type.size > 0 ? rr_find_name(visual->type, VISUAL_TYPES) : GROUP;
  int32_t shape = rr_find_name(visual->type, DEMO3D_SHAPE_TYPES);
  demo3d_piece piece = {.mesh = -1};
  if (kind == LIGHT) RR_TRY(add_light(reader->builder, properties, position));
  if (kind == TEXT) RR_TRY(add_text(reader, properties, node));
  if (kind == IMPORTED_MESH) {
    rr_text id = demo3d_reference(properties, TAG_Mesh);
    RR_TRY(demo3d_mesh_of_id(reader, id, &piece.mesh) && read_own_materials(reader, properties, &piece.materials));
    if (piece.mesh < 0) warn_of_missing_mesh(reader, id, node);
  }
  if (shape >= 0) RR_TRY(read_shape(reader, (demo3d_shape_kind)shape, properties, VISUAL_SLICES, &piece));
  if (shape >= 0 || kind == IMPORTED_MESH) draw(node, piece.mesh, piece.materials);

  bool is_drawn = kind >= 0 || shape >= 0;
  RR_TRY(add_aspects(reader, position, &is_drawn));
  return is_drawn || warn_of_type(reader, visual->type, &reader->builder->nodes.items[position]);
}
