/* The state in which the hardware starts a wave, as LLVM's guide to AMDGPU describes it. */
#ifndef TESTS_INTERPRETER_START_H
#define TESTS_INTERPRETER_START_H

#include "interpreter/machine.h"

#include <hsa/hsa.h>

/* Fills in what the packet and the kernel's descriptor say. */
void describe_launch(const hsa_kernel_dispatch_packet_t *packet, launch *described);

/* Where a block is in the grid. One at the grid's edge may be smaller than the rest. */
typedef struct block_shape {
    uint32_t index[3], threads[3];
} block_shape;

/* Sets all but `launch`, `block` and `scratch`, which the caller has set. */
void start_wave(wave *self, const hsa_kernel_dispatch_packet_t *packet, const block_shape *shape,
                unsigned first_thread);

#endif
