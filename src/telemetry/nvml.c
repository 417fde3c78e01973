/* NVIDIA's sensors, through NVML. */
#include "telemetry/telemetry.h"

#include "base/library.h"
#include "telemetry/sysfs.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned nvml_result; /* 0 is success */

enum {
    NVML_TEMPERATURE_GPU = 0,
    NVML_CLOCK_SM = 1,
    NVML_CLOCK_MEM = 2,
    NVML_MEMORY_ERROR_TYPE_CORRECTED = 0,
    NVML_MEMORY_ERROR_TYPE_UNCORRECTED = 1,
    NVML_VOLATILE_ECC = 0,
    NVML_FI_DEV_MEMORY_TEMP = 82,
    NVML_FI_DEV_POWER_INSTANT = 186,
    NVML_FI_DEV_GET_GPU_RECOVERY_ACTION = 230,
    NVML_EVENT_TYPE_XID = 0x8,
    NVML_ERROR_TIMEOUT = 10,

    REASON_POWER_CAP = 0x4,
    REASON_HARDWARE_SLOWDOWN = 0x8,
    REASON_SOFTWARE_THERMAL = 0x20,
    REASON_HARDWARE_THERMAL = 0x40,
    REASON_POWER_BRAKE = 0x80,
};

#define WHOLE_CARD UINT_MAX /* in place of the number of a MIG instance */

/* nvmlFieldValue_t. `type` counts the members of `value`. */
typedef struct nvml_field {
    unsigned id, scope;
    long long timestamp, latency;
    unsigned type;
    nvml_result result;
    union {
        double as_double;
        unsigned as_unsigned;
        unsigned long as_unsigned_long;
        unsigned long long as_unsigned_long_long;
        long long as_long_long;
        int as_int;
    } value;
} nvml_field;

/* nvmlEventData_t. */
typedef struct nvml_event {
    void *device;
    unsigned long long type, xid;
    unsigned gpu_instance, compute_instance;
} nvml_event;

typedef nvml_result nvml_find(const char *name, void **device);
typedef nvml_result nvml_get(void *device, unsigned *value);
typedef nvml_result nvml_get_kind(void *device, unsigned kind, unsigned *value);

typedef struct nvml {
    aw_sensors base;
    void *device; /* always a whole card */
    unsigned gpu_instance;
    double slot_width;
    void *events; /* NULL if Xids cannot be watched */
    atomic_int first_xid;

    nvml_result (*init)(void), (*shut_down)(void); /* NVML counts these */
    const char *(*result_text)(nvml_result result);
    nvml_find *find_by_uuid, *find_by_address;
    nvml_get *is_instance, *instance_number;
    nvml_result (*card_of_instance)(void *instance, void **card);
    nvml_get_kind *temperature, *clock;
    nvml_get *power, *power_limit, *retirement_pending;
    nvml_get *link_width, *link_max_width, *link_generation, *link_max_generation;
    nvml_result (*fields)(void *device, int count, nvml_field *fields);
    nvml_result (*throttle)(void *device, unsigned long long *reasons);
    nvml_result (*ecc)(void *device, unsigned kind, unsigned counter, unsigned long long *count);
    nvml_result (*remapped_rows)(void *device, unsigned *corrected, unsigned *uncorrected,
                                 unsigned *is_pending, unsigned *has_failed);
    nvml_result (*create_events)(void **events), (*free_events)(void *events);
    nvml_result (*register_events)(void *device, unsigned long long types, void *events);
    nvml_result (*next_event)(void *events, nvml_event *event, unsigned milliseconds);
} nvml;

static const library_search search = {
    .title = "NVML",
    .names = AW_NAMES(NVML),
    .roots = NVIDIA_DRIVER_ROOTS,
    .remedy = "Install NVIDIA's driver (in a container, with the \"utility\" capability)",
};

