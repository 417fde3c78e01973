/* Copies and fills. */
#include "hip_mock/runtime/runtime.h"

static void run_copy(const void *payload) {
    const box *copied = payload;
    for (size_t z = 0; z < copied->depth; z++)
        for (size_t y = 0; y < copied->height; y++)
            memcpy(box_row(&copied->to, y, z), box_row(&copied->from, y, z), copied->width);
}

/* A copy engine reaches every device's memory. */
static hipError_t check_end(const box *copied, const box_end *end, device_set *visits) {
    if (!end->start || end->pitch < copied->width) return failure(hipErrorInvalidValue);
    if (copied->depth > 1 && end->rows < copied->height) return failure(hipErrorInvalidValue);
    const region *found = region_at(end->start);
    if (!found) return hipSuccess;
    *visits |= only(found->device);
    const char *last_row = box_row(end, copied->height - 1, copied->depth - 1);
    size_t bytes = (size_t)(last_row - (const char *)end->start) + copied->width;
    return region_holds(found, end->start, bytes) ? hipSuccess : failure(hipErrorInvalidValue);
}

static hipError_t plan_copy(const box *copied, work *copy) {
    *copy = (work){run_copy, 0, sizeof *copied, copied};
    PROPAGATE(check_end(copied, &copied->to, &copy->visits));
    return check_end(copied, &copied->from, &copy->visits);
}

static bool is_pageable(const box *copied) {
    return !region_at(copied->to.start) || !region_at(copied->from.start);
}

static void check_claim(const void *pointer, bool is_said_on_device) {
    const region *found = region_at(pointer);
    FORBID(is_said_on_device ? !found : region_is_on_device(found), "%s: %p is not %s memory",
           hip_call, pointer, is_said_on_device ? "device" : "host");
}

static hipError_t check_kind(void *to, const void *from, hipMemcpyKind kind) {
    if (kind > hipMemcpyDefault) return failure(hipErrorInvalidMemcpyDirection);
    if (kind == hipMemcpyDefault) return hipSuccess;
    check_claim(to, kind == hipMemcpyHostToDevice || kind == hipMemcpyDeviceToDevice);
    check_claim(from, kind == hipMemcpyDeviceToHost || kind == hipMemcpyDeviceToDevice);
    return hipSuccess;
}

hipError_t hipMemcpyAsync(void *to, const void *from, size_t bytes, hipMemcpyKind kind,
                          hipStream_t stream) {
    ENTER;
    stream = stream_for_work(stream);
    PROPAGATE(check_kind(to, from, kind));
    if (!bytes) return hipSuccess;
    box copied = {.to = {.start = to, .pitch = bytes},
                  .from = {.start = (void *)from, .pitch = bytes},
                  .width = bytes,
                  .height = 1,
                  .depth = 1};
    work copy;
    PROPAGATE(plan_copy(&copied, &copy));
    PROPAGATE(stream_queue(stream, copy));
    return is_pageable(&copied) && !stream->capture ? stream_finish(stream) : hipSuccess;
}

static box_end end_of(hipMemoryType type, const void *on_host, void *on_device, hipArray_t array,
                      size_t pitch, size_t rows) {
    if (type == hipMemoryTypeArray) return array_rows(array);
    FORBID(type != hipMemoryTypeHost && type != hipMemoryTypeDevice && type != hipMemoryTypeUnified,
           "%s: memory type %u is CUDA's, or is not modelled", hip_call, type);
    void *start = type == hipMemoryTypeHost ? (void *)on_host : on_device;
    if (type != hipMemoryTypeUnified) check_claim(start, type == hipMemoryTypeDevice);
    return (box_end){.start = start, .pitch = pitch, .rows = rows};
}

/* HIP 6.3 does not capture this call: it runs at once, and the graph lacks it. And it may read
 * ordinary memory for an array after it has returned. */
hipError_t hipDrvMemcpy3DAsync(const HIP_MEMCPY3D *wanted, hipStream_t stream) {
    ENTER;
    stream = stream_for_work(stream);
    if (!wanted->WidthInBytes || !wanted->Height || !wanted->Depth) return hipSuccess;
    box copied = {.to = end_of(wanted->dstMemoryType, wanted->dstHost, wanted->dstDevice,
                               wanted->dstArray, wanted->dstPitch, wanted->dstHeight),
                  .from = end_of(wanted->srcMemoryType, wanted->srcHost, wanted->srcDevice,
                                 wanted->srcArray, wanted->srcPitch, wanted->srcHeight),
                  .width = wanted->WidthInBytes,
                  .height = wanted->Height,
                  .depth = wanted->Depth};
    copied.to.start = box_row(&copied.to, wanted->dstY, wanted->dstZ) + wanted->dstXInBytes;
    copied.from.start = box_row(&copied.from, wanted->srcY, wanted->srcZ) + wanted->srcXInBytes;
    work copy;
    PROPAGATE(plan_copy(&copied, &copy));
    PROPAGATE(stream_queue_now(stream, copy));
    bool waits = wanted->dstMemoryType != hipMemoryTypeArray && is_pageable(&copied);
    return waits ? stream_finish(stream) : hipSuccess;
}

typedef struct fill {
    char *to;
    uint32_t value;
    size_t value_bytes, count;
} fill;

static void run_fill(const void *payload) {
    const fill *wanted = payload;
    size_t bytes = wanted->count * wanted->value_bytes;
    memcpy(wanted->to, &wanted->value, wanted->value_bytes);
    for (size_t done = wanted->value_bytes; done < bytes; done *= 2)
        memcpy(wanted->to + done, wanted->to, MIN(done, bytes - done));
}

/* A fill is a kernel. */
static hipError_t queue_fill(hipStream_t stream, fill wanted) {
    stream = stream_for_work(stream);
    if (!wanted.count) return hipSuccess;
    const region *found = region_at(wanted.to);
    if (!found || !region_holds(found, wanted.to, wanted.count * wanted.value_bytes))
        return failure(hipErrorInvalidValue);
    FORBID((uintptr_t)wanted.to % wanted.value_bytes, "%s: the address is not aligned", hip_call);
    region_check_reach(found);
    return stream_queue(stream, (work){run_fill, stream->device->reaches, sizeof wanted, &wanted});
}

hipError_t hipMemsetD8Async(hipDeviceptr_t to, unsigned char value, size_t count,
                            hipStream_t stream) {
    ENTER;
    return queue_fill(stream, (fill){to, value, sizeof value, count});
}

hipError_t hipMemsetD16Async(hipDeviceptr_t to, unsigned short value, size_t count,
                             hipStream_t stream) {
    ENTER;
    return queue_fill(stream, (fill){to, value, sizeof value, count});
}

hipError_t hipMemsetD32Async(hipDeviceptr_t to, int value, size_t count, hipStream_t stream) {
    ENTER;
    return queue_fill(stream, (fill){to, (uint32_t)value, sizeof value, count});
}
