/* Hints, limits and attributes on either vendor's GPU. */
#include "backend/tuning.h"

#include "backend/gpu/late_binding.h"
#include "backend/gpu/tuning_abi.h"

#define SYMBOL(field, symbol, need) {#symbol, offsetof(gpu_tuning_api, field), need},

static struct {
    late_binding hints, limits;
    gpu_tuning_api api;
} vendors[] = {
    [AW_BACKEND_CUDA] = {.hints = LATE_BINDING(CUDA_HINT_SYMBOLS(SYMBOL)),
                         .limits = LATE_BINDING(CUDA_LIMIT_SYMBOLS(SYMBOL))},
    [AW_BACKEND_HIP] = {.hints = LATE_BINDING(HIP_HINT_SYMBOLS(SYMBOL)),
                        .limits = LATE_BINDING(HIP_LIMIT_SYMBOLS(SYMBOL))},
};

#define VENDOR(device) vendors[(device)->info.backend]
#define BIND(device, part) \
    gpu_bind_late(gpu_of(device), #part, &VENDOR(device).part, &VENDOR(device).api)
#define CALL(device, ...) GPU_CALL_IN(gpu_of(device), VENDOR(device).api, __VA_ARGS__)

static int number_of(backend_device *device, aw_place place) {
    return place == AW_ON_HOST ? GPU_THE_HOST : gpu_of(device)->handle;
}

static aw_status prefetch(backend_device *device, void *stream, const void *start, size_t bytes,
                          aw_place to) {
    TRY(BIND(device, hints));
    return CALL(device, prefetch, start, bytes, number_of(device, to), stream);
}

static aw_status advise(backend_device *device, const void *start, size_t bytes, aw_advice advice,
                        aw_place place) {
    TRY(BIND(device, hints));
    return CALL(device, advise, start, bytes, (int)advice, number_of(device, place));
}

/* The device may not be open, so it is not made current. */
static aw_status attribute(backend_device *device, int number, int *value) {
    gpu_device *gpu = gpu_of(device);
    bool had_no_error = gpu_has_no_last_error(gpu->api);
    gpu_result result = gpu->api->device_attribute(value, number, gpu->handle);
    if (had_no_error) gpu->api->take_error();
    return gpu_status(gpu, result, "device_attribute");
}

static aw_status limit(backend_device *device, int number, size_t *value) {
    TRY(BIND(device, limits));
    return CALL(device, limit, value, number);
}

static aw_status set_limit(backend_device *device, int number, size_t value) {
    TRY(BIND(device, limits));
    return CALL(device, set_limit, number, value);
}

static aw_status kernel_attribute(backend_device *device, void *kernel, int number, int *value) {
    return GPU_CALL(gpu_of(device), function_attribute, value, number, kernel);
}

static aw_status set_kernel_attribute(backend_device *device, void *kernel, int number, int value) {
    if (!gpu_of(device)->api->function_set_attribute)
        return fail(AW_ERROR_UNSUPPORTED, "unsupported: %s sets no attribute of a module's kernel",
                    device->info.driver);
    return GPU_CALL(gpu_of(device), function_set_attribute, kernel, number, value);
}

const tuning_ops gpu_tuning_ops = {prefetch,  advise,           attribute,           limit,
                                   set_limit, kernel_attribute, set_kernel_attribute};
