/* Textures and surfaces. What a vendor cannot do, or does its own way, is refused on all. */
#include "runtime/array.h"
#include "runtime/capture.h"

#include <stdlib.h>

struct aw_texture {
    aw_array *array;
    backend_texture *backend;
    atomic_size_t users; /* its maker, and the graphs whose kernels were given it */
    aw_texture *next, **link;
};

/* Those that their makers have not destroyed. */
static os_mutex textures_lock = OS_MUTEX_INIT;
static aw_texture *textures;

static aw_status check_addressing(const aw_texture_options *options) {
    for (size_t axis = 0; axis < 3; axis++) {
        aw_address_mode mode = address_along(options, axis);
        if ((unsigned)mode > AW_ADDRESS_MIRROR) return invalid("there is no address mode %d", mode);
        if (mode >= AW_ADDRESS_WRAP && !(options->flags & AW_TEXTURE_NORMALIZED_COORDINATES))
            return invalid("wrapping and mirroring need AW_TEXTURE_NORMALIZED_COORDINATES");
    }
    return AW_OK;
}

/* HIP would ignore these. */
static bool is_beyond_images(const aw_texture_options *options) {
    for (size_t i = 0; i < COUNT_OF(options->border); i++)
        if (options->border[i] != 0) return true;
    return options->axis_address || options->level_range || options->level_bias != 0;
}

static aw_status check_sampling(const aw_array_options *layout, const aw_texture_options *options) {
    unsigned highest_filter = MAX((unsigned)options->filter, (unsigned)options->level_filter);
    if (highest_filter > AW_FILTER_LINEAR) return invalid("there is no filter %u", highest_filter);
    if (layout->shape == AW_ARRAY_IMAGE && is_beyond_images(options))
        return invalid("an AW_ARRAY_IMAGE takes no modes by axis, border, bias or range of levels");
    if (options->flags &
        ~(uint64_t)(AW_TEXTURE_NORMALIZED_COORDINATES | AW_TEXTURE_NORMALIZED_VALUES))
        return invalid("a texture's flags hold an unknown flag");

    bool is_small_integer = is_integer_channel(layout->type) && channel_bytes(layout->type) < 4;
    if (options->flags & AW_TEXTURE_NORMALIZED_VALUES && !is_small_integer)
        return invalid("AW_TEXTURE_NORMALIZED_VALUES is only for 8-bit and 16-bit integers");
    if (highest_filter == AW_FILTER_LINEAR && is_read_as_integer(layout->type, options))
        return invalid("a linear filter needs floats, or AW_TEXTURE_NORMALIZED_VALUES");
    TRY(check_addressing(options));
    bool is_normalized = options->flags & AW_TEXTURE_NORMALIZED_COORDINATES;
    if (layout->levels > 1 && !is_normalized)
        return invalid("an array with several levels needs AW_TEXTURE_NORMALIZED_COORDINATES");
    if (layout->shape == AW_ARRAY_LINEAR && (is_normalized || options->filter != AW_FILTER_NEAREST))
        return invalid("a linear array is read by index, with no filter");
    return AW_OK;
}

/* With no options, a surface. */
static aw_status create(aw_array *array, const aw_texture_options *options, aw_texture **texture) {
    aw_device *device = array->device;
    TRY(device_ready(device));
    aw_texture *made = malloc(sizeof *made);
    if (!made) return out_of_host_memory();
    *made = (aw_texture){.array = array, .users = 1, .link = &textures};
    TRY_OR_UNDO(
        array->ops->texture_create(device->backend, array->backend, options, &made->backend),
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

aw_status aw_texture_create(aw_array *array, const aw_texture_options *options,
                            aw_texture **texture) {
    REQUIRE(texture);
    *texture = NULL;
    REQUIRE(array);
    aw_texture_options wanted;
    TRY(READ_OPTIONS(&wanted, options, flags));
    TRY(check_sampling(&array->backend->layout, &wanted));
    return create(array, &wanted, texture);
}

aw_status aw_surface_create(aw_array *array, aw_texture **surface) {
    REQUIRE(surface);
    *surface = NULL;
    REQUIRE(array);
    const aw_array_options *layout = &array->backend->layout;
    if (layout->levels > 1) return invalid("a surface needs an array of one level");
    if (layout->shape == AW_ARRAY_IMAGE || is_in_callers_memory(layout->shape))
        return invalid("an image, a linear array or a pitched one cannot be a surface");
    return create(array, NULL, surface);
}

static void free_texture(aw_device *device, void *context) {
    aw_texture *texture = context;
    texture->array->ops->texture_destroy(device->backend, texture->backend);
    array_release(device, texture->array);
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
    aw_status status = AW_OK;
    /* On NVIDIA a texture and a surface may have the same number. */
    for (aw_texture *each = textures; each && status == AW_OK; each = each->next)
        if (each->backend->object == object && each->array->device == stream->device)
            status = capture_keep(stream->capture, each, &each->users, release_texture);
    os_unlock(&textures_lock);
    return status;
}

uint64_t aw_texture_object(const aw_texture *texture) {
    return texture ? texture->backend->object : 0;
}
