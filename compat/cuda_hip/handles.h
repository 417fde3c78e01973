/* What the handles of cuBLAS, cuSOLVER and cuSPARSE have in common. */
#ifndef COMPAT_CUDA_HIP_HANDLES_H
#define COMPAT_CUDA_HIP_HANDLES_H

#include "cuda_hip.h"

/* Each library's handle points to one of these. It holds nothing that must end with a context. */
typedef struct library_handle {
    site *site;
    cudaStream_t stream;
    bool has_scalars_on_device;
    cublasMath_t math;
    cublasAtomicsMode_t atomics;
} library_handle;

/* `handle` is the address of a library's handle. */
cudaError_t handle_create(void *handle);
cudaError_t handle_check(const void *handle);
cudaError_t handle_destroy(void *handle);
cudaError_t handle_set_stream(void *handle, cudaStream_t stream);
cudaError_t handle_get_stream(const void *handle, cudaStream_t *stream);
cudaError_t handle_set_pointer_mode(void *handle, unsigned mode);
cudaError_t handle_get_pointer_mode(const void *handle, void *mode);

typedef struct library_call {
    const library_handle *handle;
    aw_stream *stream;
    double alpha, beta;
} library_call;

cudaError_t call_begin(const void *handle, library_call *call);

/* The same, and reads the scalars, which are of this type. From the device that takes a wait. */
cudaError_t call_begin_with(const void *handle, cudaDataType type, const void *alpha,
                            const void *beta, library_call *call);

static inline bool is_real(cudaDataType type) { return type == CUDA_R_32F || type == CUDA_R_64F; }

/* That both are floats, or both doubles. */
cudaError_t check_reals(cudaDataType type, cudaDataType other);

/* potrs cannot fail once it has been queued, so its `info` is 0. */
static inline aw_status and_clear(int *info, aw_stream *stream, aw_status queued) {
    return queued == AW_OK && info ? aw_fill_async(stream, info, &(int){0}, sizeof *info, 1)
                                   : queued;
}

/* `count` matrices, stored by columns, `stride` elements apart. No number may be negative. */
region matrices_at(const void *first, size_t element_bytes, int64_t rows, int64_t columns,
                   int64_t leading, int64_t count, int64_t stride);

/* Launches one of helpers.cu over `count` elements. */
cudaError_t launch_helper(aw_stream *stream, const char *name, int64_t count, const aw_arg *args);

/* A number that is none of the enum's gives a letter that anywarp refuses. */
static inline int letter_of(unsigned value, const char *letters) {
    while (value && *letters) value--, letters++;
    return *letters ? *letters : '?';
}

static inline aw_transpose transpose_of(unsigned op) { return (aw_transpose)letter_of(op, "NTT"); }
static inline aw_triangle triangle_of(unsigned fill) { return (aw_triangle)letter_of(fill, "LU"); }
static inline aw_side side_of(unsigned side) { return (aw_side)letter_of(side, "LR"); }
static inline aw_diagonal diagonal_of(unsigned type) { return (aw_diagonal)letter_of(type, "NU"); }

#endif
