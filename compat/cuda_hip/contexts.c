/* Contexts. A device has a primary one, which the runtime's calls share, and any number from
 * cuCtxCreate. They differ only in what they hold: all use the device's one default stream. */
#include "cuda_hip.h"

enum { MAX_PUSHED = 64 };

static _Thread_local CUcontext current, pushed_aside[MAX_PUSHED];
static _Thread_local size_t pushed_count;

/* So that no device is closed while one of its contexts comes into use. */
static os_mutex lock = OS_MUTEX_INIT;

static bool is_primary(CUcontext context) { return context == &context->site->primary; }

static cudaError_t check_context(CUcontext context) {
    if (context && !context->is_destroyed) return cudaSuccess;
    refuse(cudaErrorDeviceUninitialized,
           context ? "the context has been destroyed" : "this thread has no context");
    return cudaErrorDeviceUninitialized;
}

site *chosen_site(void) { return current ? current->site : NULL; }

CUcontext context_on(site *home) {
    return current && current->site == home && !current->is_destroyed ? current : &home->primary;
}

/* As in CUDA, the runtime's first call retains the primary context until a reset. */
static void use_primary(site *home, bool is_for_runtime) {
    if (home->is_primary_held_by_runtime || (home->is_primary_in_use && !is_for_runtime)) return;
    os_lock(&lock);
    home->is_primary_in_use = true;
    if (is_for_runtime) home->is_primary_held_by_runtime = true;
    os_unlock(&lock);
}

void choose_site(site *home) {
    current = &home->primary;
    use_primary(home, true);
}

cudaError_t site_hold(site *home) {
    CUcontext context = current && current->site == home ? current : &home->primary;
    DO(check_context(context));
    if (is_primary(context) && !home->is_primary_held_by_runtime)
        use_primary(home, !is_in_a_driver_call());
    return home->device ? cudaSuccess : site_open(home);
}

cudaError_t site_use(site *home) {
    DO(site_hold(home));
    if (home->units_loaded != units_added) units_load(home);
    return cudaSuccess;
}

cudaError_t current_site(site **found) {
    if (!current) DO(cudaSetDevice(0));
    return site_use(*found = chosen_site());
}

static bool has_created_contexts(const site *home) {
    CUcontext each = home->created;
    while (each && each->is_destroyed) each = each->next;
    return each != NULL;
}

/* A pool's memory belongs to no context, and outlives them all. */
static void close_if_unused(site *home) {
    size_t pooled = 0;
    if (home->default_pool.pool) aw_pool_usage(home->default_pool.pool, AW_POOL_USED, &pooled);
    if (!pooled && !home->default_pool.next && !home->is_primary_in_use &&
        !has_created_contexts(home))
        site_close(home);
}

static void empty_primary(site *home) {
    context_empty(&home->primary);
    units_forget(home);
    home->settings = (device_settings){0};
    home->is_primary_held_by_runtime = false;
    home->is_primary_in_use = home->primary_retains > 0;
}

static cudaError_t reset(int device) {
    site *home;
    DO(site_at(device, &home));
    os_lock(&lock);
    empty_primary(home);
    if (!has_created_contexts(home)) site_close(home);
    os_unlock(&lock);
    return cudaSuccess;
}

cudaError_t cudaDeviceReset(void) { return reset(current ? current->site->number : 0); }

static cudaError_t retain(CUcontext *context, CUdevice device) {
    NEED(context);
    site *home;
    DO(site_at(device, &home));
    os_lock(&lock);
    cudaError_t error = site_open(home);
    if (!error) {
        home->primary_retains++;
        home->is_primary_in_use = true;
        *context = &home->primary;
    }
    os_unlock(&lock);
    return error;
}

static cudaError_t release(CUdevice device) {
    site *home;
    DO(site_at(device, &home));
    os_lock(&lock);
    if (home->primary_retains && --home->primary_retains == 0 &&
        !home->is_primary_held_by_runtime) {
        empty_primary(home);
        close_if_unused(home);
    }
    os_unlock(&lock);
    return cudaSuccess;
}

static cudaError_t check_room_to_push(void) {
    if (pushed_count < MAX_PUSHED) return cudaSuccess;
    return refuse(cudaErrorNotSupported, "a thread can push %d contexts", MAX_PUSHED);
}

static cudaError_t push(CUcontext context) {
    NEED(context);
    DO(check_context(context));
    DO(check_room_to_push());
    pushed_aside[pushed_count++] = current;
    current = context;
    return cudaSuccess;
}

