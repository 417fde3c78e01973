/* What the files of anywarp-compat share. They are written in CUDA's spelling, which the generated
 * headers turn into our own symbols. Of anywarp they call only the public functions. */
#ifndef COMPAT_CUDA_HIP_CUDA_HIP_H
#define COMPAT_CUDA_HIP_CUDA_HIP_H

#include <anywarp/anywarp.h>

#pragma GCC visibility push(default)
#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime.h>
#include <cusolverDn.h>
#include <cusparse.h>
#include <hip/hip_runtime.h>
#include <hip/hiprtc.h>
#include <hipblas/hipblas.h>
#include <hipsparse/hipsparse.h>
#include <nvml.h>
#include <nvrtc.h>
#pragma GCC visibility pop

#include "base/common.h"
#include "base/os/os.h"
#include "base/region.h"

/* Errors. Inside, every failure is a cudaError_t. */

/* These make a failure the thread's last error, and keep its message. */
cudaError_t refuse(cudaError_t error, const char *format, ...) PRINTF_LIKE(2);
cudaError_t error_of(aw_status status);

/* The same, where CUDA has a code of its own for what anywarp calls an invalid argument. */
cudaError_t error_with(cudaError_t if_invalid, aw_status status);

cudaError_t no_host_memory(void);

/* Puts back the last error that there was before this one. */
void take_back(cudaError_t error);

/* cudaGetLastError hears only of the runtime's failures, so the other libraries' results go through
 * these, which put back what it would have said. */
cublasStatus_t blas_result(cudaError_t error);
cusolverStatus_t solver_result(cudaError_t error);
cusparseStatus_t sparse_result(cudaError_t error);
nvrtcResult compiler_result(cudaError_t error, nvrtcResult if_failed);

/* The driver's functions call the runtime's, so this one also marks the time that `call` takes. */
#define driver_result(call) (driver_call_begin(), driver_call_end(call))
void driver_call_begin(void);
CUresult driver_call_end(cudaError_t error);
bool is_in_a_driver_call(void);

#define DO(call)                              \
    do {                                      \
        cudaError_t done = (call);            \
        if (done != cudaSuccess) return done; \
    } while (0)

