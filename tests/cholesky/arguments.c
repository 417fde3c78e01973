/* Each bad argument is named, and nothing is written. */
#include "cholesky/trial.h"

#define REFUSED(words, call) FAILS(AW_ERROR_INVALID_ARGUMENT, words, call)

static aw_status analyze(const aw_pattern *given, const aw_cholesky_options *options) {
    aw_cholesky *solver = (aw_cholesky *)&solver;
    aw_status status = aw_cholesky_analyze(device, given, options, &solver);
    assert_true((status == AW_OK) == (solver != NULL));
    if (solver) aw_cholesky_destroy(solver);
    return status;
}

#define NARROW(...) ((const int32_t[]){__VA_ARGS__})
#define WIDE(...) ((const int64_t[]){__VA_ARGS__})
#define RANGES(...) ((const aw_range[]){__VA_ARGS__})

static const int32_t starts[] = {0, 1, 3, 5}, indices[] = {0, 0, 1, 1, 2};

static aw_status analyze_pattern(const void *own_starts, const void *own_indices, uint64_t flags) {
    return analyze(
        AW_PATTERN(.size = 3, .starts = own_starts, .indices = own_indices, .flags = flags), NULL);
}

static aw_status analyze_sizes(int64_t size, const int32_t *block_sizes) {
    return analyze(
        AW_PATTERN(.size = size, .starts = starts, .indices = indices, .block_sizes = block_sizes),
        NULL);
}

TEST(arguments_of_a_pattern) {
    OK(analyze_pattern(starts, indices, 0));
    REFUSED("NULL", analyze(NULL, NULL));
    REFUSED("solver", aw_cholesky_analyze(device, AW_PATTERN(), NULL, NULL));
    REFUSED("struct_size", analyze(&(aw_pattern){.size = 3, .starts = starts}, NULL));
    REFUSED("flags", analyze_pattern(starts, indices, 16));
    REFUSED("size is -1", analyze_sizes(-1, NULL));
    REFUSED("size is 2147483648", analyze_sizes(INT64_C(1) << 31, NULL));
    REFUSED("block_sizes[1] is 0", analyze_sizes(3, NARROW(2, 0, 2)));
    REFUSED("block_sizes[2] is -3", analyze_sizes(3, NARROW(2, 2, -3)));
    REFUSED("limit", analyze_sizes(3, NARROW(INT32_MAX / 2, INT32_MAX / 2, INT32_MAX / 2)));

    REFUSED("starts is NULL", analyze_pattern(NULL, indices, 0));
    REFUSED("indices is NULL", analyze_pattern(starts, NULL, 0));
    REFUSED("starts[0] is 1", analyze_pattern(NARROW(1, 2, 4, 6), indices, 0));
    REFUSED("starts[0] is 0", analyze_pattern(starts, indices, AW_PATTERN_ONE_BASED));
    REFUSED("starts[2] is 1", analyze_pattern(NARROW(0, 2, 1, 5), indices, 0));
    REFUSED("row 2", analyze_pattern(NARROW(0, 1, 3, INT32_MAX), indices, 0));
    REFUSED("indices[4], in row 2, is 3", analyze_pattern(starts, NARROW(0, 0, 1, 1, 3), 0));
    REFUSED("indices[1], in column 1, is -1",
            analyze_pattern(starts, NARROW(0, -1, 1, 1, 2), AW_PATTERN_BY_COLUMNS));
    REFUSED("indices[0]", analyze_pattern(NARROW(1, 2, 4, 6), indices, AW_PATTERN_ONE_BASED));
    REFUSED("is 4294967297", analyze_pattern(WIDE(0, 1, 3, 5), WIDE(0, 0, 0x100000001, 1, 2),
                                             AW_PATTERN_WIDE_INDICES));
    REFUSED("row 2 repeats", analyze_pattern(starts, NARROW(0, 0, 1, 1, 1), 0));
    REFUSED("row 1 repeats", analyze_pattern(starts, NARROW(0, 1, 1, 1, 2), 0));
}

#define BAD_OPTIONS(words, ...)                                                         \
    REFUSED(words, analyze(AW_PATTERN(.size = 3, .starts = starts, .indices = indices), \
                           AW_CHOLESKY_OPTIONS(__VA_ARGS__)))

