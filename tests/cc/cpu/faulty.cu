// A kernel for the debugger and the sanitizer. The argument picks an access to go one too far.
#include "check.h"

#include <string.h>

__device__ int table[10];

__device__ int twice(int value) {
    int doubled = 2 * value;
    return doubled; // in a function
}

__global__ void faulty(int *out, int4 beyond) {
    __shared__ int tile[10];
    extern __shared__ int more[];
    int t = threadIdx.x, square = t * t;
    tile[t + beyond.x] = square; // static
    more[t + beyond.y] = t;      // dynamic
    __syncthreads();
    int mirrored = tile[9 - t];
    out[t + beyond.z] = twice(mirrored) + more[t]; // global
    table[t + beyond.w] = mirrored;                // variable
}

int main(int argc, char **argv) {
    auto is = [&](const char *name) { return int(argc > 1 && !strcmp(argv[1], name)); };
    int *out, first;
    if (is("pooled"))
        CHECK(cudaMallocAsync(&out, 10 * sizeof(int), 0) == cudaSuccess);
    else
        CHECK(cudaMalloc(&out, 10 * sizeof(int)) == cudaSuccess);
    const int4 beyond = {is("static"), is("dynamic"), is("global") + is("pooled"), is("variable")};
    faulty<<<1, 10, 10 * sizeof(int)>>>(out, beyond);
    CHECK(cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost) == cudaSuccess);
    CHECK(first == 162);
    CHECK(cudaFree(out) == cudaSuccess);
}
