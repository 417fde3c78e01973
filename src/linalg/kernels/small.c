/* Choosing and launching an instance of a small kernel. */
#include "linalg/kernels/kernels.h"

enum {
    SHARED_BYTES = 48 << 10, /* what every GPU gives a block without being asked */
    MOST_BLOCKS = 1 << 22,   /* in one launch: AMD allows a grid 2^32 threads */
    LARGEST_BY_THREAD = 10,  /* beyond it, a thread's registers cannot hold a triangle */
};

/* A kernel is told the first piece of work that its launch takes, and where all the work ends. */
typedef struct plan {
    char name[SMALL_NAME_CAPACITY];
    size_t threads, work_per_block;
    int64_t first, work;
} plan;

static aw_status launch(aw_stream *stream, plan *how, const aw_arg *args) {
    aw_kernel *kernel;
    TRY(builtin_kernel_named(stream->device, &kernel, how->name));
    int64_t work_per_launch = (int64_t)how->work_per_block * MOST_BLOCKS;
    for (how->first = 0; how->first < how->work; how->first += work_per_launch) {
        size_t work = (size_t)MIN(how->work - how->first, work_per_launch);
        TRY(aw_launch(
            stream, kernel,
            AW_SHAPE(.grid = {divide_up(work, how->work_per_block)}, .block = {how->threads}),
            args));
    }
    return AW_OK;
}

/* In place, so that a launch sees `first` change. */
#define ARG(variable) \
    { &(variable), sizeof(variable) }

static const char *type_name(bool is_double) { return is_double ? "double" : "float"; }
static const char *truth(bool value) { return value ? "true" : "false"; }

static plan plan_product(const dense_problem *p) {
    enum { CELLS_FOR_A_THREAD = 4, THREADS = 256 };
    size_t m = (size_t)p->m, n = (size_t)p->n, k = (size_t)p->k;
    size_t strips = divide_up(n, CELLS_FOR_A_THREAD), threads = m * strips;
    /* Members with a long k have few threads for much to load, and a thread holds its loads. */
    size_t elements = (m + 1) * (k + 1) + (k + 1) * (n + 1);
    while (strips < n && elements > 24 * threads) threads = m * ++strips;
    size_t members = MAX(1, MIN(THREADS / threads, SHARED_BYTES / 2 / (elements * sizeof(double))));

    plan how = {.threads = threads * members, .work_per_block = members, .work = p->count};
    snprintf(how.name, SMALL_NAME_CAPACITY, "small_product<%s, %zu, %zu, %zu, %s, %s, %zu, %zu>",
             type_name(p->is_double), m, n, k, truth(p->trans_a), truth(p->trans_b), strips,
             members);
    return how;
}

aw_status small_product(aw_stream *stream, const dense_problem *p) {
    plan how = plan_product(p);
    int part = (int)p->part;
    return launch(stream, &how,
                  AW_LIST_(aw_arg, ARG(p->a), ARG(p->b), ARG(p->c), ARG(how.first), ARG(p->count),
                           ARG(p->alpha), ARG(p->beta), ARG(part)));
}

static plan plan_factor(int n, bool is_double) {
    plan how = {0};
    if (n <= LARGEST_BY_THREAD) {
        how.threads = 128;
        how.work_per_block = n <= 4 ? 64 : 32;
        snprintf(how.name, SMALL_NAME_CAPACITY, "factor_by_thread<%s, %d, %zu, %zu>",
                 type_name(is_double), n, how.threads, how.work_per_block);
    } else {
        /* As few threads as can hold the triangle, since each works out every pivot's inverse. */
        size_t side = n <= 32 ? 4 : n <= 64 ? 8 : 16, tiles = divide_up((size_t)n, side);
        how.work_per_block = side == 4 ? 8 : 1;
        how.threads = side * side * how.work_per_block;
        snprintf(how.name, SMALL_NAME_CAPACITY, "factor_by_tiles<%s, %zu, %zu, %zu>",
                 type_name(is_double), side, tiles, how.work_per_block);
    }
    return how;
}

aw_status small_factor(aw_stream *stream, const dense_problem *p) {
    int n = (int)p->n;
    plan how = plan_factor(n, p->is_double);
    how.work = p->count;
    aw_arg args[] = {
        ARG(p->c), ARG(how.first), ARG(p->count), ARG(p->is_upper), ARG(p->result), ARG(n), {0}};
    if (n <= LARGEST_BY_THREAD) args[COUNT_OF(args) - 2] = (aw_arg){0};
    return launch(stream, &how, args);
}

static plan plan_solve(int n, bool is_double) {
    size_t lanes = n <= 4 ? 4 : n <= 16 ? 8 : n <= 32 ? 16 : 32;
    plan how = {.threads = 128, .work_per_block = 128 / lanes};
    snprintf(how.name, SMALL_NAME_CAPACITY, "small_solve<%s, %zu, %zu>", type_name(is_double),
             lanes, divide_up((size_t)n, lanes));
    return how;
}

typedef struct walk {
    int64_t start, down, across;
} walk;

aw_status small_solve(aw_stream *stream, const dense_problem *p) {
    /* X op(A) = B is op(A)' X' = B'. */
    int n = (int)triangle_size(p);
    int64_t sides = p->is_right ? p->m : p->n;
    bool is_flipped = p->trans_a != p->is_right;
    walk in_a = is_flipped ? (walk){0, p->a.leading, 1} : (walk){0, 1, p->a.leading};
    walk in_b = p->is_right ? (walk){0, p->c.leading, 1} : (walk){0, 1, p->c.leading};
    /* An upper triangle is a lower one, read from its last corner. */
    if (p->is_upper != is_flipped) {
        in_a = (walk){(n - 1) * (in_a.down + in_a.across), -in_a.down, -in_a.across};
        in_b = (walk){(n - 1) * in_b.down, -in_b.down, in_b.across};
    }
    plan how = plan_solve(n, p->is_double);
    how.work = p->count * sides;
    return launch(stream, &how,
                  AW_LIST_(aw_arg, ARG(p->a), ARG(p->c), ARG(how.first), ARG(how.work), ARG(in_a),
                           ARG(in_b), ARG(n), ARG(sides), ARG(p->alpha),
                           ARG(p->has_unit_diagonal)));
}

void small_instance_name(const dense_problem *p, char name[SMALL_NAME_CAPACITY]) {
    plan how = p->routine == DENSE_POTRF  ? plan_factor((int)p->n, p->is_double)
               : p->routine == DENSE_TRSM ? plan_solve((int)triangle_size(p), p->is_double)
                                          : plan_product(p);
    snprintf(name, SMALL_NAME_CAPACITY, "%s", how.name);
}

aw_status small_prepare(aw_stream *stream, const dense_problem *p) {
    char name[SMALL_NAME_CAPACITY];
    small_instance_name(p, name);
    aw_kernel *kernel;
    return builtin_kernel(stream->device, &kernel, "%s", name);
}
