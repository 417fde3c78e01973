/* Properties, limits and readings, on the CPU and on mocks of AMD's GPUs. */
#include "checks.h"

#include <hip/hip_runtime.h>
#include <nvml.h>
#include <nvtx3/nvToolsExt.h>

static int attribute(cudaDeviceAttr which) {
    int value = -1;
    WORKS(cudaDeviceGetAttribute(&value, which, 0));
    return value;
}

TEST(every_attribute_answers_and_the_properties_agree) {
    for (int i = 1; i <= cudaDevAttrHostNumaId; i++) assert_true(attribute((cudaDeviceAttr)i) >= 0);
    cudaDeviceProp all;
    WORKS(cudaGetDeviceProperties(&all, 0));
    assert_int_equal(sizeof all, 1152); /* as programs that are already linked allot */
    assert_int_equal(all.major * 10 + all.minor, 75);
    assert_int_equal(all.sharedMemPerMultiprocessor, all.sharedMemPerBlockOptin);
    assert_int_equal(all.totalConstMem, attribute(cudaDevAttrTotalConstantMemory));
    assert_int_equal(all.maxTexture2D[1], attribute(cudaDevAttrMaxTexture2DHeight));
    assert_true(all.arch.hasDoubles && !all.arch.hasDynamicParallelism);
    assert_true(!all.clusterLaunch && !attribute(cudaDevAttrIpcEventSupport));
    int device = -1;
    WORKS(cudaChooseDevice(&device, &all));
    assert_int_equal(device, 0);
}

TEST(settings_last_until_a_reset) {
    unsigned flags;
    size_t limit;
    cudaFuncCache cache;
    CUfunc_cache drivers;
    cudaSharedMemConfig banks;
    WORKS(cudaInitDevice(0, cudaDeviceScheduleSpin, cudaInitDeviceFlagsAreValid));
    REFUSES(cudaErrorInvalidValue, "two ways", cudaSetDeviceFlags(3));
    WORKS(cudaGetDeviceFlags(&flags));
    assert_int_equal(flags, cudaDeviceScheduleSpin | cudaDeviceMapHost);
    WORKS(cuCtxSetLimit(CU_LIMIT_MALLOC_HEAP_SIZE, 1 << 30));
    WORKS(cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize));
    assert_int_equal(limit, 1 << 30);
    WORKS(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 30));
    WORKS(cuCtxGetLimit(&limit, CU_LIMIT_STACK_SIZE));
    assert_int_equal(limit, 512 << 10);
    REFUSES(cudaErrorUnsupportedLimit, "no limit 99", cudaDeviceSetLimit((cudaLimit)99, 0));
    WORKS(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
    WORKS(cuCtxGetCacheConfig(&drivers));
    assert_int_equal(drivers, CU_FUNC_CACHE_PREFER_L1);
    WORKS(cuCtxSetCacheConfig(CU_FUNC_CACHE_PREFER_SHARED));
    WORKS(cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeEightByte));
    WORKS(cudaDeviceGetSharedMemConfig(&banks));
    assert_int_equal(banks, cudaSharedMemBankSizeFourByte);

    WORKS(cudaThreadExit());
    WORKS(cudaDeviceGetCacheConfig(&cache));
    WORKS(cudaGetDeviceFlags(&flags));
    assert_true(cache == cudaFuncCachePreferNone && flags == cudaDeviceMapHost);
}

static void note_status(CUstream stream, CUresult status, void *seen) {
    *(int *)seen = !stream && status == CUDA_SUCCESS;
}

TEST(hints_and_marks_are_taken_and_what_would_change_a_result_is_refused) {
    cudaEvent_t event;
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaStreamAttrValue value = {0};
    int least, greatest, seen = 0;
    unsigned version;
    WORKS(cudaProfilerStart() || cudaProfilerStop() || cuProfilerStart() || cuProfilerStop());
    assert_int_equal(nvtxRangePushA("unseen"), NVTX_NO_PUSH_POP_TRACKING);
    WORKS(cudaCtxResetPersistingL2Cache());
    WORKS(cudaStreamSetAttribute(0, cudaStreamAttributeAccessPolicyWindow, &value));
    REFUSES(cudaErrorNotSupported, "attribute 8",
            cudaStreamSetAttribute(0, cudaLaunchAttributePriority, &value));
    WORKS(cudaEventCreateWithFlags(&event, hipEventDisableSystemFence));
    WORKS(cudaEventRecordWithFlags(event, 0, cudaEventRecordDefault));
    REFUSES(cudaErrorInvalidValue, "flags 0x1",
            cudaEventRecordWithFlags(event, 0, cudaEventRecordExternal));
    WORKS(cudaEventDestroy(event));
    WORKS(cudaThreadExchangeStreamCaptureMode(&mode));
    assert_int_equal(mode, cudaStreamCaptureModeGlobal);
    WORKS(cudaThreadExchangeStreamCaptureMode(&mode));
    assert_int_equal(mode, cudaStreamCaptureModeRelaxed);
    WORKS(cuCtxGetStreamPriorityRange(&least, &greatest));
    WORKS(cuCtxGetApiVersion(NULL, &version));
    WORKS(cuStreamAddCallback(0, note_status, &seen, 0));
    WORKS(cudaThreadSynchronize());
    assert_true(greatest < least && version == 3020 && seen);
}

