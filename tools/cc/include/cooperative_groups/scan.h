// Scans over a tile or a coalesced group.
#ifndef AW_COOPERATIVE_GROUPS_SCAN_H
#define AW_COOPERATIVE_GROUPS_SCAN_H
#pragma clang system_header

#include "aw_operators.h"

namespace cooperative_groups {
namespace details {

// The first thread's `exclusive` means nothing.
template <class T> struct prefixes { T inclusive, exclusive; };

template <class Group, class T, class Operator>
AW_INLINE_ prefixes<T> scan(const Group &group, T value, Operator combine) {
    value = scan_in_warp(group, group.size(), value, combine);
    return {value, group.shfl_up(value, 1)};
}

template <unsigned Size, class Parent, class T, class Operator,
          class = typename std::enable_if<(Size > 32)>::type>
AW_INLINE_ prefixes<T> scan(const thread_block_tile<Size, Parent> &tile, T value,
                            Operator combine) {
    constexpr unsigned WARPS = Size / 32;
    thread_block_tile<32> warp = this_warp();
    prefixes<T> own = details::scan(warp, value, combine);
    T totals =
        scan_in_warp(warp, WARPS, tile.from_warp(lane() % WARPS, own.inclusive, 31), combine);
    unsigned warps_before = tile.thread_rank() / 32;
    if (warps_before == 0) return own;
    T before = warp.shfl(totals, warps_before - 1);
    return {combine(before, own.inclusive), lane() == 0 ? before : combine(before, own.exclusive)};
}

// Adds the group's total to the atomic, and gives all its threads the old value.
template <class Group, class Atomic, class T, class Operator>
AW_INLINE_ T reserve(const Group &group, Atomic &atomic, T inclusive, Operator combine) {
    unsigned last = group.size() - 1;
    return group.shfl(group.thread_rank() == last ? update(atomic, inclusive, combine) : inclusive,
                      last);
}

} // namespace details

template <class Group, class T, class Operator = plus<T>>
AW_INLINE_ T inclusive_scan(const Group &group, T value, Operator combine = {}) {
    if constexpr (std::is_same<Group, coalesced_group>::value)
        return details::scan_in_warp(group, group.size(), value, combine);
    else if constexpr (Group::size() <= 32)
        return details::scan_in_warp(group, Group::size(), value, combine);
    else
        return details::scan(group, value, combine).inclusive;
}

template <class Group, class T, class Operator = plus<T>>
AW_INLINE_ T exclusive_scan(const Group &group, T value, Operator combine = {}) {
    T exclusive = details::scan(group, value, combine).exclusive;
    return group.thread_rank() == 0 ? T{} : exclusive;
}

template <class Group, class Atomic, class T, class Operator = plus<T>>
AW_INLINE_ T inclusive_scan_update(const Group &group, Atomic &&atomic, T value,
                                   Operator combine = {}) {
    value = cooperative_groups::inclusive_scan(group, value, combine);
    return combine(details::reserve(group, atomic, value, combine), value);
}

template <class Group, class Atomic, class T, class Operator = plus<T>>
AW_INLINE_ T exclusive_scan_update(const Group &group, Atomic &&atomic, T value,
                                   Operator combine = {}) {
    details::prefixes<T> own = details::scan(group, value, combine);
    T old = details::reserve(group, atomic, own.inclusive, combine);
    return group.thread_rank() == 0 ? old : combine(old, own.exclusive);
}

} // namespace cooperative_groups

#endif
