/* A program that keeps HIP's functions in a table of its own, and declares HIP's types itself. */
#include "expect.h"

#include <hip/hip_runtime.h>

struct ihipStream_t;
typedef struct ihipEvent_t *hipEvent_t;

static int kind_of(enum hipError_t) { return 1; }
static int kind_of(ihipStream_t *) { return 2; }
static int kind_of(ihipEvent_t *) { return 3; }
static int kind_of(struct hipDeviceProp_tR0600 *) { return 4; }

// clang-format off
#define FUNCTIONS(X) \
    X(hipInit) X(hipRuntimeGetVersion) X(hipDriverGetVersion) X(hipGetDeviceCount) \
    X(hipGetErrorName) X(hipGetErrorString) X(hipGetLastError) X(hipPeekAtLastError) \
    X(hipDeviceGetName) X(hipDeviceGetUuid) X(hipDeviceTotalMem) X(hipDeviceGetAttribute) \
    X(hipGetDevicePropertiesR0600) X(hipGetDevice) X(hipSetDevice) X(hipMalloc) X(hipFree) \
    X(hipMemGetInfo) X(hipMemPoolCreate) X(hipMemPoolDestroy) X(hipMemPoolSetAttribute) \
    X(hipMallocFromPoolAsync) X(hipFreeAsync) X(hipHostMalloc) X(hipHostFree) \
    X(hipHostGetDevicePointer) X(hipStreamCreateWithFlags) X(hipStreamDestroy) \
    X(hipStreamSynchronize) X(hipEventCreateWithFlags) X(hipEventDestroy) X(hipEventQuery) \
    X(hipEventSynchronize) X(hipEventRecordWithFlags) X(hipStreamWaitEvent) X(hipLaunchHostFunc) \
    X(hipImportExternalSemaphore) X(hipDestroyExternalSemaphore) X(hipImportExternalMemory) \
    X(hipExternalMemoryGetMappedBuffer) X(hipDestroyExternalMemory) X(hipMemcpyDtoH) \
    X(hipSignalExternalSemaphoresAsync) X(hipWaitExternalSemaphoresAsync) X(hipEventElapsedTime) \
    X(hipMemcpyAsync) X(hipMemsetD32Async) X(hipMemcpyHtoDAsync) X(hipModuleLoadData) \
    X(hipModuleUnload) X(hipModuleGetGlobal) X(hipMemcpyHtoD) X(hipModuleGetFunction) \
    X(hipFuncGetAttribute) X(hipModuleLaunchKernel) X(hipStreamBeginCapture) \
    X(hipStreamEndCapture) X(hipGraphInstantiateWithFlags) X(hipGraphLaunch) \
    X(hipGraphExecDestroy) X(hipGraphDestroy) X(hipMipmappedArrayCreate) \
    X(hipMipmappedArrayGetLevel) X(hipMipmappedArrayDestroy) X(hipMemcpyParam2DAsync) \
    X(hipTexObjectCreate) X(hipTexObjectDestroy)
// clang-format on

#define USE(name) using ::name;
namespace all {
FUNCTIONS(USE)
}

struct table {
    decltype(&::hipInit) hipInit = &::hipInit;
    decltype(&::hipMemsetD32Async) hipMemsetD32Async = &::hipMemsetD32Async;
    decltype(&::hipDeviceGetUuid) hipDeviceGetUuid = &::hipDeviceGetUuid;
};

int main() {
    table api;
    hipDeviceProp_t device;
    hipStream_t stream;
    hipMemPool_t pool;
    hipMemPoolProps properties = {};
    hipUUID uuid;
    void *words;
    int word = 0;
    const char *text;
    properties.allocType = hipMemAllocationTypePinned;
    properties.location.type = hipMemLocationTypeDevice;
    OK(api.hipInit(0));
    OK(all::hipGetDevicePropertiesR0600(&device, 0));
    OK(api.hipDeviceGetUuid(&uuid, 0));
    OK(all::hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    OK(all::hipMemPoolCreate(&pool, &properties));
    OK(all::hipMallocFromPoolAsync(&words, 8, pool, stream));
    OK(api.hipMemsetD32Async(words, -5, 2, stream));
    OK(all::hipMemcpyAsync(&word, words, 4, hipMemcpyDeviceToHost, stream));
    OK(all::hipFreeAsync(words, stream));
    OK(all::hipStreamSynchronize(stream));
    EXPECT(word, -5);
    OK(all::hipMemPoolDestroy(pool));
    OK(hipDrvGetErrorString(api.hipInit(1), &text));
    EXPECT(all::hipGetLastError(), hipErrorInvalidValue);
    EXPECT(kind_of(hipSuccess) + kind_of(stream) + kind_of(hipEvent_t()) + kind_of(&device), 10);
    OK(all::hipStreamDestroy(stream));
}
