/* Setting up a selected inversion, and launching inversion.cu or the CPU's own. */
#include "cholesky/cpu/invert.h"
#include "cholesky/inverse/schedule.h"
#include "cholesky/solver.h"

#include <inttypes.h>

/* Blocks loop over the work, so the grid stays within every device's limit. */
enum { MOST_BLOCKS = 1 << 20 };

typedef struct inverter {
    auxiliary base;
    aw_kernel *products[PIECE_SHAPE_COUNT][INVERSION_STEP_COUNT]; /* those that are launched */
    aw_kernel *invert_triangles, *sign_rows, *gather;
    buffer launches;

    /* On the device */
    inversion_tables tables;
    const piece *pieces;
    const int32_t *supernode_at;
    const int64_t *places;
    double *scratch; /* the CPU's, which has no W */
} inverter;

static const char inverter_kind;

static void free_inverter(auxiliary *self) { buffer_free(&((inverter *)self)->launches); }

static bool has_kernels(const aw_cholesky *solver) {
    return solver->analysis->engine != &cpu_engine;
}

static aw_status load_kernels(const aw_cholesky *solver, inverter *self) {
    static const char *const steps[] = {[BEGIN_JOIN] = "begin_join",
                                        [END_JOIN] = "end_join",
                                        [W_BELOW] = "w_below",
                                        [Z_BELOW] = "z_below",
                                        [Z_PIVOTS] = "z_pivots"};
    aw_device *device = solver->device;
    const char *type = scalars[solver->factor.factor_type].name;
    const inversion_launch *launches = (const void *)self->launches.bytes;
    for (size_t i = 0; i < self->launches.size / sizeof *launches; i++) {
        inversion_launch next = launches[i];
        aw_kernel **kernel = &self->products[next.shape][next.step];
        if (*kernel) continue;
        TRY(next.shape == STRIPS
                ? builtin_kernel(device, kernel, "by_strips<%s<%s>>", steps[next.step], type)
                : builtin_kernel(device, kernel, "by_tiles<%s<%s>, %d>", steps[next.step], type,
                                 next.shape == TILES ? 1 : 2));
    }
    TRY(builtin_kernel(device, &self->invert_triangles, "invert_triangles<%s>", type));
    TRY(builtin_kernel(device, &self->sign_rows, "sign_rows<%s>", type));
    return builtin_kernel(device, &self->gather, "gather_inverse<%s, %s>", type,
                          scalars[solver->factor.value_type].name);
}

#define FROM_BUFFER(pointer, from) \
    { (void *)&(pointer), (int64_t)(from).size, 1, (from).bytes }

static aw_status add_inverter(aw_cholesky *solver, inversion_schedule *schedule,
                              auxiliary **added) {
    const plan *of = &solver->analysis->plan;
    int64_t members = solver->info.members;
    size_t factor_bytes = (size_t)of->factor_size * scalars[solver->factor.factor_type].bytes;
    inverter made = {
        .base = {.kind = &inverter_kind, .depends_on_members = true, .free_host = free_inverter},
        .launches = schedule->launches,
        .tables = {.l = solver->factor.values, .factor_size = of->factor_size, .members = members}};
    const device_array arrays[] = {
        DEVICE_ARRAY(made.tables.supernodes, of->supernode_count, of->supernodes),
        DEVICE_ARRAY(made.supernode_at, of->size, of->supernode_at),
        FROM_BUFFER(made.tables.ancestors.columns, schedule->ancestor_columns),
        FROM_BUFFER(made.tables.ancestors.rows, schedule->ancestor_rows),
        FROM_BUFFER(made.pieces, schedule->pieces),
        FROM_BUFFER(made.places, schedule->places),
        {&made.tables.w, has_kernels(solver) ? members : 0, factor_bytes, NULL},
        {&made.tables.signed_w, has_kernels(solver) && is_signed(&solver->factor) ? members : 0,
         factor_bytes, NULL},
        DEVICE_ARRAY(made.scratch,
                     has_kernels(solver) ? 0 : cpu_inversion_scratch(solver->analysis), NULL),
        {&made.tables.z, members, factor_bytes, NULL},
        {0}};
    if (has_kernels(solver)) TRY(load_kernels(solver, &made));
    TRY(auxiliary_add(solver, &made.base, sizeof made, arrays, added));
    if (!is_signed(&solver->factor)) ((inverter *)*added)->tables.signed_w = made.tables.w;
    schedule->launches = (buffer){0};
    return AW_OK;
}

