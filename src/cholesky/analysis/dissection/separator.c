/* A tournament of separators. Several start on the coarsest level. On each level all are refined,
 * and the better ones go on to the next. On the finest, a front of a breadth-first search joins
 * them, since on a regular grid it follows a diagonal that clusters are too rough to show.
 *
 * The effort follows what is at stake. A piece's separator accounts for more of the flops, and of
 * the path to the root, the larger the piece's share of the graph is. */
#include "cholesky/analysis/dissection/separator.h"

#include "base/parallel.h"
#include "cholesky/arrays.h"

enum { MOST_STARTERS = 13, LATECOMER = -1 };

/* The pieces of about the first five rounds of cuts, which have most of the flops. */
static const double large_share = 1.0 / 32;

typedef struct entrant {
    bisection cut;
    void *memory; /* the cut's arrays, after the scratch */
    int32_t number;
    aw_status status;
} entrant;

typedef struct tournament {
    const hierarchy *piece;
    const level *graph;
    double to_beat; /* for the latecomer to be worth refining */
    int32_t count, starters;
    entrant entrants[MOST_STARTERS + 1];
} tournament;

static double cost_of(const entrant *self) { return bisection_cost(self->cut.weights); }

static aw_status make_room(entrant *self, const level *links) {
    size_t size = (size_t)links->size, scratch = refinement_scratch_bytes(links);
    char *memory;
    if (!RAW_ARRAY(memory, scratch + size * (sizeof(int32_t) + 1))) return out_of_host_memory();
    self->memory = memory;
    self->cut.graph = links;
    self->cut.separator = (int32_t *)(memory + scratch);
    self->cut.sides = (uint8_t *)(self->cut.separator + size);
    return AW_OK;
}

/* The numbering runs from one end of the piece to the other, so the seeds are spread along it. */
static aw_status start(const tournament *all, entrant *self) {
    TRY(make_room(self, all->graph));
    self->cut.weights[RIGHT] = all->piece->weight;
    int64_t seed = (all->graph->size - 1LL) * MAX(0, self->number) / MAX(1, all->starters - 1);
    if (self->number % 2)
        bisect_by_search(&self->cut, (int32_t)seed, self->memory);
    else
        bisect_by_growth(&self->cut, (int32_t)seed, self->memory);
    return AW_OK;
}

static aw_status project(entrant *self, const level *finer) {
    const uint8_t *coarse_sides = self->cut.sides;
    void *coarse_memory = self->memory;
    TRY(make_room(self, finer));
    bisection cut = self->cut;
    const int32_t *clusters = finer->clusters;
    int32_t size = 0;
    for (int32_t v = 0, end = finer->size; v < end; v++) {
        uint8_t side = cut.sides[v] = coarse_sides[clusters[v]];
        if (side == SEPARATOR) cut.separator[size++] = v;
    }
    self->cut.separator_size = size;
    free(coarse_memory);
    return AW_OK;
}

/* Cuts the edges that the coarser level had left out. */
static void close_gaps(bisection *cut) {
    const level links = *cut->graph;
    uint8_t *sides = cut->sides, heavier = cut->weights[RIGHT] > cut->weights[LEFT];
    for (int32_t v = 0; v < links.size; v++) {
        if (sides[v] != heavier) continue;
        bool is_open = false;
        for (int32_t e = links.starts[v]; e < links.ends[v]; e++)
            is_open |= sides[links.neighbours[e]] == !heavier;
        if (!is_open) continue;
        sides[v] = SEPARATOR;
        cut->separator[cut->separator_size++] = v;
        cut->weights[heavier] -= links.weights[v];
        cut->weights[SEPARATOR] += links.weights[v];
    }
}

static aw_status play(const tournament *all, entrant *self) {
    bool may_have_gaps = self->memory && all->graph - all->piece->levels >= EXACT_LEVELS - 1;
    TRY(self->memory ? project(self, all->graph) : start(all, self));
    if (may_have_gaps) close_gaps(&self->cut);
    if (self->number != LATECOMER || cost_of(self) < all->to_beat)
        refine_by_moves(&self->cut, all->starters > 2 ? 4 : 2, self->memory);
    return AW_OK;
}

