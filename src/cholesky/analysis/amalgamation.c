/* Relaxed amalgamation of supervariables into supernodes. A child joins its parent where the cost
 * model says that one supernode padded with zeros is faster than two. */
#include "cholesky/analysis/analysis.h"

/* What is known of a supernode, at its top. Only children of the same stage count. */
typedef struct group {
    int32_t first_child, next_sibling, child_count;
    bool is_detached, has_detached; /* it, or a supernode under it, goes to the earlier phase */
    double nonzeros, subtree_rows;
    double start, finish; /* with workers to spare */
    double held_up;       /* of that time, what is due to joins that had too many children */
} group;

typedef struct candidate {
    double finish;
    int32_t top;
} candidate;

typedef struct amalgamation {
    const plan *plan;
    const cost_model *costs;
    tree *tree;
    group *groups;
    candidate *candidates;
} amalgamation;

static int32_t stage_at(const amalgamation *self, int32_t rank) {
    return self->plan->supervariables.stages[self->tree->order[rank]];
}

static int32_t parent_in_stage(const amalgamation *self, int32_t rank) {
    int32_t parent = self->tree->parent[rank], stage = stage_at(self, rank);
    return parent >= 0 && stage < self->plan->factored_stages && stage_at(self, parent) == stage
               ? parent
               : -1;
}

static void adopt(group *groups, int32_t parent, int32_t child) {
    groups[child].next_sibling = groups[parent].first_child;
    groups[parent].first_child = child;
    groups[parent].child_count++;
}

/* Fundamental supernodes: an only child with its parent's rows costs nothing to join. */
static void join_chains(amalgamation *self) {
    tree *shape = self->tree;
    group *groups = self->groups;
    for (int32_t rank = 0; rank < shape->size; rank++) groups[rank].first_child = -1;
    for (int32_t rank = 0; rank < shape->size; rank++) {
        int32_t weight = self->plan->supervariables.graph.weights[shape->order[rank]];
        group *own = &groups[rank];
        shape->top[rank] = rank;
        shape->width[rank] = weight;
        own->nonzeros = weight * ((weight + 1.0) / 2 + shape->below[rank]);
        int32_t child = own->first_child;
        if (own->child_count == 1 && shape->below[child] == weight + shape->below[rank]) {
            shape->top[child] = rank;
            shape->width[rank] += shape->width[child];
            own->nonzeros += groups[child].nonzeros;
            own->first_child = groups[child].first_child;
            own->child_count = groups[child].child_count;
        }
        int32_t parent = parent_in_stage(self, rank);
        if (parent >= 0) adopt(groups, parent, rank);
    }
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
static int32_t list_candidates(amalgamation *self, int32_t top) {
    group *groups = self->groups, *own = &groups[top];
    int32_t parents = 0, count = 0, most_children = self->costs->most_children;
    for (int32_t c = own->first_child; c >= 0; c = groups[c].next_sibling) {
        parents += groups[c].child_count > 0;
        own->held_up = MAX(own->held_up, groups[c].held_up);
    }
    for (int32_t c = own->first_child; c >= 0; c = groups[c].next_sibling) {
        group *child = &groups[c];
        bool is_crowded_out =
            own->child_count > most_children && (!child->child_count || parents > most_children);
        child->is_detached =
            !child->has_detached && (is_crowded_out || is_in_the_way(self, top, c));
        own->has_detached |= child->is_detached || child->has_detached;
        own->subtree_rows += child->subtree_rows;
        if (!child->is_detached) self->candidates[count++] = (candidate){child->finish, c};
    }
    qsort(self->candidates, (size_t)count, sizeof(candidate), latest_first);
    return count;
}

/* A parent with some of its children joined to it. */
typedef struct trial {
    double width, nonzeros;
    double start;      /* when the children of those are done */
    double work_saved; /* what those would have taken on their own */
    int32_t child_count;
} trial;

static double work_of(const amalgamation *self, int32_t top) {
    double width = self->tree->width[top];
    return self->costs->work(width, width + self->tree->below[top]);
}

static trial with_child(const amalgamation *self, trial before, int32_t top) {
    const group *child = &self->groups[top];
    return (trial){before.width + self->tree->width[top], before.nonzeros + child->nonzeros,
                   MAX(before.start, child->start), before.work_saved + work_of(self, top),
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

static void join_children(amalgamation *self, int32_t top) {
    tree *shape = self->tree;
    group *own = &self->groups[top];
    const candidate *children = self->candidates;
    own->subtree_rows = shape->width[top];
    int32_t count = list_candidates(self, top), joined = 0;
    self->candidates[count].finish = 0;

    /* The parent starts no sooner unless all the children that finish last join it. */
    trial best = {shape->width[top], own->nonzeros, 0, 0, count}, tried = best;
    double lowest = cost_of(self, top, best, children[0].finish);
    for (int32_t i = 0; i < count; i++) {
        tried = with_child(self, tried, children[i].top);
        double cost = cost_of(self, top, tried, children[i + 1].finish);
        if (cost < lowest && is_allowed(self, top, tried))
            best = tried, lowest = cost, joined = i + 1;
    }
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
}

/* From the roots down, so that a supervariable's top and parent are settled before it. */
static void settle(amalgamation *self) {
    tree *shape = self->tree;
    double phase_time[2] = {0, 0};
    for (int32_t rank = shape->size - 1; rank >= 0; rank--) {
        int32_t stage = stage_at(self, rank), parent = parent_in_stage(self, rank);
        shape->top[rank] = shape->top[shape->top[rank]];
        if (shape->top[rank] == rank && stage < self->plan->factored_stages) {
            bool is_early = self->groups[rank].is_detached ||
                            (parent >= 0 && shape->is_early[shape->top[parent]]);
            shape->is_early[rank] = is_early;
            phase_time[is_early] = MAX(phase_time[is_early], self->groups[rank].finish);
            shape->duration += work_of(self, rank) / self->costs->workers;
        }
        if (rank > 0 && stage_at(self, rank - 1) == stage) continue;
        shape->duration += phase_time[0] + phase_time[1];
        phase_time[0] = phase_time[1] = 0;
    }
}

aw_status amalgamate(const plan *into, const cost_model *costs, tree *shape) {
    int32_t size = shape->size;
    amalgamation self = {into, costs, shape, NULL, NULL};
    bool has_memory = NEW_ARRAY(shape->top, size) && NEW_ARRAY(shape->width, size) &&
                      NEW_ARRAY(shape->is_early, size) && NEW_ARRAY(self.groups, size) &&
                      NEW_ARRAY(self.candidates, size + 1);
    if (has_memory) {
        join_chains(&self);
        for (int32_t rank = 0; rank < size; rank++)
            if (shape->top[rank] == rank) join_children(&self, rank);
        settle(&self);
    }
    free(self.groups);
    free(self.candidates);
    return has_memory ? AW_OK : out_of_host_memory();
}
