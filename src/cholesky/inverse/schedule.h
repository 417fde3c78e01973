/* The launches of a selected inversion, and their tables on the host. */
#ifndef CHOLESKY_INVERSE_SCHEDULE_H
#define CHOLESKY_INVERSE_SCHEDULE_H

#include "base/buffer.h"
#include "cholesky/inverse/inversion_tables.cuh"
#include "cholesky/plan.h"

/* The products of inversion.cu. */
typedef enum inversion_step {
    BEGIN_JOIN,
    END_JOIN,
    W_BELOW,
    Z_BELOW,
    Z_PIVOTS,
    INVERSION_STEP_COUNT
} inversion_step;

typedef struct inversion_launch {
    inversion_step step;
    bool is_tiled;
    int32_t span; /* of the triangles that it joins */
    int64_t first_piece, piece_count;
} inversion_launch;

/* Each buffer is an array. Those not explained here are in inversion_tables. */
typedef struct inversion_schedule {
    int32_t widest_in_strips; /* wider supernodes go by tiles */
    buffer launches;          /* of inversion_launch, in order */
    buffer pieces;
    buffer first_ancestors, owners, ancestors, ancestor_rows;
    buffer places; /* of int64_t: for each of the caller's values, its place in Z */
} inversion_schedule;

aw_status inversion_schedule_create(const plan *of, const pattern *matrix, int32_t widest_in_strips,
                                    inversion_schedule *self);
void inversion_schedule_free(inversion_schedule *self);

#endif
