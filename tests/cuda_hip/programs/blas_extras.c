/* More of cuBLAS: searches, rank-one updates, LU factors, and halves. */
#include "matrices.h"

#include <cublas_v2.h>
#include <stdint.h>

#ifdef SINGLE
#define LARGEST cublasIsamax
#define SMALLEST cublasIsamin
#else
#define LARGEST cublasIdamax
#define SMALLEST cublasIdamin
#endif

enum { M = 5, N = 4 };
static cublasHandle_t blas;
static const real two = 2, three = 3;

static void searches(void) {
    enum { LONG = 140000 };
    static real x[LONG];
    real sum, wanted = 0;
    int place;
    for (int i = 0; i < LONG; i++) x[i] = (real)(i % 2 ? 2 : -3);
    x[70000] = -9, x[70512] = 9, x[99999] = 1, x[100001] = -1;
    for (int i = 0; i < LONG; i++) wanted += x[i] < 0 ? -x[i] : x[i];
    real *d = UPLOAD(x);
    OK(BLAS(asum)(blas, LONG, d, 1, &sum));
    EXPECT(sum, wanted);
    OK(LARGEST(blas, LONG / 2, d, 2, &place));
    EXPECT(place, 35001);
    OK(LARGEST(blas, 0, d, 1, &place));
    EXPECT(place, 0);
    int *on_device = UPLOAD(place);
    OK(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
    OK(SMALLEST(blas, LONG, d, 1, on_device));
    OK(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_HOST));
    OK(cudaMemcpy(&place, on_device, sizeof place, cudaMemcpyDeviceToHost));
    EXPECT(place, 100000);
}

static void updates(void) {
    matrix a = any_matrix(), b = any_matrix(), wanted = a;
    real *da = UPLOAD(a), *db = UPLOAD(b);
    OK(BLAS(swap)(blas, N, da, 1, da + 2 * LD, -1));
    for (int i = 0; i < N; i++)
        AT(wanted, i, 0) = AT(a, N - 1 - i, 2), AT(wanted, i, 2) = AT(a, N - 1 - i, 0);
    EXPECT_CELLS("swap", da, wanted);

    a = wanted;
    OK(BLAS(rot)(blas, N, da, LD, da + 1, LD, &two, &three));
    for (int i = 0; i < N; i++) {
        AT(wanted, 0, i) = 2 * AT(a, 0, i) + 3 * AT(a, 1, i);
        AT(wanted, 1, i) = 2 * AT(a, 1, i) - 3 * AT(a, 0, i);
    }
    EXPECT_CELLS("rot", da, wanted);

    OK(BLAS(ger)(blas, M, N, &two, db, 1, db, LD, da, LD));
    wanted = product(M, N, 1, 2, b, b, 1, wanted);
    EXPECT_CELLS("ger", da, wanted);
    EXPECT(BLAS(ger)(blas, M, N, &two, db, 1, db, LD, da, M - 1), CUBLAS_STATUS_INVALID_VALUE);

    OK(BLAS(dgmm)(blas, CUBLAS_SIDE_RIGHT, M, N, da, LD, db, 2, da, LD));
    OK(BLAS(dgmm)(blas, CUBLAS_SIDE_LEFT, M, N, da, LD, db, 1, da, LD));
    for (int i = 0; i < M * N; i++)
        AT(wanted, i % M, i / M) *= b.cells[2 * (i / M)] * b.cells[i % M];
    EXPECT_CELLS("dgmm", da, wanted);
}

static void matrix_and_vector(void) {
    matrix lower = any_triangle(), x = any_matrix(), y = any_matrix();
    matrix whole = with_lower(M, lower, transposed(lower));
    real *dl = UPLOAD(lower), *dx = UPLOAD(x), *dy = UPLOAD(y);
    OK(BLAS(symv)(blas, CUBLAS_FILL_MODE_LOWER, M, &two, dl, LD, dx, LD, &three, dy, 1));
    matrix wanted = product(M, 1, M, 2, whole, transposed(x), 3, y);
    EXPECT_CELLS("symv", dy, wanted);
    for (int flips = 0; flips < 2; flips++) {
        matrix b = transposed(product(M, 1, M, 1, flips ? transposed(lower) : lower, x, 0, x));
        real *db = UPLOAD(b);
        OK(BLAS(trsv)(blas, CUBLAS_FILL_MODE_LOWER, flips ? CUBLAS_OP_T : CUBLAS_OP_N,
                      CUBLAS_DIAG_NON_UNIT, M, dl, LD, db, LD));
        wanted = transposed(x);
        EXPECT_CELLS("trsv", db, wanted);
    }
}

