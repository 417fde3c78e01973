/* Arrays, and copies of their texels. */
#include "runtime/array.h"

#include "runtime/allocations.h"

#include "backend/software_texture.h"

#include <stdlib.h>

/* NVIDIA's limits, on every device. */
static const struct {
    size_t width, height, depth, layers;
} largest[] = {
    [AW_ARRAY_IMAGE] = {131072, 65536, 1, 1},
    [AW_ARRAY_1D] = {131072, 1, 1, 1},
    [AW_ARRAY_2D] = {131072, 65536, 1, 1},
    [AW_ARRAY_3D] = {16384, 16384, 16384, 1},
    [AW_ARRAY_1D_LAYERED] = {32768, 1, 1, 2048},
    [AW_ARRAY_2D_LAYERED] = {32768, 32768, 1, 2048},
    [AW_ARRAY_CUBEMAP] = {32768, 32768, 1, 1},
    [AW_ARRAY_CUBEMAP_LAYERED] = {32768, 32768, 1, 2046 / CUBE_FACES},
    [AW_ARRAY_LINEAR] = {1 << 28, 1, 1, 1},
    [AW_ARRAY_PITCHED] = {131072, 65000, 1, 1},
};
enum { LARGEST_MIPMAP_SIDE = 32768 };

static aw_status check_size(const aw_array *array, const aw_array_options *layout) {
    size_t width = largest[layout->shape].width, height = largest[layout->shape].height;
    size_t depth = largest[layout->shape].depth, layers = largest[layout->shape].layers, levels = 0;
    bool is_mipmapped = layout->levels > 1;
    if (layout->shape == AW_ARRAY_IMAGE && array->ops->largest_image)
        array->ops->largest_image(array->device->backend, is_mipmapped, &width, &height);
    else if (is_mipmapped)
        width = MIN(width, LARGEST_MIPMAP_SIDE), height = MIN(height, LARGEST_MIPMAP_SIDE);
    if (layout->width > width || layout->height > height)
        return invalid("such an array%s on %s is at most %zu x %zu, not %zu x %zu",
                       is_mipmapped ? " with several levels" : "", device_id(array->device), width,
                       height, layout->width, layout->height);
    if (layout->depth > depth || layout->layers > layers)
        return invalid("such an array's depth is at most %zu and its layers %zu, not %zu and %zu",
                       depth, layers, layout->depth, layout->layers);
    if (is_cubemap(layout->shape) && layout->width != layout->height)
        return invalid("a cubemap's faces are square, not %zu x %zu", layout->width,
                       layout->height);
    size_t longest = MAX(layout->width, layout->height);
    while (MAX(longest, layout->depth) >> levels) levels++;
    if (layout->levels > levels)
        return invalid("an array of %zu x %zu has at most %zu levels, not %zu", layout->width,
                       layout->height, levels, layout->levels);
    return AW_OK;
}

static aw_status check_pitch(size_t pitch, size_t row_bytes, size_t unit) {
    if (pitch < row_bytes || pitch > INT32_MAX)
        return invalid("the pitch is %zu, but must be from the row's %zu bytes to %d", pitch,
                       row_bytes, INT32_MAX);
    return pitch % unit ? invalid("a pitch of %zu bytes is not a whole number of texels", pitch)
                        : AW_OK;
}

static aw_status check_callers_memory(const aw_device *device, const aw_array_options *layout) {
    if (!is_in_callers_memory(layout->shape))
        return layout->memory || layout->pitch
                   ? invalid("only a linear or pitched array takes memory or a pitch")
                   : AW_OK;
    if (layout->levels > 1 || layout->flags)
        return invalid("a linear or pitched array has one level and no flags");
    level_size size = size_of_level(layout, 0);
    if (layout->shape == AW_ARRAY_PITCHED)
        TRY(check_pitch(size.pitch, size.row_bytes, texel_bytes(layout)));
    if (!layout->memory || (uintptr_t)layout->memory % texel_bytes(layout))
        return invalid("an array's memory is NULL, or not aligned to a texel");
    allocation holder;
    TRY(locate_range(layout->memory, (size.height - 1) * size.pitch + size.row_bytes,
                     "the array's memory", &holder));
    if (device_reaches(device, &holder)) return AW_OK;
    return invalid("%s cannot reach the array's memory", device_id(device));
}

