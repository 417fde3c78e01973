/* Coarsening by aggregation. Each vertex that is still free starts a cluster, which takes in the
 * free neighbours that are most strongly tied to it.
 *
 * Threads work on slices of the numbering, and no cluster spans two. The slices depend on the graph
 * alone, and are several layers of the breadth-first search thick. */
#include "cholesky/analysis/dissection/hierarchy.h"

#include "base/parallel.h"
#include "cholesky/arrays.h"

#include <stdatomic.h>

enum {
    CLUSTER_SIZE = 4,
    MOST_SLICES = 32,
    THINNEST_SLICE = 8,
    EDGES_IN_A_SLICE = 1 << 15,
    FREE = -1
};

typedef struct slice {
    int32_t first, end;    /* vertices of the fine level */
    int32_t cluster_count; /* they are numbered from `first` until all slices are done */
    int32_t first_cluster;
    int32_t first_edge, edges; /* of the coarse level: where its room begins, and what it used */
} slice;

typedef struct contraction {
    const level *fine;
    level *coarse;
    /* For each edge, how many of the finest level's it stands for. NULL on that level. */
    int32_t *strengths, *coarse_strengths;
    /* A hub belongs in a separator, and would drag a cluster in with it. */
    bool *is_hub, *is_coarse_hub;
    int64_t heaviest; /* cluster */
    int32_t slice_count;
    slice slices[MOST_SLICES];
    /* For each fine vertex. A slice uses its own stretch of them. */
    int32_t *ties, *candidates, *cluster_weights, *last_members, *previous_members;
    atomic_bool lacks_memory;
} contraction;

static int32_t strength_of(const contraction *self, int32_t edge) {
    return self->strengths ? self->strengths[edge] : 1;
}

static bool is_in(const slice *part, int32_t vertex) {
    return (uint32_t)(vertex - part->first) < (uint32_t)(part->end - part->first);
}

static void join(contraction *self, int32_t vertex, int32_t cluster) {
    self->fine->clusters[vertex] = cluster;
    self->cluster_weights[cluster] += self->fine->weights[vertex];
    self->previous_members[vertex] = self->last_members[cluster];
    self->last_members[cluster] = vertex;
}

static int32_t start_cluster(contraction *self, slice *part, int32_t vertex) {
    int32_t cluster = part->first + part->cluster_count++;
    self->cluster_weights[cluster] = 0;
    self->last_members[cluster] = -1;
    join(self, vertex, cluster);
    return cluster;
}

/* It has no branch on a neighbour's state, which could not be predicted. */
static int32_t add_candidates(contraction *self, const slice *part, int32_t member, int32_t count) {
    const level fine = *self->fine;
    const slice own = *part;
    int32_t *ties = self->ties, *candidates = self->candidates + own.first;
    for (int32_t e = fine.starts[member], end = fine.ends[member]; e < end; e++) {
        int32_t other = fine.neighbours[e];
        if (!is_in(&own, other)) continue;
        int32_t is_free = fine.clusters[other] == FREE;
        candidates[count] = other;
        count += is_free & !ties[other];
        ties[other] += strength_of(self, e) & -is_free;
    }
    return count;
}

/* The strongest tie for its weight, among those that weigh at most `room`. -1 if there is none. */
static int32_t best_candidate(const contraction *self, const slice *part, int32_t count,
                              int64_t room) {
    int32_t best = -1;
    int64_t best_tie = 0, best_weight = 1;
    for (int32_t i = 0; i < count; i++) {
        int32_t other = self->candidates[part->first + i];
        int64_t tie = self->ties[other], weight = self->fine->weights[other];
        if (weight <= room && tie * best_weight > best_tie * weight)
            best = other, best_tie = tie, best_weight = weight;
    }
    return best;
}

/* A vertex with no free neighbour stays free. */
static void grow_cluster(contraction *self, slice *part, int32_t seed) {
    int32_t cluster = -1, count = 0;
    int64_t room = self->heaviest - self->fine->weights[seed];
    for (int32_t size = 1, member = seed; size < CLUSTER_SIZE; size++) {
        count = add_candidates(self, part, member, count);
        member = best_candidate(self, part, count, room);
        if (member < 0) break;
        if (cluster < 0) cluster = start_cluster(self, part, seed);
        join(self, member, cluster);
        self->ties[member] = 0;
        room -= self->fine->weights[member];
    }
    for (int32_t i = 0; i < count; i++) self->ties[self->candidates[part->first + i]] = 0;
}

/* It joins the cluster of a neighbour. If it cannot, as around a hub, it joins the last vertex that
 * could not either, which in breadth-first order is likely to have the same neighbour. */
