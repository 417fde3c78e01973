/* A matrix that a test writes out element by element, as plain CSR. */
#ifndef TESTS_CHOLESKY_SMALL_MATRIX_H
#define TESTS_CHOLESKY_SMALL_MATRIX_H

#include "cholesky/trial.h"

typedef struct small_matrix {
    int32_t size;
    double *dense; /* column-major */
} small_matrix;

static inline small_matrix small_zeros(int32_t size) {
    return (small_matrix){size, fixture_memory((int64_t)size * size, sizeof(double))};
}

static inline double *element_of(small_matrix a, int64_t row, int64_t column) {
    return &a.dense[row + column * a.size];
}

static inline void add_spring(small_matrix a, int32_t i, int32_t j, double stiffness) {
    *element_of(a, i, i) += stiffness;
    *element_of(a, j, j) += stiffness;
    *element_of(a, i, j) -= stiffness;
    *element_of(a, j, i) -= stiffness;
}

/* A chain of unit springs that is tied down at both ends. */
static inline small_matrix tied_chain(int32_t size) {
    small_matrix a = small_zeros(size);
    for (int32_t i = 1; i < size; i++) add_spring(a, i - 1, i, 1);
    *element_of(a, 0, 0) += 1;
    *element_of(a, size - 1, size - 1) += 1;
    return a;
}

typedef struct factored {
    aw_cholesky *solver;
    void *values;
} factored;

/* The pattern has the nonzeros of both triangles. */
static inline factored factor_small(small_matrix a, uint64_t pattern_flags,
                                    const aw_cholesky_options *options) {
    int64_t most = (int64_t)a.size * a.size;
    int32_t *starts = fixture_memory(a.size + 1, sizeof *starts), count = 0;
    int32_t *indices = fixture_memory(most, sizeof *indices);
    double *values = fixture_memory(most, sizeof *values);
    for (int32_t line = 0; line < a.size; starts[++line] = count) {
        for (int32_t index = 0; index < a.size; index++) {
            double value = pattern_flags & AW_PATTERN_BY_COLUMNS ? *element_of(a, index, line)
                                                                 : *element_of(a, line, index);
            if (value == 0) continue;
            indices[count] = index;
            values[count++] = value;
        }
    }
    bool is_float = options && options->precision == AW_PRECISION_FLOAT;
    factored made = {solver_of(AW_PATTERN(.size = a.size, .starts = starts, .indices = indices,
                                          .flags = pattern_flags),
                               options),
                     upload_reals(stream, is_float, values, count)};
    OK(aw_cholesky_factor(stream, made.solver, made.values, NULL));
    return made;
}

static inline aw_status check_small(small_matrix a, uint64_t pattern_flags, int64_t precision) {
    factored made = factor_small(a, pattern_flags, AW_CHOLESKY_OPTIONS(.precision = precision));
    return aw_cholesky_check(stream, made.solver, 0, NULL);
}

#endif
