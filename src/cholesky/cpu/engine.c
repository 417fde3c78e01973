/* The CPU engine's costs, memory and tables. */
#include "cholesky/cpu/engine.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_STACK = 1 << 17 }; /* elements: about what a core's own cache holds */

double cpu_solve_time(double width, double height) {
    return 0.05 + 0.002 * height + 0.0005 * width * height;
}

/* A fixed part, the chain of pivots, moving the panel and the contribution block, and the
 * arithmetic. */
double cpu_factor_time(double width, double height) {
    double others = height - width;
    double flops = width * (height * others + width * width / 3);
    return 0.1 + 0.03 * width + 0.001 * width * height + 0.0004 * others * others + flops / 35e3;
}

static double front_work(double width, double height) {
    return cpu_factor_time(width, height) + 2 * cpu_solve_time(width, height);
}

/* Only a supernode of several tiles can be shared. */
static double front_delay(double width, double height) {
    return front_work(width, height) / MAX(1, height / (3 * LEAST_TILE));
}

/* It ignores the counts of threads and members, so that results do not depend on them. */
static cost_model costs(const aw_device_info *device, const aw_cholesky_options *options) {
    (void)device, (void)options;
    return (cost_model){front_work, front_delay, .workers = 4, .most_children = 64,
                        .padded_above = 48};
}

size_t cpu_counter_bytes(const plan *self) {
    return round_up((size_t)self->supernode_count * sizeof(atomic_int), CACHE_LINE);
}

static void lay_out_workers(cpu_tables *self, const aw_cholesky *solver, arena *memory) {
    const plan *tree = &solver->plan;
    int32_t tallest = 0;
    for (int32_t i = 0; i < tree->supernode_count; i++)
        tallest = MAX(tallest, tree->supernodes[i].height);
    self->worker_count = (size_t)solver->options.threads;
    self->stack_size = (int32_t)MIN(tree->contributions_size, LARGEST_STACK);
    self->workers = arena_take(memory, solver->options.threads, sizeof *self->workers);
    for (size_t i = 0; i < self->worker_count; i++) {
        void *stack = arena_take(memory, self->stack_size, real_bytes(solver->factors.is_double));
        atomic_int *progress = arena_take(memory, tallest / LEAST_TILE + 2, sizeof *progress);
        if (memory->base) self->workers[i] = (worker){.stack = stack, .progress = progress};
    }
}

static cpu_tables lay_out(const aw_cholesky *solver, arena *memory) {
    const plan *tree = &solver->plan;
    cpu_tables self = {0};
    lay_out_workers(&self, solver, memory);
    self.phases = arena_take(memory, plan_phase_count(tree), sizeof *self.phases);
    self.tasks = arena_take(memory, tree->supernode_count, sizeof *self.tasks);
    self.stack_places = arena_take(memory, tree->supernode_count, sizeof *self.stack_places);
    self.runs = arena_take(memory, tree->row_count, sizeof *self.runs);
    self.caller_rows = arena_take(memory, tree->row_count, sizeof *self.caller_rows);
    self.targets = arena_take(memory, tree->target_count, sizeof *self.targets);
    self.page_starts = arena_take(memory, tree->factor_size / PAGE + 2, sizeof *self.page_starts);
    int64_t value_count = solver->pattern.value_starts[solver->pattern.size];
    self.entries = arena_take(memory, value_count, sizeof *self.entries);
    self.diagonal_places = arena_take(memory, tree->size, sizeof *self.diagonal_places);
    self.diagonal_values = arena_take(memory, tree->size, sizeof *self.diagonal_values);
    return self;
}

static void measure(const aw_cholesky *solver, size_t *table_bytes, size_t *scratch_bytes) {
    const plan *tree = &solver->plan;
    arena memory = {0};
    lay_out(solver, &memory);
    *table_bytes = memory.used;
    size_t contributions = (size_t)tree->contributions_size * real_bytes(solver->factors.is_double);
    size_t work = (size_t)(tree->row_count * solver->options.right_sides) * sizeof(double);
    *scratch_bytes = cpu_counter_bytes(tree) + round_up(MAX(contributions, work), CACHE_LINE);
}

static void describe_rows(cpu_tables *self, const plan *tree) {
    for (int64_t i = 0; i < tree->row_count; i++)
        self->caller_rows[i] = tree->row_at[tree->rows[i]];
    for (const supernode *f = tree->supernodes; f < tree->supernodes + tree->supernode_count; f++) {
        if (f->parent < 0) continue;
        const int32_t *places = tree->in_parent + f->rows;
        uint8_t *runs = self->runs + f->rows;
        for (int32_t i = f->height; i-- > f->width;) {
            bool goes_on = i + 1 < f->height && places[i + 1] == places[i] + 1;
            runs[i] = goes_on ? (uint8_t)MIN(runs[i + 1] + 1, UINT8_MAX) : 1;
        }
    }
}

static int by_offset(const void *a, const void *b) {
    const assembly_target *x = a, *y = b;
    return (x->offset > y->offset) - (x->offset < y->offset);
}

/* Neighbours in the factor have many of their sources in common. */
static void sort_targets(cpu_tables *self, const plan *tree) {
    if (!tree->target_count) return;
    memcpy(self->targets, tree->targets, (size_t)tree->target_count * sizeof *self->targets);
    for (const phase *p = tree->phases; p < tree->phases + plan_phase_count(tree); p++)
        qsort(self->targets + p->first_target, (size_t)(p->end_target - p->first_target),
              sizeof *self->targets, by_offset);
}

static aw_status prepare(aw_cholesky *solver) {
    cpu_tables made = lay_out(solver, &(arena){solver->tables, 0});
    made.instructions = best_instruction_set();
    describe_rows(&made, &solver->plan);
    sort_targets(&made, &solver->plan);
    TRY(cpu_schedule(&made, &solver->plan));
    TRY(cpu_place_values(&made, solver));
    cpu_tables *self = malloc(sizeof *self);
    if (!self) return out_of_host_memory();
    *self = made;
    solver->engine_state = self;
    solver->guards.tables = (row_tables){solver->plan.row_at, solver->pattern.first_rows,
                                         made.diagonal_places, made.diagonal_values};
    return AW_OK;
}

static void release(aw_cholesky *solver) {
    free(solver->engine_state);
    solver->engine_state = NULL;
}

const engine cpu_engine = {
    .costs = costs,
    .measure = measure,
    .prepare = prepare,
    .release = release,
    .load = cpu_load,
    .eliminate = cpu_eliminate,
    .solve = cpu_solve,
    .for_items = cpu_for_items,
    .inspect = cpu_inspect,
};
