// What hipRTC has built in, put before anywarp's aw_hip.cuh. The CPU's prelude supplies most of it,
// less the names that aw_hip.cuh must define for itself.
static_assert(AW_WARP_SIZE == 64, "every target of the mock has waves of 64 lanes");

#define aw_lane builtin_lane
#define aw_read_lane builtin_read_lane
#define aw_vote builtin_vote
#define aw_active_lanes builtin_active_lanes
#define aw_meet_lanes builtin_meet_lanes
#define __trap builtin_trap
#define warpSize builtin_warp_size
#include "aw_cpu.cuh"
#undef aw_lane
#undef aw_read_lane
#undef aw_vote
#undef aw_active_lanes
#undef aw_meet_lanes
#undef __trap
#undef warpSize
#undef assert
#undef __grid_constant__

#include "aw_atomics.cuh"
#include "aw_bits.cuh"
#include "aw_cpu_math.cuh"
#include "aw_texture_abi.cuh"
#include "code_object.h"

// From HIP 7 on it is no constant.
#if HIP_VERSION_MAJOR < 7
constexpr int warpSize = builtin_warp_size;
#else
static int warpSize = builtin_warp_size;
#endif

#define __builtin_trap() builtin_trap()
#define __assert_fail(text, file, line, function) aw_stop(file ": assert(" text ") failed")

// AMD's warp operations take no mask: the lanes that are at the same place take part.
static thread_local aw_place builtin_place;

inline unsigned __lane_id() { return builtin_lane(); }
inline aw_lane_mask __ballot(int vote) { return builtin_vote({AW_FULL_MASK, builtin_place}, vote); }

// The header of halves names these. A kernel that calls one does not link.
unsigned __shfl(unsigned, int, int), __shfl_xor(unsigned, int, int);
unsigned __shfl_up(unsigned, unsigned, int), __shfl_down(unsigned, unsigned, int);

inline unsigned __shfl(unsigned bits, int lane) {
    return builtin_read_lane({AW_FULL_MASK, builtin_place}, bits, lane);
}

template <class T> T __ldg(const T *at) { return *at; }

inline void __builtin_amdgcn_wave_barrier() { __ballot(0); }
inline void __builtin_amdgcn_fence(int order, const char *) { __atomic_thread_fence(order); }

#define __HIP_MEMORY_SCOPE_AGENT 4
#define __hip_atomic_load(pointer, order, scope) __atomic_load_n(pointer, order)

typedef struct __hip_texture *hipTextureObject_t;

// Like AMD's, it reads only the descriptors at the start of the object.
#ifndef __HIP_NO_IMAGE_SUPPORT
template <class T> T tex2D(hipTextureObject_t object, float x, float y) {
    const aw_cpu_texture *texture = ((const texture_descriptors *)object)->texture;
    aw_channel texel[4];
    texture->sample(texture, x, y, 0, texel);
    return {texel[0].real, texel[1].real, texel[2].real, texel[3].real};
}
#endif

template <class T> constexpr bool builtin_is_function = false;
template <class... P, bool E> constexpr bool builtin_is_function<void (*)(P...) noexcept(E)> = true;

template <auto Address> code_entry builtin_entry() {
    if constexpr (builtin_is_function<decltype(Address)>)
        return {(const void *)Address, &aw_entry<Address>::aw_kernel, 0};
    else
        return {Address, nullptr, sizeof *Address};
}
