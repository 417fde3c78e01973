/* The numeric phase as launches: a few for each phase, however large the tree. */
#include "cholesky/arrays.h"
#include "cholesky/gpu/schedule.h"

#include <anywarp/memory.h>

typedef struct gpu_schedule {
    schedule_size size;
    tables on_device;
    task_span *spans[PASS_COUNT];
    task_span all_spans[];
} gpu_schedule;

static const gpu_schedule *schedule_of(const numeric *factor) { return factor->analysis->schedule; }

static cost_model costs(const aw_device_info *device) {
    enum { BLOCKS_FOR_A_MULTIPROCESSOR = 3 };
    return (cost_model){.work = front_work,
                        .delay = front_delay,
                        .workers = device->multiprocessors * BLOCKS_FOR_A_MULTIPROCESSOR,
                        .most_children = 32,
                        .padded_above = TILE,
                        .aligned_above = 4 * TILE,
                        .saves_memory = true};
}

typedef struct scratch_parts {
    unsigned long long *tickets; /* for each launch of each pass */
    int32_t *counters;           /* straight after them, so that one fill clears both */
    void *contributions;
    pivot_sums *pivot_sums;
    size_t bytes;
} scratch_parts;

static int64_t ticket_count(const schedule_size *size) { return PASS_COUNT * size->launches; }
static int64_t work_size(const plan *self) { return self->row_count + 2 * (int64_t)self->size; }
static int64_t inspected_parts(int64_t columns) { return (columns + INSPECTED - 1) / INSPECTED; }

static scratch_parts scratch_at(const numeric *factor, const schedule_size *size) {
    const plan *made = factor->plan;
    arena parts = {factor->scratch, 0};
    scratch_parts self;
    self.tickets = arena_take(&parts, ticket_count(size), sizeof *self.tickets);
    self.counters = arena_take(&parts, factor->members * size->counters, sizeof *self.counters);
    self.contributions =
        arena_take(&parts, factor->members,
                   (size_t)made->contributions_size * scalars[factor->factor_type].bytes);
    self.pivot_sums =
        arena_take(&parts, factor->members * inspected_parts(made->size), sizeof(pivot_sums));
    self.bytes = parts.used;
    return self;
}

static scratch_parts scratch_of(const numeric *factor) {
    return scratch_at(factor, &schedule_of(factor)->size);
}

static size_t table_bytes(const symbolic *analysis) {
    schedule_size size = schedule_measure(&analysis->plan);
    return tables_at(NULL, analysis, &size).bytes;
}

static size_t scratch_bytes(const numeric *factor) {
    schedule_size size = schedule_measure(factor->plan);
    return scratch_at(factor, &size).bytes;
}

/* A workspace for only a few right-hand sides is not padded to a block. */
static size_t block_for(int64_t capacity) { return capacity < MANY_RIGHT_SIDES ? 1 : RHS_BLOCK; }

static size_t workspace_bytes(const numeric *factor, int64_t capacity) {
    arena parts = {0};
    arena_take(&parts, factor->members * (int64_t)round_up((size_t)capacity, block_for(capacity)),
               (size_t)work_size(factor->plan) * scalars[factor->value_type].bytes);
    return parts.used;
}

static aw_status send_tables(aw_stream *stream, const symbolic *analysis, const tables *to,
                             const void *made) {
    const plan *from = &analysis->plan;
#define SEND(field, source, count) \
    TRY(aw_copy(stream, to->field, (source)->field, (size_t)(count) * sizeof *to->field))
    SEND(row_at, from, from->size);
    SEND(first_rows, &analysis->pattern, analysis->pattern.size + 1);
    SEND(targets, from, from->target_count);
    SEND(sources, from, from->source_count);
    SEND(assembly_rows, from, from->assembly_row_count);
    SEND(row_sources, from, from->row_source_count);
#undef SEND
    return aw_copy(stream, analysis->tables, made, to->made_bytes);
}

static aw_status fill_tables(symbolic *analysis, gpu_schedule *self, void *staging) {
    tables on_host = tables_at(staging, analysis, &self->size);
    TRY(schedule_fill(analysis, &on_host, self->spans));
    aw_stream *stream;
    TRY(aw_stream_create(analysis->device, NULL, &stream));
    aw_status status = send_tables(stream, analysis, &self->on_device, staging);
    aw_stream_destroy(stream);
    return status;
}

