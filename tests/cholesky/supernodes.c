/* Problems that are made to reach each kind of supernode. Only this file looks inside the solver,
 * and only to be sure that they do. */
#include "cholesky/solver.h"
#include "cholesky/trial.h"

/* Dense blocks of these sizes, in this order. Each is joined to all after it, except that the
 * first two are not joined to each other, so they are the children of the third. */
static void expect_two_children_work(int32_t width, int32_t rest, aw_precision precision) {
    problem_recipe recipe = {.seed = first_seed + (uint64_t)width,
                             .shape = SHAPE_STAR,
                             .blocks = 3,
                             .smallest_block = width,
                             .largest_block = width,
                             .huge_block = rest,
                             .precision = precision};
    trial t = trial_begin(problem_create(recipe),
                          AW_CHOLESKY_OPTIONS(.ordering = AW_ORDER_NATURAL, .right_sides = 4));
    trial_factor(&t);
    expect_reports(&t, t.last_cut);
    expect_solves(&t, 1 + width % 2, true, false);
    expect_solves(&t, 4, true, false);
    end_trials();
}

TEST(supernodes_of_sizes_around_each_tile) {
    static const int32_t sizes[][2] = {{1, 131}, {5, 27},    {17, 16},   {31, 33}, {33, 96},
                                       {67, 63}, {70, 135},  {3, 29},    {4, 28},  {15, 49},
                                       {16, 48}, {32, 32},   {63, 65},   {64, 64}, {65, 191},
                                       {127, 1}, {128, 128}, {129, 257}, {255, 3}, {261, 130}};
    for (int32_t i = 0; i < scaled(7, COUNT_OF(sizes), COUNT_OF(sizes)); i++) {
        expect_two_children_work(sizes[i][0], sizes[i][1], AW_PRECISION_DOUBLE);
        expect_two_children_work(sizes[i][0], sizes[i][1],
                                 i % 2 ? AW_PRECISION_FLOAT : AW_PRECISION_MIXED);
    }
}

TEST(supernodes_that_are_wide_and_tall_have_children_and_parents) {
    problem_recipe recipe = {.seed = 2,
                             .shape = SHAPE_GRID,
                             .blocks = scaled(16, 25, 36),
                             .smallest_block = 33,
                             .largest_block = 43};
    trial t = trial_begin(problem_create(recipe), AW_CHOLESKY_OPTIONS(.right_sides = 3));
    const plan *made = &t.solver->analysis->plan;
    bool is_wide = false, is_tall = false;
    for (const supernode *each = made->supernodes; each < made->supernodes + made->supernode_count;
         each++) {
        is_wide |= each->width > 64 && each->child_count;
        is_tall |= each->height > 128 && each->parent >= 0;
    }
    assert_true(is_wide && is_tall);
    trial_factor(&t);
    expect_reports(&t, t.last_cut);
    expect_solves(&t, 3, true, true);
    expect_solves(&t, 5, true, true);
}

TEST(supernodes_that_are_leaves_of_each_width) {
    for (int32_t width = 1; width <= LEAF_WIDTH + 1; width++, end_trials()) {
        problem_recipe recipe = {.seed = first_seed + (uint64_t)width,
                                 .shape = SHAPE_BUNDLE,
                                 .blocks = scaled(150, 300, 400),
                                 .smallest_block = width,
                                 .largest_block = width + 5,
                                 .huge_block = width == 3 ? 37 : 0,
                                 .members = 1 + width % 2};
        sparse_problem problem = problem_create(recipe);
        trial t = trial_begin(problem, AW_CHOLESKY_OPTIONS(.ranges = &problem.points,
                                                           .range_count = 1, .right_sides = 2));
        const plan *made = &t.solver->analysis->plan;
        assert_true(made->target_count > 0);
        assert_true(width > LEAF_WIDTH || made->phases[0].leaves_end > 0);
        trial_factor(&t);
        expect_reports(&t, t.last_cut);
        expect_solves(&t, 3 + width % 2, true, width & 2);
    }
}

TEST(supernodes_with_a_crowd_of_subtrees) {
    problem_recipe recipe = {.seed = first_seed,
                             .shape = SHAPE_ANGULAR,
                             .blocks = scaled(300, 600, 600),
                             .largest_block = 4,
                             .members = 2};
    trial t =
        trial_begin(problem_create(recipe), AW_CHOLESKY_OPTIONS(.ordering = AW_ORDER_NATURAL));
    const plan *made = &t.solver->analysis->plan;
    int32_t most_children = 0;
    for (int32_t i = 0; i < made->supernode_count; i++)
        most_children = MAX(most_children, made->supernodes[i].child_count);
    assert_true(plan_phase_count(made) > made->stage_count || most_children > 32);
    expect_works(&t);
}
