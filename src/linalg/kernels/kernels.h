/* Our own kernels for dense problems. They run on any device that has a compiler, allocate nothing,
 * and take any count. */
#ifndef LINALG_KERNELS_KERNELS_H
#define LINALG_KERNELS_KERNELS_H

#include "linalg/dense.h"

/* For batches of small matrices, on which the vendors are far from the speed of memory. Each is
 * compiled for its size on first use. */
enum {
    SMALL_PRODUCT_MAX = 32, /* each of m, n and k */
    SMALL_TRIANGLE_MAX = 128,
    SMALL_NAME_CAPACITY = 96,
};

aw_status small_product(aw_stream *stream, const dense_problem *problem); /* GEMM */
aw_status small_factor(aw_stream *stream, const dense_problem *problem);  /* POTRF, with its info */
aw_status small_solve(aw_stream *stream, const dense_problem *problem);   /* TRSM, without */

/* The instance that one of those three would compile for the problem. */
void small_instance_name(const dense_problem *problem, char name[SMALL_NAME_CAPACITY]);

/* Each compiles a kernel, for a routine that must not fail once it has begun to write. */
aw_status small_prepare(aw_stream *stream, const dense_problem *problem);
aw_status kernel_product_prepare(aw_stream *stream);

/* NRM2. `parts` is room for NORM_MOST_PARTS, and the device must reach both it and `result`. */
enum { NORM_MOST_PARTS = 2048 };
aw_status kernel_norm(aw_stream *stream, const dense_problem *problem, double *parts, void *result);

/* GEMM and GEAM, of any size. */
aw_status kernel_product(aw_stream *stream, const dense_problem *problem);
aw_status kernel_add(aw_stream *stream, const dense_problem *problem);

/* Compiles what follows, which is all that can keep it from running. */
aw_status kernel_helpers_prepare(aw_stream *stream);

/* dense_helpers.cu explains these. */
aw_status kernel_find_bad_diagonal(aw_stream *stream, const dense_problem *problem,
                                   const batch *matrices, int32_t *info, bool has_earlier);
aw_status kernel_list_members(aw_stream *stream, const dense_problem *problem,
                              const batch *matrices, int64_t first, int count, void **list);

#endif