TEST(hips_driver_names_an_error_of_the_runtimes) {
    const char *text;
    WORKS(hipDrvGetErrorName(hipErrorOutOfMemory, &text));
    assert_string_equal(text, "hipErrorOutOfMemory");
    WORKS(hipDrvGetErrorString(hipErrorOutOfMemory, &text));
    assert_string_equal(text, "out of memory");
    assert_int_equal(hipDrvGetErrorString((hipError_t)4321, &text), hipErrorInvalidValue);
}

TEST(nvml_finds_the_cpu_at_the_address_in_its_properties) {
    nvmlDevice_t device, first;
    cudaDeviceProp all;
    unsigned count, reading = 7;
    char name[256];
    WORKS(nvmlInit() || nvmlDeviceGetCount(&count) || nvmlDeviceGetHandleByIndex(0, &first));
    WORKS(nvmlDeviceGetHandleByPciBusId("0000:00:00.0", &device));
    assert_true(count == 1 && device == first);
    WORKS(cudaGetDeviceProperties(&all, 0));
    WORKS(nvmlDeviceGetName(device, name, sizeof name));
    assert_string_equal(name, all.name);
    WORKS(nvmlDeviceGetClockInfo(device, NVML_CLOCK_MEM, &reading));
    assert_int_equal(reading, all.memoryClockRate / 1000);
    assert_int_equal(nvmlDeviceGetMaxClockInfo(device, (nvmlClockType_t)9, &reading),
                     NVML_ERROR_INVALID_ARGUMENT);
    assert_int_equal(nvmlDeviceGetPowerUsage(device, &reading), NVML_ERROR_NOT_SUPPORTED);
    assert_int_equal(nvmlDeviceGetTemperature(NULL, NVML_TEMPERATURE_GPU, &reading),
                     NVML_ERROR_INVALID_ARGUMENT);
    assert_string_equal(nvmlErrorString(nvmlDeviceGetHandleByPciBusId("1:2:3", &device)),
                        "not found");
    WORKS(nvmlShutdown());
}

TEST(two_devices_tell_each_spelling_its_own_version_and_are_found_by_address) {
    int major, minor, value;
    char address[32];
    CUuuid uuids[2];
    WORKS(cuDeviceComputeCapability(&major, &minor, 1));
    assert_int_equal(major * 10 + minor, 75);
    WORKS(hipDeviceComputeCapability(&major, &minor, 1));
    assert_int_equal(major * 10 + minor, 94);
    WORKS(hipDeviceGetAttribute(&value, hipDeviceAttributeMaxSharedMemoryPerMultiprocessor, 1));
    assert_int_equal(value, 65536);
    WORKS(cuDeviceGetPCIBusId(address, sizeof address, 1));
    WORKS(cuDeviceGetByPCIBusId(&value, address));
    assert_int_equal(value, 1);
    REFUSES(cudaErrorInvalidDevice, "no device at", cudaDeviceGetByPCIBusId(&value, "c1"));
    WORKS(cuDeviceGetUuid(&uuids[0], 0) || cuDeviceGetUuid(&uuids[1], 1));
    assert_memory_not_equal(&uuids[0], &uuids[1], sizeof *uuids);
}

TEST(two_devices_become_peers_and_cease_to_be) {
    CUcontext contexts[2];
    CUdeviceptr words[2];
    int value = 0;
    for (int i = 1; i >= 0; i--) {
        WORKS(cuCtxCreate(&contexts[i], 0, i));
        WORKS(cuMemAlloc(&words[i], 4) || cuMemsetD32(words[i], 40u + (unsigned)i, 1));
    }
    WORKS(cuDeviceCanAccessPeer(&value, 0, 1));
    WORKS(cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, 0, 1));
    assert_int_equal(value, 1);
    WORKS(cuCtxEnablePeerAccess(contexts[1], 0) || cuCtxDisablePeerAccess(contexts[1]));
    REFUSES(cudaErrorPeerAccessNotEnabled, "no peer", cudaDeviceDisablePeerAccess(1));
    WORKS(cuMemcpyPeer(words[0], contexts[0], words[1], contexts[1], 4));
    WORKS(cuMemcpyDtoH(&value, words[0], 4));
    assert_int_equal(value, 41);
    for (int i = 0; i < 2; i++) WORKS(cuCtxDestroy(contexts[i]));
}
