/* The CUDA driver's symbols and constants. The tests check these lists against NVIDIA's header. */
#ifndef BACKEND_GPU_CUDA_ABI_H
#define BACKEND_GPU_CUDA_ABI_H

#include "backend/gpu/api.h"
#include "backend/gpu/copy_abi.h"

// clang-format off
#define CUDA_SYMBOLS(X) \
    X(init, cuInit, REQUIRED) \
    X(device_count, cuDeviceGetCount, REQUIRED) \
    X(device_get, cuDeviceGet, REQUIRED) \
    X(device_name, cuDeviceGetName, REQUIRED) \
    X(device_uuid, cuDeviceGetUuid_v2, OPTIONAL) \
    X(device_pci_address, cuDeviceGetPCIBusId, OPTIONAL) \
    X(device_total_memory, cuDeviceTotalMem_v2, REQUIRED) \
    X(device_attribute, cuDeviceGetAttribute, REQUIRED) \
    X(device_wait, cuCtxSynchronize, REQUIRED) \
    X(memory_info, cuMemGetInfo_v2, REQUIRED) \
    X(device_alloc, cuMemAlloc_v2, REQUIRED) \
    X(device_free, cuMemFree_v2, REQUIRED) \
    X(host_alloc, cuMemHostAlloc, REQUIRED) \
    X(host_free, cuMemFreeHost, REQUIRED) \
    X(managed_alloc, cuMemAllocManaged, OPTIONAL) \
    X(copy, cuMemcpyAsync, REQUIRED) \
    X(fill_8, cuMemsetD8Async, REQUIRED) \
    X(fill_16, cuMemsetD16Async, REQUIRED) \
    X(fill_32, cuMemsetD32Async, REQUIRED) \
    X(host_register, cuMemHostRegister_v2, OPTIONAL) \
    X(host_unregister, cuMemHostUnregister, OPTIONAL) \
    X(host_device_pointer, cuMemHostGetDevicePointer_v2, OPTIONAL) \
    X(peer_possible, cuDeviceCanAccessPeer, OPTIONAL) \
    X(pool_create, cuMemPoolCreate, OPTIONAL) \
    X(pool_destroy, cuMemPoolDestroy, OPTIONAL) \
    X(pool_alloc, cuMemAllocFromPoolAsync, OPTIONAL) \
    X(pool_free, cuMemFreeAsync, OPTIONAL) \
    X(pool_set, cuMemPoolSetAttribute, OPTIONAL) \
    X(pool_get, cuMemPoolGetAttribute, OPTIONAL) \
    X(pool_trim, cuMemPoolTrimTo, OPTIONAL) \
    X(capture_begin, cuStreamBeginCapture_v2, OPTIONAL) \
    X(capture_end, cuStreamEndCapture, OPTIONAL) \
    X(stream_capture_status, cuStreamIsCapturing, OPTIONAL) \
    X(captured_destroy, cuGraphDestroy, OPTIONAL) \
    X(graph_instantiate, cuGraphInstantiateWithFlags, OPTIONAL) \
    X(graph_launch, cuGraphLaunch, OPTIONAL) \
    X(graph_destroy, cuGraphExecDestroy, OPTIONAL) \
    X(priority_range, cuCtxGetStreamPriorityRange, OPTIONAL) \
    X(stream_create, cuStreamCreateWithPriority, REQUIRED) \
    X(stream_destroy, cuStreamDestroy_v2, REQUIRED) \
    X(stream_wait, cuStreamSynchronize, REQUIRED) \
    X(stream_query, cuStreamQuery, REQUIRED) \
    X(stream_wait_event, cuStreamWaitEvent, REQUIRED) \
    X(stream_call, cuLaunchHostFunc, OPTIONAL) \
    X(event_create, cuEventCreate, REQUIRED) \
    X(event_destroy, cuEventDestroy_v2, REQUIRED) \
    X(event_record, cuEventRecord, REQUIRED) \
    X(event_wait, cuEventSynchronize, REQUIRED) \
    X(event_query, cuEventQuery, REQUIRED) \
    X(event_elapsed, cuEventElapsedTime, REQUIRED) \
    X(module_load, cuModuleLoadData, REQUIRED) \
    X(module_unload, cuModuleUnload, REQUIRED) \
    X(module_function, cuModuleGetFunction, REQUIRED) \
    X(module_global, cuModuleGetGlobal_v2, REQUIRED) \
    X(function_attribute, cuFuncGetAttribute, REQUIRED) \
    X(function_set_attribute, cuFuncSetAttribute, REQUIRED) \
    X(launch, cuLaunchKernel, REQUIRED)

#define CUDA_OWN_SYMBOLS(X) \
    X(result_name, cuGetErrorName, REQUIRED) \
    X(context_retain, cuDevicePrimaryCtxRetain, REQUIRED) \
    X(context_release, cuDevicePrimaryCtxRelease_v2, REQUIRED) \
    X(context_get, cuCtxGetCurrent, REQUIRED) \
    X(context_set, cuCtxSetCurrent, REQUIRED) \
    X(copy_3d, cuMemcpy3DAsync_v2, OPTIONAL) \
    X(pointer_attributes, cuPointerGetAttributes, OPTIONAL) \
    X(peer_enable, cuCtxEnablePeerAccess, OPTIONAL)

