/* Warp operations, on what the lanes have left in their block's arrays. */
#ifndef BACKEND_CPU_LANES_H
#define BACKEND_CPU_LANES_H

#include "backend/cpu/block.h"

/* Gives each lane of `group` its result. `first` is the thread that is lane 0. */
void cpu_lanes_operate(aw_cpu_threads *threads, aw_cpu_cut kind, unsigned first, unsigned warp_size,
                       uint64_t group);

/* The same for all the live lanes of a block, which need not have the same mask. */
void cpu_lanes_operate_all(aw_cpu_threads *threads, aw_cpu_cut kind, unsigned warps,
                           unsigned warp_size);

/* The lanes that this one waits for. */
static inline uint64_t cpu_lanes_mask(const aw_cpu_threads *threads, unsigned thread,
                                      unsigned warp_size) {
    uint64_t high = warp_size == 64 ? threads->masks[1][thread] : 0;
    return high << 32 | threads->masks[0][thread];
}

/* The lanes of the warp whose mask is `mask`. */
uint64_t cpu_lanes_with_mask(const aw_cpu_threads *threads, unsigned first, unsigned warp_size,
                             uint64_t mask);

#endif
