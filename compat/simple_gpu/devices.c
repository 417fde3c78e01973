/* Numbering the devices, and opening each when a thread first needs it. None is ever closed. */
#include "lanes.h"

#include "../numbering.h"

static struct {
    numbering list;
    aw_memory_kind memory;
    site *_Atomic sites[MAX_DEVICES];
} devices;

static _Thread_local int current_number;

/* NULL if it is unset, empty or the default. */
static const char *setting(const char *name, const char *usual) {
    const char *value = getenv(name);
    return value && *value && strcmp(value, usual) != 0 ? value : NULL;
}

static void list_devices(void) {
    static const char memory_name[] = "ANYWARP_SIMPLE_GPU_MEMORY";
    const char *memory = setting(memory_name, "device");
    if (memory && strcmp(memory, "managed") != 0)
        give_up(memory_name, "\"%s\" is neither \"device\" nor \"managed\"", memory);
    devices.memory = memory ? AW_MEMORY_MANAGED : AW_MEMORY_DEVICE;
    insist("ANYWARP_DEVICE", number_devices(&devices.list));
}

int gpu_ndevices(void) {
    static os_once_flag listed = OS_ONCE_INIT;
    os_once(&listed, list_devices);
    return devices.list.infos[0]->backend == AW_BACKEND_CPU ? 0 : devices.list.count;
}

void gpu_set_device(int32_t number) {
    int count = gpu_ndevices();
    if (count == 0) return;
    if (number < 0 || number >= count)
        give_up(__func__, "there is no device %d: the last is %d", number, count - 1);
    current_number = number;
}

static aw_status open_site(site *self) {
    TRY(aw_device_open(devices.list.infos[self->number]->id, &self->device));
    TRY(lanes_create(self));
    devices.sites[self->number] = self;
    return AW_OK;
}

site *current_site(const char *caller) {
    static os_mutex opening = OS_MUTEX_INIT;
    static site storage[MAX_DEVICES];
    site *self = devices.sites[current_number];
    if (self) return self;

    bool is_cpu = gpu_ndevices() == 0;
    aw_status status = AW_OK;
    self = &storage[current_number];
    os_lock(&opening);
    if (!devices.sites[current_number]) {
        *self = (site){.number = current_number,
                       .is_cpu = is_cpu,
                       .memory = devices.memory,
                       .lock = OS_MUTEX_INIT};
        status = open_site(self);
    }
    os_unlock(&opening);
    insist(caller, status);
    return self;
}

void gpu_get_memory(size_t *free_bytes, size_t *total_bytes) {
    site *self = current_site(__func__);
    *free_bytes = *total_bytes = 0;
    if (!self->is_cpu) insist(__func__, aw_device_memory(self->device, free_bytes, total_bytes));
}

void gpu_synchronize(void) { insist(__func__, aw_device_wait(current_site(__func__)->device)); }
