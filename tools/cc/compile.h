/* From a source to an object, a bundle or preprocessed text:
 *
 *     x.cu -- Clang for the device --> device.bc -- anywarp-lower device --> x.awb
 *     x.cu -- Clang for the host ----> host.bc ---- anywarp-lower host, x.awb --> Clang --> x.o
 *
 * With -rdc the object holds device.bc in place of a bundle, for the device link. */
#ifndef TOOLS_CC_COMPILE_H
#define TOOLS_CC_COMPILE_H

#include "cc/build.h"

typedef struct unit {
    const char *source;
    language language;
    const char *made;      /* an intermediate file, unless the goal has none */
    strings prerequisites; /* if dependencies were asked for */
} unit;

bool compile_unit(build *self, unit *file);

/* anywarp-lower with the flags that `device` and `link` share. */
void begin_lowering(const build *self, const char *mode, strings *command);

/* The one of -ccbin, or NULL where Clang is to compile and link the host's code. */
const char *chosen_host_compiler(build *self);

#endif
