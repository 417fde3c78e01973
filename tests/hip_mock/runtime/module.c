/* Loading code objects, and launching their kernels. */
#include "hip_mock/code_object.h"
#include "hip_mock/runtime/runtime.h"

#include "backend/cpu/block.h"
#include "base/parallel.h"

struct ihipModule_t {
    os_image image;
};

struct ihipModuleSymbol_t {
    hipModule_t module;
    const code_entry *entry;
};

static hipError_t check_header(const Elf64_Ehdr *header) {
    if (header->e_machine != EM_AMDGPU) return failure(hipErrorInvalidImage);
    if ((header->e_flags & 0xff) != current_device()->gpu->machine)
        return failure(hipErrorNoBinaryForGpu);
    int built_by = header->e_ident[KEPT_HIP_MAJOR];
    FORBID(!built_by, "%s: the mock cannot run AMD's own machine code", hip_call);
    return built_by > hip_major ? failure(hipErrorInvalidImage) : hipSuccess;
}

hipError_t hipModuleLoadData(hipModule_t *module, const void *code) {
    ENTER;
    if (strncmp(code, ELFMAG, SELFMAG) != 0) return failure(hipErrorInvalidImage);
    Elf64_Ehdr header;
    memcpy(&header, code, sizeof header);
    PROPAGATE(check_header(&header));
    if (!(*module = handle_create("module", sizeof **module))) return failure(hipErrorOutOfMemory);
    /* As HIP is given no size, it too takes the section headers for the end. */
    size_t bytes = header.e_shoff + (size_t)header.e_shnum * header.e_shentsize;
    void *library = memcpy(surely_allocate(bytes), code, bytes);
    reveal_code_object(library);
    size_t start = OS_CHOOSE(0, sizeof header); /* a DLL comes after the header */
    const char *problem = os_image_load((char *)library + start, bytes - start, &(*module)->image);
    free(library);
    FORBID(problem, "%s: %s", hip_call, problem);
    return hipSuccess;
}

/* It does not wait for the module's kernels. */
hipError_t hipModuleUnload(hipModule_t module) {
    ENTER;
    handle_check("module", module);
    for (hipFunction_t at = handle_after("function", NULL), next; at; at = next) {
        next = handle_after("function", at);
        if (at->module == module) handle_destroy("function", at);
    }
    regions_destroy_all_of(module);
    os_image_unload(module->image);
    handle_destroy("module", module);
    return hipSuccess;
}

static const code_entry *find_entry(hipModule_t module, const char *name, bool is_kernel) {
    handle_check("module", module);
    const void *address = os_library_symbol(module->image.library, name);
    const code_entry *entry = os_library_symbol(module->image.library, CODE_ENTRIES_SYMBOL);
    while (entry->address && entry->address != address) entry++;
    return entry->address && is_kernel == (entry->kernel != NULL) ? entry : NULL;
}

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name) {
    ENTER;
    const code_entry *entry = find_entry(module, name, true);
    if (!entry) return failure(hipErrorNotFound);
    if (!(*function = handle_create("function", sizeof **function)))
        return failure(hipErrorOutOfMemory);
    **function = (struct ihipModuleSymbol_t){module, entry};
    return hipSuccess;
}

hipError_t hipModuleGetGlobal(hipDeviceptr_t *pointer, size_t *bytes, hipModule_t module,
                              const char *name) {
    ENTER;
    const code_entry *entry = find_entry(module, name, false);
    if (!entry) return failure(hipErrorNotFound);
    region *variable = region_at((void *)entry->address);
    if (!variable) variable = region_create(REGION_VARIABLE, (void *)entry->address, entry->bytes);
    if (!variable) return failure(hipErrorOutOfMemory);
    variable->owner = module;
    if (pointer) *pointer = variable->start;
    if (bytes) *bytes = variable->bytes;
    return hipSuccess;
}

/* Nothing is known of what a kernel built for the CPU would take on a GPU. */
hipError_t hipFuncGetAttribute(int *value, hipFunction_attribute attribute,
                               hipFunction_t function) {
    ENTER;
    handle_check("function", function);
    switch (attribute) {
    case HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: *value = MAX_BLOCK_THREADS; break;
    case HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES:
    case HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: *value = 0; break;
    case HIP_FUNC_ATTRIBUTE_NUM_REGS: *value = 32; break;
    default: FORBID(true, "%s: attribute %u is not modelled", hip_call, attribute);
    }
    return hipSuccess;
}

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, hipFunction_t function,
                                                              int threads, size_t shared_bytes) {
    ENTER;
    handle_check("function", function);
    if (threads <= 0) return failure(hipErrorInvalidValue);
    size_t by_threads = MAX_UNIT_THREADS / round_up((size_t)threads, WAVE_LANES);
    size_t by_memory = SHARED_BYTES / MAX(shared_bytes, 1);
    *blocks = threads > MAX_BLOCK_THREADS ? 0 : (int)MIN(by_threads, by_memory);
    return hipSuccess;
}

