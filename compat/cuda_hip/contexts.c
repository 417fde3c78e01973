/* The driver's contexts. A device has just one, which the runtime's calls share. */
#include "inside.h"

enum { MAX_PUSHED = 64 };

static _Thread_local site *pushed_aside[MAX_PUSHED];
static _Thread_local size_t pushed_count;

static cudaError_t push(site *context) {
    NEED(context);
    if (pushed_count == MAX_PUSHED)
        return refuse(cudaErrorNotSupported, "a thread can push %d contexts", MAX_PUSHED);
    pushed_aside[pushed_count++] = chosen_site();
    choose_site(context);
    return cudaSuccess;
}

static void pop(void) { choose_site(pushed_count ? pushed_aside[--pushed_count] : NULL); }

static cudaError_t need_context(void) {
    if (chosen_site()) return cudaSuccess;
    return refuse(cudaErrorDeviceUninitialized, "this thread has no context");
}

static cudaError_t retain(CUcontext *context, CUdevice device) {
    NEED(context);
    DO(site_at(device, context));
    return site_open(*context);
}

static cudaError_t create(CUcontext *context, const CUctxCreateParams *settings, unsigned flags,
                          CUdevice device) {
    if (settings && (settings->numExecAffinityParams || settings->cigParams))
        return refuse(cudaErrorNotSupported, "a context takes no parameters");
    DO(cudaSetDeviceFlags(flags));
    DO(retain(context, device));
    return push(*context);
}

/* Its memory stays, since it cannot be told from the runtime's. */
static cudaError_t destroy(site *context) {
    NEED(context);
    if (context == chosen_site()) pop();
    return context->device ? error_of(aw_device_wait(context->device)) : cudaSuccess;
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

/* The runtime holds it too, until a reset. */
CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
    return driver_result(site_at(device, &(site *){0}));
}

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
    if (context) *context = chosen_site();
    cudaError_t error = need_context();
    if (!error) pop();
    return driver_result(error);
}

CUresult cuCtxSetCurrent(CUcontext context) {
    if (context)
        choose_site(context);
    else
        pop();
    return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
    if (context) *context = chosen_site();
    return driver_result(MISSING(context));
}

CUresult cuCtxGetDevice(CUdevice *device) {
    cudaError_t error = need_context();
    return driver_result(error ? error : cudaGetDevice(device));
}
