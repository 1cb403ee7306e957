// expat's tokenizer with only its UTF-8 entry points. src/archive hands expat nothing else, and the linker can then
// drop the two UTF-16 copies of the tokenizer.
#define XmlInitEncoding rr_unused_init_encoding
#define XmlParseXmlDecl rr_unused_parse_declaration
#include "xmltok.c"
#undef XmlInitEncoding
#undef XmlParseXmlDecl

int XmlInitEncoding(INIT_ENCODING *start, const ENCODING **encoding, const char *name) {
  (void)start, (void)name;
  *encoding = &utf8_encoding.enc;
  return 1;
}

static const ENCODING *keep_encoding(const ENCODING *encoding, const char *name, const char *name_end) {
  (void)name, (void)name_end;
  return encoding;
}

int XmlParseXmlDecl(int is_text_entity, const ENCODING *encoding, const char *start, const char *end, const char **bad,
                    const char **version, const char **version_end, const char **name, const ENCODING **declared,
                    int *standalone) {
  return doParseXmlDecl(keep_encoding, is_text_entity, encoding, start, end, bad, version, version_end, name, declared,
                        standalone);
}
