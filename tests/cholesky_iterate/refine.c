#include "cholesky/solver.h"
#include "cholesky_iterate/operands.h"

static aw_status refine(trial *t, const sides *v, const aw_iteration_options *options,
                        aw_iteration_report *reports) {
    return aw_cholesky_refine(stream, t->solver, t->values, &t->values_options, options, &v->shape,
                              past_guard(t, v->b), past_guard(t, v->x), reports);
}

static void expect_true_reports(trial *t, const sides *v, const aw_iteration_report *reports) {
    const double *x = download_x(t, v);
    for (int64_t member = 0; member < t->problem.members; member++)
        for (int64_t k = 0; k < v->count; k++)
            expect_true_residual(t, trial_matrix(t, member), 0,
                                 vector_of(t, v, v->given, member, k),
                                 vector_of(t, v, x, member, k), *reports++);
}

TEST(refine_reaches_the_accuracy_of_the_values) {
    for (uint64_t seed = 0; seed < (uint64_t)scaled(9, 36, 27); seed++, end_trials()) {
        problem_recipe recipe =
            random_recipe(first_seed + seed, (problem_shape)(seed % SHAPE_COUNT), 20);
        recipe.precision = seed % 2 ? (aw_precision)(seed / 2 % 2) : AW_PRECISION_MIXED;
        recipe.absent_diagonal = seed % 3 ? 0 : 4;
        sparse_problem problem = problem_create(recipe);
        aw_cholesky_options options = varied_options(&problem, seed);
        trial t = trial_begin(problem, &options);
        if (recipe.absent_diagonal) damp(&t, seed);
        trial_factor(&t);
        sides v = sides_create(&t, 1 + (int64_t)(seed % 4), seed % 5 < 2, seed % 7 < 3);
        const double *before = download_x(&t, &v);
        aw_iteration_report reports[3 * 4];
        OK(refine(&t, &v, NULL, reports));
        expect_true_reports(&t, &v, reports);
        expect_gaps_kept(&t, &v, before);
        for (int64_t i = 0; i < problem.members * v.count; i++) {
            EXPECT(&t, reports[i].residual <= default_tolerance(&t));
            EXPECT(&t, reports[i].iterations <= 3);
            EXPECT(&t, reports[i].iterations > 0 || recipe.precision != AW_PRECISION_MIXED);
        }
    }
}

TEST(refine_takes_many_columns_together) {
    enum { COUNT = 18, MEMBERS = 2 };
    trial t = trial_begin(
        problem_create((problem_recipe){first_seed, SHAPE_GRID, 16, 2, 5,
                                        .precision = AW_PRECISION_MIXED, .members = MEMBERS}),
        NULL);
    trial_factor(&t);
    sides v = sides_create(&t, COUNT, true, false);
    const double *before = download_x(&t, &v);
    aw_iteration_report reports[MEMBERS * COUNT];
    OK(refine(&t, &v, NULL, reports));
    expect_true_reports(&t, &v, reports);
    expect_gaps_kept(&t, &v, before);
    for (size_t i = 0; i < COUNT_OF(reports); i++)
        EXPECT(&t, reports[i].residual <= default_tolerance(&t));
    EXPECT(&t, t.solver->workspace.capacity >= COUNT);
}

/* A bundle's normal equations are badly scaled, and singular but for their damping. */
static trial bundle_trial(int64_t members) {
    sparse_problem problem = problem_create((problem_recipe){.seed = 49,
                                                             .shape = SHAPE_BUNDLE,
                                                             .blocks = scaled(40, 150, 150),
                                                             .smallest_block = 3,
                                                             .largest_block = 9,
                                                             .precision = AW_PRECISION_MIXED,
                                                             .members = members});
    make_ill_conditioned(&problem, 0, 30);
    return trial_begin(problem, AW_CHOLESKY_OPTIONS(.right_sides = 2));
}

static void factor_damped(trial *t, double damping) {
    int64_t n = t->problem.rows;
    for (int64_t member = 0; member < t->problem.members; member++) {
        double *a = problem_dense(&t->problem, member);
        for (int64_t i = 0; i < n; i++) a[i + i * n] *= 1 + damping;
        trial_set_matrix(t, member, a);
    }
    t->values_options.relative_damping = damping;
    trial_factor(t);
}

