/* Orders of graphs of every shape: valid, and good where it is known what good is. */
#include "graphs.h"

#include <pthread.h>

typedef struct both_shapes {
    factor_shape minimum_degree, dissection;
} both_shapes;

/* It frees the graph. */
static both_shapes order_both_ways(graph links, int32_t count) {
    int32_t *first = minimum_degree_order(&links, count);
    int32_t *second = dissection_order(&links, count, 4);
    both_shapes shapes = {shape_of_factor(&links, first, count),
                          shape_of_factor(&links, second, count)};
    free(first);
    free(second);
    graph_free(&links);
    return shapes;
}

static both_shapes order_all(graph links) { return order_both_ways(links, links.size); }

static void check_entries(both_shapes shapes, int64_t entries) {
    assert_int_equal(shapes.minimum_degree.entries, entries);
    assert_int_equal(shapes.dissection.entries, entries);
}

TEST(graphs_without_edges) {
    for (int32_t size = 0; size < 5000; size = 4 * size + 1)
        check_entries(order_all(paths_graph(size, 1)), 0);
}

TEST(cliques) {
    for (int32_t size = 2; size < 500; size *= 3)
        check_entries(order_all(random_graph(size, 100, 1)), size * (size - 1) / 2);
}

TEST(short_paths_by_the_thousand_get_no_fill) {
    check_entries(order_all(paths_graph(5000, 4)), 5000 * 3);
}

TEST(random_graphs_with_random_weights_and_vertices_kept_last) {
    static const unsigned percents[] = {1, 2, 10, 60};
    static const uint64_t heaviest[] = {1, 9, 5000};
    uint64_t seed = 1;
    for (size_t trial = 0; trial < 120; trial++) {
        int32_t size = 1 + (int32_t)(next_random(&seed) % (trial % 5 ? 300 : 8));
        graph links = random_graph(size, percents[trial % COUNT_OF(percents)], trial);
        for (int32_t v = 0; v < size; v++)
            links.weights[v] += (int32_t)(next_random(&seed) % heaviest[trial % 3]);
        order_both_ways(links, (int32_t)(next_random(&seed) % (uint64_t)(size + 1)));
    }
}

/* Row by row, this grid fills a million entries, and its chain is 10000. */
TEST(a_grid_gets_little_fill_and_dissection_a_short_chain) {
    both_shapes shapes = order_all(grid_graph(100, 100));
    assert_in_range(shapes.minimum_degree.entries, 0, 220000);
    assert_in_range(shapes.dissection.entries, 0, 210000);
    assert_in_range(shapes.dissection.chain, 0, 350);
}

/* Planes parallel to its faces would give a chain of over 800. */
TEST(a_cube_is_cut_along_diagonals) {
    both_shapes shapes = order_all(cube_graph(20));
    assert_in_range(shapes.dissection.entries, 0, 600000);
    assert_in_range(shapes.dissection.chain, 0, 680);
}

/* The grid alone has a chain of about 400, and each shortcut need add only one. */
TEST(shortcuts_do_not_hide_a_grid) {
    assert_in_range(order_all(grid_with_shortcuts(150, 200, 1)).dissection.chain, 0, 600);
}

TEST(a_tree_gets_a_short_chain_and_hardly_any_fill) {
    both_shapes shapes = order_all(band_graph(20000, 1, 20, 0, 1));
    assert_in_range(shapes.minimum_degree.chain, 900, 20000);
    assert_in_range(shapes.dissection.chain, 0, 60);
    assert_in_range(shapes.dissection.entries, 0, 28000);
}

/* Without the hubs it is a path, of which each vertex has two entries, and then some for hubs. */
TEST(hubs_go_last) {
    enum { SIZE = 10000, HUBS = 20 };
    graph links = band_graph(SIZE, 1, 1, HUBS, 1);
    int32_t *order = dissection_order(&links, SIZE, 2);
    for (int32_t k = 0; k < SIZE - HUBS - 10; k++) assert_in_range(order[k], HUBS, SIZE);
    assert_in_range(shape_of_factor(&links, order, SIZE).chain, 0, 100);
    free(order);
    graph_free(&links);
}

