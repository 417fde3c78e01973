/* A solver's life: analysis, memory and the end. */
#include "cholesky/solver.h"

#include "cholesky/arrays.h"
#include "cholesky/safeguards.h"
#include "runtime/uses.h"

#include <anywarp/memory.h>
#include <inttypes.h>

enum { MOST_RANGES = 1000, MOST_MEMBERS = INT32_MAX, MOST_RIGHT_SIDES = 4096, MOST_THREADS = 4096 };

static aw_status check_number(const char *name, int64_t value, int64_t most) {
    if (value >= 0 && value <= most) return AW_OK;
    return invalid("aw_cholesky_analyze: %s is %" PRId64 ", outside 0 to %" PRId64, name, value,
                   most);
}
#define CHECK_NUMBER(field, most) TRY(check_number(#field, options->field, most))

static aw_status settle_options(aw_cholesky_options *options) {
    enum {
        FLAGS = AW_CHOLESKY_PARTIAL | AW_CHOLESKY_NO_RANGE_DETECTION | AW_CHOLESKY_KERNELS |
                AW_CHOLESKY_ALLOW_SINGULAR
    };
    CHECK_NUMBER(precision, AW_PRECISION_MIXED);
    CHECK_NUMBER(members, MOST_MEMBERS);
    CHECK_NUMBER(right_sides, MOST_RIGHT_SIDES);
    CHECK_NUMBER(ordering, AW_ORDER_GIVEN);
    CHECK_NUMBER(range_count, MOST_RANGES);
    CHECK_NUMBER(kept_count, MOST_ROWS);
    CHECK_NUMBER(threads, MOST_THREADS);
    if (options->flags & ~(uint64_t)FLAGS)
        return invalid("aw_cholesky_analyze: unknown flags, %#" PRIx64, options->flags);
    if (options->range_count && !options->ranges)
        return invalid("aw_cholesky_analyze: ranges is NULL");
    if (options->kept_count && !options->kept_last)
        return invalid("aw_cholesky_analyze: kept_last is NULL");
    if (options->order && !options->ordering) options->ordering = AW_ORDER_GIVEN;
    if ((options->ordering == AW_ORDER_GIVEN) != (options->order != NULL))
        return invalid("aw_cholesky_analyze: order and the ordering AW_ORDER_GIVEN go together");
    options->members = MAX(1, options->members);
    options->right_sides = MAX(1, options->right_sides);
    if (!options->threads) options->threads = os_cpu_count();
    return AW_OK;
}

/* Points the solver into its memory, which may be NULL, and gives the size that this must have. */
static size_t share_out_memory(aw_cholesky *self, int64_t members) {
    arena parts = {self->memory, 0};
    self->factors.values = arena_take(
        &parts, members, (size_t)self->plan.factor_size * real_bytes(self->factors.is_double));
    self->diagonal = arena_take(&parts, members, (size_t)self->plan.size * sizeof(double));
    safeguards_lay_out_members(self, members, &parts);
    self->scratch = arena_take(&parts, members, self->scratch_bytes);
    return parts.used;
}

/* The same for the tables. */
static size_t share_out_tables(aw_cholesky *self) {
    arena parts = {self->tables, self->engine_table_bytes};
    safeguards_lay_out_tables(self, &parts);
    return parts.used;
}

static void set_members(aw_cholesky *self, int64_t members) {
    self->info.members = members;
    self->info.device_bytes = self->table_bytes + share_out_memory(self, members);
}

static aw_status describe(aw_cholesky *self) {
    const plan *made = &self->plan;
    int64_t *order;
    if (!NEW_ARRAY(order, made->size)) return out_of_host_memory();
    safeguards_describe(self);
    self->engine->measure(self, &self->engine_table_bytes, &self->scratch_bytes);
    self->table_bytes = share_out_tables(self);
    self->info = (aw_cholesky_info){.rows = made->size,
                                    .value_count = self->pattern.value_starts[self->pattern.size],
                                    .ordering = made->ordering,
                                    .nonzeros = made->nonzeros,
                                    .flops = made->flops,
                                    .storage_size = made->factor_size,
                                    .member_bytes = share_out_memory(self, 1),
                                    .found_blocks = made->supervariables.graph.size,
                                    .fronts = made->supernode_count,
                                    .levels = made->levels,
                                    .stage_count = made->stage_count,
                                    .cut_rows = made->cut_rows,
                                    .order = order};
    for (int32_t rank = 0; rank < made->supervariables.graph.size; rank++) {
        int32_t vertex = made->supervariables.order[rank];
        for (int32_t r = 0; r < made->supervariables.graph.weights[vertex]; r++)
            *order++ = self->pattern.first_rows[made->supervariables.first_blocks[vertex]] + r;
    }
    set_members(self, self->options.members);
    return AW_OK;
}

