/* Rough inverses of a Schur complement. */
#ifndef CHOLESKY_ITERATE_PRECONDITIONER_H
#define CHOLESKY_ITERATE_PRECONDITIONER_H

#include "cholesky/iterate/diagonal_tiles.h"
#include "cholesky/iterate/iteration.h"

typedef struct preconditioner {
    aw_preconditioner kind;
    int64_t cut;

    tile_inverses inverses;
    const sweep *sweep;
    numeric float_factor;
} preconditioner;

/* Makes it from the values that are in the solver's storage, given its kind and cut. */
aw_status preconditioner_prepare(aw_stream *stream, aw_cholesky *solver, preconditioner *self);

/* z = M^-1 r, for any kind but none. It may spoil `spare`. */
aw_status precondition(const iteration *run, vector_set r, vector_set z, vector_set spare);

#endif
