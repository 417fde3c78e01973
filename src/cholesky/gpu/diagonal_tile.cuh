// Substitution with a tile on the diagonal. Its inverse would cost digits on ill-conditioned
// matrices.
#include "cholesky/gpu/handover.cuh"

constexpr int HALF = TILE / 2;
constexpr int RUN = 8; // unknowns whose factors are read together

// One of the first 32 lanes' number. On AMD a shuffle goes through shared memory, and this does
// not.
template <class T> __device__ __forceinline__ T from_lane(T number, int lane) {
#ifdef __AMDGCN__
    union {
        T number;
        int words[sizeof(T) / sizeof(int)];
    } moved = {number};
    for (int &word : moved.words) word = __builtin_amdgcn_readlane(word, lane);
    return moved.number;
#else
    return __shfl_sync(AW_FULL_MASK, number, lane, HALF);
#endif
}

// Most supernodes are narrow, so the whole block skips each group of columns that is not there.
constexpr int GROUP = 16;

// A thread has one row of a tile, and every other column. Its own columns end at `own_columns`.
template <class S, class T>
__device__ __forceinline__ void load_row(T (&cells)[HALF], const S *corner, int64_t leading,
                                         int rows, int columns, int own_columns) {
    int row = threadIdx.x % TILE, half = threadIdx.x / TILE;
    const S *at = corner + row + half * leading;
    if (row >= rows) own_columns = 0;
#pragma unroll
    for (int q = 0; q < HALF; q++, at += 2 * leading) {
        if (2 * q % GROUP == 0 && q && 2 * q >= columns) break;
        cells[q] = 2 * q + half < own_columns ? load_once(at) : 0;
    }
}

#ifdef AW_HIP
constexpr int STAIR = RUN;
#else
constexpr int STAIR = 0;
#endif

// Each row is divided by its pivot beforehand, so that only a shuffle and a multiply-add lie
// between one unknown and the next.
//
//     +--+               On AMD only these steps of RUN columns are kept, which lets two blocks
//     |  +--+            share 64 KiB. They have zeros on and above the diagonal. Their columns are
//     |  |  +--+         an odd distance apart, so that a row lies on different banks.
//     +--+--+--+
template <class T> struct diagonal_tile {
    __device__ static constexpr int pitch(int step) { return TILE + 1 - STAIR * step; }
    __device__ static constexpr int start(int step) {
        return RUN * step * (pitch(0) + pitch(step - 1)) / 2;
    }
    // Of a column's row 0, had it one.
    __device__ static int place(int step, int column_in_step) {
        return start(step) + column_in_step * pitch(step) - STAIR * step;
    }

    T below[STAIR ? TILE * (TILE + 2 + RUN) / 2 : TILE * (TILE + 1)];
    T inverses[TILE]; // 1 past the pivots

    template <class S>
    __device__ __forceinline__ void load(const S *corner, int64_t leading, int rows, int pivots) {
        int row = threadIdx.x % TILE, half = threadIdx.x / TILE;
        T cells[HALF] = {}, own = row < pivots ? corner[row * (leading + 1)] : 1;
        load_row(cells, corner, leading, rows, pivots, min(pivots, row));
        T inverse = 1 / own;
#pragma unroll
        for (int q = 0; q < HALF; q++) {
            if (2 * q % GROUP == 0 && q && 2 * q >= pivots) break;
            int step = 2 * q / RUN;
            if (row >= STAIR * step)
                below[place(step, 2 * q % RUN + half) + row] = cells[q] * inverse;
        }
        if (half == 0) inverses[row] = inverse;
    }

    // By one warp. Each of 32 lanes has two rows, and the rest of a wider warp
    // repeats them.
    template <bool IsForward>
    __device__ __forceinline__ void substitute(T (&pair)[2], int pivots) const {
        int lane = threadIdx.x % HALF;
        int columns[2] = {place(lane / RUN, lane % RUN), place((lane + HALF) / RUN, lane % RUN)};
        T scales[2] = {inverses[lane], inverses[lane + HALF]};
        for (int i = 0; i < 2 && IsForward; i++) pair[i] *= scales[i];
#pragma unroll
        for (int done = 0; done < TILE; done += RUN) {
            int first = IsForward ? done : TILE - RUN - done, half = first / HALF;
            if (first >= pivots) continue;
            T factors[RUN][2];
#pragma unroll
            for (int i = 0; i < 2 * RUN; i++) {
                int own = lane + i % 2 * HALF;
                bool is_kept = !STAIR || (IsForward ? own >= first : own < first + RUN);
                int at =
                    IsForward ? place(first / RUN, i / 2) + own : columns[i % 2] + first + i / 2;
                factors[i / 2][i % 2] = is_kept ? below[at] : 0;
            }
#pragma unroll
            for (int step = 0; step < RUN; step++) {
                int i = IsForward ? step : RUN - 1 - step;
                T known = from_lane(pair[half], (first + i) % HALF);
                pair[half] -= factors[i][half] * known;
                if (done < HALF) pair[1 - half] -= factors[i][1 - half] * known;
            }
        }
        for (int i = 0; i < 2 && !IsForward; i++) pair[i] *= scales[i];
    }
};
