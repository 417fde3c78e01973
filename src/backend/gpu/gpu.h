/* One backend for both vendors. The CUDA driver API and HIP have nearly the same shape, so the
 * logic is written once over a vendor's table of functions and constants. */
#ifndef BACKEND_GPU_GPU_H
#define BACKEND_GPU_GPU_H

#include "backend/backend.h"
#include "backend/gpu/api.h"
#include "base/library.h"

typedef struct gpu_device gpu_device;

typedef struct gpu_vendor {
    aw_backend backend;
    const char *runtime_name; /* "CUDA" */
    library_search search;
    const char *version_symbol;
    int major_unit, minor_unit; /* how the version number is packed */
    int oldest_major, newest_major;
    const library_symbol *symbols;
    gpu_constants constants;
    capture_quirks capture;
    bool copy_box_escapes_capture; /* it runs at once, and is not in the graph */

    /* The true differences. `adapt` binds what is the vendor's alone and fills in the entries of
     * the table that need an adapter. `describe` sets the architecture and the UUID. */
    aw_status (*adapt)(const library *runtime, gpu_api *api);
    gpu_result (*describe)(gpu_device *device);
    gpu_result (*retain)(gpu_device *device);
    void (*release)(gpu_device *device);

    /* Both vendors act on the thread's current device. `enter` makes it this one, and gives what
     * `restore` needs to put the host program's state back, or 0 if there is nothing to do. */
    gpu_result (*enter)(const gpu_device *device, uintptr_t *previous);
    void (*restore)(uintptr_t previous);

    /* Filled in by gpu_probe. */
    library runtime; /* a feature with a table of its own binds it from here */
    gpu_api api;
    char folder[OS_PATH_MAX], version[32];
} gpu_vendor;

enum { STAGING_SLOTS = 4 };

struct gpu_device {
    backend_device base;
    const gpu_vendor *vendor;
    const gpu_api *api;
    const gpu_constants *constants;
    int handle;
    void *context; /* CUDA's primary context */
    char id[24], name[256], arch[64], uuid[48], pci_address[32];
    struct {
        atomic_bool is_taken;
        char *slots;
        void *moved[STAGING_SLOTS]; /* events */
    } staging;
};

aw_status gpu_probe(gpu_vendor *vendor, backend_devices *found);

static inline gpu_device *gpu_of(backend_device *device) { return (gpu_device *)device; }

/* Turns a vendor's result into a status and a message, and notes a lost device. */
aw_status gpu_failure(gpu_device *gpu, gpu_result result, const char *call);

/* The vendor's name for a result. */
const char *gpu_result_name(const gpu_vendor *vendor, gpu_result result);

/* HIP keeps a thread's last error until it is asked for, and the host program checks its launches
 * that way. So ours are taken back after our calls, unless one of the host's was waiting before. */
static inline bool gpu_has_no_last_error(const gpu_api *api) {
    return api->peek_error && api->peek_error() == GPU_SUCCESS;
}

static inline aw_status gpu_enter(gpu_device *gpu, uintptr_t *previous) {
    gpu_result result = gpu->vendor->enter(gpu, previous);
    if (result == GPU_SUCCESS) return AW_OK;
    if (*previous) gpu->vendor->restore(*previous);
    *previous = 0;
    return gpu_failure(gpu, result, "select the device");
}

static inline void gpu_leave(const gpu_device *gpu, uintptr_t previous) {
    if (previous) gpu->vendor->restore(previous);
}

/* Calls a function of the table with the device current, and gives the vendor's result. */
#define GPU_RESULT(gpu, function, ...)                                           \
    __extension__({                                                              \
        uintptr_t previous_ = 0;                                                 \
        gpu_result result_ = (gpu)->vendor->enter(gpu, &previous_);              \
        if (result_ == GPU_SUCCESS) result_ = (gpu)->api->function(__VA_ARGS__); \
        gpu_leave(gpu, previous_);                                               \
        result_;                                                                 \
    })

static inline aw_status gpu_status(gpu_device *gpu, gpu_result result, const char *call) {
    return result == GPU_SUCCESS ? AW_OK : gpu_failure(gpu, result, call);
}

/* The same, giving a status. */
#define GPU_CALL(gpu, function, ...) \
    gpu_status(gpu, GPU_RESULT(gpu, function, __VA_ARGS__), #function)

/* 0 if the driver does not know the attribute. */
int gpu_attribute(const gpu_device *gpu, int attribute);

extern const backend_ops gpu_ops;

#endif
