/* A vendor's solver or sparse library, which comes in releases that go with its BLAS's. */
#ifndef LINALG_GPU_COMPANION_H
#define LINALG_GPU_COMPANION_H

#include "backend/backend.h"
#include "base/library.h"
#include "linalg/gpu/api.h"

typedef struct companion {
    library_search search;          /* but for its names and folder, which depend on the device */
    const char *const *releases[2]; /* its names for CUDA 13 or HIP 7, and for CUDA 12 or HIP 6 */
    const library_symbol *symbols;
    void *table;

    os_mutex lock;
    atomic_bool is_tried;
    outcome loading;
} companion;

/* Fills its table, once. */
aw_status companion_load(companion *self, const backend_device *device);

aw_status companion_status(const companion *self, blas_result result, const char *call);

typedef struct companion_calls {
    blas_result (*create)(void **handle);
    blas_result (*destroy)(void *handle);
    blas_result (*set_stream)(void *handle, void *stream);
} companion_calls;

/* A part of a BLAS session. It is zeroed until its first use. */
typedef struct companion_handle {
    void *handle, *stream;
    blas_result (*destroy)(void *handle);
    bool has_stream;
} companion_handle;

struct blas_session;

/* Between blas_begin and its end: makes the handle if need be, and sets it to the session's stream.
 */
aw_status companion_prepare(struct blas_session *session, const companion *self,
                            companion_calls calls, companion_handle *handle);

#endif
