/* NVML's readings. A handle is the runtime's device. */
#include "cuda_hip.h"

#include <math.h>
#include <string.h>

static nvmlReturn_t result_of(cudaError_t error, nvmlReturn_t if_failed) {
    take_back(error);
    return error ? if_failed : NVML_SUCCESS;
}

static const aw_device_info *info_of(nvmlDevice_t device) { return ((site *)device)->info; }

nvmlReturn_t nvmlInit(void) { return nvmlDeviceGetCount(&(unsigned){0}); }
nvmlReturn_t nvmlShutdown(void) { return NVML_SUCCESS; }

nvmlReturn_t nvmlDeviceGetCount(unsigned *count) {
    if (!count) return NVML_ERROR_INVALID_ARGUMENT;
    return result_of(cudaGetDeviceCount((int *)count), NVML_ERROR_DRIVER_NOT_LOADED);
}

nvmlReturn_t nvmlDeviceGetHandleByIndex(unsigned index, nvmlDevice_t *device) {
    if (!device) return NVML_ERROR_INVALID_ARGUMENT;
    site *found;
    cudaError_t error = site_at((int)index, &found);
    *device = error ? NULL : (nvmlDevice_t)found;
    return result_of(error, NVML_ERROR_INVALID_ARGUMENT);
}

nvmlReturn_t nvmlDeviceGetHandleByPciBusId(const char *address, nvmlDevice_t *device) {
    int number;
    if (!address) return NVML_ERROR_INVALID_ARGUMENT;
    cudaError_t error = cudaDeviceGetByPCIBusId(&number, address);
    return error ? result_of(error, NVML_ERROR_NOT_FOUND)
                 : nvmlDeviceGetHandleByIndex((unsigned)number, device);
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned capacity) {
    if (!device || !name) return NVML_ERROR_INVALID_ARGUMENT;
    snprintf(name, capacity, "%s", info_of(device)->name);
    return strlen(info_of(device)->name) < capacity ? NVML_SUCCESS : NVML_ERROR_INSUFFICIENT_SIZE;
}

static nvmlReturn_t read_sensor(nvmlDevice_t device, aw_sensor sensor, double unit,
                                unsigned *value) {
    if (!device || !value) return NVML_ERROR_INVALID_ARGUMENT;
    const aw_device_info *info = info_of(device);
    aw_sensors *sensors;
    aw_sensors_open(info->backend, info->uuid, info->pci_address, &sensors);
    double reading = aw_sensors_read(sensors, sensor);
    aw_sensors_close(sensors);
    if (isnan(reading)) return NVML_ERROR_NOT_SUPPORTED;
    *value = (unsigned)(reading / unit + 0.5);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t clock,
                                       unsigned *megahertz) {
    if (!device || !megahertz || clock > NVML_CLOCK_MEM) return NVML_ERROR_INVALID_ARGUMENT;
    const aw_device_info *info = info_of(device);
    *megahertz = (unsigned)(clock == NVML_CLOCK_MEM ? info->memory_clock_khz : info->clock_khz);
    *megahertz /= 1000;
    return NVML_SUCCESS;
}

/* A device with no sensor for it gives its peak, as cudaDeviceProp does. */
nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t clock,
                                    unsigned *megahertz) {
    nvmlReturn_t result = nvmlDeviceGetMaxClockInfo(device, clock, megahertz);
    if (result == NVML_SUCCESS)
        read_sensor(device, clock == NVML_CLOCK_MEM ? AW_SENSOR_MEMORY_CLOCK : AW_SENSOR_CLOCK, 1,
                    megahertz);
    return result;
}

nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t sensor,
                                      unsigned *celsius) {
    if (sensor != NVML_TEMPERATURE_GPU) return NVML_ERROR_INVALID_ARGUMENT;
    return read_sensor(device, AW_SENSOR_TEMPERATURE, 1, celsius);
}

nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned *milliwatts) {
    return read_sensor(device, AW_SENSOR_POWER, 0.001, milliwatts);
}
