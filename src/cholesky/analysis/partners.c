/* Which rows of an indefinite matrix cannot be pivots by themselves, and a partner for each.
 *
 * A row c with nothing on its diagonal is "weak". Eliminating a neighbour v leaves it the pivot
 * -a_cv^2 / a_vv, so the partners are chosen to make the product of those largest, with no row a
 * partner to two. Without typical values, only the pattern shows what is weak, and all neighbours
 * look alike. */
#include "cholesky/analysis/analysis.h"
#include "cholesky/analysis/assignment.h"

#include <float.h>
#include <math.h>

/* A diagonal element below this is weak, in the matrix scaled to rows of magnitude 1. */
static const double negligible = 1e-10;

typedef struct survey {
    const pattern *matrix;
    const aw_cholesky_options *options;
    const int32_t *block_stages;
    int32_t size, factored_stages;
    value_element *elements;
    /* For each row. */
    double *scales, *diagonal;
    int32_t *stages, *degrees, *partners;
    int64_t *starts;
    offer *offers;
} survey;

static bool lacks_a_diagonal_block(const pattern *matrix) {
    for (int32_t line = 0; line < matrix->size; line++)
        if (pattern_find(matrix, line, line) < 0) return true;
    return false;
}

/* Zero for a value that is not read. One that is not finite is the factorization's to refuse. */
static double magnitude(const survey *self, int64_t i) {
    value_element at = self->elements[i];
    const void *values = self->options->typical_values;
    if (at.row < at.column) return 0;
    if (!values) return 1;
    double size = self->options->precision == AW_PRECISION_FLOAT
                      ? fabsf(((const float *)values)[i])
                      : fabs(((const double *)values)[i]);
    return size <= DBL_MAX ? size * self->scales[at.row] * self->scales[at.column] : 0;
}

/* Ruiz's iteration. It uses `diagonal` for each row's largest element, and leaves it zero. */
static void equilibrate(const survey *self) {
    enum { SWEEPS = 4 };
    double *largest = self->diagonal;
    int32_t rows = self->size;
    for (int32_t row = 0; row < rows; row++) self->scales[row] = 1;
    for (int sweep = 0; sweep < SWEEPS && self->options->typical_values; sweep++) {
        for (int64_t i = 0; i < pattern_value_count(self->matrix); i++) {
            value_element at = self->elements[i];
            double size = magnitude(self, i);
            largest[at.row] = MAX(largest[at.row], size);
            largest[at.column] = MAX(largest[at.column], size);
        }
        for (int32_t row = 0; row < rows; row++) {
            if (largest[row] > 0) self->scales[row] /= sqrt(largest[row]);
            largest[row] = 0;
        }
    }
}

static bool is_weak(const survey *self, int32_t row) {
    return self->diagonal[row] < negligible && self->stages[row] < self->factored_stages;
}

/* The rows of one block keep their order. */
static bool may_take(const survey *self, int32_t row, int32_t partner) {
    const int32_t *first_rows = self->matrix->first_rows;
    if (!is_weak(self, row) || self->stages[partner] > self->stages[row]) return false;
    return partner < row || self->size == self->matrix->size ||
           partner >= first_rows[count_less(first_rows, self->matrix->size, row + 1)];
}

/* -log2 of the pivot that it would leave, with no credit for a tiny a_vv, which loses digits. Of
 * partners that are as good, one with fewer neighbours makes less fill. */
static int32_t cost_of(const survey *self, int32_t partner, double coupling) {
    enum { DEGREE_CLASSES = 8, LARGEST_LOG = 16, FOR_A_WEAK_PARTNER = 40 };
    double pivot = coupling * coupling / MAX(self->diagonal[partner], 1.0 / 16);
    int32_t bits = LARGEST_LOG - ilogb(MIN(MAX(pivot, DBL_MIN), 1 << LARGEST_LOG)) +
                   is_weak(self, partner) * FOR_A_WEAK_PARTNER;
    return DEGREE_CLASSES * bits + MIN(ilogb(self->degrees[partner]), DEGREE_CLASSES - 1);
}

/* Counts them, or once there is room lists them. */
static void find_offers(const survey *self) {
    for (int64_t i = 0; i < pattern_value_count(self->matrix); i++) {
        int32_t ends[] = {self->elements[i].row, self->elements[i].column};
        double coupling = magnitude(self, i);
        for (int side = 0; side < 2 && ends[0] != ends[1] && coupling > 0; side++) {
            int32_t row = ends[side], partner = ends[!side];
            if (!may_take(self, row, partner)) continue;
            int64_t at = self->starts[row + 1]++;
            if (self->offers) self->offers[at] = (offer){partner, cost_of(self, partner, coupling)};
        }
    }
}

/* Gives the count of weak rows. */
static int32_t measure_rows(const survey *self) {
    const pattern *matrix = self->matrix;
    for (int64_t i = 0; i < pattern_value_count(matrix); i++) {
        value_element at = self->elements[i];
        if (at.row == at.column) self->diagonal[at.row] = magnitude(self, i);
        self->degrees[at.row] += at.row > at.column;
        self->degrees[at.column] += at.row > at.column;
    }
    int32_t count = 0;
    for (int32_t block = 0; block < matrix->size; block++) {
        for (int32_t row = matrix->first_rows[block]; row < matrix->first_rows[block + 1]; row++) {
            self->stages[row] = self->block_stages ? self->block_stages[block] : 0;
            count += is_weak(self, row);
        }
    }
    return count;
}

static aw_status find_with(survey *self) {
    int32_t size = self->size;
    if (!RAW_ARRAY(self->elements, pattern_value_count(self->matrix)) ||
        !RAW_ARRAY(self->scales, size) || !NEW_ARRAY(self->diagonal, size) ||
        !RAW_ARRAY(self->stages, size) || !NEW_ARRAY(self->degrees, size))
        return out_of_host_memory();
    pattern_list_elements(self->matrix, self->elements);
    equilibrate(self);
    if (!measure_rows(self)) return AW_OK;

    if (!NEW_ARRAY(self->starts, size + 1) || !RAW_ARRAY(self->partners, size))
        return out_of_host_memory();
    find_offers(self);
    if (!RAW_ARRAY(self->offers, open_buckets(self->starts, size))) return out_of_host_memory();
    find_offers(self);
    TRY(assign_columns(size, self->starts, self->offers, self->partners));
    for (int32_t row = 0; row < size; row++)
        if (!is_weak(self, row)) self->partners[row] = NOT_WEAK;
    return AW_OK;
}

aw_status find_partners(const pattern *matrix, const aw_cholesky_options *options,
                        const int32_t *block_stages, int32_t **partners) {
    if (!options->typical_values && !lacks_a_diagonal_block(matrix)) return AW_OK;
    int32_t stage_count = (int32_t)options->range_count + 1 + (options->kept_count > 0);
    survey self = {matrix, options, block_stages, .size = matrix->first_rows[matrix->size],
                   .factored_stages = stage_count - ((options->flags & AW_CHOLESKY_PARTIAL) != 0)};
    aw_status status = find_with(&self);
    *partners = self.partners;
    FREE_ALL(self.elements, self.scales, self.diagonal, self.stages, self.degrees, self.starts,
             self.offers);
    return status;
}
