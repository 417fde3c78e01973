#include "cholesky/iterate/product.h"

#include "cholesky/arrays.h"

enum {
    THREADS = 256,
    EMULATED_THREADS = 64,
    TERMS_FOR_A_LANE = 16,
    ROWS_FOR_A_LONE_THREAD = 256,
    /* A constraint may have all the variables, and one sum of them would round by too much. */
    RUN_OF_A_CONSTRAINT = 256,
};

int32_t block_threads(const aw_cholesky *solver, int32_t for_gpu) {
    if (!device_is_host(solver->device)) return for_gpu;
    return solver->analysis->engine == &gpu_engine ? EMULATED_THREADS : 1;
}

int32_t row_groups_lanes(const row_groups *self, int32_t block) {
    const aw_block_map *map = self->map;
    int64_t entries = map->starts[block + 1] - map->starts[block], terms = 0;
    for (int64_t e = map->starts[block]; e < map->starts[block + 1]; e++)
        terms += map->first_rows[map->columns[e] + 1] - map->first_rows[map->columns[e]];
    int32_t lanes = 1;
    while (lanes < self->threads && lanes < entries && lanes * TERMS_FOR_A_LANE < terms) lanes *= 2;
    return lanes;
}

void row_groups_add(row_groups *self, int32_t block, int32_t first_row, int32_t count,
                    int32_t lanes) {
    if (self->groups.failed) return;
    int32_t room = self->threads == 1 ? ROWS_FOR_A_LONE_THREAD : self->threads / lanes;
    row_group *last =
        self->is_open ? (row_group *)self->groups.bytes + self->group_count - 1 : NULL;
    if (last && last->lanes == lanes && count <= room - last->count) {
        last->count += count;
    } else {
        buffer_append(&self->groups, &(row_group){self->row_count, count, lanes},
                      sizeof(row_group));
        self->group_count++;
        self->is_open = true;
    }
    for (int32_t row = first_row; row < first_row + count; row++) {
        while (self->map->first_rows[block + 1] <= row) block++;
        buffer_append(&self->rows, &(listed_row){row, block}, sizeof(listed_row));
    }
    self->row_count += count;
}

void row_groups_free(row_groups *self) {
    buffer_free(&self->rows);
    buffer_free(&self->groups);
}

/* The longest rows go first, so that none is left running alone at the end. */
static aw_status deal_rows(const aw_cholesky *solver, int64_t cut, row_groups *self) {
    const aw_block_map *map = self->map;
    int32_t *lanes_of;
    if (!NEW_ARRAY(lanes_of, map->size)) return out_of_host_memory();
    for (int32_t block = 0; block < map->size; block++)
        if (is_after_cut(solver, block, cut)) lanes_of[block] = row_groups_lanes(self, block);
    for (int32_t lanes = self->threads; lanes > 0; lanes /= 2)
        for (int32_t block = 0; block < map->size; block++) {
            if (lanes_of[block] != lanes) continue;
            for (int32_t row = map->first_rows[block]; row < map->first_rows[block + 1]; row++)
                row_groups_add(self, block, row, 1, lanes);
        }
    free(lanes_of);
    return self->rows.failed || self->groups.failed ? out_of_host_memory() : AW_OK;
}

/* One block of threads takes a whole row, so such a constraint is worth the largest there is. */
static bool wants_largest_blocks(const aw_cholesky *solver, const product *self,
                                 const aw_block_map *map) {
    enum { LONG_ROW = 32 * THREADS };
    if (!is_signed(&solver->factor) || self->threads != THREADS ||
        aw_kernel_describe(self->kernel)->max_block_threads < MOST_BLOCK_THREADS ||
        aw_kernel_describe(self->bound_kernel)->max_block_threads < MOST_BLOCK_THREADS)
        return false;
    for (int64_t block = 0; block < map->size; block++)
        if (map->starts[block + 1] - map->starts[block] > LONG_ROW) return true;
    return false;
}

static const char product_kind;

static aw_status product_create(aw_cholesky *solver, int64_t cut, auxiliary **created) {
    int64_t precision = solver->options.precision;
    if (cut == CALLERS_VALUES && precision == AW_PRECISION_MIXED) precision = AW_PRECISION_DOUBLE;
    product made = {.auxiliary = {.kind = &product_kind, .variant = cut},
                    .threads = block_threads(solver, THREADS)};
    const char *types = precision_types(precision);
    aw_block_map for_host;
    TRY(builtin_kernel(solver->device, &made.kernel, "multiply<%s>", types));
    TRY(builtin_kernel(solver->device, &made.bound_kernel, "bound_residual<%s>", types));
    TRY(map_at(solver, cut, &for_host, &made.map));
    if (wants_largest_blocks(solver, &made, &for_host)) made.threads = MOST_BLOCK_THREADS;

    row_groups dealt = {.map = &for_host, .threads = made.threads};
    aw_status status = deal_rows(solver, cut, &dealt);
    made.row_count = dealt.row_count;
    made.group_count = dealt.group_count;
    if (status == AW_OK)
        status = auxiliary_add(
            solver, &made.auxiliary, sizeof made,
            DEVICE_ARRAYS(DEVICE_ARRAY(made.rows, made.row_count, dealt.rows.bytes),
                          DEVICE_ARRAY(made.groups, made.group_count, dealt.groups.bytes)),
            created);
    row_groups_free(&dealt);
    return status;
}

