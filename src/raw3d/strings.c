// The keys of string tracks. The vendor joins them with spaces and escapes nothing, so their boundaries are not always
// known, and they are never guessed.
#include "archive/encoding.h"
#include "raw3d/reader.h"

bool raw3d_open_strings(rr_raw3d *reader, rr_xml_attributes attributes) {
  reader->has_listed_strings = false;
  reader->listed_strings.count = 0;
  reader->open_strings = (raw3d_joined_strings){
      .track = reader->tracks.count - 1,
      .is_json = rr_text_is_any_case(rr_xml_value(attributes, "ValueEncoding"), "json"),
  };
  return rr_arena_copy_text(&reader->xml.arena, rr_xml_value(attributes, "Value"), &reader->open_strings.encoded);
}

RR_NODISCARD static bool add_string(rr_raw3d *reader, rr_text text) {
  int32_t *id = RR_PUSH(&reader->xml.arena, &reader->listed_strings);
  return id && rr_builder_string(reader->builder, text, id);
}

bool raw3d_list_string(rr_raw3d *reader, rr_text text) {
  uint32_t track = reader->tracks.count - 1;
  const raw3d_channel *channel = reader->tracks.items[track].channel;
  if (!channel || channel->key_type != RAW3D_KEY_STRING) return true;
  return add_string(reader, text);
}

// Makes the strings that were added the track's values.
RR_NODISCARD static bool use_strings(rr_raw3d *reader, uint32_t track) {
  rr_curve *curve = &reader->builder->curves.items[track];
  if (reader->listed_strings.count != curve->key_count) {
    return raw3d_refuse_track(reader, track, "has %u strings for %u times", reader->listed_strings.count,
                              curve->key_count);
  }
  int32_t *ids = RR_TAKE(&reader->builder->arena, int32_t, curve->key_count);
  RR_TRY(ids);
  memcpy(ids, reader->listed_strings.items, curve->key_count * sizeof *ids);
  curve->values = ids;
  curve->value_kind = RR_VALUES_STRING;
  return true;
}

bool raw3d_close_strings(rr_raw3d *reader) {
  if (reader->has_listed_strings) return use_strings(reader, reader->open_strings.track);
  raw3d_joined_strings *joined = RR_PUSH(&reader->xml.arena, &reader->joined_strings);
  RR_TRY(joined);
  *joined = reader->open_strings;
  joined->xml = rr_xml_element(&reader->xml);
  return true;
}

bool raw3d_ask_for_strings(rr_raw3d *reader) {
  rr_host *host = &reader->builder->host;
  for (uint32_t i = 0; host->resolves_strings && i < reader->joined_strings.count; i++) {
    const raw3d_joined_strings *joined = &reader->joined_strings.items[i];
    const raw3d_track *track = &reader->tracks.items[joined->track];
    const rr_curve *curve = &reader->builder->curves.items[joined->track];
    rr_string_request *request = RR_PUSH(host->arena, &host->string_requests);
    RR_TRY(request);
    *request = (rr_string_request){.node_id = track->target,
                                   .is_owner = track->channel->field == RR_NODE_CLIENT_OWNER,
                                   .key_count = curve->key_count,
                                   .times = curve->times,
                                   .encoded = joined->encoded,
                                   .xml = joined->xml};
  }
  return true;
}

// The JSON readers below rely on the zero that ends the text.

static char next_token(char **at) {
  while (**at && rr_is_space(**at)) ++*at;
  return **at ? *(*at)++ : 0;
}

// The code unit of an escape such as \u00e9, or -1.
static int32_t escaped_unit(const char *at) {
  if (at[0] != '\\' || at[1] != 'u') return -1;
  for (int i = 2; i < 6; i++) {
    if (rr_is_space(at[i]) || rr_lower(at[i]) == 'x') return -1;
  }
  uint32_t unit = 0;
  return rr_read_hex((rr_text){at + 2, 4}, &unit) ? (int32_t)unit : -1;
}

// From after its opening quote. It is decoded in place, since no escape is shorter than what it stands for.
static bool take_json_string(char **position, rr_text *text) {
  static const char escapes[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
  char *at = *position, *out = at;
  while (*at != '"') {
    RR_TRY((uint8_t)*at >= ' ');
    int32_t unit = escaped_unit(at);
    if (unit >= 0) {
      uint32_t joined = rr_join_surrogates((uint32_t)unit, (uint32_t)RR_MAX(escaped_unit(at + 6), 0));
      at += joined ? 12 : 6;
      // UTF-8 cannot hold half of a pair.
      if ((unit & 0xf800) == 0xd800) unit = joined ? (int32_t)joined : 0xfffd;
      out = rr_put_utf8(out, (uint32_t)unit);
    } else if (*at == '\\') {
      const char *escape = at[1] ? strchr(escapes, at[1]) : NULL;
      RR_TRY(escape);
      *out++ = meanings[escape - escapes];
      at += 2;
    } else {
      *out++ = *at++;
    }
  }
  *text = (rr_text){*position, (size_t)(out - *position)};
  *position = at + 1;
  return true;
}

RR_NODISCARD static bool add_json_strings(rr_raw3d *reader, const raw3d_joined_strings *joined) {
  char *at = (char *)joined->encoded.data;
  char token = next_token(&at) == '[' ? next_token(&at) : '\0';
  rr_text text = {0};
  while (token == '"' && take_json_string(&at, &text)) {
    RR_TRY(add_string(reader, text));
    token = next_token(&at);
    if (token != ',') break;
    token = next_token(&at) == '"' ? '"' : '\0';
  }
  if (token == ']' && next_token(&at) == 0) return true;
  return raw3d_refuse_track(reader, joined->track, "has a Value that is not a JSON array of strings");
}

static size_t count_spaces(rr_text text) {
  size_t count = 0;
  for (size_t i = 0; i < text.size; i++) count += text.data[i] == ' ';
  return count;
}

RR_NODISCARD static bool split(rr_raw3d *reader, const raw3d_joined_strings *joined, const rr_string_request *request) {
  uint32_t key_count = reader->builder->curves.items[joined->track].key_count;
  reader->listed_strings.count = 0;
  if (request && request->answered) {
    if (request->string_count != key_count) {
      return raw3d_refuse_track(reader, joined->track, "needs %u strings, which resolveStringKeys did not give",
                                key_count);
    }
    for (uint32_t i = 0; i < key_count; i++) RR_TRY(add_string(reader, request->strings[i]));
  } else if (joined->is_json) {
    RR_TRY(add_json_strings(reader, joined));
  } else if (key_count == 1) {
    RR_TRY(add_string(reader, joined->encoded));
  } else if (count_spaces(joined->encoded) == key_count - 1) {
    for (rr_text rest = joined->encoded; rest.data;) RR_TRY(add_string(reader, rr_next_field(&rest, ' ')));
  } else {
    return raw3d_set_track_aside(reader, joined->track, joined->xml, RR_WARNING_RAW3D_STRING_KEYS_AMBIGUOUS,
                                 "its spaces do not tell where each string ends; resolveStringKeys can say");
  }
  return use_strings(reader, joined->track);
}

bool raw3d_split_strings(rr_raw3d *reader) {
  const rr_host *host = &reader->builder->host;
  for (uint32_t i = 0; i < reader->joined_strings.count; i++) {
    RR_TRY(split(reader, &reader->joined_strings.items[i],
                 host->resolves_strings ? &host->string_requests.items[i] : NULL));
  }
  return true;
}
