/* Asking about a feature before using it. */
#include "runtime/runtime.h"

#include "backend/external.h"
#include "backend/texture.h"

aw_status aw_device_supports(aw_device *device, aw_feature feature) {
    REQUIRE(device);
    TRY(device_ready(device));
    backend_device *backend = device->backend;
    compile_target target = device_target(device);
    switch (feature) {
    case AW_FEATURE_COMPILER: return compiler_probe(&target);
    case AW_FEATURE_TEXTURES: return device->ops->textures->supports(backend);
    case AW_FEATURE_EXTERNAL_MEMORY: return device->ops->external->supports_memory(backend);
    case AW_FEATURE_EXTERNAL_SEMAPHORES: return device->ops->external->supports_semaphores(backend);
    case AW_FEATURE_VIRTUAL_MEMORY: return aw_page_size(device, &(size_t){0});
    default: return BACKEND(device, supports, feature);
    }
}
