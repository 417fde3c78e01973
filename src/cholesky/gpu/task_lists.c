/* Every task must come after those that it waits for. Within that, the order decides the speed. */
#include "cholesky/gpu/task_lists.h"

#include "cholesky/arrays.h"

/* A column of tiles, and when it should start. */
typedef struct tile_column {
    double time;
    int32_t supernode, column;
} tile_column;

static int soonest_first(const void *a, const void *b) {
    const tile_column *x = a, *y = b;
    return x->time != y->time ? (x->time > y->time) - (x->time < y->time)
                              : x->supernode - y->supernode;
}

/* A block that takes a task too soon sits waiting, and one taken too late holds up the root. So a
 * supernode starts halfway between its earliest and its latest time, both of which are after all of
 * its children's. The contribution block's columns go with the last of the pivots'. */
static int64_t sort_tile_columns(const plan *self, const phase *within, double *earliest,
                                 double *latest, tile_column *columns_by_time) {
    for (int32_t f = within->leaves_end; f < within->end_supernode; f++) {
        const supernode *own = &self->supernodes[f];
        double end = earliest[f] + front_delay(own->width, own->height);
        if (own->parent >= 0) earliest[own->parent] = MAX(earliest[own->parent], end);
    }
    int64_t count = 0;
    for (int32_t f = within->end_supernode - 1; f >= within->leaves_end; f--) {
        const supernode *own = &self->supernodes[f];
        double delay = front_delay(own->width, own->height);
        latest[f] = (own->parent < 0 ? 0 : latest[own->parent]) - delay;
        for (int32_t c = 0, columns = tiles_of(own->width); c < columns; c++)
            columns_by_time[count++] =
                (tile_column){(earliest[f] + latest[f]) / 2 + delay * c / columns, f, c};
    }
    qsort(columns_by_time, (size_t)count, sizeof *columns_by_time, soonest_first);
    return count;
}

/* In tiles. A pair saves a quarter of its products' time, and takes longer to finish. So it needs
 * long products, and is not among the tiles that the next pivots wait for. */
enum { LEAST_PAIRED_COLUMN = 8, LEAST_PAIRED_WIDTH = 3, UNPAIRED_BELOW_DIAGONAL = 4 };
_Static_assert((int)LEAST_PAIRED_COLUMN > (int)PAIR_LAG, "a pair must have products to share");

/* The tiles of one supernode, as they are listed. */
typedef struct tile_list {
    task *next;
    const supernode *own;
    int32_t number;
    bool may_pair;
} tile_list;

static bool begins_pair(const tile_list *self, int32_t row, int32_t column) {
    const supernode *own = self->own;
    if (!self->may_pair || row >= own->height / TILE) return false;
    return column < tiles_of(own->width)
               ? column >= LEAST_PAIRED_COLUMN && row > column + UNPAIRED_BELOW_DIAGONAL
               : own->width >= LEAST_PAIRED_WIDTH * TILE && row > column + 1;
}

/* Tasks that start together share their operands in the cache. So the columns of tiles go in bands,
 * each by rows, and a row of L comes from memory once for each band. */
static void list_band(tile_list *self, int32_t first, int32_t end) {
    for (int32_t r = first; r < tiles_of(self->own->height); r++) {
        for (int32_t c = first; c < MIN(end, r + 1); c++) {
            bool is_pair = c + 1 < end && begins_pair(self, r, c);
            *self->next++ = (task){self->number, r, c, is_pair};
            c += is_pair;
        }
    }
}

/* Among the pivots a tile waits for its neighbour in the band, so there a band is only a pair. */
static void list_column(tile_list *self, int32_t column) {
    enum { CONTRIBUTION_BAND = 8 };
    int32_t pivots = tiles_of(self->own->width), end = tile_columns(self->own);
    int32_t band = self->may_pair && column >= LEAST_PAIRED_COLUMN ? 2 : 1;
    if (column % band == 0) list_band(self, column, MIN(column + band, pivots));
    for (int32_t first = pivots; column + 1 == pivots && first < end; first += CONTRIBUTION_BAND)
        list_band(self, first, MIN(first + CONTRIBUTION_BAND, end));
}

typedef struct lister {
    const plan *plan;
    const tables *into;
    double workers;
    bool can_pair;

    /* For each supernode. */
    double *earliest, *latest;
    bool *is_late; /* it is in the launch that has pairs */

    /* The phase that is being listed. */
    int32_t number;
    const phase *within;
    tile_column *columns;
    int64_t column_count;
    int64_t used[PASS_COUNT]; /* of the lists, by the phases before */
} lister;

static double load_of(const lister *self) {
    if (!self->column_count) return 0;
    double work = 0;
    for (int32_t f = self->within->leaves_end; f < self->within->end_supernode; f++)
        work += front_work(self->plan->supernodes[f].width, self->plan->supernodes[f].height);
    double delay = self->columns[self->column_count - 1].time - self->columns[0].time;
    return work / self->workers / (delay + front_delay(TILE, TILE));
}

