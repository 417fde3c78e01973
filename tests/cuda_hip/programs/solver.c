/* Dense Cholesky factors and solves, alone and in batches. */
#include "matrices.h"

#include <cusolverDn.h>

/* NVIDIA's helper_cuda.h, which many programs have copied, defines nothing without these. */
#if defined CUDART_VERSION && !(defined __DRIVER_TYPES_H__ && defined __CUDA_RUNTIME_H__ && \
                                defined CUBLAS_API_H_ && defined CUSOLVER_COMMON_H_)
#error "a header has not left its mark"
#endif

enum { N = 6, SIDES = 2 };
#define LOWER CUBLAS_FILL_MODE_LOWER

static cusolverDnHandle_t solver;
static matrix a[BATCH], factors[BATCH], x[BATCH];
static int *infos;

static int info(int member) {
    int value;
    OK(cudaMemcpy(&value, infos + member, sizeof value, cudaMemcpyDeviceToHost));
    OK(cudaMemset(infos + member, 0x55, sizeof value));
    return value;
}

static real *right_sides(int count) {
    matrix b[BATCH];
    for (int i = 0; i < BATCH; i++) b[i] = product(N, count, N, 1, a[i], x[i], 0, x[i]);
    return UPLOAD(b);
}

/* What a factoring leaves above the diagonal is not defined, and square roots need not be exact. */
static real *rounded(const real *device, int count, bool is_factor) {
    matrix got[BATCH];
    OK(cudaMemcpy(got, device, (size_t)count * sizeof *got, cudaMemcpyDeviceToHost));
    for (int i = 0; i < count; i++) {
        for (real *cell = got[i].cells; cell < got[i].cells + CELLS; cell++)
            *cell = (real)(long)(*cell * 16 + (real)(*cell < 0 ? -0.5 : 0.5)) / 16;
        if (is_factor) got[i] = with_lower(N, got[i], factors[i]);
    }
    return upload(got, (size_t)count * sizeof *got);
}

static void one_matrix(void) {
    int size = 0;
    void *work;
    real *factor = UPLOAD(a[0]), *b = right_sides(SIDES);
    OK(SOLVER(potrf_bufferSize)(solver, LOWER, N, factor, LD, &size));
    OK(cudaMalloc(&work, (size_t)size * sizeof(real)));
    OK(SOLVER(potrf)(solver, LOWER, N, factor, LD, work, size, infos));
    EXPECT(info(0), 0);
    EXPECT_CELLS("potrf", rounded(factor, 1, true), factors[0]);
    OK(SOLVER(potrs)(solver, LOWER, N, SIDES, factor, LD, b, LD, infos));
    EXPECT(info(0), 0);
    EXPECT_CELLS("potrs", rounded(b, 1, false), x[0]);

    matrix indefinite = a[0];
    AT(indefinite, 3, 3) = -1;
    OK(SOLVER(potrf)(solver, LOWER, N, UPLOAD(indefinite), LD, work, size, infos));
    EXPECT(info(0), 4);
    EXPECT(SOLVER(potrf)(solver, LOWER, N, factor, N - 1, work, size, infos),
           CUSOLVER_STATUS_INVALID_VALUE);
}

static void any_type(void) {
    const cublasFillMode_t upper = CUBLAS_FILL_MODE_UPPER;
    cusolverDnParams_t settings;
    size_t device_bytes = 0, host_bytes = 0;
    void *work;
    real *factor = UPLOAD(a[0]), *b = right_sides(SIDES);
    OK(cusolverDnCreateParams(&settings));
    OK(cusolverDnXpotrf_bufferSize(solver, settings, upper, N, REAL, factor, LD, REAL,
                                   &device_bytes, &host_bytes));
    OK(cudaMalloc(&work, device_bytes));
    void *host_work = malloc(host_bytes + 1);
    OK(cusolverDnXpotrf(solver, settings, upper, N, REAL, factor, LD, REAL, work, device_bytes,
                        host_work, host_bytes, infos));
    EXPECT(info(0), 0);
    OK(cusolverDnXpotrs(solver, settings, upper, N, SIDES, REAL, factor, LD, REAL, b, LD, infos));
    EXPECT(info(0), 0);
    EXPECT_CELLS("Xpotrs", rounded(b, 1, false), x[0]);
    free(host_work);
    OK(cusolverDnDestroyParams(settings));
}

static void batches(void) {
    real *each = UPLOAD(a), *b = right_sides(1);
    OK(SOLVER(potrfBatched)(solver, LOWER, N, members(each), LD, infos, BATCH));
    for (int i = 0; i < BATCH; i++) EXPECT(info(i), 0);
    EXPECT_CELLS("potrfBatched", rounded(each, BATCH, true), factors);
    OK(SOLVER(potrsBatched)(solver, LOWER, N, 1, members(each), LD, members(b), LD, infos, BATCH));
    EXPECT(info(0), 0);
    EXPECT_CELLS("potrsBatched", rounded(b, BATCH, false), x);

    AT(a[1], 2, 2) = -1;
    OK(SOLVER(potrfBatched)(solver, LOWER, N, members(UPLOAD(a)), LD, infos, BATCH));
    for (int i = 0; i < BATCH; i++) EXPECT(info(i), i == 1 ? 3 : 0);
}

int main(void) {
    cudaStream_t stream, now;
    for (int i = 0; i < BATCH; i++) {
        factors[i] = any_triangle();
        for (int j = 0; j < LD; j++) AT(factors[i], j, j) = 8;
        a[i] = product(N, N, N, 1, factors[i], transposed(factors[i]), 0, factors[i]);
        x[i] = any_matrix();
    }
    infos = upload((int[BATCH]){-1, -1, -1}, BATCH * sizeof(int));
    OK(cusolverDnCreate(&solver));
    one_matrix();
    OK(cudaStreamCreate(&stream));
    OK(cusolverDnSetStream(solver, stream));
    OK(cusolverDnGetStream(solver, &now));
    EXPECT(now == stream, 1);
    any_type();
    batches();
    OK(cusolverDnDestroy(solver));
    OK(cudaStreamDestroy(stream));
    OK(cudaDeviceReset());
}
