/* Choosing, opening and closing devices. Each is opened when a thread first needs it. */
#include "cuda_hip.h"

#include "../numbering.h"

static struct {
    site sites[MAX_DEVICES];
    int count;
    char why_none[512];
} devices;

static void list_devices(void) {
    numbering list = {0};
    if (number_devices(&list) != AW_OK)
        snprintf(devices.why_none, sizeof devices.why_none, "%s", aw_last_error());
    for (int i = 0; i < list.count; i++)
        devices.sites[i] = (site){.info = list.infos[i],
                                  .number = i,
                                  .lock = OS_MUTEX_INIT,
                                  .primary.site = &devices.sites[i],
                                  .default_pool.site = &devices.sites[i]};
    devices.count = list.count;
}

cudaError_t site_at(int number, site **found) {
    static os_once_flag listed = OS_ONCE_INIT;
    os_once(&listed, list_devices);
    *found = devices.sites;
    if (!devices.count) return refuse(cudaErrorNoDevice, "%s", devices.why_none);
    if (number < 0 || number >= devices.count)
        return refuse(cudaErrorInvalidDevice, "there is no device %d: the last is %d", number,
                      devices.count - 1);
    *found += number;
    return cudaSuccess;
}

static cudaError_t open_locked(site *self) {
    aw_device *device;
    DO(error_of(aw_device_open(self->info->id, &device)));
    cudaError_t error = default_stream_create(self, device);
    if (error)
        aw_device_close(device);
    else
        self->device = device;
    return error;
}

cudaError_t site_open(site *self) {
    if (self->device) return cudaSuccess;
    os_lock(&self->lock);
    cudaError_t error = self->device ? cudaSuccess : open_locked(self);
    os_unlock(&self->lock);
    return error;
}

void site_close(site *self) {
    if (!self->device) return;
    units_forget(self);
    default_stream_destroy(self);
    aw_module_destroy(self->helpers);
    aw_pool_destroy(self->default_pool.pool);
    aw_device_close(self->device);
    self->helpers = NULL;
    self->default_pool = (struct CUmemPoolHandle_st){.site = self, .next = self->default_pool.next};
    self->chosen_pool = NULL;
    self->peers = 0;
    self->device = NULL;
}

site *site_of(const aw_device *device) {
    for (int i = 0; i < devices.count; i++)
        if (devices.sites[i].device == device) return &devices.sites[i];
    return NULL;
}

cudaError_t cudaGetDeviceCount(int *count) {
    NEED(count);
    cudaError_t error = site_at(0, &(site *){0});
    *count = devices.count;
    return error;
}

cudaError_t cudaGetDevice(int *device) {
    NEED(device);
    site *self = chosen_site();
    if (!self) DO(site_at(0, &self));
    *device = self->number;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
    site *self;
    DO(site_at(device, &self));
    choose_site(self);
    return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void) {
    site *self;
    DO(current_site(&self));
    return error_with(cudaErrorStreamCaptureUnsupported, aw_device_wait(self->device));
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    site *self;
    DO(current_site(&self));
    return error_of(aw_device_memory(self->device, free_bytes, total_bytes));
}

/* anywarp cannot ask without linking them. */
cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer) {
    NEED(can);
    site *self, *other;
    DO(site_at(device, &self));
    DO(site_at(peer, &other));
    DO(site_use(self));
    DO(site_use(other));
    aw_status status = aw_device_connect(self->device, other->device);
    *can = status == AW_OK && self != other;
    return status == AW_ERROR_UNSUPPORTED ? cudaSuccess : error_of(status);
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
    site *self;
    int can;
    DO(check_flags(flags, 0));
    DO(current_site(&self));
    DO(cudaDeviceCanAccessPeer(&can, self->number, peer));
    if (peer == self->number) return refuse(cudaErrorInvalidDevice, "a device is not its own peer");
    if (!can) return refuse(cudaErrorPeerAccessUnsupported, "%s", aw_last_error());
    os_lock(&self->lock);
    bool was_enabled = self->peers >> peer & 1;
    self->peers |= (uint64_t)1 << peer;
    os_unlock(&self->lock);
    if (!was_enabled) return cudaSuccess;
    return refuse(cudaErrorPeerAccessAlreadyEnabled, "device %d is a peer already", peer);
}

/* The link itself stays until one of the two is closed. */
cudaError_t cudaDeviceDisablePeerAccess(int peer) {
    site *self;
    DO(site_at(peer, &self));
    DO(current_site(&self));
    os_lock(&self->lock);
    bool was_enabled = self->peers >> peer & 1;
    self->peers &= ~((uint64_t)1 << peer);
    os_unlock(&self->lock);
    if (was_enabled) return cudaSuccess;
    return refuse(cudaErrorPeerAccessNotEnabled, "device %d is no peer", peer);
}

/* All links rank alike, and none is promised to carry atomics or arrays. */
cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attribute, int device,
                                      int peer) {
    DO(cudaDeviceCanAccessPeer(value, device, peer));
    if (device == peer) return refuse(cudaErrorInvalidDevice, "a device is not its own peer");
    if (attribute < cudaDevP2PAttrPerformanceRank ||
        attribute > cudaDevP2PAttrCudaArrayAccessSupported)
        return refuse(cudaErrorInvalidValue, "there is no attribute %d of a link", (int)attribute);
    if (attribute != cudaDevP2PAttrAccessSupported) *value = 0;
    return cudaSuccess;
}
