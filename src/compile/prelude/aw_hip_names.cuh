// The names that HIP's kernels use beside CUDA's.
#ifndef AW_HIP_NAMES_CUH
#define AW_HIP_NAMES_CUH

#if defined(AW_CPU) && !defined(__CUDA__)
#define HIP_DYNAMIC_SHARED(T, name) static __shared__ T(&name)[] = aw_dynamic_shared<T(&)[]>();
#else
#define HIP_DYNAMIC_SHARED(T, name) extern __shared__ T name[];
#endif

#define hipThreadIdx_x (threadIdx.x)
#define hipThreadIdx_y (threadIdx.y)
#define hipThreadIdx_z (threadIdx.z)
#define hipBlockIdx_x (blockIdx.x)
#define hipBlockIdx_y (blockIdx.y)
#define hipBlockIdx_z (blockIdx.z)
#define hipBlockDim_x (blockDim.x)
#define hipBlockDim_y (blockDim.y)
#define hipBlockDim_z (blockDim.z)
#define hipGridDim_x (gridDim.x)
#define hipGridDim_y (gridDim.y)
#define hipGridDim_z (gridDim.z)

#ifdef __CUDA_ARCH__
#define __HIP_DEVICE_COMPILE__ 1
#define AW_ON_DEVICE_ 1
#else
#define AW_ON_DEVICE_ 0
#endif
#define __HIP_ARCH_HAS_GLOBAL_INT32_ATOMICS__ AW_ON_DEVICE_
#define __HIP_ARCH_HAS_GLOBAL_FLOAT_ATOMIC_EXCH__ AW_ON_DEVICE_
#define __HIP_ARCH_HAS_SHARED_INT32_ATOMICS__ AW_ON_DEVICE_
#define __HIP_ARCH_HAS_SHARED_FLOAT_ATOMIC_EXCH__ AW_ON_DEVICE_
#define __HIP_ARCH_HAS_FLOAT_ATOMIC_ADD__ AW_ON_DEVICE_
#define __HIP_ARCH_HAS_GLOBAL_INT64_ATOMICS__ AW_ON_DEVICE_
#define __HIP_ARCH_HAS_SHARED_INT64_ATOMICS__ AW_ON_DEVICE_
#define __HIP_ARCH_HAS_DOUBLES__ AW_ON_DEVICE_
#define __HIP_ARCH_HAS_WARP_VOTE__ AW_ON_DEVICE_
#define __HIP_ARCH_HAS_WARP_BALLOT__ AW_ON_DEVICE_
#define __HIP_ARCH_HAS_WARP_SHUFFLE__ AW_ON_DEVICE_
#define __HIP_ARCH_HAS_WARP_FUNNEL_SHIFT__ AW_ON_DEVICE_
#define __HIP_ARCH_HAS_THREAD_FENCE_SYSTEM__ AW_ON_DEVICE_
#define __HIP_ARCH_HAS_SYNC_THREAD_EXT__ AW_ON_DEVICE_
#define __HIP_ARCH_HAS_3DGRID__ AW_ON_DEVICE_

#define AW_HIP_ATOMIC_(T, name, plain) \
    AW_YIELDING_ T name(T *at, T value) { return plain(at, value); }
#define AW_HIP_ATOMICS_(T)                        \
    AW_HIP_ATOMIC_(T, unsafeAtomicAdd, atomicAdd) \
    AW_HIP_ATOMIC_(T, safeAtomicAdd, atomicAdd)

AW_HIP_ATOMICS_(float)
AW_HIP_ATOMICS_(double)
AW_HIP_ATOMIC_(float, atomicAddNoRet, atomicAdd)

template <class T> AW_INLINE_ T aw_low_bits(unsigned count) { return ((T)1 << count) - 1; }

#define AW_BIT_FIELDS_(T, bits)                                                            \
    AW_YIELDING_ T __bitextract_u##bits(T word, unsigned offset, unsigned width) {         \
        return word >> offset % bits & aw_low_bits<T>(width % bits);                       \
    }                                                                                      \
    AW_YIELDING_ T __bitinsert_u##bits(T word, T field, unsigned offset, unsigned width) { \
        T mask = aw_low_bits<T>(width % bits) << offset % bits;                            \
        return (word & ~mask) | (field << offset % bits & mask);                           \
    }

AW_BIT_FIELDS_(unsigned, 32)
AW_BIT_FIELDS_(unsigned long long, 64)

AW_YIELDING_ unsigned long long __lanemask_eq() { return 1ull << aw_lane(); }
AW_YIELDING_ unsigned long long __lanemask_lt() { return __lanemask_eq() - 1; }
AW_YIELDING_ unsigned long long __lanemask_gt() { return AW_FULL_MASK & -(2ull << aw_lane()); }

#endif
