#include "linalg/gpu/blas.h"

static aw_status load(const math_library *self, const backend_device *device) {
    const blas_vendor *blas;
    TRY(blas_vendor_of(device, &blas));
    /* Another release would load a second BLAS or, on AMD, a second runtime. */
    library_search search = self->search;
    search.names = self->releases[!blas->is_newer_release];
    search.beside = blas->folder;
    library found;
    TRY(library_open(&search, &found));
    return library_bind(&found, self->symbols, self->table);
}

aw_status math_library_load(math_library *self, const backend_device *device) {
    if (!self->is_tried) {
        os_lock(&self->lock);
        if (!self->is_tried) self->loading = outcome_keep(load(self, device));
        self->is_tried = true;
        os_unlock(&self->lock);
    }
    return outcome_report(&self->loading);
}

aw_status math_library_status(const math_library *self, blas_result result, const char *call) {
    if (result == BLAS_SUCCESS) return AW_OK;
    return fail(result == MATH_LIBRARY_OUT_OF_MEMORY ? AW_ERROR_OUT_OF_MEMORY : AW_ERROR_VENDOR,
                "%s: %s gave status %u", self->search.title, call, result);
}

aw_status math_library_prepare(blas_session *session, const math_library *self,
                               math_library_calls calls, math_library_handle *handle) {
    if (!handle->handle) {
        void *made = NULL;
        TRY(math_library_status(self, calls.create(&made), "making a handle"));
        *handle = (math_library_handle){.handle = made, .calls = calls};
    }
    if (handle->has_stream && handle->stream == session->stream) return AW_OK;
    handle->has_stream = false;
    TRY(math_library_status(self, calls.set_stream(handle->handle, session->stream),
                            "setting the stream"));
    handle->stream = session->stream;
    handle->has_stream = true;
    return AW_OK;
}

void math_library_leave_stream(math_library_handle *handle) {
    if (handle->handle) handle->calls.set_stream(handle->handle, NULL);
    handle->has_stream = false;
}
