/* What the solve for a vector at a time and the one for many have in common: the walk through the
 * phases, and the sharing of a large supernode among threads. */
#ifndef CHOLESKY_CPU_SOLVE_H
#define CHOLESKY_CPU_SOLVE_H

#include "cholesky/cpu/engine.h"

enum { SOLVE_TILE = 4 * LEAST_TILE };

typedef struct substitution {
    numeric factor;
    double *workspace;
    sweep_span way;
    vectors rhs;
    const arithmetic *math;
} substitution;

/* One supernode of one member. */
typedef struct frontal frontal;

/* Solves with a part of the panel that starts on the diagonal, or applies one below it. */
typedef void slab_visitor(const frontal *self, bool is_forward, interval rows, interval columns);

struct frontal {
    const substitution *job;
    const supernode *f;
    int64_t member;
    slab_visitor *apply;

    /* substitute() sets these. */
    const char *panel;
    atomic_int *progress;
    tiling tiling;
};

/* Covers the whole panel, in the same parts and order however many threads help. */
void substitute(frontal self, worker *owner, bool is_forward);

/* The context of `assemble` is an assembly_job, and that of the others the substitution. */
typedef struct assembly_job {
    const substitution *job;
    const assembly_row *rows;
} assembly_job;

void sweep_phases(const substitution *job, supernode_visitor *forward, slice_visitor *assemble,
                  supernode_visitor *backward);

/* Covers the rows of the right-hand sides. */
void walk_rhs(const substitution *job, slice_visitor *visit);

static inline char *rhs_of(const substitution *job, const void *all, int64_t member,
                           int64_t column) {
    int64_t bytes = (int64_t)scalars[job->factor.value_type].bytes;
    return (char *)all + (member * job->rhs.stride + column * job->rhs.leading) * bytes;
}

static inline const void *panel_element(const frontal *self, int32_t row, int32_t column) {
    int64_t offset = row + (int64_t)column * self->f->leading;
    return self->panel + offset * (int64_t)self->job->math->element_bytes;
}

/* Queues run(substitution). */
aw_status queue_substitution(aw_stream *stream, aw_status (*run)(const void *job),
                             const numeric *factor, solve_workspace workspace, sweep_span way,
                             vectors rhs);

#endif
