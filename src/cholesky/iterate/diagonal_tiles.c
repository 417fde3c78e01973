#include "cholesky/iterate/diagonal_tiles.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_FOUND_ROWS = 32,   /* in a tile of a supervariable that the solver found */
    MOST_SMALL_ROWS = 8,    /* in a tile that one thread inverts */
    MOST_SERIAL_GROUPS = 2, /* in a colour that is not worth a launch */
};

/* A tile is one of the caller's blocks or, if those are single rows, part of a supervariable. */
static int32_t end_of_tile(const aw_cholesky *solver, int32_t block) {
    const supervariables *found = &solver->analysis->plan.supervariables;
    if (solver->analysis->pattern.size < solver->info.rows) return block + 1;
    int32_t rest = found->first_blocks[found->of_block[block] + 1] - block;
    return block + rest / (int32_t)divide_up((size_t)rest, MOST_FOUND_ROWS);
}

static int32_t rows_between(const aw_cholesky *solver, int32_t block, int32_t end) {
    return solver->analysis->pattern.first_rows[end] - solver->analysis->pattern.first_rows[block];
}

/* Tiles */

static void list_tiles(const aw_cholesky *solver, int64_t cut, bool large, tiling *self,
                       diagonal_tile *tiles, int32_t *tile_of_block) {
    const plan *layout = &solver->analysis->plan;
    for (int32_t block = 0, end; block < solver->analysis->pattern.size; block = end) {
        end = end_of_tile(solver, block);
        int32_t size = rows_between(solver, block, end);
        if (!is_after_cut(solver, block, cut) || (size > MOST_SMALL_ROWS) != large) continue;
        int32_t row = solver->analysis->pattern.first_rows[block],
                position = layout->position_of[row];
        for (int32_t i = block; i < end; i++) tile_of_block[i] = self->count;
        tiles[self->count++] =
            (diagonal_tile){.offset = plan_locate(layout, position, position),
                            .inverse = self->inverses.stride,
                            .first_row = row,
                            .size = size,
                            .leading = layout->supernodes[layout->supernode_at[position]].leading};
        self->inverses.stride += (int64_t)size * size;
    }
}

static const char tiling_kind, sweep_kind;

static aw_status tiling_create(aw_cholesky *solver, int64_t cut, diagonal_tile *tiles,
                               int32_t *tile_of_block, auxiliary **created) {
    tiling made = {.auxiliary = {.kind = &tiling_kind, .variant = cut}};
    list_tiles(solver, cut, true, &made, tiles, tile_of_block);
    made.large_count = made.count;
    list_tiles(solver, cut, false, &made, tiles, tile_of_block);
    int32_t blocks = solver->analysis->pattern.size;
    return auxiliary_add(
        solver, &made.auxiliary, sizeof made,
        DEVICE_ARRAYS(DEVICE_ARRAY(made.inverses.tiles, made.count, tiles),
                      DEVICE_ARRAY(made.inverses.tile_of_block, blocks, tile_of_block)),
        created);
}

aw_status tiling_at(aw_cholesky *solver, int64_t cut, const tiling **found) {
    auxiliary *kept = auxiliary_find(solver, &tiling_kind, cut);
    aw_status status = AW_OK;
    if (!kept) {
        diagonal_tile *tiles = calloc((size_t)solver->analysis->pattern.size, sizeof *tiles);
        int32_t *tile_of_block =
            calloc((size_t)solver->analysis->pattern.size, sizeof *tile_of_block);
        status = tiles && tile_of_block ? tiling_create(solver, cut, tiles, tile_of_block, &kept)
                                        : out_of_host_memory();
        free(tiles);
        free(tile_of_block);
    }
    *found = (const tiling *)kept;
    return status;
}

/* The sweep */

typedef struct coloured_tile {
    int32_t colour, lanes, block, size;
} coloured_tile;

/* Each array has room for every block, and one more. */
typedef struct sweep_draft {
    row_groups row_groups;
    int32_t *colours;   /* from 1 */
    int32_t *forbidden; /* for each colour, the end of the last tile that could not have it */
    coloured_tile *tiles;
    sweep_launch *launches;
    int32_t tile_count, launch_count;
} sweep_draft;

