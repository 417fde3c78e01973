// Tiles: runs of a block's threads whose size is a power of two, known when compiling.
#ifndef AW_COOPERATIVE_GROUPS_TILES_H
#define AW_COOPERATIVE_GROUPS_TILES_H

#include "aw_groups.h"

namespace cooperative_groups {
namespace details {

AW_INLINE_ unsigned tile_mask(unsigned size) {
    return size == 32 ? ~0u : ((1u << size) - 1) << (lane() & ~(size - 1));
}

template <unsigned Size> class tile_in_warp : public thread_group {
  public:
    AW_MEMBER_ void sync() const { __syncwarp(mask()); }

    template <class T> AW_MEMBER_ T shfl(T value, int source) const {
        return word_by_word(value,
                            [=](unsigned w) { return __shfl_sync(mask(), w, source, Size); });
    }
    template <class T> AW_MEMBER_ T shfl_up(T value, unsigned by) const {
        return word_by_word(value, [=](unsigned w) { return __shfl_up_sync(mask(), w, by, Size); });
    }
    template <class T> AW_MEMBER_ T shfl_down(T value, unsigned by) const {
        return word_by_word(value,
                            [=](unsigned w) { return __shfl_down_sync(mask(), w, by, Size); });
    }
    template <class T> AW_MEMBER_ T shfl_xor(T value, unsigned by) const {
        return word_by_word(value,
                            [=](unsigned w) { return __shfl_xor_sync(mask(), w, by, Size); });
    }

    AW_MEMBER_ int any(int vote) const { return __any_sync(mask(), vote); }
    AW_MEMBER_ int all(int vote) const { return __all_sync(mask(), vote); }
    AW_MEMBER_ unsigned ballot(int vote) const { return by_rank(__ballot_sync(mask(), vote)); }

    template <class T> AW_MEMBER_ unsigned match_any(T value) const {
        return by_rank(__match_any_sync(mask(), value));
    }
    template <class T> AW_MEMBER_ unsigned match_all(T value, int &all_match) const {
        return by_rank(__match_all_sync(mask(), value, &all_match));
    }

  protected:
    AW_MEMBER_ explicit tile_in_warp(tile_memory *)
        : thread_group(Size, rank_in_block() % Size, mask()) {}

  private:
    AW_MEMBER_ static unsigned mask() { return tile_mask(Size); }
    AW_MEMBER_ static unsigned by_rank(unsigned lanes) {
        return Size == 32 ? lanes : (lanes & mask()) >> (lane() & ~(Size - 1));
    }
};

template <unsigned Size> class tile_of_warps : public thread_group {
  public:
    AW_MEMBER_ void sync() const { meet_warps(arrivals_, WARPS); }

    // Every thread must name the same source.
    template <class T> AW_MEMBER_ T shfl(T value, unsigned source) const {
        return from_warp(source % Size / 32, value, source % 32);
    }
    AW_MEMBER_ int any(int vote) const {
        return __any_sync(~0u, from_warp(lane() % WARPS, __any_sync(~0u, vote), 0));
    }
    AW_MEMBER_ int all(int vote) const { return !any(!vote); }

    // Each warp offers the value of its lane `speaker`, and each thread takes one warp's offer.
    template <class T> AW_MEMBER_ T from_warp(unsigned warp, T value, unsigned speaker) const {
        constexpr unsigned WORDS = sizeof(storage_for<T>) / 4;
        unsigned own = rank_in_block() / 32;
        unsigned *offer = memory_->messages[own],
                 *taken = memory_->messages[own / WARPS * WARPS + warp];
        storage_for<T> storage = stored(value);
#pragma unroll
        for (unsigned first = 0; first < WORDS; first += 2) {
            unsigned bytes = first + 1 < WORDS ? 8 : 4;
            if (lane() == speaker) __builtin_memcpy(offer, storage.words + first, bytes);
            sync();
            __builtin_memcpy(storage.words + first, taken, bytes);
            sync();
        }
        return restored<T>(storage);
    }

  protected:
    AW_MEMBER_ explicit tile_of_warps(tile_memory *memory)
        : thread_group(Size, rank_in_block() % Size, 0,
                       memory->arrivals + 1024 / Size + rank_in_block() / Size),
          memory_(memory) {}

  private:
    friend access;
    static constexpr unsigned WARPS = Size / 32;
    tile_memory *memory_;
};

template <unsigned Size>
using tile = typename std::conditional<Size <= 32, tile_in_warp<Size>, tile_of_warps<Size>>::type;

// Where the program gave no block_tile_memory, the whole block sets up ours as it is partitioned.
AW_INLINE_ tile_memory *memory_for_tiles(const thread_block &block) {
    if (access::has_memory(block)) return access::memory(block);
    __shared__ tile_memory ours;
    __syncthreads(); // earlier tiles may still be using it
    return prepared(&ours);
}

template <unsigned Size> AW_INLINE_ tile_memory *memory_for_tiles(const tile_of_warps<Size> &tile) {
    return access::memory(tile);
}

} // namespace details

template <unsigned Size, class Parent = void> class thread_block_tile;

template <unsigned Size> class thread_block_tile<Size, void> : public details::tile<Size> {
    static_assert(Size >= 1 && Size <= 1024 && (Size & (Size - 1)) == 0,
                  "a tile's size must be a power of two, up to 1024");

  public:
    AW_MEMBER_ static constexpr unsigned size() { return Size; }
    AW_MEMBER_ static constexpr unsigned num_threads() { return Size; }
    AW_MEMBER_ static unsigned thread_rank() { return details::rank_in_block() % Size; }
    AW_MEMBER_ unsigned meta_group_rank() const { return parent_rank_ / Size; }
    AW_MEMBER_ unsigned meta_group_size() const { return (parent_size_ + Size - 1) / Size; }

  protected:
    friend details::access;
    AW_MEMBER_ thread_block_tile(unsigned parent_size, unsigned parent_rank,
                                 details::tile_memory *memory)
        : details::tile<Size>(memory), parent_size_(parent_size), parent_rank_(parent_rank) {}

  private:
    unsigned parent_size_, parent_rank_;
};

template <unsigned Size, class Parent> class thread_block_tile : public thread_block_tile<Size> {
    friend details::access;
    AW_MEMBER_ thread_block_tile(unsigned parent_size, unsigned parent_rank,
                                 details::tile_memory *memory)
        : thread_block_tile<Size>(parent_size, parent_rank, memory) {}
};

namespace details {
template <unsigned Size> AW_INLINE_ void check_parent(const thread_block &) {}
template <unsigned Size, unsigned ParentSize>
AW_INLINE_ void check_parent(const thread_block_tile<ParentSize> &) {
    static_assert(Size <= ParentSize, "a tile cannot be larger than its parent");
}
} // namespace details

template <unsigned Size, class Parent>
AW_INLINE_ thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
    details::check_parent<Size>(parent);
    details::tile_memory *memory = nullptr;
    if constexpr (Size > 32) memory = details::memory_for_tiles(parent);
    return details::access::make<thread_block_tile<Size, Parent>>(parent.size(),
                                                                  parent.thread_rank(), memory);
}

AW_INLINE_ thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }

// Before CUDA 12, tiles of several warps were here.
namespace experimental {
template <unsigned CommunicationBytes = 8, unsigned MaxBlockSize = 1024>
using block_tile_memory = cooperative_groups::block_tile_memory<MaxBlockSize>;
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
} // namespace experimental

} // namespace cooperative_groups

#endif
