/* Substitution for a vector at a time.
 *
 * Each supernode solves in its own stretch of a work vector. Going forward, it leaves there what it
 * owes to its other rows, for its parent to add or for the phase to assemble. */
#include "cholesky/cpu/solve.h"

#include <string.h>

static double *work_of(const substitution *job, int64_t member, int64_t column) {
    return job->workspace + (member * job->rhs.count + column) * job->factor.plan->row_count;
}

static void apply(const frontal *self, bool is_forward, interval rows, interval columns) {
    const arithmetic *math = self->job->math;
    slab l = {panel_element(self, rows.first, columns.first), self->f->leading, length_of(rows),
              length_of(columns)};
    for (int64_t column = 0; column < self->job->rhs.count; column++) {
        double *work = work_of(self->job, self->member, column) + self->f->rows;
        if (rows.first == columns.first)
            (is_forward ? math->forward : math->backward)(l, work + rows.first);
        else if (is_forward)
            math->forward_below(l, work + columns.first, work + rows.first);
        else
            math->backward_below(l, work + rows.first, work + columns.first);
    }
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
    substitute((frontal){.job = job, .f = f, .member = member, .apply = apply}, owner, true);
    scatter_pivots(job, member, f);
}

static void apply_signs(const substitution *job, int64_t member, const supernode *f) {
    for (int64_t column = 0; column < job->rhs.count; column++) {
        double *work = work_of(job, member, column) + f->rows;
        for (int32_t i = 0; i < f->width; i++)
            work[i] *= has_negative_pivot(&job->factor, member, f, i) ? -1 : 1;
    }
}

static void backward_supernode(const void *context, worker *owner, int64_t member, int32_t index) {
    const substitution *job = context;
    const supernode *f = &job->factor.plan->supernodes[index];
    gather(job, member, f, f->height);
    if (is_signed(&job->factor)) apply_signs(job, member, f);
    substitute((frontal){.job = job, .f = f, .member = member, .apply = apply}, owner, false);
    scatter_pivots(job, member, f);
}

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

static aw_status run(const void *payload) {
    const substitution *job = payload;
    if (job->rhs.x != job->rhs.b) walk_rhs(job, copy_rows);
    sweep_phases(job, forward_supernode, assemble_rows, backward_supernode);
    return AW_OK;
}

aw_status cpu_solve(aw_stream *stream, const numeric *factor, solve_workspace workspace,
                    sweep_span way, vectors rhs) {
    return queue_substitution(stream, run, factor, workspace, way, rhs);
}