static void place_leftover(contraction *self, slice *part, int32_t vertex, int32_t *strays) {
    const level *fine = self->fine;
    int64_t room = self->heaviest - fine->weights[vertex], best_tie = 0, best_weight = 1;
    int32_t best = -1;
    for (int32_t e = fine->starts[vertex]; e < fine->ends[vertex]; e++) {
        int32_t other = fine->neighbours[e];
        if (!is_in(part, other) || self->is_hub[other] || fine->clusters[other] == FREE) continue;
        int64_t tie = strength_of(self, e), weight = self->cluster_weights[fine->clusters[other]];
        if (weight <= room && tie * best_weight > best_tie * weight)
            best = fine->clusters[other], best_tie = tie, best_weight = weight;
    }
    if (best < 0 && *strays >= 0 &&
        self->cluster_weights[*strays] <=
            MIN(room, (CLUSTER_SIZE - 1) * (int64_t)fine->weights[vertex]))
        best = *strays;
    if (best >= 0)
        join(self, vertex, best);
    else
        *strays = start_cluster(self, part, vertex);
}

static void cluster_slice(contraction *self, slice *part) {
    int32_t *clusters = self->fine->clusters, strays = -1;
    for (int32_t v = part->first; v < part->end; v++) {
        clusters[v] = FREE;
        self->ties[v] = 0;
        part->edges += degree_of(self->fine, v);
        if (self->is_hub[v]) start_cluster(self, part, v);
    }
    for (int32_t v = part->first; v < part->end; v++)
        if (clusters[v] == FREE) grow_cluster(self, part, v);
    for (int32_t v = part->first; v < part->end; v++)
        if (clusters[v] == FREE) place_leftover(self, part, v, &strays);
}

static void renumber_slice(contraction *self, slice *part) {
    for (int32_t v = part->first; v < part->end; v++)
        self->fine->clusters[v] += part->first_cluster - part->first;
}

static void contract_slice(contraction *self, slice *part) {
    const level *fine = self->fine;
    level *coarse = self->coarse;
    int32_t *ends_at; /* for each cluster, one past the slice's last edge to it */
    if (!NEW_ARRAY(ends_at, coarse->size)) {
        self->lacks_memory = true;
        return;
    }
    int32_t edge = part->first_edge, *neighbours = coarse->neighbours;
    int32_t *strengths = self->coarse_strengths;
    for (int32_t i = 0; i < part->cluster_count; i++) {
        /* The edges within the cluster go to a first entry, which is then left out. */
        int32_t cluster = part->first_cluster + i, start = edge;
        int32_t member = self->last_members[part->first + i];
        strengths[edge] = 0;
        ends_at[cluster] = ++edge;
        self->is_coarse_hub[cluster] = self->is_hub[member];
        for (; member >= 0; member = self->previous_members[member]) {
            for (int32_t e = fine->starts[member], end = fine->ends[member]; e < end; e++) {
                int32_t other = fine->clusters[fine->neighbours[e]], known = ends_at[other];
                strengths[edge] = 0;
                edge += known <= start;
                int32_t at = (ends_at[other] = known <= start ? edge : known) - 1;
                neighbours[at] = other;
                strengths[at] += strength_of(self, e);
            }
        }
        coarse->starts[cluster] = start + 1;
        coarse->ends[cluster] = edge;
        coarse->weights[cluster] = self->cluster_weights[part->first + i];
    }
    part->edges = edge - part->first_edge - part->cluster_count;
    free(ends_at);
}

/* The ties are no longer needed, so it puts each cluster's strongest edge there. */
static void find_strongest(contraction *self, slice *part) {
    const level *coarse = self->coarse;
    for (int32_t c = part->first_cluster; c < part->first_cluster + part->cluster_count; c++) {
        int32_t strongest = 0;
        for (int32_t e = coarse->starts[c]; e < coarse->ends[c]; e++)
            if (!self->is_coarse_hub[coarse->neighbours[e]])
                strongest = MAX(strongest, self->coarse_strengths[e]);
        self->ties[c] = self->is_coarse_hub[c] ? 0 : strongest;
    }
}

/* To cut an edge, a separator must take a whole cluster, however few of its members the edge has.
 * So stray edges, such as a few random ones across a mesh, would hide the shape of the rest. */