#define MISSING(pointer)     \
    ((pointer) ? cudaSuccess \
               : (refuse(cudaErrorInvalidValue, "%s is NULL", #pointer), cudaErrorInvalidValue))
#define NEED(pointer) DO(MISSING(pointer))

cudaError_t check_flags(unsigned long long flags, unsigned long long known);

/* Devices, their contexts, and what ends with a context. */

typedef struct site site;

/* The first member of a handle, which is from malloc. The end of its context ends what it holds,
 * but leaves it for the program to destroy, as destructors of static objects do. */
typedef struct resource {
    site *site;
    CUcontext context;
    void (*end)(struct resource *self);
    struct resource *next, **link;
    bool is_ended;
} resource;

struct CUstream_st {
    resource resource;
    aw_stream *stream;
    unsigned flags;
    int priority;
    bool began_capture;

    /* For the order between blocking streams and the default one, under the site's lock. */
    aw_event *tip;
    struct CUstream_st *next_blocking;
    const void *_Atomic leads, *_Atomic lags; /* whose work the other has not waited for */
    const void *_Atomic ordered_for;          /* the thread that need not order it again */
    const void *owner;                        /* the thread for which it is cudaStreamPerThread */
};

struct CUctx_st {
    site *site;
    CUcontext next;
    atomic_bool is_destroyed;

    /* Under the site's lock. */
    resource *resources;
    struct held_memory *memory;
    size_t memory_count, memory_capacity;
};

struct CUmemPoolHandle_st {
    site *site;
    aw_pool *pool;
    uint64_t release_threshold;
    bool forbids_reuse[3];
    cudaMemPool_t next;  /* the default pool heads the list, under the site's lock */
    atomic_size_t users; /* its handle, and its allocations */
};

/* What the program has asked for since the last reset. */
typedef struct device_settings {
    unsigned flags;
    cudaFuncCache cache;
    size_t limits[cudaLimitPersistingL2CacheSize + 1]; /* 0 for the default */
} device_settings;

struct site {
    const aw_device_info *info;
    int number;
    os_mutex lock;
    aw_device *_Atomic device; /* NULL until it is first used, and when no context needs it */
    struct CUstream_st default_stream, *blocking;
    struct CUctx_st primary, *created;
    size_t primary_retains;
    atomic_bool is_primary_in_use, is_primary_held_by_runtime;
    resource *ended, *kept_for_graphs;
    atomic_size_t graphs; /* and captures */
    uint64_t peers;       /* a bit for each that it may reach */
    struct CUmemPoolHandle_st default_pool, *_Atomic chosen_pool;
    device_settings settings;
    aw_module *helpers;
    atomic_size_t units_loaded;
};

/* Gives a device without opening it. */
cudaError_t site_at(int number, site **found);
cudaError_t site_open(site *self);
void site_close(site *self);

/* These open it for a call that works in its context. The second loads the program's modules. */
cudaError_t site_hold(site *home);
cudaError_t site_use(site *home);

/* The thread's current context if that is of this device, or else the device's primary one. */
CUcontext context_on(site *home);

/* Gives this thread's device, open. */
cudaError_t current_site(site **found);
site *site_of(const aw_device *device);

/* NULL if the thread has chosen no device and used none. */
site *chosen_site(void);
void choose_site(site *home);

cudaError_t site_of_location(int type, int id, site **found);
cudaError_t check_device_flags(unsigned flags);
cudaError_t check_cache_config(unsigned preference);

void resource_add(site *owner, resource *added, void (*end)(resource *self));
cudaError_t resource_check(const void *handle, const char *what);
cudaError_t resource_destroy(void *handle, const char *what);

/* For what was just allocated or registered. If this fails, that has been undone. */
cudaError_t context_hold_memory(site *owner, const void *start);

/* Ends its handles, waits for the device, and frees its memory. */
void context_empty(CUcontext context);

/* Destroys it once the device has no graph that might use it. */
void resource_leave_to_graphs(resource *left);
void graph_has_gone(site *owner);

/* The modules of a program that `anywarp cc` built, which belong to the primary context. */

extern atomic_size_t units_added;
void units_load(site *home);
void units_forget(site *home);

/* A kernel or a variable, by its address on the host, on a device that is in use. */
cudaError_t registered_function(site *home, const void *kernel, CUfunction *function);
cudaError_t registered_variable(site *home, const void *variable, void **address, size_t *bytes);

/* Streams. A NULL `home` is the thread's device: it is where the default streams are taken from. */

cudaError_t default_stream_create(site *owner, aw_device *device);
void default_stream_destroy(site *owner);
cudaError_t stream_find(site *home, cudaStream_t given, cudaStream_t *found);

/* Gives the stream to queue one call's work on, ordered against the default stream. */
cudaError_t stream_enter(site *home, cudaStream_t given, aw_stream **stream);

/* The same for a stream that has been found. */
cudaError_t stream_order(cudaStream_t self);
cudaError_t refuse_if_captured(const aw_stream *stream, const char *what);
void capture_abandon(cudaStream_t origin);

/* Memory. */

bool memory_find(const void *pointer, aw_memory_info *found);

static inline bool is_on_the_host(const aw_memory_info *memory) {
    return memory->kind == AW_MEMORY_PINNED || memory->kind == AW_MEMORY_MAPPED;
}

/* Whether cudaExternalMemoryGetMappedBuffer might have given it. */
bool is_imported(const void *pointer);

cudaError_t free_into_pool(const aw_memory_info *memory, void *pointer, cudaStream_t stream);

/* For work that anywarp sees only in pieces, or as a kernel's arguments. The first refuses a region
 * that runs past its allocation. The second takes checked regions, and refuses a shared byte. */
cudaError_t check_region(const char *name, region used);
cudaError_t check_apart(const char *name, region written, const char *other_name, region other);

cudaError_t fill(void *to, const void *value, size_t value_bytes, size_t count,
                 cudaStream_t stream);

cudaError_t fill_rows(void *to, size_t pitch, const void *value, size_t value_bytes, size_t width,
                      size_t height, cudaStream_t stream);

/* Waits for the default stream, if the host might read that memory next. */
cudaError_t finish_fill(const void *to);

#endif
