// Prints from a kernel. With an argument, an assertion fails instead.
#include <cassert>
#include <cstdio>

__global__ void print(const char *name) {
    if (threadIdx.x % 33) return;
    int count = printf("%u: %-6s|%5.2s|%*d|%.*f|%lld|%zx|%c%%|%s|%s\n", threadIdx.x, "100%", "cut",
                       4, -7, 2, 2.718, -(1LL << 40), size_t(255) << 32, 'z', name,
                       "a string that is longer than the seven words of one packet can hold");
    if (threadIdx.x == 0) printf("%d arguments\n", count);
}

__global__ void insist(int forbidden) { assert(threadIdx.x != forbidden); }

__constant__ char in_constant_memory[] = "constant";

int main(int argument_count, char **) {
    void *name;
    cudaGetSymbolAddress(&name, in_constant_memory);
    insist<<<1, 64>>>(argument_count > 1 ? 37 : -1);
    print<<<1, 64>>>(static_cast<char *>(name));
    return cudaDeviceSynchronize() != cudaSuccess;
}
