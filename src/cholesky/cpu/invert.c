/* Z, the inverse of A, from the roots down. With a supernode's pivots J and other rows R, the rows
 * J of L' Z = inverse(L) are two backward substitutions:
 *
 *     Z(J, R) = L(J, J)' \ -L(R, J)' Z(R, R)
 *     Z(J, J) = L(J, J)' \ (S inverse(L(J, J)) - L(R, J)' Z(R, J))
 *
 * S is the pivots' signs. Each piece solves for some of their columns, as many right-hand sides. In
 * the second, those need only the rows from their diagonal down. */
#include "cholesky/cpu/invert.h"

#include "cholesky/cpu/engine.h"

#include <string.h>

enum { COLUMNS = 48, TILE = 4 * LEAST_TILE };
static const double gather_time = 0.002; /* microseconds for a value */

/* One supernode of one member. */
typedef struct frontal {
    const cpu_inversion *job;
    const arithmetic *math;
    const supernode *f;
    int64_t member;
    const char *l;
    void *z; /* the member's */
} frontal;

/* A piece's columns of the frontal matrix, by rows. */
typedef struct block {
    interval columns;
    int32_t pitch;
    double *x;
} block;

static block block_of(const frontal *self, const worker *runner, int32_t first, int32_t end) {
    int64_t size = (int64_t)self->job->factor.plan->tallest * COLUMNS;
    int32_t pitch = MIN(COLUMNS, end - first);
    return (block){{first, first + pitch}, pitch, self->job->scratch + runner->number * size};
}

static double *row_of(block part, int32_t row) { return part.x + (int64_t)row * part.pitch; }

/* The rows `unknown` lose their product with the rows `known`, through L going forward and its
 * transpose going backward. If they are the same rows, they are solved for. */
static void update(const frontal *self, block part, bool is_forward, interval unknown,
                   interval known) {
    bool is_triangle = unknown.first == known.first, is_reversed = is_triangle && !is_forward;
    int32_t i = is_reversed ? unknown.end - 1 : unknown.first, k = is_reversed ? i : known.first;
    int64_t leading = self->f->leading, sign = is_reversed ? -1 : 1;
    int64_t row_step = is_forward ? 1 : leading, depth_step = is_forward ? leading : 1;
    int64_t offset = i * row_step + k * depth_step;
    self->math->update_block(
        &(block_update){.l = self->l + offset * (int64_t)self->math->element_bytes,
                        .row_step = sign * row_step,
                        .depth_step = sign * depth_step,
                        .known = row_of(part, k),
                        .unknown = row_of(part, i),
                        .pitch = sign * part.pitch,
                        .rows = length_of(unknown),
                        .depth = length_of(known),
                        .columns = part.pitch,
                        .is_triangle = is_triangle});
}

static interval tile_from(int32_t first, int32_t end) {
    return (interval){first, MIN(first + TILE, end)};
}

/* These two solve for the pivots from `top` on. */
static void forward(const frontal *self, block part, int32_t top) {
    for (int32_t i = top, width = self->f->width; i < width; i += TILE)
        for (int32_t k = top; k <= i; k += TILE)
            update(self, part, true, tile_from(i, width), tile_from(k, width));
}

static void backward(const frontal *self, block part, int32_t top) {
    int32_t width = self->f->width, height = self->f->height;
    for (int32_t i = top + (width - 1 - top) / TILE * TILE; i >= top; i -= TILE) {
        interval pivots = tile_from(i, width);
        for (int32_t k = pivots.end; k < height; k += TILE)
            update(self, part, false, pivots, tile_from(k, height));
        update(self, part, false, pivots, pivots);
    }
}

/* Z is kept below its diagonal, so the block's rows above that come from their mirrors. */
static void gather_ancestors(const frontal *self, block part) {
    const ancestor_tables *tables = &self->job->ancestors;
    const ancestor_column *columns = tables->columns + self->f->rows;
    scalar type = self->job->factor.factor_type;
    for (int32_t k = self->f->width; k < part.columns.end; k++) {
        ancestor_column from = columns[k];
        double *to = row_of(part, k);
        for (int32_t c = MAX(k, part.columns.first); c < part.columns.end; c++)
            to[c - part.columns.first] =
                scalar_at(self->z, type, from.start + tables->rows[from.rows + c]);
    }
    for (int32_t top = part.columns.first; top < self->f->height; top += COLUMNS) {
        int32_t bottom = MIN(top + COLUMNS, self->f->height);
        for (int32_t c = part.columns.first; c < part.columns.end; c++) {
            ancestor_column from = columns[c];
            for (int32_t k = MAX(top, c + 1); k < bottom; k++)
                row_of(part, k)[c - part.columns.first] =
                    scalar_at(self->z, type, from.start + tables->rows[from.rows + k]);
        }
    }
}

