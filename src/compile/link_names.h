/* What a plain C++ compiler found in a source, read from the assembly that it wrote. */
#ifndef COMPILE_LINK_NAMES_H
#define COMPILE_LINK_NAMES_H

#include "base/strings.h"

/* Adds each function and variable that is defined with a name that is not mangled, but for those of
 * the prelude and the compiler, and those of one thread. */
void link_names_read(const char *assembly, strings *names);

#endif
