/* A BLAS that gets one value wrong, in the call that FICKLE_BLAS_CALL numbers from 1. It does only
 * the product that burn asks for: A transposed, times B. */
#include <stdatomic.h>
#include <stdlib.h>

void sgemm_(const char *trans_a, const char *trans_b, const int *m, const int *n, const int *k,
            const float *alpha, const float *a, const int *lda, const float *b, const int *ldb,
            const float *beta, float *c, const int *ldc) {
    static atomic_long calls;
    const char *fickle = getenv("FICKLE_BLAS_CALL");
    if (!fickle || *trans_a != 'T' || *trans_b != 'N' || *alpha != 1 || *beta != 0) abort();
    for (long j = 0; j < *n; j++)
        for (long i = 0; i < *m; i++) {
            float sum = 0;
            for (long p = 0; p < *k; p++) sum += a[i * *lda + p] * b[j * *ldb + p];
            c[j * *ldc + i] = sum;
        }
    if (++calls == strtol(fickle, NULL, 10)) c[0] = 1e30f;
}

void dgemm_(void) { abort(); }
