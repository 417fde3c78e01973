/* Each supernode solves in its own stretch of a work vector. Going forward, it leaves there what it
 * owes to its other rows, for its parent to add or for the phase to assemble. */
#include "cholesky/cpu/engine.h"

#include <string.h>

enum {
    LARGEST_WHOLE = 1 << 16, /* elements. A larger panel is cut into tiles. */
    TILE = 4 * LEAST_TILE,
};
static const double copy_time = 0.001; /* microseconds for an element */

typedef struct substitution {
    numeric factor;
    double *workspace;
    sweep_span way;
    vectors rhs;
    const arithmetic *math;
} substitution;

/* One supernode of one member. */
typedef struct frontal {
    const substitution *job;
    const supernode *f;
    const char *panel;
    double *work; /* for the first right-hand side. The others are plan.row_count apart. */
    atomic_int *progress;
    tiling tiling;
} frontal;

static char *rhs_of(const substitution *job, const void *all, int64_t member, int64_t column) {
    int64_t bytes = (int64_t)scalars[job->factor.value_type].bytes;
    return (char *)all + (member * job->rhs.stride + column * job->rhs.leading) * bytes;
}

static double *work_of(const substitution *job, int64_t member, int64_t column) {
    return job->workspace + (member * job->rhs.count + column) * job->factor.plan->row_count;
}

static slab slab_of(const frontal *self, interval rows, interval columns) {
    int64_t leading = self->f->leading, offset = rows.first + columns.first * leading;
    return (slab){self->panel + offset * (int64_t)scalars[self->job->factor.factor_type].bytes,
                  leading, length_of(rows), length_of(columns)};
}

/* Solves with a slab on the diagonal, or applies one below it, for every right-hand side. */
static void apply(const frontal *self, bool is_forward, interval rows, interval columns) {
    const arithmetic *math = self->job->math;
    slab l = slab_of(self, rows, columns);
    for (int64_t column = 0; column < self->job->rhs.count; column++) {
        double *work = self->work + column * self->job->factor.plan->row_count;
        if (rows.first == columns.first)
            (is_forward ? math->forward : math->backward)(l, work + rows.first);
        else if (is_forward)
            math->forward_below(l, work + columns.first, work + rows.first);
        else
            math->backward_below(l, work + rows.first, work + columns.first);
    }
}

/* A piece is a row of tiles, and `progress` counts those of the pivots that are solved. */
static void forward_tiles(const void *context, int64_t piece) {
    const frontal *self = context;
    const tiling *t = &self->tiling;
    int32_t i = (int32_t)piece;
    for (int32_t j = 0; j <= i && j < t->pivot_tiles; j++) {
        if (j < i) workers_await(NULL, self->progress, j + 1);
        apply(self, true, tile_rows(t, i), tile_rows(t, j));
    }
    if (i < t->pivot_tiles) *self->progress = i + 1;
}

/* A piece is a column of tiles, and both count from the last. */
static void backward_tiles(const void *context, int64_t piece) {
    const frontal *self = context;
    const tiling *t = &self->tiling;
    int32_t j = t->pivot_tiles - 1 - (int32_t)piece;
    if (t->height > t->width) apply(self, false, (interval){t->width, t->height}, tile_rows(t, j));
    for (int32_t i = t->pivot_tiles - 1; i >= j; i--) {
        if (i > j) workers_await(NULL, self->progress, t->pivot_tiles - i);
        apply(self, false, tile_rows(t, i), tile_rows(t, j));
    }
    *self->progress = t->pivot_tiles - j;
}

static void substitute(const substitution *job, worker *owner, int64_t member, const supernode *f,
                       bool is_forward) {
    frontal self = {.job = job, .f = f, .progress = owner->progress};
    self.panel =
        panels_of(&job->factor, member) + (size_t)f->panel * scalars[job->factor.factor_type].bytes;
    self.work = work_of(job, member, 0) + f->rows;
    if ((int64_t)f->width * f->height <= LARGEST_WHOLE) {
        apply(&self, is_forward, (interval){0, f->height}, (interval){0, f->width});
        return;
    }
    self.tiling = tile_supernode(f, TILE);
    atomic_init(self.progress, 0);
    workers_share(owner, is_forward ? self.tiling.tiles : self.tiling.pivot_tiles,
                  is_forward ? forward_tiles : backward_tiles, &self);
}

static void gather(const substitution *job, int64_t member, const supernode *f, int32_t count) {
    const int32_t *rows = tables_of(&job->factor)->caller_rows + f->rows;
    for (int64_t column = 0; column < job->rhs.count; column++) {
        const void *x = rhs_of(job, job->rhs.x, member, column);
        double *work = work_of(job, member, column) + f->rows;
        for (int32_t i = 0; i < count; i++) work[i] = scalar_at(x, job->factor.value_type, rows[i]);
    }
}