/* Each tile takes the first colour that none of its neighbours has. */
static void colour_tiles(const aw_cholesky *solver, int64_t cut, sweep_draft *self) {
    const aw_block_map *map = self->row_groups.map;
    for (int32_t block = 0, end; block < map->size; block = end) {
        end = end_of_tile(solver, block);
        if (!is_after_cut(solver, block, cut)) continue;
        for (int64_t e = map->starts[block]; e < map->starts[block + 1]; e++)
            self->forbidden[self->colours[map->columns[e]]] = end;
        coloured_tile tile = {1, row_groups_lanes(&self->row_groups, block), block,
                              rows_between(solver, block, end)};
        while (self->forbidden[tile.colour] == end) tile.colour++;
        while (tile.lanes > 1 && tile.size > self->row_groups.threads / tile.lanes) tile.lanes /= 2;
        for (int32_t i = block; i < end; i++) self->colours[i] = tile.colour;
        self->tiles[self->tile_count++] = tile;
    }
}

static int in_sweep_order(const void *first, const void *second) {
    const coloured_tile *a = first, *b = second;
    if (a->colour != b->colour) return a->colour - b->colour;
    return a->lanes != b->lanes ? b->lanes - a->lanes : a->block - b->block;
}

static void add_colour(sweep_draft *self, int32_t first_group) {
    int32_t count = self->row_groups.group_count - first_group;
    bool is_serial = count <= MOST_SERIAL_GROUPS;
    if (is_serial && self->launch_count && self->launches[self->launch_count - 1].is_serial)
        self->launches[self->launch_count - 1].group_count += count;
    else
        self->launches[self->launch_count++] = (sweep_launch){first_group, count, is_serial};
}

static void deal_tiles(sweep_draft *self) {
    row_groups *dealt = &self->row_groups;
    qsort(self->tiles, (size_t)self->tile_count, sizeof *self->tiles, in_sweep_order);
    const coloured_tile *tile = self->tiles, *end = tile + self->tile_count;
    while (tile < end) {
        int32_t colour = tile->colour, first_group = dealt->group_count;
        dealt->is_open = false;
        for (; tile < end && tile->colour == colour; tile++)
            row_groups_add(dealt, tile->block, dealt->map->first_rows[tile->block], tile->size,
                           tile->lanes);
        add_colour(self, first_group);
    }
}

static void free_launches(auxiliary *self) { free(((sweep *)self)->launches); }

static aw_status sweep_create(aw_cholesky *solver, int64_t cut, sweep_draft *draft,
                              auxiliary **created) {
    const row_groups *dealt = &draft->row_groups;
    if (!draft->colours || !draft->forbidden || !draft->tiles || !draft->launches)
        return out_of_host_memory();
    colour_tiles(solver, cut, draft);
    deal_tiles(draft);
    if (dealt->rows.failed || dealt->groups.failed) return out_of_host_memory();

    sweep made = {.auxiliary = {.kind = &sweep_kind, .variant = cut, .free_host = free_launches},
                  .threads = dealt->threads,
                  .launch_count = draft->launch_count,
                  .launches = draft->launches};
    TRY(auxiliary_add(
        solver, &made.auxiliary, sizeof made,
        DEVICE_ARRAYS(DEVICE_ARRAY(made.colours, dealt->map->size, draft->colours),
                      DEVICE_ARRAY(made.rows, dealt->row_count, dealt->rows.bytes),
                      DEVICE_ARRAY(made.groups, dealt->group_count, dealt->groups.bytes)),
        created));
    draft->launches = NULL;
    return AW_OK;
}

aw_status sweep_at(aw_cholesky *solver, int64_t cut, const sweep **found) {
    auxiliary *kept = auxiliary_find(solver, &sweep_kind, cut);
    aw_status status = AW_OK;
    if (!kept) {
        aw_block_map map;
        TRY(map_at(solver, cut, &map, NULL));
        size_t room = (size_t)map.size + 1;
        sweep_draft draft = {
            .row_groups = {.map = &map, .threads = block_threads(solver, MOST_BLOCK_THREADS)},
            .colours = calloc(room, sizeof *draft.colours),
            .forbidden = calloc(room, sizeof *draft.forbidden),
            .tiles = calloc(room, sizeof *draft.tiles),
            .launches = calloc(room, sizeof *draft.launches)};
        status = sweep_create(solver, cut, &draft, &kept);
        row_groups_free(&draft.row_groups);
        free(draft.colours);
        free(draft.forbidden);
        free(draft.tiles);
        free(draft.launches);
    }
    *found = (const sweep *)kept;
    return status;
}
