/* Copies and fills. They wait where CUDA's do, since programs count on it. */
#include "cuda_hip.h"

typedef struct rows {
    void *to;
    size_t to_pitch;
    const void *from;
    size_t from_pitch, width, height;
} rows;

static bool is_of_kind(const void *pointer, aw_memory_kind kind) {
    aw_memory_info memory;
    return memory_find(pointer, &memory) && memory.kind == kind;
}

static bool is_pageable(const void *pointer) { return !memory_find(pointer, &(aw_memory_info){0}); }

static bool must_wait(const rows *copied, cudaMemcpyKind kind, bool is_async) {
    if (kind == cudaMemcpyDeviceToDevice)
        return !is_async && !(is_of_kind(copied->to, AW_MEMORY_DEVICE) &&
                              is_of_kind(copied->from, AW_MEMORY_DEVICE));
    return !is_async || (kind != cudaMemcpyHostToDevice && is_pageable(copied->to));
}

static cudaError_t copy(rows copied, cudaMemcpyKind kind, cudaStream_t stream, bool is_async) {
    if (kind > cudaMemcpyDefault)
        return refuse(cudaErrorInvalidMemcpyDirection, "there is no kind of copy %d", (int)kind);
    if (MIN(copied.to_pitch, copied.from_pitch) < copied.width)
        return refuse(cudaErrorInvalidPitchValue, "a pitch is less than the width of %zu",
                      copied.width);
    aw_stream *entered;
    DO(stream_enter(NULL, stream, &entered));
    bool is_onto_itself =
        copied.to && copied.to == copied.from && copied.to_pitch == copied.from_pitch;
    if (!is_onto_itself)
        DO(error_of(aw_copy_2d_async(entered, copied.to, copied.to_pitch, copied.from,
                                     copied.from_pitch, copied.width, copied.height)));
    if (aw_stream_is_captured(entered) || !must_wait(&copied, kind, is_async)) return cudaSuccess;
    return error_of(aw_stream_wait(entered));
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
    return copy((rows){to, bytes, from, bytes, bytes, 1}, kind, NULL, false);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    return copy((rows){to, bytes, from, bytes, bytes, 1}, kind, stream, true);
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
    return copy((rows){to, to_pitch, from, from_pitch, width, height}, kind, NULL, false);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
    return copy((rows){to, to_pitch, from, from_pitch, width, height}, kind, stream, true);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                size_t bytes, cudaStream_t stream) {
    DO(site_at(to_device, &(site *){0}));
    DO(site_at(from_device, &(site *){0}));
    return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}

/* It comes after both devices' earlier work, and before their later work. */
cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device,
                           size_t bytes) {
    const int numbers[] = {to_device, from_device};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        site *end;
        DO(site_at(numbers[i], &end));
        if (end->device) DO(error_of(aw_device_wait(end->device)));
    }
    return cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
}

cudaError_t fill(void *to, const void *value, size_t value_bytes, size_t count,
                 cudaStream_t stream) {
    aw_stream *entered;
    DO(stream_enter(NULL, stream, &entered));
    return error_of(aw_fill_async(entered, to, value, value_bytes, count));
}

cudaError_t finish_fill(const void *to) {
    return is_of_kind(to, AW_MEMORY_DEVICE) ? cudaSuccess : cudaStreamSynchronize(NULL);
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream) {
    return fill(to, &(unsigned char){(unsigned char)value}, 1, bytes, stream);
}

cudaError_t cudaMemset(void *to, int value, size_t bytes) {
    DO(cudaMemsetAsync(to, value, bytes, NULL));
    return finish_fill(to);
}

/* One row is filled, and then the filled rows are doubled until there are enough. */
cudaError_t fill_rows(void *to, size_t pitch, const void *value, size_t value_bytes, size_t width,
                      size_t height, cudaStream_t stream) {
    size_t bytes, row;
    if (!width || !height) return cudaSuccess;
    if (__builtin_mul_overflow(width, value_bytes, &row) || pitch < row ||
        __builtin_mul_overflow(pitch, height, &bytes))
        return refuse(cudaErrorInvalidValue, "a pitch of %zu does not suit %zu rows of %zu bytes",
                      pitch, height, row);
    if (pitch == row) return fill(to, value, value_bytes, width * height, stream);
    DO(check_region("the fill's destination", (region){to, row, .runs = {height, pitch}}));
    DO(fill(to, value, value_bytes, width, stream));
    for (size_t filled = 1; filled < height; filled *= 2)
        DO(cudaMemcpy2DAsync((char *)to + filled * pitch, pitch, to, pitch, row,
                             MIN(filled, height - filled), cudaMemcpyDeviceToDevice, stream));
    return cudaSuccess;
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
    return fill_rows(to, pitch, &(unsigned char){(unsigned char)value}, 1, width, height, stream);
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height) {
    DO(cudaMemset2DAsync(to, pitch, value, width, height, NULL));
    return finish_fill(to);
}
