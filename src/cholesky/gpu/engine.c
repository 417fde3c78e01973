/* The numeric phase as launches: a few for each phase, however large the tree. */
#include "cholesky/arrays.h"
#include "cholesky/gpu/kernels.h"
#include "cholesky/gpu/schedule.h"

#include <anywarp/memory.h>

typedef struct state {
    schedule_size size;
    tables on_device;
    kernel_set kernels[AW_PRECISION_MIXED + 1];
    bool has_kernels[AW_PRECISION_MIXED + 1];
    task_span spans[]; /* for each phase */
} state;

static cost_model costs(const aw_device_info *device, const aw_cholesky_options *options) {
    (void)options;
    enum { BLOCKS_FOR_A_MULTIPROCESSOR = 3 };
    return (cost_model){.work = front_work,
                        .delay = front_delay,
                        .workers = device->multiprocessors * BLOCKS_FOR_A_MULTIPROCESSOR,
                        .most_children = 32,
                        .padded_above = TILE};
}

typedef struct scratch_parts {
    unsigned long long *tickets; /* two for each phase */
    int32_t *counters;           /* straight after them, so that one fill clears both */
    void *contributions, *work;
    pivot_sums *pivot_sums;
    size_t bytes;
} scratch_parts;

static int64_t ticket_count(const plan *self) { return 2 * (int64_t)plan_phase_count(self); }
static int64_t work_size(const plan *self) { return self->row_count + self->size; }
static int64_t inspected_parts(int64_t items) { return (items + INSPECTED - 1) / INSPECTED; }
static scratch_parts scratch_at(void *base, const aw_cholesky *solver, const schedule_size *size,
                                int64_t members) {
    const plan *made = &solver->plan;
    arena parts = {base, 0};
    scratch_parts self;
    self.tickets = arena_take(&parts, ticket_count(made), sizeof *self.tickets);
    self.counters = arena_take(&parts, members * size->counters, sizeof *self.counters);
    self.contributions = arena_take(&parts, members * made->contributions_size,
                                    real_bytes(solver->factors.is_double));
    self.work = arena_take(&parts, members * solver->options.right_sides * work_size(made),
                           real_bytes(solver->has_double_values));
    self.pivot_sums = arena_take(&parts, members * inspected_parts(made->size), sizeof(pivot_sums));
    self.bytes = parts.used;
    return self;
}

static scratch_parts scratch_of(const aw_cholesky *solver) {
    const state *self = solver->engine_state;
    return scratch_at(solver->scratch, solver, &self->size, solver->info.members);
}

static void measure(const aw_cholesky *solver, size_t *table_bytes, size_t *scratch_bytes) {
    schedule_size size = schedule_measure(&solver->plan);
    *table_bytes = tables_at(NULL, solver, &size).bytes;
    *scratch_bytes = scratch_at(NULL, solver, &size, 1).bytes;
}

/* Those for the solver's own factors are there from the start. A float copy gets its on first use.
 */
static aw_status kernels_for(const aw_cholesky *solver, factors of, const kernel_set **kernels) {
    state *self = solver->engine_state;
    aw_precision precision = of.is_double                ? AW_PRECISION_DOUBLE
                             : solver->has_double_values ? AW_PRECISION_MIXED
                                                         : AW_PRECISION_FLOAT;
    *kernels = &self->kernels[precision];
    if (!self->has_kernels[precision])
        TRY(kernel_set_load(solver->device, precision, &self->kernels[precision]));
    self->has_kernels[precision] = true;
    return AW_OK;
}

static void release(aw_cholesky *solver) {
    free(solver->engine_state);
    solver->engine_state = NULL;
}

static aw_status send_tables(aw_cholesky *solver, void *staging) {
    state *self = solver->engine_state;
    const kernel_set *kernels;
    TRY(kernels_for(solver, solver->factors, &kernels));
    self->size = schedule_measure(&solver->plan);
    self->on_device = tables_at(solver->tables, solver, &self->size);
    const tables *all = &self->on_device;
    solver->guards.tables =
        (row_tables){all->row_at, all->first_rows, all->diagonal_places, all->diagonal_values};
    tables on_host = tables_at(staging, solver, &self->size);
    TRY(schedule_fill(solver, &on_host, self->spans));
    return solver_upload(solver, solver->tables, staging, solver->engine_table_bytes);
}

static aw_status prepare(aw_cholesky *solver) {
    size_t phases = (size_t)plan_phase_count(&solver->plan);
    void *staging = calloc(1, solver->engine_table_bytes);
    solver->engine_state = calloc(1, sizeof(state) + phases * sizeof(task_span));
    aw_status status =
        staging && solver->engine_state ? send_tables(solver, staging) : out_of_host_memory();
    free(staging);
    if (status != AW_OK) release(solver);
    return status;
}

