/* The ways to run a dense problem on a GPU through its vendor's libraries. */
#ifndef LINALG_GPU_DENSE_H
#define LINALG_GPU_DENSE_H

#include "linalg/dense.h"
#include "linalg/gpu/blas.h"

/* One matrix or vector. vendor_blas leaves a TRSM's info alone. */
aw_status vendor_blas(aw_stream *stream, const dense_problem *problem);
aw_status vendor_potrf(aw_stream *stream, const dense_problem *problem);

/* A batch of GEMM or of TRSM, without its info. */
aw_status vendor_batch(aw_stream *stream, const dense_problem *problem);

/* TRSM without its info, in blocks of up to SMALL_TRIANGLE_MAX. Once the first has succeeded, the
 * second cannot fail for want of a compiler or a library. */
aw_status blocked_solve_prepare(aw_stream *stream, const dense_problem *problem, int64_t block);
aw_status blocked_solve(aw_stream *stream, const dense_problem *problem, int64_t block);

/* A TRSM that BLAS calls TRSV. */
static inline bool is_solve_of_one_vector(const dense_problem *p) {
    return p->count == 1 && !p->c.members && p->n == 1 && !p->is_right && p->alpha == 1;
}

#endif
