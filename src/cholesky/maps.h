/* Where the blocks of the matrix and of its Schur complements are. */
#ifndef CHOLESKY_MAPS_H
#define CHOLESKY_MAPS_H

#include "cholesky/solver.h"

/* In place of a cut: the matrix as the caller's values hold it. */
enum { CALLERS_VALUES = -1 };

/* Makes what is asked for on first use. Either output may be NULL. */
aw_status map_at(aw_cholesky *solver, int64_t cut, aw_block_map *for_host,
                 aw_block_map *for_kernels);

static inline bool is_after_cut(const aw_cholesky *solver, int32_t block, int64_t cut) {
    const supervariables *all = &solver->analysis->plan.supervariables;
    return all->stages[all->of_block[block]] >= cut;
}

#endif
