/* NVML with a few devices, and the numbers of NVIDIA's nvml.h. */
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    SUCCESS = 0,
    UNINITIALIZED = 1,
    INVALID = 2,
    NOT_SUPPORTED = 3,
    NO_PERMISSION = 4,
    NOT_FOUND = 6,
    TIMEOUT = 10,
    MISMATCH = 18
};

typedef struct card {
    const char *uuid, *address;
    unsigned temperature; /* 0 for a device that supports nothing */
    unsigned long long reasons;
    unsigned remap_pending, remap_failed, lanes;
    unsigned long long uncorrected, new_uncorrected; /* the second kind come between readings */
    unsigned xids[5];                                /* to come, up to a 0 */
    bool hides_events;
    unsigned fades_after; /* so many temperatures, and then it gives no reading at all */
    unsigned recovery_action;
    unsigned xid_instances[5]; /* the MIG instance that each Xid hit, or 0 for none */
    unsigned instance;         /* not 0 for a MIG instance, which is a part of "GPU-split" */
} card;

static card cards[] = {
    {"GPU-hot", "0000:9d:00.0", 91, 0x4 | 0x20, 1, 0, .lanes = 8, .uncorrected = 2},
    {"GPU-braked", "0000:1b:00.0", 48, 0x1 | 0x80, 0, 1, .lanes = 16, .hides_events = true},
    {"GPU-mute", "0000:00:00.0", .temperature = 0},
    {"GPU-well", "0000:2c:00.0", 62, 0x4, .lanes = 16, .xids = {13, 31, 43, 63}},
    {"GPU-decaying", "0000:3d:00.0", 63, 0x4, .lanes = 16, .new_uncorrected = 1},
    {"GPU-falling", "0000:4e:00.0", 64, 0x4, .lanes = 16, .xids = {45, 79, 48}},
    {"GPU-fading", "0000:5f:00.0", 65, 0x4, .lanes = 16, .fades_after = 3},
    {"GPU-scorched", "0000:6a:00.0", 95, 0x8 | 0x40, .lanes = 16},
    {"GPU-scorched-and-braked", "0000:6b:00.0", 95, 0x8 | 0x40 | 0x80, .lanes = 16},
    {"GPU-slowed", "0000:6c:00.0", 50, 0x8, .lanes = 16},
    {"GPU-unlinked", "0000:7a:00.0", 66, 0x4, .lanes = 16, .xids = {149}, .recovery_action = 1},
    {"GPU-split", "0000:8a:00.0", 67, 0x4, .lanes = 16, .xids = {94, 119}, .xid_instances = {2}},
    {"MIG-spared", "", .instance = 1},
    {"MIG-hit", "", .instance = 2},
};

atomic_int nvml_mock_users, nvml_mock_event_sets;

int nvmlInit_v2(void) {
    if (getenv("NVML_MOCK_MISMATCH")) return MISMATCH;
    nvml_mock_users++;
    return SUCCESS;
}

int nvmlShutdown(void) {
    nvml_mock_users--;
    return SUCCESS;
}

const char *nvmlErrorString(int result) {
    return result == MISMATCH ? "Driver/library version mismatch" : "Not Found";
}

static int find(const char *name, bool by_uuid, card **device) {
    if (!nvml_mock_users) return UNINITIALIZED;
    for (size_t i = 0; i < sizeof cards / sizeof *cards; i++)
        if (!strcmp(name, by_uuid ? cards[i].uuid : cards[i].address)) {
            *device = &cards[i];
            return SUCCESS;
        }
    return NOT_FOUND;
}

int nvmlDeviceGetHandleByUUID(const char *uuid, card **device) { return find(uuid, true, device); }
int nvmlDeviceGetHandleByPciBusId_v2(const char *id, card **found) {
    return find(id, false, found);
}

static int support(const card *device) {
    if (!nvml_mock_users) return UNINITIALIZED;
    return device->temperature ? SUCCESS : NOT_SUPPORTED;
}

#define GETTER(name, type, answer)                                   \
    int nvmlDeviceGet##name(card *device, __typeof__(type) *value) { \
        *value = (answer);                                           \
        return support(device);                                      \
    }

GETTER(PowerUsage, unsigned, 512500)
GETTER(EnforcedPowerLimit, unsigned, 700000)
GETTER(CurrPcieLinkWidth, unsigned, device->lanes)
GETTER(MaxPcieLinkWidth, unsigned, 16)
GETTER(CurrPcieLinkGeneration, unsigned, 4)
GETTER(MaxPcieLinkGeneration, unsigned, 5)

