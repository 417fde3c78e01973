#include "matrix.h"

#include "harness.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void *read_array(FILE *file, const char *path, size_t count, size_t size) {
    void *array = allocate(count, size);
    if (fread(array, size, count, file) != count) die("%s: cannot be read to its end", path);
    return array;
}

static bool is_lower_triangle(const matrix *self) {
    if (self->starts[0] != 0 || self->starts[self->rows] != self->nonzeros) return false;
    for (int32_t row = 0; row < self->rows; row++) {
        int32_t start = self->starts[row], end = self->starts[row + 1], previous = -1;
        if (end < start || end > self->nonzeros) return false;
        for (int32_t k = start; k < end; k++) {
            if (self->columns[k] <= previous || self->columns[k] > row) return false;
            previous = self->columns[k];
        }
    }
    return true;
}

matrix matrix_read(const char *path) {
    struct stat status;
    FILE *file = fopen(path, "rb");
    if (!file || fstat(fileno(file), &status) != 0) die("%s: %s", path, strerror(errno));
    int32_t header[2];
    if (fread(header, sizeof header, 1, file) != 1 || header[0] < 1 || header[1] < 1)
        die("%s: has no header", path);
    size_t rows = (size_t)header[0], nonzeros = (size_t)header[1];
    if ((size_t)status.st_size !=
        sizeof header + (rows + 1 + nonzeros) * sizeof(int32_t) + nonzeros * sizeof(double))
        die("%s: is not as long as its header says", path);

    matrix self = {.rows = header[0], .nonzeros = header[1]};
    self.starts = read_array(file, path, rows + 1, sizeof *self.starts);
    self.columns = read_array(file, path, nonzeros, sizeof *self.columns);
    self.values = read_array(file, path, nonzeros, sizeof *self.values);
    fclose(file);
    if (!is_lower_triangle(&self)) die("%s: is not a sorted lower triangle", path);
    return self;
}

void matrix_free(matrix *self) {
    free(self->starts);
    free(self->columns);
    free(self->values);
}

void matrix_multiply(const matrix *self, const double *values, const double *x, double *y) {
    memset(y, 0, (size_t)self->rows * sizeof *y);
    for (int32_t row = 0; row < self->rows; row++)
        for (int32_t k = self->starts[row]; k < self->starts[row + 1]; k++) {
            int32_t column = self->columns[k];
            y[row] += values[k] * x[column];
            if (column != row) y[column] += values[k] * x[row];
        }
}

double matrix_residual(const matrix *self, const double *values, const double *x, const double *b) {
    double *product = allocate((size_t)self->rows, sizeof *product), error = 0, size = 0;
    matrix_multiply(self, values, x, product);
    for (int32_t row = 0; row < self->rows; row++) {
        error += (b[row] - product[row]) * (b[row] - product[row]);
        size += b[row] * b[row];
    }
    free(product);
    return sqrt(error / size);
}

double matrix_backward_error(const matrix *self, const double *values, const double *x,
                             const double *b) {
    /* In double, a long row's own rounding would be more than what is measured. */
    struct {
        long double product, bound;
    } *rows = allocate((size_t)self->rows, sizeof *rows);
    for (int32_t row = 0; row < self->rows; row++)
        for (int32_t k = self->starts[row]; k < self->starts[row + 1]; k++) {
            int32_t column = self->columns[k];
            rows[row].product += (long double)values[k] * x[column];
            rows[row].bound += fabs(values[k] * x[column]);
            if (column == row) continue;
            rows[column].product += (long double)values[k] * x[row];
            rows[column].bound += fabs(values[k] * x[row]);
        }
    long double error = 0, size = 0;
    for (int32_t row = 0; row < self->rows; row++) {
        error = fmaxl(error, fabsl(b[row] - rows[row].product));
        size = fmaxl(size, fabs(b[row]) + rows[row].bound);
    }
    free(rows);
    return (double)(error / size);
}
