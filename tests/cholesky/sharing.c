/* Several factors of one analysis, and a workspace that grows. */
#include "cholesky/trial.h"

TEST(shared_analysis_serves_factors_of_each_precision_and_outlives_its_maker) {
    problem_recipe recipe = {.seed = first_seed, .shape = SHAPE_GRID, .blocks = 25};
    sparse_problem first = problem_create(recipe);
    aw_cholesky *analysed, *shared[3];
    OK(aw_cholesky_analyze(device, &first.pattern, AW_CHOLESKY_OPTIONS(.flags = engine_flags),
                           &analysed));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "another analysis",
          aw_cholesky_share(analysed, AW_CHOLESKY_OPTIONS(.ordering = AW_ORDER_NATURAL), shared));
    trial trials[3];
    for (int i = 0; i < 3; i++) {
        recipe.precision = (aw_precision)i;
        recipe.members = 1 + i;
        sparse_problem problem = problem_create(recipe);
        problem_redraw(&problem, (uint64_t)i);
        trials[i] = trial_begin(problem, NULL);
        OK(aw_cholesky_share(analysed, &trials[i].options, &shared[i]));
        trials[i].solver = shared[i];
        trials[i].info = aw_cholesky_describe(shared[i]);
        assert_ptr_equal(trials[i].info->order, aw_cholesky_describe(analysed)->order);
    }
    aw_cholesky_destroy(analysed);
    for (int i = 0; i < 3; i++) trial_factor(&trials[i]);
    for (int i = 0; i < 3; i++) {
        expect_reports(&trials[i], trials[i].last_cut);
        expect_solves(&trials[i], 2, true, false);
        aw_cholesky_destroy(shared[i]);
    }
}

TEST(workspace_grows_under_a_graph_that_uses_the_old_one) {
    trial t = trial_begin(
        problem_create((problem_recipe){.shape = SHAPE_GRID, .blocks = 9, .members = 2}), NULL);
    trial_factor(&t);
    sides few = sides_create(&t, 3, true, false);
    aw_graph *graph;
    OK(aw_capture_begin(stream));
    queue_solve(&t, &few);
    OK(aw_capture_end(stream, &graph));
    expect_solves(&t, 5, false, false);
    expect_solves(&t, scaled(9, 140, 140), true, true);
    OK(aw_graph_launch(stream, graph));
    expect_swept(&t, &few, BOTH_WAYS, 0, t.last_cut, ALL_MEMBERS);
    aw_graph_destroy(graph);
}
