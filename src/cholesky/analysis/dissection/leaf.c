/* Exact minimum degree for the smallest pieces. Each vertex has its neighbours as a set of bits, so
 * eliminating one is an OR into each of its neighbours. */
#include "cholesky/analysis/dissection/dissection.h"

#include "cholesky/analysis/subgraph.h"
#include "cholesky/arrays.h"

enum { WORD = 64, GONE = INT32_MAX };

typedef struct leaf {
    const subgraph *part;
    int32_t words;  /* in a set */
    uint64_t *sets; /* each has its own vertex too */
    int32_t degrees[LEAF_ROWS];
} leaf;

static uint64_t *set_of(const leaf *self, int32_t vertex) {
    return self->sets + (size_t)vertex * (size_t)self->words;
}

static uint64_t bit_of(int32_t vertex) { return 1ULL << (uint32_t)vertex % WORD; }

static void fill_sets(leaf *self) {
    const subgraph *part = self->part;
    for (int32_t v = 0; v < part->size; v++) {
        uint64_t *set = set_of(self, v);
        int32_t degree = 0;
        set[v / WORD] = bit_of(v);
        for (int32_t e = part->starts[v]; e < part->starts[v + 1]; e++) {
            int32_t other = part->neighbours[e];
            set[other / WORD] |= bit_of(other);
            degree += part->weights[other];
        }
        self->degrees[v] = degree;
    }
}

static int32_t find_least(const leaf *self) {
    int32_t least = GONE, vertex = 0;
    for (int32_t v = 0; v < self->part->size; v++) least = MIN(least, self->degrees[v]);
    while (self->degrees[vertex] != least) vertex++;
    return vertex;
}

/* Gives the neighbour the pivot's other neighbours. True if it then has no more than those. */
static bool absorb(leaf *self, int32_t pivot, int32_t neighbour) {
    const int32_t *weights = self->part->weights;
    const uint64_t *from = set_of(self, pivot);
    uint64_t *into = set_of(self, neighbour), others = 0;
    int32_t degree = self->degrees[neighbour] - weights[pivot];
    into[pivot / WORD] &= ~bit_of(pivot);
    for (int32_t w = 0; w < self->words; w++) {
        for (uint64_t fill = from[w] & ~into[w]; fill; fill &= fill - 1)
            degree += weights[w * WORD + __builtin_ctzll(fill)];
        others |= into[w] & ~from[w];
        into[w] |= from[w];
    }
    self->degrees[neighbour] = degree;
    return !others;
}

static void eliminate_all(leaf *self, int32_t *vertices) {
    const subgraph *part = self->part;
    for (int32_t done = 0, next = -1; done < part->size; done++) {
        int32_t pivot = next >= 0 ? next : find_least(self);
        uint64_t *set = set_of(self, pivot);
        vertices[done] = part->vertices[pivot];
        self->degrees[pivot] = GONE;
        set[pivot / WORD] &= ~bit_of(pivot);
        next = -1;
        for (int32_t w = 0; w * WORD < part->size; w++) {
            for (uint64_t left = set[w]; left; left &= left - 1) {
                int32_t neighbour = w * WORD + __builtin_ctzll(left);
                if (neighbour >= part->size) break;
                /* One with the pivot's own neighbours makes no fill, so it goes next. */
                if (absorb(self, pivot, neighbour)) next = neighbour;
            }
        }
    }
}

aw_status order_leaf(const graph *whole, int32_t *vertices, int32_t count) {
    if (count <= 1) return AW_OK;
    subgraph part;
    TRY(subgraph_create(whole, vertices, count, &part));
    leaf self;
    self.part = &part;
    self.words = (part.size + part.halo + WORD - 1) / WORD;
    bool has_memory = NEW_ARRAY(self.sets, (int64_t)count * self.words);
    if (has_memory) {
        fill_sets(&self);
        eliminate_all(&self, vertices);
    }
    free(self.sets);
    subgraph_destroy(&part);
    return has_memory ? AW_OK : out_of_host_memory();
}
