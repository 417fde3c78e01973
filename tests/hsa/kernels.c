#include "hsa/kernels.h"

#include "runtime/runtime.h"

#include "conformance/conformance.h"

static os_mutex lock = OS_MUTEX_INIT;

static stand_in_dispatch noted[16];
static size_t noted_count;

static void note(const stand_in_dispatch *dispatch) {
    os_lock(&lock);
    if (noted_count < COUNT_OF(noted)) noted[noted_count] = *dispatch;
    noted_count++;
    os_unlock(&lock);
}

const stand_in_dispatch *take_dispatches(size_t count) {
    OK(aw_device_wait(device));
    size_t found = noted_count;
    noted_count = 0;
    assert_int_equal(found, count);
    return memcpy(host_memory(sizeof noted), noted, sizeof noted);
}

/* A kernel as the CPU backend compiled it. */
typedef struct twin {
    struct twin *older;
    aw_kernel *kernel;
    size_t arg_count;
    uint32_t arg_sizes[MAX_KERNEL_ARGS];
    char link_name[]; /* in AMD's code */
} twin;

static twin *twins;
static aw_device *cpu; /* NULL while kernels are only noted */
static aw_stream *cpu_stream;

/* These calls may be on any thread, where a test cannot fail in the usual way. */
static void must(aw_status status) {
    if (status == AW_OK) return;
    fprintf(stderr, "on the CPU: %s\n", aw_last_error());
    abort();
}

static void add_twin(aw_module *on_cpu, const image_symbol *original) {
    size_t name_size = strlen(original->link_name) + 1;
    twin *added = malloc(sizeof *added + name_size);
    if (!added) abort();
    memcpy(added->link_name, original->link_name, name_size);
    must(aw_module_kernel(on_cpu, original->name, &added->kernel));
    added->arg_count = original->arg_count;
    for (size_t i = 0; i < added->arg_count; i++) added->arg_sizes[i] = original->arg_sizes[i];
    os_lock(&lock);
    added->older = twins;
    twins = added;
    os_unlock(&lock);
}

__typeof__(aw_module_compile) __real_aw_module_compile, __wrap_aw_module_compile;

aw_status __wrap_aw_module_compile(aw_device *target, const aw_compile_options *options,
                                   aw_module **module) {
    TRY(__real_aw_module_compile(target, options, module));
    if (!cpu || target == cpu) return AW_OK;
    aw_module *on_cpu;
    must(__real_aw_module_compile(cpu, options, &on_cpu));
    const image *compiled = &(*module)->image;
    for (size_t i = 0; i < compiled->symbol_count; i++)
        if (compiled->symbols[i].kind == SYMBOL_KERNEL) add_twin(on_cpu, &compiled->symbols[i]);
    return AW_OK;
}

/* Tests reuse names, so it is the newest. */
static const twin *twin_of(const char *link_name) {
    os_lock(&lock);
    const twin *found = twins;
    os_unlock(&lock);
    while (found && strcmp(found->link_name, link_name) != 0) found = found->older;
    if (found) return found;
    fprintf(stderr, "%s was not compiled from source\n", link_name);
    abort();
}

static void run(const stand_in_dispatch *dispatch) {
    const twin *self = twin_of(dispatch->kernel);
    launch_shape shape = {.shared_bytes = dispatch->shared_bytes - dispatch->static_shared_bytes};
    for (int axis = 0; axis < 3; axis++) {
        shape.block[axis] = dispatch->block[axis];
        shape.grid[axis] = dispatch->threads[axis] / dispatch->block[axis];
    }
    void *values[MAX_KERNEL_ARGS];
    for (size_t i = 0, offset = 0; i < self->arg_count; offset += self->arg_sizes[i++]) {
        offset = round_up(offset, MIN(self->arg_sizes[i], sizeof(void *)));
        values[i] = (void *)(dispatch->arguments + offset);
    }
    /* The front end would refuse HIP's memory, not knowing that the stand-in's is the host's. */
    must(BACKEND(cpu, launch, cpu_stream->handle, &self->kernel->backend, &shape, values));
    must(aw_stream_wait(cpu_stream));
}

void run_kernels_on_the_cpu(void) {
    must(aw_device_open("cpu", &cpu));
    must(aw_stream_create(cpu, NULL, &cpu_stream));
    stand_in_on_dispatch(run);
}

void note_kernels(void) {
    cpu = NULL;
    stand_in_on_dispatch(note);
}
