/* Modules, and the kernels and variables in them. */
#include "runtime/allocations.h"
#include "runtime/kernel_description.h"

#include "compile/amd_family.h"
#include "compile/bundle_text.h"
#include "compile/cache.h"
#include "compile/foreign.h"
#include "compile/target.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Takes over `code`, whatever the outcome. */
static aw_status module_create(aw_device *device, image *code, aw_module **module) {
    aw_module *made = malloc(sizeof *made);
    if (made)
        *made = (aw_module){.device = device, .image = *code, .users = 1, .lock = OS_MUTEX_INIT};
    aw_status status =
        made ? BACKEND(device, module_load, code->code, code->code_size, &made->handle)
             : out_of_host_memory();
    if (status == AW_OK) {
        *module = made;
    } else {
        image_free(code);
        free(made);
    }
    return status;
}

void module_free(aw_module *module) {
    while (allocations_remove(module, NULL, &(allocation){0})) continue;
    BACKEND(module->device, module_unload, module->handle);
    while (module->kernels) {
        aw_kernel *kernel = module->kernels;
        module->kernels = kernel->next;
        free(description_of(kernel));
    }
    image_free(&module->image);
    free(module);
}

aw_status module_compile(aw_device *device, const aw_compile_options *given, aw_module **module) {
    aw_compile_options options;
    TRY(compile_options_read(given, &options));
    compile_target target = device_target(device);
    cache_entry entry;
    TRY(cache_locate(&target, &options, &entry));
    image code;
    /* An entry that the driver turns down is made again. */
    if (!cache_read(&entry, &code) || module_create(device, &code, module) != AW_OK) {
        TRY(compile_image(&target, &options, &code));
        cache_write(&entry, &code);
        TRY(module_create(device, &code, module));
    }
    (*module)->has_link_names = options.flags & AW_COMPILE_LINK_NAMES;
    return AW_OK;
}

aw_status aw_module_compile(aw_device *device, const aw_compile_options *options,
                            aw_module **module) {
    REQUIRE(module);
    *module = NULL;
    REQUIRE(device);
    TRY(device_ready(device));
    TRY(module_compile(device, options, module));
    device_retain(device);
    return AW_OK;
}

/* Tries each image that fits, since a driver may still turn one down: it may be older than the
 * compiler was. `problems` says why none was loaded. */
static aw_status load_best(aw_device *device, bundle *offered, buffer *problems,
                           aw_module **module) {
    compile_target target = device_target(device);
    size_t order[BUNDLE_MAX_IMAGES], count = target_candidates(&target, offered, order);
    if (count == 0) target_describe_mismatch(&target, offered, problems);
    aw_status status = AW_ERROR_BAD_IMAGE;
    for (size_t i = 0; i < count && status == AW_ERROR_BAD_IMAGE; i++) {
        image code = offered->images[order[i]];
        offered->images[order[i]] = (image){0};
        amd_specialize(&code, target.arch);
        buffer_print(problems, "%sits code for %s: ", i ? "; " : "", code.target);
        status = module_create(device, &code, module);
        if (status != AW_OK) buffer_print(problems, "%s", aw_last_error());
    }
    return status;
}

static aw_status module_load(aw_device *device, const char *name, const void *bytes, size_t size,
                             aw_module **module) {
    bundle offered;
    buffer problems = {0};
    aw_status status = is_bundle(bytes, size)        ? bundle_read(bytes, size, &offered)
                       : is_bundle_text(bytes, size) ? bundle_text_read(bytes, size, &offered)
                                                     : foreign_read(bytes, size, &offered);
    if (status == AW_OK)
        status = load_best(device, &offered, &problems, module);
    else
        buffer_print(&problems, "%s", aw_last_error());
    if (status == AW_OK) {
        log_message(AW_LOG_INFO, "loaded %s for %s", name, (*module)->image.target);
        device_retain(device);
    } else {
        set_error("cannot load %s on %s (%s): %s", name, device_id(device),
                  device->backend->info.arch, buffer_text(&problems));
    }
    buffer_free(&problems);
    bundle_free(&offered);
    return status;
}

aw_status aw_module_load(aw_device *device, const void *bytes, size_t size, aw_module **module) {
    REQUIRE(module);
    *module = NULL;
    REQUIRE(device);
    if (size) REQUIRE(bytes);
    TRY(device_ready(device));
    return module_load(device, "the module", bytes, size, module);
}

