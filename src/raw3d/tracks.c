// Turns each child of `Updates` into a curve and a listing and, once its target is known to exist, plays it.
#include <stdarg.h>

#include "base/format.h"
#include "raw3d/reader.h"

enum { TITLE_SIZE = 280 };

// The attribute that names a target is called what its element is.
static const struct {
  uint8_t element, kind;
  const char *noun;
} targets[] = {
    {RAW3D_NODE, RR_TARGET_NODE, "node"},
    {RAW3D_LIGHT, RR_TARGET_LIGHT, "light"},
    {RAW3D_BUTTON, RR_TARGET_BUTTON, "button"},
};

static raw3d_element element_driven_by(const raw3d_channel *channel) {
  switch (channel->parameter_kind) {
    case RR_PARAMETER_LIGHT: return RAW3D_LIGHT;
    case RR_PARAMETER_BUTTON: return RAW3D_BUTTON;
    case RR_PARAMETER_ENVIRONMENT: return RAW3D_IGNORED;
    default: return RAW3D_NODE;
  }
}

// Such as "the Material (Diffuse) track of node 7".
static void write_title(const rr_raw3d *reader, uint32_t position, char title[TITLE_SIZE]) {
  const raw3d_track *track = &reader->tracks.items[position];
  rr_text name = {reader->xml.source.data + track->tag.offset + 1, track->tag.name_size}, property = track->property;
  size_t size = rr_format(title, TITLE_SIZE, property.data ? "the %.*s (%.*s) track" : "the %.*s%.*s track",
                          RR_SHOW(name), RR_SHOW(property));
  if (track->target_row < 0) return;
  rr_format(title + size, TITLE_SIZE - size, " of %s %d", targets[track->target_row].noun, track->target);
}

bool raw3d_refuse_track(rr_raw3d *reader, uint32_t position, const char *format, ...) {
  char title[TITLE_SIZE], reason[TITLE_SIZE];
  write_title(reader, position, title);
  va_list arguments;
  va_start(arguments, format);
  rr_format_list(reason, sizeof reason, format, arguments);
  va_end(arguments);
  return rr_fail(reader->builder->error, RR_ERROR_RAW3D_TRACK_INVALID, "%.*s, line %u: %s %s",
                 RR_SHOW(reader->xml.name), rr_xml_line(&reader->xml, reader->tracks.items[position].tag.offset), title,
                 reason);
}

bool raw3d_set_track_aside(rr_raw3d *reader, uint32_t position, rr_text xml, rr_warning_code code, const char *reason) {
  rr_builder *builder = reader->builder;
  char title[TITLE_SIZE];
  write_title(reader, position, title);
  rr_warn(builder, code, "%s is not played: %s", title, reason);
  reader->tracks.items[position].channel = NULL;
  builder->curves.items[position].value_kind = RR_VALUES_NONE;
  return rr_builder_string(builder, xml, &builder->listings.items[position].xml);
}

// A track that is not played takes whichever target it names, and need not name one.
RR_NODISCARD static bool read_target(rr_raw3d *reader, raw3d_track *track, rr_xml_attributes attributes) {
  for (size_t i = 0; i < RR_COUNT_OF(targets); i++) {
    if (track->channel && element_driven_by(track->channel) != targets[i].element) continue;
    const char *name = raw3d_name_of(targets[i].element);
    rr_text text = rr_xml_value(attributes, name);
    if (rr_read_int(text, &track->target)) {
      track->target_row = (int8_t)i;
      return true;
    }
    if (!track->channel) continue;
    return raw3d_refuse_track(reader, reader->tracks.count - 1,
                              text.data ? "has the invalid %s \"%.*s\"" : "has no %s attribute%.*s", name,
                              RR_SHOW(text));
  }
  return true;
}

RR_NODISCARD static bool list_track(rr_raw3d *reader, const char *name, rr_xml_attributes attributes) {
  rr_builder *builder = reader->builder;
  uint32_t position = reader->tracks.count - 1;
  const raw3d_track *track = &reader->tracks.items[position];
  rr_listing *listing = RR_PUSH(&builder->arena, &builder->listings);
  RR_TRY(listing);
  *listing = (rr_listing){.curve = position,
                          .target_kind = track->channel ? RR_TARGET_SCENE : RR_TARGET_UNKNOWN,
                          .index = -1,
                          .slot = -1,
                          .property = -1,
                          .xml = -1};
  if (strcmp(name, "Material") == 0) {
    rr_text slot = rr_xml_value(attributes, "Index");
    listing->slot = 0;
    if (slot.data && (!rr_read_int(slot, &listing->slot) || listing->slot < 0)) {
      if (track->channel) return raw3d_refuse_track(reader, position, "has the invalid slot \"%.*s\"", RR_SHOW(slot));
      listing->slot = -1;
    }
  }
  return rr_builder_name(builder, rr_text_of(name), &listing->channel) &&
         (!track->property.data || rr_builder_name(builder, track->property, &listing->property));
}

