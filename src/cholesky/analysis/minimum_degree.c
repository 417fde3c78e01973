/* The method is that of Amestoy, Davis and Duff (1996), on a quotient graph. A pivot p becomes an
 * element, which lists the clique L(p) that it leaves, and absorbs the elements that it was in. A
 * variable i lists its elements, and then A(i): the neighbours that share none with it. With |.| as
 * the sum of weights, the degree of each i in L(p) is then taken to be
 *
 *     |L(p) \ i| + |A(i)| + the sum of |L(e) \ L(p)| over its other elements e. */
#include "cholesky/analysis/minimum_degree.h"

#include "cholesky/analysis/subgraph.h"
#include "cholesky/arrays.h"

typedef enum node_kind { VARIABLE, ELEMENT, GONE } node_kind;

typedef struct node {
    int64_t start;
    int32_t length, element_count;
    int32_t weight; /* a variable's, with those merged into it; an element's |L(e)| */
    int32_t degree; /* a variable's; an element's |L(e) \ L(p)| */
    int32_t seen;   /* the last pivot whose clique had the variable, or met the element */
    int32_t kind;
} node;

/* What only the variables that can be pivots need. */
typedef struct candidate {
    int32_t next, previous;           /* of about its degree */
    int32_t next_member, last_member; /* the variables merged into it */
    int32_t next_alike;               /* with its hash */
    uint32_t hash;
} candidate;

typedef struct quotient {
    const subgraph *part;
    node *nodes;
    candidate *candidates;
    int32_t *lists; /* the variables', which never grow */
    int32_t *cliques;
    int64_t cliques_used, cliques_room;
    int32_t *pivots, pivot_count;
    int32_t *by_degree, *by_hash, lowest, degree_step;
    int64_t *marks, mark;
    int64_t weight_left, work;
    int32_t *output;
} quotient;

static bool can_be_pivot(const quotient *self, int32_t i) { return i < self->part->size; }

static int32_t bucket_of(const quotient *self, int32_t i) {
    return MIN(self->nodes[i].degree / self->degree_step, self->part->size + self->part->halo);
}

static void enlist(quotient *self, int32_t i) {
    int32_t bucket = bucket_of(self, i), head = self->by_degree[bucket];
    self->candidates[i].next = head;
    self->candidates[i].previous = -1;
    if (head >= 0) self->candidates[head].previous = i;
    self->by_degree[bucket] = i;
    self->lowest = MIN(self->lowest, bucket);
}

static void delist(quotient *self, int32_t i) {
    const candidate *own = &self->candidates[i];
    if (own->next >= 0) self->candidates[own->next].previous = own->previous;
    if (own->previous >= 0)
        self->candidates[own->previous].next = own->next;
    else
        self->by_degree[bucket_of(self, i)] = own->next;
}

/* -1 if there is none. */
static int32_t take_lowest(quotient *self) {
    for (; self->lowest <= self->part->size + self->part->halo; self->lowest++) {
        int32_t i = self->by_degree[self->lowest];
        if (i < 0) continue;
        delist(self, i);
        return i;
    }
    return -1;
}

static void put_out(quotient *self, int32_t i) {
    self->weight_left -= self->nodes[i].weight;
    self->nodes[i].kind = GONE;
    for (; i >= 0; i = self->candidates[i].next_member) *self->output++ = self->part->vertices[i];
}

/* The cliques that are alive never have more entries than the graph had. */
static void compact_cliques(quotient *self) {
    int32_t alive = 0;
    self->cliques_used = 0;
    for (int32_t k = 0; k < self->pivot_count; k++) {
        node *element = &self->nodes[self->pivots[k]];
        if (element->kind != ELEMENT) continue;
        memmove(self->cliques + self->cliques_used, self->cliques + element->start,
                (size_t)element->length * sizeof *self->cliques);
        element->start = self->cliques_used;
        self->cliques_used += element->length;
        self->pivots[alive++] = self->pivots[k];
    }
    self->pivot_count = alive;
}

static void add_to_clique(quotient *self, int32_t pivot, const int32_t *variables, int32_t count) {
    for (int32_t k = 0; k < count; k++) {
        node *own = &self->nodes[variables[k]];
        if (own->kind != VARIABLE || own->seen == pivot) continue;
        own->seen = pivot;
        self->nodes[pivot].weight += own->weight;
        self->cliques[self->cliques_used++] = variables[k];
        if (can_be_pivot(self, variables[k])) delist(self, variables[k]);
    }
}

