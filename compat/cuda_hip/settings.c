/* A device's flags, limits and preferences. */
#include "cuda_hip.h"

static cudaError_t chosen(site **home) {
    int number;
    DO(cudaGetDevice(&number));
    return site_at(number, home);
}

/* These say how the host should wait, or ask for what is so already. No result depends on them. */
cudaError_t check_device_flags(unsigned flags) {
    DO(check_flags(flags, cudaDeviceScheduleMask | cudaDeviceMapHost | cudaDeviceLmemResizeToMax));
    unsigned schedule = flags & cudaDeviceScheduleMask;
    if (!(schedule & (schedule - 1))) return cudaSuccess;
    return refuse(cudaErrorInvalidValue, "the flags name two ways to wait");
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    site *home;
    DO(check_device_flags(flags));
    DO(chosen(&home));
    home->settings.flags = flags;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
    NEED(flags);
    site *home;
    DO(chosen(&home));
    *flags = home->settings.flags | cudaDeviceMapHost;
    return cudaSuccess;
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
    site *home;
    DO(check_flags(flags, cudaInitDeviceFlagsAreValid));
    DO(check_device_flags(flags ? device_flags : 0));
    DO(site_at(device, &home));
    if (flags) home->settings.flags = device_flags;
    return site_use(home);
}

/* The driver takes some limits only before a module that needs them is in use. */
static cudaError_t open_for_limit(cudaLimit limit, site **home) {
    DO(chosen(home));
    if ((size_t)limit >= COUNT_OF((*home)->settings.limits))
        return refuse(cudaErrorUnsupportedLimit, "there is no limit %d", (int)limit);
    return site_hold(*home);
}

static bool is_the_drivers(const site *home, cudaLimit limit) {
    if (home->info->backend == AW_BACKEND_HIP) return limit == cudaLimitStackSize;
    return home->info->backend == AW_BACKEND_CUDA;
}

/* As in CUDA, a request may be cut to what the device can do, and reading it back tells. */
static size_t most_of(const site *home, cudaLimit limit) {
    enum { CPU_STACK_BYTES = 512 << 10, AMD_HEAP_BYTES = 8 << 20 };
    if (limit == cudaLimitStackSize) return CPU_STACK_BYTES;
    if (limit == cudaLimitPersistingL2CacheSize) return 0;
    bool is_amds_heap = limit == cudaLimitMallocHeapSize && home->info->backend == AW_BACKEND_HIP;
    return is_amds_heap ? AMD_HEAP_BYTES : SIZE_MAX;
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    site *home;
    DO(open_for_limit(limit, &home));
    if (is_the_drivers(home, limit))
        return error_of(aw_device_set_native_limit(home->device, (int)limit, value));
    home->settings.limits[limit] = value;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
    static const size_t defaults[] = {[cudaLimitStackSize] = SIZE_MAX,
                                      [cudaLimitPrintfFifoSize] = 1 << 20,
                                      [cudaLimitMallocHeapSize] = 8 << 20,
                                      [cudaLimitMaxL2FetchGranularity] = 64,
                                      [cudaLimitPersistingL2CacheSize] = 0};
    NEED(value);
    site *home;
    DO(open_for_limit(limit, &home));
    if (is_the_drivers(home, limit))
        return error_of(aw_device_native_limit(home->device, (int)limit, value));
    size_t wanted = home->settings.limits[limit];
    *value = MIN(wanted ? wanted : defaults[limit], most_of(home, limit));
    return cudaSuccess;
}

cudaError_t check_cache_config(unsigned preference) {
    if (preference <= cudaFuncCachePreferEqual) return cudaSuccess;
    return refuse(cudaErrorInvalidValue, "there is no cache configuration %u", preference);
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
    site *home;
    DO(check_cache_config(preference));
    DO(chosen(&home));
    home->settings.cache = preference;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *preference) {
    NEED(preference);
    site *home;
    DO(chosen(&home));
    *preference = home->settings.cache;
    return cudaSuccess;
}

/* Only Kepler could change the width of its banks, and every later GPU ignores the request. */
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig banks) {
    if (banks <= cudaSharedMemBankSizeEightByte) return cudaSuccess;
    return refuse(cudaErrorInvalidValue, "there is no size of bank %d", (int)banks);
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *banks) {
    NEED(banks);
    *banks = cudaSharedMemBankSizeFourByte;
    return cudaSuccess;
}

/* The devices say that no part of their L2 cache can be set aside, so these are moot. */
cudaError_t cudaCtxResetPersistingL2Cache(void) { return current_site(&(site *){0}); }

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   const cudaLaunchAttributeValue *value) {
    NEED(value);
    DO(stream_find(NULL, stream, &stream));
    if (attribute == cudaStreamAttributeAccessPolicyWindow ||
        attribute == cudaStreamAttributeSynchronizationPolicy)
        return cudaSuccess;
    return refuse(cudaErrorNotSupported, "anywarp lacks the stream attribute %d", (int)attribute);
}

cudaError_t cudaProfilerStart(void) { return cudaSuccess; }
cudaError_t cudaProfilerStop(void) { return cudaSuccess; }
