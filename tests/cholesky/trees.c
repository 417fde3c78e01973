/* The shape of the tree of supernodes, on graphs that are too large for a dense reference. */
#include "cholesky/gpu/tasks.cuh"
#include "cholesky/laplacian.h"

/* The hubs are a clique. Each has too few spokes to be crowded, and too many to join the next. */
TEST(tree_of_a_chain_of_hubs_is_shallow) {
    enum { HUBS = 100 };
    cost_model costs =
        (engine_flags || aw_device_describe(device)->backend != AW_BACKEND_CPU ? gpu_engine
                                                                               : cpu_engine)
            .costs(aw_device_describe(device));
    int32_t spokes = costs.most_children - 2;
    laplacian a = laplacian_begin(HUBS * (spokes + 1), HUBS * (HUBS + 2 * spokes));
    for (int32_t i = 0; i < HUBS * spokes; i++) end_row(&a);
    for (int32_t hub = 0; hub < HUBS; hub++) {
        for (int32_t i = 0; i < spokes; i++) join_to(&a, i * HUBS + hub);
        for (int32_t other = 0; other < hub; other++) join_to(&a, HUBS * spokes + other);
        end_row(&a);
    }
    aw_cholesky *solver = analysed(&a, AW_ORDER_NATURAL);
    assert_in_range(aw_cholesky_describe(solver)->levels, 1, HUBS / 4);
    expect_solution(&a, solver);
}

static bool is_under(const plan *made, int32_t f, int32_t ancestor) {
    while (f >= 0 && f < ancestor) f = made->supernodes[f].parent;
    return f == ancestor;
}

/* Whether a's contribution block has surely been taken in before b may write its own. */
static bool is_gone_before(const plan *made, int32_t a, int32_t b) {
    int32_t parent = made->supernodes[a].parent;
    return parent >= 0 && parent != b &&
           (is_under(made, parent, b) ||
            made->supernodes[parent].round < made->supernodes[b].round);
}

static int64_t end_of_contribution(const supernode *own) {
    int64_t order = own->height - own->width;
    return own->contribution + (own->parent < 0 ? order * order : order * (order + 1) / 2);
}

static void expect_contributions_apart(const plan *made, const phase *within) {
    for (int32_t a = within->first_supernode; a < within->end_supernode; a++) {
        const supernode *own = &made->supernodes[a];
        if (own->contribution < 0) continue;
        assert_true(end_of_contribution(own) <= made->contributions_size);
        assert_true(own->parent < 0 || own->round <= made->supernodes[own->parent].round);
        for (int32_t b = a + 1; b < within->end_supernode; b++) {
            const supernode *other = &made->supernodes[b];
            if (other->contribution >= 0 && other->contribution < end_of_contribution(own) &&
                own->contribution < end_of_contribution(other))
                assert_true(is_gone_before(made, a, b));
        }
    }
}

/* Plans for a GPU of any size, and gives the count of rounds in all phases. */
static int32_t plan_for(double workers, const aw_pattern *given, aw_cholesky_options options,
                        int64_t *contributions_size) {
    cost_model costs = gpu_engine.costs(aw_device_describe(device));
    costs.workers = workers;
    options.threads = 1;
    pattern matrix = {0};
    plan made;
    step_clock clock;
    step_clock_start(&clock);
    OK(pattern_read(given, 1, &matrix));
    OK(plan_create(&matrix, &options, &costs, &clock, &made));
    int32_t rounds = 0;
    for (const phase *p = made.phases; p < made.phases + plan_phase_count(&made); p++) {
        expect_contributions_apart(&made, p);
        if (p->end_supernode > p->first_supernode)
            rounds += made.supernodes[p->end_supernode - 1].round + 1;
    }
    *contributions_size = made.contributions_size;
    plan_free(&made);
    pattern_free(&matrix);
    return rounds;
}

TEST(tree_shares_memory_only_where_that_costs_little_time) {
    laplacian a = cube(18);
    const aw_pattern *given = AW_PATTERN(.size = a.rows, .starts = a.starts, .indices = a.indices);
    aw_cholesky_options options = *AW_CHOLESKY_OPTIONS(.ordering = AW_ORDER_NESTED_DISSECTION);
    int64_t at_once, in_turn;
    assert_in_range(plan_for(400, given, options, &at_once), 1, 2);
    assert_true(plan_for(0.1, given, options, &in_turn) > 2);
    assert_true(in_turn < at_once * 2 / 3);
}

TEST(tree_never_writes_over_a_contribution_that_is_needed) {
    for (uint64_t seed = 0; seed < 60; seed++, end_trials()) {
        sparse_problem problem = varied_problem(2500 + seed);
        aw_cholesky_options options = varied_options(&problem, seed);
        int64_t size;
        if (options.order) options.ordering = AW_ORDER_GIVEN;
        plan_for(seed % 2 ? 0.001 : 0.1, &problem.pattern, options, &size);
    }
}

/* With the GPUs' kernels, it is large enough for rounds, tips and pairs on a device of its size. */
TEST(tree_of_a_large_cube_is_factored_and_solved) {
    laplacian a = cube(scaled(20, 24, 90));
    aw_cholesky *solver = analysed(&a, AW_ORDER_NESTED_DISSECTION);
    expect_solution(&a, solver);
    if (scaled(false, true, true)) expect_inverse(&a, solver);
}

/* This one has pairs among its pivots, and in its inverse. */
TEST(tree_of_one_wide_supernode_is_factored_and_inverted) {
    int32_t rows = scaled(14 * TILE + 3, 1100, 3001);
    laplacian a = laplacian_begin(rows, rows * (rows + 1) / 2);
    for (int32_t i = 0; i < rows; i++) {
        for (int32_t j = 0; j < i; j++) {
            join_to(&a, j);
            a.values[a.count - 1] *= (i * 7 + j * 13) % 16 / 16.0;
        }
        end_row(&a);
    }
    aw_cholesky *solver = analysed(&a, AW_ORDER_NATURAL);
    expect_solution(&a, solver);
    expect_inverse(&a, solver);
}