static aw_ordering choice_for(graph links) {
    aw_ordering used;
    free(order_by(AW_ORDER_AUTOMATIC, &links, links.size, 2, &used));
    graph_free(&links);
    return used;
}

TEST(minimum_degree_is_chosen_where_there_are_no_small_separators) {
    assert_int_equal(choice_for(random_graph(400, 20, 1)), AW_ORDER_MINIMUM_DEGREE);
    assert_int_equal(choice_for(grid_graph(60, 60)), AW_ORDER_NESTED_DISSECTION);
    assert_int_equal(choice_for(band_graph(6000, 3, 30, 0, 1)), AW_ORDER_NESTED_DISSECTION);
}

static double flops(double width, double height) { return width * height * height; }
static double no_delay(double width UNUSED, double height UNUSED) { return 0; }

/* Neither is like a mesh. Minimum degree has the fewer flops on the random graph, and a long chain
 * on the path with hubs. */
TEST(the_cost_model_chooses_between_the_orderings) {
    graph links = band_graph(6000, 3, 6000, 0, 1);
    cost_model serial = {.work = flops, .delay = no_delay, .workers = 1, .most_children = 32};
    int32_t *order = calloc((size_t)links.size, sizeof *order);
    aw_ordering used;
    OK(order_graph(&links, links.size, &(ordering_request){0, &serial, 2}, order, &used));
    assert_int_equal(used, AW_ORDER_MINIMUM_DEGREE);
    check_permutation(order, links.size);
    free(order);
    graph_free(&links);
    assert_int_equal(choice_for(band_graph(3000, 1, 1, 12, 1)), AW_ORDER_NESTED_DISSECTION);
}

/* Only an order that starts from the free end of the path makes no fill. */
TEST(vertices_kept_last_count_as_neighbours) {
    check_entries(order_both_ways(paths_graph(1, 50), 48), 49);
    check_entries(order_both_ways(paths_graph(2, 50), 96), 98);
}

TEST(pieces_are_cut_until_they_have_few_rows) {
    graph links = band_graph(127, 2, 2, 0, 1);
    for (int32_t v = 0; v < links.size; v++) links.weights[v] = 50;
    assert_in_range(order_all(links).dissection.chain, 0, 50 * 16);
}

typedef struct small_stack_call {
    graph links;
    int32_t *orders[2];
    aw_status statuses[2];
} small_stack_call;

static void *order_on_this_thread(void *argument) {
    small_stack_call *call = argument;
    for (size_t way = 0; way < 2; way++) {
        ordering_request request = {way ? AW_ORDER_NESTED_DISSECTION : AW_ORDER_MINIMUM_DEGREE,
                                    NULL, 1};
        call->statuses[way] = order_graph(&call->links, call->links.size, &request,
                                          call->orders[way], &(aw_ordering){0});
    }
    return NULL;
}

static both_shapes order_on_a_small_stack(graph links) {
    size_t size = (size_t)links.size;
    small_stack_call call = {links, {calloc(size, 4), calloc(size, 4)}, {0}};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstacksize(&attributes, 256 << 10), 0);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, &attributes, order_on_this_thread, &call), 0);
    pthread_join(thread, NULL);

    factor_shape shapes[2];
    for (size_t way = 0; way < 2; way++) {
        assert_int_equal(call.statuses[way], AW_OK);
        check_permutation(call.orders[way], links.size);
        shapes[way] = shape_of_factor(&links, call.orders[way], links.size);
        free(call.orders[way]);
    }
    graph_free(&links);
    return (both_shapes){shapes[0], shapes[1]};
}

TEST(large_path) {
    both_shapes shapes = order_on_a_small_stack(paths_graph(1, 1000000));
    assert_int_equal(shapes.minimum_degree.entries, 999999);
    assert_in_range(shapes.dissection.entries, 0, 2000000);
    assert_in_range(shapes.dissection.chain, 0, 150);
}

TEST(large_star) { check_entries(order_on_a_small_stack(star_graph(50000)), 50000); }

TEST(large_dense_graph) {
    both_shapes shapes = order_on_a_small_stack(random_graph(1000, 10, 1));
    assert_in_range(shapes.dissection.entries, 0, shapes.minimum_degree.entries * 11 / 10);
}
