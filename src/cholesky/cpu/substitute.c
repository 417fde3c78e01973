#include "cholesky/cpu/solve.h"

enum { LARGEST_WHOLE = 1 << 16 };      /* elements. A larger panel is cut into tiles. */
static const double copy_time = 0.001; /* microseconds for an element */

/* A piece is a row of tiles, and `progress` counts those of the pivots that are solved. */
static void forward_tiles(const void *context, worker *runner UNUSED, int64_t piece) {
    const frontal *self = context;
    const tiling *t = &self->tiling;
    int32_t i = (int32_t)piece;
    for (int32_t j = 0; j <= i && j < t->pivot_tiles; j++) {
        if (j < i) workers_await(NULL, self->progress, j + 1);
        self->apply(self, true, tile_rows(t, i), tile_rows(t, j));
    }
    if (i < t->pivot_tiles) *self->progress = i + 1;
}

/* A piece is a column of tiles, and both count from the last. */
static void backward_tiles(const void *context, worker *runner UNUSED, int64_t piece) {
    const frontal *self = context;
    const tiling *t = &self->tiling;
    int32_t j = t->pivot_tiles - 1 - (int32_t)piece;
    if (t->height > t->width)
        self->apply(self, false, (interval){t->width, t->height}, tile_rows(t, j));
    for (int32_t i = t->pivot_tiles - 1; i >= j; i--) {
        if (i > j) workers_await(NULL, self->progress, t->pivot_tiles - i);
        self->apply(self, false, tile_rows(t, i), tile_rows(t, j));
    }
    *self->progress = t->pivot_tiles - j;
}

void substitute(frontal self, worker *owner, bool is_forward) {
    const supernode *f = self.f;
    self.panel = panels_of(&self.job->factor, self.member) +
                 (size_t)f->panel * self.job->math->element_bytes;
    if ((int64_t)f->width * f->height <= LARGEST_WHOLE) {
        self.apply(&self, is_forward, (interval){0, f->height}, (interval){0, f->width});
        return;
    }
    self.tiling = tile_supernode(f, SOLVE_TILE);
    self.progress = owner->progress;
    atomic_init(self.progress, 0);
    workers_share(owner, is_forward ? self.tiling.tiles : self.tiling.pivot_tiles,
                  is_forward ? forward_tiles : backward_tiles, &self);
}

void walk_rhs(const substitution *job, slice_visitor *visit) {
    int64_t rows = job->factor.plan->size;
    walk_slices(&job->factor, rows,
                threads_for(&job->factor, (double)(job->rhs.count * rows) * copy_time), visit, job);
}

void sweep_phases(const substitution *job, supernode_visitor *forward, slice_visitor *assemble,
                  supernode_visitor *backward) {
    const numeric *factor = &job->factor;
    const cpu_tables *self = tables_of(factor);
    phase_span phases = phases_between(factor->plan, job->way.from_cut, job->way.to_cut);
    double count = (double)job->rhs.count;
    for (int32_t i = phases.first; job->way.forward && i < phases.end; i++) {
        const phase *p = &factor->plan->phases[i];
        size_t threads = threads_for(factor, count * self->phases[i].solve_time);
        walk_supernodes(factor, i, true, threads, forward, job);
        walk_slices(factor, p->end_assembly_row - p->first_assembly_row, threads, assemble,
                    &(assembly_job){job, factor->plan->assembly_rows + p->first_assembly_row});
    }
    for (int32_t i = phases.end; job->way.backward && i-- > phases.first;)
        walk_supernodes(factor, i, false, threads_for(factor, count * self->phases[i].solve_time),
                        backward, job);
}

aw_status queue_substitution(aw_stream *stream, aw_status (*run)(const void *job),
                             const numeric *factor, solve_workspace workspace, sweep_span way,
                             vectors rhs) {
    const arithmetic *math = arithmetic_for(tables_of(factor)->instructions, factor->factor_type);
    substitution payload = {*factor, workspace.memory, way, rhs, math};
    return stream_queue_host_work(stream, run, &payload, sizeof payload);
}
