/* One BLAS layer for both vendors, written over a table of functions and constants. A routine is
 * blas_begin, calls through the session's table, and blas_end. */
#ifndef LINALG_GPU_BLAS_H
#define LINALG_GPU_BLAS_H

#include "backend/gpu/gpu.h"
#include "linalg/gemm.h"
#include "linalg/gpu/math_library.h"

/* What NVIDIA advises for its fastest kernels. */
enum { BLAS_WORKSPACE_BYTES = 32 << 20 };

/* Outgrown memory is kept, since queued work or a graph may still use it. Sizes at least double. */
struct spare_memory {
    struct spare_memory *outgrown;
    void *start;
    size_t bytes;
};

typedef struct blas_session blas_session;
typedef struct fp8_plan fp8_plan;

/* The faults of a vendor's maths libraries, each of which makes us go another way. */
typedef struct blas_quirks {
    bool nrm2_is_unscaled;     /* so it overflows and underflows */
    bool trsm_may_wait;        /* and needs a workspace as large as the right-hand sides */
    bool listed_gemm_may_wait; /* with hipBLASLt, rocBLAS reads the lists on the host */
    bool potrf_has_a_race;     /* rocSOLVER overwrites a pivot that other waves have yet to read */
    bool outgrows_workspace;   /* it is out of memory when ours is too small */
    bool reads_old_stream;     /* a handle does, when it is given the next one */
    /* The default SpMV reads y when beta is 0, cannot always transpose, and may wait. */
    bool needs_second_spmv;
    bool transposed_sparse_reads_output; /* it multiplies it by a beta of 0 */
} blas_quirks;

typedef struct blas_vendor {
    library_search search; /* but for its names and folder, which depend on the device */
    blas_quirks quirks;
    const library_symbol *symbols;
    blas_constants constants;

    /* The true differences. `names` gives the releases that can work with the device's runtime,
     * and `adapt` binds what is the vendor's alone. */
    const char *const *(*names)(const backend_device *device);
    bool (*is_newer)(const library *found, const backend_device *device);
    aw_status (*adapt)(const library *found, const backend_device *device, blas_api *api);

    /* NULL if the architecture has the format, or else what does. */
    const char *(*lacks_format)(const char *arch, aw_format format);

    /* Needed only where some device has FP8. The problem suits the matrix units. */
    blas_result (*fp8_gemm)(blas_session *session, const gemm_problem *problem);
    void (*fp8_plan_destroy)(fp8_plan *plan);

    /* Filled in by the first blas_vendor_of. */
    os_mutex lock;
    atomic_bool is_tried;
    outcome loading;
    blas_api api;
    char folder[OS_PATH_MAX];
    bool is_newer_release; /* of CUDA 13 or HIP 7 */
} blas_vendor;

extern blas_vendor cublas_vendor, hipblas_vendor;

blas_quirks blas_quirks_of(const backend_device *device);

/* Loads the library for the device's vendor, once. */
aw_status blas_vendor_of(const backend_device *device, const blas_vendor **vendor);

/* A stream's scratch on a GPU. It allocates when it is made, and when a routine first needs more
 * spare memory, but never waits. */
struct blas_session {
    scratch base;
    gpu_device *gpu;
    const blas_vendor *vendor;
    void *handle;
    struct spare_memory *workspace; /* NULL where the library keeps its own */
    fp8_plan *fp8;
    math_library_handle solver, sparse;
    int32_t *spare_info; /* on the device, for a potrf whose caller gave none there */
    os_mutex spare_info_lock;
    struct spare_memory *spare;

    /* What the handle was last told. */
    bool has_stream, allows_tf32;
    void *stream;

    uintptr_t previous_device; /* for blas_end to put back */
};

/* By us, or by the host program whose stream it is. */
bool may_be_captured(const aw_stream *stream);

/* On success the caller has the stream's session alone, and its device is current. */
aw_status blas_begin(aw_stream *stream, blas_session **session);

/* Ends that, and turns the result of `call` into a status. */
aw_status blas_end(aw_stream *stream, blas_session *session, blas_result result, const char *call);

/* The same in two steps, for a routine that makes several calls. */
aw_status blas_status(const blas_session *session, blas_result result, const char *call);
aw_status blas_finish(aw_stream *stream, blas_session *session, aw_status status);

/* Device memory for the work that is queued before the session's next call of this. NULL for
 * 0 bytes, since rocSPARSE refuses a buffer that it did not ask for. */
aw_status blas_spare_memory(blas_session *session, size_t bytes, void **memory);

/* If a routine gave `result` for want of workspace, doubles that, unless it has `enough_bytes`.
 * True if so. The routine has then written nothing, and can be called again. */
bool blas_enlarge_workspace(blas_session *session, blas_result result, size_t enough_bytes);

/* The setting outlasts the call, so every routine that takes floats must make it. */
blas_result blas_allow_tf32(blas_session *session, bool is_allowed);

/* For FP8, which only cuBLASLt has. cuBLAS links to it, so looking through it finds the copy that
 * matches. */
aw_status cublaslt_bind(const library *cublas);

blas_result cublaslt_fp8_gemm(blas_session *session, const gemm_problem *problem);
void cublaslt_plan_destroy(fp8_plan *plan);

#endif
