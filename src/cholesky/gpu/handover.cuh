// How one block of a launch hands results to another.
#include "tasks.cuh"

// NVIDIA's compiler fits the registers to blocks on a multiprocessor, and AMD's to waves on a SIMD.
#ifdef AW_HIP
#define TASK_BOUNDS(blocks, waves) __launch_bounds__(THREADS, waves)
#else
#define TASK_BOUNDS(blocks, waves) __launch_bounds__(THREADS, blocks)
#endif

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

// Keeps the compiler from working a column's address out anew, in 64 bits, for each of its rows.
template <class T> __device__ __forceinline__ T *opaque_address(T *pointer) {
#ifdef AW_CUDA
    asm("" : "+l"(pointer));
    __builtin_assume(__isGlobal(pointer));
#endif
    return pointer;
}

// Past the end of the list, it is an empty one.
__device__ __forceinline__ supernode leaf_at(const tree_tables &tree, leaf_list list,
                                             int64_t index) {
    if (index >= list.count) return {};
    return tree
        .supernodes[list.tasks ? list.tasks[list.first + index].supernode : list.first + index]
        .shape;
}

// Some lanes bring a small panel into the cache, so that its columns are not awaited one by one.
template <int Lanes, class S>
__device__ __forceinline__ void prefetch_panel(const S *panel, int size) {
#ifdef AW_CUDA
    constexpr int LINE = 128 / sizeof(S);
    for (int i = threadIdx.x % Lanes * LINE; i < size; i += Lanes * LINE)
        asm volatile("prefetch.global.L2 [%0];" ::"l"(panel + i));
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
// their places start with every bit set, and no result is stored with its top 32 bits so.
template <class T> struct bits_of;
template <> struct bits_of<double> { using type = unsigned long long; };
template <> struct bits_of<float> { using type = unsigned; };

template <class T> union number_bits {
    using bits = typename bits_of<T>::type;
    bits pattern;
    T number;

    __device__ bool is_missing() const { return unsigned(pattern >> (8 * sizeof(T) - 32)) == ~0u; }

    // AMD's compiler waits after each volatile access, but not after these.
    __device__ void load(const T *at) {
#ifdef __AMDGCN__
        auto global = (const __attribute__((address_space(1))) bits *)at;
        pattern = __hip_atomic_load(global, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
#else
        pattern = *(const volatile bits *)at;
#endif
    }
    __device__ void store(T *at) const {
#ifdef __AMDGCN__
        __hip_atomic_store((bits *)at, pattern, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
#else
        *(volatile bits *)at = pattern;
#endif
    }
};

template <class T> __device__ __forceinline__ T await_number(const T *at) {
    number_bits<T> seen;
    for (unsigned polls = 0; seen.load(at), seen.is_missing();) keep_waiting(polls);
    return seen.number;
}

// Turns a NaN that means "not there yet" into another.
template <class T> __device__ __forceinline__ T awaitable(T number) {
    number_bits<T> given;
    given.number = number;
    if (given.is_missing()) given.pattern ^= typename bits_of<T>::type(1) << (8 * sizeof(T) - 32);
    return given.number;
}

template <class T> __device__ __forceinline__ void publish_number(T *at, T number) {
    number_bits<T> given;
    given.number = awaitable(number);
    given.store(at);
}

// Two neighbours, aligned as one. Unless they are apart, both are the number at the address.
template <class T> struct number_pair {
    number_bits<T> at[2];

    template <bool AreApart> __device__ __forceinline__ void load(const T *first) {
#ifdef AW_CUDA
        if constexpr (AreApart && sizeof(T) == 8) {
            asm volatile("ld.volatile.global.v2.b64 {%0, %1}, [%2];"
                         : "=l"(at[0].pattern), "=l"(at[1].pattern)
                         : "l"(first));
            return;
        }
#endif
        at[0].load(first);
        at[1].load(first + AreApart);
    }

    template <bool AreApart> __device__ __forceinline__ static void publish(T *first, T a, T b) {
#ifdef AW_CUDA
        if constexpr (AreApart && sizeof(T) == 8) {
            asm volatile("st.volatile.global.v2.f64 [%0], {%1, %2};" ::"l"(first),
                         "d"(awaitable(a)), "d"(awaitable(b)));
            return;
        }
#endif
        publish_number(first, a);
        if (AreApart) publish_number(first + 1, b);
    }
};
