/* Every routine of cuBLAS, with its scalars on the host and then on the device. */
#include "matrices.h"

#include <cublas_v2.h>
#include <string.h>

enum { M = 5, N = 3, K = 4, ALPHA = 2, BETA = -3 };

static cublasHandle_t blas;
static const real *alpha, *beta;
static real *result;
static matrix a[BATCH], b[BATCH], c[BATCH], triangles[BATCH];
static real *on_a, *on_b, *on_triangles;

static long long read_result(void) {
    real value;
    OK(cudaMemcpy(&value, result, sizeof value, cudaMemcpyDefault));
    return (long long)(value < 0 ? value - 0.01 : value + 0.01);
}

static void reductions(void) {
    matrix dot = product(1, 1, K, 1, a[0], b[0], 0, c[0]);
    OK(BLAS(dot)(blas, K, on_a, LD, on_b, 1, result));
    EXPECT(read_result(), dot.cells[0]);
    OK(BLAS(dot)(blas, 0, on_a, LD, on_b, 1, result));
    EXPECT(read_result(), 0);
    OK(cublasDotEx(blas, K, on_a, REAL, LD, on_b, REAL, 1, result, REAL, REAL));
    EXPECT(read_result(), dot.cells[0]);

    const real sides[] = {3, 12, 4};
    OK(BLAS(nrm2)(blas, 3, UPLOAD(sides), 1, result));
    EXPECT(read_result(), 13);
    OK(cublasNrm2Ex(blas, 2, UPLOAD(sides), REAL, 2, result, REAL, REAL));
    EXPECT(read_result(), 5);
}

static void vectors(void) {
    matrix wanted = c[0];
    real *y = UPLOAD(wanted);
    OK(BLAS(axpy)(blas, M, alpha, on_a, LD, y, -1));
    OK(cublasAxpyEx(blas, M, beta, REAL, on_a, REAL, 1, y + LD, REAL, 1, REAL));
    OK(BLAS(scal)(blas, K, alpha, y + 2 * LD, 2));
    OK(cublasScalEx(blas, K, beta, REAL, y + 3 * LD, REAL, 1, REAL));
    OK(BLAS(copy)(blas, M, on_b, 1, y + 4 * LD, 1));
    OK(BLAS(copy)(blas, K, on_b, -LD, y + 5 * LD, 2));
    for (int i = 0; i < M; i++) {
        AT(wanted, M - 1 - i, 0) += ALPHA * AT(a[0], 0, i);
        AT(wanted, i, 1) += BETA * AT(a[0], i, 0);
        AT(wanted, i, 4) = AT(b[0], i, 0);
    }
    for (int i = 0; i < K; i++) {
        AT(wanted, 2 * i, 2) *= ALPHA;
        AT(wanted, i, 3) *= BETA;
        AT(wanted, 2 * i, 5) = AT(b[0], 0, K - 1 - i);
    }
    EXPECT_CELLS("axpy, scal and copy", y, wanted);

    y = UPLOAD(c[0]);
    OK(BLAS(gemv)(blas, CUBLAS_OP_T, K, M, alpha, on_a, LD, on_b, 1, beta, y, 1));
    wanted = product(M, 1, K, ALPHA, transposed(a[0]), b[0], BETA, c[0]);
    EXPECT_CELLS("gemv", y, wanted);
}

static void special_products(void) {
    matrix identity = {{0}}, wanted;
    for (int i = 0; i < LD; i++) AT(identity, i, i) = 1;
    real *out = UPLOAD(c[0]);
    OK(BLAS(geam)(blas, CUBLAS_OP_C, CUBLAS_OP_N, M, N, alpha, on_a, LD, beta, out, LD, out, LD));
    wanted = product(M, N, LD, ALPHA, transposed(a[0]), identity, BETA, c[0]);
    EXPECT_CELLS("geam", out, wanted);

    out = UPLOAD(c[0]);
    OK(BLAS(symm)(blas, CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_UPPER, M, N, alpha, on_a, LD, on_b, LD,
                  beta, out, LD));
    wanted = product(M, N, N, ALPHA, b[0], with_lower(N, transposed(a[0]), a[0]), BETA, c[0]);
    EXPECT_CELLS("symm", out, wanted);
}

