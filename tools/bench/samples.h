/* Repeated measurements of one thing. A zeroed set is empty. */
#ifndef TOOLS_BENCH_SAMPLES_H
#define TOOLS_BENCH_SAMPLES_H

#include <stddef.h>

enum { MAX_SAMPLES = 1024 };

typedef struct samples {
    double values[MAX_SAMPLES];
    size_t count;
} samples;

/* Ignores NaN, and whatever comes once the set is full. */
void samples_add(samples *self, double value);

/* Each is NaN for an empty set. The spread is the interquartile range over the median. */
double samples_median(samples *self);
double samples_mean(const samples *self);
double samples_spread(samples *self);

#endif
