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
enum { AT_SOURCE = 1, AT_SINK = 2, CLOSED = INT32_MAX - 2, UNREACHED };

/* Node 2 v is in(v), and 2 v + 1 is out(v). */
typedef struct network {
    bisection *cut;
    int32_t size;
    int32_t *vertices, *numbers; /* the graph's number for each of the band's, and the inverse */
    int32_t *starts, *ends;
    /* For each arc, which is an edge of the band as one of its ends lists it. */
    int32_t *others, *mirrors;
    int32_t *inflows, *outflows; /* from out(other) to in(this end), and the mirror's */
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
        int32_t *others = self->others + used, count = 0;
        self->starts[v] = self->ends[v] = used;
        used += degree_of(links, vertex);
        for (int32_t e = links->starts[vertex], end = links->ends[vertex]; e < end; e++) {
            uint8_t side = sides[others[count] = links->neighbours[e]];
            terminal |= (1 << side) & (AT_SOURCE | AT_SINK);
            count += side >= IN_BAND;
        }
        self->terminals[v] = terminal;
        int32_t earlier = 0;
        for (int32_t i = 0; i < count; i++) {
            int32_t other = others[earlier] = self->numbers[others[i]];
            earlier += other < v;
        }
        for (int32_t i = 0; i < earlier; i++) {
            int32_t other = others[i];
            if (terminal & self->terminals[other]) continue; /* no flow need go along the rim */
            int32_t here = self->ends[v]++, there = self->ends[other]++;
            self->others[here] = other, self->others[there] = v;
            self->mirrors[here] = there, self->mirrors[there] = here;
        }
        self->capacities[v] = links->weights[vertex];
        self->through[v] = terminal & AT_SOURCE ? self->capacities[v] : 0;
        self->excess[2 * v] = 0;
        self->excess[2 * v + 1] = terminal & AT_SINK ? 0 : self->through[v];
    }
}

static bool is_reached(const network *self, int32_t node) { return self->labels[node] < CLOSED; }

static bool is_source(const network *self, int32_t node) {
    return !(node & 1) && self->terminals[node / 2] & AT_SOURCE;
}

static bool is_sink(const network *self, int32_t node) {
    return node & 1 && self->terminals[node / 2] & AT_SINK;
}

/* Spreads the labels of the nodes in the queue to all that are UNREACHED, along the arcs that have
 * room or else against them. Either way, from a node of the `wide` kind all the edges are open, and
 * from the other kind only those that carry flow. */
static void spread_labels(network *self, int32_t wide) {
    const int32_t *others = self->others, *flows = wide ? self->inflows : self->outflows;
    int32_t *labels = self->labels, *queue = self->queue, found = self->waiting;
    for (int32_t next = 0; next < found; next++) {
        int32_t node = queue[next], v = node / 2, label = labels[node] + 1, kind = ~node & 1;
        bool is_wide = (node & 1) == wide;
        if (labels[node ^ 1] == UNREACHED &&
            self->through[v] != (is_wide ? 0 : self->capacities[v]))
            labels[queue[found++] = node ^ 1] = label;
        int32_t before = found;
        for (int32_t a = self->starts[v], end = self->ends[v]; a < end; a++) {
            queue[found] = 2 * others[a] + kind;
            found += (labels[2 * others[a] + kind] == UNREACHED) & (is_wide | (flows[a] != 0));
        }
        while (before < found) labels[queue[before++]] = label;
    }
}

/* Labels each node with its distance to the sink. No flow goes back to the source. */
static void search_from_sink(network *self) {
    self->waiting = 0;
    for (int32_t node = 0; node < 2 * self->size; node++) {
        self->labels[node] = is_sink(self, node) ? 0 : is_source(self, node) ? CLOSED : UNREACHED;
        if (is_sink(self, node)) self->queue[self->waiting++] = node;
    }
    spread_labels(self, 0);
}

/* Labels the nodes that the source can reach, or any excess that is cut off from the sink. */
static void search_from_source(network *self) {
    self->waiting = 0;
    for (int32_t node = 0; node < 2 * self->size; node++) {
        bool is_seed = is_source(self, node) || (self->excess[node] && !is_reached(self, node));
        self->labels[node] = is_seed ? 0 : UNREACHED;
        if (is_seed) self->queue[self->waiting++] = node;
    }
    spread_labels(self, 1);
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
    int32_t v = node / 2, is_out = node & 1, best = -1;
    int32_t room = is_out ? self->through[v] : self->capacities[v] - self->through[v];
    int32_t lowest = room ? self->labels[node ^ 1] : UNREACHED, downhill = self->labels[node] - 1;
    for (int32_t a = self->starts[v], end = self->ends[v]; a < end && lowest > downhill; a++) {
        int32_t label =
            is_out || self->inflows[a] ? self->labels[2 * self->others[a] + !is_out] : UNREACHED;
        best = label < lowest ? a : best;
        lowest = MIN(lowest, label);
    }
    self->work++;
    if (lowest >= 2 * self->size) {
        self->labels[node] = UNREACHED;
        return false;
    }
    self->labels[node] = lowest + 1;
    int32_t amount = self->excess[node];
    if (best < 0) {
        amount = MIN(amount, room);
        self->through[v] += is_out ? -amount : amount;
    } else if (is_out) {
        self->inflows[self->mirrors[best]] = self->outflows[best] += amount;
    } else {
        amount = MIN(amount, self->inflows[best]);
        self->outflows[self->mirrors[best]] = self->inflows[best] -= amount;
    }
    send(self, node, best < 0 ? node ^ 1 : 2 * self->others[best] + !is_out, amount);
    return true;
}

/* It ends with exact labels. The last of the excess has the longest way to go, and the cut is off
 * its minimum by at most that, so a little may stay. */
static void find_preflow(network *self) {
    for (;;) {
        search_from_sink(self);
        int64_t moving = 0;
        self->head = self->waiting = 0;
        for (int32_t node = 0; node < 2 * self->size; node++) {
            if (!self->excess[node] || !is_reached(self, node)) continue;
            enqueue(self, node);
            moving += self->excess[node];
        }
        if (moving <= self->cut->weights[SEPARATOR] / 50) return;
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
    bool has_near = is_reached(self, 2 * v + searched);
    bool has_far = is_reached(self, 2 * v + !searched);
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
    bool has_memory = RAW_ARRAY(memory, 11 * size) && RAW_ARRAY(band.others, 2 * arcs) &&
                      NEW_ARRAY(band.inflows, 2 * arcs);
    if (has_memory) {
        band.starts = memory, band.ends = memory + size, band.capacities = memory + 2 * size;
        band.through = memory + 3 * size, band.terminals = memory + 4 * size;
        band.excess = memory + 5 * size, band.labels = memory + 7 * size;
        band.queue = memory + 9 * size;
        band.mirrors = band.others + arcs, band.outflows = band.inflows + arcs;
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
    FREE_ALL(memory, band.others, band.inflows);
    return has_memory ? AW_OK : out_of_host_memory();
}
