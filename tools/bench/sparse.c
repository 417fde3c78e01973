/* Products with the 7-point stencil of a cube, in doubles with 32-bit indices. */
#include "bench/peer.h"

#include "linalg/gpu/sparse_abi.h"

#include <math.h>
#include <stdlib.h>

enum { GPU_SIDE = 144, CPU_SIDE = 48, POINTS = 7, MOST_COLUMNS = 8 };

static const double one = 1, zero = 0;

/* It has a stream, a handle, descriptors and a buffer of its own, all made beforehand. */
typedef struct peer_sparse {
    peer_runtime runtime;
    sparse_api api;
    void *handle, *a, *b, *c, *buffer;
} peer_sparse;

typedef struct products {
    aw_stream *stream;
    aw_csr_options options;
    aw_csr *a;
    double *b, *c;
    double *host; /* room for two columns */
    int64_t n;    /* 1 for a vector */
    bool is_transposed;
    peer_sparse peer;
} products;

static aw_status run_ours(void *context, size_t count, double *seconds) {
    const products *self = context;
    aw_transpose trans = self->is_transposed ? AW_TRANS : AW_NO_TRANS;
    int64_t rows = self->options.rows;
    double start = os_seconds();
    for (size_t i = 0; i < count; i++)
        TRY(self->n == 1 ? aw_dcsrmv(self->stream, trans, 1, self->a, self->b, 0, self->c)
                         : aw_dcsrmm(self->stream, trans, AW_NO_TRANS, self->n, 1, self->a, self->b,
                                     rows, 0, self->c, rows));
    TRY(aw_stream_wait(self->stream));
    *seconds = os_seconds() - start;
    return AW_OK;
}

/* Calls one of the steps of SpMV, or else of SpMM. */
#define PEER_STEP(self, peer, mv_step, mm_step, last)                                             \
    ((self)->n == 1                                                                               \
         ? (peer)->api.mv_step((peer)->handle, (self)->is_transposed, &one, (peer)->a, (peer)->b, \
                               &zero, (peer)->c, SPARSE_DOUBLE, SPARSE_MV_DEFAULT, last)          \
         : (peer)->api.mm_step((peer)->handle, (self)->is_transposed, SPARSE_PLAIN, &one,         \
                               (peer)->a, (peer)->b, &zero, (peer)->c, SPARSE_DOUBLE,             \
                               SPARSE_MM_DEFAULT, last))

static aw_status run_peer(void *context, size_t count, double *seconds) {
    const products *self = context;
    const peer_sparse *peer = &self->peer;
    double start = os_seconds();
    for (size_t i = 0; i < count; i++)
        TRY(peer_status(PEER_STEP(self, peer, mv, mm, peer->buffer), "the product"));
    TRY(PEER(peer->runtime.api.stream_wait(peer->runtime.stream)));
    *seconds = os_seconds() - start;
    return AW_OK;
}

static aw_status describe(const products *self, double *values, void **descriptor) {
    const sparse_api *api = &self->peer.api;
    int64_t rows = self->options.rows;
    if (self->n == 1) return PEER(api->vector_create(descriptor, rows, values, SPARSE_DOUBLE));
    return PEER(api->matrix_create(descriptor, rows, self->n, rows, values, SPARSE_DOUBLE,
                                   SPARSE_COLUMN_MAJOR));
}

/* After one of our products, so that both use the same copy of the library. */
static aw_status open_peer(const bench *run, products *self) {
    static const library_symbol nvidia[] = {CUSPARSE_SYMBOLS(SPARSE_SYMBOL){0}},
                                amd[] = {HIPSPARSE_SYMBOLS(SPARSE_SYMBOL){0}};
    peer_sparse *peer = &self->peer;
    const sparse_api *api = &peer->api;
    const aw_csr_options *a = &self->options;
    bool is_cuda = run->info->backend == AW_BACKEND_CUDA;
    library found;
    if (!library_find_loaded(is_cuda ? AW_NAMES(CUSPARSE_12) : AW_NAMES(HIPSPARSE_4, HIPSPARSE_1),
                             &found))
        return fail(AW_ERROR_NO_LIBRARY, "the sparse library is loaded under an unknown name");
    TRY(library_bind(&found, is_cuda ? nvidia : amd, &peer->api));
    TRY(peer_runtime_open(run->info, &peer->runtime));
    TRY(PEER(api->create(&peer->handle)));
    TRY(PEER(api->set_stream(peer->handle, peer->runtime.stream)));
    TRY(PEER(api->csr_create(&peer->a, a->rows, a->columns, a->nonzeros, (void *)a->row_offsets,
                             (void *)a->column_indices, (void *)a->values, SPARSE_INT32,
                             SPARSE_INT32, SPARSE_FROM_0, SPARSE_DOUBLE)));
    TRY(describe(self, self->b, &peer->b));
    TRY(describe(self, self->c, &peer->c));
    size_t bytes = 0;
    TRY(peer_status(PEER_STEP(self, peer, mv_buffer_size, mm_buffer_size, &bytes), "sizing"));
    TRY(PEER(peer->runtime.api.device_alloc(&peer->buffer, MAX(bytes, 1))));
    if (self->n > 1 || !api->mv_preprocess) return AW_OK;
    return PEER(api->mv_preprocess(peer->handle, self->is_transposed, &one, peer->a, peer->b, &zero,
                                   peer->c, SPARSE_DOUBLE, SPARSE_MV_DEFAULT, peer->buffer));
}

