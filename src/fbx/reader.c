#include "fbx/reader.h"

static rr_text as_text(rr_bytes bytes) { return (rr_text){(const char *)bytes.data, bytes.size}; }

bool rr_fbx_detect(rr_bytes input) { return rr_fbx_is_binary(as_text(input)) || rr_fbx_is_ascii(as_text(input)); }

rr_fbx_reader *rr_fbx_open(rr_builder *builder, rr_bytes input) {
  rr_fbx_reader *reader = RR_NEW(&builder->arena, rr_fbx_reader, 1);
  if (!reader) return NULL;
  reader->builder = builder;
  rr_fbx_tree *tree = &reader->tree;
  reader->arena = tree->arena = &builder->arena;
  reader->scratch.error = reader->ear_scratch.error = tree->buffer_arena.error = tree->error = builder->error;
  tree->limits = &builder->limits;
  tree->input = tree->given = input.data ? as_text(input) : RR_TEXT("");
  rr_fbx_dictionary_init(&tree->dictionary);
  if (rr_fbx_is_binary(tree->input) ? rr_fbx_begin_binary(tree) : rr_fbx_begin_ascii(tree)) return reader;
  rr_fbx_blame_text_conversion(tree);
  return NULL;
}

void rr_fbx_close(rr_fbx_reader *reader) {
  if (!reader) return;
  rr_inflater_free(&reader->tree.inflater);
  rr_arena_free(&reader->tree.buffer_arena);
  rr_arena_free(&reader->scratch);
  rr_arena_free(&reader->ear_scratch);
}

RR_NODISCARD static bool parse(rr_fbx_reader *reader) {
  rr_fbx_tree *tree = &reader->tree;
  RR_TRY(tree->is_ascii ? rr_fbx_parse_ascii(tree) : rr_fbx_parse_binary(tree));
  reader->unfinished = tree->levels.count > 0;
  return true;
}

RR_NODISCARD static bool read_graph(rr_fbx_reader *reader) {
  return rr_fbx_read_objects(&reader->tree, &reader->graph) && rr_fbx_read_connections(&reader->tree, &reader->graph);
}

RR_NODISCARD static bool warn_of_miscount(rr_fbx_reader *reader) {
  const rr_fbx_array *array = &reader->tree.miscounted;
  if (!array->record) return true;
  rr_warn(reader->builder, RR_WARNING_FBX_VALUE_REPAIRED,
          "the array %.*s holds %u numbers, which is not the count that it declares; they are used as they are, so "
          "look for lost numbers or decimal commas (line %zu)",
          RR_FBX_SHOW_NAME(array->record), array->count, rr_fbx_place_of(&reader->tree, array->record->spelling));
  return true;
}

static float share(size_t done, size_t total) { return total > 0 ? (float)done / (float)total : 0; }
static float input_share(const rr_fbx_reader *reader) { return share(reader->tree.offset, reader->tree.input.size); }
static float object_share(const rr_fbx_reader *reader) { return share(reader->position, reader->graph.objects.count); }
static float mesh_share(const rr_fbx_reader *reader) { return share(reader->position, reader->meshes.count); }

// Animation comes before what it animates, so that each later phase can ask whether a property moves.
static const struct {
  bool (*run)(rr_fbx_reader *reader);
  float start;  // The progress when it begins.
  float (*share_done)(const rr_fbx_reader *reader);
} phases[] = {
    {parse, 0, input_share},
    {rr_fbx_read_settings, 0.25F, NULL},
    {read_graph, 0.25F, NULL},
    {rr_fbx_warn_of_unsupported, 0.3F, NULL},
    {rr_fbx_read_curves, 0.3F, object_share},
    {rr_fbx_read_stacks, 0.5F, NULL},
    {rr_fbx_read_takes, 0.5F, NULL},
    {rr_fbx_connect_properties, 0.55F, NULL},
    {rr_fbx_read_nodes, 0.55F, object_share},
    {rr_fbx_read_textures, 0.6F, NULL},
    {rr_fbx_connect_legacy_textures, 0.6F, NULL},
    {rr_fbx_read_materials, 0.6F, NULL},
    {rr_fbx_assign_meshes, 0.6F, NULL},
    {rr_fbx_read_meshes, 0.6F, mesh_share},
    {rr_fbx_keep_far_digits, 0.95F, NULL},
    {warn_of_miscount, 0.95F, NULL},
    {rr_fbx_resolve_images, 0.95F, NULL},
    {rr_fbx_list_curves, 0.95F, NULL},
};

bool rr_fbx_step(rr_fbx_reader *reader, rr_progress *progress) {
  reader->tree.work = 0;
  reader->unfinished = false;
  while (reader->phase < RR_COUNT_OF(phases) && !reader->unfinished && !rr_fbx_step_is_full(&reader->tree)) {
    if (!phases[reader->phase].run(reader) || reader->builder->error->code != RR_ERROR_NONE) {
      rr_fbx_blame_text_conversion(&reader->tree);
      return false;
    }
    if (reader->unfinished) break;
    reader->phase++;
    reader->position = 0;
  }
  *progress = (rr_progress){reader->phase == RR_COUNT_OF(phases), 1};
  if (progress->done) return true;
  progress->fraction = phases[reader->phase].start;
  if (phases[reader->phase].share_done) {
    float span = phases[reader->phase + 1].start - progress->fraction;
    progress->fraction += span * phases[reader->phase].share_done(reader);
  }
  return true;
}
