// The parts of a phase that need no tiles: its leaves, and what its roots add to later phases.
#include "cholesky/gpu/pivots.cuh"
#include "cholesky/gpu/tasks.cuh"

// LEAF_LANES threads for each leaf, which all factor its pivots and share its rows.
template <class T, bool IsSigned = false>
__global__ void __launch_bounds__(THREADS)
    factor_leaves(const linked_supernode *leaves, int64_t count, factor_memory memory) {
    int64_t index = (blockIdx.x * int64_t(THREADS) + threadIdx.x) / LEAF_LANES;
    supernode own = leaves[index < count ? index : 0].shape;
    if (index >= count) own.width = own.height = 0;
    for (int64_t member = blockIdx.y; member < memory.members; member += gridDim.y) {
        T *panel = (T *)memory.factor + member * memory.factor_size + own.panel;
        corner<T, LEAF_WIDTH> square;
#pragma unroll
        for (int j = 0; j < LEAF_WIDTH; j++)
#pragma unroll
            for (int i = j; i < LEAF_WIDTH; i++)
                square.l[i][j] = i < own.width ? panel[i + int64_t(j) * own.leading] : i == j;
        pivot_rule *rules = IsSigned ? memory.rules + member * memory.rows + own.first : nullptr;
        if constexpr (IsSigned) {
            pivot_bounds<T> bounds[LEAF_WIDTH];
#pragma unroll
            for (int j = 0; j < LEAF_WIDTH; j++) bounds[j] = bounds_of<T>(rules, j, own.width);
            square.factor_signed(bounds, own.width);
        } else {
            square.factor();
        }
        __syncwarp();
        for (int row = threadIdx.x % LEAF_LANES; row < own.height; row += LEAF_LANES) {
            T x[LEAF_WIDTH];
#pragma unroll
            for (int j = 0; j < LEAF_WIDTH; j++)
                x[j] = j < own.width ? panel[row + int64_t(j) * own.leading] : 0;
            square.divide(x);
            if (IsSigned) square.settle_pivot(x, row, rules);
#pragma unroll
            for (int j = 0; j < LEAF_WIDTH; j++)
                if (j < own.width && row >= j) panel[row + int64_t(j) * own.leading] = x[j];
        }
    }
}

static_assert(int(TARGET_PATCHES) <= int(TEAM), "a team must cover a target");

template <bool IsSigned, class T>
__device__ __forceinline__ void
add_source(T (&sums)[PATCH_SIZE][PATCH_SIZE], assembly_source source, const int (&rows)[PATCH_SIZE],
           const int (&columns)[PATCH_SIZE], const T *factor, const T *contributions) {
    if (!source.width) {
#pragma unroll
        for (int c = 0; c < PATCH_SIZE; c++)
#pragma unroll
            for (int r = 0; r < PATCH_SIZE; r++)
                sums[r][c] +=
                    contributions[source.offset + rows[r] + int64_t(columns[c]) * source.leading];
    }
    for (int first = 0; first < source.width; first += PATCH_SIZE) {
        T left[PATCH_SIZE][PATCH_SIZE], right[PATCH_SIZE][PATCH_SIZE];
        four_signs signs = 0;
#pragma unroll
        for (int w = 0; w < PATCH_SIZE; w++) {
            const T *column = factor + source.offset + int64_t(first + w) * source.leading;
            if (IsSigned && first + w < source.width)
                signs |= four_signs(sign_byte(column[first + w - source.top])) << 8 * w;
#pragma unroll
            for (int i = 0; i < PATCH_SIZE; i++) {
                left[w][i] = first + w < source.width ? column[rows[i]] : 0;
                right[w][i] = first + w < source.width ? column[columns[i] - source.back] : 0;
            }
        }
#pragma unroll
        for (int w = 0; w < PATCH_SIZE; w++)
#pragma unroll
            for (int c = 0; c < PATCH_SIZE; c++)
#pragma unroll
                for (int r = 0; r < PATCH_SIZE; r++)
                    sums[r][c] += update_operand(left[w][r], signs, w) * right[w][c];
    }
}

// Extend-add from the roots of a phase into later ones: target += the sum of its sources. The first
// `busy` targets have a block of threads each, and the rest a team.
//
// A target is covered by `down` x `across` threads, a group. Thread (p, q) of a group sums the
// elements (p + i down, q + j across), for i and j below PATCH_SIZE. Group g takes the sources g,
// g + groups and so on. Last, each element adds up the groups' sums, in order, from shared memory.
template <class T, bool IsSigned = false>
__global__ void __launch_bounds__(SUM_THREADS)
    assemble_blocks(const assembly_target *targets, int64_t busy, int64_t count,
                    const assembly_source *sources, factor_memory memory) {
    __shared__ T all_sums[PATCH_SIZE * PATCH_SIZE][SUM_THREADS + 1];
    int threads = blockIdx.x < busy ? SUM_THREADS : TEAM, own = threadIdx.x % threads;
    int64_t index = blockIdx.x < busy
                        ? blockIdx.x
                        : busy + (blockIdx.x - busy) * (SUM_THREADS / TEAM) + threadIdx.x / TEAM;
    assembly_target target = targets[index < count ? index : 0];
    int down = (target.height + PATCH_SIZE - 1) / PATCH_SIZE,
        across = (target.width + PATCH_SIZE - 1) / PATCH_SIZE;
    int patches = down * across, groups = threads / patches, patch = own % patches;
    int rows[PATCH_SIZE], columns[PATCH_SIZE];
#pragma unroll
    for (int i = 0; i < PATCH_SIZE; i++) {
        rows[i] = min(patch % down + i * down, target.height - 1);
        columns[i] = min(patch / down + i * across, target.width - 1);
    }
    int end = index < count && own < groups * patches ? target.source_count : 0;
    sources += target.first_source;

    for (int64_t member = blockIdx.y; member < memory.members; member += gridDim.y) {
        T *factor = (T *)memory.factor + member * memory.factor_size;
        const T *contributions =
            (const T *)memory.contributions + member * memory.contributions_size;
        T sums[PATCH_SIZE][PATCH_SIZE] = {};
        assembly_source next = sources[min(own / patches, target.source_count - 1)];
        for (int s = own / patches; s < end; s += groups) {
            assembly_source source = next;
            if (s + groups < end) next = sources[s + groups];
            add_source<IsSigned>(sums, source, rows, columns, factor, contributions);
        }
        __syncthreads();
#pragma unroll
        for (int e = 0; e < PATCH_SIZE * PATCH_SIZE; e++)
            all_sums[e][threadIdx.x] = sums[e % PATCH_SIZE][e / PATCH_SIZE];
        __syncthreads();
        for (int e = own; e < target.height * target.width && index < count; e += threads) {
            int r = e % target.height, c = e / target.height;
            if (target.is_diagonal && r < c) continue;
            const T *parts = &all_sums[r / down + c / across * PATCH_SIZE]
                                      [threadIdx.x - own + r % down + c % across * down];
            T sum = 0;
            for (int group = 0; group < groups; group++) sum += parts[group * patches];
            factor[target.offset + r + int64_t(c) * target.leading] += sum;
        }
    }
}
