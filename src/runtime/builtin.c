/* Loading the kernels of the catalogue. */
#include "compile/catalogue.h"
#include "runtime/runtime.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_CAPACITY = 128 };

/* A module that a device has been asked for. */
typedef struct builtin {
    struct builtin *next;
    aw_compile_options options;
    os_mutex compiling; /* so that only the threads that need this module wait for it */
    _Atomic(aw_module *) module;
    const char *only_kernel[2]; /* of a family's instance */
    char name[NAME_CAPACITY];
} builtin;

/* Whether one of its kernels begins with these bytes of `name`. */
static bool lists(const aw_compile_options *options, const char *name, size_t bytes) {
    for (const char *const *kernel = options->kernels; *kernel; kernel++)
        if (**kernel == *name && !strncmp(*kernel, name, bytes)) return true;
    return false;
}

static const aw_compile_options *find_listed(const aw_compile_options *const *table,
                                             const char *name, size_t bytes) {
    while (*table && !lists(*table, name, bytes)) table++;
    return *table;
}

/* The caller holds the device's lock. */
static aw_status find_or_add(aw_device *device, const char *name, builtin **found) {
    for (*found = device->builtins; *found; *found = (*found)->next)
        if (lists(&(*found)->options, name, NAME_CAPACITY)) return AW_OK;
    const aw_compile_options *module = find_listed(library_modules, name, NAME_CAPACITY);
    const aw_compile_options *family = find_listed(library_families, name, strcspn(name, "<") + 1);
    if (!module && !family)
        return fail(AW_ERROR_NOT_FOUND, "%s is not in the catalogue of built-in kernels", name);
    builtin *added = malloc(sizeof *added);
    if (!added) return out_of_host_memory();
    *added = (builtin){.next = device->builtins,
                       .options = module ? *module : *family,
                       .compiling = OS_MUTEX_INIT,
                       .only_kernel = {added->name}};
    snprintf(added->name, NAME_CAPACITY, "%s", name);
    if (!module) added->options.kernels = added->only_kernel;
    *found = device->builtins = added;
    return AW_OK;
}

static aw_status compile_once(aw_device *device, builtin *self) {
    os_lock(&self->compiling);
    aw_module *module = self->module;
    aw_status status = module ? AW_OK : module_compile(device, &self->options, &module);
    if (status != AW_OK) {
        device->lacks_compiler = means_no_compiler(status);
    } else if (!self->module) {
        module->is_builtin = true;
        self->module = module;
    }
    os_unlock(&self->compiling);
    return status;
}

aw_status builtin_kernel_named(aw_device *device, aw_kernel **kernel, const char *name) {
    builtin *found;
    os_lock(&device->lock);
    aw_status status = find_or_add(device, name, &found);
    os_unlock(&device->lock);
    TRY(status);
    if (!found->module) TRY(compile_once(device, found));
    return aw_module_kernel(found->module, name, kernel);
}

aw_status builtin_kernel(aw_device *device, aw_kernel **kernel, const char *format, ...) {
    char name[NAME_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    return builtin_kernel_named(device, kernel, name);
}

void builtin_modules_destroy(aw_device *device) {
    while (device->builtins) {
        builtin *first = device->builtins;
        device->builtins = first->next;
        if (first->module) module_free(first->module);
        free(first);
    }
}
