// Inline PTX for warps, barriers, memory and control flow, and the C++ whose meaning is NVIDIA's.
#include "check.h"

#include <stdarg.h>

constexpr unsigned BLOCKS = 2, THREADS = 96, ALL = ~0u;

__device__ int failed_line;
#define EXPECT(...) ((__VA_ARGS__) ? 0 : atomicCAS(&failed_line, 0, __LINE__))

#define SPECIAL(name)                                           \
    ({                                                          \
        unsigned value_;                                        \
        asm volatile("mov.u32 %0, %%" name ";" : "=r"(value_)); \
        value_;                                                 \
    })

__device__ unsigned rank() { return threadIdx.y * blockDim.x + threadIdx.x; }

__global__ void special_registers() {
    unsigned lane = rank() % 32;
    EXPECT(SPECIAL("laneid") == lane && SPECIAL("tid.y") == threadIdx.y);
    EXPECT(SPECIAL("ntid.x") == 48 && SPECIAL("ctaid.x") == blockIdx.x);
    EXPECT(SPECIAL("nctaid.x") == BLOCKS && SPECIAL("dynamic_smem_size") == 256);
    EXPECT(SPECIAL("lanemask_lt") == (1u << lane) - 1 && SPECIAL("lanemask_eq") == 1u << lane);
    EXPECT(SPECIAL("lanemask_gt") == ~SPECIAL("lanemask_le") &&
           SPECIAL("lanemask_le") >> lane == 1);
}

// The source lane, with 100 added if it was out of range.
#define SHUFFLE(mode, b, c)                                                         \
    ({                                                                              \
        unsigned source_;                                                           \
        asm volatile("{ .reg .pred p; shfl.sync." mode ".b32 %0|p, %1, %2, %3, -1;" \
                     "@!p add.u32 %0, %0, 100; }"                                   \
                     : "=r"(source_)                                                \
                     : "r"(lane), "r"(b), "r"(c));                                  \
        source_;                                                                    \
    })

__global__ void warps() {
    unsigned lane = rank() % 32, kept = lane + 100;
    for (unsigned width = 4; width <= 32; width *= 8) {
        unsigned segment = (32 - width) << 8, place = lane % width;
        EXPECT(SHUFFLE("up", 3, segment) == (place >= 3 ? lane - 3 : kept));
        EXPECT(SHUFFLE("down", 34, segment | 31) == (place + 2 < width ? lane + 2 : kept));
        EXPECT(SHUFFLE("idx", 37, segment | 31) == lane - place + 5 % width);
        EXPECT(SHUFFLE("bfly", 8, segment | 31) == (width > 8 || lane & 8 ? lane ^ 8 : kept));
    }
    EXPECT(SHUFFLE("down", 1, 19) == (lane < 19 ? lane + 1 : kept));

    unsigned ballot, uniform, matching, all_match;
    asm volatile("{ .reg .pred p; setp.lt.u32 p, %2, 5; vote.sync.ballot.b32 %0, !p, -1;"
                 "vote.sync.uni.pred p, p, -1; selp.u32 %1, 1, 0, p; }"
                 : "=r"(ballot), "=r"(uniform)
                 : "r"(rank()));
    EXPECT(ballot == (rank() < 32 ? ALL << 5 : ALL) && uniform == (rank() >= 32));
    asm volatile("match.any.sync.b64 %0, %1, -1;" : "=r"(matching) : "l"((lane % 4ull) << 40));
    EXPECT(matching == 0x11111111u << lane % 4);
    asm volatile("match.all.sync.b32 %0, %1, -1;" : "=r"(all_match) : "r"(rank() / 40));
    EXPECT(all_match == (rank() < 32 ? ALL : 0));
}

__device__ unsigned long long counter, words[BLOCKS * THREADS][2] __attribute__((aligned(16)));
__device__ unsigned wrapping;