static aw_status prepare(symbolic *analysis) {
    schedule_size size = schedule_measure(&analysis->plan);
    gpu_schedule *self = analysis->schedule =
        calloc(1, sizeof *self + (size_t)ticket_count(&size) * sizeof *self->all_spans);
    if (!self) return out_of_host_memory();
    self->size = size;
    for (int i = 0; i < PASS_COUNT; i++) self->spans[i] = self->all_spans + i * size.launches;
    tables all = self->on_device = tables_at(analysis->tables, analysis, &size);
    analysis->row_tables =
        (row_tables){all.row_at, all.first_rows, all.diagonal_places, all.diagonal_values};
    char *staging;
    if (!NEW_ARRAY(staging, all.made_bytes)) return out_of_host_memory();
    aw_status status = fill_tables(analysis, self, staging);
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

static tile_kernel kernel_for(const numeric *factor, const task_span *span) {
    enum { ROOM_FOR_FOUR_BLOCKS = 192 << 10 }; /* bytes of shared memory */
    bool has_one_instance = is_signed(factor) && factor->factor_type == SCALAR_FLOAT;
    if (span->has_pairs || has_one_instance) return FOR_PAIRS;
    bool has_room =
        aw_device_describe(factor->analysis->device)->max_shared_bytes >= ROOM_FOR_FOUR_BLOCKS;
    return has_room && span->load * (double)factor->members > 1 ? FOR_THROUGHPUT : FOR_LATENCY;
}

static bool has_tips(const gpu_schedule *self) {
    for (int64_t p = 0; p < self->size.launches; p++)
        if (self->spans[PASS_TIPS][p].end) return true;
    return false;
}

static aw_status load_kernels(numeric *factor) {
    aw_device *device = factor->analysis->device;
    kernel_set *self = &factor->kernels;
    const char *s = scalars[factor->factor_type].name, *t = scalars[factor->value_type].name;
    const char *signs = is_signed(factor) ? ", true" : "";
    const gpu_schedule *schedule = schedule_of(factor);
    *self = (kernel_set){0}; /* a copy of a factor may have another type's */
    for (int64_t i = 0; i < schedule->size.launches; i++) {
        const task_span *span = &schedule->spans[PASS_FACTOR][i];
        tile_kernel kind = kernel_for(factor, span);
        if (span->first == span->end || self->factor_tiles[kind].kernel) continue;
        TRY(builtin_kernel(device, &self->factor_tiles[kind].kernel, "factor_tiles<%s, %d%s>", s,
                           kind, signs));
        TRY(count_blocks(device, &self->factor_tiles[kind]));
    }
    TRY(builtin_kernel(device, &self->factor_leaves, "factor_leaves<%s%s>", s, signs));
    TRY(builtin_kernel(device, &self->assemble_blocks, "assemble_blocks<%s%s>", s, signs));
    TRY(builtin_kernel(device, &self->solve.forward.kernel, "forward_tiles<%s, %s>", s, t));
    TRY(builtin_kernel(device, &self->solve.backward.kernel, "backward_tiles<%s, %s>", s, t));
    for (int i = 0; i <= has_tips(schedule); i++) {
        int width = i ? TIP_WIDTH : LEAF_WIDTH;
        TRY(builtin_kernel(device, &self->solve.forward_leaves[i], "forward_leaves<%s, %s, %d>", s,
                           t, width));
        TRY(builtin_kernel(device, &self->solve.backward_leaves[i], "backward_leaves<%s, %s, %d>",
                           s, t, width));
    }
    TRY(builtin_kernel(device, &self->solve.apply_signs, "apply_signs<%s, %s>", s, t));
    TRY(builtin_kernel(device, &self->solve.begin, "begin_solve<%s>", t));
    TRY(builtin_kernel(device, &self->solve.assemble_rows, "assemble_rows<%s>", t));
    TRY(builtin_kernel(device, &self->load_values, "load_values<%s, %s>", s, t));
    TRY(builtin_kernel(device, &self->do_items, "do_items"));
    TRY(builtin_kernel(device, &self->inspect_items, "inspect_items"));
    TRY(builtin_kernel(device, &self->conclude_inspection, "conclude_inspection"));
    TRY(count_blocks(device, &self->solve.forward));
    return count_blocks(device, &self->solve.backward);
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
        factor->values,      parts.contributions,       parts.counters,
        factor->members,     factor->plan->factor_size, factor->plan->contributions_size,
        self->size.counters, factor->guards.rules,      factor->plan->size};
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
                           pass kind, int64_t number, int64_t copies, aw_arg memory) {
    const gpu_schedule *self = schedule_of(factor);
    const task_span *span = &self->spans[kind][number];
    tree_tables tree = tree_tables_of(self);
    task_list list = {self->on_device.tasks[kind] + span->first, span->end - span->first,
                      scratch_of(factor).tickets + (span - self->all_spans)};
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
    const gpu_schedule *self = schedule_of(factor);
    const tables *all = &self->on_device;
    const task_span *rounds = self->spans[PASS_FACTOR];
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
        for (int64_t round = p; round < self->size.launches && rounds[round].phase <= p; round++)
            if (rounds[round].phase == p)
                TRY(run_tasks(
                    stream, factor, kernels->factor_tiles[kernel_for(factor, &rounds[round])],
                    PASS_FACTOR, round, memory.members, (aw_arg){&memory, sizeof memory}));
        int64_t targets = own->end_target - own->first_target;
        int64_t busy = busy_targets(factor->plan, own);
        TRY(launch(
            stream, kernels->assemble_blocks,
            shape_for(busy * SUM_THREADS + (targets - busy) * TEAM, SUM_THREADS, memory.members),
            AW_ARGS(all->targets + own->first_target, busy, targets, all->sources, memory)));
    }
    return AW_OK;
}

