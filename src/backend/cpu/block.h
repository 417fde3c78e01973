/* Running one block of a kernel on the calling thread. */
#ifndef BACKEND_CPU_BLOCK_H
#define BACKEND_CPU_BLOCK_H

#include "backend/backend.h"
#include "compile/cpu_kernel_abi.h"

enum {
    CPU_MAX_BLOCK_THREADS = 1024,
    CPU_MAX_SHARED_BYTES = 227 * 1024, /* as on Hopper, so that its kernels run here */
};

typedef struct cpu_grid {
    const aw_cpu_kernel *kernel;
    const launch_shape *shape;
    void *const *args;
    unsigned warp_size;
} cpu_grid;

/* Runs the blocks with linear indices in [begin, end). Fails if one traps or can never finish. */
aw_status cpu_run_blocks(const cpu_grid *grid, size_t begin, size_t end);

#endif
