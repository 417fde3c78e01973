// Cooperative groups: the threads of a block, and its tiles and other parts.
#ifndef AW_COOPERATIVE_GROUPS_H
#define AW_COOPERATIVE_GROUPS_H
#pragma clang system_header

#include "cooperative_groups/aw_groups.h"
#include "cooperative_groups/aw_partitions.h"
#include "cooperative_groups/aw_tiles.h"

namespace cooperative_groups {

template <class Group> AW_INLINE_ void sync(const Group &group) { group.sync(); }
template <class Group> AW_INLINE_ void synchronize(const Group &group) { group.sync(); }

template <class Group> AW_INLINE_ auto thread_rank(const Group &group) -> decltype(group.size()) {
    return group.thread_rank();
}

template <class Group> AW_INLINE_ auto group_size(const Group &group) -> decltype(group.size()) {
    return group.size();
}

template <class Group, class Function, class... Arguments>
AW_INLINE_ void invoke_one(const Group &group, Function &&function, Arguments &&...arguments) {
    if (group.thread_rank() == 0) function(static_cast<Arguments &&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
AW_INLINE_ auto invoke_one_broadcast(const Group &group, Function &&function,
                                     Arguments &&...arguments)
    -> details::value_of<decltype(function(static_cast<Arguments &&>(arguments)...))> {
    using Result = details::value_of<decltype(function(static_cast<Arguments &&>(arguments)...))>;
    details::storage_for<Result> result = {};
    if (group.thread_rank() == 0)
        result = details::stored<Result>(function(static_cast<Arguments &&>(arguments)...));
    return details::restored<Result>(group.shfl(result, 0));
}

} // namespace cooperative_groups

#endif
