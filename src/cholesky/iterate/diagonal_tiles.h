/* The diagonal tiles of a Schur complement, and an order in which to sweep over them. */
#ifndef CHOLESKY_ITERATE_DIAGONAL_TILES_H
#define CHOLESKY_ITERATE_DIAGONAL_TILES_H

#include "cholesky/iterate/product.h"

typedef struct tiling {
    auxiliary auxiliary;
    tile_inverses inverses;     /* all but the values */
    int32_t count, large_count; /* the large ones come first */
} tiling;

aw_status tiling_at(aw_cholesky *solver, int64_t cut, const tiling **found);

/* One launch: the groups of a colour side by side, or those of some small colours in turn. */
typedef struct sweep_launch {
    int32_t first_group, group_count;
    bool is_serial;
} sweep_launch;

typedef struct sweep {
    auxiliary auxiliary;
    const int32_t *colours; /* for each block */
    const listed_row *rows;
    const row_group *groups;
    int32_t threads, launch_count;
    sweep_launch *launches;
} sweep;

aw_status sweep_at(aw_cholesky *solver, int64_t cut, const sweep **found);

#endif
