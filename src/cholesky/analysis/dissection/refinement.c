/* Separators by local moves, after Fiduccia and Mattheyses. A vertex of the separator moves to one
 * side, and pulls in its neighbours from the other:
 *
 *     L   S   R             L   L   S
 *     o---v---o     to      o---v---o        gain = weight of v - weight pulled in
 *          \--o                  \--o
 *
 * A pass moves to one side only. It takes the best gain each time, even a loss, and in the end goes
 * back to the best state that it saw. It touches nothing but the band that the separator sweeps. */
#include "cholesky/analysis/dissection/separator.h"

#include <string.h>

/* A vertex of the mean weight is this many buckets, and the bucket NO_GAIN is for a gain of 0. */
enum { BUCKETS = 64, NO_GAIN = 48, STEPS_FOR_A_VERTEX = 4, BATCH = 64 };

/* A vertex of the separator, in the ring of those with about its gain. */
typedef struct queued {
    int32_t next, previous, gain;
} queued;

typedef struct pass {
    bisection *cut;
    uint8_t to, from;
    queued *entries; /* for each vertex. Before them is the head of each bucket's ring. */
    float buckets_per_weight;
    uint64_t filled;        /* a bit for each bucket that may have any */
    int32_t *log, log_size; /* v for a move, and ~v for a pull */
} pass;

static void push(pass *self, int32_t vertex, int32_t gain) {
    queued *entries = self->entries;
    float steps = (float)gain * self->buckets_per_weight + ((float)NO_GAIN + 0.5F);
    int32_t bucket = (int32_t)MAX(0, MIN(steps, BUCKETS - 1)), head = bucket - BUCKETS;
    entries[vertex] = (queued){entries[head].next, head, gain};
    entries[entries[head].next].previous = vertex;
    entries[head].next = vertex;
    self->filled |= 1ULL << bucket;
}

static void drop(pass *self, int32_t vertex) {
    queued own = self->entries[vertex];
    self->entries[own.next].previous = own.previous;
    self->entries[own.previous].next = own.next;
}

/* Of those with the best gain, the last that came. Negative if there is none. */
static int32_t find_best(pass *self) {
    for (; self->filled; self->filled &= ~(1ULL << (63 - __builtin_clzll(self->filled)))) {
        int32_t vertex = self->entries[-1 - __builtin_clzll(self->filled)].next;
        if (vertex >= 0) return vertex;
    }
    return -1;
}

static void change_side(bisection *cut, int32_t vertex, uint8_t from, uint8_t to) {
    cut->sides[vertex] = to;
    cut->weights[from] -= cut->graph->weights[vertex];
    cut->weights[to] += cut->graph->weights[vertex];
}

/* A branch on a neighbour's side could not be predicted, so these two first list the neighbours
 * that they want, in batches. */
/* NOLINTBEGIN(clang-analyzer-core.CallAndMessage): a batch is written as far as its count */
static void pull(pass *self, int32_t vertex) {
    const level links = *self->cut->graph;
    const uint8_t *sides = self->cut->sides, from = self->from;
    int32_t weight = links.weights[vertex], gain = weight;
    change_side(self->cut, vertex, from, SEPARATOR);
    self->log[self->log_size++] = ~vertex;
    for (int32_t e = links.starts[vertex], end = links.ends[vertex]; e < end;) {
        int32_t relieved[BATCH], count = 0;
        for (int32_t stop = e + MIN(BATCH, end - e); e < stop; e++) {
            int32_t other = relieved[count] = links.neighbours[e];
            gain -= links.weights[other] & -(sides[other] == from);
            count += sides[other] == SEPARATOR;
        }
        for (int32_t i = 0; i < count; i++) {
            drop(self, relieved[i]);
            push(self, relieved[i], self->entries[relieved[i]].gain + weight);
        }
    }
    push(self, vertex, gain);
}

static void move(pass *self, int32_t vertex) {
    const level links = *self->cut->graph;
    const uint8_t *sides = self->cut->sides;
    drop(self, vertex);
    change_side(self->cut, vertex, SEPARATOR, self->to);
    self->log[self->log_size++] = vertex;
    if (self->entries[vertex].gain == links.weights[vertex]) return;
    for (int32_t e = links.starts[vertex], end = links.ends[vertex]; e < end;) {
        int32_t pulled[BATCH], count = 0;
        for (int32_t stop = e + MIN(BATCH, end - e); e < stop; e++) {
            pulled[count] = links.neighbours[e];
            count += sides[links.neighbours[e]] == self->from;
        }
        for (int32_t i = 0; i < count; i++) pull(self, pulled[i]);
    }
}
/* NOLINTEND(clang-analyzer-core.CallAndMessage) */

static void begin_pass(pass *self, bisection *cut, uint8_t to, void *scratch) {
    const level *links = cut->graph;
    int64_t all = cut->weights[LEFT] + cut->weights[RIGHT] + cut->weights[SEPARATOR];
    self->cut = cut;
    self->to = to;
    self->from = !to;
    self->entries = (queued *)scratch + BUCKETS;
    for (int32_t head = -BUCKETS; head < 0; head++) self->entries[head] = (queued){head, head, 0};
    self->buckets_per_weight = (float)STEPS_FOR_A_VERTEX * (float)links->size / (float)all;
    self->filled = 0;
    self->log = (int32_t *)(self->entries + links->size);
    self->log_size = 0;
    for (int32_t i = 0; i < cut->separator_size; i++) {
        int32_t vertex = cut->separator[i], gain = links->weights[vertex];
        for (int32_t e = links->starts[vertex], end = links->ends[vertex]; e < end; e++) {
            int32_t other = links->neighbours[e];
            gain -= links->weights[other] & -(cut->sides[other] == self->from);
        }
        push(self, vertex, gain);
    }
}

