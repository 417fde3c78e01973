// What the files of AMD's device library share. It is compiled once, for every chip.
#ifndef TOOLS_LOWER_DEVICE_AMD_H
#define TOOLS_LOWER_DEVICE_AMD_H

#include "primitives.h"

#define AW_GLOBAL __attribute__((address_space(1)))
#define AW_SHARED __attribute__((address_space(3)))
#define AW_CONSTANT __attribute__((address_space(4)))

// What HIP appends to a kernel's arguments, in code objects of version 5 and 6.
struct HiddenArguments {
    unsigned grid_size[3];
    unsigned short block_size[3];
    unsigned char unused[62];
    AW_GLOBAL struct HostCalls *host_calls;
};
static_assert(__builtin_offsetof(HiddenArguments, host_calls) == 80);

static inline const AW_CONSTANT HiddenArguments *hidden_arguments() {
    return (const AW_CONSTANT HiddenArguments *)__builtin_amdgcn_implicitarg_ptr();
}

static inline bool has_64_lanes() { return __builtin_amdgcn_wavefrontsize() == 64; }

static inline unsigned lane_in_wave() {
    unsigned lane = __builtin_amdgcn_mbcnt_lo(~0u, 0);
    if (has_64_lanes()) lane = __builtin_amdgcn_mbcnt_hi(~0u, lane);
    __builtin_assume(lane < __builtin_amdgcn_wavefrontsize());
    return lane;
}

// Clang's builtins for this are tied to one size of wave.
extern "C" AW_CONVERGENT u64 wave_ballot(bool vote) __asm__("llvm.amdgcn.ballot.i64");

// Each active lane gives HIP a request of eight words. The first word of its reply is returned.
extern "C" u64 __aw_amd_call_host(unsigned service, const u64 request[8]);

#endif
