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

typedef enum piece_shape { STRIPS, TILES, PAIRS_OF_TILES, PIECE_SHAPE_COUNT } piece_shape;

typedef struct inversion_launch {
    inversion_step step;
    piece_shape shape;
    int32_t span; /* of the triangles that it joins */
    int64_t first_piece, piece_count;
} inversion_launch;

/* Which shapes of pieces suit the device. */
typedef struct piece_limits {
    int32_t widest_strips, tallest_strips; /* of their supernodes */
    int64_t fewest_strips; /* supernodes; fewer are not worth a launch beside that of the tiles */
    int64_t fewest_pairs;  /* fewer would leave part of the device idle */
} piece_limits;

/* Each buffer is an array. Those not explained here are in inversion_tables. */
typedef struct inversion_schedule {
    piece_limits limits;
    buffer launches; /* of inversion_launch, in order */
    buffer pieces;
    buffer ancestor_columns, ancestor_rows;
    buffer places; /* of int64_t: for each of the caller's values, its place in Z */
} inversion_schedule;

/* With no limits it lists no launches. */
aw_status inversion_schedule_create(const plan *of, const pattern *matrix,
                                    const piece_limits *limits, inversion_schedule *self);
void inversion_schedule_free(inversion_schedule *self);

#endif
