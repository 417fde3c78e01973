#include "solve/system.h"

#include "solve/lines.h"
#include "solve/progress.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Sums are long double, so that no scaling of A or b makes a square overflow or vanish. */
_Static_assert(LDBL_MAX_EXP > 4 * DBL_MAX_EXP, "long double is too narrow for the residual");

#define bad_sides(file, line, ...) \
    fail_on_line(AW_ERROR_INVALID_ARGUMENT, (file)->name, line, __VA_ARGS__)

static aw_status check_shape_of_sides(const market *file, const linear_system *self) {
    enum { MOST_EMPTY_COLUMNS = 1024 };
    if (file->rows != self->a.rows)
        return bad_sides(file, file->size_line, "B is %d x %d, but it needs the %d rows that A has",
                         file->rows, file->columns, self->a.rows);
    if ((int64_t)file->rows * file->columns > INT32_MAX)
        return bad_sides(file, file->size_line, "B, at %d x %d, is over the limit of %d elements",
                         file->rows, file->columns, INT32_MAX);
    if (!file->is_array && file->columns - file->count > MOST_EMPTY_COLUMNS)
        return bad_sides(file, file->size_line, "B claims %d columns, but has only %d entries",
                         file->columns, file->count);
    return AW_OK;
}

static aw_status take_sides(const market *file, linear_system *self) {
    TRY(check_shape_of_sides(file, self));
    size_t rows = (size_t)file->rows;
    self->sides = file->columns;
    self->b = calloc(rows * (size_t)self->sides, sizeof *self->b);
    if (!self->b) return out_of_host_memory();
    bool is_listed[2] = {false, false};
    for (int32_t i = 0; i < file->count; i++) {
        const market_entry *entry = &file->entries[i];
        size_t row = (size_t)entry->row, column = (size_t)entry->column;
        double sum = self->b[row + column * rows] += entry->value;
        if (!isfinite(sum))
            return bad_sides(
                file, entry->line,
                "the sum of this entry and its duplicates is out of range for a double");
        if (file->symmetry == MARKET_GENERAL || row == column) continue;
        self->b[column + row * rows] = file->symmetry == MARKET_SKEW ? -sum : sum;
        is_listed[row < column] = true;
        if (is_listed[0] && is_listed[1])
            return bad_sides(file, entry->line,
                             "B has entries in both triangles, so its banner "
                             "must say general");
    }
    return AW_OK;
}

static aw_status read_file(const char *path, market *file, buffer *warnings) {
    TRY(market_read(path, file));
    if (file->doubtful_line)
        buffer_print(warnings,
                     "%s, line %" PRId64 ": the last line has no ending. If the file was "
                     "cut off there, its last value is wrong\n",
                     file->name, file->doubtful_line);
    progress_set("sorting the entries of %s", file->name);
    return AW_OK;
}

aw_status system_read(const char *a_path, const char *b_path, aw_matrix_kind kind,
                      linear_system *self, buffer *warnings) {
    *self = (linear_system){.sides = 1};
    market file;
    aw_status status = read_file(a_path, &file, warnings);
    if (status == AW_OK) status = triangle_from_market(&file, kind, &self->a, warnings);
    self->name = file.name;
    market_free(&file);
    if (status != AW_OK || !b_path) return status;

    status = read_file(b_path, &file, warnings);
    if (status == AW_OK) status = take_sides(&file, self);
    market_free(&file);
    return status;
}

void system_free(linear_system *self) {
    triangle_free(&self->a);
    free(self->b);
    *self = (linear_system){0};
}

void system_member_values(const linear_system *self, int64_t member, double *values) {
    const triangle *a = &self->a;
    memcpy(values, a->values, (size_t)a->starts[a->rows] * sizeof *values);
    for (int32_t row = 0; row < a->rows; row++)
        values[a->starts[row + 1] - 1] *= 1 + (double)member / 1024;
}

static void multiply(const triangle *a, const double *values, const double *x, long double *y) {
    for (int32_t row = 0; row < a->rows; row++) {
        int32_t diagonal = a->starts[row + 1] - 1;
        long double sum = (long double)values[diagonal] * x[row];
        for (int32_t at = a->starts[row]; at < diagonal; at++) {
            sum += (long double)values[at] * x[a->columns[at]];
            y[a->columns[at]] += (long double)values[at] * x[row];
        }
        y[row] = sum; /* only later rows add to it */
    }
}

aw_status system_times_ones(const linear_system *self, const double *values, long double *work,
                            double *b) {
    for (int32_t row = 0; row < self->a.rows; row++) b[row] = 1;
    multiply(&self->a, values, b, work);
    for (int32_t row = 0; row < self->a.rows; row++) {
        if (fabsl(work[row]) > DBL_MAX)
            return invalid("%s: row %d of A x ones is out of range for a double. Scale the matrix, "
                           "or give a right-hand side",
                           self->name, row + 1);
        b[row] = (double)work[row];
    }
    return AW_OK;
}

static void multiply_magnitudes(const triangle *a, const double *values, const double *x,
                                long double *y) {
    for (int32_t row = 0; row < a->rows; row++) {
        y[row] = 0;
        for (int32_t at = a->starts[row]; at < a->starts[row + 1]; at++) {
            int32_t column = a->columns[at];
            y[row] += fabsl((long double)values[at] * x[column]);
            if (column < row) y[column] += fabsl((long double)values[at] * x[row]);
        }
    }
}

/* The backward error is in the maximum norm. It is taken once more with each row divided by its
 * size, so that a few heavy rows cannot hide the rest. */
solution_errors system_errors(const linear_system *self, const double *values, const double *x,
                              const double *b, long double *work) {
    long double *bounds = work + self->a.rows;
    multiply(&self->a, values, x, work);
    multiply_magnitudes(&self->a, values, x, bounds);
    long double squares = 0, b_squares = 0, above[2] = {0, 0}, below[2] = {0, 0};
    for (int32_t row = 0; row < self->a.rows; row++) {
        long double r = work[row] = b[row] - work[row];
        squares += r * r;
        b_squares += (long double)b[row] * b[row];
        long double weights[] = {1, triangle_row_size(&self->a, values, row)};
        for (int i = 0; i < 2; i++) {
            above[i] = fmaxl(above[i], fabsl(r) / weights[i]);
            below[i] = fmaxl(below[i], (bounds[row] + fabs(b[row])) / weights[i]);
        }
    }
    double residual = (double)sqrtl(b_squares > 0 ? squares / b_squares : squares);
    if (!(squares > 0 && isfinite(squares))) return (solution_errors){residual, residual};
    return (solution_errors){residual, (double)fmaxl(above[0] / below[0], above[1] / below[1])};
}