static void make_element(quotient *self, int32_t pivot) {
    if (self->cliques_used + self->part->size + self->part->halo > self->cliques_room)
        compact_cliques(self);
    node *own = &self->nodes[pivot];
    const int32_t *list = self->lists + own->start;
    put_out(self, pivot);
    own->start = self->cliques_used;
    own->weight = 0;
    for (int32_t k = 0; k < own->element_count; k++) {
        node *element = &self->nodes[list[k]];
        if (element->kind != ELEMENT) continue;
        add_to_clique(self, pivot, self->cliques + element->start, element->length);
        element->kind = GONE;
    }
    add_to_clique(self, pivot, list + own->element_count, own->length - own->element_count);
    own->length = (int32_t)(self->cliques_used - own->start);
    own->kind = ELEMENT;
    self->pivots[self->pivot_count++] = pivot;
}

/* Takes a variable of L(p) off the weight that each of its elements has outside L(p). */
static void discount(quotient *self, int32_t pivot, const node *variable) {
    const int32_t *list = self->lists + variable->start;
    for (int32_t k = 0; k < variable->element_count; k++) {
        node *element = &self->nodes[list[k]];
        element->degree =
            (element->seen == pivot ? element->degree : element->weight) - variable->weight;
        element->seen = pivot;
    }
}

/* Drops from the variable's list what the new element covers, and adds that. Gives the weight of
 * its neighbours outside L(p). */
static int64_t prune(quotient *self, int32_t pivot, int32_t i) {
    node *own = &self->nodes[i];
    int32_t *list = self->lists + own->start, kept = 0, k = 0;
    int64_t outside = 0;
    uint32_t hash = 0;
    self->work += own->length;
    for (; k < own->element_count; k++) {
        node *element = &self->nodes[list[k]];
        if (!element->degree) element->kind = GONE;
        if (element->kind != ELEMENT) continue;
        outside += element->degree;
        hash += (uint32_t)(list[kept++] = list[k]);
    }
    int32_t elements = kept;
    for (; k < own->length; k++) {
        const node *other = &self->nodes[list[k]];
        if (other->kind != VARIABLE || other->seen == pivot) continue;
        outside += other->weight;
        hash += (uint32_t)(list[kept++] = list[k]);
    }
    /* It has lost the pivot, or an element that the pivot absorbed, so there is room. */
    list[kept] = list[elements];
    list[elements] = pivot;
    own->element_count = elements + 1;
    own->length = kept + 1;
    if (can_be_pivot(self, i)) self->candidates[i].hash = hash % (uint32_t)self->part->size;
    return outside;
}

static bool has_marked_list(const quotient *self, const node *own) {
    for (int32_t k = 0; k < own->length; k++)
        if (self->marks[self->lists[own->start + k]] != self->mark) return false;
    return true;
}

/* Variables with the same list stay alike for good, so they become one. */
static void merge_alike(quotient *self, uint32_t hash) {
    candidate *all = self->candidates;
    for (int32_t i = self->by_hash[hash]; i >= 0 && all[i].next_alike >= 0; i = all[i].next_alike) {
        node *own = &self->nodes[i];
        if (own->kind != VARIABLE) continue;
        self->mark++;
        for (int32_t k = 0; k < own->length; k++)
            self->marks[self->lists[own->start + k]] = self->mark;
        for (int32_t j = all[i].next_alike; j >= 0; j = all[j].next_alike, self->work++) {
            node *other = &self->nodes[j];
            if (other->kind != VARIABLE || other->length != own->length ||
                !has_marked_list(self, other))
                continue;
            own->weight += other->weight;
            other->kind = GONE;
            all[all[i].last_member].next_member = j;
            all[i].last_member = all[j].last_member;
        }
    }
    self->by_hash[hash] = -1;
}

static void eliminate(quotient *self, int32_t pivot) {
    make_element(self, pivot);
    node *element = &self->nodes[pivot];
    int32_t *clique = self->cliques + element->start, count = element->length, kept = 0;
    for (int32_t k = 0; k < count; k++) discount(self, pivot, &self->nodes[clique[k]]);
    for (int32_t k = 0; k < count; k++) {
        int32_t i = clique[k];
        node *own = &self->nodes[i];
        int64_t outside = prune(self, pivot, i);
        if (!can_be_pivot(self, i)) continue;
        if (!outside) { /* so it makes no fill */
            element->weight -= own->weight;
            put_out(self, i);
            continue;
        }
        own->degree = (int32_t)MIN(own->degree, outside);
        self->candidates[i].next_alike = self->by_hash[self->candidates[i].hash];
        self->by_hash[self->candidates[i].hash] = i;
    }
    for (int32_t k = 0; k < count; k++)
        if (can_be_pivot(self, clique[k])) merge_alike(self, self->candidates[clique[k]].hash);
    for (int32_t k = 0; k < count; k++) {
        node *own = &self->nodes[clique[k]];
        if (own->kind != VARIABLE) continue;
        clique[kept++] = clique[k];
        if (!can_be_pivot(self, clique[k])) continue;
        own->degree =
            (int32_t)(MIN((int64_t)own->degree + element->weight, self->weight_left) - own->weight);
        enlist(self, clique[k]);
    }
    element->length = kept;
    self->cliques_used = element->start + kept;
}

