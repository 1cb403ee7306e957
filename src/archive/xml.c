// Plain tags are read directly, and expat takes a turn wherever something else comes.
//
// expat cannot skip what was read without it. So a turn gives a new parser the start tags that are still open and then
// the text that follows, and aborts it after an end tag.
#include "archive/xml.h"

#include <expat.h>

#include "archive/encoding.h"
#include "archive/plain_tag.h"
#include "base/map.h"

enum {
  // Some milliseconds of reading, after which the host may abort the load.
  STEP_BYTES = 2 << 20,
  // Starting a parser takes about as long as reading this does.
  SHORT_TURN_BYTES = 1024,
};

static bool has_at(const rr_units *units, size_t position, const char *text) {
  for (; *text; text++) RR_TRY(rr_unit_at(units, position++) == (uint8_t)*text);
  return true;
}

static size_t after_next(const rr_units *units, size_t position, const char *text) {
  while (position < units->count && !has_at(units, position, text)) position++;
  return position + strlen(text);
}

void rr_xml_root(rr_bytes bytes, char root[RR_XML_ROOT_SIZE]) {
  rr_units units = rr_units_of(bytes);
  size_t at = 0, size = 0;
  for (;;) {
    uint32_t unit = rr_unit_at(&units, at);
    if (unit == ' ' || unit == '\t' || unit == '\r' || unit == '\n') {
      at++;
    } else if (has_at(&units, at, "<?")) {
      at = after_next(&units, at, "?>");
    } else if (has_at(&units, at, "<!--")) {
      at = after_next(&units, at + 4, "-->");
    } else {
      break;
    }
  }
  if (has_at(&units, at, "<")) {
    // A DOCTYPE names the root, and is refused later with a better message than "unknown format".
    at += has_at(&units, at, "<!DOCTYPE ") ? strlen("<!DOCTYPE ") : 1;
    for (uint32_t unit = 0; (unit = rr_unit_at(&units, at)) > ' ' && !strchr("/>[", (int)RR_MIN(unit, '~')); at++) {
      if (size < RR_XML_ROOT_SIZE - 1) root[size++] = (char)(unit < 0x7f ? unit : '?');
      if (unit == ':') size = 0;
    }
  }
  root[size] = 0;
}

rr_text rr_xml_value(rr_xml_attributes attributes, const char *name) {
  for (; attributes->name; attributes++) {
    if (*attributes->name == *name && strcmp(attributes->name, name) == 0) return attributes->value;
  }
  return (rr_text){0};
}

const char *rr_xml_local_name(const char *name) {
  for (const char *at = name; *at; at++) {
    if (*at == ':') name = at + 1;
  }
  return name;
}

uint32_t rr_xml_line(const rr_xml *xml, size_t offset) {
  uint32_t line = 1;
  const char *text = xml->source.data;
  for (size_t i = 0; i < RR_MIN(offset, xml->source.size); i++) {
    line += text[i] == '\r' || (text[i] == '\n' && (i == 0 || text[i - 1] != '\r'));
  }
  return line;
}

static size_t event_start(const rr_xml *xml) {
  return xml->position + (size_t)XML_GetCurrentByteIndex(xml->parser) - xml->lead_size;
}

void rr_xml_keep_text(rr_xml *xml) {
  xml->text_depth = xml->open_tags.count;
  xml->text.count = 0;
}

rr_text rr_xml_text(const rr_xml *xml) {
  if (xml->text_depth != xml->open_tags.count) return (rr_text){0};
  return (rr_text){xml->text.items ? xml->text.items : "", xml->text.count};
}

rr_text rr_xml_element(const rr_xml *xml) {
  return (rr_text){xml->source.data + rr_xml_offset(xml), xml->element_end - rr_xml_offset(xml)};
}

// An event or two can still follow, which `stopped` turns away.
static void stop(rr_xml *xml) {
  xml->stopped = true;
  XML_StopParser(xml->parser, XML_FALSE);
}

RR_NODISCARD static bool open_element(rr_xml *xml, size_t offset, const char *name, size_t name_size,
                                      rr_xml_attributes attributes) {
  RR_TRY(rr_limits_check(xml->limits, RR_LIMIT_NESTING, xml->open_tags.count + 1));
  rr_xml_tag *tag = RR_PUSH(&xml->arena, &xml->open_tags);
  RR_TRY(tag);
  *tag = (rr_xml_tag){(uint32_t)offset, (uint32_t)name_size};
  return xml->handlers.open(xml->handlers.context, rr_xml_local_name(name), attributes);
}

