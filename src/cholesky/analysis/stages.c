/* Ordering each stage by the graph that the stages before it leave.
 *
 * Each connected group of the supervariables that are gone has joined all those on its border to
 * one another. So a vertex of the stage is a neighbour of its own neighbours that remain, and of
 * the borders of the groups that it touches. The work for a stage goes with that stage's edges and
 * those borders, and not with the whole graph. */
#include "cholesky/analysis/analysis.h"

#include "base/buffer.h"

/* One worker's. Vertices have the whole graph's numbers. */
typedef struct finder {
    int32_t *marks; /* 1 + the last member that met the vertex or the group */
    buffer neighbours;
    char padding[64]; /* so that no two share a cache line */
} finder;

/* Where a member's neighbours were put. */
typedef struct found_list {
    const finder *finder;
    int64_t start, count;
} found_list;

/* A group is known by one of its supervariables. */
typedef struct quotient_graph {
    const supervariables *all;
    int32_t stage, count;
    const int32_t *members; /* of the stage */
    size_t workers;
    finder *finders;

    /* For each supervariable. */
    _Atomic int32_t *leads; /* toward its group, once it is gone */
    int64_t *border_starts;
    int32_t *border_sizes;
    int32_t *numbers, *vertices; /* 1 + its number in the stage's graph, or 0; and the inverse */
    buffer borders;
} quotient_graph;

static void append(buffer *numbers, int32_t number) {
    if (numbers->size + sizeof number < numbers->capacity) {
        memcpy(numbers->bytes + numbers->size, &number, sizeof number);
        numbers->size += sizeof number;
    } else {
        buffer_append(numbers, &number, sizeof number);
    }
}

static int64_t length(const buffer *numbers) { return (int64_t)(numbers->size / sizeof(int32_t)); }

static int32_t number_at(const buffer *numbers, int64_t i) {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): none is asked of an empty buffer
    return ((const int32_t *)numbers->bytes)[i];
}

static void lead(const quotient_graph *self, int32_t from, int32_t to) {
    atomic_store_explicit(&self->leads[from], to, memory_order_relaxed);
}

/* Threads may shorten a path at once, since any of them leads to the same group. */
static int32_t group_of(const quotient_graph *self, int32_t vertex) {
    for (int32_t next; (next = self->leads[vertex]) != vertex; vertex = next)
        if (self->leads[next] != next) lead(self, vertex, self->leads[next]);
    return vertex;
}

static bool is_gone(const quotient_graph *self, int32_t vertex) {
    return self->all->stages[vertex] < self->stage;
}

static bool is_new(int32_t *marks, int32_t vertex, int32_t mark) {
    bool was_marked = marks[vertex] == mark;
    marks[vertex] = mark;
    return !was_marked;
}

static void find_neighbours(const quotient_graph *self, finder *own, int32_t vertex) {
    const graph *whole = &self->all->graph;
    int32_t mark = own->marks[vertex] = vertex + 1;
    for (int64_t e = whole->starts[vertex]; e < whole->starts[vertex + 1]; e++) {
        int32_t other = whole->neighbours[e];
        if (!is_gone(self, other)) {
            if (is_new(own->marks, other, mark)) append(&own->neighbours, other);
            continue;
        }
        int32_t group = group_of(self, other);
        if (!is_new(own->marks, group, mark)) continue;
        for (int32_t b = 0; b < self->border_sizes[group]; b++) {
            other = number_at(&self->borders, self->border_starts[group] + b);
            if (is_new(own->marks, other, mark)) append(&own->neighbours, other);
        }
    }
}

typedef struct search {
    const quotient_graph *quotient;
    found_list *lists; /* for each member */
} search;

static void search_members(void *context, size_t worker, int32_t first, int32_t end) {
    const search *job = context;
    finder *own = &job->quotient->finders[worker];
    for (int32_t i = first; i < end; i++) {
        int64_t start = length(&own->neighbours);
        find_neighbours(job->quotient, own, job->quotient->members[i]);
        job->lists[i] = (found_list){own, start, length(&own->neighbours) - start};
    }
}

static int32_t number_of(quotient_graph *self, graph *links, int32_t vertex) {
    if (!self->numbers[vertex]) {
        self->vertices[links->size++] = vertex;
        self->numbers[vertex] = links->size;
    }
    return self->numbers[vertex] - 1;
}

/* The members come first, and then the later vertices that they meet. Edges between two of those
 * mean nothing to this stage. */
static aw_status connect(quotient_graph *self, const found_list *lists, graph *links) {
    int64_t edges = 0, most;
    for (int32_t i = 0; i < self->count; i++) {
        number_of(self, links, self->members[i]);
        edges += lists[i].count;
    }
    most = MIN(self->count + edges, self->all->graph.size);
    if (!NEW_ARRAY(links->starts, most + 1) || !RAW_ARRAY(links->neighbours, 2 * edges) ||
        !RAW_ARRAY(links->weights, most))
        return out_of_host_memory();
    for (int is_filling = 0; is_filling < 2; is_filling++) {
        if (is_filling) open_buckets(links->starts, links->size);
        for (int32_t i = 0; i < self->count; i++) {
            for (int64_t k = lists[i].start; k < lists[i].start + lists[i].count; k++) {
                int32_t other = number_of(self, links, number_at(&lists[i].finder->neighbours, k));
                int64_t at = links->starts[i + 1]++;
                if (is_filling) links->neighbours[at] = other;
                if (other < self->count) continue;
                at = links->starts[other + 1]++;
                if (is_filling) links->neighbours[at] = i;
            }
        }
    }
    for (int32_t v = 0; v < links->size; v++) {
        links->weights[v] = self->all->graph.weights[self->vertices[v]];
        self->numbers[self->vertices[v]] = 0;
    }
    return AW_OK;
}

