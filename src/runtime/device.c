/* Probing the backends, and choosing, opening and closing devices. */
#include "runtime/capture.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct backend_entry {
    const char *name;
    aw_status (*probe)(backend_devices *);
    os_mutex lock;
    atomic_bool is_probed;
    outcome probed;
    aw_device *devices;
    size_t device_count;
} backend_entry;

static backend_entry backends[] = {
    [AW_BACKEND_CUDA] = {.name = "cuda", .probe = cuda_probe, .lock = OS_MUTEX_INIT},
    [AW_BACKEND_HIP] = {.name = "hip", .probe = hip_probe, .lock = OS_MUTEX_INIT},
    [AW_BACKEND_CPU] = {.name = "cpu", .probe = cpu_probe, .lock = OS_MUTEX_INIT},
};

atomic_bool runtime_is_forked;
atomic_size_t open_device_count;

static void note_fork(void) { runtime_is_forked = true; }
static void register_fork_handler(void) { os_on_fork(note_fork); }

static void forbid_use_after_fork(void) {
    static os_once_flag once = OS_ONCE_INIT;
    os_once(&once, register_fork_handler);
}

aw_status refuse_forked_use(void) {
    return fail(AW_ERROR_FORKED,
                "this process was forked from one that had already used a device. "
                "Fork before the first call to anywarp, or start the child afresh");
}

static aw_status probe_devices(backend_entry *backend) {
    backend_devices found = {0};
    TRY(backend->probe(&found));
    if (backend != &backends[AW_BACKEND_CPU]) forbid_use_after_fork();
    backend->devices = calloc(found.count, sizeof *backend->devices);
    capture_domain *domains = calloc(found.count, sizeof *domains);
    atomic_bool *links = calloc(found.count * found.count, sizeof *links);
    if (!backend->devices || !domains || !links) {
        free(domains);
        free(links);
        return out_of_host_memory();
    }
    for (size_t i = 0; i < found.count; i++) {
        backend_device *device = (backend_device *)((char *)found.first + i * found.stride);
        domains[i] = (capture_domain){.lock = OS_MUTEX_INIT, .waits_ended = OS_CONDITION_INIT};
        backend->devices[i] =
            (aw_device){.backend = device,
                        .ops = device->ops,
                        .users_lock = OS_MUTEX_INIT,
                        .lock = OS_MUTEX_INIT,
                        .captures = &domains[device->capture.wait_ruins_all ? 0 : i],
                        .siblings = backend->devices,
                        .sibling_count = found.count,
                        .reaches = &links[i * found.count]};
    }
    backend->device_count = found.count;
    return AW_OK;
}

static backend_entry *probed(size_t index) {
    backend_entry *backend = &backends[index];
    if (backend->is_probed) return backend;
    os_lock(&backend->lock);
    if (!backend->is_probed) backend->probed = outcome_keep(probe_devices(backend));
    backend->is_probed = true;
    os_unlock(&backend->lock);
    return backend;
}

const char *aw_backend_name(aw_backend backend) {
    return (size_t)backend < COUNT_OF(backends) ? backends[backend].name : NULL;
}

aw_status aw_backend_probe(aw_backend backend) {
    if (!aw_backend_name(backend)) return invalid("%s: there is no backend %d", __func__, backend);
    if (runtime_is_forked) return refuse_forked_use();
    return outcome_report(&probed(backend)->probed);
}

static aw_device *device_at(size_t index) {
    for (size_t i = 0; i < COUNT_OF(backends); i++) {
        backend_entry *backend = probed(i);
        if (index < backend->device_count) return &backend->devices[index];
        index -= backend->device_count;
    }
    return NULL;
}

const aw_device_info *aw_device_at(size_t index) {
    aw_device *device = device_at(index);
    return device ? &device->backend->info : NULL;
}

aw_device *device_described_by(const aw_device_info *info) {
    if (!aw_backend_name(info->backend)) return NULL;
    const backend_entry *backend = probed(info->backend);
    for (size_t i = 0; i < backend->device_count; i++)
        if (&backend->devices[i].backend->info == info) return &backend->devices[i];
    return NULL;
}

static aw_status find_best(aw_device **best) {
    /* The CPU comes last and counts as integrated. */
    aw_device *device;
    for (size_t i = 0; (device = device_at(i)); i++)
        if (!device->backend->info.integrated) break;
    *best = device ? device : device_at(0);
    return *best ? AW_OK : aw_backend_probe(AW_BACKEND_CPU);
}

