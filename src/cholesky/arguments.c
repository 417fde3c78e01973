/* The checks of arguments that the public functions share. */
#include "cholesky/solver.h"

#include "runtime/matrix_argument.h"
#include "runtime/uses.h"

#include <inttypes.h>
#include <math.h>

aw_status solver_ready(aw_stream *stream, const aw_cholesky *solver, const char *caller) {
    TRY(stream_ready(stream, caller));
    if (!solver) return invalid("%s: solver is NULL", caller);
    if (solver->device == stream->device) return capture_uses(stream, solver);
    return invalid("%s: the solver is of %s, and the stream of %s", caller,
                   device_id(solver->device), device_id(stream->device));
}

aw_status solver_check_cuts(const aw_cholesky *solver, int64_t from, int64_t to,
                            const char *caller) {
    TRY(solver_check_cut(solver, from, caller));
    TRY(solver_check_cut(solver, to, caller));
    return from <= to
               ? AW_OK
               : invalid("%s: from_cut, %" PRId64 ", is past to_cut, %" PRId64, caller, from, to);
}

/* A step from one item to the next must clear it, and that many steps must fit in memory. */
static aw_status settle_step(int64_t *step, const char *name, int64_t length, int64_t count,
                             const char *caller) {
    if (!*step) *step = length;
    if (*step < length)
        return invalid("%s: %s is %" PRId64 ", less than %" PRId64, caller, name, *step, length);
    if (*step > INT64_MAX / (int64_t)sizeof(double) / count)
        return invalid("%s: %s, %" PRId64 ", is too large for a count of %" PRId64, caller, name,
                       *step, count);
    return AW_OK;
}

/* `length` elements for each member. */
static matrix_argument members_argument(const aw_cholesky *solver, const char *name,
                                        const void *start, int64_t length, int64_t stride) {
    matrix_argument made =
        array_argument(name, start, length, scalars[solver->factor.value_type].bytes);
    made.count = solver->info.members;
    made.stride = stride;
    return made;
}

static matrix_argument vectors_argument(const aw_cholesky *solver, const char *name,
                                        const void *start, const vectors *rhs) {
    matrix_argument made = members_argument(solver, name, start, solver->info.rows, rhs->stride);
    made.columns = rhs->count;
    made.leading = rhs->leading;
    return made;
}

static matrix_argument added_diagonal_argument(const aw_cholesky *solver, const void *added) {
    int64_t rows = added ? solver->info.rows : 0;
    return members_argument(solver, "added_diagonal", added, rows, rows);
}

aw_status solver_check_values(const aw_stream *stream, const aw_cholesky *solver, const char *name,
                              const void *values, int64_t stride, const char *caller) {
    matrix_argument all = members_argument(solver, name, values, solver->info.value_count, stride);
    return check_matrix(caller, stream, &all);
}

aw_status solver_check_apart(const aw_cholesky *solver, const void *values,
                             const aw_values_options *options, const vectors *rhs,
                             const char *output_name, const char *caller) {
    matrix_argument output = vectors_argument(solver, output_name, rhs->x, rhs);
    matrix_argument added = added_diagonal_argument(solver, options->added_diagonal);
    matrix_argument all =
        members_argument(solver, "values", values, solver->info.value_count, options->stride);
    TRY(check_apart(caller, &output, &added));
    return check_apart(caller, &output, &all);
}

static aw_status check_regularization(const aw_stream *stream, const aw_cholesky *solver,
                                      const aw_values_options *options, const char *caller) {
    const double numbers[] = {options->shift, options->pivot_threshold, options->pivot_replacement};
    bool is_asked_for = options->signs != NULL;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (!(numbers[i] >= 0 && isfinite(numbers[i])))
            return invalid(
                "%s: shift, pivot_threshold and pivot_replacement must be finite, and not negative",
                caller);
        is_asked_for |= numbers[i] != 0;
    }
    if (is_asked_for && solver->options.kind != AW_MATRIX_SYMMETRIC)
        return invalid("%s: signs, shift and the replacement of pivots need AW_MATRIX_SYMMETRIC",
                       caller);
    if (options->shift != 0 && !options->signs) return invalid("%s: a shift needs signs", caller);
    matrix_argument signs = array_argument(
        "signs", options->signs, options->signs ? solver->info.rows : 0, sizeof *options->signs);
    return check_matrix(caller, stream, &signs);
}

aw_status solver_read_values(const aw_stream *stream, const aw_cholesky *solver, const void *values,
                             const aw_values_options *given, aw_values_options *options,
                             const char *caller) {
    TRY(read_options(options, sizeof *options, given,
                     offsetof(aw_values_options, added_diagonal) + sizeof(void *), caller));
    if (!values && solver->info.value_count) return invalid("%s: values is NULL", caller);
    if (!isfinite(options->damping) || !isfinite(options->relative_damping))
        return invalid("%s: damping and relative_damping must be finite", caller);
    TRY(check_regularization(stream, solver, options, caller));
    TRY(settle_step(&options->stride, "stride", solver->info.value_count, solver->info.members,
                    caller));
    matrix_argument added = added_diagonal_argument(solver, options->added_diagonal);
    TRY(check_matrix(caller, stream, &added));
    return solver_check_values(stream, solver, "values", values, options->stride, caller);
}

aw_status solver_read_vectors(const aw_stream *stream, const aw_cholesky *solver,
                              const aw_vectors *shape, const void *b, void *x, vector_use use,
                              vectors *rhs, const char *caller) {
    aw_vectors given;
    TRY(read_options(&given, sizeof given, shape, offsetof(aw_vectors, stride) + sizeof(int64_t),
                     caller));
    if (given.count < 0) return invalid("%s: count is %" PRId64, caller, given.count);
    int64_t rows = solver->info.rows, count = MAX(1, given.count);
    const char *input_name = use == FOR_PRODUCT ? "x" : "b";
    const char *output_name = use == FOR_PRODUCT ? "y" : "x";
    if (rows && (!b || !x)) return invalid("%s: %s is NULL", caller, b ? output_name : input_name);
    TRY(settle_step(&given.leading, "leading", rows, count, caller));
    if (!given.stride) given.stride = count * given.leading;
    TRY(settle_step(&given.stride, "stride", (count - 1) * given.leading + rows,
                    solver->info.members, caller));
    *rhs = (vectors){b, x, count, given.leading, given.stride};
    matrix_argument input = vectors_argument(solver, input_name, b, rhs);
    matrix_argument output = vectors_argument(solver, output_name, x, rhs);
    TRY(check_matrix(caller, stream, &input));
    TRY(check_matrix(caller, stream, &output));
    return b == x && use == FOR_SOLVE ? AW_OK : check_apart(caller, &output, &input);
}
