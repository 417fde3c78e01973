/* From a --device list to devices. */
#include "burn/worker.h"

#include "base/os/os.h"
#include "burn/protocol.h"
#include "cli.h"

#include <anywarp/anywarp.h>
#include <string.h>
#include <strings.h>

static void send_device(FILE *channel, const aw_device_info *info) {
    burn_send(channel, "device", "{s:{s:s, s:s, s:o, s:s, s:s, s:s, s:s, s:i, s:I}}", "identity",
              "id", info->id, "backend", aw_backend_name(info->backend), "name",
              json_from_text(info->name), "arch", info->arch, "uuid", info->uuid, "pci_address",
              info->pci_address, "driver", info->driver, "multiprocessors", info->multiprocessors,
              "memory_bytes", (json_int_t)info->memory_bytes);
}

static void send_missing(FILE *channel, const char *name, const char *reason, bool is_misspelt) {
    burn_send(channel, "missing", "{s:o, s:o, s:b}", "name", json_from_text(name), "reason",
              json_from_text(reason), "is_misspelt", is_misspelt);
}

static bool answers_to(const aw_device_info *info, const char *name) {
    if (!strcasecmp(name, "all")) return info->backend != AW_BACKEND_CPU;
    const char *names[] = {info->id, info->uuid, info->pci_address, aw_backend_name(info->backend)};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!strcasecmp(name, names[i])) return true;
    return false;
}

/* HIP's runtime is no part of AMD's driver, and a node whose jobs bring their own may lack it. */
static bool lacks_only_hip(void) {
    os_file_status driver;
    return aw_backend_probe(AW_BACKEND_CUDA) == AW_ERROR_NO_LIBRARY &&
           aw_backend_probe(AW_BACKEND_HIP) == AW_ERROR_NO_LIBRARY &&
           os_file_stat("/dev/kfd", &driver) == 0;
}

static void explain_no_gpu(FILE *channel) {
    buffer reason = {0};
    buffer_print(&reason, "there is no GPU, and the CPU is tested only with --device cpu or best");
    for (aw_backend backend = 0; aw_backend_name(backend); backend++)
        if (aw_backend_probe(backend) != AW_OK)
            buffer_print(&reason, "\n%s: %s", aw_backend_name(backend), aw_last_error());
    burn_send(channel, "failure", "{s:o, s:b}", "reason", json_from_text(buffer_text(&reason)),
              "is_external", lacks_only_hip());
    buffer_free(&reason);
}

static void find_named(FILE *channel, const char *name) {
    /* Opening a GPU is slow, so that is left for the names that only the library can settle. */
    size_t found = 0;
    const aw_device_info *info;
    for (size_t i = 0; (info = aw_device_at(i)); i++)
        if (answers_to(info, name)) send_device(channel, info), found++;
    if (found) return;
    if (!strcasecmp(name, "all")) {
        explain_no_gpu(channel);
        return;
    }
    aw_device *device;
    aw_status status = aw_device_open(name, &device);
    if (status == AW_OK)
        send_device(channel, aw_device_describe(device));
    else
        send_missing(channel, name, aw_last_error(), status == AW_ERROR_INVALID_ARGUMENT);
    aw_device_close(device);
}

void burn_find_devices(FILE *channel, const char *list) {
    for (const char *at = list; *at; at += strspn(at, ",")) {
        char name[256];
        size_t length = strcspn(at, ",");
        snprintf(name, sizeof name, "%.*s", (int)length, at);
        find_named(channel, name);
        at += length;
    }
    burn_send(channel, "done", "{}");
}
