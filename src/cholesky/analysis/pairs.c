/* An order in which each weak row comes after its partner. There are two ways to get it.
 *
 * The two can be ordered as one vertex, a pair, with the partner first (Duff and Pralet). But a
 * pair doubles every separator that it is in.
 *
 * That is needless if the partner has few neighbours, as a slack or an edge of a network has, since
 * any ordering takes it early. Such a partner is left loose, and if the weak row does come first,
 * it is postponed. That adds one row to the panels on the way, as a delayed pivot would.
 *
 * Without values a partner is a guess, and its element may be too small. So then all are loose, and
 * a weak row waits for its other neighbours too. If the variables' block is definite and the
 * constraints are independent, that leaves no pivot zero (Bridson). */
#include "cholesky/analysis/analysis.h"

typedef struct pairing {
    const plan *plan;
    bool has_values;
    const int32_t *partners; /* for each row */
    /* For each supervariable. */
    int32_t *mates; /* the other half of its pair, or -1 */
    bool *is_weak, *is_second;
    int32_t *unit_of;
    /* A unit is a pair, or a supervariable that is in none. */
    supervariables units;
    int32_t *firsts; /* for each unit */
    int32_t *marks;
} pairing;

static bool may_be_loose(const pairing *self, int32_t row, int32_t partner) {
    const supervariables *all = &self->plan->supervariables;
    if (self->partners[partner] != NOT_WEAK) return false;
    return !self->has_values || graph_degree(&all->graph, all->of_row[partner]) <=
                                    MAX(2, graph_degree(&all->graph, all->of_row[row]) - 1);
}

static void join(const pairing *self, int32_t row) {
    const supervariables *all = &self->plan->supervariables;
    int32_t partner = self->partners[row], own = all->of_row[row], other = all->of_row[partner];
    if (all->graph.weights[own] > 1 || all->graph.weights[other] > 1 ||
        all->stages[own] != all->stages[other] || self->mates[own] >= 0 ||
        self->mates[other] >= 0 || may_be_loose(self, row, partner))
        return;
    self->mates[own] = other;
    self->mates[other] = own;
    self->is_second[own] = true;
}

/* A partner may be weak itself, so the rows form paths and cycles. Joining them two by two from the
 * start of each path leaves out no weak row. Only a cycle of odd length does. */
static aw_status choose_pairs(const pairing *self) {
    enum { IS_PARTNER = 1, IS_DONE = 2 };
    const int32_t *partners = self->partners;
    int32_t size = self->plan->size;
    uint8_t *states;
    if (!NEW_ARRAY(states, size)) return out_of_host_memory();
    set_to_none(self->mates, self->plan->supervariables.graph.size);
    for (int32_t row = 0; row < size; row++) {
        self->is_weak[self->plan->supervariables.of_row[row]] |= partners[row] != NOT_WEAK;
        if (partners[row] >= 0) states[partners[row]] = IS_PARTNER;
    }
    for (int takes_cycles = 0; takes_cycles < 2; takes_cycles++) {
        for (int32_t start = 0; start < size; start++) {
            if (states[start] == IS_PARTNER && !takes_cycles) continue;
            for (int32_t row = start; partners[row] >= 0 && states[row] != IS_DONE;
                 row = partners[row]) {
                states[row] = IS_DONE;
                join(self, row);
            }
        }
    }
    free(states);
    return AW_OK;
}

/* Numbers the units as the supervariables' order has them, which is by stage. */
static void number_units(pairing *self) {
    const supervariables *all = &self->plan->supervariables;
    supervariables *units = &self->units;
    for (const int32_t *v = all->order; v < all->order + all->graph.size; v++) {
        if (self->is_second[*v]) continue;
        int32_t unit = self->unit_of[*v] = units->graph.size++, mate = self->mates[*v];
        self->firsts[unit] = *v;
        units->order[unit] = unit;
        units->stages[unit] = all->stages[*v];
        units->graph.weights[unit] = all->graph.weights[*v];
        if (mate < 0) continue;
        self->unit_of[mate] = unit;
        units->graph.weights[unit] += all->graph.weights[mate];
    }
}

/* The supervariable after this one in its unit, or -1. */
static int32_t next_in_unit(const pairing *self, int32_t vertex) {
    return self->is_second[vertex] ? -1 : self->mates[vertex];
}

static void connect_units(const pairing *self) {
    const graph *whole = &self->plan->supervariables.graph, *links = &self->units.graph;
    int64_t edges = links->starts[0] = 0;
    set_to_none(self->marks, links->size);
    for (int32_t unit = 0; unit < links->size; unit++) {
        self->marks[unit] = unit;
        for (int32_t v = self->firsts[unit]; v >= 0; v = next_in_unit(self, v)) {
            for (int64_t e = whole->starts[v]; e < whole->starts[v + 1]; e++) {
                int32_t other = self->unit_of[whole->neighbours[e]];
                if (self->marks[other] != unit) links->neighbours[edges++] = other;
                self->marks[other] = unit;
            }
        }
        links->starts[unit + 1] = edges;
    }
}

