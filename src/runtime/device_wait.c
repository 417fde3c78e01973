/* Waiting for a whole device. On both vendors that ruins every capture in progress, on any thread,
 * so waits and captures keep out of each other's way. */
#include "runtime/capture.h"

#include <stdlib.h>

struct deferred {
    struct deferred *next;
    aw_device *device;
    after_work_function *run;
    void *context;
};

/* With the capture lock held, and no capture in progress. It lets go of the lock. */
static aw_status wait_and_unlock(aw_device *device) {
    device->captures->waiters++;
    os_unlock(&device->captures->lock);
    aw_status status = device->ops->wait(device->backend);
    os_lock(&device->captures->lock);
    if (--device->captures->waiters == 0) os_wake_all(&device->captures->waits_ended);
    os_unlock(&device->captures->lock);
    return status;
}

aw_status aw_device_wait(aw_device *device) {
    REQUIRE(device);
    TRY(device_ready(device));
    os_lock(&device->captures->lock);
    if (!device->captures->in_progress) return wait_and_unlock(device);
    os_unlock(&device->captures->lock);
    return invalid("cannot wait for %s while a stream is being captured", device_id(device));
}

bool device_wait_or_defer(aw_device *device, after_work_function *run, void *context,
                          aw_status *status) {
    os_lock(&device->captures->lock);
    if (!device->captures->in_progress) {
        *status = wait_and_unlock(device);
        return true;
    }
    struct deferred *added = malloc(sizeof *added);
    if (added) {
        *added = (struct deferred){device->captures->deferred, device, run, context};
        device->captures->deferred = added;
    }
    os_unlock(&device->captures->lock);
    *status = added ? AW_OK : out_of_host_memory();
    return false;
}

aw_status device_after_work(aw_device *device, after_work_function *run, void *context) {
    aw_status status;
    device_retain(device); /* for the list, if it goes there */
    if (!device_wait_or_defer(device, run, context, &status)) return status;
    run(device, context);
    aw_device_close(device);
    return status;
}

void device_run_deferred(aw_device *device) {
    os_lock(&device->captures->lock);
    struct deferred *list = device->captures->deferred;
    device->captures->deferred = NULL;
    os_unlock(&device->captures->lock);
    while (list) {
        struct deferred first = *list;
        free(list);
        list = first.next;
        if (first.run) device_after_work(first.device, first.run, first.context);
        aw_device_close(first.device);
    }
}