static aw_status check_layout(const aw_array *array, const aw_array_options *layout) {
    if (layout->width == 0) return invalid("an array's width is required");
    if ((unsigned)layout->type > AW_CHANNEL_INT32)
        return invalid("there is no channel type %d", layout->type);
    if (layout->channels != 1 && layout->channels != 2 && layout->channels != 4)
        return invalid("an array has 1, 2 or 4 channels, not %d", layout->channels);
    if ((unsigned)layout->shape >= COUNT_OF(largest))
        return invalid("there is no shape %d", layout->shape);
    if (layout->flags & ~(uint64_t)(AW_ARRAY_FOR_SURFACES | AW_ARRAY_FOR_GATHER))
        return invalid("an array's flags hold an unknown flag");
    if (layout->flags && layout->shape == AW_ARRAY_IMAGE)
        return invalid("an AW_ARRAY_IMAGE takes no flags: use AW_ARRAY_2D");
    if (layout->flags & AW_ARRAY_FOR_GATHER && layout->shape != AW_ARRAY_2D)
        return invalid("only an AW_ARRAY_2D can be gathered from");
    TRY(check_size(array, layout));
    return check_callers_memory(array->device, layout);
}

static aw_status give_array(aw_array described, aw_array **array) {
    *array = malloc(sizeof **array);
    if (!*array) {
        described.ops->array_destroy(described.device->backend, described.backend);
        return out_of_host_memory();
    }
    **array = described;
    if (described.whole) described.whole->users++;
    device_retain(described.device);
    return AW_OK;
}

aw_status aw_array_create(aw_device *device, const aw_array_options *options, aw_array **array) {
    REQUIRE(array);
    *array = NULL;
    REQUIRE(device);
    TRY(device_ready(device));
    aw_array_options layout;
    TRY(READ_OPTIONS(&layout, options, levels));
    if (!layout.height) layout.height = 1;
    if (!layout.depth) layout.depth = 1;
    if (!layout.layers) layout.layers = 1;
    if (!layout.channels) layout.channels = 1;
    if (!layout.levels) layout.levels = 1;

    bool is_native =
        layout.shape == AW_ARRAY_IMAGE || device->backend->info.backend == AW_BACKEND_CUDA;
    aw_array made = {device, is_native ? device->ops->textures : &software_texture_ops, .users = 1};
    TRY(made.ops->supports(device->backend));
    TRY(check_layout(&made, &layout));
    aw_status status = made.ops->array_create(device->backend, &layout, &made.backend);
    if (status == AW_OK) return give_array(made, array);
    return fail(status, "cannot make an array of %zu x %zu on %s: %s", layout.width, layout.height,
                device_id(device), aw_last_error());
}

static aw_status check_level(const aw_array *array, size_t level) {
    size_t levels = array->backend->layout.levels;
    return level < levels ? AW_OK
                          : invalid("an array of %zu levels has no level %zu", levels, level);
}

aw_status aw_array_level(aw_array *array, size_t level, aw_array **view) {
    REQUIRE(view);
    *view = NULL;
    REQUIRE(array);
    TRY(device_ready(array->device));
    TRY(check_level(array, level));
    aw_array made = {array->device, array->ops, .whole = array, .level = level, .users = 1};
    TRY(array->ops->array_level(array->backend, level, &made.backend));
    return give_array(made, view);
}

void array_release(aw_device *device, void *array) {
    for (aw_array *each = array, *whole; each && --each->users == 0; each = whole) {
        whole = each->whole;
        each->ops->array_destroy(device->backend, each->backend);
        free(each);
    }
}

void aw_array_destroy(aw_array *array) {
    if (!array || runtime_is_forked) return;
    aw_device *device = array->device;
    device_after_work(device, array_release, array);
    aw_device_close(device);
}

static bool fits(size_t first, size_t count, size_t size) {
    return first <= size && count <= size - first;
}

static aw_status locate_in_array(const aw_stream *stream, const aw_array_place *place,
                                 const box *copied, box_end *end) {
    const aw_array *array = place->array;
    const aw_array_options *layout = &array->backend->layout;
    if (stream->device != array->device)
        return invalid("the array is of %s, but the stream of %s", device_id(array->device),
                       device_id(stream->device));
    if (is_in_callers_memory(layout->shape))
        return invalid("a linear or pitched array is copied as the memory that it is");
    TRY(check_level(array, place->level));
    level_size size = size_of_level(layout, place->level);
    if (place->x_bytes % texel_bytes(layout) || copied->width % texel_bytes(layout))
        return invalid("a copy's rows must be whole texels of %zu bytes", texel_bytes(layout));
    if (!fits(place->x_bytes, copied->width, size.row_bytes) ||
        !fits(place->y, copied->height, size.height) || !fits(place->z, copied->depth, size.slices))
        return invalid("the copy runs past an array of %zu x %zu x %zu", size.width, size.height,
                       size.slices);
    *end = array->ops->locate(array->backend, place->level, place->x_bytes, place->y, place->z);
    return AW_OK;
}

