// The long products of the factorization: one tile, or a pair side by side, loses L(i, :) S L(j,
// :)'.
//
// A stage has a slab of the tiles' own rows, and one of the diagonal's rows for each tile. The
// stages take turns in shared memory, so that the next are on their way while one is used. A pair
// reads three slabs where two single tiles read four, and the cache's bandwidth is what bounds
// them.
#include "cholesky/gpu/tile.cuh"

constexpr int STEP = 4; // columns in one product of tiles, and pivots that are eliminated together

// Without asynchronous copies only one stage can be on its way. Such GPUs also have only 64 KiB of
// shared memory, which two blocks should share.
#ifdef HAS_ASYNC_COPY
constexpr int SLABS = 9, STAGES = 4, PAIR_STAGES = 3;
#elif defined(AW_CPU)
constexpr int SLABS = 6, STAGES = 2, PAIR_STAGES = 2;
#else
constexpr int SLABS = 4, STAGES = 2, PAIR_STAGES = 0;
#endif

constexpr int SIGNED_DEPTH = 1024; // the most columns whose signs are in shared memory at once

// The signs of the columns that a product is about to take. For Cholesky there are none.
template <class T, bool IsSigned> struct column_signs {
    four_signs *held;
    const T *diagonal; // L's element in the first of them

    // A barrier must come between it and their use. Like the slabs, they end in zeros.
    __device__ __forceinline__ void fetch(int leading, int depth) const {
        if constexpr (IsSigned) {
#pragma unroll 2
            for (int k = threadIdx.x; k < (depth + SLAB - 1) / SLAB * SLAB; k += THREADS)
                ((unsigned char *)held)[k] =
                    k < depth ? sign_byte(load_once(diagonal + k * (int64_t(leading) + 1))) : 0;
        }
    }
    __device__ __forceinline__ four_signs next() { return IsSigned ? *held++ : 0; }
};

template <class T, int Tiles> struct left_product {
    static constexpr int STAGE_COUNT = Tiles == 1 ? STAGES : PAIR_STAGES;

    T *slabs;
    int leading, columns;
    bool is_diagonal; // then one slab is both operands
    slab_copy<T> operands[1 + Tiles];

    __device__ T *slab(int stage, int s) const {
        return slabs + (stage * (1 + Tiles) + (is_diagonal ? 0 : s)) * SLAB * PITCH;
    }
    __device__ static int after(int stage) { return stage == STAGE_COUNT - 1 ? 0 : stage + 1; }

    // A pair's depth is whole slabs.
    __device__ __forceinline__ void fetch(int stage, int depth) {
#pragma unroll
        for (int s = 0; s <= Tiles; s++)
            if (depth > 0 && !(s && is_diagonal))
                operands[s].begin(slab(stage, s), leading, Tiles > 1 ? SLAB : depth);
        close_slabs();
    }

    // Takes the next `depth` columns. A barrier must come before it.
    template <class Signs>
    __device__ __forceinline__ void subtract_from(tile<T> *sums, int depth, Signs signs) {
#pragma unroll
        for (int stage = 0; stage < STAGE_COUNT - 1; stage++) fetch(stage, depth - stage * SLAB);
        signs.fetch(leading, depth);
#pragma unroll 1
        for (int stage = 0, spare = STAGE_COUNT - 1; depth > 0; depth -= SLAB) {
#pragma unroll
            for (int s = 0; s <= Tiles; s++)
                if (!(s && is_diagonal)) operands[s].end(slab(stage, s));
            await_slabs<STAGE_COUNT - 2>();
            fetch(spare, depth - (STAGE_COUNT - 1) * SLAB);
#pragma unroll
            for (int k = 0; k < SLAB * PITCH; k += STEP * PITCH) {
                four_signs own = signs.next();
#pragma unroll
                for (int t = 0; t < Tiles; t++)
                    sums[t].subtract(slab(stage, 0) + k, slab(stage, 1 + t) + k, 0,
                                     Tiles > 1 ? TILE : columns, own);
            }
            spare = stage;
            stage = after(stage);
        }
    }
};

#ifdef HAS_MMA
// Only two blocks of pairs fit, which is too few to hide the waits after a barrier. So the barrier
// is in the middle of a stage, and each half's operands are read while the half before is
// multiplied.
template <>
template <class Signs>
__device__ __forceinline__ void left_product<double, 2>::subtract_from(tile<double> *sums,
                                                                       int depth, Signs signs) {
    static_assert(SLAB == 2 * STEP, "a stage has two halves");
    auto half = [&](int stage, int h, int t) {
        return tile_operands(slab(stage, 0) + h * STEP * PITCH,
                             slab(stage, 1 + t) + h * STEP * PITCH);
    };
#pragma unroll
    for (int stage = 0; stage < STAGE_COUNT; stage++) fetch(stage, depth - stage * SLAB);
    signs.fetch(leading, depth);
    await_slabs<STAGE_COUNT - 1>();
    tile_operands first[2] = {half(0, 0, 0), half(0, 0, 1)};
#pragma unroll 1
    for (int stage = 0; depth > 0; depth -= SLAB) {
        tile_operands second[2] = {half(stage, 1, 0), half(stage, 1, 1)};
        four_signs of_first = signs.next(), of_second = signs.next();
        first[0].subtract_from(sums[0], 0, of_first);
        first[1].subtract_from(sums[1], 0, of_first);
        await_slabs<STAGE_COUNT - 2>();
        fetch(stage, depth - STAGE_COUNT * SLAB);
        stage = after(stage);
        first[0] = half(stage, 0, 0), first[1] = half(stage, 0, 1);
        second[0].subtract_from(sums[0], 0, of_second);
        second[1].subtract_from(sums[1], 0, of_second);
    }
}
#endif
