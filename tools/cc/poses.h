/* What build systems ask of a compiler before they believe that it is nvcc, or AMD's Clang. */
#ifndef TOOLS_CC_POSES_H
#define TOOLS_CC_POSES_H

#include "cc/build.h"

void pose_version(const build *self);

/* What -v prints first. */
void pose_settings(const build *self);

/* Adds the macros by which CMake tells compilers apart, if the source is its probe. */
void pose_for_source(const request *asked, const char *source, strings *command);

#endif
