#include "cholesky/iterate/preconditioner.h"

enum { THREADS = 128, MOST_COPYING_BLOCKS = 4096, ALIGNED_FLOATS = 64 };

/* `types` are the template's arguments. */
static aw_status launch(aw_stream *stream, const char *name, const char *types, aw_shape shape,
                        const aw_arg *args) {
    aw_kernel *kernel;
    TRY(builtin_kernel(stream->device, &kernel, "%s<%s>", name, types));
    return aw_launch(stream, kernel, &shape, args);
}

static aw_status memory_for(aw_cholesky *solver, const void *kind, int64_t cut, size_t bytes,
                            void *pointer) {
    auxiliary *kept = auxiliary_find(solver, kind, cut);
    auxiliary made = {.kind = kind, .variant = cut, .depends_on_members = true};
    if (!kept)
        TRY(auxiliary_add(solver, &made, sizeof made, DEVICE_ARRAYS({pointer, 1, bytes, NULL}),
                          &kept));
    store_pointer(pointer, kept->memory);
    return AW_OK;
}

static aw_status invert_tiles(aw_stream *stream, aw_cholesky *solver, preconditioner *self) {
    static const char kind;
    const tiling *tiles;
    TRY(tiling_at(solver, self->cut, &tiles));
    int64_t members = solver->info.members;
    self->inverses = tiles->inverses;
    TRY(memory_for(solver, &kind, self->cut,
                   (size_t)(members * self->inverses.stride) * sizeof(double),
                   &self->inverses.values));
    int32_t threads = block_threads(solver, THREADS);
    int64_t small_count = tiles->count - tiles->large_count;
    int64_t blocks = tiles->large_count + (small_count + threads - 1) / threads;
    return launch(stream, "invert_tiles", scalars[solver->factor.factor_type].name,
                  shape_of(blocks, members, threads),
                  AW_ARGS(solver->factor.values, solver->info.storage_size, members, self->inverses,
                          tiles->large_count, tiles->count));
}

static int64_t first_panel_after(const plan *self, int64_t cut) {
    int64_t first = self->factor_size;
    for (int32_t f = self->phases[self->stage_phases[cut]].first_supernode;
         f < self->supernode_count; f++)
        first = MIN(first, self->supernodes[f].panel);
    return first;
}

/* The copy is laid out like the factor, but the first member's panels before the cut, which are
 * nearly all of it in bundle adjustment, get no memory. */
static aw_status factor_in_float(aw_stream *stream, aw_cholesky *solver, preconditioner *self) {
    static const char kind;
    int64_t members = solver->info.members, size = solver->info.storage_size;
    int64_t first = first_panel_after(&solver->analysis->plan, self->cut);
    int64_t left_out = first - first % ALIGNED_FLOATS;
    void *memory;
    TRY(memory_for(solver, &kind, self->cut, (size_t)(members * size - left_out) * sizeof(float),
                   &memory));
    void *copy = (void *)((uintptr_t)memory - (size_t)left_out * sizeof(float));
    self->float_factor = solver->factor;
    self->float_factor.values = copy;
    self->float_factor.factor_type = SCALAR_FLOAT;
    self->float_factor.guards.rules = NULL; /* a preconditioner must be positive definite */
    TRY(solver->analysis->engine->load_kernels(&self->float_factor));

    int32_t threads = block_threads(solver, THREADS);
    int64_t blocks = threads == 1 ? 1 : MIN((size - first) / threads + 1, MOST_COPYING_BLOCKS);
    TRY(launch(stream, "copy_to_float", scalars[solver->factor.factor_type].name,
               shape_of(blocks, members, threads),
               AW_ARGS(solver->factor.values, copy, first, size, size, members)));
    return solver->analysis->engine->eliminate(
        stream, &self->float_factor,
        phases_between(solver->factor.plan, self->cut, solver->info.stage_count));
}

aw_status preconditioner_prepare(aw_stream *stream, aw_cholesky *solver, preconditioner *self) {
    if (self->kind == AW_PRECONDITION_NONE) return AW_OK;
    if (self->kind == AW_PRECONDITION_FLOAT_FACTOR) return factor_in_float(stream, solver, self);
    if (self->kind == AW_PRECONDITION_BLOCK_GAUSS_SEIDEL)
        TRY(sweep_at(solver, self->cut, &self->sweep));
    return invert_tiles(stream, solver, self);
}

static aw_status launch_sweep(const iteration *run, sweep_launch part, bool is_backward,
                              vector_set r, vector_set z, vector_set spare) {
    const sweep *order = run->preconditioner->sweep;
    int32_t turns = part.is_serial ? part.group_count : 1;
    return launch(run->stream, "gauss_seidel", precision_types(run->solver->options.precision),
                  shape_of(part.group_count / turns, run->frame.batch.total, order->threads),
                  AW_ARGS(run->matrix, run->preconditioner->inverses, order->colours, order->rows,
                          order->groups + part.first_group, turns, is_backward, run->frame.batch, r,
                          z, spare));
}

aw_status precondition(const iteration *run, vector_set r, vector_set z, vector_set spare) {
    const preconditioner *self = run->preconditioner;
    if (self->kind == AW_PRECONDITION_FLOAT_FACTOR)
        return solver_solve(run->stream, run->solver, &self->float_factor,
                            (sweep_span){self->cut, run->solver->info.stage_count, true, true},
                            iteration_vectors(run, r, z));
    if (self->kind == AW_PRECONDITION_BLOCK_JACOBI) {
        const product *all = run->product;
        return launch(run->stream, "jacobi", scalars[run->solver->factor.value_type].name,
                      shape_of(all->group_count, run->frame.batch.total, all->threads),
                      AW_ARGS(self->inverses, all->rows, all->groups, run->frame.batch, r, z));
    }
    const sweep_launch *launches = self->sweep->launches;
    int32_t count = self->sweep->launch_count;
    for (int32_t i = 0; i < count; i++) TRY(launch_sweep(run, launches[i], false, r, z, spare));
    /* The last colour would only be worked out again. */
    if (!launches[count - 1].is_serial) count--;
    while (count--) TRY(launch_sweep(run, launches[count], true, r, z, spare));
    return AW_OK;
}
