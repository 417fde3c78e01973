/* Running Clang again on mended copies of the files that it refused. See compile/dialect.h. */
#ifndef CC_MENDING_H
#define CC_MENDING_H

#include "cc/build.h"

/* As build_run, for commands that read CUDA or HIP. */
bool run_with_mending(build *self, strings *commands, size_t count);

#endif
