/* Choosing the source of a device's readings. */
#include "telemetry/telemetry.h"

#include "base/os/os.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const sensor_names[] = {
    [AW_SENSOR_TEMPERATURE] = "temperature_c",
    [AW_SENSOR_MEMORY_TEMPERATURE] = "memory_temperature_c",
    [AW_SENSOR_POWER] = "power_w",
    [AW_SENSOR_POWER_LIMIT] = "power_limit_w",
    [AW_SENSOR_CLOCK] = "clock_mhz",
    [AW_SENSOR_MEMORY_CLOCK] = "memory_clock_mhz",
    [AW_SENSOR_THROTTLE] = "throttle",
    [AW_SENSOR_ECC_CORRECTED] = "ecc_corrected",
    [AW_SENSOR_ECC_UNCORRECTED] = "ecc_uncorrected",
    [AW_SENSOR_REMAP_PENDING] = "remap_pending",
    [AW_SENSOR_REMAP_FAILED] = "remap_failed",
    [AW_SENSOR_LINK_WIDTH] = "link_width",
    [AW_SENSOR_LINK_MAX_WIDTH] = "link_max_width",
    [AW_SENSOR_LINK_GENERATION] = "link_generation",
    [AW_SENSOR_LINK_MAX_GENERATION] = "link_max_generation",
    [AW_SENSOR_HARDWARE_XID] = "hardware_xid",
    [AW_SENSOR_RECOVERY_ACTION] = "recovery_action",
};

const char *aw_sensor_name(aw_sensor sensor) {
    return (size_t)sensor < COUNT_OF(sensor_names) ? sensor_names[sensor] : NULL;
}

/* Left out are those that any program's bug can cause, such as 13, 31, 43 and 45, and those that
 * tell of an error that was put right, 63 and 92. NVLink 5's, 144 to 150, are only sometimes fatal,
 * and the recovery action tells when. */
const char *aw_xid_meaning(int xid) {
    switch (xid) {
    case 48: return "a double-bit ECC error";
    case 62: return "an internal microcontroller halted";
    case 64: return "bad memory could not be retired or remapped";
    case 74: return "an NVLink error";
    case 79: return "the GPU fell off the bus";
    case 94: return "a contained memory error";
    case 95: return "an uncontained memory error";
    case 119: return "the GPU's system processor stopped answering";
    case 120: return "the GPU's system processor failed";
    case 140: return "an ECC error that the driver could not recover from";
    case 143: return "the GPU failed to initialize";
    default: return NULL;
    }
}

static const char address_form[] = "xxxxxxxx:xx:xx.x";
enum { SHORTEST_ADDRESS = sizeof "0000:1b:00.0" - 1 };

/* Vendors' tools also print upper case, and a domain of eight digits. */
static bool spell_as_sysfs(const char *given, char address[sizeof address_form]) {
    size_t length = strlen(given);
    if (length < SHORTEST_ADDRESS || length >= sizeof address_form) return false;
    for (; length > SHORTEST_ADDRESS && *given == '0'; length--) given++;
    const char *form = address_form + strlen(address_form) - length;
    for (size_t i = 0; i <= length; i++) {
        if (form[i] == 'x' ? !isxdigit((unsigned char)given[i]) : given[i] != form[i]) return false;
        address[i] = (char)tolower((unsigned char)given[i]);
    }
    return true;
}

/* A Jetson has no NVML, or one that knows no temperature. */
static aw_status nvidia_open(const char *root, const char *uuid, const char *pci_address,
                             aw_sensors **sensors) {
    aw_status status = nvml_open(root, uuid, pci_address, sensors);
    if (!isnan(aw_sensors_read(*sensors, AW_SENSOR_TEMPERATURE))) return AW_OK;
    if (OS_IS_WINDOWS) return status;
    aw_sensors *jetson = jetson_open(root, pci_address);
    if (!jetson) return status;
    aw_sensors_close(*sensors);
    *sensors = jetson;
    return AW_OK;
}

aw_status sensors_open(const char *root, aw_backend backend, const char *uuid,
                       const char *pci_address, aw_sensors **sensors) {
    *sensors = NULL;
    char address[sizeof address_form] = "";
    if (pci_address && *pci_address && !spell_as_sysfs(pci_address, address))
        return invalid("\"%s\" is not a PCI address such as 0000:1b:00.0", pci_address);
    switch (backend) {
    case AW_BACKEND_CUDA: return nvidia_open(root, uuid ? uuid : "", address, sensors);
    case AW_BACKEND_HIP:
        if (OS_IS_WINDOWS)
            return fail(AW_ERROR_UNSUPPORTED, "anywarp reads AMD's sensors only on Linux");
        return amdgpu_open(root, address, sensors);
    case AW_BACKEND_CPU: return fail(AW_ERROR_UNSUPPORTED, "anywarp reads no sensors of the CPU");
    }
    return invalid("there is no backend %d", (int)backend);
}

aw_status aw_sensors_open(aw_backend backend, const char *uuid, const char *pci_address,
                          aw_sensors **sensors) {
    REQUIRE(sensors);
    return sensors_open("/sys", backend, uuid, pci_address, sensors);
}

void aw_sensors_close(aw_sensors *sensors) {
    if (sensors && sensors->release) sensors->release(sensors);
    free(sensors);
}

double aw_sensors_read(aw_sensors *sensors, aw_sensor sensor) {
    return sensors ? sensors->read(sensors, sensor) : NAN;
}