static void rank_updates(void) {
    matrix wanted[BATCH];
    for (int i = 0; i < BATCH; i++)
        wanted[i] =
            with_lower(M, product(M, M, K, ALPHA, a[i], transposed(a[i]), BETA, c[i]), c[i]);
    real *out = UPLOAD(c);
    OK(BLAS(syrk)(blas, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, M, K, alpha, on_a, LD, beta, out, LD));
    EXPECT_CELLS("syrk", out, wanted[0]);
#ifndef CUDART_VERSION
    out = UPLOAD(c);
    OK(BLAS(syrkBatched)(blas, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, M, K, alpha,
                         (const real **)members(on_a), LD, beta, members(out), LD, BATCH));
    EXPECT_CELLS("syrkBatched", out, wanted);
    out = UPLOAD(c);
    OK(BLAS(syrkStridedBatched)(blas, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, M, K, alpha, on_a, LD,
                                CELLS, beta, out, LD, CELLS, BATCH));
    EXPECT_CELLS("syrkStridedBatched", out, wanted);
#endif
}

#define LEFT_LOWER \
    CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, M, N, alpha

static void solves(void) {
    matrix sides[BATCH], wanted[BATCH];
    for (int i = 0; i < BATCH; i++) {
        sides[i] = product(M, N, M, 1, triangles[i], c[i], 0, c[i]);
        wanted[i] = product(M, N, 0, 0, a[i], b[i], ALPHA, c[i]);
    }
    real *out = UPLOAD(sides);
    OK(BLAS(trsm)(blas, LEFT_LOWER, on_triangles, LD, out, LD));
    EXPECT_CELLS("trsm", out, wanted[0]);
    out = UPLOAD(sides);
    OK(BLAS(trsmBatched)(blas, LEFT_LOWER, (const real **)members(on_triangles), LD, members(out),
                         LD, BATCH));
    EXPECT_CELLS("trsmBatched", out, wanted);
#ifndef CUDART_VERSION
    out = UPLOAD(sides);
    OK(BLAS(trsmStridedBatched)(blas, LEFT_LOWER, on_triangles, LD, CELLS, out, LD, CELLS, BATCH));
    EXPECT_CELLS("trsmStridedBatched", out, wanted);
#endif
}

#define SHAPE CUBLAS_OP_N, CUBLAS_OP_T, M, N, K, alpha

