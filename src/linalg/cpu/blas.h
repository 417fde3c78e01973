/* The CPU's BLAS, through the Fortran interface, which every implementation has. */
#ifndef LINALG_CPU_BLAS_H
#define LINALG_CPU_BLAS_H

#include "base/library.h"

/* A BLAS has 32-bit or 64-bit integers, often under the same names, and cannot be asked which.
 * They are passed by address and the low half comes first, so a 64-bit integer whose value fits in
 * 32 bits is right for both. */
typedef int64_t blas_int;
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "blas_int needs the low half first");

/* One type serves float and double. Fortran takes the length of each letter after the rest. */
typedef void cpu_gemm_function(const char *trans_a, const char *trans_b, const blas_int *m,
                               const blas_int *n, const blas_int *k, const void *alpha,
                               const void *a, const blas_int *lda, const void *b,
                               const blas_int *ldb, const void *beta, void *c, const blas_int *ldc,
                               size_t trans_a_length, size_t trans_b_length);

typedef const char *blas_letter;
typedef const blas_int *blas_size;

/* For one type. Any but gemm may be missing. */
typedef struct cpu_routines {
    union {
        double (*fp64)(blas_size n, const void *x, blas_size incx, const void *y, blas_size incy);
        float (*fp32)(blas_size n, const void *x, blas_size incx, const void *y, blas_size incy);
    } dot;
    union {
        double (*fp64)(blas_size n, const void *x, blas_size incx);
        float (*fp32)(blas_size n, const void *x, blas_size incx);
    } nrm2;
    void (*axpy)(blas_size n, const void *alpha, const void *x, blas_size incx, void *y,
                 blas_size incy);
    void (*scal)(blas_size n, const void *alpha, void *x, blas_size incx);
    void (*gemv)(blas_letter trans, blas_size m, blas_size n, const void *alpha, const void *a,
                 blas_size lda, const void *x, blas_size incx, const void *beta, void *y,
                 blas_size incy, size_t);
    void (*trsv)(blas_letter triangle, blas_letter trans, blas_letter diagonal, blas_size n,
                 const void *a, blas_size lda, void *x, blas_size incx, size_t, size_t, size_t);
    cpu_gemm_function *gemm;
    void (*symm)(blas_letter side, blas_letter triangle, blas_size m, blas_size n,
                 const void *alpha, const void *a, blas_size lda, const void *b, blas_size ldb,
                 const void *beta, void *c, blas_size ldc, size_t, size_t);
    void (*syrk)(blas_letter triangle, blas_letter trans, blas_size n, blas_size k,
                 const void *alpha, const void *a, blas_size lda, const void *beta, void *c,
                 blas_size ldc, size_t, size_t);
    void (*trsm)(blas_letter side, blas_letter triangle, blas_letter trans, blas_letter diagonal,
                 blas_size m, blas_size n, const void *alpha, const void *a, blas_size lda, void *b,
                 blas_size ldb, size_t, size_t, size_t, size_t);
    void (*potrf)(blas_letter triangle, blas_size n, void *a, blas_size lda, blas_int *info,
                  size_t);
} cpu_routines;

typedef struct cpu_blas {
    cpu_routines d, s;
} cpu_blas;

/* Loads it, once. */
aw_status cpu_blas_get(const cpu_blas **blas);

enum { MOST_THREADS_IN_A_BLAS = 32 }; /* OpenBLAS has a fixed number of buffers */

/* Where it is looked for unless ANYWARP_CPU_BLAS names a file. */
extern const library_search cpu_blas_search;

#endif
