/* Checking the sizes and letters that a routine is given. The names are for the message. */
#ifndef LINALG_CHECK_H
#define LINALG_CHECK_H

#include "linalg/dense.h"

aw_status check_size(const char *caller, const char *name, int64_t size);
aw_status check_transpose(const char *caller, const char *name, aw_transpose letter,
                          bool *is_transposed);

/* `letters` is the two that it may be, and `is_second` tells which. */
aw_status check_letter(const char *caller, const char *name, int given, const char *letters,
                       bool *is_second);

#endif
