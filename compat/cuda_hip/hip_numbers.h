/* AMD's own numbers for the attributes that are asked of its driver. */
#ifndef COMPAT_CUDA_HIP_HIP_NUMBERS_H
#define COMPAT_CUDA_HIP_HIP_NUMBERS_H

/* X(CUDA's attribute, HIP's name for it, and its number), each name with no prefix. */
// clang-format off
#define HIP_NUMBERS(X) \
    X(EccEnabled, EccEnabled, 0) \
    X(AsyncEngineCount, AsyncEngineCount, 2) \
    X(CanMapHostMemory, CanMapHostMemory, 3) \
    X(HostRegisterSupported, CanMapHostMemory, 3) \
    X(CanUseHostPointerForRegisteredMem, CanUseHostPointerForRegisteredMem, 4) \
    X(ComputePreemptionSupported, ComputePreemptionSupported, 7) \
    X(ConcurrentManagedAccess, ConcurrentManagedAccess, 9) \
    X(DirectManagedMemAccessFromHost, DirectManagedMemAccessFromHost, 13) \
    X(HostNativeAtomicSupported, HostNativeAtomicSupported, 15) \
    X(IsMultiGpuBoard, IsMultiGpuBoard, 17) \
    X(KernelExecTimeout, KernelExecTimeout, 18) \
    X(ManagedMemory, ManagedMemory, 24) \
    X(MaxBlocksPerMultiprocessor, MaxBlocksPerMultiProcessor, 25) \
    X(PageableMemoryAccess, PageableMemoryAccess, 65) \
    X(PageableMemoryAccessUsesHostPageTables, PageableMemoryAccessUsesHostPageTables, 66) \
    X(MaxRegistersPerMultiprocessor, MaxRegistersPerMultiprocessor, 72) \
    X(TotalConstantMemory, TotalConstantMemory, 83) \
    X(MemoryPoolsSupported, MemoryPoolsSupported, 88) \
    X(VirtualMemory, VirtualMemoryManagementSupported, 89) \
    X(MaxSharedMemoryPerMultiprocessor, MaxSharedMemoryPerMultiprocessor, 10002) \
    X(IsLargeBar, IsLargeBar, 10011) \
    X(AsicRevision, AsicRevision, 10012)
// clang-format on

#endif
