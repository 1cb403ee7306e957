// The facts about a file as a whole: axes, units, time and the program that wrote it.
#include "base/format.h"
#include "base/number.h"
#include "fbx/reader.h"

static const double old_ticks_per_second = 46186158000, new_ticks_per_second = 141120000;
// Room for two names as rr_format shows them, and the words between.
enum { DESCRIPTION_SIZE = 2 * RR_MOST_SHOWN_BYTES + 16 };

static double ticks_per_second(const rr_fbx_tree *tree, const rr_fbx_record *header) {
  const rr_fbx_record *definition = rr_fbx_child(rr_fbx_child(header, RR_FBX_OTHER_FLAGS), RR_FBX_TC_DEFINITION);
  // A TCDefinition of 127 asks for the old tick.
  bool is_old = tree->version < 8000;
  if (definition && rr_fbx_integer(tree, rr_fbx_child(header, RR_FBX_FBX_HEADER_VERSION), 0) >= 1004) {
    is_old = rr_fbx_integer(tree, definition, 0) == 127;
  }
  return is_old ? old_ticks_per_second : new_ticks_per_second;
}

static bool is_positive(double number) { return number > 0 && isfinite(number); }

static double frame_rate(rr_fbx_tree *tree, rr_fbx_object *settings) {
  // By TimeMode. Without one, the rate of film is assumed, which is the default of Maya and Blender.
  enum { CUSTOM = 14, FALLBACK = 24 };
  static const double rates[] = {30,    120, 100, 60,   50,     48, 30, 30, 29.97,
                                 29.97, 25,  24,  1000, 23.976, 0,  96, 72, 59.94};
  const rr_fbx_record *old_settings = rr_fbx_child(rr_fbx_child(&tree->root, RR_FBX_VERSION_5), RR_FBX_SETTINGS);
  const rr_fbx_record *record = rr_fbx_child(old_settings, RR_FBX_FRAME_RATE);
  double rate = rr_fbx_number(tree, record, 0);
  rr_text text = rr_fbx_text(tree, record);
  if (text.data) rr_parse_double(text.data, text.data + text.size, &rate);
  if (is_positive(rate)) return rate;
  uint32_t mode = (uint32_t)rr_fbx_get_integer(tree, settings, "TimeMode", -1);
  if (mode == CUSTOM) rate = rr_fbx_get_number(tree, settings, "CustomFrameRate", 0);
  if (mode != CUSTOM && mode < RR_COUNT_OF(rates)) rate = rates[mode];
  return is_positive(rate) ? rate : FALLBACK;
}

static double meters_per_unit(rr_fbx_reader *reader, rr_fbx_object *settings) {
  // Dividing once gives the doubles nearest to the powers of ten.
  static const double powers[] = {1e-4, 1e-3, 1e-2, 1e-1, 1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};
  double centimeters = rr_fbx_get_number(&reader->tree, settings, "UnitScaleFactor", 1);
  // Within these bounds, the scale leaves ordinary lengths far inside the range of 32 bits.
  if (!(centimeters > 1e-20 && centimeters < 1e20)) {
    rr_warn(reader->builder, RR_WARNING_FBX_VALUE_REPAIRED, "UnitScaleFactor is no length, so centimetres are assumed");
    centimeters = 1;
  }
  // Exporters round the factor through 32 bits, which can cost it its last four of 24.
  for (size_t i = 0; i < RR_COUNT_OF(powers); i++) {
    if (fabs(centimeters - powers[i]) <= powers[i] * 0x1p-20) centimeters = powers[i];
  }
  return centimeters / 100;
}