static int64_t place_of(const supernode *f, int32_t row, int32_t column) {
    return f->panel + row + (int64_t)column * f->leading;
}

static void invert_below(const void *context, worker *runner, int64_t piece) {
    const frontal *self = context;
    const supernode *f = self->f;
    scalar type = self->job->factor.factor_type;
    block part = block_of(self, runner, f->width + (int32_t)piece * COLUMNS, f->height);
    memset(part.x, 0, (size_t)f->width * (size_t)part.pitch * sizeof *part.x);
    gather_ancestors(self, part);
    backward(self, part, 0);
    for (int32_t j = 0; j < f->width; j++)
        for (int32_t c = 0; c < part.pitch; c++)
            set_scalar(self->z, type, place_of(f, part.columns.first + c, j), row_of(part, j)[c]);
}

static void invert_pivots(const void *context, worker *runner, int64_t piece) {
    const frontal *self = context;
    const supernode *f = self->f;
    scalar type = self->job->factor.factor_type;
    int32_t top = (int32_t)piece * COLUMNS;
    block part = block_of(self, runner, top, f->width);
    memset(row_of(part, top), 0, (size_t)(f->width - top) * (size_t)part.pitch * sizeof *part.x);
    for (int32_t c = 0; c < part.pitch; c++) row_of(part, top + c)[c] = 1;
    forward(self, part, top);
    for (int32_t i = top; i < f->width && is_signed(&self->job->factor); i++) {
        if (!has_negative_pivot(&self->job->factor, self->member, f, i)) continue;
        for (int32_t c = 0; c < part.pitch; c++) row_of(part, i)[c] *= -1;
    }
    for (int32_t first = f->width; first < f->height; first += COLUMNS)
        for (int32_t c = 0; c < part.pitch; c++)
            for (int32_t k = first; k < MIN(first + COLUMNS, f->height); k++)
                row_of(part, k)[c] = scalar_at(self->z, type, place_of(f, k, top + c));
    backward(self, part, top);
    for (int32_t first = top; first < f->width; first += COLUMNS)
        for (int32_t c = 0; c < part.pitch; c++)
            for (int32_t i = MAX(first, top + c); i < MIN(first + COLUMNS, f->width); i++)
                set_scalar(self->z, type, place_of(f, i, top + c), row_of(part, i)[c]);
}

static void run_pieces(const frontal *self, worker *owner, int32_t columns, piece_body *body) {
    int64_t count = (int64_t)divide_up((size_t)columns, COLUMNS);
    if (self->f->height > TILE)
        workers_share(owner, count, body, self);
    else
        for (int64_t piece = 0; piece < count; piece++) body(self, owner, piece);
}

static void invert_supernode(const void *context, worker *owner, int64_t member, int32_t index) {
    const cpu_inversion *job = context;
    const numeric *factor = &job->factor;
    const arithmetic *math = arithmetic_for(tables_of(factor)->instructions, factor->factor_type);
    const supernode *f = &factor->plan->supernodes[index];
    frontal self = {job,
                    math,
                    f,
                    member,
                    panels_of(factor, member) + (size_t)f->panel * math->element_bytes,
                    (char *)job->z +
                        (size_t)(member * factor->plan->factor_size) * math->element_bytes};
    run_pieces(&self, owner, f->height - f->width, invert_below);
    run_pieces(&self, owner, f->width, invert_pivots);
}

static void gather_values(const void *context, int64_t member, int64_t first, int64_t end) {
    const cpu_inversion *job = context;
    const numeric *factor = &job->factor;
    for (int64_t i = first; i < end; i++)
        set_scalar(job->inverse, factor->value_type, member * job->stride + i,
                   scalar_at(job->z, factor->factor_type,
                             member * factor->plan->factor_size + job->places[i]));
}

static aw_status run(const void *payload) {
    const cpu_inversion *job = payload;
    const numeric *factor = &job->factor;
    for (int32_t p = plan_phase_count(factor->plan); p-- > 0;)
        walk_supernodes(factor, p, false,
                        threads_for(factor, 2 * tables_of(factor)->phases[p].factor_time),
                        invert_supernode, job);
    walk_slices(factor, job->value_count,
                threads_for(factor, (double)job->value_count * gather_time), gather_values, job);
    return AW_OK;
}

int64_t cpu_inversion_scratch(const symbolic *analysis) {
    return (int64_t)analysis->threads * analysis->plan.tallest * COLUMNS;
}

aw_status cpu_invert(aw_stream *stream, const cpu_inversion *job) {
    return stream_queue_host_work(stream, run, job, sizeof *job);
}
