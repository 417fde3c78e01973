/* Working in steps, and with the Schur complement. */
#include "cholesky/trial.h"

static void expect_sweep(trial *t, direction way, int64_t from, int64_t to, uint64_t *seed) {
    int64_t count = 1 + draw(seed, 6), layout = draw(seed, 4);
    sides vectors = sides_create(t, count, layout & 1, layout & 2);
    __typeof__(&aw_cholesky_forward) sweep =
        way == FORWARD ? aw_cholesky_forward : aw_cholesky_backward;
    OK(sweep(stream, t->solver, from, to, &vectors.shape, past_guard(t, vectors.b),
             past_guard(t, vectors.x)));
    expect_swept(t, &vectors, way, from, to, ALL_MEMBERS);
}

static trial staged_trial(uint64_t seed) {
    sparse_problem problem = varied_problem(seed);
    aw_cholesky_options options = varied_options(&problem, seed);
    if (seed % 4 == 0) options.flags |= AW_CHOLESKY_PARTIAL;
    return trial_begin(problem, &options);
}

TEST(cuts_are_reached_in_steps_and_swept_between) {
    for (uint64_t round = 0; round < (uint64_t)scaled(12, 72, 36); round++, end_trials()) {
        uint64_t seed = 400 + round;
        trial t = staged_trial(seed);
        OK(aw_cholesky_load(stream, t.solver, t.values, &t.values_options));
        expect_reports(&t, 0);
        for (int64_t cut = 0, next; cut < t.last_cut; cut = next) {
            next = cut + 1 + draw(&seed, MIN(2, t.last_cut - cut));
            OK(aw_cholesky_advance(stream, t.solver, cut, next));
            OK(aw_cholesky_advance(stream, t.solver, next, next));
            expect_reports(&t, next);
            expect_sweep(&t, FORWARD, draw(&seed, next + 1), next, &seed);
            expect_sweep(&t, BACKWARD, draw(&seed, next + 1), next, &seed);
        }
    }
}

TEST(cuts_of_every_pair_bound_a_sweep) {
    for (uint64_t round = 0; round < (uint64_t)scaled(1, 9, 9); round++, end_trials()) {
        uint64_t seed = first_seed + 500 + round;
        problem_recipe recipe = random_recipe(seed, (problem_shape)round, 24);
        recipe.huge_block = 0;
        /* Out of order, not leading, not independent, and one of them empty. */
        const aw_range ranges[] = {{12, 20}, {5, 5}, {2, 9}};
        trial t = trial_begin(problem_create(recipe),
                              AW_CHOLESKY_OPTIONS(.ranges = ranges, .range_count = 3,
                                                  .kept_last = (int64_t[]){21, 0, 10},
                                                  .kept_count = 3, .right_sides = 2));
        expect_analysis(&t);
        trial_factor(&t);
        for (int64_t to = 0; to <= t.last_cut; to++)
            for (int64_t from = 0; from <= to; from++) {
                expect_sweep(&t, FORWARD, from, to, &seed);
                expect_sweep(&t, BACKWARD, from, to, &seed);
            }
    }
}

TEST(cuts_may_leave_the_middle_stage_empty) {
    sparse_problem problem = problem_create((problem_recipe){.shape = SHAPE_GRID, .blocks = 6});
    const int64_t all[] = {3, 1, 4, 5, 0, 2};
    const aw_range ranges[] = {{0, 6}, {0, 1}};
    const aw_cholesky_options *choices[] = {
        AW_CHOLESKY_OPTIONS(.ranges = ranges, .range_count = 1),
        AW_CHOLESKY_OPTIONS(.kept_last = all, .kept_count = 6),
        AW_CHOLESKY_OPTIONS(.ranges = ranges + 1, .range_count = 1,
                            .kept_last = (int64_t[]){5, 4, 3, 2, 1}, .kept_count = 5)};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        trial t = trial_begin(problem, choices[i]);
        expect_analysis(&t);
        expect_works(&t);
    }
}
