/* Loading a vendor's BLAS, and keeping a handle for each stream. */
#include "linalg/gpu/blas.h"

#include "backend/gpu/ops.h"

#include <stdlib.h>

static aw_status load(blas_vendor *vendor, const backend_device *device) {
    library_search search = vendor->search;
    search.names = vendor->names(device);
    search.beside = device->runtime_folder;
    library found;
    TRY(library_open(&search, &found));
    library_folder(&found, vendor->folder);
    vendor->is_newer_release = vendor->is_newer(&found, device);
    TRY(library_bind(&found, vendor->symbols, &vendor->api));
    return vendor->adapt(&found, device, &vendor->api);
}

static blas_vendor *vendor_for(const backend_device *device) {
    return device->info.backend == AW_BACKEND_CUDA ? &cublas_vendor : &hipblas_vendor;
}

blas_quirks blas_quirks_of(const backend_device *device) { return vendor_for(device)->quirks; }

aw_status blas_vendor_of(const backend_device *device, const blas_vendor **vendor) {
    blas_vendor *own = vendor_for(device);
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

/* With the device current. */
static aw_status memory_add(gpu_device *gpu, struct spare_memory **latest, size_t bytes) {
    struct spare_memory *added = malloc(sizeof *added);
    if (!added) return out_of_host_memory();
    *added = (struct spare_memory){*latest, NULL, bytes};
    TRY_OR_UNDO(
        gpu_status(gpu, gpu->api->device_alloc(&added->start, bytes), "allocating a workspace"),
        free(added));
    *latest = added;
    return AW_OK;
}

static void memory_free(const gpu_device *gpu, bool is_current, struct spare_memory *latest) {
    while (latest) {
        struct spare_memory *outgrown = latest->outgrown;
        if (is_current) gpu->api->device_free(latest->start);
        free(latest);
        latest = outgrown;
    }
}

/* With the device current, and while the stream is still there. */
static void leave_stream(blas_session *session) {
    session->vendor->api.set_stream(session->handle, NULL);
    session->has_stream = false;
    math_library_leave_stream(&session->solver);
    math_library_leave_stream(&session->sparse);
}

static void session_retire(scratch *base) {
    blas_session *session = (blas_session *)base;
    uintptr_t previous = 0;
    if (session->gpu->vendor->enter(session->gpu, &previous) == GPU_SUCCESS) leave_stream(session);
    gpu_leave(session->gpu, previous);
}

static void session_destroy(scratch *base) {
    blas_session *session = (blas_session *)base;
    gpu_device *gpu = session->gpu;
    uintptr_t previous = 0;
    bool is_current = gpu->vendor->enter(gpu, &previous) == GPU_SUCCESS;
    if (is_current) {
        if (session->solver.handle) session->solver.calls.destroy(session->solver.handle);
        if (session->sparse.handle) session->sparse.calls.destroy(session->sparse.handle);
        if (session->spare_info) gpu->api->device_free(session->spare_info);
        if (session->handle) session->vendor->api.destroy(session->handle);
    }
    memory_free(gpu, is_current, session->spare);
    memory_free(gpu, is_current, session->workspace);
    gpu_leave(gpu, previous);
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
    if (api->set_workspace)
        TRY(memory_add(session->gpu, &session->workspace, BLAS_WORKSPACE_BYTES));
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
    if (vendor->quirks.reads_old_stream) session->base.retire = session_retire;
    uintptr_t previous = 0;
    aw_status status = gpu_enter(session->gpu, &previous);
    if (status == AW_OK) status = session_equip(session);
    gpu_leave(session->gpu, previous);
    TRY_OR_UNDO(status, session_destroy(&session->base));
    *created = &session->base;
    return AW_OK;
}

static blas_result use_workspace(const blas_session *session) {
    const struct spare_memory *workspace = session->workspace;
    return session->vendor->api.set_workspace(session->handle, workspace->start, workspace->bytes);
}

static blas_result use_stream(blas_session *session, void *stream) {
    if (session->has_stream && session->stream == stream) return BLAS_SUCCESS;
    blas_result result = session->vendor->api.set_stream(session->handle, stream);
    /* Setting the stream makes cuBLAS forget the workspace. */
    if (!result && session->workspace) result = use_workspace(session);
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

bool may_be_captured(const aw_stream *stream) {
    return stream->capture ||
           (stream->is_wrapped &&
            gpu_may_be_capturing(gpu_of(stream->device->backend), stream->handle));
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
    /* The session will be the graph's, which may outlive the stream. */
    if (stream->capture && session->vendor->quirks.reads_old_stream) leave_stream(session);
    gpu_leave(session->gpu, session->previous_device);
    scratch_unlock(stream);
    return check_for_lost_device(stream, status);
}

aw_status blas_end(aw_stream *stream, blas_session *session, blas_result result, const char *call) {
    return blas_finish(stream, session, blas_status(session, result, call));
}

aw_status blas_spare_memory(blas_session *session, size_t bytes, void **memory) {
    enum { SMALLEST = 2 << 20 };
    size_t held = session->spare ? session->spare->bytes : 0;
    if (held < bytes)
        TRY(memory_add(session->gpu, &session->spare, MAX(bytes, held ? 2 * held : SMALLEST)));
    *memory = bytes ? session->spare->start : NULL;
    return AW_OK;
}

bool blas_enlarge_workspace(blas_session *session, blas_result result, size_t enough_bytes) {
    const blas_vendor *vendor = session->vendor;
    bool is_short =
        vendor->quirks.outgrows_workspace && result == vendor->constants.result.out_of_memory;
    if (!is_short || !session->workspace || session->workspace->bytes >= enough_bytes) return false;
    return memory_add(session->gpu, &session->workspace, 2 * session->workspace->bytes) == AW_OK &&
           use_workspace(session) == BLAS_SUCCESS;
}

blas_result blas_allow_tf32(blas_session *session, bool is_allowed) {
    if (session->allows_tf32 == is_allowed) return BLAS_SUCCESS;
    const blas_vendor *vendor = session->vendor;
    int mode = is_allowed ? vendor->constants.math.tf32 : vendor->constants.math.plain;
    blas_result result = vendor->api.set_math_mode(session->handle, mode);
    if (!result) session->allows_tf32 = is_allowed;
    return result;
}
