// How one block of a launch hands results to another.
#include "tasks.cuh"

// Half a minute or more. Only a solver that is used on two streams at once gets there, and the trap
// keeps it from holding the GPU for good. The CPU's blocks are too slow for any such bound.
__device__ __forceinline__ void keep_waiting(unsigned &polls) {
#ifndef AW_CPU
    if (++polls == 1u << 27) __trap();
#endif
}

// Gives the counter once it has reached `least`. After a barrier, the whole block sees what was
// written before it did.
__device__ __forceinline__ int await_counter(const int32_t *counter, int least) {
    for (unsigned polls = 0;; keep_waiting(polls)) {
        int seen;
#if defined(AW_CUDA) && __CUDA_ARCH__ >= 700
        asm volatile("ld.acquire.gpu.s32 %0, [%1];" : "=r"(seen) : "l"(counter) : "memory");
        if (seen >= least) return seen;
#elif defined(AW_CPU)
        seen = __atomic_load_n(counter, __ATOMIC_ACQUIRE);
        if (seen >= least) return seen;
#elif defined(AW_HIP)
        seen = __hip_atomic_load(counter, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
        if (seen < least) continue;
        AW_ACQUIRE_("agent");
        return seen;
#else
        seen = *(const volatile int32_t *)counter;
        if (seen < least) continue;
        __threadfence();
        return seen;
#endif
    }
}

// One thread calls this, after a barrier, before it moves counters on.
__device__ __forceinline__ void publish_writes() {
#if defined(AW_CUDA) && __CUDA_ARCH__ >= 700
    asm volatile("fence.acq_rel.gpu;" ::: "memory");
#elif defined(AW_HIP)
    AW_RELEASE_("agent");
#else
    __threadfence();
#endif
}

// Every thread calls this before that barrier. On CDNA, a barrier does not wait for stores.
__device__ __forceinline__ void finish_stores() {
#ifdef AW_HIP
    aw_await_memory();
#endif
}

// For what is read once, and may have come from another block.
template <class T> __device__ __forceinline__ T load_once(const T *at) {
#ifdef AW_CUDA
    return __ldcg(at);
#else
    return *at;
#endif
}

// The next task and the member or right-hand side that it is for, or false. It has barriers.
__device__ __forceinline__ bool take_task(task_list list, int64_t copies, task *taken,
                                          int64_t *copy) {
    __shared__ unsigned long long shared_ticket;
    __syncthreads();
    if (threadIdx.x == 0) shared_ticket = atomicAdd(list.taken, 1ull);
    __syncthreads();
    int64_t ticket = shared_ticket;
    if (ticket >= list.count * copies) return false;
    int64_t index = copies == 1 ? ticket : ticket / copies;
    *copy = ticket - index * copies;
    *taken = list.tasks[index];
    return true;
}

// A solve's numbers are their own signal, which saves a fence and a trip to memory on each step:
// their places start with every bit set, and no result is stored that way.
template <class T> struct bits_of;
template <> struct bits_of<double> { using type = unsigned long long; };
template <> struct bits_of<float> { using type = unsigned; };

template <class T> __device__ __forceinline__ T await_number(const T *at) {
    using bits = typename bits_of<T>::type;
    union {
        bits pattern;
        T number;
    } seen;
    for (unsigned polls = 0; (seen.pattern = *(const volatile bits *)at) == ~bits(0);)
        keep_waiting(polls);
    return seen.number;
}

template <class T> __device__ __forceinline__ void publish_number(T *at, T number) {
    using bits = typename bits_of<T>::type;
    union {
        T number;
        bits pattern;
    } given = {number};
    *(volatile bits *)at = given.pattern - (given.pattern == ~bits(0));
}
