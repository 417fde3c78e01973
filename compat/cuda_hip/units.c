/* Loading the registered bundles on a device, and finding their kernels and variables there.
 *
 * All are loaded when the device is first used, since a driver may take 100 ms to compile PTX, and
 * programs time their first launch. */
#include "registry.h"

#include <string.h>

#define EACH_SYMBOL(each, bundle)                                          \
    for (registered_unit *unit = (bundle)->units; unit; unit = unit->next) \
        for (registered * (each) = unit->symbols; (each) < unit->symbols + unit->count; (each)++)

static os_mutex lock = OS_MUTEX_INIT;
static atomic_bool is_exiting;

/* Set up after a driver has started, so that it runs before the driver's own handlers. */
static void note_exit(void) { is_exiting = true; }
static void watch_for_exit(void) { atexit(note_exit); }

static aw_status give_first_value(site *home, aw_module *module, registered *self) {
    const aw_compat_symbol *symbol = self->symbol;
    size_t alignment = MAX(symbol->alignment, 1);
    aw_status status = self->owner ? AW_OK : aw_device_open(home->info->id, &self->owner);
    if (status == AW_OK && !self->memory)
        status = aw_alloc(self->owner, AW_MEMORY_MANAGED, symbol->bytes + alignment, &self->memory);
    buffer name = {0};
    buffer_print(&name, "%s$initial", symbol->name);
    void *initial, *aligned = (void *)round_up((uintptr_t)self->memory, alignment);
    if (status == AW_OK) status = aw_module_global(module, buffer_text(&name), &initial, NULL);
    buffer_free(&name);
    if (status == AW_OK)
        status = aw_copy(home->default_stream.stream, aligned, initial, symbol->bytes);
    if (status == AW_OK) self->managed = aligned;
    return status;
}

/* In the module, a managed variable is a pointer to memory that all devices share. */
static cudaError_t link_managed(site *home, aw_module *module, const aw_compat_symbol *symbol) {
    void *pointer;
    aw_status status = aw_module_global(module, symbol->name, &pointer, NULL);
    if (status == AW_ERROR_NOT_FOUND) return cudaSuccess; /* an error only if it is used */
    DO(error_of(status));
    registered *first = registry_find(symbol->host);
    if (!first->managed) DO(error_of(give_first_value(home, module, first)));
    void *address = first->managed;
    return error_of(aw_copy(home->default_stream.stream, pointer, &address, sizeof address));
}

static cudaError_t load_module(site *home, const shared_bundle *bundle, loaded_bundle *to) {
    aw_module **module = &to->module.module;
    if (!*module) {
        aw_status status =
            aw_module_load(home->device, bundle->bytes, aw_image_size(bundle->bytes), module);
        if (status == AW_ERROR_BAD_IMAGE)
            return refuse(cudaErrorNoKernelImageForDevice, "%s", aw_last_error());
        DO(error_of(status));
    }
    EACH_SYMBOL(each, bundle) {
        if (each->symbol->kind != AW_COMPAT_MANAGED || each->linked >> home->number & 1) continue;
        DO(link_managed(home, *module, each->symbol));
        each->linked |= (uint64_t)1 << home->number;
    }
    return cudaSuccess;
}

/* A failure is kept for those who use the bundle, and is no error of the call that got here. */
static void load(site *home, shared_bundle *bundle) {
    loaded_bundle *self = bundle->on[home->number];
    if (!self) {
        self = bundle->on[home->number] = malloc(sizeof *self);
        if (!self) return;
        *self = (loaded_bundle){.module = {.resource.site = home, .lock = OS_MUTEX_INIT}};
    }
    if (self->error) return;
    self->error = load_module(home, bundle, self);
    if (self->error) self->why = strdup(aw_compat_last_error());
    take_back(self->error);
}

void units_load(site *home) {
    static os_once_flag watching = OS_ONCE_INIT;
    os_once(&watching, watch_for_exit);
    os_lock(&lock);
    size_t added = units_added;
    for (shared_bundle *each = registry_bundles(); each; each = each->next) load(home, each);
    home->units_loaded = added;
    os_unlock(&lock);
}

static void unload(shared_bundle *bundle, int device) {
    loaded_bundle *self = bundle->on[device];
    if (!self) return;
    module_end(&self->module.resource);
    free(self->why);
    free(self);
    bundle->on[device] = NULL;
}

void units_forget(site *home) {
    os_lock(&lock);
    for (shared_bundle *bundle = registry_bundles(); bundle; bundle = bundle->next) {
        EACH_SYMBOL(each, bundle) {
            if (each->found) each->found[home->number] = NULL;
            each->linked &= ~((uint64_t)1 << home->number);
            if (!each->linked) each->managed = NULL;
        }
        unload(bundle, home->number);
    }
    home->units_loaded = 0;
    os_unlock(&lock);
}