TEST(arguments_of_the_options) {
    REFUSED("struct_size", analyze(AW_PATTERN(), &(aw_cholesky_options){.members = 2}));
    BAD_OPTIONS("precision is 3", .precision = 3);
    BAD_OPTIONS("members is -1", .members = -1);
    BAD_OPTIONS("members", .members = INT64_MAX);
    BAD_OPTIONS("right_sides is -1", .right_sides = -1);
    BAD_OPTIONS("right_sides", .right_sides = INT64_MAX);
    BAD_OPTIONS("threads is -1", .threads = -1);
    BAD_OPTIONS("flags", .flags = 1 << 20);

    BAD_OPTIONS("ordering is 5", .ordering = 5);
    BAD_OPTIONS("AW_ORDER_GIVEN", .ordering = AW_ORDER_GIVEN);
    BAD_OPTIONS("AW_ORDER_GIVEN", .ordering = AW_ORDER_NATURAL, .order = WIDE(0, 1, 2));
    BAD_OPTIONS("order[1] is 3", .order = WIDE(0, 3, 2));
    BAD_OPTIONS("order[0] is -1", .order = WIDE(-1, 1, 2));
    BAD_OPTIONS("block 2 twice", .order = WIDE(2, 1, 2));

    BAD_OPTIONS("range_count is -1", .range_count = -1);
    BAD_OPTIONS("ranges is NULL", .range_count = 1);
    BAD_OPTIONS("ranges[0]", .ranges = RANGES({-1, 1}), .range_count = 1);
    BAD_OPTIONS("ranges[0]", .ranges = RANGES({2, 1}), .range_count = 1);
    BAD_OPTIONS("ranges[1]", .ranges = RANGES({0, 1}, {2, 4}), .range_count = 2);
    BAD_OPTIONS("overlap at block 1", .ranges = RANGES({1, 3}, {0, 2}), .range_count = 2);

    BAD_OPTIONS("kept_count is -1", .kept_count = -1);
    BAD_OPTIONS("kept_last is NULL", .kept_count = 1);
    BAD_OPTIONS("kept_last[1] is 3", .kept_last = WIDE(0, 3), .kept_count = 2);
    BAD_OPTIONS("block 1 twice", .kept_last = WIDE(1, 1), .kept_count = 2);
    BAD_OPTIONS("in a range", .kept_last = WIDE(1), .kept_count = 1, .ranges = RANGES({0, 2}),
                .range_count = 1);
}

/* Two members of 12 rows, with three stages. */
static trial small_trial(uint64_t flags) {
    problem_recipe recipe = {
        .shape = SHAPE_GRID, .blocks = 6, .smallest_block = 2, .largest_block = 2, .members = 2};
    return trial_begin(problem_create(recipe),
                       AW_CHOLESKY_OPTIONS(.ranges = RANGES({0, 2}), .range_count = 1,
                                           .kept_last = WIDE(3), .kept_count = 1, .flags = flags));
}

static void expect_untouched(const sides *vectors) {
    assert_memory_equal(download_reals(stream, false, vectors->x, vectors->size), vectors->given,
                        (size_t)vectors->size * sizeof(double));
}

TEST(arguments_of_factoring_leave_the_factor) {
    trial t = small_trial(0);
    trial_factor(&t);
    __typeof__(&aw_cholesky_load) const takers[] = {aw_cholesky_factor, aw_cholesky_load};
    for (size_t i = 0; i < COUNT_OF(takers); i++) {
        REFUSED("stream", takers[i](NULL, t.solver, t.values, NULL));
        REFUSED("solver", takers[i](stream, NULL, t.values, NULL));
        REFUSED("values is NULL", takers[i](stream, t.solver, NULL, NULL));
#define BAD_VALUES(words, options) REFUSED(words, takers[i](stream, t.solver, t.values, options))
        BAD_VALUES("struct_size", &(aw_values_options){.damping = 1});
        BAD_VALUES("stride", AW_VALUES_OPTIONS(.stride = t.problem.value_count - 1));
        BAD_VALUES("stride", AW_VALUES_OPTIONS(.stride = -1));
        BAD_VALUES("stride", AW_VALUES_OPTIONS(.stride = INT64_MAX));
        BAD_VALUES("damping", AW_VALUES_OPTIONS(.damping = NAN));
        BAD_VALUES("relative_damping", AW_VALUES_OPTIONS(.relative_damping = INFINITY));
    }
    REFUSED("solver", aw_cholesky_reserve(NULL, 1));
    REFUSED("members is -1", aw_cholesky_reserve(t.solver, -1));
    REFUSED("solver", aw_cholesky_advance(stream, NULL, 0, 1));
    assert_null(aw_cholesky_describe(NULL));
    assert_null(aw_cholesky_storage(NULL));
    expect_solves(&t, 1, false, false);
}

