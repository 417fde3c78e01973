/* AMD's sensors, from the files of the amdgpu driver. AMD's own libraries read the same files. */
#include "telemetry/amdgpu_metrics.h"
#include "telemetry/sysfs.h"
#include "telemetry/telemetry.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct amdgpu {
    aw_sensors base;
    char device[OS_PATH_MAX], hwmon[OS_PATH_MAX];
    throttle_history history;
} amdgpu;

static double either(double first, double second) { return isnan(first) ? second : first; }

/* Channels go by their labels, since their numbers vary: MI300 has no temp1. */
static double channel(const amdgpu *self, const char *label, const char *item) {
    char stem[OS_PATH_MAX];
    if (!sysfs_find(self->hwmon, "*_label", label, strlen("label"), stem)) return NAN;
    return sysfs_number("%s%s", stem, item);
}

static double celsius(const amdgpu *self, const char *label) {
    return channel(self, label, "input") / 1000;
}

static double watts(const amdgpu *self, const char *item) {
    return sysfs_number("%s/power1_%s", self->hwmon, item) / 1e6;
}

/* In the list of levels, the present one reads "1: 2100Mhz *". */
static double megahertz(const amdgpu *self, const char *clock) {
    double hertz = channel(self, clock, "input");
    if (!isnan(hertz)) return hertz / 1e6;
    char *levels = sysfs_read(NULL, "%s/pp_dpm_%s", self->device, clock);
    char *star = levels ? strchr(levels, '*') : NULL;
    if (star) *star = '\0';
    const char *colon = star ? strrchr(levels, ':') : NULL;
    double level = colon ? sysfs_leading_number(colon + 1) : NAN;
    free(levels);
    return level;
}

static double throttle(amdgpu *self) {
    double hotspot_limit = either(channel(self, "junction", "crit") / 1000, 100);
    bool is_hotspot_hot = celsius(self, "junction") >= hotspot_limit - 5;
    size_t size = 0;
    char *metrics = sysfs_read(&size, "%s/gpu_metrics", self->device);
    double reasons = amdgpu_throttle(metrics, size, is_hotspot_hot, &self->history);
    free(metrics);
    return reasons;
}

/* "de" counts deferred errors, where data could not be corrected and was poisoned. They are no part
 * of "ue". */
static const char *const corrected_keys[] = {"ce:", NULL};
static const char *const uncorrected_keys[] = {"ue:", "de:", NULL};

typedef struct error_total {
    const char *device;
    const char *const *keys;
    double count;
} error_total;

static bool add_errors(void *context, const char *path) {
    error_total *total = context;
    char *text = sysfs_read(NULL, "%s", path);
    for (const char *const *key = total->keys; text && *key; key++) {
        const char *line = strstr(text, *key);
        double count = line ? sysfs_leading_number(line + strlen(*key)) : NAN;
        if (!isnan(count)) total->count = either(total->count, 0) + count;
    }
    free(text);
    return true;
}

/* A kernel that makes both of a block's files shows the same counters in each. */
static bool add_errors_unless_in_aca(void *context, const char *path) {
    const error_total *total = context;
    const char *block = strrchr(path, '/') + 1;
    int length = (int)(strlen(block) - strlen("_err_count"));
    char *twin = sysfs_read(NULL, "%s/ras/aca_%.*s", total->device, length, block);
    if (!twin) add_errors(context, path);
    free(twin);
    return true;
}

/* Each block of the chip has a file: aca_BLOCK on MI300 and MI350, and BLOCK_err_count on others.
 * Its lines are "ue: 0", "ce: 2" and perhaps "de: 0". */
static double ecc_errors(const amdgpu *self, const char *const *keys) {
    error_total total = {self->device, keys, NAN};
    sysfs_each(self->device, "ras/aca_*", add_errors, &total);
    sysfs_each(self->device, "ras/*_err_count", add_errors_unless_in_aca, &total);
    return total.count;
}

