/* Nested dissection on many threads. A piece is a range of the order. Cutting it rearranges that
 * range alone, into two smaller pieces and then their separator, so the schedule changes nothing.
 *
 * While there are fewer pieces than threads, they are cut in rounds and each has several. After
 * that each thread takes the largest piece that is waiting. */
#include "cholesky/analysis/dissection/dissection.h"

#include "base/os/os.h"
#include "base/parallel.h"
#include "cholesky/analysis/dissection/separator.h"
#include "cholesky/analysis/minimum_degree.h"
#include "cholesky/arrays.h"

enum { SIZE_CLASSES = 32, LARGEST_ROUND = 64 };

/* Waking a thread pays from about this many vertices and edges. */
enum { WORK_FOR_A_THREAD = 1024 };

typedef struct piece {
    struct piece *next;
    int32_t *vertices;
    int32_t peelings; /* how many of the cuts just above it left it nearly whole */
    bool is_regular;
    hierarchy graphs;
} piece;

typedef struct dissection {
    const graph *whole;
    double weight;
    size_t threads;
    os_mutex lock;
    os_condition changed;
    piece *waiting[SIZE_CLASSES]; /* the largest first: they have the longest way to go */
    size_t unfinished;
    bool lacks_memory;

    piece *round[LARGEST_ROUND];
    int64_t round_weight;
} dissection;

static void piece_free(piece *self) {
    hierarchy_free(&self->graphs);
    free(self);
}

static void post(dissection *self, piece *added) {
    piece **list = &self->waiting[__builtin_clz((unsigned)added->graphs.levels[0].size)];
    os_lock(&self->lock);
    added->next = *list;
    *list = added;
    self->unfinished++;
    os_unlock(&self->lock);
    os_wake_one(&self->changed);
}

/* NULL when all is done. */
static piece *take(dissection *self) {
    piece *taken = NULL;
    os_lock(&self->lock);
    while (!taken && self->unfinished && !self->lacks_memory) {
        piece **list = self->waiting;
        while (!*list && list < &self->waiting[SIZE_CLASSES - 1]) list++;
        taken = *list;
        if (taken)
            *list = taken->next;
        else
            os_wait(&self->changed, &self->lock);
    }
    os_unlock(&self->lock);
    return taken;
}

typedef struct split {
    dissection *dissection;
    const piece *parent;
    const uint8_t *sides;
    size_t threads; /* for each side */
    int32_t counts[3];
    int64_t weights[3];
    aw_status statuses[2];
} split;

/* The vertices of one side keep their order, which is their numbering in its hierarchy. */
static void gather(split *self, int32_t *copy) {
    const level *links = self->parent->graphs.levels;
    int32_t *vertices = self->parent->vertices;
    for (int32_t v = 0; v < links->size; v++) {
        copy[v] = vertices[v];
        self->counts[self->sides[v]]++;
        self->weights[self->sides[v]] += links->weights[v];
    }
    int32_t ends[3] = {0, self->counts[LEFT], self->counts[LEFT] + self->counts[RIGHT]};
    for (int32_t v = 0; v < links->size; v++) vertices[ends[self->sides[v]]++] = copy[v];
}

static bool is_leaf(int32_t count, int64_t weight) { return count <= 2 || weight <= LEAF_ROWS; }

static aw_status make_piece(const split *self, uint8_t side) {
    int32_t *vertices = self->parent->vertices + (side == LEFT ? 0 : self->counts[LEFT]);
    if (is_leaf(self->counts[side], self->weights[side]))
        return order_leaf(self->dissection->whole, vertices, self->counts[side]);
    piece *made = malloc(sizeof *made);
    if (!made) return out_of_host_memory();
    int64_t before = self->parent->graphs.weight;
    made->vertices = vertices;
    made->is_regular = self->parent->is_regular;
    made->peelings = self->weights[!side] < before / 16 ? self->parent->peelings + 1 : 0;
    TRY_OR_UNDO(
        hierarchy_restrict(&self->parent->graphs, self->sides, side, self->threads, &made->graphs),
        piece_free(made));
    post(self->dissection, made);
    return AW_OK;
}

