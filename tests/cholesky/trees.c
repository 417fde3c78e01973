/* The shape of the tree of supernodes, on graphs that are too large for a dense reference. */
#include "cholesky/solver.h"
#include "cholesky/trial.h"

/* A graph's Laplacian plus the identity, built a row of the lower triangle at a time. */
typedef struct laplacian {
    int32_t rows, count, *starts, *indices;
    double *values;
} laplacian;

static laplacian laplacian_begin(int32_t most_rows, int32_t most_values) {
    return (laplacian){.starts = fixture_memory(most_rows + 1, sizeof(int32_t)),
                       .indices = fixture_memory(most_values, sizeof(int32_t)),
                       .values = fixture_memory(most_values, sizeof(double))};
}

static void join_to(laplacian *self, int32_t earlier) {
    self->values[self->starts[earlier + 1] - 1]++;
    self->indices[self->count] = earlier;
    self->values[self->count++] = -1;
}

static int32_t end_row(laplacian *self) {
    self->indices[self->count] = self->rows;
    self->values[self->count] = 1 + self->count - self->starts[self->rows];
    self->starts[self->rows + 1] = ++self->count;
    return self->rows++;
}

static aw_cholesky *analysed(const laplacian *self, aw_ordering ordering) {
    return solver_of(
        AW_PATTERN(.size = self->rows, .starts = self->starts, .indices = self->indices),
        AW_CHOLESKY_OPTIONS(.ordering = ordering, .flags = AW_CHOLESKY_NO_RANGE_DETECTION));
}

static void expect_solution(const laplacian *self, aw_cholesky *solver) {
    double *wanted = random_reals(self->rows, 1), *b = fixture_memory(self->rows, sizeof *b);
    for (int32_t i = 0; i < self->rows; i++)
        for (int32_t k = self->starts[i]; k < self->starts[i + 1]; k++) {
            b[i] += self->values[k] * wanted[self->indices[k]];
            if (self->indices[k] != i) b[self->indices[k]] += self->values[k] * wanted[i];
        }
    void *x = upload_reals(stream, false, b, self->rows);
    OK(aw_cholesky_factor(stream, solver, upload_reals(stream, false, self->values, self->count),
                          NULL));
    OK(aw_cholesky_solve(stream, solver, NULL, x, x));
    const double *got = download_reals(stream, false, x, self->rows);
    assert_true(relative_difference(got, wanted, self->rows) < 1e-11);
}

/* The hubs are a clique. Each has too few spokes to be crowded, and too many to join the next. */
TEST(tree_of_a_chain_of_hubs_is_shallow) {
    enum { HUBS = 100 };
    cost_model costs =
        (engine_flags || aw_device_describe(device)->backend != AW_BACKEND_CPU ? gpu_engine
                                                                               : cpu_engine)
            .costs(aw_device_describe(device));
    int32_t spokes = costs.most_children - 2;
    laplacian a = laplacian_begin(HUBS * (spokes + 1), HUBS * (HUBS + 2 * spokes));
    for (int32_t i = 0; i < HUBS * spokes; i++) end_row(&a);
    for (int32_t hub = 0; hub < HUBS; hub++) {
        for (int32_t i = 0; i < spokes; i++) join_to(&a, i * HUBS + hub);
        for (int32_t other = 0; other < hub; other++) join_to(&a, HUBS * spokes + other);
        end_row(&a);
    }
    aw_cholesky *solver = analysed(&a, AW_ORDER_NATURAL);
    assert_in_range(aw_cholesky_describe(solver)->levels, 1, HUBS / 4);
    expect_solution(&a, solver);
}
