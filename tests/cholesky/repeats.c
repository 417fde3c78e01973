/* The same bits every time: in graphs, in batches, and beside other solvers. */
#include "cholesky/trial.h"

/* Each member's solution for the same b, and then its log-determinant. */
static double *results_of(trial *t) {
    int64_t n = t->problem.rows, members = t->info->members;
    double *results = fixture_memory(members * (n + 1), sizeof *results), *b = random_reals(n, 9);
    for (int64_t i = 0; i < members * (n + 1); i++) results[i] = b[i % (n + 1) % n];
    void *x = upload_reals(stream, t->problem.is_float, results, members * (n + 1));
    trial_factor(t);
    OK(aw_cholesky_solve(stream, t->solver, AW_VECTORS(.stride = n + 1), x, x));
    results = download_reals(stream, t->problem.is_float, x, members * (n + 1));
    aw_cholesky_report *reports = fixture_memory(members, sizeof *reports);
    OK(aw_cholesky_check(stream, t->solver, 0, reports));
    for (int64_t m = 0; m < members; m++) results[m * (n + 1) + n] = reports[m].log_determinant;
    return results;
}

static bool are_same(const trial *t, const double *a, const double *b, int64_t members) {
    return relative_difference(a, b, members * (t->problem.rows + 1)) == 0;
}

TEST(repeats_after_a_failure_and_in_a_new_solver) {
    for (uint64_t seed = 0; seed < (uint64_t)scaled(3, 18, 18); seed++, end_trials()) {
        sparse_problem problem = varied_problem(900 + seed);
        aw_cholesky_options options = varied_options(&problem, seed);
        trial t = trial_begin(problem, &options), again = trial_begin(problem, &options);
        const double *first = results_of(&t);
        double *nothing = copy_reals(problem.values, problem.members * problem.stride);
        for (int64_t k = 0; k < problem.members * problem.stride; k++)
            nothing[k] *= seed % 2 ? -1 : NAN;
        void *bad =
            upload_reals(stream, problem.is_float, nothing, problem.members * problem.stride);
        OK(aw_cholesky_factor(stream, t.solver, bad, &t.values_options));
        sides vectors = sides_create(&t, 2, false, true);
        queue_solve(&t, &vectors);
        FAILS(AW_ERROR_NOT_POSITIVE_DEFINITE, "row", aw_cholesky_check(stream, t.solver, 0, NULL));
        EXPECT(&t, are_same(&t, results_of(&t), first, problem.members));
        EXPECT(&t, are_same(&t, results_of(&again), first, problem.members));
    }
}

TEST(repeats_for_a_member_whatever_the_rest_of_its_batch) {
    for (problem_shape shape = 0; shape <= SHAPE_DENSE; shape++, end_trials()) {
        int32_t blocks =
            scaled(10, 60, 100) * (shape == SHAPE_BUNDLE ? 7 : 1) / (shape == SHAPE_DENSE ? 3 : 1);
        problem_recipe recipe = {first_seed, shape, blocks, .members = scaled(3, 9, 40)};
        trial t = trial_begin(problem_create(recipe), NULL);
        const double *all = results_of(&t);
        int64_t members = recipe.members;
        double *values = t.values;
        for (int64_t count = 1; count < members; count *= 2) {
            OK(aw_cholesky_reserve(t.solver, count));
            t.values = values + (members - count) * t.problem.stride;
            EXPECT(&t, are_same(&t, results_of(&t), all + (members - count) * (t.problem.rows + 1),
                                count));
        }
    }
}

TEST(repeats_in_a_large_batch_that_alternates_with_another_solver) {
    problem_recipe recipe = {first_seed, SHAPE_GRID, 9, 1, 4, .members = scaled(8, 256, 256)};
    trial batch = trial_begin(problem_create(recipe), NULL);
    trial other = trial_begin(
        problem_create((problem_recipe){1, SHAPE_RANDOM, scaled(6, 30, 30), .members = 1}), NULL);
    expect_works(&batch);
    const double *first = results_of(&batch), *others = results_of(&other);
    for (int round = 0; round < scaled(3, 200, 200); round++) {
        assert_true(are_same(&batch, results_of(&batch), first, recipe.members));
        assert_true(are_same(&other, results_of(&other), others, 1));
    }
}

