/* HIP's symbols and constants, the same in versions 6 and 7. The tests check these lists against
 * AMD's headers. */
#ifndef BACKEND_GPU_HIP_ABI_H
#define BACKEND_GPU_HIP_ABI_H

#include "backend/gpu/api.h"
#include "backend/gpu/copy_abi.h"

// clang-format off
#define HIP_SYMBOLS(X) \
    X(init, hipInit, REQUIRED) \
    X(result_name, hipGetErrorName, REQUIRED) \
    X(peek_error, hipPeekAtLastError, REQUIRED) \
    X(take_error, hipGetLastError, REQUIRED) \
    X(device_count, hipGetDeviceCount, REQUIRED) \
    X(device_get, hipDeviceGet, REQUIRED) \
    X(device_name, hipDeviceGetName, REQUIRED) \
    X(device_uuid, hipDeviceGetUuid, OPTIONAL) \
    X(device_pci_address, hipDeviceGetPCIBusId, OPTIONAL) \
    X(device_total_memory, hipDeviceTotalMem, REQUIRED) \
    X(device_attribute, hipDeviceGetAttribute, REQUIRED) \
    X(device_wait, hipDeviceSynchronize, REQUIRED) \
    X(memory_info, hipMemGetInfo, REQUIRED) \
    X(device_alloc, hipMalloc, REQUIRED) \
    X(device_free, hipFree, REQUIRED) \
    X(host_alloc, hipHostMalloc, REQUIRED) \
    X(host_free, hipHostFree, REQUIRED) \
    X(managed_alloc, hipMallocManaged, OPTIONAL) \
    X(fill_8, hipMemsetD8Async, REQUIRED) \
    X(fill_16, hipMemsetD16Async, REQUIRED) \
    X(fill_32, hipMemsetD32Async, REQUIRED) \
    X(host_register, hipHostRegister, OPTIONAL) \
    X(host_unregister, hipHostUnregister, OPTIONAL) \
    X(host_device_pointer, hipHostGetDevicePointer, OPTIONAL) \
    X(peer_possible, hipDeviceCanAccessPeer, OPTIONAL) \
    X(pool_create, hipMemPoolCreate, OPTIONAL) \
    X(pool_destroy, hipMemPoolDestroy, OPTIONAL) \
    X(pool_alloc, hipMallocFromPoolAsync, OPTIONAL) \
    X(pool_free, hipFreeAsync, OPTIONAL) \
    X(pool_set, hipMemPoolSetAttribute, OPTIONAL) \
    X(pool_get, hipMemPoolGetAttribute, OPTIONAL) \
    X(pool_trim, hipMemPoolTrimTo, OPTIONAL) \
    X(capture_begin, hipStreamBeginCapture, OPTIONAL) \
    X(capture_end, hipStreamEndCapture, OPTIONAL) \
    X(stream_capture_status, hipStreamIsCapturing, OPTIONAL) \
    X(captured_destroy, hipGraphDestroy, OPTIONAL) \
    X(graph_instantiate, hipGraphInstantiateWithFlags, OPTIONAL) \
    X(graph_launch, hipGraphLaunch, OPTIONAL) \
    X(graph_destroy, hipGraphExecDestroy, OPTIONAL) \
    X(priority_range, hipDeviceGetStreamPriorityRange, OPTIONAL) \
    X(stream_create, hipStreamCreateWithPriority, REQUIRED) \
    X(stream_destroy, hipStreamDestroy, REQUIRED) \
    X(stream_wait, hipStreamSynchronize, REQUIRED) \
    X(stream_query, hipStreamQuery, REQUIRED) \
    X(stream_wait_event, hipStreamWaitEvent, REQUIRED) \
    X(stream_call, hipLaunchHostFunc, OPTIONAL) \
    X(event_create, hipEventCreateWithFlags, REQUIRED) \
    X(event_destroy, hipEventDestroy, REQUIRED) \
    X(event_record, hipEventRecord, REQUIRED) \
    X(event_wait, hipEventSynchronize, REQUIRED) \
    X(event_query, hipEventQuery, REQUIRED) \
    X(event_elapsed, hipEventElapsedTime, REQUIRED) \
    X(module_load, hipModuleLoadData, REQUIRED) \
    X(module_unload, hipModuleUnload, REQUIRED) \
    X(module_function, hipModuleGetFunction, REQUIRED) \
    X(module_global, hipModuleGetGlobal, REQUIRED) \
    X(function_attribute, hipFuncGetAttribute, REQUIRED) \
    X(launch, hipModuleLaunchKernel, REQUIRED)

/* The plain hipGetDeviceProperties symbol fills the layout of HIP 5. */
#define HIP_OWN_SYMBOLS(X) \
    X(properties, hipGetDevicePropertiesR0600, REQUIRED) \
    X(device_current, hipGetDevice, REQUIRED) \
    X(device_select, hipSetDevice, REQUIRED) \
    X(copy, hipMemcpyAsync, REQUIRED) \
    X(copy_3d, hipDrvMemcpy3DAsync, OPTIONAL) \
    X(pointer_attributes, hipPointerGetAttributes, OPTIONAL) \
    X(peer_enable, hipDeviceEnablePeerAccess, OPTIONAL)