/* The rows of L U are shuffled. L's entries are below 1, so pivoting must find them again. */
static void lu(void) {
    matrix a[BATCH], factors[BATCH], x[BATCH], b[2][BATCH];
    for (int i = 0; i < BATCH; i++) {
        matrix l = any_triangle(), u = transposed(any_triangle());
        for (int cell = 0; cell < CELLS; cell++)
            l.cells[cell] = cell % LD == cell / LD ? 1 : l.cells[cell] / 8;
        a[i] = factors[i] = product(M, M, M, 1, l, u, 0, u);
        for (int cell = 0; cell < M * M; cell++) {
            int row = cell % M, column = cell / M;
            AT(a[i], (row + i) % M, column) = AT(factors[i], row, column);
            AT(factors[i], row, column) = AT(*(row > column ? &l : &u), row, column);
        }
        x[i] = any_matrix();
        b[0][i] = product(M, N, M, 1, a[i], x[i], 0, x[i]);
        b[1][i] = product(M, N, M, 1, transposed(a[i]), x[i], 0, x[i]);
    }
    int numbers[BATCH * M] = {7}, *pivots = UPLOAD(numbers), *infos = UPLOAD(numbers), info;
    real *da = UPLOAD(a), **each = members(da);
    OK(BLAS(getrfBatched)(blas, M, each, LD, pivots, infos, BATCH));
    EXPECT_CELLS("getrf", da, factors);
    for (int flips = 0; flips < 2; flips++) {
        real *db = UPLOAD(b[flips]);
        OK(BLAS(getrsBatched)(blas, flips ? CUBLAS_OP_T : CUBLAS_OP_N, M, N,
                              (const real *const *)each, LD, pivots, members(db), LD, &info,
                              BATCH));
        EXPECT_CELLS("getrs", db, x);
    }
    OK(cudaMemset(da + CELLS + 2 * LD, 0, LD * sizeof *da));
    OK(BLAS(getrfBatched)(blas, M, each, LD, pivots, infos, BATCH));
    OK(cudaMemcpy(numbers, infos, sizeof numbers, cudaMemcpyDeviceToHost));
    EXPECT(10 * numbers[0] + numbers[1], 3);
}

/* Of a whole number that the type holds exactly. */
static uint16_t narrow(int value, cudaDataType type) {
    union {
        float real;
        uint32_t bits;
    } as = {(float)value};
    if (type == CUDA_R_16BF || !value) return (uint16_t)(as.bits >> 16);
    return (uint16_t)((as.bits >> 16 & 0x8000) | (((as.bits & 0x7fffffff) >> 13) - (112 << 10)));
}

static int sign_at(int i) { return (int)((unsigned)i * 2654435761u >> 20) % 3 - 1; }

static void *signs(int first, int count, cudaDataType type) {
    uint16_t *made = malloc((size_t)count * sizeof *made);
    for (int i = 0; i < count; i++) made[i] = narrow(sign_at(first + i), type);
    void *device = upload(made, (size_t)count * sizeof *made);
    free(made);
    return device;
}

static int narrow_at(const void *device, int i) {
    uint16_t bits;
    OK(cudaMemcpy(&bits, (const uint16_t *)device + i, sizeof bits, cudaMemcpyDeviceToHost));
    return bits == 0x8000 ? 0 : bits;
}

