/* Relaxed amalgamation of supervariables into supernodes. A child joins its parent where the cost
 * model says that one supernode padded with zeros is faster than two.
 *
 * Threads take slices of the ranks. The few that have a descendant in an earlier slice wait until
 * all the others are done. */
#include "cholesky/analysis/analysis.h"

/* What is known of a supernode, at its top. Only children of the same stage count. */
typedef struct group {
    int32_t first_child, child_count;
    bool is_detached, has_detached; /* it, or a supernode under it, goes to the earlier phase */
    double nonzeros, subtree_rows;
    double work;          /* for it alone */
    double start, finish; /* with workers to spare */
    double held_up;       /* of that time, what is due to joins that had too many children */
    double forgone;       /* and to links of a chain that were each too dear to join */
} group;

typedef struct candidate {
    double finish;
    int32_t top;
} candidate;

/* A supervariable's place in its stage's tree. */
typedef struct kin {
    int32_t first_child, next_sibling; /* -1 if there is none */
    int32_t lowest;                    /* its first descendant, or itself */
    int16_t stage;
    bool is_done;
} kin;

typedef struct amalgamation {
    const plan *plan;
    const cost_model *costs;
    tree *tree;
    kin *kin;
    group *groups;
    candidate *candidates; /* for each worker */
    size_t candidate_room;
} amalgamation;

static bool is_factored(const amalgamation *self, int32_t rank) {
    return self->kin[rank].stage < self->plan->factored_stages;
}

static int32_t parent_in_stage(const amalgamation *self, int32_t rank) {
    int32_t parent = self->tree->parent[rank];
    return parent >= 0 && is_factored(self, rank) &&
                   self->kin[parent].stage == self->kin[rank].stage
               ? parent
               : -1;
}

/* Gives the most children that any has. The tree's `width` counts them. */
static int32_t find_kin(amalgamation *self) {
    const tree *shape = self->tree;
    int32_t most = 0;
    for (int32_t rank = 0, stage = 0, rows = 0; rank < shape->size; rank++) {
        while (rows >= self->plan->cut_rows[stage + 1]) stage++;
        rows += shape->graph.weights[rank];
        self->kin[rank] = (kin){-1, -1, rank, (int16_t)stage, false};
    }
    for (int32_t rank = 0; rank < shape->size; rank++) {
        int32_t parent = parent_in_stage(self, rank);
        most = MAX(most, shape->width[rank]);
        if (parent < 0) continue;
        self->kin[rank].next_sibling = self->kin[parent].first_child;
        self->kin[parent].first_child = rank;
        self->kin[parent].lowest = MIN(self->kin[parent].lowest, self->kin[rank].lowest);
        shape->width[parent]++;
    }
    return most;
}

/* Fundamental supernodes: an only child with its parent's rows costs nothing to join. */
static bool is_link_of_chain(const amalgamation *self, int32_t rank) {
    const tree *shape = self->tree;
    int32_t parent = parent_in_stage(self, rank);
    return parent >= 0 && self->kin[parent].first_child == rank &&
           self->kin[rank].next_sibling < 0 &&
           shape->below[rank] == shape->graph.weights[parent] + shape->below[parent];
}

static void begin_group(const amalgamation *self, int32_t rank) {
    tree *shape = self->tree;
    group *own = &self->groups[rank];
    int32_t weight = shape->graph.weights[rank], child = self->kin[rank].first_child;
    *own = (group){.first_child = child,
                   .child_count = shape->width[rank],
                   .nonzeros = weight * ((weight + 1.0) / 2 + shape->below[rank])};
    shape->top[rank] = rank;
    shape->width[rank] = weight;
    if (child < 0 || !is_link_of_chain(self, child)) return;
    shape->top[child] = rank;
    shape->width[rank] += shape->width[child];
    own->nonzeros += self->groups[child].nonzeros;
    own->first_child = self->groups[child].first_child;
    own->child_count = self->groups[child].child_count;
}

static int latest_first(const void *a, const void *b) {
    const candidate *x = a, *y = b;
    return x->finish != y->finish ? (x->finish < y->finish) - (x->finish > y->finish)
                                  : x->top - y->top;
}

/* Along a chain of hubs, each link has so many small children that no two links may join. Once that
 * has cost more time than an earlier phase would, such children go there. Every tile of the parent
 * would look at them, so their few elements are cheaper to list one by one. */
