/* The safeguards of A = L S L', one item at a time. Both C and kernels include it.
 *
 * Row sizes. A diagonal that may be zero says little about its row's scale. So row i gets the size
 *     w(i) = the largest of sqrt |A(i, i)| and each |A(i, j)| / sqrt max(|A(j, j)|, |A(i, j)|).
 * Then no |A(i, j)| is above w(i) w(j), and w(i)^2 is about what eliminating a neighbour leaves on
 * the diagonal. If A is positive definite, it is that diagonal.
 *
 * Replaced pivots. The order is fixed, so a pivot may be next to nothing although A is far from
 * singular. One of sqrt(epsilon) w(i)^2 takes its place. That makes the change to A about as large
 * as the rounding errors of the growth that follows, and refinement removes both.
 *
 * The probe. A step of refinement with the factor, M, turns an error e into e - inverse(M) A e. We
 * do that to a pseudo-random e until it vanishes or stops shrinking. Its part along a null vector
 * of A never shrinks. If all of it does, the eigenvalues of inverse(M) A are within 1 of 1. So no
 * matrix between M and A is singular, and the two have the same inertia. */
#ifndef CHOLESKY_INDEFINITE_CUH
#define CHOLESKY_INDEFINITE_CUH

#include "cholesky/safeguards.cuh"

/* Sizes and rules */

AW_ANYWHERE_ double expected_sign(const item_job *job, int64_t row) {
    return !job->signs ? 0 : (job->signs[row] > 0) - (job->signs[row] < 0);
}

AW_ANYWHERE_ void measure_diagonal(const safeguards *self, const item_job *job, int64_t member,
                                   int64_t row) {
    int64_t at = member * self->rows + row;
    double element = damped_diagonal(self, job, member, row);
    set_scalar(self->kept_diagonal, self->value_type, at, element);
    element += job->shift * expected_sign(job, row);
    set_scalar(self->shifted_diagonal, self->value_type, at, element);
    self->row_sizes[at] = sqrt(fabs(element));
}

/* The bits of positive doubles are ordered as the numbers are. */
AW_ANYWHERE_ void raise_size(double *size, double element, double other_diagonal) {
    union {
        double number;
        uint64_t bits;
    } least = {element / sqrt(other_diagonal > element ? other_diagonal : element)};
    raise_to((uint64_t *)size, least.bits);
}

AW_ANYWHERE_ void measure_value(const safeguards *self, const item_job *job, int64_t member,
                                int64_t index) {
    scalar type = self->value_type;
    double value = scalar_at(job->input, type, member * job->stride + index);
    if (self->kept_values)
        set_scalar(self->kept_values, type, member * self->value_count + index, value);
    value_element own = self->elements[index];
    if (own.row <= own.column) return;
    int64_t i = member * self->rows + own.row, j = member * self->rows + own.column;
    double of_row = fabs(scalar_at(self->shifted_diagonal, type, i));
    double of_column = fabs(scalar_at(self->shifted_diagonal, type, j));
    value = fabs(value);
    if (value == 0 || !(value <= DBL_MAX) || value * value < of_row * of_column) return;
    raise_size(&self->row_sizes[i], value, of_column);
    raise_size(&self->row_sizes[j], value, of_row);
}

/* With no expected sign, a replacement has the diagonal's. A zero there is as a rule a
 * constraint's, whose pivot is negative. A float's threshold is below its epsilon, because the
 * small pivots of interior-point methods are real, and refinement is slow to undo their
 * replacement. */
