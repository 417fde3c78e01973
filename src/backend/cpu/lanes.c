#include "backend/cpu/lanes.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

static uint64_t lanes_equal_to(const unsigned *words, unsigned warp_size, unsigned wanted) {
    uint64_t equal = 0;
#ifdef __x86_64__
    for (unsigned lane = 0; lane < warp_size; lane += 4) {
        __m128i same = _mm_cmpeq_epi32(_mm_loadu_si128((const __m128i *)(words + lane)),
                                       _mm_set1_epi32((int)wanted));
        equal |= (uint64_t)_mm_movemask_ps(_mm_castsi128_ps(same)) << lane;
    }
#else
    for (unsigned lane = 0; lane < warp_size; lane++)
        equal |= (uint64_t)(words[lane] == wanted) << lane;
#endif
    return equal;
}

uint64_t cpu_lanes_with_mask(const aw_cpu_threads *threads, unsigned first, unsigned warp_size,
                             uint64_t mask) {
    uint64_t same = lanes_equal_to(threads->masks[0] + first, warp_size, (unsigned)mask);
    if (warp_size == 32) return same;
    return same & lanes_equal_to(threads->masks[1] + first, warp_size, (unsigned)(mask >> 32));
}

#if defined(__x86_64__) && !defined(_WIN32)
__attribute__((target("avx512f"))) static void permute_avx512(aw_cpu_threads *threads,
                                                              unsigned first, unsigned end) {
    for (size_t at = first; at < end; at += 32) {
        __m512i low = _mm512_loadu_si512(threads->values + at);
        __m512i high = _mm512_loadu_si512(threads->values + at + 16);
        for (size_t half = at; half < at + 32; half += 16) {
            __m512i sources = _mm512_loadu_si512(threads->sources + half);
            _mm512_storeu_si512(threads->results[0] + half,
                                _mm512_permutex2var_epi32(low, sources, high));
        }
    }
}

__attribute__((target("avx2"))) static void permute_avx2(aw_cpu_threads *threads, unsigned first,
                                                         unsigned end) {
    for (size_t at = first; at < end; at += 8) {
        const float *warp = (const float *)threads->values + at / 32 * 32;
        __m256i sources = _mm256_loadu_si256((const __m256i *)(threads->sources + at));
        __m256 from[4];
        for (size_t i = 0; i < 4; i++)
            from[i] = _mm256_permutevar8x32_ps(_mm256_loadu_ps(warp + 8 * i), sources);
        __m256 bit_3 = _mm256_castsi256_ps(_mm256_slli_epi32(sources, 28));
        __m256 bit_4 = _mm256_castsi256_ps(_mm256_slli_epi32(sources, 27));
        _mm256_storeu_ps((float *)threads->results[0] + at,
                         _mm256_blendv_ps(_mm256_blendv_ps(from[0], from[1], bit_3),
                                          _mm256_blendv_ps(from[2], from[3], bit_3), bit_4));
    }
}
#endif

/* For warps in which every lane takes part. */
static void permute(aw_cpu_threads *threads, unsigned first, unsigned end, unsigned warp_size) {
#if defined(__x86_64__) && !defined(_WIN32)
    if (warp_size == 32 && __builtin_cpu_supports("avx2")) {
        (__builtin_cpu_supports("avx512f") ? permute_avx512 : permute_avx2)(threads, first, end);
        return;
    }
#endif
    for (unsigned at = first, last_lane = warp_size - 1; at < end; at++)
        threads->results[0][at] =
            threads->values[(at & ~last_lane) | (threads->sources[at] & last_lane)];
}

/* A source that takes no part gives 0, as on a GPU. */
static void read_lanes(aw_cpu_threads *threads, unsigned first, unsigned warp_size,
                       uint64_t group) {
    for (uint64_t rest = group; rest; rest &= rest - 1) {
        unsigned lane = lowest_lane(rest);
        unsigned source = threads->sources[first + lane] & (warp_size - 1);
        threads->results[0][first + lane] =
            group >> source & 1 ? threads->values[first + source] : 0;
    }
}

static void give(aw_cpu_threads *threads, unsigned first, unsigned warp_size, uint64_t group,
                 uint64_t result) {
    for (unsigned half = 0; half < warp_size / 32; half++, result >>= 32) {
        unsigned *to = threads->results[half] + first;
        if (group == UINT32_MAX)
            for (size_t lane = 0; lane < 32; lane++) to[lane] = (unsigned)result;
        else
            for (uint64_t rest = group; rest; rest &= rest - 1)
                to[lowest_lane(rest)] = (unsigned)result;
    }
}

void cpu_lanes_operate(aw_cpu_threads *threads, aw_cpu_cut kind, unsigned first, unsigned warp_size,
                       uint64_t group) {
    if (kind == AW_CPU_CUT_READ_LANE && group == low_bits(warp_size))
        permute(threads, first, first + warp_size, warp_size);
    else if (kind == AW_CPU_CUT_READ_LANE)
        read_lanes(threads, first, warp_size, group);
    else if (kind == AW_CPU_CUT_BALLOT)
        give(threads, first, warp_size, group,
             group & ~lanes_equal_to(threads->values + first, warp_size, 0));
    else if (kind == AW_CPU_CUT_ACTIVE_LANES)
        give(threads, first, warp_size, group, group);
}

void cpu_lanes_operate_all(aw_cpu_threads *threads, aw_cpu_cut kind, unsigned warps,
                           unsigned warp_size) {
    while (warps > 1 && !threads->live[warps - 1]) warps--;
    if (kind == AW_CPU_CUT_READ_LANE) {
        uint64_t common = ~0ull;
        for (unsigned warp = 0; warp < warps; warp++) common &= threads->live[warp];
        if (common == low_bits(warp_size)) {
            permute(threads, 0, warps * warp_size, warp_size);
            return;
        }
    }
    for (unsigned warp = 0, first = 0; warp < warps; warp++, first += warp_size)
        for (uint64_t rest = threads->live[warp], group; rest; rest &= ~group) {
            group = rest;
            if (kind == AW_CPU_CUT_BALLOT) {
                uint64_t mask = cpu_lanes_mask(threads, first + lowest_lane(rest), warp_size);
                group &=
                    (cpu_lanes_with_mask(threads, first, warp_size, mask) & mask) | (rest & -rest);
            }
            cpu_lanes_operate(threads, kind, first, warp_size, group);
        }
}
