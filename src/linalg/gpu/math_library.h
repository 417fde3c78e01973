/* A vendor's solver or sparse library, which comes in releases that go with its BLAS's. */
#ifndef LINALG_GPU_MATH_LIBRARY_H
#define LINALG_GPU_MATH_LIBRARY_H

#include "backend/backend.h"
#include "base/library.h"
#include "linalg/gpu/api.h"

/* What to do about a missing library of NVIDIA's. */
#define CUDA_REMEDY(title, package)                                             \
    "Install " title " (NVIDIA's package lib" package "; pip's nvidia-" package \
    " for CUDA 13 and nvidia-" package                                          \
    "-cu12 go under site-packages/nvidia, which is not searched)"

typedef struct math_library {
    library_search search;          /* but for its names and folder, which depend on the device */
    const char *const *releases[2]; /* its names for CUDA 13 or HIP 7, and for CUDA 12 or HIP 6 */
    const library_symbol *symbols;
    void *table;

    os_mutex lock;
    atomic_bool is_tried;
    outcome loading;
} math_library;

/* Fills its table, once. */
aw_status math_library_load(math_library *self, const backend_device *device);

aw_status math_library_status(const math_library *self, blas_result result, const char *call);

typedef struct math_library_calls {
    blas_result (*create)(void **handle);
    blas_result (*destroy)(void *handle);
    blas_result (*set_stream)(void *handle, void *stream);
} math_library_calls;

/* A part of a BLAS session. It is zeroed until its first use. */
typedef struct math_library_handle {
    void *handle, *stream;
    math_library_calls calls;
    bool has_stream;
} math_library_handle;

struct blas_session;

/* Between blas_begin and its end: makes the handle if need be, and sets it to the session's stream.
 */
aw_status math_library_prepare(struct blas_session *session, const math_library *self,
                               math_library_calls calls, math_library_handle *handle);

/* Sets the handle, if there is one, to the null stream. */
void math_library_leave_stream(math_library_handle *handle);

#endif
