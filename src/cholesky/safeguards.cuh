/* What keeps a wrong answer from passing, one item at a time. Both C and kernels include it, so the
 * two engines give the same verdicts and only their loops differ.
 *
 * Singularity. Let M = L L' be the computed factorization of A. Rounding changes row i by about
 * N(i) = epsilon roundings(i) A(i, i), so A cannot be told from a singular matrix if some x has
 *     x' M x <= x' N x.
 * No single pivot shows that: what is left of a zero pivot is the rounding of the heaviest rows
 * that were eliminated into it, which may be far above its own diagonal element. So we look for
 * such an x by inverse iteration, x = inverse(M) D^(1/2) z, with D the diagonal and z
 * pseudo-random. The test is one-sided: a matrix is refused only for an x that has been found.
 *
 * Mixed precision. The factor is of S A S, where S holds powers of two that bring the diagonal near
 * 1. That changes no digit, and lets a float hold a matrix of any scale. S A S is kept in double,
 * because a matrix that fails the test above may still be one that refinement solves. Each step of
 * refinement multiplies the error by I - inverse(M) A, so we apply that to x again and again, and
 * see whether x vanishes. Its part along a null vector of A never does. */
#ifndef CHOLESKY_SAFEGUARDS_CUH
#define CHOLESKY_SAFEGUARDS_CUH

#include "base/scalar.h"
#include "cholesky/layout.cuh"

#include <math.h>
#ifndef __cplusplus
#include <stdbool.h>
#endif

/* Which element a value is. row > column if it is read, and row < column if it is a mirror. */
typedef struct value_element {
    int32_t row, column;
} value_element;

/* Two values that a symmetric matrix has equal. */
typedef struct mirror_pair {
    int64_t value, mirror; /* the second is -1 if the pattern lacks it, and so it is zero */
    int32_t row, column;
    int32_t is_in_diagonal_block, unused;
} mirror_pair;

/* For the mirrors off the diagonal blocks, or for those in them. Either may be left all zero. */
typedef struct mirror_tally {
    uint64_t first_difference; /* counted back from the last pair, from 1; or 0 */
    uint64_t has_nonzero;
} mirror_tally;

typedef enum defect { DEFECT_NONE, DEFECT_UNSYMMETRIC, DEFECT_PIVOT, DEFECT_SINGULAR } defect;

/* Laid out like aw_cholesky_report. */
typedef struct pivot_report {
    int64_t row, block;
    double log_determinant, smallest_pivot;
} pivot_report;

/* What has become of the error that indefinite.cuh's probe refines. */
typedef enum probe_state { PROBE_UNDECIDED, PROBE_VANISHED, PROBE_STUCK } probe_state;

/* All that is known of one member. */
typedef struct diagnosis {
    pivot_report report;
    int32_t defect;
    int32_t column;    /* of an element that differs from its mirror */
    double eigenvalue; /* x' M x / x' D x: at least the smallest, of M with a unit diagonal */
    double energy;     /* x' M x */
    mirror_tally mirrors[2];
    int64_t columns, negative, replaced; /* counts of pivots */
    int32_t probe_state, probe_row;
} diagnosis;

/* Tables that both engines have. */
typedef struct row_tables {
    const int32_t *row_at, *first_rows;
    const int64_t *diagonal_places, *diagonal_values; /* as from plan_place_values */
} row_tables;

typedef struct safeguards {
    int64_t rows, blocks, value_count, mirror_count, factor_size, members;
    scalar factor_type, value_type;
    double epsilon, least_normal; /* of the factor's */

    row_tables tables;
    const float *roundings; /* for each position */
    const mirror_pair *mirrors;
    const value_element *elements; /* in mixed precision, and for an indefinite matrix */

    /* Each has the members one after another, and is in the caller's order. */
    const void *factor;
    const double *diagonal; /* as it was loaded: damped, and scaled */
    diagnosis *diagnoses;
    void *probe_b, *probe_x;
    /* In mixed precision: S, and S A S as its diagonal and the rest. */
    double *scales, *scaled_diagonal, *scaled_values;

    /* For an indefinite matrix, as indefinite.cuh explains. */
    pivot_rule *rules; /* by position */
    double *row_sizes;
    void *kept_values;                      /* NULL if nothing will refine or probe */
    void *kept_diagonal, *shifted_diagonal; /* damped; and that with the shift too */
} safeguards;

