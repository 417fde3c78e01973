/* Saddle points, regularization, and the verdict on an indefinite matrix. */
#include "cholesky/small_matrix.h"

#define SYMMETRIC(...) AW_CHOLESKY_OPTIONS(.kind = AW_MATRIX_SYMMETRIC, __VA_ARGS__)

static void set_both(small_matrix a, int64_t i, int64_t j, double value) {
    *element_of(a, i, j) = *element_of(a, j, i) = value;
}

static small_matrix small_of(int32_t size, const double *elements) {
    return (small_matrix){size, copy_reals(elements, (int64_t)size * size)};
}

static void rotate(int64_t n, double *x, double *y, int64_t step, double cosine, double sine) {
    for (int64_t k = 0; k < n * step; k += step) {
        double first = x[k];
        x[k] = cosine * first - sine * y[k];
        y[k] = sine * first + cosine * y[k];
    }
}

/* The reference owes nothing to elimination: it is A = V D V', by Jacobi's rotations. */
typedef struct spectrum {
    small_matrix d, v;
    int64_t negative;
    double log_determinant, condition;
} spectrum;

static spectrum spectrum_of(small_matrix a) {
    int32_t n = a.size;
    spectrum self = {.d = small_of(n, a.dense), .v = small_zeros(n)};
    for (int32_t i = 0; i < n; i++) *element_of(self.v, i, i) = 1;
    for (int sweep = 0; sweep < 12; sweep++)
        for (int32_t p = 0; p < n; p++)
            for (int32_t q = p + 1; q < n; q++) {
                double off = *element_of(self.d, p, q);
                if (fabs(off) < 1e-20) continue;
                double angle =
                    atan(2 * off / (*element_of(self.d, q, q) - *element_of(self.d, p, p))) / 2;
                double c = cos(angle), s = sin(angle);
                rotate(n, element_of(self.d, 0, p), element_of(self.d, 0, q), 1, c, s);
                rotate(n, element_of(self.d, p, 0), element_of(self.d, q, 0), n, c, s);
                rotate(n, element_of(self.v, 0, p), element_of(self.v, 0, q), 1, c, s);
            }
    double least = INFINITY, most = 0;
    for (int32_t i = 0; i < n; i++) {
        double value = *element_of(self.d, i, i);
        self.negative += value < 0;
        self.log_determinant += log(fabs(value));
        least = fmin(least, fabs(value));
        most = fmax(most, fabs(value));
    }
    self.condition = most / least;
    return self;
}

static double *solved_by(const spectrum *self, const double *b) {
    int32_t n = self->d.size;
    double *parts = fixture_memory(n, sizeof *parts);
    for (int32_t j = 0; j < n; j++)
        for (int32_t i = 0; i < n; i++)
            parts[j] += *element_of(self->v, i, j) * b[i] / *element_of(self->d, j, j);
    return reference_multiply(n, self->v.dense, parts);
}

/* [H J'; J 0] with an indefinite H. Of its diagonal, none, a third or all is zero too. */
static small_matrix saddle_point(uint64_t seed) {
    int32_t variables = 2 + (int32_t)draw(&seed, 40),
            n = variables + (int32_t)draw(&seed, variables);
    int64_t zeros = draw(&seed, 3);
    small_matrix a = small_zeros(n);
    const double *value = random_reals(6 * (int64_t)n, seed);
    for (int32_t i = 0; i < n; i++, value += 6) {
        for (int k = 0; k < 3; k++) set_both(a, i, draw(&seed, variables), value[k]);
        set_both(a, i, i < variables ? (i + 1) % variables : i - variables, 2 + value[3]);
    }
    for (int32_t i = 0; i < variables; i++)
        *element_of(a, i, i) =
            zeros == 2 || (zeros == 1 && i % 3 == 0) ? 0 : (double)draw(&seed, 9) - 2.5;
    return a;
}

