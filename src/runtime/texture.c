/* Arrays and textures. What either vendor cannot do, or does its own way, is refused on all. */
#include "runtime/allocations.h"
#include "runtime/capture.h"

#include "backend/texture.h"

#include <stdlib.h>

struct aw_array {
    aw_device *device;
    backend_array *backend;
    atomic_size_t users; /* its maker, and its textures */
};

struct aw_texture {
    aw_array *array;
    backend_texture *backend;
    atomic_size_t users; /* its maker, and the graphs whose kernels were given it */
    aw_texture *next, **link;
};

/* Those that their makers have not destroyed. */
static os_mutex textures_lock = OS_MUTEX_INIT;
static aw_texture *textures;

static aw_status check_layout(aw_device *device, const aw_array_options *layout) {
    if (layout->width == 0) return invalid("an array's width is required");
    if ((unsigned)layout->type > AW_CHANNEL_INT32)
        return invalid("there is no channel type %d", layout->type);
    if (layout->channels != 1 && layout->channels != 2 && layout->channels != 4)
        return invalid("an array has 1, 2 or 4 channels, not %d", layout->channels);
    size_t width, height, levels = 0;
    BACKEND(device, textures->largest_array, layout->levels > 1, &width, &height);
    if (layout->width > width || layout->height > height)
        return invalid("an array%s on %s is at most %zu x %zu, not %zu x %zu",
                       layout->levels > 1 ? " with several levels" : "", device_id(device), width,
                       height, layout->width, layout->height);
    while (MAX(layout->width, layout->height) >> levels) levels++;
    if (layout->levels > levels)
        return invalid("an array of %zu x %zu has at most %zu levels, not %zu", layout->width,
                       layout->height, levels, layout->levels);
    return AW_OK;
}

aw_status aw_array_create(aw_device *device, const aw_array_options *options, aw_array **array) {
    REQUIRE(array);
    *array = NULL;
    REQUIRE(device);
    TRY(aw_device_supports(device, AW_FEATURE_TEXTURES));
    aw_array_options layout;
    TRY(READ_OPTIONS(&layout, options, levels));
    if (!layout.height) layout.height = 1;
    if (!layout.channels) layout.channels = 1;
    if (!layout.levels) layout.levels = 1;
    TRY(check_layout(device, &layout));

    aw_array *made = malloc(sizeof *made);
    if (!made) return out_of_host_memory();
    *made = (aw_array){.device = device, .users = 1};
    aw_status status = BACKEND(device, textures->array_create, &layout, &made->backend);
    if (status != AW_OK) {
        free(made);
        return fail(status, "cannot make an array of %zu x %zu on %s: %s", layout.width,
                    layout.height, device_id(device), aw_last_error());
    }
    device_retain(device);
    *array = made;
    return AW_OK;
}

static void release_array(aw_device *device, void *context) {
    aw_array *array = context;
    if (--array->users > 0) return;
    BACKEND(device, textures->array_destroy, array->backend);
    free(array);
}

void aw_array_destroy(aw_array *array) {
    if (!array || runtime_is_forked) return;
    aw_device *device = array->device;
    device_after_work(device, release_array, array);
    aw_device_close(device);
}

static aw_status check_pitch(level_size size, size_t pitch) {
    if (pitch < size.row_bytes || pitch > INT32_MAX)
        return invalid("the pitch is %zu, but must be from the row's %zu bytes to %d", pitch,
                       size.row_bytes, INT32_MAX);
    if (pitch % (size.row_bytes / size.width))
        return invalid("a pitch of %zu bytes is not a whole number of texels", pitch);
    return AW_OK;
}

static aw_status check_source(const aw_device *device, const void *from, size_t bytes,
                              bool *is_foreign) {
    allocation holder;
    TRY(locate_range(from, bytes, "the upload's source", &holder));
    *is_foreign = holder.device != device;
    if (*is_foreign && is_in_a_gpu(&holder))
        return invalid("an array of %s cannot be uploaded from the memory of %s", device_id(device),
                       device_id(holder.device));
    return AW_OK;
}

aw_status aw_array_upload_async(aw_stream *stream, aw_array *array, size_t level, const void *from,
                                size_t pitch) {
    TRY(stream_ready(stream, __func__));
    REQUIRE(array);
    TRY(refuse_capture(stream, __func__));
    aw_device *device = array->device;
    if (stream->device != device)
        return invalid("%s: the array is of %s, but the stream of %s", __func__, device_id(device),
                       device_id(stream->device));
    const aw_array_options *layout = &array->backend->layout;
    if (level >= layout->levels)
        return invalid("an array of %zu levels has no level %zu", layout->levels, level);
    level_size size = size_of_level(layout, level);
    if (!pitch) pitch = size.row_bytes;
    TRY(check_pitch(size, pitch));
    bool is_foreign;
    TRY(check_source(device, from, (size.height - 1) * pitch + size.row_bytes, &is_foreign));
    box rows = {.from = {.start = (char *)from, .pitch = pitch, .rows = size.height},
                .width = size.row_bytes,
                .height = size.height,
                .depth = 1};
    return BACKEND(device, textures->upload, stream->handle, array->backend, level, rows,
                   is_foreign);
}

