/* Multiplying by the matrix, or by a Schur complement, through its block map. */
#ifndef CHOLESKY_ITERATE_PRODUCT_H
#define CHOLESKY_ITERATE_PRODUCT_H

#include "base/buffer.h"
#include "cholesky/iterate/iterate_layout.cuh"
#include "cholesky/maps.h"

/* The matrix's type and the vectors', as kernels' names spell them. */
static inline const char *precision_types(int64_t precision) {
    if (precision == AW_PRECISION_MIXED) return "float, double";
    return precision == AW_PRECISION_FLOAT ? "float, float" : "double, double";
}

/* The threads in a block: `for_gpu`, but on the CPU one, which never waits at a barrier. */
int32_t block_threads(const aw_cholesky *solver, int32_t for_gpu);

/* The grid's second axis is short, so kernels stride along it. */
static inline aw_shape shape_of(int64_t blocks, int64_t along_y, int32_t threads) {
    return (aw_shape){.grid = {(size_t)blocks, (size_t)MIN(along_y, 65535)},
                      .block = {(size_t)threads}};
}

/* Rows as they are dealt to groups, on the host. */
typedef struct row_groups {
    const aw_block_map *map;
    int32_t threads;
    buffer rows, groups;
    int32_t row_count, group_count;
    bool is_open; /* more rows may join the last group */
} row_groups;

/* The threads that each row of this block is worth. */
int32_t row_groups_lanes(const row_groups *self, int32_t block);
/* The rows go to one group. The first of them is in `block`. */
void row_groups_add(row_groups *self, int32_t block, int32_t first_row, int32_t count,
                    int32_t lanes);
void row_groups_free(row_groups *self);

typedef struct product {
    auxiliary auxiliary;
    aw_kernel *kernel, *bound_kernel;
    aw_block_map map;
    const listed_row *rows; /* all that are after the cut */
    const row_group *groups;
    int32_t row_count, group_count, threads;
} product;

/* `cut` may be CALLERS_VALUES. */
aw_status product_at(aw_stream *stream, aw_cholesky *solver, int64_t cut, const char *caller,
                     const product **found);

mapped_matrix matrix_of_values(const aw_cholesky *solver, const product *by, const void *values,
                               const aw_values_options *options);
/* The solver's copy of an indefinite matrix, with one of its two diagonals. */
mapped_matrix matrix_as_kept(const aw_cholesky *solver, const product *by, const void *diagonal);
mapped_matrix matrix_of_storage(const aw_cholesky *solver, const product *by);

/* y = alpha A x + beta addend */
aw_status product_launch(aw_stream *stream, const product *self, const mapped_matrix *a,
                         vector_batch batch, double alpha, vector_set x, double beta,
                         vector_set addend, vector_set y);

/* y = |A| |x| + |b| */
aw_status product_bound(aw_stream *stream, const product *self, const mapped_matrix *a,
                        vector_batch batch, vector_set x, vector_set b, vector_set y);

static inline vector_set set_of(const void *first, const vectors *rhs) {
    return (vector_set){(void *)first, rhs->leading, rhs->stride};
}

#endif