bool raw3d_open_track(rr_raw3d *reader, const char *name, rr_xml_attributes attributes) {
  rr_xml *xml = &reader->xml;
  raw3d_track *track = RR_PUSH(&xml->arena, &reader->tracks);
  RR_TRY(track);
  rr_text property = rr_xml_value(attributes, "Name");
  const raw3d_channel *channel = raw3d_find_channel(name, &property);
  *track = (raw3d_track){.channel = channel, .tag = xml->open_tags.items[xml->open_tags.count - 1], .target_row = -1};
  if (property.data) RR_TRY(rr_arena_copy_text(&xml->arena, property, &track->property));
  RR_TRY(read_target(reader, track, attributes) && list_track(reader, name, attributes));

  rr_curve curve = {.value_kind = RR_VALUES_NONE, .before = {.mode = RR_OUTSIDE_REST}};
  RR_TRY(raw3d_read_times(reader, rr_xml_value(attributes, "Time"), &curve));
  if (channel && curve.key_count == 0) return raw3d_refuse_track(reader, reader->tracks.count - 1, "has no keys");
  if (channel && channel->key_type == RAW3D_KEY_STRING) {
    RR_TRY(raw3d_open_strings(reader, attributes));
  } else if (channel) {
    RR_TRY(raw3d_read_values(reader, channel, rr_xml_value(attributes, "Value"), &curve));
  }
  return rr_builder_add_curve(reader->builder, &curve) >= 0;
}

bool raw3d_close_track(rr_raw3d *reader) {
  uint32_t position = reader->tracks.count - 1;
  const raw3d_channel *channel = reader->tracks.items[position].channel;
  if (channel) return channel->key_type != RAW3D_KEY_STRING || raw3d_close_strings(reader);
  return raw3d_set_track_aside(reader, position, rr_xml_element(&reader->xml),
                               RR_WARNING_RAW3D_ANIMATION_CHANNEL_UNSUPPORTED, "its channel is unknown");
}

bool raw3d_link_tracks(rr_raw3d *reader) {
  rr_builder *builder = reader->builder;
  for (uint32_t i = 0; i < reader->tracks.count; i++) {
    const raw3d_track *track = &reader->tracks.items[i];
    if (track->target_row < 0) continue;
    rr_listing *listing = &builder->listings.items[i];
    listing->index = raw3d_find(reader, targets[track->target_row].element, track->target);
    if (listing->index >= 0) listing->target_kind = targets[track->target_row].kind;
    if (!track->channel) continue;
    if (listing->index < 0) return raw3d_refuse_track(reader, i, "has a target that does not exist");
    if (track->channel->key_type != RAW3D_KEY_REFERENCE) continue;
    const rr_curve *curve = &builder->curves.items[i];
    int32_t *values = (int32_t *)curve->values;
    for (uint32_t key = 0; key < curve->key_count; key++) {
      values[key] = raw3d_follow(reader, RAW3D_TRACK, i, track->channel->refers_to, values[key]);
    }
  }
  return true;
}

bool raw3d_play_tracks(rr_raw3d *reader) {
  // A colour's fields follow each other as red, green, blue and, for a material, opacity.
  static const uint8_t argb_shifts[] = {16, 8, 0, 24};
  _Static_assert(RR_MATERIAL_OPACITY == RR_MATERIAL_RED + 3, "opacity follows the colour");
  rr_builder *builder = reader->builder;
  for (uint32_t i = 0; i < reader->tracks.count; i++) {
    const raw3d_channel *channel = reader->tracks.items[i].channel;
    if (!channel) continue;
    const rr_listing *listing = &builder->listings.items[i];
    bool is_color = channel->key_type == RAW3D_KEY_ARGB;
    uint32_t count = is_color ? 3 + (channel->parameter_kind == RR_PARAMETER_SLOT) : 1;
    rr_track *tracks = RR_APPEND(&builder->arena, &builder->tracks, count);
    RR_TRY(tracks);
    for (uint32_t part = 0; part < count; part++) {
      tracks[part] = (rr_track){.parameter = {channel->parameter_kind, (uint8_t)(channel->field + part),
                                              (uint32_t)RR_MAX(listing->index, 0), (uint32_t)RR_MAX(listing->slot, 0)},
                                .source = {.curve = (int32_t)i},
                                .factor = 1,
                                .argb_shift = is_color ? argb_shifts[part] : 0};
    }
  }
  return true;
}
