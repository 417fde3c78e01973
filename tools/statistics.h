#ifndef TOOLS_STATISTICS_H
#define TOOLS_STATISTICS_H

#include <stddef.h>

/* Sorts the values, and interpolates between the two nearest. NaN if there are none. */
double quantile(double *values, size_t count, double fraction);

static inline double median(double *values, size_t count) { return quantile(values, count, 0.5); }

#endif
