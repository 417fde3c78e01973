// The groups that a launch makes, and thread_group, which can stand for any part of a block.
#ifndef AW_COOPERATIVE_GROUPS_GROUPS_H
#define AW_COOPERATIVE_GROUPS_GROUPS_H

#include <type_traits>

#define AW_MEMBER_ __device__ __forceinline__

namespace cooperative_groups {
namespace details {

template <class T> using value_of = typename std::decay<T>::type;

// Any value, as words that can be passed between threads.
template <class T> struct storage_for { unsigned words[(sizeof(T) + 3) / 4]; };

template <class T> AW_INLINE_ storage_for<T> stored(const T &value) {
    storage_for<T> storage = {};
    __builtin_memcpy(&storage, &value, sizeof value);
    return storage;
}

template <class T> AW_INLINE_ T restored(const storage_for<T> &storage) {
    struct Bytes {
        unsigned char bytes[sizeof(T)];
    };
    union Either {
        Bytes bytes;
        T value;
        __device__ Either() : bytes() {}
    } either;
    __builtin_memcpy(&either.bytes, &storage, sizeof(T));
    return either.value;
}

template <class T, class Move> AW_INLINE_ T word_by_word(const T &value, Move move) {
    storage_for<T> storage = stored(value);
#pragma unroll
    for (unsigned &word : storage.words) word = move(word);
    return restored<T>(storage);
}

AW_INLINE_ unsigned lane() { return __nvvm_read_ptx_sreg_laneid(); }
AW_INLINE_ unsigned lanes_below() { return __nvvm_read_ptx_sreg_lanemask_lt(); }
AW_INLINE_ unsigned block_threads() { return blockDim.x * blockDim.y * blockDim.z; }

AW_INLINE_ unsigned rank_in_block() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

// What tiles of several warps need in shared memory.
struct tile_memory {
    unsigned arrivals[32];    // a tile of n threads counts in element 1024 / n + its place
    unsigned messages[32][2]; // one for each warp
};

AW_INLINE_ tile_memory *prepared(tile_memory *memory) {
    for (unsigned i = rank_in_block(); i < 32; i += block_threads()) memory->arrivals[i] = 0;
    __syncthreads();
    return memory;
}

// A barrier for some warps of a block. The count of arrivals only grows, and each use of the
// barrier ends when it reaches the next multiple of the number of warps.
AW_INLINE_ void meet_warps(unsigned *arrivals, unsigned warps) {
    __syncwarp();
    if (lane() == 0) {
        __threadfence_block();
        unsigned goal = (atomicAdd(arrivals, 1u) | (warps - 1)) + 1;
        while (int(__atomic_load_n(arrivals, __ATOMIC_RELAXED) - goal) < 0)
            if (__aw_backend() != 0) __nanosleep(1); // lets the block's other warps run
        __threadfence_block();
    }
    __syncwarp();
}

struct access;

} // namespace details

class thread_group {
  public:
    AW_MEMBER_ unsigned long long size() const { return size_; }
    AW_MEMBER_ unsigned long long num_threads() const { return size_; }
    AW_MEMBER_ unsigned long long thread_rank() const { return rank_; }
    AW_MEMBER_ bool is_valid() const { return true; }

    AW_MEMBER_ void sync() const {
        if (mask_)
            __syncwarp(mask_);
        else if (arrivals_)
            details::meet_warps(arrivals_, size_ / 32);
        else
            __syncthreads();
    }

  protected:
    friend details::access;
    unsigned size_, rank_;
    unsigned mask_;      // zero unless the group lies within a warp
    unsigned *arrivals_; // null unless it is a tile of several warps

    AW_MEMBER_ thread_group(unsigned size, unsigned rank, unsigned mask,
                            unsigned *arrivals = nullptr)
        : size_(size), rank_(rank), mask_(mask), arrivals_(arrivals) {}
};

template <unsigned MaxBlockSize = 1024> struct block_tile_memory : details::tile_memory {};

class thread_block : public thread_group {
  public:
    struct arrival_token {};

    AW_MEMBER_ static void sync() { __syncthreads(); }
    AW_MEMBER_ static arrival_token barrier_arrive() { return {}; }
    AW_MEMBER_ static void barrier_wait(arrival_token &&) { __syncthreads(); }
    AW_MEMBER_ static unsigned size() { return details::block_threads(); }
    AW_MEMBER_ static unsigned num_threads() { return size(); }
    AW_MEMBER_ static unsigned thread_rank() { return details::rank_in_block(); }
    AW_MEMBER_ static dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
    AW_MEMBER_ static dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
    AW_MEMBER_ static dim3 group_dim() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
    AW_MEMBER_ static dim3 dim_threads() { return group_dim(); }

  private:
    friend details::access;
    details::tile_memory *memory_;
    bool has_memory_; // the compiler cannot tell that an address in shared memory is not null

    AW_MEMBER_ thread_block(details::tile_memory *memory, bool has_memory)
        : thread_group(size(), thread_rank(), 0), memory_(memory), has_memory_(has_memory) {}
};

class grid_group {
  public:
    __device__ void sync() const __attribute__((
        unavailable("anywarp has no grid-wide barrier: end the kernel here, and launch another")));

    // It says whether the grid can be synchronized.
    AW_MEMBER_ bool is_valid() const { return false; }

    AW_MEMBER_ static dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
    AW_MEMBER_ static dim3 group_dim() { return dim_blocks(); }
    AW_MEMBER_ static dim3 block_index() { return thread_block::group_index(); }

    AW_MEMBER_ static dim3 dim_threads() {
        return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
    }
    AW_MEMBER_ static dim3 thread_index() {
        return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                    blockIdx.z * blockDim.z + threadIdx.z);
    }
    AW_MEMBER_ static unsigned long long num_blocks() {
        return (unsigned long long)gridDim.x * (gridDim.y * gridDim.z);
    }
    AW_MEMBER_ static unsigned long long block_rank() {
        return (unsigned long long)(blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    AW_MEMBER_ static unsigned long long size() { return num_blocks() * thread_block::size(); }
    AW_MEMBER_ static unsigned long long num_threads() { return size(); }
    AW_MEMBER_ static unsigned long long thread_rank() {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }
};

// The one way in to the groups' constructors and private members.
struct details::access {
    template <class Group, class... Parts> AW_MEMBER_ static Group make(Parts... parts) {
        return Group(parts...);
    }
    AW_MEMBER_ static unsigned mask(const thread_group &group) { return group.mask_; }
    AW_MEMBER_ static bool has_memory(const thread_block &block) { return block.has_memory_; }
    template <class Group> AW_MEMBER_ static tile_memory *memory(const Group &group) {
        return group.memory_;
    }
};

AW_INLINE_ grid_group this_grid() { return {}; }

AW_INLINE_ thread_block this_thread_block() {
    return details::access::make<thread_block>(nullptr, false);
}

template <unsigned MaxBlockSize>
AW_INLINE_ thread_block this_thread_block(block_tile_memory<MaxBlockSize> &memory) {
    return details::access::make<thread_block>(details::prepared(&memory), true);
}

} // namespace cooperative_groups

#endif
