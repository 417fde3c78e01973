/* Temperatures, power, clocks and error counters. Reading them changes no setting, and needs no
 * open device, so a process that must make no GPU call can watch another's work. */
#ifndef ANYWARP_SENSORS_H
#define ANYWARP_SENSORS_H

#include <anywarp/device.h>

typedef struct aw_sensors aw_sensors;

typedef enum aw_sensor {
    AW_SENSOR_TEMPERATURE = 0,        /* of the chip, in degrees Celsius */
    AW_SENSOR_MEMORY_TEMPERATURE = 1, /* degrees Celsius */
    AW_SENSOR_POWER = 2,              /* watts */
    AW_SENSOR_POWER_LIMIT = 3,        /* watts */
    AW_SENSOR_CLOCK = 4,              /* of the multiprocessors, in MHz */
    AW_SENSOR_MEMORY_CLOCK = 5,       /* MHz */
    AW_SENSOR_THROTTLE = 6,           /* the sum of the AW_THROTTLE_ reasons that hold now */
    AW_SENSOR_ECC_CORRECTED = 7,      /* errors since the driver was loaded */
    AW_SENSOR_ECC_UNCORRECTED = 8,
    AW_SENSOR_REMAP_PENDING = 9,    /* 1 if bad memory waits for a reset to be replaced */
    AW_SENSOR_REMAP_FAILED = 10,    /* 1 if bad memory could not be replaced */
    AW_SENSOR_LINK_WIDTH = 11,      /* PCIe lanes in use */
    AW_SENSOR_LINK_MAX_WIDTH = 12,  /* that both the card and its slot have */
    AW_SENSOR_LINK_GENERATION = 13, /* falls when the device is idle */
    AW_SENSOR_LINK_MAX_GENERATION = 14,
    /* NVIDIA's code for the first hardware error since the sensors were opened; 0 if none. */
    AW_SENSOR_HARDWARE_XID = 15,
    /* NVIDIA's code for what its driver says the GPU needs, such as 1 for a reset; 0 if nothing. */
    AW_SENSOR_RECOVERY_ACTION = 16,
} aw_sensor;

enum {
    AW_THROTTLE_POWER_CAP = 1, /* what a healthy card does under full load */
    AW_THROTTLE_THERMAL = 2,
    AW_THROTTLE_HARDWARE = 4, /* a power brake, or another slowdown by the board itself */
};

/* Finds a device's sensors by the UUID or the PCI address in its aw_device_info. Either may be
 * NULL. Fails if the device has no sensors at all. */
AW_API aw_status aw_sensors_open(aw_backend backend, const char *uuid, const char *pci_address,
                                 aw_sensors **sensors);
AW_API void aw_sensors_close(aw_sensors *sensors);

/* The present reading, or NaN for "unknown". With NULL sensors, everything is unknown. */
AW_API double aw_sensors_read(aw_sensors *sensors, aw_sensor sensor);

/* "temperature_c", "power_w"; NULL past the last sensor, so that a loop can end there. */
AW_API const char *aw_sensor_name(aw_sensor sensor);

/* What an Xid means, in a few words; NULL unless it is one that points to the hardware. */
AW_API const char *aw_xid_meaning(int xid);

#endif
