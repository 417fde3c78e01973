/* The shape that the CUDA driver API and HIP share. Each vendor's _abi.h says which of its symbols
 * and constants go where. Device addresses are 64-bit integers to CUDA and pointers to HIP, which
 * is the same in a call. */
#ifndef BACKEND_GPU_API_H
#define BACKEND_GPU_API_H

#include <stddef.h>
#include <stdint.h>

typedef unsigned gpu_result;

/* The results on whose numbers the two vendors agree. */
enum {
    GPU_SUCCESS = 0,
    GPU_INVALID_VALUE = 1,
    GPU_OUT_OF_MEMORY = 2,
    GPU_INSUFFICIENT_DRIVER = 35,
    GPU_NO_DEVICE = 100,
    GPU_INVALID_DEVICE = 101,
    GPU_INVALID_IMAGE = 200,
    GPU_NO_BINARY = 209,
    GPU_ECC_UNCORRECTABLE = 214,
    GPU_INVALID_KERNEL_FILE = 218,
    GPU_NOT_FOUND = 500,
    GPU_NOT_READY = 600,
    GPU_ILLEGAL_ADDRESS = 700,
    GPU_OUT_OF_RESOURCES = 701,
    GPU_LAUNCH_TIMEOUT = 702,
    GPU_PEER_ENABLED_ALREADY = 704,
    GPU_ASSERT = 710,
    GPU_LAUNCH_FAILED = 719,
    GPU_NOT_SUPPORTED = 801,
    GPU_UNKNOWN = 999,
};

/* CUmemPoolProps and hipMemPoolProps. */
typedef struct gpu_pool_properties {
    int allocation_type, handle_types, location_type, location_id;
    uint64_t unused[9];
} gpu_pool_properties;

typedef enum gpu_place {
    GPU_PLACE_PAGEABLE,
    GPU_PLACE_DEVICE,
    GPU_PLACE_OTHER,
    GPU_PLACE_UNKNOWN
} gpu_place;

struct box;
struct gpu_device;

typedef struct gpu_api {
    gpu_result (*init)(unsigned flags);
    const char *(*result_name)(gpu_result result);
    gpu_result (*peek_error)(void); /* these two are NULL where a thread keeps no last error */
    gpu_result (*take_error)(void);
    gpu_result (*device_count)(int *count);
    gpu_result (*device_get)(int *device, int ordinal);
    gpu_result (*device_name)(char *name, int capacity, int device);
    gpu_result (*device_uuid)(unsigned char uuid[16], int device);
    gpu_result (*device_pci_address)(char *address, int capacity, int device);
    gpu_result (*device_total_memory)(size_t *bytes, int device);
    gpu_result (*device_attribute)(int *value, int attribute, int device);
    gpu_result (*device_wait)(void);

    gpu_result (*memory_info)(size_t *free_bytes, size_t *total_bytes);
    gpu_result (*device_alloc)(void **pointer, size_t bytes);
    gpu_result (*device_free)(void *pointer);
    gpu_result (*host_alloc)(void **pointer, size_t bytes, unsigned flags);
    gpu_result (*host_free)(void *pointer);
    gpu_result (*managed_alloc)(void **pointer, size_t bytes, unsigned flags);
    gpu_result (*copy)(void *to, const void *from, size_t bytes, void *stream);
    gpu_result (*fill_8)(void *to, uint8_t value, size_t count, void *stream);
    gpu_result (*fill_16)(void *to, uint16_t value, size_t count, void *stream);
    gpu_result (*fill_32)(void *to, uint32_t value, size_t count, void *stream);
    gpu_result (*host_register)(void *start, size_t bytes, unsigned flags);
    gpu_result (*host_unregister)(void *start);
    gpu_result (*host_device_pointer)(void **pointer, void *host, unsigned flags);
    gpu_result (*peer_possible)(int *is_possible, int device, int peer);

    /* These are adapters for both vendors, and NULL if what they stand on is missing. */
    gpu_result (*copy_box)(const struct box *copied, void *stream);
    gpu_result (*pointer_place)(gpu_place *place, const void *pointer);
    gpu_result (*peer_enable)(const struct gpu_device *peer);

    gpu_result (*pool_create)(void **pool, const gpu_pool_properties *properties);
    gpu_result (*pool_destroy)(void *pool);
    gpu_result (*pool_alloc)(void **pointer, size_t bytes, void *pool, void *stream);
    gpu_result (*pool_free)(void *pointer, void *stream);
    gpu_result (*pool_set)(void *pool, int attribute, void *value);
    gpu_result (*pool_get)(void *pool, int attribute, void *value);
    gpu_result (*pool_trim)(void *pool, size_t keep_bytes);

    gpu_result (*capture_begin)(void *stream, int mode);
    gpu_result (*capture_end)(void *stream, void **captured);
    gpu_result (*stream_capture_status)(void *stream, int *status); /* 0 if there is no capture */
    gpu_result (*captured_destroy)(void *captured);
    gpu_result (*graph_instantiate)(void **graph, void *captured, unsigned long long flags);
    gpu_result (*graph_launch)(void *graph, void *stream);
    gpu_result (*graph_destroy)(void *graph);

    gpu_result (*priority_range)(int *lowest, int *highest);
    gpu_result (*stream_create)(void **stream, unsigned flags, int priority);
    gpu_result (*stream_destroy)(void *stream);
    gpu_result (*stream_wait)(void *stream);
    gpu_result (*stream_query)(void *stream);
    gpu_result (*stream_call)(void *stream, void (*function)(void *), void *context);
    gpu_result (*stream_wait_event)(void *stream, void *event, unsigned flags);

    gpu_result (*event_create)(void **event, unsigned flags);
    gpu_result (*event_destroy)(void *event);
    gpu_result (*event_record)(void *event, void *stream);
    gpu_result (*event_wait)(void *event);
    gpu_result (*event_query)(void *event);
    gpu_result (*event_elapsed)(float *milliseconds, void *start, void *end);

    gpu_result (*module_load)(void **module, const void *code);
    gpu_result (*module_unload)(void *module);
    gpu_result (*module_function)(void **function, void *module, const char *name);
    gpu_result (*module_global)(void **pointer, size_t *bytes, void *module, const char *name);
    gpu_result (*function_attribute)(int *value, int attribute, void *function);
    gpu_result (*function_set_attribute)(void *function, int attribute, int value);
    gpu_result (*launch)(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                         unsigned block_x, unsigned block_y, unsigned block_z,
                         unsigned shared_bytes, void *stream, void **args, void **extra);
} gpu_api;

typedef struct gpu_constants {
    struct {
        int warp_size, multiprocessors, l2_cache_bytes, integrated;
        int max_block_threads, max_block[3], max_grid[3];
        int max_shared_bytes, max_shared_bytes_on_request;
        int can_map_host_memory, managed_memory, pools;
        int clock_khz, memory_clock_khz, memory_bus_bits;
        int max_block_registers, max_resident_threads, compute_mode;
    } device;
    struct {
        int max_block_threads, static_shared_bytes, local_bytes, registers, max_dynamic_shared;
    } function;
    struct {
        int pinned, on_device, release_threshold, figure[4]; /* by aw_pool_figure */
    } pool;
    int capture_relaxed;
    unsigned register_portable, register_mapped;
    unsigned host_portable, host_mapped, host_coherent, managed_global;
    unsigned stream_non_blocking, event_sleep, event_no_timing;
} gpu_constants;

/* For expanding a vendor's lists. */
#define GPU_SYMBOL(field, symbol, need) {#symbol, offsetof(gpu_api, field), need},
#define GPU_CONSTANT(field, name, value) .field = (value),

#endif
