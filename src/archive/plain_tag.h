// Reads the tags that serializers write by the million, several times faster than expat does. A plain tag has short
// ASCII names without prefixes, double quotes, and values that need no decoding. Whatever is accepted here is
// well-formed and means the same to expat, which gets all else.
#ifndef RR_ARCHIVE_PLAIN_TAG_H
#define RR_ARCHIVE_PLAIN_TAG_H

#include "archive/xml.h"

enum { RR_PLAIN_NAME_SIZE = 40, RR_MOST_PLAIN_ATTRIBUTES = 24 };

typedef struct {
  const char *start, *end;
  bool opens, closes;
  size_t name_size;
  char name[RR_PLAIN_NAME_SIZE];
  rr_xml_attribute attributes[RR_MOST_PLAIN_ATTRIBUTES + 1];
  char attribute_names[RR_MOST_PLAIN_ATTRIBUTES][RR_PLAIN_NAME_SIZE];
} rr_plain_tag;

// False unless the text begins with a plain tag, or with white space and then one.
bool rr_read_plain_tag(rr_text text, rr_plain_tag *tag);

#endif
