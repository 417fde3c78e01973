// Multifrontal factorization of a phase, left-looking by tiles within each frontal matrix F:
//
//     F = A + the children's contribution blocks, each extended to F's rows      (extend-add)
//     C(i, j) = F(i, j) - sum over k < j of L(i, k) L(j, k)'                     (subtract_left)
//     L(j, j) L(j, j)' = C(j, j)   and   L(i, j) = C(i, j) / L(j, j)'            (eliminate)
//
//              pivots | contribution block
//            +---+                             A task makes one tile and writes it once, so every
//            |   |                             sum has a fixed order, and needs no atomic.
//            +---+---+
//     row j  | b | d |                         Task X reads a and b, and then d. It follows their
//            +---+---+---+                     tasks 16 columns behind, by the rows' counters of
//     row i  | a | X |   |                     finished columns. Right of the pivots, C is the
//            +---+---+---+                     contribution block.
//
// For an indefinite matrix each product has the pivots' signs, S, between its two factors.
#include "cholesky/gpu/tile_task.cuh"

// A pair takes its products together but for those with the last few tiles, so that it seldom waits
// for the pair before it in its row. The sums wait in local memory while each tile is finished in
// turn.
template <class T, int Kind, bool IsSigned = false>
__global__ void TASK_BOUNDS(Kind == FOR_THROUGHPUT                ? 4
                            : Kind == FOR_PAIRS && sizeof(T) == 8 ? 2
                                                                  : 3,
                            2)
    factor_tiles(tree_tables tree, task_list list, factor_memory memory) {
    __shared__ tile_shared<T> shared;
    signed_shared<T> *signs = nullptr;
    if constexpr (IsSigned) {
        __shared__ signed_shared<T> held;
        signs = &held;
    }
    task taken;
    for (int64_t member; take_task(list, memory.members, &taken, &member);) {
        const linked_supernode &own = tree.supernodes[taken.supernode];
        int32_t *counters = memory.counters + member * memory.counter_count;
        auto task_at = [&](int column) {
            return tile_task<T, IsSigned>{
                shared,
                signs,
                IsSigned ? memory.rules + member * memory.rows + own.shape.first + column * TILE
                         : nullptr,
                (T *)memory.factor + member * memory.factor_size + own.shape.panel,
                (T *)memory.contributions + member * memory.contributions_size,
                counters + own.counters + 1,
                counters + own.counters,
                own.shape.leading,
                own.shape.width,
                own.shape.height,
                taken.row * TILE,
                column * TILE};
        };
        bool is_pair = Kind == FOR_PAIRS && taken.is_pair;
        int done = 0;
        tile<T> early[2];
        if constexpr (Kind == FOR_PAIRS && PAIR_STAGES > 0) {
            if (is_pair) {
                auto job = task_at(taken.column);
                tile<T> sums[2] = {};
                done =
                    job.pivots() > 0 ? job.first_column - PAIR_LAG * TILE : job.width / SLAB * SLAB;
                job.template subtract_left<2>(sums, 0, done);
                early[0] = sums[0], early[1] = sums[1];
            }
        }
#pragma unroll 1
        for (int t = 0; t <= is_pair; t++) {
            if (is_pair) __syncthreads();
            auto job = task_at(taken.column + t);
            int64_t contribution = own.shape.contribution;
            int parent_counter = own.parent_counter;
            job.load();
            if (done > 0) job.cells += early[t];
            job.extend_add_children(tree, own);
            job.template subtract_left<1>(&job.cells, done, min(job.first_column, job.width));
            if (job.pivots() > 0) job.eliminate();
            if (contribution < 0 || job.pivots() >= job.columns()) continue;
            job.store_contribution(contribution, parent_counter >= 0);
            if (parent_counter < 0) continue;
            finish_stores();
            __syncthreads();
            if (threadIdx.x == 0) {
                publish_writes();
                atomicAdd(counters + parent_counter, 1);
            }
        }
    }
}