static const library_symbol symbols[] = {
    {"nvmlInit_v2", offsetof(nvml, init), REQUIRED},
    {"nvmlShutdown", offsetof(nvml, shut_down), REQUIRED},
    {"nvmlErrorString", offsetof(nvml, result_text), REQUIRED},
    {"nvmlDeviceGetHandleByUUID", offsetof(nvml, find_by_uuid), REQUIRED},
    {"nvmlDeviceGetHandleByPciBusId_v2", offsetof(nvml, find_by_address), REQUIRED},
    {"nvmlDeviceIsMigDeviceHandle", offsetof(nvml, is_instance), OPTIONAL},
    {"nvmlDeviceGetGpuInstanceId", offsetof(nvml, instance_number), OPTIONAL},
    {"nvmlDeviceGetDeviceHandleFromMigDeviceHandle", offsetof(nvml, card_of_instance), OPTIONAL},
    {"nvmlDeviceGetTemperature", offsetof(nvml, temperature), OPTIONAL},
    {"nvmlDeviceGetClockInfo", offsetof(nvml, clock), OPTIONAL},
    {"nvmlDeviceGetPowerUsage", offsetof(nvml, power), OPTIONAL},
    {"nvmlDeviceGetEnforcedPowerLimit", offsetof(nvml, power_limit), OPTIONAL},
    {"nvmlDeviceGetRetiredPagesPendingStatus", offsetof(nvml, retirement_pending), OPTIONAL},
    {"nvmlDeviceGetCurrPcieLinkWidth", offsetof(nvml, link_width), OPTIONAL},
    {"nvmlDeviceGetMaxPcieLinkWidth", offsetof(nvml, link_max_width), OPTIONAL},
    {"nvmlDeviceGetCurrPcieLinkGeneration", offsetof(nvml, link_generation), OPTIONAL},
    {"nvmlDeviceGetMaxPcieLinkGeneration", offsetof(nvml, link_max_generation), OPTIONAL},
    {"nvmlDeviceGetFieldValues", offsetof(nvml, fields), OPTIONAL},
    /* One function under two names. The newer wins. */
    {"nvmlDeviceGetCurrentClocksThrottleReasons", offsetof(nvml, throttle), OPTIONAL},
    {"nvmlDeviceGetCurrentClocksEventReasons", offsetof(nvml, throttle), OPTIONAL},
    {"nvmlDeviceGetTotalEccErrors", offsetof(nvml, ecc), OPTIONAL},
    {"nvmlDeviceGetRemappedRows", offsetof(nvml, remapped_rows), OPTIONAL},
    {"nvmlEventSetCreate", offsetof(nvml, create_events), OPTIONAL},
    {"nvmlEventSetFree", offsetof(nvml, free_events), OPTIONAL},
    {"nvmlDeviceRegisterEvents", offsetof(nvml, register_events), OPTIONAL},
    {"nvmlEventSetWait_v2", offsetof(nvml, next_event), OPTIONAL},
    {0},
};

static double get(const nvml *self, nvml_get *function) {
    unsigned value;
    return function && !function(self->device, &value) ? (double)value : NAN;
}

static double get_kind(const nvml *self, nvml_get_kind *function, unsigned kind) {
    unsigned value;
    return function && !function(self->device, kind, &value) ? (double)value : NAN;
}

static double get_field(const nvml *self, unsigned id) {
    nvml_field field = {.id = id};
    if (!self->fields || self->fields(self->device, 1, &field) || field.result) return NAN;
    switch (field.type) {
    case 0: return field.value.as_double;
    case 1: return field.value.as_unsigned;
    case 2: return (double)field.value.as_unsigned_long;
    case 3: return (double)field.value.as_unsigned_long_long;
    case 4: return (double)field.value.as_long_long;
    case 5: return field.value.as_int;
    default: return NAN;
    }
}

/* Some cards answer 0 for what they cannot measure. */
static double positive(double value) { return value > 0 ? value : NAN; }

/* On Ampere and later, the older call is an average over a whole second. */
static double power(const nvml *self) {
    double milliwatts = positive(get_field(self, NVML_FI_DEV_POWER_INSTANT));
    return (isnan(milliwatts) ? get(self, self->power) : milliwatts) / 1000;
}

