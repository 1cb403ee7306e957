// expat's parser with every declaration of a DTD taken for a syntax error. src/archive refuses a DOCTYPE as soon as it
// is told of one, and this lets the compiler drop the code that would read the rest.
#include "expat_config.h"
// Each of these needs the ones before it.
#include "internal.h"
#include "xmlrole.h"

// These two stand in for xmlrole.c. `level` tells whether anything has come that the XML declaration must precede.
void XmlPrologStateInit(PROLOG_STATE *state) { state->level = 0; }

static inline int role_outside_dtd(PROLOG_STATE *state, int token, const char *start, const char *end,
                                   const ENCODING *encoding) {
  if (token == XML_TOK_BOM) return XML_ROLE_NONE;
  unsigned has_begun = state->level;
  state->level = 1;
  switch (token) {
    case XML_TOK_XML_DECL: return has_begun ? XML_ROLE_ERROR : XML_ROLE_XML_DECL;
    case XML_TOK_INSTANCE_START: return XML_ROLE_INSTANCE_START;
    case XML_TOK_DECL_OPEN:
      return XmlNameMatchesAscii(encoding, start + 2, end, "DOCTYPE") ? XML_ROLE_DOCTYPE_INTERNAL_SUBSET
                                                                      : XML_ROLE_ERROR;
    case XML_TOK_PROLOG_S:
    case XML_TOK_COMMENT:
    case XML_TOK_PI: return XML_ROLE_NONE;
    default: return XML_ROLE_ERROR;
  }
}

#undef XmlTokenRole
#define XmlTokenRole role_outside_dtd
// CMake writes this copy of xmlparse.c.
#include "xmlparse_trimmed.c"
