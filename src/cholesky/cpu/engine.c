/* The CPU engine's costs, memory and tables. */
#include "cholesky/cpu/engine.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_STACK = 1 << 17 }; /* elements: about what a core's own cache holds */

double cpu_solve_time(double width, double height) {
    return 0.05 + 0.002 * height + 0.0005 * width * height;
}

/* A fixed part, the chain of pivots, moving the frontal matrix, and the arithmetic. */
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
static cost_model costs(const aw_device_info *device UNUSED) {
    return (cost_model){front_work, front_delay, .workers = 4, .most_children = 64,
                        .padded_above = 48};
}

static cpu_tables lay_out(const symbolic *analysis, arena *memory) {
    const plan *tree = &analysis->plan;
    cpu_tables self = {0};
    self.phases = arena_take(memory, plan_phase_count(tree), sizeof *self.phases);
    self.tasks = arena_take(memory, tree->supernode_count, sizeof *self.tasks);
    self.stack_places = arena_take(memory, tree->supernode_count, sizeof *self.stack_places);
    self.owed_places = arena_take(memory, tree->supernode_count, sizeof *self.owed_places);
    self.runs = arena_take(memory, tree->row_count, sizeof *self.runs);
    self.caller_rows = arena_take(memory, tree->row_count, sizeof *self.caller_rows);
    self.targets = arena_take(memory, tree->target_count, sizeof *self.targets);
    self.page_starts = arena_take(memory, tree->factor_size / PAGE + 2, sizeof *self.page_starts);
    self.entries =
        arena_take(memory, pattern_value_count(&analysis->pattern), sizeof *self.entries);
    self.diagonal_places = arena_take(memory, tree->size, sizeof *self.diagonal_places);
    self.diagonal_values = arena_take(memory, tree->size, sizeof *self.diagonal_values);
    return self;
}

static size_t table_bytes(const symbolic *analysis) {
    arena memory = {0};
    lay_out(analysis, &memory);
    return memory.used;
}

static int32_t stack_size(const plan *tree) {
    return (int32_t)MIN(tree->contributions_size, LARGEST_STACK);
}

cpu_scratch cpu_scratch_at(const numeric *factor, void *base) {
    const plan *tree = factor->plan;
    int64_t threads = (int64_t)factor->analysis->threads;
    size_t bytes = scalars[factor->factor_type].bytes;
    arena parts = {base, 0};
    cpu_scratch self = {.stack_bytes = round_up((size_t)stack_size(tree) * bytes, CACHE_LINE),
                        .progress_size =
                            round_up((size_t)tree->tallest / LEAST_TILE + 2, CACHE_LINE)};
    self.workers = arena_take(&parts, threads, sizeof *self.workers);
    self.stacks = arena_take(&parts, threads, self.stack_bytes);
    self.progress = arena_take(&parts, threads, self.progress_size * sizeof *self.progress);
    self.counters =
        arena_take(&parts, factor->members * tree->supernode_count, sizeof *self.counters);
    self.contributions =
        arena_take(&parts, factor->members, (size_t)tree->contributions_size * bytes);
    self.bytes = parts.used;
    return self;
}

static size_t scratch_bytes(const numeric *factor) { return cpu_scratch_at(factor, NULL).bytes; }

static size_t workspace_bytes(const numeric *factor, int64_t capacity) {
    arena parts = {0};
    arena_take(&parts, factor->members * capacity,
               (size_t)(factor->plan->size + factor->plan->row_count) * sizeof(double));
    return parts.used;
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

/* Neighbours in the factor have many of their sources in common. */
static void sort_targets(cpu_tables *self, const plan *tree) {
    for (const phase *p = tree->phases; p < tree->phases + plan_phase_count(tree); p++)
        for (int64_t t = p->first_target; t < p->end_target; t++)
            self->targets[p->first_target + tree->targets[t].rank] = tree->targets[t];
}

static aw_status prepare(symbolic *analysis) {
    cpu_tables *self = analysis->schedule = malloc(sizeof *self);
    if (!self) return out_of_host_memory();
    if (!analysis->tables) __builtin_unreachable(); /* which the analyzer cannot know */
    *self = lay_out(analysis, &(arena){analysis->tables, 0});
    self->instructions = best_instruction_set();
    self->stack_size = stack_size(&analysis->plan);
    analysis->row_tables = (row_tables){analysis->plan.row_at, analysis->pattern.first_rows,
                                        self->diagonal_places, self->diagonal_values};
    describe_rows(self, &analysis->plan);
    sort_targets(self, &analysis->plan);
    TRY(cpu_schedule(self, analysis));
    return cpu_place_values(self, analysis);
}

static aw_status load_kernels(numeric *factor UNUSED) { return AW_OK; }

const engine cpu_engine = {costs,     table_bytes,    scratch_bytes, workspace_bytes,
                           prepare,   load_kernels,   cpu_load,      cpu_eliminate,
                           cpu_solve, cpu_solve_many, cpu_for_items, cpu_inspect};
