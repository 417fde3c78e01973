// The operators of reductions and scans.
#ifndef AW_COOPERATIVE_GROUPS_OPERATORS_H
#define AW_COOPERATIVE_GROUPS_OPERATORS_H

#include "../cooperative_groups.h"

namespace cooperative_groups {

// details::update applies one to a cuda::atomic or cuda::atomic_ref, and gives the old value. Its
// {} is memory_order_relaxed, whose header the program may not have included.
#define AW_OPERATOR_(name, result, fetch)                          \
    template <class T> struct name {                               \
        AW_MEMBER_ T operator()(T a, T b) const { return result; } \
    };                                                             \
    namespace details {                                            \
    template <class Atomic, class T, class U>                      \
    AW_INLINE_ T update(Atomic &atomic, T value, name<U>) {        \
        return atomic.fetch(value, {});                            \
    }                                                              \
    }

AW_OPERATOR_(plus, a + b, fetch_add)
AW_OPERATOR_(less, b < a ? b : a, fetch_min)
AW_OPERATOR_(greater, a < b ? b : a, fetch_max)
AW_OPERATOR_(bit_and, a &b, fetch_and)
AW_OPERATOR_(bit_or, a | b, fetch_or)
AW_OPERATOR_(bit_xor, a ^ b, fetch_xor)
#undef AW_OPERATOR_

namespace details {

template <class Atomic, class T, class Operator>
AW_INLINE_ T update(Atomic &atomic, T value, Operator combine) {
    T old = atomic.load({});
    while (!atomic.compare_exchange_weak(old, combine(old, value), {}, {})) continue;
    return old;
}

AW_INLINE_ thread_block_tile<32> this_warp() { return tiled_partition<32>(this_thread_block()); }

// Hillis and Steele's inclusive scan, of the group's first `count` threads.
template <class Group, class T, class Operator>
AW_INLINE_ T scan_in_warp(const Group &group, unsigned count, T value, Operator combine) {
    for (unsigned distance = 1; distance < count; distance *= 2) {
        T earlier = group.shfl_up(value, distance);
        if (distance <= group.thread_rank()) value = combine(earlier, value);
    }
    return value;
}

} // namespace details
} // namespace cooperative_groups

#endif
