/* The numeric phase as launches: a few for each phase, however large the tree. */
#include "cholesky/arrays.h"
#include "cholesky/gpu/schedule.h"

#include <anywarp/memory.h>

typedef struct gpu_schedule {
    schedule_size size;
    tables on_device;
    task_span spans[]; /* for each phase */
} gpu_schedule;

static const gpu_schedule *schedule_of(const numeric *factor) { return factor->analysis->schedule; }

static cost_model costs(const aw_device_info *device) {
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
    void *contributions;
    pivot_sums *pivot_sums;
    size_t bytes;
} scratch_parts;

static int64_t ticket_count(const plan *self) { return 2 * (int64_t)plan_phase_count(self); }
static int64_t work_size(const plan *self) { return self->row_count + self->size; }
static int64_t inspected_parts(int64_t columns) { return (columns + INSPECTED - 1) / INSPECTED; }

static scratch_parts scratch_at(const numeric *factor, int64_t counters) {
    const plan *made = factor->plan;
    arena parts = {factor->scratch, 0};
    scratch_parts self;
    self.tickets = arena_take(&parts, ticket_count(made), sizeof *self.tickets);
    self.counters = arena_take(&parts, factor->members * counters, sizeof *self.counters);
    self.contributions =
        arena_take(&parts, factor->members,
                   (size_t)made->contributions_size * scalars[factor->factor_type].bytes);
    self.pivot_sums =
        arena_take(&parts, factor->members * inspected_parts(made->size), sizeof(pivot_sums));
    self.bytes = parts.used;
    return self;
}

static scratch_parts scratch_of(const numeric *factor) {
    return scratch_at(factor, schedule_of(factor)->size.counters);
}

static size_t table_bytes(const symbolic *analysis) {
    schedule_size size = schedule_measure(&analysis->plan);
    return tables_at(NULL, analysis, &size).bytes;
}

static size_t scratch_bytes(const numeric *factor) {
    return scratch_at(factor, schedule_measure(factor->plan).counters).bytes;
}

static size_t workspace_bytes(const numeric *factor, int64_t capacity) {
    arena parts = {0};
    arena_take(&parts, factor->members * capacity,
               (size_t)work_size(factor->plan) * scalars[factor->value_type].bytes);
    return parts.used;
}

static aw_status send_tables(symbolic *analysis, void *staging) {
    gpu_schedule *self = analysis->schedule;
    self->size = schedule_measure(&analysis->plan);
    tables all = self->on_device = tables_at(analysis->tables, analysis, &self->size);
    analysis->row_tables =
        (row_tables){all.row_at, all.first_rows, all.diagonal_places, all.diagonal_values};
    tables on_host = tables_at(staging, analysis, &self->size);
    TRY(schedule_fill(analysis, &on_host, self->spans));
    return upload_table(analysis->device, analysis->tables, staging, analysis->table_bytes);
}

static aw_status prepare(symbolic *analysis) {
    size_t phases = (size_t)plan_phase_count(&analysis->plan);
    void *staging = calloc(1, analysis->table_bytes);
    analysis->schedule = calloc(1, sizeof(gpu_schedule) + phases * sizeof(task_span));
    aw_status status =
        staging && analysis->schedule ? send_tables(analysis, staging) : out_of_host_memory();
    free(staging);
    return status;
}

/* Too many blocks do no harm, as the last ones find no task left. */
static aw_status count_blocks(aw_device *device, persistent_kernel *self) {
    size_t each = 4;
    if (aw_device_supports(device, AW_FEATURE_OCCUPANCY) == AW_OK)
        TRY(aw_kernel_occupancy(self->kernel, THREADS, 0, &each));
    self->blocks = MAX(1, each) * (size_t)aw_device_describe(device)->multiprocessors;
    return AW_OK;
}

