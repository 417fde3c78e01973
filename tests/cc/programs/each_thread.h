// Runs a kernel that gives a number for each thread, and compares those with what is expected.
#ifndef EACH_THREAD_H
#define EACH_THREAD_H

#include "check.h"

#include <vector>

template <class Expected>
void check_each_thread(const char *name, void (*kernel)(int *, int), dim3 size, Expected expected) {
    const int count = size.x * size.y * size.z;
    std::vector<int> got(count);
    int *out;
    CHECK(cudaMalloc(&out, count * sizeof(int)) == cudaSuccess);
    CHECK(cudaMemset(out, 0, count * sizeof(int)) == cudaSuccess);
    kernel<<<1, size, 1024>>>(out, 0);
    CHECK(cudaMemcpy(got.data(), out, count * sizeof(int), cudaMemcpyDeviceToHost) == cudaSuccess);
    CHECK(cudaFree(out) == cudaSuccess);
    for (int t = 0; t < count; t++) {
        if (got[t] == int(expected(t))) continue;
        fprintf(stderr, "%s: thread %d of %u x %u x %u has %d, not %d\n", name, t, size.x, size.y,
                size.z, got[t], int(expected(t)));
        exit(1);
    }
}

// The kernel's second argument is a 0 that no compiler can see.
#define EACH_THREAD(kernel, size, ...) \
    check_each_thread(#kernel, kernel, size, [&]([[maybe_unused]] int t) { return __VA_ARGS__; })

__device__ inline int this_thread() {
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

constexpr unsigned all_lanes = 0xffffffff;

#endif