static void read_axes(rr_fbx_reader *reader, rr_fbx_object *settings, rr_file *file) {
  static const char *const names[3][2] = {
      {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
  rr_axis axes[3];
  uint32_t seen = 0;
  for (int i = 0; i < 3; i++) {
    int32_t axis = rr_fbx_get_integer(&reader->tree, settings, names[i][0], -1);
    if (axis < 0 || axis > 2) return;
    seen |= 1U << axis;
    axes[i] = (rr_axis)(rr_fbx_get_integer(&reader->tree, settings, names[i][1], 1) > 0 ? axis + 1 : -axis - 1);
  }
  if (seen != 7) {
    rr_warn(reader->builder, RR_WARNING_FBX_VALUE_REPAIRED, "two of the file's axes are the same, so Y up is assumed");
    return;
  }
  file->right = axes[0];
  file->up = axes[1];
  file->front = axes[2];
}

// The number after the first dash of "Blender (stable FBX IO) - 2.93.0 - 4.22.0", else 0.
static double blender_version(rr_text creator) {
  const char *dash = rr_text_starts(creator, "Blender") ? memchr(creator.data, '-', creator.size) : NULL;
  if (!dash) return 0;
  const char *end = creator.data + creator.size;
  double version = 0;
  rr_parse_double(rr_fbx_skip_blanks(dash + 1, end), end, &version);
  return version;
}

// Autodesk's programs all give their FBX library as the creator, and their own name in the scene's information.
RR_NODISCARD static bool identify_exporter(rr_fbx_reader *reader, const rr_fbx_record *header, rr_text *exporter) {
  rr_fbx_tree *tree = &reader->tree;
  rr_text creator = rr_fbx_text(tree, rr_fbx_child(header, RR_FBX_CREATOR));
  rr_text outer_creator = rr_fbx_text(tree, rr_fbx_child(&tree->root, RR_FBX_CREATOR));
  if (outer_creator.data && (!creator.data || tree->is_blender_ascii)) creator = outer_creator;
  const rr_fbx_record *record = rr_fbx_child(header, RR_FBX_SCENE_INFO);
  if (!record) record = rr_fbx_child(rr_fbx_child(&tree->root, RR_FBX_OBJECTS), RR_FBX_SCENE_INFO);
  rr_fbx_properties information = rr_fbx_properties_of(record);
  rr_text application = rr_fbx_own_property(tree, &information, RR_TEXT("Original|ApplicationName")).text;

  creator = rr_fbx_to_utf8(tree, creator);
  application = rr_fbx_to_utf8(tree, application);

  double blender = blender_version(creator);
  reader->is_blender_binary = blender > 0;
  reader->is_blender_physical = blender >= 2.8;
  // Autodesk's library keeps the application's name, and the numbers, when it saves another's file again.
  reader->is_blender =
      tree->is_blender_ascii || rr_text_starts(creator, "Blender") || rr_text_starts(application, "Blender");
  reader->maps_replace_colors =
      reader->is_blender || rr_text_starts(application, "Maya") || rr_text_starts(application, "3ds Max");
  *exporter = creator.size > 0 ? creator : application;
  if (application.size == 0 || !rr_text_starts(creator, "FBX SDK")) return true;
  char *text = RR_TAKE(reader->arena, char, DESCRIPTION_SIZE);
  RR_TRY(text);
  rr_format(text, DESCRIPTION_SIZE, "%.*s (%.*s)", RR_SHOW(application), RR_SHOW(creator));
  *exporter = rr_text_of(text);
  return true;
}

bool rr_fbx_read_settings(rr_fbx_reader *reader) {
  rr_fbx_tree *tree = &reader->tree;
  if (tree->version > RR_FBX_NEWEST_VERSION) {
    rr_warn(reader->builder, RR_WARNING_FBX_VERSION_NEWER, "this is FBX version %u, which is read as if it were 7700",
            tree->version);
  }
  const rr_fbx_record *header = rr_fbx_child(&tree->root, RR_FBX_FBX_HEADER_EXTENSION);
  const rr_fbx_record *record = rr_fbx_child(&tree->root, RR_FBX_GLOBAL_SETTINGS);
  if (!record) record = rr_fbx_child(rr_fbx_child(&tree->root, RR_FBX_OBJECTS), RR_FBX_GLOBAL_SETTINGS);
  rr_fbx_object settings = {.properties = rr_fbx_properties_of(record)};
  char *version = RR_TAKE(reader->arena, char, DESCRIPTION_SIZE);
  RR_TRY(version);
  rr_format(version, DESCRIPTION_SIZE, "%u %s", tree->version, tree->is_ascii ? "ascii" : "binary");

  reader->ticks_per_second = ticks_per_second(tree, header);
  rr_file file = {
      .format = "fbx",
      .version = rr_text_of(version),
      .frame_rate = frame_rate(tree, &settings),
      .meters_per_unit = meters_per_unit(reader, &settings),
      .right = 1,
      .up = 2,
      .front = 3,
      .uv_origin_at_bottom = true,
      .angles_in_degrees = true,
      .ticks_per_second = reader->ticks_per_second,
      // Intensities are percentages to Autodesk and watts to Blender. FBX has no say on sides, and the programs that
      // write it show both; nor does it say what the alpha of an image or a vertex is for.
      .light_unit = RR_LIGHT_UNIT_UNKNOWN,
      .surface = {.alpha_mode = RR_ALPHA_AUTO, .single_sided = false},
      .light_direction = -2,
      .camera_direction = 1,
  };
  read_axes(reader, &settings, &file);
  RR_TRY(identify_exporter(reader, header, &file.exporter));
  rr_builder_describe(reader->builder, &file);
  return true;
}