static aw_status locate_in_memory(const aw_device *device, const aw_array_place *place,
                                  const box *copied, box_end *end, bool *is_foreign) {
    *end = (box_end){.start = place->memory,
                     .pitch = place->pitch ? place->pitch : copied->width,
                     .rows = place->rows ? place->rows : copied->height};
    TRY(check_pitch(end->pitch, copied->width, 1));
    if (end->rows < copied->height || end->rows > INT32_MAX)
        return invalid("slices of %zu rows do not suit a height of %zu", end->rows, copied->height);
    size_t rows_before_last = (copied->depth - 1) * end->rows + copied->height - 1, bytes;
    if (__builtin_mul_overflow(rows_before_last, end->pitch, &bytes) ||
        __builtin_add_overflow(bytes, copied->width, &bytes))
        return invalid("the copy is larger than any memory");
    allocation holder;
    TRY(locate_range(end->start, bytes, "the copy's memory", &holder));
    *is_foreign = holder.device != device;
    if (!*is_foreign || !is_in_a_gpu(&holder)) return AW_OK;
    return invalid("an array of %s cannot be copied to or from the memory of %s", device_id(device),
                   device_id(holder.device));
}

/* The array, and its level, that hold the texels of a place. */
static aw_array_place in_whole_array(aw_array_place place) {
    for (; place.array->whole; place.array = place.array->whole) place.level += place.array->level;
    return place;
}

static bool are_near(size_t a, size_t b, size_t count) { return MAX(a, b) - MIN(a, b) < count; }

static bool overlap(aw_array_place a, aw_array_place b, const box *copied) {
    return a.array == b.array && a.level == b.level &&
           are_near(a.x_bytes, b.x_bytes, copied->width) && are_near(a.y, b.y, copied->height) &&
           are_near(a.z, b.z, copied->depth);
}

aw_status aw_array_copy_async(aw_stream *stream, const aw_array_place *to,
                              const aw_array_place *from, size_t width, size_t height,
                              size_t depth) {
    TRY(stream_ready(stream, __func__));
    REQUIRE(to);
    REQUIRE(from);
    TRY(refuse_capture(stream, __func__));
    if (!to->array && !from->array) return invalid("neither end of the copy is an array");
    if (!width || !height || !depth) return AW_OK;
    box copied = {.width = width, .height = height, .depth = depth};
    bool is_foreign = false;
    if (to->array) TRY(locate_in_array(stream, to, &copied, &copied.to));
    if (from->array) TRY(locate_in_array(stream, from, &copied, &copied.from));
    if (!to->array)
        TRY(locate_in_memory(stream->device, to, &copied, &copied.to, &is_foreign));
    else if (!from->array)
        TRY(locate_in_memory(stream->device, from, &copied, &copied.from, &is_foreign));
    else if (overlap(in_whole_array(*to), in_whole_array(*from), &copied))
        return invalid("the copy's source and destination overlap");
    TRY(BACKEND(stream->device, supports, AW_FEATURE_PITCHED_COPIES));
    return BACKEND(stream->device, copy_box, stream->handle, &copied, is_foreign);
}

aw_status aw_array_upload_async(aw_stream *stream, aw_array *array, size_t level, const void *from,
                                size_t pitch) {
    REQUIRE(array);
    TRY(check_level(array, level));
    level_size size = size_of_level(&array->backend->layout, level);
    if (pitch) TRY(check_pitch(pitch, size.row_bytes, texel_bytes(&array->backend->layout)));
    return aw_array_copy_async(stream, &(aw_array_place){.array = array, .level = level},
                               &(aw_array_place){.memory = (void *)from, .pitch = pitch},
                               size.row_bytes, size.height, size.slices);
}

aw_status aw_array_upload(aw_stream *stream, aw_array *array, size_t level, const void *from,
                          size_t pitch) {
    TRY(aw_array_upload_async(stream, array, level, from, pitch));
    return aw_stream_wait(stream);
}
