/* Launches as they were before CUDA 4, when a function held its block and its arguments. */
#include "modules.h"

#include <string.h>

enum { MAX_ARGUMENT_BYTES = 32 << 10 };

static cudaError_t set_block(CUfunction self, int x, int y, int z) {
    DO(function_check(self));
    if (x <= 0 || y <= 0 || z <= 0)
        return refuse(cudaErrorInvalidValue, "a block cannot be %d x %d x %d", x, y, z);
    self->held.block = (dim3){(unsigned)x, (unsigned)y, (unsigned)z};
    return cudaSuccess;
}

CUresult cuFuncSetBlockShape(CUfunction function, int x, int y, int z) {
    return driver_result(set_block(function, x, y, z));
}

CUresult cuFuncSetSharedSize(CUfunction function, unsigned bytes) {
    if (function) function->held.shared_bytes = bytes;
    return driver_result(function_check(function));
}

static cudaError_t make_room(CUfunction self, size_t offset, size_t bytes) {
    DO(function_check(self));
    if (offset > MAX_ARGUMENT_BYTES || bytes > MAX_ARGUMENT_BYTES - offset)
        return refuse(cudaErrorInvalidValue, "a kernel's arguments can take %d bytes",
                      MAX_ARGUMENT_BYTES);
    if (!self->held.arguments) self->held.arguments = calloc(1, MAX_ARGUMENT_BYTES);
    return self->held.arguments ? cudaSuccess : no_host_memory();
}

CUresult cuParamSetSize(CUfunction function, unsigned bytes) {
    cudaError_t error = make_room(function, 0, bytes);
    if (!error) function->held.argument_bytes = bytes;
    return driver_result(error);
}

CUresult cuParamSetv(CUfunction function, int offset, void *value, unsigned bytes) {
    cudaError_t error = MISSING(value);
    if (!error) error = make_room(function, (size_t)offset, bytes);
    if (!error) memcpy(function->held.arguments + offset, value, bytes);
    return driver_result(error);
}

CUresult cuParamSeti(CUfunction function, int offset, unsigned value) {
    return cuParamSetv(function, offset, &value, sizeof value);
}

CUresult cuParamSetf(CUfunction function, int offset, float value) {
    return cuParamSetv(function, offset, &value, sizeof value);
}

CUresult cuLaunchGridAsync(CUfunction function, int width, int height, CUstream stream) {
    cudaError_t error = make_room(function, 0, 0);
    if (error) return driver_result(error);
    dim3 block = function->held.block;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, function->held.arguments,
                     CU_LAUNCH_PARAM_BUFFER_SIZE, &function->held.argument_bytes,
                     CU_LAUNCH_PARAM_END};
    return cuLaunchKernel(function, (unsigned)width, (unsigned)height, 1, block.x, block.y, block.z,
                          function->held.shared_bytes, stream, NULL, extra);
}

CUresult cuLaunchGrid(CUfunction function, int width, int height) {
    return cuLaunchGridAsync(function, width, height, NULL);
}

CUresult cuLaunch(CUfunction function) { return cuLaunchGrid(function, 1, 1); }
