/* The analysis comes out the same on any count of threads, and beside other callers. */
#include "graphs.h"

#include "base/os/os.h"

static const size_t thread_counts[] = {2, 7, 32};

/* It frees the graph. */
static void expect_same_orders(graph links, int32_t count) {
    aw_ordering first_used, used;
    int32_t *first = order_by(AW_ORDER_AUTOMATIC, &links, count, 1, &first_used);
    for (size_t i = 0; i < COUNT_OF(thread_counts); i++) {
        int32_t *again = order_by(AW_ORDER_AUTOMATIC, &links, count, thread_counts[i], &used);
        assert_memory_equal(first, again, (size_t)count * sizeof *first);
        assert_int_equal(used, first_used);
        free(again);
    }
    free(first);
    graph_free(&links);
}

/* The first has the edges for coarsening in several slices. */
TEST(threads_change_no_order) {
    expect_same_orders(band_graph(9000, 6, 60, 0, 1), 9000);
    expect_same_orders(grid_graph(70, 70), 70 * 69);
    expect_same_orders(band_graph(3000, 3, 3000, 5, 2), 2990);
    expect_same_orders(paths_graph(300, 20), 6000);
}

static void make_plan(const aw_pattern *given, aw_cholesky_options options, size_t threads,
                      plan *made) {
    pattern matrix;
    step_clock clock;
    step_clock_start(&clock);
    options.threads = (int64_t)threads;
    OK(pattern_read(given, threads, &matrix));
    OK(plan_create(&matrix, &options, &test_costs, &clock, made));
    pattern_free(&matrix);
}

#define EXPECT_SAME(array, count)               \
    assert_int_equal(first.count, again.count); \
    if (first.count)                            \
    assert_memory_equal(first.array, again.array, (size_t)first.count * sizeof *first.array)

/* It frees the graph. */
static void expect_same_plans(graph links, aw_cholesky_options options) {
    aw_pattern given = pattern_of(&links);
    plan first, again;
    make_plan(&given, options, 1, &first);
    assert_true(first.source_count > 0 || !options.range_count);
    for (size_t i = 0; i < 2; i++) {
        make_plan(&given, options, thread_counts[i], &again);
        EXPECT_SAME(row_at, size);
        EXPECT_SAME(supernodes, supernode_count);
        EXPECT_SAME(rows, row_count);
        EXPECT_SAME(targets, target_count);
        EXPECT_SAME(sources, source_count);
        EXPECT_SAME(assembly_rows, assembly_row_count);
        EXPECT_SAME(row_sources, row_source_count);
        plan_free(&again);
    }
    plan_free(&first);
    free((void *)given.starts);
    free((void *)given.indices);
    graph_free(&links);
}

/* The hubs and the range give the first assembly lists that are long enough for several threads. */
TEST(threads_change_no_plan) {
    expect_same_plans(band_graph(20000, 2, 8, 40, 3),
                      (aw_cholesky_options){.ranges = &(aw_range){40, 12000}, .range_count = 1});
    expect_same_plans(cube_graph(22), (aw_cholesky_options){0});
    expect_same_plans(band_graph(9000, 4, 40, 0, 4),
                      (aw_cholesky_options){.ordering = AW_ORDER_NATURAL});
}

/* The rows of a block come one after another, with both triangles or with either. */
static aw_pattern expand(const graph *links, int32_t block, bool has_lower, bool has_upper) {
    int32_t rows = links->size * block, count = 0;
    int32_t *starts = calloc((size_t)rows + 1, sizeof *starts);
    int32_t *indices = calloc((size_t)((links->starts[links->size] + links->size) * block * block),
                              sizeof *indices);
    for (int32_t row = 0; row < rows; starts[++row] = count) {
        int32_t v = row / block;
        for (int64_t e = links->starts[v]; e <= links->starts[v + 1]; e++) {
            int32_t first = block * (e < links->starts[v + 1] ? links->neighbours[e] : v);
            for (int32_t column = first; column < first + block; column++)
                if (column == row || (column < row ? has_lower : has_upper))
                    indices[count++] = column;
        }
    }
    return *AW_PATTERN(.size = rows, .starts = starts, .indices = indices);
}

/* It is large enough for the slices of several threads to begin inside blocks. */
TEST(threads_give_every_value_of_a_plain_matrix_its_place) {
    graph links = grid_graph(45, 45);
    for (int triangles = 1; triangles <= 3; triangles++) {
        aw_pattern given = expand(&links, 3, triangles & 1, triangles & 2);
        pattern matrix;
        plan made;
        make_plan(&given, (aw_cholesky_options){0}, 7, &made);
        assert_int_equal(made.supervariables.graph.size, links.size);
        OK(pattern_read(&given, 7, &matrix));
        int64_t count = pattern_value_count(&matrix);
        int64_t *places = calloc((size_t)(count + 2 * given.size), sizeof *places);
        plan_place_values(&made, &matrix, 7, places, places + count, places + count + given.size);
        for (int32_t row = 0; row < matrix.size; row++) {
            for (int64_t e = matrix.starts[row]; e < matrix.starts[row + 1]; e++) {
                int32_t column = matrix.indices[e];
                int32_t i = made.position_of[row], j = made.position_of[column];
                bool is_read = column < row || (column > row && triangles == 2);
                assert_int_equal(places[e],
                                 is_read ? plan_locate(&made, MAX(i, j), MIN(i, j)) : -1);
                assert_true(!is_read || places[e] >= 0);
            }
        }
        free(places);
        pattern_free(&matrix);
        plan_free(&made);
        free((void *)given.starts);
        free((void *)given.indices);
    }
    graph_free(&links);
}

enum { SIDE = 50, SIZE = SIDE * SIDE };

typedef struct caller {
    os_thread thread;
    const graph *links;
    aw_status status;
    int32_t order[SIZE];
} caller;

static void *call(void *argument) {
    caller *self = argument;
    ordering_request request = {AW_ORDER_NESTED_DISSECTION, NULL, 3};
    self->status = order_graph(self->links, SIZE, &request, self->order, &(aw_ordering){0});
    return NULL;
}

TEST(threads_of_other_callers_change_nothing) {
    graph links = grid_graph(SIDE, SIDE);
    static caller callers[4];
    for (caller *at = callers; at < callers + COUNT_OF(callers); at++) {
        at->links = &links;
        assert_int_equal(os_thread_start(call, at, &at->thread), 0);
    }
    int32_t *order = dissection_order(&links, SIZE, 1);
    for (caller *at = callers; at < callers + COUNT_OF(callers); at++) {
        os_thread_join(at->thread);
        assert_int_equal(at->status, AW_OK);
        assert_memory_equal(at->order, order, sizeof at->order);
    }
    free(order);
    graph_free(&links);
}