static void close_peer(products *self) {
    peer_sparse *peer = &self->peer;
    if (peer->b) (self->n == 1 ? peer->api.vector_destroy : peer->api.matrix_destroy)(peer->b);
    if (peer->c) (self->n == 1 ? peer->api.vector_destroy : peer->api.matrix_destroy)(peer->c);
    if (peer->a) peer->api.csr_destroy(peer->a);
    if (peer->handle) peer->api.destroy(peer->handle);
    if (peer->buffer) peer->runtime.api.device_free(peer->buffer);
    peer_runtime_close(&peer->runtime);
    *peer = (peer_sparse){0};
}

static aw_status last_column_of(products *self, bench_run *run, double *column) {
    size_t rows = (size_t)self->options.rows;
    double *last = self->c + (size_t)(self->n - 1) * rows, seconds;
    TRY(aw_fill(self->stream, last, &(double){NAN}, sizeof *last, rows));
    TRY(run(self, 1, &seconds));
    return aw_copy(self->stream, column, last, rows * sizeof *last);
}

/* A ratio means nothing unless both sides do the same work. */
static aw_status open_agreeing_peer(const bench *run, products *self) {
    double *ours = self->host, *theirs = ours + self->options.rows;
    TRY(last_column_of(self, run_ours, ours));
    TRY(open_peer(run, self));
    TRY(last_column_of(self, run_peer, theirs));
    for (int64_t i = 0; i < self->options.rows; i++)
        if (!(fabs(ours[i] - theirs[i]) < 1e-12))
            return fail(AW_ERROR_VENDOR, "we give %g where the vendor gives %g", ours[i],
                        theirs[i]);
    return AW_OK;
}

static aw_status compare(bench *run, products *self, const char *name) {
    bool has_peer = run->info->backend != AW_BACKEND_CPU;
    if (has_peer) TRY(open_agreeing_peer(run, self));
    const char *peer_name = self->n == 1 ? by_vendor(run, "cusparseSpMV", "hipsparseSpMV")
                                         : by_vendor(run, "cusparseSpMM", "hipsparseSpMM");
    /* The least that must move: each array once. */
    int64_t rows = self->options.rows, nonzeros = self->options.nonzeros;
    size_t bytes = (size_t)(nonzeros + rows) * sizeof(int32_t) +
                   (size_t)(nonzeros + 2 * rows * self->n) * sizeof(double);
    return bench_compare(run, &(bench_case){.name = name,
                                            .peer_name = peer_name,
                                            .ours = run_ours,
                                            .peer = has_peer ? run_peer : NULL,
                                            .context = self,
                                            .bytes = (double)bytes,
                                            .turn_seconds = run->seconds / 100});
}

static aw_status upload(const bench *run, const void *from, size_t bytes, const void **to) {
    TRY(aw_alloc(run->device, AW_MEMORY_DEVICE, bytes, to));
    return aw_copy(run->stream, (void *)*to, from, bytes);
}

/* `offsets` has room for the indices after it, and `reals` for the values or for B. */
static aw_status make_problem(const bench *run, products *self, int side, int32_t *offsets,
                              double *reals) {
    const int rows = side * side * side;
    const int steps[POINTS] = {-side * side, -side, -1, 0, 1, side, side * side};
    int32_t *indices = offsets + rows + 1, count = offsets[0] = 0;
    for (int row = 0; row < rows; row++) {
        for (int i = 0; i < POINTS; i++)
            if (row + steps[i] >= 0 && row + steps[i] < rows) indices[count++] = row + steps[i];
        offsets[row + 1] = count;
    }
    size_t cells = (size_t)rows * MOST_COLUMNS;
    for (size_t i = 0; i < cells; i++) reals[i] = (double)(i * 7919 % 1009) / 1009;

    aw_csr_options *a = &self->options;
    *a = *AW_CSR_OPTIONS(.rows = rows, .columns = rows, .nonzeros = count);
    TRY(upload(run, offsets, (size_t)(rows + 1) * sizeof *offsets, &a->row_offsets));
    TRY(upload(run, indices, (size_t)count * sizeof *indices, &a->column_indices));
    TRY(upload(run, reals, (size_t)count * sizeof *reals, &a->values));
    TRY(aw_alloc(run->device, AW_MEMORY_DEVICE, cells * sizeof *reals, &self->b));
    TRY(aw_alloc(run->device, AW_MEMORY_DEVICE, cells * sizeof *reals, &self->c));
    TRY(aw_copy(run->stream, self->b, reals, cells * sizeof *reals));
    return aw_csr_create(run->stream, a, &self->a);
}

aw_status bench_sparse(bench *run) {
    static const struct {
        const char *name;
        int n;
        bool is_transposed;
    } cases[] = {{"dcsrmv", 1, false},
                 {"dcsrmv, transposed", 1, true},
                 {"dcsrmm, 8 columns", MOST_COLUMNS, false}};
    int side = run->info->backend == AW_BACKEND_CPU ? CPU_SIDE : GPU_SIDE;
    size_t rows = (size_t)side * (size_t)side * (size_t)side;
    int32_t *offsets = malloc((rows + 1 + rows * POINTS) * sizeof *offsets);
    products self = {.stream = run->stream, .host = malloc(rows * MOST_COLUMNS * sizeof(double))};
    aw_status status = offsets && self.host ? make_problem(run, &self, side, offsets, self.host)
                                            : out_of_host_memory();
    for (size_t i = 0; i < COUNT_OF(cases) && status == AW_OK; i++) {
        self.n = cases[i].n, self.is_transposed = cases[i].is_transposed;
        if (compare(run, &self, cases[i].name) != AW_OK) bench_report_failure(run, cases[i].name);
        close_peer(&self);
    }
    aw_csr_destroy(self.a);
    free(self.host);
    free(offsets);
    return status;
}
