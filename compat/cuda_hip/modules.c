/* Loading modules, and finding what is in them. */
#include "modules.h"

#include "stored_program.h"

#include <string.h>

enum { MAX_FILE_BYTES = 1 << 30 };

void module_end(resource *ended) {
    CUmodule self = (CUmodule)ended;
    aw_module_destroy(self->module);
    for (CUfunction next; self->functions; self->functions = next) {
        next = self->functions->next;
        free(self->functions->held.arguments);
        free(self->functions);
    }
}

static cudaError_t load_code(CUmodule self, aw_device *device, const char *image, size_t size) {
    if (!is_stored_program(image))
        return error_of(aw_module_load(device, image, size, &self->module));
    stored_program program = {0};
    cudaError_t error = stored_program_read(image, &program);
    if (!error) error = error_of(stored_program_build(&program, device, &self->module));
    strings_free(&program);
    return error;
}

static cudaError_t load(CUmodule *module, const char *image, size_t size) {
    NEED(module);
    NEED(image);
    site *owner;
    DO(current_site(&owner));
    CUmodule self = malloc(sizeof *self);
    if (!self) return no_host_memory();
    *self = (struct CUmod_st){.lock = OS_MUTEX_INIT};
    cudaError_t error = load_code(self, owner->device, image, size);
    if (error) {
        free(self);
        return error;
    }
    resource_add(owner, &self->resource, module_end);
    *module = self;
    return cudaSuccess;
}

static cudaError_t load_file(CUmodule *module, const char *path) {
    NEED(path);
    char *bytes;
    size_t size;
    if (os_file_read(path, MAX_FILE_BYTES, &bytes, &size) != 0)
        return refuse(cudaErrorFileNotFound, "%s cannot be read, or is over 1 GiB", path);
    cudaError_t error = load(module, bytes, size);
    free(bytes);
    return error;
}

CUresult cuModuleLoad(CUmodule *module, const char *path) {
    return driver_result(load_file(module, path));
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    return driver_result(load(module, image, aw_image_size(image)));
}

/* A log's size is a number in the place of a pointer, and comes back as the bytes written. */
static void write_log(unsigned count, const CUjit_option *options, void **values,
                      CUjit_option buffer_option, CUjit_option size_option, const char *text) {
    char *log = NULL;
    void **size = NULL;
    for (unsigned i = 0; i < count; i++) {
        if (options[i] == buffer_option) log = values[i];
        if (options[i] == size_option) size = &values[i];
    }
    if (!log || !size || !*size) return;
    snprintf(log, (unsigned)(uintptr_t)*size, "%s", text);
    *size = (void *)strlen(log);
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count,
                            CUjit_option *options, void **values) {
    if (count && (!options || !values))
        return driver_result(refuse(cudaErrorInvalidValue, "the options or their values are NULL"));
    CUresult result = cuModuleLoadData(module, image);
    write_log(count, options, values, CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES,
              "");
    write_log(count, options, values, CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
              result ? aw_compat_last_error() : "");
    return result;
}

CUresult cuModuleUnload(CUmodule module) {
    return driver_result(resource_destroy(module, "module"));
}

cudaError_t module_function(CUmodule self, const char *name, CUfunction *function) {
    for (*function = self->functions; *function; *function = (*function)->next)
        if (!strcmp((*function)->name, name)) return cudaSuccess;
    aw_kernel *kernel;
    DO(error_of(aw_module_kernel(self->module, name, &kernel)));
    CUfunction made = malloc(sizeof *made + strlen(name) + 1);
    if (!made) return no_host_memory();
    *made = (struct CUfunc_st){.next = self->functions,
                               .module = self,
                               .kernel = kernel,
                               .carveout = cudaSharedmemCarveoutDefault};
    memcpy(made->name, name, strlen(name) + 1);
    *function = self->functions = made;
    return cudaSuccess;
}

static cudaError_t get_function(CUfunction *function, CUmodule self, const char *name) {
    NEED(function);
    NEED(name);
    DO(resource_check(self, "module"));
    os_lock(&self->lock);
    cudaError_t error = module_function(self, name, function);
    os_unlock(&self->lock);
    return error;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    return driver_result(get_function(function, module, name));
}

cudaError_t hipModuleGetGlobal(void **pointer, size_t *bytes, CUmodule module, const char *name) {
    NEED(name);
    DO(resource_check(module, "module"));
    return error_of(
        aw_module_global(module->module, name, pointer ? pointer : &(void *){0}, bytes));
}

CUresult cuModuleGetGlobal(CUdeviceptr *address, size_t *bytes, CUmodule module, const char *name) {
    void *pointer = NULL;
    cudaError_t error = hipModuleGetGlobal(&pointer, bytes, module, name);
    if (address) *address = (CUdeviceptr)pointer;
    return driver_result(error);
}
