/* Launching a module's functions. */
#include "modules.h"

/* For code that tells only the sizes. A scalar is aligned to its size, but a struct perhaps to
 * less, so padding before one is believed only if the buffer has just the size that follows from
 * it. */
static cudaError_t assume_offsets(CUfunction self, const aw_kernel_info *info, size_t given,
                                  size_t offsets[MAX_PARAMETERS]) {
    size_t end = 0, widest = 1;
    bool pads_a_struct = false;
    for (size_t i = 0; i < info->parameter_count; i++) {
        size_t size = info->parameter_sizes[i];
        size_t alignment = MAX(size & -size, 1); /* the largest power of two that divides it */
        offsets[i] = round_up(end, alignment);
        pads_a_struct |= offsets[i] > end && (size != alignment || size > sizeof(void *));
        widest = MAX(widest, alignment);
        end = offsets[i] + size;
    }
    if (!pads_a_struct || given == end || given == round_up(end, widest)) return cudaSuccess;
    return refuse(
        cudaErrorNotSupported,
        "%s: its code does not tell where its parameters lie, and aligned to their sizes they take "
        "%zu bytes, not %zu. Compile it again, or pass a pointer to each argument",
        self->name, end, given);
}

/* `extra` has the arguments laid out in one buffer, as in a struct. */
static cudaError_t unpack(CUfunction self, void *const *extra, void *arguments[MAX_PARAMETERS]) {
    char *packed = NULL;
    const size_t *size = NULL;
    for (; *extra != CU_LAUNCH_PARAM_END; extra += 2) {
        if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER) packed = extra[1];
        if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE) size = extra[1];
    }
    NEED(packed);
    NEED(size);
    const aw_kernel_info *info = aw_kernel_describe(self->kernel);
    if (!info->parameter_sizes)
        return refuse(cudaErrorNotSupported,
                      "%s: its parameters are not known, so pass a pointer to each argument",
                      self->name);
    size_t assumed[MAX_PARAMETERS], end = 0;
    const size_t *offsets = info->parameter_offsets ? info->parameter_offsets : assumed;
    if (!info->parameter_offsets) DO(assume_offsets(self, info, *size, assumed));
    for (size_t i = 0; i < info->parameter_count; i++) {
        end = MAX(end, offsets[i] + info->parameter_sizes[i]);
        arguments[i] = packed + offsets[i];
    }
    if (end <= *size) return cudaSuccess;
    return refuse(cudaErrorInvalidValue, "%s takes %zu bytes of arguments, but was given %zu",
                  self->name, end, *size);
}

/* The runtime has a code of its own for a shape that no kernel could have. */
static cudaError_t error_for(const aw_shape *shape, const aw_device_info *device) {
    bool is_possible =
        shape->block[0] * shape->block[1] * shape->block[2] <= device->max_block_threads;
    for (int axis = 0; axis < 3; axis++)
        is_possible &= shape->grid[axis] && shape->grid[axis] <= device->max_grid[axis] &&
                       shape->block[axis] && shape->block[axis] <= device->max_block[axis];
    return is_possible ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;
}

cudaError_t function_launch(CUfunction self, const aw_shape *shape, cudaStream_t stream,
                            void **arguments) {
    /* anywarp would take these for 1. */
    if (!shape->grid[1] || !shape->grid[2] || !shape->block[1] || !shape->block[2])
        return refuse(cudaErrorInvalidConfiguration, "%s: a side of the grid or the block is 0",
                      self->name);
    DO(stream_order(stream));
    aw_status status = aw_launch_pointers(stream->stream, self->kernel, shape, arguments);
    if (status == AW_OK) return cudaSuccess;
    return error_with(error_for(shape, stream->resource.site->info), status);
}

static cudaError_t launch(CUfunction self, const aw_shape *shape, CUstream stream, void **arguments,
                          void **extra) {
    DO(function_check(self));
    if (arguments && extra) return refuse(cudaErrorInvalidValue, "the arguments are given twice");
    void *unpacked[MAX_PARAMETERS];
    if (extra) DO(unpack(self, extra, arguments = unpacked));
    DO(stream_find(self->module->resource.site, stream, &stream));
    return function_launch(self, shape, stream, arguments);
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **arguments, void **extra) {
    aw_shape shape = {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes};
    return driver_result(launch(function, &shape, stream, arguments, extra));
}

/* An ordinary launch of a grid that fits on the device comes to have all its blocks running. */
cudaError_t function_check_cooperative(CUfunction self, const aw_shape *shape) {
    int blocks;
    size_t threads = shape->block[0] * shape->block[1] * shape->block[2];
    DO(function_occupancy(self, (int)MIN(threads, INT_MAX), shape->shared_bytes, &blocks));
    size_t most = (size_t)blocks * (size_t)self->module->resource.site->info->multiprocessors;
    if (shape->grid[0] * shape->grid[1] * shape->grid[2] <= most) return cudaSuccess;
    return refuse(cudaErrorCooperativeLaunchTooLarge, "%s: only %zu such blocks can run at once",
                  self->name, most);
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y,
                                   unsigned grid_z, unsigned block_x, unsigned block_y,
                                   unsigned block_z, unsigned shared_bytes, CUstream stream,
                                   void **arguments) {
    aw_shape shape = {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes};
    cudaError_t error = function_check_cooperative(function, &shape);
    return driver_result(error ? error : launch(function, &shape, stream, arguments, NULL));
}
