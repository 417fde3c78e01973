/* Copies and fills. */
#include "runtime/allocations.h"

#include "base/region.h"

#include <stdlib.h>
#include <string.h>

/* What a stream can make of the two ends of a copy. */
typedef struct reach {
    bool is_foreign;
    aw_device *to_owner, *from_owner; /* set where the memory is in another vendor's GPU */
} reach;

static aw_status check_end(const aw_stream *stream, const void *start, size_t bytes,
                           const char *what, bool *is_foreign, aw_device **owner) {
    allocation holder;
    TRY(locate_range(start, bytes, what, &holder));
    TRY(capture_uses_memory(stream, &holder));
    aw_backend own = stream->device->backend->info.backend;
    if (holder.device && holder.device->backend->info.backend == own) return AW_OK;
    *is_foreign = true;
    if (is_in_a_gpu(&holder)) *owner = holder.device;
    return AW_OK;
}

static aw_status check_ends(const aw_stream *stream, const void *to, size_t to_bytes,
                            const void *from, size_t from_bytes, reach *ends) {
    *ends = (reach){0};
    TRY(check_end(stream, to, to_bytes, "the copy's destination", &ends->is_foreign,
                  &ends->to_owner));
    return check_end(stream, from, from_bytes, "the copy's source", &ends->is_foreign,
                     &ends->from_owner);
}

static aw_status refuse_overlap(void) {
    return invalid("the copy's source and destination overlap");
}

enum { RELAY_BYTES = 32 << 20 };

static aw_status copy_rows_now(aw_stream *stream, char *to, size_t to_pitch, char *from,
                               size_t from_pitch, size_t width, size_t height) {
    aw_device *device = stream->device;
    box rows = {
        {to, to_pitch, .rows = height}, {from, from_pitch, .rows = height}, width, height, 1};
    if (height > 1) TRY(BACKEND(device, supports, AW_FEATURE_PITCHED_COPIES));
    TRY(height > 1 ? BACKEND(device, copy_box, stream->handle, &rows, true)
                   : BACKEND(device, copy, stream->handle, to, from, width, true));
    return aw_stream_wait(stream);
}

static aw_status relay_through(char *host, aw_stream *reader, aw_stream *writer, const box *whole) {
    size_t width = MIN(whole->width, RELAY_BYTES), height = RELAY_BYTES / width;
    for (size_t z = 0; z < whole->depth; z++)
        for (size_t y = 0; y < whole->height; y += height)
            for (size_t x = 0; x < whole->width; x += width) {
                size_t across = MIN(width, whole->width - x), down = MIN(height, whole->height - y);
                TRY(copy_rows_now(reader, host, width, box_row(&whole->from, y, z) + x,
                                  whole->from.pitch, across, down));
                TRY(copy_rows_now(writer, box_row(&whole->to, y, z) + x, whole->to.pitch, host,
                                  width, across, down));
            }
    return AW_OK;
}

/* No driver knows another vendor's memory, so it goes by way of the host, on its owner's stream. */
static aw_status relay(aw_stream *stream, const reach *ends, const box *whole) {
    TRY(refuse_capture(stream, "a copy between backends"));
    TRY(aw_stream_wait(stream));
    char *host = malloc(RELAY_BYTES);
    aw_stream *reader = NULL, *writer = NULL;
    aw_status status = host ? AW_OK : out_of_host_memory();
    if (!status && ends->from_owner) status = aw_stream_create(ends->from_owner, NULL, &reader);
    if (!status && ends->to_owner) status = aw_stream_create(ends->to_owner, NULL, &writer);
    if (!status)
        status = relay_through(host, reader ? reader : stream, writer ? writer : stream, whole);
    aw_stream_destroy(reader);
    aw_stream_destroy(writer);
    free(host);
    return status;
}

aw_status aw_copy_async(aw_stream *stream, void *to, const void *from, size_t bytes) {
    TRY(stream_ready(stream, __func__));
    if (bytes == 0) return AW_OK;
    reach ends;
    TRY(check_ends(stream, to, bytes, from, bytes, &ends));
    if ((uintptr_t)to - (uintptr_t)from < bytes || (uintptr_t)from - (uintptr_t)to < bytes)
        return refuse_overlap();
    if (!ends.to_owner && !ends.from_owner)
        return BACKEND(stream->device, copy, stream->handle, to, from, bytes, ends.is_foreign);
    box row = {{to, bytes, .rows = 1}, {(char *)from, bytes, .rows = 1}, bytes, 1, 1};
    return relay(stream, &ends, &row);
}

