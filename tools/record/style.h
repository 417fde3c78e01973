/* How verdicts and numbers look on a terminal. */
#ifndef TOOLS_RECORD_STYLE_H
#define TOOLS_RECORD_STYLE_H

#include "record/format.h"

/* A terminal that can move its cursor. */
bool is_screen(FILE *stream);

/* Appends text that is already escaped, in the verdict's colour if the stream may have colours. */
void append_coloured(buffer *out, FILE *stream, burn_verdict verdict, const char *text);

/* As in "faulty [injected: flip] (1 wrong answer)", with a new line, for standard output. */
void append_verdict(buffer *out, burn_verdict verdict, const char *injected, const char *reason);

typedef struct number_text {
    char text[24];
} number_text;

/* Each gives "-" for NaN. */
number_text whole_text(double number);
number_text rate_text(double rate);        /* three or four digits */
number_text duration_text(double seconds); /* 1:05, or 2:00:00 */

static inline const char *plural(size_t count) { return count == 1 ? "" : "s"; }

#endif