static void play_some(void *context, size_t begin, size_t end) {
    tournament *all = context;
    for (size_t i = begin; i < end; i++) {
        entrant own = all->entrants[i]; /* so that threads share no cache line */
        own.status = play(all, &own);
        all->entrants[i] = own;
    }
}

/* Two of one cost are taken for the same, and one that is far behind never catches up. */
static void keep_best(tournament *self, int32_t most) {
    entrant *all = self->entrants;
    for (int32_t i = 1; i < self->count; i++) {
        entrant moved = all[i];
        int32_t at = i;
        for (; at > 0 && cost_of(&moved) < cost_of(&all[at - 1]); at--) all[at] = all[at - 1];
        all[at] = moved;
    }
    int32_t kept = 1;
    for (int32_t i = 1; i < self->count; i++) {
        double cost = cost_of(&all[i]);
        if (kept < most && cost > cost_of(&all[kept - 1]) && cost < 1.3 * cost_of(all))
            all[kept++] = all[i];
        else
            free(all[i].memory);
    }
    self->count = kept;
}

/* How deep a band pays for its flow. Its time goes with the band's edges, and it saves a part of
 * the front's flops, which go with the cube of the separator's rows. A large piece also gets as
 * deep a band as is a small part of it. */
static int32_t band_depth(const bisection *cut, const level *links, double share) {
    const double flops_for_an_edge = 8000, deepest_for_flops = 2, deepest = 6, parts = 25;
    double rows = (double)cut->weights[SEPARATOR], layer = cut->separator_size + 1.0;
    double layer_edges = layer * links->edges / links->size + 1;
    double layers = rows * rows * rows / (flops_for_an_edge * layer_edges);
    double for_flops = MIN(deepest_for_flops, (layers - 1) / 2);
    double for_size = share >= large_share ? MIN(deepest, links->size / (parts * layer)) : 0;
    return (int32_t)MAX(for_flops, for_size);
}

static aw_status run(tournament *self, double share, size_t threads, bool *is_regular) {
    enum { EDGES_FOR_A_HELPER = 1024 };
    const hierarchy *piece = self->piece;
    self->count = self->starters = 1 + (int32_t)((MOST_STARTERS - 1) * sqrt(share));
    for (int32_t i = 0; i < self->count; i++) self->entrants[i] = (entrant){.number = i};
    for (int32_t l = piece->level_count - 1; l >= 0; l--) {
        self->graph = &piece->levels[l];
        bool has_latecomer = l == 0 && piece->level_count > 1 && *is_regular;
        if (has_latecomer) {
            self->to_beat = 0.7 * cost_of(self->entrants); /* whose separator is still thick */
            self->entrants[self->count++] = (entrant){.number = LATECOMER};
        }
        size_t worthwhile = (size_t)self->count * (size_t)self->graph->edges / EDGES_FOR_A_HELPER;
        parallel_for((size_t)self->count, MIN(threads, worthwhile), play_some, self);
        for (int32_t i = 0; i < self->count; i++)
            if (self->entrants[i].status != AW_OK) return out_of_host_memory();
        if (has_latecomer)
            *is_regular = cost_of(&self->entrants[self->count - 1]) <=
                          (share >= large_share ? 1.25 : 1) * cost_of(self->entrants);
        keep_best(self, l ? (2 * self->starters << l) / MOST_STARTERS : 1);
    }
    entrant *winner = self->entrants;
    if (winner->number == LATECOMER) return AW_OK; /* a front has no ripples */
    int32_t depth = band_depth(&winner->cut, piece->levels, share);
    return depth > 0 ? refine_by_flow(&winner->cut, depth, winner->memory) : AW_OK;
}

aw_status find_separator(const hierarchy *piece, double share, size_t threads, bool *is_regular,
                         uint8_t *sides) {
    tournament self = {.piece = piece};
    aw_status status = run(&self, share, threads, is_regular);
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): a hierarchy has a level
    if (status == AW_OK) memcpy(sides, self.entrants[0].cut.sides, (size_t)piece->levels[0].size);
    for (int32_t i = 0; i < self.count; i++) free(self.entrants[i].memory);
    return status;
}
