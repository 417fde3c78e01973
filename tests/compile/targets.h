#ifndef TESTS_COMPILE_TARGETS_H
#define TESTS_COMPILE_TARGETS_H

#include "compile/compile.h"

/* For "sm_90", "gfx942" or "cpu". It skips the test if there is no compiler for that. */
compile_target target_for(const char *arch);

#endif
