/* The functions that HIP has and CUDA's runtime has not, or that behave differently there. */
#include "expect.h"

#include <hip/hip_runtime.h>
#include <hipsolver/hipsolver.h>
#include <string.h>

static void untyped_addresses(void) {
    unsigned *device, words[6] = {1};
    OK(hipMalloc((void **)&device, 2 * sizeof words));
    OK(hipMemcpyHtoD(device, words, 4));
    OK(hipMemsetD8(device + 1, 2, 4));
    OK(hipMemsetD16(device + 2, 3, 2));
    OK(hipMemsetD32Async(device + 3, 4, 3, 0));
    OK(hipMemcpyDtoD(device + 6, device, sizeof words));
    OK(hipMemcpyDtoH(words, device + 6, sizeof words));
    EXPECT(words[0] + words[1] + words[2] + words[5], 1 + 0x02020202 + 0x00030003 + 4);
    OK(hipFree(device));
}

/* CUDA's driver keeps its failures from cudaGetLastError. */
static void every_failure_is_the_last_error(void) {
    hipDevice_t device;
    EXPECT(hipDeviceGet(&device, 1000), hipErrorInvalidDevice);
    EXPECT(hipGetLastError(), hipErrorInvalidDevice);
    EXPECT(strcmp(hipGetErrorName(hipErrorMemoryAllocation), "hipErrorOutOfMemory"), 0);
}

static void solver_with_work_space(void) {
    hipsolverHandle_t solver;
    double numbers[] = {4, 12}, *device, *work;
    int size = 0, *info;
    OK(hipsolverCreate(&solver));
    OK(hipMalloc((void **)&device, sizeof numbers));
    OK(hipMalloc((void **)&info, sizeof *info));
    OK(hipMemcpyHtoD(device, numbers, sizeof numbers));
    OK(hipsolverDpotrs_bufferSize(solver, HIPSOLVER_FILL_MODE_LOWER, 1, 1, device, 1, device + 1, 1,
                                  &size));
    OK(hipMalloc((void **)&work, (size_t)size * sizeof *work));
    OK(hipsolverDpotrf(solver, HIPSOLVER_FILL_MODE_LOWER, 1, device, 1, work, size, info));
    OK(hipsolverDpotrs(solver, HIPSOLVER_FILL_MODE_LOWER, 1, 1, device, 1, device + 1, 1, work,
                       size, info));
    OK(hipMemcpyDtoH(numbers, device, sizeof numbers));
    EXPECT(numbers[0] == 2 && numbers[1] == 3, 1);
    OK(hipsolverDestroy(solver));
}

static void batched_solver_with_work_space(void) {
    const hipsolverFillMode_t lower = HIPSOLVER_FILL_MODE_LOWER;
    hipsolverHandle_t solver;
    struct {
        double *a[2], *b[2], numbers[4], work;
        int infos[2];
    } host = {.numbers = {4, 16, 12, 80}}, *device;
    int size = 0;
    OK(hipsolverCreate(&solver));
    OK(hipMalloc((void **)&device, sizeof host));
    for (int i = 0; i < 2; i++) host.a[i] = device->numbers + i, host.b[i] = host.a[i] + 2;
    OK(hipMemcpyHtoD(device, &host, sizeof host));
    OK(hipsolverDpotrsBatched_bufferSize(solver, lower, 1, 1, device->a, 1, device->b, 1, &size,
                                         2));
    EXPECT(size, 1);
    OK(hipsolverDpotrfBatched(solver, lower, 1, device->a, 1, &device->work, size, device->infos,
                              2));
    OK(hipMemsetD32(device->infos, 7, 2));
    OK(hipsolverDpotrsBatched(solver, lower, 1, 1, device->a, 1, device->b, 1, &device->work, size,
                              device->infos, 2));
    OK(hipMemcpyDtoH(&host, device, sizeof host));
    EXPECT(host.numbers[2] == 3 && host.numbers[3] == 5, 1);
    EXPECT(host.infos[0] | host.infos[1], 0);
    OK(hipsolverDestroy(solver));
}

int main(void) {
    hipDeviceProp_t device;
    OK(hipInit(0));
    OK(hipGetDeviceProperties(&device, 0));
    EXPECT(puts(device.gcnArchName) > 1, 1);
    untyped_addresses();
    every_failure_is_the_last_error();
    solver_with_work_space();
    batched_solver_with_work_space();
    OK(hipDeviceReset());
}