/* A grid with a row of blocks for each member or right-hand side. Kernels loop over those that do
 * not fit. */
static aw_shape shape_for(int64_t threads, size_t block, int64_t copies) {
    enum { MOST_ROWS_OF_BLOCKS = 65535 };
    return (aw_shape){
        .grid = {divide_up((size_t)threads, block), (size_t)MIN(copies, MOST_ROWS_OF_BLOCKS)},
        .block = {block}};
}

static aw_status launch(aw_stream *stream, aw_kernel *kernel, aw_shape shape, const aw_arg *args) {
    return shape.grid[0] ? aw_launch(stream, kernel, &shape, args) : AW_OK;
}

static factor_memory factor_memory_of(const aw_cholesky *solver, factors of) {
    const state *self = solver->engine_state;
    scratch_parts parts = scratch_of(solver);
    return (factor_memory){of.values,
                           parts.contributions,
                           parts.counters,
                           solver->info.members,
                           solver->plan.factor_size,
                           solver->plan.contributions_size,
                           self->size.counters};
}

static value_tables value_tables_of(const aw_cholesky *solver) {
    const tables *all = &((const state *)solver->engine_state)->on_device;
    return (value_tables){all->places, all->diagonal_places, all->diagonal_values,
                          solver->info.value_count, solver->info.rows};
}

static tree_tables tree_tables_of(const state *self) {
    const tables *all = &self->on_device;
    return (tree_tables){all->supernodes, all->children, all->child_rows, all->rows};
}

static aw_status clear(aw_stream *stream, void *start, size_t bytes) {
    uint32_t zero = 0;
    return aw_fill_async(stream, start, &zero, sizeof zero, bytes / sizeof zero);
}

/* For kernels that loop over their items. */
static int64_t threads_for(int64_t items) { return MIN((items + 1) / 2, 1 << 24); }

static aw_status load(aw_stream *stream, aw_cholesky *solver, const void *values,
                      const aw_values_options *options) {
    const kernel_set *kernels;
    TRY(kernels_for(solver, solver->factors, &kernels));
    factor_memory memory = factor_memory_of(solver, solver->factors);
    damped_values given = {values, options->added_diagonal, options->stride, options->damping,
                           options->relative_damping};
    TRY(clear(stream, memory.factor,
              (size_t)(memory.members * memory.factor_size) *
                  real_bytes(solver->factors.is_double)));
    int64_t items = solver->info.value_count + solver->info.rows;
    return launch(stream, kernels->load_values,
                  shape_for(threads_for(items), SUM_THREADS, memory.members),
                  AW_ARGS(value_tables_of(solver), given, memory, solver->diagonal));
}

/* `memory` is the kernel's last argument. */
static aw_status run_tasks(aw_stream *stream, const aw_cholesky *solver, persistent_kernel kernel,
                           int32_t p, pass kind, int64_t copies, aw_arg memory) {
    const state *self = solver->engine_state;
    const task_span *span = &self->spans[p];
    tree_tables tree = tree_tables_of(self);
    task_list list = {self->on_device.tasks[kind] + span->first[kind],
                      span->end[kind] - span->first[kind],
                      scratch_of(solver).tickets + 2 * p + (kind == PASS_BACKWARD)};
    aw_shape shape = {.grid = {MIN(kernel.blocks, (size_t)(list.count * copies))},
                      .block = {THREADS}};
    return launch(stream, kernel.kernel, shape,
                  AW_LIST_(aw_arg, {&tree, sizeof tree}, {&list, sizeof list}, memory));
}

/* The first targets of a phase have so many sources that a team would be the last to finish. */
static int64_t busy_targets(const plan *self, const phase *within) {
    enum { MOST_FOR_A_TEAM = 96 };
    int64_t low = within->first_target, high = within->end_target;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (self->targets[middle].source_count > MOST_FOR_A_TEAM)
            low = middle + 1;
        else
            high = middle;
    }
    return low - within->first_target;
}

