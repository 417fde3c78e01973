// Reductions over a tile or a coalesced group.
#ifndef AW_COOPERATIVE_GROUPS_REDUCE_H
#define AW_COOPERATIVE_GROUPS_REDUCE_H
#pragma clang system_header

#include "aw_operators.h"

namespace cooperative_groups {
namespace details {

// From sm_80, one instruction reduces integers.
#if __CUDA_ARCH__ >= 800
#define AW_IN_HARDWARE_(Operator, T, operation)                                 \
    AW_INLINE_ bool reduce_in_hardware(unsigned lanes, T &value, Operator<T>) { \
        value = __nvvm_redux_sync_##operation(value, lanes);                    \
        return true;                                                            \
    }
#define AW_BOTH_SIGNS_(Operator, if_signed, if_unsigned) \
    AW_IN_HARDWARE_(Operator, int, if_signed) AW_IN_HARDWARE_(Operator, unsigned, if_unsigned)
AW_BOTH_SIGNS_(plus, add, add)
AW_BOTH_SIGNS_(less, min, umin)
AW_BOTH_SIGNS_(greater, max, umax)
AW_BOTH_SIGNS_(bit_and, and, and)
AW_BOTH_SIGNS_(bit_or, or, or)
AW_BOTH_SIGNS_(bit_xor, xor, xor)
#undef AW_BOTH_SIGNS_
#undef AW_IN_HARDWARE_
#endif

template <class T, class Operator> AW_INLINE_ bool reduce_in_hardware(unsigned, T &, Operator) {
    return false;
}

template <unsigned Size, class T, class Operator>
AW_INLINE_ T reduce(const tile_in_warp<Size> &tile, T value, Operator combine) {
    if (Size == 32 && reduce_in_hardware(~0u, value, combine)) return value;
#pragma unroll
    for (unsigned distance = Size / 2; distance; distance /= 2)
        value = combine(value, tile.shfl_xor(value, distance));
    return value;
}

template <unsigned Size, class T, class Operator>
AW_INLINE_ T reduce(const tile_of_warps<Size> &tile, T value, Operator combine) {
    constexpr unsigned WARPS = Size / 32;
    value = tile.from_warp(lane() % WARPS, details::reduce(this_warp(), value, combine), 0);
    return details::reduce(tiled_partition<WARPS>(this_warp()), value, combine);
}

template <class T, class Operator>
AW_INLINE_ T reduce(const coalesced_group &group, T value, Operator combine) {
    if (reduce_in_hardware(lanes_of(group), value, combine)) return value;
    if (group.size() == 32) return details::reduce(this_warp(), value, combine);
    return group.shfl(scan_in_warp(group, group.size(), value, combine), group.size() - 1);
}

} // namespace details

template <class Group, class T, class Operator>
AW_INLINE_ T reduce(const Group &group, T value, Operator combine) {
    return details::reduce(group, value, combine);
}

template <class Group, class Atomic, class T, class Operator>
AW_INLINE_ void reduce_update_async(const Group &group, Atomic &&atomic, T value,
                                    Operator combine) {
    value = details::reduce(group, value, combine);
    if (group.thread_rank() == 0) details::update(atomic, value, combine);
}

template <class Group, class Destination, class T, class Operator>
AW_INLINE_ void reduce_store_async(const Group &group, Destination &&to, T value,
                                   Operator combine) {
    value = details::reduce(group, value, combine);
    if (group.thread_rank() != 0) return;
    if constexpr (std::is_pointer<details::value_of<Destination>>::value)
        *to = value;
    else
        to.store(value, {});
}

} // namespace cooperative_groups

#endif
