/* Finding, opening and describing devices. */
#ifndef ANYWARP_DEVICE_H
#define ANYWARP_DEVICE_H

#include <anywarp/base.h>

typedef struct aw_device aw_device;

typedef enum aw_backend {
    AW_BACKEND_CUDA = 0,
    AW_BACKEND_HIP = 1,
    AW_BACKEND_CPU = 2,
} aw_backend;

/* Owned by the library, and valid until the process ends. */
typedef struct aw_device_info {
    const char *id;          /* "cuda:0", "hip:1" or "cpu" */
    const char *name;        /* "NVIDIA H100 80GB HBM3" */
    const char *arch;        /* "sm_90", "gfx942", "x86_64" */
    const char *uuid;        /* as the vendor's tools print it; empty if there is none */
    const char *pci_address; /* "0000:1b:00.0"; empty if there is none */
    const char *driver;      /* "CUDA 13.0", "HIP 6.3"; empty on the CPU */
    aw_backend backend;
    int ordinal;         /* the vendor's number for the device */
    int warp_size;       /* 32 or 64 */
    int multiprocessors; /* SMs, CUs (pairs of them on RDNA), or the CPU's usable threads */
    size_t memory_bytes;
    size_t l2_cache_bytes; /* 0 if unknown */
    size_t max_block_threads;
    size_t max_block[3];
    size_t max_grid[3];
    size_t max_axis_threads; /* grid x block along one axis */
    size_t max_shared_bytes; /* for one block, static and dynamic together */
    bool integrated;         /* its memory is the host's */
    int clock_khz, memory_clock_khz, memory_bus_bits; /* at their peak; 0 if unknown */
    int max_block_registers;                          /* 0 on the CPU */
    int max_resident_threads;                         /* on one multiprocessor at once */
    int compute_mode; /* who may open it: 0 anyone, 2 nobody, 3 one process at a time */
} aw_device_info;

/* "cuda", "hip" or "cpu"; NULL past the last backend, so that a loop can end there. */
AW_API const char *aw_backend_name(aw_backend backend);

/* Loads the backend, once. AW_OK if it has a device; otherwise the status and message say why not:
 * AW_ERROR_NO_LIBRARY, AW_ERROR_VERSION, AW_ERROR_MISSING_SYMBOL or AW_ERROR_NO_DEVICE. */
AW_API aw_status aw_backend_probe(aw_backend backend);

/* The devices of all backends: NVIDIA's, then AMD's, then the CPU. NULL past the last. */
AW_API const aw_device_info *aw_device_at(size_t index);

/* Opens "cuda:1", "hip" (its first device), "cpu", a UUID, a PCI address, or "best": the first
 * discrete GPU, else the first GPU, else the CPU. NULL means $ANYWARP_DEVICE, or else "best".
 * A named device is opened or is an error. Opening a device again gives the same handle, which
 * is then to be closed once more. */
AW_API aw_status aw_device_open(const char *id, aw_device **device);

/* When it has been closed as often as opened, and no handle made from it is left, this waits for
 * the device and frees the memory that aw_alloc gave out for it. */
AW_API void aw_device_close(aw_device *device);

AW_API const aw_device_info *aw_device_describe(const aw_device *device);

/* Either output may be NULL. */
AW_API aw_status aw_device_memory(aw_device *device, size_t *free_bytes, size_t *total_bytes);

/* Waits for all the work queued on the device so far. */
AW_API aw_status aw_device_wait(aw_device *device);

/* Lets the device's kernels use the peer's memory from aw_alloc, and makes copies between the two
 * direct, for as long as both stay open. Without it, only a copy takes another GPU's device memory.
 * AW_ERROR_UNSUPPORTED if nothing links them. */
AW_API aw_status aw_device_connect(aw_device *device, aw_device *peer);

typedef enum aw_feature {
    AW_FEATURE_COMPILER = 0, /* aw_module_compile can compile, not just read its cache */
    AW_FEATURE_MAPPED_MEMORY = 1,
    AW_FEATURE_MANAGED_MEMORY = 2,
    AW_FEATURE_HOST_FUNCTIONS = 3,
    AW_FEATURE_POOLS = 4,
    AW_FEATURE_GRAPHS = 5,
    AW_FEATURE_PITCHED_COPIES = 6,
    AW_FEATURE_HOST_REGISTRATION = 7,
    AW_FEATURE_NATIVE_STREAMS = 8,
    AW_FEATURE_OCCUPANCY = 9,
    AW_FEATURE_TEXTURES = 10,
    AW_FEATURE_EXTERNAL_MEMORY = 11,
    AW_FEATURE_EXTERNAL_SEMAPHORES = 12,
    AW_FEATURE_VIRTUAL_MEMORY = 13,
} aw_feature;

/* AW_OK if the feature can be used; otherwise the message says what is lacking. */
AW_API aw_status aw_device_supports(aw_device *device, aw_feature feature);

#endif
