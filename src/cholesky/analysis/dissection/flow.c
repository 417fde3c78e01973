/* The lightest separator within a band around a given one, as a minimum cut. Local moves stop at
 * ripples in a separator, which this removes all at once.
 *
 * Each vertex of the band is two nodes, with its weight as the capacity between them. The edges
 * have no limit. The rest of the left side is the source, and the rest of the right is the sink.
 *
 *     source ---> in(u) --weight--> out(u) ---> in(v) --weight--> out(v) ---> sink
 *
 * The method is Goldberg and Tarjan's push and relabel, first in first out, with all the labels
 * made exact now and then. A preflow is enough to show the cuts. */
#include "cholesky/analysis/dissection/separator.h"

#include "cholesky/arrays.h"

enum { IN_BAND = 4 }; /* added to a vertex's side */
enum { AT_SOURCE = 1, AT_SINK = 2, UNREACHED = INT32_MAX - 1 };

/* An edge of the band, as one of its ends lists it. */
typedef struct arc {
    int32_t other, mirror;
    int32_t inflow; /* from out(other) to in(this end) */
} arc;

/* Node 2 v is in(v), and 2 v + 1 is out(v). */
typedef struct network {
    bisection *cut;
    int32_t size;
    int32_t *vertices, *numbers; /* the graph's number for each of the band's, and the inverse */
    int32_t *starts, *ends;
    arc *arcs;
    int32_t *capacities, *through, *terminals;
    /* For each node. */
    int32_t *excess, *labels; /* a label is at most the distance to the sink */
    int32_t *queue;           /* a ring */
    int32_t head, waiting;
    int64_t work; /* since the labels were exact */
} network;

static void add_to_band(network *self, int32_t vertex) {
    self->cut->sides[vertex] |= IN_BAND;
    self->numbers[vertex] = self->size;
    self->vertices[self->size++] = vertex;
}

/* Neither side gives so much that a cut at the band's rim would be lopsided. Gives a bound on the
 * band's arcs. */
static int64_t find_band(network *self, int32_t depth) {
    const bisection *cut = self->cut;
    const level *links = cut->graph;
    int64_t least = (cut->weights[LEFT] + cut->weights[RIGHT]) * 3 / 10;
    int64_t room[2] = {cut->weights[LEFT] - least, cut->weights[RIGHT] - least}, arcs = 0;
    for (int32_t i = 0; i < cut->separator_size; i++) add_to_band(self, cut->separator[i]);
    for (int32_t next = 0; depth > 0; depth--) {
        for (int32_t layer_end = self->size; next < layer_end; next++) {
            int32_t vertex = self->vertices[next];
            for (int32_t e = links->starts[vertex]; e < links->ends[vertex]; e++) {
                int32_t other = links->neighbours[e];
                uint8_t side = cut->sides[other];
                if (side & IN_BAND || room[side] < links->weights[other]) continue;
                room[side] -= links->weights[other];
                add_to_band(self, other);
            }
        }
    }
    for (int32_t v = 0; v < self->size; v++) arcs += degree_of(links, self->vertices[v]);
    return arcs;
}

static void connect(network *self) {
    const level *links = self->cut->graph;
    const uint8_t *sides = self->cut->sides;
    for (int32_t v = 0, used = 0; v < self->size; v++) {
        int32_t vertex = self->vertices[v], terminal = 0;
        self->starts[v] = self->ends[v] = used;
        used += degree_of(links, vertex);
        for (int32_t e = links->starts[vertex]; e < links->ends[vertex]; e++)
            terminal |= (1 << sides[links->neighbours[e]]) & (AT_SOURCE | AT_SINK);
        self->terminals[v] = terminal;
        for (int32_t e = links->starts[vertex]; e < links->ends[vertex]; e++) {
            int32_t neighbour = links->neighbours[e];
            if (!(sides[neighbour] & IN_BAND)) continue;
            int32_t other = self->numbers[neighbour];
            /* Flow has no need to go along the rim. */
            if (other > v || terminal & self->terminals[other]) continue;
            int32_t here = self->ends[v]++, there = self->ends[other]++;
            self->arcs[here] = (arc){other, there, 0};
            self->arcs[there] = (arc){v, here, 0};
        }
        self->capacities[v] = links->weights[vertex];
        self->through[v] = terminal & AT_SOURCE ? self->capacities[v] : 0;
        self->excess[2 * v] = 0;
        self->excess[2 * v + 1] = terminal & AT_SINK ? 0 : self->through[v];
    }
}

static bool is_sink(const network *self, int32_t node) {
    return node & 1 && self->terminals[node / 2] & AT_SINK;
}

static void reach(network *self, int32_t node, int32_t label) {
    if (self->labels[node] != UNREACHED) return;
    self->labels[node] = label;
    self->queue[self->waiting++] = node;
}

/* Labels each node with its distance to the sink, over the arcs that have room. */
static void search_from_sink(network *self) {
    self->waiting = 0;
    for (int32_t node = 0; node < 2 * self->size; node++) {
        self->labels[node] = UNREACHED;
        if (is_sink(self, node)) reach(self, node, 0);
    }
    for (int32_t next = 0; next < self->waiting; next++) {
        int32_t node = self->queue[next], v = node / 2, label = self->labels[node] + 1;
        const arc *first = self->arcs + self->starts[v], *end = self->arcs + self->ends[v];
        if (node & 1) {
            if (self->through[v] < self->capacities[v]) reach(self, node - 1, label);
            for (const arc *a = first; a < end && self->through[v]; a++)
                if (self->arcs[a->mirror].inflow) reach(self, 2 * a->other, label);
        } else {
            if (self->through[v]) reach(self, node + 1, label);
            for (const arc *a = first; a < end; a++) reach(self, 2 * a->other + 1, label);
        }
    }
}

