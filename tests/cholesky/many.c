/* Many right-hand sides, which are solved by matrix products. */
#include "cholesky/solver.h"
#include "cholesky/trial.h"

TEST(many_columns_are_right_for_counts_around_each_block) {
    static const int64_t counts[] = {4, 17, 33, 7, 8, 9, 15, 16, 23, 24, 25, 31, 32, 48, 65, 129};
    for (int32_t i = 0; i < scaled(3, COUNT_OF(counts), COUNT_OF(counts)); i++, end_trials()) {
        sparse_problem problem = varied_problem(2600 + (uint64_t)i);
        aw_cholesky_options options = varied_options(&problem, (uint64_t)i);
        options.right_sides = 0;
        trial t = trial_begin(problem, &options);
        trial_factor(&t);
        expect_solves(&t, counts[i], i & 1, i & 2);
        assert_true(t.solver->workspace.capacity >= MIN(counts[i], 128));
    }
}

static const double *solved(trial *t, const double *b, int64_t count) {
    int64_t size = count * t->problem.rows;
    void *x = upload_reals(stream, t->problem.is_float, b, size);
    trial_factor(t);
    OK(aw_cholesky_solve(stream, t->solver, AW_VECTORS(.count = count), x, x));
    return download_reals(stream, t->problem.is_float, x, size);
}

/* A graph has only the workspace that was there when it was captured. */
TEST(many_columns_have_the_same_bits_whatever_the_workspace_and_the_other_columns) {
    int64_t count = scaled(18, 41, 41);
    for (int variant = 0; variant < scaled(2, 6, 6); variant++, end_trials()) {
        sparse_problem problem = problem_create((problem_recipe){
            first_seed, variant % 2 ? SHAPE_BUNDLE : SHAPE_GRID, scaled(40, 300, 300), 2, 9,
            .precision = (aw_precision)(variant / 2), .members = 1});
        int64_t rows = problem.rows;
        const double *b = random_reals(count * rows, 3);
        trial wide = trial_begin(problem, NULL);
        trial narrow = trial_begin(problem, AW_CHOLESKY_OPTIONS(.right_sides = count - 1));
        const double *all = solved(&wide, b, count);
        assert_memory_equal(solved(&narrow, b, count), all, (size_t)(count * rows) * sizeof *all);
        narrow = trial_begin(problem, AW_CHOLESKY_OPTIONS(.right_sides = 1 + variant % 3));
        assert_memory_equal(solved(&narrow, b, 4), all, (size_t)(4 * rows) * sizeof *all);
        assert_memory_equal(solved(&wide, b + 13 * rows, 5), all + 13 * rows,
                            (size_t)(5 * rows) * sizeof *all);
    }
}

/* The kernels take one NaN to mean that a number is not there yet. */
TEST(many_columns_keep_a_nan_of_any_bits_to_its_own_column) {
    enum { COUNT = 5, BAD = 2 };
    trial t = trial_begin(
        problem_create((problem_recipe){first_seed, SHAPE_BUNDLE, 60, 3, 9, .members = 1}), NULL);
    int64_t rows = t.problem.rows;
    double *b = random_reals(COUNT * rows, 4);
    const double *good = solved(&t, b, COUNT);
    memset(b + BAD * rows, 0xff, (size_t)rows * sizeof *b);
    const double *got = solved(&t, b, COUNT);
    for (int64_t i = 0; i < COUNT * rows; i++)
        assert_true(i / rows == BAD ? isnan(got[i]) : got[i] == good[i]);
}