static double throttle(const nvml *self) {
    unsigned long long reasons;
    if (!self->throttle || self->throttle(self->device, &reasons)) return NAN;
    /* The general bit is set with either of its known causes, heat and the power brake. */
    if (reasons & REASON_HARDWARE_THERMAL) reasons &= ~(unsigned long long)REASON_HARDWARE_SLOWDOWN;
    int sum = 0;
    if (reasons & REASON_POWER_CAP) sum |= AW_THROTTLE_POWER_CAP;
    if (reasons & (REASON_SOFTWARE_THERMAL | REASON_HARDWARE_THERMAL)) sum |= AW_THROTTLE_THERMAL;
    if (reasons & (REASON_HARDWARE_SLOWDOWN | REASON_POWER_BRAKE)) sum |= AW_THROTTLE_HARDWARE;
    return sum;
}

static double ecc_errors(const nvml *self, unsigned kind) {
    unsigned long long count;
    if (!self->ecc || self->ecc(self->device, kind, NVML_VOLATILE_ECC, &count)) return NAN;
    return (double)count;
}

/* Before Ampere, cards retire pages where later ones remap rows. */
static double remap_state(const nvml *self, aw_sensor sensor) {
    unsigned corrected, uncorrected, is_pending, has_failed;
    if (self->remapped_rows &&
        !self->remapped_rows(self->device, &corrected, &uncorrected, &is_pending, &has_failed))
        return (sensor == AW_SENSOR_REMAP_PENDING ? is_pending : has_failed) != 0;
    return sensor == AW_SENSOR_REMAP_PENDING ? get(self, self->retirement_pending) : NAN;
}

/* NVML may give the card's own width even in a narrower slot. A virtual machine's slot may claim
 * fewer lanes than are in use, and is then not believed. */
static double best_link_width(const nvml *self) {
    double card = positive(get(self, self->link_max_width));
    bool is_limited = self->slot_width < card && self->slot_width >= get(self, self->link_width);
    return is_limited ? self->slot_width : card;
}

static bool is_of_another_instance(const nvml *self, const nvml_event *event) {
    return self->gpu_instance != WHOLE_CARD && event->gpu_instance != WHOLE_CARD &&
           event->gpu_instance != self->gpu_instance;
}

static double first_hardware_xid(nvml *self) {
    if (!self->events) return NAN;
    nvml_result result = 0;
    for (nvml_event event;
         !self->first_xid && !(result = self->next_event(self->events, &event, 0));)
        if (event.type == NVML_EVENT_TYPE_XID && aw_xid_meaning((int)event.xid) &&
            !is_of_another_instance(self, &event))
            atomic_compare_exchange_strong(&self->first_xid, &(int){0}, (int)event.xid);
    return self->first_xid || result == NVML_ERROR_TIMEOUT ? (double)self->first_xid : NAN;
}

static double read_sensor(aw_sensors *sensors, aw_sensor sensor) {
    nvml *self = (nvml *)sensors;
    switch (sensor) {
    case AW_SENSOR_TEMPERATURE: return get_kind(self, self->temperature, NVML_TEMPERATURE_GPU);
    case AW_SENSOR_MEMORY_TEMPERATURE: return positive(get_field(self, NVML_FI_DEV_MEMORY_TEMP));
    case AW_SENSOR_POWER: return power(self);
    case AW_SENSOR_POWER_LIMIT: return positive(get(self, self->power_limit)) / 1000;
    case AW_SENSOR_CLOCK: return get_kind(self, self->clock, NVML_CLOCK_SM);
    case AW_SENSOR_MEMORY_CLOCK: return get_kind(self, self->clock, NVML_CLOCK_MEM);
    case AW_SENSOR_THROTTLE: return throttle(self);
    case AW_SENSOR_ECC_CORRECTED: return ecc_errors(self, NVML_MEMORY_ERROR_TYPE_CORRECTED);
    case AW_SENSOR_ECC_UNCORRECTED: return ecc_errors(self, NVML_MEMORY_ERROR_TYPE_UNCORRECTED);
    case AW_SENSOR_REMAP_PENDING:
    case AW_SENSOR_REMAP_FAILED: return remap_state(self, sensor);
    case AW_SENSOR_LINK_WIDTH: return positive(get(self, self->link_width));
    case AW_SENSOR_LINK_MAX_WIDTH: return best_link_width(self);
    case AW_SENSOR_LINK_GENERATION: return positive(get(self, self->link_generation));
    case AW_SENSOR_LINK_MAX_GENERATION: return positive(get(self, self->link_max_generation));
    case AW_SENSOR_HARDWARE_XID: return first_hardware_xid(self);
    case AW_SENSOR_RECOVERY_ACTION: return get_field(self, NVML_FI_DEV_GET_GPU_RECOVERY_ACTION);
    }
    return NAN;
}