static aw_cholesky_summary summary_of(aw_cholesky *solver, aw_status wanted) {
    aw_cholesky_summary summary;
    if (aw_cholesky_summarize(stream, solver, &summary, sizeof summary) != wanted)
        FAIL("the verdict is not \"%s\": %s", aw_status_name(wanted), aw_last_error());
    return summary;
}

static double *solve_small(aw_cholesky *solver, const double *b, int32_t n) {
    void *x = upload_reals(stream, false, b, n);
    OK(aw_cholesky_solve(stream, solver, NULL, x, x));
    return download_reals(stream, false, x, n);
}

TEST(indefinite_saddle_points_agree_with_their_eigenvalues) {
    int64_t replaced = 0;
    for (uint64_t seed = 0; seed < (uint64_t)scaled(12, 90, 45); seed++, end_trials()) {
        small_matrix a = saddle_point(first_seed + seed);
        spectrum wanted = spectrum_of(a);
        if (wanted.condition > 1e5) continue;
        /* The solver's own order avoids most zero pivots, and the natural one meets them. */
        aw_cholesky *solver =
            factor_small(a, 0, SYMMETRIC(.ordering = seed % 3 ? 0 : AW_ORDER_NATURAL)).solver;
        const double *b = random_reals(a.size, seed);
        double error =
            relative_difference(solve_small(solver, b, a.size), solved_by(&wanted, b), a.size);
        if (!(error < 1e-13 * wanted.condition)) FAIL("seed %" PRIu64 " is off by %g", seed, error);
        aw_cholesky_summary got = summary_of(solver, AW_OK);
        assert_int_equal(got.negative, wanted.negative);
        assert_int_equal(got.positive, a.size - wanted.negative);
        assert_int_equal(got.flags, 0);
        error = fabs(got.log_determinant - wanted.log_determinant);
        if (!(error < 1e-12 * wanted.condition / got.smallest_pivot))
            FAIL("seed %" PRIu64 " has a log-determinant that is off by %g", seed, error);
        replaced += got.replaced_pivots;
    }
    assert_true(replaced > 0);
}

/* [I 1; 1' 0] / 10, whose last row has many equal terms, which all round the same way. */
TEST(indefinite_constraint_on_all_variables_is_met_to_rounding) {
    int32_t n = scaled(1000, 60000, 60000);
    int32_t *starts = fixture_memory(n + 2, sizeof *starts),
            *indices = fixture_memory(2 * n, sizeof *indices);
    double *values = fixture_memory(2 * n, sizeof *values), *b = fixture_memory(n + 1, sizeof *b);
    for (int32_t i = 0; i < n; i++) {
        starts[i + 1] = i + 1;
        indices[i] = indices[n + i] = i;
        values[i] = values[n + i] = 0.1;
        b[i] = 0.2;
    }
    starts[n + 1] = 2 * n;
    b[n] = 0.1 * n;
    aw_cholesky *solver =
        solver_of(AW_PATTERN(.size = n + 1, .starts = starts, .indices = indices), SYMMETRIC());
    OK(aw_cholesky_factor(stream, solver, upload_reals(stream, false, values, 2 * n), NULL));
    const double *x = solve_small(solver, b, n + 1);
    for (int32_t i = 0; i <= n; i++) assert_true(fabs(x[i] - 1) < 5e-14);
}

TEST(indefinite_rows_may_have_any_scale) {
    for (int64_t precision = 0; precision <= AW_PRECISION_MIXED; precision += AW_PRECISION_MIXED) {
        const double elements[] = {2, 0, 1, 0, -3, 1, 1, 1, 0}, scales[] = {1e-60, 1e40, 1e-90};
        small_matrix a = small_of(3, elements);
        for (int i = 0; i < 9; i++) a.dense[i] *= scales[i / 3] * scales[i % 3];
        aw_cholesky *solver = factor_small(a, 0, SYMMETRIC(.precision = precision)).solver;
        const double *x = solve_small(solver, (double[]){3e-60, -2e40, 2e-90}, 3);
        for (int i = 0; i < 3; i++) assert_true(fabs(x[i] * scales[i] - 1) < 1e-13);
        assert_int_equal(summary_of(solver, AW_OK).negative, 2);
    }
}