static aw_status load_kernels(numeric *factor) {
    aw_device *device = factor->analysis->device;
    kernel_set *self = &factor->kernels;
    const char *s = scalars[factor->factor_type].name, *t = scalars[factor->value_type].name;
    TRY(builtin_kernel(device, &self->factor_tiles.kernel, "factor_tiles<%s>", s));
    TRY(builtin_kernel(device, &self->factor_leaves, "factor_leaves<%s>", s));
    TRY(builtin_kernel(device, &self->assemble_blocks, "assemble_blocks<%s>", s));
    TRY(builtin_kernel(device, &self->forward_tiles.kernel, "forward_tiles<%s, %s>", s, t));
    TRY(builtin_kernel(device, &self->backward_tiles.kernel, "backward_tiles<%s, %s>", s, t));
    TRY(builtin_kernel(device, &self->forward_leaves, "forward_leaves<%s, %s>", s, t));
    TRY(builtin_kernel(device, &self->backward_leaves, "backward_leaves<%s, %s>", s, t));
    TRY(builtin_kernel(device, &self->begin_solve, "begin_solve<%s>", t));
    TRY(builtin_kernel(device, &self->assemble_rows, "assemble_rows<%s>", t));
    TRY(builtin_kernel(device, &self->load_values, "load_values<%s, %s>", s, t));
    TRY(builtin_kernel(device, &self->do_items, "do_items"));
    TRY(builtin_kernel(device, &self->inspect_items, "inspect_items"));
    TRY(builtin_kernel(device, &self->conclude_inspection, "conclude_inspection"));
    TRY(count_blocks(device, &self->factor_tiles));
    TRY(count_blocks(device, &self->forward_tiles));
    return count_blocks(device, &self->backward_tiles);
}

/* A row of blocks for each member or right-hand side. Kernels loop over those that do not fit. */
static aw_shape shape_for(int64_t threads, size_t block, int64_t copies) {
    enum { MOST_ROWS_OF_BLOCKS = 65535 };
    return (aw_shape){
        .grid = {divide_up((size_t)threads, block), (size_t)MIN(copies, MOST_ROWS_OF_BLOCKS)},
        .block = {block}};
}

static aw_status launch(aw_stream *stream, aw_kernel *kernel, aw_shape shape, const aw_arg *args) {
    return shape.grid[0] ? aw_launch(stream, kernel, &shape, args) : AW_OK;
}

static factor_memory factor_memory_of(const numeric *factor) {
    const gpu_schedule *self = schedule_of(factor);
    scratch_parts parts = scratch_of(factor);
    return (factor_memory){
        factor->values,     parts.contributions,       parts.counters,
        factor->members,    factor->plan->factor_size, factor->plan->contributions_size,
        self->size.counters};
}

static value_tables value_tables_of(const numeric *factor) {
    const tables *all = &schedule_of(factor)->on_device;
    return (value_tables){all->places, all->diagonal_places, all->diagonal_values,
                          factor->guards.value_count, (int64_t)factor->plan->size};
}

static tree_tables tree_tables_of(const gpu_schedule *self) {
    const tables *all = &self->on_device;
    return (tree_tables){all->supernodes, all->children, all->child_rows, all->rows};
}

static aw_status clear(aw_stream *stream, void *start, size_t bytes) {
    uint32_t zero = 0;
    return aw_fill_async(stream, start, &zero, sizeof zero, bytes / sizeof zero);
}

/* For kernels that loop over their items. */
static int64_t threads_for(int64_t items) { return MIN((items + 1) / 2, 1 << 24); }

static aw_status load(aw_stream *stream, const numeric *factor, const void *values,
                      const aw_values_options *options) {
    const kernel_set *kernels = &factor->kernels;
    factor_memory memory = factor_memory_of(factor);
    damped_values given = {values, options->added_diagonal, options->stride, options->damping,
                           options->relative_damping};
    TRY(clear(stream, memory.factor,
              (size_t)(memory.members * memory.factor_size) * scalars[factor->factor_type].bytes));
    int64_t items = factor->guards.value_count + (int64_t)factor->plan->size;
    return launch(stream, kernels->load_values,
                  shape_for(threads_for(items), SUM_THREADS, memory.members),
                  AW_ARGS(value_tables_of(factor), given, memory, factor->diagonal));
}

