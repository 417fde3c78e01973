/* L S L' with no refinement to hide a fault, on diagonally dominant matrices. Those are stable in
 * any order, and their inertia is the signs of their diagonal. */
#include "cholesky/laplacian.h"

static void expect_inertia(trial *t, int64_t cut) {
    int64_t n = t->problem.rows, columns = t->info->cut_rows[cut];
    aw_cholesky_summary *summaries = fixture_memory(t->info->members, sizeof *summaries);
    OK(aw_cholesky_summarize(stream, t->solver, summaries, sizeof *summaries));
    for (int64_t member = 0; member < t->info->members; member++) {
        aw_cholesky_summary own = summaries[member];
        int64_t negative = 0;
        for (int64_t k = 0; k < columns; k++) negative += trial_matrix(t, member)[k + k * n] < 0;
        EXPECT(t, own.negative == negative && own.positive == columns - negative);
        EXPECT(t, own.determinant_sign == (negative % 2 ? -1 : 1));
        EXPECT(t, !own.replaced_pivots && !own.flags);
        expect_report(
            t, cut, member,
            (aw_cholesky_report){own.row, own.block, own.log_determinant, own.smallest_pivot});
    }
}

static trial indefinite_trial(problem_recipe recipe, aw_cholesky_options options) {
    recipe.is_indefinite = true;
    options.flags |= AW_CHOLESKY_UNREFINED;
    return trial_begin(problem_create(recipe), &options);
}

static void expect_signed_factor(trial *t) {
    trial_factor(t);
    expect_inertia(t, t->last_cut);
    expect_solves(t, 1, true, false);
    expect_solves(t, 5, true, true);
}

TEST(signs_of_supernodes_around_each_tile) {
    static const int32_t sizes[][2] = {{3, 29},  {17, 16}, {70, 135},  {1, 131},  {64, 64},
                                       {63, 65}, {127, 1}, {129, 257}, {261, 130}};
    for (int32_t i = 0; i < scaled(3, COUNT_OF(sizes), COUNT_OF(sizes)); i++, end_trials()) {
        problem_recipe recipe = {first_seed + (uint64_t)i, SHAPE_STAR, 3, sizes[i][0], sizes[i][0],
                                 .huge_block = sizes[i][1]};
        trial t = indefinite_trial(recipe, *AW_CHOLESKY_OPTIONS(.ordering = AW_ORDER_NATURAL));
        expect_signed_factor(&t);
    }
}

TEST(signs_of_leaves_of_each_width) {
    for (int32_t width = 1; width <= LEAF_WIDTH + 1; width += scaled(3, 1, 1), end_trials()) {
        problem_recipe recipe = {
            first_seed + (uint64_t)width, SHAPE_BUNDLE, scaled(150, 300, 400), width, width + 5,
            .members = 1 + width % 2};
        aw_range points = problem_create(recipe).points;
        trial t =
            indefinite_trial(recipe, *AW_CHOLESKY_OPTIONS(.ranges = &points, .range_count = 1));
        assert_true(width > LEAF_WIDTH || t.solver->analysis->plan.phases[0].leaves_end > 0);
        expect_signed_factor(&t);
    }
}

TEST(signs_in_any_pattern_order_and_precision) {
    for (uint64_t seed = 0; seed < (uint64_t)scaled(9, 45, 27); seed++, end_trials()) {
        sparse_problem problem = varied_problem(3100 + seed);
        trial t = indefinite_trial(problem.recipe, varied_options(&problem, seed));
        expect_signed_factor(&t);
    }
}