aw_status aw_array_upload(aw_stream *stream, aw_array *array, size_t level, const void *from,
                          size_t pitch) {
    TRY(aw_array_upload_async(stream, array, level, from, pitch));
    return aw_stream_wait(stream);
}

static aw_status check_sampling(const aw_array_options *layout, const aw_texture_options *options) {
    unsigned highest_filter = MAX((unsigned)options->filter, (unsigned)options->level_filter);
    if (highest_filter > AW_FILTER_LINEAR) return invalid("there is no filter %u", highest_filter);
    if ((unsigned)options->address > AW_ADDRESS_MIRROR)
        return invalid("there is no address mode %d", options->address);
    if (options->flags &
        ~(uint64_t)(AW_TEXTURE_NORMALIZED_COORDINATES | AW_TEXTURE_NORMALIZED_VALUES))
        return invalid("a texture's flags hold an unknown flag");

    bool is_small_integer = is_integer_channel(layout->type) && channel_bytes(layout->type) < 4;
    if (options->flags & AW_TEXTURE_NORMALIZED_VALUES && !is_small_integer)
        return invalid("AW_TEXTURE_NORMALIZED_VALUES is only for 8-bit and 16-bit integers");
    if (highest_filter == AW_FILTER_LINEAR && is_read_as_integer(layout->type, options))
        return invalid("a linear filter needs floats, or AW_TEXTURE_NORMALIZED_VALUES");
    if (options->flags & AW_TEXTURE_NORMALIZED_COORDINATES) return AW_OK;
    if (options->address == AW_ADDRESS_WRAP || options->address == AW_ADDRESS_MIRROR)
        return invalid("wrapping and mirroring need AW_TEXTURE_NORMALIZED_COORDINATES");
    if (layout->levels > 1)
        return invalid("an array with several levels needs AW_TEXTURE_NORMALIZED_COORDINATES");
    return AW_OK;
}

aw_status aw_texture_create(aw_array *array, const aw_texture_options *options,
                            aw_texture **texture) {
    REQUIRE(texture);
    *texture = NULL;
    REQUIRE(array);
    aw_device *device = array->device;
    TRY(device_ready(device));
    aw_texture_options wanted;
    TRY(READ_OPTIONS(&wanted, options, flags));
    TRY(check_sampling(&array->backend->layout, &wanted));

    aw_texture *made = malloc(sizeof *made);
    if (!made) return out_of_host_memory();
    *made = (aw_texture){.array = array, .users = 1, .link = &textures};
    TRY_OR_UNDO(BACKEND(device, textures->texture_create, array->backend, &wanted, &made->backend),
                free(made));
    array->users++;
    device_retain(device);
    os_lock(&textures_lock);
    made->next = textures;
    if (textures) textures->link = &made->next;
    textures = made;
    os_unlock(&textures_lock);
    *texture = made;
    return AW_OK;
}

static void free_texture(aw_device *device, void *context) {
    aw_texture *texture = context;
    BACKEND(device, textures->texture_destroy, texture->backend);
    release_array(device, texture->array);
    free(texture);
}

static void release_texture(void *context) {
    aw_texture *texture = context;
    if (--texture->users > 0) return;
    aw_device *device = texture->array->device;
    device_after_work(device, free_texture, texture);
    aw_device_close(device);
}

void aw_texture_destroy(aw_texture *texture) {
    if (!texture || runtime_is_forked) return;
    os_lock(&textures_lock);
    *texture->link = texture->next;
    if (texture->next) texture->next->link = texture->link;
    os_unlock(&textures_lock);
    release_texture(texture);
}

aw_status capture_keep_texture(const aw_stream *stream, uint64_t object) {
    os_lock(&textures_lock);
    aw_texture *found = textures;
    while (found && (found->backend->object != object || found->array->device != stream->device))
        found = found->next;
    aw_status status =
        found ? capture_keep(stream->capture, found, &found->users, release_texture) : AW_OK;
    os_unlock(&textures_lock);
    return status;
}

uint64_t aw_texture_object(const aw_texture *texture) {
    return texture ? texture->backend->object : 0;
}
