// flags: -DHIP_API_PER_THREAD_DEFAULT_STREAM
// Only a stream other than the legacy one can be captured, so a capture shows which one 0 means.
#include "check.h"

#include <hip/hip_runtime.h>

#define WORKS(call) CHECK((call) == hipSuccess)

__device__ int total;
__global__ void add(const int *n) { total += *n; }

int main() {
    int *n, sum = 0;
    hipGraph_t graph;
    hipGraphExec_t runnable;
    WORKS(hipMalloc(&n, sizeof *n));
    WORKS(hipStreamBeginCapture(0, hipStreamCaptureModeGlobal));
    WORKS(hipMemsetD32Async(n, 21, 1));
    add<<<1, 1>>>(n);
    WORKS(hipGetLastError());
    WORKS(hipStreamEndCapture(hipStreamPerThread, &graph));
    WORKS(hipGraphInstantiate(&runnable, graph, nullptr, nullptr, 0));
    for (int i = 0; i < 2; i++) WORKS(hipGraphLaunch(runnable, 0));
    WORKS(hipMemcpyFromSymbol(&sum, HIP_SYMBOL(total), sizeof sum));
    CHECK(sum == 42);
}
