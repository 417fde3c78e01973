// Groups of any lanes of one warp, which are chosen while the kernel runs.
#ifndef AW_COOPERATIVE_GROUPS_PARTITIONS_H
#define AW_COOPERATIVE_GROUPS_PARTITIONS_H

#include "aw_tiles.h"

namespace cooperative_groups {

class coalesced_group : public thread_group {
  public:
    AW_MEMBER_ void sync() const { __syncwarp(mask_); }
    AW_MEMBER_ unsigned size() const { return size_; }
    AW_MEMBER_ unsigned num_threads() const { return size_; }
    AW_MEMBER_ unsigned thread_rank() const { return rank_; }
    AW_MEMBER_ unsigned meta_group_rank() const { return meta_rank_; }
    AW_MEMBER_ unsigned meta_group_size() const { return meta_size_; }

    template <class T> AW_MEMBER_ T shfl(T value, unsigned source) const {
        unsigned lane = lane_of(source);
        return details::word_by_word(value,
                                     [&](unsigned w) { return __shfl_sync(mask_, w, lane); });
    }
    template <class T> AW_MEMBER_ T shfl_up(T value, unsigned by) const {
        return shfl(value, by <= rank_ ? rank_ - by : rank_);
    }
    template <class T> AW_MEMBER_ T shfl_down(T value, unsigned by) const {
        return shfl(value, by < size_ - rank_ ? rank_ + by : rank_);
    }

    AW_MEMBER_ int any(int vote) const { return __any_sync(mask_, vote); }
    AW_MEMBER_ int all(int vote) const { return __all_sync(mask_, vote); }
    AW_MEMBER_ unsigned ballot(int vote) const { return by_rank(__ballot_sync(mask_, vote)); }

    template <class T> AW_MEMBER_ unsigned match_any(T value) const {
        return by_rank(__match_any_sync(mask_, value));
    }
    template <class T> AW_MEMBER_ unsigned match_all(T value, int &all_match) const {
        return by_rank(__match_all_sync(mask_, value, &all_match));
    }

  private:
    friend details::access;
    unsigned meta_rank_, meta_size_;

    AW_MEMBER_ coalesced_group(unsigned mask, unsigned meta_rank, unsigned meta_size)
        : thread_group(__popc(mask), __popc(mask & details::lanes_below()), mask),
          meta_rank_(meta_rank), meta_size_(meta_size) {}

    // A binary search for the lane that has `rank` members below it.
    AW_MEMBER_ unsigned lane_of(unsigned rank) const {
        if (rank == 0) return __ffs(mask_) - 1;
        if (size_ == 32) return rank;
        unsigned lane = 0;
#pragma unroll
        for (unsigned step = 16; step; step /= 2)
            if (unsigned(__popc(mask_ << (32 - lane - step))) <= rank) lane += step;
        return lane;
    }

    // From a bit for each lane to a bit for each member.
    AW_MEMBER_ unsigned by_rank(unsigned lanes) const {
        if (size_ == 32) return lanes;
        unsigned ranks = 0;
        for (unsigned rest = mask_, bit = 1; rest; rest &= rest - 1, bit *= 2)
            if (lanes & rest & -rest) ranks |= bit;
        return ranks;
    }
};

AW_INLINE_ coalesced_group coalesced_threads() {
    return details::access::make<coalesced_group>(__activemask(), 0u, 1u);
}

namespace details {

AW_INLINE_ unsigned lanes_of(const coalesced_group &group) { return access::mask(group); }

template <unsigned Size> AW_INLINE_ unsigned lanes_of(const tile_in_warp<Size> &group) {
    return access::mask(group);
}

// The parts are ranked by their first lanes.
template <class Label> AW_INLINE_ coalesced_group part_with(unsigned parent, Label label) {
    unsigned mask = __match_any_sync(parent, label), first = mask & -mask;
    unsigned firsts = __ballot_sync(parent, first == 1u << lane());
    return access::make<coalesced_group>(mask, __popc(firsts & (first - 1)), __popc(firsts));
}

AW_INLINE_ void check_tile_size(unsigned size) {
    if (size == 0 || size > 32 || (size & (size - 1))) __builtin_trap();
}

} // namespace details

template <class Group> AW_INLINE_ coalesced_group binary_partition(const Group &parent, bool side) {
    unsigned lanes = details::lanes_of(parent), yes = __ballot_sync(lanes, side) & lanes;
    bool is_split = yes != 0 && yes != lanes;
    return details::access::make<coalesced_group>(side ? yes : lanes & ~yes,
                                                  unsigned(is_split && side), is_split ? 2u : 1u);
}

template <class Group, class Label>
AW_INLINE_ coalesced_group labeled_partition(const Group &parent, Label label) {
    if constexpr (std::is_same<Label, bool>::value)
        return binary_partition(parent, label);
    else if constexpr (std::is_pointer<Label>::value)
        return details::part_with(details::lanes_of(parent), (unsigned long long)label);
    else
        return details::part_with(details::lanes_of(parent), label);
}

AW_INLINE_ coalesced_group tiled_partition(const coalesced_group &parent, unsigned size) {
    details::check_tile_size(size);
    return details::part_with(details::lanes_of(parent), parent.thread_rank() / size);
}

AW_INLINE_ thread_group tiled_partition(const thread_group &parent, unsigned size) {
    details::check_tile_size(size);
    unsigned lanes = details::access::mask(parent), rank = unsigned(parent.thread_rank());
    if (lanes) return details::part_with(lanes, rank / size);
    // The last tile of a block may be short.
    unsigned left = unsigned(parent.size()) - (rank - rank % size);
    return details::access::make<thread_group>(left < size ? left : size, rank % size,
                                               details::tile_mask(size));
}

} // namespace cooperative_groups

#endif