static void products(bool is_on_host) {
    matrix wanted[BATCH];
    for (int i = 0; i < BATCH; i++)
        wanted[i] = product(M, N, K, ALPHA, a[i], transposed(b[i]), BETA, c[i]);
    const real **each_a = (const real **)members(on_a), **each_b = (const real **)members(on_b);
    real *out = UPLOAD(c);
    OK(BLAS(gemm)(blas, SHAPE, on_a, LD, on_b, LD, beta, out, LD));
    EXPECT_CELLS("gemm", out, wanted[0]);
    out = UPLOAD(c);
    OK(BLAS(gemmBatched)(blas, SHAPE, each_a, LD, each_b, LD, beta, members(out), LD, BATCH));
    EXPECT_CELLS("gemmBatched", out, wanted);
    out = UPLOAD(c);
    OK(BLAS(gemmStridedBatched)(blas, SHAPE, on_a, LD, CELLS, on_b, LD, CELLS, beta, out, LD, CELLS,
                                BATCH));
    EXPECT_CELLS("gemmStridedBatched", out, wanted);
    out = UPLOAD(c);
    OK(cublasGemmEx(blas, SHAPE, on_a, REAL, LD, on_b, REAL, LD, beta, out, REAL, LD, COMPUTE,
                    CUBLAS_GEMM_DEFAULT));
    EXPECT_CELLS("GemmEx", out, wanted[0]);
    out = UPLOAD(c);
    OK(cublasGemmBatchedEx(blas, SHAPE, (const void **)each_a, REAL, LD, (const void **)each_b,
                           REAL, LD, beta, (void **)members(out), REAL, LD, BATCH, COMPUTE,
                           CUBLAS_GEMM_DEFAULT));
    EXPECT_CELLS("GemmBatchedEx", out, wanted);
    out = UPLOAD(c);
    OK(cublasGemmStridedBatchedEx(blas, SHAPE, on_a, REAL, LD, CELLS, on_b, REAL, LD, CELLS, beta,
                                  out, REAL, LD, CELLS, BATCH, COMPUTE, CUBLAS_GEMM_DEFAULT));
    EXPECT_CELLS("GemmStridedBatchedEx", out, wanted);
    if (!is_on_host) return;
    EXPECT(BLAS(gemm)(blas, SHAPE, on_a, M - 1, on_b, LD, beta, out, LD),
           CUBLAS_STATUS_INVALID_VALUE);
#ifdef CUDART_VERSION
    const cublasOperation_t trans_a[] = {CUBLAS_OP_N, CUBLAS_OP_N},
                            trans_b[] = {CUBLAS_OP_T, CUBLAS_OP_N};
    const int m[] = {M, 2}, n[] = {N, 6}, k[] = {K, 7}, leading[] = {LD, LD}, counts[] = {2, 1};
    const real alphas[] = {ALPHA, 1}, betas[] = {BETA, 0};
    wanted[2] = product(2, 6, 7, 1, a[2], b[2], 0, c[2]);
    out = UPLOAD(c);
    OK(BLAS(gemmGroupedBatched)(blas, trans_a, trans_b, m, n, k, alphas, each_a, leading, each_b,
                                leading, betas, members(out), leading, 2, counts));
    EXPECT_CELLS("gemmGroupedBatched", out, wanted);
    out = UPLOAD(c);
    OK(cublasGemmGroupedBatchedEx(blas, trans_a, trans_b, m, n, k, alphas, (const void *)each_a,
                                  REAL, leading, (const void *)each_b, REAL, leading, betas,
                                  (void *)members(out), REAL, leading, 2, counts, COMPUTE));
    EXPECT_CELLS("GemmGroupedBatchedEx", out, wanted);
#endif
}

/* bfloat16 is the top half of a float. */
static void narrow_products(void) {
#ifdef SINGLE
    unsigned short halves[BATCH * CELLS];
    matrix wanted[BATCH];
    for (int i = 0; i < BATCH * CELLS; i++)
        memcpy(&halves[i], (const char *)&a[i / CELLS].cells[i % CELLS] + 2, 2);
    for (int i = 0; i < BATCH; i++)
        wanted[i] = product(LD, LD, LD, ALPHA, transposed(a[i]), a[0], BETA, c[i]);
    const void *narrow = UPLOAD(halves);
    real *out = UPLOAD(c);
    OK(cublasGemmStridedBatchedEx(blas, CUBLAS_OP_T, CUBLAS_OP_N, LD, LD, LD, alpha, narrow,
                                  CUDA_R_16BF, LD, CELLS, narrow, CUDA_R_16BF, LD, 0, beta, out,
                                  REAL, LD, CELLS, BATCH, COMPUTE, CUBLAS_GEMM_DEFAULT));
    EXPECT_CELLS("bfloat16", out, wanted);
#endif
}

static void use_scalars(cublasPointerMode_t mode) {
    static real scalars[] = {ALPHA, BETA, 0};
    cublasPointerMode_t now;
    OK(cublasSetPointerMode(blas, mode));
    OK(cublasGetPointerMode(blas, &now));
    EXPECT(now, mode);
    real *first = mode == CUBLAS_POINTER_MODE_HOST ? scalars : UPLOAD(scalars);
    alpha = first, beta = first + 1, result = first + 2;
}

