/* From objects to a program, a library, or the object of a device link. */
#ifndef TOOLS_CC_LINK_H
#define TOOLS_CC_LINK_H

#include "cc/build.h"

/* `inputs` are the request's, with an object in the place of each source. */
bool link_inputs(build *self, const strings *inputs, const char *output);

#endif
