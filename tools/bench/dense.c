/* The dense routines in FP64, alone and in batches. Where a routine spoils its input, that is put
 * back before each call, outside the time. */
#include "bench/peer_blas.h"

#include "linalg/gpu/hipblas_abi.h"
#include "linalg/gpu/solver_abi.h"

#include <stdlib.h>

typedef enum routine {
    DOT,
    NRM2,
    AXPY,
    SCAL,
    GEMV,
    GEAM,
    SYMM,
    SYRK,
    TRSM,
    POTRF,
    POTRS,
    GEMM,
    GEMMS,
    POTRFS
} routine;

static const char *const routine_names[] = {"dot",   "nrm2", "axpy", "scal", "gemv",
                                            "geam",  "symm", "syrk", "trsm", "potrf",
                                            "potrs", "gemm", "gemm", "potrf"};

/* The matrices are n x n, and the vectors have as many elements. */
typedef struct problem {
    routine kind;
    int n, count;
} problem;

typedef struct sides {
    bench *run;
    problem now;
    double *a, *b, *c, **members;
    int32_t *info;

    peer_blas peer;
    blas_constants is;
    solver_api solver;
    blas_result (*potrs)(void *handle, int triangle, int n, int sides, const double *a, int lda,
                         double *b, int ldb, int *info);
    blas_result (*potrf_batched)(void *handle, int triangle, int n, double **a, int lda, int *info,
                                 int count);
    void *solver_handle, *workspace;
    int workspace_elements;
} sides;

enum { POTRS_SIDES = 256 };
static const double one = 1, zero = 0, minus_one = -1;

static size_t bytes_of(problem p) {
    return sizeof(double) * (size_t)p.n * (size_t)p.n * (size_t)p.count;
}

static aw_status call_ours(const sides *self) {
    aw_stream *on = self->run->stream;
    const int64_t n = self->now.n, cells = n * n, count = self->now.count;
    const double *a = self->a, *b = self->b;
    double *c = self->c, result;
    switch (self->now.kind) {
    case DOT: return aw_ddot(on, cells, a, 1, b, 1, &result);
    case NRM2: return aw_dnrm2(on, cells, a, 1, &result);
    case AXPY: return aw_daxpy(on, cells, 1, a, 1, c, 1);
    case SCAL: return aw_dscal(on, cells, -1, c, 1);
    case GEMV: return aw_dgemv(on, AW_NO_TRANS, n, n, 1, a, n, b, 1, 0, c, 1);
    case GEAM: return aw_dgeam(on, AW_NO_TRANS, AW_TRANS, n, n, 1, a, n, 1, b, n, c, n);
    case SYMM: return aw_dsymm(on, AW_LEFT, AW_LOWER, n, n, 1, a, n, b, n, 0, c, n);
    case SYRK: return aw_dsyrk(on, AW_LOWER, AW_NO_TRANS, n, n, 1, a, n, 0, c, n);
    case TRSM:
        return aw_dtrsm(on, AW_LEFT, AW_LOWER, AW_NO_TRANS, AW_NON_UNIT, n, n, 1, a, n, c, n);
    case POTRF: return aw_dpotrf_async(on, AW_LOWER, n, c, n, self->info);
    case POTRS: return aw_dpotrs(on, AW_LOWER, n, POTRS_SIDES, a, n, c, n);
    case GEMM: return aw_dgemm(on, AW_NO_TRANS, AW_NO_TRANS, n, n, n, 1, a, n, b, n, 0, c, n);
    case GEMMS:
        return aw_dgemm_strided(on, AW_NO_TRANS, AW_NO_TRANS, n, n, n, 1, a, n, cells, b, n, cells,
                                0, c, n, cells, count);
    default: return aw_dpotrf_batched(on, AW_LOWER, n, self->members, n, count, self->info);
    }
}

static blas_result call_gpu_peer(const sides *self) {
    const blas_routines *d = &self->peer.api.d;
    void *blas = self->peer.handle, *solver = self->solver_handle;
    const int n = self->now.n, cells = n * n, count = self->now.count;
    const int plain = self->is.no_transpose, lower = self->is.lower, left = self->is.left;
    const double *a = self->a, *b = self->b;
    double *c = self->c, result;
    switch (self->now.kind) {
    case DOT: return d->dot(blas, cells, a, 1, b, 1, &result);
    case NRM2: return d->nrm2(blas, cells, a, 1, &result);
    case AXPY: return d->axpy(blas, cells, &one, a, 1, c, 1);
    case SCAL: return d->scal(blas, cells, &minus_one, c, 1);
    case GEMV: return d->gemv(blas, plain, n, n, &one, a, n, b, 1, &zero, c, 1);
    case GEAM: return d->geam(blas, plain, self->is.transpose, n, n, &one, a, n, &one, b, n, c, n);
    case SYMM: return d->symm(blas, left, lower, n, n, &one, a, n, b, n, &zero, c, n);
    case SYRK: return d->syrk(blas, lower, plain, n, n, &one, a, n, &zero, c, n);
    case TRSM: return d->trsm(blas, left, lower, plain, self->is.non_unit, n, n, &one, a, n, c, n);
    case POTRF:
        return self->solver.d.potrf(solver, lower, n, c, n, self->workspace,
                                    self->workspace_elements, self->info);
    case POTRS: return self->potrs(solver, lower, n, POTRS_SIDES, a, n, c, n, self->info);
    case GEMM:
        return self->peer.api.dgemm(blas, plain, plain, n, n, n, &one, a, n, b, n, &zero, c, n);
    case GEMMS:
        return d->gemm_strided(blas, plain, plain, n, n, n, &one, a, n, cells, b, n, cells, &zero,
                               c, n, cells, count);
    default: return self->potrf_batched(solver, lower, n, self->members, n, self->info, count);
    }
}

