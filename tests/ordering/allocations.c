/* What the analysis allocates: how much, and what happens when it is refused. The linker sends the
 * library's calls of the allocator here. */
#include "graphs.h"

#include <anywarp/anywarp.h>
#include <malloc.h>
#include <stdatomic.h>

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names */
void *__real_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t bytes);
void *__real_realloc(void *memory, size_t bytes);
void __real_free(void *memory);

static _Atomic int64_t calls, refused_call = -1, held, most_held;

static void *counted(void *memory) {
    int64_t bytes = (int64_t)malloc_usable_size(memory);
    int64_t now = atomic_fetch_add(&held, bytes) + bytes;
    if (now > most_held) most_held = now;
    return memory;
}

void *__wrap_malloc(size_t bytes) {
    return calls++ == refused_call ? NULL : counted(__real_malloc(bytes));
}

void *__wrap_calloc(size_t count, size_t bytes) {
    return calls++ == refused_call ? NULL : counted(__real_calloc(count, bytes));
}

void *__wrap_realloc(void *memory, size_t bytes) {
    if (calls++ == refused_call) return NULL;
    held -= (int64_t)malloc_usable_size(memory);
    return counted(__real_realloc(memory, bytes));
}

void __wrap_free(void *memory) {
    held -= (int64_t)malloc_usable_size(memory);
    __real_free(memory);
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

typedef struct usage {
    aw_status status;
    int64_t calls, peak_bytes;
} usage;

/* It fails the test if any memory is left over. */
static usage analyze(const graph *links, aw_cholesky_options options, int64_t refused) {
    aw_pattern given = pattern_of(links);
    pattern matrix = {0};
    plan made = {0};
    step_clock clock;
    step_clock_start(&clock);
    options.threads = MAX(1, options.threads);
    int64_t before = held;
    most_held = before;
    calls = 0;
    refused_call = refused;
    aw_status status = pattern_read(&given, (size_t)options.threads, &matrix);
    if (status == AW_OK) status = plan_create(&matrix, &options, &test_costs, &clock, &made);
    refused_call = -1;
    plan_free(&made);
    pattern_free(&matrix);
    assert_int_equal(held, before);
    usage used = {status, calls, most_held - before};
    free((void *)given.starts);
    free((void *)given.indices);
    return used;
}

/* It frees the graph. */
static void refuse_allocations(graph links, aw_cholesky_options options, int64_t step) {
    OK(analyze(&links, options, -1).status); /* which starts the threads */
    int64_t count = analyze(&links, options, -1).calls;
    assert_in_range(count, 50, 5000);
    for (int64_t refused = 0; refused < count - count / 20 * (step > 1); refused += step)
        FAILS(AW_ERROR_OUT_OF_MEMORY, "out of host memory",
              analyze(&links, options, refused).status);
    graph_free(&links);
}

TEST(any_refused_allocation_is_an_error_and_leaks_nothing) {
    refuse_allocations(grid_graph(24, 16), (aw_cholesky_options){0}, 1);
    refuse_allocations(band_graph(400, 2, 300, 2, 1), (aw_cholesky_options){0}, 1);
    refuse_allocations(band_graph(300, 1, 9, 0, 1),
                       (aw_cholesky_options){.ranges = (aw_range[]){{0, 50}, {70, 280}},
                                             .range_count = 2,
                                             .flags = AW_CHOLESKY_PARTIAL},
                       1);
    static double values[24 * 16 * 3]; /* with zeros on the diagonal here and there */
    for (size_t i = 0; i < COUNT_OF(values); i++) values[i] = i % 7 != 0;
    refuse_allocations(grid_graph(24, 16),
                       (aw_cholesky_options){.kind = AW_MATRIX_SYMMETRIC, .typical_values = values},
                       1);
    refuse_allocations(grid_graph(36, 36), (aw_cholesky_options){.threads = 4}, 11);
}

enum { MEGABYTE = 1 << 20, RANGES = 1000 };

/* It frees the graph. */
static usage analyze_in_ranges(graph links, int32_t range_count, size_t memory_limit) {
    static aw_range ranges[RANGES];
    int64_t length = links.size / range_count;
    for (int32_t r = 0; r < range_count; r++) ranges[r] = (aw_range){r * length, (r + 1) * length};
    aw_cholesky_options options = {
        .ranges = ranges, .range_count = range_count, .memory_limit = memory_limit};
    usage used = analyze(&links, options, -1);
    graph_free(&links);
    return used;
}

/* L takes 8 MB. */
TEST(a_grid_in_many_ranges_takes_less_memory_than_twice_its_factor) {
    usage used = analyze_in_ranges(grid_graph(100, 100), RANGES, 0);
    OK(used.status);
    assert_in_range(used.peak_bytes, 0, 16 * MEGABYTE);
}

/* With its hub first, each range adds to all the rest of a dense matrix. */
TEST(large_star_in_many_ranges_takes_little_memory_or_keeps_to_a_limit) {
    usage used = analyze_in_ranges(star_graph(999), RANGES / 2, 0);
    OK(used.status);
    assert_in_range(used.peak_bytes, 30 * MEGABYTE, 70 * MEGABYTE);
    used = analyze_in_ranges(star_graph(999), RANGES / 2, 20 * MEGABYTE);
    FAILS(AW_ERROR_OUT_OF_MEMORY, "memory_limit is 20971520", used.status);
    assert_in_range(used.peak_bytes, 0, 22 * MEGABYTE);
}

/* They free the graphs. */
static void expect_linear_memory(graph small, graph large) {
    int64_t few = analyze(&small, (aw_cholesky_options){0}, -1).peak_bytes;
    int64_t many = analyze(&large, (aw_cholesky_options){0}, -1).peak_bytes;
    assert_in_range(many, few, 11 * few);
    graph_free(&small);
    graph_free(&large);
}

TEST(large_graphs_of_ten_times_the_size_take_ten_times_the_memory) {
    expect_linear_memory(grid_graph(95, 95), grid_graph(300, 300));
    expect_linear_memory(cube_graph(15), cube_graph(32));
    expect_linear_memory(band_graph(5000, 1, 1, 18, 1), band_graph(50000, 1, 1, 56, 1));
    expect_linear_memory(band_graph(2000, 2, 2000, 0, 1), band_graph(20000, 2, 20000, 0, 1));
}

static void note_steps(void *steps, aw_log_level level UNUSED, const char *message) {
    static const char words[] = "stopped at its limit, after ";
    const char *found = strstr(message, words);
    if (found) *(long long *)steps = strtoll(found + strlen(words), NULL, 10);
}

/* With no limit, it would take a step for each pair of a hub's neighbours. */
TEST(large_chain_with_hubs_does_not_wait_for_minimum_degree) {
    enum { SIZE = 50000 };
    static long long steps;
    graph links = band_graph(SIZE, 1, 1, 56, 1);
    aw_ordering used;
    aw_set_log(AW_LOG_DEBUG, note_steps, &steps);
    free(order_by(AW_ORDER_AUTOMATIC, &links, SIZE, 1, &used));
    aw_set_log(AW_LOG_OFF, NULL, NULL);
    assert_int_equal(used, AW_ORDER_NESTED_DISSECTION);
    assert_in_range(steps, 1, 51 * (links.starts[SIZE] + SIZE));
    graph_free(&links);
}
