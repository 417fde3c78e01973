/* Sizing, checking and queuing a launch. Drivers crash on a short argument list, read garbage on a
 * wrong size or type, and disagree about bad shapes, so none of that reaches them. */
#include "runtime/capture.h"
#include "runtime/kernel_description.h"

#include <string.h>

static aw_status check_block(const aw_kernel *kernel, size_t threads, size_t shared_bytes) {
    const aw_kernel_info *limits = aw_kernel_describe(kernel);
    if (threads > limits->max_block_threads)
        return invalid("%s: the block has %zu threads, but on %s this kernel can have %zu",
                       kernel->name, threads, device_id(kernel->module->device),
                       limits->max_block_threads);
    if (shared_bytes > limits->max_dynamic_shared_bytes)
        return invalid("%s: shared_bytes is %zu, but on %s this kernel can have %zu", kernel->name,
                       shared_bytes, device_id(kernel->module->device),
                       limits->max_dynamic_shared_bytes);
    return AW_OK;
}

static aw_status check_shape(const aw_kernel *kernel, const aw_shape *shape,
                             launch_shape *checked) {
    const aw_device_info *limits = &kernel->module->device->backend->info;
    size_t threads = 1;
    for (int axis = 0; axis < 3; axis++) {
        size_t grid = shape->grid[axis], block = shape->block[axis];
        if (axis == 0 && (grid == 0 || block == 0))
            return invalid("%s: %s[0] is 0", kernel->name, grid ? "block" : "grid");
        grid = MAX(grid, 1);
        block = MAX(block, 1);
        if (grid > limits->max_grid[axis])
            return invalid("%s: grid[%d] is %zu, but %s allows %zu", kernel->name, axis, grid,
                           limits->id, limits->max_grid[axis]);
        if (block > limits->max_block[axis])
            return invalid("%s: block[%d] is %zu, but %s allows %zu", kernel->name, axis, block,
                           limits->id, limits->max_block[axis]);
        if (grid * block > limits->max_axis_threads)
            return invalid("%s: grid[%d] x block[%d] is %zu, but %s allows %zu", kernel->name, axis,
                           axis, grid * block, limits->id, limits->max_axis_threads);
        checked->grid[axis] = (uint32_t)grid;
        checked->block[axis] = (uint32_t)block;
        threads *= block;
    }
    TRY(check_block(kernel, threads, shape->shared_bytes));
    checked->shared_bytes = (uint32_t)shape->shared_bytes;
    return AW_OK;
}

/* A driver reads as many values as the kernel has parameters. Where that number is not known,
 * these keep a list that is too short from crashing the host. */
static void pad_with_zeros(void **values, int count) {
    static char zeros[32 << 10]; /* the most that a kernel's parameters can take */
    while (count < MAX_KERNEL_ARGS) values[count++] = zeros;
}

static size_t size_of(const aw_arg *arg) { return arg->size & (((size_t)1 << AW_TYPE_SHIFT_) - 1); }

static parameter_type type_of(const aw_arg *arg) {
    size_t noted = arg->size >> AW_TYPE_SHIFT_;
    if (noted >= AW_INTEGER_ && noted <= AW_BOOLEAN_) return TYPE_INTEGER;
    return noted == AW_FLOAT_ ? TYPE_FLOAT : noted == AW_POINTER_ ? TYPE_POINTER : TYPE_OTHER;
}

/* NULL for a type that may hold anything. */
static const char *name_of(parameter_type type) {
    switch (type) {
    case TYPE_INTEGER: return "an integer";
    case TYPE_FLOAT: return "a floating-point number";
    case TYPE_POINTER: return "a pointer";
    default: return NULL;
    }
}

/* Programs do keep addresses in integers, as in a CUdeviceptr, but none lies in the first page. */
static bool may_be_an_address(const aw_arg *integer) {
    uint64_t value = 0;
    memcpy(&value, integer->value, MIN(size_of(integer), sizeof value));
    return value == 0 || value >= 4096;
}

static bool can_pass(const aw_arg *arg, parameter_type wanted) {
    parameter_type given = type_of(arg);
    if (given == wanted || !name_of(given) || !name_of(wanted)) return true;
    if (given == TYPE_FLOAT || wanted == TYPE_FLOAT) return false;
    return given == TYPE_POINTER || may_be_an_address(arg);
}

static aw_status check_args(const aw_kernel *kernel, const aw_arg *args, void **values) {
    const backend_kernel *wanted = &kernel->backend;
    int count = 0;
    while (args && (args[count].value || args[count].size)) count++;
    bool is_known = wanted->arg_count >= 0;
    if (count > MAX_KERNEL_ARGS)
        return invalid("%s was given %d arguments, but a kernel can have %d", kernel->name, count,
                       MAX_KERNEL_ARGS);
    if (is_known && count != wanted->arg_count)
        return invalid("%s takes %d arguments, but was given %d", kernel->name, wanted->arg_count,
                       count);
    for (int i = 0; i < count; i++) {
        if (is_known && size_of(&args[i]) != wanted->arg_sizes[i])
            return invalid("%s: argument %d has %zu bytes, but the kernel's parameter has %u",
                           kernel->name, i + 1, size_of(&args[i]), wanted->arg_sizes[i]);
        if (!args[i].value)
            return invalid("%s: argument %d has no value to point at", kernel->name, i + 1);
        parameter_type type = (parameter_type)description_of(kernel)->parameter_types[i];
        if (!can_pass(&args[i], type))
            return invalid("%s: argument %d is %s, but the kernel's parameter is %s", kernel->name,
                           i + 1, name_of(type_of(&args[i])), name_of(type));
        values[i] = (void *)args[i].value;
    }
    if (!is_known) pad_with_zeros(values, count);
    return AW_OK;
}