/* Gives a label to the nodes that the source or any excess can reach. */
static void search_from_source(network *self) {
    self->waiting = 0;
    for (int32_t node = 0; node < 2 * self->size; node++) {
        self->labels[node] = UNREACHED;
        if (self->excess[node] || (!(node & 1) && self->terminals[node / 2] & AT_SOURCE))
            reach(self, node, 0);
    }
    for (int32_t next = 0; next < self->waiting; next++) {
        int32_t node = self->queue[next], v = node / 2;
        if (node & 1 ? self->through[v] > 0 : self->through[v] < self->capacities[v])
            reach(self, node ^ 1, 0);
        for (const arc *a = self->arcs + self->starts[v]; a < self->arcs + self->ends[v]; a++)
            if (node & 1 || a->inflow) reach(self, 2 * a->other + !(node & 1), 0);
    }
}

static void enqueue(network *self, int32_t node) {
    int32_t place = self->head + self->waiting++;
    self->queue[place < 2 * self->size ? place : place - 2 * self->size] = node;
}

static void send(network *self, int32_t from, int32_t to, int32_t amount) {
    self->excess[from] -= amount;
    if (is_sink(self, to)) return;
    if (!self->excess[to]) enqueue(self, to);
    self->excess[to] += amount;
}

/* Pushes to the lowest node that it has room towards. False if there is none. */
static bool push(network *self, int32_t node) {
    int32_t v = node / 2, is_out = node & 1;
    int32_t room = is_out ? self->through[v] : self->capacities[v] - self->through[v];
    int32_t lowest = room ? self->labels[node ^ 1] : UNREACHED, downhill = self->labels[node] - 1;
    arc *best = NULL, *end = self->arcs + self->ends[v];
    for (arc *a = self->arcs + self->starts[v]; a < end && lowest > downhill; a++) {
        if (!is_out && !a->inflow) continue;
        int32_t label = self->labels[2 * a->other + !is_out];
        if (label < lowest) lowest = label, best = a;
    }
    self->work++;
    if (lowest >= 2 * self->size) {
        self->labels[node] = UNREACHED;
        return false;
    }
    self->labels[node] = lowest + 1;
    int32_t amount = self->excess[node];
    if (!best) {
        amount = MIN(amount, room);
        self->through[v] += is_out ? -amount : amount;
    } else if (is_out) {
        self->arcs[best->mirror].inflow += amount;
    } else {
        amount = MIN(amount, best->inflow);
        best->inflow -= amount;
    }
    send(self, node, best ? 2 * best->other + !is_out : node ^ 1, amount);
    return true;
}

/* It ends with exact labels. */
static void find_preflow(network *self) {
    for (;;) {
        search_from_sink(self);
        self->head = self->waiting = 0;
        for (int32_t node = 0; node < 2 * self->size; node++)
            if (self->excess[node] && self->labels[node] != UNREACHED) enqueue(self, node);
        if (!self->waiting) return;
        for (self->work = 0; self->waiting && self->work < self->size;) {
            int32_t node = self->queue[self->head];
            self->head = self->head + 1 < 2 * self->size ? self->head + 1 : 0;
            self->waiting--;
            while (self->excess[node] && push(self, node)) continue;
        }
    }
}

/* After a search from one side's terminal. */
static uint8_t side_after_search(const network *self, int32_t v, uint8_t searched) {
    bool has_near = self->labels[2 * v + searched] != UNREACHED;
    bool has_far = self->labels[2 * v + !searched] != UNREACHED;
    return has_far ? searched : has_near ? SEPARATOR : !searched;
}

static void take_if_better(network *self, uint8_t searched) {
    bisection *cut = self->cut;
    int64_t weights[3];
    memcpy(weights, cut->weights, sizeof weights);
    for (int32_t v = 0; v < self->size; v++) {
        weights[cut->sides[self->vertices[v]]] -= self->capacities[v];
        weights[side_after_search(self, v, searched)] += self->capacities[v];
    }
    if (bisection_cost(weights) >= bisection_cost(cut->weights)) return;
    memcpy(cut->weights, weights, sizeof weights);
    cut->separator_size = 0;
    for (int32_t v = 0; v < self->size; v++) {
        uint8_t side = cut->sides[self->vertices[v]] = side_after_search(self, v, searched);
        if (side == SEPARATOR) cut->separator[cut->separator_size++] = self->vertices[v];
    }
}

aw_status refine_by_flow(bisection *self, int32_t depth, void *scratch) {
    network band = {.cut = self, .vertices = scratch};
    band.numbers = band.vertices + self->graph->size;
    int64_t arcs = find_band(&band, depth);
    size_t size = (size_t)band.size;
    int32_t *memory = NULL;
    bool has_memory = RAW_ARRAY(memory, 11 * size) && RAW_ARRAY(band.arcs, arcs);
    if (has_memory) {
        band.starts = memory, band.ends = memory + size, band.capacities = memory + 2 * size;
        band.through = memory + 3 * size, band.terminals = memory + 4 * size;
        band.excess = memory + 5 * size, band.labels = memory + 7 * size;
        band.queue = memory + 9 * size;
        connect(&band);
    }
    for (size_t v = 0; v < size; v++) self->sides[band.vertices[v]] -= IN_BAND;
    if (has_memory) {
        /* Of all the minimum cuts, these are the nearest to the sink and to the source. */
        find_preflow(&band);
        take_if_better(&band, RIGHT);
        search_from_source(&band);
        take_if_better(&band, LEFT);
    }
    free(memory);
    free(band.arcs);
    return has_memory ? AW_OK : out_of_host_memory();
}