size_t aw_image_size(const void *bytes) {
    enum { LONGER_THAN_ITS_MARK = 16 };
    if (!bytes) return 0;
    return is_bundle(bytes, strnlen(bytes, LONGER_THAN_ITS_MARK)) ? bundle_size(bytes)
                                                                  : foreign_size(bytes);
}

aw_status aw_module_load_file(aw_device *device, const char *path, aw_module **module) {
    REQUIRE(module);
    *module = NULL;
    REQUIRE(device);
    REQUIRE(path);
    TRY(device_ready(device));
    char *bytes;
    size_t size;
    int error = os_file_read(path, BUNDLE_MAX_BYTES, &bytes, &size);
    if (error == EFBIG) return fail(AW_ERROR_BAD_IMAGE, "%s is over the limit of 1 GiB", path);
    if (error)
        return fail(error == ENOENT ? AW_ERROR_NOT_FOUND : AW_ERROR_SYSTEM, "cannot read %s: %s",
                    path, os_error_text(error));
    aw_status status = module_load(device, path, bytes, size, module);
    free(bytes);
    return status;
}

static void module_end(aw_device *device, void *module) {
    module_free(module);
    aw_device_close(device);
}

void aw_module_destroy(aw_module *module) {
    if (module && !runtime_is_forked && --module->users == 0)
        device_after_work(module->device, module_end, module);
}

static aw_status explain_absence(const image_symbol *symbol, const char *name, aw_status status) {
    if (status != AW_ERROR_NOT_FOUND) return status;
    return fail(status, "the module has no \"%s\"%s", name,
                symbol ? " of that kind" : ". A link name is mangled unless it is extern \"C\"");
}

/* Gives NULL for a name that only the driver can know of. */
static aw_status find_listed(const aw_module *module, symbol_kind kind, const char *name,
                             const image_symbol **symbol) {
    *symbol = NULL;
    if (module->image.is_foreign) return AW_OK;
    aw_status status = image_find(&module->image, kind, name, symbol);
    if (status == AW_OK || !module->has_link_names) return status;
    *symbol = NULL;
    /* On the CPU the image lists the link names too. */
    return device_is_host(module->device) ? explain_absence(NULL, name, status) : AW_OK;
}

/* As in a struct. The alignments are 0 in a bundle that does not tell them. */
static void lay_out_parameters(backend_kernel *kernel, const uint32_t *alignments) {
    size_t end = 0;
    for (int i = 0; i < kernel->arg_count; i++) {
        if (!alignments[i]) return;
        kernel->arg_offsets[i] = round_up(end, alignments[i]);
        end = kernel->arg_offsets[i] + kernel->arg_sizes[i];
    }
    kernel->has_offsets = true;
}

/* An image for the CPU tells of parameters in variables, unless it is from anywarp 0.1.0. */
static void read_cpu_list(aw_module *module, const char *link_name, const char *list, void *to,
                          size_t capacity) {
    char name[64];
    void *items;
    size_t bytes;
    snprintf(name, sizeof name, "%s_%s", link_name, list);
    if (BACKEND(module->device, module_global, module->handle, name, &items, &bytes) == AW_OK)
        memcpy(to, items, MIN(bytes, capacity));
}

/* Fills in what neither the compiler nor the driver has told. */
static void read_vendors_parameters(const image *code, const char *name, backend_kernel *kernel,
                                    char types[MAX_KERNEL_ARGS]) {
    parameter_list listed;
    if (!foreign_parameters(code, name, &listed)) return;
    if (kernel->arg_count < 0) {
        kernel->arg_count = (int)listed.count;
        memcpy(kernel->arg_sizes, listed.sizes, sizeof listed.sizes);
    }
    if (kernel->arg_count != (int)listed.count) return;
    if (code->is_foreign) memcpy(types, listed.types, listed.count);
    if (!kernel->has_offsets) memcpy(kernel->arg_offsets, listed.offsets, sizeof listed.offsets);
    kernel->has_offsets = true;
}

