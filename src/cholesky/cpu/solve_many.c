/* Substitution for many right-hand sides, by matrix products. They are transposed into groups of
 * GROUP columns, in which a row is in one piece:
 *
 *                    GROUP     the rest
 *                   +-----+    +---+
 *     by position   |     |    |   |    b, which becomes x in place
 *                   +-----+    +---+
 *     by plan.rows  |     |    |   |    what supernodes owe to their other rows, going forward
 *                   +-----+    +---+
 */
#include "cholesky/cpu/solve.h"

enum {
    GROUP = 24, /* whole slivers for every instruction set */
    AHEAD = 16  /* rows that are fetched early */
};

typedef struct group {
    double *x, *owed;
    int64_t columns;
} group;

static group group_at(const substitution *job, int64_t member, int64_t first_column) {
    const plan *tree = job->factor.plan;
    int64_t columns = MIN(GROUP, job->rhs.count - first_column);
    double *x =
        job->workspace + (member * job->rhs.count + first_column) * (tree->size + tree->row_count);
    return (group){x, x + tree->size * columns, columns};
}

static double *pivot_row(group own, const supernode *f, int32_t row) {
    return own.x + (f->first + row) * own.columns;
}

/* Going forward, where a supernode keeps one of its rows. */
static double *front_row(const substitution *job, group own, const supernode *f, int32_t row) {
    if (row < f->width) return pivot_row(own, f, row);
    int64_t place = tables_of(&job->factor)->owed_places[f - job->factor.plan->supernodes];
    return own.owed + (place + row - f->width) * own.columns;
}

/* Backward is forward on the transpose, taken from its far corner. */
static void solve_triangle(const frontal *self, bool is_forward, interval pivots) {
    int32_t corner = is_forward ? pivots.first : pivots.end - 1;
    int64_t leading = self->f->leading;
    for (int64_t column = 0; column < self->job->rhs.count; column += GROUP) {
        group own = group_at(self->job, self->member, column);
        double *x = pivot_row(own, self->f, corner);
        self->job->math->update_block(
            &(block_update){.l = panel_element(self, corner, corner),
                            .row_step = is_forward ? 1 : -leading,
                            .depth_step = is_forward ? leading : -1,
                            .known = x,
                            .unknown = x,
                            .pitch = is_forward ? own.columns : -own.columns,
                            .rows = length_of(pivots),
                            .columns = (int32_t)own.columns,
                            .is_triangle = true});
    }
}

static void forward_below(const frontal *self, interval rows, interval pivots) {
    for (int64_t column = 0; column < self->job->rhs.count; column += GROUP) {
        group own = group_at(self->job, self->member, column);
        self->job->math->update_block(
            &(block_update){.l = panel_element(self, rows.first, pivots.first),
                            .row_step = 1,
                            .depth_step = self->f->leading,
                            .known = pivot_row(own, self->f, pivots.first),
                            .unknown = front_row(self->job, own, self->f, rows.first),
                            .pitch = own.columns,
                            .rows = length_of(rows),
                            .depth = length_of(pivots),
                            .columns = (int32_t)own.columns,
                            .is_fresh = rows.first >= self->f->width && !pivots.first});
    }
}

static void backward_below(const frontal *self, interval rows, interval pivots) {
    for (int64_t column = 0; column < self->job->rhs.count; column += GROUP) {
        group own = group_at(self->job, self->member, column);
        self->job->math->update_block(
            &(block_update){.l = panel_element(self, rows.first, pivots.first),
                            .row_step = self->f->leading,
                            .depth_step = 1,
                            .known = own.x,
                            .known_rows = self->job->factor.plan->rows + self->f->rows + rows.first,
                            .unknown = pivot_row(own, self->f, pivots.first),
                            .pitch = own.columns,
                            .rows = length_of(pivots),
                            .depth = length_of(rows),
                            .columns = (int32_t)own.columns});
    }
}

/* The rows below go a tile at a time, which stays in the cache for all the groups. */
static void apply(const frontal *self, bool is_forward, interval rows, interval pivots) {
    bool has_triangle = rows.first == pivots.first;
    if (has_triangle && is_forward) solve_triangle(self, true, pivots);
    for (int32_t first = MAX(rows.first, pivots.end); first < rows.end; first += SOLVE_TILE)
        (is_forward ? forward_below : backward_below)(
            self, (interval){first, MIN(first + SOLVE_TILE, rows.end)}, pivots);
    if (has_triangle && !is_forward) solve_triangle(self, false, pivots);
}

static void add_row(double *restrict to, const double *restrict from, int64_t columns) {
    for (int64_t c = 0; c < columns; c++) to[c] += from[c];
}

