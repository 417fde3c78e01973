/* The tables and the memory that safeguards.cuh explains. */
#include "cholesky/arrays.h"
#include "cholesky/engine.h"

static bool is_mixed(const numeric *factor) { return factor->factor_type != factor->value_type; }

static bool is_indefinite(const numeric *factor) {
    return factor->analysis->kind == AW_MATRIX_SYMMETRIC;
}

static bool needs_elements(const numeric *factor) {
    return is_mixed(factor) || is_indefinite(factor);
}

static void lay_out_indefinite(safeguards *self, uint64_t flags, arena *memory) {
    int64_t all_rows = self->members * self->rows;
    size_t bytes = scalars[self->value_type].bytes;
    self->rules = arena_take(memory, all_rows, sizeof *self->rules);
    self->row_sizes = arena_take(memory, all_rows, sizeof *self->row_sizes);
    self->kept_diagonal = arena_take(memory, all_rows, bytes);
    self->shifted_diagonal = arena_take(memory, all_rows, bytes);
    if (!(flags & AW_CHOLESKY_UNREFINED) || !(flags & AW_CHOLESKY_ALLOW_SINGULAR))
        self->kept_values = arena_take(memory, self->members, (size_t)self->value_count * bytes);
}

void safeguards_lay_out(numeric *factor, uint64_t flags, arena *memory) {
    const pattern *matrix = &factor->analysis->pattern;
    int64_t members = factor->members, rows = factor->plan->size;
    safeguards *self = &factor->guards;
    *self = (safeguards){.rows = rows,
                         .blocks = matrix->size,
                         .value_count = pattern_value_count(matrix),
                         .mirror_count = matrix->mirror_count,
                         .factor_size = factor->plan->factor_size,
                         .members = members,
                         .factor_type = factor->factor_type,
                         .value_type = factor->value_type,
                         .epsilon = scalars[factor->factor_type].epsilon,
                         .least_normal = scalars[factor->factor_type].least_normal,
                         .factor = factor->values,
                         .diagonal = factor->diagonal};
    self->roundings = arena_take(memory, rows, sizeof *self->roundings);
    self->mirrors = arena_take(memory, self->mirror_count, sizeof *self->mirrors);
    self->diagnoses = arena_take(memory, members, sizeof *self->diagnoses);
    self->probe_b = arena_take(memory, members * rows, scalars[self->value_type].bytes);
    self->probe_x = arena_take(memory, members * rows, scalars[self->value_type].bytes);
    if (needs_elements(factor))
        self->elements = arena_take(memory, self->value_count, sizeof *self->elements);
    if (is_indefinite(factor)) lay_out_indefinite(self, flags, memory);
    if (!is_mixed(factor)) return;
    self->scales = arena_take(memory, members * rows, sizeof(double));
    self->scaled_diagonal = arena_take(memory, members * rows, sizeof(double));
    self->scaled_values = arena_take(memory, members, (size_t)self->value_count * sizeof(double));
}

/* A sum of k terms is off by k / 2 epsilons at worst and by sqrt(k) as a rule, but equal terms, as
 * a graph's Laplacian has, all round the same way. A row has a term for each column of L in it.
 *
 * The caller's own sums have rounded A before that. A float can spare less for them: with a
 * double's margin it would refuse problems that it solves to two digits. */
static void count_roundings(const plan *self, scalar type, float *roundings) {
    const float at_least = type == SCALAR_DOUBLE ? 32 : 6, for_each_term = 0.125F;
    for (int32_t position = 0; position < self->size; position++) roundings[position] = 0;
    for (const supernode *f = self->supernodes; f < self->supernodes + self->supernode_count; f++)
        for (int32_t i = 0; i < f->height; i++)
            roundings[self->rows[f->rows + i]] += (float)MIN(i, f->width);
    for (int32_t position = 0; position < self->size; position++)
        roundings[position] = at_least + for_each_term * roundings[position];
}

static aw_status fill_and_upload(numeric *factor, void *staging) {
    const safeguards *self = &factor->guards;
    const symbolic *analysis = factor->analysis;
    factor->guards.tables = analysis->row_tables;
    count_roundings(factor->plan, factor->factor_type, staging);
    TRY(upload_table(analysis->device, self->roundings, staging,
                     (size_t)self->rows * sizeof *self->roundings));
    if (self->mirror_count) {
        TRY(pattern_list_mirrors(&analysis->pattern, analysis->threads, staging));
        TRY(upload_table(analysis->device, self->mirrors, staging,
                         (size_t)self->mirror_count * sizeof *self->mirrors));
    }
    if (!needs_elements(factor)) return AW_OK;
    pattern_list_elements(&analysis->pattern, staging);
    return upload_table(analysis->device, self->elements, staging,
                        (size_t)self->value_count * sizeof *self->elements);
}

aw_status safeguards_prepare(numeric *factor) {
    const safeguards *self = &factor->guards;
    size_t largest = MAX((size_t)self->rows * sizeof *self->roundings,
                         (size_t)self->mirror_count * sizeof *self->mirrors);
    if (needs_elements(factor))
        largest = MAX(largest, (size_t)self->value_count * sizeof *self->elements);
    void *staging = malloc(largest + 1);
    aw_status status = staging ? fill_and_upload(factor, staging) : out_of_host_memory();
    free(staging);
    return status;
}
