/* Loading a vendor's BLAS, and keeping a handle for each stream. */
#include "linalg/gpu/blas.h"

#include <stdlib.h>
#include <string.h>

/* Outgrown memory is kept, since queued work or a graph may still use it. Sizes at least double. */
struct spare_memory {
    struct spare_memory *outgrown;
    void *start;
    size_t bytes;
};

static aw_status load(blas_vendor *vendor, const backend_device *device) {
    library_search search = vendor->search;
    search.names = vendor->names(device);
    search.beside = device->runtime_folder;
    library found;
    TRY(library_open(&search, &found));
    library_folder(&found, vendor->folder);
    for (const char *const *name = vendor->newer_release; *name; name++)
        vendor->is_newer_release |= strstr(found.path, *name) != NULL;
    TRY(library_bind(&found, vendor->symbols, &vendor->api));
    return vendor->adapt(&found, device, &vendor->api);
}

aw_status blas_vendor_of(const backend_device *device, const blas_vendor **vendor) {
    blas_vendor *own = device->info.backend == AW_BACKEND_CUDA ? &cublas_vendor : &hipblas_vendor;
    if (!own->is_tried) {
        os_lock(&own->lock);
        if (!own->is_tried) own->loading = outcome_keep(load(own, device));
        own->is_tried = true;
        os_unlock(&own->lock);
    }
    *vendor = own;
    return outcome_report(&own->loading);
}

aw_status blas_status(const blas_session *session, blas_result result, const char *call) {
    if (result == BLAS_SUCCESS) return AW_OK;
    const blas_vendor *vendor = session->vendor;
    bool is_memory = result == vendor->constants.result.out_of_memory;
    return fail(is_memory ? AW_ERROR_OUT_OF_MEMORY : AW_ERROR_VENDOR, "%s: %s on %s gave %s (%u)",
                vendor->search.title, call, session->gpu->id, vendor->api.result_name(result),
                result);
}

static void session_destroy(scratch *base) {
    blas_session *session = (blas_session *)base;
    gpu_device *gpu = session->gpu;
    uintptr_t previous = 0;
    if (gpu->vendor->enter(gpu, &previous) == GPU_SUCCESS) {
        if (session->solver.handle) session->solver.destroy(session->solver.handle);
        if (session->sparse.handle) session->sparse.destroy(session->sparse.handle);
        for (const struct spare_memory *spare = session->spare; spare; spare = spare->outgrown)
            gpu->api->device_free(spare->start);
        if (session->spare_info) gpu->api->device_free(session->spare_info);
        if (session->handle) session->vendor->api.destroy(session->handle);
        if (session->workspace) gpu->api->device_free(session->workspace);
    }
    gpu_leave(gpu, previous);
    while (session->spare) {
        struct spare_memory *spare = session->spare;
        session->spare = spare->outgrown;
        free(spare);
    }
    if (session->fp8) session->vendor->fp8_plan_destroy(session->fp8);
    free(session);
}

/* With the device current. A failed call may leave anything in its output. */
static aw_status session_equip(blas_session *session) {
    const blas_api *api = &session->vendor->api;
    void *made = NULL;
    TRY(gpu_status(session->gpu, session->gpu->api->device_alloc(&made, sizeof(int32_t)),
                   "allocating for BLAS"));
    session->spare_info = made;
    if (api->set_workspace) {
        gpu_result result = session->gpu->api->device_alloc(&made, BLAS_WORKSPACE_BYTES);
        TRY(gpu_status(session->gpu, result, "allocating a workspace for BLAS"));
        session->workspace = made;
    }
    TRY(blas_status(session, api->create(&made), "making a handle"));
    session->handle = made;
    /* Results then repeat bit for bit. It is NVIDIA's default, but not AMD's. */
    blas_result result = api->set_atomics_mode(made, session->vendor->constants.no_atomics);
    return blas_status(session, result, "forbidding atomics");
}

static aw_status session_create(aw_device *device, scratch **created) {
    const blas_vendor *vendor;
    TRY(blas_vendor_of(device->backend, &vendor));
    blas_session *session = malloc(sizeof *session);
    if (!session) return out_of_host_memory();
    *session = (blas_session){.base = {.destroy = session_destroy},
                              .gpu = gpu_of(device->backend),
                              .vendor = vendor,
                              .spare_info_lock = OS_MUTEX_INIT};
    uintptr_t previous = 0;
    aw_status status = gpu_enter(session->gpu, &previous);
    if (status == AW_OK) status = session_equip(session);
    gpu_leave(session->gpu, previous);
    TRY_OR_UNDO(status, session_destroy(&session->base));
    *created = &session->base;
    return AW_OK;
}

static blas_result use_stream(blas_session *session, void *stream) {
    if (session->has_stream && session->stream == stream) return BLAS_SUCCESS;
    const blas_api *api = &session->vendor->api;
    blas_result result = api->set_stream(session->handle, stream);
    /* Setting the stream makes cuBLAS forget the workspace. */
    if (!result && session->workspace)
        result = api->set_workspace(session->handle, session->workspace, BLAS_WORKSPACE_BYTES);
    session->stream = stream;
    session->has_stream = !result;
    return result;
}

/* A BLAS reports an earlier kernel's fault as a failure of its own. The runtime can tell. */
static aw_status check_for_lost_device(aw_stream *stream, aw_status status) {
    bool done;
    if (status == AW_ERROR_VENDOR && !stream->capture)
        TRY(BACKEND(stream->device, stream_query, stream->handle, &done));
    return status;
}

aw_status blas_begin(aw_stream *stream, blas_session **session) {
    scratch *locked;
    TRY(check_for_lost_device(stream, scratch_lock(stream, session_create, &locked)));
    blas_session *own = *session = (blas_session *)locked;
    TRY_OR_UNDO(gpu_enter(own->gpu, &own->previous_device), scratch_unlock(stream));
    blas_result result = use_stream(own, stream->handle);
    return result ? blas_end(stream, own, result, "setting the stream") : AW_OK;
}

aw_status blas_finish(aw_stream *stream, blas_session *session, aw_status status) {
    gpu_leave(session->gpu, session->previous_device);
    scratch_unlock(stream);
    return check_for_lost_device(stream, status);
}

aw_status blas_end(aw_stream *stream, blas_session *session, blas_result result, const char *call) {
    return blas_finish(stream, session, blas_status(session, result, call));
}

aw_status blas_spare_memory(blas_session *session, size_t bytes, void **memory) {
    enum { SMALLEST = 2 << 20 };
    struct spare_memory *latest = session->spare;
    if (!latest || latest->bytes < bytes) {
        struct spare_memory *added = malloc(sizeof *added);
        if (!added) return out_of_host_memory();
        *added =
            (struct spare_memory){latest, NULL, MAX(bytes, latest ? 2 * latest->bytes : SMALLEST)};
        gpu_result result = session->gpu->api->device_alloc(&added->start, added->bytes);
        if (result) {
            free(added);
            return gpu_failure(session->gpu, result, "allocating a workspace");
        }
        session->spare = added;
    }
    *memory = session->spare->start;
    return AW_OK;
}

blas_result blas_allow_tf32(blas_session *session, bool is_allowed) {
    if (session->allows_tf32 == is_allowed) return BLAS_SUCCESS;
    const blas_vendor *vendor = session->vendor;
    int mode = is_allowed ? vendor->constants.math.tf32 : vendor->constants.math.plain;
    blas_result result = vendor->api.set_math_mode(session->handle, mode);
    if (!result) session->allows_tf32 = is_allowed;
    return result;
}
