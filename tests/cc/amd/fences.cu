// Each kernel has one release, at a place where LLVM sees no access to wait for.
#define KERNEL(name, signal)                                \
    extern "C" __global__ void name(double *x, int *flag) { \
        x[threadIdx.x] *= 2;                                \
        __syncthreads();                                    \
        if (x[99] > 0 && threadIdx.x == 0) signal;          \
    }

KERNEL(device_fence, (__threadfence(), atomicAdd(flag, 1)))
KERNEL(system_fence, (__threadfence_system(), atomicAdd(flag, 1)))
KERNEL(releasing_store, __atomic_store_n(flag, 1, __ATOMIC_RELEASE))
KERNEL(releasing_sum, __atomic_fetch_add(flag, 1, __ATOMIC_ACQ_REL))
