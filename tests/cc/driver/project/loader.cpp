#include <cstdio>
#include <cuda.h>
#include <cuda_runtime.h>

int main() {
    static char text[1 << 20];
    std::FILE *file = std::fopen("kernel.ptx", "r");
    if (!file || !std::fread(text, 1, sizeof text - 1, file)) return 1;

    int number = 7, *on_device;
    CUmodule modules[2];
    if (cudaMalloc(&on_device, sizeof number) || cuModuleLoad(&modules[0], "kernel.fatbin") ||
        cuModuleLoadData(&modules[1], text))
        return 1;
    cudaMemcpy(on_device, &number, sizeof number, cudaMemcpyHostToDevice);
    for (CUmodule module : modules) {
        CUfunction square;
        void *arguments[] = {&on_device};
        if (cuModuleGetFunction(&square, module, "square_it")) return 1;
        cuLaunchKernel(square, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr);
        cudaMemcpy(&number, on_device, sizeof number, cudaMemcpyDeviceToHost);
        std::printf("%d\n", number);
    }
}