static void pop(void) { current = pushed_count ? pushed_aside[--pushed_count] : NULL; }

/* Other threads may still point to a destroyed context, so it is used again and never freed. */
static cudaError_t create_locked(site *home, CUcontext *context) {
    DO(site_open(home));
    CUcontext made = home->created;
    while (made && !made->is_destroyed) made = made->next;
    if (!made) {
        made = malloc(sizeof *made);
        if (!made) return no_host_memory();
        *made = (struct CUctx_st){.site = home, .next = home->created};
        home->created = made;
    }
    made->is_destroyed = false;
    *context = made;
    return cudaSuccess;
}

static cudaError_t create(CUcontext *context, const CUctxCreateParams *settings, unsigned flags,
                          CUdevice device) {
    if (settings && (settings->numExecAffinityParams || settings->cigParams))
        return refuse(cudaErrorNotSupported, "a context takes no parameters");
    DO(check_device_flags(flags));
    NEED(context);
    site *home;
    DO(site_at(device, &home));
    DO(check_room_to_push());
    os_lock(&lock);
    cudaError_t error = create_locked(home, context);
    os_unlock(&lock);
    return error ? error : push(*context);
}

static cudaError_t destroy(CUcontext context) {
    NEED(context);
    DO(check_context(context));
    if (is_primary(context))
        return refuse(cudaErrorDeviceUninitialized,
                      "a primary context is not destroyed, but released or reset");
    if (context == current) pop();
    os_lock(&lock);
    context_empty(context);
    context->is_destroyed = true;
    close_if_unused(context->site);
    os_unlock(&lock);
    return cudaSuccess;
}

CUresult cuInit(unsigned flags) {
    cudaError_t error = check_flags(flags, 0);
    return driver_result(error ? error : cudaGetDeviceCount(&(int){0}));
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    cudaError_t error = MISSING(device);
    if (!error) error = site_at(ordinal, &(site *){0});
    if (!error) *device = ordinal;
    return driver_result(error);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    return driver_result(retain(context, device));
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) { return driver_result(release(device)); }
CUresult cuDevicePrimaryCtxReset(CUdevice device) { return driver_result(reset(device)); }

CUresult(cuCtxCreate)(CUcontext *context, unsigned flags, CUdevice device) {
    return driver_result(create(context, NULL, flags, device));
}

CUresult cuCtxCreate_v4(CUcontext *context, CUctxCreateParams *settings, unsigned flags,
                        CUdevice device) {
    return driver_result(create(context, settings, flags, device));
}

CUresult cuCtxDestroy(CUcontext context) { return driver_result(destroy(context)); }
CUresult cuCtxPushCurrent(CUcontext context) { return driver_result(push(context)); }

CUresult cuCtxPopCurrent(CUcontext *context) {
    if (context) *context = current;
    if (!current) return driver_result(check_context(NULL));
    pop();
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
    cudaError_t error = context ? check_context(context) : cudaSuccess;
    if (!context)
        pop();
    else if (!error)
        current = context;
    return driver_result(error);
}

CUresult cuCtxGetCurrent(CUcontext *context) {
    if (context) *context = current;
    return driver_result(MISSING(context));
}

CUresult cuCtxGetDevice(CUdevice *device) {
    cudaError_t error = check_context(current);
    return driver_result(error ? error : cudaGetDevice(device));
}

/* CUDA gives the release in which a context's interface last changed, 3.2. */
CUresult cuCtxGetApiVersion(CUcontext context, unsigned *version) {
    cudaError_t error = MISSING(version);
    if (!error) error = check_context(context ? context : current);
    if (!error) *version = 3020;
    return driver_result(error);
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
    cudaError_t error = check_context(peer);
    return driver_result(error ? error : cudaDeviceEnablePeerAccess(peer->site->number, flags));
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
    cudaError_t error = check_context(peer);
    return driver_result(error ? error : cudaDeviceDisablePeerAccess(peer->site->number));
}

static cudaError_t copy_between(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                                CUcontext from_context, size_t bytes) {
    DO(check_context(to_context));
    DO(check_context(from_context));
    return cudaMemcpyPeer((void *)to, to_context->site->number, (void *)from,
                          from_context->site->number, bytes);
}

CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                      CUcontext from_context, size_t bytes) {
    return driver_result(copy_between(to, to_context, from, from_context, bytes));
}
