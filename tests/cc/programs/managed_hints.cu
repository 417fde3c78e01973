// Managed variables as symbols, and hints about managed memory in the forms of CUDA 12 and 13.
#include "check.h"

#define WORKS(call) CHECK((call) == cudaSuccess)

__managed__ int step = 2;
__global__ void advance(int *x) { x[threadIdx.x] += step; }

int main() {
    int *x;
    CHECK(step == 2);
    WORKS(cudaMallocManaged(&x, 32 * sizeof *x));
    for (int i = 0; i < 32; i++) x[i] = i;
    int five = 5;
    WORKS(cudaMemcpyToSymbol(step, &five, sizeof five));
    int can_prefetch;
    WORKS(cudaDeviceGetAttribute(&can_prefetch, cudaDevAttrConcurrentManagedAccess, 0));
    if (can_prefetch) {
        WORKS(cudaMemAdvise(x, 128, cudaMemAdviseSetPreferredLocation, 0));
        WORKS(cudaMemPrefetchAsync(x, 128, cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0));
    }
    advance<<<1, 32>>>(x);
    if (can_prefetch) WORKS(cudaMemPrefetchAsync(x, 128, cudaCpuDeviceId));
    WORKS(cudaDeviceSynchronize());
    CHECK(x[31] == 36 && step == 5);
    WORKS(cudaDeviceReset());
    CHECK(step == 2);
}
