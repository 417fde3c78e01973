// malloc and free. Blocks are cut from one heap in powers of two, and a freed one waits on the
// stack of its size. There are no locks, on which the lanes of a wave would wait for each other.
#include "amd.h"

namespace {

// Rounding can double a block, and this still holds all that CUDA's default of 8 MiB does.
constexpr unsigned HEAP_ORDER = 25, SMALLEST_ORDER = 5;

struct alignas(16) Header {
    u64 next;
    unsigned order; // the block has 2^order bytes
};

// The top of a stack is a header's address, and above it a count of changes, against ABA.
constexpr u64 ONE_CHANGE = u64(1) << 44;

Header *header_in(u64 top) { return (Header *)(top % ONE_CHANGE * sizeof(Header)); }
u64 top_after(u64 old, u64 next) { return (old & -ONE_CHANGE) + ONE_CHANGE + next % ONE_CHANGE; }

Header heap[(u64(1) << HEAP_ORDER) / sizeof(Header)];
u64 used_bytes, free_stacks[HEAP_ORDER + 1];

template <int order> u64 load(u64 &word) {
    return __scoped_atomic_load_n(&word, order, __MEMORY_SCOPE_DEVICE);
}

template <int order, int order_of_failure> bool replace(u64 &word, u64 &expected, u64 wanted) {
    return __scoped_atomic_compare_exchange_n(&word, &expected, wanted, false, order,
                                              order_of_failure, __MEMORY_SCOPE_DEVICE);
}

Header *pop(u64 &stack) {
    u64 top = load<__ATOMIC_ACQUIRE>(stack);
    while (Header *block = header_in(top)) {
        u64 next = load<__ATOMIC_RELAXED>(block->next);
        if (replace<__ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE>(stack, top, top_after(top, next)))
            return block;
    }
    return nullptr;
}

// A request that does not fit takes nothing, so that a smaller one still may.
Header *cut(unsigned order) {
    const u64 bytes = u64(1) << order;
    for (u64 start = load<__ATOMIC_RELAXED>(used_bytes); start + bytes <= sizeof heap;) {
        if (!replace<__ATOMIC_RELAXED, __ATOMIC_RELAXED>(used_bytes, start, start + bytes))
            continue;
        Header *block = &heap[start / sizeof(Header)];
        block->order = order;
        return block;
    }
    return nullptr;
}

} // namespace

extern "C" __attribute__((noinline)) void *malloc(__SIZE_TYPE__ bytes) {
    if (bytes > sizeof heap - sizeof(Header)) return nullptr;
    unsigned order = SMALLEST_ORDER;
    while (u64(1) << order < bytes + sizeof(Header)) order++;
    Header *block = pop(free_stacks[order]);
    if (!block) block = cut(order);
    while (!block && order < HEAP_ORDER) block = pop(free_stacks[++order]);
    return block ? block + 1 : nullptr;
}

extern "C" __attribute__((noinline)) void free(void *pointer) {
    if (!pointer) return;
    Header *block = (Header *)pointer - 1;
    u64 &stack = free_stacks[block->order], top = load<__ATOMIC_RELAXED>(stack);
    do __scoped_atomic_store_n(&block->next, top, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
    while (!replace<__ATOMIC_RELEASE, __ATOMIC_RELAXED>(
        stack, top, top_after(top, u64(block) / sizeof(Header))));
}