static aw_status analyze(aw_cholesky *self, const aw_pattern *given) {
    aw_cholesky_options *options = &self->options;
    const aw_device_info *device = aw_device_describe(self->device);
    bool is_on_cpu = device->backend == AW_BACKEND_CPU && !(options->flags & AW_CHOLESKY_KERNELS);
    self->engine = is_on_cpu ? &cpu_engine : &gpu_engine;
    self->has_double_values = options->precision != AW_PRECISION_FLOAT;
    self->factors.is_double = options->precision == AW_PRECISION_DOUBLE;

    cost_model costs = self->engine->costs(device, options);
    TRY(pattern_read(given, &self->pattern));
    TRY(plan_create(&self->pattern, options, &costs, &self->plan));
    options->order = options->kept_last = NULL;
    options->ranges = NULL;
    return describe(self);
}

static void free_on_host(aw_cholesky *self) {
    pattern_free(&self->pattern);
    plan_free(&self->plan);
    free((void *)self->info.order);
    free(self);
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
    TRY(READ_OPTIONS(&given, matrix, flags));
    TRY(READ_OPTIONS(&settings, options, flags));
    TRY(settle_options(&settings));

    aw_cholesky *self = malloc(sizeof *self);
    if (!self) return out_of_host_memory();
    *self = (aw_cholesky){
        .device = device, .options = settings, .cut = NOT_LOADED, .likely_cut = NOT_LOADED};
    aw_status status = analyze(self, &given);
    if (status != AW_OK) {
        free_on_host(self);
        return status;
    }
    device_retain(device);
    *solver = self;
    return AW_OK;
}

const aw_cholesky_info *aw_cholesky_describe(const aw_cholesky *solver) {
    return solver ? &solver->info : NULL;
}

void *aw_cholesky_storage(const aw_cholesky *solver) {
    return solver ? solver->factors.values : NULL;
}

static aw_status check_limit(const aw_cholesky *self, size_t more) {
    size_t limit = self->options.memory_limit;
    if (!limit || (more <= limit && self->held_bytes <= limit - more)) return AW_OK;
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

aw_status solver_upload(aw_cholesky *solver, void *to, const void *from, size_t bytes) {
    aw_stream *stream;
    TRY(aw_stream_create(solver->device, NULL, &stream));
    aw_status status = aw_copy(stream, to, from, bytes);
    aw_stream_destroy(stream);
    return status;
}

auxiliary *auxiliary_find(const aw_cholesky *solver, const void *kind, int64_t variant) {
    auxiliary *found = solver->auxiliaries;
    while (found && (found->kind != kind || found->variant != variant)) found = found->next;
    return found;
}

aw_status auxiliary_add(aw_cholesky *solver, const void *kind, int64_t variant, size_t host_bytes,
                        size_t device_bytes, auxiliary **added) {
    void *memory;
    TRY(take(solver, device_bytes, &memory));
    auxiliary *made = calloc(1, host_bytes);
    if (!made) {
        give_back(solver, device_bytes, &memory);
        return out_of_host_memory();
    }
    *made = (auxiliary){solver->auxiliaries, kind, variant, false, memory, device_bytes, NULL};
    *added = solver->auxiliaries = made;
    return AW_OK;
}

void auxiliary_drop(aw_cholesky *solver, auxiliary *dropped) {
    auxiliary **link = &solver->auxiliaries;
    while (*link != dropped) link = &(*link)->next;
    *link = dropped->next;
    give_back(solver, dropped->bytes, &dropped->memory);
    if (dropped->free_host) dropped->free_host(dropped);
    free(dropped);
}

static void drop_members(aw_cholesky *self) {
    end_graphs_using(self, "a solver that was reserved again for another count of members");
    for (auxiliary *each = self->auxiliaries, *next; each; each = next) {
        next = each->next;
        if (each->depends_on_members) auxiliary_drop(self, each);
    }
    give_back(self, self->info.device_bytes - self->table_bytes, &self->memory);
    share_out_memory(self, 0);
    self->cut = self->likely_cut = NOT_LOADED;
}

static aw_status prepare(aw_cholesky *self) {
    if (self->is_prepared) return AW_OK;
    TRY(take(self, self->table_bytes, &self->tables));
    share_out_tables(self);
    aw_status status = safeguards_fill_tables(self);
    if (status == AW_OK) status = self->engine->prepare(self);
    self->is_prepared = status == AW_OK;
    if (!self->is_prepared) give_back(self, self->table_bytes, &self->tables);
    return status;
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
    size_t bytes = solver->info.device_bytes - solver->table_bytes;
    TRY(check_limit(solver, solver->is_prepared ? bytes : solver->info.device_bytes));
    TRY(take(solver, bytes, &solver->memory));
    aw_status status = prepare(solver);
    if (status != AW_OK) give_back(solver, bytes, &solver->memory);
    share_out_memory(solver, members);
    return status;
}

static void end(aw_device *device, void *context) {
    aw_cholesky *self = context;
    while (self->auxiliaries) auxiliary_drop(self, self->auxiliaries);
    if (self->is_prepared) self->engine->release(self);
    aw_free(device, self->memory);
    aw_free(device, self->tables);
    free_on_host(self);
    aw_device_close(device);
}

void aw_cholesky_destroy(aw_cholesky *solver) {
    if (!solver || runtime_is_forked) return;
    end_graphs_using(solver, "a solver that was destroyed");
    device_after_work(solver->device, end, solver);
}
