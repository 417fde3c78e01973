/* Printing that keeps names as text, whatever characters they hold. */
#ifndef TOOLS_RECORD_ESCAPE_H
#define TOOLS_RECORD_ESCAPE_H

#include "base/buffer.h"

/* Each is buffer_print, except that what the conversions give is escaped, while the rest of the
 * format stands as it is. A control character is spelt out, as in \x1b. The conversions are %%, %s,
 * %d, %zu, %lld, %f and %g, with any flags, width and precision in digits. */
void print_plain(buffer *out, const char *format, ...) PRINTF_LIKE(2);  /* for a terminal */
void print_markup(buffer *out, const char *format, ...) PRINTF_LIKE(2); /* HTML and XML */
void print_metric(buffer *out, const char *format, ...) PRINTF_LIKE(2); /* Prometheus */

#endif