static aw_status make_graph(quotient_graph *self, search *job, int64_t *work, graph *links) {
    for (int32_t i = 0; i < self->count; i++)
        work[i + 1] = 8LL * graph_degree(&self->all->graph, self->members[i]);
    size_t workers = workers_for(add_up(work, self->count), self->workers);
    for (finder *each = self->finders; each < self->finders + workers; each++) {
        each->neighbours.size = 0;
        if (!each->marks && !NEW_ARRAY(each->marks, self->all->graph.size))
            return out_of_host_memory();
    }
    for_lines(work, self->count, workers, search_members, job);
    for (size_t w = 0; w < workers; w++)
        if (self->finders[w].neighbours.failed) return out_of_host_memory();
    return connect(self, job->lists, links);
}

/* As points are, which then need no order. */
static bool are_all_apart(const quotient_graph *self) {
    const graph *whole = &self->all->graph;
    for (const int32_t *v = self->members; v < self->members + self->count; v++)
        for (int64_t e = whole->starts[*v]; e < whole->starts[*v + 1]; e++)
            if (self->all->stages[whole->neighbours[e]] <= self->stage) return false;
    return true;
}

static aw_status order_stage(quotient_graph *self, const ordering_request *request, int32_t *order,
                             aw_ordering *used) {
    if (self->count <= 1 || are_all_apart(self)) return AW_OK;
    search job = {self, NULL};
    int64_t *work = NULL;
    graph links = {0};
    aw_status status = RAW_ARRAY(job.lists, self->count) && RAW_ARRAY(work, self->count + 1)
                           ? make_graph(self, &job, work, &links)
                           : out_of_host_memory();
    FREE_ALL(job.lists, work);
    if (status == AW_OK) status = order_graph(&links, self->count, request, order, used);
    for (int32_t i = 0; i < self->count && status == AW_OK; i++) order[i] = self->members[order[i]];
    graph_free(&links);
    return status;
}

/* A member joins the group, and a later vertex its border. `vertices` is the stack of members. */
static void take_in(quotient_graph *self, int32_t group, int32_t vertex, int32_t *depth) {
    if (!is_new(self->finders->marks, vertex, -1 - group)) return;
    if (self->all->stages[vertex] > self->stage)
        append(&self->borders, vertex);
    else
        self->vertices[(*depth)++] = vertex;
}

static void make_group(quotient_graph *self, int32_t group) {
    const graph *whole = &self->all->graph;
    int64_t start = length(&self->borders);
    int32_t depth = 0;
    for (take_in(self, group, group, &depth); depth;) {
        int32_t vertex = self->vertices[--depth];
        lead(self, vertex, group);
        for (int64_t e = whole->starts[vertex]; e < whole->starts[vertex + 1]; e++) {
            int32_t other = whole->neighbours[e];
            if (!is_gone(self, other)) {
                take_in(self, group, other, &depth);
                continue;
            }
            int32_t old = group_of(self, other);
            if (old == group) continue;
            lead(self, old, group);
            for (int32_t b = 0; b < self->border_sizes[old]; b++)
                take_in(self, group, number_at(&self->borders, self->border_starts[old] + b),
                        &depth);
        }
    }
    self->border_starts[group] = start;
    self->border_sizes[group] = (int32_t)(length(&self->borders) - start);
}

static aw_status eliminate_stage(quotient_graph *self) {
    for (int32_t i = 0; i < self->count; i++) lead(self, self->members[i], -1);
    for (int32_t i = 0; i < self->count && !self->borders.failed; i++)
        if (self->leads[self->members[i]] < 0) make_group(self, self->members[i]);
    return self->borders.failed ? out_of_host_memory() : AW_OK;
}

static aw_status order_each(quotient_graph *self, int32_t stage_count,
                            const ordering_request *request, int32_t *order, aw_ordering *used) {
    const supervariables *all = self->all;
    int32_t size = all->graph.size;
    if (!NEW_ARRAY(self->finders, self->workers) || !NEW_ARRAY(self->finders->marks, size) ||
        !RAW_ARRAY(self->leads, size) || !RAW_ARRAY(self->border_starts, size) ||
        !RAW_ARRAY(self->border_sizes, size) || !NEW_ARRAY(self->numbers, size) ||
        !RAW_ARRAY(self->vertices, size))
        return out_of_host_memory();
    for (int32_t end = 0; self->stage < stage_count; self->stage++) {
        int32_t first = end;
        while (end < size && all->stages[all->order[end]] == self->stage) end++;
        self->members = all->order + first;
        self->count = end - first;
        TRY(order_stage(self, request, order + first, used));
        if (self->stage + 1 < stage_count) TRY(eliminate_stage(self));
    }
    return AW_OK;
}

aw_status order_stages(const plan *self, const ordering_request *request, int32_t *order,
                       aw_ordering *used) {
    const supervariables *all = &self->supervariables;
    if (self->stage_count == 1 && self->factored_stages == 1)
        return order_graph(&all->graph, all->graph.size, request, order, used);

    quotient_graph left = {.all = all, .workers = MAX(1, request->threads)};
    aw_status status = order_each(&left, self->factored_stages, request, order, used);
    for (size_t w = 0; left.finders && w < left.workers; w++) {
        free(left.finders[w].marks);
        buffer_free(&left.finders[w].neighbours);
    }
    FREE_ALL(left.finders, left.leads, left.border_starts, left.border_sizes, left.numbers,
             left.vertices);
    buffer_free(&left.borders);
    return status;
}