static bool is_in_the_way(const amalgamation *self, int32_t top, int32_t child) {
    enum { TIMES_SMALLER = 16 };
    const tree *shape = self->tree;
    double phase_time = self->groups[child].finish + 4 * self->costs->delay(1, 1);
    return self->groups[top].held_up > phase_time &&
           (int64_t)shape->below[child] * TIMES_SMALLER <= shape->width[top] + shape->below[top];
}

/* Lists the children that stay. If they are too many, the childless go to the earlier phase, or if
 * that is not enough, all that can. */
static int32_t list_candidates(const amalgamation *self, int32_t top, candidate *candidates) {
    group *groups = self->groups, *own = &groups[top];
    int32_t parents = 0, count = 0, most_children = self->costs->most_children;
    for (int32_t c = own->first_child; c >= 0; c = self->kin[c].next_sibling) {
        parents += groups[c].child_count > 0;
        own->held_up = MAX(own->held_up, groups[c].held_up);
    }
    for (int32_t c = own->first_child; c >= 0; c = self->kin[c].next_sibling) {
        group *child = &groups[c];
        bool is_crowded_out =
            own->child_count > most_children && (!child->child_count || parents > most_children);
        child->is_detached =
            !child->has_detached && (is_crowded_out || is_in_the_way(self, top, c));
        own->has_detached |= child->is_detached || child->has_detached;
        own->subtree_rows += child->subtree_rows;
        if (!child->is_detached) candidates[count++] = (candidate){child->finish, c};
    }
    if (count > 2) {
        qsort(candidates, (size_t)count, sizeof *candidates, latest_first);
    } else if (count == 2 && latest_first(candidates, candidates + 1) > 0) {
        candidate first = candidates[1];
        candidates[1] = candidates[0];
        candidates[0] = first;
    }
    return count;
}

/* A parent with some of its children joined to it. */
typedef struct trial {
    double width, nonzeros;
    double start;      /* when the children of those are done */
    double work_saved; /* what those would have taken on their own */
    int32_t child_count;
} trial;

static trial with_child(const amalgamation *self, trial before, int32_t top) {
    const group *child = &self->groups[top];
    return (trial){before.width + self->tree->width[top], before.nonzeros + child->nonzeros,
                   MAX(before.start, child->start), before.work_saved + child->work,
                   before.child_count + child->child_count - 1};
}

/* Padding costs memory, whatever time it saves. */
static bool is_allowed(const amalgamation *self, int32_t top, trial tried) {
    enum { FREE_PADDING = 96 };
    double stored = tried.width * ((tried.width + 1) / 2 + self->tree->below[top]);
    return stored <= 1.7 * tried.nonzeros + FREE_PADDING &&
           tried.child_count <= self->costs->most_children;
}

/* The tree has about `peers` supernodes like this one, side by side. A choice that all of them make
 * changes the critical path once, and the work that many times. */
static double cost_of(const amalgamation *self, int32_t top, trial tried, double others_done) {
    double height = tried.width + self->tree->below[top];
    double peers = self->plan->size / self->groups[top].subtree_rows;
    return MAX(tried.start, others_done) + self->costs->delay(tried.width, height) +
           peers * (self->costs->work(tried.width, height) - tried.work_saved) /
               self->costs->workers;
}

/* A join that needs one more tile may cost more than it saves, although the joins after it would
 * be free. The dense rows of a KKT matrix make long chains that are stuck so. What such a chain has
 * lost so far is credited to its next join, which is therefore made before long. */
static double credit_for(const amalgamation *self, const candidate *children) {
    const group *last = &self->groups[children[0].top];
    return self->plan->is_indefinite && children[1].finish < last->start ? last->forgone : 0;
}

