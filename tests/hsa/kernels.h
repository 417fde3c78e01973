/* For tests of the packets that HIP makes of our launches. */
#ifndef TESTS_HSA_KERNELS_H
#define TESTS_HSA_KERNELS_H

#include "hsa/stand_in/observe.h"

#include <stddef.h>

/* From now on kernels are noted down, and do not run. */
void note_kernels(void);

/* Waits for the device, which must have had `count` dispatches since the last call. */
const stand_in_dispatch *take_dispatches(size_t count);

#endif
