#include "bench/peer.h"

#include "backend/gpu/hip_abi.h"
#include "runtime/runtime.h"

#include <string.h>

aw_status peer_status(unsigned result, const char *call) {
    if (result == 0) return AW_OK;
    return fail(AW_ERROR_VENDOR, "the vendor's own %.*s gave error %u", (int)strcspn(call, "("),
                call, result);
}

static aw_status bind_cuda(peer_runtime *self) {
#define OWN_SYMBOL(field, symbol, need) {#symbol, offsetof(cuda_own_api, field), need},
    static const library_symbol symbols[] = {CUDA_SYMBOLS(GPU_SYMBOL){0}};
    static const library_symbol own_symbols[] = {CUDA_OWN_SYMBOLS(OWN_SYMBOL){0}};
    self->constants = (gpu_constants){CUDA_CONSTANTS(GPU_CONSTANT)};
    if (!library_find_loaded(AW_NAMES(CUDA_DRIVER, CUDA_DRIVER_OTHERS), &self->library))
        return fail(AW_ERROR_NO_LIBRARY, "the CUDA driver is loaded under an unknown name");
    TRY(library_bind(&self->library, symbols, &self->api));
    TRY(library_bind(&self->library, own_symbols, &self->cuda));
    TRY(PEER(self->api.device_get(&self->cuda_device, self->ordinal)));
    return PEER(self->cuda.context_retain(&self->context, self->cuda_device));
}

static aw_status bind_hip(peer_runtime *self) {
    static const library_symbol symbols[] = {HIP_SYMBOLS(GPU_SYMBOL){0}};
    self->constants = (gpu_constants){HIP_CONSTANTS(GPU_CONSTANT)};
    if (!library_find_loaded(AW_NAMES(HIP_7, HIP_6), &self->library))
        return fail(AW_ERROR_NO_LIBRARY, "the HIP runtime is loaded under an unknown name");
    TRY(library_bind(&self->library, symbols, &self->api));
    return library_bind(&self->library, (library_symbol[]){{"hipSetDevice", 0, REQUIRED}, {0}},
                        &self->select_hip_device);
}

aw_status peer_runtime_enter(const peer_runtime *self) {
    if (self->context) return PEER(self->cuda.context_set(self->context));
    return PEER(self->select_hip_device(self->ordinal));
}

aw_status peer_runtime_open(const aw_device_info *info, peer_runtime *self) {
    *self = (peer_runtime){.ordinal = info->ordinal};
    TRY(info->backend == AW_BACKEND_CUDA ? bind_cuda(self) : bind_hip(self));
    TRY(peer_runtime_enter(self));
    return PEER(self->api.stream_create(&self->stream, self->constants.stream_non_blocking, 0));
}

void peer_runtime_close(peer_runtime *self) {
    if (self->stream) self->api.stream_destroy(self->stream);
    if (self->context) self->cuda.context_release(self->cuda_device);
}

aw_status peer_compile(aw_device *device, image *code, const char **empty_name) {
    compile_target target = device_target(device);
    aw_compile_options options;
    const image_symbol *symbol;
    TRY(compile_options_read(&bench_kernels_module, &options));
    TRY(compile_image(&target, &options, code));
    TRY(image_find(code, SYMBOL_KERNEL, "empty", &symbol));
    *empty_name = symbol->link_name;
    return AW_OK;
}

aw_status peer_kernel_open(const bench *run, peer_runtime *runtime, peer_kernel *kernel) {
    const char *name;
    TRY(peer_runtime_open(run->info, runtime));
    TRY(peer_compile(run->device, &kernel->code, &name));
    TRY(PEER(runtime->api.module_load(&kernel->module, kernel->code.code)));
    return PEER(runtime->api.module_function(&kernel->function, kernel->module, name));
}

void peer_kernel_close(peer_runtime *runtime, peer_kernel *kernel) {
    if (kernel->module) runtime->api.module_unload(kernel->module);
    peer_runtime_close(runtime);
    image_free(&kernel->code);
}
