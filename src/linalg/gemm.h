/* A matrix product that has been checked, and the ways to compute one. */
#ifndef LINALG_GEMM_H
#define LINALG_GEMM_H

#include "runtime/runtime.h"

/* C is not empty. If A and B must not be read, then k and alpha are both 0. Alpha and beta are
 * exact in the type of C. */
typedef struct gemm_problem {
    aw_format format;
    bool trans_a, trans_b;
    int64_t m, n, k;
    double alpha, beta;
    const void *a, *b;
    void *c;
    int64_t lda, ldb, ldc;
} gemm_problem;

/* Whether a BLAS with 32-bit integers can take it. */
static inline bool gemm_fits_32_bits(const gemm_problem *p) {
    return (p->m | p->n | p->k | p->lda | p->ldb | p->ldc) <= INT32_MAX;
}

aw_status cpu_gemm_supports(void);
aw_status cpu_gemm(aw_stream *stream, const gemm_problem *problem);

aw_status gpu_gemm_supports(aw_device *device, aw_format format);
aw_status gpu_gemm(aw_stream *stream, const gemm_problem *problem);

/* Our own kernel, which takes any problem on any device that has a compiler. */
aw_status kernel_gemm(aw_stream *stream, const gemm_problem *problem);
extern const aw_compile_options gemm_recipe;

/* For a CPU's BLAS: writes doubles for FP64, and floats for any other format. No value changes. */
void widen_operands(aw_format format, const void *from, size_t count, void *to);

#endif
