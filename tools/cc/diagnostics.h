/* Each front end reads the whole source, so most of what one says, the others say too. */
#ifndef TOOLS_CC_DIAGNOSTICS_H
#define TOOLS_CC_DIAGNOSTICS_H

#include "cc/words.h"

/* Appends to `shown` each diagnostic of the log, with its notes, unless an earlier log had it. */
void diagnostics_merge(const char *log, strings *seen, buffer *shown);

#endif