aw_status product_at(aw_stream *stream, aw_cholesky *solver, int64_t cut, const char *caller,
                     const product **found) {
    auxiliary *kept = auxiliary_find(solver, &product_kind, cut);
    if (!kept && stream->capture)
        return invalid(
            "%s: its first use takes memory, and cannot be captured. Call it once before", caller);
    if (!kept) TRY(product_create(solver, cut, &kept));
    *found = (const product *)kept;
    return AW_OK;
}

mapped_matrix matrix_of_values(const aw_cholesky *solver, const product *by, const void *values,
                               const aw_values_options *options) {
    return (mapped_matrix){.map = by->map,
                           .values = values,
                           .added_diagonal = options->added_diagonal,
                           .stride = options->stride,
                           .rows = solver->info.rows,
                           .diagonal_scale = 1 + options->relative_damping,
                           .damping = options->damping,
                           .run = is_signed(&solver->factor) ? RUN_OF_A_CONSTRAINT : INT32_MAX};
}

mapped_matrix matrix_as_kept(const aw_cholesky *solver, const product *by, const void *diagonal) {
    return matrix_of_values(solver, by, solver->factor.guards.kept_values,
                            AW_VALUES_OPTIONS(.stride = solver->info.value_count,
                                              .relative_damping = -1, .added_diagonal = diagonal));
}

mapped_matrix matrix_of_storage(const aw_cholesky *solver, const product *by) {
    return matrix_of_values(solver, by, solver->factor.values,
                            AW_VALUES_OPTIONS(.stride = solver->info.storage_size));
}

aw_status product_launch(aw_stream *stream, const product *self, const mapped_matrix *a,
                         vector_batch batch, double alpha, vector_set x, double beta,
                         vector_set addend, vector_set y) {
    if (!self->group_count) return AW_OK;
    aw_shape shape = shape_of(self->group_count, batch.total, self->threads);
    return aw_launch(stream, self->kernel, &shape,
                     AW_ARGS(*a, self->rows, self->groups, batch, alpha, x, beta, addend, y));
}

aw_status product_bound(aw_stream *stream, const product *self, const mapped_matrix *a,
                        vector_batch batch, vector_set x, vector_set b, vector_set y) {
    if (!self->group_count) return AW_OK;
    aw_shape shape = shape_of(self->group_count, batch.total, self->threads);
    return aw_launch(stream, self->bound_kernel, &shape,
                     AW_ARGS(*a, self->rows, self->groups, batch, x, b, y));
}

static aw_status multiply(aw_stream *stream, const aw_cholesky *solver, const product *by,
                          mapped_matrix a, const vectors *rhs, double alpha, double beta) {
    vector_batch batch = {.count = rhs->count, .total = rhs->count * solver->info.members};
    vector_set x = set_of(rhs->b, rhs), y = set_of(rhs->x, rhs);
    return product_launch(stream, by, &a, batch, alpha, x, beta, y, y);
}

aw_status aw_cholesky_multiply(aw_stream *stream, aw_cholesky *solver, const void *values,
                               const aw_values_options *options, const aw_vectors *shape,
                               double alpha, const void *x, double beta, void *y) {
    aw_values_options how;
    vectors rhs;
    const product *by;
    TRY(solver_ready(stream, solver, __func__));
    TRY(solver_read_values(stream, solver, values, options, &how, __func__));
    TRY(solver_read_vectors(stream, solver, shape, x, y, FOR_PRODUCT, &rhs, __func__));
    TRY(solver_check_apart(solver, values, &how, &rhs, "y", __func__));
    TRY(product_at(stream, solver, CALLERS_VALUES, __func__, &by));
    return multiply(stream, solver, by, matrix_of_values(solver, by, values, &how), &rhs, alpha,
                    beta);
}

aw_status aw_cholesky_multiply_schur(aw_stream *stream, aw_cholesky *solver, int64_t cut,
                                     const aw_vectors *shape, double alpha, const void *x,
                                     double beta, void *y) {
    vectors rhs;
    const product *by;
    TRY(solver_ready(stream, solver, __func__));
    TRY(solver_is_at(stream, solver, cut, __func__));
    TRY(solver_read_vectors(stream, solver, shape, x, y, FOR_PRODUCT, &rhs, __func__));
    TRY(product_at(stream, solver, cut, __func__, &by));
    return multiply(stream, solver, by, matrix_of_storage(solver, by), &rhs, alpha, beta);
}
