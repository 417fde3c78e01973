/* The insides of the mock of libamdhip64. A private copy of anywarp's CPU backend runs its
 * streams and kernels. Every function here needs the lock, which ENTER takes. */
#ifndef TESTS_HIP_MOCK_RUNTIME_H
#define TESTS_HIP_MOCK_RUNTIME_H

#include "hip_mock/control.h"
#include "hip_mock/target.h"

#include "backend/cpu/queue.h"
#include "base/os/os.h"

/* calls.c: entering the library, and its handles. */

extern os_mutex hip_lock;
extern _Thread_local const char *hip_call; /* the function that this thread is in */
extern _Thread_local bool is_in_host_function;

int enter_call(const char *name);
void leave_call(const int *entered);

/* Holds the lock until the function returns. */
#define ENTER __attribute__((cleanup(leave_call), unused)) const int entered = enter_call(__func__)

/* Makes it the thread's last error, and gives it back. */
hipError_t failure(hipError_t error);

/* For a wait. */
#define UNLOCKED(statement)   \
    do {                      \
        os_unlock(&hip_lock); \
        statement;            \
        os_lock(&hip_lock);   \
    } while (0)

/* The engine fails only when the host is out of memory. */
#define SURELY(call) FORBID((call) != AW_OK, "%s: %s", hip_call, aw_last_error())
void *surely_allocate(size_t bytes); /* zeroed */

typedef struct hip_device hip_device;

/* Counts down to the failure that a test has asked for. */
bool allocation_fails(void);

/* A handle is a zeroed struct that belongs to the current device. NULL if allocation_fails. */
void *handle_create(const char *kind, size_t bytes);
void handle_destroy(const char *kind, void *handle);

/* Both forbid a handle that is dead or of another kind, and the second one of another device. */
hip_device *handle_device(const char *kind, const void *handle);
void handle_check(const char *kind, const void *handle);

/* The live handles of a kind, starting from NULL. */
void *handle_after(const char *kind, const void *previous);

/* device.c */

enum {
    MAX_DEVICES = 8,
    DEVICE_BYTES = 1 << 30,
    WAVE_LANES = 64,
    MAX_BLOCK_THREADS = 1024,
    MAX_UNIT_THREADS = 2048,
    MAX_GRID_YZ = 65536,
    MAX_IMAGE_SIDE = 16384,
    SHARED_BYTES = 65536,
};

typedef unsigned device_set;

struct hip_device {
    backend_device engine; /* first, so that the engine's pointer is one to this */
    int ordinal;
    const target *gpu;
    device_set reaches; /* itself, and the peers that it has enabled */
    hipError_t loss;
    size_t used_bytes;
    size_t visitors; /* work that is running and may touch its memory */
};

extern hip_device devices[MAX_DEVICES];
extern int device_count;

void devices_start(void);
hip_device *current_device(void);
void device_lose(hip_device *device, hipError_t why);
static inline device_set only(const hip_device *device) { return 1u << device->ordinal; }

/* address_space.c: all memory that HIP knows of. */

typedef enum region_kind {
    REGION_DEVICE,
    REGION_POOLED,
    REGION_PINNED,
    REGION_MANAGED,
    /* The rest is somebody else's memory. */
    REGION_REGISTERED,
    REGION_VARIABLE,
    REGION_IMPORTED,
} region_kind;

typedef struct region {
    struct region *next;
    region_kind kind;
    char *start;
    size_t bytes;
    hip_device *device;
    void *owner;   /* a pool, a module */
    bool is_freed; /* though work that was queued before may still use it */
} region;

/* On the current device. `start` is NULL but for somebody else's memory. NULL if out of memory. */
region *region_create(region_kind kind, void *start, size_t bytes);
void region_destroy(region *destroyed);
void regions_destroy_all_of(const void *owner);
size_t regions_live(void);

/* NULL for ordinary host memory. */
region *region_at(const void *address);
bool region_is_on_device(const region *found);
bool region_holds(const region *found, const void *start, size_t bytes);

/* Forbids memory that a kernel of the current device would fault on. */
void region_check_reach(const region *found);

/* A device's memory can be touched only between these. */
void regions_open(device_set visited);
void regions_close(device_set visited);

/* stream.c */

/* The nodes of a capture that later work must come after. */
typedef struct frontier {
    struct node *nodes[32];
    size_t count;
} frontier;

struct ihipStream_t {
    hip_device *device;
    void *queue;
    hipGraph_t capture;
    frontier last;
};

typedef struct work {
    hipMockWork *run;
    device_set visits;
    size_t bytes;
    const void *payload;
} work;

/* Checks a stream that is to get work, and gives the device's own for NULL. */
hipStream_t stream_for_work(hipStream_t stream);

/* The second is deaf to a capture. */
hipError_t stream_queue(hipStream_t stream, work queued);
hipError_t stream_queue_now(hipStream_t stream, work queued);

hipError_t stream_finish(hipStream_t stream);
hipError_t device_finish(hip_device *device);

/* graph.c */

hipError_t capture_work(hipStream_t stream, work captured);
hipError_t capture_join(hipStream_t stream, hipGraph_t capture, const frontier *after);
void capture_invalidate(hipGraph_t capture);
void capture_leave(hipStream_t stream);

/* False if there was none, on any device. */
bool captures_invalidate(void);

/* event.c */

void events_forget_stream(hipStream_t stream);
void events_forget_capture(hipGraph_t capture);

/* texture.c */

/* Where an array's rows are. */
box_end array_rows(hipArray_t array);

/* pool.c */

void pools_release_excess(const hip_device *device);
void pool_take_back(region *freed);

#endif
