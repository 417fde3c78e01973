#ifndef TESTS_INTEROP_THROUGH_COMPAT_H
#define TESTS_INTEROP_THROUGH_COMPAT_H

#include <stdbool.h>

/* The work is left on the default stream. NULL if a call fails. */
float *scaled_copy_through_compat(const float *x, int count, float factor);
bool free_through_compat(float *x);

#endif
