// Thrust, CUB and libcu++ as their packages ship them, through HIP's names too.
#include "check.h"

#include <cuda/atomic>
#include <hipcub/hipcub.hpp>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/scan.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace cub = hipcub; // as programs that began in CUDA say

constexpr int COUNT = 5000, THREADS = 96; // the scans span several blocks

__global__ void scan_blocks(const int *in, int *out, int *total) {
    using Scan = hipcub::BlockScan<int, THREADS>;
    __shared__ Scan::TempStorage storage;
    int sum;
    Scan(storage).InclusiveSum(in[threadIdx.x], out[threadIdx.x], sum);
    auto *shared_total = reinterpret_cast<cuda::atomic<int, cuda::thread_scope_device> *>(total);
    if (threadIdx.x == 0) shared_total->fetch_add(sum);
}

static std::vector<int> on_host(const thrust::device_vector<int> &values) {
    std::vector<int> copy(values.size());
    thrust::copy(values.begin(), values.end(), copy.begin());
    return copy;
}

int main() {
    std::vector<int> values(COUNT), sums(COUNT);
    unsigned seed = 1;
    for (int &value : values) value = int((seed = seed * 1664525 + 1013904223) >> 22) - 500;
    std::partial_sum(values.begin(), values.end(), sums.begin());
    thrust::device_vector<int> in(values), out(COUNT);
    int *from = in.data().get(), *to = out.data().get();

    thrust::inclusive_scan(thrust::hip::par, from, from + COUNT, to);
    CHECK(on_host(out) == sums);

    thrust::device_vector<int> total(1);
    scan_blocks<<<2, THREADS>>>(from, to, total.data().get());
    CHECK(on_host(out) == sums && total[0] == 2 * sums[THREADS - 1]);
}
