/* A solver's life, and its memory. */
#include "cholesky/solver.h"

#include "cholesky/arrays.h"
#include "runtime/uses.h"

#include <anywarp/memory.h>
#include <inttypes.h>

enum { MOST_RANGES = 1000, MOST_MEMBERS = INT32_MAX, MOST_RIGHT_SIDES = 4096, MOST_THREADS = 4096 };

static aw_status check_number(const char *name, int64_t value, int64_t most, const char *caller) {
    if (value >= 0 && value <= most) return AW_OK;
    return invalid("%s: %s is %" PRId64 ", outside 0 to %" PRId64, caller, name, value, most);
}
#define CHECK_NUMBER(field, most) TRY(check_number(#field, options->field, most, caller))

static aw_status settle_options(aw_cholesky_options *options, const char *caller) {
    enum {
        FLAGS = AW_CHOLESKY_PARTIAL | AW_CHOLESKY_NO_RANGE_DETECTION | AW_CHOLESKY_KERNELS |
                AW_CHOLESKY_ALLOW_SINGULAR | AW_CHOLESKY_UNREFINED
    };
    CHECK_NUMBER(kind, AW_MATRIX_SYMMETRIC);
    CHECK_NUMBER(precision, AW_PRECISION_MIXED);
    CHECK_NUMBER(members, MOST_MEMBERS);
    CHECK_NUMBER(right_sides, MOST_RIGHT_SIDES);
    CHECK_NUMBER(ordering, AW_ORDER_GIVEN);
    CHECK_NUMBER(range_count, MOST_RANGES);
    CHECK_NUMBER(kept_count, MOST_ROWS);
    CHECK_NUMBER(threads, MOST_THREADS);
    if (options->flags & ~(uint64_t)FLAGS)
        return invalid("%s: unknown flags, %#" PRIx64, caller, options->flags);
    if (options->range_count && !options->ranges) return invalid("%s: ranges is NULL", caller);
    if (options->kept_count && !options->kept_last) return invalid("%s: kept_last is NULL", caller);
    if (options->order && !options->ordering) options->ordering = AW_ORDER_GIVEN;
    if ((options->ordering == AW_ORDER_GIVEN) != (options->order != NULL))
        return invalid("%s: order and the ordering AW_ORDER_GIVEN go together", caller);
    options->members = MAX(1, options->members);
    if (!options->threads) options->threads = os_cpu_count();
    return AW_OK;
}

/* Points the solver into its memory, which may be NULL, and gives the size that this must have. */
static size_t share_out_memory(aw_cholesky *self, int64_t members) {
    const engine *ops = self->analysis->engine;
    numeric *factor = &self->factor;
    arena parts = {self->memory, 0};
    factor->members = members;
    factor->values = arena_take(
        &parts, members, (size_t)factor->plan->factor_size * scalars[factor->factor_type].bytes);
    factor->diagonal = arena_take(&parts, members, (size_t)factor->plan->size * sizeof(double));
    safeguards_lay_out(factor, self->options.flags, &parts);
    factor->scratch = arena_take(&parts, 1, ops->scratch_bytes(factor));
    int64_t capacity = MAX(1, self->options.right_sides);
    self->workspace =
        (solve_workspace){arena_take(&parts, 1, ops->workspace_bytes(factor, capacity)), capacity};
    return parts.used;
}

static void set_members(aw_cholesky *self, int64_t members) {
    self->info.members = members;
    self->info.device_bytes = self->analysis->table_bytes + share_out_memory(self, members);
}

/* It takes over one use of the analysis, even if it fails. */
static aw_status create(symbolic *analysis, const aw_cholesky_options *options,
                        aw_cholesky **solver) {
    aw_cholesky *self = *solver = malloc(sizeof *self);
    if (!self) {
        symbolic_release(analysis);
        return out_of_host_memory();
    }
    const plan *made = &analysis->plan;
    *self = (aw_cholesky){
        .device = analysis->device,
        .options = *options,
        .info = {.rows = made->size,
                 .value_count = pattern_value_count(&analysis->pattern),
                 .ordering = made->ordering,
                 .nonzeros = made->nonzeros,
                 .flops = made->flops,
                 .storage_size = made->factor_size,
                 .found_blocks = made->supervariables.graph.size,
                 .fronts = made->supernode_count,
                 .levels = made->levels,
                 .stage_count = made->stage_count,
                 .cut_rows = made->cut_rows,
                 .order = analysis->order,
                 .steps = analysis->clock.steps,
                 .step_count = STEP_COUNT},
        .analysis = analysis,
        .factor = {analysis, made,
                   options->precision == AW_PRECISION_DOUBLE ? SCALAR_DOUBLE : SCALAR_FLOAT,
                   options->precision == AW_PRECISION_FLOAT ? SCALAR_FLOAT : SCALAR_DOUBLE,
                   .members = 0},
        .held_bytes = analysis->table_bytes,
        .cut = NOT_LOADED,
        .likely_cut = NOT_LOADED};
    self->options.order = self->options.kept_last = NULL;
    self->options.ranges = NULL;
    self->options.typical_values = NULL;
    self->options.kind = analysis->kind;
    size_t for_none = share_out_memory(self, 0);
    self->info.member_bytes = share_out_memory(self, 1) - for_none;
    set_members(self, options->members);
    return AW_OK;
}

