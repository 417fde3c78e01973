#include <cstdio>
#include <cuda_runtime.h>

void square(int *on_device);

int main() {
    int number = 7, *on_device;
    if (cudaMalloc(&on_device, sizeof number)) return 1;
    cudaMemcpy(on_device, &number, sizeof number, cudaMemcpyHostToDevice);
    square(on_device);
    if (cudaMemcpy(&number, on_device, sizeof number, cudaMemcpyDeviceToHost)) return 1;
    std::printf("%d\n", number);
}
