/* Where the blocks of the matrix and of its Schur complements are. */
#ifndef CHOLESKY_MAPS_H
#define CHOLESKY_MAPS_H

#include "cholesky/solver.h"

extern const char blocks_h[];

/* In place of a cut: the matrix as the caller's values hold it. */
enum { CALLERS_VALUES = -1 };

/* Makes what is asked for on first use. Either output may be NULL. */
aw_status map_at(aw_cholesky *solver, int64_t cut, aw_block_map *for_host,
                 aw_block_map *for_kernels);

static inline bool is_after_cut(const aw_cholesky *solver, int32_t block, int64_t cut) {
    return solver->analysis->plan.supervariables
               .stages[solver->analysis->plan.supervariables.of_block[block]] >= cut;
}

/* A part of an auxiliary's device memory. */
typedef struct auxiliary_part {
    int64_t count;
    size_t item_bytes;
    const void *contents; /* the host's, or NULL to leave it as it comes */
    void *placed;
} auxiliary_part;

/* auxiliary_add, which also places and fills the parts. */
aw_status auxiliary_add_parts(aw_cholesky *solver, const void *kind, int64_t variant,
                              size_t host_bytes, auxiliary_part *parts, size_t part_count,
                              auxiliary **added);

#endif
