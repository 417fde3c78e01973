// CUDA's execution model, for Clang in its CUDA mode. It is written for NVIDIA, and anywarp-lower
// translates it for AMD and the CPU.

// A debugger finds threadIdx among the variables of the CPU's runtime, so this one must not hide
// it. The host's makes a breakpoint's condition valid before the kernels are loaded.
#ifdef __CUDA_ARCH__
#define AW_FOR_DEBUGGER_ __attribute__((nodebug))
#else
#define AW_FOR_DEBUGGER_ __attribute__((used))
#endif

// Reading a member calls the function that reads the register.
#define AW_AXIS_(axis, source)                                     \
    __declspec(property(get = aw_read_##axis)) unsigned axis;      \
    static AW_INLINE_ unsigned aw_read_##axis() {                  \
        return (unsigned)__nvvm_read_ptx_sreg_##source##_##axis(); \
    }
#define AW_BUILT_IN_(name, source)                                 \
    struct aw_##name {                                             \
        AW_AXIS_(x, source)                                        \
        AW_AXIS_(y, source)                                        \
        AW_AXIS_(z, source)                                        \
        AW_INLINE_ operator uint3() const { return {x, y, z}; }    \
        AW_INLINE_ operator dim3() const { return dim3(x, y, z); } \
    };                                                             \
    AW_FOR_DEBUGGER_ static constexpr aw_##name name = {};

AW_BUILT_IN_(threadIdx, tid)
AW_BUILT_IN_(blockIdx, ctaid)
AW_BUILT_IN_(blockDim, ntid)
AW_BUILT_IN_(gridDim, nctaid)
static constexpr int warpSize = AW_WARP_SIZE;

// __syncthreads is built in.
AW_INLINE_ int __syncthreads_count(int vote) { return __nvvm_bar0_popc(vote); }
AW_INLINE_ int __syncthreads_and(int vote) { return __nvvm_bar0_and(vote); }
AW_INLINE_ int __syncthreads_or(int vote) { return __nvvm_bar0_or(vote); }
AW_INLINE_ void __barrier_sync(unsigned barrier) { __nvvm_barrier_sync(barrier); }

AW_INLINE_ void __threadfence_block() { __nvvm_membar_cta(); }
AW_INLINE_ void __threadfence() { __nvvm_membar_gl(); }
AW_INLINE_ void __threadfence_system() { __nvvm_membar_sys(); }

AW_INLINE_ long clock() { return (long)__nvvm_read_ptx_sreg_clock64(); }
AW_INLINE_ long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
AW_INLINE_ void __nanosleep(unsigned nanoseconds) { __nvvm_nanosleep(nanoseconds); }

[[noreturn]] AW_INLINE_ void __trap() { __builtin_trap(); }
AW_INLINE_ void __brkpt() { __builtin_trap(); }

// What the C library's assert calls.
[[noreturn]] AW_INLINE_ void __assert_fail(const char *condition, const char *file, unsigned line,
                                           const char *function) {
    __assertfail(condition, file, line, function, 1);
    __builtin_trap();
}

AW_INLINE_ void *memcpy(void *to, const void *from, size_t bytes) {
    return __builtin_memcpy(to, from, bytes);
}

AW_INLINE_ void *memset(void *to, int value, size_t bytes) {
    return __builtin_memset(to, value, bytes);
}

#define AW_ADDRESS_SPACE_(name, Name, test, number)                                       \
    AW_INLINE_ unsigned __is##Name(const void *at) { return __nvvm_isspacep_##test(at); } \
    AW_INLINE_ size_t __cvta_generic_to_##name(const void *at) {                          \
        return (size_t)(const void __attribute__((address_space(number))) *)at;           \
    }                                                                                     \
    AW_INLINE_ void *__cvta_##name##_to_generic(size_t at) {                              \
        return (void *)(void __attribute__((address_space(number))) *)at;                 \
    }

AW_ADDRESS_SPACE_(global, Global, global, 1)
AW_ADDRESS_SPACE_(shared, Shared, shared, 3)
AW_ADDRESS_SPACE_(constant, Constant, const, 4)
AW_ADDRESS_SPACE_(local, Local, local, 5)

// What aw_warp.cuh stands on. NVIDIA's own instructions cannot name 64 lanes.
#ifdef AW_CC
AW_INLINE_ unsigned aw_lane() { return (unsigned)__nvvm_read_ptx_sreg_laneid(); }
AW_INLINE_ aw_lane_mask aw_active_lanes(aw_place) { return __nvvm_activemask(); }
AW_INLINE_ void aw_meet_lanes(aw_lanes lanes) { __nvvm_bar_warp_sync(lanes); }

AW_INLINE_ aw_lane_mask aw_vote(aw_lanes lanes, bool vote) {
    return __nvvm_vote_ballot_sync(lanes, vote);
}
#else
extern "C" {
#define AW_PRIMITIVE_ __device__ __attribute__((convergent, nothrow))
AW_PRIMITIVE_ unsigned __aw_lane(void);
AW_PRIMITIVE_ unsigned long long __aw_active_lanes(void);
AW_PRIMITIVE_ void __aw_meet_lanes(unsigned long long mask);
AW_PRIMITIVE_ unsigned long long __aw_ballot(unsigned long long mask, int vote);
AW_PRIMITIVE_ unsigned __aw_read_lane(unsigned long long mask, unsigned bits, unsigned source);
}

AW_INLINE_ unsigned aw_lane() { return __aw_lane(); }
AW_INLINE_ aw_lane_mask aw_active_lanes(aw_place) { return __aw_active_lanes(); }
AW_INLINE_ void aw_meet_lanes(aw_lanes lanes) { __aw_meet_lanes(lanes.mask); }
AW_INLINE_ aw_lane_mask aw_vote(aw_lanes lanes, bool vote) { return __aw_ballot(lanes.mask, vote); }

AW_INLINE_ unsigned aw_read_lane(aw_lanes lanes, unsigned bits, unsigned source) {
    return __aw_read_lane(lanes.mask, bits, source);
}
#endif