static void expect_schur_product(trial *t, int64_t cut) {
    int64_t n = t->problem.rows, first = t->info->cut_rows[cut], count = t->info->members * n;
    bool is_float = t->problem.is_float;
    double *given = random_reals(count, 5);
    void *x = upload_reals(stream, is_float, given, count),
         *y = upload_reals(stream, is_float, given, count);
    OK(aw_cholesky_multiply_schur(stream, t->solver, cut, NULL, 1, x, 0, y));
    const double *got = download_reals(stream, is_float, y, count);
    const double *schur = reference_factor(n, trial_matrix(t, 0), first);
    for (int64_t i = first; i < n; i++) {
        double wanted = 0;
        for (int64_t j = first; j < n; j++) wanted += schur[i + j * n] * given[t->info->order[j]];
        EXPECT(t, fabs(got[t->info->order[i]] - wanted) <= t->tolerance * fabs(schur[i + i * n]));
    }
}

TEST(signs_in_schur_complements_and_sweeps_between_cuts) {
    for (uint64_t seed = 0; seed < (uint64_t)scaled(4, 27, 18); seed++, end_trials()) {
        sparse_problem problem = varied_problem(3200 + seed);
        aw_cholesky_options options = varied_options(&problem, 3200 + seed);
        if (seed % 4 == 0) options.flags |= AW_CHOLESKY_PARTIAL;
        trial t = indefinite_trial(problem.recipe, options);
        OK(aw_cholesky_load(stream, t.solver, t.values, &t.values_options));
        for (int64_t cut = 1; cut <= t.last_cut; cut++) {
            OK(aw_cholesky_advance(stream, t.solver, cut - 1, cut));
            expect_inertia(&t, cut);
            expect_schur_product(&t, cut);
            for (direction way = FORWARD; way <= BACKWARD; way++) {
                sides swept = sides_create(&t, seed % 2 ? 1 : 4, true, false);
                OK((way == FORWARD ? aw_cholesky_forward : aw_cholesky_backward)(
                    stream, t.solver, cut - 1, cut, &swept.shape, past_guard(&t, swept.b),
                    past_guard(&t, swept.x)));
                expect_swept(&t, &swept, way, cut - 1, cut, ALL_MEMBERS);
            }
        }
    }
}

static void expect_large_one_works(laplacian a, aw_ordering ordering) {
    int64_t negative = make_indefinite(&a);
    aw_cholesky *solver = analysed(&a, ordering);
    expect_solution(&a, solver);
    aw_cholesky_summary summary;
    OK(aw_cholesky_summarize(stream, solver, &summary, sizeof summary));
    assert_int_equal(summary.negative, negative);
    expect_inverse(&a, solver);
}

TEST(signs_in_a_large_cube) {
    expect_large_one_works(cube(scaled(10, 20, 60)), AW_ORDER_NESTED_DISSECTION);
}

/* It has pairs of tiles. On a GPU it also has more columns than the signs that are held at once. */
TEST(signs_in_one_wide_supernode) {
    skip_if_small();
    int32_t rows = scaled(0, 1250, 2501);
    laplacian a = laplacian_begin(rows, rows * (rows + 1) / 2);
    for (int32_t i = 0; i < rows; i++) {
        for (int32_t j = 0; j < i; j++) {
            join_to(&a, j);
            a.values[a.count - 1] *= (i * 7 + j * 13) % 16 / 16.0;
        }
        end_row(&a);
    }
    expect_large_one_works(a, AW_ORDER_NATURAL);
}

/* With its sign turned, this NaN is the one that a solve's tasks wait to see replaced. */
TEST(signs_of_a_nan_hold_up_no_solve) {
    trial t = indefinite_trial((problem_recipe){1, SHAPE_DENSE, 10, 9, .largest_block = 9},
                               *AW_CHOLESKY_OPTIONS());
    trial_factor(&t);
    int64_t count = 4 * t.problem.rows;
    uint64_t *bits = fixture_memory(count, sizeof *bits);
    for (int64_t i = 0; i < count; i++) bits[i] = UINT64_MAX >> 1;
    void *x = fixture_upload(stream, bits, (size_t)count * sizeof *bits);
    OK(aw_cholesky_backward(stream, t.solver, 0, t.last_cut, AW_VECTORS(.count = 4), x, x));
    assert_true(isnan(download_reals(stream, false, x, count)[0]));
}
