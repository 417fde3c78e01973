// CUDA's execution model on the CPU. A host thread runs one block at a time, so what a block shares
// is thread_local. A block's threads take turns on it, and change only where one waits.
#include "aw_cpu_abi.h"

#define __global__
#define __device__
#define __host__
#define __constant__
#define __grid_constant__
#define __shared__ thread_local
#define __forceinline__ inline __attribute__((always_inline))
#define __noinline__ __attribute__((noinline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...)

#ifdef _WIN32
#include "aw_cpu_windows.cuh"
#endif

struct uint3 {
    unsigned x, y, z;
};

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
};

// Their addresses are not given out, so the compiler knows that no store in a kernel changes them.
static thread_local uint3 threadIdx, blockIdx;
static thread_local dim3 blockDim, gridDim;
static thread_local aw_cpu_block *aw_this_block;
static thread_local bool aw_has_waited;
constexpr int warpSize = AW_WARP_SIZE;

extern "C" int printf(const char *format, ...);
extern "C" void *memcpy(void *to, const void *from, size_t bytes) noexcept;
extern "C" void *memset(void *to, int value, size_t bytes) noexcept;

inline unsigned aw_thread() {
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

inline unsigned aw_lane() { return aw_thread() % AW_WARP_SIZE; }

[[noreturn]] inline void aw_stop(const char *why) {
    aw_this_block->trap(aw_this_block, aw_thread(), why);
    __builtin_unreachable();
}

[[noreturn]] inline void __trap() { aw_stop("it called __trap"); }

#define AW_TEXT_(text) #text
#define AW_NUMBER_(number) AW_TEXT_(number)
#define assert(condition)  \
    ((condition) ? (void)0 \
                 : aw_stop(__FILE__ ":" AW_NUMBER_(__LINE__) ": assert(" #condition ") failed"))

// Other threads run during its life, and it then puts this one's identity back.
struct aw_turn_given_up {
    uint3 index = threadIdx;
    ~aw_turn_given_up() { threadIdx = index, aw_has_waited = true; }
};

inline aw_cpu_votes aw_barrier(int vote) {
    aw_turn_given_up waiting;
    return aw_this_block->barrier(aw_this_block, aw_thread(), vote);
}

inline void __syncthreads() { aw_barrier(0); }
inline int __syncthreads_count(int vote) { return aw_barrier(vote).in_favour; }
inline int __syncthreads_or(int vote) { return aw_barrier(vote).in_favour != 0; }
inline int __syncthreads_and(int vote) { return aw_barrier(!vote).in_favour == 0; }

inline aw_cpu_exchange aw_exchange(aw_cpu_exchange lane) {
    aw_turn_given_up waiting;
    aw_this_block->exchange(aw_this_block, aw_thread(), &lane);
    return lane;
}

// At 32 lanes a mask is binding, as on NVIDIA. At 64 whoever comes takes part, as on AMD.
constexpr unsigned aw_site(unsigned line) { return AW_WARP_SIZE == 64 ? line : 0; }

inline unsigned aw_read_lane(aw_lane_mask mask, unsigned bits, unsigned source, unsigned line) {
    return aw_exchange({mask, bits, 0, source, aw_site(line)}).value;
}

inline aw_lane_mask aw_vote(aw_lane_mask mask, bool vote, unsigned line) {
    return aw_exchange({mask, vote, 0, 0, aw_site(line)}).ballot;
}

inline aw_lane_mask aw_active_lanes(unsigned line) {
    return aw_exchange({AW_FULL_MASK, 0, 0, 0, line}).mask;
}

inline void aw_meet_lanes(aw_lane_mask mask, unsigned line) { aw_vote(mask, false, line); }

template <class Array> struct aw_referent;
template <class Array> struct aw_referent<Array &> { typedef Array type; };

template <class Reference> Reference aw_dynamic_shared() {
    return *(typename aw_referent<Reference>::type *)aw_this_block->dynamic_shared;
}

// What the backend calls: a loop over a block's threads, with the kernel inlined.
template <auto Kernel> struct aw_entry;
template <class... Parameters, bool IsNoexcept, void (*Kernel)(Parameters...) noexcept(IsNoexcept)>
struct aw_entry<Kernel> {
    __attribute__((flatten)) static void run_threads(uint3 from, Parameters... args) {
        const dim3 size = blockDim;
        for (unsigned z = from.z; z < size.z; z++, from.y = 0)
            for (unsigned y = from.y; y < size.y; y++, from.x = 0)
                for (unsigned x = from.x; x < size.x; x++) {
                    threadIdx = {x, y, z};
                    aw_has_waited = false;
                    Kernel(args...);
                    if (aw_has_waited) return;
                }
    }

    struct call {
        call(uint3 from, const Parameters &...args) { run_threads(from, args...); }
    };

    static void run(aw_cpu_block *block, unsigned x, unsigned y, unsigned z) {
        aw_this_block = block;
        gridDim = {block->grid[0], block->grid[1], block->grid[2]};
        blockDim = {block->size[0], block->size[1], block->size[2]};
        blockIdx = {block->index[0], block->index[1], block->index[2]};
        [[maybe_unused]] void *const *arg = block->args;
        call{{x, y, z}, *(const Parameters *)*arg++...}; // braces go from left to right
    }

    static constexpr unsigned sizes[] = {sizeof(Parameters)..., 0};
    static constexpr char letters[] = {aw_type<Parameters>::letter..., 0};
    static constexpr aw_cpu_global aw_types = {letters, sizeof...(Parameters)};
    static constexpr unsigned alignments[] = {alignof(Parameters)..., 0};
    static constexpr aw_cpu_global aw_alignments = {alignments, sizeof alignments};
    static constexpr aw_cpu_kernel aw_kernel = {run, sizeof...(Parameters), sizes};
};

#ifdef _WIN32
#define AW_EXPORT_ extern "C" __attribute__((dllexport)) const
#else
#define AW_EXPORT_ extern "C" __attribute__((visibility("default"))) const
#endif
#define AW_KERNEL_(symbol, ...)                                                 \
    AW_EXPORT_ aw_cpu_kernel symbol = aw_entry<&__VA_ARGS__>::aw_kernel;        \
    AW_EXPORT_ aw_cpu_global symbol##_types = aw_entry<&__VA_ARGS__>::aw_types; \
    AW_EXPORT_ aw_cpu_global symbol##_alignments = aw_entry<&__VA_ARGS__>::aw_alignments;
#define AW_GLOBAL_(symbol, ...) \
    AW_EXPORT_ aw_cpu_global symbol = {&__VA_ARGS__, sizeof(__VA_ARGS__)};
