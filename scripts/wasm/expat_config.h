// Stands in for the header that expat's configure step writes. DTDs and namespaces are off because XML_DTD and XML_NS
// are not defined.
#ifndef RR_EXPAT_CONFIG_H
#define RR_EXPAT_CONFIG_H

// These come first, so that the macros below cannot rewrite their declarations.
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

#define BYTEORDER 1234
#define XML_GE 0

// expat 2.5 asks whether this is defined, and later versions need it defined as a number.
#include "expat.h"
#if XML_MAJOR_VERSION > 2 || XML_MINOR_VERSION >= 6
#define XML_CONTEXT_BYTES 0
#endif

// The module has no clock, process, environment or console, and each would be an import. A parser's hash salt is
// therefore fixed unless its caller sets one with XML_SetHashSalt.
#define XML_POOR_ENTROPY 1
#define gettimeofday(time, zone) (*(time) = (struct timeval){0}, 0)
#define getpid() 0
#define getenv(name) NULL

#endif