#define CUDA_CONSTANTS(X) \
    X(device.warp_size, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 10) \
    X(device.multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16) \
    X(device.l2_cache_bytes, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 38) \
    X(device.integrated, CU_DEVICE_ATTRIBUTE_INTEGRATED, 18) \
    X(device.clock_khz, CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 13) \
    X(device.memory_clock_khz, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 36) \
    X(device.memory_bus_bits, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 37) \
    X(device.max_block_registers, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK, 12) \
    X(device.max_resident_threads, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 39) \
    X(device.compute_mode, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, 20) \
    X(device.max_block_threads, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1) \
    X(device.max_block[0], CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 2) \
    X(device.max_block[1], CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 3) \
    X(device.max_block[2], CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 4) \
    X(device.max_grid[0], CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 5) \
    X(device.max_grid[1], CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 6) \
    X(device.max_grid[2], CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 7) \
    X(device.max_shared_bytes, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 8) \
    X(device.max_shared_bytes_on_request, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97) \
    X(device.can_map_host_memory, CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY, 19) \
    X(device.managed_memory, CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY, 83) \
    X(function.max_block_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0) \
    X(function.static_shared_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1) \
    X(function.local_bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 3) \
    X(function.registers, CU_FUNC_ATTRIBUTE_NUM_REGS, 4) \
    X(function.max_dynamic_shared, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8) \
    X(device.pools, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, 115) \
    X(pool.pinned, CU_MEM_ALLOCATION_TYPE_PINNED, 1) \
    X(pool.on_device, CU_MEM_LOCATION_TYPE_DEVICE, 1) \
    X(pool.release_threshold, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, 4) \
    X(pool.figure[0], CU_MEMPOOL_ATTR_USED_MEM_CURRENT, 7) \
    X(pool.figure[1], CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT, 5) \
    X(pool.figure[2], CU_MEMPOOL_ATTR_USED_MEM_HIGH, 8) \
    X(pool.figure[3], CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH, 6) \
    X(capture_relaxed, CU_STREAM_CAPTURE_MODE_RELAXED, 2) \
    X(register_portable, CU_MEMHOSTREGISTER_PORTABLE, 1) \
    X(register_mapped, CU_MEMHOSTREGISTER_DEVICEMAP, 2) \
    X(host_portable, CU_MEMHOSTALLOC_PORTABLE, 1) \
    X(host_mapped, CU_MEMHOSTALLOC_DEVICEMAP, 2) \
    X(managed_global, CU_MEM_ATTACH_GLOBAL, 1) \
    X(stream_non_blocking, CU_STREAM_NON_BLOCKING, 1) \
    X(event_sleep, CU_EVENT_BLOCKING_SYNC, 1) \
    X(event_no_timing, CU_EVENT_DISABLE_TIMING, 2)

#define CUDA_OWN_CONSTANTS(X) \
    X(CUDA_ARCH_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75) \
    X(CUDA_ARCH_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76) \
    X(CUDA_POINTER_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 2) \
    X(CUDA_POINTER_IS_MANAGED, CU_POINTER_ATTRIBUTE_IS_MANAGED, 8) \
    X(CUDA_IN_DEVICE, CU_MEMORYTYPE_DEVICE, 2) \
    X(CUDA_IN_ARRAY, CU_MEMORYTYPE_ARRAY, 3) \
    X(CUDA_BY_ADDRESS, CU_MEMORYTYPE_UNIFIED, 4)

/* HIP uses none of these numbers. The faults are a bad stack, instruction, alignment, address space
 * or jump. */
#define CUDA_OWN_RESULTS(X) \
    X(CUDA_NVLINK_UNCORRECTABLE, CUDA_ERROR_NVLINK_UNCORRECTABLE, 220) \
    X(CUDA_PTX_TOO_NEW, CUDA_ERROR_UNSUPPORTED_PTX_VERSION, 222) \
    X(CUDA_CONTAINED, CUDA_ERROR_CONTAINED, 226) \
    X(CUDA_FIRST_KERNEL_FAULT, CUDA_ERROR_HARDWARE_STACK_ERROR, 714) \
    X(CUDA_LAST_KERNEL_FAULT, CUDA_ERROR_INVALID_PC, 718)
// clang-format on

typedef struct cuda_own_api {
    gpu_result (*result_name)(gpu_result result, const char **name);
    gpu_result (*context_retain)(void **context, int device);
    gpu_result (*context_release)(int device);
    gpu_result (*context_get)(void **context);
    gpu_result (*context_set)(void *context);
    gpu_result (*copy_3d)(const cuda_copy *copy, void *stream);
    gpu_result (*pointer_attributes)(unsigned count, int *attributes, void **values,
                                     const void *pointer);
    gpu_result (*peer_enable)(void *context, unsigned flags);
} cuda_own_api;

#endif
