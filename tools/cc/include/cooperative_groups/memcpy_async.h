// A copy that a group's threads share. Each does its part at once, so waiting is only a barrier.
#ifndef AW_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H
#define AW_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H
#pragma clang system_header

#include "../cooperative_groups.h"

namespace cooperative_groups {
namespace details {

template <size_t Piece, class Group>
AW_INLINE_ void copy_in_pieces(const Group &group, void *to, const void *from, size_t bytes) {
    for (size_t at = group.thread_rank() * Piece; at < bytes; at += group.size() * Piece)
        __builtin_memcpy(__builtin_assume_aligned((char *)to + at, Piece),
                         __builtin_assume_aligned((const char *)from + at, Piece), Piece);
}

} // namespace details

template <class Group, class T, class Bytes>
AW_INLINE_ void memcpy_async(const Group &group, T *to, const T *from, const Bytes &bytes) {
    size_t alignment = (size_t)to | (size_t)from | size_t(bytes);
    if (alignment % 16 == 0)
        details::copy_in_pieces<16>(group, to, from, bytes);
    else if (alignment % 4 == 0)
        details::copy_in_pieces<4>(group, to, from, bytes);
    else
        details::copy_in_pieces<1>(group, to, from, bytes);
}

template <class Group, class T, class ToCount, class FromCount>
AW_INLINE_ void memcpy_async(const Group &group, T *to, const ToCount &to_count, const T *from,
                             const FromCount &from_count) {
    size_t count = size_t(to_count) < size_t(from_count) ? size_t(to_count) : size_t(from_count);
    cooperative_groups::memcpy_async(group, to, from, count * sizeof(T));
}

template <class Group> AW_INLINE_ void wait(const Group &group) { group.sync(); }
template <unsigned Stages, class Group> AW_INLINE_ void wait_prior(const Group &group) {
    group.sync();
}

} // namespace cooperative_groups

#endif