static void scatter_pivots(const substitution *job, int64_t member, const supernode *f) {
    const int32_t *rows = tables_of(&job->factor)->caller_rows + f->rows;
    for (int64_t column = 0; column < job->rhs.count; column++) {
        void *x = rhs_of(job, job->rhs.x, member, column);
        const double *work = work_of(job, member, column) + f->rows;
        for (int32_t i = 0; i < f->width; i++)
            set_scalar(x, job->factor.value_type, rows[i], work[i]);
    }
}

static void extend_add_children(const plan *tree, const supernode *f, double *work) {
    double *own = work + f->rows;
    memset(own + f->width, 0, (size_t)(f->height - f->width) * sizeof *own);
    for (int32_t c = 0; c < f->child_count; c++) {
        const supernode *child = &tree->supernodes[tree->children[f->first_child + c]];
        for (int64_t i = child->rows + child->width; i < child->rows + child->height; i++)
            own[tree->in_parent[i]] += work[i];
    }
}

static void forward_supernode(const void *context, worker *owner, int64_t member, int32_t index) {
    const substitution *job = context;
    const supernode *f = &job->factor.plan->supernodes[index];
    gather(job, member, f, f->width);
    for (int64_t column = 0; column < job->rhs.count; column++)
        extend_add_children(job->factor.plan, f, work_of(job, member, column));
    substitute(job, owner, member, f, true);
    scatter_pivots(job, member, f);
}

static void backward_supernode(const void *context, worker *owner, int64_t member, int32_t index) {
    const substitution *job = context;
    const supernode *f = &job->factor.plan->supernodes[index];
    gather(job, member, f, f->height);
    substitute(job, owner, member, f, false);
    scatter_pivots(job, member, f);
}

typedef struct assembly_job {
    const substitution *job;
    const assembly_row *rows;
} assembly_job;

static void assemble_rows(const void *context, int64_t member, int64_t first, int64_t end) {
    const assembly_job *c = context;
    const vectors *rhs = &c->job->rhs;
    for (int64_t column = 0; column < rhs->count; column++) {
        void *x = rhs_of(c->job, rhs->x, member, column);
        const double *work = work_of(c->job, member, column);
        for (const assembly_row *r = c->rows + first; r < c->rows + end; r++) {
            const int64_t *sources = c->job->factor.plan->row_sources + r->first_source;
            double sum = scalar_at(x, c->job->factor.value_type, r->row);
            for (int32_t s = 0; s < r->source_count; s++) sum += work[sources[s] + r->shift];
            set_scalar(x, c->job->factor.value_type, r->row, sum);
        }
    }
}

static void copy_rows(const void *context, int64_t member, int64_t first, int64_t end) {
    const substitution *job = context;
    const vectors *rhs = &job->rhs;
    size_t bytes = scalars[job->factor.value_type].bytes, skipped = (size_t)first * bytes;
    for (int64_t column = 0; column < rhs->count; column++)
        memcpy(rhs_of(job, rhs->x, member, column) + skipped,
               rhs_of(job, rhs->b, member, column) + skipped, (size_t)(end - first) * bytes);
}

static aw_status run_solve(const void *payload) {
    const substitution *job = payload;
    const numeric *factor = &job->factor;
    const cpu_tables *self = tables_of(factor);
    phase_span phases = phases_between(factor->plan, job->way.from_cut, job->way.to_cut);
    double count = (double)job->rhs.count;
    if (job->rhs.x != job->rhs.b)
        walk_slices(factor, factor->plan->size,
                    threads_for(factor, count * factor->plan->size * copy_time), copy_rows, job);
    for (int32_t i = phases.first; job->way.forward && i < phases.end; i++) {
        const phase *p = &factor->plan->phases[i];
        size_t threads = threads_for(factor, count * self->phases[i].solve_time);
        walk_supernodes(factor, i, true, threads, forward_supernode, job);
        walk_slices(factor, p->end_assembly_row - p->first_assembly_row, threads, assemble_rows,
                    &(assembly_job){job, factor->plan->assembly_rows + p->first_assembly_row});
    }
    for (int32_t i = phases.end; job->way.backward && i-- > phases.first;)
        walk_supernodes(factor, i, false, threads_for(factor, count * self->phases[i].solve_time),
                        backward_supernode, job);
    return AW_OK;
}

aw_status cpu_solve(aw_stream *stream, const numeric *factor, void *workspace, sweep_span way,
                    vectors rhs) {
    const cpu_tables *self = tables_of(factor);
    const arithmetic *math = arithmetic_for(self->instructions, factor->factor_type);
    substitution payload = {*factor, workspace, way, rhs, math};
    return stream_queue_host_work(stream, run_solve, &payload, sizeof payload);
}
