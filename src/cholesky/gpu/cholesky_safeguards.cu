// The loops over items.cuh. The grid's second axis goes over the members.
#include "cholesky/gpu/tasks.cuh"
#include "cholesky/items.cuh"

__global__ void do_items(safeguards guards, item_job job) {
    int64_t step = gridDim.x * int64_t(blockDim.x);
    for (int64_t member = blockIdx.y; member < guards.members; member += gridDim.y)
        for (int64_t i = blockIdx.x * int64_t(blockDim.x) + threadIdx.x; i < job.count; i += step)
            do_item(&guards, &job, member, i);
}

// Thread 0 gets those of the whole block.
__device__ pivot_sums gathered(pivot_sums own) {
    constexpr int groups = 16;
    __shared__ pivot_sums all[SUM_THREADS];
    for (int count = SUM_THREADS, step = groups; count > 1; count = step, step = 1) {
        __syncthreads();
        all[threadIdx.x] = own;
        __syncthreads();
        for (int i = threadIdx.x + step; i < count && threadIdx.x < step; i += step)
            add_pivot_sums(&own, &all[i]);
    }
    return own;
}

__global__ void __launch_bounds__(SUM_THREADS)
    inspect_items(safeguards guards, inspection job, pivot_sums *parts) {
    int64_t first = blockIdx.x * int64_t(INSPECTED);
    for (int64_t member = blockIdx.y; member < guards.members; member += gridDim.y) {
        pivot_sums own = no_pivots();
        for (int64_t i = first + threadIdx.x; i < first + INSPECTED && i < job.columns;
             i += SUM_THREADS) {
            pivot_sums more = inspect_item(&guards, &job, member, i);
            add_pivot_sums(&own, &more);
        }
        own = gathered(own);
        if (threadIdx.x == 0) parts[member * gridDim.x + blockIdx.x] = own;
    }
}

__global__ void __launch_bounds__(SUM_THREADS)
    conclude_inspection(safeguards guards, inspection job, const pivot_sums *parts, int64_t count) {
    for (int64_t member = blockIdx.y; member < guards.members; member += gridDim.y) {
        pivot_sums own = no_pivots();
        for (int64_t i = threadIdx.x; i < count; i += SUM_THREADS)
            add_pivot_sums(&own, &parts[member * count + i]);
        own = gathered(own);
        if (threadIdx.x == 0) conclude(&guards, &job, member, &own);
    }
}
