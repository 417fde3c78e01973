/* What is the same for a block whether it runs on fibers or by regions. */
#include "backend/cpu/block.h"

#include "base/os/os.h"

#include <stdatomic.h>
#include <string.h>

static unsigned long long nanoseconds(void) { return (unsigned long long)(os_seconds() * 1e9); }

/* Only the library's own threads run blocks, and they never end, so nothing frees this. */
static char *this_threads_shared_memory(void) {
    enum { MARGIN = 4096 }; /* GPUs forgive reading a little too far */
    static _Thread_local char *memory;
    if (!memory)
        memory = os_alloc_aligned(1024, AW_CPU_STATIC_SHARED_BYTES + CPU_MAX_SHARED_BYTES + MARGIN);
    return memory ? memory + AW_CPU_STATIC_SHARED_BYTES : NULL;
}

static unsigned this_threads_number(void) {
    static atomic_uint count;
    static _Thread_local unsigned from_one;
    if (!from_one) from_one = ++count;
    return from_one - 1;
}

bool cpu_block_begin(aw_cpu_block *block, const cpu_grid *grid, size_t linear_index) {
    const launch_shape *shape = grid->shape;
    memcpy(block->grid, shape->grid, sizeof block->grid);
    memcpy(block->size, shape->block, sizeof block->size);
    block->index[0] = (unsigned)(linear_index % shape->grid[0]);
    block->index[1] = (unsigned)(linear_index / shape->grid[0] % shape->grid[1]);
    block->index[2] = (unsigned)(linear_index / shape->grid[0] / shape->grid[1]);
    block->args = grid->args;
    block->nanoseconds = nanoseconds;
    block->multiprocessor = this_threads_number() % (unsigned)grid->device->info.multiprocessors;
    block->dynamic_shared_bytes = shape->shared_bytes;
    block->dynamic_shared = this_threads_shared_memory();
    return block->dynamic_shared != NULL;
}

aw_status cpu_block_report_trap(const aw_cpu_block *block, unsigned thread, const char *why) {
    return fail(AW_ERROR_DEVICE_LOST, "thread %u of block (%u, %u, %u) stopped: %s", thread,
                block->index[0], block->index[1], block->index[2], why);
}

aw_status cpu_block_report_stall(const aw_cpu_block *block, unsigned at_barrier,
                                 unsigned in_warps) {
    return fail(AW_ERROR_DEVICE_LOST,
                "block (%u, %u, %u) can never finish: %u threads wait at a barrier, and %u in warp "
                "operations for lanes that do not come",
                block->index[0], block->index[1], block->index[2], at_barrier, in_warps);
}

aw_status cpu_block_idle(const cpu_grid *grid, unsigned *rounds) {
    enum { ROUNDS_FOR_A_YIELD = 256 };
    if (++*rounds % ROUNDS_FOR_A_YIELD) return AW_OK;
    if (grid->device->lost_because) return fail(AW_ERROR_DEVICE_LOST, "another block has failed");
    os_yield();
    return AW_OK;
}
