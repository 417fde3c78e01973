// HIP's runtime, and what HIP's kernel language has beyond CUDA's.
#pragma once
#pragma GCC system_header

#include "hip_runtime_api.h"

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#ifndef HIP_SYMBOL
#define HIP_SYMBOL(symbol) symbol
#endif

#ifdef __cplusplus
#include <math.h>
#include <stdio.h>
#include <string.h>

// AMD's header brings these, so programs leave them out.
#include <algorithm>
#include <cassert>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

#include "../aw_hip_vectors.h"
#endif

#ifdef AW_LANGUAGE_H
#define hipLaunchKernelGGL(kernel, ...) AW_LAUNCH_((kernel), __VA_ARGS__)
#define AW_LAUNCH_(kernel, grid, block, shared_bytes, stream, ...)          \
    do {                                                                    \
        kernel<<<(grid), (block), (shared_bytes), (stream)>>>(__VA_ARGS__); \
    } while (0)

#include "../aw_hip_names.cuh"

// Clang has the __hip_atomic_ built-ins in either mode, but names their scopes only in HIP's.
#define __HIP_MEMORY_SCOPE_SINGLETHREAD 1
#define __HIP_MEMORY_SCOPE_WAVEFRONT 2
#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4
#define __HIP_MEMORY_SCOPE_SYSTEM 5

template <class T> AW_INLINE_ T unsafeAtomicMin(T *at, T value) { return atomicMin(at, value); }
template <class T> AW_INLINE_ T unsafeAtomicMax(T *at, T value) { return atomicMax(at, value); }
AW_YIELDING_ unsigned __smid() { return __nvvm_read_ptx_sreg_smid(); }
AW_YIELDING_ long long __clock64() { return clock64(); }
[[noreturn]] AW_INLINE_ void abort() { __trap(); }
#endif
