// All that portable code asks of a device, beside plain IR. The lowerings for AMD and the CPU
// define these, and also vprintf, __assertfail, malloc and free, as Clang emits them for NVPTX.
#ifndef TOOLS_LOWER_DEVICE_PRIMITIVES_H
#define TOOLS_LOWER_DEVICE_PRIMITIVES_H

using u64 = unsigned long long;

#define AW_PURE __attribute__((const, nothrow))
#define AW_CONVERGENT __attribute__((convergent, nothrow))

extern "C" {

// These two are constants by the time that any code is made, for NVIDIA too.
enum { AW_ON_CUDA, AW_ON_HIP, AW_ON_CPU };
AW_PURE int __aw_backend(void);
AW_PURE int __aw_fast_math(void);

// `axis` is a constant: 0, 1 or 2.
AW_PURE unsigned __aw_thread_index(int axis);
AW_PURE unsigned __aw_block_index(int axis);
AW_PURE unsigned __aw_block_size(int axis);
AW_PURE unsigned __aw_grid_size(int axis);
AW_PURE unsigned __aw_lane(void);
AW_PURE unsigned __aw_dynamic_shared_bytes(void);

AW_CONVERGENT void __aw_barrier(void);
AW_CONVERGENT unsigned __aw_barrier_count(int vote);

// A mask has 64 bits because kernels compiled at run time may ask the CPU for 64 lanes.
AW_CONVERGENT unsigned __aw_read_lane(u64 mask, unsigned bits, unsigned source_lane);
AW_CONVERGENT u64 __aw_ballot(u64 mask, int vote);
AW_CONVERGENT u64 __aw_active_lanes(void);
AW_CONVERGENT void __aw_meet_lanes(u64 mask);

u64 __aw_clock(void);
u64 __aw_nanoseconds(void);
void __aw_sleep(unsigned nanoseconds);
unsigned __aw_multiprocessor(void);
AW_PURE int __aw_is_in_space(const void *pointer, int address_space);
[[noreturn]] void __aw_exit(void);

// At least as exact as PTX's instructions of these names.
AW_PURE float __aw_exp2_approx(float x);
AW_PURE float __aw_log2_approx(float x);
AW_PURE float __aw_sin_approx(float x);
AW_PURE float __aw_cos_approx(float x);
AW_PURE float __aw_rsqrt_approx(float x);
AW_PURE float __aw_rcp_approx(float x);
}

#endif