static aw_status find_kernel(aw_module *module, const char *name, backend_kernel *found,
                             char types[MAX_KERNEL_ARGS]) {
    const char *link_name = name;
    uint32_t alignments[MAX_KERNEL_ARGS] = {0};
    found->arg_count = -1;
    const image_symbol *symbol;
    TRY(find_listed(module, SYMBOL_KERNEL, name, &symbol));
    if (symbol) {
        link_name = symbol->link_name;
        found->arg_count = (int)symbol->arg_count;
        memcpy(found->arg_sizes, symbol->arg_sizes, symbol->arg_count * sizeof *symbol->arg_sizes);
        memcpy(alignments, symbol->arg_alignments, symbol->arg_count * sizeof *alignments);
        memcpy(types, symbol->arg_types, symbol->arg_count);
    }
    aw_status status = BACKEND(module->device, module_kernel, module->handle, link_name, found);
    TRY(explain_absence(symbol, name, status));
    bool is_for_cpu = module->device->backend->info.backend == AW_BACKEND_CPU;
    if (is_for_cpu && found->arg_count && !alignments[0]) {
        read_cpu_list(module, link_name, "types", types, MAX_KERNEL_ARGS);
        read_cpu_list(module, link_name, "alignments", alignments, sizeof alignments);
    }
    if (symbol) lay_out_parameters(found, alignments);
    if (!symbol || (!found->has_offsets && !is_for_cpu))
        read_vendors_parameters(&module->image, link_name, found, types);
    return AW_OK;
}

static void describe(const backend_kernel *kernel, const aw_device_info *device,
                     kernel_description *to) {
    for (int i = 0; i < kernel->arg_count; i++) to->parameter_sizes[i] = kernel->arg_sizes[i];
    size_t shared = kernel->static_shared_bytes;
    to->info = (aw_kernel_info){
        .registers = (size_t)kernel->registers,
        .local_bytes = kernel->local_bytes,
        .static_shared_bytes = shared,
        .max_dynamic_shared_bytes = MAX(device->max_shared_bytes, shared) - shared,
        .max_block_threads = kernel->max_block_threads,
        .parameter_count = (size_t)MAX(kernel->arg_count, 0),
        .parameter_sizes = kernel->arg_count < 0 ? NULL : to->parameter_sizes,
        .parameter_offsets = kernel->has_offsets ? kernel->arg_offsets : NULL,
    };
}

static aw_status kernel_create(aw_module *module, const char *name, aw_kernel **kernel) {
    kernel_description *described =
        calloc(1, sizeof *described + sizeof **kernel + strlen(name) + 1);
    if (!described) return out_of_host_memory();
    aw_kernel *made = (aw_kernel *)(described + 1);
    memcpy(made->name, name, strlen(name) + 1);
    TRY_OR_UNDO(find_kernel(module, name, &made->backend, described->parameter_types),
                free(described));
    describe(&made->backend, &module->device->backend->info, described);
    made->module = module;
    made->next = module->kernels;
    *kernel = module->kernels = made;
    return AW_OK;
}

const aw_kernel_info *aw_kernel_describe(const aw_kernel *kernel) {
    return kernel ? &description_of(kernel)->info : NULL;
}

aw_status aw_module_kernel(aw_module *module, const char *name, aw_kernel **kernel) {
    REQUIRE(kernel);
    *kernel = NULL;
    REQUIRE(module);
    REQUIRE(name);
    TRY(device_ready(module->device));
    os_lock(&module->lock);
    *kernel = module->kernels;
    while (*kernel && strcmp((*kernel)->name, name) != 0) *kernel = (*kernel)->next;
    aw_status status = *kernel ? AW_OK : kernel_create(module, name, kernel);
    os_unlock(&module->lock);
    return status;
}

/* So that it is checked as other memory is: for its length, its device and its lifetime. */
static aw_status list_variable(aw_module *module, void *start, size_t bytes) {
    os_lock(&module->lock);
    aw_status status = AW_OK;
    if (bytes && !allocations_overlap(start, bytes))
        status = allocations_add(
            (allocation){start, bytes, module->device, MEMORY_VARIABLE, .owner = module});
    os_unlock(&module->lock);
    return status;
}

aw_status aw_module_global(aw_module *module, const char *name, void *pointer, size_t *bytes) {
    REQUIRE(pointer);
    store_pointer(pointer, NULL);
    REQUIRE(module);
    REQUIRE(name);
    TRY(device_ready(module->device));
    const image_symbol *symbol;
    TRY(find_listed(module, SYMBOL_GLOBAL, name, &symbol));
    void *address;
    size_t size;
    aw_status status = BACKEND(module->device, module_global, module->handle,
                               symbol ? symbol->link_name : name, &address, &size);
    TRY(explain_absence(symbol, name, status));
    TRY(list_variable(module, address, size));
    store_pointer(pointer, address);
    if (bytes) *bytes = size;
    return AW_OK;
}