TEST(indefinite_inertia_that_rests_on_replaced_pivots_says_so) {
    small_matrix a = small_of(2, (double[]){0, 3, 3, 0});
    aw_cholesky_summary sure = summary_of(factor_small(a, 0, SYMMETRIC()).solver, AW_OK);
    assert_true(sure.positive == 1 && sure.negative == 1 && sure.determinant_sign == -1);
    assert_true(sure.replaced_pivots == 1 && !sure.flags &&
                fabs(sure.log_determinant - log(9)) < 1e-6);
    aw_cholesky *unchecked =
        factor_small(a, 0, SYMMETRIC(.flags = AW_CHOLESKY_ALLOW_SINGULAR)).solver;
    assert_int_equal(summary_of(unchecked, AW_OK).flags, AW_INERTIA_UNCERTAIN);
}

/* The last constraint is a combination of two others, so rounding decides what is left of it. */
static small_matrix redundant_constraints(uint64_t seed) {
    enum { VARIABLES = 12, SIZE = 17 };
    small_matrix a = small_zeros(SIZE);
    const double *values = random_reals(SIZE * VARIABLES, seed);
    for (int32_t j = 0; j < VARIABLES; j++) {
        *element_of(a, j, j) = 2 + values[j];
        for (int32_t i = VARIABLES; i < SIZE - 1; i++) set_both(a, i, j, values[i * VARIABLES + j]);
        set_both(a, SIZE - 1, j, *element_of(a, SIZE - 2, j) / 3 + *element_of(a, SIZE - 3, j));
    }
    return a;
}

TEST(indefinite_singular_matrices_are_refused) {
    for (uint64_t seed = 0; seed < (uint64_t)scaled(6, 60, 30); seed++, end_trials()) {
        small_matrix a = redundant_constraints(first_seed + seed);
        int64_t precision = (int64_t)seed % 3;
        aw_cholesky *solver = factor_small(a, 0, SYMMETRIC(.precision = precision)).solver;
        /* With a consistent b, the backward error alone would pass. */
        const double *b = reference_multiply(a.size, a.dense, random_reals(a.size, seed));
        void *x = upload_reals(stream, precision == AW_PRECISION_FLOAT, b, a.size);
        FAILS(AW_ERROR_SINGULAR, "singular", aw_cholesky_solve(stream, solver, NULL, x, x));
        aw_cholesky_summary got = summary_of(solver, AW_ERROR_SINGULAR);
        assert_true(got.row >= a.size - 3 && got.flags == AW_INERTIA_UNCERTAIN);
    }
}

