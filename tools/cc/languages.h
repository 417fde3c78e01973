/* Telling what an input is. */
#ifndef TOOLS_CC_LANGUAGES_H
#define TOOLS_CC_LANGUAGES_H

#include "cc/build.h"

/* By -x, or else by its name, the compiler's name, the other flags and what it includes. */
language language_of_input(const build *self, size_t index);

static inline bool is_source(language kind) { return kind >= LANGUAGE_C; }
static inline bool has_device_code(language kind) { return kind >= LANGUAGE_CUDA; }

#endif