static aw_status find_in_backend(size_t index, const char *id, const char *suffix,
                                 aw_device **device) {
    const char *digits = *suffix ? suffix + 1 : "0";
    if (!*digits || digits[strspn(digits, "0123456789")])
        return invalid("\"%s\" is no device: a number must follow the colon", id);
    backend_entry *backend = probed(index);
    aw_status status = outcome_report(&backend->probed);
    if (status != AW_OK) return fail(status, "cannot open %s: %s", id, aw_last_error());
    size_t ordinal = strtoull(digits, NULL, 10);
    if (ordinal >= backend->device_count)
        return fail(AW_ERROR_NO_DEVICE, "there is no device %s: %s has %zu, numbered from 0", id,
                    backend->name, backend->device_count);
    *device = &backend->devices[ordinal];
    return AW_OK;
}

static aw_status find_device(const char *id, aw_device **device) {
    if (!id || !strcasecmp(id, "best")) return find_best(device);
    size_t name_length = strcspn(id, ":");
    for (size_t i = 0; i < COUNT_OF(backends); i++)
        if (name_length == strlen(backends[i].name) &&
            !strncasecmp(id, backends[i].name, name_length))
            return find_in_backend(i, id, id + name_length, device);
    for (size_t i = 0; *id && (*device = device_at(i)); i++) {
        const aw_device_info *info = &(*device)->backend->info;
        if (!strcasecmp(id, info->uuid) || !strcasecmp(id, info->pci_address)) return AW_OK;
    }
    return fail(AW_ERROR_NO_DEVICE,
                "there is no device \"%s\". Name one like cuda:0, hip:0, cpu or best, or give its "
                "UUID or PCI address",
                id);
}

aw_status aw_device_open(const char *id, aw_device **device) {
    REQUIRE(device);
    *device = NULL;
    if (runtime_is_forked) return refuse_forked_use();
    aw_device *found;
    TRY(find_device(id ? id : os_environment("ANYWARP_DEVICE"), &found));
    forbid_use_after_fork();

    os_lock(&found->users_lock);
    aw_status status = device_ready(found);
    if (status == AW_OK && found->users == 0) status = found->ops->open(found->backend);
    if (status == AW_OK) {
        if (found->users++ == 0) open_device_count++;
        *device = found;
    }
    os_unlock(&found->users_lock);
    return status;
}

void device_retain(aw_device *device) {
    os_lock(&device->users_lock);
    device->users++;
    os_unlock(&device->users_lock);
}

static void disconnect(aw_device *device) {
    for (size_t i = 0; i < device->sibling_count; i++) {
        device->reaches[i] = false;
        device->siblings[i].reaches[device - device->siblings] = false;
    }
}

void aw_device_close(aw_device *device) {
    if (!device || runtime_is_forked) return;
    os_lock(&device->users_lock);
    aw_status waited;
    if (device->users > 1) {
        device->users--;
    } else if (device->users == 1 && device_wait_or_defer(device, NULL, NULL, &waited)) {
        device->users = 0;
        scratch_destroy_spares(device);
        builtin_modules_destroy(device);
        memory_free_all(device);
        disconnect(device);
        open_device_count--;
        device->ops->close(device->backend);
    }
    os_unlock(&device->users_lock);
}

const aw_device_info *aw_device_describe(const aw_device *device) {
    return device ? &device->backend->info : NULL;
}

aw_status aw_device_memory(aw_device *device, size_t *free_bytes, size_t *total_bytes) {
    REQUIRE(device);
    TRY(device_ready(device));
    size_t unwanted;
    return BACKEND(device, memory_info, free_bytes ? free_bytes : &unwanted,
                   total_bytes ? total_bytes : &unwanted);
}

aw_status aw_device_connect(aw_device *device, aw_device *peer) {
    REQUIRE(device);
    REQUIRE(peer);
    TRY(device_ready(device));
    TRY(device_ready(peer));
    if (peer == device) return AW_OK;
    if (peer->siblings != device->siblings)
        return fail(AW_ERROR_UNSUPPORTED, "unsupported: %s and %s are of different backends",
                    device_id(device), device_id(peer));
    TRY(BACKEND(device, connect, peer->backend));
    device->reaches[peer - device->siblings] = true;
    return AW_OK;
}

compile_target device_target(const aw_device *device) {
    const backend_device *backend = device->backend;
    return (compile_target){.backend = backend->info.backend,
                            .arch = backend->info.arch,
                            .warp_size = backend->info.warp_size,
                            .is_for_this_machine = true,
                            .runtime_major = backend->runtime_major,
                            .runtime_folder = backend->runtime_folder};
}