/* A page's line ends in R if it is retired, P if that is pending, and F if that failed. */
static double has_bad_page(const amdgpu *self, const char *line_end) {
    char *pages = sysfs_read(NULL, "%s/ras/gpu_vram_bad_pages", self->device);
    double found = pages ? (double)(strstr(pages, line_end) != NULL) : NAN;
    free(pages);
    return found;
}

static double link_width(const amdgpu *self, const char *which) {
    return sysfs_link_width(self->device, which);
}

/* The file reads "2.5 GT/s PCIe", "16.0 GT/s PCIe" or "Unknown". */
static double link_generation(const amdgpu *self, const char *which) {
    static const double whole_rates[] = {2, 5, 8, 16, 32, 64};
    double rate = sysfs_number("%s/%s_link_speed", self->device, which);
    for (size_t i = 0; i < COUNT_OF(whole_rates); i++)
        if (rate == whole_rates[i]) return (double)i + 1;
    return NAN;
}

/* As in NVML, the best link is what both the card and the port above it can do. */
static double best_link(const amdgpu *self, double (*measure)(const amdgpu *, const char *)) {
    double card = measure(self, "max"), port = measure(self, "../max");
    return port < card ? port : card;
}

static double read_sensor(aw_sensors *sensors, aw_sensor sensor) {
    amdgpu *self = (amdgpu *)sensors;
    switch (sensor) {
    case AW_SENSOR_TEMPERATURE: return either(celsius(self, "edge"), celsius(self, "junction"));
    case AW_SENSOR_MEMORY_TEMPERATURE: return celsius(self, "mem");
    case AW_SENSOR_POWER: return either(watts(self, "input"), watts(self, "average"));
    case AW_SENSOR_POWER_LIMIT: return watts(self, "cap");
    case AW_SENSOR_CLOCK: return megahertz(self, "sclk");
    case AW_SENSOR_MEMORY_CLOCK: return megahertz(self, "mclk");
    case AW_SENSOR_THROTTLE: return throttle(self);
    case AW_SENSOR_ECC_CORRECTED: return ecc_errors(self, corrected_keys);
    case AW_SENSOR_ECC_UNCORRECTED: return ecc_errors(self, uncorrected_keys);
    case AW_SENSOR_REMAP_PENDING: return has_bad_page(self, ": P\n");
    case AW_SENSOR_REMAP_FAILED: return has_bad_page(self, ": F\n");
    case AW_SENSOR_LINK_WIDTH: return link_width(self, "current");
    case AW_SENSOR_LINK_MAX_WIDTH: return best_link(self, link_width);
    case AW_SENSOR_LINK_GENERATION: return link_generation(self, "current");
    case AW_SENSOR_LINK_MAX_GENERATION: return best_link(self, link_generation);
    case AW_SENSOR_HARDWARE_XID:
    case AW_SENSOR_RECOVERY_ACTION: break;
    }
    return NAN;
}

static bool find_hwmon(amdgpu *self) {
    return sysfs_find(self->device, "hwmon/hwmon*/name", "amdgpu", strlen("/name"), self->hwmon);
}

aw_status amdgpu_open(const char *root, const char *pci_address, aw_sensors **sensors) {
    if (!*pci_address) return invalid("an AMD device's sensors are found by its PCI address");
    amdgpu *self = calloc(1, sizeof *self);
    if (!self) return out_of_host_memory();
    self->base.read = read_sensor;
    snprintf(self->device, sizeof self->device, "%s/bus/pci/devices/%s", root, pci_address);
    /* A partition has its own number in place of the function, and shares the card's sensors. */
    if (!find_hwmon(self)) self->device[strlen(self->device) - 1] = '0';
    if (!find_hwmon(self)) {
        set_error("the amdgpu driver shows no sensors in %s/hwmon", self->device);
        free(self);
        return AW_ERROR_NO_DEVICE;
    }
    throttle(self); /* so that the first reading leaves out what came before */
    *sensors = &self->base;
    return AW_OK;
}
