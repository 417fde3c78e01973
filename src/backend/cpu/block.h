/* Running blocks of a kernel on the calling thread. */
#ifndef BACKEND_CPU_BLOCK_H
#define BACKEND_CPU_BLOCK_H

#include "backend/backend.h"
#include "compile/cpu_lowered_abi.h"

enum {
    CPU_MAX_BLOCK_THREADS = 1024,
    CPU_MAX_SHARED_BYTES = 227 * 1024, /* as on Hopper, so that its kernels run here */
};

typedef struct cpu_grid {
    const aw_cpu_kernel *kernel;
    const launch_shape *shape;
    void *const *args;
    const backend_device *device;
    unsigned warp_size;
} cpu_grid;

/* NULL for a kernel that the C++ compiler made. */
static inline const aw_cpu_lowered_kernel *cpu_lowered(const aw_cpu_kernel *kernel) {
    return kernel->run ? NULL : (const aw_cpu_lowered_kernel *)kernel;
}

/* Both run the blocks with linear indices in [begin, end), and fail if one traps or can never
 * finish. */
aw_status cpu_run_on_fibers(const cpu_grid *grid, size_t begin, size_t end);
aw_status cpu_run_regions(const cpu_grid *grid, size_t begin, size_t end);

/* Fills in all but the functions that make a thread wait or stop. False if memory has run out. */
bool cpu_block_begin(aw_cpu_block *block, const cpu_grid *grid, size_t linear_index);

static inline void cpu_block_advance(aw_cpu_block *block) {
    if (++block->index[0] < block->grid[0]) return;
    block->index[0] = 0;
    if (++block->index[1] < block->grid[1]) return;
    block->index[1] = 0;
    block->index[2]++;
}

aw_status cpu_block_report_trap(const aw_cpu_block *block, unsigned thread, const char *why);
aw_status cpu_block_report_stall(const aw_cpu_block *block, unsigned at_barrier, unsigned in_warps);

/* For when all of a block's threads spin or wait, perhaps for another block. It fails if that one
 * may have failed. `rounds` counts the calls. */
aw_status cpu_block_idle(const cpu_grid *grid, unsigned *rounds);

static inline uint64_t low_bits(unsigned count) {
    return count >= 64 ? ~0ull : (1ull << count) - 1;
}

static inline unsigned lowest_lane(uint64_t lanes) { return (unsigned)__builtin_ctzll(lanes); }

#endif
