// What hipRTC lacks of CUDA's language, and what aw_warp.cuh stands on.

// As with NVRTC, a function needs no __device__.
#pragma clang force_cuda_host_device begin

#define __trap() __builtin_trap()
#define __grid_constant__

#ifndef assert
#define assert(condition) \
    ((condition) ? (void)0 : __assert_fail(#condition, __FILE__, __LINE__, __func__))
#endif

// On MI300 a release writes back one chiplet's L2, and must wait for that. LLVM may drop the wait
// (llvm-project#178316), so it is spelled out.
AW_INLINE_ void aw_await_memory() {
#ifdef __GFX9__
    asm volatile("s_waitcnt vmcnt(0)" ::: "memory");
#endif
}

#define AW_RELEASE_(scope) (__builtin_amdgcn_fence(__ATOMIC_RELEASE, scope), aw_await_memory())
#define AW_ACQUIRE_(scope) __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, scope)

AW_INLINE_ void aw_fence_device() {
    AW_RELEASE_("agent");
    AW_ACQUIRE_("agent");
}

AW_INLINE_ void aw_fence_system() {
    AW_RELEASE_("");
    AW_ACQUIRE_("");
}

#define __threadfence aw_fence_device
#define __threadfence_system aw_fence_system

AW_INLINE_ unsigned aw_lane() { return __lane_id(); }

// A wave's lanes run in lock-step, so there is nobody to wait for.

AW_INLINE_ unsigned aw_read_lane(aw_lanes, unsigned bits, unsigned source) {
    return __shfl(bits, (int)source);
}

AW_INLINE_ aw_lane_mask aw_vote(aw_lanes lanes, bool vote) {
    return (aw_lane_mask)__ballot(vote) & lanes.mask;
}

AW_INLINE_ aw_lane_mask aw_active_lanes(aw_place) { return (aw_lane_mask)__ballot(1); }

AW_INLINE_ void aw_meet_lanes(aw_lanes) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

// Before HIP 6.4, its own means overflow.
#ifdef __AMDGCN__
#define __hadd aw_hadd
#define __rhadd aw_rhadd
#define __uhadd aw_uhadd
#define __urhadd aw_urhadd
AW_INLINE_ int __hadd(int a, int b) { return (0ll + a + b) >> 1; }
AW_INLINE_ int __rhadd(int a, int b) { return (1ll + a + b) >> 1; }
AW_INLINE_ unsigned __uhadd(unsigned a, unsigned b) { return (0ull + a + b) >> 1; }
AW_INLINE_ unsigned __urhadd(unsigned a, unsigned b) { return (1ull + a + b) >> 1; }
#endif
