#include "cholesky/cpu/engine.h"

enum {
    LARGEST_WHOLE = 160, /* a taller supernode is cut into tiles */
    TILES_DOWN = 16,     /* enough for many threads, and no more, since large tiles run faster */
    LARGEST_TILE = 384,
};

typedef struct elimination {
    numeric factor;
    phase_span phases;
    const arithmetic *math;
    char *contributions;
} elimination;

/* One supernode of one member. */
typedef struct frontal {
    const elimination *job;
    const supernode *f;
    char *panel, *contribution; /* the second may be NULL */
    char *contributions;
    pivot_rule *rules; /* for its pivots, or NULL for Cholesky */
    worker *owner;
    tiling tiling;
} frontal;

static char *contributions_of(const elimination *job, int64_t member) {
    return job->contributions +
           (size_t)(member * job->factor.plan->contributions_size) * job->math->element_bytes;
}

static char *element(const frontal *self, char *matrix, int64_t leading, int32_t row,
                     int32_t column) {
    return matrix + (row + column * leading) * (int64_t)self->job->math->element_bytes;
}

static char *in_panel(const frontal *self, int32_t row, int32_t column) {
    return element(self, self->panel, self->f->leading, row, column);
}

static char *contribution_of(const frontal *self, int32_t index) {
    const numeric *factor = &self->job->factor;
    int32_t place = tables_of(factor)->stack_places[index];
    int64_t offset = factor->plan->supernodes[index].contribution;
    int64_t bytes = (int64_t)self->job->math->element_bytes;
    if (offset < 0) return NULL;
    return place >= 0 ? (char *)self->owner->stack + place * bytes
                      : self->contributions + offset * bytes;
}

/* The columns are all in the panel or all in the contribution block. */
static void extend_add_children(const frontal *self, interval rows, interval columns) {
    const plan *tree = self->job->factor.plan;
    const cpu_tables *tables = tables_of(&self->job->factor);
    const supernode *f = self->f;
    bool is_panel = columns.first < f->width;
    for (int32_t c = 0; c < f->child_count; c++) {
        int32_t index = tree->children[f->first_child + c];
        const supernode *child = &tree->supernodes[index];
        int32_t count = child->height - child->width;
        const int32_t *places = tree->in_parent + child->rows + child->width;
        self->job->math->extend_add(&(extension){
            .to = is_panel ? self->panel : self->contribution,
            .from = contribution_of(self, index),
            .to_leading = is_panel ? f->leading : f->height - f->width,
            .from_leading = count,
            .places = places,
            .runs = tables->runs + child->rows + child->width,
            .shift = is_panel ? 0 : f->width,
            .rows = rows_within(places, count, rows),
            .columns = rows_within(places, count, columns),
        });
    }
}

/* Updates a tile by some finished pivots. The first update of a contribution block sets it. */
static void subtract(const frontal *self, interval rows, interval columns, interval pivots) {
    const supernode *f = self->f;
    bool is_panel = columns.first < f->width;
    int32_t shift = is_panel ? 0 : f->width, leading = is_panel ? f->leading : f->height - shift;
    product p = {
        .c = element(self, is_panel ? self->panel : self->contribution, leading, rows.first - shift,
                     columns.first - shift),
        .a = in_panel(self, rows.first, pivots.first),
        .b = in_panel(self, columns.first, pivots.first),
        .c_leading = leading,
        .leading = f->leading,
        .rows = length_of(rows),
        .columns = length_of(columns),
        .depth = length_of(pivots),
        .is_lower = rows.first == columns.first,
        .is_fresh = !is_panel && pivots.first == 0,
        .diagonal = self->rules ? in_panel(self, pivots.first, pivots.first) : NULL,
    };
    self->job->math->subtract_product(&p);
}

static void eliminate_whole(const frontal *self) {
    const supernode *f = self->f;
    interval all = {0, f->height}, pivots = {0, f->width}, others = {f->width, f->height};
    extend_add_children(self, all, pivots);
    self->job->math->factor(self->panel, f->leading, f->width, self->rules);
    self->job->math->divide(in_panel(self, f->width, 0), self->panel, f->leading, length_of(others),
                            f->width, self->rules != NULL);
    if (!self->contribution) return;
    subtract(self, others, others, pivots);
    extend_add_children(self, all, others);
}

