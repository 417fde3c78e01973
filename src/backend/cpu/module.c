/* On the CPU a module is a shared library, and a launch a task that shares out blocks. */
#include "backend/cpu/block.h"
#include "backend/cpu/cpu.h"

#include "base/os/os.h"
#include "base/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

aw_status cpu_module_load(backend_device *device UNUSED, const void *code, size_t size,
                          void **module) {
    os_image *loaded = malloc(sizeof *loaded);
    if (!loaded) return out_of_host_memory();
    const char *problem = os_image_load(code, size, loaded);
    if (problem) {
        free(loaded);
        return fail(AW_ERROR_BAD_IMAGE, "cannot load a module: %s", problem);
    }
    *module = loaded;
    return AW_OK;
}

void cpu_module_unload(backend_device *device UNUSED, void *module) {
    os_image_unload(*(os_image *)module);
    free(module);
}

static aw_status find_symbol(const os_image *module, const char *name, void **address) {
    *address = os_library_symbol(module->library, name);
    return *address ? AW_OK : fail(AW_ERROR_BAD_IMAGE, "the module lacks its symbol %s", name);
}

aw_status cpu_module_kernel(backend_device *device UNUSED, void *module, const char *symbol,
                            backend_kernel *kernel) {
    *kernel = (backend_kernel){.max_block_threads = CPU_MAX_BLOCK_THREADS};
    TRY(find_symbol(module, symbol, &kernel->handle));
    const aw_cpu_kernel *entry = kernel->handle;
    if (entry->arg_count == AW_CPU_NO_KERNEL) return fail(AW_ERROR_NOT_FOUND, "that is no kernel");
    if (entry->arg_count > MAX_KERNEL_ARGS)
        return fail(AW_ERROR_UNSUPPORTED, "a kernel can have %d parameters", MAX_KERNEL_ARGS);
    kernel->arg_count = (int)entry->arg_count;
    memcpy(kernel->arg_sizes, entry->arg_sizes, entry->arg_count * sizeof(unsigned));
    const aw_cpu_lowered_kernel *lowered = cpu_lowered(entry);
    if (!lowered) return AW_OK;
    kernel->static_shared_bytes = lowered->static_shared_bytes;
    kernel->max_block_threads = lowered->max_block_threads;
    return AW_OK;
}

aw_status cpu_module_global(backend_device *device UNUSED, void *module, const char *symbol,
                            void **pointer, size_t *bytes) {
    void *address;
    TRY(find_symbol(module, symbol, &address));
    const aw_cpu_global *entry = address;
    if (!entry->address) return fail(AW_ERROR_NOT_FOUND, "that is no variable");
    *pointer = (void *)entry->address;
    *bytes = entry->bytes;
    return AW_OK;
}

typedef struct launch_task {
    backend_device *device;
    launch_shape shape;
    cpu_grid grid;
    void *args[]; /* followed by the values that they point to */
} launch_task;

static void run_blocks(void *context, size_t begin, size_t end) {
    const launch_task *launch = context;
    if (launch->device->lost_because) return;
    const aw_cpu_lowered_kernel *lowered = cpu_lowered(launch->grid.kernel);
    aw_status status = lowered && lowered->run_regions
                           ? cpu_run_regions(&launch->grid, begin, end)
                           : cpu_run_on_fibers(&launch->grid, begin, end);
    if (status != AW_OK) backend_device_lose(launch->device);
}

typedef struct deal {
    const launch_task *launch;
    size_t blocks;
    atomic_size_t next;
} deal;

/* A block that waits for the one before it would otherwise wait for a long run of them. */
static void run_blocks_singly(void *context, size_t begin UNUSED, size_t end UNUSED) {
    deal *self = context;
    for (size_t block; (block = self->next++) < self->blocks;)
        run_blocks((void *)self->launch, block, block + 1);
}

static aw_status run_launch(const void *payload) {
    const launch_task *launch = payload;
    const uint32_t *grid = launch->shape.grid;
    size_t blocks = (size_t)grid[0] * grid[1] * grid[2];
    size_t threads = (size_t)launch->device->info.multiprocessors;
    const aw_cpu_lowered_kernel *lowered = cpu_lowered(launch->grid.kernel);
    if (lowered && lowered->may_wait_for_blocks)
        parallel_for(MIN(blocks, threads), threads, run_blocks_singly, &(deal){launch, blocks, 0});
    else
        parallel_for(blocks, threads, run_blocks, (void *)launch);
    return AW_OK;
}

/* A type's alignment divides its size. */
static size_t place_value(size_t offset, size_t size) {
    return round_up(offset, MIN(size & -size, CPU_TASK_ALIGNMENT));
}

aw_status cpu_launch(backend_device *device, void *stream, const backend_kernel *kernel,
                     const launch_shape *shape, void **args) {
    const uint32_t *sizes = kernel->arg_sizes;
    size_t count = (size_t)kernel->arg_count;
    size_t values_offset = sizeof(launch_task) + count * sizeof(void *), end = values_offset;
    for (size_t i = 0; i < count; i++) end = place_value(end, sizes[i]) + sizes[i];

    launch_task *launch = cpu_task_create(run_launch, end);
    if (!launch) return out_of_host_memory();
    launch->device = device;
    launch->shape = *shape;
    launch->grid = (cpu_grid){kernel->handle, &launch->shape, launch->args, device,
                              (unsigned)device->info.warp_size};
    for (size_t i = 0, at = values_offset; i < count; at += sizes[i++]) {
        at = place_value(at, sizes[i]);
        launch->args[i] = memcpy((char *)launch + at, args[i], sizes[i]);
    }
    return cpu_task_submit(stream, launch);
}