AW_ANYWHERE_ void set_rule(const safeguards *self, const item_job *job, int64_t member,
                           int64_t position) {
    int32_t row = self->tables.row_at[position];
    int64_t at = member * self->rows + row;
    bool is_double = self->factor_type == SCALAR_DOUBLE;
    double scale = self->scales ? self->scales[at] : 1, size = self->row_sizes[at] * scale;
    double threshold = job->pivot_threshold != 0 ? job->pivot_threshold * scale * scale
                                                 : (is_double ? 1e-14 : 1e-9) * size * size;
    double replacement = job->pivot_replacement != 0 ? job->pivot_replacement * scale * scale
                                                     : (is_double ? 1e-8 : 3e-4) * size * size;
    if (job->pivot_replacement == 0 && replacement < threshold) replacement = threshold;
    double expected = expected_sign(job, row);
    bool is_positive =
        expected != 0 ? expected > 0 : scalar_at(self->shifted_diagonal, self->value_type, at) > 0;
    pivot_rule rule = {expected > 0 ? -INFINITY : -threshold, expected < 0 ? INFINITY : threshold,
                       is_positive ? replacement : -replacement, false};
    self->rules[member * self->rows + position] = rule;
}

/* The probe keeps e in probe_x, and its correction in probe_b. */

AW_ANYWHERE_ void set_error_probe(const safeguards *self, const item_job *job, int64_t member,
                                  int64_t position) {
    scalar type = self->value_type;
    int32_t row = self->tables.row_at[position];
    int64_t at = member * self->rows + row;
    if (position >= job->first) {
        set_scalar(job->step == BEGIN_ERROR ? self->probe_x : self->probe_b, type, at, 0);
    } else if (job->step == BEGIN_ERROR) {
        double z = pseudo_random(row), size = self->row_sizes[at];
        set_scalar(self->probe_x, type, at, (z < 0 ? z - 0.5 : z + 0.5) / (size > 0 ? size : 1));
    } else if (job->step == CORRECT_ERROR) {
        set_scalar(self->probe_x, type, at,
                   scalar_at(self->probe_x, type, at) - scalar_at(self->probe_b, type, at));
    }
}

/* The verdict */

AW_ANYWHERE_ pivot_sums inspect_signed_pivot(const safeguards *self, const inspection *job,
                                             int64_t member, int64_t position) {
    int32_t row = self->tables.row_at[position];
    int64_t at = member * self->rows + row;
    double root = scalar_at(self->factor, self->factor_type,
                            member * self->factor_size + self->tables.diagonal_places[row]);
    pivot_sums own = no_pivots();
    own.negative = root < 0;
    own.replaced = self->rules[member * self->rows + position].was_used != 0;
    root = fabs(self->scales ? root / self->scales[at] : root);
    double size = self->row_sizes[at], fraction = (root / size) * (root / size);
    if (!(root > 0 && root <= DBL_MAX && (job->tolerance == 0 || fraction > job->tolerance)))
        own.first_bad = position;
    own.log_determinant = 2 * log(root);
    own.smallest_pivot = fraction;
    if (!job->has_probe) return own;

    double error = scalar_at(self->probe_x, self->value_type, at) * (size > 0 ? size : 1);
    own.blame = own.x_d_x = error * error;
    own.most_blamed = position;
    return own;
}

enum { MOST_PROBE_STEPS = 40 };

/* Each of e's elements began near 1. It may grow at first, as the sizes give only a rough norm. A
 * member's verdict stands once it is made, however many steps the others take. */
AW_ANYWHERE_ void follow_error(const safeguards *self, const inspection *job, diagnosis *own,
                               const pivot_sums *sum) {
    const double vanished = 1e-12, slowest = 0.5; /* for the sum of squares */
    if (!job->probe_step) own->probe_state = PROBE_UNDECIDED;
    if (!job->has_probe || own->probe_state != PROBE_UNDECIDED) return;
    double limit = job->probe_step < 2 ? DBL_MAX : slowest * own->energy;
    if (sum->x_d_x <= vanished)
        own->probe_state = PROBE_VANISHED;
    else if (!(sum->x_d_x < limit) || job->probe_step == MOST_PROBE_STEPS - 1)
        own->probe_state = PROBE_STUCK;
    own->energy = sum->x_d_x;
    own->probe_row = self->tables.row_at[sum->most_blamed];
}

#endif
