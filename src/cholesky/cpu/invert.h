/* Selected inversion in the CPU's own engine. */
#ifndef CHOLESKY_CPU_INVERT_H
#define CHOLESKY_CPU_INVERT_H

#include "cholesky/engine.h"
#include "cholesky/inverse/ancestors.cuh"

typedef struct cpu_inversion {
    numeric factor;
    ancestor_tables ancestors;
    void *z;         /* laid out like the factor */
    double *scratch; /* cpu_inversion_scratch() elements */
    /* For each of the caller's values, its place in Z. They go to `inverse`. */
    const int64_t *places;
    int64_t value_count, stride;
    void *inverse;
} cpu_inversion;

int64_t cpu_inversion_scratch(const symbolic *analysis);
aw_status cpu_invert(aw_stream *stream, const cpu_inversion *job);

#endif
