/* Using the mocks of libamdhip64, libhiprtc and AMD's maths libraries.
 *
 * Depend on the target hip_mocks. Set ANYWARP_LIBRARY_PATH to tests/hip_mock/6 or 7 in the
 * build folder, and ANYWARP_CACHE_DIR to "cache" in that, since their code objects run on the CPU
 * and must not meet a real HIP. A process may also be started with:
 *
 *     HIP_MOCK_DEVICES        the architectures of the devices; "gfx942,gfx90a" by default
 *     HIP_MOCK_VERSION        what hipRuntimeGetVersion gives
 *     HIP_MOCK_BLAS_ABORTS    the number of a device on which a GEMM aborts, as rocBLAS does where
 *                               it has no kernels
 *     HIP_MOCK_ADDS_AS_RDNA3  if set, every device's GEMM adds FP16 and BF16 products as inexactly
 *                               as a gfx11 device's does
 *
 * Their declarations come from AMD's headers. They must never include anywarp's tables of symbols
 * and constants, which are what they test. */
#ifndef TESTS_HIP_MOCK_CONTROL_H
#define TESTS_HIP_MOCK_CONTROL_H

#include "hip_mock/hip.h"

/* The runtime's mock exports these for tests. */

/* The nth call from now that makes memory or a handle runs out of memory; with 0, none does.
 * Gives what was left of the count before, which is 0 once that call has come. */
HIP_API unsigned hipMockFailAllocation(unsigned nth);

/* Allocations and handles of every kind. */
HIP_API size_t hipMockLiveObjects(void);

/* As by an uncorrectable memory error. */
HIP_API void hipMockLoseDevice(int device);

/* From now on any call ends the process. */
HIP_API void hipMockForbidCalls(void);

/* And these for the mocks of the maths libraries. */

/* A zeroed handle of the current device, for a library named by `kind`. NULL if there is no
 * memory. */
HIP_API void *hipMockCreateHandle(const char *kind, size_t bytes);
HIP_API void hipMockDestroyHandle(const char *kind, void *handle);

/* The handle must be live, and of the current device, whose number is returned. */
HIP_API int hipMockCheckHandle(const char *kind, const void *handle);
HIP_API const char *hipMockArch(int device);

/* Kernels of the current device must be able to reach all of these bytes. */
HIP_API void hipMockCheckMemory(const void *start, size_t bytes);

/* Queues or captures `run`, as if it were a kernel, with a copy of the payload. */
typedef void hipMockWork(const void *payload);
HIP_API hipError_t hipMockQueue(hipStream_t stream, hipMockWork *run, const void *payload,
                                size_t bytes);

#endif
