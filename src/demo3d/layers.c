// The list of layers, which is in the document or in a CSV file. A spreadsheet may have saved that file, so its
// separator, its encoding and the order of its columns are found, not assumed.
#include "archive/encoding.h"
#include "demo3d/reader.h"

enum { NAME, VISIBLE, COLOR, COLUMN_COUNT };

typedef struct {
  rr_text rest;
  char separator;
  size_t columns[COLUMN_COUNT];  // SIZE_MAX for one that is absent.
} table;

bool demo3d_layer_named(rr_demo3d *reader, rr_text name, int32_t *layer) {
  rr_builder *builder = reader->builder;
  int32_t *slot = rr_map_slot_text(&builder->arena, &reader->layer_by_name, name);
  RR_TRY(slot);
  if (*slot < 0) {
    rr_layer *added = RR_PUSH(&builder->arena, &builder->layers);
    RR_TRY(added);
    *added = (rr_layer){.name = name, .material = -1};
    *slot = (int32_t)builder->layers.count - 1;
  }
  *layer = *slot;
  return true;
}

// Its colour, if it has one, is that of visuals with no material.
RR_NODISCARD static bool list_layer(rr_demo3d *reader, rr_text name, bool is_visible, const float *rgba) {
  int32_t position = -1;
  RR_TRY(demo3d_layer_named(reader, name, &position));
  rr_layer *layer = &reader->builder->layers.items[position];
  layer->hidden = !is_visible;
  return !rgba || demo3d_plain_material(reader, rgba, &layer->material);
}

// Takes a cell with its quotes still on, and tells whether its row goes on.
static bool next_cell(table *csv, rr_text *cell) {
  const char *start = csv->rest.data, *at = start, *end = at + csv->rest.size;
  while (at < end && *at == ' ') at++;
  // A doubled quote closes the text and opens it again.
  while (at < end && *at == '"') {
    const char *closing = memchr(at + 1, '"', (size_t)(end - at - 1));
    at = closing ? closing + 1 : at + 1;
  }
  while (at < end && *at != csv->separator && *at != '\n' && *at != '\r') at++;
  *cell = rr_trim((rr_text){start, (size_t)(at - start)});
  bool goes_on = at < end && *at == csv->separator;
  at += at < end;
  csv->rest = (rr_text){at, (size_t)(end - at)};
  return goes_on;
}

static rr_text unquoted(rr_text cell) {
  bool is_quoted = cell.size >= 2 && cell.data[0] == '"' && cell.data[cell.size - 1] == '"';
  return is_quoted ? rr_trim((rr_text){cell.data + 1, cell.size - 2}) : cell;
}

static bool find_header(table *csv) {
  while (csv->rest.size > 0) {
    for (int i = 0; i < COLUMN_COUNT; i++) csv->columns[i] = SIZE_MAX;
    bool goes_on = true;
    for (size_t column = 0; goes_on; column++) {
      rr_text cell = {0};
      goes_on = next_cell(csv, &cell);
      int32_t meaning = rr_find_name(unquoted(cell), "Name Visible Color");
      if (meaning >= 0 && csv->columns[meaning] == SIZE_MAX) csv->columns[meaning] = column;
    }
    if (csv->columns[NAME] != SIZE_MAX && csv->columns[VISIBLE] != SIZE_MAX) return true;
  }
  return false;
}

RR_NODISCARD static bool copy_name(rr_arena *arena, rr_text cell, rr_text *name) {
  rr_text inner = unquoted(cell);
  char *copy = RR_TAKE(arena, char, inner.size);
  RR_TRY(copy);
  *name = (rr_text){copy, 0};
  for (size_t i = 0; i < inner.size; i++) {
    copy[name->size++] = inner.data[i];
    i += inner.data[i] == '"' && inner.size < cell.size;
  }
  return true;
}

RR_NODISCARD static bool read_row(rr_demo3d *reader, table *csv) {
  rr_text cells[COLUMN_COUNT] = {0}, name = {0};
  bool goes_on = true, is_visible = true;
  for (size_t column = 0; goes_on; column++) {
    rr_text cell = {0};
    goes_on = next_cell(csv, &cell);
    for (int i = 0; i < COLUMN_COUNT; i++) {
      if (csv->columns[i] == column) cells[i] = i == NAME ? cell : unquoted(cell);
    }
  }
  // A row without both is empty, or a note.
  if (unquoted(cells[NAME]).size == 0 || cells[VISIBLE].size == 0) return true;
  RR_TRY(copy_name(&reader->builder->arena, cells[NAME], &name));
  if (!rr_read_bool(cells[VISIBLE], &is_visible)) {
    rr_warn(reader->builder, RR_WARNING_DEMO3D_PROPERTY_INVALID,
            "the layer \"%.*s\" is shown, because its Visible \"%.*s\" is neither True nor False", RR_SHOW(name),
            RR_SHOW(cells[VISIBLE]));
  }
  uint32_t rgb = 0;
  float rgba[4];
  rr_text color = cells[COLOR];
  bool has_color = rr_text_starts(color, "#") && rr_read_hex((rr_text){color.data + 1, color.size - 1}, &rgb);
  rr_unpack_argb(rgb | 0xff000000, rgba);
  return list_layer(reader, name, is_visible, has_color ? rgba : NULL);
}

RR_NODISCARD static bool read_file(rr_demo3d *reader) {
  rr_builder *builder = reader->builder;
  rr_text path = reader->layer_file.path, text = {0};
  rr_bytes bytes = {0};
  RR_TRY(rr_package_read(reader->package, &reader->layer_file, &bytes));
  if (!bytes.data) {
    rr_warn(builder, RR_WARNING_DEMO3D_RESOURCE_MISSING, "the layer list \"%.*s\" is missing, so every layer is shown",
            RR_SHOW(path));
    return true;
  }
  RR_TRY(rr_decode_text(&builder->step, bytes, &text));
  if (!rr_looks_like_utf8(text)) RR_TRY(rr_decode_windows_1252(&builder->step, text, &text));
  for (const char *separator = ",;\t|"; *separator; separator++) {
    table csv = {.rest = text, .separator = *separator};
    if (!find_header(&csv)) continue;
    while (csv.rest.size > 0) RR_TRY(read_row(reader, &csv));
    return true;
  }
  rr_warn(builder, RR_WARNING_DEMO3D_PROPERTY_INVALID,
          "the layer list \"%.*s\" lacks the columns Name and Visible, so every layer is shown", RR_SHOW(path));
  return true;
}

bool demo3d_read_layers(rr_demo3d *reader) {
  const demo3d_element *item = demo3d_items(demo3d_section(reader, TAG_LayerLibrary), TAG_Layers);
  for (; item; item = item->next) {
    const demo3d_element *layer = demo3d_get(item, TAG_val);
    rr_text name = demo3d_word(item, TAG_key);
    float rgba[4];
    demo3d_color(reader->builder, layer, TAG_Color, rgba);
    RR_TRY(list_layer(reader, name.size > 0 ? name : demo3d_word(layer, TAG_Name),
                      demo3d_switch(reader->builder, layer, TAG_Visible, true),
                      demo3d_get(layer, TAG_Color) ? rgba : NULL));
  }
  return reader->layer_file.path.size == 0 || read_file(reader);
}