/* The rows are all pivots, or all past them. */
static void extend_add_children(const substitution *job, int64_t member, const supernode *f,
                                interval rows) {
    const plan *tree = job->factor.plan;
    for (int32_t c = 0; c < f->child_count; c++) {
        const supernode *child = &tree->supernodes[tree->children[f->first_child + c]];
        const int32_t *places = tree->in_parent + child->rows + child->width;
        interval part = rows_within(places, child->height - child->width, rows);
        for (int64_t column = 0; column < job->rhs.count && length_of(part); column += GROUP) {
            group own = group_at(job, member, column);
            double *to = front_row(job, own, f, rows.first);
            const double *from = front_row(job, own, child, child->width);
            for (int32_t i = part.first; i < part.end; i++)
                add_row(to + (places[i] - rows.first) * own.columns, from + i * own.columns,
                        own.columns);
        }
    }
}

static void forward_supernode(const void *context, worker *owner, int64_t member, int32_t index) {
    const substitution *job = context;
    const supernode *f = &job->factor.plan->supernodes[index];
    extend_add_children(job, member, f, (interval){0, f->width});
    substitute((frontal){.job = job, .f = f, .member = member, .apply = apply}, owner, true);
    extend_add_children(job, member, f, (interval){f->width, f->height});
}

static void apply_signs(const substitution *job, int64_t member, const supernode *f) {
    for (int64_t column = 0; column < job->rhs.count; column += GROUP) {
        group own = group_at(job, member, column);
        double *row = front_row(job, own, f, 0);
        for (int32_t i = 0; i < f->width; i++, row += own.columns) {
            if (!has_negative_pivot(&job->factor, member, f, i)) continue;
            for (int64_t c = 0; c < own.columns; c++) row[c] = -row[c];
        }
    }
}

static void backward_supernode(const void *context, worker *owner, int64_t member, int32_t index) {
    const substitution *job = context;
    const supernode *f = &job->factor.plan->supernodes[index];
    if (is_signed(&job->factor)) apply_signs(job, member, f);
    substitute((frontal){.job = job, .f = f, .member = member, .apply = apply}, owner, false);
}

static void assemble_rows(const void *context, int64_t member, int64_t first, int64_t end) {
    const assembly_job *c = context;
    const plan *tree = c->job->factor.plan;
    for (int64_t column = 0; column < c->job->rhs.count; column += GROUP) {
        group own = group_at(c->job, member, column);
        for (const assembly_row *r = c->rows + first; r < c->rows + end; r++) {
            const int64_t *sources = tree->row_sources + r->first_source;
            double *to = own.x + tree->position_of[r->row] * own.columns;
            for (int32_t s = 0; s < r->source_count; s++)
                add_row(to, own.owed + (sources[s] + r->shift) * own.columns, own.columns);
        }
    }
}

/* A cache line of each row at a time, since the caller's columns may all share one set of the
 * cache.
 */
static inline void transpose(const substitution *job, int64_t member, int64_t first, int64_t end,
                             bool is_inward) {
    enum { LINE = CACHE_LINE / sizeof(double) };
    const int32_t *positions = job->factor.plan->position_of;
    scalar type = job->factor.value_type;
    int64_t leading = job->rhs.leading;
    for (int64_t column = 0; column < job->rhs.count; column += LINE) {
        group own = group_at(job, member, column / GROUP * GROUP);
        double *x = own.x + column % GROUP;
        void *given = rhs_of(job, is_inward ? job->rhs.b : job->rhs.x, member, column);
        int64_t count = MIN(LINE, job->rhs.count - column);
        for (int64_t row = first; row < end; row++) {
            double *line = x + positions[row] * own.columns;
            __builtin_prefetch(x + positions[MIN(row + AHEAD, end - 1)] * own.columns);
            for (int64_t c = 0; c < count && is_inward; c++)
                line[c] = scalar_at(given, type, row + c * leading);
            for (int64_t c = 0; c < count && !is_inward; c++)
                set_scalar(given, type, row + c * leading, line[c]);
        }
    }
}

static void take_in(const void *job, int64_t member, int64_t first, int64_t end) {
    transpose(job, member, first, end, true);
}

static void give_out(const void *job, int64_t member, int64_t first, int64_t end) {
    transpose(job, member, first, end, false);
}

static aw_status run(const void *job) {
    walk_rhs(job, take_in);
    sweep_phases(job, forward_supernode, assemble_rows, backward_supernode);
    walk_rhs(job, give_out);
    return AW_OK;
}

aw_status cpu_solve_many(aw_stream *stream, const numeric *factor, solve_workspace workspace,
                         sweep_span way, vectors rhs) {
    return queue_substitution(stream, run, factor, workspace, way, rhs);
}
