/* The mock of libhipsolver: handles, and the Cholesky factor. */
#include "hip_mock/solver/hipsolver.h"

#include "hip_mock/control.h"

#include <math.h>

static const char kind[] = "hipSOLVER handle";

typedef struct solver_handle {
    hipStream_t stream;
} solver_handle;

static hipsolverStatus_t check_handle(hipsolverHandle_t handle) {
    if (!handle) return HIPSOLVER_STATUS_NOT_INITIALIZED;
    hipMockCheckHandle(kind, handle);
    return HIPSOLVER_STATUS_SUCCESS;
}

hipsolverStatus_t hipsolverDnCreate(hipsolverHandle_t *handle) {
    *handle = hipMockCreateHandle(kind, sizeof(solver_handle));
    return *handle ? HIPSOLVER_STATUS_SUCCESS : HIPSOLVER_STATUS_ALLOC_FAILED;
}

hipsolverStatus_t hipsolverDnDestroy(hipsolverHandle_t handle) {
    PROPAGATE(check_handle(handle));
    hipMockDestroyHandle(kind, handle);
    return HIPSOLVER_STATUS_SUCCESS;
}

hipsolverStatus_t hipsolverDnSetStream(hipsolverHandle_t handle, hipStream_t stream) {
    PROPAGATE(check_handle(handle));
    if (stream) hipMockCheckHandle("stream", stream);
    ((solver_handle *)handle)->stream = stream;
    return HIPSOLVER_STATUS_SUCCESS;
}

typedef struct factoring {
    size_t element_bytes;
    hipblasFillMode_t fill;
    int n, lda;
    void *a;
    double *rows; /* the workspace: the lower factor, packed row by row */
    int *info;
} factoring;

static size_t cells_in_rows(int count) { return (size_t)count * (size_t)(count + 1) / 2; }

static void *cell_of(const factoring *f, int64_t row, int64_t column) {
    int64_t at = f->fill == HIPBLAS_FILL_MODE_LOWER ? column * f->lda + row : row * f->lda + column;
    return (char *)f->a + (size_t)at * f->element_bytes;
}

/* It notes the first pivot that is 0 or less and goes on, and a NaN is not one. */
static void run_factoring(const void *payload) {
    const factoring *f = payload;
    bool is_double = f->element_bytes == sizeof(double);
    *f->info = 0;
    for (int i = 0; i < f->n; i++) {
        double *row = f->rows + cells_in_rows(i);
        for (int j = 0; j <= i; j++) {
            const double *above = f->rows + cells_in_rows(j);
            void *cell = cell_of(f, i, j);
            double rest = is_double ? *(double *)cell : *(float *)cell;
            for (int k = 0; k < j; k++) rest -= row[k] * above[k];
            bool is_bad_pivot = j == i && rest <= 0;
            if (is_bad_pivot && !*f->info) *f->info = i + 1;
            row[j] = is_bad_pivot ? rest : j == i ? sqrt(rest) : rest / above[j];
            if (is_double)
                *(double *)cell = row[j];
            else
                *(float *)cell = (float)row[j];
        }
    }
}

static hipsolverStatus_t size_workspace(hipsolverHandle_t handle, hipblasFillMode_t fill, int n,
                                        int lda, int *bytes) {
    PROPAGATE(check_handle(handle));
    if (fill != HIPBLAS_FILL_MODE_LOWER && fill != HIPBLAS_FILL_MODE_UPPER)
        return HIPSOLVER_STATUS_INVALID_ENUM;
    if (n < 0 || lda < n) return HIPSOLVER_STATUS_INVALID_VALUE;
    size_t needed = cells_in_rows(n) * sizeof(double);
    if (needed > INT32_MAX) return HIPSOLVER_STATUS_INTERNAL_ERROR;
    *bytes = (int)needed;
    return HIPSOLVER_STATUS_SUCCESS;
}

static hipsolverStatus_t factor(hipsolverHandle_t handle, factoring f, int workspace_bytes) {
    int needed;
    PROPAGATE(size_workspace(handle, f.fill, f.n, f.lda, &needed));
    if (!f.a || !f.info) return HIPSOLVER_STATUS_INVALID_VALUE;
    FORBID(!f.rows || !workspace_bytes, "potrf would allocate, which a graph cannot capture");
    if (workspace_bytes < needed) return HIPSOLVER_STATUS_ALLOC_FAILED;
    hipMockCheckMemory(f.rows, (size_t)workspace_bytes);
    hipMockCheckMemory(f.a, (size_t)((int64_t)f.lda * (f.n - 1) + f.n) * f.element_bytes);
    hipMockCheckMemory(f.info, sizeof *f.info);
    return hipMockQueue(((solver_handle *)handle)->stream, run_factoring, &f, sizeof f)
               ? HIPSOLVER_STATUS_INTERNAL_ERROR
               : HIPSOLVER_STATUS_SUCCESS;
}

hipsolverStatus_t hipsolverDnSpotrf_bufferSize(hipsolverHandle_t handle, hipblasFillMode_t fill,
                                               int n, float *a, int lda, int *lwork) {
    (void)a;
    return size_workspace(handle, fill, n, lda, lwork);
}

hipsolverStatus_t hipsolverDnDpotrf_bufferSize(hipsolverHandle_t handle, hipblasFillMode_t fill,
                                               int n, double *a, int lda, int *lwork) {
    (void)a;
    return size_workspace(handle, fill, n, lda, lwork);
}

hipsolverStatus_t hipsolverDnSpotrf(hipsolverHandle_t handle, hipblasFillMode_t fill, int n,
                                    float *a, int lda, float *work, int lwork, int *info) {
    return factor(handle, (factoring){sizeof *a, fill, n, lda, a, (void *)work, info}, lwork);
}

hipsolverStatus_t hipsolverDnDpotrf(hipsolverHandle_t handle, hipblasFillMode_t fill, int n,
                                    double *a, int lda, double *work, int lwork, int *info) {
    return factor(handle, (factoring){sizeof *a, fill, n, lda, a, work, info}, lwork);
}
