// The primitives on AMD's GPUs. A wave of 64 lanes is two warps:
//
//     lane in the wave   0 ... 31 | 32 ... 63
//     lane in the warp   0 ... 31 |  0 ... 31
#include "amd.h"

// The lowering defines these for each chip, after the optimizer's work, which the chips share.
extern "C" const AW_CONSTANT unsigned __aw_amd_tick_nanoseconds, __aw_amd_has_chiplets;

extern "C" AW_SHARED unsigned char __aw_amd_dynamic_shared[];

static unsigned first_lane_of_warp() { return lane_in_wave() & 32; }

unsigned __aw_thread_index(int axis) {
    return axis == 0   ? __builtin_amdgcn_workitem_id_x()
           : axis == 1 ? __builtin_amdgcn_workitem_id_y()
                       : __builtin_amdgcn_workitem_id_z();
}

unsigned __aw_block_index(int axis) {
    return axis == 0   ? __builtin_amdgcn_workgroup_id_x()
           : axis == 1 ? __builtin_amdgcn_workgroup_id_y()
                       : __builtin_amdgcn_workgroup_id_z();
}

unsigned __aw_block_size(int axis) { return hidden_arguments()->block_size[axis]; }
unsigned __aw_grid_size(int axis) { return hidden_arguments()->grid_size[axis]; }
unsigned __aw_lane() { return lane_in_wave() % 32; }

// The dispatch packet has the size of all shared memory, of which the dynamic part comes last.
unsigned __aw_dynamic_shared_bytes() {
    constexpr int GROUP_SEGMENT_SIZE = 7;
    auto packet = (const AW_CONSTANT unsigned *)__builtin_amdgcn_dispatch_ptr();
    return packet[GROUP_SEGMENT_SIZE] - unsigned(u64(__aw_amd_dynamic_shared));
}

void __aw_barrier() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// The count starts as garbage and only grows, so that no thread has to clear it.
unsigned __aw_barrier_count(int vote) {
    [[clang::loader_uninitialized]] static AW_SHARED unsigned votes;
    unsigned before = *(volatile AW_SHARED unsigned *)&votes;
    __aw_barrier();
    __scoped_atomic_fetch_add(&votes, vote != 0, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
    __aw_barrier();
    return *(volatile AW_SHARED unsigned *)&votes - before;
}

// A wave's lanes run in lock-step, so a mask names nobody to wait for.

unsigned __aw_read_lane(u64, unsigned bits, unsigned source_lane) {
    unsigned source = first_lane_of_warp() | source_lane % 32;
    return unsigned(__builtin_amdgcn_ds_bpermute(int(4 * source), int(bits)));
}

u64 __aw_ballot(u64 mask, int vote) {
    return unsigned(wave_ballot(vote) >> first_lane_of_warp()) & mask;
}

u64 __aw_active_lanes() { return __aw_ballot(~0u, true); }

void __aw_meet_lanes(u64) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

u64 __aw_nanoseconds() { return __builtin_readsteadycounter() * __aw_amd_tick_nanoseconds; }

// RDNA 2 and 3 count cycles in only 20 bits, so there the steady clock stands in, as if at 2.5 GHz.
u64 __aw_clock() {
    return has_64_lanes() ? __builtin_readcyclecounter() : __aw_nanoseconds() * 5 / 2;
}

// The shortest sleep is 64 cycles. As in PTX, none lasts longer than a millisecond.
void __aw_sleep(unsigned nanoseconds) {
    constexpr unsigned STEP = 32, LONGEST = 1000000;
#pragma nounroll
    for (unsigned slept = 0; slept <= nanoseconds && slept < LONGEST; slept += STEP)
        __builtin_amdgcn_s_sleep(1);
}

template <int number, int first_bit, int bits> static unsigned hardware_field() {
    return __builtin_amdgcn_s_getreg(number | first_bit << 6 | (bits - 1) << 11);
}

// As with PTX's %smid, the numbers have gaps.
unsigned __aw_multiprocessor() {
    constexpr int HW_ID = 4, XCC_ID = 20, HW_ID1 = 23;
    if (!has_64_lanes()) // the pair of units, its array, and its engine
        return hardware_field<HW_ID1, 10, 4>() | hardware_field<HW_ID1, 16, 1>() << 4 |
               hardware_field<HW_ID1, 18, 3>() << 5;
    unsigned chiplet = __aw_amd_has_chiplets ? hardware_field<XCC_ID, 0, 4>() : 0;
    return hardware_field<HW_ID, 8, 4>() | hardware_field<HW_ID, 13, 3>() << 4 | chiplet << 7;
}

// Constant memory is global memory here.
int __aw_is_in_space(const void *pointer, int address_space) {
    constexpr int GLOBAL = 1, SHARED = 3, PRIVATE = 5;
    auto flat = (const __attribute__((address_space(0))) void *)pointer;
    return address_space == (__builtin_amdgcn_is_shared(flat)    ? SHARED
                             : __builtin_amdgcn_is_private(flat) ? PRIVATE
                                                                 : GLOBAL);
}

// The hardware's functions take no denormals. LLVM scales them for the first two.
float __aw_exp2_approx(float x) { return __builtin_exp2f(x); }
float __aw_log2_approx(float x) { return __builtin_log2f(x); }
float __aw_sin_approx(float x) { return __builtin_sinf(x); }
float __aw_cos_approx(float x) { return __builtin_cosf(x); }

float __aw_rsqrt_approx(float x) {
    bool is_tiny = __builtin_fabsf(x) < __FLT_MIN__;
    return __builtin_amdgcn_rsqf(x * (is_tiny ? 0x1p24f : 1)) * (is_tiny ? 0x1p12f : 1);
}

float __aw_rcp_approx(float x) {
    float size = __builtin_fabsf(x);
    float scale = size < __FLT_MIN__ ? 0x1p24f : size > 0x1p126f ? 0.25f : 1;
    return __builtin_amdgcn_rcpf(x * scale) * scale;
}
