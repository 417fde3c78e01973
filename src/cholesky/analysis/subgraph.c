#include "cholesky/analysis/subgraph.h"

#include "cholesky/arrays.h"

/* A hash table of the subgraph's numbers, by the whole graph's. */
typedef struct numbering {
    int32_t *slots;
    uint32_t bits;
    int32_t count;
    int32_t *vertices;
} numbering;

/* A vertex that has no number gets the next. */
static int32_t number_of(numbering *self, int32_t vertex) {
    uint32_t slot = (uint32_t)vertex * 0x9e3779b1U >> (32 - self->bits);
    for (; self->slots[slot] >= 0; slot = (slot + 1) & (UINT32_MAX >> (32 - self->bits)))
        if (self->vertices[self->slots[slot]] == vertex) return self->slots[slot];
    self->vertices[self->count] = vertex;
    return self->slots[slot] = self->count++;
}

aw_status subgraph_create(const graph *whole, const int32_t *vertices, int32_t count,
                          subgraph *self) {
    *self = (subgraph){.size = count};
    int64_t edges = 0;
    for (int32_t v = 0; v < count; v++) {
        edges += graph_degree(whole, vertices[v]);
        __builtin_prefetch(&whole->neighbours[whole->starts[vertices[v]]]);
    }
    int64_t most = MIN(count + edges, whole->size);
    uint32_t bits = 1;
    int64_t slots = 2;
    for (; slots < most + most / 2; slots *= 2) bits++;
    if (!RAW_ARRAY(self->starts, count + 1 + edges + 2 * most + slots)) return out_of_host_memory();
    self->neighbours = self->starts + count + 1;
    self->weights = self->neighbours + edges;
    self->vertices = self->weights + most;

    numbering numbers = {self->vertices + most, bits, 0, self->vertices};
    set_to_none(numbers.slots, slots);
    for (int32_t v = 0; v < count; v++) number_of(&numbers, vertices[v]);
    int32_t used = self->starts[0] = 0;
    for (int32_t v = 0; v < count; self->starts[++v] = used)
        for (int64_t e = whole->starts[vertices[v]]; e < whole->starts[vertices[v] + 1]; e++)
            self->neighbours[used++] = number_of(&numbers, whole->neighbours[e]);
    for (int32_t v = 0; v < numbers.count; v++)
        self->weights[v] = whole->weights[self->vertices[v]];
    self->halo = numbers.count - count;
    return AW_OK;
}

void subgraph_destroy(subgraph *self) { free(self->starts); }
