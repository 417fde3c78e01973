// The primitives on the CPU, for kernels on fibers and for functions that a region calls. A host
// thread runs one block at a time, so who is running is kept in thread-local variables.
#include "primitives.h"

#include "compile/cpu_lowered_abi.h"

// A debugger is to see the variables here, and step over the functions.
#define API extern "C" __attribute__((nodebug))
#define INLINE_API API __attribute__((always_inline))
#define HELPER static __attribute__((nodebug))

struct aw_index {
    unsigned x, y, z;
};

extern "C" {
__thread aw_index threadIdx, blockIdx, blockDim, gridDim;
__thread aw_cpu_block *aw_this_block;
__thread unsigned aw_site;
__thread bool aw_has_waited;

// The lowering defines these.
extern __thread char *aw_shared_memory;
extern const unsigned aw_warp_size;

int snprintf(char *to, __SIZE_TYPE__ capacity, const char *format, ...);
void __asan_poison_memory_region(const volatile void *start, __SIZE_TYPE__ bytes);
void __asan_unpoison_memory_region(const volatile void *start, __SIZE_TYPE__ bytes);
}

HELPER aw_index index_of(const unsigned *axes) { return {axes[0], axes[1], axes[2]}; }

HELPER unsigned this_thread() {
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

API void __aw_enter(aw_cpu_block *block, unsigned x, unsigned y, unsigned z) {
    aw_this_block = block;
    aw_shared_memory = static_cast<char *>(block->dynamic_shared);
    threadIdx = {x, y, z};
    blockIdx = index_of(block->index);
    blockDim = index_of(block->size);
    gridDim = index_of(block->grid);
}

// As aw_cpu_kernel's `run`.
API void __aw_run_threads(aw_cpu_block *block, unsigned x, unsigned y, unsigned z,
                          void (*run_thread)(aw_cpu_block *)) {
    for (; z < block->size[2]; z++, y = 0)
        for (; y < block->size[1]; y++, x = 0)
            for (; x < block->size[0]; x++) {
                __aw_enter(block, x, y, z);
                aw_has_waited = false;
                run_thread(block);
                if (aw_has_waited) return;
            }
}

INLINE_API unsigned __aw_thread_index(int axis) {
    return axis == 0 ? threadIdx.x : axis == 1 ? threadIdx.y : threadIdx.z;
}

INLINE_API unsigned __aw_block_index(int axis) { return aw_this_block->index[axis]; }
INLINE_API unsigned __aw_block_size(int axis) { return aw_this_block->size[axis]; }
INLINE_API unsigned __aw_grid_size(int axis) { return aw_this_block->grid[axis]; }
INLINE_API unsigned __aw_lane() { return this_thread() % aw_warp_size; }
INLINE_API unsigned __aw_dynamic_shared_bytes() { return aw_this_block->dynamic_shared_bytes; }
INLINE_API char *__aw_shared_memory() { return aw_shared_memory; }
API unsigned __aw_multiprocessor() { return aw_this_block->multiprocessor; }
API u64 __aw_nanoseconds() { return aw_this_block->nanoseconds(); }
API u64 __aw_clock() { return __aw_nanoseconds(); }

// A sleep may be as short as it likes. A loop that has one yields each time round.
INLINE_API void __aw_sleep(unsigned) {}

// Other threads run during a wait, and this one's identity is then put back.
HELPER void resume(aw_index own) {
    threadIdx = own;
    aw_has_waited = true;
}

API unsigned __aw_barrier_count(int vote) {
    const aw_index own = threadIdx;
    const aw_cpu_votes votes = aw_this_block->barrier(aw_this_block, this_thread(), vote);
    resume(own);
    return votes.in_favour;
}

API void __aw_barrier() { __aw_barrier_count(0); }

API void __aw_yield() {
    const aw_index own = threadIdx;
    aw_this_block->yield(aw_this_block, this_thread());
    resume(own);
}

INLINE_API void __aw_set_site(unsigned site) { aw_site = site; }

HELPER aw_cpu_exchange exchange(u64 mask, u64 value, unsigned source) {
    const aw_index own = threadIdx;
    aw_cpu_exchange lane = {mask & ~0ull >> (64 - aw_warp_size), value, 0, source, aw_site};
    aw_this_block->exchange(aw_this_block, this_thread(), &lane);
    resume(own);
    return lane;
}

API unsigned __aw_read_lane(u64 mask, unsigned bits, unsigned source_lane) {
    return unsigned(exchange(mask, bits, source_lane).value);
}

API u64 __aw_ballot(u64 mask, int vote) { return exchange(mask, vote != 0, 0).ballot; }
API u64 __aw_active_lanes() { return exchange(~0ull, 0, 0).mask; }
API void __aw_meet_lanes(u64 mask) { exchange(mask, 0, 0); }
API void __aw_lock_step() { exchange(~0ull, 0, 0); }

API void __aw_exit() {
    aw_this_block->exit(aw_this_block, this_thread());
    __builtin_unreachable();
}

API void __aw_trap() { aw_this_block->trap(aw_this_block, this_thread(), "it called __trap"); }

API void __aw_fail_assertion(const char *condition, const char *file, unsigned line, const char *,
                             __SIZE_TYPE__) {
    char why[1024];
    snprintf(why, sizeof why, "an assertion failed at %s:%u: assert(%s)", file, line, condition);
    aw_this_block->trap(aw_this_block, this_thread(), why);
}

enum { GLOBAL_SPACE = 1, SHARED_SPACE = 3, MOST_DYNAMIC_BYTES = 227 * 1024 };

// A thread's own variables and constants count as global here, where all memory is alike.
API int __aw_is_in_space(const void *pointer, int address_space) {
    const u64 offset = u64(pointer) - u64(aw_shared_memory) + AW_CPU_STATIC_SHARED_BYTES;
    const bool is_shared = offset < u64(AW_CPU_STATIC_SHARED_BYTES) + MOST_DYNAMIC_BYTES;
    return address_space == (is_shared ? SHARED_SPACE : GLOBAL_SPACE);
}

// `places` has each variable's depth and size, and then a 0.
API void __aw_fence_shared_memory(const unsigned *places) {
    if (this_thread()) return;
    enum { REACH = 64 * 1024 };
    unsigned deepest = 0;
    for (const unsigned *place = places; *place; place += 2)
        deepest = *place > deepest ? *place : deepest;
    const unsigned below = deepest + REACH < AW_CPU_STATIC_SHARED_BYTES
                               ? deepest + REACH
                               : unsigned(AW_CPU_STATIC_SHARED_BYTES);
    __asan_poison_memory_region(aw_shared_memory - below, below + MOST_DYNAMIC_BYTES);
    __asan_unpoison_memory_region(aw_shared_memory, aw_this_block->dynamic_shared_bytes);
    for (const unsigned *place = places; *place; place += 2)
        __asan_unpoison_memory_region(aw_shared_memory - place[0], place[1]);
}