int nvmlDeviceGetTemperature(card *device, int sensor, unsigned *celsius) {
    if (device->fades_after && !--device->fades_after) device->temperature = 0;
    *celsius = device->temperature;
    return sensor == 0 ? support(device) : INVALID;
}

int nvmlDeviceGetClockInfo(card *device, unsigned clock, unsigned *megahertz) {
    static const unsigned graphics_sm_memory_video[] = {1111, 1980, 2619, 1755};
    if (clock > 3) return INVALID;
    *megahertz = graphics_sm_memory_video[clock];
    return support(device);
}

int nvmlDeviceGetTotalEccErrors(card *device, int uncorrected, int lifetime,
                                unsigned long long *count) {
    *count = uncorrected ? device->uncorrected : 5000000000;
    if (uncorrected) device->uncorrected += device->new_uncorrected;
    if (lifetime) *count += 100;
    return support(device);
}

#ifdef OLD_DRIVER
GETTER(CurrentClocksThrottleReasons, unsigned long long, device->reasons)
GETTER(RetiredPagesPendingStatus, unsigned, device->remap_pending)
static const bool has_new_fields = false;
#else
GETTER(CurrentClocksEventReasons, unsigned long long, device->reasons)
static const bool has_new_fields = true;

int nvmlDeviceGetRemappedRows(card *device, unsigned *corrected, unsigned *uncorrected,
                              unsigned *pending, unsigned *failed) {
    *corrected = *uncorrected = 7;
    *pending = device->remap_pending;
    *failed = device->remap_failed;
    return support(device);
}

int nvmlDeviceIsMigDeviceHandle(card *device, unsigned *is_instance) {
    *is_instance = device->instance != 0;
    return SUCCESS;
}

int nvmlDeviceGetGpuInstanceId(card *device, unsigned *id) {
    *id = device->instance;
    return device->instance ? SUCCESS : INVALID;
}

int nvmlDeviceGetDeviceHandleFromMigDeviceHandle(card *device, card **whole) {
    return device->instance ? find("GPU-split", true, whole) : INVALID;
}

typedef struct event_set {
    card *device;
    size_t delivered;
} event_set;

typedef struct event {
    card *device;
    uint64_t type, data;
    uint32_t gpu_instance, compute_instance;
} event;

enum { XID_CRITICAL_ERROR = 0x8 };

int nvmlEventSetCreate(event_set **set) {
    *set = calloc(1, sizeof **set);
    nvml_mock_event_sets++;
    return SUCCESS;
}

int nvmlEventSetFree(event_set *set) {
    free(set);
    nvml_mock_event_sets--;
    return nvml_mock_users ? SUCCESS : UNINITIALIZED;
}

int nvmlDeviceRegisterEvents(card *device, unsigned long long types, event_set *set) {
    if (device->hides_events) return NO_PERMISSION;
    if (types & XID_CRITICAL_ERROR) set->device = device;
    return support(device);
}

int nvmlEventSetWait_v2(event_set *set, event *next, unsigned milliseconds) {
    if (milliseconds) abort(); /* a reading must not wait */
    if (!set->device || !set->device->xids[set->delivered]) return TIMEOUT;
    unsigned instance = set->device->xid_instances[set->delivered];
    *next = (event){set->device, XID_CRITICAL_ERROR, set->device->xids[set->delivered++],
                    instance ? instance : UINT32_MAX, UINT32_MAX};
    return SUCCESS;
}
#endif

typedef struct field {
    uint32_t id, scope;
    int64_t timestamp, latency;
    uint32_t type, result, value, unused_half;
} field;

int nvmlDeviceGetFieldValues(card *device, int count, field *fields) {
    for (field *at = fields; at < fields + count; at++) {
        at->type = 1; /* unsigned int */
        at->unused_half = UINT32_MAX;
        at->result = (uint32_t)support(device);
        if (at->id == 82)
            at->value = has_new_fields ? 60 : 0;
        else if (at->id == 186 && at->scope == 0 && has_new_fields)
            at->value = 698250;
        else if (at->id == 230 && has_new_fields)
            at->value = device->recovery_action;
        else
            at->result = NOT_SUPPORTED;
    }
    return SUCCESS;
}