TEST(indefinite_failures_name_their_causes) {
    void *x = upload_reals(stream, false, (double[]){1, 2}, 2);
    const struct {
        double elements[4];
        uint64_t flags;
        aw_status status;
        const char *words;
    } cases[] = {{{-1, 0, 0, 0}, 0, AW_ERROR_SINGULAR, "pivot of row 1"},
                 {{-1, 0, 0, NAN}, 0, AW_ERROR_SINGULAR, "not finite"},
                 {{1, INFINITY, INFINITY, -1}, 0, AW_ERROR_SINGULAR, "not finite"},
                 {{1, 2, 3, -1}, 0, AW_ERROR_INVALID_ARGUMENT, "not symmetric"},
                 {{-1, 1, 1, -1}, 0, AW_ERROR_SINGULAR, "1 pivots were replaced"},
                 {{-1, 1, 1, -1}, AW_CHOLESKY_ALLOW_SINGULAR, AW_ERROR_NOT_CONVERGED, "singular"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        factored made =
            factor_small(small_of(2, cases[i].elements), 0, SYMMETRIC(.flags = cases[i].flags));
        write_reals(stream, false, x, (double[]){1, 2}, 2);
        FAILS(cases[i].status, cases[i].words, aw_cholesky_solve(stream, made.solver, NULL, x, x));
    }
}

TEST(indefinite_regularization_changes_only_the_factor) {
    small_matrix a = small_of(2, (double[]){4, 2, 2, 0});
    const int8_t *signs = fixture_upload(stream, (int8_t[]){1, -1}, 2);
    const aw_values_options *shifted = AW_VALUES_OPTIONS(.signs = signs, .shift = 0.0625);
    for (uint64_t flags = 0; flags <= AW_CHOLESKY_UNREFINED; flags += AW_CHOLESKY_UNREFINED) {
        factored made = factor_small(a, 0, SYMMETRIC(.flags = flags));
        OK(aw_cholesky_factor(stream, made.solver, made.values, shifted));
        double determinant = 4.0625 * -0.0625 - 4;
        assert_true(fabs(summary_of(made.solver, AW_OK).log_determinant - log(-determinant)) <
                    1e-14);
        const double of_a[] = {1, 1}, of_shifted[] = {-4.375 / determinant, -3.875 / determinant};
        const double *x = solve_small(made.solver, (double[]){6, 2}, 2);
        assert_true(relative_difference(x, flags ? of_shifted : of_a, 2) < 1e-14);

        void *other = upload_reals(stream, false, (double[]){4.125, 2, 2}, 3);
        void *y = upload_reals(stream, false, (double[]){6.125, 2}, 2);
        OK(aw_cholesky_refine(stream, made.solver, other, shifted, NULL, NULL, y, y, NULL));
        assert_true(relative_difference(download_reals(stream, false, y, 2), of_a, 2) < 1e-14);
    }
}

/* The rows are joined by next to nothing, to make one wide supernode, or else are leaves. */
TEST(indefinite_pivots_that_are_tiny_or_of_the_wrong_sign_are_replaced) {
    enum { SIZE = 140 };
    const double pivots[] = {2, -2, 2, -2, 1e-5, -1e-5, -2},
                 wanted[] = {2, 0.25, -0.25, -2, 0.25, -0.25, -2};
    const int8_t expected[] = {1, 1, -1, -1, 1, 0, 0};
    for (int round = 0; round < 4; round++, end_trials()) {
        small_matrix a = small_zeros(SIZE);
        int8_t signs[SIZE];
        double ones[SIZE];
        for (int i = 0; i < SIZE; i++) {
            for (int j = round % 2 ? 0 : SIZE - 1; j < SIZE; j++) set_both(a, i, j, 1e-12);
            signs[i] = expected[i % 7];
            ones[i] = 1;
        }
        for (int i = 0; i < SIZE; i++) *element_of(a, i, i) = pivots[i % 7];
        factored made =
            factor_small(a, 0,
                         SYMMETRIC(.precision = round / 2 * AW_PRECISION_MIXED,
                                   .flags = AW_CHOLESKY_UNREFINED | AW_CHOLESKY_ALLOW_SINGULAR));
        OK(aw_cholesky_factor(stream, made.solver, made.values,
                              AW_VALUES_OPTIONS(.signs = fixture_upload(stream, signs, SIZE),
                                                .pivot_threshold = 1e-4,
                                                .pivot_replacement = 0.25)));
        aw_cholesky_summary got = summary_of(made.solver, AW_OK);
        assert_true(got.replaced_pivots == SIZE / 7 * 4 && got.negative == SIZE / 7 * 4);
        const double *x = solve_small(made.solver, ones, SIZE);
        for (int i = 0; i < SIZE; i++) assert_true(fabs(x[i] * wanted[i % 7] - 1) < 1e-6);
    }
}

TEST(indefinite_options_are_checked) {
    small_matrix a = small_of(2, (double[]){4, 2, 2, 3});
    factored plain = factor_small(a, 0, NULL), made = factor_small(a, 0, SYMMETRIC());
#define REFUSES(words, of, ...)             \
    FAILS(AW_ERROR_INVALID_ARGUMENT, words, \
          aw_cholesky_factor(stream, (of).solver, (of).values, AW_VALUES_OPTIONS(__VA_ARGS__)))
    REFUSES("AW_MATRIX_SYMMETRIC", plain, .pivot_threshold = 1e-9);
    REFUSES("needs signs", made, .shift = 1e-9);
    REFUSES("not negative", made, .pivot_replacement = -1);
    REFUSES("finite", made, .pivot_threshold = NAN);
    aw_cholesky *other;
    FAILS(AW_ERROR_INVALID_ARGUMENT, "kind is 2",
          aw_cholesky_share(made.solver, AW_CHOLESKY_OPTIONS(.kind = 2), &other));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "another analysis",
          aw_cholesky_share(plain.solver, SYMMETRIC(), &other));

    struct {
        aw_cholesky_summary known;
        int64_t later;
    } longer = {.later = 7};
    FAILS(AW_ERROR_INVALID_ARGUMENT, "summary_size",
          aw_cholesky_summarize(stream, plain.solver, &longer.known, 8));
    OK(aw_cholesky_summarize(stream, plain.solver, &longer.known, sizeof longer));
    assert_true(longer.known.positive == 2 && longer.known.determinant_sign == 1 && !longer.later);
}