static aw_status call_peer(const sides *self) {
    const cpu_blas *cpu = self->peer.cpu;
    if (!cpu) return PEER(call_gpu_peer(self));
    blas_int n = self->now.n, info = 0;
    if (self->now.kind == GEMM)
        cpu->d.gemm("N", "N", &n, &n, &n, &one, self->a, &n, self->b, &n, &zero, self->c, &n, 1, 1);
    else
        cpu->d.potrf("L", &n, self->c, &n, &info, 1);
    return PEER((unsigned)info);
}

static bool spoils_its_input(routine kind) {
    return kind == TRSM || kind == POTRF || kind == POTRS || kind == POTRFS;
}

static aw_status time_calls(const sides *self, aw_status (*call)(const sides *), size_t count,
                            double *seconds) {
    size_t together = spoils_its_input(self->now.kind) ? 1 : count;
    *seconds = 0;
    for (size_t done = 0; done < count; done += together) {
        if (spoils_its_input(self->now.kind))
            TRY(aw_copy(self->run->stream, self->c, self->a, bytes_of(self->now)));
        double start = os_seconds();
        for (size_t i = 0; i < together; i++) TRY(call(self));
        if (call == call_ours) TRY(aw_stream_wait(self->run->stream));
        if (call != call_ours && !self->peer.cpu)
            TRY(PEER(self->peer.runtime.api.stream_wait(self->peer.runtime.stream)));
        *seconds += os_seconds() - start;
    }
    return AW_OK;
}

static aw_status run_ours(void *self, size_t count, double *seconds) {
    return time_calls(self, call_ours, count, seconds);
}
static aw_status run_peer(void *self, size_t count, double *seconds) {
    return time_calls(self, call_peer, count, seconds);
}

/* Positive definite, with every bit in use, and each member a copy of the first. */
static aw_status fill(const sides *self, char *host) {
    aw_stream *stream = self->run->stream;
    size_t n = (size_t)self->now.n, count = (size_t)self->now.count, bytes = bytes_of(self->now);
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < n; i++)
            ((double *)host)[j * n + i] =
                (double)((i * j * 7919 + i + j) % 1009) / 1013 + (i == j ? (double)n : 0);
    TRY(aw_copy(stream, self->a, host, bytes / count));
    for (size_t done = bytes / count; done < bytes; done *= 2)
        TRY(aw_copy_async(stream, (char *)self->a + done, self->a, MIN(done, bytes - done)));
    TRY(aw_copy_async(stream, self->b, self->a, bytes));
    TRY(aw_copy_async(stream, self->c, self->a, bytes));
    for (size_t i = 0; i < count; i++) ((double **)host)[i] = self->c + i * n * n;
    return aw_copy(stream, self->members, host, count * sizeof(double *));
}

static aw_status allocate_and_fill(sides *self) {
    aw_device *device = self->run->device;
    size_t bytes = bytes_of(self->now), count = (size_t)self->now.count;
    double **const matrices[] = {&self->a, &self->b, &self->c};
    for (size_t i = 0; i < COUNT_OF(matrices); i++)
        TRY(aw_alloc(device, AW_MEMORY_DEVICE, bytes, matrices[i]));
    TRY(aw_alloc(device, AW_MEMORY_DEVICE, count * sizeof(double *), &self->members));
    TRY(aw_alloc(device, AW_MEMORY_DEVICE, count * sizeof *self->info, &self->info));
    char *host = malloc(bytes / count + count * sizeof(double *));
    aw_status status = host ? fill(self, host) : out_of_host_memory();
    free(host);
    return status;
}