/* `memory` is the kernel's last argument. */
static aw_status run_tasks(aw_stream *stream, const numeric *factor, persistent_kernel kernel,
                           int32_t p, pass kind, int64_t copies, aw_arg memory) {
    const gpu_schedule *self = schedule_of(factor);
    const task_span *span = &self->spans[p];
    tree_tables tree = tree_tables_of(self);
    task_list list = {self->on_device.tasks[kind] + span->first[kind],
                      span->end[kind] - span->first[kind],
                      scratch_of(factor).tickets + 2 * p + (kind == PASS_BACKWARD)};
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

static aw_status eliminate(aw_stream *stream, const numeric *factor, phase_span phases) {
    const tables *all = &schedule_of(factor)->on_device;
    const kernel_set *kernels = &factor->kernels;
    factor_memory memory = factor_memory_of(factor);
    TRY(clear(stream, factor->scratch,
              (size_t)((char *)memory.contributions - (char *)factor->scratch)));
    for (int32_t p = phases.first; p < phases.end; p++) {
        const phase *own = &factor->plan->phases[p];
        int64_t leaves = own->leaves_end - own->first_supernode;
        TRY(launch(stream, kernels->factor_leaves,
                   shape_for(leaves * LEAF_LANES, THREADS, memory.members),
                   AW_ARGS(all->supernodes + own->first_supernode, leaves, memory)));
        TRY(run_tasks(stream, factor, kernels->factor_tiles, p, PASS_FACTOR, memory.members,
                      (aw_arg){&memory, sizeof memory}));
        int64_t targets = own->end_target - own->first_target;
        int64_t busy = busy_targets(factor->plan, own);
        TRY(launch(
            stream, kernels->assemble_blocks,
            shape_for(busy * SUM_THREADS + (targets - busy) * TEAM, SUM_THREADS, memory.members),
            AW_ARGS(all->targets + own->first_target, busy, targets, all->sources, memory)));
    }
    return AW_OK;
}

static aw_status solve_leaves(aw_stream *stream, const numeric *factor, aw_kernel *kernel,
                              const phase *own, solve_memory memory) {
    int64_t first = own->first_supernode, count = own->leaves_end - first;
    return launch(stream, kernel,
                  shape_for(count * LEAF_LANES, THREADS, memory.members * memory.count),
                  AW_ARGS(tree_tables_of(schedule_of(factor)), first, count, memory));
}

static aw_status solve(aw_stream *stream, const numeric *factor, void *workspace, sweep_span way,
                       vectors rhs) {
    phase_span phases = phases_between(factor->plan, way.from_cut, way.to_cut);
    const plan *made = factor->plan;
    const tables *all = &schedule_of(factor)->on_device;
    const kernel_set *kernels = &factor->kernels;
    scratch_parts parts = scratch_of(factor);
    solve_memory memory = {factor->values,  rhs.x,          workspace,  factor->members,
                           rhs.count,       rhs.leading,    rhs.stride, made->factor_size,
                           work_size(made), made->row_count};
    aw_arg as_argument = {&memory, sizeof memory};
    int64_t copies = memory.members * memory.count;
    TRY(launch(
        stream, kernels->begin_solve, shape_for(threads_for(memory.work_size), SUM_THREADS, copies),
        AW_ARGS(rhs.b, (int64_t)factor->plan->size, memory, parts.tickets, ticket_count(made))));
    for (int32_t p = phases.first; p < phases.end && way.forward; p++) {
        const phase *own = &made->phases[p];
        int64_t rows = own->end_assembly_row - own->first_assembly_row;
        TRY(solve_leaves(stream, factor, kernels->forward_leaves, own, memory));
        TRY(run_tasks(stream, factor, kernels->forward_tiles, p, PASS_FORWARD, copies,
                      as_argument));
        TRY(launch(
            stream, kernels->assemble_rows, shape_for(rows * TEAM, THREADS, copies),
            AW_ARGS(all->assembly_rows + own->first_assembly_row, rows, all->row_sources, memory)));
    }
    for (int32_t p = phases.end - 1; p >= phases.first && way.backward; p--) {
        TRY(run_tasks(stream, factor, kernels->backward_tiles, p, PASS_BACKWARD, copies,
                      as_argument));
        TRY(solve_leaves(stream, factor, kernels->backward_leaves, &made->phases[p], memory));
    }
    return AW_OK;
}

static aw_status for_items(aw_stream *stream, const numeric *factor, const item_job *job) {
    const kernel_set *kernels = &factor->kernels;
    return launch(stream, kernels->do_items,
                  shape_for(threads_for(job->count), SUM_THREADS, factor->members),
                  AW_ARGS(factor->guards, *job));
}

static aw_status inspect(aw_stream *stream, const numeric *factor, const inspection *job) {
    const kernel_set *kernels = &factor->kernels;
    pivot_sums *parts = scratch_of(factor).pivot_sums;
    int64_t count = inspected_parts(job->columns), members = factor->members;
    TRY(launch(stream, kernels->inspect_items, shape_for(count * SUM_THREADS, SUM_THREADS, members),
               AW_ARGS(factor->guards, *job, parts)));
    return launch(stream, kernels->conclude_inspection, shape_for(1, SUM_THREADS, members),
                  AW_ARGS(factor->guards, *job, parts, count));
}

const engine gpu_engine = {costs,   table_bytes,  scratch_bytes, workspace_bytes,
                           prepare, load_kernels, load,          eliminate,
                           solve,   for_items,    inspect};
