// expat's parser with every declaration of a DTD taken for a syntax error. src/archive refuses a DOCTYPE as soon as it
// is told of one, and this lets the compiler drop the code that would read the rest.
#include "expat_config.h"
// Each of these needs the ones before it.
#include "internal.h"
#include "xmlrole.h"

static inline int role_outside_dtd(PROLOG_STATE *state, int token, const char *start, const char *end,
                                   const ENCODING *encoding) {
  switch (XmlTokenRole(state, token, start, end, encoding)) {
    case XML_ROLE_XML_DECL: return XML_ROLE_XML_DECL;
    case XML_ROLE_INSTANCE_START: return XML_ROLE_INSTANCE_START;
    case XML_ROLE_DOCTYPE_NAME: return XML_ROLE_DOCTYPE_INTERNAL_SUBSET;
    case XML_ROLE_NONE:
    case XML_ROLE_DOCTYPE_NONE:
    case XML_ROLE_COMMENT:
    case XML_ROLE_PI: return XML_ROLE_NONE;
    default: return XML_ROLE_ERROR;
  }
}

#undef XmlTokenRole
#define XmlTokenRole role_outside_dtd
#include "xmlparse.c"