/* A dense row is left out of the graph, and ordered last. */
static bool is_dense(const quotient *self, int32_t length) {
    return length > 16 && (double)length * length > 100.0 * (self->part->size + self->part->halo);
}

/* The halo's variables list the others that are their neighbours. */
static void list_neighbours(quotient *self) {
    const subgraph *part = self->part;
    int32_t edges = part->starts[part->size];
    memcpy(self->lists, part->neighbours, (size_t)edges * sizeof *self->lists);
    for (int32_t e = 0; e < edges; e++) self->nodes[part->neighbours[e]].length++;
    int64_t start = 0;
    for (int32_t i = 0; i < part->size + part->halo; i++) {
        bool is_inside = can_be_pivot(self, i);
        int32_t length = is_inside ? part->starts[i + 1] - part->starts[i] : self->nodes[i].length;
        self->nodes[i] = (node){start, is_inside ? length : 0, .weight = part->weights[i],
                                .seen = -1, .kind = is_dense(self, length) ? GONE : VARIABLE};
        start += length;
        self->weight_left += part->weights[i];
        self->degree_step = MIN(self->degree_step, part->weights[i]);
    }
    for (int32_t i = 0; i < part->size; i++) {
        for (int32_t e = part->starts[i]; e < part->starts[i + 1]; e++) {
            node *other = &self->nodes[part->neighbours[e]];
            if (other->kind == VARIABLE) self->nodes[i].degree += other->weight;
            if (!can_be_pivot(self, part->neighbours[e]))
                self->lists[other->start + other->length++] = i;
        }
    }
}

static void order_all(quotient *self, work_limit limit) {
    enum { WORK_FOR_AN_EDGE = 50 }; /* most graphs take from 3 to 15 */
    const subgraph *part = self->part;
    set_to_none(self->by_degree, (int64_t)part->size + part->halo + 1);
    set_to_none(self->by_hash, part->size);
    list_neighbours(self);
    int32_t *last = self->output + part->size;
    for (int32_t i = 0; i < part->size; i++) {
        self->candidates[i] = (candidate){.next_member = -1, .last_member = i};
        if (self->nodes[i].kind == VARIABLE)
            enlist(self, i);
        else
            *--last = part->vertices[i];
    }
    int64_t most_work = WORK_FOR_AN_EDGE * ((int64_t)part->starts[part->size] + part->size);
    for (int32_t pivot; (pivot = take_lowest(self)) >= 0;) {
        if (limit == ANY_WORK || self->work < most_work)
            eliminate(self, pivot);
        else
            put_out(self, pivot);
    }
    if (limit == LIMITED_WORK && self->work >= most_work)
        log_message(AW_LOG_DEBUG, "minimum degree stopped at its limit, after %lld steps",
                    (long long)self->work);
}

aw_status reorder_by_minimum_degree(const graph *whole, int32_t *vertices, int32_t count,
                                    work_limit limit) {
    if (count <= 1) return AW_OK;
    subgraph part;
    TRY(subgraph_create(whole, vertices, count, &part));
    int64_t all = (int64_t)count + part.halo, edges = part.starts[count];
    quotient self = {.part = &part,
                     .cliques_room = edges + edges / 2 + 2 * all,
                     .degree_step = INT32_MAX,
                     .output = vertices};
    bool has_memory = NEW_ARRAY(self.nodes, all) && RAW_ARRAY(self.candidates, count) &&
                      RAW_ARRAY(self.lists, part.halo ? 2 * edges : edges) &&
                      RAW_ARRAY(self.cliques, self.cliques_room) && RAW_ARRAY(self.pivots, count) &&
                      RAW_ARRAY(self.by_degree, all + 1) && RAW_ARRAY(self.by_hash, count) &&
                      NEW_ARRAY(self.marks, all);
    if (has_memory) order_all(&self, limit);
    FREE_ALL(self.nodes, self.candidates, self.lists, self.cliques, self.pivots, self.by_degree,
             self.by_hash, self.marks);
    subgraph_destroy(&part);
    return has_memory ? AW_OK : out_of_host_memory();
}
