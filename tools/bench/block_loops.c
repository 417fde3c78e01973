/* Each stretch between barriers is a loop over the threads, with the kernel's own conditions and
 * with the block's size as a constant. The compiler vectorizes what it can. */
#include "bench/block_loops.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { TILE = 16, BLOCK = 256, RADIUS = 3, SIDE = 32 };

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name
#define EACH(name, count) for (int name = 0; name < (count); name++)
#define INLINE static inline __attribute__((always_inline))
#define BLOCK_BODY(name)                                                                           \
    INLINE void name(const float *restrict in, float *restrict out, __attribute__((unused)) int n, \
                     __attribute__((unused)) int blocks, int b)

#define VARIANT(name, function, attributes)                                             \
    attributes static void function(const block_work *work, size_t begin, size_t end) { \
        for (size_t b = begin; b < end; b++)                                            \
            name(work->in, work->out, work->n, (int)work->grid[0], (int)b);             \
    }

#if defined(__x86_64__) && !defined(_WIN32)
#define LOOP(name)                                                                         \
    VARIANT(name, name##_avx512, __attribute__((target("avx512f,avx512vl,avx512dq,fma")))) \
    VARIANT(name, name##_avx2, __attribute__((target("avx2,fma"))))                        \
    VARIANT(name, name##_plain, )                                                          \
    void name##_loop(void *work, size_t begin, size_t end) {                               \
        (__builtin_cpu_supports("avx512dq") ? name##_avx512                                \
         : __builtin_cpu_supports("avx2")   ? name##_avx2                                  \
                                            : name##_plain)(work, begin, end);               \
    }
#else
#define LOOP(name)                \
    VARIANT(name, name##_plain, ) \
    void name##_loop(void *work, size_t begin, size_t end) { name##_plain(work, begin, end); }
#endif

BLOCK_BODY(axpy) {
    for (int i = b * BLOCK, end = i + BLOCK < n ? i + BLOCK : n; i < end; i++)
        out[i] += 0.5f * in[i];
}
LOOP(axpy)

BLOCK_BODY(product) {
    float left[TILE][TILE], right[TILE][TILE], sums[TILE][TILE] = {{0}};
    int top = b / blocks * TILE, first = b % blocks * TILE;
    for (int start = 0; start < n; start += TILE) {
        EACH(y, TILE) EACH(x, TILE) {
            left[y][x] = in[(top + y) * n + start + x];
            right[y][x] = in[n * n + (start + y) * n + first + x];
        }
        EACH(y, TILE) {
            _Pragma("GCC unroll 1") EACH(x, TILE) {
                float sum = sums[y][x];
                EACH(k, TILE) sum += left[y][k] * right[k][x];
                sums[y][x] = sum;
            }
        }
    }
    EACH(y, TILE) EACH(x, TILE) out[(top + y) * n + first + x] = sums[y][x];
}
LOOP(product)

/* The halves are told apart, so that the compiler knows that they do not overlap. */
INLINE void add_half(float *restrict low, const float *restrict high, int step) {
    EACH(t, BLOCK) if (t < step) low[t] += high[t];
}

INLINE float tree(float *sums) {
    for (int step = BLOCK / 2; step > 0; step /= 2) add_half(sums, sums + step, step);
    return sums[0];
}

BLOCK_BODY(tree_sum) {
    float sums[BLOCK];
    EACH(t, BLOCK) sums[t] = b * BLOCK + t < n ? in[b * BLOCK + t] : 0;
    out[b] = tree(sums);
}
LOOP(tree_sum)

BLOCK_BODY(shuffle_sum) {
    float sums[BLOCK], others[BLOCK];
    EACH(t, BLOCK) sums[t] = b * BLOCK + t < n ? in[b * BLOCK + t] : 0;
    for (int step = 16; step > 0; step /= 2) {
        EACH(warp, BLOCK / 32) {
            const float *own = sums + 32 * warp;
            EACH(lane, 32)
            others[32 * warp + lane] = lane + step < 32 ? own[lane + step] : own[lane];
        }
        EACH(t, BLOCK) sums[t] += others[t];
    }
    EACH(warp, BLOCK / 32) out[b * (BLOCK / 32) + warp] = sums[32 * warp];
}
LOOP(shuffle_sum)

BLOCK_BODY(stencil) {
    float around[BLOCK + 2 * RADIUS];
    int first = b * BLOCK;
    EACH(t, BLOCK) around[t + RADIUS] = in[first + t];
    EACH(t, RADIUS) {
        around[t] = first + t >= RADIUS ? in[first + t - RADIUS] : 0;
        around[t + RADIUS + BLOCK] = first + t + BLOCK < n ? in[first + t + BLOCK] : 0;
    }
    EACH(t, BLOCK) {
        float sum = 0;
        EACH(k, 2 * RADIUS + 1) sum += around[t + k];
        out[first + t] = sum;
    }
}
LOOP(stencil)

BLOCK_BODY(scan) {
    float sums[BLOCK], before[BLOCK];
    EACH(t, BLOCK) sums[t] = in[b * BLOCK + t];
    for (int step = 1; step < BLOCK; step *= 2) {
        EACH(t, step) before[t] = 0;
        for (int t = step; t < BLOCK; t++) before[t] = sums[t - step];
        EACH(t, BLOCK) sums[t] += before[t];
    }
    EACH(t, BLOCK) out[b * BLOCK + t] = sums[t];
}
LOOP(scan)

BLOCK_BODY(transpose) {
    float tile[SIDE][SIDE + 1];
    int left = b % blocks * SIDE, top = b / blocks * SIDE;
    EACH(y, SIDE) EACH(x, SIDE) tile[y][x] = in[(top + y) * n + left + x];
    EACH(y, SIDE) EACH(x, SIDE) out[(left + y) * n + top + x] = tile[x][y];
}
LOOP(transpose)

BLOCK_BODY(histogram) {
    int counts[BLOCK] = {0};
    for (int first = b * BLOCK; first < n; first += blocks * BLOCK)
        EACH(t, BLOCK) if (first + t < n) counts[(int)(in[first + t] * BLOCK)]++;
    EACH(t, BLOCK) out[b * BLOCK + t] = (float)counts[t];
}
LOOP(histogram)

BLOCK_BODY(bitonic_sort) {
    float keys[BLOCK];
    EACH(t, BLOCK) keys[t] = in[b * BLOCK + t];
    for (int size = 2; size <= BLOCK; size *= 2)
        for (int step = size / 2; step > 0; step /= 2) EACH(t, BLOCK) {
                int partner = t ^ step;
                if (partner < t) continue;
                float low = keys[t], high = keys[partner];
                if ((low > high) == ((t & size) == 0)) keys[t] = high, keys[partner] = low;
            }
    EACH(t, BLOCK) out[b * BLOCK + t] = keys[t];
}
LOOP(bitonic_sort)

BLOCK_BODY(n_body) {
    float own[3][BLOCK], pull[4][BLOCK] = {{0}};
    EACH(t, BLOCK) EACH(axis, 3) own[axis][t] = in[4 * (b * BLOCK + t) + axis];
    for (const float *other = in; other < in + 4 * (size_t)n; other += 4) EACH(t, BLOCK) {
            float x = other[0] - own[0][t], y = other[1] - own[1][t], z = other[2] - own[2][t];
            float square = x * x + y * y + z * z + 0.01f;
            float strength = other[3] / (square * sqrtf(square));
            pull[0][t] += x * strength, pull[1][t] += y * strength, pull[2][t] += z * strength;
        }
    EACH(t, BLOCK) EACH(axis, 4) out[4 * (b * BLOCK + t) + axis] = pull[axis][t];
}
LOOP(n_body)

/* For x from -87 to 0. The C library's expf would keep the loop from being vectorized. */
INLINE float exponential(float x) {
    int32_t whole = (int32_t)(x * 1.44269504f - 0.5f), bits = (whole + 127) << 23;
    float r = x - (float)whole * 0.69314718f, scale, series = 1.f / 720;
    memcpy(&scale, &bits, sizeof scale);
    series = ((series * r + 1.f / 120) * r + 1.f / 24) * r + 1.f / 6;
    return (((series * r + 0.5f) * r + 1) * r + 1) * scale;
}

BLOCK_BODY(softmax) {
    float partial[BLOCK];
    in += (size_t)b * (size_t)n, out += (size_t)b * (size_t)n;
    EACH(t, BLOCK) partial[t] = -1e30f;
    for (const float *part = in; part < in + n; part += BLOCK)
        EACH(t, BLOCK) partial[t] = part[t] > partial[t] ? part[t] : partial[t];
    for (int step = BLOCK / 2; step > 0; step /= 2)
        EACH(t, step) partial[t] = partial[t + step] > partial[t] ? partial[t + step] : partial[t];
    float most = partial[0];
    EACH(t, BLOCK) partial[t] = 0;
    for (int first = 0; first < n; first += BLOCK)
        EACH(t, BLOCK) partial[t] += out[first + t] = exponential(in[first + t] - most);
    float sum = tree(partial);
    EACH(i, n) out[i] /= sum;
}
LOOP(softmax)