void aw_compat_register(aw_compat_unit *unit) {
    if (unit && !unit->state) registry_add(unit);
}

/* At exit the driver may have gone, and a later destructor may yet launch, so all stays. */
void aw_compat_unregister(aw_compat_unit *unit) {
    if (!unit || !unit->state || is_exiting) return;
    registered_unit *self = unit->state;
    os_lock(&lock);
    if (registry_remove(self)) {
        for (int device = 0; device < MAX_DEVICES; device++) unload(self->bundle, device);
        free(self->bundle);
    }
    for (size_t i = 0; i < self->count; i++) {
        registered *each = &self->symbols[i];
        if (each->memory) aw_free(each->owner, each->memory);
        aw_device_close(each->owner);
        free((void *)each->found);
        unit->symbols[i].state = NULL;
    }
    os_unlock(&lock);
    free(self);
    unit->state = NULL;
}

/* Many programs never ask whether a launch failed, and would go on with zeros. */
static cudaError_t check_loaded(loaded_bundle *self) {
    if (!self) return no_host_memory();
    if (!self->error) return cudaSuccess;
    const char *why = self->why ? self->why : cudaGetErrorString(self->error);
    if (!self->has_been_reported) fprintf(stderr, "anywarp: kernels cannot run: %s\n", why);
    self->has_been_reported = true;
    return refuse(self->error, "%s", why);
}

static cudaError_t find_kernel(loaded_bundle *loaded, registered *self, CUfunction *function) {
    cudaError_t error = module_function(&loaded->module, self->symbol->name, function);
    if (!error) return cudaSuccess;
    char why[512];
    snprintf(why, sizeof why, "%s", aw_compat_last_error());
    if (!self->has_been_reported)
        fprintf(stderr, "anywarp: %s cannot run: %s\n", self->symbol->name, why);
    self->has_been_reported = true;
    if (error != cudaErrorSymbolNotFound) return error;
    take_back(error);
    return refuse(cudaErrorInvalidDeviceFunction, "%s", why);
}

static cudaError_t look_up(site *home, registered *self, void **found) {
    loaded_bundle *loaded = self->bundle->on[home->number];
    DO(check_loaded(loaded));
    if (!self->found) {
        int count;
        DO(cudaGetDeviceCount(&count));
        self->found = calloc((size_t)count, sizeof(void *));
        if (!self->found) return no_host_memory();
    }
    const char *name = self->symbol->name;
    *found = self->managed;
    if (self->symbol->kind == AW_COMPAT_KERNEL)
        DO(find_kernel(loaded, self, (CUfunction *)found));
    else if (!*found)
        DO(error_of(aw_module_global(loaded->module.module, name, found, NULL)));
    self->found[home->number] = *found;
    return cudaSuccess;
}

static cudaError_t find_on(site *home, registered *self, void **found) {
    void *_Atomic *known = self->found;
    if (known && (*found = known[home->number])) return cudaSuccess;
    os_lock(&lock);
    cudaError_t error = look_up(home, self, found);
    os_unlock(&lock);
    return error;
}

cudaError_t registered_function(site *home, const void *kernel, CUfunction *function) {
    registered *self = registry_find(kernel);
    *function = NULL;
    if (!self || self->symbol->kind != AW_COMPAT_KERNEL)
        return refuse(cudaErrorInvalidDeviceFunction, "%p is no kernel that anywarp cc built",
                      kernel);
    return find_on(home, self, (void **)function);
}

/* The program knows a managed variable by where it truly is. */
static registered *managed_at(const void *address) {
    registered *found = NULL;
    os_lock(&lock);
    for (shared_bundle *bundle = registry_bundles(); bundle && address; bundle = bundle->next)
        EACH_SYMBOL(each, bundle) if (each->managed == address) found = each;
    os_unlock(&lock);
    return found;
}

cudaError_t registered_variable(site *home, const void *variable, void **address, size_t *bytes) {
    registered *self = registry_find(variable);
    if (!self) self = managed_at(variable);
    *address = NULL;
    *bytes = self ? self->symbol->bytes : 0;
    if (!self || self->symbol->kind == AW_COMPAT_KERNEL)
        return refuse(cudaErrorInvalidSymbol,
                      "%p is no __device__, __constant__ or __managed__ variable", variable);
    return find_on(home, self, address);
}

void *aw_compat_managed(aw_compat_symbol *symbol) {
    registered *self = registry_find(symbol->host);
    void *address = self ? self->managed : NULL;
    if (address) return address;
    site *home;
    if (current_site(&home) || registered_variable(home, symbol->host, &address, &(size_t){0}))
        fprintf(stderr, "anywarp: the __managed__ variable %s has no memory: %s\n", symbol->name,
                aw_compat_last_error());
    return address;
}
