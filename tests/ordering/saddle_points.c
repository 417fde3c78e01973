/* Orders for matrices with zeros on the diagonal. */
#include "graphs.h"

#include "cholesky/analysis/assignment.h"
#include "cholesky/arrays.h"

#include <math.h>

/* A graph's lower triangle, without the diagonal elements of its weak vertices. */
typedef struct saddle {
    graph graph;
    bool *is_weak;
    int32_t *starts, *indices;
} saddle;

static saddle saddle_of(graph links, bool (*is_weak)(int32_t)) {
    saddle self = {.graph = links};
    assert_true(NEW_ARRAY(self.is_weak, links.size) && NEW_ARRAY(self.starts, links.size + 1) &&
                NEW_ARRAY(self.indices, links.starts[links.size] + links.size));
    for (int32_t v = 0, count = 0; v < links.size; self.starts[++v] = count) {
        for (int64_t e = links.starts[v]; e < links.starts[v + 1]; e++)
            if (links.neighbours[e] < v) self.indices[count++] = links.neighbours[e];
        self.is_weak[v] = is_weak(v);
        if (!self.is_weak[v]) self.indices[count++] = v;
    }
    return self;
}

static void saddle_free(saddle *self) {
    graph_free(&self->graph);
    FREE_ALL(self->is_weak, self->starts, self->indices);
}

static plan plan_at(const cost_model *costs, const saddle *self, aw_cholesky_options options) {
    pattern matrix = {0};
    plan made = {0};
    step_clock clock;
    step_clock_start(&clock);
    options.threads = MAX(1, options.threads);
    OK(pattern_read(
        AW_PATTERN(.size = self->graph.size, .starts = self->starts, .indices = self->indices), 1,
        &matrix));
    OK(plan_create(&matrix, &options, costs, &clock, &made));
    pattern_free(&matrix);
    return made;
}

static plan plan_of(const saddle *self, aw_cholesky_options options) {
    return plan_at(&test_costs, self, options);
}

static bool are_neighbours(const graph *links, int32_t a, int32_t b) {
    for (int64_t e = links->starts[a]; e < links->starts[a + 1]; e++)
        if (links->neighbours[e] == b) return true;
    return false;
}

/* Each weak row has a partner of its own, which comes first. It frees the plan. */
static void check_partners(const saddle *self, plan made) {
    const int32_t *partners = made.supervariables.partners;
    bool *is_taken;
    assert_true(NEW_ARRAY(is_taken, made.size));
    check_permutation(made.row_at, made.size);
    for (int32_t row = 0; row < made.size; row++) {
        if (!self->is_weak[row]) continue;
        assert_in_range(partners[row], 0, made.size - 1);
        assert_true(are_neighbours(&self->graph, row, partners[row]));
        assert_false(is_taken[partners[row]]);
        is_taken[partners[row]] = true;
        assert_true(made.position_of[partners[row]] < made.position_of[row]);
    }
    free(is_taken);
    plan_free(&made);
}

static bool is_odd(int32_t v) { return v % 2; }
static bool is_a_third(int32_t v) { return v % 3 == 1; }
static bool never(int32_t v UNUSED) { return false; }
static bool always(int32_t v UNUSED) { return true; }
static const aw_cholesky_options symmetric = {.kind = AW_MATRIX_SYMMETRIC};

TEST(each_zero_on_the_diagonal_comes_after_a_partner_of_its_own) {
    saddle cases[] = {saddle_of(grid_graph(31, 20), is_odd), saddle_of(cube_graph(8), is_a_third),
                      saddle_of(paths_graph(5, 40), is_odd),
                      saddle_of(random_graph(150, 20, 1), is_a_third),
                      saddle_of(random_graph(20, 100, 1), is_odd)};
    static double ones[4000];
    for (size_t i = 0; i < COUNT_OF(ones); i++) ones[i] = 1;
    for (saddle *each = cases; each < cases + COUNT_OF(cases); each++) {
        aw_cholesky_options options = symmetric;
        for (; options.ordering < AW_ORDER_NATURAL; options.ordering++) {
            options.typical_values = NULL;
            check_partners(each, plan_of(each, options));
            options.typical_values = ones;
            check_partners(each, plan_of(each, options));
        }
        saddle_free(each);
    }
}

TEST(without_values_a_zero_waits_for_all_its_neighbours_but_a_hub) {
    saddle grid = saddle_of(grid_graph(31, 20), is_odd), star = saddle_of(star_graph(99), is_odd);
    plan made = plan_of(&grid, symmetric);
    for (int32_t row = 1; row < made.size; row += 2)
        for (int64_t e = grid.graph.starts[row]; e < grid.graph.starts[row + 1]; e++)
            assert_true(made.position_of[grid.graph.neighbours[e]] < made.position_of[row]);
    plan_free(&made);
    made = plan_of(&star, symmetric);
    assert_in_range(made.nonzeros, 199, 200);
    plan_free(&made);
    saddle_free(&grid);
    saddle_free(&star);
}