aw_status aw_cholesky_analyze(aw_device *device, const aw_pattern *matrix,
                              const aw_cholesky_options *options, aw_cholesky **solver) {
    REQUIRE(solver);
    *solver = NULL;
    REQUIRE(device);
    REQUIRE(matrix);
    TRY(device_ready(device));
    aw_pattern given;
    aw_cholesky_options settings;
    symbolic *analysis;
    TRY(READ_OPTIONS(&given, matrix, flags));
    TRY(READ_OPTIONS(&settings, options, flags));
    TRY(settle_options(&settings, __func__));
    TRY(symbolic_create(device, &given, &settings, &analysis));
    return create(analysis, &settings, solver);
}

aw_status aw_cholesky_share(const aw_cholesky *analysed, const aw_cholesky_options *options,
                            aw_cholesky **solver) {
    REQUIRE(solver);
    *solver = NULL;
    REQUIRE(analysed);
    TRY(device_ready(analysed->device));
    aw_cholesky_options settings;
    TRY(READ_OPTIONS(&settings, options, flags));
    TRY(check_number("kind", settings.kind, AW_MATRIX_SYMMETRIC, __func__));
    if (settings.ordering || settings.order || settings.range_count || settings.kept_count ||
        settings.threads || settings.typical_values ||
        (settings.kind && settings.kind != analysed->analysis->kind) ||
        settings.flags & ~(uint64_t)(AW_CHOLESKY_ALLOW_SINGULAR | AW_CHOLESKY_UNREFINED))
        return invalid("%s: the options ask for another analysis", __func__);
    TRY(settle_options(&settings, __func__));
    analysed->analysis->users++;
    return create(analysed->analysis, &settings, solver);
}

const aw_cholesky_info *aw_cholesky_describe(const aw_cholesky *solver) {
    return solver ? &solver->info : NULL;
}

void *aw_cholesky_storage(const aw_cholesky *solver) {
    return solver ? solver->factor.values : NULL;
}

static aw_status check_limit(const aw_cholesky *self, size_t more) {
    size_t limit = self->options.memory_limit;
    if (!limit || !more || (more <= limit && self->held_bytes <= limit - more)) return AW_OK;
    return fail(AW_ERROR_OUT_OF_MEMORY,
                "the solver needs %zu bytes of memory on %s, and its memory_limit is %zu",
                self->held_bytes + more, device_id(self->device), limit);
}

static aw_status take(aw_cholesky *self, size_t bytes, void **memory) {
    TRY(check_limit(self, bytes));
    TRY(aw_alloc(self->device, AW_MEMORY_DEVICE, bytes, memory));
    self->held_bytes += bytes;
    return AW_OK;
}

static void give_back(aw_cholesky *self, size_t bytes, void **memory) {
    if (!*memory) return;
    aw_free(self->device, *memory);
    self->held_bytes -= bytes;
    *memory = NULL;
}

auxiliary *auxiliary_find(const aw_cholesky *solver, const void *kind, int64_t variant) {
    auxiliary *found = solver->auxiliaries;
    while (found && (found->kind != kind || found->variant != variant)) found = found->next;
    return found;
}

static aw_status fill_arrays(aw_device *device, const device_array *array, arena *memory) {
    for (; array->pointer; array++) {
        void *placed = arena_take(memory, array->count, array->item_bytes);
        store_pointer(array->pointer, placed);
        if (placed && array->contents && array->count)
            TRY(upload_table(device, placed, array->contents,
                             (size_t)array->count * array->item_bytes));
    }
    return AW_OK;
}

