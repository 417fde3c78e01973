/* A separator that leaks would still give a valid order, and show only as fill. */
#include "graphs.h"

#include "cholesky/analysis/dissection/separator.h"

static void expect_separated(const level *links, const uint8_t *sides, int64_t weights[3]) {
    memset(weights, 0, 3 * sizeof *weights);
    for (int32_t v = 0; v < links->size; v++) {
        assert_in_range(sides[v], LEFT, SEPARATOR);
        weights[sides[v]] += links->weights[v];
        for (int32_t e = links->starts[v]; e < links->ends[v]; e++)
            assert_int_not_equal(sides[v] + sides[links->neighbours[e]], LEFT + RIGHT);
    }
}

static graph varied_graph(uint64_t seed) {
    uint64_t state = seed;
    int32_t side = 12 + (int32_t)(next_random(&state) % 40);
    graph links = seed % 3 == 0   ? grid_with_shortcuts(side, side, seed)
                  : seed % 3 == 1 ? band_graph(side * side, 4, 2 * side, side % 4, seed)
                                  : cube_graph(side / 4 + 2);
    for (int32_t v = 0; v < links.size && seed % 2; v++)
        links.weights[v] += (int32_t)(next_random(&state) % 60);
    return links;
}

/* It goes down one side, for as long as the pieces have clusters to inherit. */
TEST(separators_separate_and_are_balanced) {
    for (uint64_t seed = 0; seed < 48; seed++) {
        graph links = varied_graph(seed);
        uint8_t *sides = malloc((size_t)links.size);
        hierarchy piece, smaller;
        OK(hierarchy_begin(&links, links.size, 1, &piece));
        OK(coarsen(&piece, 20, 1));
        for (bool is_regular = seed % 4; piece.level_count > 1; piece = smaller) {
            int64_t weights[3];
            OK(find_separator(&piece, 1, 1, &is_regular, sides));
            expect_separated(piece.levels, sides, weights);
            assert_true(MIN(weights[LEFT], weights[RIGHT]) > piece.weight / 20);
            OK(hierarchy_restrict(&piece, sides, seed & 8 ? LEFT : RIGHT, 1, &smaller));
            assert_int_equal(smaller.weight, weights[seed & 8 ? LEFT : RIGHT]);
            hierarchy_free(&piece);
        }
        hierarchy_free(&piece);
        free(sides);
        graph_free(&links);
    }
}

/* Any separator has a vertex in each row, and one column is lighter than all the others. */
TEST(flow_finds_the_lightest_separator_in_its_band) {
    enum { WIDTH = 41, HEIGHT = 15, SIZE = WIDTH * HEIGHT, MIDDLE = WIDTH / 2 };
    for (int32_t light = MIDDLE - 3; light <= MIDDLE + 3; light++) {
        graph links = grid_graph(WIDTH, HEIGHT);
        uint8_t sides[SIZE];
        int32_t separator[SIZE];
        uint64_t seed = (uint64_t)light;
        hierarchy piece;
        bisection cut = {piece.levels, sides, separator, 0, {0}};
        for (int32_t v = 0; v < SIZE; v++) {
            int32_t x = v % WIDTH;
            links.weights[v] = x == light ? 2 : 3 + (int32_t)(next_random(&seed) % 5);
            sides[v] = x < MIDDLE ? LEFT : x > MIDDLE ? RIGHT : SEPARATOR;
            if (x == MIDDLE) separator[cut.separator_size++] = v;
            cut.weights[sides[v]] += links.weights[v];
        }
        OK(hierarchy_begin(&links, SIZE, 1, &piece));
        void *scratch = malloc(refinement_scratch_bytes(piece.levels));
        OK(refine_by_flow(&cut, 3, scratch));
        int64_t weights[3];
        expect_separated(piece.levels, sides, weights);
        assert_memory_equal(weights, cut.weights, sizeof weights);
        assert_int_equal(weights[SEPARATOR], 2 * HEIGHT);
        assert_int_equal(cut.separator_size, HEIGHT);
        free(scratch);
        hierarchy_free(&piece);
        graph_free(&links);
    }
}
