/* A BLAS by the definition, which prints each call so that a test can tell that it was used. */
#include <stdint.h>
#include <stdio.h>

#ifdef WIDE_INTEGERS
typedef int64_t integer;
#else
typedef int32_t integer;
#endif

#ifdef SUFFIXED
#define SYMBOL(name) name##_64_
#else
#define SYMBOL(name) name##_
#endif

#define DEFINE_GEMM(name, type)                                                       \
    typedef type name##_real;                                                         \
    void SYMBOL(name)(const char *trans_a, const char *trans_b, const integer *m,     \
                      const integer *n, const integer *k, const name##_real *alpha,   \
                      const name##_real *a, const integer *lda, const name##_real *b, \
                      const integer *ldb, const name##_real *beta, name##_real *c,    \
                      const integer *ldc) {                                           \
        printf("%s with %zu-byte integers\n", __func__, sizeof(integer));             \
        for (int64_t j = 0; j < *n; j++)                                              \
            for (int64_t i = 0; i < *m; i++) {                                        \
                name##_real sum = 0, *result = &c[j * *ldc + i];                      \
                for (int64_t p = 0; p < *k; p++)                                      \
                    sum += a[*trans_a == 'N' ? p * *lda + i : i * *lda + p] *         \
                           b[*trans_b == 'N' ? j * *ldb + p : p * *ldb + j];          \
                *result = *alpha * sum + (*beta == 0 ? 0 : *beta * *result);          \
            }                                                                         \
    }

DEFINE_GEMM(dgemm, double)
DEFINE_GEMM(sgemm, float)