/* Steps that treat each item of each member by itself. */
typedef enum item_step {
    SCALE_DIAGONAL,  /* for each row. With a power of 0, S is the identity. */
    SCALE_VALUES,    /* for each value */
    SCALE_VECTORS,   /* for each position of each vector: output = S^power input, from `first` on */
    UNSCALE_INVERSE, /* for each value of the output */
    COMPARE_MIRRORS, /* for each pair */
    BEGIN_PROBE,     /* for each position; those from `first` on are left out */
    RENEW_PROBE,     /* b = D x */
    REFINE_PROBE,    /* b = b - A x, which is (M - A) x */
    CUT_PROBE,

    /* For an indefinite matrix */
    MEASURE_DIAGONAL, /* for each row */
    MEASURE_VALUES,   /* for each value */
    SET_RULES,        /* for each position */
    BEGIN_ERROR,      /* for each position; those from `first` on are left out */
    CUT_CORRECTION,
    CORRECT_ERROR,
} item_step;

typedef struct item_job {
    int32_t step, power;
    int64_t count, first;
    const void *input, *added_diagonal;
    void *output;
    int64_t leading, stride;
    double damping, relative_damping;
    aw_block_map map; /* of the values */
    const int8_t *signs;
    double shift, pivot_threshold, pivot_replacement;
} item_job;

/* Scaling */

AW_ANYWHERE_ double damped_diagonal(const safeguards *self, const item_job *job, int64_t member,
                                    int64_t row) {
    scalar type = self->value_type;
    int64_t source = self->tables.diagonal_values[row];
    double element = source < 0 ? 0 : scalar_at(job->input, type, member * job->stride + source);
    element = element * (1 + job->relative_damping) + job->damping;
    if (!job->added_diagonal) return element;
    return element + scalar_at(job->added_diagonal, type, member * self->rows + row);
}

AW_ANYWHERE_ void scale_diagonal(const safeguards *self, const item_job *job, int64_t member,
                                 int64_t row) {
    int64_t at = member * self->rows + row;
    double element = damped_diagonal(self, job, member, row);
    double size = self->row_sizes ? self->row_sizes[at] * self->row_sizes[at] : element;

    int exponent = 0;
    if (job->power && size > 0 && size <= DBL_MAX) frexp(size, &exponent);
    double scale = self->scales[at] = ldexp(1.0, -exponent / 2);
    element = element * scale * scale;
    /* What a float would lose must fail, as what it cannot reach does. */
    size = size * scale * scale;
    self->scaled_diagonal[at] = size > 0 && size < FLT_MIN ? NAN : element;
}

AW_ANYWHERE_ void scale_value(const safeguards *self, const item_job *job, int64_t member,
                              int64_t index) {
    value_element own = self->elements[index];
    const double *scales = self->scales + member * self->rows;
    double value =
        own.row > own.column ? ((const double *)job->input)[member * job->stride + index] : 0;
    self->scaled_values[member * self->value_count + index] =
        value * scales[own.row] * scales[own.column];
}

AW_ANYWHERE_ void scale_vector(const safeguards *self, const item_job *job, int64_t member,
                               int64_t index) {
    int64_t vector = index / self->rows, position = index - vector * self->rows;
    int32_t row = self->tables.row_at[position];
    int64_t at = member * job->stride + vector * job->leading + row;
    double scale = position < job->first ? 1 : self->scales[member * self->rows + row];
    double value = ((const double *)job->input)[at];
    ((double *)job->output)[at] = job->power > 0 ? value * scale : value / scale;
}