/* Not for a hub, which would draw all its rows into one dense panel. */
static int32_t last_neighbour(const pairing *self, int32_t vertex, const int32_t *ranks) {
    enum { FEW = 16, TIMES_MORE = 4 };
    const supervariables *all = &self->plan->supervariables;
    const graph *links = &all->graph;
    int64_t most = FEW + (int64_t)TIMES_MORE * graph_degree(links, vertex);
    int32_t last = 0;
    for (int64_t e = links->starts[vertex]; e < links->starts[vertex + 1]; e++) {
        int32_t other = links->neighbours[e];
        if (!self->is_weak[other] && all->stages[other] == all->stages[vertex] &&
            graph_degree(links, other) <= most)
            last = MAX(last, ranks[self->unit_of[other]]);
    }
    return last;
}

/* Sorts the units by the rank of the last that each must wait for, and else keeps their order. */
static aw_status postpone(const pairing *self, const int32_t *unit_order, int32_t *order) {
    const supervariables *all = &self->plan->supervariables;
    int32_t count = self->units.graph.size, *ranks = self->marks, *waits = NULL;
    int64_t *ends = NULL;
    if (!NEW_ARRAY(waits, count) || !NEW_ARRAY(ends, count + 1)) {
        free(waits);
        return out_of_host_memory();
    }
    for (int32_t rank = 0; rank < count; rank++)
        waits[unit_order[rank]] = ranks[unit_order[rank]] = rank;
    for (int32_t row = 0; row < self->plan->size; row++) {
        int32_t vertex = all->of_row[row], partner = self->partners[row];
        if (partner < 0) continue;
        /* Two weak rows make a sound block by themselves, and need not wait for a third. */
        if (next_in_unit(self, vertex) >= 0 && self->partners[partner] != NOT_WEAK) continue;
        int32_t *own = &waits[self->unit_of[vertex]];
        *own = MAX(*own, ranks[self->unit_of[all->of_row[partner]]]);
    }
    for (int32_t v = 0; v < all->graph.size && !self->has_values; v++) {
        int32_t *own = &waits[self->unit_of[v]];
        if (self->is_weak[v]) *own = MAX(*own, last_neighbour(self, v, ranks));
    }
    for (int32_t v = 0; v < all->graph.size; v++) ends[waits[self->unit_of[v]] + 1]++;
    open_buckets(ends, count);
    for (int32_t rank = count - 1; rank >= 0; rank--) /* so each comes before those that wait */
        for (int32_t v = self->firsts[unit_order[rank]]; v >= 0; v = next_in_unit(self, v))
            order[ends[waits[unit_order[rank]] + 1]++] = v;
    FREE_ALL(waits, ends);
    return AW_OK;
}

static aw_status order_with(pairing *self, const ordering_request *request, int32_t *order,
                            aw_ordering *used) {
    const graph *whole = &self->plan->supervariables.graph;
    supervariables *units = &self->units;
    int32_t size = whole->size;
    if (!RAW_ARRAY(self->mates, size) || !NEW_ARRAY(self->is_weak, size) ||
        !NEW_ARRAY(self->is_second, size) || !NEW_ARRAY(self->unit_of, size) ||
        !RAW_ARRAY(self->firsts, size) || !RAW_ARRAY(self->marks, size) ||
        !RAW_ARRAY(units->order, size) || !RAW_ARRAY(units->stages, size) ||
        !RAW_ARRAY(units->graph.weights, size) || !RAW_ARRAY(units->graph.starts, size + 1) ||
        !RAW_ARRAY(units->graph.neighbours, whole->starts[size]))
        return out_of_host_memory();
    TRY(choose_pairs(self));
    number_units(self);
    connect_units(self);

    plan outline = {.supervariables = *units,
                    .stage_count = self->plan->stage_count,
                    .factored_stages = self->plan->factored_stages};
    size_t bytes = (size_t)units->graph.size * sizeof *order;
    memcpy(order, units->order, bytes);
    TRY(order_stages(&outline, request, order, used));
    memcpy(units->order, order, bytes);
    return postpone(self, units->order, order);
}

aw_status order_with_partners(const plan *of, bool has_values, const ordering_request *request,
                              int32_t *order, aw_ordering *used) {
    pairing self = {of, has_values, .partners = of->supervariables.partners};
    aw_status status = order_with(&self, request, order, used);
    graph_free(&self.units.graph);
    FREE_ALL(self.mates, self.is_weak, self.is_second, self.unit_of, self.firsts, self.marks,
             self.units.order, self.units.stages);
    return status;
}
