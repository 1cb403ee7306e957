// Reads an XML document as events, a few megabytes at a time. Its encoding is the one that its bytes have, whatever it
// declares, and a DOCTYPE is refused.
#ifndef RR_ARCHIVE_XML_H
#define RR_ARCHIVE_XML_H

#include "base/arena.h"
#include "base/limits.h"

typedef struct {
  const char *name;
  rr_text value;
} rr_xml_attribute;

// The last has no name. They last until the handler returns, except for values that lie within the document's source.
typedef const rr_xml_attribute *rr_xml_attributes;

// A handler that fails has recorded its error, and ends the reading. Names come without their prefix.
typedef struct {
  void *context;
  bool (*open)(void *context, const char *name, rr_xml_attributes attributes);
  bool (*close)(void *context);
} rr_xml_handlers;

typedef struct {
  uint32_t offset, name_size;
} rr_xml_tag;

// Zeroed, it can be freed.
typedef struct {
  rr_text name;    // For messages.
  rr_text source;  // UTF-8.
  size_t position;
  bool done;
  RR_LIST(rr_xml_tag) open_tags;  // During a handler, the last is its element.

  rr_xml_handlers handlers;
  rr_limits *limits;
  rr_arena arena;
  struct XML_ParserStruct *parser;
  size_t lead_size, pause_position, turn_bytes, element_end;
  bool stopped;
  RR_LIST(rr_xml_attribute) attributes;
  uint32_t text_depth;
  RR_LIST(char) text;
} rr_xml;

enum { RR_XML_ROOT_SIZE = 32 };

// The start of the root's name without its prefix, or "" if the bytes do not begin as XML. Nothing else is checked.
void rr_xml_root(rr_bytes bytes, char root[RR_XML_ROOT_SIZE]);

// It borrows the name and the bytes, and must not move afterwards.
RR_NODISCARD bool rr_xml_open(rr_xml *xml, rr_limits *limits, rr_text name, rr_bytes bytes, rr_xml_handlers handlers);
// Call it until xml->done.
RR_NODISCARD bool rr_xml_step(rr_xml *xml);
void rr_xml_free(rr_xml *xml);

// It is absent if the attribute is.
rr_text rr_xml_value(rr_xml_attributes attributes, const char *name);
const char *rr_xml_local_name(const char *name);

// In `open`: collects the element's own text, until another element's is asked for.
void rr_xml_keep_text(rr_xml *xml);
// In `close`: that text, until the handler returns. It is absent unless it was this element's that was kept last.
rr_text rr_xml_text(const rr_xml *xml);
// In `close`: the element as xml->source has it.
rr_text rr_xml_element(const rr_xml *xml);

// Where the handler's element begins in xml->source.
static inline uint32_t rr_xml_offset(const rr_xml *xml) {
  return xml->open_tags.items[xml->open_tags.count - 1].offset;
}
// Counts from the document's start, so it is for errors only.
uint32_t rr_xml_line(const rr_xml *xml, size_t offset);

#endif
