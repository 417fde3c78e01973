/* Replaces one file again and again on a thread of its own, so that a slow disk holds up nothing.
 * A stream gets only the last contents, as the writer finishes and so after what burn prints. */
#ifndef TOOLS_BURN_OUTPUT_WRITER_H
#define TOOLS_BURN_OUTPUT_WRITER_H

#include "base/buffer.h"

typedef struct burn_writer burn_writer;

/* NULL if there is no memory or no thread. */
burn_writer *burn_writer_start(const char *path);

/* Takes over the contents, and drops any earlier ones whose turn has not come. */
void burn_writer_submit(burn_writer *self, buffer *contents);

/* Waits, at most until os_seconds() reaches `deadline`, and releases the writer. Gives the error of
 * the last write, or ETIMEDOUT. */
int burn_writer_finish(burn_writer *self, double deadline);

#endif
