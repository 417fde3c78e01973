/* Hints about managed memory, and the vendors' own settings for what has no common form. */
#ifndef ANYWARP_TUNING_H
#define ANYWARP_TUNING_H

#include <anywarp/kernel.h>

typedef enum aw_place { AW_ON_DEVICE = 0, AW_ON_HOST = 1 } aw_place;

/* Queues moving managed memory to the stream's device or to the host, so that no later use of it
 * waits for that. On the CPU there is nowhere to move it. */
AW_API aw_status aw_prefetch(aw_stream *stream, const void *start, size_t bytes, aw_place to);

typedef enum aw_advice {
    AW_ADVISE_READ_MOSTLY = 1, /* each reader may keep a copy */
    AW_ADVISE_NOT_READ_MOSTLY = 2,
    AW_ADVISE_PREFERRED = 3, /* it should stay at that place */
    AW_ADVISE_NOT_PREFERRED = 4,
    AW_ADVISE_ACCESSED = 5, /* that place uses it wherever it is */
    AW_ADVISE_NOT_ACCESSED = 6,
} aw_advice;

/* Tells how managed memory will be used. No result depends on it. */
AW_API aw_status aw_advise(aw_device *device, const void *start, size_t bytes, aw_advice advice,
                           aw_place place);

/* The rest take the numbers of the device's own vendor, and are AW_ERROR_UNSUPPORTED on the CPU. */

/* A CUdevice_attribute or a hipDeviceAttribute_t. The device need not be open. */
AW_API aw_status aw_device_native_attribute(const aw_device_info *info, int attribute, int *value);

/* A CUlimit or a hipLimit_t. The driver may round what it is given. */
AW_API aw_status aw_device_native_limit(aw_device *device, int limit, size_t *value);
AW_API aw_status aw_device_set_native_limit(aw_device *device, int limit, size_t value);

/* A CUfunction_attribute or a hipFunction_attribute. Only NVIDIA's can be set. */
AW_API aw_status aw_kernel_native_attribute(aw_kernel *kernel, int attribute, int *value);
AW_API aw_status aw_kernel_set_native_attribute(aw_kernel *kernel, int attribute, int value);

#endif