AW_ANYWHERE_ void unscale_inverse(const safeguards *self, const item_job *job, int64_t member,
                                  int64_t index) {
    value_element own = self->elements[index];
    const double *scales = self->scales + member * self->rows;
    double *value = (double *)job->output + member * job->stride + index;
    *value = *value * scales[own.row] * scales[own.column];
}

/* Symmetry */

AW_ANYWHERE_ void raise_to(uint64_t *shared, uint64_t value) {
#ifdef __cplusplus
    if (*(volatile uint64_t *)shared < value) atomicMax(shared, value);
#else
    uint64_t seen = __atomic_load_n(shared, __ATOMIC_RELAXED);
    while (seen < value && !__atomic_compare_exchange_n(shared, &seen, value, true,
                                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
#endif
}

/* The square root of A(row, row), in the caller's own scale. */
AW_ANYWHERE_ double diagonal_root(const safeguards *self, int64_t member, int32_t row) {
    int64_t at = member * self->rows + row;
    if (self->row_sizes) return self->row_sizes[at];
    double root = sqrt(fabs(self->diagonal[at]));
    return self->scales ? root / self->scales[at] : root;
}

/* An element that was summed from products has an error of some epsilons of sqrt(A(i, i) A(j, j)),
 * however small cancellation has made the element itself. */
AW_ANYWHERE_ void compare_mirror(const safeguards *self, const item_job *job, int64_t member,
                                 int64_t index) {
    mirror_pair pair = self->mirrors[index];
    scalar type = self->value_type;
    int64_t start = member * job->stride;
    double value = scalar_at(job->input, type, start + pair.value);
    double mirror = pair.mirror < 0 ? 0 : scalar_at(job->input, type, start + pair.mirror);
    mirror_tally *tally = &self->diagnoses[member].mirrors[pair.is_in_diagonal_block];
    if (mirror != 0) raise_to(&tally->has_nonzero, 1);
    if (value == mirror || !(fabs(value) <= DBL_MAX)) return; /* a pivot will show the second */
    double size = diagonal_root(self, member, pair.row) * diagonal_root(self, member, pair.column);
    if (!(fabs(value - mirror) <= (type == SCALAR_DOUBLE ? 1e-12 : 1e-5) * fmax(size, fabs(value))))
        raise_to(&tally->first_difference, (uint64_t)(self->mirror_count - index));
}

/* Inverse iteration */

/* From -0.5 to 1. The mean favours the commonest null vector, which has one sign throughout. */
AW_ANYWHERE_ double pseudo_random(int32_t row) {
    uint64_t bits = ((uint64_t)row + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 31) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 29) * UINT64_C(0x94d049bb133111eb);
    return (double)(bits >> 40) * (1.5 / (1 << 24)) - 0.5;
}

AW_ANYWHERE_ int64_t block_of_row(const safeguards *self, int64_t row) {
    int64_t block = -1;
    for (int64_t past = self->blocks; past - block > 1;) {
        int64_t middle = (block + past) / 2;
        if (self->tables.first_rows[middle] <= row)
            block = middle;
        else
            past = middle;
    }
    return block;
}

AW_ANYWHERE_ double scaled_row_times_probe(const safeguards *self, const aw_block_map *map,
                                           int64_t member, int32_t row) {
    const double *x = (const double *)self->probe_x + member * self->rows;
    const double *values = self->scaled_values + member * self->value_count;
    int64_t i = block_of_row(self, row);
    int32_t r = row - map->first_rows[i];
    double sum = self->diagonal[member * self->rows + row] * x[row];
    for (int64_t e = map->starts[i]; e < map->starts[i + 1]; e++) {
        int32_t j = map->columns[e], first = map->first_rows[j];
        for (int32_t c = 0; c < map->first_rows[j + 1] - first; c++)
            sum += x[first + c] * values[i == j && c > r ? aw_block_element(map->blocks[e], c, r)
                                                         : aw_block_element(map->blocks[e], r, c)];
    }
    return sum;
}

AW_ANYWHERE_ void set_probe(const safeguards *self, const item_job *job, int64_t member,
                            int64_t position) {
    scalar type = self->value_type;
    bool is_left_out = position >= job->first;
    int32_t row = self->tables.row_at[position];
    int64_t at = member * self->rows + row;
    if (job->step == CUT_PROBE) {
        if (is_left_out) set_scalar(self->probe_x, type, at, 0);
        return;
    }
    if (job->step == REFINE_PROBE) {
        if (!is_left_out)
            ((double *)self->probe_b)[at] -= scaled_row_times_probe(self, &job->map, member, row);
        return;
    }
    double root = sqrt(fabs(self->diagonal[at])), z = pseudo_random(row);
    /* The eigenvalue undoes the growth of the last step. */
    if (job->step == RENEW_PROBE)
        z = root * scalar_at(self->probe_x, type, at) * self->diagnoses[member].eigenvalue;
    set_scalar(self->probe_b, type, at, is_left_out ? 0 : root * z);
}

/* The verdict is a sum over the factored positions. */

typedef struct inspection {
    int64_t columns;
    double tolerance;
    int32_t has_probe, probe_step; /* the second counts from 0 */
    pivot_report *reports;         /* NULL, or a second place for each member's */
    void *summaries;               /* the same */
    int64_t summary_size;
} inspection;

typedef struct pivot_sums {
    int64_t first_bad; /* a position, or INT64_MAX */
    double log_determinant, smallest_pivot;
    double x_m_x, x_d_x, x_n_x; /* the last without its epsilon */
    /* A small pivot where x is large is the one to blame. */
    double blame;
    int64_t most_blamed;
    int32_t negative, replaced;
} pivot_sums;

AW_ANYWHERE_ pivot_sums no_pivots(void) {
    pivot_sums none = {INT64_MAX, 0, 1, 0, 0, 0, -1, 0, 0, 0};
    return none;
}

AW_ANYWHERE_ void add_pivot_sums(pivot_sums *sum, const pivot_sums *more) {
    if (more->first_bad < sum->first_bad) sum->first_bad = more->first_bad;
    sum->log_determinant += more->log_determinant;
    if (more->smallest_pivot < sum->smallest_pivot) sum->smallest_pivot = more->smallest_pivot;
    sum->negative += more->negative;
    sum->replaced += more->replaced;
    sum->x_m_x += more->x_m_x;
    sum->x_d_x += more->x_d_x;
    sum->x_n_x += more->x_n_x;
    if (more->blame > sum->blame) {
        sum->blame = more->blame;
        sum->most_blamed = more->most_blamed;
    }
}

AW_ANYWHERE_ pivot_sums inspect_pivot(const safeguards *self, const inspection *job, int64_t member,
                                      int64_t position) {
    int32_t row = self->tables.row_at[position];
    int64_t at = member * self->rows + row;
    double root = scalar_at(self->factor, self->factor_type,
                            member * self->factor_size + self->tables.diagonal_places[row]);
    double diagonal = fabs(self->diagonal[at]), fraction = root * (root / diagonal);
    pivot_sums own = no_pivots();
    if (!(root > 0 && root <= DBL_MAX && (job->tolerance == 0 || fraction > job->tolerance)))
        own.first_bad = position;
    own.log_determinant = 2 * log(self->scales ? root / self->scales[at] : root);
    own.smallest_pivot = fraction;
    if (!job->has_probe) return own;

    double x = scalar_at(self->probe_x, self->value_type, at);
    /* Subnormal numbers are rounded no more finely than the least normal one. */
    own.x_m_x = x * scalar_at(self->probe_b, self->value_type, at);
    own.x_d_x = x * diagonal * x;
    own.x_n_x = x * (fmax(diagonal, self->least_normal)) * x * self->roundings[position];
    own.blame = own.x_d_x / fraction;
    own.most_blamed = position;
    return own;
}

AW_ANYWHERE_ bool is_singular(const safeguards *self, const pivot_sums *sum) {
    return !(sum->x_m_x >= self->epsilon * sum->x_n_x && sum->x_m_x <= DBL_MAX);
}

#endif