/* The pieces are the tiles of the lower triangle, by columns. Each is finished in one go, waiting
 * for the tiles on its left as it needs them. progress[i] counts those done in the row i. */
static void eliminate_tile(const void *context, worker *runner UNUSED, int64_t piece) {
    const frontal *self = context;
    const tiling *t = &self->tiling;
    atomic_int *progress = self->owner->progress;
    int32_t j = 0;
    for (; piece >= t->tiles - j; j++) piece -= t->tiles - j;
    int32_t i = j + (int32_t)piece;
    interval rows = tile_rows(t, i), columns = tile_rows(t, j);

    bool is_panel = j < t->pivot_tiles;
    if (is_panel) extend_add_children(self, rows, columns);
    for (int32_t k = 0; k < MIN(j, t->pivot_tiles); k++) {
        workers_await(NULL, &progress[i], k + 1);
        workers_await(NULL, &progress[j], k + 1);
        subtract(self, rows, columns, tile_rows(t, k));
    }
    if (!is_panel) {
        extend_add_children(self, rows, columns);
        return;
    }
    char *corner = in_panel(self, columns.first, columns.first);
    if (i == j) {
        self->job->math->factor(corner, self->f->leading, length_of(columns),
                                self->rules ? self->rules + columns.first : NULL);
    } else {
        workers_await(NULL, &progress[j], j + 1);
        self->job->math->divide(in_panel(self, rows.first, columns.first), corner, self->f->leading,
                                length_of(rows), length_of(columns), self->rules != NULL);
    }
    progress[i] = j + 1;
}

static int32_t tile_size(const supernode *f) {
    size_t size = round_up((size_t)f->height / TILES_DOWN, LEAST_TILE);
    return MAX(2 * LEAST_TILE, (int32_t)MIN(size, LARGEST_TILE));
}

static void eliminate_supernode(const void *context, worker *owner, int64_t member, int32_t index) {
    const elimination *job = context;
    const supernode *f = &job->factor.plan->supernodes[index];
    frontal self = {.job = job, .f = f, .owner = owner};
    self.panel =
        panels_of(&job->factor, member) + (size_t)f->panel * scalars[job->factor.factor_type].bytes;
    self.contributions = contributions_of(job, member);
    self.contribution = contribution_of(&self, index);
    if (is_signed(&job->factor))
        self.rules = job->factor.guards.rules + member * job->factor.plan->size + f->first;
    if (f->height <= LARGEST_WHOLE) {
        eliminate_whole(&self);
        return;
    }
    self.tiling = tile_supernode(f, tile_size(f));
    int64_t down = self.tiling.tiles, across = self.contribution ? down : self.tiling.pivot_tiles;
    for (int32_t i = 0; i < down; i++) atomic_init(&owner->progress[i], 0);
    workers_share(owner, across * down - across * (across - 1) / 2, eliminate_tile, &self);
}

typedef struct assembly_job {
    const elimination *job;
    const assembly_target *targets;
} assembly_job;

static void assemble_targets(const void *context, int64_t member, int64_t first, int64_t end) {
    const assembly_job *c = context;
    const numeric *factor = &c->job->factor;
    void *panels = panels_of(factor, member);
    const void *contributions = contributions_of(c->job, member);
    for (int64_t t = first; t < end; t++)
        c->job->math->assemble(&c->targets[t], factor->plan->sources, panels, contributions,
                               is_signed(factor));
}

static aw_status run_eliminate(const void *payload) {
    const elimination *job = payload;
    const numeric *factor = &job->factor;
    const cpu_tables *self = tables_of(factor);
    for (int32_t i = job->phases.first; i < job->phases.end; i++) {
        const phase *p = &factor->plan->phases[i];
        size_t threads = threads_for(factor, self->phases[i].factor_time);
        walk_supernodes(factor, i, true, threads, eliminate_supernode, job);
        walk_slices(factor, p->end_target - p->first_target, threads, assemble_targets,
                    &(assembly_job){job, self->targets + p->first_target});
    }
    return AW_OK;
}

aw_status cpu_eliminate(aw_stream *stream, const numeric *factor, phase_span phases) {
    const cpu_tables *self = tables_of(factor);
    elimination payload = {*factor, phases, arithmetic_for(self->instructions, factor->factor_type),
                           cpu_scratch_at(factor, factor->scratch).contributions};
    return stream_queue_host_work(stream, run_eliminate, &payload, sizeof payload);
}