/* The kernels of a solve, for one vector at a time or for many, and the threads that they need. */
typedef struct solve_launches {
    const solve_kernels *kernels;
    solve_memory memory;
    int64_t copies; /* vectors, or blocks of them */
    int64_t leaf_threads, row_threads, pivot_threads;
} solve_launches;

static solve_memory solve_memory_of(const numeric *factor, void *workspace, vectors rhs) {
    const plan *made = factor->plan;
    return (solve_memory){.factor = factor->values,
                          .x = rhs.x,
                          .work = workspace,
                          .members = factor->members,
                          .count = rhs.count,
                          .leading = rhs.leading,
                          .stride = rhs.stride,
                          .factor_size = made->factor_size,
                          .work_size = work_size(made),
                          .solution = made->row_count,
                          .given = made->row_count + made->size};
}

static aw_status begin_solve(aw_stream *stream, const numeric *factor, const solve_launches *self,
                             aw_shape shape, const void *b) {
    return launch(stream, self->kernels->begin, shape,
                  AW_ARGS(b, (int64_t)factor->plan->size, self->memory, scratch_of(factor).tickets,
                          ticket_count(&schedule_of(factor)->size)));
}

static aw_status solve_leaves(aw_stream *stream, const numeric *factor, const solve_launches *self,
                              aw_kernel *const kernels[2], int32_t p) {
    const gpu_schedule *schedule = schedule_of(factor);
    const phase *own = &factor->plan->phases[p];
    task_span tips = schedule->spans[PASS_TIPS][p];
    const leaf_list lists[] = {
        {NULL, own->first_supernode, own->leaves_end - own->first_supernode},
        {schedule->on_device.tasks[PASS_TIPS], tips.first, tips.end - tips.first}};
    for (int i = 0; i < 2; i++)
        TRY(launch(stream, kernels[i],
                   shape_for(lists[i].count * self->leaf_threads, THREADS, self->copies),
                   AW_ARGS(tree_tables_of(schedule), lists[i], self->memory)));
    return AW_OK;
}

