/* Matrices whose last pivot is only rounding, and good ones that look like them. */
#include "cholesky/small_matrix.h"

static double uniform(uint64_t *seed) { return (double)draw(seed, 1 << 30) / (1 << 30); }

/* Springs that are tied to nothing: a path, a star, a grid or every pair. */
static small_matrix floating_graph(uint64_t *seed, int32_t size, int shape, double decades) {
    small_matrix a = small_zeros(size);
    double common = 0.1 + uniform(seed);
    for (int32_t i = 1; i < size; i++)
        for (int32_t j = 0; j < i; j++) {
            bool is_joined[] = {j == i - 1, j == 0, j == i - 1 || j == i - 7, true};
            if (is_joined[shape]) add_spring(a, i, j, common * pow(10, decades * uniform(seed)));
        }
    return a;
}

static void scale_rows(small_matrix a, uint64_t *seed, double all, double decades) {
    for (int32_t i = 0; i < a.size; i++) {
        double scale = (draw(seed, 2) ? all : -all) * pow(10, decades * (uniform(seed) - 0.5));
        for (int32_t j = 0; j < a.size; j++) {
            *element_of(a, i, j) *= scale;
            *element_of(a, j, i) *= scale;
        }
    }
}

TEST(singular_graphs_are_refused_at_any_scale_and_pass_once_tied_down) {
    for (int i = 0; i < scaled(24, 360, 180); i++, end_trials()) {
        uint64_t seed = first_seed + 7000 + (uint64_t)i;
        int64_t precision = i % 3;
        bool is_float = precision == AW_PRECISION_FLOAT;
        int32_t size = 2 + (int32_t)draw(&seed, draw(&seed, 2) ? 6 : scaled(20, 150, 150));
        double decades = (double)draw(&seed, 3) * 3;
        small_matrix a = floating_graph(&seed, size, i / 3 % 4, decades);
        if (draw(&seed, 2))
            scale_rows(a, &seed, pow(is_float ? 1e5 : 1e50, (double)draw(&seed, 3) - 1), 8);
        FAILS(AW_ERROR_NOT_POSITIVE_DEFINITE, "the pivot of row", check_small(a, 0, precision));
        for (int32_t row = 0; row < size; row++) *element_of(a, row, row) *= 1.001;
        OK(check_small(a, 0, precision));
    }
}

/* Several of their eigenvalues are lost in a float's rounding, and refinement finds all but one. */
TEST(singular_paths_are_refused_in_mixed_precision) {
    for (int i = 0; i < scaled(4, 150, 150); i++, end_trials()) {
        uint64_t seed = first_seed + 9000 + (uint64_t)i;
        small_matrix a = floating_graph(&seed, 20 + i, 0, 6);
        FAILS(AW_ERROR_NOT_POSITIVE_DEFINITE, "the pivot of row",
              check_small(a, 0, AW_PRECISION_MIXED));
    }
}

/* Each pivot is a third of its diagonal element, until the rounding of the first reaches the last.
 */
TEST(singular_chain_is_refused_although_no_pivot_is_small) {
    int passed_pivots = 0;
    for (int i = 0; i < 12; i++, end_trials()) {
        small_matrix a = small_zeros(64);
        for (int32_t j = 1; j < a.size; j++) add_spring(a, j - 1, j, (1 + i / 13.) * pow(2.1, -j));
        aw_cholesky_options options = *AW_CHOLESKY_OPTIONS(.ordering = AW_ORDER_NATURAL);
        assert_int_equal(aw_cholesky_check(stream, factor_small(a, 0, &options).solver, 0, NULL),
                         AW_ERROR_NOT_POSITIVE_DEFINITE);
        options.flags = AW_CHOLESKY_ALLOW_SINGULAR;
        passed_pivots +=
            aw_cholesky_check(stream, factor_small(a, 0, &options).solver, 1e-3, NULL) == AW_OK;
    }
    assert_true(passed_pivots > 0);
}

/* Rows 0 to 9 are tied down, and rows 10 to 13 are springs of 2, 1 and 700000 that are not. */
static small_matrix partly_floating(void) {
    small_matrix a = small_zeros(14);
    for (int32_t i = 1; i < 10; i++) add_spring(a, i - 1, i, 1e9);
    *element_of(a, 0, 0) += 1;
    add_spring(a, 10, 11, 2);
    add_spring(a, 11, 12, 1);
    add_spring(a, 12, 13, 700000);
    *element_of(a, 13, 13) = nextafter(700000, INFINITY);
    return a;
}

TEST(singular_part_is_named_with_or_without_a_wait) {
    aw_cholesky *solver = factor_small(partly_floating(), 0, NULL).solver;
    aw_cholesky_report report = {0}, *on_device = fixture_upload(stream, &report, sizeof report);
    FAILS(AW_ERROR_NOT_POSITIVE_DEFINITE, "the pivot of row 1",
          aw_cholesky_check(stream, solver, 0, &report));
    assert_in_range(report.row, 10, 13);
    OK(aw_cholesky_check_async(stream, solver, 0, on_device));
    assert_int_equal(
        ((aw_cholesky_report *)fixture_download(stream, on_device, sizeof report))->row,
        report.row);
}

TEST(singular_complement_does_not_count_before_its_cut) {
    aw_cholesky_options options =
        *AW_CHOLESKY_OPTIONS(.kept_last = (int64_t[]){10}, .kept_count = 1,
                             .flags = AW_CHOLESKY_PARTIAL);
    OK(aw_cholesky_check(stream, factor_small(partly_floating(), 0, &options).solver, 0, NULL));
    options.kept_last = (int64_t[]){3};
    FAILS(AW_ERROR_NOT_POSITIVE_DEFINITE, "the pivot of row 1",
          aw_cholesky_check(stream, factor_small(partly_floating(), 0, &options).solver, 0, NULL));
}