TEST(partners_come_from_no_later_stage) {
    saddle grid = saddle_of(grid_graph(31, 20), is_odd);
    aw_cholesky_options options = symmetric;
    options.ranges = &(aw_range){0, 6 * 31};
    options.range_count = 1;
    plan made = plan_of(&grid, options);
    for (int32_t row = 0; row < 6 * 31; row++) assert_true(made.position_of[row] < 6 * 31);
    check_partners(&grid, made);
    saddle_free(&grid);
}

TEST(typical_values_show_stored_zeros_and_the_large_partner) {
    saddle star = saddle_of(star_graph(3), never);
    double values[] = {0, /**/ 1e-6, 1, /**/ 1, 1, /**/ 0, 1};
    aw_cholesky_options options = symmetric;
    options.typical_values = values;
    plan made = plan_of(&star, options);
    assert_int_equal(made.supervariables.partners[0], 2);
    star.is_weak[0] = true;
    check_partners(&star, made);
    saddle_free(&star);
}

TEST(with_no_diagonal_at_all_partners_are_side_by_side) {
    saddle path = saddle_of(paths_graph(1, 200), always);
    plan made = plan_of(&path, symmetric);
    const int32_t *order = made.supervariables.order;
    for (int32_t rank = 0; rank < 200; rank += 2)
        assert_int_equal(order[rank] ^ 1, order[rank + 1]);
    assert_in_range(made.nonzeros, 399, 1000);
    plan_free(&made);
    saddle_free(&path);
}

static void check_same_order(plan first, plan second) {
    assert_memory_equal(first.row_at, second.row_at, (size_t)first.size * sizeof *first.row_at);
    plan_free(&first);
    plan_free(&second);
}

TEST(a_full_diagonal_gets_the_order_of_cholesky) {
    saddle grid = saddle_of(grid_graph(31, 20), never);
    check_same_order(plan_of(&grid, symmetric), plan_of(&grid, (aw_cholesky_options){0}));
    saddle_free(&grid);
}

TEST(threads_do_not_change_the_order_of_a_saddle_point) {
    saddle grid = saddle_of(grid_graph(121, 90), is_odd);
    aw_cholesky_options options = symmetric;
    options.threads = 4;
    check_same_order(plan_of(&grid, symmetric), plan_of(&grid, options));
    saddle_free(&grid);
}

enum { ROWS = 6, FOR_NO_COLUMN = 1000 };

/* For each set of columns, the least that the rows so far can pay if they keep to it. */
static int cheapest(const int64_t *starts, const offer *offers) {
    int best[1 << ROWS] = {0};
    for (int row = 0; row < ROWS; row++) {
        for (int set = (1 << ROWS) - 1; set >= 0; set--) {
            best[set] += FOR_NO_COLUMN;
            for (const offer *each = offers + starts[row]; each < offers + starts[row + 1]; each++)
                if (set >> each->column & 1)
                    best[set] = MIN(best[set], each->cost + best[set ^ 1 << each->column]);
        }
    }
    return best[(1 << ROWS) - 1];
}

TEST(an_assignment_is_as_large_and_as_cheap_as_the_best_of_all) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 300; trial++) {
        int64_t starts[ROWS + 1] = {0}, count = 0;
        offer offers[ROWS * ROWS];
        for (int row = 0; row < ROWS; starts[++row] = count)
            for (int column = 0; column < ROWS; column++)
                if (next_random(&seed) % 2)
                    offers[count++] = (offer){column, (int32_t)(next_random(&seed) % 20)};
        int32_t columns[ROWS], cost = 0;
        OK(assign_columns(ROWS, starts, offers, columns));
        for (int row = 0; row < ROWS; row++) {
            cost += columns[row] < 0 ? FOR_NO_COLUMN : 0;
            for (int64_t e = starts[row]; e < starts[row + 1]; e++)
                cost += offers[e].column == columns[row] ? offers[e].cost : 0;
        }
        int best = cheapest(starts, offers);
        assert_int_equal(cost / FOR_NO_COLUMN, best / FOR_NO_COLUMN);
        if (best < FOR_NO_COLUMN) assert_int_equal(cost, best);
    }
}

/* As a GPU has it: a panel that is one row too tall for a tile takes three steps, and not one. */
static double delay_in_tiles(double width, double height) {
    return 5 * (1 + 2 * MIN(ceil(width / 64), ceil(height / 64) - 1)) + width / 16;
}

/* Each column of a band is 63 rows tall, so no three links of its chain fit in one tile. */
TEST(a_chain_of_panels_that_just_fill_a_tile_is_joined) {
    enum { SIZE = 600, BAND = 62 };
    static int32_t starts[SIZE + 1], indices[SIZE * (BAND + 1)];
    for (int32_t row = 0, count = 0; row < SIZE; starts[++row] = count)
        for (int32_t column = MAX(0, row - BAND); column <= row; column++)
            indices[count++] = column;
    saddle band = {.graph.size = SIZE, .starts = starts, .indices = indices};
    aw_cholesky_options options = symmetric;
    options.ordering = AW_ORDER_NATURAL;
    cost_model costs = test_costs;
    costs.delay = delay_in_tiles;
    plan made = plan_at(&costs, &band, options);
    assert_in_range(made.levels, 1, SIZE / 5);
    plan_free(&made);
}
