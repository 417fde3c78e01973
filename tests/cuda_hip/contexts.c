/* What ends with a context, and what outlives it. */
#include "checks.h"

#include <nvrtc.h>

static bool is_live(CUdeviceptr address) {
    return aw_memory_find((void *)address,
                          &(aw_memory_info){.struct_size = sizeof(aw_memory_info)});
}

static CUdeviceptr allocate(void) {
    CUdeviceptr address;
    WORKS(cuMemAlloc(&address, 64));
    return address;
}

TEST(a_context_ends_what_it_held_and_no_more) {
    CUcontext other, context;
    CUstream stream;
    CUevent event;
    CUdeviceptr pooled;
    void *runtimes, *pinned;
    static char registered[64];
    WORKS(cudaSetDevice(0));
    WORKS(cudaMalloc(&runtimes, 8));
    WORKS(cuCtxCreate(&other, 0, 0));
    CUdeviceptr others = allocate();
    WORKS(cuCtxCreate(&context, 0, 0));
    CUdeviceptr own = allocate();
    for (int i = 0; i < 200; i++) WORKS(cuMemFree(allocate())); /* more than its list holds */
    WORKS(cudaMallocHost(&pinned, 8));
    WORKS(cuMemHostRegister(registered, sizeof registered, 0));
    WORKS(cuStreamCreate(&stream, 0));
    WORKS(cuEventCreate(&event, 0));
    WORKS(cuMemAllocAsync(&pooled, 8, stream));
    WORKS(cuCtxDestroy(context));

    assert_false(is_live(own) || is_live((CUdeviceptr)pinned) || is_live((CUdeviceptr)registered));
    assert_true(is_live(others) && is_live((CUdeviceptr)runtimes) && is_live(pooled));
    REFUSES(CUDA_ERROR_INVALID_HANDLE, "destroyed", cuStreamSynchronize(stream));
    REFUSES(CUDA_ERROR_INVALID_HANDLE, "destroyed", cuEventRecord(event, NULL));
    REFUSES(CUDA_ERROR_INVALID_CONTEXT, "destroyed", cuCtxSetCurrent(context));
    REFUSES(CUDA_ERROR_INVALID_CONTEXT, "destroyed", cuCtxDestroy(context));
    WORKS(cuMemFreeAsync(pooled, NULL));

    WORKS(cudaDeviceReset());
    assert_true(is_live(others) && !is_live((CUdeviceptr)runtimes));
    WORKS(cuMemsetD8(others, 1, 64));
    WORKS(cuCtxDestroy(other));
    assert_false(is_live(others));
}

TEST(a_context_leaves_alone_memory_that_took_the_place_of_its_own) {
    CUcontext context;
    aw_device *device;
    static char place[64];
    WORKS(cuCtxCreate(&context, 0, 0));
    OK(aw_device_open(aw_device_describe(aw_stream_device(aw_compat_stream(0)))->id, &device));
    WORKS(cuMemHostRegister(place, sizeof place, 0));
    OK(aw_host_unregister(device, place));
    OK(aw_host_register(device, place, sizeof place, NULL));
    WORKS(cuCtxDestroy(context));
    OK(aw_host_unregister(device, place));
    aw_device_close(device);
}

TEST(the_primary_context_ends_with_its_last_release_unless_the_runtime_holds_it) {
    CUcontext primary;
    nvrtcProgram program;
    WORKS(cuDevicePrimaryCtxReset(0));
    WORKS(nvrtcCreateProgram(&program, "__global__ void k() {}", NULL, 0, NULL, NULL));
    WORKS(nvrtcCompileProgram(program, 0, NULL));
    WORKS(nvrtcDestroyProgram(&program));
    for (int uses_runtime = 0; uses_runtime < 2; uses_runtime++) {
        WORKS(cuDevicePrimaryCtxRetain(&primary, 0));
        WORKS(cuDevicePrimaryCtxRetain(&primary, 0));
        WORKS(cuCtxSetCurrent(primary));
        REFUSES(CUDA_ERROR_INVALID_CONTEXT, "primary", cuCtxDestroy(primary));
        CUdeviceptr address = allocate();
        if (uses_runtime) WORKS(cudaMemset((void *)address, 0, 8));
        WORKS(cuDevicePrimaryCtxRelease(0));
        assert_true(is_live(address));
        WORKS(cuDevicePrimaryCtxRelease(0));
        assert_int_equal(is_live(address), uses_runtime);
        WORKS(cuDevicePrimaryCtxReset(0));
        assert_false(is_live(address));
    }
}

TEST(a_reset_frees_memory_even_while_anywarp_holds_the_device) {
    aw_stream *own;
    void *memory;
    WORKS(cudaSetDevice(0));
    OK(aw_stream_create(aw_stream_device(aw_compat_stream(0)), NULL, &own));
    WORKS(cudaMalloc(&memory, 8));
    WORKS(cudaDeviceReset());
    assert_false(is_live((CUdeviceptr)memory));
    aw_stream_destroy(own);
}
