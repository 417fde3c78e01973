// Each kind of group against sums that a plain loop gives.
#include "check.h"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

constexpr unsigned THREADS = 256;

__device__ int failed_line;
#define EXPECT(...) ((__VA_ARGS__) ? 0 : atomicCAS(&failed_line, 0, __LINE__))

// x -> scale * x + shift. Composing these depends on their order, and they fill three words.
struct Affine {
    unsigned scale, shift, steps;
};

struct Compose {
    __device__ Affine operator()(Affine a, Affine b) const {
        return {a.scale * b.scale, a.shift * b.scale + b.shift, a.steps + b.steps};
    }
};

// What the functions that update an atomic need of one.
struct Counter {
    unsigned *value;
    __device__ unsigned fetch_add(unsigned more, int) { return atomicAdd(value, more); }
};

__device__ unsigned sum_through_memory(cg::thread_group group, unsigned *slots, unsigned value) {
    slots[group.thread_rank()] = value;
    group.sync();
    unsigned total = 0;
    for (unsigned i = 0; i < group.size(); i++) total += slots[i];
    cg::sync(group);
    return total;
}

template <class Group> __device__ __forceinline__ void check_collectives(const Group &group) {
    unsigned rank = group.thread_rank(), size = group.size();
    EXPECT(cg::reduce(group, rank, cg::plus<unsigned>()) == size * (size - 1) / 2);
    EXPECT(cg::reduce(group, 5.5 - rank, cg::less<double>()) == 6.5 - size);
    EXPECT(cg::exclusive_scan(group, rank + 1) == rank * (rank + 1) / 2);
    EXPECT(group.shfl(rank * 3, size - 1) == 3 * (size - 1));
    EXPECT(group.any(rank == size - 1) && !group.any(rank == size));
    EXPECT(group.all(rank < size) && !group.all(rank != size / 2));
    EXPECT(cg::invoke_one_broadcast(
               group, [&](unsigned x) { return x + size; }, 7) == size + 7);

    Affine expected = {1, 0, 0}, got = cg::inclusive_scan(group, Affine{3, rank, 1}, Compose());
    for (unsigned i = 0; i <= rank; i++) expected = Compose()(expected, {3, i, 1});
    EXPECT(got.scale == expected.scale && got.shift == expected.shift && got.steps == rank + 1);
}

template <class Group> __device__ __forceinline__ void check_lanes(const Group &group) {
    unsigned rank = group.thread_rank(), size = group.size(), members = ~0u >> (32 - size);
    EXPECT(group.shfl_up(rank, 2) == (rank >= 2 ? rank - 2 : rank));
    EXPECT(group.shfl_down(rank, 3) == (rank + 3 < size ? rank + 3 : rank));
    EXPECT(group.ballot(rank % 2) == (0xaaaaaaaa & members));
    EXPECT(group.match_any(rank % 4) == (0x11111111u << rank % 4 & members));
    int all_match;
    EXPECT(group.match_all(size, all_match) == members && all_match);
    check_collectives(group);
}

__global__ void tiles_within_warps() {
    __shared__ unsigned slots[THREADS];
    cg::thread_block block = cg::this_thread_block();
    unsigned rank = block.thread_rank();
    EXPECT(rank == threadIdx.y * 64 + threadIdx.x && block.size() == THREADS);
    EXPECT(sum_through_memory(block, slots, 2) == 2 * THREADS);
    cg::grid_group grid = cg::this_grid();
    EXPECT(grid.thread_rank() == blockIdx.y * THREADS + rank && grid.size() == 2 * THREADS);

    cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
    auto eight = cg::tiled_partition<8>(warp);
    EXPECT(warp.meta_group_rank() == rank / 32 && warp.meta_group_size() == THREADS / 32);
    EXPECT(eight.meta_group_rank() == rank % 32 / 8 && eight.meta_group_size() == 4);
    EXPECT(eight.shfl_xor(rank, 5) == (rank ^ 5) && cg::this_thread().size() == 1);
    check_lanes(warp);
    if (eight.meta_group_rank() != 1) check_lanes(eight);

    cg::thread_group four = cg::tiled_partition(block, 4);
    EXPECT(sum_through_memory(four, slots + rank / 4 * 4, rank) == rank / 4 * 16 + 6);
}

__global__ void partitions() {
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    unsigned lane = warp.thread_rank();
    cg::coalesced_group labeled = cg::labeled_partition(warp, lane % 3);
    EXPECT(labeled.thread_rank() == lane / 3 && labeled.size() == (lane % 3 == 2 ? 10 : 11));
    EXPECT(labeled.meta_group_rank() == lane % 3 && labeled.meta_group_size() == 3);
    check_lanes(labeled);

    cg::coalesced_group four = cg::tiled_partition(labeled, 4);
    EXPECT(four.thread_rank() == lane / 3 % 4 && four.meta_group_rank() == lane / 12);
    cg::coalesced_group side = cg::binary_partition(warp, lane >= 20);
    EXPECT(side.size() == (lane < 20 ? 20 : 12) && side.shfl(lane, 1) == (lane < 20 ? 1 : 21));

    // Which lanes are active together is the device's choice, but each must get a ticket of its
    // own.
    __shared__ unsigned next, holders[32];
    holders[lane] = next = 0;
    warp.sync();
    if (lane % 4) holders[cg::exclusive_scan_update(cg::coalesced_threads(), Counter{&next}, 1u)]++;
    warp.sync();
    EXPECT(holders[lane] == (lane < 24));
}

__global__ void tiles_of_warps() {
    __shared__ cg::block_tile_memory<THREADS> memory;
    __shared__ unsigned slots[THREADS];
    cg::thread_block block = cg::this_thread_block(memory);
    auto half = cg::tiled_partition<128>(block);
    if (half.meta_group_rank() == 0) {
        check_collectives(half);
    } else {
        auto quarter = cg::tiled_partition<64>(half);
        EXPECT(quarter.meta_group_rank() == block.thread_rank() / 64 - 2);
        EXPECT(sum_through_memory(quarter, slots + block.thread_rank() / 64 * 64, 3) == 192);
    }
    auto with_no_memory_given = cg::tiled_partition<64>(cg::this_thread_block());
    EXPECT(cg::reduce(with_no_memory_given, int(block.thread_rank()), cg::greater<int>()) ==
           int(block.thread_rank() | 63));
}

__device__ __attribute__((aligned(16))) char text[40] = "the threads of a group share this copy";

__global__ void copies() {
    __shared__ __attribute__((aligned(16))) char copy[40];
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    cg::memcpy_async(warp, copy, text, 32);
    cg::memcpy_async(warp, copy + 32, 4, text + 32, 100);
    cg::memcpy_async(warp, copy + 36, text + 1, 3);
    cg::wait(warp);
    unsigned lane = warp.thread_rank();
    EXPECT(copy[lane + 4] == text[lane + 4] && copy[36] == 'h' && copy[38] == ' ');
}

int main() {
    tiles_within_warps<<<dim3(1, 2), dim3(64, THREADS / 64)>>>();
    partitions<<<1, 32>>>();
    tiles_of_warps<<<2, THREADS>>>();
    copies<<<1, 32>>>();
    int line;
    CHECK(cudaMemcpyFromSymbol(&line, failed_line, sizeof line) == cudaSuccess);
    if (line) fprintf(stderr, "line %d is not so\n", line);
    CHECK(line == 0);
}
