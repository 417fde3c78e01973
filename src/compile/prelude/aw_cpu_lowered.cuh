// The language for Clang in its CUDA mode, with no header of the system's.
#include "aw_clang_attributes.cuh"

// Clang has the host's own, so these must be for the device alone.
__device__ inline void *operator new(__SIZE_TYPE__, void *at) noexcept { return at; }
__device__ inline void *operator new[](__SIZE_TYPE__, void *at) noexcept { return at; }
__device__ void *operator new(__SIZE_TYPE__ bytes) { return malloc(bytes); }
__device__ void *operator new[](__SIZE_TYPE__ bytes) { return malloc(bytes); }
__device__ void operator delete(void *memory) noexcept { free(memory); }
__device__ void operator delete[](void *memory) noexcept { free(memory); }
__device__ void operator delete(void *memory, __SIZE_TYPE__) noexcept { free(memory); }
__device__ void operator delete[](void *memory, __SIZE_TYPE__) noexcept { free(memory); }

// As with NVRTC, a function needs no __device__.
#pragma clang force_cuda_host_device begin

#include "aw_cpu_vectors.cuh"

#include "aw_clang.cuh"

typedef long clock_t;

#define assert(condition) \
    ((condition) ? (void)0 : __assert_fail(#condition, __FILE__, __LINE__, __func__))

// The host's memory is the device's.
#undef __managed__
#define __managed__ __device__

// anywarp-lower gives what such a variable points to the variable's name too. Once a kernel is
// listed in the section aw_only, it drops those that are not listed.
#define AW_LISTED_(where, symbol, ...) \
    __device__ __attribute__((section(where))) auto *symbol = &__VA_ARGS__;
#define AW_KERNEL_(...) AW_LISTED_("aw_only", __VA_ARGS__)
#define AW_GLOBAL_(...) AW_LISTED_("aw_alias", __VA_ARGS__)
#define AW_EITHER_ AW_GLOBAL_