TEST(repeats_on_two_streams_at_once) {
    aw_stream *second;
    OK(aw_stream_create(device, NULL, &second));
    trial trials[2];
    sides vectors[2];
    for (int i = 0; i < 2; i++) {
        problem_recipe recipe = {first_seed + (uint64_t)i, SHAPE_GRID, scaled(9, 100, 100),
                                 .members = 2};
        trials[i] = trial_begin(problem_create(recipe), NULL);
        vectors[i] = sides_create(&trials[i], 2, false, false);
    }
    for (int turn = 0; turn < scaled(4, 20, 100); turn++) {
        trial *t = &trials[turn % 2];
        const sides *own = &vectors[turn % 2];
        aw_stream *queue = turn % 2 ? second : stream;
        OK(aw_cholesky_factor(queue, t->solver, t->values, NULL));
        OK(aw_cholesky_solve(queue, t->solver, &own->shape, past_guard(t, own->b),
                             past_guard(t, own->x)));
    }
    OK(aw_stream_wait(second));
    aw_stream_destroy(second);
    for (int i = 0; i < 2; i++)
        expect_swept(&trials[i], &vectors[i], BOTH_WAYS, 0, trials[i].last_cut, ALL_MEMBERS);
}

TEST(repeats_right_for_thousands_of_dense_members) {
    problem_recipe recipe = {first_seed, SHAPE_DENSE, 1, 7, 7, .members = scaled(70, 2000, 70000)};
    trial t = trial_begin(problem_create(recipe), NULL);
    for (int round = 0; round < 2; round++) {
        trial_factor(&t);
        expect_reports(&t, t.last_cut);
        expect_solves(&t, 1 + round, false, true);
    }
}

TEST(repeats_in_a_graph_with_new_values) {
    for (uint64_t seed = 0; seed < (uint64_t)scaled(3, 9, 9); seed++, end_trials()) {
        sparse_problem problem = varied_problem(1800 + seed);
        aw_cholesky_options options = varied_options(&problem, 1800 + seed);
        trial t = trial_begin(problem, &options);
        sides vectors = sides_create(&t, 3 + (int64_t)(seed % 2), true, false);
        size_t bytes = (size_t)problem.members * sizeof(aw_cholesky_report);
        void *reports = fixture_upload(stream, fixture_memory(1, bytes), bytes);
        OK(aw_cholesky_reserve(t.solver, 0));

        aw_graph *graph;
        OK(aw_capture_begin(stream));
        trial_factor(&t);
        queue_solve(&t, &vectors);
        OK(aw_cholesky_check_async(stream, t.solver, 0, reports));
        OK(aw_capture_end(stream, &graph));
        for (uint64_t round = 0; round < 2; round++) {
            problem_redraw(&t.problem, round);
            trial_upload(&t);
            OK(aw_graph_launch(stream, graph));
            expect_swept(&t, &vectors, BOTH_WAYS, 0, t.last_cut, ALL_MEMBERS);
            const aw_cholesky_report *got = fixture_download(stream, reports, bytes);
            for (int64_t m = 0; m < problem.members; m++) expect_report(&t, t.last_cut, m, got[m]);
        }
        aw_graph_destroy(graph);

        /* What the graph left serves ordinary calls, which give the same bits. */
        expect_solves(&t, 1, false, false);
        const double *replayed = download_reals(stream, problem.is_float, vectors.x, vectors.size);
        trial_factor(&t);
        queue_solve(&t, &vectors);
        assert_memory_equal(download_reals(stream, problem.is_float, vectors.x, vectors.size),
                            replayed, (size_t)vectors.size * sizeof *replayed);
    }
}