static void drop_weak_edges(contraction *self, slice *part) {
    enum { TIMES_WEAKER = 6 };
    const level *coarse = self->coarse;
    for (int32_t c = part->first_cluster; c < part->first_cluster + part->cluster_count; c++) {
        int32_t kept = coarse->starts[c];
        for (int32_t e = kept; e < coarse->ends[c]; e++) {
            int32_t other = coarse->neighbours[kept] = coarse->neighbours[e];
            int32_t strength = self->coarse_strengths[kept] = self->coarse_strengths[e];
            kept += strength > MIN(self->ties[c], self->ties[other]) / TIMES_WEAKER;
        }
        part->edges -= coarse->ends[c] - kept;
        coarse->ends[c] = kept;
    }
}

typedef struct slice_job {
    contraction *contraction;
    void (*step)(contraction *self, slice *part);
} slice_job;

static void run_slices(void *context, size_t begin, size_t end) {
    const slice_job *job = context;
    for (size_t s = begin; s < end; s++) {
        slice own = job->contraction->slices[s]; /* so that threads share no cache line */
        job->step(job->contraction, &own);
        job->contraction->slices[s] = own;
    }
}

static void for_slices(contraction *self, size_t threads, void (*step)(contraction *, slice *)) {
    parallel_for((size_t)self->slice_count, threads, run_slices, &(slice_job){self, step});
}

/* Adds no level if it would be hardly smaller. */
static aw_status add_level(contraction *self, int32_t depth, size_t threads, hierarchy *into) {
    const level *fine = self->fine;
    int32_t count = MIN(depth / THINNEST_SLICE, fine->edges / EDGES_IN_A_SLICE);
    self->slice_count = count = MAX(1, MIN(count, MOST_SLICES));
    for (int64_t s = 0; s < count; s++)
        self->slices[s] = (slice){.first = (int32_t)(fine->size * s / count),
                                  .end = (int32_t)(fine->size * (s + 1) / count)};
    for_slices(self, threads, cluster_slice);

    int32_t size = 0, room = 0;
    for (slice *part = self->slices; part < self->slices + count; part++) {
        part->first_cluster = size;
        part->first_edge = room;
        size += part->cluster_count;
        room += part->edges + part->cluster_count;
    }
    if (size > fine->size - fine->size / 4) return AW_OK;
    self->coarse = hierarchy_add_level(into, size, room);
    if (!self->coarse || !RAW_ARRAY(self->coarse_strengths, room)) return out_of_host_memory();
    for_slices(self, threads, renumber_slice);
    for_slices(self, threads, contract_slice);
    if (self->lacks_memory) return out_of_host_memory();
    if (into->level_count > EXACT_LEVELS) {
        for_slices(self, threads, find_strongest);
        for_slices(self, threads, drop_weak_edges);
    }
    self->coarse->edges = 0;
    for (int32_t s = 0; s < count; s++) self->coarse->edges += self->slices[s].edges;
    return AW_OK;
}

static aw_status add_levels(contraction *self, int32_t depth, size_t threads, hierarchy *into) {
    enum { HUB_FACTOR = 12 }; /* times the mean degree */
    const level *finest = into->levels;
    int64_t hub_degree = HUB_FACTOR * (int64_t)finest->edges / finest->size;
    for (int32_t v = 0; v < finest->size; v++) self->is_hub[v] = degree_of(finest, v) > hub_degree;

    aw_status status = AW_OK;
    for (self->fine = finest; status == AW_OK && self->fine && self->fine->size > COARSEST_SIZE &&
                              into->level_count < MOST_LEVELS;
         self->fine = self->coarse, depth /= 2) {
        self->coarse = NULL;
        self->heaviest = into->weight * 3 * CLUSTER_SIZE / self->fine->size;
        status = add_level(self, depth, threads, into);
        free(self->strengths);
        self->strengths = self->coarse_strengths;
        self->coarse_strengths = NULL;
        if (self->coarse) memcpy(self->is_hub, self->is_coarse_hub, (size_t)self->coarse->size);
    }
    free(self->strengths);
    return status;
}

aw_status coarsen(hierarchy *self, int32_t depth, size_t threads) {
    size_t size = (size_t)self->levels[0].size;
    int32_t *memory = NULL;
    bool *flags = NULL;
    aw_status status;
    if (RAW_ARRAY(memory, 5 * size) && RAW_ARRAY(flags, 2 * size)) {
        contraction work = {.is_hub = flags,
                            .is_coarse_hub = flags + size,
                            .ties = memory,
                            .candidates = memory + size,
                            .cluster_weights = memory + 2 * size,
                            .last_members = memory + 3 * size,
                            .previous_members = memory + 4 * size};
        status = add_levels(&work, depth, threads, self);
    } else {
        status = out_of_host_memory();
    }
    free(memory);
    free(flags);
    return status;
}
