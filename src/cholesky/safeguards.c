#include "cholesky/safeguards.h"

#include "cholesky/arrays.h"

static bool is_mixed(const aw_cholesky *solver) {
    return solver->options.precision == AW_PRECISION_MIXED;
}

void safeguards_describe(aw_cholesky *solver) {
    const pattern *matrix = &solver->pattern;
    solver->guards = (safeguards){.rows = solver->plan.size,
                                  .blocks = matrix->size,
                                  .value_count = matrix->value_starts[matrix->size],
                                  .mirror_count = pattern_count_mirrors(matrix),
                                  .factor_size = solver->plan.factor_size,
                                  .has_double_factor = solver->factors.is_double,
                                  .has_double_values = solver->has_double_values};
}

void safeguards_lay_out_tables(aw_cholesky *solver, arena *memory) {
    safeguards *self = &solver->guards;
    self->roundings = arena_take(memory, self->rows, sizeof *self->roundings);
    self->mirrors = arena_take(memory, self->mirror_count, sizeof *self->mirrors);
    if (is_mixed(solver))
        self->elements = arena_take(memory, self->value_count, sizeof *self->elements);
}

void safeguards_lay_out_members(aw_cholesky *solver, int64_t members, arena *memory) {
    safeguards *self = &solver->guards;
    size_t rows = (size_t)self->rows;
    self->members = members;
    self->factor = solver->factors.values;
    self->diagonal = solver->diagonal;
    self->diagnoses = arena_take(memory, members, sizeof *self->diagnoses);
    self->probe_b = arena_take(memory, members, rows * real_bytes(solver->has_double_values));
    self->probe_x = arena_take(memory, members, rows * real_bytes(solver->has_double_values));
    if (!is_mixed(solver)) return;
    self->scales = arena_take(memory, members, rows * sizeof(double));
    self->scaled_diagonal = arena_take(memory, members, rows * sizeof(double));
    self->scaled_values = arena_take(memory, members, (size_t)self->value_count * sizeof(double));
}

/* A sum of k terms is off by k / 2 epsilons at worst and by sqrt(k) as a rule, but equal terms, as
 * a graph's Laplacian has, all round the same way. A row has a term for each column of L in it.
 *
 * The caller's own sums have rounded A before that. A float can spare less for them: with a
 * double's margin it would refuse problems that it solves to two digits. */
static void count_roundings(const plan *self, bool is_double, float *roundings) {
    const float at_least = is_double ? 32 : 6, for_each_term = 0.125F;
    for (int32_t position = 0; position < self->size; position++) roundings[position] = 0;
    for (const supernode *f = self->supernodes; f < self->supernodes + self->supernode_count; f++)
        for (int32_t i = 0; i < f->height; i++)
            roundings[self->rows[f->rows + i]] += (float)MIN(i, f->width);
    for (int32_t position = 0; position < self->size; position++)
        roundings[position] = at_least + for_each_term * roundings[position];
}

static aw_status fill_and_upload(aw_cholesky *solver, void *staging) {
    const safeguards *self = &solver->guards;
    count_roundings(&solver->plan, solver->factors.is_double, staging);
    TRY(solver_upload(solver, (void *)self->roundings, staging,
                      (size_t)self->rows * sizeof *self->roundings));
    if (self->mirror_count) {
        TRY(pattern_list_mirrors(&solver->pattern, staging));
        TRY(solver_upload(solver, (void *)self->mirrors, staging,
                          (size_t)self->mirror_count * sizeof *self->mirrors));
    }
    if (!is_mixed(solver)) return AW_OK;
    pattern_list_elements(&solver->pattern, staging);
    return solver_upload(solver, (void *)self->elements, staging,
                         (size_t)self->value_count * sizeof *self->elements);
}

aw_status safeguards_fill_tables(aw_cholesky *solver) {
    const safeguards *self = &solver->guards;
    size_t largest = MAX((size_t)self->rows * sizeof *self->roundings,
                         (size_t)self->mirror_count * sizeof *self->mirrors);
    if (is_mixed(solver))
        largest = MAX(largest, (size_t)self->value_count * sizeof *self->elements);
    void *staging = malloc(largest + 1);
    aw_status status = staging ? fill_and_upload(solver, staging) : out_of_host_memory();
    free(staging);
    return status;
}