/* Pairs pay in a busy phase, from the first supernodes that fill the device by themselves. Each
 * launch has room for its tiles as single tasks. */
static void list_rounds(lister *self, task_span *launches) {
    const supernode *all = self->plan->supernodes;
    double load = load_of(self);
    for (int32_t f = self->within->leaves_end; f < self->within->end_supernode; f++) {
        const supernode *own = &all[f];
        self->is_late[f] |= self->can_pair && load > 1 && own->width >= LEAST_PAIRED_WIDTH * TILE &&
                            (double)factor_tasks(own) >= 2 * self->workers;
        if (own->parent >= 0) self->is_late[own->parent] |= self->is_late[f];
        launches[2 * own->round + self->is_late[f]].end += factor_tasks(own);
    }
    for (int32_t i = 0; i < 2 * rounds_of(self->plan, self->within); i++) {
        int64_t first = self->used[PASS_FACTOR];
        self->used[PASS_FACTOR] += launches[i].end;
        launches[i] = (task_span){first, first, self->number, i % 2, load};
    }
    task *tasks = self->into->tasks[PASS_FACTOR];
    for (const tile_column *at = self->columns; at < self->columns + self->column_count; at++) {
        const supernode *own = &all[at->supernode];
        task_span *launch = &launches[2 * own->round + self->is_late[at->supernode]];
        tile_list list = {tasks + launch->end, own, at->supernode, launch->has_pairs};
        list_column(&list, at->column);
        launch->end = list.next - tasks;
    }
}

static void append(lister *self, pass kind, task added) {
    self->into->tasks[kind][self->used[kind]++] = added;
}

/* The launch for tips takes as long as each block would for a good many of them. */
static bool list_tips(lister *self) {
    enum { FEWEST_FOR_A_BLOCK = 16 };
    int64_t first = self->used[PASS_TIPS];
    for (int32_t f = self->within->leaves_end; f < self->within->end_supernode; f++)
        if (is_tip(&self->plan->supernodes[f])) append(self, PASS_TIPS, (task){.supernode = f});
    if ((double)(self->used[PASS_TIPS] - first) >= FEWEST_FOR_A_BLOCK * self->workers) return true;
    self->used[PASS_TIPS] = first;
    return false;
}

static void list_solves(lister *self) {
    const supernode *all = self->plan->supernodes;
    bool has_tips = list_tips(self);
    for (int64_t i = 0; i < self->column_count; i++) {
        tile_column at = self->columns[i], mirror = self->columns[self->column_count - 1 - i];
        const supernode *own = &all[at.supernode];
        int32_t end = at.column + 1 == tiles_of(own->width) ? tiles_of(own->height) : at.column + 1;
        for (int32_t r = at.column; r < end && !(has_tips && is_tip(own)); r++)
            append(self, PASS_FORWARD, (task){.supernode = at.supernode, .row = r});
        if (!(has_tips && is_tip(&all[mirror.supernode])))
            append(self, PASS_BACKWARD,
                   (task){.supernode = mirror.supernode, .column = mirror.column});
    }
}

static void list_phases(lister *self, task_span *const spans[PASS_COUNT]) {
    task_span *launches = spans[PASS_FACTOR];
    for (int32_t p = 0; p < factored_phases(self->plan); p++) {
        self->number = p;
        self->within = &self->plan->phases[p];
        self->column_count = sort_tile_columns(self->plan, self->within, self->earliest,
                                               self->latest, self->columns);
        list_rounds(self, launches);
        launches += 2 * rounds_of(self->plan, self->within);
        for (pass kind = PASS_FORWARD; kind < PASS_COUNT; kind++)
            spans[kind][p] = (task_span){.first = self->used[kind], .phase = p};
        list_solves(self);
        for (pass kind = PASS_FORWARD; kind < PASS_COUNT; kind++)
            spans[kind][p].end = self->used[kind];
    }
}

aw_status list_tasks(const symbolic *analysis, const tables *into,
                     task_span *const spans[PASS_COUNT]) {
    const aw_device_info *device = aw_device_describe(analysis->device);
    int64_t count = analysis->plan.supernode_count;
    /* AMD's blocks have no room for the slabs of a pair. */
    lister self = {.plan = &analysis->plan,
                   .into = into,
                   .workers = analysis->engine->costs(device).workers,
                   .can_pair = device->backend != AW_BACKEND_HIP};
    bool has_memory = NEW_ARRAY(self.earliest, count) && NEW_ARRAY(self.latest, count) &&
                      NEW_ARRAY(self.is_late, count) &&
                      NEW_ARRAY(self.columns, count + analysis->plan.size / TILE);
    if (has_memory) list_phases(&self, spans);
    FREE_ALL(self.earliest, self.latest, self.is_late, self.columns);
    return has_memory ? AW_OK : out_of_host_memory();
}
