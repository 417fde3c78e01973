/* The matrix product on the CPU. What the BLAS cannot take whole, it gets tile by tile. */
#include "linalg/gemm.h"

#include "linalg/cpu/blas.h"

#include <stdlib.h>

/* This many products of two int8_t add up to at most 2^24, so floats sum them exactly. */
enum { TILE = 1024 };

/* Packed tiles of floats or doubles. Their pages cost nothing until they are touched. */
typedef struct tile_scratch {
    scratch base;
    _Alignas(double) char a[sizeof(double) * TILE * TILE], b[sizeof(double) * TILE * TILE],
        product[sizeof(double) * TILE * TILE];
} tile_scratch;

typedef struct gemm_task {
    gemm_problem problem;
    const cpu_blas *blas;
    tile_scratch *tiles;
} gemm_task;

typedef struct span {
    int64_t first, count;
} span;

static span tile_span(int64_t first, int64_t end) { return (span){first, MIN(TILE, end - first)}; }

/* Takes the operands for doubles in FP64, and for floats otherwise. */
static void call_blas(const cpu_blas *blas, const gemm_problem *p) {
    const char *trans_a = p->trans_a ? "T" : "N", *trans_b = p->trans_b ? "T" : "N";
    if (p->format == AW_FORMAT_FP64)
        blas->d.gemm(trans_a, trans_b, &p->m, &p->n, &p->k, &p->alpha, p->a, &p->lda, p->b, &p->ldb,
                     &p->beta, p->c, &p->ldc, 1, 1);
    else
        blas->s.gemm(trans_a, trans_b, &p->m, &p->n, &p->k, &(float){(float)p->alpha}, p->a,
                     &p->lda, p->b, &p->ldb, &(float){(float)p->beta}, p->c, &p->ldc, 1, 1);
}

/* Packs a part of op(matrix) without transposing it, and gives the tile's leading dimension. */
static int64_t pack(aw_format format, const char *matrix, int64_t leading, bool is_transposed,
                    span op_rows, span op_columns, char *tile) {
    const aw_format_info *sizes = aw_format_describe(format);
    span rows = is_transposed ? op_columns : op_rows,
         columns = is_transposed ? op_rows : op_columns;
    for (int64_t j = 0; j < columns.count; j++) {
        size_t from = (size_t)((columns.first + j) * leading + rows.first);
        widen_operands(format, matrix + from * sizes->operand_bytes, (size_t)rows.count,
                       tile + (size_t)(j * rows.count) * sizes->result_bytes);
    }
    return rows.count;
}

/* c = alpha product + beta c, down one column. A NULL product is zeros. */
#define DEFINE_UPDATE(name, sum, product_type, exact)                                             \
    static void name(void *column, const void *product, int64_t count, double alpha,              \
                     double beta) {                                                               \
        typedef sum element;                                                                      \
        element *c = column;                                                                      \
        for (int64_t i = 0; i < count; i++) {                                                     \
            element added = product ? (element)(exact)((const product_type *)product)[i] : 0;     \
            c[i] = (element)(exact)alpha * added + (beta == 0 ? 0 : (element)(exact)beta * c[i]); \
        }                                                                                         \
    }
DEFINE_UPDATE(update_doubles, double, double, double)
DEFINE_UPDATE(update_floats, float, float, float)
DEFINE_UPDATE(update_integers, uint32_t, float, int32_t) /* unsigned, so that an overflow wraps */

static void update(const gemm_problem *p, span rows, span columns, const char *product,
                   double beta) {
    __typeof__(&update_floats) update_column = p->format == AW_FORMAT_FP64   ? update_doubles
                                               : p->format == AW_FORMAT_INT8 ? update_integers
                                                                             : update_floats;
    size_t bytes = aw_format_describe(p->format)->result_bytes;
    for (int64_t j = 0; j < columns.count; j++)
        update_column((char *)p->c + (size_t)((columns.first + j) * p->ldc + rows.first) * bytes,
                      product ? product + (size_t)(j * rows.count) * bytes : NULL, rows.count,
                      p->alpha, beta);
}

static void multiply_tile(const gemm_task *task, span rows, span columns, span depth) {
    const gemm_problem *p = &task->problem;
    tile_scratch *tiles = task->tiles;
    gemm_problem packed = {
        .format = p->format,
        .trans_a = p->trans_a,
        .trans_b = p->trans_b,
        .m = rows.count,
        .n = columns.count,
        .k = depth.count,
        .alpha = 1,
        .a = tiles->a,
        .b = tiles->b,
        .c = tiles->product,
        .lda = pack(p->format, p->a, p->lda, p->trans_a, rows, depth, tiles->a),
        .ldb = pack(p->format, p->b, p->ldb, p->trans_b, depth, columns, tiles->b),
        .ldc = rows.count,
    };
    call_blas(task->blas, &packed);
    update(p, rows, columns, tiles->product, depth.first == 0 ? p->beta : 1);
}

static aw_status run_in_tiles(const void *payload) {
    const gemm_problem *p = &((const gemm_task *)payload)->problem;
    for (int64_t j = 0; j < p->n; j += TILE)
        for (int64_t i = 0; i < p->m; i += TILE)
            for (int64_t d = 0; d < p->k; d += TILE)
                multiply_tile(payload, tile_span(i, p->m), tile_span(j, p->n), tile_span(d, p->k));
    return AW_OK;
}

static aw_status run_whole(const void *payload) {
    const gemm_task *task = payload;
    call_blas(task->blas, &task->problem);
    return AW_OK;
}

static aw_status run_scaling(const void *payload) {
    const gemm_problem *p = &((const gemm_task *)payload)->problem;
    update(p, (span){0, p->m}, (span){0, p->n}, NULL, p->beta);
    return AW_OK;
}

static void tiles_destroy(scratch *tiles) { free(tiles); }

static aw_status tiles_create(aw_device *device UNUSED, scratch **tiles) {
    tile_scratch *made = malloc(sizeof *made);
    if (!made) return out_of_host_memory();
    made->base = (scratch){.destroy = tiles_destroy};
    *tiles = &made->base;
    return AW_OK;
}

aw_status cpu_gemm_supports(void) {
    const cpu_blas *blas;
    return cpu_blas_get(&blas);
}

aw_status cpu_gemm(aw_stream *stream, const gemm_problem *problem) {
    gemm_task task = {.problem = *problem};
    TRY(cpu_blas_get(&task.blas));
    if (problem->k == 0) return stream_queue_host_work(stream, run_scaling, &task, sizeof task);
    bool is_narrow = aw_format_describe(problem->format)->operand_bytes < sizeof(float);
    if (!is_narrow && gemm_fits_32_bits(problem))
        return stream_queue_host_work(stream, run_whole, &task, sizeof task);

    /* Taken now, since running out of memory in the task would lose the device. */
    scratch *tiles;
    TRY(scratch_lock(stream, tiles_create, &tiles));
    task.tiles = (tile_scratch *)tiles;
    aw_status status = stream_queue_host_work(stream, run_in_tiles, &task, sizeof task);
    scratch_unlock(stream);
    return status;
}