__global__ void memory() {
    __shared__ signed char bytes[THREADS];
    unsigned base = unsigned(__cvta_generic_to_shared(bytes)), odd;
    asm volatile("st.shared.u8 [%0 + 1], %1;" ::"r"(base + rank() - 1), "r"(-rank()) : "memory");
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; bar.red.popc.u32 %0, 1, p; }"
                 : "=r"(odd)
                 : "r"(rank() % 2)
                 : "memory");
    int last;
    asm volatile("ld.volatile.shared.s8 %0, [%1 + %2];" : "=r"(last) : "r"(base), "n"(THREADS - 1));
    EXPECT(odd == THREADS / 2 && last == 1 - int(THREADS) && bytes[5] == -5);

    EXPECT(__cvta_shared_to_generic(base + 7) == bytes + 7);

    unsigned long long *own = words[blockIdx.x * THREADS + rank()], second;
    unsigned low, high;
    asm volatile("st.global.cg.v4.u32 [%0], {%1, 2, 3, %1};" ::"l"(own), "r"(rank()) : "memory");
    asm volatile("fence.acq_rel.gpu; ld.relaxed.gpu.v2.b32 {%0, %1}, [%2];"
                 : "=r"(low), "=r"(high)
                 : "l"(own)
                 : "memory");
    asm volatile("atom.acquire.sys.cas.b64 %0, [%1 + 8], %2, 9;"
                 : "=l"(second)
                 : "l"(own), "l"(own[1])
                 : "memory");
    EXPECT(low == rank() && high == 2 && second == (3 | (1ull * rank()) << 32) && own[1] == 9);
    asm volatile("red.release.gpu.global.add.u64 [%0], 3;" ::"l"(&counter) : "memory");
    asm volatile("{ .reg .u32 old; atom.inc.u32 old, [%0], 9; }" ::"l"(&wrapping) : "memory");
}

__device__ __forceinline__ unsigned add_with_carry_out(unsigned a, unsigned b) {
    asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

__device__ __forceinline__ unsigned add_with_carry_in(unsigned a, unsigned b) {
    asm volatile("addc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

__device__ double sum_of_pairs(int count, ...) {
    va_list arguments;
    va_start(arguments, count);
    double total = 0;
    while (count--) {
        total += va_arg(arguments, int);
        total += va_arg(arguments, double);
    }
    va_end(arguments);
    return total;
}

__device__ __noinline__ void leave() { asm volatile("exit;"); }
__device__ unsigned stayed;

__global__ void statements(unsigned thirty_two) {
    EXPECT(counter == 3 * BLOCKS * THREADS && wrapping == BLOCKS * THREADS % 10);

    unsigned low = add_with_carry_out(ALL - 10, rank()), high = add_with_carry_in(1, 2);
    EXPECT(low == rank() - 11 && high == 3 + (rank() > 10));

    unsigned chosen;
    asm volatile("{ .reg .pred shared_by_statements;");
    asm volatile("setp.eq.u32 shared_by_statements, %0, 7;" ::"r"(rank()));
    asm volatile("selp.u32 %0, 5, 6, shared_by_statements; }" : "=r"(chosen));
    float kept = float(chosen);
    asm volatile("" : "+f"(kept)::"memory");
    EXPECT(kept == (rank() == 7 ? 5 : 6));

    EXPECT(sum_of_pairs(2, 1, 0.5, int(rank()), 0.25) == rank() + 1.75);
    // The hardware's shift, where the optimizer cannot reason from C++'s rules.
    volatile unsigned all_below = (1u << thirty_two) - 1;
    volatile int sign = -int(rank() + 9) >> thirty_two;
    EXPECT(all_below == ALL && sign == -1);

    if (rank() % 3) leave();
    atomicAdd(&stayed, 1);
}

int main() {
    dim3 block(48, 2);
    special_registers<<<BLOCKS, block, 256>>>();
    warps<<<BLOCKS, block>>>();
    memory<<<BLOCKS, block>>>();
    statements<<<BLOCKS, block>>>(32);
    int line, count;
    CHECK(cudaMemcpyFromSymbol(&line, failed_line, sizeof line) == cudaSuccess);
    CHECK(cudaMemcpyFromSymbol(&count, stayed, sizeof count) == cudaSuccess);
    if (line) fprintf(stderr, "line %d is not so\n", line);
    CHECK(line == 0 && count == BLOCKS * THREADS / 3);
}
