/* Values that are given for both triangles. */
#include "cholesky/small_matrix.h"

TEST(symmetry_is_required_to_rounding_at_any_scale) {
    for (int i = 0; i < 12; i++, end_trials()) {
        int64_t precision = i % 3;
        uint64_t flags = i / 3 % 2 ? AW_PATTERN_BY_COLUMNS : 0;
        small_matrix a = tied_chain(9);
        for (int k = 0; k < 81; k++) a.dense[k] *= i < 6 ? 1e-20 : 1e20;
        double *mirror = element_of(a, 4, 5), right = *mirror;
        *mirror = right * (1 + (precision == AW_PRECISION_FLOAT ? 1e-6 : 1e-14));
        OK(check_small(a, flags, precision));
        const double wrongs[] = {right * (1 + (precision == AW_PRECISION_FLOAT ? 1e-3 : 1e-9)),
                                 -right, NAN, INFINITY};
        for (size_t k = 0; k < COUNT_OF(wrongs); k++) {
            *mirror = wrongs[k];
            FAILS(AW_ERROR_NOT_POSITIVE_DEFINITE, "not symmetric: the elements (5, 4) and (4, 5)",
                  check_small(a, flags, precision));
            OK(check_small(a, flags | AW_PATTERN_ONE_TRIANGLE, precision));
        }
    }
}

/* A boundary condition that replaces a row, and drops its zeros from the pattern. */
TEST(symmetry_takes_a_missing_mirror_for_zero) {
    small_matrix a = tied_chain(6);
    *element_of(a, 5, 4) = 0;
    FAILS(AW_ERROR_NOT_POSITIVE_DEFINITE, "(4, 5) and (5, 4)", check_small(a, 0, 0));
    factored made = factor_small(a, 0, NULL);
    void *x = upload_reals(stream, false, random_reals(6, 1), 6);
    FAILS(AW_ERROR_NOT_POSITIVE_DEFINITE, "AW_PATTERN_ONE_TRIANGLE",
          aw_cholesky_refine(stream, made.solver, made.values, NULL, NULL, NULL, x, x, NULL));
}

TEST(symmetry_of_blocks_is_judged_for_each_member_and_mirrors_may_be_zero) {
    /* Blocks (0, 0), (0, 1), (1, 0) and (1, 1), of sizes 2 and 3. */
    enum { COUNT = 25, MEMBERS = 6 };
    static const double whole[COUNT] = {9, 1,  1,  9, 1, 2, 3, -1, -2, -3, 1,  3, -2,
                                        2, -1, -3, 9, 1, 2, 1, 9,  -1, 2,  -1, 9};
    double values[MEMBERS][COUNT];
    for (int member = 0; member < MEMBERS; member++) memcpy(values[member], whole, sizeof whole);
    memset(&values[1][4], 0, 6 * sizeof(double));
    memset(&values[2][4], 0, 6 * sizeof(double));
    values[2][2] = values[2][19] = values[2][22] = values[2][23] = 0;
    values[3][7] = 0;
    values[4][23] = 1;
    memset(&values[5][10], 0, 6 * sizeof(double));
    aw_cholesky *solver =
        solver_of(AW_PATTERN(.size = 2, .starts = (int32_t[]){0, 2, 4},
                             .indices = (int32_t[]){0, 1, 0, 1}, .block_sizes = (int32_t[]){2, 3}),
                  AW_CHOLESKY_OPTIONS(.members = MEMBERS));
    void *on_device = upload_reals(stream, false, (double *)values, MEMBERS * COUNT);
    OK(aw_cholesky_factor(stream, solver, on_device, NULL));
    aw_cholesky_report reports[MEMBERS];
    FAILS(AW_ERROR_NOT_POSITIVE_DEFINITE, "member 3 is not symmetric: the elements (3, 1)",
          aw_cholesky_check(stream, solver, 0, reports));
    static const int64_t rows[MEMBERS] = {-1, -1, -1, 3, 4, 2};
    for (int member = 0; member < MEMBERS; member++)
        assert_int_equal(reports[member].row, rows[member]);

    for (int member = 0; member < MEMBERS; member++) memcpy(values[member], whole, sizeof whole);
    write_reals(stream, false, on_device, (double *)values, MEMBERS * COUNT);
    OK(aw_cholesky_factor(stream, solver, on_device, NULL));
    OK(aw_cholesky_check(stream, solver, 0, NULL));
}