static aw_status eliminate(aw_stream *stream, aw_cholesky *solver, factors of, phase_span phases) {
    const tables *all = &((const state *)solver->engine_state)->on_device;
    const kernel_set *kernels;
    TRY(kernels_for(solver, of, &kernels));
    factor_memory memory = factor_memory_of(solver, of);
    TRY(clear(stream, solver->scratch,
              (size_t)((char *)memory.contributions - (char *)solver->scratch)));
    for (int32_t p = phases.first; p < phases.end; p++) {
        const phase *own = &solver->plan.phases[p];
        int64_t leaves = own->leaves_end - own->first_supernode;
        TRY(launch(stream, kernels->factor_leaves,
                   shape_for(leaves * LEAF_LANES, THREADS, memory.members),
                   AW_ARGS(all->supernodes + own->first_supernode, leaves, memory)));
        TRY(run_tasks(stream, solver, kernels->factor_tiles, p, PASS_FACTOR, memory.members,
                      (aw_arg){&memory, sizeof memory}));
        int64_t targets = own->end_target - own->first_target;
        int64_t busy = busy_targets(&solver->plan, own);
        TRY(launch(
            stream, kernels->assemble_blocks,
            shape_for(busy * SUM_THREADS + (targets - busy) * TEAM, SUM_THREADS, memory.members),
            AW_ARGS(all->targets + own->first_target, busy, targets, all->sources, memory)));
    }
    return AW_OK;
}

static aw_status solve_leaves(aw_stream *stream, const aw_cholesky *solver, aw_kernel *kernel,
                              const phase *own, solve_memory memory) {
    int64_t first = own->first_supernode, count = own->leaves_end - first;
    return launch(stream, kernel,
                  shape_for(count * LEAF_LANES, THREADS, memory.members * memory.count),
                  AW_ARGS(tree_tables_of(solver->engine_state), first, count, memory));
}

static aw_status solve(aw_stream *stream, aw_cholesky *solver, factors of, phase_span phases,
                       bool forward, bool backward, vectors rhs) {
    const plan *made = &solver->plan;
    const tables *all = &((const state *)solver->engine_state)->on_device;
    const kernel_set *kernels;
    TRY(kernels_for(solver, of, &kernels));
    scratch_parts parts = scratch_of(solver);
    solve_memory memory = {of.values,       rhs.x,          parts.work, solver->info.members,
                           rhs.count,       rhs.leading,    rhs.stride, made->factor_size,
                           work_size(made), made->row_count};
    aw_arg as_argument = {&memory, sizeof memory};
    int64_t copies = memory.members * memory.count;
    TRY(launch(stream, kernels->begin_solve,
               shape_for(threads_for(memory.work_size), SUM_THREADS, copies),
               AW_ARGS(rhs.b, solver->info.rows, memory, parts.tickets, ticket_count(made))));
    for (int32_t p = phases.first; p < phases.end && forward; p++) {
        const phase *own = &made->phases[p];
        int64_t rows = own->end_assembly_row - own->first_assembly_row;
        TRY(solve_leaves(stream, solver, kernels->forward_leaves, own, memory));
        TRY(run_tasks(stream, solver, kernels->forward_tiles, p, PASS_FORWARD, copies,
                      as_argument));
        TRY(launch(
            stream, kernels->assemble_rows, shape_for(rows * TEAM, THREADS, copies),
            AW_ARGS(all->assembly_rows + own->first_assembly_row, rows, all->row_sources, memory)));
    }
    for (int32_t p = phases.end - 1; p >= phases.first && backward; p--) {
        TRY(run_tasks(stream, solver, kernels->backward_tiles, p, PASS_BACKWARD, copies,
                      as_argument));
        TRY(solve_leaves(stream, solver, kernels->backward_leaves, &made->phases[p], memory));
    }
    return AW_OK;
}

static aw_status for_items(aw_stream *stream, aw_cholesky *solver, const item_job *job) {
    const kernel_set *kernels;
    TRY(kernels_for(solver, solver->factors, &kernels));
    return launch(stream, kernels->do_items,
                  shape_for(threads_for(job->count), SUM_THREADS, solver->info.members),
                  AW_ARGS(solver->guards, *job));
}

static aw_status inspect(aw_stream *stream, aw_cholesky *solver, const inspection *job) {
    const kernel_set *kernels;
    TRY(kernels_for(solver, solver->factors, &kernels));
    pivot_sums *parts = scratch_of(solver).pivot_sums;
    int64_t count = inspected_parts(job->columns), members = solver->info.members;
    TRY(launch(stream, kernels->inspect_items, shape_for(count * SUM_THREADS, SUM_THREADS, members),
               AW_ARGS(solver->guards, *job, parts)));
    return launch(stream, kernels->conclude_inspection, shape_for(1, SUM_THREADS, members),
                  AW_ARGS(solver->guards, *job, parts, count));
}

const engine gpu_engine = {costs,     measure, prepare,   release, load,
                           eliminate, solve,   for_items, inspect};
