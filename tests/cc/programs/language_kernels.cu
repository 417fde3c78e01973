// The kernels that check the language when it is compiled at run time, which is the same language.
#include <float.h>
#include <initializer_list>

#include "../../conformance/language.cu"

#undef CHECK
#include "check.h"

static int first_failed_line(void (*kernel)(int *), dim3 grid, dim3 block,
                             size_t shared_bytes = 0) {
    int line = 0, *on_device;
    CHECK(cudaMalloc(&on_device, sizeof line) == cudaSuccess);
    CHECK(cudaMemset(on_device, 0, sizeof line) == cudaSuccess);
    kernel<<<grid, block, shared_bytes>>>(on_device);
    CHECK(cudaGetLastError() == cudaSuccess);
    CHECK(cudaMemcpy(&line, on_device, sizeof line, cudaMemcpyDeviceToHost) == cudaSuccess);
    CHECK(cudaFree(on_device) == cudaSuccess);
    return line;
}

static void run(void (*kernel)(int *), dim3 grid, dim3 block, size_t shared_bytes = 0) {
    int line = first_failed_line(kernel, grid, block, shared_bytes);
    if (line) fprintf(stderr, "language.cu:%d: the check fails\n", line);
    CHECK(line == 0);
}

int main() {
    run(barriers, {2, 2}, {5, 7, 3});
    run(early_exit, 2, 256);
    run(dynamic_shared, 2, 128, 1024);
    for (auto kernel : {shuffles, votes, warp_reductions, atomics}) run(kernel, 2, 128);
    run(short_warp, 2, 40);
    for (auto kernel : {types, integers, packed_integers, memory_forms, maths, half_arithmetic})
        run(kernel, 1, 1);
    run(half_conversions, 256, 256);
    run(bfloat16_conversions, 256, 256);
    CHECK(first_failed_line(always_fails, 1, 1) > 0);
}