TEST(arguments_of_checking) {
    trial t = small_trial(0);
    const aw_cholesky_report blank[2] = {{.row = 99}, {.row = 99}};
    aw_cholesky_report reports[2] = {blank[0], blank[1]};
    REFUSED("no matrix", aw_cholesky_check(stream, t.solver, 0, reports));
    trial_factor(&t);
    REFUSED("stream", aw_cholesky_check(NULL, t.solver, 0, reports));
    REFUSED("solver", aw_cholesky_check(stream, NULL, 0, reports));
    REFUSED("tolerance", aw_cholesky_check(stream, t.solver, -1e-9, reports));
    REFUSED("tolerance", aw_cholesky_check(stream, t.solver, NAN, reports));
    REFUSED("tolerance", aw_cholesky_check(stream, t.solver, 1, reports));
    REFUSED("reports", aw_cholesky_check_async(stream, t.solver, 0, NULL));

    aw_graph *graph;
    OK(aw_capture_begin(stream));
    REFUSED("captur", aw_cholesky_check(stream, t.solver, 0, reports));
    OK(aw_capture_end(stream, &graph));
    aw_graph_destroy(graph);
    assert_memory_equal(reports, blank, sizeof blank);
}

TEST(arguments_of_solving) {
    trial t = small_trial(0);
    sides vectors = sides_create(&t, 2, false, true);
    void *x = vectors.x;
    REFUSED("no matrix", aw_cholesky_solve(stream, t.solver, NULL, x, x));
    trial_factor(&t);
    REFUSED("stream", aw_cholesky_solve(NULL, t.solver, NULL, x, x));
    REFUSED("solver", aw_cholesky_solve(stream, NULL, NULL, x, x));
    REFUSED("b is NULL", aw_cholesky_solve(stream, t.solver, NULL, NULL, x));
    REFUSED("x is NULL", aw_cholesky_solve(stream, t.solver, NULL, x, NULL));
    const struct {
        const char *words;
        const aw_vectors *shape;
    } shapes[] = {{"struct_size", &(aw_vectors){.count = 2}},
                  {"count is -1", AW_VECTORS(.count = -1)},
                  {"count", AW_VECTORS(.count = INT64_MAX)},
                  {"leading is 11", AW_VECTORS(.count = 2, .leading = 11)},
                  {"leading is -12", AW_VECTORS(.leading = -12)},
                  {"leading", AW_VECTORS(.count = 2, .leading = INT64_MAX / 2)},
                  {"stride is 23", AW_VECTORS(.count = 2, .stride = 23)},
                  {"stride", AW_VECTORS(.stride = INT64_MAX)}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const aw_vectors *shape = shapes[i].shape;
        REFUSED(shapes[i].words, aw_cholesky_solve(stream, t.solver, shape, x, x));
        REFUSED(shapes[i].words, aw_cholesky_forward(stream, t.solver, 0, 1, shape, x, x));
        REFUSED(shapes[i].words, aw_cholesky_backward(stream, t.solver, 0, 1, shape, x, x));
    }
    expect_untouched(&vectors);
}

TEST(arguments_that_are_cuts) {
    trial t = small_trial(0);
    sides vectors = sides_create(&t, 1, false, true);
    void *x = vectors.x;
    REFUSED("no matrix", aw_cholesky_advance(stream, t.solver, 0, 1));
    OK(aw_cholesky_load(stream, t.solver, t.values, NULL));
    REFUSED("at cut 0", aw_cholesky_advance(stream, t.solver, 1, 2));
    OK(aw_cholesky_advance(stream, t.solver, 0, 1));
    REFUSED("at cut 1", aw_cholesky_advance(stream, t.solver, 0, 1));
    REFUSED("no cut 4", aw_cholesky_advance(stream, t.solver, 1, 4));
    REFUSED("no cut -1", aw_cholesky_advance(stream, t.solver, -1, 1));
    REFUSED("past to_cut", aw_cholesky_advance(stream, t.solver, 1, 0));
    REFUSED("at cut 1", aw_cholesky_solve(stream, t.solver, NULL, x, x));
    __typeof__(&aw_cholesky_forward) const sweeps[] = {aw_cholesky_forward, aw_cholesky_backward};
    for (size_t i = 0; i < COUNT_OF(sweeps); i++) {
        REFUSED("solver", sweeps[i](stream, NULL, 0, 1, NULL, x, x));
        REFUSED("at cut 1", sweeps[i](stream, t.solver, 0, 2, NULL, x, x));
        REFUSED("no cut 4", sweeps[i](stream, t.solver, 0, 4, NULL, x, x));
        REFUSED("no cut -1", sweeps[i](stream, t.solver, -1, 1, NULL, x, x));
        REFUSED("past to_cut", sweeps[i](stream, t.solver, 1, 0, NULL, x, x));
    }
    OK(aw_cholesky_advance(stream, t.solver, 1, 3));
    expect_solves(&t, 1, false, false);

    trial part = small_trial(AW_CHOLESKY_PARTIAL);
    trial_factor(&part);
    REFUSED("partial", aw_cholesky_advance(stream, part.solver, 2, 3));
    REFUSED("partial", aw_cholesky_solve(stream, part.solver, NULL, x, x));
    REFUSED("partial", aw_cholesky_forward(stream, part.solver, 0, 3, NULL, x, x));
    expect_untouched(&vectors);
}