TEST(singular_matrix_is_refused_by_refinement) {
    small_matrix a = partly_floating();
    factored made = factor_small(a, 0, NULL);
    void *x = upload_reals(stream, false, random_reals(a.size, 1), a.size);
    assert_int_not_equal(
        aw_cholesky_refine(stream, made.solver, made.values, NULL, NULL, NULL, x, x, NULL), AW_OK);
}

/* Its least eigenvalue is within a float's rounding, but its factor is exact. */
TEST(singular_in_float_may_still_be_good_in_mixed_precision) {
    small_matrix a = small_zeros(2);
    add_spring(a, 0, 1, 1);
    *element_of(a, 1, 1) += 0x1p-22;
    aw_cholesky_options options = *AW_CHOLESKY_OPTIONS(.ordering = AW_ORDER_NATURAL);
    for (options.precision = 0; options.precision <= AW_PRECISION_MIXED; options.precision++)
        assert_int_equal(aw_cholesky_check(stream, factor_small(a, 0, &options).solver, 0, NULL),
                         options.precision == AW_PRECISION_FLOAT ? AW_ERROR_NOT_POSITIVE_DEFINITE
                                                                 : AW_OK);
}

TEST(mixed_precision_takes_rows_of_any_scale) {
    enum { N = 12, VALUES = 3 * N - 2 };
    static const double scales[][2] = {{1e20, 0}, {1e-23, 0}, {1e140, 0}, {1e-140, 0}, {1, 200}};
    for (size_t i = 0; i < COUNT_OF(scales); i++, end_trials()) {
        uint64_t seed = first_seed + i;
        small_matrix a = tied_chain(N);
        scale_rows(a, &seed, scales[i][0], scales[i][1]);
        double roots[N], b[N], log_determinant = log(N + 1);
        for (int row = 0; row < N; row++) {
            roots[row] = sqrt(*element_of(a, row, row) / 2);
            log_determinant += 2 * log(roots[row]);
        }
        for (int row = 0; row < N; row++) {
            b[row] = 0;
            for (int column = 0; column < N; column++)
                b[row] += *element_of(a, row, column) / roots[column];
        }
        factored made = factor_small(
            a, 0,
            AW_CHOLESKY_OPTIONS(.precision = AW_PRECISION_MIXED, .ordering = AW_ORDER_NATURAL));
        aw_cholesky_report report;
        OK(aw_cholesky_check(stream, made.solver, 0, &report));
        assert_true(fabs(report.log_determinant - log_determinant) < 1e-4);

        void *x = upload_reals(stream, false, b, N);
        OK(aw_cholesky_refine(stream, made.solver, made.values, NULL, NULL, NULL, x, x, NULL));
        const double *solved = download_reals(stream, false, x, N);
        for (int row = 0; row < N; row++) assert_true(fabs(solved[row] * roots[row] - 1) < 1e-13);

        int64_t starts[N + 1], rows[2 * N];
        double l[2 * N];
        OK(aw_cholesky_export(stream, made.solver, 0, starts, rows, l));
        assert_true(fabs(l[0] / roots[0] - sqrt(2)) < 1e-6);

        void *inverse = upload_reals(stream, false, random_reals(VALUES, 1), VALUES);
        OK(aw_cholesky_invert(stream, made.solver, 0, inverse));
        double corner = download_reals(stream, false, inverse, 1)[0] * roots[0] * roots[0];
        assert_true(fabs(corner - N / (N + 1.)) < 1e-5);
    }
}

TEST(mixed_precision_refuses_a_complement_that_a_float_cannot_hold) {
    for (int sign = -1; sign <= 1; sign += 2) {
        uint64_t seed = 1;
        small_matrix a = tied_chain(5);
        scale_rows(a, &seed, pow(1e21, sign), 0);
        factored made = factor_small(a, 0, AW_CHOLESKY_OPTIONS(.precision = AW_PRECISION_MIXED));
        OK(aw_cholesky_load(stream, made.solver, made.values, NULL));
        OK(aw_cholesky_advance(stream, made.solver, 0,
                               aw_cholesky_describe(made.solver)->stage_count));
        FAILS(AW_ERROR_NOT_POSITIVE_DEFINITE, "not finite",
              aw_cholesky_check(stream, made.solver, 0, NULL));
    }
}

/* |A| |x| is 40,000 times |b|, so no x in double has a residual of 1e-12. */
TEST(smooth_load_converges_by_its_backward_error) {
    enum { N = 300 };
    double b[N], wanted[N], angle = acos(-1) / (N + 1);
    for (int i = 0; i < N; i++) {
        b[i] = sin((i + 1) * angle);
        wanted[i] = b[i] / pow(2 * sin(angle / 2), 2);
    }
    for (int64_t precision = 0; precision <= AW_PRECISION_MIXED; precision += 2, end_trials()) {
        factored made = factor_small(tied_chain(N), 0, AW_CHOLESKY_OPTIONS(.precision = precision));
        void *x = upload_reals(stream, false, b, N);
        aw_iteration_report report;
        OK(aw_cholesky_refine(stream, made.solver, made.values, NULL, NULL, NULL, x, x, &report));
        assert_true(report.residual > 1e-13);
        assert_true(relative_difference(download_reals(stream, false, x, N), wanted, N) < 1e-11);

        OK(aw_cholesky_load(stream, made.solver, made.values, NULL));
        write_reals(stream, false, x, b, N);
        OK(aw_cholesky_pcg(stream, made.solver, 0, AW_ITERATION_OPTIONS(.tolerance = 1e-14), NULL,
                           x, x, NULL));
        assert_true(relative_difference(download_reals(stream, false, x, N), wanted, N) < 1e-11);
    }
}