static void make_pieces(void *context, size_t begin, size_t end) {
    split *self = context;
    for (size_t side = begin; side < end; side++)
        self->statuses[side] = make_piece(self, (uint8_t)side);
}

/* Nearly dense graphs have no useful cut, and peeling them would take quadratic time. */
static bool is_useless(const split *self) {
    enum { MOST_PEELINGS = 3 };
    return !self->counts[LEFT] || !self->counts[RIGHT] || self->parent->peelings >= MOST_PEELINGS;
}

static aw_status cut_with(dissection *self, piece *parent, size_t threads, int32_t *scratch) {
    int32_t size = parent->graphs.levels[0].size;
    uint8_t *sides = (uint8_t *)(scratch + size);
    TRY(find_separator(&parent->graphs, (double)parent->graphs.weight / self->weight, threads,
                       &parent->is_regular, sides));
    split halves = {self, parent, sides, divide_up(threads, 2), {0}, {0}, {0}};
    gather(&halves, scratch);
    if (is_useless(&halves))
        return size <= LEAF_ROWS
                   ? order_leaf(self->whole, parent->vertices, size)
                   : reorder_by_minimum_degree(self->whole, parent->vertices, size, LIMITED_WORK);
    parallel_for(2, threads, make_pieces, &halves);
    return halves.statuses[LEFT] != AW_OK ? halves.statuses[LEFT] : halves.statuses[RIGHT];
}

/* It frees the piece. */
static void cut(dissection *self, piece *parent, size_t threads) {
    int32_t size = parent->graphs.levels[0].size, *scratch;
    bool is_done = RAW_ARRAY(scratch, (int64_t)size + size / 4) &&
                   cut_with(self, parent, threads, scratch) == AW_OK;
    free(scratch);
    piece_free(parent);
    os_lock(&self->lock);
    self->lacks_memory |= !is_done;
    if (--self->unfinished == 0 || !is_done) os_wake_all(&self->changed);
    os_unlock(&self->lock);
}

static void cut_in_round(void *context, size_t begin, size_t end) {
    dissection *self = context;
    for (size_t i = begin; i < end; i++) {
        piece *own = self->round[i];
        cut(self, own,
            MAX(1, self->threads * (size_t)own->graphs.weight / (size_t)self->round_weight));
    }
}

static void run_round(dissection *self) {
    size_t count = self->unfinished;
    self->round_weight = 0;
    for (size_t i = 0; i < count; i++) {
        self->round[i] = take(self);
        self->round_weight += self->round[i]->graphs.weight;
    }
    parallel_for(count, count, cut_in_round, self);
}

static void cut_until_done(void *context, size_t begin UNUSED, size_t end UNUSED) {
    for (piece *next; (next = take(context));) cut(context, next, 1);
}

aw_status dissect(const graph *whole, hierarchy *root, size_t threads, int32_t *vertices) {
    int32_t size = root->levels[0].size;
    if (is_leaf(size, root->weight)) {
        hierarchy_free(root);
        return order_leaf(whole, vertices, size);
    }
    threads =
        MAX(1, MIN(threads, ((size_t)size + (size_t)root->levels[0].edges) / WORK_FOR_A_THREAD));
    dissection self = {.whole = whole,
                       .weight = (double)root->weight,
                       .threads = threads,
                       .lock = OS_MUTEX_INIT,
                       .changed = OS_CONDITION_INIT};
    piece *first = malloc(sizeof *first);
    if (!first) {
        hierarchy_free(root);
        return out_of_host_memory();
    }
    *first = (piece){NULL, vertices, 0, true, *root};
    root->level_count = 0;
    post(&self, first);
    while (self.unfinished && self.unfinished <= MIN(threads / 2, LARGEST_ROUND) &&
           !self.lacks_memory)
        run_round(&self);
    parallel_for(threads, threads, cut_until_done, &self);

    for (size_t c = 0; c < SIZE_CLASSES; c++)
        for (piece *left; (left = self.waiting[c]); piece_free(left)) self.waiting[c] = left->next;
    return self.lacks_memory ? out_of_host_memory() : AW_OK;
}