enum { MAX_ARG_BYTES = 4096 };

typedef struct launch {
    hip_device *device;
    const aw_cpu_kernel *kernel;
    launch_shape shape;
    _Alignas(CPU_TASK_ALIGNMENT) char values[MAX_ARG_BYTES];
} launch;

/* Gives where each value goes, and then their size. A type's alignment divides its size. */
static size_t place_values(const aw_cpu_kernel *kernel, const char *values, void **places) {
    size_t at = 0;
    for (size_t i = 0; i < kernel->arg_count; i++) {
        size_t size = kernel->arg_sizes[i];
        at = round_up(at, MIN(size & -size, CPU_TASK_ALIGNMENT));
        FORBID(i == MAX_KERNEL_ARGS || at + size > MAX_ARG_BYTES, "the arguments are too large");
        places[i] = (char *)values + at;
        at += size;
    }
    return at;
}

enum { WORKERS = 2 };

typedef struct running_grid {
    cpu_grid grid;
    hip_device *device;
} running_grid;

/* A kernel's exception aborts the process in HIP 6, and is an error from 7 on. */
static void run_blocks(void *context, size_t begin, size_t end) {
    const running_grid *running = context;
    if (cpu_run_on_fibers(&running->grid, begin, end) == AW_OK) return;
    FORBID(hip_major == 6, "a kernel raised an exception: %s", aw_last_error());
    os_lock(&hip_lock);
    device_lose(running->device, hipErrorLaunchFailure);
    os_unlock(&hip_lock);
}

static void run_launch(const void *payload) {
    const launch *self = payload;
    void *args[MAX_KERNEL_ARGS];
    place_values(self->kernel, self->values, args);
    const backend_device host = {.info.multiprocessors = WORKERS};
    running_grid running = {{self->kernel, &self->shape, args, &host, WAVE_LANES}, self->device};
    const uint32_t *grid = self->shape.grid;
    parallel_for((size_t)grid[0] * grid[1] * grid[2], WORKERS, run_blocks, &running);
}

static hipError_t check_shape(const launch_shape *shape) {
    const uint32_t *grid = shape->grid, *block = shape->block;
    if (grid[0] > INT32_MAX || grid[1] > MAX_GRID_YZ || grid[2] > MAX_GRID_YZ ||
        shape->shared_bytes > SHARED_BYTES)
        return failure(hipErrorInvalidValue);
    /* HIP 7 swaps these two. */
    hipError_t if_empty = hip_major == 6 ? hipErrorInvalidConfiguration : hipErrorInvalidValue;
    hipError_t if_large = hip_major == 6 ? hipErrorInvalidValue : hipErrorInvalidConfiguration;
    for (int axis = 0; axis < 3; axis++) {
        if (!grid[axis] || !block[axis]) return failure(if_empty);
        if ((uint64_t)grid[axis] * block[axis] > UINT32_MAX)
            return failure(hipErrorInvalidConfiguration);
    }
    return (uint64_t)block[0] * block[1] * block[2] > MAX_BLOCK_THREADS ? failure(if_large)
                                                                        : hipSuccess;
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y,
                                 unsigned grid_z, unsigned block_x, unsigned block_y,
                                 unsigned block_z, unsigned shared_bytes, hipStream_t stream,
                                 void **args, void **extra) {
    ENTER;
    handle_check("function", function);
    stream = stream_for_work(stream);
    FORBID(extra, "%s: arguments in `extra` are not modelled", hip_call);
    const aw_cpu_kernel *kernel = function->entry->kernel;
    launch made = {.device = stream->device,
                   .kernel = kernel,
                   .shape = {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes}};
    PROPAGATE(check_shape(&made.shape));
    if (kernel->arg_count && !args) return failure(hipErrorInvalidValue);
    void *places[MAX_KERNEL_ARGS];
    size_t bytes = offsetof(launch, values) + place_values(kernel, made.values, places);
    for (size_t i = 0; i < kernel->arg_count; i++) {
        memcpy(places[i], args[i], kernel->arg_sizes[i]);
        if (kernel->arg_sizes[i] == sizeof(void *))
            region_check_reach(region_at(*(void **)places[i]));
    }
    return stream_queue(stream, (work){run_launch, stream->device->reaches, bytes, &made});
}