static void join_children(const amalgamation *self, int32_t top, candidate *children) {
    tree *shape = self->tree;
    group *own = &self->groups[top];
    own->subtree_rows = shape->width[top];
    int32_t count = list_candidates(self, top, children), joined = 0;
    children[count].finish = 0;

    /* The parent starts no sooner unless all the children that finish last join it. */
    trial best = {shape->width[top], own->nonzeros, 0, 0, count}, tried = best;
    double lowest = count ? cost_of(self, top, best, children[0].finish) : 0;
    double credit = count ? credit_for(self, children) : 0, alone = lowest;
    for (int32_t i = 0; i < count; i++) {
        tried = with_child(self, tried, children[i].top);
        double cost = cost_of(self, top, tried, children[i + 1].finish);
        if (cost < lowest + (joined ? 0 : credit) && is_allowed(self, top, tried))
            best = tried, lowest = cost, joined = i + 1;
    }
    own->forgone = joined ? credit - MAX(0, lowest - alone) : credit + self->costs->delay(1, 1) / 2;
    if (count && !joined &&
        with_child(self, best, children[0].top).child_count > self->costs->most_children)
        own->held_up += self->costs->delay(best.width, best.width + shape->below[top]);
    for (int32_t i = 0; i < joined; i++) shape->top[children[i].top] = top;

    double others_done = children[joined].finish;
    for (int32_t i = joined + 1; i < count; i++) {
        tried = with_child(self, best, children[i].top);
        double cost = cost_of(self, top, tried, others_done);
        if (cost >= lowest || !is_allowed(self, top, tried)) continue;
        best = tried, lowest = cost;
        shape->top[children[i].top] = top;
    }
    shape->width[top] = (int32_t)best.width;
    own->nonzeros = best.nonzeros;
    own->child_count = best.child_count;
    own->start = MAX(best.start, others_done);
    own->finish = own->start + self->costs->delay(best.width, best.width + shape->below[top]);
    own->work = self->costs->work(best.width, best.width + shape->below[top]);
}

static void visit(const amalgamation *self, size_t worker, int32_t rank) {
    begin_group(self, rank);
    if (!is_link_of_chain(self, rank))
        join_children(self, rank, self->candidates + worker * self->candidate_room);
    self->kin[rank].is_done = true;
}

static void visit_slice(void *context, size_t worker, int32_t first, int32_t end) {
    const amalgamation *self = context;
    for (int32_t rank = first; rank < end; rank++)
        if (self->kin[rank].lowest >= first) visit(self, worker, rank);
}

/* From the roots down, so that a supervariable's top and parent are settled before it. */
static void settle(amalgamation *self) {
    tree *shape = self->tree;
    double phase_time[2] = {0, 0};
    for (int32_t rank = shape->size - 1; rank >= 0; rank--) {
        shape->top[rank] = shape->top[shape->top[rank]];
        if (shape->top[rank] == rank && is_factored(self, rank)) {
            int32_t parent = parent_in_stage(self, rank);
            bool is_early = self->groups[rank].is_detached ||
                            (parent >= 0 && shape->is_early[shape->top[parent]]);
            shape->is_early[rank] = is_early;
            phase_time[is_early] = MAX(phase_time[is_early], self->groups[rank].finish);
            shape->duration += self->groups[rank].work / self->costs->workers;
        }
        if (rank > 0 && self->kin[rank - 1].stage == self->kin[rank].stage) continue;
        shape->duration += phase_time[0] + phase_time[1];
        phase_time[0] = phase_time[1] = 0;
    }
}

static aw_status amalgamate_with(amalgamation *self) {
    enum { STEPS_FOR_A_VERTEX = 32, PADDING = 8 };
    tree *shape = self->tree;
    int32_t size = shape->size;
    if (!RAW_ARRAY(shape->top, size) || !NEW_ARRAY(shape->width, size) ||
        !NEW_ARRAY(shape->is_early, size) || !RAW_ARRAY(self->groups, size) ||
        !RAW_ARRAY(self->kin, size))
        return out_of_host_memory();
    size_t workers = workers_for((int64_t)size * STEPS_FOR_A_VERTEX, self->plan->threads);
    self->candidate_room = (size_t)find_kin(self) + PADDING;
    if (!RAW_ARRAY(self->candidates, workers * self->candidate_room)) return out_of_host_memory();
    for_long_slices(NULL, size, workers, visit_slice, self);
    for (int32_t rank = 0; rank < size; rank++)
        if (!self->kin[rank].is_done) visit(self, 0, rank);
    settle(self);
    return AW_OK;
}

aw_status amalgamate(const plan *into, const cost_model *costs, tree *shape) {
    amalgamation self = {.plan = into, .costs = costs, .tree = shape};
    aw_status status = amalgamate_with(&self);
    FREE_ALL(self.kin, self.groups, self.candidates);
    return status;
}