/* Keeps the first `kept` steps of the log. */
static void end_pass(pass *self, int32_t kept) {
    bisection *cut = self->cut;
    while (self->log_size > kept) {
        int32_t step = self->log[--self->log_size];
        if (step >= 0)
            change_side(cut, step, self->to, SEPARATOR);
        else
            change_side(cut, ~step, SEPARATOR, self->from);
    }
    int32_t size = 0;
    for (int32_t i = 0; i < cut->separator_size; i++)
        if (cut->sides[cut->separator[i]] == SEPARATOR) cut->separator[size++] = cut->separator[i];
    for (int32_t i = 0; i < kept; i++)
        if (self->log[i] < 0 && cut->sides[~self->log[i]] == SEPARATOR)
            cut->separator[size++] = ~self->log[i];
    cut->separator_size = size;
}

/* Past this, the side that shrinks is too light for any cut to be good. */
static bool is_lopsided(const int64_t weights[3], uint8_t heavy) {
    return weights[heavy] > 3 * weights[!heavy];
}

/* True if it gained enough for another pass. To get over a ripple, it must go on for as many moves
 * without a gain as the separator is long, unless that widens it a lot. */
static bool run_pass(bisection *cut, uint8_t to, void *scratch) {
    enum { FEWEST_IDLE = 10, MOST_IDLE = 300 };
    pass self;
    begin_pass(&self, cut, to, scratch);
    int32_t patience = FEWEST_IDLE + 2 * MIN(cut->separator_size, MOST_IDLE / 2), kept = 0;
    double first = bisection_cost(cut->weights), best = first;
    for (int32_t idle = 0, vertex;
         idle < patience && !is_lopsided(cut->weights, to) && (vertex = find_best(&self)) >= 0;
         idle++) {
        move(&self, vertex);
        double cost = bisection_cost(cut->weights);
        if (cost < best) best = cost, kept = self.log_size, idle = -1;
        if (cost > 1.7 * best && idle > FEWEST_IDLE) break;
    }
    end_pass(&self, kept);
    return best < 0.99 * first;
}

void refine_by_moves(bisection *self, int32_t most_passes, void *scratch) {
    uint8_t to = self->weights[RIGHT] < self->weights[LEFT];
    for (int32_t count = 0; count < most_passes; count++, to = !to)
        if (!run_pass(self, to, scratch) && count > 0) break;
}

static void put_all_right(bisection *self) {
    const level *links = self->graph;
    int64_t all = self->weights[LEFT] + self->weights[RIGHT] + self->weights[SEPARATOR];
    memset(self->sides, RIGHT, (size_t)links->size);
    self->separator_size = 0;
    self->weights[LEFT] = self->weights[SEPARATOR] = 0;
    self->weights[RIGHT] = all;
}

/* The first vertex from `vertex` on, and round again, that is still on the right. */
static int32_t next_seed(const bisection *self, int32_t vertex) {
    while (self->sides[vertex] != RIGHT) vertex = vertex + 1 < self->graph->size ? vertex + 1 : 0;
    return vertex;
}

void bisect_by_growth(bisection *self, int32_t seed, void *scratch) {
    pass growth;
    put_all_right(self);
    begin_pass(&growth, self, LEFT, scratch);
    double best = INFINITY;
    int32_t kept = 0;
    while (self->weights[RIGHT] && !is_lopsided(self->weights, LEFT)) {
        if (find_best(&growth) < 0) pull(&growth, seed = next_seed(self, seed));
        move(&growth, find_best(&growth));
        double cost = bisection_cost(self->weights);
        if (cost < best) best = cost, kept = growth.log_size;
    }
    end_pass(&growth, kept);
}

/* The vertices that have left the queue are the left side, and those in it are the separator. */
void bisect_by_search(bisection *self, int32_t seed, void *scratch) {
    const level own = *self->graph, *links = &own;
    uint8_t *sides = self->sides;
    int32_t *queue = scratch, found = 0, best_first = 0, best_end = 0;
    put_all_right(self);
    int64_t all = self->weights[RIGHT], done = 0, seen = 0;
    double best = INFINITY;
    for (int32_t next = 0; found < links->size && done < all - all / 4;) {
        if (next == found) {
            queue[found++] = seed = next_seed(self, seed);
            sides[seed] = LEFT;
            seen += links->weights[seed];
        }
        int32_t vertex = queue[next++], before = found;
        for (int32_t e = links->starts[vertex], end = links->ends[vertex]; e < end; e++) {
            int32_t other = queue[found] = links->neighbours[e];
            found += sides[other] == RIGHT;
            sides[other] = LEFT;
        }
        while (before < found) seen += links->weights[queue[before++]];
        done += links->weights[vertex];
        int64_t weights[3] = {done, all - seen, seen - done};
        if ((double)weights[SEPARATOR] >= best) continue;
        double cost = bisection_cost(weights);
        if (cost >= best) continue;
        best = cost, best_first = next, best_end = found;
        memcpy(self->weights, weights, sizeof weights);
    }
    for (int32_t i = best_first; i < best_end; i++) {
        sides[queue[i]] = SEPARATOR;
        self->separator[self->separator_size++] = queue[i];
    }
    for (int32_t i = best_end; i < found; i++) sides[queue[i]] = RIGHT;
}
