// CUDA's execution model on the CPU. A host thread runs one block at a time, so what a block shares
// is thread_local. A block's threads take turns on it, and change only where one waits.
#include "aw_cpu_abi.h"
#include "aw_cpu_vectors.cuh"

#define __global__
#define __device__
#define __host__
#define __constant__
#define __managed__
#define __grid_constant__
#define __shared__ thread_local
#define __forceinline__ inline __attribute__((always_inline))
#define __noinline__ // aw_meet_unmasked tells callers apart by the copies that inlining makes
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...)

#ifdef _WIN32
#include "aw_cpu_windows.cuh"
#endif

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

// The compiler calls these where C++ leaves the result undefined and a GPU does not.
#define AW_REFUSE_(handler, why, ...)                                                            \
    extern "C" __attribute__((used, cold)) inline void handler(__VA_ARGS__) {                    \
        aw_stop(why ". On the CPU that needs Clang 22 and anywarp-lower, which were not found"); \
    }
AW_REFUSE_(__ubsan_handle_divrem_overflow, "it divided an integer by zero", void *, void *, void *)
AW_REFUSE_(__ubsan_handle_float_cast_overflow,
           "it cast a NaN or a float out of range to an integer", void *, void *)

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

inline void __threadfence_block() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence_system() { __threadfence(); }
inline void __nanosleep(unsigned) {}

typedef long clock_t;
inline long long clock64() { return (long long)aw_this_block->nanoseconds(); }
inline clock_t clock() { return (clock_t)clock64(); }

inline aw_cpu_exchange aw_exchange(aw_cpu_exchange lane) {
    aw_turn_given_up waiting;
    aw_this_block->exchange(aw_this_block, aw_thread(), &lane);
    return lane;
}

// A compiler must neither merge nor copy the calls that tell places apart.
#ifdef __clang__
#define AW_NOT_MERGED_ __attribute__((noinline, nomerge, convergent))
#else
#define AW_NOT_MERGED_ __attribute__((noipa))
#endif

// Any `optimize` makes g++'s loop over the threads several times slower.
#if defined(__clang__) || !defined(AW_USES_WARPS_)
#define AW_FLATTEN_ __attribute__((flatten))
#else
#define AW_FLATTEN_                                                                              \
    __attribute__((flatten, optimize("no-crossjumping", "no-tree-tail-merge", "no-thread-jumps", \
                                     "no-split-paths", "no-unswitch-loops", "no-split-loops")))
#endif

// The lanes that wait for whoever comes, and where each does.
static thread_local struct aw_waiting_lanes {
    aw_lane_mask lanes;
    aw_place places[AW_WARP_SIZE];
    void *callers[AW_WARP_SIZE];
} aw_waiting[1024 / AW_WARP_SIZE];

// Whoever comes to the same line takes part, and the earliest line goes first. That is what a GPU
// does, so long as all the lanes are in one call of one function.
AW_NOT_MERGED_ inline aw_cpu_exchange aw_meet_unmasked(aw_cpu_exchange lane, aw_place place) {
    aw_waiting_lanes &warp = aw_waiting[aw_thread() / AW_WARP_SIZE];
    void *caller = __builtin_return_address(0);
    for (aw_lane_mask rest = warp.lanes; rest; rest &= rest - 1) {
        int other = __builtin_ctzll(rest);
        if (warp.callers[other] == caller) break;
        if (warp.places[other].line == place.line ||
            __builtin_strcmp(warp.places[other].function, place.function))
            aw_stop(
                "the lanes of its warp have parted, and wait in different calls of functions with "
                "warp operations. On the CPU that needs Clang 22 and anywarp-lower, which were not "
                "found");
    }
    warp.lanes |= (aw_lane_mask)1 << aw_lane();
    warp.places[aw_lane()] = place;
    warp.callers[aw_lane()] = caller;
    lane.site = place.line;
    lane = aw_exchange(lane);
    // The first to go on strikes off all that met, since it may come back before they run.
    if (warp.lanes >> aw_lane() & 1) warp.lanes &= ~lane.mask;
    return lane;
}

// At 32 lanes a mask is binding, as on NVIDIA. At 64 whoever comes takes part, as on AMD.
inline aw_cpu_exchange aw_meet(aw_lanes lanes, unsigned value, unsigned source) {
    aw_cpu_exchange lane = {lanes.mask, value, 0, source, 0};
    return AW_WARP_SIZE == 64 ? aw_meet_unmasked(lane, lanes.place) : aw_exchange(lane);
}

inline unsigned aw_read_lane(aw_lanes lanes, unsigned bits, unsigned source) {
    return aw_meet(lanes, bits, source).value;
}

inline aw_lane_mask aw_vote(aw_lanes lanes, bool vote) { return aw_meet(lanes, vote, 0).ballot; }
inline void aw_meet_lanes(aw_lanes lanes) { aw_meet(lanes, 0, 0); }

inline aw_lane_mask aw_active_lanes(aw_place place) {
    return aw_meet_unmasked({AW_FULL_MASK, 0, 0, 0, 0}, place).mask;
}

template <class Array> struct aw_referent;
template <class Array> struct aw_referent<Array &> { typedef Array type; };

template <class Reference> Reference aw_dynamic_shared() {
    return *(typename aw_referent<Reference>::type *)aw_this_block->dynamic_shared;
}

// What the backend calls: a loop over a block's threads, with the kernel inlined.
template <auto Kernel> struct aw_entry;
template <class... Parameters, bool IsNoexcept, void (*Kernel)(Parameters...) noexcept(IsNoexcept)>
struct aw_entry<Kernel> {
    AW_FLATTEN_ static void run_threads(uint3 from, Parameters... args) {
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

// For a name that may be a kernel's, a variable's or neither. The entry that it is not stays empty.
struct aw_absent {};
struct aw_neither {
    static constexpr aw_cpu_kernel aw_kernel = {nullptr, AW_CPU_NO_KERNEL, nullptr};
    static constexpr aw_cpu_global aw_types = {}, aw_alignments = {}, aw_variable = {};
};
template <auto Address, class Type = decltype(Address)> struct aw_either : aw_neither {
    static constexpr aw_cpu_global aw_variable = {Address, sizeof *Address};
};
template <auto Address> struct aw_either<Address, const aw_absent *> : aw_neither {};
template <auto Address, class Result, class... Parameters, bool IsNoexcept>
struct aw_either<Address, Result (*)(Parameters...) noexcept(IsNoexcept)> : aw_neither {};
template <auto Address, class... Parameters, bool IsNoexcept>
struct aw_either<Address, void (*)(Parameters...) noexcept(IsNoexcept)> : aw_entry<Address> {
    static constexpr aw_cpu_global aw_variable = {};
};
#define AW_EITHER_(symbol, ...)                                                            \
    AW_EXPORT_ aw_cpu_kernel symbol = aw_either<&__VA_ARGS__>::aw_kernel;                  \
    AW_EXPORT_ aw_cpu_global symbol##_types = aw_either<&__VA_ARGS__>::aw_types;           \
    AW_EXPORT_ aw_cpu_global symbol##_alignments = aw_either<&__VA_ARGS__>::aw_alignments; \
    AW_EXPORT_ aw_cpu_global symbol##_variable = aw_either<&__VA_ARGS__>::aw_variable;
