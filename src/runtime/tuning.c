/* Hints about managed memory, and the vendors' own settings. */
#include "backend/tuning.h"
#include "runtime/allocations.h"

static aw_status check_managed(const char *caller, const void *start, size_t bytes,
                               aw_place place) {
    if (place != AW_ON_DEVICE && place != AW_ON_HOST)
        return invalid("%s: there is no place %d", caller, place);
    allocation holder;
    TRY(locate_range(start, bytes, "the range", &holder));
    if (!bytes || (start && (!holder.device || holder.kind == AW_MEMORY_MANAGED))) return AW_OK;
    return invalid("%s: %p is not managed memory", caller, start);
}

aw_status aw_prefetch(aw_stream *stream, const void *start, size_t bytes, aw_place to) {
    TRY(stream_ready(stream, __func__));
    TRY(check_managed(__func__, start, bytes, to));
    /* No vendor's graph can hold one, and no result depends on it. */
    if (!bytes || stream->capture || device_is_host(stream->device)) return AW_OK;
    return BACKEND(stream->device, tuning->prefetch, stream->handle, start, bytes, to);
}

aw_status aw_advise(aw_device *device, const void *start, size_t bytes, aw_advice advice,
                    aw_place place) {
    REQUIRE(device);
    TRY(device_ready(device));
    TRY(check_managed(__func__, start, bytes, place));
    if (advice < AW_ADVISE_READ_MOSTLY || advice > AW_ADVISE_NOT_ACCESSED)
        return invalid("%s: there is no advice %d", __func__, advice);
    if (!bytes || device_is_host(device)) return AW_OK;
    return BACKEND(device, tuning->advise, start, bytes, advice, place);
}

static aw_status check_native(aw_device *device) {
    REQUIRE(device);
    TRY(device_ready(device));
    if (device->ops->tuning) return AW_OK;
    return fail(AW_ERROR_UNSUPPORTED, "unsupported: the CPU has no vendor's settings");
}

aw_status aw_device_native_attribute(const aw_device_info *info, int attribute, int *value) {
    REQUIRE(info);
    REQUIRE(value);
    aw_device *device = device_described_by(info);
    if (!device) return invalid("%s: the description is not one that anywarp gave", __func__);
    TRY(check_native(device));
    return BACKEND(device, tuning->attribute, attribute, value);
}

aw_status aw_device_native_limit(aw_device *device, int limit, size_t *value) {
    REQUIRE(value);
    TRY(check_native(device));
    return BACKEND(device, tuning->limit, limit, value);
}

aw_status aw_device_set_native_limit(aw_device *device, int limit, size_t value) {
    TRY(check_native(device));
    return BACKEND(device, tuning->set_limit, limit, value);
}

aw_status aw_kernel_native_attribute(aw_kernel *kernel, int attribute, int *value) {
    REQUIRE(kernel);
    REQUIRE(value);
    aw_device *device = kernel->module->device;
    TRY(check_native(device));
    return BACKEND(device, tuning->kernel_attribute, kernel->backend.handle, attribute, value);
}

aw_status aw_kernel_set_native_attribute(aw_kernel *kernel, int attribute, int value) {
    REQUIRE(kernel);
    aw_device *device = kernel->module->device;
    TRY(check_native(device));
    return BACKEND(device, tuning->set_kernel_attribute, kernel->backend.handle, attribute, value);
}