static inline aw_status check_launch(const char *caller, aw_stream *stream, const aw_kernel *kernel,
                                     const aw_shape *shape, launch_shape *checked) {
    TRY(stream_ready(stream, caller));
    if (!kernel || !shape) return invalid("%s: %s is NULL", caller, kernel ? "shape" : "kernel");
    if (kernel->module->device != stream->device)
        return invalid("%s was loaded on %s, but the stream is of %s", kernel->name,
                       device_id(kernel->module->device), device_id(stream->device));
    return check_shape(kernel, shape, checked);
}

static inline aw_status queue(aw_stream *stream, aw_kernel *kernel, const launch_shape *shape,
                              void **values) {
    TRY(check_kernel_memory(stream, kernel, values));
    if (stream->capture) TRY(capture_keep_module(stream->capture, kernel->module));
    return BACKEND(stream->device, launch, stream->handle, &kernel->backend, shape, values);
}

aw_status aw_launch(aw_stream *stream, aw_kernel *kernel, const aw_shape *shape,
                    const aw_arg *args) {
    launch_shape checked;
    void *values[MAX_KERNEL_ARGS];
    TRY(check_launch(__func__, stream, kernel, shape, &checked));
    TRY(check_args(kernel, args, values));
    return queue(stream, kernel, &checked, values);
}

aw_status aw_launch_pointers(aw_stream *stream, aw_kernel *kernel, const aw_shape *shape,
                             void *const *values) {
    launch_shape checked;
    TRY(check_launch(__func__, stream, kernel, shape, &checked));
    if (!values) return aw_launch(stream, kernel, shape, NULL);
    for (int i = 0; i < kernel->backend.arg_count; i++)
        if (!values[i])
            return invalid("%s: argument %d has no value to point at", kernel->name, i + 1);
    return queue(stream, kernel, &checked, (void **)values);
}

static aw_status count_blocks(aw_kernel *kernel, size_t threads, size_t shared_bytes,
                              size_t *blocks) {
    aw_device *device = kernel->module->device;
    TRY(device_ready(device));
    TRY(BACKEND(device, supports, AW_FEATURE_OCCUPANCY));
    int count = 1; /* a host thread runs one block at a time */
    if (device->ops->occupancy)
        TRY(BACKEND(device, occupancy, &kernel->backend, threads, shared_bytes, &count));
    *blocks = (size_t)count;
    return AW_OK;
}

aw_status aw_kernel_occupancy(aw_kernel *kernel, size_t block_threads, size_t shared_bytes,
                              size_t *blocks) {
    REQUIRE(blocks);
    *blocks = 0;
    REQUIRE(kernel);
    if (block_threads == 0) return invalid("%s: the block has 0 threads", kernel->name);
    TRY(check_block(kernel, block_threads, shared_bytes));
    return count_blocks(kernel, block_threads, shared_bytes, blocks);
}

/* The vendors have calls for this, but HIP's leaves out both shared memory and launch bounds. */
aw_status aw_kernel_suggest_block(aw_kernel *kernel, size_t shared_bytes,
                                  size_t shared_bytes_per_thread, size_t *block_threads) {
    REQUIRE(block_threads);
    *block_threads = 0;
    REQUIRE(kernel);
    TRY(check_block(kernel, 1, shared_bytes));
    const aw_kernel_info *limits = aw_kernel_describe(kernel);
    size_t warp = (size_t)kernel->module->device->backend->info.warp_size;
    size_t room = limits->max_dynamic_shared_bytes - shared_bytes;
    size_t largest = limits->max_block_threads, best = 0, most_running = 0;
    if (shared_bytes_per_thread) largest = MIN(largest, room / shared_bytes_per_thread);
    /* Whole warps, unless not even one fits. */
    size_t step = MIN(warp, largest);
    for (size_t threads = step, blocks; threads && threads <= largest; threads += step) {
        TRY(count_blocks(kernel, threads, shared_bytes + threads * shared_bytes_per_thread,
                         &blocks));
        if (blocks * threads < most_running) continue;
        most_running = blocks * threads;
        best = threads;
    }
    if (most_running == 0)
        return invalid("%s: on %s no block fits with %zu bytes of shared memory and %zu a thread",
                       kernel->name, device_id(kernel->module->device), shared_bytes,
                       shared_bytes_per_thread);
    *block_threads = best;
    return AW_OK;
}