/* C = 2 A' B + 3 C, for two members. */
static void narrow_products(cudaDataType type, int n, int form) {
    const int m = n + 1, k = n + 2, step = k * k;
    uint16_t *a = signs(0, 2 * step, type), *b = signs(1, 2 * step, type);
    uint16_t *c = signs(2, 2 * step, type), halves[] = {narrow(2, type), narrow(3, type)};
    void *each[] = {a, a + step, b, b + step, c, c + step}, **pointers = UPLOAD(each);
    const float floats[] = {2, 3};
    bool is_half = type == CUDA_R_16F;
    const void *alpha = is_half ? (const void *)halves : floats;
    const void *beta = is_half ? (const void *)(halves + 1) : floats + 1;
    cublasComputeType_t compute = is_half ? CUBLAS_COMPUTE_16F : CUBLAS_COMPUTE_32F;
    for (int i = 0; i < 2 && form == 0; i++)
        OK(cublasGemmEx(blas, CUBLAS_OP_T, CUBLAS_OP_N, m, n, k, alpha, each[i], type, k,
                        each[2 + i], type, k, beta, each[4 + i], type, k, compute,
                        CUBLAS_GEMM_DEFAULT));
    if (form == 1)
        OK(cublasGemmStridedBatchedEx(blas, CUBLAS_OP_T, CUBLAS_OP_N, m, n, k, alpha, a, type, k,
                                      step, b, type, k, step, beta, c, type, k, step, 2, compute,
                                      CUBLAS_GEMM_DEFAULT));
    if (form == 2)
        OK(cublasGemmBatchedEx(blas, CUBLAS_OP_T, CUBLAS_OP_N, m, n, k, alpha,
                               (const void *const *)pointers, type, k,
                               (const void *const *)pointers + 2, type, k, beta, pointers + 4, type,
                               k, 2, compute, CUBLAS_GEMM_DEFAULT));
    for (int i = 0; i < 2 * step; i += n < 10 ? 1 : 97) {
        int first = i / step * step, row = i % k, column = i % step / k, sum = 0;
        for (int j = 0; j < k; j++)
            sum += sign_at(first + row * k + j) * sign_at(1 + first + column * k + j);
        int wanted = row < m && column < n ? 2 * sum + 3 * sign_at(2 + i) : sign_at(2 + i);
        OK(narrow_at(c, i) - narrow(wanted, type));
    }
}

static void narrow_vectors(cudaDataType type) {
    enum { COUNT = 100 };
    void *x = signs(0, COUNT, type), *y = signs(5, COUNT, type);
    int dot = 0;
    uint16_t result, sides[] = {narrow(3, type), narrow(-4, type)};
    const float factor = 2;
    for (int i = 0; i < COUNT; i++) dot += sign_at(i) * 2 * (sign_at(5 + i) + 2 * sign_at(i));
    OK(cublasAxpyEx(blas, COUNT, &factor, CUDA_R_32F, x, type, 1, y, type, 1, CUDA_R_32F));
    OK(cublasScalEx(blas, COUNT, &factor, CUDA_R_32F, y, type, 1, CUDA_R_32F));
    OK(cublasDotEx_64(blas, COUNT, x, type, 1, y, type, 1, &result, type, CUDA_R_32F));
    EXPECT(result, narrow(dot, type));
    OK(cublasNrm2Ex(blas, 2, UPLOAD(sides), type, 1, &result, type, CUDA_R_32F));
    EXPECT(result, narrow(5, type));
}

int main(void) {
    cublasAtomicsMode_t mode;
    OK(cublasCreate(&blas));
    OK(cublasSetAtomicsMode(blas, CUBLAS_ATOMICS_ALLOWED));
    OK(cublasGetAtomicsMode(blas, &mode));
    EXPECT(mode, CUBLAS_ATOMICS_ALLOWED);
    searches();
    updates();
    matrix_and_vector();
    lu();
    cudaDataType type = sizeof(real) == 4 ? CUDA_R_16F : CUDA_R_16BF;
    for (int i = 0; i < 5; i++) narrow_products(type, i < 3 ? 3 : 130, i % 3);
    narrow_vectors(type);
    OK(cublasDestroy(blas));
    OK(cudaDeviceReset());
}