/* As in conjugate gradients: each run takes its factor from the dot product before it. */
static void captured_with_scalars_on_the_device(cudaStream_t stream) {
    matrix wanted = {{1, 1}};
    real *x = UPLOAD(wanted);
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(BLAS(dot)(blas, 2, x, 1, x, 1, result));
    OK(BLAS(scal)(blas, 2, result, x, 1));
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
    for (int run = 0; run < 2; run++) OK(cudaGraphLaunch(runnable, stream));
    wanted.cells[0] = wanted.cells[1] = 16;
    EXPECT_CELLS("captured", x, wanted);
    OK(cudaGraphExecDestroy(runnable));
    OK(cudaGraphDestroy(graph));
}

static void transfers(cudaStream_t stream) {
    matrix there = c[0], back = c[1], wanted = c[1];
    real *device = UPLOAD(there);
    OK(cublasSetMatrix(2, 2, sizeof(real), a, LD, device, LD));
    OK(cublasSetMatrixAsync(2, 2, sizeof(real), &AT(a[0], 2, 0), LD, device + 2, LD, stream));
    OK(cublasSetVector(2, sizeof(real), &AT(a[0], 4, 0), LD, device + 4, LD));
    OK(cublasSetVectorAsync(2, sizeof(real), &AT(a[0], 5, 0), LD, device + 5, LD, stream));
    OK(cublasGetMatrix(2, 2, sizeof(real), device, LD, &back, LD));
    OK(cublasGetMatrixAsync(2, 2, sizeof(real), device + 2, LD, &AT(back, 2, 0), LD, stream));
    OK(cublasGetVector(2, sizeof(real), device + 4, LD, &AT(back, 4, 0), LD));
    OK(cublasGetVectorAsync(2, sizeof(real), device + 5, LD, &AT(back, 5, 0), LD, stream));
    OK(cudaStreamSynchronize(stream));
    for (int i = 0; i < 12; i++) AT(wanted, i / 2, i % 2) = AT(a[0], i / 2, i % 2);
    EXPECT_CELLS("there and back", UPLOAD(back), wanted);
}

static void settings(void) {
    cublasMath_t math;
    OK(cublasSetMathMode(blas, CUBLAS_PEDANTIC_MATH));
    OK(cublasGetMathMode(blas, &math));
    EXPECT(math, CUBLAS_PEDANTIC_MATH);
    OK(cublasSetMathMode(blas, CUBLAS_DEFAULT_MATH));
    EXPECT(cublasGetMathMode(NULL, &math), CUBLAS_STATUS_NOT_INITIALIZED);
    EXPECT(strcmp(cublasGetStatusName(CUBLAS_STATUS_ALLOC_FAILED), "CUBLAS_STATUS_ALLOC_FAILED"),
           0);
#ifdef CUDART_VERSION
    int version = 0;
    OK(cublasGetVersion(blas, &version));
    EXPECT(version >= 120000 && *cublasGetStatusString(CUBLAS_STATUS_ALLOC_FAILED), 1);
#endif
}

int main(void) {
    cudaStream_t stream, now;
    for (int i = 0; i < BATCH; i++) {
        a[i] = any_matrix();
        b[i] = any_matrix();
        c[i] = any_matrix();
        triangles[i] = any_triangle();
    }
    on_a = UPLOAD(a), on_b = UPLOAD(b), on_triangles = UPLOAD(triangles);
    OK(cudaStreamCreate(&stream));
    OK(cublasCreate(&blas));
    settings();
    transfers(stream);
    for (int round = 0; round < 2; round++) {
        use_scalars(round ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST);
        reductions();
        vectors();
        special_products();
        rank_updates();
        solves();
        products(round == 0);
        narrow_products();
        OK(cublasSetStream(blas, stream));
    }
    OK(cublasGetStream(blas, &now));
    EXPECT(now == stream, 1);
    captured_with_scalars_on_the_device(stream);
    EXPECT(cudaGetLastError(), cudaSuccess);
    OK(cublasDestroy(blas));
    OK(cudaStreamDestroy(stream));
    OK(cudaDeviceReset());
}
