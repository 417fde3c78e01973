/* What a test can see of the stand-in for libhsa-runtime64. Its devices are made up, their memory
 * is the host's, and tests/interpreter runs their kernels. */
#ifndef TESTS_HSA_OBSERVE_H
#define TESTS_HSA_OBSERVE_H

#include <stdint.h>

typedef struct stand_in_dispatch {
    char kernel[128]; /* its link name */
    int gpu;
    int priority;        /* of its queue */
    uint32_t threads[3]; /* in the whole grid */
    uint32_t block[3];
    uint32_t shared_bytes; /* static and dynamic together */
    uint32_t static_shared_bytes;
    unsigned char arguments[256];
} stand_in_dispatch;

/* From now on the function gets each kernel, but HIP's own, in the place of the interpreter. It is
 * called on a queue's thread, and the queue goes on when it returns. */
typedef void stand_in_dispatch_function(const stand_in_dispatch *dispatch);
void stand_in_on_dispatch(stand_in_dispatch_function *function);

/* The descriptors that a texture unit would read. Here they hold what HIP asked HSA for. */
typedef struct stand_in_image {
    uint32_t width, height, channel_type, channel_order, unused[8];
} stand_in_image;

typedef struct stand_in_sampler {
    uint32_t coordinate_mode, filter_mode, address_mode, unused[5];
} stand_in_sampler;

#endif