aw_status auxiliary_add(aw_cholesky *solver, auxiliary *made, size_t bytes,
                        const device_array *arrays, auxiliary **added) {
    arena sizes = {0};
    TRY(fill_arrays(solver->device, arrays, &sizes));
    TRY(take(solver, made->bytes = sizes.used, &made->memory));
    aw_status status = fill_arrays(solver->device, arrays, &(arena){made->memory, 0});
    if (status == AW_OK && !(*added = malloc(bytes))) status = out_of_host_memory();
    TRY_OR_UNDO(status, give_back(solver, made->bytes, &made->memory));
    made->next = solver->auxiliaries;
    solver->auxiliaries = memcpy(*added, made, bytes);
    return AW_OK;
}

static void auxiliary_drop(aw_cholesky *solver, auxiliary *dropped) {
    auxiliary **link = &solver->auxiliaries;
    while (*link != dropped) link = &(*link)->next;
    *link = dropped->next;
    give_back(solver, dropped->bytes, &dropped->memory);
    if (dropped->free_host) dropped->free_host(dropped);
    free(dropped);
}

/* The narrower workspaces stay, for the graphs and the queued work that use them. */
void solver_make_room(aw_cholesky *solver, int64_t right_hand_sides) {
    enum { MOST_AT_ONCE = 128, SHARE_OF_THE_DEVICE = 16 };
    static const char kind;
    if (solver->options.right_sides || solver->options.memory_limit) return;
    const engine *ops = solver->analysis->engine;
    size_t most_bytes = MAX(solver->info.device_bytes / 2,
                            aw_device_describe(solver->device)->memory_bytes / SHARE_OF_THE_DEVICE);
    solve_workspace wider = solver->workspace;
    while (wider.capacity < MIN(right_hand_sides, MOST_AT_ONCE) &&
           ops->workspace_bytes(&solver->factor, 2 * wider.capacity) <= most_bytes)
        wider.capacity *= 2;
    for (; wider.capacity > solver->workspace.capacity; wider.capacity /= 2) {
        auxiliary made = {.kind = &kind, .variant = wider.capacity, .depends_on_members = true};
        auxiliary *added;
        size_t bytes = ops->workspace_bytes(&solver->factor, wider.capacity);
        if (auxiliary_add(solver, &made, sizeof made,
                          DEVICE_ARRAYS({&wider.memory, 1, bytes, NULL}), &added) == AW_OK)
            solver->workspace = wider;
    }
}

static void drop_members(aw_cholesky *self) {
    end_graphs_using(self, "a solver that was reserved again for another count of members");
    for (auxiliary *each = self->auxiliaries, *next; each; each = next) {
        next = each->next;
        if (each->depends_on_members) auxiliary_drop(self, each);
    }
    give_back(self, self->info.device_bytes - self->analysis->table_bytes, &self->memory);
    self->cut = self->likely_cut = NOT_LOADED;
}

aw_status aw_cholesky_reserve(aw_cholesky *solver, int64_t members) {
    REQUIRE(solver);
    TRY(device_ready(solver->device));
    if (members < 0 || members > MOST_MEMBERS)
        return invalid("aw_cholesky_reserve: members is %" PRId64 ", outside 0 to %d", members,
                       MOST_MEMBERS);
    if (!members) members = solver->info.members;
    if (solver->memory && members == solver->info.members) return AW_OK;
    drop_members(solver);
    set_members(solver, members);

    /* The large part goes first, so that a refusal comes before the work on the tables. */
    size_t bytes = solver->info.device_bytes - solver->analysis->table_bytes;
    TRY(take(solver, bytes, &solver->memory));
    share_out_memory(solver, members);
    aw_status status = symbolic_prepare(solver->analysis);
    if (status == AW_OK) status = solver->analysis->engine->load_kernels(&solver->factor);
    if (status == AW_OK) status = safeguards_prepare(&solver->factor);
    if (status == AW_OK) return AW_OK;
    give_back(solver, bytes, &solver->memory);
    share_out_memory(solver, members);
    return status;
}

static void end(aw_device *device, void *context) {
    aw_cholesky *self = context;
    while (self->auxiliaries) auxiliary_drop(self, self->auxiliaries);
    aw_free(device, self->memory);
    symbolic_release(self->analysis);
    free(self);
}

void aw_cholesky_destroy(aw_cholesky *solver) {
    if (!solver || runtime_is_forked) return;
    end_graphs_using(solver, "a solver that was destroyed");
    device_after_work(solver->device, end, solver);
}
