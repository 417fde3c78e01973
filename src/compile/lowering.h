/* Compiling for the CPU with Clang 22 and anywarp-lower, as `anywarp cc` does. */
#ifndef COMPILE_LOWERING_H
#define COMPILE_LOWERING_H

#include "base/buffer.h"
#include "base/os/os.h"
#include "compile/compile.h"

typedef struct lowering_tools {
    char clang[OS_PATH_MAX], lower[OS_PATH_MAX];
} lowering_tools;

/* False if either is missing, or if ANYWARP_CXX chooses a plain C++ compiler. */
bool lowering_find(lowering_tools *tools);

void lowering_identify(const lowering_tools *tools, buffer *identity);

/* Unless the target is this machine, the image comes with those for wider vectors. */
aw_status lowering_compile(const lowering_tools *tools, const compile_target *target,
                           const aw_compile_options *given, image *compiled, buffer *log);

#endif
