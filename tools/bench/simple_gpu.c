/* Many small in-place sums through the gpu_* functions, as Quantum Package's CCSD makes them. */
#include "bench/peer_blas.h"

#include <simple_gpu.h>

#include <stdlib.h>

enum { SIZE = 20, ELEMENTS = SIZE * SIZE, CALLS = 40000 };
enum { CUBLAS_N = 0, CUBLAS_T = 1, HIPBLAS_N = 111, HIPBLAS_T = 112 };
static const double one = 1;

typedef struct sums {
    double *a, *c; /* a matrix for each call */
    void *handle;
    peer_blas peer;
    blas_result (*peer_geam)(void *handle, int trans_a, int trans_b, int m, int n,
                             const double *alpha, const double *a, int lda, const double *beta,
                             const double *b, int ldb, double *c, int ldc);
} sums;

static aw_status run_ours(void *context, size_t count, double *seconds) {
    const sums *self = context;
    double start = os_seconds();
    for (size_t i = 0; i < count; i++) {
        double *a = self->a + i % CALLS * ELEMENTS, *c = self->c + i % CALLS * ELEMENTS;
        gpu_dgeam(self->handle, "N", "T", SIZE, SIZE, &one, c, SIZE, &one, a, SIZE, c, SIZE);
    }
    gpu_synchronize();
    *seconds = os_seconds() - start;
    return AW_OK;
}

static aw_status run_peer(void *context, size_t count, double *seconds) {
    const sums *self = context;
    bool is_cuda = self->peer.backend == AW_BACKEND_CUDA;
    double start = os_seconds();
    for (size_t i = 0; i < count; i++) {
        double *a = self->a + i % CALLS * ELEMENTS, *c = self->c + i % CALLS * ELEMENTS;
        TRY(PEER(self->peer_geam(self->peer.handle, is_cuda ? CUBLAS_N : HIPBLAS_N,
                                 is_cuda ? CUBLAS_T : HIPBLAS_T, SIZE, SIZE, &one, c, SIZE, &one, a,
                                 SIZE, c, SIZE)));
    }
    TRY(PEER(self->peer.runtime.api.stream_wait(self->peer.runtime.stream)));
    *seconds = os_seconds() - start;
    return AW_OK;
}

static aw_status open_peer(bench *run, sums *self, const char *symbol) {
    TRY(aw_gemm_supports(run->device, AW_FORMAT_FP64)); /* which loads the library */
    TRY(peer_blas_open(run->info, &(bench_product){.format = AW_FORMAT_FP64}, &self->peer));
    library blas;
    if (!library_find_loaded(AW_NAMES(CUBLAS_13, CUBLAS_12, HIPBLAS_3, HIPBLAS_2), &blas))
        return fail(AW_ERROR_NO_LIBRARY, "the vendor's BLAS is loaded under an unknown name");
    return library_bind(&blas, (library_symbol[]){{symbol, 0, REQUIRED}, {0}}, &self->peer_geam);
}

static aw_status compare(bench *run, sums *self) {
    bool has_peer = run->info->backend != AW_BACKEND_CPU;
    const char *symbol = by_vendor(run, "cublasDgeam", "hipblasDgeam");
    if (has_peer) TRY(open_peer(run, self, symbol));
    return bench_compare(run, &(bench_case){.name = "gpu_dgeam 20 x 20, in place",
                                            .peer_name = symbol,
                                            .ours = run_ours,
                                            .peer = has_peer ? run_peer : NULL,
                                            .context = self,
                                            .turn_count = has_peer ? CALLS : CALLS / 100});
}

aw_status bench_geam(bench *run) {
    sums self = {0};
    size_t elements = (size_t)CALLS * ELEMENTS;
    TRY(aw_alloc(run->device, AW_MEMORY_DEVICE, 2 * elements * sizeof one, &self.a));
    TRY(aw_fill(run->stream, self.a, &one, sizeof one, 2 * elements));
    self.c = self.a + elements;

    /* Only the environment can name a device to the gpu_* functions. This process is a worker. */
    if (os_environment_set("ANYWARP_DEVICE", run->info->id)) return out_of_host_memory();
    gpu_blas_create(&self.handle);
    aw_status status = compare(run, &self);
    peer_blas_close(&self.peer);
    gpu_blas_destroy(&self.handle);
    return status;
}