RR_NODISCARD static bool close_element(rr_xml *xml, size_t end) {
  xml->element_end = end;
  RR_TRY(xml->handlers.close(xml->handlers.context));
  if (xml->text_depth == xml->open_tags.count) xml->text_depth = 0;
  xml->open_tags.count--;
  return true;
}

static void XMLCALL on_open(void *data, const char *name, const char **pairs) {
  rr_xml *xml = data;
  if (xml->stopped) return;
  size_t count = 0;
  while (pairs[2 * count]) count++;
  xml->attributes.count = 0;
  rr_xml_attribute *attributes = RR_APPEND(&xml->arena, &xml->attributes, count + 1);
  for (size_t i = 0; attributes && i < count; i++) {
    attributes[i] = (rr_xml_attribute){pairs[2 * i], rr_text_of(pairs[2 * i + 1])};
  }
  if (!attributes || !open_element(xml, event_start(xml), name, strlen(name), attributes)) stop(xml);
}

static void XMLCALL on_close(void *data, const char *name) {
  (void)name;
  rr_xml *xml = data;
  if (xml->stopped) return;
  size_t end = event_start(xml) + (size_t)XML_GetCurrentByteCount(xml->parser);
  if (!close_element(xml, end) || (xml->open_tags.count > 0 && end >= xml->pause_position)) {
    xml->position = end;
    stop(xml);
  }
}

static void XMLCALL on_text(void *data, const char *text, int size) {
  rr_xml *xml = data;
  if (xml->stopped || xml->text_depth != xml->open_tags.count) return;
  char *added = RR_APPEND(&xml->arena, &xml->text, (size_t)size);
  if (added) {
    memcpy(added, text, (size_t)size);
  } else {
    stop(xml);
  }
}

static void XMLCALL on_doctype(void *data, const char *name, const char *system, const char *id, int has_subset) {
  (void)name, (void)system, (void)id, (void)has_subset;
  rr_xml *xml = data;
  rr_error_set(xml->limits->error, RR_ERROR_XML_INVALID, "%.*s has a DOCTYPE, which is not allowed",
               RR_SHOW(xml->name));
  stop(xml);
}

static bool out_of_memory(const rr_xml *xml) {
  return rr_fail(xml->limits->error, RR_ERROR_OUT_OF_MEMORY, "there is not enough memory to read %.*s",
                 RR_SHOW(xml->name));
}

static bool explain_failure(const rr_xml *xml) {
  enum XML_Error code = XML_GetErrorCode(xml->parser);
  rr_error *error = xml->limits->error;
  if (code == XML_ERROR_NO_MEMORY) return out_of_memory(xml);
  if (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN || code == XML_ERROR_PARTIAL_CHAR ||
      code == XML_ERROR_UNCLOSED_CDATA_SECTION) {
    return rr_fail(error, RR_ERROR_TRUNCATED, "%.*s is cut short: it ends at line %u, before its root is closed",
                   RR_SHOW(xml->name), rr_xml_line(xml, xml->source.size));
  }
  bool is_misencoded = code == XML_ERROR_INVALID_TOKEN && !rr_looks_like_utf8(xml->source);
  return rr_fail(error, RR_ERROR_XML_INVALID, "%.*s, line %u: the XML is not valid: %s", RR_SHOW(xml->name),
                 rr_xml_line(xml, event_start(xml)),
                 is_misencoded ? "its text is neither UTF-8 nor UTF-16; save it as UTF-8" : XML_ErrorString(code));
}

bool rr_xml_open(rr_xml *xml, rr_limits *limits, rr_text name, rr_bytes bytes, rr_xml_handlers handlers) {
  *xml = (rr_xml){.name = name, .handlers = handlers, .limits = limits, .arena = {.error = limits->error}};
  return rr_decode_text(&xml->arena, bytes, &xml->source);
}

RR_NODISCARD static bool lead_in(rr_xml *xml) {
  xml->lead_size = 0;
  for (uint32_t i = 0; i < xml->open_tags.count; i++) xml->lead_size += xml->open_tags.items[i].name_size + 2;
  // Even with no lead-in: a parser that has no buffer yet does arithmetic on NULL when a window ends between tokens.
  char *lead = XML_GetBuffer(xml->parser, (int)RR_MAX(xml->lead_size, 1));
  RR_TRY(lead);
  if (xml->lead_size == 0) return true;
  for (uint32_t i = 0; i < xml->open_tags.count; i++) {
    rr_xml_tag tag = xml->open_tags.items[i];
    memcpy(lead, xml->source.data + tag.offset, tag.name_size + 1);
    lead += tag.name_size + 1;
    *lead++ = '>';
  }
  return XML_ParseBuffer(xml->parser, (int)xml->lead_size, XML_FALSE) == XML_STATUS_OK;
}