#define HIP_CONSTANTS(X) \
    X(device.warp_size, hipDeviceAttributeWarpSize, 87) \
    X(device.multiprocessors, hipDeviceAttributeMultiprocessorCount, 63) \
    X(device.l2_cache_bytes, hipDeviceAttributeL2CacheSize, 19) \
    X(device.integrated, hipDeviceAttributeIntegrated, 16) \
    X(device.clock_khz, hipDeviceAttributeClockRate, 5) \
    X(device.memory_clock_khz, hipDeviceAttributeMemoryClockRate, 60) \
    X(device.memory_bus_bits, hipDeviceAttributeMemoryBusWidth, 59) \
    X(device.max_block_registers, hipDeviceAttributeMaxRegistersPerBlock, 71) \
    X(device.max_resident_threads, hipDeviceAttributeMaxThreadsPerMultiProcessor, 57) \
    X(device.compute_mode, hipDeviceAttributeComputeMode, 6) \
    X(device.max_block_threads, hipDeviceAttributeMaxThreadsPerBlock, 56) \
    X(device.max_block[0], hipDeviceAttributeMaxBlockDimX, 26) \
    X(device.max_block[1], hipDeviceAttributeMaxBlockDimY, 27) \
    X(device.max_block[2], hipDeviceAttributeMaxBlockDimZ, 28) \
    X(device.max_grid[0], hipDeviceAttributeMaxGridDimX, 29) \
    X(device.max_grid[1], hipDeviceAttributeMaxGridDimY, 30) \
    X(device.max_grid[2], hipDeviceAttributeMaxGridDimZ, 31) \
    X(device.max_shared_bytes, hipDeviceAttributeMaxSharedMemoryPerBlock, 74) \
    X(device.max_shared_bytes_on_request, hipDeviceAttributeSharedMemPerBlockOptin, 75) \
    X(device.can_map_host_memory, hipDeviceAttributeCanMapHostMemory, 3) \
    X(device.managed_memory, hipDeviceAttributeManagedMemory, 24) \
    X(function.max_block_threads, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0) \
    X(function.static_shared_bytes, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1) \
    X(function.local_bytes, HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 3) \
    X(function.registers, HIP_FUNC_ATTRIBUTE_NUM_REGS, 4) \
    X(device.pools, hipDeviceAttributeMemoryPoolsSupported, 88) \
    X(pool.pinned, hipMemAllocationTypePinned, 1) \
    X(pool.on_device, hipMemLocationTypeDevice, 1) \
    X(pool.release_threshold, hipMemPoolAttrReleaseThreshold, 4) \
    X(pool.figure[0], hipMemPoolAttrUsedMemCurrent, 7) \
    X(pool.figure[1], hipMemPoolAttrReservedMemCurrent, 5) \
    X(pool.figure[2], hipMemPoolAttrUsedMemHigh, 8) \
    X(pool.figure[3], hipMemPoolAttrReservedMemHigh, 6) \
    X(capture_relaxed, hipStreamCaptureModeRelaxed, 2) \
    X(register_portable, hipHostRegisterPortable, 1) \
    X(register_mapped, hipHostRegisterMapped, 2) \
    X(host_portable, hipHostMallocPortable, 1) \
    X(host_mapped, hipHostMallocMapped, 2) \
    X(host_coherent, hipHostMallocCoherent, 0x40000000) \
    X(managed_global, hipMemAttachGlobal, 1) \
    X(stream_non_blocking, hipStreamNonBlocking, 1) \
    X(event_sleep, hipEventBlockingSync, 1) \
    X(event_no_timing, hipEventDisableTiming, 2)

#define HIP_OWN_CONSTANTS(X) \
    X(HIP_COPY_BY_ADDRESS, hipMemcpyDefault, 4) \
    X(HIP_UNREGISTERED, hipMemoryTypeUnregistered, 0) \
    X(HIP_IN_DEVICE, hipMemoryTypeDevice, 2) \
    X(HIP_IN_ARRAY, hipMemoryTypeArray, 10) \
    X(HIP_BY_ADDRESS, hipMemoryTypeUnified, 11)
// clang-format on

/* hipDeviceProp_tR0600. The architecture's name is the one fact that no attribute gives. */
typedef struct hip_properties {
    uint64_t before[145];
    char arch_name[256];
    uint64_t after[7];
} hip_properties;

/* hipPointerAttribute_t */
typedef struct hip_pointer_facts {
    int memory_type, device;
    void *device_pointer, *host_pointer;
    int is_managed;
    unsigned flags;
} hip_pointer_facts;

typedef struct hip_own_api {
    gpu_result (*properties)(hip_properties *properties, int device);
    gpu_result (*device_current)(int *device);
    gpu_result (*device_select)(int device);
    gpu_result (*copy)(void *to, const void *from, size_t bytes, int kind, void *stream);
    gpu_result (*copy_3d)(const hip_copy *copy, void *stream);
    gpu_result (*pointer_attributes)(hip_pointer_facts *facts, const void *pointer);
    gpu_result (*peer_enable)(int device, unsigned flags);
} hip_own_api;

#endif