/* In the second round, member 1 has a row of zeros. */
TEST(indefinite_batches_repeat_in_graphs_and_fail_one_member_at_a_time) {
    for (aw_precision precision = 0; precision <= AW_PRECISION_MIXED; precision++, end_trials()) {
        problem_recipe recipe = {first_seed,        SHAPE_GRID,
                                 scaled(9, 49, 49), .precision = precision,
                                 .members = 3,      .is_indefinite = true};
        trial t = trial_begin(problem_create(recipe), NULL);
        sides direct = sides_create(&t, 5, true, false),
              captured = sides_create(&t, 5, true, false);
        aw_cholesky_summary host[3] = {0};
        void *summaries = fixture_upload(stream, host, sizeof host);
        trial_factor(&t);
        queue_solve(&t, &direct);
        expect_swept(&t, &direct, BOTH_WAYS, 0, t.last_cut, ALL_MEMBERS);
        OK(aw_cholesky_summarize(stream, t.solver, host, sizeof *host));

        aw_graph *graph;
        OK(aw_capture_begin(stream));
        trial_factor(&t);
        queue_solve(&t, &captured);
        OK(aw_cholesky_summarize_async(stream, t.solver, summaries, sizeof *host));
        OK(aw_capture_end(stream, &graph));
        OK(aw_graph_launch(stream, graph));
        bool is_float = t.problem.is_float;
        assert_true(relative_difference(download_reals(stream, is_float, captured.x, captured.size),
                                        download_reals(stream, is_float, direct.x, direct.size),
                                        direct.size) == 0);
        assert_memory_equal(fixture_download(stream, summaries, sizeof host), host, sizeof host);

        for (int64_t k = 0; k < t.problem.value_count; k++)
            if (t.problem.value_columns[k] == 0) t.problem.values[t.problem.stride + k] = 0;
        trial_upload(&t);
        OK(aw_graph_launch(stream, graph));
        const double *x =
            download_reals(stream, is_float, past_guard(&t, captured.x), 2 * captured.stride);
        for (int64_t i = 0; i < t.problem.rows; i++) assert_true(isnan(x[captured.stride + i]));
        expect_swept(&t, &captured, BOTH_WAYS, 0, t.last_cut, 2);
        FAILS(AW_ERROR_SINGULAR, "member 1 is singular",
              aw_cholesky_solve(stream, t.solver, &direct.shape, past_guard(&t, direct.b),
                                past_guard(&t, direct.x)));
        expect_swept(&t, &direct, BOTH_WAYS, 0, t.last_cut, 0);
        aw_graph_destroy(graph);
    }
}
