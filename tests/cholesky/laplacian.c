#include "cholesky/laplacian.h"

laplacian laplacian_begin(int32_t most_rows, int32_t most_values) {
    return (laplacian){.starts = fixture_memory(most_rows + 1, sizeof(int32_t)),
                       .indices = fixture_memory(most_values, sizeof(int32_t)),
                       .values = fixture_memory(most_values, sizeof(double))};
}

void join_to(laplacian *self, int32_t earlier) {
    self->values[self->starts[earlier + 1] - 1]++;
    self->indices[self->count] = earlier;
    self->values[self->count++] = -1;
}

void end_row(laplacian *self) {
    self->indices[self->count] = self->rows;
    self->values[self->count] = 1 + self->count - self->starts[self->rows];
    self->starts[self->rows + 1] = ++self->count;
    self->rows++;
}

int64_t make_indefinite(laplacian *self) {
    int64_t count = 0;
    uint64_t seed = first_seed;
    self->is_indefinite = true;
    for (int32_t row = 0; row < self->rows; row++) {
        if (draw(&seed, 2)) continue;
        self->values[self->starts[row + 1] - 1] *= -1;
        count++;
    }
    return count;
}

aw_cholesky *analysed(const laplacian *self, aw_ordering ordering) {
    return solver_of(
        AW_PATTERN(.size = self->rows, .starts = self->starts, .indices = self->indices),
        AW_CHOLESKY_OPTIONS(.ordering = ordering,
                            .flags = AW_CHOLESKY_NO_RANGE_DETECTION | AW_CHOLESKY_UNREFINED,
                            .kind = self->is_indefinite ? AW_MATRIX_SYMMETRIC : 0));
}

static void expect_columns(const laplacian *self, aw_cholesky *solver, int64_t count) {
    int64_t size = count * self->rows;
    double *wanted = random_reals(size, 1), *b = fixture_memory(size, sizeof *b);
    for (int64_t first = 0; first < size; first += self->rows)
        for (int32_t i = 0; i < self->rows; i++)
            for (int32_t k = self->starts[i]; k < self->starts[i + 1]; k++) {
                int32_t j = self->indices[k];
                b[first + i] += self->values[k] * wanted[first + j];
                if (j != i) b[first + j] += self->values[k] * wanted[first + i];
            }
    void *x = upload_reals(stream, false, b, size);
    OK(aw_cholesky_solve(stream, solver, AW_VECTORS(.count = count), x, x));
    assert_true(relative_difference(download_reals(stream, false, x, size), wanted, size) < 1e-11);
}

void expect_solution(const laplacian *self, aw_cholesky *solver) {
    OK(aw_cholesky_factor(stream, solver, upload_reals(stream, false, self->values, self->count),
                          NULL));
    expect_columns(self, solver, 1);
    expect_columns(self, solver, MANY_RIGHT_SIDES);
}

void expect_inverse(const laplacian *self, aw_cholesky *solver) {
    void *inverse = upload_reals(stream, false, self->values, self->count);
    OK(aw_cholesky_invert(stream, solver, 0, inverse));
    const double *z = download_reals(stream, false, inverse, self->count);
    double *diagonal = fixture_memory(self->rows, sizeof *diagonal);
    for (int32_t i = 0; i < self->rows; i++)
        for (int32_t k = self->starts[i]; k < self->starts[i + 1]; k++) {
            diagonal[i] += self->values[k] * z[k];
            if (self->indices[k] != i) diagonal[self->indices[k]] += self->values[k] * z[k];
        }
    for (int32_t i = 0; i < self->rows; i++) assert_true(fabs(diagonal[i] - 1) < 1e-11);
}

laplacian cube(int32_t side) {
    int32_t rows = side * side * side;
    laplacian a = laplacian_begin(rows, 4 * rows);
    for (int32_t i = 0; i < rows; i++) {
        for (int32_t step = side * side; step; step /= side)
            if (i / step % side) join_to(&a, i - step);
        end_row(&a);
    }
    return a;
}
