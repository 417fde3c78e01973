// Bringing columns of a tile into shared memory, a slab at a time, while the last slab is used.
//
//     begin() for each copy,  close_slabs(),  ... arithmetic ...,  end() for each,  await_slabs()
//
// Where the GPU cannot copy by itself, the elements wait in registers from begin() to end().
#include "cholesky/gpu/handover.cuh"

#if defined(AW_CUDA) && __CUDA_ARCH__ >= 800
#define HAS_ASYNC_COPY
#endif

constexpr int SLAB = 8;         // columns
constexpr int PITCH = TILE + 4; // keeps lanes on different banks

// A thread's N copies of some aligned neighbours each, or of zeros.
template <class T, int Together, int N> struct copies {
    struct alignas(Together * sizeof(T)) run {
        T elements[Together];
    };

#ifdef HAS_ASYNC_COPY
    __device__ __forceinline__ void begin(int, T *to, const T *from, bool exists) {
        unsigned shared = __cvta_generic_to_shared(to), bytes = exists ? sizeof(run) : 0;
        if (sizeof(run) == 16) // which may pass the nearest cache by
            asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(shared), "l"(from),
                         "r"(bytes)
                         : "memory");
        else
            asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(shared), "l"(from),
                         "n"(sizeof(run)), "r"(bytes)
                         : "memory");
    }
    __device__ __forceinline__ void end(int, T *) {}
#else
    run held[N];

    __device__ __forceinline__ void begin(int n, T *, const T *from, bool exists) {
        held[n] = {};
        if (!exists) return;
        from = (const T *)__builtin_assume_aligned(from, sizeof(run));
#pragma unroll
        for (int e = 0; e < Together; e++) held[n].elements[e] = load_once(from + e);
    }
    __device__ __forceinline__ void end(int n, T *to) {
#pragma unroll
        for (int e = 0; e < Together; e++) to[e] = held[n].elements[e];
    }
#endif
};

// Of slab after slab of some rows of a panel, whose columns are aligned to 16 bytes.
template <class T> struct slab_copy {
    static constexpr int TOGETHER = 16 / sizeof(T), RUNS = TILE / TOGETHER, STEP = THREADS / RUNS;
    copies<T, TOGETHER, SLAB / STEP> runs;
    const T *next;

    __device__ static int row() { return threadIdx.x % RUNS * TOGETHER; }
    __device__ static int column(int n) { return threadIdx.x / RUNS + n * STEP; }

    // What would be past `rows` is a copy of the first rows.
    __device__ __forceinline__ void start_at(const T *corner, int leading, int rows) {
        next = corner + int64_t(column(0)) * leading + (rows >= TILE || row() < rows ? row() : 0);
    }

    // It has zeros past `columns`.
    __device__ __forceinline__ void begin(T *to, int leading, int columns) {
#pragma unroll
        for (int n = 0; n < SLAB / STEP; n++, next += STEP * int64_t(leading))
            runs.begin(n, to + column(n) * PITCH + row(), next,
                       columns >= SLAB || column(n) < columns);
    }

    __device__ __forceinline__ void end(T *to) {
#pragma unroll
        for (int n = 0; n < SLAB / STEP; n++) runs.end(n, to + column(n) * PITCH + row());
    }
};

// The copies that were begun since the last call are awaited as one group.
__device__ __forceinline__ void close_slabs() {
#ifdef HAS_ASYNC_COPY
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// Waits for all but the latest groups.
template <int Latest = 0> __device__ __forceinline__ void await_slabs() {
#ifdef HAS_ASYNC_COPY
    asm volatile("cp.async.wait_group %0;" ::"n"(Latest) : "memory");
#endif
    __syncthreads();
}