static aw_status sweep(aw_stream *stream, const numeric *factor, const solve_launches *self,
                       sweep_span way) {
    const plan *made = factor->plan;
    const tables *all = &schedule_of(factor)->on_device;
    const solve_kernels *kernels = self->kernels;
    phase_span phases = phases_between(made, way.from_cut, way.to_cut);
    aw_arg memory = {&self->memory, sizeof self->memory};
    for (int32_t p = phases.first; p < phases.end && way.forward; p++) {
        const phase *own = &made->phases[p];
        int64_t rows = own->end_assembly_row - own->first_assembly_row;
        TRY(solve_leaves(stream, factor, self, kernels->forward_leaves, p));
        TRY(run_tasks(stream, factor, kernels->forward, PASS_FORWARD, p, self->copies, memory));
        TRY(launch(stream, kernels->assemble_rows,
                   shape_for(rows * self->row_threads, THREADS, self->copies),
                   AW_ARGS(all->assembly_rows + own->first_assembly_row, rows, all->row_sources,
                           self->memory)));
    }
    pivot_span pivots = {all->row_at, all->diagonal_places, made->cut_rows[way.from_cut],
                         made->cut_rows[way.to_cut]};
    if (way.backward && is_signed(factor))
        TRY(launch(
            stream, kernels->apply_signs,
            shape_for((pivots.end - pivots.first) * self->pivot_threads, THREADS, self->copies),
            AW_ARGS(pivots, self->memory)));
    for (int32_t p = phases.end - 1; p >= phases.first && way.backward; p--) {
        TRY(run_tasks(stream, factor, kernels->backward, PASS_BACKWARD, p, self->copies, memory));
        TRY(solve_leaves(stream, factor, self, kernels->backward_leaves, p));
    }
    return AW_OK;
}

static aw_status solve(aw_stream *stream, const numeric *factor, solve_workspace workspace,
                       sweep_span way, vectors rhs) {
    int64_t copies = factor->members * rhs.count;
    solve_launches self = {&factor->kernels.solve,
                           solve_memory_of(factor, workspace.memory, rhs),
                           copies,
                           LEAF_LANES,
                           TEAM,
                           1};
    TRY(begin_solve(stream, factor, &self,
                    shape_for(threads_for(self.memory.given), SUM_THREADS, copies), rhs.b));
    return sweep(stream, factor, &self, way);
}

/* They are compiled only for a program that has many right-hand sides. */
static aw_status find_kernels_for_many(const numeric *factor, size_t w, solve_kernels *self,
                                       aw_kernel **end) {
    aw_device *device = factor->analysis->device;
    const char *s = scalars[factor->factor_type].name, *t = scalars[factor->value_type].name;
    self->forward.blocks = self->backward.blocks =
        SOLVE_BLOCKS * (size_t)aw_device_describe(device)->multiprocessors;
    TRY(builtin_kernel(device, &self->forward.kernel, "forward_many<%s, %s, %zu>", s, t, w));
    TRY(builtin_kernel(device, &self->backward.kernel, "backward_many<%s, %s, %zu>", s, t, w));
    for (int i = 0; i <= has_tips(schedule_of(factor)); i++) {
        int width = i ? TIP_WIDTH : LEAF_WIDTH;
        TRY(builtin_kernel(device, &self->forward_leaves[i], "forward_many_leaves<%s, %s, %zu, %d>",
                           s, t, w, width));
        TRY(builtin_kernel(device, &self->backward_leaves[i],
                           "backward_many_leaves<%s, %s, %zu, %d>", s, t, w, width));
    }
    TRY(builtin_kernel(device, &self->assemble_rows, "assemble_many_rows<%s, %zu>", t, w));
    TRY(builtin_kernel(device, &self->apply_signs, "apply_signs_many<%s, %s, %zu>", s, t, w));
    TRY(builtin_kernel(device, &self->begin, "begin_many<%s, %zu>", t, w));
    return builtin_kernel(device, end, "end_many<%s, %zu>", t, w);
}

static aw_status solve_many(aw_stream *stream, const numeric *factor, solve_workspace workspace,
                            sweep_span way, vectors rhs) {
    solve_kernels kernels = {0};
    aw_kernel *end;
    size_t block = block_for(workspace.capacity);
    TRY(find_kernels_for_many(factor, block, &kernels, &end));
    solve_launches self = {&kernels,
                           solve_memory_of(factor, workspace.memory, rhs),
                           factor->members * (int64_t)divide_up((size_t)rhs.count, block),
                           (int64_t)block,
                           ROW_PARTS * (int64_t)block,
                           (int64_t)block};
    int64_t rows = factor->plan->size;
    aw_shape by_rows = shape_for(threads_for(8 * rows), SUM_THREADS, self.copies);
    TRY(begin_solve(stream, factor, &self, by_rows, rhs.b));
    TRY(sweep(stream, factor, &self, way));
    return launch(stream, end, by_rows, AW_ARGS(rhs.x, rows, self.memory));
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
                           solve,   solve_many,   for_items,     inspect};