/* From the first byte to the last. */
static aw_status measure(const box *whole, const box_end *end, const char *name, size_t *bytes) {
    if (end->pitch < whole->width)
        return invalid("%s_pitch is %zu, less than the width of %zu", name, end->pitch,
                       whole->width);
    if (end->rows < whole->height)
        return invalid("%s_rows is %zu, less than the height of %zu", name, end->rows,
                       whole->height);
    if (__builtin_mul_overflow(whole->depth - 1, end->rows, bytes) ||
        __builtin_add_overflow(*bytes, whole->height - 1, bytes) ||
        __builtin_mul_overflow(*bytes, end->pitch, bytes) ||
        __builtin_add_overflow(*bytes, whole->width, bytes))
        return invalid("with a %s_pitch of %zu, the copy is larger than any memory", name,
                       end->pitch);
    return AW_OK;
}

static region region_of(const box *whole, const box_end *end) {
    return (region){end->start,
                    whole->width,
                    {whole->height, end->pitch},
                    {whole->depth, end->rows * end->pitch}};
}

aw_status aw_copy_3d_async(aw_stream *stream, void *to, size_t to_pitch, size_t to_rows,
                           const void *from, size_t from_pitch, size_t from_rows, size_t width,
                           size_t height, size_t depth) {
    TRY(stream_ready(stream, __func__));
    if (!width || !height || !depth) return AW_OK;
    box whole = {{to, to_pitch, .rows = to_rows},
                 {(char *)from, from_pitch, .rows = from_rows},
                 width,
                 height,
                 depth};
    size_t to_bytes, from_bytes;
    TRY(measure(&whole, &whole.to, "to", &to_bytes));
    TRY(measure(&whole, &whole.from, "from", &from_bytes));
    size_t dense_bytes = width * height * depth;
    if (to_bytes == dense_bytes && from_bytes == dense_bytes)
        return aw_copy_async(stream, to, from, dense_bytes);
    reach ends;
    TRY(check_ends(stream, to, to_bytes, from, from_bytes, &ends));
    region written = region_of(&whole, &whole.to), read = region_of(&whole, &whole.from);
    if (regions_overlap(&written, &read)) return refuse_overlap();
    if (ends.to_owner || ends.from_owner) return relay(stream, &ends, &whole);
    TRY(BACKEND(stream->device, supports, AW_FEATURE_PITCHED_COPIES));
    return BACKEND(stream->device, copy_box, stream->handle, &whole, ends.is_foreign);
}

aw_status aw_copy_2d_async(aw_stream *stream, void *to, size_t to_pitch, const void *from,
                           size_t from_pitch, size_t width, size_t height) {
    return aw_copy_3d_async(stream, to, to_pitch, height, from, from_pitch, height, width, height,
                            1);
}

aw_status aw_fill_async(aw_stream *stream, void *to, const void *value, size_t value_bytes,
                        size_t count) {
    TRY(stream_ready(stream, __func__));
    REQUIRE(value);
    if (value_bytes != 1 && value_bytes != 2 && value_bytes != 4 && value_bytes != 8)
        return invalid("a fill's value has 1, 2, 4 or 8 bytes, not %zu", value_bytes);
    if (count == 0) return AW_OK;
    if (count > SIZE_MAX / value_bytes) return invalid("a fill of %zu values is too long", count);
    if ((uintptr_t)to % value_bytes)
        return invalid("the fill's destination is not aligned to %zu bytes", value_bytes);
    TRY(check_buffer(stream, to, count * value_bytes, "the fill's destination"));
    uint64_t bits = 0;
    memcpy(&bits, value, value_bytes);
    return BACKEND(stream->device, fill, stream->handle, to, bits, value_bytes, count);
}

/* The forms that wait. In a capture they must fail before they have added anything to it. */
#define AND_WAIT(stream, call)             \
    TRY(stream_ready(stream, __func__));   \
    TRY(refuse_capture(stream, __func__)); \
    TRY(call);                             \
    return aw_stream_wait(stream)

aw_status aw_copy(aw_stream *stream, void *to, const void *from, size_t bytes) {
    AND_WAIT(stream, aw_copy_async(stream, to, from, bytes));
}

aw_status aw_copy_2d(aw_stream *stream, void *to, size_t to_pitch, const void *from,
                     size_t from_pitch, size_t width, size_t height) {
    AND_WAIT(stream, aw_copy_2d_async(stream, to, to_pitch, from, from_pitch, width, height));
}

aw_status aw_copy_3d(aw_stream *stream, void *to, size_t to_pitch, size_t to_rows, const void *from,
                     size_t from_pitch, size_t from_rows, size_t width, size_t height,
                     size_t depth) {
    AND_WAIT(stream, aw_copy_3d_async(stream, to, to_pitch, to_rows, from, from_pitch, from_rows,
                                      width, height, depth));
}

aw_status aw_fill(aw_stream *stream, void *to, const void *value, size_t value_bytes,
                  size_t count) {
    AND_WAIT(stream, aw_fill_async(stream, to, value, value_bytes, count));
}
