/* What build systems ask of a compiler before they believe that it is nvcc, or AMD's Clang. */
#ifndef TOOLS_CC_POSES_H
#define TOOLS_CC_POSES_H

#include "cc/build.h"

void pose_version(const build *self);

/* What -v prints first. */
void pose_settings(const build *self);

/* Adds the macro by which CMake knows a HIP compiler, if the source is its probe. */
void pose_for_source(const char *source, strings *command);

#endif