static rr_text unread(const rr_xml *xml) {
  return (rr_text){xml->source.data + xml->position, xml->source.size - xml->position};
}

static void set_hash_salt(XML_Parser parser) {
#if XML_MAJOR_VERSION > 2 || XML_MINOR_VERSION >= 8
  const uint32_t salt[4] = {rr_hash_seed};
  XML_SetHashSalt16Bytes(parser, (const uint8_t *)salt);
#else
  // Zero would mean no salt.
  XML_SetHashSalt(parser, rr_hash_seed | 1);
#endif
}

RR_NODISCARD static bool start_parser(rr_xml *xml) {
  if (xml->parser) XML_ParserFree(xml->parser);
  RR_TRY(xml->parser = XML_ParserCreate(NULL));
  set_hash_salt(xml->parser);
  // Naming the encoding makes expat ignore the declaration. XML_ParserCreate would not report a failure to copy it.
  RR_TRY(XML_SetEncoding(xml->parser, "UTF-8") == XML_STATUS_OK && lead_in(xml));
  XML_SetUserData(xml->parser, xml);
  XML_SetElementHandler(xml->parser, on_open, on_close);
  XML_SetCharacterDataHandler(xml->parser, on_text);
  XML_SetStartDoctypeDeclHandler(xml->parser, on_doctype);
  return true;
}

RR_NODISCARD static bool run_turn(rr_xml *xml) {
  if (!start_parser(xml)) return out_of_memory(xml);
  xml->stopped = false;
  // A turn outweighs its lead-in, so huge names cannot make the whole quadratic.
  xml->pause_position = xml->position + RR_MAX(xml->turn_bytes, xml->lead_size);

  // expat may copy all of a window, and scans an unfinished token again with each new one. Windows that double keep
  // both costs in step with what the turn reads.
  rr_text rest = unread(xml);
  for (size_t fed = 0; !xml->done;) {
    size_t size = RR_MIN(rest.size - fed, fed + xml->turn_bytes + SHORT_TURN_BYTES);
    bool is_last = size == rest.size - fed;
    enum XML_Status status = XML_Parse(xml->parser, rest.data + fed, (int)size, is_last);
    if (xml->stopped) return xml->limits->error->code == RR_ERROR_NONE;
    if (status != XML_STATUS_OK) return explain_failure(xml);
    fed += size;
    xml->done = is_last;
  }
  xml->position = xml->source.size;
  return true;
}

// The root, text that is wanted and every fault are left to expat.
RR_NODISCARD static bool read_plain_tags(rr_xml *xml, size_t enough) {
  rr_plain_tag tag;
  while (xml->position < enough && xml->open_tags.count > 0 && xml->text_depth != xml->open_tags.count &&
         rr_read_plain_tag(unread(xml), &tag)) {
    size_t end = (size_t)(tag.end - xml->source.data);
    if (tag.opens) {
      RR_TRY(open_element(xml, (size_t)(tag.start - xml->source.data), tag.name, tag.name_size, tag.attributes));
    } else {
      rr_xml_tag open = xml->open_tags.items[xml->open_tags.count - 1];
      rr_text open_name = {xml->source.data + open.offset + 1, open.name_size};
      if (xml->open_tags.count == 1 || !rr_text_equal(open_name, (rr_text){tag.name, tag.name_size})) break;
    }
    if (tag.closes) RR_TRY(close_element(xml, end));
    xml->position = end;
  }
  return true;
}

bool rr_xml_step(rr_xml *xml) {
  size_t enough = xml->position + STEP_BYTES;
  while (!xml->done) {
    size_t start = xml->position;
    RR_TRY(read_plain_tags(xml, enough));
    if (xml->position >= enough) break;
    // Turns lengthen for as long as plain tags are too few to pay for them.
    bool has_paid = start == 0 || xml->position - start >= SHORT_TURN_BYTES;
    xml->turn_bytes = has_paid ? 0 : RR_MIN(2 * xml->turn_bytes + SHORT_TURN_BYTES, STEP_BYTES);
    RR_TRY(run_turn(xml));
  }
  return true;
}

void rr_xml_free(rr_xml *xml) {
  if (xml->parser) XML_ParserFree(xml->parser);
  rr_arena_free(&xml->arena);
  *xml = (rr_xml){0};
}
