// The language for Clang in its CUDA mode, with no header of the system's.
#include "aw_clang_attributes.cuh"

// As with NVRTC, a function needs no __device__.
#pragma clang force_cuda_host_device begin

#include "aw_cpu_vectors.cuh"

#include "aw_clang.cuh"

#define assert(condition) \
    ((condition) ? (void)0 : __assert_fail(#condition, __FILE__, __LINE__, __func__))

inline void *operator new(size_t, void *at) noexcept { return at; }
inline void *operator new[](size_t, void *at) noexcept { return at; }
void *operator new(size_t bytes) { return malloc(bytes); }
void *operator new[](size_t bytes) { return malloc(bytes); }
void operator delete(void *memory) noexcept { free(memory); }
void operator delete[](void *memory) noexcept { free(memory); }
void operator delete(void *memory, size_t) noexcept { free(memory); }
void operator delete[](void *memory, size_t) noexcept { free(memory); }