static aw_status compare(sides *self) {
    const problem *p = &self->now;
    TRY(allocate_and_fill(self));
    if (p->kind == POTRF && self->solver_handle) {
        TRY(PEER(self->solver.d.potrf_workspace(self->solver_handle, self->is.lower, p->n, self->c,
                                                p->n, &self->workspace_elements)));
        TRY(aw_alloc(self->run->device, AW_MEMORY_DEVICE,
                     sizeof(double) * (size_t)self->workspace_elements, &self->workspace));
    }
    char name[64];
    if (p->count > 1)
        snprintf(name, sizeof name, "%s %d, %d of them", routine_names[p->kind], p->n, p->count);
    else
        snprintf(name, sizeof name, "%s %d%s", routine_names[p->kind], p->n,
                 p->kind <= SCAL ? " squared" : "");
    bool is_solver = p->kind == POTRF || p->kind == POTRS || p->kind == POTRFS;
    const char *gpu_peer = is_solver ? by_vendor(self->run, "cuSOLVER", "hipSOLVER")
                                     : by_vendor(self->run, "cuBLAS", "hipBLAS");
    bool has_peer = !self->peer.cpu || p->count == 1;
    return bench_compare(self->run,
                         &(bench_case){.name = name,
                                       .peer_name = self->peer.cpu ? "the CPU's BLAS" : gpu_peer,
                                       .ours = run_ours,
                                       .peer = has_peer ? run_peer : NULL,
                                       .context = self,
                                       .turn_seconds = 0.004});
}

/* A first factor through anywarp loads the libraries, so that both sides use the same copies. */
static aw_status open_peer(sides *self) {
    self->now = (problem){POTRF, 256, 1};
    TRY(allocate_and_fill(self));
    TRY(run_ours(self, 1, &(double){0}));
    TRY(peer_blas_open(self->run->info, &(bench_product){.format = AW_FORMAT_FP64}, &self->peer));
    if (self->peer.cpu) return AW_OK;

#define SYMBOL(field, symbol, need) {#symbol, offsetof(sides, solver.field), need},
#define SYMBOLS(prefix)                                                                     \
    (const library_symbol[]) {                                                              \
        SOLVER_SYMBOLS(SYMBOL, prefix){#prefix "Dpotrs", offsetof(sides, potrs), REQUIRED}, \
            {#prefix "DpotrfBatched", offsetof(sides, potrf_batched), REQUIRED}, {          \
            0                                                                               \
        }                                                                                   \
    }
    bool is_cuda = self->run->info->backend == AW_BACKEND_CUDA;
    self->is = is_cuda ? (blas_constants){CUBLAS_CONSTANTS(BLAS_CONSTANT)}
                       : (blas_constants){HIPBLAS_CONSTANTS(BLAS_CONSTANT)};
    TRY(peer_bind_loaded(is_cuda ? AW_NAMES(CUSOLVER_12, CUSOLVER_11)
                                 : AW_NAMES(HIPSOLVER_1, HIPSOLVER_0),
                         is_cuda ? SYMBOLS(cusolverDn) : SYMBOLS(hipsolverDn), self));
    TRY(PEER(self->solver.create(&self->solver_handle)));
    return PEER(self->solver.set_stream(self->solver_handle, self->peer.runtime.stream));
}

static void free_problem(sides *self) {
    void *const memory[] = {self->a, self->b, self->c, self->members, self->info, self->workspace};
    for (size_t i = 0; i < COUNT_OF(memory); i++) aw_free(self->run->device, memory[i]);
    self->a = self->b = self->c = self->workspace = NULL;
    self->members = NULL;
    self->info = NULL;
}

static aw_status compare_all(bench *run, const problem *problems, size_t count) {
    sides self = {.run = run};
    aw_status status = open_peer(&self);
    for (size_t i = 0; status == AW_OK && i < count; i++) {
        free_problem(&self);
        self.now = problems[i];
        if (compare(&self) != AW_OK) bench_report_failure(run, routine_names[problems[i].kind]);
    }
    if (self.solver_handle) self.solver.destroy(self.solver_handle);
    peer_blas_close(&self.peer);
    return status;
}

aw_status bench_dense(bench *run) {
    static const problem on_a_gpu[] = {
        {DOT, 8192, 1},   {NRM2, 8192, 1},   {AXPY, 8192, 1}, {SCAL, 8192, 1}, {GEMV, 16384, 1},
        {GEAM, 8192, 1},  {SYMM, 4096, 1},   {SYRK, 4096, 1}, {TRSM, 4096, 1}, {POTRF, 1024, 1},
        {POTRF, 4096, 1}, {POTRF, 16384, 1}, {POTRS, 4096, 1}};
    int n = run->info->multiprocessors < 8 ? 1024 : 4096;
    const problem on_the_cpu[] = {{GEMM, n, 1}, {POTRF, n, 1}};
    return run->info->backend == AW_BACKEND_CPU ? compare_all(run, on_the_cpu, COUNT_OF(on_the_cpu))
                                                : compare_all(run, on_a_gpu, COUNT_OF(on_a_gpu));
}

aw_status bench_batched(bench *run) {
    static const int sizes[][2] = {{3, 200000}, {6, 200000}, {9, 200000}, {16, 200000},
                                   {32, 50000}, {64, 8000},  {128, 8000}};
    int thinning = run->info->backend == AW_BACKEND_CPU ? 100 : 1;
    problem problems[2 * COUNT_OF(sizes)];
    for (size_t i = 0; i < COUNT_OF(problems); i++) {
        const int *size = sizes[i % COUNT_OF(sizes)];
        problems[i] = (problem){i < COUNT_OF(sizes) ? POTRFS : GEMMS, size[0], size[1] / thinning};
    }
    return compare_all(run, problems, COUNT_OF(problems));
}
