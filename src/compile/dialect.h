/* CUDA that nvcc takes and Clang refuses. It is rewritten only once Clang has refused it. */
#ifndef COMPILE_DIALECT_H
#define COMPILE_DIALECT_H

#include "base/buffer.h"

/* Whether Clang's log has an error that dialect_mend knows. */
bool dialect_may_mend(const char *log);

/* Appends `text`, which the log calls `name`, in words that Clang takes. Each line keeps its
 * number. Returns whether anything changed. */
bool dialect_mend(const char *log, const char *name, const char *text, buffer *to);

#endif