static void release(aw_sensors *sensors) {
    nvml *self = (nvml *)sensors;
    if (self->events) self->free_events(self->events);
    self->shut_down();
}

static void watch_xids(nvml *self) {
    void *events;
    if (!self->create_events || !self->free_events || !self->register_events || !self->next_event ||
        self->create_events(&events))
        return;
    if (self->register_events(self->device, NVML_EVENT_TYPE_XID, events))
        self->free_events(events);
    else
        self->events = events;
}

/* CUDA's UUIDs have no prefix, so that of a MIG instance may come here spelled as a card's. */
static nvml_result find_by_uuid(nvml *self, const char *uuid) {
    nvml_result result = self->find_by_uuid(uuid, &self->device);
    if (!result || strncmp(uuid, "GPU-", strlen("GPU-")) != 0) return result;
    char of_instance[96];
    snprintf(of_instance, sizeof of_instance, "MIG-%s", uuid + strlen("GPU-"));
    return self->find_by_uuid(of_instance, &self->device) ? result : 0;
}

/* A MIG instance has a UUID of its own, but its card has the sensors and the events. */
static nvml_result move_to_card(nvml *self) {
    if (!self->card_of_instance || !(get(self, self->is_instance) > 0)) return 0;
    double number = get(self, self->instance_number);
    if (!isnan(number)) self->gpu_instance = (unsigned)number;
    return self->card_of_instance(self->device, &self->device);
}

static aw_status find_device(nvml *self, const char *uuid, const char *pci_address) {
    nvml_result result = *uuid ? find_by_uuid(self, uuid) : 1;
    if (!result) result = move_to_card(self);
    if (result && *pci_address) result = self->find_by_address(pci_address, &self->device);
    if (!result) return AW_OK;
    return fail(AW_ERROR_NO_DEVICE, "NVML finds no device with the UUID \"%s\" or at \"%s\": %s",
                uuid, pci_address, self->result_text(result));
}

/* One thread at a time, because ThreadSanitizer cannot see the loader's own lock. */
static aw_status open_library(library *found) {
    static os_mutex lock = OS_MUTEX_INIT;
    os_lock(&lock);
    aw_status status = library_open(&search, found);
    os_unlock(&lock);
    return status;
}

aw_status nvml_open(const char *root, const char *uuid, const char *pci_address,
                    aw_sensors **sensors) {
    if (!*uuid && !*pci_address)
        return invalid("an NVIDIA device's sensors are found by its UUID or its PCI address");
    library found;
    nvml bound = {.base = {read_sensor, release}, .gpu_instance = WHOLE_CARD};
    TRY(open_library(&found));
    TRY(library_bind(&found, symbols, &bound));
    nvml_result result = bound.init();
    if (result)
        return fail(AW_ERROR_VENDOR, "%s does not start: %s", found.path,
                    bound.result_text(result));
    nvml *self = malloc(sizeof *self);
    if (!self) {
        bound.shut_down();
        return out_of_host_memory();
    }
    *self = bound;
    TRY_OR_UNDO(find_device(self, uuid, pci_address), aw_sensors_close(&self->base));
    char folder[OS_PATH_MAX];
    snprintf(folder, sizeof folder, "%s/bus/pci/devices/%s", root, pci_address);
    self->slot_width = sysfs_link_width(folder, "../max");
    watch_xids(self);
    *sensors = &self->base;
    return AW_OK;
}