/* A narrow supernode leaves most of a tile idle. But a strip waits for memory at each of its rows,
 * and a tile only at each slab. */
static piece_limits limits_for(const aw_cholesky *solver) {
    int64_t multiprocessors = aw_device_describe(solver->device)->multiprocessors;
    return (piece_limits){.widest_strips = 2 * STRIP_COLUMNS,
                          .tallest_strips = 2 * TILE,
                          .fewest_strips = 8 * multiprocessors,
                          .fewest_pairs = 6 * multiprocessors};
}

static aw_status make_inverter(aw_cholesky *solver, auxiliary **made) {
    inversion_schedule schedule;
    piece_limits limits = limits_for(solver);
    TRY(inversion_schedule_create(&solver->analysis->plan, &solver->analysis->pattern,
                                  has_kernels(solver) ? &limits : NULL, &schedule));
    aw_status status = add_inverter(solver, &schedule, made);
    inversion_schedule_free(&schedule);
    return status;
}

/* `threads` is what one member needs. */
static aw_status launch(aw_stream *stream, const inverter *self, aw_kernel *kernel, int64_t threads,
                        const aw_arg *args) {
    size_t blocks = divide_up((size_t)(threads * self->tables.members), THREADS);
    if (!blocks) return AW_OK;
    return aw_launch(stream, kernel,
                     AW_SHAPE(.grid = {MIN(blocks, MOST_BLOCKS)}, .block = {THREADS}), args);
}

static aw_status queue_inversion(aw_stream *stream, const aw_cholesky *solver, const inverter *self,
                                 int64_t stride, void *inverse) {
    int64_t rows = solver->info.rows, count = solver->info.value_count;
    if (!has_kernels(solver))
        return cpu_invert(stream,
                          &(cpu_inversion){solver->factor, self->tables.ancestors, self->tables.z,
                                           self->scratch, self->places, count, stride, inverse});
    TRY(launch(stream, self, self->invert_triangles, rows,
               AW_ARGS(self->tables, self->supernode_at, rows)));
    const inversion_launch *launches = (const void *)self->launches.bytes;
    bool needs_signs = is_signed(&solver->factor);
    for (size_t i = 0; i < self->launches.size / sizeof *launches; i++) {
        inversion_launch next = launches[i];
        if (needs_signs && next.step == Z_PIVOTS) { /* by now all of W is made */
            TRY(launch(stream, self, self->sign_rows, rows,
                       AW_ARGS(self->tables, self->supernode_at, rows)));
            needs_signs = false;
        }
        TRY(launch(
            stream, self, self->products[next.shape][next.step],
            next.piece_count * (next.shape == STRIPS ? STRIP_ROWS : THREADS),
            AW_ARGS(self->tables, self->pieces + next.first_piece, next.piece_count, next.span)));
    }
    return launch(stream, self, self->gather, count,
                  AW_ARGS(self->tables, self->places, count, inverse, stride));
}

aw_status aw_cholesky_invert(aw_stream *stream, aw_cholesky *solver, int64_t stride,
                             void *inverse) {
    TRY(solver_ready(stream, solver, __func__));
    REQUIRE(inverse);
    int64_t count = solver->info.value_count;
    if (stride == 0) stride = count;
    if (stride < count)
        return invalid("%s: stride is %" PRId64 ", but a member has %" PRId64 " values", __func__,
                       stride, count);
    TRY(solver_check_values(stream, solver, "inverse", inverse, stride, __func__));
    TRY(solver_is_past(stream, solver, solver->info.stage_count, __func__));

    auxiliary *kept = auxiliary_find(solver, &inverter_kind, 0);
    if (!kept && stream->capture)
        return invalid("%s: its first use takes memory, so call it once before capturing",
                       __func__);
    if (!kept) TRY(make_inverter(solver, &kept));
    TRY(queue_inversion(stream, solver, (const inverter *)kept, stride, inverse));
    item_job job = {.step = UNSCALE_INVERSE, .count = count, .output = inverse, .stride = stride};
    return solver->factor.guards.scales
               ? solver->analysis->engine->for_items(stream, &solver->factor, &job)
               : AW_OK;
}