TEST(refine_gets_a_damped_bundle_to_double_accuracy_or_says_that_it_did_not) {
    trial t = bundle_trial(1);
    for (int digits = 0; digits <= 12; digits += 2) {
        factor_damped(&t, pow(10, -digits));
        sides v = sides_create(&t, 1, false, false);
        aw_iteration_report report;
        aw_status status = refine(&t, &v, NULL, &report);
        /* The condition number is about one over the damping. */
        if (status == AW_OK) assert_true(report.residual <= 1e-13 * pow(10, digits));
        if (status != AW_OK) CONTAINS(aw_last_error(), "member 0 has a residual of");
        if (digits <= 2) assert_int_equal(status, AW_OK);
        if (digits >= 10) assert_int_equal(status, AW_ERROR_NOT_CONVERGED);
        if (aw_cholesky_check(stream, t.solver, 0, NULL) == AW_OK)
            expect_true_reports(&t, &v, &report);
    }
}

TEST(refine_stops_at_its_limit_or_when_it_stagnates) {
    trial t = bundle_trial(1);
    factor_damped(&t, 1e-4);
    sides v = sides_create(&t, 1, false, false);
    aw_iteration_report cut_short, stuck;
    FAILS(
        AW_ERROR_NOT_CONVERGED, "after 1 iterations: no more",
        refine(&t, &v, AW_ITERATION_OPTIONS(.tolerance = 1e-30, .most_iterations = 1), &cut_short));
    expect_true_reports(&t, &v, &cut_short);
    FAILS(AW_ERROR_NOT_CONVERGED, "rounding",
          refine(&t, &v, AW_ITERATION_OPTIONS(.tolerance = 1e-30), &stuck));
    assert_true(stuck.iterations < 15 && stuck.residual < cut_short.residual / 10);
}

TEST(refine_keeps_the_best_x_when_it_diverges) {
    trial t = trial_begin(problem_create((problem_recipe){.shape = SHAPE_GRID, .blocks = 9}), NULL);
    trial_factor(&t);
    sides v = sides_create(&t, 1, false, false);
    for (int64_t k = 0; k < t.problem.stride; k++) t.problem.values[k] *= 4;
    trial_upload(&t);
    aw_iteration_report report;
    FAILS(AW_ERROR_NOT_CONVERGED, "residual of 3 and a backward error of 0.439 after 2",
          refine(&t, &v, NULL, &report));
    expect_true_reports(&t, &v, &report);
}

TEST(refine_treats_each_vector_alone) {
    trial t = bundle_trial(2);
    factor_damped(&t, 1e-2);
    int64_t n = t.problem.rows;
    sides v = sides_create(&t, 3, true, false);
    aw_iteration_report calm[6], troubled[6];
    OK(refine(&t, &v, NULL, calm));
    const double *wanted = download_x(&t, &v);

    t.problem.values[t.problem.stride + problem_find(&t.problem, 0, 0)] = -1;
    trial_upload(&t);
    trial_factor(&t);
    memset(v.given + start_of(&t, &v, 0, 0), 0, (size_t)n * sizeof(double));
    upload_b(&t, &v);
    FAILS(AW_ERROR_NOT_CONVERGED, "3 of 6 vectors", refine(&t, &v, NULL, troubled));
    CONTAINS(aw_last_error(), "Vector 0 of member 1");
    expect_first_member_spared(&t, &v, wanted, calm, troubled);
}

TEST(refine_refuses_misuse) {
    sparse_problem problem = problem_create((problem_recipe){.shape = SHAPE_BUNDLE, .blocks = 20});
    trial t = trial_begin(problem, NULL);
    sides v = sides_create(&t, 1, false, false);
    FAILS(AW_ERROR_INVALID_ARGUMENT, "aw_cholesky_refine", refine(&t, &v, NULL, NULL));
    trial_factor(&t);
    FAILS(AW_ERROR_INVALID_ARGUMENT, "tolerance is nan",
          refine(&t, &v, AW_ITERATION_OPTIONS(.tolerance = NAN), NULL));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "most_iterations is -1",
          refine(&t, &v, AW_ITERATION_OPTIONS(.most_iterations = -1), NULL));

    trial part =
        trial_begin(problem, AW_CHOLESKY_OPTIONS(.ranges = &problem.points, .range_count = 1,
                                                 .flags = AW_CHOLESKY_PARTIAL));
    trial_factor(&part);
    FAILS(AW_ERROR_INVALID_ARGUMENT, "partial", refine(&part, &v, NULL, NULL));
    OK(aw_capture_begin(stream));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "captured", refine(&t, &v, NULL, NULL));
}
